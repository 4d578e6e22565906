"""The text that a new flatbuffer attaches to an operator as its location. It holds no absolute path."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from functools import lru_cache

from ...graph.model import Operator, Source
from ..io.private_paths import short_name, shortened, with_short_paths
from ..mlir.text.scanner import unescape
from ..mlir.text.spelling import origin_text, string_text
from .locations import RecordSource

_STRING = r'"((?:[^"\\]|\\.)*)("|\\?\Z)'


def location_text(source: Source, operator: Operator) -> str:
    """Returns a flatbuffer's own text with its paths shortened, or else the operator's origin as an MLIR location."""
    if isinstance(source, RecordSource):
        return _with_short_paths(source.attached_text(operator))
    return origin_text(source.origin(operator))


@lru_cache(maxsize=256)
def _with_short_paths(text: str) -> str:
    if text.lstrip().startswith("loc("):
        return re.sub(rf"(?s){_STRING}(?=(\s*:\s*[0-9])?)", _mlir_string, text)
    if text.lstrip().startswith("{"):
        return re.sub(rf"(?s){_STRING}", _json_string, text)
    return short_name(text)


def _mlir_string(match: re.Match[str]) -> str:
    """Shortens a file's path, which a line's number follows, or the paths in a name."""
    # The scanner's text has a character for each byte.
    written = unescape(match[1].encode(errors="surrogateescape").decode("latin-1").replace('\\"', "\\22"))
    short = shortened(written) if match[3] else short_name(written)
    return match[0] if short == written else string_text(short)


def _json_string(match: re.Match[str]) -> str:
    """Shortens the paths in one string of ExecuTorch's debug record, such as a stack trace."""
    written = match[1]
    with suppress(ValueError):
        written = json.loads(f'"{written}"', strict=False)
    short = with_short_paths(written)
    return match[0] if short == written else json.dumps(short)

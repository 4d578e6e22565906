"""Writes a report or a baseline to a file, and never over a graph."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress

from .. import formats
from ..errors import NotAGraphError, UnreadableError, UsageError
from ..formats import SUFFIXES
from ..formats.detect import detect
from ..formats.io.content import Content
from ..formats.io.save import replacing
from ..formats.io.streams import is_stream
from ..pipeline import open_content
from .discovery import Input

# A report quotes lines of MLIR too, but never at the start of a line.
_MLIR_LINE = re.compile(rb'^[ \t]*(?:"?func\.func\b|"builtin\.module"|module\b.*\{|%\S+ = )', re.MULTILINE)


@contextmanager
def report_file(flag: str, path: str, inputs: Sequence[Input]) -> Iterator[Callable[[Iterable[str]], None]]:
    """Yields a function that saves the file's text. Raises UsageError first if that could overwrite a graph."""
    real = os.path.realpath(path)
    if path.lower().endswith(SUFFIXES) and not path.lower().endswith(".json"):
        raise UsageError(f"{flag} writes no graph; for a fixed one, use --fix-output")
    with replacing(path) as write:
        named = (os.path.realpath(item.name) for item in inputs if not item.may_be_foreign)
        if os.path.isfile(path) and not is_stream(path) and (real in named or _may_hold_graph(path)):
            raise UsageError(f"{flag} would replace the graph {path}; if it is none, remove it first")

        def save(pieces: Iterable[str]) -> None:
            with suppress(OSError):
                os.makedirs(os.path.dirname(real), exist_ok=True)
            write(piece.encode() for piece in pieces)

        yield save


def _may_hold_graph(path: str) -> bool:
    """Says whether a file is a graph, a damaged one or a model of another kind, rather than an earlier report."""
    try:
        with open_content(path) as content:
            return content.size > 0 and _is_graph(content)
    except NotAGraphError:
        return False
    except UnreadableError:
        return True


def _is_graph(content: Content) -> bool:
    format = detect(content)
    if format == "json":
        formats.read(content)
    # Any unrecognised text is detected as MLIR, so look for MLIR's own lines. Parsing would miss a graph with a
    # mistake.
    return format != "mlir" or any(map(_MLIR_LINE.search, content.chunks()))

"""Writes a report or a baseline to a file, and never over a graph."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress

from .. import formats
from ..errors import NotAGraphError, UnreadableError, UsageError
from ..formats.detect import detect
from ..formats.io.content import Content
from ..formats.io.save import replacing
from ..formats.io.streams import is_stream
from ..pipeline import open_content
from .discovery import SUFFIXES, Input

# A report quotes such lines too, but never from the start of its own.
_MLIR_LINE = re.compile(rb'^[ \t]*(?:"?func\.func\b|"builtin\.module"|module\b.*\{|%\S+ = )', re.MULTILINE)


@contextmanager
def report_file(flag: str, path: str, inputs: Sequence[Input]) -> Iterator[Callable[[Iterable[str]], None]]:
    """Gives a function that takes the file's text. Raises UsageError at once if that could cost a graph."""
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
    # Any other text is taken for MLIR, and a mistake in it must not make it count as a report.
    return format != "mlir" or any(map(_MLIR_LINE.search, content.chunks()))

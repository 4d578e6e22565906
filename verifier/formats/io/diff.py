"""A unified diff of splices, in which weights are clipped and never held whole."""

from __future__ import annotations

import difflib
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import IO, NamedTuple

from ...graph.constants import Constant
from ...graph.model import Graph, Scalar
from ..interface import Edited
from .content import Content
from .splices import Span, Splice, Spliced

_BUFFER_BYTES = 1 << 16
_CONTEXT_LINES = 3
_WINDOW_BYTES = 1 << 12
_SHORTEST_BLOB = 256
_LONGEST_RUN_OF_NUMBERS = 8
_BLOB = re.compile(rb"[0-9][-+.,0-9A-Fa-fx\[\] ]{%d,}" % _SHORTEST_BLOB)
_NUMBER_LINE = re.compile(r"\s*[0-9]+,\s*")


class _ChangedLines(NamedTuple):
    """The whole lines that a splice touches, in the old file and in the new."""

    old: Span
    new: Span


def edited(original: Content, splices: Iterable[Splice], store: IO[bytes]) -> Edited:
    """Returns a file with splices made, and their diff. New text is kept in `store`."""
    spliced = Spliced(original, splices, store)
    content = Content(io.BufferedReader(spliced, _BUFFER_BYTES))
    return Edited(content, lambda name: _unified_diff(name, original, content, spliced.changes))


def _unified_diff(name: str, old: Content, new: Content, changes: Sequence[tuple[Span, Span]]) -> str:
    if not changes:
        return ""
    text = [f"--- {name}\n+++ {name}\n"]
    counted, old_line, growth = 0, 1, 0
    for span, hunk in _hunks(old, _whole_lines(old, new, changes)):
        old_line += _count_lines(old, Span(counted, span.start))
        old_count = _count_lines(old, span)
        new_count = old_count + sum(_count_lines(new, c.new) - _count_lines(old, c.old) for c in hunk)
        text.append(f"@@ -{old_line},{old_count} +{old_line + growth},{new_count} @@\n")
        shown = span.start
        for change in hunk:
            text += _shown(" ", old, Span(shown, change.old.start))
            text += [*_shown("-", old, change.old), *_shown("+", new, change.new)]
            shown = change.old.stop
        text += _shown(" ", old, Span(shown, span.stop))
        counted, growth = span.start, growth + new_count - old_count
    return "".join(text)


def operator_diff(name: str, old: Iterable[Graph], new: Iterable[Graph]) -> str:
    """Returns a diff of the graphs' operators, one to a line, for a format that has no text of its own."""
    return "".join(difflib.unified_diff(list(_listing(old)), list(_listing(new)), name, name))


def _listing(graphs: Iterable[Graph]) -> Iterator[str]:
    for graph in graphs:
        for block in graph.blocks():
            yield f"{block.name}({', '.join(map(repr, block.inputs))}) -> ({', '.join(map(repr, block.outputs))})\n"
            for operator in block.operators:
                values = {
                    key: each.value if isinstance(each, Scalar) else each for key, each in operator.attributes.items()
                }
                shown = (f"{key} = {value}" for key, value in values.items() if not isinstance(value, Constant))
                yield f"  {operator} {', '.join(shown)}".rstrip() + "\n"


def _whole_lines(old: Content, new: Content, changes: Sequence[tuple[Span, Span]]) -> list[_ChangedLines]:
    merged: list[_ChangedLines] = []
    for before, after in changes:
        known_stop = -1
        is_inside = bool(merged) and before.start <= merged[-1].old.stop
        lead = 0 if is_inside else before.start - _line_start(old, before.start)
        if merged and before.start - lead <= merged[-1].old.stop:
            last = merged.pop()
            starts, known_stop = (last.old.start, last.new.start), last.old.stop
        else:
            starts = before.start - lead, after.start - lead
        if before.stop < known_stop:
            rest = known_stop - before.stop
        elif _starts_line(old, before.stop) and _starts_line(new, after.stop):
            rest = 0
        else:
            rest = _line_stop(old, before.stop) - before.stop
        merged.append(_ChangedLines(Span(starts[0], before.stop + rest), Span(starts[1], after.stop + rest)))
    return merged


def _hunks(old: Content, changes: list[_ChangedLines]) -> list[tuple[Span, list[_ChangedLines]]]:
    hunks: list[tuple[Span, list[_ChangedLines]]] = []
    for change in changes:
        start, stop = change.old
        for _ in range(_CONTEXT_LINES):
            start, stop = _line_start(old, max(start - 1, 0)), _line_stop(old, stop)
        members: list[_ChangedLines] = []
        if hunks and start <= hunks[-1][0].stop:
            (start, _), members = hunks.pop()
        members.append(change)
        hunks.append((Span(start, stop), members))
    return hunks


def _starts_line(content: Content, offset: int) -> bool:
    return offset == 0 or content.read(offset - 1, offset) == b"\n"


def _line_start(content: Content, offset: int) -> int:
    while offset > 0:
        start = max(offset - _WINDOW_BYTES, 0)
        if (found := content.read(start, offset).rfind(b"\n")) >= 0:
            return start + found + 1
        offset = start
    return 0


def _line_stop(content: Content, offset: int) -> int:
    for start in range(offset, content.size, _WINDOW_BYTES):
        if (found := content.read(start, start + _WINDOW_BYTES).find(b"\n")) >= 0:
            return start + found + 1
    return content.size


def _count_lines(content: Content, span: Span) -> int:
    is_unfinished = span.stop > span.start and not _starts_line(content, span.stop)
    return sum(chunk.count(b"\n") for chunk in content.chunks(*span)) + is_unfinished


def _shown(sign: str, content: Content, span: Span) -> Iterator[str]:
    """Yields a span's lines. A long run of numbers is cut short, since JSON may give each byte of a weight a line."""
    start, numbers = span.start, 0
    while start < span.stop:
        stop = _line_stop(content, start)
        line = _clipped(content, start, stop)
        numbers = numbers + 1 if _NUMBER_LINE.fullmatch(line) else 0
        if numbers > _LONGEST_RUN_OF_NUMBERS:
            stop = _end_of_numbers(content, Span(stop, span.stop))
            line = f"{line[: len(line) - len(line.lstrip())]}... {_count_lines(content, Span(start, stop)):,} lines\n"
        yield sign + line if line.endswith("\n") else f"{sign}{line}\n\\ No newline at end of file\n"
        start = stop


def _end_of_numbers(content: Content, span: Span) -> int:
    offset = span.start
    for start in range(span.start, span.stop, _WINDOW_BYTES):
        window = content.read(start, min(start + _WINDOW_BYTES, span.stop))
        rest = window.lstrip(b"0123456789, \t\r\n")
        offset = start + len(window) - len(rest)
        if rest:
            break
    return _line_start(content, offset)


def _clipped(content: Content, start: int, stop: int) -> str:
    kept = bytearray()
    for chunk in content.chunks(start, stop):
        # A blob may run on from the last chunk, in which it was clipped already.
        kept[-_SHORTEST_BLOB:] = _BLOB.sub(
            lambda blob: blob[0][:40] + b"..." + blob[0][-8:], kept[-_SHORTEST_BLOB:] + chunk
        )
    return kept.decode(errors="replace")

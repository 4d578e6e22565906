"""Byte offsets in a UTF-8 file to lines and columns, at a small cost each however long the lines are."""

from __future__ import annotations

from array import array

from ...graph.model import TextLocation
from ...results import Excerpt
from .content import Content

_STEP_BYTES = 1 << 12
_SHOWN_BEFORE, _SHOWN_AFTER = 80, 160
_CONTINUATION_BYTES = bytes(range(0x80, 0xC0))


class Lines:
    def __init__(self, content: Content, start: int, first_line: int = 1) -> None:
        """`start` is the offset at which `first_line` starts. Nothing before it is asked about."""
        self._content = content
        self._start = start
        # The line and column at every multiple of _STEP_BYTES, up to the furthest offset that was asked for.
        self._lines, self._columns = array("q", [first_line]), array("q", [1])

    def line_and_column(self, offset: int) -> tuple[int, int]:
        step, rest = divmod(offset - self._start, _STEP_BYTES)
        while len(self._lines) <= step:
            line, column = self._after(len(self._lines) - 1, _STEP_BYTES)
            self._lines.append(line)
            self._columns.append(column)
        return self._after(step, rest)

    def _after(self, step: int, size: int) -> tuple[int, int]:
        start = self._start + step * _STEP_BYTES
        text = self._content.read(start, start + size)
        breaks, last = text.count(b"\n"), text[text.rfind(b"\n") + 1 :]
        characters = len(last if last.isascii() else last.translate(None, _CONTINUATION_BYTES))
        return self._lines[step] + breaks, (1 if breaks else self._columns[step]) + characters

    def text_location(self, start: int, stop: int) -> TextLocation:
        first = max(self._start, start - _SHOWN_BEFORE)
        shown = self._content.read(first, start + _SHOWN_AFTER)
        _, line_starts, head = shown[: start - first].rpartition(b"\n")
        tail, line_ends, _ = shown[start - first :].partition(b"\n")
        before = "..." * (not line_starts and first > self._start) + head.decode(errors="ignore")
        after = tail.rstrip(b"\r")
        ending = "..." * (not line_ends and start + _SHOWN_AFTER < self._content.size)
        text = before + after.decode(errors="ignore") + ending
        length = len(after[: stop - start].decode(errors="ignore"))
        return TextLocation(*self.line_and_column(start), Excerpt(text, len(before), length))

"""A file's text with its long literals cut out, and the way back from that text to the file."""

from __future__ import annotations

import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property

from ...errors import UnreadableError
from ...graph.model import TextLocation
from ..io.content import Content
from ..io.limits import MAX_TEXT_BYTES

CUT = "\0"
"""Stands in the text for each stretch that was cut out."""

_BYTE_ORDER_MARK = b"\xef\xbb\xbf"
_LONG = 256
_WINDOW_BYTES = 1 << 13
_LONGEST_READ = 1 << 18
# A cut never takes in a quote or a line end, so one inside a string or a comment does no harm.
_LONG_HEX = re.compile(rb'"0x(\w{%d})' % _LONG)
_LONG_LIST = re.compile(rb"(\[(?:(?<=se<\[)|(?<=>> : \[))[-+.,:\w\[\] ]{%d})" % _LONG)
_HEX_STOPS = b'"\n'
_LIST_STOPS = b'>"/\n'
_SHOWN_BEFORE, _SHOWN_AFTER = 80, 160


class Skeleton:
    """`text` has one character for each byte kept. A position is an index into it; an offset is one into the file."""

    def __init__(self, content: Content) -> None:
        self.content = content
        offset = len(_BYTE_ORDER_MARK) if content.read(0, len(_BYTE_ORDER_MARK)) == _BYTE_ORDER_MARK else 0
        # Where each stretch of kept text starts.
        self._positions, self._offsets = [0], [offset]
        kept = bytearray()
        while offset < content.size:
            window = content.read(offset, offset + _WINDOW_BYTES + 2 * _LONG)
            if not window:
                raise UnreadableError("the file shrank while it was being read")
            hexadecimal = _LONG_HEX.search(window)
            listed = _LONG_LIST.search(window, 0, hexadecimal.start() if hexadecimal else len(window))
            if literal := listed or hexadecimal:
                kept += window[: literal.start(1)] + CUT.encode()
                offset = _find_any(content, offset + literal.end(), _LIST_STOPS if listed else _HEX_STOPS)
                self._positions.append(len(kept))
                self._offsets.append(offset)
            else:
                kept += window[:_WINDOW_BYTES]
                offset += _WINDOW_BYTES
            if len(kept) > MAX_TEXT_BYTES:
                raise UnreadableError(f"the text, not counting weights, is past the limit of {MAX_TEXT_BYTES} bytes")
        self.text = kept.decode("latin-1")

    def offset(self, position: int) -> int:
        stretch = bisect_right(self._positions, position) - 1
        return self._offsets[stretch] + position - self._positions[stretch]

    def chunks(self, start: int, stop: int) -> Iterator[bytes]:
        """The file's own bytes between two positions."""
        return self.content.chunks(self.offset(start), self.offset(stop))

    def text_location(self, position: int, length: int) -> TextLocation:
        line = bisect_right(self._line_starts, position)
        line_start, line_stop = self._line_starts[line - 1], self._line_starts[line] - 1
        first, spot, last = self.offset(line_start), self.offset(position), self.offset(line_stop)
        continuations = bisect_left(self._continuations, position) - bisect_left(self._continuations, line_start)
        start, stop = max(first, spot - _SHOWN_BEFORE), min(last, spot + _SHOWN_AFTER)
        shown = self.content.read(start, stop)
        before = "..." * (start > first) + shown[: spot - start].decode(errors="replace")
        after = shown[spot - start :].decode(errors="replace").rstrip("\r")
        excerpt = before + after + "..." * (stop < last)
        return TextLocation(line, spot - first - continuations + 1, excerpt, len(before), min(length, len(after)))

    def error(self, message: str, position: int) -> UnreadableError:
        place = self.text_location(position, 0)
        return UnreadableError(message, place.line, place.column)

    @cached_property
    def _line_starts(self) -> Sequence[int]:
        starts = array("q", [0])
        starts.extend(match.end() for match in re.finditer("\n", self.text))
        starts.append(len(self.text) + 1)
        return starts

    @cached_property
    def _continuations(self) -> Sequence[int]:
        """The bytes of UTF-8 that start no character, and so fill no column."""
        if self.text.isascii():
            return ()
        return array("q", (match.start() for match in re.finditer("[\x80-\xbf]", self.text)))


def _find_any(content: Content, offset: int, stops: bytes) -> int:
    """The offset of the next byte that is one of `stops`, or the file's size."""
    size = _WINDOW_BYTES
    while chunk := content.read(offset, offset + size):
        nearest = len(chunk)
        for stop in stops:
            if (found := chunk.find(stop, 0, nearest)) >= 0:
                nearest = found
        offset += nearest
        if nearest < len(chunk):
            break
        size = min(2 * size, _LONGEST_READ)
    return offset

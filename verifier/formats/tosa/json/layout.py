"""Where each object of a JSON file and each of its members lies, worked out only when asked."""

import json
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from .dialect import BRACES, BRACKETS, TOKENS, scan, to_strict
from .text import JsonText

_NESTING = {b"[": 1, b"{": 1, b"]": -1, b"}": -1}


class JsonMember(NamedTuple):
    """A key and its value, by byte offsets in the file."""

    key: str
    start: int
    value_start: int
    stop: int


class JsonLayout:
    """The layout of a file that has been parsed. An object's position is the number of objects that close before it."""

    def __init__(self, text: JsonText) -> None:
        self._text = text
        self._skeleton = text.skeleton()
        self._starts, self._stops = array("q"), array("q")
        self.members = cache(self._members)
        opened = []
        for start, stop in scan(BRACES, self._skeleton):
            if self._skeleton.startswith(b"{", start):
                opened.append(start)
            elif self._skeleton.startswith(b"}", start):
                self._starts.append(opened.pop())
                self._stops.append(stop)
        self.root = len(self._stops) - 1

    def span(self, position: int) -> tuple[int, int]:
        """Returns the offsets of an object's opening brace, and of just past its closing one."""
        offset = self._text.file_offset
        return offset(self._starts[position]), offset(self._stops[position])

    def position_of(self, member: JsonMember) -> int:
        """Returns the position of the object that is a member's value."""
        return bisect_left(self._stops, member.stop, key=self._text.file_offset)

    def items(self, member: JsonMember) -> list[int]:
        """Returns the positions of the objects in the list that is a member's value."""
        positions = []
        position = bisect_right(self._stops, member.stop, key=self._text.file_offset) - 1
        while position >= 0 and self.span(position)[0] > member.value_start:
            positions.append(position)
            position = bisect_right(self._stops, self._starts[position]) - 1
        return positions[::-1]

    def comma_after(self, position: int) -> int | None:
        """Returns the offset of the comma that follows an object, if one does."""
        start, _ = next(scan(TOKENS, self._skeleton, self._stops[position]))
        return self._text.file_offset(start) if self._skeleton.startswith(b",", start) else None

    def _members(self, position: int) -> dict[str, JsonMember]:
        return {member.key: member for member in self._each_member(position)}

    def _each_member(self, position: int) -> Iterator[JsonMember]:
        offset, text = self._text.file_offset, self._skeleton
        end = self._stops[position] - 1
        spans = scan(TOKENS, text, self._starts[position] + 1, end)
        while key := next(spans, None):
            if text.startswith(b",", key[0]):
                continue
            _colon, (start, stop) = next(spans), next(spans)
            if text.startswith((b"[", b"{"), start):
                stop = self._closed(stop)
                spans = scan(TOKENS, text, stop, end)
            yield JsonMember(_key(text[key[0] : key[1]]), offset(key[0]), offset(start), offset(stop))

    def _closed(self, inside: int) -> int:
        """Returns where the list or object ends whose opening bracket comes just before `inside`."""
        text, depth = self._skeleton, 1
        spans = scan(BRACKETS, text, inside)
        while depth:
            start, inside = next(spans)
            depth += _NESTING.get(text[start : start + 1], 0)
        return inside


def _key(token: bytes) -> str:
    key = token.decode(errors="replace")
    return str(json.loads(to_strict(key))) if "\\" in key else key.strip("\"'")

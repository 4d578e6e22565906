"""Where each object of a JSON file and each of its members lies, worked out only when asked."""

from __future__ import annotations

import json
import re
from array import array
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from .dialect import COMMENT, STRING, to_strict
from .text import JsonText


class Member(NamedTuple):
    """A key and its value, by byte offsets in the file."""

    key: str
    start: int
    value_start: int
    stop: int


class JsonLayout:
    """For a file that has been parsed. Positions are those of its records, and so of its graph."""

    def __init__(self, text: JsonText) -> None:
        self._text = text
        self._skeleton = text.skeleton()
        self._tokens = re.compile(rf"{COMMENT}|({STRING}|[^\s,:\[\]{{}}/]+|\S)".encode()).finditer
        self._starts, self._stops = array("q"), array("q")
        opened = []
        for brace in re.finditer(rf"""(?:[^{{}}"'/]+|{STRING}|{COMMENT})*([{{}}]?)""".encode(), self._skeleton):
            if brace[1] == b"{":
                opened.append(brace.start(1))
            elif brace[1]:
                self._starts.append(opened.pop())
                self._stops.append(brace.end())

    def span(self, position: int) -> tuple[int, int]:
        """From an object's opening brace to just past its closing one."""
        offset = self._text.file_offset
        return offset(self._starts[position // 2]), offset(self._stops[position // 2])

    def position_of(self, member: Member) -> int:
        """Of the object that is a member's value."""
        return 2 * bisect_left(self._stops, member.stop, key=self._text.file_offset)

    def members(self, position: int) -> Iterator[Member]:
        offset = self._text.file_offset
        start, stop = self._starts[position // 2], self._stops[position // 2]
        tokens = (token for token in self._tokens(self._skeleton, start + 1, stop - 1) if token[1])
        for key in tokens:
            if key[0] == b",":
                continue
            _colon, first = next(tokens), next(tokens)
            last, depth = first, _NESTING.get(first[0], 0)
            while depth:
                last = next(tokens)
                depth += _NESTING.get(last[0], 0)
            yield Member(_key(key[0]), offset(key.start()), offset(first.start()), offset(last.end()))


_NESTING = {b"[": 1, b"{": 1, b"]": -1, b"}": -1}


def _key(token: bytes) -> str:
    key = token.decode(errors="replace")
    return str(json.loads(to_strict(key))) if "\\" in key else key.strip("\"'")

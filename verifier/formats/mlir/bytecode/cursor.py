"""The primitives of bytecode: variable-width integers, counts and indices, each checked against its bounds."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from ....errors import UnreadableError
from ...io.content import Content

_WINDOW_BYTES = 1 << 12
_PADDING = 0xCB
_Item = TypeVar("_Item")


def damaged(reason: str) -> UnreadableError:
    return UnreadableError(f"the MLIR bytecode is truncated or damaged: {reason}")


class Span(NamedTuple):
    """A stretch of the file that has not been loaded."""

    content: Content
    start: int
    size: int

    def read(self, start: int, stop: int) -> bytes:
        return self.content.read(self.start + start, self.start + min(stop, self.size))


class Cursor:
    """Reads a stretch of the file from start to end. It holds a small window, so what it skips is never loaded."""

    __slots__ = ("_base", "_content", "_window", "position", "stop", "what")

    def __init__(self, span: Span, what: str) -> None:
        self._content = span.content
        self.position = self._base = span.start
        self.stop = span.start + span.size
        self._window = b""
        # What is being read, for messages.
        self.what = what

    def at_end(self) -> bool:
        return self.position == self.stop

    def expect_end(self) -> None:
        if not self.at_end():
            raise damaged(f"{self.what} is longer than its contents")

    def byte(self) -> int:
        index = self.position - self._base
        if index >= len(self._window):
            self._base, index = self.position, 0
            self._window = self._content.read(self.position, min(self.stop, self.position + _WINDOW_BYTES))
            if not self._window:
                raise damaged(f"{self.what} ends too soon")
        self.position += 1
        return self._window[index]

    def unsigned(self) -> int:
        """Reads an integer whose first byte ends in one zero bit for each byte that follows it."""
        first = self.byte()
        if first & 1:
            return first >> 1
        if first & 2:
            return first >> 2 | self.byte() << 6
        following = (first & -first).bit_length() - 1 if first else 8
        rest = int.from_bytes(bytes(self.byte() for _ in range(following)), "little")
        return (rest << 8 | first) >> following + 1 if first else rest

    def signed(self) -> int:
        zigzag = self.unsigned()
        return zigzag >> 1 ^ -(zigzag & 1)

    def flagged(self) -> tuple[int, bool]:
        """Reads an integer that has a flag in its lowest bit."""
        both = self.unsigned()
        return both >> 1, bool(both & 1)

    def count(self) -> int:
        return self.bounded(self.unsigned())

    def bounded(self, count: int) -> int:
        """Checks a count of things that each take at least one of the bytes that are left."""
        if count > self.stop - self.position:
            raise damaged(f"{self.what} ends too soon")
        return count

    def one_of(self, table: Sequence[_Item]) -> _Item:
        return self.look_up(table, self.unsigned())

    def look_up(self, table: Sequence[_Item], index: int) -> _Item:
        if index >= len(table):
            raise damaged(f"{self.what} refers to entry {index} in a table of {len(table)}")
        return table[index]

    def take(self, size: int) -> Span:
        self.position += self.bounded(size)
        return Span(self._content, self.position - size, size)

    def blob(self) -> Span:
        return self.take(self.unsigned())

    def align(self, alignment: int) -> None:
        if alignment.bit_count() != 1:
            raise damaged(f"{self.what} has an alignment of {alignment}")
        for _ in range(-self.position % alignment):
            if self.byte() != _PADDING:
                raise damaged(f"{self.what} has data where padding belongs")

    def section(self) -> tuple[int, Span]:
        """Reads a section's header, and returns its number and its contents."""
        is_aligned, number = divmod(self.byte(), 0x80)
        size = self.unsigned()
        if is_aligned:
            self.align(self.unsigned())
        return number, self.take(size)

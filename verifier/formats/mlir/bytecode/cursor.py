"""Reads bytecode's variable-width integers, counts and indices, and checks each against its bounds."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar

from ....errors import UnreadableError
from ...io.content import FileSpan

_WINDOW_BYTES = 1 << 12
_PADDING = 0xCB
_Item = TypeVar("_Item")


def damaged(reason: str) -> UnreadableError:
    return UnreadableError(f"the MLIR bytecode is truncated or damaged: {reason}")


class Cursor:
    """Reads a stretch of the file from start to end. It holds a small window, so what it skips is never loaded."""

    __slots__ = ("_base", "_content", "_window", "position", "stop", "what")

    def __init__(self, span: FileSpan, what: str) -> None:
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

    def _load(self, size: int) -> int:
        """Refills the window from the position, with at least `size` bytes. Returns the position's index in it."""
        self._base = self.position
        self._window = self._content.read(self.position, min(self.stop, self.position + _WINDOW_BYTES))
        if len(self._window) < size:
            raise damaged(f"{self.what} ends too soon")
        return 0

    def byte(self) -> int:
        index = self.position - self._base
        if index >= len(self._window):
            index = self._load(1)
        self.position += 1
        return self._window[index]

    def unsigned(self) -> int:
        """Reads an integer whose first byte ends in one zero bit for each byte that follows it."""
        index = self.position - self._base
        if index >= len(self._window):
            index = self._load(1)
        first = self._window[index]
        if first & 1:
            self.position += 1
            return first >> 1
        size = (first & -first).bit_length() or 9
        if index + size > len(self._window):
            index = self._load(size)
        self.position += size
        return int.from_bytes(self._window[index : index + size], "little") >> (size if first else 8)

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
        """Returns a count of items, after checking that a byte remains for each."""
        if count > self.stop - self.position:
            raise damaged(f"{self.what} ends too soon")
        return count

    def one_of(self, table: Sequence[_Item]) -> _Item:
        return self.look_up(table, self.unsigned())

    def look_up(self, table: Sequence[_Item], index: int) -> _Item:
        if index >= len(table):
            raise damaged(f"{self.what} refers to entry {index} in a table of {len(table)}")
        return table[index]

    def take(self, size: int) -> FileSpan:
        self.position += self.bounded(size)
        return FileSpan(self._content, self.position - size, size)

    def blob(self) -> FileSpan:
        return self.take(self.unsigned())

    def align(self, alignment: int) -> None:
        if alignment.bit_count() != 1:
            raise damaged(f"{self.what} has an alignment of {alignment}")
        for _ in range(-self.position % alignment):
            if self.byte() != _PADDING:
                raise damaged(f"{self.what} has data where padding belongs")

    def section(self) -> tuple[int, FileSpan]:
        """Reads a section's header, and returns its number and its contents."""
        is_aligned, number = divmod(self.byte(), 0x80)
        size = self.unsigned()
        if is_aligned:
            self.align(self.unsigned())
        return number, self.take(size)

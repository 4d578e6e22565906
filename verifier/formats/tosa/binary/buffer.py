"""Bounds-checked access to a flatbuffer, a page at a time.

Tables lie scattered among the weights. Mapping the file would bring the weights around each of them into memory.
"""

from __future__ import annotations

from collections.abc import Sequence
from struct import Struct, calcsize, error
from typing import Any, TypeVar

from ....errors import UnreadableError
from ...io.content import Content, FileSpan
from ...io.limits import MAX_NAME_LENGTH

_Item = TypeVar("_Item")

_PAGE_BITS = 12
_PAGE_MASK = (1 << _PAGE_BITS) - 1
# Pages overlap, so that anything small lies whole in the page where it starts.
_OVERLAP_BYTES = 256
_MOST_PAGES = 1024
_SHORT_STRING_CHARGE = 16
# This is enough for the tables of the largest graph that is read, whatever the size of its weights.
_LARGEST_BUDGET = 1 << 27

UINT32 = Struct("<I")
_ZERO = UINT32.pack(0)
# Most vectors and strings are short. These read one, by its length. A zero byte follows each string.
_SHORT_VECTORS = [Struct(f"<4x{length}i").unpack_from for length in range(9)]
_SHORT_STRINGS = [Struct(f"<4x{length}sx").unpack_from for length in range(97)]
_unpack_length = UINT32.unpack_from


class Guard:
    """Checks the offsets and indices in a binary file. Its errors name `subject`, such as "the VGF"."""

    def __init__(self, subject: str) -> None:
        self._subject = subject

    def damaged(self, reason: str) -> UnreadableError:
        return UnreadableError(f"{self._subject} is damaged: {reason}")

    def span(self, content: Content, start: int, size: int) -> FileSpan:
        if start < 0:
            raise self.damaged("an offset leads to before its start")
        if start + size > content.size:
            needs = f"it needs {start + size:,} bytes of {content.size:,}"
            raise UnreadableError(f"{self._subject} is truncated or damaged: {needs}")
        return FileSpan(content, start, size)

    def item(self, items: Sequence[_Item], index: int, noun: str) -> _Item:
        if not 0 <= index < len(items):
            raise self.damaged(f"it refers to {noun} {index:,}, and has {len(items):,}")
        return items[index]


_GUARD = Guard("the flatbuffer")
damaged = _GUARD.damaged


class _Pages(dict[int, bytes]):
    def __init__(self, content: Content) -> None:
        self._content = content

    def __missing__(self, index: int) -> bytes:
        if len(self) >= _MOST_PAGES:
            self.clear()
        start = index << _PAGE_BITS
        page = self[index] = self._content.read(start, start + _PAGE_MASK + _OVERLAP_BYTES) if start >= 0 else b""
        return page


class Buffer:
    def __init__(self, content: Content) -> None:
        self._content = content
        self._pages = _Pages(content)
        self._long_strings: dict[int, str] = {}
        self._empty = FileSpan(content, 0, 0)
        # A budget for reading. It exceeds the file's size, since a writer may point several offsets at one string.
        self._budget = min(2 * content.size, _LARGEST_BUDGET) + (1 << 16)

    def charge(self, size: int) -> None:
        self._budget -= size
        if self._budget < 0:
            raise damaged("its offsets lead to far more tables and names than a file of its size can hold")

    def span(self, start: int, size: int) -> FileSpan:
        return _GUARD.span(self._content, start, size)

    def unpack(self, layout: Struct, position: int) -> tuple[Any, ...]:
        try:
            return layout.unpack_from(self._pages[position >> _PAGE_BITS], position & _PAGE_MASK)
        except error:
            return layout.unpack(self.read(position, layout.size))

    def page_at(self, position: int) -> tuple[bytes, int]:
        """Returns the page in which a position lies, and its place there."""
        return self._pages[position >> _PAGE_BITS], position & _PAGE_MASK

    def read(self, start: int, size: int) -> bytes:
        offset = start & _PAGE_MASK
        data = self._pages[start >> _PAGE_BITS][offset : offset + size]
        return data if len(data) == size else self.span(start, size).read(0, size)

    def blob(self, position: int) -> FileSpan:
        if self._pages[position >> _PAGE_BITS].startswith(_ZERO, position & _PAGE_MASK):
            return self._empty
        return _GUARD.span(self._content, position + 4, self.unpack(UINT32, position)[0])

    def vector(self, position: int) -> bytes:
        start, size = self.blob(position)[1:]
        self.charge(size)
        return self.read(start, size)

    def integers(self, position: int, charge_each: int = 4) -> tuple[int, ...]:
        page, start = self._pages[position >> _PAGE_BITS], position & _PAGE_MASK
        try:
            length = _unpack_length(page, start)[0]
            if self._budget >= charge_each * length:
                numbers: tuple[int, ...] = _SHORT_VECTORS[length](page, start)
                self._budget -= charge_each * length
                return numbers
        except (IndexError, error):
            pass  # It is long, or does not lie whole in the page.
        return self.numbers("i", charge_each, position)

    def numbers(self, code: str, charge_each: int, position: int) -> tuple[Any, ...]:
        (length,) = self.unpack(UINT32, position)
        size = self.span(position + 4, length * calcsize(f"<{code}")).size
        self.charge(charge_each * length)
        return Struct(f"<{length}{code}").unpack(self.read(position + 4, size))

    def strings(self, position: int) -> list[str]:
        names = []
        for offset in self.integers(position, _SHORT_STRING_CHARGE):
            position += 4
            names.append(self.string(position + offset))
        return names

    def string(self, position: int) -> str:
        page, start = self._pages[position >> _PAGE_BITS], position & _PAGE_MASK
        try:
            text: bytes = _SHORT_STRINGS[_unpack_length(page, start)[0]](page, start)[0]
            return text.decode()
        except (IndexError, error):
            return self._long_string(position)
        except UnicodeDecodeError:
            return text.decode("utf-8", "backslashreplace")

    def _long_string(self, position: int) -> str:
        if position not in self._long_strings:
            size = self.blob(position).size
            # A zero byte follows each string.
            self.span(position + 4, size + 1)
            if size > MAX_NAME_LENGTH:
                raise UnreadableError(f"a name has {size:,} bytes, and at most {MAX_NAME_LENGTH:,} are read")
            self._long_strings[position] = self.vector(position).decode("utf-8", "backslashreplace")
        return self._long_strings[position]

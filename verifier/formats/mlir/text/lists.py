"""Finds the shape and the numbers of a nested list literal, in pieces so that memory stays bounded."""

from __future__ import annotations

import re
import struct
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from ....graph.dtypes import STRUCT_CODES, Number, integer_width
from ...io.limits import MAX_NAME_LENGTH, MAX_RANK
from .numerals import NUMERAL, number

_PIECE_BYTES = 1 << 16
_SPACE = " \t\n\r\f\v"
_DIGITS_ALIKE = bytes.maketrans(b"123456789", b"000000000")
_ALL_BUT_STRUCTURE = bytes(byte for byte in range(256) if byte not in b"[],")
# The level of a comma is the number of lists that close before it.
_LEVEL_BASE = 128
_RAGGED = "a list whose rows are all of one length and depth"


class ListError(Exception):
    """A list literal is malformed. The message says what was expected."""


class NumberList:
    def __init__(self, chunks: Callable[[], Iterable[bytes]], element: str) -> None:
        self._chunks = chunks
        self._element = element

    def numbers(self) -> Iterator[list[Number]]:
        """Yields the numbers, in pieces, of a list that `shape` has accepted."""
        element = self._element
        for piece in self._pieces():
            items = piece.translate(None, b"[]").decode().split(",")
            yield _plain_numbers(items, element) or [
                number(numeral, element) for item in items if (numeral := item.partition(":")[0].strip())
            ]

    def shape(self) -> tuple[int, ...]:
        """Returns the list's shape. Raises ListError where the list is malformed or ragged."""
        rows: _Rows | None = None
        emptiness: set[bool] = set()
        for piece in self._pieces():
            emptiness |= self._check_items(piece)
            structure = piece.translate(None, _ALL_BUT_STRUCTURE)
            if rows:
                rows.add(b"," + structure)
            else:
                inner = structure.lstrip(b"[")
                rows = _Rows(len(structure) - len(inner))
                rows.add(inner)
        shape = rows.shape() if rows else ()
        if True not in emptiness:
            return shape
        if False in emptiness or shape[-1] != 1:
            raise ListError("a number after each comma, and no empty row among full ones")
        return (*shape[:-1], 0)

    def _check_items(self, piece: bytes) -> set[bool]:
        """Checks each item's syntax. The returned set has True if an item is empty, and False if one is not."""
        emptiness = set()
        # Decimal numbers that differ only in their digits are checked once.
        alike = piece if b"x" in piece else piece.translate(_DIGITS_ALIKE)
        for item in dict.fromkeys(alike.decode("latin-1").split(",")):
            # A block-scaled literal gives each number a type.
            numeral, colon, type = item.lstrip("[" + _SPACE).rstrip("]" + _SPACE).partition(":")
            is_empty = not numeral and not colon and "]" in item
            emptiness.add(is_empty)
            if is_empty:
                continue
            if not NUMERAL.fullmatch(numeral.rstrip(_SPACE)) or (colon and not re.fullmatch(r"(?a)\s*[!\w.]+", type)):
                raise ListError("a list of numbers with commas between them")
            try:
                number(numeral, self._element)
            except ValueError as error:
                raise ListError(f"each item of this list to be {error}") from None
        return emptiness

    def _pieces(self) -> Iterator[bytes]:
        """Yields the list's text in pieces. Each cut is at a comma, which neither piece keeps."""
        rest = b""
        for chunk in self._chunks():
            for start in range(0, len(chunk), _PIECE_BYTES):
                if len(rest) > _PIECE_BYTES:
                    piece, comma, rest = rest.rpartition(b",")
                    if comma:
                        yield piece
                    if len(rest) > MAX_NAME_LENGTH:
                        raise ListError(f"a comma within {MAX_NAME_LENGTH} characters")
                rest += chunk[start : start + _PIECE_BYTES]
        yield rest


def _plain_numbers(items: list[str], element: str) -> list[Number] | None:
    """Parses decimal integers, f16, f32 or f64 in bulk. Returns None if any item is hexadecimal, typed or too large."""
    with suppress(ValueError, OverflowError):
        if integer_width(element):
            return list(map(int, items))
        if element in ("f16", "f32", "f64"):
            layout = f"<{len(items)}{STRUCT_CODES[element]}"
            return list(struct.unpack(layout, struct.pack(layout, *map(float, items))))
    return None


class _Rows:
    """Finds a list's shape from its brackets and commas. The commas of each level must be evenly spaced."""

    def __init__(self, rank: int) -> None:
        if not 0 < rank <= MAX_RANK:
            raise ListError(f"a list that nests at most {MAX_RANK} deep")
        self._rank = rank
        self._commas = 0
        self._closers = b""
        # For each level, the items in one row; 0 until a second row starts.
        self._periods = [1] + [0] * (rank - 1)

    def add(self, structure: bytes) -> None:
        structure = self._closers + structure
        levels = structure.rstrip(b"]")
        self._closers = structure[len(levels) :]
        for level in reversed(range(self._rank)):
            levels = levels.replace(b"]" * level + b"," + b"[" * level, bytes([_LEVEL_BASE + level]))
        if b"[" in levels or b"]" in levels:
            raise ListError(_RAGGED)
        for level in range(1, self._rank):
            row_ends = levels.translate(bytes(_LEVEL_BASE + level).ljust(256, b"\1"))
            if not self._periods[level] and 1 in row_ends:
                self._periods[level] = self._commas + row_ends.index(1) + 1
            if period := self._periods[level]:
                due = row_ends[(-self._commas - 1) % period :: period]
                if 0 in due or row_ends.count(1) != len(due):
                    raise ListError(_RAGGED)
        self._commas += len(levels)

    def shape(self) -> tuple[int, ...]:
        items = self._commas + 1
        periods = [period or items for period in self._periods] + [items]
        if len(self._closers) != self._rank or any(items % period for period in periods):
            raise ListError(_RAGGED)
        return tuple(periods[level + 1] // periods[level] for level in reversed(range(self._rank)))

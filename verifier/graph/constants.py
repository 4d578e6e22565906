"""Defines the forms of a constant. Its numbers stay in the file until they are needed."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import wraps
from typing import Any, Protocol, TypeVar, cast

from .dtypes import Number, decode, width
from .types import Type

# A multiple of every element's size in bytes, 6 included.
_CHUNK_BYTES = 3 << 16

Memo = dict[Hashable, Any]
"""Cached results about a constant's numbers, keyed by the function and its arguments."""
_Question = TypeVar("_Question", bound=Callable[..., Any])


class Blob(Protocol):
    """The bytes of a constant, however its file spells them."""

    @property
    def size(self) -> int: ...

    def read(self, start: int, stop: int) -> bytes: ...


class Bytes(bytes):
    """A blob that is in memory."""

    @property
    def size(self) -> int:
        return len(self)

    def read(self, start: int, stop: int) -> bytes:
        return self[start:stop]


def blob_pieces(blob: Blob, size: int) -> Iterator[bytes]:
    """Yields a blob's first `size` bytes, in pieces of bounded size that hold whole elements."""
    for start in range(0, size, _CHUNK_BYTES):
        yield blob.read(start, min(start + _CHUNK_BYTES, size))


class ComputedBlob:
    """A lazy blob of `count` elements of `step` bytes, which calls `encode(start, stop)` for those that are read."""

    def __init__(self, count: int, step: int, encode: Callable[[int, int], bytes], source: Blob | None = None) -> None:
        self._step, self._encode = step, encode
        self.size = count * step
        # The blob in the file that the numbers come from.
        self.source: Blob | None = source.source if isinstance(source, ComputedBlob) else source

    def read(self, start: int, stop: int) -> bytes:
        first, last = start // self._step, -(-min(stop, self.size) // self._step)
        return self._encode(first, max(first, last))[start % self._step :][: stop - start]


class Constant:
    """A constant tensor. The base class itself is an elided one, whose numbers are not in the file."""

    __slots__ = ("type",)
    # None for a splat or an elided constant, which need no cache.
    memo: Memo | None = None

    def __init__(self, type: Type) -> None:
        self.type = type

    @property
    def is_readable(self) -> bool:
        """Whether the numbers are in the file, and fill the type's shape."""
        return False

    def chunks(self) -> Iterable[Sequence[Number]]:
        """Returns the numbers that the file stores, in order and in pieces of bounded size. A splat stores one."""
        return ()


def memoised(question: _Question) -> _Question:
    """Caches a function's result in the constant's memo. Constants of different shapes may share that memo."""

    @wraps(question)
    def ask(constant: Constant, *arguments: Hashable) -> Any:
        memo, key = constant.memo, (question, *arguments)
        if memo is None:
            return question(constant, *arguments)
        if key not in memo:
            memo[key] = question(constant, *arguments)
        return memo[key]

    return cast(_Question, ask)


def derived(result: Constant, source: Constant, *how: Hashable) -> Constant:
    """Returns `result`, with the memo of every constant that the same operation derived from the same numbers."""
    if result.memo is not None and source.memo is not None:
        result.memo = source.memo.setdefault((derived, *how), result.memo)  # type: ignore[misc]
    return result


class Splat(Constant):
    __slots__ = ("value",)

    def __init__(self, type: Type, value: Number) -> None:
        self.type = type
        self.value = value

    @property
    def is_readable(self) -> bool:
        return self.type.size is not None

    def chunks(self) -> Iterable[Sequence[Number]]:
        return ((self.value,),)


class Listed(Constant):
    """A constant that lists its numbers. They stay as written: in an i8, 200 is not yet -56, and 300 is kept."""

    __slots__ = ("_read", "memo", "written_shape")
    memo: Memo

    def __init__(
        self, type: Type, written_shape: tuple[int, ...], read: Callable[[], Iterable[Sequence[Number]]]
    ) -> None:
        self.type = type
        self.written_shape = written_shape
        self._read = read
        self.memo = {}

    @property
    def is_readable(self) -> bool:
        return self.written_shape == self.type.shape or (self.type.size == 0 and 0 in self.written_shape)

    def chunks(self) -> Iterable[Sequence[Number]]:
        return self._read()


class Packed(Constant):
    """A constant stored as little-endian bytes, with `stride` bits for each element."""

    __slots__ = ("alignment", "blob", "memo", "scales", "stride")
    memo: Memo

    def __init__(self, type: Type, blob: Blob, stride: int, alignment: int = 1, scales: Packed | None = None) -> None:
        self.type = type
        self.blob = blob
        self.stride = stride
        # The format may pad the data up to a multiple of this many bytes.
        self.alignment = alignment
        # For a block-scaled type: one scale for each block.
        self.scales = scales
        self.memo = {}

    @property
    def bytes_needed(self) -> int | None:
        size = self.type.size
        return None if size is None else -(-size * self.stride // 8)

    @property
    def is_readable(self) -> bool:
        needed = self.bytes_needed
        return needed is not None and 0 <= needed <= self.blob.size and width(self.type.element) is not None

    def chunks(self) -> Iterator[Sequence[Number]]:
        remaining, stop = self.type.size or 0, min(self.bytes_needed or 0, self.blob.size)
        for piece in blob_pieces(self.blob, stop):
            numbers = decode(self.type.element, piece, self.stride)
            yield numbers[:remaining]
            remaining -= len(numbers)


class Sparse(Constant):
    """A constant that is zero except at `indices`. `values` is a splat, or has one number for each index."""

    __slots__ = ("indices", "memo", "values")
    memo: Memo

    def __init__(self, type: Type, indices: Sequence[tuple[int, ...]], values: Constant) -> None:
        self.type = type
        self.indices = indices
        self.values = values
        self.memo = {}

    @memoised
    def first_index_outside(self) -> tuple[int, ...] | None:
        shape = self.type.shape or ()
        for index in self.indices:
            if len(index) != len(shape) or not all(0 <= i < (size or 0) for i, size in zip(index, shape, strict=True)):
                return index
        return None

    @property
    def is_readable(self) -> bool:
        counts_match = self.values.is_readable and self.values.type.size == len(self.indices)
        return counts_match and self.type.size is not None and self.first_index_outside() is None

    def chunks(self) -> Iterable[Sequence[Number]]:
        return self.values.chunks()

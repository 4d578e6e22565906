"""Iterates over and searches the numbers of a constant in any form, without expanding a splat."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence

from .constants import Constant, Listed, Sparse, Splat, memoised
from .dtypes import Number, from_bits, integer_range, is_float, unscaled
from .types import Shape, Type

MAX_EXPANDED = 1 << 16

Run = tuple[int, Sequence[Number]]
"""Consecutive numbers, with the flat index of the first."""


def written_runs(constant: Constant) -> Iterator[Run]:
    """Yields runs that together hold every distinct number of a readable constant, as its file writes them."""
    if isinstance(constant, Sparse):
        yield from _sparse_runs(constant)
        return
    start = 0
    for numbers in constant.chunks():
        if numbers:
            yield start, numbers
        start += len(numbers)


def _sparse_runs(constant: Sparse) -> Iterator[Run]:
    stored = _stored_by_flat_index(constant)
    first_gap = next(index for index in itertools.count() if index not in stored)
    if first_gap < (constant.type.size or 0):
        yield first_gap, (0,)
    yield from ((index, (number,)) for index, number in stored.items())


def _stored_by_flat_index(constant: Sparse) -> dict[int, Number]:
    values = constant.values
    numbers = itertools.repeat(values.value) if isinstance(values, Splat) else itertools.chain(*values.chunks())
    stored: dict[int, Number] = {}
    for index, number in zip(constant.indices, numbers, strict=False):
        flat = 0
        for position, size in zip(index, constant.type.shape or (), strict=True):
            flat = flat * (size or 0) + position
        stored.setdefault(flat, number)
    return stored


def _as_signed(element: str, numbers: Sequence[Number]) -> Sequence[Number]:
    """Returns the numbers as signed, since text may write a signless integer by its unsigned value."""
    limits = integer_range(element)
    if limits is None or not numbers or max(numbers) <= limits[1]:
        return numbers
    return [from_bits(element, int(number)) for number in numbers]


def runs(constant: Constant) -> Iterator[Run]:
    """Yields the `written_runs`, with signless integers read as signed."""
    return ((start, _as_signed(constant.type.element, numbers)) for start, numbers in written_runs(constant))


def in_order(constant: Constant) -> Iterator[Number]:
    """Yields every element of a readable constant, one at a time."""
    element, size = constant.type.element, max(constant.type.size or 0, 0)
    if isinstance(constant, Splat):
        (number,) = _as_signed(element, (constant.value,))
        return (number for _ in range(size))
    if isinstance(constant, Sparse):
        stored = {index: numbers[0] for index, numbers in runs(constant)}
        return (stored.get(index, 0) for index in range(size))
    return itertools.chain.from_iterable(numbers for _, numbers in runs(constant))


def expand(constant: Constant) -> tuple[Number, ...] | None:
    """Returns every element; None where they are not in the file, or are too many."""
    if not constant.is_readable or (constant.type.size or 0) > MAX_EXPANDED:
        return None
    if isinstance(constant, Splat):
        return tuple(_as_signed(constant.type.element, (constant.value,))) * (constant.type.size or 0)
    return tuple(in_order(constant))


def expand_unless_splat(constant: Constant) -> tuple[Number, ...] | None:
    """Returns a splat's one number, whatever its size, and every element of any other constant."""
    if isinstance(constant, Splat) and constant.type.size:
        return tuple(_as_signed(constant.type.element, (constant.value,)))
    return expand(constant)


def from_numbers(element: str, numbers: Sequence[Number]) -> Constant:
    """Returns a one-dimensional constant that holds these numbers.

    The constant is elided where they are of the wrong kind, such as floats for an integer type in a broken graph.
    """
    shape = (len(numbers),)
    if not set(map(type, numbers)) <= ({int, bool} if integer_range(element) else {int, bool, float}):
        return Constant(Type(element, shape))
    if element != "index" and not is_float(element) and len(set(numbers)) == 1:
        return Splat(Type(element, shape), numbers[0])
    return Listed(Type(element, shape), shape, lambda: (numbers,))


@memoised
def extremes(constant: Constant) -> list[tuple[int, Number]]:
    """Returns the least and the greatest number with their flat indices; or the first NaN alone."""
    return _extremes(runs(constant), is_float(unscaled(constant.type.element)))


def _extremes(found: Iterator[Run], may_have_nan: bool) -> list[tuple[int, Number]]:
    candidates: list[tuple[Number, int]] = []
    for start, numbers in found:
        if may_have_nan and any(map(math.isnan, numbers)):
            return [(start + list(map(math.isnan, numbers)).index(True), math.nan)]
        candidates += [(number, start + numbers.index(number)) for number in (min(numbers), max(numbers))]
        candidates = [min(candidates), max(candidates, key=lambda candidate: candidate[0])]
    return [(index, number) for number, index in candidates]


@memoised
def written_extremes(constant: Constant, seen_as: str | None) -> list[tuple[int, Number]]:
    """Returns the `extremes` of integers as they are written, or with their bits read as another type."""
    found = written_runs(constant)
    if seen_as:
        found = ((start, [from_bits(seen_as, int(number)) for number in numbers]) for start, numbers in found)
    return _extremes(found, may_have_nan=False)


@memoised
def find(constant: Constant, wanted: Number) -> int | None:
    """Returns the flat index of one element that equals `wanted`."""
    return next((start + numbers.index(wanted) for start, numbers in runs(constant) if wanted in numbers), None)


@memoised
def is_whole(constant: Constant) -> bool:
    return all(number % 1 == 0 for _, numbers in runs(constant) for number in numbers)


@memoised
def first_repeat(constant: Constant, row_length: int) -> tuple[int, Number] | None:
    """Returns the first number that occurs twice in one row, with its flat index.

    The search ends early for a splat, and for a sparse constant at the first row with two implicit zeros.
    """
    seen: set[Number] = set()
    for flat, number in enumerate(in_order(constant) if row_length > 1 else ()):
        if flat % row_length == 0:
            seen.clear()
        if number in seen:
            return flat, number
        seen.add(number)
    return None


def unflatten(flat: int, shape: Shape | None) -> tuple[int, ...]:
    index = []
    for size in reversed(shape or ()):
        flat, position = divmod(flat, size or 1)
        index.append(position)
    return tuple(reversed(index))

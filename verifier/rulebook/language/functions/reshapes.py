"""Functions for the arithmetic of reshapes, in exact integers."""

from __future__ import annotations

import math
from functools import cache

from ....graph.types import Shape, shape_from_sizes
from .registry import function

PLACEHOLDER = -1
# The readers refuse a higher rank. A constant shape can be longer, and multiplying thousands of sizes takes minutes.
_MOST_SIZES = 64

Grouping = tuple[tuple[int, ...], ...]


def static_product(shape: Shape) -> int:
    if len(shape) > _MOST_SIZES:
        raise OverflowError
    return math.prod(size for size in shape if size is not None)


@function
def placeholders_as_dynamic(sizes: Shape) -> Shape:
    """A reshape's sizes, with each -1 as a dynamic size."""
    return shape_from_sizes(sizes)


@function
def counts_can_match(first: Shape, second: Shape) -> bool:
    """Whether some dynamic sizes give two shapes the same number of elements."""
    first_count, second_count = static_product(first), static_product(second)
    if 0 in (first_count, second_count):
        return first_count == second_count
    first_grows_to_second = None in first and second_count % first_count == 0
    second_grows_to_first = None in second and first_count % second_count == 0
    both_grow = None in first and None in second
    return first_count == second_count or first_grows_to_second or second_grows_to_first or both_grow


@function
def resolve(shape: Shape, other: Shape) -> Shape:
    """`shape` with its one dynamic size filled in, so that it has as many elements as the static shape `other`."""
    rest = static_product(shape) if len(shape) <= _MOST_SIZES else 0
    if shape.count(None) != 1 or None in other or rest == 0 or static_product(other) % rest:
        return shape
    return tuple(static_product(other) // rest if size is None else size for size in shape)


@function
def grouping(first: Shape, second: Shape) -> Grouping | None:
    """The groups of dimensions that a reshape merges or splits; unknown unless it only merges or only splits."""
    # Each size of the shorter shape takes a group of the longer's. A static size takes static sizes with that product.
    # A dynamic size takes a group that has a dynamic size, since only then does it hold for every size at run time.
    short, long = sorted((resolve(first, second), resolve(second, first)), key=len)
    if not short:
        return () if all(size in (1, None) for size in long) else None

    @cache
    def groups_from(dimension: int, start: int) -> Grouping | None:
        if dimension == len(short):
            return () if start == len(long) else None
        for stop in range(start + 1, len(long) + 1):
            group = long[start:stop]
            fits = short[dimension] == (None if None in group else static_product(group))
            if fits and (rest := groups_from(dimension + 1, stop)) is not None:
                return (tuple(range(start, stop)), *rest)
        return None

    return groups_from(0, 0)

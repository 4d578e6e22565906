"""Functions of lists, numbers, element types and shapes."""

from __future__ import annotations

import functools
import math
from typing import Any

from ....graph import dtypes
from ....graph.dtypes import Number
from ....graph.types import Shape
from .. import logic
from ..operands import Operand
from .registry import Items, function, function_of_unknowns

# Lists


@function
def _len(items: Items) -> int:
    """The number of items."""
    return len(items)


@function
def _all(items: Items) -> logic.Truth:
    """Whether every item is true."""
    return logic.every(items)


@function
def _any(items: Items) -> logic.Truth:
    """Whether some item is true."""
    return logic.some(items)


@function
def _sum(items: Items) -> Any:
    """The sum of the items."""
    return None if None in items else sum(items)


@function
def product(items: Items) -> Any:
    """The product of the items."""
    return None if None in items else functools.reduce(logic.multiply, items, 1)


@function
def _min(first: Any, *others: Any) -> Any:
    """The least of a list, or of the arguments."""
    items = (first, *others) if others else first
    return None if None in items else min(items)


@function
def _max(first: Any, *others: Any) -> Any:
    """The greatest of a list, or of the arguments."""
    items = (first, *others) if others else first
    return None if None in items else max(items)


@function
def _range(start: int, stop: int | None = None) -> Items:
    """The integers from 0 up to `start`, or from `start` up to `stop`, as in Python."""
    integers = range(start) if stop is None else range(start, stop)
    if len(integers) > logic.MAX_SEQUENCE_LENGTH:
        raise OverflowError
    return tuple(integers)


@function
def _zip(first: Items, *others: Items) -> Items:
    """The first items of the lists, then the second, and so on to the end of the shortest, as in Python."""
    return tuple(zip(first, *others, strict=False))


@function
def _enumerate(items: Items) -> Items:
    """Each item with its index."""
    return tuple(enumerate(items))


@function
def flattened(lists: Items) -> Items | None:
    """The items of several lists, as one list."""
    return None if None in lists else functools.reduce(logic.add, lists, ())


@function
def count(items: Items, wanted: Any) -> int:
    """How many items are known to equal `wanted`."""
    return items.count(wanted)


@function_of_unknowns
def known(value: Any) -> bool:
    """Whether a value, and every item of a list, is known. Never undecided."""
    return value is not None and not (isinstance(value, tuple) and None in value)


@function
def first_known(items: Items) -> Any:
    """The first item that is known."""
    return next((item for item in items if item is not None), None)


# Numbers and element types


@function
def _abs(number: Number) -> Number:
    """The absolute value."""
    return abs(number)


@function
def bit_length(integer: int) -> int:
    """The bits that an integer takes, its sign aside: 31 for both 2^31 - 1 and -2^31."""
    return (~integer if integer < 0 else integer).bit_length()


@function
def is_nan(number: Number) -> bool:
    """Whether a number is NaN."""
    return isinstance(number, float) and math.isnan(number)


@function
def is_finite(number: Number) -> bool:
    """Whether a number is neither infinite nor NaN."""
    return isinstance(number, int) or math.isfinite(number)


@function
def is_float(element: str) -> bool:
    """Whether an element type is floating-point."""
    return dtypes.is_float(element)


@function
def is_integer(element: str) -> bool:
    """Whether an element type is an integer."""
    return dtypes.integer_width(element) is not None


@function
def block_of(element: str) -> int:
    """How many elements of a block-scaled type share one scale; 1 for any other type."""
    return 1 if element == dtypes.unscaled(element) else int(element.removeprefix("bs").partition("_")[0])


@function
def bits(element: str) -> int | None:
    """The width of an element type."""
    return dtypes.width(element)


@function
def limits(element: str) -> tuple[int, int] | None:
    """The least and the greatest value of an integer type."""
    return dtypes.integer_range(element)


@function
def fits(number: Number, element: str) -> logic.Truth:
    """Whether a number is within a type's range."""
    if dtypes.is_float(element):
        return not dtypes.overflows(element, number)
    bounds = dtypes.integer_range(element)
    return None if bounds is None else bounds[0] <= number <= bounds[1]


# Shapes

_NOT_DECIDING = frozenset([1, None])


@function
def can_broadcast(sizes: Items) -> logic.Truth:
    """Whether the sizes that several tensors have in one dimension are equal or 1."""
    static = set(sizes) - _NOT_DECIDING
    if len(static) > 1:
        return False
    return True if len(static) + sizes.count(None) <= 1 else None


@function
def broadcast(sizes: Items) -> Any:
    """The result's size in a dimension where broadcast inputs have these sizes."""
    for size in sizes:
        if size not in _NOT_DECIDING:
            return size
    return None if None in sizes else 1


@function
def same_type(first: Operand, second: Operand) -> bool:
    """Whether two tensors are declared alike, with the same sizes dynamic in both. Never undecided."""
    return first.type == second.type


@function
def same_types(first: tuple[Operand, ...], second: tuple[Operand, ...]) -> logic.Truth:
    """Whether two lists of tensors have the same element types and shapes."""
    return logic.equal(*(tuple((item.element, item.shape) for item in items) for items in (first, second)))


@function
def static_product(shape: Shape) -> Any:
    """The product of the static sizes."""
    return product(tuple([size for size in shape if size is not None]))


@function_of_unknowns
def refine(shape: Shape | None, other: Shape | None) -> Shape | None:
    """`shape` with each unknown size taken from `other`, if the two have the same rank."""
    if shape is None or other is None or len(shape) != len(other):
        return other if shape is None else shape
    return tuple([theirs if ours is None else ours for ours, theirs in zip(shape, other, strict=True)])


@function
def common_shape(shapes: tuple[Shape | None, ...]) -> Shape | None:
    """The first ranked shape of a list, with each dynamic size filled in from the shapes after it."""
    common: Shape | None = functools.reduce(refine, shapes, None)
    return common


@function_of_unknowns
def with_rank(shape: Shape | None, rank: int | None) -> Shape | None:
    """`shape` if it is ranked, and otherwise a shape of `rank` dynamic sizes."""
    return tuple(None for _ in _range(rank)) if shape is None and rank is not None else shape


@function
def sizes_by_dimension(shapes: tuple[Shape | None, ...], rank: int) -> Items:
    """For each of the first `rank` dimensions, its size in every shape; unknown where a shape has too few."""
    rows = [(shape or with_rank(shape, rank) or ())[:rank] for shape in shapes]
    return tuple(zip(*rows, strict=True))


@function
def same_value(first: Operand, second: Operand) -> bool:
    """Whether two tensors are the same value of the graph."""
    return bool(first.ask("value") is second.ask("value"))

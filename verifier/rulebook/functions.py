"""The functions that expressions may call. Their docstrings are the manual's reference."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from ..graph import elements, numbers
from ..graph.numbers import Number
from ..graph.types import Shape
from . import logic, reshapes
from .operands import Operand

Items = tuple[Any, ...]
Index = tuple[int, ...]


class Function(NamedTuple):
    call: Callable[..., Any]
    argument_counts: range
    takes_unknown: bool
    """Otherwise an unknown argument makes the result unknown."""


FUNCTIONS: dict[str, Function] = {}
_Callable = TypeVar("_Callable", bound=Callable[..., Any])
_HAS_VARIADIC_ARGUMENTS = 0x04


def _function(call: _Callable, takes_unknown: bool = False) -> _Callable:
    code = call.__code__
    most = 64 if code.co_flags & _HAS_VARIADIC_ARGUMENTS else code.co_argcount
    counts = range(code.co_argcount - len(call.__defaults__ or ()), most + 1)
    FUNCTIONS[call.__name__.strip("_")] = Function(call, counts, takes_unknown)
    return call


def _function_of_unknowns(call: _Callable) -> _Callable:
    return _function(call, takes_unknown=True)


# Lists


@_function
def _len(items: Items) -> int:
    """The number of items."""
    return len(items)


@_function
def _all(items: Items) -> logic.Truth:
    """Whether every item is true."""
    return logic.every(items)


@_function
def _any(items: Items) -> logic.Truth:
    """Whether some item is true."""
    return logic.some(items)


@_function
def _sum(items: Items) -> Any:
    """The sum."""
    return None if None in items else sum(items)


@_function
def product(items: Items) -> Any:
    """The product."""
    return None if None in items else functools.reduce(logic.multiply, items, 1)


@_function
def _min(first: Any, *others: Any) -> Any:
    """The least of a list, or of the arguments."""
    items = (first, *others) if others else first
    return None if None in items else min(items)


@_function
def _max(first: Any, *others: Any) -> Any:
    """The greatest of a list, or of the arguments."""
    items = (first, *others) if others else first
    return None if None in items else max(items)


@_function
def _range(start: int, stop: int | None = None) -> Items:
    """As in Python."""
    integers = range(start) if stop is None else range(start, stop)
    if len(integers) > logic.MAX_SEQUENCE_LENGTH:
        raise OverflowError
    return tuple(integers)


@_function
def _zip(first: Items, *others: Items) -> Items:
    """As in Python: it stops at the shortest list."""
    return tuple(zip(first, *others, strict=False))


@_function
def _enumerate(items: Items) -> Items:
    """Each item with its index."""
    return tuple(enumerate(items))


@_function
def count(items: Items, wanted: Any) -> int:
    """How many items are known to equal `wanted`."""
    return items.count(wanted)


@_function_of_unknowns
def known(value: Any) -> bool:
    """Whether a value, and every item of a list, is known. Never undecided."""
    return value is not None and not (isinstance(value, tuple) and None in value)


# Numbers and element types


@_function
def _abs(number: Number) -> Number:
    """The absolute value."""
    return abs(number)


@_function
def bit_length(integer: int) -> int:
    """The bits that an integer takes, its sign aside: 31 for both 2^31 - 1 and -2^31."""
    return (~integer if integer < 0 else integer).bit_length()


@_function
def is_nan(number: Number) -> bool:
    """Whether a number is NaN."""
    return isinstance(number, float) and math.isnan(number)


@_function
def is_finite(number: Number) -> bool:
    """Whether a number is neither infinite nor NaN."""
    return isinstance(number, int) or math.isfinite(number)


@_function
def is_float(element: str) -> bool:
    """Whether an element type is floating-point."""
    return numbers.is_float(element)


@_function
def is_integer(element: str) -> bool:
    """Whether an element type is an integer."""
    return numbers.integer_width(element) is not None


@_function
def unscaled(element: str) -> str:
    """The value type of a block-scaled element type; any other type itself."""
    return numbers.unscaled(element)


@_function
def block_of(element: str) -> int:
    """How many elements of a block-scaled type share one scale; 1 for any other type."""
    return 1 if element == numbers.unscaled(element) else int(element.removeprefix("bs").partition("_")[0])


@_function
def bits(element: str) -> int | None:
    """The width of an element type."""
    return numbers.width(element)


@_function
def limits(element: str) -> tuple[int, int] | None:
    """The least and the greatest value of an integer type."""
    return numbers.integer_range(element)


@_function
def fits(number: Number, element: str) -> logic.Truth:
    """Whether an integer type holds a number."""
    bounds = numbers.integer_range(element)
    return None if bounds is None else bounds[0] <= number <= bounds[1]


# Shapes


@_function
def can_broadcast(sizes: Items) -> logic.Truth:
    """Whether the sizes of one dimension are equal, those of 1 aside."""
    others = [size for size in sizes if size != 1]
    if len(set(others) - {None}) > 1:
        return False
    return True if len(others) <= 1 or None not in others else None


@_function
def broadcast(sizes: Items) -> int | None:
    """The size that the sizes of one dimension broadcast to."""
    static: list[int] = [size for size in sizes if size not in (1, None)]
    return static[0] if static else None if None in sizes else 1


@_function
def same_types(first: tuple[Operand, ...], second: tuple[Operand, ...]) -> logic.Truth:
    """Whether two lists of tensors have the same element types and shapes."""
    return logic.equal(*(tuple((item.element, item.shape) for item in items) for items in (first, second)))


@_function
def placeholders_as_dynamic(sizes: Shape) -> Shape:
    """A reshape's sizes, with each -1 as a dynamic size."""
    return reshapes.placeholders_as_dynamic(sizes)


@_function
def static_product(shape: Shape) -> Any:
    """The product of the static sizes."""
    return product(tuple(size for size in shape if size is not None))


@_function_of_unknowns
def refine(shape: Shape | None, other: Shape | None) -> Shape | None:
    """A shape with whatever is unknown in it taken from another of the same rank."""
    if shape is None or other is None or len(shape) != len(other):
        return other if shape is None else shape
    return tuple(theirs if ours is None else ours for ours, theirs in zip(shape, other, strict=True))


@_function
def counts_can_match(first: Shape, second: Shape) -> bool:
    """Whether some dynamic sizes give two shapes the same number of elements."""
    return reshapes.counts_can_match(first, second)


@_function
def resolve(shape: Shape, other: Shape) -> Shape:
    """A shape with its one dynamic size filled in, where it must hold as many elements as the static `other`."""
    return reshapes.resolve(shape, other)


@_function
def grouping(first: Shape, second: Shape) -> reshapes.Grouping | None:
    """The groups of dimensions that a pure collapse or expansion merges or splits; unknown where there are none."""
    return reshapes.grouping(first, second)


@_function
def same_value(first: Operand, second: Operand) -> bool:
    """Whether two inputs are connected to one value."""
    return bool(first.ask("first_use") == second.ask("first_use"))


# Constants


@_function
def extremes(operand: Operand) -> tuple[tuple[Index, Number], ...] | None:
    """The index and value of a constant's least and greatest element, or of its first NaN."""
    constant = operand.constant
    if constant is None:
        return None
    return tuple((elements.unflatten(flat, operand.shape), number) for flat, number in elements.extremes(constant))


@_function
def channel_extremes(operand: Operand, channels: int, is_unsigned: bool) -> tuple[tuple[Index, Number], ...] | None:
    """Like `extremes`, for each of the interleaved channels of an integer constant, which may be read as unsigned."""
    if channels == 1 and not is_unsigned:
        return extremes(operand)
    values = operand.values
    if values is None:
        return None
    if is_unsigned:
        modulus = 1 << (bits(operand.element) or 0)
        values = tuple(value % modulus for value in values)
    members = (range(channel, len(values), channels) for channel in range(min(channels, len(values))))
    found = (pick(flats, key=values.__getitem__) for flats in members for pick in (min, max))
    return tuple((elements.unflatten(flat, operand.shape), values[flat]) for flat in found)


@_function
def running_sums(operand: Operand, axis: int) -> Items:
    """The least and the greatest total that occurs while a constant is summed along an axis."""
    totals = _array(operand).cumsum(axis)
    return totals.min(), totals.max()


@_function
def find(operand: Operand, wanted: Number) -> tuple[Index, ...] | None:
    """A list with the index of one element of a constant that equals `wanted`; empty if none does."""
    constant = operand.constant
    if constant is None:
        return None
    flat = elements.find(constant, wanted)
    return () if flat is None else (elements.unflatten(flat, operand.shape),)


@_function
def is_whole(operand: Operand) -> logic.Truth:
    """Whether every element of a constant is a whole number."""
    constant = operand.constant
    return elements.is_whole(constant) if constant else None


@_function
def repeats(operand: Operand) -> tuple[tuple[Index, Number], ...] | None:
    """A list with the index and value of the first element that occurs twice along a constant's last dimension."""
    constant, row_length = operand.constant, operand.shape and operand.shape[-1]
    if constant is None or not row_length:
        return None
    found = elements.first_repeat(constant, row_length)
    return ((elements.unflatten(found[0], operand.shape), found[1]),) if found else ()


def _array(operand: Operand) -> Any:
    """Refuses before it imports numpy, which few graphs then pay for."""
    values = operand.values
    if values is None or operand.shape is None or operand.size != len(values):
        raise ValueError("the numbers are not known")
    import numpy

    return numpy.array(values, object).reshape(operand.shape)


def _flat(array: Any) -> Items:
    return tuple(array.ravel())


@_function
def pairs(first: Operand, second: Operand) -> Items | None:
    """The distinct pairs of elements that meet when two constants are broadcast together."""
    left, right = (elements.expand_unless_splat(each) if each else None for each in (first.constant, second.constant))
    if left is None or right is None:
        return None
    if len(left) == 1 or len(right) == 1:
        return tuple(dict.fromkeys((a, b) for a in left for b in right))
    if first.shape != second.shape:
        import numpy

        arrays = numpy.broadcast_arrays(_array(first), _array(second))
        if arrays[0].size > elements.MAX_EXPANDED:
            return None
        left, right = map(_flat, arrays)
    return tuple(dict.fromkeys(zip(left, right, strict=True)))


@_function
def converted(operand: Operand, element: str) -> Items | None:
    """The elements of a constant in another type, where they are small whole numbers that it holds exactly."""
    values = operand.values
    # Every float type of 16 bits or more holds the integers up to 256.
    bounds = (-256, 256) if element in ("f16", "bf16", "f32", "f64") else numbers.integer_range(element)
    if values is None or bounds is None or not all(v % 1 == 0 and bounds[0] <= v <= bounds[1] for v in values):
        return None
    return tuple(map(float if numbers.is_float(element) else int, values))


@_function
def transposed(operand: Operand, order: Index) -> Items:
    """The elements of a constant with its dimensions in another order."""
    return _flat(_array(operand).transpose(order))


@_function
def flipped(operand: Operand, axis: int) -> Items:
    """The elements of a constant, reversed along one dimension."""
    array = _array(operand)
    return _flat(array.take(range(array.shape[axis] - 1, -1, -1), axis))


@_function
def sliced(operand: Operand, starts: Index, sizes: Index) -> Items:
    """The elements of a window of a constant."""
    return _flat(_array(operand)[tuple(slice(start, start + size) for start, size in zip(starts, sizes, strict=True))])


@_function
def tiled(operand: Operand, multiples: Index) -> Items | None:
    """The elements of a constant, repeated along each dimension."""
    array = _array(operand)
    if min(multiples) < 1 or array.size * product(multiples) > elements.MAX_EXPANDED:
        return None
    import numpy

    return _flat(numpy.tile(array, multiples))


@_function
def joined(operands: tuple[Operand, ...], axis: int) -> Items | None:
    """The elements of constants, joined along one dimension."""
    if not all(operand.constant for operand in operands) or sum(o.size or 0 for o in operands) > elements.MAX_EXPANDED:
        return None
    import numpy

    return _flat(numpy.concatenate([_array(operand) for operand in operands], axis))

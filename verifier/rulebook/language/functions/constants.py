"""Functions that read the elements of constants."""

from __future__ import annotations

from typing import Any

from ....graph import dtypes, elements
from ....graph.dtypes import Number
from .. import logic
from ..operands import Operand
from .basic import bits, product
from .registry import Index, Items, function


@function
def extremes(operand: Operand) -> tuple[tuple[Index, Number], ...] | None:
    """The index and value of a constant's least and greatest element, or of its first NaN."""
    constant = operand.constant
    if constant is None:
        return None
    return tuple((elements.unflatten(flat, operand.shape), number) for flat, number in elements.extremes(constant))


@function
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


@function
def running_sums(operand: Operand, axis: int) -> Items:
    """The least and the greatest total that occurs while a constant is summed along an axis."""
    totals = _array(operand).cumsum(axis)
    return totals.min(), totals.max()


@function
def find(operand: Operand, wanted: Number) -> tuple[Index, ...] | None:
    """A list with the index of one element of a constant that equals `wanted`; empty if none does."""
    constant = operand.constant
    if constant is None:
        return None
    flat = elements.find(constant, wanted)
    return () if flat is None else (elements.unflatten(flat, operand.shape),)


@function
def is_whole(operand: Operand) -> logic.Truth:
    """Whether every element of a constant is a whole number."""
    constant = operand.constant
    return elements.is_whole(constant) if constant else None


@function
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


@function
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


@function
def converted(operand: Operand, element: str) -> Items | None:
    """The elements of a constant in another type, where they are small whole numbers that it holds exactly."""
    values = operand.values
    # Every float type of 16 bits or more holds the integers up to 256.
    bounds = (-256, 256) if element in ("f16", "bf16", "f32", "f64") else dtypes.integer_range(element)
    if values is None or bounds is None or not all(v % 1 == 0 and bounds[0] <= v <= bounds[1] for v in values):
        return None
    return tuple(map(float if dtypes.is_float(element) else int, values))


@function
def transposed(operand: Operand, order: Index) -> Items:
    """The elements of a constant with its dimensions in another order."""
    return _flat(_array(operand).transpose(order))


@function
def flipped(operand: Operand, axis: int) -> Items:
    """The elements of a constant, reversed along one dimension."""
    array = _array(operand)
    return _flat(array.take(range(array.shape[axis] - 1, -1, -1), axis))


@function
def sliced(operand: Operand, starts: Index, sizes: Index) -> Items:
    """The elements of a window of a constant."""
    return _flat(_array(operand)[tuple(slice(start, start + size) for start, size in zip(starts, sizes, strict=True))])


@function
def tiled(operand: Operand, multiples: Index) -> Items | None:
    """The elements of a constant, repeated along each dimension."""
    array = _array(operand)
    if min(multiples) < 1 or array.size * product(multiples) > elements.MAX_EXPANDED:
        return None
    import numpy

    return _flat(numpy.tile(array, multiples))


@function
def joined(operands: tuple[Operand, ...], axis: int) -> Items | None:
    """The elements of constants, joined along one dimension."""
    if not all(operand.constant for operand in operands) or sum(o.size or 0 for o in operands) > elements.MAX_EXPANDED:
        return None
    import numpy

    return _flat(numpy.concatenate([_array(operand) for operand in operands], axis))

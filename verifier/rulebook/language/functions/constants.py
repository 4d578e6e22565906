"""Functions that read the elements of constants."""

from __future__ import annotations

import itertools
import math
import operator
from array import array as packed
from collections.abc import Sequence
from itertools import accumulate, zip_longest
from typing import Any

from ....graph import dtypes, elements
from ....graph.dtypes import Number
from .. import logic
from ..operands import Operand
from .basic import bits, can_broadcast, product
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
    indices = _every_index(operand)
    order = [*range(len(indices))]
    order.append(order.pop(axis))
    values, length = _picked(operand, indices, order), len(indices[axis])
    totals = [total for start in range(0, len(values), length) for total in accumulate(values[start : start + length])]
    return min(totals), max(totals)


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


def _contents(operand: Operand) -> tuple[Items, Any]:
    """Returns a constant's elements and its static shape. ValueError makes the expression's value unknown."""
    values = operand.values
    if values is None or operand.shape is None or operand.size != len(values):
        raise ValueError("the numbers are not known")
    return values, operand.shape


def _picked(operand: Operand, indices: Sequence[Sequence[int]], order: Sequence[int] = ()) -> Items:
    """Returns the elements at these indices along each dimension, walking the dimensions in `order` if it is given.

    Importing numpy for this would take longer than checking most graphs does.
    """
    values, shape = _contents(operand)
    if len(indices) != len(shape) or sorted(order) not in ([], [*range(len(shape))]):
        raise ValueError("the dimensions do not match")
    if not values:
        return ()
    offsets = [0]
    for axis in order or range(len(shape)):
        stride = math.prod(shape[axis + 1 :])
        offsets = [offset + index * stride for offset in offsets for index in indices[axis]]
    return tuple(map(values.__getitem__, offsets))


def _every_index(operand: Operand) -> list[Sequence[int]]:
    return [range(size) for size in _contents(operand)[1]]


@function
def pairs(first: Operand, second: Operand) -> Items | None:
    """The distinct pairs of elements that meet when two constants are broadcast together."""
    left, right = (elements.expand_unless_splat(each) if each else None for each in (first.constant, second.constant))
    if left is None or right is None:
        return None
    if len(left) == 1 or len(right) == 1:
        return tuple(dict.fromkeys((a, b) for a in left for b in right))
    if first.shape != second.shape:
        dimensions = list(zip_longest(_contents(first)[1][::-1], _contents(second)[1][::-1], fillvalue=1))[::-1]
        shape = [max(sizes) for sizes in dimensions]
        if not all(map(can_broadcast, dimensions)) or math.prod(shape) > elements.MAX_EXPANDED:
            return None
        left, right = _broadcast_to(first, shape), _broadcast_to(second, shape)
    return tuple(dict.fromkeys(zip(left, right, strict=True)))


def _broadcast_to(operand: Operand, shape: Sequence[int]) -> Items:
    own = _contents(operand)[1]
    added = len(shape) - len(own)
    indices = [range(size) if size == wanted else [0] * wanted for size, wanted in zip(own, shape[added:], strict=True)]
    return _picked(operand, indices) * math.prod(shape[:added])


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
def added(first: Operand, second: Operand) -> Items | None:
    """The sums of two f32 constants that have one shape, or of which one is a single number."""
    if not all(each.element == "f32" and each.is_constant for each in (first, second)):
        return None
    if first.shape != second.shape and 1 not in (first.size, second.size):
        return None
    left, right = first.values, second.values
    if not left or not right:
        return None
    # Such an array rounds each number to f32.
    sums = map(operator.add, itertools.cycle(packed("f", left)), itertools.cycle(packed("f", right)))
    return tuple(packed("f", itertools.islice(sums, max(len(left), len(right)))))


@function
def transposed(operand: Operand, order: Index) -> Items:
    """The elements of a constant with its dimensions in another order."""
    return _picked(operand, _every_index(operand), order)


@function
def flipped(operand: Operand, axis: int) -> Items:
    """The elements of a constant, reversed along one dimension."""
    indices = _every_index(operand)
    indices[axis] = indices[axis][::-1]
    return _picked(operand, indices)


@function
def sliced(operand: Operand, starts: Index, sizes: Index) -> Items:
    """The elements of a window of a constant."""
    windows = zip(_every_index(operand), starts, sizes, strict=True)
    return _picked(operand, [indices[start : start + size] for indices, start, size in windows])


@function
def tiled(operand: Operand, multiples: Index) -> Items | None:
    """The elements of a constant, repeated along each dimension."""
    values, shape = _contents(operand)
    if min(multiples) < 1 or not 0 < len(values) * product(multiples) <= elements.MAX_EXPANDED:
        return None
    return _picked(operand, [[*range(size)] * times for size, times in zip(shape, multiples, strict=True)])


@function
def joined(operands: tuple[Operand, ...], axis: int) -> Items | None:
    """The elements of constants, joined along one dimension."""
    if not all(operand.constant for operand in operands) or sum(o.size or 0 for o in operands) > elements.MAX_EXPANDED:
        return None
    parts = [_contents(operand) for operand in operands]
    first = parts[0][1]
    axis = range(len(first))[axis]
    if len({(len(shape), shape[:axis], shape[axis + 1 :]) for _, shape in parts}) > 1:
        return None
    runs = [(values, math.prod(shape[axis:])) for values, shape in parts if values]
    rows = range(math.prod(first[:axis]) if runs else 0)
    return tuple(
        [value for row in rows for values, length in runs for value in values[row * length : (row + 1) * length]]
    )

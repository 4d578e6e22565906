"""Functions that read the elements of constants."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import accumulate, zip_longest
from typing import Any

from ....graph import elements
from ....graph.dtypes import Number
from .. import logic
from ..operands import Operand
from .basic import bits, can_broadcast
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
    totals = [total for row in rows_along(operand, axis) for total in accumulate(row)]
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


def contents(operand: Operand) -> tuple[Items, Any]:
    """Returns a constant's elements and its static shape. ValueError makes the expression's value unknown."""
    values = operand.values
    if values is None or operand.shape is None or operand.size != len(values):
        raise ValueError("the numbers are not known")
    return values, operand.shape


def picked(operand: Operand, indices: Sequence[Sequence[int]], order: Sequence[int] = ()) -> Items:
    """Returns the elements at these indices along each dimension, walking the dimensions in `order` if it is given.

    Importing numpy for this would take longer than checking most graphs does.
    """
    values, shape = contents(operand)
    if len(indices) != len(shape) or sorted(order) not in ([], [*range(len(shape))]):
        raise ValueError("the dimensions do not match")
    if not values:
        return ()
    offsets = [0]
    for axis in order or range(len(shape)):
        stride = math.prod(shape[axis + 1 :])
        offsets = [offset + index * stride for offset in offsets for index in indices[axis]]
    return tuple(map(values.__getitem__, offsets))


def rows_along(operand: Operand, axis: int) -> list[Items]:
    """Returns each run of a constant's elements whose indices differ only along an axis."""
    indices = every_index(operand)
    order = [*range(len(indices))]
    order.append(order.pop(axis))
    values, length = picked(operand, indices, order), len(indices[axis])
    return [values[start : start + length] for start in range(0, len(values), length)]


def every_index(operand: Operand) -> list[Sequence[int]]:
    return [range(size) for size in contents(operand)[1]]


@function
def pairs(first: Operand, second: Operand) -> Items | None:
    """The distinct pairs of elements at the same position, once two constants are broadcast to one shape."""
    left, right = (elements.expand_unless_splat(each) if each else None for each in (first.constant, second.constant))
    if left is None or right is None:
        return None
    if len(left) == 1 or len(right) == 1:
        return tuple(dict.fromkeys((a, b) for a in left for b in right))
    if first.shape != second.shape:
        dimensions = list(zip_longest(contents(first)[1][::-1], contents(second)[1][::-1], fillvalue=1))[::-1]
        shape = [max(sizes) for sizes in dimensions]
        if not all(map(can_broadcast, dimensions)) or math.prod(shape) > elements.MAX_EXPANDED:
            return None
        left, right = broadcast_to(first, shape), broadcast_to(second, shape)
    return tuple(dict.fromkeys(zip(left, right, strict=True)))


def broadcast_to(operand: Operand, shape: Sequence[int]) -> Items:
    own = contents(operand)[1]
    added = len(shape) - len(own)
    indices = [range(size) if size == wanted else [0] * wanted for size, wanted in zip(own, shape[added:], strict=True)]
    return picked(operand, indices) * math.prod(shape[:added])

"""Functions for the index arithmetic and the weights of fixes that take tensors apart."""

from __future__ import annotations

import itertools
import math

from ....graph import elements
from ....graph.constants import Constant, Listed
from ....graph.types import Type
from ..operands import Operand
from .registry import Index, Items, function

_MAX_BUILT_ELEMENTS = 1 << 24


@function
def gcd(first: int, second: int) -> int:
    """The greatest common divisor."""
    return math.gcd(first, second)


@function
def with_item(items: Items, index: int, item: object) -> Items:
    """A list with one item replaced."""
    changed = list(items)
    changed[index] = item
    return tuple(changed)


@function
def around(shape: Items, axis: int) -> Items | None:
    """A shape folded into three sizes: all before an axis, the axis, and all after it."""
    return None if None in shape else (math.prod(shape[:axis]), shape[axis], math.prod(shape[axis:][1:]))


@function
def runs(indices: Items, size: int) -> Items | None:
    """The start and length of each run of consecutive indices. Indices are first clamped to 0 to `size` - 1."""
    if None in indices:
        return None
    found: list[list[int]] = []
    for index in (min(max(index, 0), size - 1) for index in indices):
        if found and sum(found[-1]) == index:
            found[-1][1] += 1
        else:
            found.append([index, 1])
    return tuple(map(tuple, found))


@function
def outer(first: Items, *others: Items) -> Items | None:
    """The elements of the outer product of lists."""
    lists = (first, *others)
    if any(None in items for items in lists) or math.prod(map(len, lists)) > _MAX_BUILT_ELEMENTS:
        return None
    return tuple(map(math.prod, itertools.product(*lists)))


@function
def rearranged(operand: Operand, order: Index, reversed_axes: Index = ()) -> Constant | None:
    """A constant with some axes reversed and then its dimensions reordered. It may have up to 2^24 elements."""
    constant = operand.constant
    if constant is None or not 0 < (operand.size or 0) <= _MAX_BUILT_ELEMENTS:
        return None
    import numpy

    array = numpy.array(list(elements.in_order(constant)), object).reshape([size or 0 for size in operand.shape or ()])
    array = numpy.flip(array, reversed_axes).transpose(order)
    return Listed(Type(constant.type.element, array.shape), array.shape, lambda: (array.ravel().tolist(),))

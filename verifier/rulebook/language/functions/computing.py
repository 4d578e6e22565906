"""Functions for `computes`, which work out an operator's result without numpy.

Exporters leave arithmetic on a few constant indices in most graphs. Where a function here returns None, the interpreter
computes the result instead.
"""

from __future__ import annotations

import math
from array import array

from ....graph import dtypes, elements
from ..operands import Operand
from .basic import can_broadcast, product
from .constants import broadcast_to, contents, every_index, picked, rows_along
from .registry import Index, Items, function

# With more elements than this, importing numpy is quicker.
_MAX_ARITHMETIC = 1 << 12


def _is_plain(operand: Operand) -> bool:
    """Says whether an operand is a small, unquantised constant of a type that plain Python can compute with."""
    is_known = operand.element in ("bool", "i8", "i16", "i32", "i64", "f32") and not operand.is_quantized
    return is_known and 0 < (operand.size or 0) <= _MAX_ARITHMETIC and operand.constant is not None


@function
def aligned(operands: tuple[Operand, ...]) -> Items | None:
    """Broadcasts small constants to one shape, and lists for each position the element that each of them has there."""
    if not all(map(_is_plain, operands)):
        return None
    dimensions = list(zip(*(contents(operand)[1] for operand in operands), strict=True))
    shape = [max(sizes) for sizes in dimensions]
    if not all(map(can_broadcast, dimensions)) or math.prod(shape) > _MAX_ARITHMETIC:
        return None
    columns = [held(broadcast_to(operand, shape), operand.element) for operand in operands]
    return None if None in columns else tuple(zip(*filter(None, columns), strict=True))


@function
def held(numbers: Items, element: str) -> Items | None:
    """The numbers as a type stores them: rounded for f32, unchanged for integers. Unknown if one does not fit."""
    if element == "f32":
        return tuple(array("f", numbers))
    bounds = (0, 1) if element == "bool" else dtypes.integer_range(element)
    if not bounds or float in map(type, numbers) or min(numbers) < bounds[0] or max(numbers) > bounds[1]:
        return None
    return tuple(map(int, numbers))


@function
def summed(operand: Operand, axis: int) -> Items | None:
    """The sums of a small integer constant along an axis, unless a total on the way might overflow."""
    if not _is_plain(operand) or not dtypes.integer_width(operand.element) or axis < 0:
        return None
    rows = rows_along(operand, axis)
    return held(tuple([sum(map(abs, row)) for row in rows]), operand.element) and tuple(map(sum, rows))


@function
def converted(operand: Operand, element: str) -> Items | None:
    """The elements of a constant cast to another type, if they are whole numbers that the type holds exactly."""
    values = operand.values
    # Every float type of 16 bits or more holds the integers up to 256.
    bounds = (-256, 256) if element in ("f16", "bf16", "f32", "f64") else dtypes.integer_range(element)
    if values is None or bounds is None or not all(v % 1 == 0 and bounds[0] <= v <= bounds[1] for v in values):
        return None
    return tuple(map(float if dtypes.is_float(element) else int, values))


@function
def transposed(operand: Operand, order: Index) -> Items:
    """The elements of a constant with its dimensions in another order."""
    return picked(operand, every_index(operand), order)


@function
def flipped(operand: Operand, axis: int) -> Items:
    """The elements of a constant, reversed along one dimension."""
    indices = every_index(operand)
    indices[axis] = indices[axis][::-1]
    return picked(operand, indices)


@function
def sliced(operand: Operand, starts: Index, sizes: Index) -> Items:
    """The elements of a window of a constant."""
    windows = zip(every_index(operand), starts, sizes, strict=True)
    return picked(operand, [indices[start : start + size] for indices, start, size in windows])


@function
def tiled(operand: Operand, multiples: Index) -> Items | None:
    """The elements of a constant, repeated along each dimension."""
    values, shape = contents(operand)
    if min(multiples) < 1 or not 0 < len(values) * product(multiples) <= elements.MAX_EXPANDED:
        return None
    return picked(operand, [[*range(size)] * times for size, times in zip(shape, multiples, strict=True)])


@function
def joined(operands: tuple[Operand, ...], axis: int) -> Items | None:
    """The elements of constants, joined along one dimension."""
    if not all(operand.constant for operand in operands) or sum(o.size or 0 for o in operands) > elements.MAX_EXPANDED:
        return None
    parts = [contents(operand) for operand in operands]
    first = parts[0][1]
    axis = range(len(first))[axis]
    if len({(len(shape), shape[:axis], shape[axis + 1 :]) for _, shape in parts}) > 1:
        return None
    runs = [(values, math.prod(shape[axis:])) for values, shape in parts if values]
    rows = range(math.prod(first[:axis]) if runs else 0)
    return tuple(
        [value for row in rows for values, length in runs for value in values[row * length : (row + 1) * length]]
    )


@function
def padded_with(operand: Operand, amounts: Index, filler: Operand) -> Items | None:
    """The elements of a small constant, padded with `filler` by the amounts before and after each dimension."""
    if not _is_plain(operand) or not _is_plain(filler) or None in amounts or min(amounts) < 0:
        return None
    (values, shape), (fill,) = contents(operand), contents(filler)[0]
    sides = list(zip(amounts[::2], shape, amounts[1::2], strict=True))
    if math.prod(map(sum, sides)) > _MAX_ARITHMETIC:
        return None
    length = 1
    for before, size, after in reversed(sides):
        rows = (values[start : start + size * length] for start in range(0, len(values), size * length))
        values = tuple([v for row in rows for v in (fill,) * (before * length) + row + (fill,) * (after * length)])
        length *= before + size + after
    return values


@function
def gathered(rows: Operand, indices: Operand) -> Items | None:
    """The rows of a small constant that constant indices pick, batch by batch, if all are in range."""
    if not _is_plain(rows) or not _is_plain(indices):
        return None
    (values, (batches, count, length)), (chosen, (index_batches, per_batch)) = contents(rows), contents(indices)
    if batches != index_batches or min(chosen) < 0 or max(chosen) >= count or len(chosen) * length > _MAX_ARITHMETIC:
        return None
    starts = ((place // per_batch * count + index) * length for place, index in enumerate(chosen))
    return tuple([value for start in starts for value in values[start : start + length]])

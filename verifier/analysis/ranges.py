"""Value ranges: the least and greatest number that a tensor can hold, NaN aside."""

from __future__ import annotations

import math
from typing import Any

from ..graph import dtypes, elements
from ..graph.constants import Constant
from ..graph.dtypes import Number
from ..graph.types import Type

Range = tuple[Number, Number]
# A larger float constant is a weight, which is not read for this.
_MAX_FLOATS_READ = 4096
# What rounding may add to a float operator's exact result, in any float type of 16 bits or more.
_ROUNDING = 2**-6


def type_range(type: Type) -> Range:
    element = type.quantization.storage if type.quantization else type.element
    return (0, 1) if element == "bool" else dtypes.integer_range(element) or (-math.inf, math.inf)


def constant_range(constant: Constant, type: Type) -> Range:
    is_weight = (
        dtypes.is_float(type.element) and (constant.type.size or 0) > _MAX_FLOATS_READ and constant.memo is not None
    )
    if is_weight or type.quantization or not constant.is_readable:
        return type_range(type)
    numbers = [number for _, number in elements.extremes(constant)]
    return (numbers[0], numbers[-1]) if numbers and not math.isnan(numbers[0]) else type_range(type)


def held_range(formula: Any, type: Type, is_rounded: bool) -> Range:
    """Returns the range of a result of this type, from what its rule's formula gives for the exact result.

    An end that is unknown or infinite says nothing. An integer that passes its type's range wraps, so anywhere.
    """
    least, greatest = type_range(type)
    if not isinstance(formula, tuple) or len(formula) != 2 or type.quantization:
        return least, greatest
    low, high = (
        end if isinstance(end, int) or _is_finite(end) else own
        for end, own in zip(formula, (least, greatest), strict=True)
    )
    if dtypes.is_float(type.element):
        return (-_rounded_up(-low, type.element), _rounded_up(high, type.element)) if is_rounded else (low, high)
    return (math.floor(low), math.ceil(high)) if least <= low <= high <= greatest < math.inf else (least, greatest)


def _is_finite(end: Any) -> bool:
    return isinstance(end, float) and math.isfinite(end)


def _rounded_up(number: Number, element: str) -> Number:
    _, mantissa_bits = dtypes.float_bits(element) or (0, 0)
    number += abs(number) * max(_ROUNDING, 2**-mantissa_bits) if math.isfinite(number) else 0
    return math.inf if number > 0 and dtypes.overflows(element, number) else number

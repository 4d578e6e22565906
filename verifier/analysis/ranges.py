"""Works out value ranges: the least and the greatest number that a tensor can hold.

A float tensor may hold NaN whatever its range, so a formula must allow for what its operator makes of a NaN.
"""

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
# A float operator's error is taken to be at most this share of its exact result, or else this many ulps.
_RELATIVE_ERROR, _ULP_ERROR = 2**-6, 8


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
    if not numbers or math.isnan(numbers[0]):
        return type_range(type)
    return held_range((numbers[0], numbers[-1]), type, is_rounded=False)


def held_range(formula: Any, type: Type, is_rounded: bool) -> Range:
    """Returns the range of a result of this type, given the range that its rule's formula has for the exact result.

    An end that is unknown or infinite becomes the type's. An integer that may overflow may wrap to any value.
    """
    least, greatest = type_range(type)
    if not isinstance(formula, tuple) or len(formula) != 2 or type.quantization:
        return least, greatest
    low, high = (
        end if isinstance(end, int) or _is_finite(end) else own
        for end, own in zip(formula, (least, greatest), strict=True)
    )
    if dtypes.float_bits(type.element):
        return -_float_ceiling(-low, type.element, is_rounded), _float_ceiling(high, type.element, is_rounded)
    return (math.floor(low), math.ceil(high)) if least <= low <= high <= greatest < math.inf else (least, greatest)


def _is_finite(end: Any) -> bool:
    return isinstance(end, float) and math.isfinite(end)


def _float_ceiling(bound: Number, element: str, is_rounded: bool) -> Number:
    """Returns the most that a float type can make of the numbers up to a bound."""
    exponent_bits, mantissa_bits = dtypes.float_bits(element) or (0, 0)
    if not bound or math.isinf(bound):
        return bound
    # An operator that only picks still rounds a bound that its type does not hold, as 0.80's CLAMP does.
    if is_rounded or dtypes.rounded(element, bound) != bound:
        bound += abs(bound) * min(1, max(_RELATIVE_ERROR, _ULP_ERROR * 2**-mantissa_bits))
    if dtypes.overflows(element, bound):
        # A type with no infinity saturates.
        return math.inf if bound > 0 else 0
    # The error of a subnormal is not relative, and a device may flush it to zero.
    least_normal = 2.0 ** (2 - 2 ** (exponent_bits - 1))
    return bound if abs(bound) >= least_normal else least_normal if bound > 0 else 0

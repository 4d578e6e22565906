"""Measures how far an array is from the one that it should equal, and decides whether that is only rounding."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np

from ..graph.arrays import dtype_of
from ..graph.dtypes import QUANTIZED_ELEMENTS
from ..graph.types import Quantization
from ..results.comparisons import OutputChange
from .tensors import Array, as_64_bits, dequantized, is_integer

MASKED = -9_000
"""A float below this is taken for a masked element, such as -10000 or the type's least value."""
# How far the rounding of a whole model may move an output, as a share of its largest value. Pretrained transformers
# reach a tenth of this in f32, and a third in f16. A graph that ends in f64 has seldom computed in it throughout.
_ROUNDING = {"float64": 1e-3, "float32": 1e-3, "float16": 1e-2, "bfloat16": 5e-2}
_SMALLER_FLOAT_ROUNDING = 0.25
_F32_RTOL = 1e-4
# An output of zeros has no scale of its own.
_SCALE_OF_ZEROS = 0.1


class Tolerance(NamedTuple):
    """A float may be off by `atol + rtol * abs(expected)`, and an integer by `atol`."""

    rtol: float | None = None
    atol: float | None = None
    is_exact: bool = False
    """Whether nothing may differ, whatever `rtol` and `atol` say."""


class OutputArray(NamedTuple):
    """An output's array, with what is needed to judge its numbers."""

    array: Array
    quantization: Quantization | None = None
    rounding: float = 0.0
    """The `rounding_of` the narrowest type that it was computed in."""


def rounding_of(array: Array) -> float:
    """Returns the share of an output's largest value by which computing in this array's type may move it."""
    return 0.0 if is_integer(array) else _ROUNDING.get(array.dtype.name, _SMALLER_FLOAT_ROUNDING)


def lacks_scale(found: OutputArray, expected: OutputArray) -> bool:
    """Says whether narrow integers are held against fractions, which only a scale could relate them to."""
    is_stored = found.array.dtype in map(dtype_of, QUANTIZED_ELEMENTS) and not found.quantization
    return is_stored and expected.array.dtype.kind == "f" and bool((np.modf(expected.array)[0] != 0).any())


def compare(found: OutputArray, expected: OutputArray, tolerance: Tolerance) -> OutputChange:
    """Returns the figures of a comparison, for the caller to name. NaN equals NaN."""
    a, b, step = _in_common_units(found, expected)
    if a.shape != b.shape:
        return OutputChange(0, "", math.inf, math.inf, False, excess=f"its shape is {[*a.shape]}, not {[*b.shape]}")
    with np.errstate(all="ignore"):
        ours, theirs = as_64_bits(a).reshape(-1), as_64_bits(b).reshape(-1)
        distance = _distance(ours, theirs)
        magnitude = np.where(np.isfinite(theirs), np.abs(theirs.astype(float)), 0)
        is_signal = is_integer(b) | (np.isfinite(theirs) & (theirs >= MASKED))
        largest, worst = float(magnitude[is_signal].max(initial=0)), float(distance.max(initial=0))
        rounding = max(found.rounding, expected.rounding, rounding_of(found.array), rounding_of(expected.array))
        allowed, bounds = _allowed(a, magnitude, largest, step, rounding, tolerance)
        is_beyond = (distance > allowed) | np.isinf(distance)
        relative = float((distance[magnitude > 0] / magnitude[magnitude > 0]).max(initial=0))
        x, y, noise = ours[is_signal].astype(float), theirs[is_signal].astype(float), np.linalg.norm(distance)
        decibels = float(20 * np.log10(np.linalg.norm(y) / noise)) if noise else math.inf
        cosine = float(x @ y / (np.linalg.norm(x) * np.linalg.norm(y))) if noise else 1.0
    excess = None
    if is_beyond.any():
        at = int(np.argmax(np.where(is_beyond, distance, -1)))
        index = [int(position) for position in np.unravel_index(at, a.shape)]
        count = f"{int(is_beyond.sum()):,} of {a.size:,} elements differ"
        excess = f"at {index} it is {a.flat[at]!s}, not {b.flat[at]!s}; {count}{bounds and f' beyond {bounds}'}"
    can_pass = math.isfinite(worst) and not tolerance.is_exact and not (worst and a.dtype == bool)
    return OutputChange(
        *(0, "", worst, relative, excess is None),
        excess=excess,
        largest_value=largest,
        signal_to_noise=decibels,
        cosine=cosine if math.isfinite(cosine) else 0.0,
        top_class_agreement=_top_class_agreement(ours.reshape(a.shape), theirs.reshape(a.shape)),
        steps=worst / step if step else worst if is_integer(a) else None,
        passing_atol=(worst if is_integer(a) else _rounded_up(worst)) if can_pass else None,
    )


def _in_common_units(found: OutputArray, expected: OutputArray) -> tuple[Array, Array, float]:
    """Returns two arrays as they are to be compared, and the size of a step if either had to be dequantised.

    Integers of one width are compared by their bits, as a signless type has no one sign, unless their scales differ.
    """
    a, b = found.array, expected.array
    scaled = [each.quantization for each in (found, expected) if each.quantization and is_integer(each.array)]
    if scaled and (not is_integer(a) or not is_integer(b) or len({(q.scales, q.zero_points) for q in scaled}) > 1):
        step = max(max(each.scales) for each in scaled)
        return dequantized(a, found.quantization), dequantized(b, expected.quantization), step
    is_signless = {a.dtype.kind, b.dtype.kind} == {"i", "u"} and a.itemsize == b.itemsize
    return a.view(b.dtype) if is_signless else a, b, 0.0


def _distance(ours: Array, theirs: Array) -> Any:
    if is_integer(ours) and ours.dtype == theirs.dtype:
        # Floats would round two large integers to the same number.
        return (np.maximum(ours, theirs) - np.minimum(ours, theirs)).view(np.uint64).astype(float)
    are_same = (ours == theirs) | (np.isnan(ours) & np.isnan(theirs))
    return np.where(are_same, 0, np.nan_to_num(np.abs(ours - theirs), nan=np.inf, posinf=np.inf))


def _allowed(
    found: Array, magnitude: Array, largest: float, step: float, rounding: float, tolerance: Tolerance
) -> tuple[Any, str]:
    """Returns how far each element may be off, and that bound in words."""
    rtol, atol = tolerance.rtol, tolerance.atol
    if tolerance.is_exact or found.dtype == bool:
        return 0, ""
    if is_integer(found):
        return atol or 0, f"atol {atol:.3g}" if atol else ""
    if rtol is None and atol is None:
        # Half a step is lost in quantising alone. The rest is room for a float that was itself dequantised.
        bound = max(rounding * (largest or _SCALE_OF_ZEROS), step * 1.001)
        return np.maximum(rounding * magnitude, bound), f"the default tolerance of {bound:.2g}"
    default = rounding if rounding > _ROUNDING["float32"] else _F32_RTOL
    # The default atol shrinks with an output whose numbers are all below 1, which it would otherwise swamp.
    rtol, atol = default if rtol is None else rtol, default * min(largest or 1, 1) if atol is None else atol
    bounds = " and ".join(f"{name} {size:.3g}" for name, size in (("rtol", rtol), ("atol", atol)) if size)
    return atol + rtol * magnitude, bounds


def _top_class_agreement(ours: Array, theirs: Array) -> float | None:
    """Returns the share of rows, along the last axis, whose greatest element is in the same place."""
    if not ours.size or not ours.ndim or ours.shape[-1] < 2:
        return None
    return float(np.mean(ours.argmax(-1) == theirs.argmax(-1)))


def _rounded_up(number: float) -> float:
    """Rounds up to two significant digits."""
    nearest = float(f"{number:.2g}")
    return nearest if nearest >= number else float(f"{nearest + 10 ** math.floor(math.log10(nearest) - 1):.2g}")

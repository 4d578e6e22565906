"""Measures how far an array is from the one that it should equal."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from .tensors import Array, as_64_bits, is_integer

# Room for the rounding of a whole model. A graph that ends in f64 has seldom computed in it throughout.
_FLOAT_TOLERANCES = {"float64": 1e-4, "float32": 1e-4, "float16": 1e-2, "bfloat16": 5e-2}
_SMALLER_FLOAT_TOLERANCE = 0.25


class Tolerance(NamedTuple):
    """A float may be off by `atol + rtol * abs(expected)`, and an integer by `atol`. None is the type's default."""

    rtol: float | None = None
    atol: float | None = None
    exact_integers: bool = False


class Difference(NamedTuple):
    absolute: float
    relative: float
    """The largest of each. A NaN or an infinity on one side alone is infinitely far; 0 has no relative difference."""
    excess: str | None
    """Describes what passes the tolerance, if anything does."""


def compare(found: Array, expected: Array, tolerance: Tolerance) -> Difference:
    """Measures how far two arrays differ.

    NaN equals NaN. Integers of one width are compared by their bits, as a signless type has no one sign.
    """
    if found.shape != expected.shape:
        return Difference(np.inf, np.inf, f"its shape is {list(found.shape)}, not {list(expected.shape)}")
    if {found.dtype.kind, expected.dtype.kind} == {"i", "u"} and found.itemsize == expected.itemsize:
        found = found.view(expected.dtype)
    with np.errstate(all="ignore"):
        ours, theirs = as_64_bits(found).reshape(-1), as_64_bits(expected).reshape(-1)
        distance = _distance(ours, theirs)
        magnitude = np.where(np.isfinite(theirs), np.abs(theirs.astype(float)), 0)
        rtol, atol = _allowed(found, expected, float(magnitude.max(initial=0)), tolerance)
        is_beyond = (distance > atol + rtol * magnitude) | np.isinf(distance)
        relative = float((distance[magnitude > 0] / magnitude[magnitude > 0]).max(initial=0))
    excess = None
    if is_beyond.any():
        worst = int(np.argmax(np.where(is_beyond, distance, -1)))
        index = [int(position) for position in np.unravel_index(worst, found.shape)]
        bounds = " and ".join(f"{name} {size:.3g}" for name, size in (("rtol", rtol), ("atol", atol)) if size)
        excess = (
            f"at {index} it is {found.flat[worst]!s}, not {expected.flat[worst]!s}; "
            f"{int(is_beyond.sum()):,} of {found.size:,} elements differ{f' beyond {bounds}' if bounds else ''}"
        )
    return Difference(float(distance.max(initial=0)), relative, excess)


def _distance(ours: Array, theirs: Array) -> Any:
    if is_integer(ours) and ours.dtype == theirs.dtype:
        # Floats would round two large integers to the same number.
        return (np.maximum(ours, theirs) - np.minimum(ours, theirs)).view(np.uint64).astype(float)
    are_same = (ours == theirs) | (np.isnan(ours) & np.isnan(theirs))
    return np.where(are_same, 0, np.nan_to_num(np.abs(ours - theirs), nan=np.inf, posinf=np.inf))


def _allowed(found: Array, expected: Array, largest: float, tolerance: Tolerance) -> tuple[float, float]:
    """Returns the relative and the absolute tolerance.

    The default `atol` shrinks with an output whose numbers are all below 1, which it would otherwise swamp.
    """
    if is_integer(found):
        is_exact = tolerance.exact_integers or found.dtype == bool
        return 0, 0 if is_exact else tolerance.atol or 0
    floats = (array.dtype.name for array in (found, expected) if not is_integer(array))
    default = max(_FLOAT_TOLERANCES.get(name, _SMALLER_FLOAT_TOLERANCE) for name in floats)
    rtol = default if tolerance.rtol is None else tolerance.rtol
    return rtol, default * min(largest or 1, 1) if tolerance.atol is None else tolerance.atol

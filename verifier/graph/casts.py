"""Converts constants to another element type, as CAST does.

Most constants that a fix narrows are a few numbers, and numpy takes longer to import than their graph takes to check.
So a small constant is converted in plain Python to f32 or f64, and to i32 or i64 where every number fits.
"""

from __future__ import annotations

import math
import struct
from array import array
from collections.abc import Sequence

from . import dtypes, elements
from .constants import ComputedBlob, Constant, Listed, Packed, Splat, derived, memoised
from .dtypes import STRUCT_CODES, Number
from .types import Type

# The most elements that are converted in plain Python. Floats cost more, since each is rounded and measured.
_FEW_FLOATS, _FEW_INTEGERS = 128, 4096
_PLAIN_TARGETS = ("f64", "f32", "i64", "i32")


def few_numbers(constant: Constant) -> Sequence[Number] | None:
    """Returns the numbers that a small readable constant stores, which is one for a splat; None for any other."""
    most = _FEW_FLOATS if dtypes.is_float(constant.type.element) else _FEW_INTEGERS
    is_small = isinstance(constant, Listed | Packed) and (constant.type.size or 0) <= most
    return stored_numbers(constant) if is_small or isinstance(constant, Splat) else None


@memoised
def stored_numbers(constant: Constant) -> Sequence[Number]:
    """Returns and caches the numbers that a readable constant stores."""
    numbers = [number for _, run in elements.runs(constant) for number in run]
    return array("d", numbers) if dtypes.is_float(constant.type.element) else numbers


def _cast_plainly(constant: Constant, element: str) -> Sequence[Number] | None:
    """Converts a small constant's numbers in plain Python. Returns None where the conversion needs numpy."""
    source = constant.type.element
    numbers = few_numbers(constant) if element in _PLAIN_TARGETS else None
    if not numbers:
        return None
    if dtypes.is_float(source):
        return array(STRUCT_CODES[element], numbers) if dtypes.is_float(element) else None
    # f32 holds every integer up to this.
    least, greatest = dtypes.integer_range(element) or (-1 << 24, 1 << 24)
    if (source == "bool" or dtypes.integer_width(source)) and least <= min(numbers) and max(numbers) <= greatest:
        return array(STRUCT_CODES[element], numbers)
    return None


def converted(constant: Constant, element: str) -> Constant:
    """Converts a readable constant to another element type. A splat, a list or a sparse one keeps its form."""
    if numbers := _cast_plainly(constant, element):
        result = _in_same_form(constant, Type(element, constant.type.shape), numbers)
    else:
        from . import arrays

        result = arrays.mapped(constant, element, lambda piece, start: arrays.convert_piece(piece, element))
    return derived(result, constant, "converted", element)


def saturated(constant: Constant, element: str) -> Constant:
    """Converts as `converted` does, but an integer too large for the type becomes the type's own bound."""
    limits = dtypes.integer_range(element)
    if limits is None or _cast_plainly(constant, element):
        return converted(constant, element)
    from . import arrays

    result = arrays.mapped(constant, element, lambda piece, start: piece.clip(*limits))
    return derived(result, constant, "saturated", element)


def _in_same_form(constant: Constant, type: Type, numbers: Sequence[Number]) -> Constant:
    if isinstance(constant, Packed):
        code, bits = STRUCT_CODES[type.element], dtypes.width(type.element) or 0

        def encoded(start: int, stop: int) -> bytes:
            return struct.pack(f"<{stop - start}{code}", *numbers[start:stop])

        return Packed(type, ComputedBlob(len(numbers), bits // 8, encoded, constant.blob), bits)
    if isinstance(constant, Listed):
        return Listed(type, constant.written_shape, lambda: (list(numbers),))
    return Splat(type, numbers[0])


@memoised
def first_misfit(constant: Constant, element: str, allowed: tuple[int, ...] = ()) -> Number | None:
    """Returns the first number that the element type cannot hold exactly, other than NaN and those `allowed`."""
    if after := _cast_plainly(constant, element):
        changed = (old for old, new in zip(stored_numbers(constant), after, strict=True) if old != new)
        return next((number for number in changed if not math.isnan(number) and number not in allowed), None)
    import numpy as np

    from . import arrays

    for piece in arrays.pieces(constant):
        misfits = piece[(arrays.convert_piece(piece, element) != piece) & ~np.isnan(piece) & ~np.isin(piece, allowed)]
        if len(misfits):
            number: Number = misfits[0].item()
            return number
    return None


@memoised
def is_defined(constant: Constant, element: str) -> bool:
    """Says whether a cast of the constant has one defined result.

    A NaN has none as an integer. A number that overflows an 8-bit float is not relied on either.
    """
    is_integer = 0 < (dtypes.integer_width(element) or 0) <= 64
    if element in ("bool", "f64", "f32", "f16", "bf16") or (is_integer and not dtypes.is_float(constant.type.element)):
        return True
    import numpy as np

    from . import arrays

    if is_integer:
        return not any(np.isnan(piece).any() for piece in arrays.pieces(constant))
    results = (arrays.convert_piece(piece, element) for piece in arrays.pieces(constant))
    return element in ("fp8e4m3", "fp8e5m2") and all(np.isfinite(result).all() for result in results)

"""Number formats: their widths, ranges and little-endian encodings."""

import math
import struct
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

Number = int | float


class _FloatFormat(NamedTuple):
    exponent_bits: int
    mantissa_bits: int
    specials: str
    """`ieee`: the top exponent means infinity or NaN. `nan`: all ones alone is NaN. `none`: every pattern is finite."""


_FLOATS = {
    "f64": _FloatFormat(11, 52, "ieee"),
    "f32": _FloatFormat(8, 23, "ieee"),
    "f16": _FloatFormat(5, 10, "ieee"),
    "bf16": _FloatFormat(8, 7, "ieee"),
    "fp8e5m2": _FloatFormat(5, 2, "ieee"),
    "fp8e4m3": _FloatFormat(4, 3, "nan"),
    "fp6e3m2": _FloatFormat(3, 2, "none"),
    "fp6e2m3": _FloatFormat(2, 3, "none"),
    "fp4e2m1": _FloatFormat(2, 1, "none"),
}
_OTHER_WIDTHS = {"bool": 1, "index": 64, "mxint8": 8, "fp8ue8m0": 8}
STRUCT_CODES = {
    "i8": "b", "i16": "h", "i32": "i", "i64": "q", "index": "q",
    "ui8": "B", "ui16": "H", "ui32": "I", "ui64": "Q",
    "f16": "e", "f32": "f", "f64": "d",
}  # fmt: skip
QUANTIZED_ELEMENTS = ("i8", "ui8", "i16", "ui16")
"""The integers that a quantised model keeps its activations in. They mean nothing without a scale."""
_WIDEST_INTEGER = 128
_F32 = struct.Struct("f")


def is_float(element: str) -> bool:
    return element in _FLOATS or element == "fp8ue8m0"


def float_bits(element: str) -> tuple[int, int] | None:
    """Returns the bits of exponent and of mantissa in a signed float type."""
    return _FLOATS[element][:2] if element in _FLOATS else None


@cache
def integer_width(element: str) -> int | None:
    """Returns the bits of `i8`, `ui8`, `si8` and their like; None for any other type."""
    sign, _, digits = element.partition("i")
    if sign in ("", "u", "s") and digits.isdecimal() and len(digits) <= 3 and 0 < int(digits) <= _WIDEST_INTEGER:
        return int(digits)
    return 64 if element == "index" else None


def unscaled(element: str) -> str:
    """Returns the value type of a block-scaled type; any other type itself."""
    return element.rpartition("_")[2] if element.startswith("bs") else element


@cache
def width(element: str) -> int | None:
    """Returns the bits of one element; None for a type that is not known here."""
    element = unscaled(element)
    if element in _FLOATS:
        return 1 + _FLOATS[element].exponent_bits + _FLOATS[element].mantissa_bits
    return _OTHER_WIDTHS.get(element) or integer_width(element)


@cache
def integer_range(element: str) -> tuple[int, int] | None:
    """Returns the least and greatest value of an integer type, reading a signless one as signed."""
    bits = integer_width(element)
    if bits is None:
        return None
    return (0, (1 << bits) - 1) if element.startswith("u") else (-(1 << bits - 1), (1 << bits - 1) - 1)


def overflows(element: str, number: float) -> bool:
    """Says whether a finite number rounds to something beyond the greatest finite value of a float type."""
    return math.isfinite(number) and abs(number) >= _least_overflowing(element)


@cache
def _least_overflowing(element: str) -> float:
    if not is_float(element) or element == "f64":
        return math.inf
    greatest, (_, mantissa_bits) = positive_range(element)[1], float_bits(element) or (8, 0)
    return greatest + math.ldexp(0.25, math.frexp(greatest)[1] - mantissa_bits)


@cache
def positive_range(element: str) -> tuple[float, float]:
    """Returns the least positive and the greatest finite value of a float type."""
    if element == "fp8ue8m0":
        return from_bits(element, 0), from_bits(element, 0xFE)
    form = _FLOATS[element]
    spare_patterns = {"ieee": 1 << form.mantissa_bits, "nan": 1, "none": 0}[form.specials]
    greatest = (1 << form.exponent_bits + form.mantissa_bits) - 1 - spare_patterns
    return _float_from_bits(form, 1), _float_from_bits(form, greatest)


def from_bits(element: str, bits: int) -> Number:
    """Returns the number that an unsigned bit pattern stands for. The type must have a `width`."""
    element = unscaled(element)
    if element in _FLOATS:
        return _float_from_bits(_FLOATS[element], bits)
    if element == "bool":
        return int(bits != 0)
    if element == "fp8ue8m0":
        return math.nan if bits == 0xFF else math.ldexp(1.0, bits - 127)
    span = 1 << (width(element) or 0)
    bits %= span
    signed = bits - span if bits >= span // 2 and not element.startswith("u") else bits
    return signed / 64 if element == "mxint8" else signed


def _float_from_bits(form: _FloatFormat, bits: int) -> float:
    top_exponent, top_mantissa = (1 << form.exponent_bits) - 1, (1 << form.mantissa_bits) - 1
    exponent, mantissa = bits >> form.mantissa_bits & top_exponent, bits & top_mantissa
    sign = -1.0 if bits >> form.exponent_bits + form.mantissa_bits & 1 else 1.0
    if exponent == top_exponent and form.specials == "ieee":
        # A NaN keeps its sign and payload, as a conversion in hardware does.
        wide = (sign < 0) << 63 | 0x7FF << 52 | mantissa << 52 - form.mantissa_bits
        return math.nan if wide == 0x7FF8 << 48 else float(struct.unpack("<d", wide.to_bytes(8, "little"))[0])
    if exponent == top_exponent and form.specials == "nan" and mantissa == top_mantissa:
        return math.nan
    significand = mantissa + top_mantissa + 1 if exponent else mantissa
    return sign * math.ldexp(significand, max(exponent, 1) - top_exponent // 2 - form.mantissa_bits)


def rounded(element: str, value: float) -> float:
    """Rounds `value` to a float type's precision, ties to even. An overflow is not turned into infinity."""
    if element == "fp8ue8m0" and 0 <= value < 1e300:
        # The type has no mantissa and no zero. MLIR rounds a tie upwards, and 0 to the least value.
        fraction, exponent = math.frexp(max(value, positive_range(element)[0]))
        return math.ldexp(1.0, exponent - (fraction < 0.75))
    if element == "f32" and abs(value) < 1e38:
        return float(_F32.unpack(_F32.pack(value))[0])
    form = _FLOATS.get(unscaled(element))
    if form is None or not 0 < abs(value) < 1e300:
        return value
    exponent = max(math.frexp(value)[1] - 1, 2 - (1 << form.exponent_bits - 1)) - form.mantissa_bits
    return math.copysign(math.ldexp(round(math.ldexp(value, -exponent)), exponent), value)


def decode(element: str, data: bytes, stride: int) -> Sequence[Number]:
    """Returns every whole element in `data`, each `stride` bits after the last. Within a byte, low bits come first."""
    if element in STRUCT_CODES and stride == width(element):
        return struct.unpack_from(f"<{len(data) * 8 // stride}{STRUCT_CODES[element]}", data)
    if stride == 6:
        groups = [int.from_bytes(data[start : start + 3], "little") for start in range(0, len(data), 3)]
        numbers = [from_bits(element, group >> shift & 0x3F) for group in groups for shift in (0, 6, 12, 18)]
        return numbers[: len(data) * 8 // stride]
    if stride <= 8:
        by_byte = _numbers_by_byte(element, stride)
        return [number for byte in data for number in by_byte[byte]]
    step = stride // 8
    starts = range(0, len(data) - step + 1, step)
    return [from_bits(element, int.from_bytes(data[start : start + step], "little")) for start in starts]


@cache
def _numbers_by_byte(element: str, stride: int) -> list[list[Number]]:
    mask = (1 << stride) - 1
    return [[from_bits(element, byte >> shift & mask) for shift in range(0, 8, stride)] for byte in range(256)]


def holds(wide: str, narrow: str) -> bool:
    """Says whether every value of `narrow` is a value of `wide`."""
    wide_bits, narrow_bits = float_bits(wide), float_bits(narrow)
    if narrow_bits:
        is_ieee = wide in ("f64", "f32") or wide == narrow
        return is_ieee and wide_bits is not None and wide_bits >= narrow_bits
    values = (0, 1) if narrow == "bool" else integer_range(narrow)
    room = (-2 << wide_bits[1], 2 << wide_bits[1]) if wide_bits else integer_range(wide)
    return bool(values and room and room[0] <= values[0] and values[1] <= room[1])


def can_skip(source: str, middle: str, result: str) -> bool:
    """Says whether a cast from `source` to `result` gives what one through `middle` does."""
    # A float saturates where an integer would wrap.
    wraps = is_float(middle) and not is_float(source) and integer_width(result)
    return holds(middle, source) and (not wraps or holds(result, source))

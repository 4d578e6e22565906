"""Converts between MLIR's numerals, the numbers of an element type, and their bit patterns."""

from __future__ import annotations

import math
import re
import struct

from ....graph import dtypes
from ....graph.dtypes import Number
from .scanner import Scanner

NUMERAL = re.compile(r"(?:-\s*)?(?:0x[0-9A-Fa-f]+|[0-9]+(?:\.[0-9]*(?:[eE][-+]?[0-9]+)?)?)|true\b|false\b", re.ASCII)
_LONGEST_INTEGER = 42


def number(numeral: str, element: str) -> Number:
    """Returns a numeral's value. Raises ValueError, with what was expected, where MLIR refuses it for the type."""
    element, numeral = dtypes.unscaled(element), "".join(numeral.split())
    if numeral in ("true", "false"):
        if element != "bool":
            raise ValueError(f"a number of type {element}")
        return int(numeral == "true")
    is_float, bits = dtypes.is_float(element), dtypes.width(element)
    if "." in numeral:
        if bits and not is_float:
            raise ValueError(f"an integer of type {element}")
        if element == "fp8ue8m0" and numeral.startswith("-"):
            raise ValueError("a number with no sign, which fp8ue8m0 lacks")
        rounded = dtypes.rounded(element, written := float(numeral))
        # A number that overflows stays as written, so that `constant/overflow` can quote it.
        return written if rounded != written and dtypes.overflows(element, rounded) else rounded
    if len(numeral.lstrip("-")) > _LONGEST_INTEGER:
        raise ValueError("an integer of at most 128 bits")
    value = int(numeral, 16 if "x" in numeral else 10)
    if is_float:
        if not numeral.startswith("0x") or value >> (bits or 0):
            raise ValueError(f"a number with a decimal point, or the {bits} bits of an {element} in hexadecimal")
        return dtypes.from_bits(element, value)
    if element == "bool" and value == -1:
        return 1
    if element == "mxint8":
        # An mxint8 is written as its bits. A wider number stays out of range, for `constant/out-of-range`.
        return dtypes.from_bits(element, value) if -128 <= value <= 255 else value / 64
    return value


def number_at(scanner: Scanner, position: int, numeral: str, element: str) -> Number:
    try:
        return number(numeral, element)
    except ValueError as error:
        raise scanner.expected(str(error), position) from None


def read_number(scanner: Scanner, element: str) -> Number:
    return number_at(scanner, scanner.position, scanner.take(NUMERAL, "a number"), element)


def read_integer(scanner: Scanner) -> int:
    return int(read_number(scanner, "i64"))


def bit_pattern(number: Number, element: str) -> int:
    """Returns the bit pattern of a number, which is first rounded to the element type."""
    bits = dtypes.width(element) or 0
    if not dtypes.is_float(element):
        return round(number * 64 if element == "mxint8" else number) % (1 << bits)
    if bits <= 8:
        import numpy as np

        from ....graph import arrays

        return arrays.encode(element, np.array([number], float))[0]
    number = dtypes.rounded(element, number)
    if dtypes.overflows(element, number):
        number = math.copysign(math.inf, number)
    data = struct.pack("<" + dtypes.STRUCT_CODES.get(element, "f"), number)
    return int.from_bytes(data[-bits // 8 :], "little")

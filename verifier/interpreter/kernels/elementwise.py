"""Elementwise operators. Operands of unequal rank broadcast as numpy's do."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from ...graph import dtypes
from ..step import Step
from ..tensors import Array, as_64_bits, as_unsigned, convert, dtype_of, is_integer
from .quantization import clip_to, with_sign_of
from .registry import Number, Numbers, kernel

_BLOCK = 1 << 13
_ERF_STEPS_PER_UNIT = 256
_ERF_DEGREE = 6
# From here on, erf is 1 even in float64.
_ERF_END = 6


@cache
def _erf_series() -> Array:
    """Returns the coefficients of erf's Taylor series about evenly spaced points, one row for each power.

    The slope s = exp(-x**2) has s' = -2 x s, so its own coefficients follow (n + 1) s[n+1] = -2 (x s[n] + s[n-1]).
    """
    x = np.arange(_ERF_END * _ERF_STEPS_PER_UNIT + 1) / _ERF_STEPS_PER_UNIT
    rows = [np.array([math.erf(point) for point in x])]
    previous, slope = np.zeros_like(x), 2 / math.sqrt(math.pi) * np.exp(-x * x)
    for power in range(1, _ERF_DEGREE + 1):
        rows.append(slope / power)
        previous, slope = slope, -2 * (x * slope + previous) / power
    return np.array(rows)


def _erf(x: Array) -> Array:
    """Computes erf, which numpy lacks, by summing its series about the nearest tabulated point."""
    magnitude = np.minimum(np.abs(x), _ERF_END)
    nearest = np.rint(np.fmax(magnitude, 0) * _ERF_STEPS_PER_UNIT)
    distance, index = magnitude - nearest / _ERF_STEPS_PER_UNIT, nearest.astype(np.intp)
    total = np.zeros_like(distance)
    for row in _erf_series()[::-1]:
        total *= distance
        total += row.take(index)
    return np.asarray(np.copysign(total, x))


# Computed in float64 and then rounded, so that a narrower result hardly depends on the machine's library.
_REAL_FUNCTIONS: dict[str, Callable[[Array], Any]] = {
    "COS": np.cos,
    "EXP": np.exp,
    "LOG": np.log,
    "RECIPROCAL": np.reciprocal,
    "RSQRT": lambda x: 1 / np.sqrt(x),
    "SIN": np.sin,
}
_ACTIVATIONS: dict[str, Callable[[Array], Any]] = {
    "ERF": _erf,
    "SIGMOID": lambda x: 1 / (1 + np.exp(-x)),
    "TANH": np.tanh,
}
_UNARY: dict[str, Callable[[Array], Any]] = {
    "BITWISE_NOT": np.invert,
    "CEIL": lambda x: x if is_integer(x) else np.ceil(x),
    "FLOOR": lambda x: x if is_integer(x) else np.floor(x),
    "LOGICAL_NOT": np.logical_not,
}
_BINARY = {
    "BITWISE_AND": np.bitwise_and,
    "BITWISE_OR": np.bitwise_or,
    "BITWISE_XOR": np.bitwise_xor,
    "EQUAL": np.equal,
    "GREATER": np.greater,
    "GREATER_EQUAL": np.greater_equal,
    "LOGICAL_AND": np.logical_and,
    "LOGICAL_OR": np.logical_or,
    "LOGICAL_XOR": np.logical_xor,
}


def _in_float64(function: Callable[[Array], Any], array: Array, element: str) -> Array:
    """Applies a function in float64, to one block at a time, so that its intermediate arrays stay in the cache."""
    flat, result = array.reshape(-1), np.empty(array.size, dtype_of(element))
    for start in range(0, array.size, _BLOCK):
        result[start : start + _BLOCK] = convert(function(flat[start : start + _BLOCK].astype(np.float64)), element)
    return result.reshape(array.shape)


@kernel(*_REAL_FUNCTIONS)
def real_function(step: Step, input1: Array) -> Any:
    return _in_float64(_REAL_FUNCTIONS[step.name], input1, step.element)


@kernel(*_ACTIVATIONS)
def activation(step: Step, input: Array) -> Any:
    return _in_float64(_ACTIVATIONS[step.name], input, step.element)


@kernel(*_UNARY)
def unary(step: Step, input1: Numbers) -> Any:
    return _UNARY[step.name](input1)


@kernel(*_BINARY, broadcasts=True)
def binary(step: Step, input1: Numbers, input2: Numbers) -> Any:
    return _BINARY[step.name](input1, input2)


@kernel("ABS")
def absolute(step: Step, input1: Numbers) -> Array:
    return step.exactly(np.abs, [input1], step.element, "the magnitude")


@kernel("NEGATE")
def negate(step: Step, input1: Numbers, input1_zp: Number, output_zp: Number) -> Any:
    if not is_integer(input1):
        return -input1
    offset = with_sign_of(input1, input1_zp) + with_sign_of(input1, output_zp)
    accumulator = "i64" if input1.itemsize == 8 else "i32"
    return clip_to(step.exactly(lambda x: offset - x, [input1], accumulator, "the negation"), step.element)


@kernel("CLZ")
def count_leading_zeros(step: Step, input1: Array) -> Any:
    remaining, length = as_unsigned(input1).astype(np.uint64), np.zeros(input1.shape, np.uint64)
    for half in (32, 16, 8, 4, 2, 1):
        shift = np.where(remaining >> np.uint64(half) != 0, np.uint64(half), np.uint64(0))
        remaining, length = remaining >> shift, length + shift
    return 8 * input1.itemsize - (length + remaining).astype(np.int64)


@kernel("CLAMP")
def clamp(
    step: Step,
    input: Numbers,
    nan_mode: str = "PROPAGATE",
    min_val: Number = None,
    max_val: Number = None,
    min_int: Number = None,
    max_int: Number = None,
    min_fp: Number = None,
    max_fp: Number = None,
) -> Any:
    if step.is_0_80:
        min_val, max_val = (min_int, max_int) if is_integer(input) else (min_fp, max_fp)
    if min_val is None or max_val is None:
        raise ValueError("it lacks a bound")
    if not step.is_0_80:
        min_val, max_val = with_sign_of(input, min_val), with_sign_of(input, max_val)
    message = "the bounds are {low} and {high}"
    bounds = {"low": min_val, "high": max_val}
    step.require(not math.isnan(min_val) and not math.isnan(max_val), "bounds-not-nan", message, **bounds)
    step.require(not min_val > max_val, "bounds-ordered", message + ", which are out of order", **bounds)
    if is_integer(input):
        least, greatest = dtypes.integer_range(step.element) or (0, 1)
        min_val, max_val = (min(max(bound, least), greatest) for bound in (min_val, max_val))
    low, high = np.array([min_val, max_val], input.dtype)
    return minimum(step, maximum(step, input, low, nan_mode), high, nan_mode)


def maximum_of(nan_mode: str) -> np.ufunc:
    return np.fmax if nan_mode == "IGNORE" else np.maximum


def minimum_of(nan_mode: str) -> np.ufunc:
    return np.fmin if nan_mode == "IGNORE" else np.minimum


@kernel("MAXIMUM", broadcasts=True)
def maximum(step: Step, input1: Numbers, input2: Numbers, nan_mode: str = "PROPAGATE") -> Any:
    return _on_ties(input1, input1, input2, maximum_of(nan_mode)(input1, input2))


@kernel("MINIMUM", broadcasts=True)
def minimum(step: Step, input1: Numbers, input2: Numbers, nan_mode: str = "PROPAGATE") -> Any:
    return _on_ties(input2, input1, input2, minimum_of(nan_mode)(input1, input2))


def _on_ties(chosen: Array, input1: Array, input2: Array, result: Array) -> Array:
    """Chooses between 0.0 and -0.0 as the pseudocode does. numpy's choice depends on the processor."""
    return np.where(input1 == input2, chosen, result) if result.dtype.kind == "f" else result


@kernel("ADD", broadcasts=True)
def add(step: Step, input1: Numbers, input2: Numbers) -> Array:
    return step.exactly(np.add, [input1, input2], step.element, "the sum")


@kernel("SUB", broadcasts=True)
def subtract(step: Step, input1: Numbers, input2: Numbers) -> Array:
    return step.exactly(np.subtract, [input1, input2], step.element, "the difference")


@kernel("MUL", broadcasts=True)
def multiply(step: Step, input1: Numbers, input2: Numbers, shift: Number) -> Any:
    step.require_range(np.array(shift), 0, 63, "shift-range", "the shift")
    message = "the shift is {shift}, but only i32 can be shifted"
    step.require(shift == 0 or input1.dtype == np.int32, "shift-needs-i32", message, shift=shift)
    if not (is_integer(input1) and is_integer(input2)):
        return input1 * input2
    product = as_64_bits(input1) * as_64_bits(input2)
    if shift <= 0:
        # The specification keeps the low bits here, and requires nothing.
        return product
    # Adding the half after all but one of the shifts cannot overflow 64 bits.
    return step.narrow((product >> min(shift, 64) - 1) + 1 >> 1, step.element, "overflow", "the shifted product")


@kernel("INTDIV", broadcasts=True)
def divide(step: Step, input1: Numbers, input2: Numbers) -> Any:
    """Divides integers, rounding towards zero. A division by zero gives 0."""
    step.require(input2 != 0, "division-by-zero", "the divisor at {index} is 0")
    divisor = np.where(input2 == 0, np.ones((), input2.dtype), input2)
    quotient = step.exactly(lambda a, b: (a - np.fmod(a, b)) // b, [input1, divisor], step.element, "the quotient")
    return np.where(input2 == 0, 0, quotient)


@kernel("POW", broadcasts=True)
def power(step: Step, input1: Numbers, input2: Numbers) -> Any:
    if not step.is_0_80:
        message = "the base at {index} is {base} and the exponent {exponent}"
        values = {"base": input1, "exponent": input2}
        step.require(np.isfinite(input1) & np.isfinite(input2), "finite", message + ", not both finite", **values)
        step.require(~(input1 < 0), "negative-base", "the base at {index} is {base}, below 0", base=input1)
        step.require(~((input1 == 0) & (input2 <= 0)), "zero-base", message + ", which is not positive", **values)
    if is_integer(input1) and is_integer(input2):
        # As in PyTorch, a negative power of an integer is rounded towards zero.
        base, exponent = as_64_bits(input1), as_64_bits(input2)
        return np.where((exponent < 0) & (np.abs(base) != 1), 0, base ** np.abs(exponent))
    return np.power(input1.astype(np.float64), input2.astype(np.float64))


@kernel("SELECT", broadcasts=True)
def select(step: Step, input1: Array, input2: Array, input3: Array) -> Array:
    return np.where(input1, input2, input3)


def _shift_amounts(step: Step, amounts: Array, bits: int) -> Array:
    """Checks shift amounts, and returns them as int64. An amount that is out of range shifts every bit out."""
    step.require_range(amounts, 0, bits - 1, "shift-amount", "the shift amount")
    return np.where(amounts < 0, 64, np.minimum(as_64_bits(amounts), 64)).astype(np.int64)


@kernel("ARITHMETIC_RIGHT_SHIFT", broadcasts=True)
def arithmetic_right_shift(step: Step, input1: Array, input2: Array, round: bool) -> Any:
    values, amounts = input1.astype(np.int64), _shift_amounts(step, input2, 8 * input1.itemsize)
    last_bit_out = (amounts > 0) & (values >> np.maximum(amounts - 1, 0)) if round else 0
    return (values >> amounts) + last_bit_out


@kernel("LOGICAL_LEFT_SHIFT", "LOGICAL_RIGHT_SHIFT", broadcasts=True)
def logical_shift(step: Step, input1: Array, input2: Array) -> Any:
    bits = 8 * input1.itemsize
    amounts = _shift_amounts(step, input2, max(bits, 32) if step.is_0_80 else bits).astype(np.uint64)
    values = as_unsigned(input1).astype(np.uint64)
    return values << amounts if step.name == "LOGICAL_LEFT_SHIFT" else values >> amounts


@kernel("CAST")
def cast(step: Step, input: Numbers, input_unsigned: bool = False) -> Array:
    """Converts to the result's type. A NaN that is cast to an integer breaks a REQUIRE, and gives 0."""
    if not is_integer(input) and dtypes.integer_width(step.element):
        step.require(~np.isnan(input), "nan", "the input at {index} is NaN, which no integer stands for")
    return convert(as_unsigned(input) if input_unsigned and is_integer(input) else input, step.element)

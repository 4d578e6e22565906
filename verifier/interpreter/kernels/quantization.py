"""RESCALE and TABLE, and the fixed-point helpers that other kernels share."""

from __future__ import annotations

from typing import Any

import numpy as np

from ...graph import dtypes
from ..step import Step
from ..tensors import Array, as_64_bits, as_unsigned, convert, dtype_of, is_integer
from .registry import Number, kernel


def with_sign_of(array: Array, number: Number) -> Number:
    """Reads a signless zero point or bound as unsigned if the array is unsigned."""
    return number % (1 << 8 * array.itemsize) if array.dtype.kind == "u" and number < 0 else number


def less_zero_point(array: Array, zero_point: Number) -> Array:
    if zero_point == 0:
        return array
    if is_integer(array):
        array, zero_point = array.astype(np.int16 if array.itemsize == 1 else np.int64), with_sign_of(array, zero_point)
    return np.asarray(array - zero_point)


def clip_to(values: Array, element: str) -> Array:
    least, greatest = dtypes.integer_range(element) or (0, 1)
    return np.asarray(np.clip(values, least, min(greatest, np.iinfo(values.dtype).max)))


def apply_scale(
    step: Step, values: Array, multiplier: Array, shift: Array, scale32: bool = True, double_round: bool = False
) -> Array:
    """Implements apply_scale_32 and apply_scale_16, on int64 arrays."""
    message = "the multiplier at {index} is {multiplier}, below 0"
    step.require(multiplier >= 0, "multiplier-not-negative", message, multiplier=multiplier)
    step.require_range(shift, 2, 62, "shift-range", "the shift")
    shift = np.clip(shift, 0, 62)
    half = np.int64(1) << shift >> 1
    is_bounded = scale32 and step.require_range(values, -half, half - 1, "input-range", "the value to be scaled")
    result = values * multiplier
    if double_round and scale32:
        # The rounding term is 2**30 more for a value that is not negative, and 2**30 less for one that is.
        extra = np.where(shift > 31, np.int64(1) << 30, 0)
        half = half + extra
        result -= values >> 63 & 2 * extra
    result += half
    result >>= shift
    if scale32:
        return result if is_bounded else as_64_bits(convert(result, "i32"))
    return step.narrow(result, "i32", "result-range", "the scaled value")


@kernel("RESCALE")
def rescale(
    step: Step,
    input: Array,
    multiplier: Array,
    shift: Array,
    input_zp: Number,
    output_zp: Number,
    scale32: bool,
    per_channel: bool,
    input_unsigned: bool = False,
    output_unsigned: bool = False,
    rounding_mode: str = "SINGLE_ROUND",
    double_round: bool = False,
) -> Array:
    """Scales integers. An unsigned type implies its `_unsigned` attribute. INEXACT_ROUND rounds once, as it may."""
    if not is_integer(input):
        raise ValueError("its input is not of integers")
    input = as_unsigned(input) if input_unsigned else input
    output_element = f"ui{dtypes.width(step.element)}" if output_unsigned else step.element
    multiplier, shift = (np.asarray(each, np.int64).reshape(-1) for each in (multiplier, shift))
    channels = input.shape[-1] if per_channel and input.ndim else 1
    if {multiplier.size, shift.size} - {1, channels}:
        raise ValueError(f"it has {multiplier.size} multipliers and {shift.size} shifts, but needs {channels} of each")
    values = np.atleast_1d(input).astype(np.int64)
    values -= with_sign_of(input, input_zp)
    result = apply_scale(step, values, multiplier, shift, scale32, double_round or rounding_mode == "DOUBLE_ROUND")
    if output_zp:
        result += with_sign_of(np.empty(0, dtype_of(output_element)), output_zp)
        result = step.narrow(result, "i32", "result-range", "the scaled value with its zero point")
    return clip_to(result, output_element).reshape(input.shape)


@kernel("TABLE")
def lookup(step: Step, input1: Array, table: Array) -> Any:
    """Looks each input up in a table, interpolating for i16. A table that is too short repeats its last entry."""
    entries = 256 if input1.itemsize == 1 else 513
    message = "the table has {length} entries, but its input needs {entries}"
    step.require(table.size == entries, "length", message, length=table.size, entries=entries)
    if input1.itemsize == 1:
        return table.take(input1.astype(np.intp) - np.iinfo(input1.dtype).min, mode="clip")
    values, table = np.clip(input1.astype(np.int64), -32768, 32767), as_64_bits(table)
    index, fraction = values + 32768 >> 7, values & 0x7F
    base = table.take(index, mode="clip")
    slope = table.take(index + 1, mode="clip") - base
    step.require_range(slope, -32768, 32767, "slope", "the table's step for the input")
    return (base << 7) + slope * fraction

"""Pools and RESIZE."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..step import Step
from ..tensors import Array, as_64_bits, is_integer
from .elementwise import maximum_of
from .quantization import apply_scale, clip_to, less_zero_point, with_sign_of
from .registry import Ints, Number, Numbers, kernel
from .windows import Tap, Window, sum_products


def _pooling(step: Step, input: Array, kernel: Ints, stride: Ints, pad: Ints) -> tuple[Ints, list[Tap]]:
    """Returns a pool's output shape and its taps. Sizes round up, as with `ceil_mode`, where the result's type does."""
    window = Window(kernel, stride, pad, (1, 1))
    floors = window.output_sizes(input.shape[1:-1])
    overhang = [extra for stride in window.stride for extra in (0, stride - 1)]
    ceilings = window._replace(pad=tuple(np.add(window.pad, overhang).tolist())).output_sizes(input.shape[1:-1])
    declared = (step.result_type.shape or (None,) * input.ndim)[1:-1]
    sizes = tuple(high if size == high else low for low, high, size in zip(floors, ceilings, declared, strict=True))
    shape = (len(input), *sizes, input.shape[-1])
    step.reserve(shape)
    return shape, list(window.taps(input.shape[1:-1], sizes))


@kernel("AVG_POOL2D", "AVG_POOL2D_ADAPTIVE")
def average_pool(
    step: Step, input: Numbers, input_zp: Number, output_zp: Number, kernel: Ints, stride: Ints, pad: Ints
) -> Any:
    """Averages each window, without counting its padding."""
    shape, taps = _pooling(step, input, kernel, stride, pad)
    values = less_zero_point(input, input_zp)
    accumulator = "i32" if input.itemsize < 4 else "i64"
    # Every position has the same weight.
    one, alike = np.ones((), np.int8), [tap._replace(position=()) for tap in taps]
    total = sum_products(step, shape, values, one, alike, terms=len(taps), element=accumulator, multiply=np.multiply)
    count = np.zeros((1, *shape[1:-1], 1), np.int64)
    for tap in taps:
        count[tap.output] += 1
    if not is_integer(input):
        return total / count
    step.require(count > 0, "empty-window", "the window at {index} holds only padding")
    # This is reciprocal_scale. The exponent that frexp gives an integer is its length in bits.
    count = np.maximum(count, 1)
    bits = np.frexp(count - 1)[1].astype(np.int64)
    average = apply_scale(step, total, ((1 << 30) + 1 << bits) // count, 30 + bits)
    return clip_to(average + with_sign_of(input, output_zp), step.element)


@kernel("MAX_POOL2D", "MAX_POOL2D_ADAPTIVE")
def max_pool(step: Step, input: Numbers, kernel: Ints, stride: Ints, pad: Ints, nan_mode: str = "PROPAGATE") -> Array:
    shape, taps = _pooling(step, input, kernel, stride, pad)
    if is_integer(input):
        start: float = np.iinfo(input.dtype).min if input.dtype.kind == "i" else 0
    else:
        start = np.nan if nan_mode == "IGNORE" else -np.inf
    result = np.full(shape, start, input.dtype)
    for tap in taps:
        maximum_of(nan_mode)(result[tap.output], input[tap.input], out=result[tap.output])
    return result


@kernel("RESIZE")
def resize(step: Step, input: Numbers, scale: Ints, offset: Ints, border: Ints, mode: str) -> Array:
    """Resizes the height and then the width. A bilinear result of integers is left multiplied by both numerators."""
    if input.ndim != 4 or min(scale) < 1:
        raise ValueError("it needs an input of rank 4 and scales above 0")
    result = as_64_bits(input) if mode == "BILINEAR" else input
    for axis, numerator, denominator, start, extra in zip((1, 2), scale[::2], scale[1::2], offset, border, strict=True):
        size = input.shape[axis]
        new_size = ((size - 1) * numerator - start + extra) // denominator + 1
        step.reserve((*result.shape[:axis], new_size, *result.shape[axis + 1 :]))
        index, remainder = np.divmod(np.arange(new_size, dtype=np.int64) * denominator + start, numerator)
        if mode == "BILINEAR":
            unit, distance = (numerator, remainder) if is_integer(input) else (1, remainder / numerator)
            distance = distance.reshape(-1, *[1] * (3 - axis))
            before, after = result.take(index, axis, mode="clip"), result.take(index + 1, axis, mode="clip")
            result = before * (unit - distance) + after * distance
        else:
            result = result.take(index + (2 * remainder >= numerator), axis, mode="clip")
    return result

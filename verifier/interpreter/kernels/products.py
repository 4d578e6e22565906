"""Convolutions, matrix products and Fourier transforms. Floats accumulate in at least float32, whatever acc_type is."""

from __future__ import annotations

import math

import numpy as np

from ..step import Step
from ..tensors import Array
from .quantization import less_zero_point
from .registry import Ints, Number, Numbers, kernel
from .windows import Tap, Window, sum_products

_EVERYTHING = [Tap((), (), ())]


def _add_bias(step: Step, total: Array, bias: Array) -> Array:
    return step.exactly(np.add, [total, bias.reshape(-1)], step.element, "the sum with the bias")


def _require_channels(given: int, expected: int) -> None:
    if given != expected:
        raise ValueError(f"it sums over {given} channels of one operand and {expected} of the other")


@kernel("CONV2D", "CONV3D")
def convolution(
    step: Step,
    input: Numbers,
    weight: Numbers,
    bias: Numbers,
    input_zp: Number,
    weight_zp: Number,
    pad: Ints,
    stride: Ints,
    dilation: Ints,
) -> Array:
    groups, rest = divmod(input.shape[-1], weight.shape[-1] or 1)
    if groups > 1 and not rest and len(weight) % groups == 0:
        # TOSA has no groups. They mean what they do in the frameworks, so that their fix can be compared.
        biases = np.split(np.broadcast_to(bias, len(weight)), groups)
        parts = zip(np.split(input, groups, -1), np.split(weight, groups), biases, strict=True)
        step.reserve((*input.shape[:-1], len(weight)))
        return np.concatenate(
            [convolution(step, *part, input_zp, weight_zp, pad, stride, dilation) for part in parts], -1
        )
    _require_channels(input.shape[-1], weight.shape[-1])
    window = Window(weight.shape[1:-1], stride, pad, dilation)
    sizes = window.output_sizes(input.shape[1:-1])
    values, weights = less_zero_point(input, input_zp), np.moveaxis(less_zero_point(weight, weight_zp), 0, -1)
    shape, taps = (len(input), *sizes, len(weight)), window.taps(input.shape[1:-1], sizes)
    total = sum_products(step, shape, values, weights, taps, terms=math.prod(weight.shape[1:]), element=step.element)
    return _add_bias(step, total, bias)


@kernel("DEPTHWISE_CONV2D")
def depthwise_convolution(
    step: Step,
    input: Numbers,
    weight: Numbers,
    bias: Numbers,
    input_zp: Number,
    weight_zp: Number,
    pad: Ints,
    stride: Ints,
    dilation: Ints,
) -> Array:
    height, width, channels, multiplier = weight.shape
    _require_channels(input.shape[-1], channels)
    window = Window((height, width), stride, pad, dilation)
    sizes = window.output_sizes(input.shape[1:-1])
    # Output channel c * M + m reads input channel c.
    step.reserve((*input.shape, multiplier))
    values = less_zero_point(input, input_zp)
    values = values.repeat(multiplier, -1) if multiplier != 1 else values
    weights = less_zero_point(weight, weight_zp).reshape(height, width, channels * multiplier)
    shape, taps = (len(input), *sizes, channels * multiplier), window.taps(input.shape[1:-1], sizes)
    total = sum_products(
        step, shape, values, weights, taps, terms=height * width, element=step.element, multiply=np.multiply
    )
    return _add_bias(step, total, bias)


@kernel("TRANSPOSE_CONV2D")
def transposed_convolution(
    step: Step,
    input: Numbers,
    weight: Numbers,
    bias: Numbers,
    input_zp: Number,
    weight_zp: Number,
    out_pad: Ints,
    stride: Ints,
) -> Array:
    _require_channels(input.shape[-1], weight.shape[-1])
    if min(stride) < 1:
        raise ValueError("a stride is below 1")
    axes = zip(input.shape[1:-1], stride, out_pad[::2], out_pad[1::2], weight.shape[1:-1], strict=True)
    sizes = tuple((size - 1) * step_size + before + after + extent for size, step_size, before, after, extent in axes)
    # A transposed convolution pairs the same elements as a convolution from its output to its input.
    window = Window(weight.shape[1:-1], stride, tuple(-amount for amount in out_pad), (1, 1))
    taps = (Tap(tap.position, tap.input, tap.output) for tap in window.taps(sizes, input.shape[1:-1]))
    values, weights = less_zero_point(input, input_zp), np.moveaxis(less_zero_point(weight, weight_zp), 0, -1)
    shape = (len(input), *sizes, len(weight))
    total = sum_products(step, shape, values, weights, taps, terms=math.prod(weight.shape[1:]), element=step.element)
    return _add_bias(step, total, bias)


@kernel("MATMUL")
def matmul(step: Step, A: Numbers, B: Numbers, A_zp: Number, B_zp: Number) -> Array:
    """Multiplies matrices, broadcasting their batch axes."""
    _require_channels(A.shape[-1], B.shape[-2])
    shape = (*np.broadcast_shapes(A.shape[:-2], B.shape[:-2]), A.shape[-2], B.shape[-1])
    values, weights = less_zero_point(A, A_zp), less_zero_point(B, B_zp)
    return sum_products(step, shape, values, weights, _EVERYTHING, terms=A.shape[-1], element=step.element)


@kernel("MATMUL_T")
def matmul_transposed(step: Step, A: Numbers, B: Numbers, A_zp: Number, B_zp: Number) -> Array:
    return matmul(step, A, B.swapaxes(-1, -2), A_zp, B_zp)


@kernel("FULLY_CONNECTED")
def fully_connected(
    step: Step, input: Numbers, weight: Numbers, bias: Numbers, input_zp: Number, weight_zp: Number
) -> Array:
    return _add_bias(step, matmul(step, input, weight.T, input_zp, weight_zp), bias)


def _parts(transform: Array, values: Array) -> list[Array]:
    """Splits a transform into its real and imaginary parts, which are NaN for an image that is not all finite.

    In the pseudocode every input is a term of every output, while a fast transform skips products with 0.
    """
    is_finite = np.isfinite(values).all((-2, -1), keepdims=True)
    return [np.where(is_finite, part, np.nan) for part in (transform.real, transform.imag)]


@kernel("FFT2D")
def fft2d(step: Step, input_real: Numbers, input_imag: Numbers, inverse: bool) -> list[Array]:
    """Computes the Fourier transform or its inverse. Neither divides by the size."""
    values = input_real.astype(np.complex128)
    values.imag = input_imag
    return _parts(np.fft.ifft2(values, norm="forward") if inverse else np.fft.fft2(values), values)


@kernel("RFFT2D")
def rfft2d(step: Step, input_real: Numbers) -> list[Array]:
    return _parts(np.fft.rfft2(input_real.astype(np.float64)), input_real)

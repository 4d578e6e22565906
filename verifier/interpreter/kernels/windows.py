"""The two things that convolutions, pools and matrix products share: sliding a window, and summing products."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...graph import dtypes
from ..step import Step
from ..tensors import Array, as_64_bits, convert, is_integer
from .registry import Ints

Index = tuple[Any, ...]


class Tap(NamedTuple):
    """One position in a kernel, with the elements that it pairs. Each index starts with the batch."""

    position: Ints
    output: Index
    input: Index


class Window(NamedTuple):
    """A sliding window. Each field has an entry for each spatial axis; `pad` has two, before and after."""

    kernel: Ints
    stride: Ints
    pad: Ints
    dilation: Ints

    def output_sizes(self, input_sizes: Ints) -> Ints:
        """Returns how many times the window fits along each axis. A remainder is dropped, as in the frameworks."""
        if min(*self.kernel, *self.stride, *self.dilation) < 1:
            raise ValueError("a kernel size, stride or dilation is below 1")
        axes = zip(input_sizes, self.kernel, self.stride, self.pad[::2], self.pad[1::2], self.dilation, strict=True)
        return tuple(
            (size - 1 + before + after - (kernel - 1) * dilation) // stride + 1
            for size, kernel, stride, before, after, dilation in axes
        )

    def taps(self, input_sizes: Ints, output_sizes: Ints) -> Iterator[Tap]:
        """Yields the kernel's positions in the pseudocode's order, leaving out whatever falls on padding.

        This turns the pseudocode's loops inside out: numpy covers the whole output for one position at a time.
        """
        axes = zip(input_sizes, output_sizes, self.kernel, self.stride, self.pad[::2], self.dilation, strict=True)
        for along_axes in itertools.product(*(_taps_along(*axis) for axis in axes)):
            position, outputs, inputs = zip(*along_axes, strict=True)
            yield Tap(position, (slice(None), *outputs), (slice(None), *inputs))


def _taps_along(
    size: int, output_size: int, kernel: int, stride: int, before: int, dilation: int
) -> Iterator[tuple[int, slice, slice]]:
    """Yields each kernel position along one axis, with the slices of the output and the input that it pairs."""
    lowest = max((before - (output_size - 1) * stride) // dilation, 0)
    for position in range(lowest, min(kernel, (before + size - 1) // dilation + 1)):
        offset = position * dilation - before
        first, last = max(-(offset // stride), 0), min((size - 1 - offset) // stride, output_size - 1)
        if first <= last:
            yield position, slice(first, last + 1), slice(first * stride + offset, last * stride + offset + 1, stride)


def matrix_product(a: Array, b: Array) -> Array:
    """Equals `a @ b`, but makes one call to BLAS where numpy would make one for each row of an image."""
    return np.tensordot(a, b, 1) if b.ndim == 2 else np.asarray(a @ b)


def sum_products(
    step: Step,
    shape: Sequence[int],
    values: Array,
    weights: Array,
    taps: Iterable[Tap],
    *,
    terms: int,
    element: str,
    multiply: Callable[[Array, Array], Array] = matrix_product,
) -> Array:
    """Adds up `multiply(values[tap.input], weights[tap.position])` at each `tap.output`.

    An element of the result has at most `terms` terms, and every partial sum of integers must fit `element`. Where the
    greatest possible sum does, integers are added as floats that hold it exactly, since BLAS takes only floats.
    """
    step.reserve(shape)
    are_integers = is_integer(values) and is_integer(weights)
    dtype: Any = np.result_type(values, weights, np.float32)
    if are_integers:
        greatest = _magnitude(values) * _magnitude(weights) * terms
        if not _fits(greatest, element):
            return _sum_with_checks(step, shape, values, weights, taps, element, multiply)
        dtype = next(
            each for each, bits in ((np.float32, 24), (np.float64, 53), (np.int64, 63)) if not greatest >> bits
        )
    values, weights = values.astype(dtype, copy=False), weights.astype(dtype, copy=False)
    total = np.zeros(shape, dtype)
    for tap in taps:
        total[tap.output] += multiply(values[tap.input], weights[tap.position])
    return total.astype(np.int64) if are_integers else total


def _magnitude(integers: Array) -> int:
    return max(-int(integers.min(initial=0)), int(integers.max(initial=0)))


def _sum_with_checks(
    step: Step,
    shape: Sequence[int],
    values: Array,
    weights: Array,
    taps: Iterable[Tap],
    element: str,
    multiply: Callable[[Array, Array], Array],
) -> Array:
    """Finds the first partial sum that overflows, by halving a run of channels until it is safe or is a single term."""
    values, weights, total = values.astype(np.int64), weights.astype(np.int64), np.zeros(shape, np.int64)
    greatest_term = _magnitude(values) * _magnitude(weights)
    for tap in taps:
        pending = [(values[tap.input], weights[tap.position])]
        while pending:
            a, b = pending.pop()
            terms = a.shape[-1] if multiply is matrix_product else 1
            if step.broken_requirements or _fits(_magnitude(total) + greatest_term * terms, element):
                total[tap.output] += multiply(a, b)
            elif terms > 1:
                half = terms // 2
                pending += [(a[..., half:], b[..., half:, :]), (a[..., :half], b[..., :half, :])]
            else:
                # As large as the output, so that an overflow is reported by its index there.
                term = np.zeros(shape, np.int64)
                term[tap.output] = multiply(a, b)
                total = step.exactly(np.add, [total, term], element, "a partial sum")
    return as_64_bits(convert(total, element)) if dtypes.integer_width(element) else total


def _fits(magnitude: int, element: str) -> bool:
    return magnitude.bit_length() < (dtypes.integer_width(element) or 64)

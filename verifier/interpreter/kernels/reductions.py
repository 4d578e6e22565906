"""Operators that reduce one axis."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from ..step import Step
from ..tensors import Array, as_64_bits, is_integer
from .elementwise import maximum_of, minimum_of
from .registry import Numbers, kernel


@kernel("REDUCE_ALL")
def reduce_all(step: Step, input: Numbers, axis: int) -> Any:
    return input.all(axis, keepdims=True)


@kernel("REDUCE_ANY")
def reduce_any(step: Step, input: Numbers, axis: int) -> Any:
    return input.any(axis, keepdims=True)


@kernel("REDUCE_MAX")
def reduce_max(step: Step, input: Numbers, axis: int, nan_mode: str = "PROPAGATE") -> Any:
    return maximum_of(nan_mode).reduce(input, axis, keepdims=True)


@kernel("REDUCE_MIN")
def reduce_min(step: Step, input: Numbers, axis: int, nan_mode: str = "PROPAGATE") -> Any:
    return minimum_of(nan_mode).reduce(input, axis, keepdims=True)


@kernel("REDUCE_PRODUCT")
def reduce_product(step: Step, input: Array, axis: int) -> Any:
    return as_64_bits(input).prod(axis, keepdims=True)


@kernel("REDUCE_SUM")
def reduce_sum(step: Step, input: Numbers, axis: int) -> Any:
    if not is_integer(input) or not input.size:
        return input.sum(axis, np.float64, keepdims=True)
    return step.exactly(partial(np.cumsum, axis=axis), [input], step.element, "the partial sum").take([-1], axis)


@kernel("ARGMAX", "ARGMIN")
def index_of_extreme(step: Step, input: Numbers, axis: int, nan_mode: str = "") -> Any:
    """Returns the index of the first extreme. A NaN that propagates is one, and a row of ignored NaNs gives 0."""
    choose = maximum_of(nan_mode) if step.name == "ARGMAX" else minimum_of(nan_mode)
    is_extreme = input == choose.reduce(input, axis, keepdims=True)
    if nan_mode != "IGNORE":
        is_extreme |= np.isnan(input)
    index = is_extreme.argmax(axis)
    if step.is_0_80 and not nan_mode:
        # After a NaN, that version's pseudocode takes every element for a new maximum.
        index = np.where(np.isnan(input).any(axis), input.shape[axis] - 1, index)
    return step.narrow(np.asarray(index), step.element, "overflow", "the index")

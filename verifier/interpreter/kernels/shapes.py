"""Operators that compute shapes, which are one-dimensional int64 arrays."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from ..step import Step
from ..tensors import Array
from .layout import slice_tensor
from .registry import Ints, kernel

_ARITHMETIC: dict[str, Callable[[Array, Array], Array]] = {
    "ADD_SHAPE": np.add,
    "MAX_SHAPE": np.maximum,
    "MIN_SHAPE": np.minimum,
    "MUL_SHAPE": np.multiply,
    "SUB_SHAPE": np.subtract,
}
_DIVISIONS: dict[str, Callable[[Array, Array], Array]] = {
    "DIV_CEIL_SHAPE": lambda a, b: -(-a // b),
    "DIV_FLOOR_SHAPE": np.floor_divide,
    "MOD_SHAPE": np.mod,
}


@kernel("DIM")
def dim(step: Step, input1: Array, axis: int) -> Array:
    """Returns the size of an axis: as a scalar in TOSA 0.80, and later as a shape of length 1."""
    size = input1.shape[axis]
    if step.is_0_80:
        return np.array(size)
    step.require(size > 0, "empty-axis", "axis {axis} has the size 0", axis=axis)
    return np.array([size])


@kernel(*_ARITHMETIC, broadcasts=True)
def shape_arithmetic(step: Step, input1: Array, input2: Array) -> Array:
    return step.exactly(_ARITHMETIC[step.name], [input1, input2], "i64", "the result")


@kernel(*_DIVISIONS, broadcasts=True)
def shape_division(step: Step, input1: Array, input2: Array) -> Array:
    """Divides sizes, or takes their remainders. A division by zero gives 0."""
    step.require(input1 >= 0, "dividend-not-negative", "the dividend at {index} is {size}, below 0", size=input1)
    step.require(input2 >= 1, "divisor-positive", "the divisor at {index} is {size}, below 1", size=input2)
    return _DIVISIONS[step.name](input1, input2)


@kernel("EXP2_SHAPE")
def exp2_shape(step: Step, input: Array, MAX_LOG2_SIZE: int) -> Any:
    step.require_range(input, 0, MAX_LOG2_SIZE - 1, "exponent-range", "the exponent")
    return np.int64(1) << input


@kernel("LOG2_CEIL_SHAPE", "LOG2_FLOOR_SHAPE")
def log2_shape(step: Step, input: Ints) -> Array:
    """Takes the logarithm of each size, rounded up or down. A size below 1 gives 0."""
    step.require(np.array(input) >= 1, "input-positive", "the input at {index} is {size}, below 1", size=input)
    sizes = [max(size, 1) for size in input]
    if step.name == "LOG2_CEIL_SHAPE":
        return np.array([(size - 1).bit_length() for size in sizes], np.int64)
    return np.array([size.bit_length() - 1 for size in sizes], np.int64)


@kernel("CONCAT_SHAPE")
def concat_shape(step: Step, input: list[Array]) -> Array:
    step.reserve([sum(array.size for array in input)])
    return np.concatenate([np.zeros(0, np.int64), *input])


@kernel("SLICE_SHAPE")
def slice_shape(step: Step, input: Array, start: Ints, size: Ints) -> Array:
    return slice_tensor(step, input, start, size)


@kernel("ASSERT_EQUAL_SHAPE")
def assert_equal_shape(step: Step, input1: Ints, input2: Ints, allow_broadcast: bool) -> list[Array]:
    pairs = zip(input1, input2, strict=False)
    agree = len(input1) == len(input2) and all(a == b or (allow_broadcast and 1 in (a, b)) for a, b in pairs)
    if not agree:
        raise ValueError(f"the shapes {list(input1)} and {list(input2)} differ")
    return []

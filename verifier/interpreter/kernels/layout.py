"""Operators that make or move elements without computing on them."""

from __future__ import annotations

from typing import Any

import numpy as np

from ...graph.constants import Constant
from ..step import Step
from ..tensors import Array, convert, is_integer, to_array
from .registry import Ints, Number, kernel


@kernel("CONST", "CONST_SHAPE")
def constant(step: Step, values: Constant) -> Array:
    type = step.result_type
    if type.size == 0:
        # MLIR writes the shape of a scalar with one number that means nothing.
        return np.zeros(type.static_shape)
    step.reserve([values.type.size or 0])
    array = to_array(values)
    return array.reshape(type.static_shape) if type.size == array.size else array


@kernel("IDENTITY")
def identity(step: Step, input1: Array) -> Array:
    return input1


@kernel("CONCAT")
def concat(step: Step, input1: list[Array], axis: int) -> Array:
    """Joins tensors along an axis. TOSA 0.80 also joins scalars, into a tensor of rank 1."""
    step.reserve([sum(array.size for array in input1)])
    return np.concatenate([np.atleast_1d(array) for array in input1], axis)


@kernel("PAD")
def pad(step: Step, input1: Array, padding: Ints, pad_const: Array | None = None, input_zp: Number = 0) -> Array:
    """Pads a tensor, or crops it where the padding is negative. Without pad_const, integers take the zero point."""
    if len(padding) != 2 * input1.ndim:
        raise ValueError(f"it has {len(padding)} amounts of padding for {input1.ndim} axes")
    axes = list(zip(input1.shape, padding[::2], padding[1::2], strict=True))
    shape = [before + size + after for size, before, after in axes]
    step.reserve(shape)
    if pad_const is None:
        pad_const = np.array(input_zp if is_integer(input1) else 0)
    result = np.full(shape, convert(pad_const.reshape(()), step.element))
    kept = input1[tuple(slice(max(-before, 0), max(size + min(after, 0), 0)) for size, before, after in axes)]
    starts = (max(before, 0) for before in padding[::2])
    result[tuple(slice(start, start + size) for start, size in zip(starts, kept.shape, strict=True))] = kept
    return result


@kernel("RESHAPE")
def reshape(step: Step, input1: Array, shape: Ints) -> Array:
    """Reshapes a tensor. A negative size is taken from the result's type, or inferred from the other sizes."""
    declared = step.result_type.shape
    if declared is not None and len(declared) == len(shape) and sum(size < 0 for size in shape) > 1:
        shape = tuple(known if size < 0 and known else size for size, known in zip(shape, declared, strict=True))
    return input1.reshape([max(size, -1) for size in shape])


@kernel("REVERSE")
def reverse(step: Step, input1: Array, axis: int) -> Array:
    return np.flip(input1, axis)


@kernel("SLICE")
def slice_tensor(step: Step, input1: Array, start: Ints, size: Ints) -> Array:
    """Takes a slice. A size of -1 runs to the end of its axis."""
    if not len(start) == len(size) == input1.ndim:
        raise ValueError(f"it has {len(start)} starts and {len(size)} sizes for {input1.ndim} axes")
    slices = []
    for first, count, available in zip(start, size, input1.shape, strict=True):
        stop = available if count == -1 else first + count
        if not 0 <= first <= stop <= available:
            raise ValueError(f"the start {list(start)} and size {list(size)} reach outside the input")
        slices.append(slice(first, stop))
    return input1[tuple(slices)]


@kernel("TILE")
def tile(step: Step, input1: Array, multiples: Ints) -> Array:
    """Repeats a tensor. MLIR writes an unknown multiple as -1, which is worked out from the result's type."""
    declared = step.result_type.shape or (None,) * len(multiples)
    if not len(multiples) == len(declared) == input1.ndim:
        raise ValueError(f"it has {len(multiples)} multiples for {input1.ndim} axes")
    axes = zip(multiples, input1.shape, declared, strict=True)
    multiples = tuple(known // size if count == -1 and known else count for count, size, known in axes)
    step.reserve([count * size for count, size in zip(multiples, input1.shape, strict=True)])
    return np.tile(input1, multiples)


@kernel("TRANSPOSE")
def transpose(step: Step, input1: Array, perms: Ints) -> Array:
    return input1.transpose(perms)


def _rows(step: Step, values: Array, indices: Array, row_count: int = 1) -> Array:
    """Checks indices into the rows of `values`. A negative one counts from the end, as in the frameworks."""
    if values.ndim != 3 or indices.ndim != 2 or indices.dtype.kind not in "iu":
        raise ValueError("it needs values of rank 3 and integer indices of rank 2")
    indices = indices.astype(np.int64)
    step.require_range(indices, 0, values.shape[1] - row_count, "index-in-range", "the index")
    return np.where(indices < 0, indices + values.shape[1], indices)


@kernel("GATHER", "ROW_GATHER")
def gather(step: Step, values: Array, indices: Array, row_count: Number = 1) -> Any:
    """Reads rows by their indices. An index that is past either end reads the row at that end."""
    rows = _rows(step, values, indices, row_count)
    step.reserve((max(len(values), len(rows)), rows.shape[1], row_count, values.shape[2]))
    rows = (rows[..., None] + np.arange(row_count)).reshape(len(rows), rows.shape[1] * row_count)
    return values[np.arange(len(values))[:, None], np.clip(rows, 0, values.shape[1] - 1)]


@kernel("SCATTER")
def scatter(step: Step, values_in: Array, indices: Array, input: Array) -> Array:
    """Writes rows by their indices. An index that is out of range writes nothing. Of repeated ones, the last wins."""
    rows = _rows(step, values_in, indices)
    if input.shape[:2] != rows.shape or len(rows) != len(values_in):
        raise ValueError("its indices do not match its other operands")
    # A stable sort puts the uses of one row side by side, in the order in which they are written.
    order = np.argsort(rows, axis=1, kind="stable")
    ordered = np.take_along_axis(rows, order, 1)
    is_last = np.ones(rows.shape, bool)
    np.put_along_axis(is_last, order[:, :-1], ordered[:, :-1] != ordered[:, 1:], 1)
    step.require(is_last, "duplicate-index", "the index at {index} is {row}, which comes again", row=indices)
    batches, columns = np.nonzero(is_last & (rows >= 0) & (rows < values_in.shape[1]))
    result = values_in.copy()
    result[batches, rows[batches, columns]] = input[batches, columns]
    return result

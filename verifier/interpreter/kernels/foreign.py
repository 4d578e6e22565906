"""The operators of other dialects that exporters leave in a graph.

The MLIR reader does not know their custom syntax, and takes the last type written for the result's. So a kernel uses
the result's type only where that guess is right.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from ...graph import dtypes
from ...graph.constants import Constant
from ...graph.model import Scalar
from ...graph.sparsity import expanded
from ...graph.types import Quantization
from ..step import Step
from ..tensors import Array, as_unsigned, convert, dtype_of, fits_shape, is_integer
from . import layout
from .registry import FOREIGN_KERNELS

_ARITHMETIC: dict[str, Callable[[Array, Array], Any]] = {
    "arith.addi": np.add,
    "arith.subi": np.subtract,
    "arith.muli": np.multiply,
    "arith.maxsi": np.maximum,
    "arith.minsi": np.minimum,
}
_DIVISIONS: dict[str, Callable[[Array, Array], Any]] = {
    "arith.divsi": lambda a, b: (a - np.fmod(a, b)) // b,
    "arith.divui": lambda a, b: as_unsigned(a) // as_unsigned(b),
    "arith.floordivsi": np.floor_divide,
    "arith.ceildivsi": lambda a, b: -(-a // b),
    "arith.remsi": np.fmod,
    "arith.remui": lambda a, b: as_unsigned(a) % as_unsigned(b),
}


def constant(step: Step) -> Array:
    value = step.operator.attributes.get("value")
    if isinstance(value, Constant):
        return convert(layout.constant(step, value), step.element)
    if isinstance(value, Scalar):
        return convert(np.array(value.value), value.element)
    if isinstance(value, bool | int | float):
        return np.array(value)
    raise ValueError("its value is not a number or a tensor of numbers")


def sparse_constant(step: Step) -> Array:
    """Expands TFLite's sparse constant from its compressed data. Its `value` is only a placeholder of zeros."""
    attributes = step.operator.attributes
    stored = attributes.get("compressed_data")
    dense = expanded(stored, str(attributes.get("s_param")), step.result_type) if isinstance(stored, Constant) else None
    if dense is None:
        raise ValueError("its compressed data do not fit its sparsity parameters")
    return convert(layout.constant(step, dense), step.element)


def reinterpret(step: Step, operand: Array) -> Array:
    """Converts an operand to the result's type, where the two differ only in width, sign or dynamic sizes."""
    dtype, type = dtype_of(step.element), step.result_type
    are_alike = operand.dtype == dtype or (is_integer(operand) and dtype.kind in "iu")
    if not are_alike or not fits_shape(operand.shape, type):
        raise ValueError(f"an array of {operand.dtype} cannot become {type}")
    return convert(operand, step.element)


def arithmetic(step: Step, a: Array, b: Array) -> Any:
    step.reserve(np.broadcast_shapes(a.shape, b.shape))
    if step.name in _DIVISIONS:
        step.require(b != 0, "division-by-zero", "the divisor is 0")
    return np.asarray((_ARITHMETIC | _DIVISIONS)[step.name](a, b)).astype(a.dtype)


def dim(step: Step, source: Array, index: Array) -> Array:
    return np.array(source.shape[index.item()], np.int64)


def extract(step: Step, source: Array, *indices: Array) -> Any:
    return source[tuple(index.item() for index in indices)]


def from_elements(step: Step, *elements: Array) -> Array:
    return np.array(elements, dtype_of(step.element)).reshape([size or 0 for size in step.result_type.shape or ()])


def reshape(step: Step, source: Array, shape: Array) -> Array:
    return source.reshape(shape.tolist())


def regroup(step: Step, source: Array, *dynamic_sizes: Array) -> Array:
    """Reshapes to the result's type. Operands give its dynamic sizes in order; without them, one size is inferred."""
    given = (size.item() for size in dynamic_sizes)
    return source.reshape([next(given, -1) if size is None else size for size in step.result_type.shape or ()])


def _scale_and_zero_point(quantization: Quantization, rank: int) -> tuple[Array, Array]:
    if not quantization.scales:
        raise ValueError("its quantised type has no scale")
    if quantization.blocks is not None:
        raise ValueError("its quantised type has a scale for each block")
    shape = [-1 if axis == quantization.axis else 1 for axis in range(rank)]
    return np.reshape(quantization.scales, shape), np.reshape(quantization.zero_points, shape)


def requantize(step: Step, operand: Array) -> Array:
    """Converts between real and quantised values as LLVM folds it: in float64, with halves away from zero."""
    source, result = step.operator.operands[0].type, step.result_type.quantization
    real = operand.astype(np.float64)
    if source and source.quantization:
        scale, zero_point = _scale_and_zero_point(source.quantization, operand.ndim)
        real = (real - zero_point) * scale
    if result:
        scale, zero_point = _scale_and_zero_point(result, operand.ndim)
        least, greatest = result.bounds or dtypes.integer_range(result.storage) or (0, 0)
        scaled = np.clip(real / scale + zero_point, least, greatest)
        whole = np.trunc(scaled)
        real = whole + np.sign(scaled) * (np.abs(scaled - whole) >= 0.5)
    return convert(np.asarray(real), step.element)


FOREIGN_KERNELS.update(
    {
        **dict.fromkeys(["arith.constant", "tfl.pseudo_const", "tfl.pseudo_qconst"], constant),
        **dict.fromkeys([*_ARITHMETIC, *_DIVISIONS], arithmetic),
        **dict.fromkeys(["arith.index_cast", "arith.extsi", "arith.trunci"], reinterpret),
        **dict.fromkeys(["builtin.unrealized_conversion_cast", "quant.scast", "tensor.cast"], reinterpret),
        **dict.fromkeys(["quant.qcast", "quant.dcast", "tfl.quantize", "tfl.dequantize"], requantize),
        **dict.fromkeys(["tensor.collapse_shape", "tensor.expand_shape"], regroup),
        **dict.fromkeys(["tfl.pseudo_sparse_const", "tfl.pseudo_sparse_qconst"], sparse_constant),
        "tfl.densify": reinterpret,
        "tensor.dim": dim,
        "tensor.extract": extract,
        "tensor.from_elements": from_elements,
        "tensor.reshape": reshape,
    }
)

"""The operators of other dialects that exporters leave in a graph.

The MLIR reader knows few of their custom forms, and takes the last type written for the result's. So a kernel uses
the result's type only where that guess is right.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ...graph import dtypes
from ...graph.constants import Constant
from ...graph.model import Scalar
from ...graph.sparsity import expanded
from ..step import Step
from ..tensors import Array, as_numbers, as_unsigned, convert, dequantized, dtype_of, fits_shape, is_integer, quantized
from . import layout
from .registry import FOREIGN_KERNELS

# Integers wrap, since the result is converted to the operands' type.
_ARITHMETIC: dict[str, Callable[..., Any]] = {
    **dict.fromkeys(["arith.addf", "arith.addi"], np.add),
    **dict.fromkeys(["arith.subf", "arith.subi"], np.subtract),
    **dict.fromkeys(["arith.mulf", "arith.muli"], np.multiply),
    **dict.fromkeys(["arith.maxf", "arith.maximumf", "arith.maxsi"], np.maximum),
    **dict.fromkeys(["arith.minf", "arith.minimumf", "arith.minsi"], np.minimum),
    **dict.fromkeys(["math.abs", "math.absf", "math.absi"], np.abs),
    **{
        f"math.{name}": getattr(np, name)
        for name in ["ceil", "cos", "exp", "floor", "isnan", "log", "sin", "sqrt", "tanh", "trunc"]
    },
    **{f"arith.{name}i": getattr(np, f"bitwise_{name}") for name in ("and", "or", "xor")},
    "arith.divf": np.divide,
    "arith.negf": np.negative,
    # Of two zeros, these may give either.
    "arith.maxnumf": lambda a, b: np.where(a == b, a, np.fmax(a, b)),
    "arith.minnumf": lambda a, b: np.where(a == b, b, np.fmin(a, b)),
    "arith.maxui": lambda a, b: np.maximum(as_unsigned(a), as_unsigned(b)),
    "arith.minui": lambda a, b: np.minimum(as_unsigned(a), as_unsigned(b)),
    "arith.select": np.where,
    "arith.shli": np.left_shift,
    "arith.shrsi": np.right_shift,
    "arith.shrui": lambda a, b: as_unsigned(a) >> as_unsigned(b),
    "math.clampf": lambda value, least, greatest: np.maximum(np.minimum(value, greatest), least),
    "math.ctlz": lambda a: 8 * a.itemsize - sum((as_unsigned(a) >> bit != 0) * 1 for bit in range(8 * a.itemsize)),
    "math.erf": np.vectorize(math.erf, otypes=[float]),
    "math.powf": np.power,
    "math.rsqrt": lambda a: 1 / np.sqrt(a),
}
_DIVISIONS: dict[str, Callable[[Array, Array], Any]] = {
    "arith.divsi": lambda a, b: (a - np.fmod(a, b)) // b,
    "arith.divui": lambda a, b: as_unsigned(a) // as_unsigned(b),
    "arith.floordivsi": np.floor_divide,
    "arith.ceildivsi": lambda a, b: -(-a // b),
    "arith.remsi": np.fmod,
    "arith.remui": lambda a, b: as_unsigned(a) % as_unsigned(b),
}

# By a predicate's number, where it holds: the first operand is less, equal or greater, or the two are unordered.
_INTEGER_PREDICATES = ("=", "<>", "<", "<=", ">", ">=", "<", "<=", ">", ">=")
_FLOAT_PREDICATES = ("", "=", ">", ">=", "<", "<=", "<>", "<=>", "?=", "?>", "?>=", "?<", "?<=", "?<>", "?", "?<=>")
_FIRST_UNSIGNED_PREDICATE = 6
_TRANSPOSES = ("", "_transpose_a", "_transpose_b")


def _attribute(step: Step, name: str, default: Any = None) -> Any:
    value = step.operator.attributes.get(name, default)
    return value.value if isinstance(value, Scalar) else value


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


def arithmetic(step: Step, *operands: Array) -> Array:
    step.reserve(np.broadcast_shapes(*(operand.shape for operand in operands)))
    if step.name in _DIVISIONS:
        step.require(operands[1] != 0, "division-by-zero", "the divisor is 0")
    if step.name.startswith("arith.sh"):
        step.require_range(operands[1], 0, 8 * operands[0].itemsize - 1, "shift-amount", "the shift amount")
    result = np.asarray((_ARITHMETIC | _DIVISIONS)[step.name](*map(as_numbers, operands)))
    return result if result.dtype == bool else result.astype(operands[-1].dtype)


def compare(step: Step, a: Array, b: Array) -> Any:
    predicate, is_float = _attribute(step, "predicate"), step.name == "arith.cmpf"
    read = as_unsigned if not is_float and predicate >= _FIRST_UNSIGNED_PREDICATE else _as_signed
    a, b, holds = read(a), read(b), (_FLOAT_PREDICATES if is_float else _INTEGER_PREDICATES)[predicate]
    return np.select([a < b, a == b, a > b], [sign in holds for sign in "<=>"], "?" in holds)


def _as_signed(operand: Array) -> Array:
    """Returns numbers to compute with. A set bit that is read as signed is -1."""
    return -operand.astype(np.int8) if operand.dtype == bool else as_numbers(operand)


def cast(step: Step, operand: Array) -> Array:
    numbers = as_unsigned(operand) if step.name in ("arith.extui", "arith.uitofp") else _as_signed(operand)
    if step.name.startswith("arith.fpto"):
        element = step.element if step.name == "arith.fptosi" else f"u{step.element}"
        (least, greatest), numbers = dtypes.integer_range(element) or (0, 1), np.trunc(numbers).astype(np.float64)
        step.require((numbers >= least) & (numbers < greatest + 1), "overflow", f"the number does not fit {element}")
        numbers = convert(np.asarray(numbers), element)
    return convert(np.asarray(numbers & 1 if step.element == "bool" else numbers), step.element)


def _window(step: Step) -> tuple[slice, ...]:
    parts = zip(*(_attribute(step, f"static_{name}") for name in ("offsets", "sizes", "strides")), strict=True)
    return tuple(slice(offset, offset + size * stride, stride) for offset, size, stride in parts)


def extract_slice(step: Step, source: Array) -> Array:
    return regroup(step, source[_window(step)])


def insert_slice(step: Step, source: Array, dest: Array) -> Array:
    result = dest.copy()
    result[_window(step)] = source.reshape(_attribute(step, "static_sizes"))
    return result


def filled(step: Step, scalar: Any = 0, init: Array | None = None) -> Array:
    """Gives one number throughout. The elements of `tensor.empty` are unspecified, and are 0 here."""
    if step.result_type.is_dynamic and init is None:
        raise ValueError("its sizes are not static")
    step.reserve(shape := step.result_type.static_shape if init is None else init.shape)
    return np.full(shape, scalar, dtype_of(step.element))


def matmul(step: Step, a: Array, b: Array, init: Array) -> Array:
    """Sums over the loops that the result lacks. The batch's loop comes first, then the rows, columns and terms."""
    *batch, rows, columns, terms = range(init.ndim + 1)
    left, right = [rows, terms][:: -1 if "_a" in step.name else 1], [terms, columns][:: -1 if "_b" in step.name else 1]
    loops = _attribute(step, "indexing_maps", (*batch, *left, *batch, *right, *batch, rows, columns))
    read = as_unsigned if "unsigned" in str(_attribute(step, "cast")) and is_integer(a) else _as_signed
    a, b = (as_numbers(convert(read(factor), step.element)) for factor in (a, b))
    product = np.einsum(a, loops[: a.ndim], b, loops[a.ndim : -init.ndim], loops[-init.ndim :])
    return convert(as_numbers(init) + product, step.element)


def relu(step: Step, operand: Array) -> Array:
    numbers, bound = as_numbers(operand), _attribute(step, "max_int" if is_integer(operand) else "max_fp")
    return convert(np.where(numbers < 0, 0, np.minimum(numbers, np.array(bound))), step.element)


def dim(step: Step, source: Array, index: Array) -> Array:
    return np.array(source.shape[index.item()], np.int64)


def extract(step: Step, source: Array, *indices: Array) -> Any:
    return source[tuple(index.item() for index in indices)]


def from_elements(step: Step, *elements: Array) -> Array:
    return np.array(elements, dtype_of(step.element)).reshape(step.result_type.static_shape)


def reshape(step: Step, source: Array, shape: Array) -> Array:
    return source.reshape(shape.tolist())


def regroup(step: Step, source: Array, *dynamic_sizes: Array) -> Array:
    """Reshapes to the result's type. Operands give its dynamic sizes in order; without them, one size is inferred."""
    given = (size.item() for size in dynamic_sizes)
    return source.reshape([next(given, -1) if size is None else size for size in step.result_type.shape or ()])


def requantize(step: Step, operand: Array) -> Array:
    """Converts between real and quantised values."""
    source, result = step.operator.operands[0].type, step.result_type.quantization
    real = dequantized(operand, source.quantization if source else None)
    return quantized(real, result) if result else convert(real, step.element)


FOREIGN_KERNELS.update(
    {
        **dict.fromkeys(["arith.constant", "tfl.pseudo_const", "tfl.pseudo_qconst"], constant),
        **dict.fromkeys([*_ARITHMETIC, *_DIVISIONS], arithmetic),
        **dict.fromkeys(["arith.cmpf", "arith.cmpi"], compare),
        **{
            f"arith.{name}": cast
            for name in ["extf", "extsi", "extui", "fptosi", "fptoui", "sitofp", "truncf", "trunci", "uitofp"]
        },
        **dict.fromkeys(["linalg.fill", "tensor.empty", "tensor.splat"], filled),
        **{f"linalg.{name}{end}": matmul for name in ("matmul", "batch_matmul") for end in _TRANSPOSES},
        **dict.fromkeys(["torch_c.from_builtin_tensor", "torch_c.to_builtin_tensor"], lambda step, operand: operand),
        **dict.fromkeys(["builtin.unrealized_conversion_cast", "quant.scast", "tensor.cast"], reinterpret),
        **dict.fromkeys(["quant.qcast", "quant.dcast", "tfl.quantize", "tfl.dequantize"], requantize),
        **dict.fromkeys(["tensor.collapse_shape", "tensor.expand_shape"], regroup),
        **dict.fromkeys(["tfl.pseudo_sparse_const", "tfl.pseudo_sparse_qconst"], sparse_constant),
        **dict.fromkeys(["arith.index_cast", "tfl.densify"], reinterpret),
        "tensor.concat": lambda step, *parts: np.concatenate(parts, _attribute(step, "dim")),
        "tensor.extract_slice": extract_slice,
        "tensor.insert_slice": insert_slice,
        "tensor.dim": dim,
        "tensor.extract": extract,
        "tensor.from_elements": from_elements,
        "tensor.reshape": reshape,
        "tosa.reluN": relu,
    }
)

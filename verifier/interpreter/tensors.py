"""Converts between constants and the arrays that the interpreter computes with.

An array has the `dtype_of` its element type. A quantised type is held as its storage type, with that type's sign. A
shape is a one-dimensional int64 array.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from ..graph import arrays, dtypes, elements
from ..graph.arrays import Array as Array
from ..graph.arrays import is_integer as is_integer
from ..graph.constants import Bytes, Constant, Packed, Sparse, Splat
from ..graph.types import Quantization, Type
from .outcomes import RunError


def dtype_of(element: str) -> np.dtype[Any]:
    """Returns the dtype that holds an element type. Raises RunError where there is none."""
    try:
        return arrays.dtype_of(element)
    except ValueError as error:
        raise RunError(str(error)) from None


def convert(array: Array, element: str) -> Array:
    """Converts as CAST does. Raises RunError for an element type that no dtype holds."""
    dtype_of(element)
    return arrays.convert(array, element)


def storage_of(type: Type) -> str:
    """Returns the element type, with its sign where a quantised type gives it one."""
    return type.quantization.storage if type.quantization else type.element


def as_numbers(array: Array) -> Array:
    """Widens the small floats to float32, which holds them exactly and which numpy computes in quickly."""
    return array if is_integer(array) or array.itemsize >= 4 else array.astype(np.float32)


def as_64_bits(array: Array) -> Array:
    if array.dtype == np.uint64:
        return array
    return array.astype(np.int64 if is_integer(array) else np.float64, copy=False)


def as_unsigned(array: Array) -> Array:
    """Reads the same bits as unsigned integers."""
    return array.view(f"u{array.itemsize}")


def dequantized(array: Array, quantization: Quantization | None) -> Array:
    """Returns the real numbers that an array stands for, in float64."""
    if quantization is None or not is_integer(array):
        return array.astype(np.float64)
    scale, zero_point = _scale_and_zero_point(quantization, array.ndim)
    return np.asarray((convert(array, quantization.storage).astype(np.float64) - zero_point) * scale)


def quantized(real: Array, quantization: Quantization) -> Array:
    """Quantises as LLVM folds it: in float64, with halves away from zero."""
    scale, zero_point = _scale_and_zero_point(quantization, real.ndim)
    least, greatest = quantization.bounds or dtypes.integer_range(quantization.storage) or (0, 0)
    scaled = np.clip(real.astype(np.float64) / scale + zero_point, least, greatest)
    whole = np.trunc(scaled)
    return convert(np.asarray(whole + np.sign(scaled) * (np.abs(scaled - whole) >= 0.5)), quantization.storage)


def _scale_and_zero_point(quantization: Quantization, rank: int) -> tuple[Array, Array]:
    if not quantization.scales:
        raise ValueError("its quantised type has no scale")
    if quantization.blocks is not None:
        raise ValueError("its quantised type has a scale for each block")
    shape = [-1 if axis == quantization.axis else 1 for axis in range(rank)]
    return np.reshape(quantization.scales, shape), np.reshape(quantization.zero_points, shape)


def usable_quantization(quantization: Quantization | None, shape: tuple[int, ...]) -> Quantization | None:
    """Returns a quantisation if it has one positive scale, or one for each channel of this shape."""
    if quantization is None or quantization.blocks is not None or not dtypes.integer_width(quantization.storage):
        return None
    count = 1 if quantization.axis is None else dict(enumerate(shape)).get(quantization.axis)
    fits = len(quantization.scales) == len(quantization.zero_points) == count
    return quantization if count and fits and all(0 < scale < np.inf for scale in quantization.scales) else None


def fits_shape(shape: tuple[int, ...], type: Type) -> bool:
    if type.shape is None or type.shape == shape:
        return True
    return len(shape) == len(type.shape) and all(b in (None, a) for a, b in zip(shape, type.shape, strict=True))


def to_array(constant: Constant) -> Array:
    """Returns a constant's elements, in an array that may be read-only. A splat takes no memory."""
    type = constant.type
    element = storage_of(type)
    dtype = dtype_of(element)
    if not constant.is_readable:
        raise RunError(f"the file does not hold the numbers of a constant {type}")
    shape = type.static_shape
    if isinstance(constant, Packed):
        return _unpack(constant, element).reshape(shape)
    if isinstance(constant, Splat):
        return np.broadcast_to(_from_numbers([constant.value], element).reshape(()), shape)
    flat = np.zeros(type.size or 0, dtype)
    if isinstance(constant, Sparse):
        stored = {index: numbers[0] for index, numbers in elements.runs(constant)}
        flat[list(stored)] = _from_numbers(list(stored.values()), element)
    else:
        for start, numbers in elements.runs(constant):
            flat[start : start + len(numbers)] = _from_numbers(numbers, element)
    return flat.reshape(shape)


def to_operand(constant: Constant, type: Type) -> Array:
    """Returns a constant's elements in the shape and the storage type of `type`, which may differ from its own."""
    if constant.type.size != type.size:
        raise RunError(f"a constant {constant.type} does not fill {type}")
    return convert(to_array(constant), storage_of(type)).reshape(type.static_shape)


def _from_numbers(numbers: Any, element: str) -> Array:
    if dtypes.is_float(element):
        return convert(np.array(numbers, np.float64), element)
    # Text may write an integer by its signed or its unsigned value.
    return convert(np.array([int(number) % (1 << 64) for number in numbers], np.uint64), element)


def _unpack(constant: Packed, element: str) -> Array:
    dtype, count, stride = dtype_of(element), constant.type.size or 0, constant.stride
    data: Array = np.frombuffer(constant.blob.read(0, constant.bytes_needed or 0), np.uint8)
    if stride % 8:
        bits = np.unpackbits(data, count=count * stride, bitorder="little").reshape(count, stride)
        data = np.packbits(bits, axis=1, bitorder="little")
    elif stride != 8 * dtype.itemsize:
        data = np.pad(data.reshape(count, stride // 8), [(0, 0), (0, dtype.itemsize)])[:, : dtype.itemsize]
    data = data.ravel()
    return data != 0 if element == "bool" else convert(data.view(dtype), element)


def to_constant(array: Array, element: str) -> Constant:
    """Returns a constant of that element type and the array's shape; a Splat where all elements have the same bits."""
    type, stride = Type(element, array.shape), arrays.stride(element)
    flat = np.ascontiguousarray(convert(array, element)).reshape(-1)
    bits = as_unsigned(flat)
    if flat.size and (bits == bits[0]).all():
        return Splat(type, as_64_bits(flat[:1]).item())
    stored = flat.view(np.uint8).reshape(flat.size, flat.itemsize)[:, : stride // 8].tobytes()
    return Packed(type, Bytes(stored), stride)

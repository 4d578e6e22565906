"""How element types are held in numpy, and conversions between constants and arrays.

An integer type is held in the narrowest dtype that has room for it, so i4 is int8 and i48 is int64. A quantised type is
held as its storage type, with that type's sign. A shape is a one-dimensional int64 array.
"""

from __future__ import annotations

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..graph import arrays, dtypes, elements
from ..graph.constants import Constant, Packed, Sparse, Splat
from ..graph.types import Type
from .outcomes import RunError

Array = NDArray[Any]

_NUMPY_NAMES = {"bool": "bool", "f64": "float64", "f32": "float32", "f16": "float16"}
_ML_DTYPES_NAMES = {
    "bf16": "bfloat16",
    "fp8e4m3": "float8_e4m3fn",
    "fp8e5m2": "float8_e5m2",
    "fp8ue8m0": "float8_e8m0fnu",
    "fp6e2m3": "float6_e2m3fn",
    "fp6e3m2": "float6_e3m2fn",
    "fp4e2m1": "float4_e2m1fn",
}
# ml_dtypes converts to these types by way of float32, which would round a wider number twice.
_ROUNDED_TWICE = ("bf16", "fp8e4m3", "fp8e5m2")


@cache
def dtype_of(element: str) -> np.dtype[Any]:
    """Returns the dtype that holds an element type. Raises RunError where there is none."""
    bits = dtypes.integer_width(element)
    if bits is not None and bits <= 64:
        size = next(size for size in (1, 2, 4, 8) if bits <= 8 * size)
        return np.dtype(f"u{size}" if element.startswith("u") else f"i{size}")
    if element in _NUMPY_NAMES:
        return np.dtype(_NUMPY_NAMES[element])
    if element not in _ML_DTYPES_NAMES:
        raise RunError(f"values of the type {element} cannot be computed")
    # ml_dtypes takes several times as long to load as numpy, and most graphs do without it.
    import ml_dtypes

    dtype: np.dtype[Any] = np.dtype(getattr(ml_dtypes, _ML_DTYPES_NAMES[element]))
    return dtype


def storage_of(type: Type) -> str:
    """Returns the element type, with its sign where a quantised type gives it one."""
    return type.quantization.storage if type.quantization else type.element


def is_integer(array: Array) -> bool:
    """Says whether an array holds integers or booleans."""
    return array.dtype.kind in "iub"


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


def convert(array: Array, element: str) -> Array:
    """Converts as CAST does: floats round once to even and saturate as integers, and integers wrap."""
    dtype, bits = dtype_of(element), dtypes.integer_width(element)
    if bits is None:
        if array.dtype == dtype:
            return array
        array = as_numbers(array)
        if element in _ROUNDED_TWICE and array.dtype != np.float32:
            array = arrays.cast(array.astype(np.int64) if array.dtype.kind == "i" else array.astype(float), element)
        return np.asarray(array).astype(dtype)
    if not is_integer(array):
        return _saturated(np.nan_to_num(np.rint(array.astype(np.float64))), element)
    spare_bits = 8 * dtype.itemsize - bits
    array = array.astype(dtype, copy=False)
    return np.asarray(array << spare_bits >> spare_bits, dtype) if spare_bits else array


def _saturated(whole: Array, element: str) -> Array:
    least, greatest = dtypes.integer_range(element) or (0, 0)
    dtype = dtype_of(element)
    # The greatest 64-bit integer is not a float64, so it cannot be reached by clipping.
    is_high = whole >= float(greatest)
    return np.where(is_high, dtype.type(greatest), np.where(is_high, 0, np.maximum(whole, float(least))).astype(dtype))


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
    shape = tuple(size or 0 for size in type.shape or ())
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
    return convert(to_array(constant), storage_of(type)).reshape([size or 0 for size in type.shape or ()])


def _from_numbers(numbers: Any, element: str) -> Array:
    with np.errstate(all="ignore"):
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


class _BytesBlob:
    def __init__(self, data: bytes) -> None:
        self._data = data
        self.size = len(data)

    def read(self, start: int, stop: int) -> bytes:
        return self._data[start:stop]


def to_constant(array: Array, element: str) -> Constant:
    """Returns a constant of that element type and the array's shape; a Splat where all elements have the same bits."""
    type, stride = Type(element, array.shape), arrays.stride(element)
    flat = np.ascontiguousarray(convert(array, element)).reshape(-1)
    bits = as_unsigned(flat)
    if flat.size and (bits == bits[0]).all():
        return Splat(type, as_64_bits(flat[:1]).item())
    stored = flat.view(np.uint8).reshape(flat.size, flat.itemsize)[:, : stride // 8]
    return Packed(type, _BytesBlob(stored.tobytes()), stride)

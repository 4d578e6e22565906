"""Converts numpy arrays between element types, and reads and writes constants as arrays.

A constant is handled in pieces of bounded size, whose floats are float64 and whose integers and booleans are int64.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import dtypes, elements
from .constants import Blob, ComputedBlob, Constant, Listed, Packed, Sparse, Splat, blob_pieces
from .types import Type

Array = NDArray[Any]
Mapping = Callable[[Array, int], Array]
"""A function from a piece of a constant, and the flat index of its first element, to the new numbers."""

_PIECE_ELEMENTS = 1 << 16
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


@cache
def dtype_of(element: str) -> np.dtype[Any]:
    """Returns the narrowest dtype that holds an element type, as int64 does i48. Raises ValueError if none does."""
    bits = dtypes.integer_width(element)
    if bits is not None and bits <= 64:
        size = next(size for size in (1, 2, 4, 8) if bits <= 8 * size)
        return np.dtype(f"u{size}" if element.startswith("u") else f"i{size}")
    if element in _NUMPY_NAMES:
        return np.dtype(_NUMPY_NAMES[element])
    if element not in _ML_DTYPES_NAMES:
        raise ValueError(f"values of the type {element} cannot be computed")
    # ml_dtypes takes several times as long to load as numpy, and most graphs do without it.
    import ml_dtypes

    dtype: np.dtype[Any] = np.dtype(getattr(ml_dtypes, _ML_DTYPES_NAMES[element]))
    return dtype


def is_integer(array: Array) -> bool:
    """Says whether an array holds integers or booleans."""
    return array.dtype.kind in "iub"


def convert(array: Array, element: str) -> Array:
    """Converts as CAST does: a float rounds once, to even, and saturates as an integer, and an integer wraps."""
    dtype, bits = dtype_of(element), dtypes.integer_width(element)
    with np.errstate(all="ignore"):
        if bits is None:
            needs_float32 = element in _ML_DTYPES_NAMES and array.dtype != dtype
            return np.asarray(_rounded_to_odd(array) if needs_float32 else array).astype(dtype, copy=False)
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


def _rounded_to_odd(array: Array) -> Array:
    """Converts to float32 by truncating, and sets the last bit of each inexact result.

    ml_dtypes converts by way of float32. After this rounding, its own gives what a single rounding would.
    """
    if array.itemsize < 4 or array.dtype == np.float32:
        return array.astype(np.float32, copy=False)
    if is_integer(array) and array.itemsize == 8:
        # The same rounding first takes a large integer to the 53 bits of float64.
        array = np.where(np.abs(array) >> 53 == 0, array, (array >> 11 | (array & 0x7FF != 0)) << 11)
    exact = array.astype(np.float64, copy=False)
    nearest = exact.astype(np.float32)
    truncated = nearest.view(np.int32) - (np.abs(nearest) > np.abs(exact))
    return np.asarray(truncated | (nearest != exact)).view(np.float32)


def _piece_dtype(element: str) -> type:
    element = dtypes.unscaled(element)
    return np.float64 if dtypes.is_float(element) or element == "mxint8" else np.int64


def convert_piece(piece: Array, element: str) -> Array:
    """Converts a piece of a constant as CAST does. The result is float64 or int64 again."""
    return convert(piece, element).astype(_piece_dtype(element), copy=False)


def stride(element: str) -> int:
    """Returns the bits that `encode` writes for one element, rounded up to whole bytes."""
    return -(-(dtypes.width(element) or 8) // 8) * 8


def pieces(constant: Constant) -> Iterator[Array]:
    """Yields a readable constant's stored numbers: one for a splat, and only those listed for a sparse one."""
    if isinstance(constant, Sparse):
        yield from pieces(constant.values)
    elif isinstance(constant, Packed) and constant.stride % 8 == 0:
        size = constant.type.size or 0
        for start in range(0, size, _PIECE_ELEMENTS):
            yield _unpacked(constant, start, min(start + _PIECE_ELEMENTS, size))
    else:
        yield from (np.array(run, _piece_dtype(constant.type.element)) for _, run in elements.runs(constant))


def _unpacked(constant: Packed, start: int, stop: int) -> Array:
    element = constant.type.element
    first, skipped = divmod(start * constant.stride, 8)
    data = constant.blob.read(first, -(-stop * constant.stride // 8))
    if element not in dtypes.STRUCT_CODES:
        decoded = dtypes.decode(element, data, constant.stride)
        return np.array(decoded[skipped // constant.stride :][: stop - start], _piece_dtype(element))
    with np.errstate(invalid="ignore"):
        return np.frombuffer(data, "<" + dtypes.STRUCT_CODES[element]).astype(_piece_dtype(element))


def encode(element: str, array: Array) -> bytes:
    """Returns numbers as little-endian bytes. A float is rounded to the type; a block's scale is not applied."""
    element = dtypes.unscaled(element)
    if element == "bf16":
        # ml_dtypes would drop a NaN's payload, which the upper half of a float32 keeps.
        rounded = np.where(np.isnan(array), array, convert_piece(array, element))
        return convert(rounded, "f32").view("<u2")[1::2].tobytes()
    if dtypes.is_float(element):
        return convert(array, element).tobytes()
    if element == "mxint8":
        array = np.rint(array * 64)
    return array.astype("<i8").view(np.uint8).reshape(-1, 8)[:, : stride(element) // 8].tobytes()


def packed_pieces(constant: Constant, bits: int) -> Iterator[bytes]:
    """Yields a readable constant's bytes at `bits` for each element. Within a byte, low bits come first."""
    spare: Array = np.empty(0, np.uint8)
    for piece in _encoded_pieces(constant):
        if bits % 8 == 0:
            yield piece
            continue
        each = np.unpackbits(np.frombuffer(piece, np.uint8)[:, None], axis=1, count=bits, bitorder="little")
        flat = np.concatenate([spare, each.ravel()])
        whole = len(flat) - len(flat) % 8
        yield np.packbits(flat[:whole], bitorder="little").tobytes()
        spare = flat[whole:]
    yield np.packbits(spare, bitorder="little").tobytes()


def _encoded_pieces(constant: Constant) -> Iterator[bytes]:
    """Yields a readable constant's bytes, with each element padded to whole bytes."""
    element, size = constant.type.element, constant.type.size or 0
    if isinstance(constant, Splat | Sparse) and size:
        constant = dense(constant)
    if isinstance(constant, Packed) and constant.stride == stride(element):
        yield from blob_pieces(constant.blob, constant.bytes_needed or 0)
    elif size:
        yield from (encode(element, piece) for piece in pieces(constant))


def _computed(type: Type, compute: Callable[[int, int], Array], source: Blob | None = None) -> Packed:
    """Returns a lazy constant, which calls `compute(start, stop)` for each range of elements that is read."""
    element, bits = type.element, stride(type.element)
    blob = ComputedBlob(type.size or 0, bits // 8, lambda start, stop: encode(element, compute(start, stop)), source)
    return Packed(type, blob, bits)


def mapped(constant: Constant, element: str, mapping: Mapping) -> Constant:
    """Applies `mapping` lazily to a readable constant, and keeps its form. If sparse, zero must map to zero."""
    type = Type(element, constant.type.shape)
    if isinstance(constant, Sparse):
        return Sparse(type, constant.indices, mapped(constant.values, element, mapping))
    if isinstance(constant, Splat):
        return Splat(type, mapping(next(pieces(constant)), 0).item())
    if isinstance(constant, Packed):
        return _computed(type, lambda start, stop: mapping(_unpacked(constant, start, stop), start), constant.blob)

    def read() -> Iterator[list[dtypes.Number]]:
        start = 0
        for piece in pieces(constant):
            yield mapping(piece, start).tolist()
            start += len(piece)

    return Listed(type, constant.written_shape if isinstance(constant, Listed) else (), read)


def dense(constant: Splat | Sparse) -> Packed:
    """Expands a splat or sparse constant lazily to a packed one."""
    dtype = _piece_dtype(constant.type.element)
    stored = sorted((index, run[0]) for index, run in elements.runs(constant))
    indices = np.array([index for index, _ in stored], np.int64)
    values: Array = np.array([number for _, number in stored], dtype)

    def compute(start: int, stop: int) -> Array:
        array: Array = np.full(stop - start, values[0] if isinstance(constant, Splat) else 0, dtype)
        first, last = np.searchsorted(indices, (start, stop))
        array[indices[first:last] - start] = values[first:last]
        return array

    return _computed(constant.type, compute)

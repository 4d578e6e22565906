"""The types and constant data of tensor and shape records."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from struct import pack

from ...errors import UnreadableError
from ...graph.constants import Blob, Bytes, Constant, Packed
from ...graph.dtypes import Number, width
from ...graph.types import Type, shape_from_sizes, shape_type
from ..io.limits import MAX_RANK
from ..io.sharing import SharedData
from .records import Record
from .schema import DATA_ALIGNMENT, DTYPES

Outside = Callable[[int, int], Blob] | None
"""Finds data that follows the flatbuffer, by offset and size. None for JSON, which cannot hold such data."""

_MOST_REPEATED_BYTES = 1 << 18
_ELEMENTS = {dtype: element for element, dtype in DTYPES.items()}

NO_DATA = Bytes(b"")


def element_name(dtype: str) -> str:
    # Capitals keep a misspelling such as `f32` from passing for the graph model's own name.
    return _ELEMENTS.get(dtype) or (f"UNKNOWN_{dtype}" if dtype.isdecimal() else dtype.upper())


class Tensors:
    def __init__(self, outside: Outside, file_size: int) -> None:
        self._data = SharedData(file_size)
        self._outside = outside
        self._types: dict[object, Type] = {}

    def tensor_type(self, tensor: Record) -> Type:
        get = tensor.get
        key = (get("type"), get("shape"), get("is_unranked"), get("scale_type"), get("block_shape"))
        type = self._types.get(key)
        if type is None:
            type = self._types[key] = _tensor_type(tensor)
        return type

    def shape_type(self, shape: Record) -> Type:
        return shape_type(shape.get("rank", 0))

    def constant(self, record: Record, type: Type) -> Constant | None:
        """Returns the constant that a record holds, or None where it has no data."""
        get = record.get
        if not (get("data", NO_DATA).size or get("offset") or get("scale_data", NO_DATA).size or get("scale_offset")):
            return None
        blob = self._blob(record, "data", "offset", "size")
        scale_blob = self._blob(record, "scale_data", "scale_offset", "scale_size")
        if blob is None or scale_blob is None:
            return Constant(type)
        if blob.size > DATA_ALIGNMENT and type.shape == (1,):
            blob = _without_repeats(blob, stride_of(type.element) // 8)
        block = _block_length(record)
        if not block or not type.shape:
            return self._data.shared(packed(type, blob))
        *outer, last = type.shape
        scale_shape = (*outer, None if last is None else -(-last // block))
        scale_type = Type(element_name(record.get("scale_type", "UNKNOWN")), scale_shape)
        return self._data.shared(packed(type, blob, packed(scale_type, scale_blob)))

    def _blob(self, record: Record, data: str, offset: str, size: str) -> Blob | None:
        # A writer puts 1 in an offset that it has yet to fill in.
        if record.get(offset, 0) > 1:
            return self._outside(record[offset], record.get(size, 0)) if self._outside else None
        blob: Blob = record.get(data, NO_DATA)
        return blob


def stride_of(element: str) -> int:
    """Returns the bits from one element to the next: a byte for a bool, and its own width for every other type."""
    return 8 if element == "bool" else width(element) or 8


def _without_repeats(blob: Blob, element_bytes: int) -> Blob:
    """Keeps one element of data that only repeats it.

    ExecuTorch stores a zero point of one element once for each channel. Every reader takes the first.
    """
    if not element_bytes or blob.size > _MOST_REPEATED_BYTES:
        return blob
    data = blob.read(0, blob.size)
    first = data[:element_bytes]
    unpadded = data[: -DATA_ALIGNMENT + 1] + data[-DATA_ALIGNMENT + 1 :].rstrip(b"\0")
    return Bytes(first) if (first * (len(data) // element_bytes + 1)).startswith(unpadded) else blob


def packed(type: Type, blob: Blob, scales: Packed | None = None) -> Packed:
    return Packed(type, blob, stride_of(type.element), DATA_ALIGNMENT, scales)


def shape_constant(sizes: Sequence[Number]) -> Packed:
    return packed(shape_type(len(sizes)), Bytes(pack(f"<{len(sizes)}q", *sizes)))


def _block_length(tensor: Record) -> int:
    digits = tensor.get("block_shape", "").removeprefix("BLOCK_SHAPE_")
    return int(digits) if digits.isdecimal() and len(digits) <= 10 else 0


def _tensor_type(tensor: Record) -> Type:
    sizes = tensor.get("shape", ())
    if len(sizes) > MAX_RANK:
        raise UnreadableError(f"a tensor has rank {len(sizes):,}, and ranks up to {MAX_RANK} are read")
    shape = None if tensor.get("is_unranked") else shape_from_sizes(sizes)
    element = element_name(tensor.get("type", "UNKNOWN"))
    scale = tensor.get("scale_type", "UNKNOWN")
    if scale != "UNKNOWN" or tensor.get("block_shape", "UNKNOWN") != "UNKNOWN":
        element = f"bs{_block_length(tensor)}_{element_name(scale)}_{element}"
    if element == "index" and shape is not None and len(shape) <= 1:
        return Type(element, shape or (0,), "shape")
    return Type(element, shape)

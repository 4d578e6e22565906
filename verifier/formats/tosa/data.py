"""The bytes of constants as the format stores them, made a piece at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from ...errors import UnwritableError
from ...graph import dtypes, elements
from ...graph.constants import Blob, Constant, Packed, Sparse, Splat
from .tensors import padded_size, stride_of

_PIECE_BYTES = 1 << 18
# A few characters of MLIR can ask for a splat that would fill the disk.
_MOST_EXPANDED_BYTES = 1 << 32


class Data(NamedTuple):
    """Bytes that are read or computed as they are written."""

    size: int
    pieces: Callable[[], Iterator[bytes]]


def constant_data(constant: Constant) -> Data:
    """Returns every element of a constant. Raises UnwritableError where its numbers are not what its type says."""
    stride = stride_of(constant.type.element)
    size = -(-(constant.type.size or 0) * stride // 8)
    if not constant.is_readable:
        raise UnwritableError("its weights are missing from the file, or do not fill its shape")
    if isinstance(constant, Packed):
        if constant.alignment == 1 and constant.blob.size != constant.bytes_needed:
            raise UnwritableError("it has more data than its shape holds")
        if constant.alignment > 1 and constant.blob.size > padded_size(size):
            # More than padding stays, and so does the warning that it draws.
            size = constant.blob.size
        if constant.stride == stride:
            return Data(size, partial(_blob_pieces, constant.blob, size))
    else:
        _refuse_out_of_range(constant)
    if isinstance(constant, Splat | Sparse) and size > _MOST_EXPANDED_BYTES:
        raise UnwritableError(f"the format stores every element, which would take {size:,} bytes")
    from ...graph import arrays

    return Data(size, partial(arrays.packed_pieces, constant, stride))


def _refuse_out_of_range(constant: Constant) -> None:
    """Refuses an integer that is no signed or unsigned value of its type, since it would wrap around unnoticed."""
    if limits := dtypes.integer_range(constant.type.element):
        for _, number in elements.written_extremes(constant, None):
            if not limits[0] <= number <= 2 * limits[1] + 1:
                raise UnwritableError(f"it holds {number}, which is no {constant.type.element}")


def _blob_pieces(blob: Blob, size: int) -> Iterator[bytes]:
    for start in range(0, size, _PIECE_BYTES):
        yield blob.read(start, min(start + _PIECE_BYTES, size))

"""The bytes of constants as the format stores them, made a piece at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from ...graph.constants import Constant, Packed, blob_pieces
from .tensors import stride_of


class Data(NamedTuple):
    """Bytes that are read or computed as they are written."""

    size: int
    pieces: Callable[[], Iterator[bytes]]


def constant_data(constant: Constant) -> Data:
    """Returns every element of a readable constant."""
    stride = stride_of(constant.type.element)
    size = -(-(constant.type.size or 0) * stride // 8)
    if isinstance(constant, Packed):
        padded_size = -(-max(size, 1) // constant.alignment) * constant.alignment
        if constant.alignment > 1 and constant.blob.size > padded_size:
            # Data beyond the padding is kept, so that constant/data-too-long is still reported.
            size = constant.blob.size
        if constant.stride == stride:
            return Data(size, partial(blob_pieces, constant.blob, size))
    from ...graph import arrays

    return Data(size, partial(arrays.packed_pieces, constant, stride))

"""Reads block-scaled literals, whose scales are written inside their type."""

from __future__ import annotations

import re
from functools import cached_property

from ....graph import dtypes
from ....graph.constants import Constant, Listed, Packed, Splat
from ....graph.types import Type


class _Encoded:
    """A blob that encodes a constant at one byte for each element, when it is first read."""

    def __init__(self, constant: Constant) -> None:
        self._constant = constant
        self.size = constant.type.size or 0

    @cached_property
    def _data(self) -> bytes:
        from ....graph import arrays

        return b"".join(arrays.encode(self._constant.type.element, piece) for piece in arrays.pieces(self._constant))

    def read(self, start: int, stop: int) -> bytes:
        if isinstance(self._constant, Splat):
            return self._data * (min(stop, self.size) - start)
        return self._data[start:stop]


def with_scales(constant: Constant, written_type: str) -> Constant:
    """Returns a block-scaled constant with the scales that its type lists, and any other constant as it is."""
    type = constant.type
    if not type.element.startswith("bs"):
        return constant
    form = re.fullmatch(r"bs([1-9][0-9]{0,8})_(\w+)_\w+", type.element)
    if not form or not type.shape or not constant.is_readable or (dtypes.width(type.element) or 0) > 8:
        return constant
    listed = re.search(r"\{([^{}]*)\}", written_type)
    if not listed or not isinstance(constant, Listed | Packed | Splat) or dtypes.width(form[2]) != 8:
        return constant
    numerals = re.findall(r"[0-9]+(?:\.[0-9]*(?:[eE][-+]?[0-9]+)?)?", listed[1])
    scales = [float(numeral) for numeral in numerals]
    shape = (*(size or 0 for size in type.shape[:-1]), -(-(type.shape[-1] or 0) // int(form[1])))
    scale_type = Type(form[2], shape)
    if len(scales) != scale_type.size:
        return constant
    blob = constant.blob if isinstance(constant, Packed) else _Encoded(constant)
    return Packed(type, blob, 8, scales=Packed(scale_type, _Encoded(Listed(scale_type, shape, lambda: [scales])), 8))

"""Finds constants that share their bytes in a file, so that those bytes are scanned once."""

from __future__ import annotations

from collections.abc import Hashable

from ...errors import UnreadableError
from ...graph.constants import Blob, Memo, Packed
from .limits import MAX_DATA_PER_FILE_BYTE

_SMALL_BYTES = 256


class SharedData:
    def __init__(self, file_size: int) -> None:
        self._bytes_left = MAX_DATA_PER_FILE_BYTE * file_size
        self._firsts: dict[Blob, Packed] = {}
        self._memos: dict[Hashable, Memo] = {}

    def shared(self, constant: Packed) -> Packed:
        """Returns a constant, after giving it the memo of any earlier one with the same bytes, type and length."""
        blob = constant.blob
        if blob.size > _SMALL_BYTES:
            first = self._firsts.setdefault(blob, constant)
            if first is constant:
                self._charge(blob.size)
            elif _view(first) == _view(constant):
                constant.memo = first.memo
            else:
                own, constant.memo = constant.memo, self._memos.setdefault(_view(constant), constant.memo)
                if own is constant.memo and constant.is_readable:
                    self._charge(constant.bytes_needed or 0)
        return constant

    def _charge(self, size: int) -> None:
        self._bytes_left -= size
        if self._bytes_left < 0:
            most = f"{MAX_DATA_PER_FILE_BYTE} times the file's size"
            raise UnreadableError(f"the constants overlap, and add up to more than {most}")


def _view(constant: Packed) -> tuple[object, ...]:
    return constant.blob, constant.stride, constant.type.element, constant.type.size

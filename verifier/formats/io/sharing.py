"""Finds constants that share their bytes in a file, so that those bytes are scanned once."""

from __future__ import annotations

from ...graph.constants import Blob, Memo, Packed
from .limits import MAX_DATA_PER_FILE_BYTE, Budget

_SMALL_BYTES = 256


class SharedData:
    def __init__(self, file_size: int) -> None:
        message = f"the constants overlap, and add up to more than {MAX_DATA_PER_FILE_BYTE} times the file's size"
        self._budget = Budget(MAX_DATA_PER_FILE_BYTE * file_size, message)
        self._blobs: set[Blob] = set()
        self._memos: dict[tuple[object, ...], Memo] = {}

    def shared(self, constant: Packed) -> Packed:
        """Returns a constant, after giving it the memo of any earlier one with the same bytes, type and length."""
        blob = constant.blob
        if blob.size > _SMALL_BYTES:
            view = blob, constant.stride, constant.type.element, constant.type.size
            if blob not in self._blobs:
                self._blobs.add(blob)
                self._budget.spend(blob.size)
            elif view not in self._memos and constant.is_readable:
                self._budget.spend(constant.bytes_needed or 0)
            constant.memo = self._memos.setdefault(view, constant.memo)
        return constant

"""Constants that share their bytes, and must not cost a reading each."""

from __future__ import annotations

from collections.abc import Hashable

from ..errors import UnreadableError
from ..graph.constants import Answers, Packed
from .bounds import MAX_DATA_PER_FILE_BYTE

_SMALL_BYTES = 256


class SharedData:
    def __init__(self, file_size: int) -> None:
        self._bytes_left = MAX_DATA_PER_FILE_BYTE * file_size
        self._answers: dict[Hashable, Answers] = {}

    def shared(self, constant: Packed) -> Packed:
        """Gives constants with the same numbers one record of answers. Blobs are equal where they are one stretch."""
        if constant.blob.size > _SMALL_BYTES:
            key = constant.blob, constant.stride, constant.type.element, constant.type.size
            known = self._answers.setdefault(key, constant.answers)
            if known is constant.answers and constant.is_readable:
                self._bytes_left -= constant.bytes_needed or 0
                if self._bytes_left < 0:
                    raise UnreadableError(
                        f"the constants overlap, and add up to more than {MAX_DATA_PER_FILE_BYTE} times the file's size"
                    )
            constant.answers = known
        return constant

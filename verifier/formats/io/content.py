"""The bytes of an input, read in pieces so that weights never sit in memory."""

from __future__ import annotations

import io
from collections.abc import Iterator
from typing import BinaryIO

CHUNK_BYTES = 1 << 20


class Content:
    """A seekable stream, which must stay open for as long as its graph is in use."""

    def __init__(self, stream: BinaryIO) -> None:
        self.stream = stream
        self.size = stream.seek(0, io.SEEK_END)

    def read(self, start: int, stop: int) -> bytes:
        self.stream.seek(start)
        return self.stream.read(max(0, min(stop, self.size) - start))

    def chunks(self, start: int = 0, stop: int | None = None) -> Iterator[bytes]:
        stop = self.size if stop is None else stop
        for offset in range(start, stop, CHUNK_BYTES):
            yield self.read(offset, min(offset + CHUNK_BYTES, stop))

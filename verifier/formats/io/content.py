"""The bytes of an input, read in pieces so that weights never sit in memory."""

from __future__ import annotations

import io
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

CHUNK_BYTES = 1 << 20


class Content:
    """A seekable stream, or a stretch of one. The stream must stay open for as long as its graph is in use."""

    def __init__(self, stream: BinaryIO, origin: int = 0, size: int | None = None) -> None:
        self.stream = stream
        self._origin = origin
        self.size = stream.seek(0, io.SEEK_END) - origin if size is None else size

    def read(self, start: int, stop: int) -> bytes:
        self.stream.seek(self._origin + start)
        return self.stream.read(max(0, min(stop, self.size) - start))

    def window(self, start: int, size: int) -> Content:
        """Returns a stretch that lies within these bytes as a file of its own, without copying it."""
        return Content(self.stream, self._origin + start, size)

    def chunks(self, start: int = 0, stop: int | None = None) -> Iterator[bytes]:
        stop = self.size if stop is None else stop
        for offset in range(start, stop, CHUNK_BYTES):
            yield self.read(offset, min(offset + CHUNK_BYTES, stop))


class FileSpan(NamedTuple):
    """A stretch of a binary file that has not been loaded. It serves as a constant's `Blob`."""

    content: Content
    start: int
    size: int

    def read(self, start: int, stop: int) -> bytes:
        return self.content.read(self.start + start, self.start + min(stop, self.size))

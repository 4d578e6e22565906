"""A file with some stretches replaced, read through to the original so that weights are never copied."""

from __future__ import annotations

import io
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import IO, Any, NamedTuple

from .content import Content


class Span(NamedTuple):
    """Byte offsets in the file."""

    start: int
    stop: int


Piece = bytes | Span | Iterator[bytes]
"""New text, a stretch of the original, or new text that is too long to hold."""


class Splice(NamedTuple):
    start: int
    stop: int
    pieces: Sequence[Piece] = ()


def in_order(splices: Iterable[Splice]) -> list[Splice]:
    ordered = sorted(splices, key=lambda splice: splice[:2])
    assert all(first.stop <= second.start for first, second in pairwise(ordered)), "two edits fall on the same text"
    return ordered


def patched(span: Span, splices: Iterable[Splice]) -> list[Piece]:
    """Returns a copy of a stretch, with splices that lie inside it."""
    pieces: list[Piece] = []
    start = span.start
    for splice in in_order(splices):
        pieces += [Span(start, splice.start), *splice.pieces]
        start = splice.stop
    return [*pieces, Span(start, span.stop)]


class Spliced(io.RawIOBase):
    """A stream of `original` with the splices made. New text is kept in `store`."""

    def __init__(self, original: Content, splices: Iterable[Splice], store: IO[bytes]) -> None:
        self._original = original
        # Each replaced stretch of the original, with the stretch of this stream that replaces it.
        self.changes: list[tuple[Span, Span]] = []
        self._store = store
        self._starts = [0]
        self._sources: list[tuple[IO[bytes], int]] = []
        self._position = copied = 0
        for splice in in_order(splices):
            self._append(Span(copied, splice.start))
            start, copied = self._starts[-1], splice.stop
            for piece in splice.pieces:
                self._append(piece)
            self.changes.append((Span(splice.start, splice.stop), Span(start, self._starts[-1])))
        self._append(Span(copied, original.size))

    def _append(self, piece: Piece) -> None:
        stream: IO[bytes] = self._original.stream
        if not isinstance(piece, Span):
            stream = self._store
            start = stop = stream.seek(0, io.SEEK_END)
            chunks = [piece] if isinstance(piece, bytes) else piece
            for chunk in chunks:
                # Making a chunk may have read from the store.
                stream.seek(stop)
                stop += stream.write(chunk)
            piece = Span(start, stop)
        if piece.stop > piece.start:
            self._sources.append((stream, piece.start))
            self._starts.append(self._starts[-1] + piece.stop - piece.start)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self._starts[-1])[whence]
        return self._position

    def readinto(self, buffer: Any) -> int:
        first, stop = self._position, min(self._position + len(buffer), self._starts[-1])
        while self._position < stop:
            index = bisect_right(self._starts, self._position) - 1
            stream, offset = self._sources[index]
            stream.seek(offset + self._position - self._starts[index])
            data = stream.read(min(stop, self._starts[index + 1]) - self._position)
            if not data:
                raise OSError("the file shrank while it was being fixed")
            buffer[self._position - first : self._position - first + len(data)] = data
            self._position += len(data)
        return self._position - first

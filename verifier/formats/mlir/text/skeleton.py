"""Builds a file's skeleton, which is its text without the long literals, and maps it back to the file."""

from __future__ import annotations

import math
import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, pairwise

from ....errors import UnreadableError
from ....graph.model import TextLocation
from ...io.content import Content
from ...io.limits import MAX_TEXT_BYTES
from ...io.lines import Lines

CUT = "\0"
"""The character that replaces each literal that was cut out."""
MASKED_ESCAPES = {"\\\\": "\\\1", '\\"': "\\\2"}
"""Replacements for an escaped backslash and an escaped quote, so that a string ends at the next quote.

A regular expression that skipped escapes would take memory for each one.
"""

_BYTE_ORDER_MARK = b"\xef\xbb\xbf"
_LONG = 256
_WINDOW_BYTES = 1 << 13
_LONGEST_READ = 1 << 18
_BYTES_WORTH_AN_INDEX = 1 << 18
# A cut never includes a quote or a line end, so a false match inside a string or a comment does no harm.
_LONG_HEX = re.compile(rb'"0x(\w{%d})' % _LONG)
_LONG_LIST = re.compile(rb"(\[(?:(?<=se<\[)|(?<=>> : \[))[-+.,:\w\[\] ]{%d})" % _LONG)
_RESOURCE_USE = re.compile(rb"dense_resource<([\w.]+)> : tensor<((?:\d{1,9}x){1,8})[a-z]+(8|16|32|64)>")
_RESOURCE_ENDS = (b'",', b'"\n', b'"\r')
_ALIGNMENT_DIGITS = 8
_HEX_STOPS = b'"\n'
# Each stop byte costs a pass over the weights, so a carriage return is sought only once a comment has been seen.
_ENDS_A_COMMENT = b"\r"
_LIST_STOPS = b'>"/\n\r'


class Skeleton:
    """A file's text without its long literals. A position is an index into `text`, and an offset into the file."""

    def __init__(self, content: Content) -> None:
        self.content = content
        offset = len(_BYTE_ORDER_MARK) if content.read(0, len(_BYTE_ORDER_MARK)) == _BYTE_ORDER_MARK else 0
        # The position and the offset at which each stretch of kept text starts. A character stands for one byte.
        self._positions, self._offsets = [0], [offset]
        # CPython grows a local string in place, so the text is not in memory twice. Where it cannot, as under a
        # debugger, the batches keep the number of copies small.
        text, batch, batch_size = "", [], 0
        for piece in chain(self._pieces(offset), [""]):
            batch.append(piece)
            batch_size += len(piece)
            if not piece or batch_size > len(text) // 16:
                text += "".join(batch)
                batch, batch_size = [], 0
        self.text = text

    def _pieces(self, offset: int) -> Iterator[str]:
        """Yields the kept text, and records the position and the offset after each cut."""
        content, size, hex_stops = self.content, 0, _HEX_STOPS
        resource_digits: dict[bytes, int] = {}
        while offset < content.size:
            window = content.read(offset, offset + _WINDOW_BYTES + 2 * _LONG)
            if not window:
                raise UnreadableError("the file shrank while it was being read")
            hexadecimal = _LONG_HEX.search(window)
            end = hexadecimal.start() if hexadecimal else len(window)
            if window.find(b"//", 0, end) >= 0:
                hex_stops = _HEX_STOPS + _ENDS_A_COMMENT
            listed = _LONG_LIST.search(window, 0, end)
            resource_digits.update(map(_name_and_digits, _RESOURCE_USE.finditer(window, 0, end)))
            if literal := listed or hexadecimal:
                kept = _masked(window[: literal.start(1)]) + CUT
                # A resource that ends where its type says need not be read.
                name = window[:end].removesuffix(b": ").rpartition(b" ")[2]
                stop = min(offset + literal.start(1) + resource_digits.get(name, 0), content.size)
                if not listed and content.read(stop, stop + 2) in _RESOURCE_ENDS:
                    offset = stop
                else:
                    stops = _LIST_STOPS if listed else hex_stops
                    offset = _find_any(content, offset + literal.end(), window[literal.end() :], stops)
                self._positions.append(size + len(kept))
                self._offsets.append(offset)
            else:
                kept = _masked(window[:_WINDOW_BYTES])
                # A final backslash goes to the next piece, with the character that it escapes.
                kept = kept.removesuffix("\\") or kept
                offset += len(kept)
            size += len(kept)
            if size > MAX_TEXT_BYTES:
                raise UnreadableError(f"the text, not counting weights, is past the limit of {MAX_TEXT_BYTES} bytes")
            yield kept

    def offset(self, position: int) -> int:
        stretch = bisect_right(self._positions, position) - 1
        return self._offsets[stretch] + position - self._positions[stretch]

    def chunks(self, start: int, stop: int) -> Iterator[bytes]:
        """Yields the file's own bytes between two positions."""
        return self.content.chunks(self.offset(start), self.offset(stop))

    def text_location(self, position: int, length: int) -> TextLocation:
        start = self.offset(position)
        positions, indices = self._line_indices
        return indices[bisect_right(positions, position) - 1].text_location(start, start + length)

    @cached_property
    def _line_indices(self) -> tuple[list[int], list[Lines]]:
        """Returns an index of lines for each stretch between large weights, and the position at which each starts.

        A weight holds no line end, so finding a line never needs to read one.
        """
        positions, indices, line = [0], [Lines(self.content, self._offsets[0])], 1
        for start, stop in pairwise([*self._positions, len(self.text)]):
            line_start = self.text.find("\n", start, stop) + 1
            if line_start and self.offset(line_start) - self.offset(positions[-1]) > _BYTES_WORTH_AN_INDEX:
                line += self.text.count("\n", positions[-1], line_start)
                positions.append(line_start)
                indices.append(Lines(self.content, self.offset(line_start), line))
        return positions, indices

    def error(self, message: str, position: int) -> UnreadableError:
        place = self.text_location(position, 0)
        return UnreadableError(message, place.line, place.column)


def _name_and_digits(use: re.Match[bytes]) -> tuple[bytes, int]:
    """Returns the name of a resource that is used, and how many hexadecimal digits its type calls for."""
    name, sizes, bits = use.groups()
    return name, _ALIGNMENT_DIGITS + math.prod(map(int, sizes.split(b"x")[:-1])) * int(bits) // 4


def _masked(written: bytes) -> str:
    text = written.decode("latin-1")
    if "\\" in text:
        for escape, mask in MASKED_ESCAPES.items():
            text = text.replace(escape, mask)
    return text


def _find_any(content: Content, offset: int, chunk: bytes, stops: bytes) -> int:
    """Returns the offset of the next byte in `stops`, or the file's size. `chunk` holds the bytes at `offset`."""
    size = _WINDOW_BYTES
    while chunk := chunk or content.read(offset, offset + size):
        nearest = len(chunk)
        for stop in stops:
            if (found := chunk.find(stop, 0, nearest)) >= 0:
                nearest = found
        offset += nearest
        if nearest < len(chunk):
            break
        chunk, size = b"", min(2 * size, _LONGEST_READ)
    return offset

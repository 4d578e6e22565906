"""Writes records as strict JSON, a piece at a time."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from typing import Any

from ..data import Data

_NUMERALS = [str(number).encode() for number in range(256)]
_PIECE_BYTES = 1 << 15


def encode(value: Any, margin: bytes = b"\n", step: bytes = b"  ") -> Iterator[bytes]:
    """Gives the text of a record or a field. `margin` starts a line at its level, and `step` indents one more."""
    if isinstance(value, dict) and value:
        members = [(scalar(key) + b": ", item) for key, item in value.items()]
        yield from _nested(b"{", members, b"}", margin, step)
    elif isinstance(value, list) and value and isinstance(value[0], dict):
        yield from _nested(b"[", [(b"", item) for item in value], b"]", margin, step)
    elif isinstance(value, Data | bytes):
        yield b"["
        yield from numerals(value, b",")
        yield b"]"
    else:
        yield scalar(value)


def _nested(
    opening: bytes, items: list[tuple[bytes, Any]], closing: bytes, margin: bytes, step: bytes
) -> Iterator[bytes]:
    for index, (key, item) in enumerate(items):
        yield (b"," if index else opening) + margin + step + key
        yield from encode(item, margin + step, step)
    yield margin + closing


def scalar(value: object) -> bytes:
    """Returns the text of a string, a number, or a list of either. A byte that is not UTF-8 becomes a question mark."""
    return json.dumps(value, ensure_ascii=False).encode(errors="replace")


def numerals(data: Data | bytes, separator: bytes) -> Iterator[bytes]:
    """Gives each byte as a number."""
    pieces: Iterable[bytes] = data.pieces() if isinstance(data, Data) else [data]
    lead = b""
    for piece in pieces:
        for start in range(0, len(piece), _PIECE_BYTES):
            yield lead + separator.join(map(_NUMERALS.__getitem__, piece[start : start + _PIECE_BYTES]))
            lead = separator

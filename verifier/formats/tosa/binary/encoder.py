"""Writes records as a .tosa file, a piece at a time.

Offsets lead forwards. So the tables come first, then each distinct string, and then the constants' data, whose sizes
are known beforehand. Only the tables and strings are ever in memory.
"""

from __future__ import annotations

import struct
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ..data import Data
from ..records import Record, Schema
from ..schema import DATA_ALIGNMENT, IDENTIFIER, ROOT, SCHEMA
from .buffer import UINT32

MOST_BUFFER_BYTES = (1 << 31) - 1
# In a larger file, a tensor's data follows the flatbuffer, and these fields say where.
_OUTSIDE_FIELDS = {"data": ("offset", "size"), "scale_data": ("scale_offset", "scale_size")}
_LEAST_OUTSIDE_BYTES = 256
_OUTSIDE_ALIGNMENT = 16
_UINT64 = struct.Struct("<Q")


def encode(document: Record, schema: Schema = SCHEMA, most_bytes: int = MOST_BUFFER_BYTES) -> Iterator[bytes]:
    """Gives the file of a root record, in which bytes may be Data, and an enumerator a name or a number."""
    encoder = _Encoder(schema, document, keeps_data_outside=False)
    if encoder.size > most_bytes:
        encoder = _Encoder(schema, document, keeps_data_outside=True)
    if encoder.size > MOST_BUFFER_BYTES:
        raise OSError("the graph takes more than a flatbuffer's 2 GB, even without its weights")
    yield bytes(encoder.buffer)
    for lead, data in encoder.tail:
        yield lead
        yield from data.pieces()


def to_bytes(document: Record) -> bytes:
    """Returns the whole file of a small root record."""
    return b"".join(encode(document))


class _TableLayout(NamedTuple):
    """How a table with a certain set of fields is written."""

    vtable: int
    packing: struct.Struct
    alignment: int
    places: dict[str, int]
    """Where each field lies in the table, in the order of `packing`."""


class _Encoder:
    def __init__(self, schema: Schema, document: Record, keeps_data_outside: bool) -> None:
        self.buffer = bytearray(4) + IDENTIFIER
        # The data that follows `buffer`, each with the padding and the length that go before it.
        self.tail: list[tuple[bytes, Data]] = []
        self._schema = schema
        self._numbers = {enum: {name: n for n, name in names.items()} for enum, names in schema.enums.items()}
        self._keeps_data_outside = keeps_data_outside
        self._layouts: dict[tuple[str, ...], _TableLayout] = {}
        # These three hold the places of the offsets that are filled in once every table is written.
        self._strings: dict[str, list[int]] = {}
        self._inside: list[tuple[int, Data]] = []
        self._outside: list[tuple[int, Data]] = []
        self._refer(0, ROOT, document)
        for text, places in self._strings.items():
            encoded = text.encode(errors="surrogateescape")
            position = self._vector(len(encoded), encoded + b"\0")
            for place in places:
                UINT32.pack_into(self.buffer, place, position - place)
        # The size of the flatbuffer proper.
        self.size = len(self.buffer) + sum(data.size + 4 + DATA_ALIGNMENT for _, data in self._inside)
        if self.size <= MOST_BUFFER_BYTES:
            self._place_data()

    def _place_data(self) -> None:
        end = len(self.buffer)
        for place, data in self._inside:
            padding = bytes(-(end + 4) % DATA_ALIGNMENT)
            UINT32.pack_into(self.buffer, place, end + len(padding) - place)
            self.tail.append((padding + UINT32.pack(data.size), data))
            end += len(padding) + 4 + data.size
        for place, data in self._outside:
            padding = bytes(-end % _OUTSIDE_ALIGNMENT)
            _UINT64.pack_into(self.buffer, place, end + len(padding))
            self.tail.append((padding, data))
            end += len(padding) + data.size

    def _refer(self, place: int, kind: str, value: Any) -> None:
        """Writes a value, and makes the offset at `place` lead to it."""
        if kind in ("string", "text"):
            self._strings.setdefault(value, []).append(place)
        elif isinstance(value, Data):
            self._inside.append((place, value))
        else:
            position = self._list(kind, value) if kind not in self._schema.tables else self._table(kind, value)
            UINT32.pack_into(self.buffer, place, position - place)

    def _list(self, kind: str, items: Sequence[Any]) -> int:
        if kind in ("bytes", "blob"):
            return self._vector(len(items), bytes(items), DATA_ALIGNMENT)
        if kind == "[int32]":
            return self._vector(len(items), struct.pack(f"<{len(items)}i", *items))
        position = self._vector(len(items), bytes(4 * len(items)))
        for index, item in enumerate(items, 1):
            self._refer(position + 4 * index, kind[1:-1], item)
        return position

    def _table(self, name: str, record: Record) -> int:
        outside = {}
        if self._keeps_data_outside and name == "TosaTensor":
            record = dict(record)
            for field, (offset, size) in _OUTSIDE_FIELDS.items():
                if isinstance(data := record.get(field), Data) and data.size >= _LEAST_OUTSIDE_BYTES:
                    outside[offset] = data
                    record |= {field: b"", offset: 0, size: data.size}
        layout = self._layouts.get((name, *record)) or self._layout(name, record)
        vtable, packing, alignment, places = layout
        kinds, codes = self._schema.tables[name], self._schema.scalar_codes
        inline = [self._number(kinds[field], record[field]) if kinds[field] in codes else 0 for field in places]
        position = len(self.buffer) + -len(self.buffer) % alignment
        self.buffer += bytes(position - len(self.buffer)) + packing.pack(position - vtable, *inline)
        for offset, data in outside.items():
            self._outside.append((position + places[offset], data))
        for field, place in places.items():
            kind = kinds[field]
            if kind == "union":
                union = kinds[f"{field}_type"]
                # A table that the schema lacks is written like its first, with no field set.
                kind = self._schema.enums[union].get(self._number(union, record[f"{field}_type"]), "NONE")
                kind = kind if kind in self._schema.tables else self._schema.enums[union][1]
            if kind not in codes:
                self._refer(position + place, kind, record[field])
        return position

    def _layout(self, name: str, record: Record) -> _TableLayout:
        kinds = self._schema.tables[name]
        if unknown := record.keys() - kinds.keys():
            raise ValueError(f"{name} has no field {min(unknown)}")
        packing, alignment, places = "<i", 4, {}
        for field in filter(record.__contains__, kinds):
            code = self._schema.scalar_codes.get(kinds[field], "I")
            size, end = struct.calcsize(f"<{code}"), struct.calcsize(packing)
            places[field] = end + -end % size
            packing += f"{-end % size}x{code}"
            alignment = max(alignment, size)
        slots = [places.get(field, 0) for field in kinds]
        while slots and not slots[-1]:
            slots.pop()
        self.buffer += bytes(len(self.buffer) % 2)
        layout = _TableLayout(len(self.buffer), struct.Struct(packing), alignment, places)
        self._layouts[(name, *record)] = layout
        self.buffer += struct.pack(f"<{len(slots) + 2}H", 2 * len(slots) + 4, layout.packing.size, *slots)
        return layout

    def _number(self, kind: str, value: int | str) -> int:
        if not isinstance(value, str):
            return value
        if value not in self._numbers.get(kind, ()):
            raise ValueError(f"the schema has no {kind} called {value}")
        return self._numbers[kind][value]

    def _vector(self, length: int, elements: bytes, alignment: int = 4) -> int:
        self.buffer += bytes(-(len(self.buffer) + 4) % alignment)
        position = len(self.buffer)
        self.buffer += UINT32.pack(length) + elements
        return position

"""Writes a .tosa from its JSON form as Python data, for tests and benchmarks. It checks nothing about the graph."""

from __future__ import annotations

import io
import struct
from collections.abc import Mapping, Sequence
from typing import Any, BinaryIO, NamedTuple

from tosa_verify.formats.tosa.schema import DATA_ALIGNMENT, ENUMS, IDENTIFIER, ROOT, SCALAR_CODES, TABLES

Document = Mapping[str, Any]
"""An array of bytes may be given as `bytes`, and an enumerator by name or by number."""

_NUMBERS = {enum: {name: number for number, name in names.items()} for enum, names in ENUMS.items()}
_OUTSIDE_FIELDS = {"data": ("offset", "size"), "scale_data": ("scale_offset", "scale_size")}
_OUTSIDE_ALIGNMENT = 16


class Outside(NamedTuple):
    """As a tensor's `data` or `scale_data`: bytes that follow the flatbuffer, as in a file past 2 GB."""

    data: bytes | int
    """A number stands for that many zeros, which `write_to` leaves as a hole in the file."""


def write(document: Document) -> bytes:
    stream = io.BytesIO()
    write_to(stream, document)
    return stream.getvalue()


def write_to(stream: BinaryIO, document: Document) -> None:
    """`stream` must be empty and seekable."""
    writer = _Writer()
    writer.point(0, writer.table(ROOT, document))
    end = len(writer.buffer)
    for field, (data,) in writer.outside:
        start = end + -end % _OUTSIDE_ALIGNMENT
        end = start + (data if isinstance(data, int) else len(data))
        struct.pack_into("<Q", writer.buffer, field, start)
        stream.seek(end - 1 if isinstance(data, int) else start)
        stream.write(b"\0" if isinstance(data, int) else data)
    stream.seek(0)
    stream.write(writer.buffer)


class _Writer:
    """Offsets lead forwards, so each table is written before what it refers to, and patched afterwards."""

    def __init__(self) -> None:
        self.buffer = bytearray(4) + IDENTIFIER
        # Where each offset to outside data is to be filled in.
        self.outside: list[tuple[int, Outside]] = []
        self._vtables: dict[bytes, int] = {}

    def point(self, field: int, target: int) -> None:
        struct.pack_into("<I", self.buffer, field, target - field)

    def table(self, name: str, fields: Document) -> int:
        kinds = TABLES[name]
        if unknown := fields.keys() - kinds.keys():
            raise ValueError(f"{name} has no field {min(unknown)}")
        outside = {_OUTSIDE_FIELDS[field]: value for field, value in fields.items() if isinstance(value, Outside)}
        values = {field: value for field, value in fields.items() if not isinstance(value, Outside)}
        for (offset, size), (data,) in outside.items():
            values |= {offset: 0, size: data if isinstance(data, int) else len(data)}

        inline, places = bytearray(4), {}
        for field, value in values.items():
            kind = kinds[field]
            scalar = _number(kind, value) if kind in SCALAR_CODES else 0
            packed = struct.pack("<" + SCALAR_CODES.get(kind, "I"), scalar)
            inline += bytes(-len(inline) % len(packed))
            places[field] = len(inline)
            inline += packed
        slots = [places.get(field, 0) for field in kinds]
        while slots and not slots[-1]:
            slots.pop()
        vtable = struct.pack(f"<{len(slots) + 2}H", 2 * len(slots) + 4, len(inline), *slots)
        if vtable not in self._vtables:
            self._vtables[vtable] = self._append(vtable, 2)
        position = self._append(inline, 8)
        struct.pack_into("<i", self.buffer, position, position - self._vtables[vtable])

        self.outside += [(position + places[offset], value) for (offset, _), value in outside.items()]
        for field, value in values.items():
            kind = kinds[field]
            if kind == "union":
                kind = ENUMS["Attribute"].get(_number("Attribute", values["attribute_type"]), "AddAttribute")
            if kind not in SCALAR_CODES:
                self.point(position + places[field], self._value(kind, value))
        return position

    def _value(self, kind: str, value: Any) -> int:
        if kind in ("string", "text"):
            encoded = value.encode()
            return self._vector(len(encoded), encoded + b"\0")
        if kind in ("bytes", "blob"):
            return self._vector(len(value), bytes(value), DATA_ALIGNMENT)
        if kind == "[int32]":
            return self._vector(len(value), struct.pack(f"<{len(value)}i", *value))
        return self._references(kind[1:-1], value) if kind.startswith("[") else self.table(kind, value)

    def _references(self, kind: str, items: Sequence[Any]) -> int:
        position = self._vector(len(items), bytes(4 * len(items)))
        for index, item in enumerate(items, 1):
            self.point(position + 4 * index, self._value(kind, item))
        return position

    def _vector(self, length: int, elements: bytes, alignment: int = 4) -> int:
        self.buffer += bytes(-(len(self.buffer) + 4) % alignment)
        position = self._append(struct.pack("<I", length), 4)
        self.buffer += elements
        return position

    def _append(self, data: bytes | bytearray, alignment: int) -> int:
        self.buffer += bytes(-len(self.buffer) % alignment)
        position = len(self.buffer)
        self.buffer += data
        return position


def _number(kind: str, value: int | str) -> int:
    if not isinstance(value, str):
        return value
    if value not in _NUMBERS.get(kind, ()):
        raise ValueError(f"the schema has no {kind} called {value}")
    return _NUMBERS[kind][value]

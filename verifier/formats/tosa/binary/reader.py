"""The reader of .tosa files: flatbuffer tables to the schema's records."""

from __future__ import annotations

import struct
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from ....graph.model import Graph
from ...io.content import Content
from ..locations import RecordSource
from ..schema import ENUMS, POSITION, ROOT, SCALAR_CODES, TABLES, Record, Records
from ..to_graph import build, declared_version
from .buffer import UINT32, Buffer, damaged

_VTABLE_OFFSET = struct.Struct("<i")
_VTABLE_HEADER = struct.Struct("<HH")
# A table takes at least this much of a file, besides the offset that leads to it.
_LEAST_TABLE_BYTES = 4
_MOST_PLANS = 10_000


def read(content: Content) -> list[Graph]:
    buffer = Buffer(content)
    document = _Decoder(buffer).table(ROOT, buffer.unpack(UINT32, 0)[0])
    graph = Graph(source := RecordSource(content.size), declared_version(document.get("version", {})))
    build(graph, document, source, buffer.span)
    return [graph]


class _Plan(NamedTuple):
    """How to read every table that has a certain vtable."""

    layout: struct.Struct
    scalars: list[tuple[str, int]]
    """Here and below, a field comes with its index in `layout`."""
    enums: list[tuple[str, int, dict[int, str]]]
    references: list[tuple[str, int, int, Callable[[int], object]]]
    """Each field that holds an offset, with its place in the table and the reader of what it leads to."""
    union: tuple[int, int] | None


class _Decoder:
    def __init__(self, buffer: Buffer) -> None:
        self._buffer = buffer
        self._plans: dict[tuple[str, int], _Plan] = {}
        self._plans_by_slots: dict[tuple[str, bytes], _Plan] = {}
        self._readers: dict[str, Callable[[int], object]] = {
            "string": buffer.string,
            "bytes": buffer.vector,
            "blob": buffer.blob,
            "text": buffer.blob,
            "[int32]": buffer.integers,
            "[string]": buffer.strings,
        }

    def table(self, name: str, position: int) -> Record:
        unpack = self._buffer.unpack
        vtable = position - unpack(_VTABLE_OFFSET, position)[0]
        layout, scalars, enums, references, union = self._plans.get((name, vtable)) or self._plan(name, vtable)
        record: Record = {POSITION: position}
        if layout.size > _VTABLE_OFFSET.size:
            values = unpack(layout, position)
            for field, index in scalars:
                record[field] = values[index]
            for field, index, names in enums:
                record[field] = names.get(values[index]) or str(values[index])
            for field, index, at, reader in references:
                record[field] = reader(position + at + values[index])
            # Most operators' attribute tables have no field to read.
            if union and TABLES.get(member := record.get("attribute_type", "")):
                index, at = union
                record["attribute"] = self.table(member, position + at + values[index])
        return record

    def _plan(self, name: str, vtable: int) -> _Plan:
        size, _ = self._buffer.unpack(_VTABLE_HEADER, vtable)
        if size < _VTABLE_HEADER.size or size % 2:
            raise damaged(f"a {name} has no valid list of fields at byte {vtable:,}")
        self._buffer.span(vtable, size)
        # Slots past those known here come from a newer schema.
        slots = self._buffer.read(vtable + _VTABLE_HEADER.size, min(size - _VTABLE_HEADER.size, 2 * len(TABLES[name])))
        if (name, slots) not in self._plans_by_slots:
            if len(self._plans_by_slots) >= _MOST_PLANS:
                raise damaged(f"its tables are laid out in more than {_MOST_PLANS:,} ways")
            self._plans_by_slots[name, slots] = self._plan_slots(name, slots)
        plan = self._plans[name, vtable] = self._plans_by_slots[name, slots]
        return plan

    def _plan_slots(self, name: str, slots: bytes) -> _Plan:
        places = struct.unpack(f"<{len(slots) // 2}H", slots)
        present = sorted((at, field) for at, field in zip(places, TABLES[name], strict=False) if at)
        layout, end, union = "<4x", 4, None
        scalars, enums, references = [], [], []
        for index, (at, field) in enumerate(present):
            kind = TABLES[name][field]
            if at < end:
                raise damaged(f"the field {field} of a {name} overlaps another")
            layout += f"{at - end}x{SCALAR_CODES.get(kind, 'I')}"
            end = struct.calcsize(layout)
            if kind in ENUMS:
                enums.append((field, index, ENUMS[kind]))
            elif kind == "union":
                union = (index, at)
            elif kind in SCALAR_CODES:
                scalars.append((field, index))
            else:
                references.append((field, index, at, self._reader(kind)))
        return _Plan(struct.Struct(layout), scalars, enums, references, union)

    def _reader(self, kind: str) -> Callable[[int], object]:
        if kind in self._readers:
            return self._readers[kind]
        return partial(self._tables, kind[1:-1]) if kind.startswith("[") else partial(self.table, kind)

    def _tables(self, name: str, position: int) -> Records:
        (length,) = self._buffer.unpack(UINT32, position)
        self._buffer.span(position + 4, 4 * length)
        return Records(length, self._each_table(name, position))

    def _each_table(self, name: str, position: int) -> Iterator[Record]:
        offsets = self._buffer.integers(position)
        self._buffer.charge(len(offsets) * _LEAST_TABLE_BYTES)
        for offset in offsets:
            position += 4
            yield self.table(name, position + offset)

"""Reads the tables of any flatbuffer as records, given its schema."""

import struct
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import NamedTuple

from ...io.content import Content
from ..records import POSITION, Record, Records, Schema
from .buffer import UINT32, Buffer, damaged

_VTABLE_OFFSET = struct.Struct("<i")
_VTABLE_HEADER = struct.Struct("<HH")
# A table takes at least this much of a file, besides the offset that leads to it.
_LEAST_TABLE_BYTES = 4
_MOST_PLANS = 10_000
_MOST_SLOTS = 100


def decode_all(schema: Schema, content: Content, root: str) -> Record:
    """Returns a flatbuffer's root with every list of tables read at once, so that damage in any of them is found."""
    return _with_lists(Decoder(Buffer(content), schema).root(root))


def _with_lists(record: Record) -> Record:
    for field, value in record.items():
        if isinstance(value, Records):
            record[field] = list(map(_with_lists, value))
    return record


class _TableReader(NamedTuple):
    """How to read every table that has a certain vtable."""

    layout: struct.Struct
    scalars: list[tuple[str, int]]
    """Here and below, a field comes with its index in `layout`."""
    enums: list[tuple[str, int, Mapping[int, str]]]
    references: list[tuple[str, int, int, Callable[[int], object]]]
    """Each field that holds an offset, with its place in the table and the reader of what it leads to."""
    unions: list[tuple[str, int, int, str]]


class Decoder:
    """Reads the tables of one buffer. Raises UnreadableError where they are damaged."""

    def __init__(self, buffer: Buffer, schema: Schema) -> None:
        # A field or enumerator that the schema lacks, in words, among the tables that have been read.
        self.unknown: str | None = None
        self._schema = schema
        self._buffer = buffer
        # For each kind of table, by the position of the vtable.
        self._plans: dict[str, dict[int, _TableReader]] = {name: {} for name in schema.tables}
        self._plans_by_slots: dict[tuple[str, bytes], _TableReader] = {}
        self._readers: dict[str, Callable[[int], object]] = {
            "string": buffer.string,
            "bytes": buffer.vector,
            "blob": buffer.blob,
            "text": buffer.blob,
            "[int32]": buffer.integers,
            "[string]": buffer.strings,
        }

    def root(self, name: str) -> Record:
        """Reads the table that the buffer's first four bytes lead to."""
        return self.table(name, self._buffer.unpack(UINT32, 0)[0])

    def table(self, name: str, position: int) -> Record:
        page, start = self._buffer.page_at(position)
        try:
            plan = self._plans[name][position - _VTABLE_OFFSET.unpack_from(page, start)[0]]
            values = plan.layout.unpack_from(page, start)
        except (KeyError, struct.error):
            # The vtable is new, or the table does not lie whole in the page.
            plan = self._plan(name, position - self._buffer.unpack(_VTABLE_OFFSET, position)[0])
            values = self._buffer.unpack(plan.layout, position)
        record: Record = {POSITION: position}
        if values:
            _, scalars, enums, references, unions = plan
            for field, index in scalars:
                record[field] = values[index]
            for field, index, names in enums:
                record[field] = names.get(values[index]) or self._unnamed(name, field, values[index])
            for field, index, at, reader in references:
                record[field] = reader(position + at + values[index])
            for field, index, at, type_field in unions:
                if (member := record.get(type_field, "")) in self._plans:
                    record[field] = self.table(member, position + at + values[index])
        return record

    def _unnamed(self, table: str, field: str, number: int) -> str:
        self.unknown = f"the value {number} for {field} in a {table}"
        return str(number)

    def _plan(self, name: str, vtable: int) -> _TableReader:
        size, _ = self._buffer.unpack(_VTABLE_HEADER, vtable)
        if size < _VTABLE_HEADER.size or size % 2:
            raise damaged(f"a {name} has no valid list of fields at byte {vtable:,}")
        self._buffer.span(vtable, size)
        slots = self._buffer.read(vtable + _VTABLE_HEADER.size, min(size - _VTABLE_HEADER.size, 2 * _MOST_SLOTS))
        if (name, slots) not in self._plans_by_slots:
            if len(self._plans_by_slots) >= _MOST_PLANS:
                raise damaged(f"its tables are laid out in more than {_MOST_PLANS:,} ways")
            self._plans_by_slots[name, slots] = self._plan_slots(name, slots)
        plan = self._plans[name][vtable] = self._plans_by_slots[name, slots]
        return plan

    def _plan_slots(self, name: str, slots: bytes) -> _TableReader:
        places = struct.unpack(f"<{len(slots) // 2}H", slots)
        kinds, codes = self._schema.tables[name], self._schema.scalar_codes
        if any(places[len(kinds) :]):
            self.unknown = f"a further field in a {name}"
        present = sorted((at, field) for at, field in zip(places, kinds, strict=False) if at)
        layout, end = "<4x", 4
        scalars, enums, references, unions = [], [], [], []
        for index, (at, field) in enumerate(present):
            kind = kinds[field]
            if at < end:
                raise damaged(f"the field {field} of a {name} overlaps another")
            layout += f"{at - end}x{codes.get(kind, 'I')}"
            end = struct.calcsize(layout)
            if kind in self._schema.enums:
                enums.append((field, index, self._schema.enums[kind]))
            elif kind == "union":
                unions.append((field, index, at, f"{field}_type"))
            elif kind in codes:
                scalars.append((field, index))
            else:
                references.append((field, index, at, self._reader(kind)))
        return _TableReader(struct.Struct(layout), scalars, enums, references, unions)

    def _reader(self, kind: str) -> Callable[[int], object]:
        if kind in self._readers:
            return self._readers[kind]
        if not kind.startswith("["):
            return partial(self.table, kind)
        if code := self._schema.scalar_codes.get(kind[1:-1]):
            return partial(self._buffer.numbers, code, struct.calcsize(f"<{code}"))
        return partial(self._tables, kind[1:-1])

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

"""What a flatbuffer's schema says, and the records that its tables become.

A record is a dict of the fields that a file sets, with the table's position. A field's kind decides its value:

    bool, int32, uint64, ...      a number
    an enumeration                the enumerator's name; its number, as a string, where the schema has none for it
    string, [string]              str, and a list of them
    [int32], [uint64], ...        a tuple
    bytes                         bytes
    blob                          bytes too, but as a Blob that stays in the file
    text                          a string that is seldom wanted: str, or a Blob of UTF-8
    a table                       a record
    union                         a record, of the table that the enumerator in the field `<name>_type` names
    [a table]                     Records
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

Record = dict[str, Any]

POSITION = "#"
"""The key of a record's position."""


class Schema(NamedTuple):
    """The tables and enumerations of one kind of flatbuffer."""

    tables: Mapping[str, Mapping[str, str]]
    """The kind of each field, in the order of their slots. A union takes two: `<name>_type`, and then `<name>`."""
    enums: Mapping[str, Mapping[int, str]]
    """The name of each number. A union's enumeration names its tables; one that `tables` lacks is left unread."""
    scalar_codes: Mapping[str, str]
    """The `struct` code of each kind that a table holds inline, enumerations included."""

    @classmethod
    def parse(cls, tables: Mapping[str, str], enums: Mapping[str, str]) -> Schema:
        """Takes each table as words of the form `field:kind`, and each enumeration, of one byte, as its names."""
        codes = {"byte": "B", "int32": "i", "uint32": "I", "int64": "q", "uint64": "Q", "double": "d"}
        return cls(
            {table: dict(field.split(":") for field in fields.split()) for table, fields in tables.items()},
            {enum: dict(enumerate(names.split())) for enum, names in enums.items()},
            codes | dict.fromkeys(enums, "B"),
        )


class Records:
    """A list of tables, which has its length at once. Each is read as the list is iterated over, which it is once."""

    __slots__ = ("_length", "_records")

    def __init__(self, length: int, records: Iterator[Record]) -> None:
        self._length = length
        self._records = records

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Record]:
        return self._records


def with_lists(record: Record) -> Record:
    """Decodes every nested list of tables now, so that damage in any of them is found."""
    for field, value in record.items():
        if isinstance(value, Records):
            record[field] = list(map(with_lists, value))
    return record

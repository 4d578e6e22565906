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

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

Record = dict[str, Any]

POSITION = "#"
"""The key of a record's position."""
NUMBER_CODES = {
    "bool": "?", "byte": "B", "int32": "i", "uint32": "I", "int64": "q", "uint64": "Q", "float": "f", "double": "d",
}  # fmt: skip
"""The `struct` code of each kind of number."""


def kinds_of(fields: str) -> dict[str, str]:
    """Reads a table's fields, which are written as words of the form `field:kind`."""
    return dict(field.split(":") for field in fields.split())


class Schema(NamedTuple):
    """The tables and enumerations of one kind of flatbuffer."""

    tables: Mapping[str, Mapping[str, str]]
    """The kind of each field, in the order of their slots. A union takes two: `<name>_type`, and then `<name>`."""
    enums: Mapping[str, Mapping[int, str]]
    """The name of each number. A union's enumeration names its tables; one that `tables` lacks is left unread."""
    scalar_codes: Mapping[str, str]
    """The `struct` code of each kind that a table holds inline, enumerations included."""

    @classmethod
    def parse(cls, tables: Mapping[str, str], enums: Mapping[str, str]) -> "Schema":
        """Takes each table as `kinds_of` does, and each enumeration, of one byte, as its names."""
        return cls(
            {table: kinds_of(fields) for table, fields in tables.items()},
            {enum: dict(enumerate(names.split())) for enum, names in enums.items()},
            NUMBER_CODES | dict.fromkeys(enums, "B"),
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

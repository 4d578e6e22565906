"""Reads the header of a bytecode file, and the tables that its operations refer to by index."""

from collections.abc import Iterator
from typing import NamedTuple

from ....errors import UnreadableError
from ...io.content import Content, FileSpan
from ...io.limits import MAX_NAME_LENGTH, MAX_OPERATORS, MAX_TEXT_BYTES
from .codes import AttributeCode
from .cursor import Cursor, damaged

_MAGIC_BYTES = 4
_LONGEST_PRODUCER = 1024
_MOST_ENTRIES = 10 * MAX_OPERATORS
# The newest known version of each dialect that is decoded. A later version may have changed the encoding.
_NEWEST_DIALECT_VERSIONS = {"builtin": 1, "func": 1, "quant": 0, "tosa": 0}
_BLOB, _LAST_RESOURCE_KIND = 0, 2
SECTIONS = (
    "string", "dialect", "attribute", "attribute offset", "ir", "resource", "resource offset", "dialect version",
    "property",
)  # fmt: skip
"""The names of the sections, by their numbers."""


class Since:
    """The version of the format that brought each feature."""

    DIALECT_VERSIONS = 1
    LAZY_REGIONS = 2
    USE_LIST_ORDERS = 3
    OPTIONAL_ARGUMENT_LOCATIONS = 4
    PROPERTIES = 5
    NEWEST = 6


class OperationName(NamedTuple):
    text: str
    is_registered: bool
    """Whether the writer knew the operation, and so stored its properties by position."""


class Entry:
    """An attribute or a type."""

    __slots__ = ("dialect", "is_assembly", "span")

    def __init__(self, dialect: str, is_assembly: bool, span: FileSpan) -> None:
        self.dialect = dialect
        # Whether it is stored as MLIR text. Otherwise it is in its dialect's own encoding.
        self.is_assembly = is_assembly
        self.span = span

    def open(self, what: str) -> tuple[int | None, Cursor]:
        """Returns the code of a builtin encoding, or None for any other entry, and a cursor on what follows."""
        cursor = Cursor(self.span, what)
        return cursor.unsigned() if self.dialect == "builtin" and not self.is_assembly else None, cursor


class Container:
    def __init__(self, content: Content) -> None:
        self.content = content
        file = Cursor(FileSpan(content, 0, content.size), "the file")
        file.take(_MAGIC_BYTES)
        self.version = file.unsigned()
        producer, terminator, _ = content.read(file.position, file.position + _LONGEST_PRODUCER).partition(b"\0")
        if not terminator:
            raise damaged("the name of its producer does not end")
        file.take(len(producer) + 1)
        self.producer = producer.decode(errors="replace")
        if self.version > Since.NEWEST:
            raise self.refusal(f"is in version {self.version} of the format, and the newest known is {Since.NEWEST}")

        self._sections: dict[str, FileSpan] = {}
        while not file.at_end():
            number, span = file.section()
            if number >= len(SECTIONS) or SECTIONS[number] in self._sections:
                raise damaged(f"section {number} is unknown or repeated")
            self._sections[SECTIONS[number]] = span
        self.strings = self._strings()
        self._dialects: list[str] = []
        self.operation_names = self._operation_names()
        self.attributes, self.types = self._entries()
        self.resources = self._resources()
        self.properties = self._properties() if self.version >= Since.PROPERTIES else []

    def refusal(self, reason: str) -> UnreadableError:
        """Returns the error for a file that may be valid, but has a layout that this reader does not know."""
        return UnreadableError(
            f"the MLIR bytecode from {self.producer[:80]!r} {reason}; have the tool that wrote it write MLIR text"
        )

    def string(self, entry: Entry) -> bytes:
        """Returns the contents of an attribute that must be a string."""
        code, cursor = entry.open("a name")
        if code != AttributeCode.STRING:
            raise damaged("a name is not a string")
        string = cursor.one_of(self.strings)
        cursor.expect_end()
        return string

    def section(self, name: str) -> Cursor:
        if name not in self._sections:
            raise damaged(f"the {name} section is missing")
        return Cursor(self._sections[name], f"the {name} section")

    def _strings(self) -> list[bytes]:
        cursor = self.section("string")
        if cursor.stop - cursor.position > MAX_TEXT_BYTES:
            raise UnreadableError(f"the strings are past the limit of {MAX_TEXT_BYTES} bytes")
        sizes = [cursor.unsigned() for _ in range(_table_size(cursor.count()))]
        strings = []
        for size in reversed(sizes):
            string = cursor.take(size).read(0, size)
            if not string.endswith(b"\0"):
                raise damaged("a string does not end")
            strings.append(string[:-1])
        cursor.expect_end()
        return strings

    def _name(self, cursor: Cursor, index: int) -> str:
        return decoded(cursor.look_up(self.strings, index))

    def _index_and_flag(self, cursor: Cursor, since: int) -> tuple[int, bool]:
        return cursor.flagged() if self.version >= since else (cursor.unsigned(), False)

    def _grouped(self, cursor: Cursor) -> Iterator[str]:
        """Yields the dialect of each item in a table that is grouped by dialect. The caller reads the item."""
        total = 0
        while not cursor.at_end():
            dialect, count = cursor.one_of(self._dialects), cursor.count()
            total = _table_size(total + count)
            for _ in range(count):
                yield dialect

    def _operation_names(self) -> list[OperationName]:
        cursor = self.section("dialect")
        for _ in range(_table_size(cursor.count())):
            index, has_version = self._index_and_flag(cursor, Since.DIALECT_VERSIONS)
            self._dialects.append(self._name(cursor, index))
            if has_version:
                self._check_dialect_version(self._dialects[-1], cursor.section()[1])
        declared = cursor.count() if self.version >= Since.OPTIONAL_ARGUMENT_LOCATIONS else None
        names = []
        for dialect in self._grouped(cursor):
            index, is_registered = self._index_and_flag(cursor, Since.PROPERTIES)
            name = f"{dialect}.{self._name(cursor, index)}"
            if name == "." or not name.isprintable():
                raise damaged(f"{name[:80]!r} is not the name of an operator")
            names.append(OperationName(name, is_registered))
        if declared not in (None, len(names)):
            raise damaged(f"it declares {declared} names of operators, and has {len(names)}")
        return names

    def _check_dialect_version(self, dialect: str, span: FileSpan) -> None:
        if dialect in _NEWEST_DIALECT_VERSIONS:
            version = Cursor(span, "a dialect's version").unsigned()
            if version > _NEWEST_DIALECT_VERSIONS[dialect]:
                raise self.refusal(f"has version {version} of the {dialect} dialect, which is not known here")

    def _entries(self) -> tuple[list[Entry], list[Entry]]:
        offsets, data = self.section("attribute offset"), self.section("attribute")
        attribute_count, type_count = offsets.count(), offsets.count()
        entries = []
        for dialect in self._grouped(offsets):
            size, is_encoded = offsets.flagged()
            entries.append(Entry(dialect, not is_encoded, data.take(size if is_encoded else max(size - 1, 0))))
            if not is_encoded and (not size or data.byte()):
                raise damaged("the text of an attribute or type does not end")
        data.expect_end()
        if len(entries) != attribute_count + type_count:
            raise damaged(f"it declares {attribute_count + type_count} attributes and types, and has {len(entries)}")
        return entries[:attribute_count], entries[attribute_count:]

    def _resources(self) -> list[FileSpan | None]:
        """Lists the dialects' resources. The external ones before them are skipped, since nothing refers to those."""
        if self._sections.keys().isdisjoint(("resource", "resource offset")):
            return []
        offsets, data = self.section("resource offset"), self.section("resource")
        for _ in range(offsets.count()):
            offsets.one_of(self.strings)
            for _ in range(offsets.count()):
                self._resource(offsets, data)
        resources = [self._resource(offsets, data) for _ in self._grouped(offsets)]
        data.expect_end()
        return resources

    def _resource(self, offsets: Cursor, data: Cursor) -> FileSpan | None:
        """Returns a resource's data, or None where it was elided."""
        offsets.one_of(self.strings)
        span, kind = data.take(offsets.unsigned()), offsets.byte()
        if kind > _LAST_RESOURCE_KIND:
            raise damaged(f"a resource is of the unknown kind {kind}")
        if kind != _BLOB or not span.size:
            return None
        cursor = Cursor(span, "a resource")
        alignment, size = cursor.unsigned(), cursor.unsigned()
        cursor.align(alignment)
        blob = cursor.take(size)
        cursor.expect_end()
        return blob

    def _properties(self) -> list[FileSpan]:
        cursor = self.section("property")
        spans = [cursor.blob() for _ in range(_table_size(cursor.count()))]
        cursor.expect_end()
        return spans


def decoded(name: bytes) -> str:
    if len(name) > MAX_NAME_LENGTH:
        raise UnreadableError(f"a name is longer than the limit of {MAX_NAME_LENGTH} characters")
    return name.decode(errors="backslashreplace")


def _table_size(count: int) -> int:
    if count > _MOST_ENTRIES:
        raise UnreadableError(f"a table of the MLIR bytecode is past the limit of {_MOST_ENTRIES:,} entries")
    return count

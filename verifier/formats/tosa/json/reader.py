"""The reader of graph.json files: JSON to the schema's records, with every field's type checked."""

from __future__ import annotations

import codecs
import io
import json
from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache, partial
from typing import TYPE_CHECKING, Any

from ....errors import NotAGraphError, UnreadableError
from ....graph.constants import Blob, Bytes
from ....graph.model import Graph, TextLocation
from ....words import nearest
from ...io.content import Content
from ...io.limits import MAX_NAME_LENGTH
from ..compatibility import note_unknown
from ..locations import RecordSource
from ..records import POSITION, Record, Records
from ..schema import DTYPES, ENUMS, ROOT, TABLES
from ..tensors import NO_DATA
from ..to_graph import build
from .text import JsonText, NumberRun

if TYPE_CHECKING:
    from .layout import JsonLayout, JsonMember

_NOT_A_GRAPH = "the file is JSON, but not a TOSA graph, which has `version` and `regions`"
_SHORTEST_GRAPH = 64
_RANGES = {
    "int32": range(-(1 << 31), 1 << 31),
    "uint32": range(1 << 32),
    "uint64": range(1 << 64),
    "byte": range(1 << 8),
}
_ENUMERATORS = {kind: set(names.values()) for kind, names in ENUMS.items()} | {"DType": {"UNKNOWN", *DTYPES.values()}}
_EXPECTED = {
    "bool": "true or false",
    "int32": "a 32-bit integer",
    "uint32": "an unsigned 32-bit integer",
    "uint64": "an unsigned 64-bit integer",
    "string": f"text of at most {MAX_NAME_LENGTH:,} characters",
    "text": "text",
    "[string]": f"a list of names, each of at most {MAX_NAME_LENGTH:,} characters",
    "[int32]": "a list of 32-bit integers",
    "bytes": "a list of integers from 0 to 255",
    "blob": "a list of integers from 0 to 255",
    **dict.fromkeys(ENUMS, "the name or number of an enumerator"),
}


def read(content: Content) -> list[Graph]:
    encoding = json.detect_encoding(content.read(0, 4))
    if not encoding.startswith("utf-8"):
        content = Content(io.BytesIO(content.read(0, content.size).decode(encoding, "replace").encode()))
    # A folder may hold JSON of any kind and size, malformed too, and that is not parsed.
    if content.size > _SHORTEST_GRAPH and not any(b"_major" in part or b"blocks" in part for part in content.chunks()):
        raise NotAGraphError(_NOT_A_GRAPH)
    source = JsonSource(JsonText(content, len(codecs.BOM_UTF8) if encoding == "utf-8-sig" else 0))
    document, repeated = source.text.parse()
    if not _is_graph(document):
        raise NotAGraphError(_NOT_A_GRAPH)
    if repeated:
        raise source.error(f"the JSON is malformed: the key {json.dumps(repeated[1][:80])} is repeated", *repeated)
    checker = _Converter(source)
    # Data that followed the flatbuffer is not in its JSON.
    graph = build(checker.table(ROOT, document), source, outside=None)
    note_unknown(graph, checker.unknown)
    return [graph]


def _is_graph(document: dict[str, Any]) -> bool:
    version, regions = document.get("version"), document.get("regions")
    if isinstance(version, dict) and ("_major" in version or regions is not None):
        return True
    return isinstance(regions, list) and any(isinstance(region, dict) and "blocks" in region for region in regions)


class JsonSource(RecordSource):
    def __init__(self, text: JsonText) -> None:
        super().__init__(text.content.size)
        self.text = text

    @cached_property
    def layout(self) -> JsonLayout:
        from .layout import JsonLayout

        return JsonLayout(self.text)

    def text_location(self, position: int) -> TextLocation | None:
        if position < 0:
            return None
        # An opening brace is often alone on its line, where it would tell a reader nothing.
        owner = self.exits.get(position, position)
        member = self._member(owner, ("op", "name") if owner == position else ("outputs",))
        start, stop = (member.start, member.stop) if member else self.layout.span(owner)
        return self.text.lines.text_location(start, stop)

    def error(self, message: str, position: int, key: str) -> UnreadableError:
        member = self._member(position, (key,))
        return self.text.error(message, member.start if member else self.layout.span(position)[0])

    def _member(self, position: int, keys: tuple[str, ...]) -> JsonMember | None:
        return next((member for member in self.layout.members(position).values() if member.key in keys), None)


class _WrittenBytes:
    """A long array of bytes. Most of its numbers are still text in the file, and `tail` has the last few."""

    def __init__(self, text: JsonText, run: NumberRun, tail: bytes) -> None:
        self._text, self._run, self._tail = text, run, tail
        self.size = run.length + len(tail)
        self._rewind()

    def _rewind(self) -> None:
        self._pieces = self._decoded()
        # The bytes that were decoded last, and where they start: reading in order decodes each number once.
        self._piece, self._piece_start = b"", 0

    def _decoded(self) -> Iterator[bytes]:
        for numbers in self._text.numbers(self._run):
            if numbers and max(numbers) > 0xFF:
                raise self._text.error(f"an array of bytes must be {_EXPECTED['blob']}", self._run.start - 1)
            yield bytes(numbers)
        yield self._tail

    def read(self, start: int, stop: int) -> bytes:
        if start < self._piece_start:
            self._rewind()
        data = bytearray()
        while True:
            data += self._piece[max(0, start - self._piece_start) : max(0, stop - self._piece_start)]
            if self._piece_start + len(self._piece) >= min(stop, self.size):
                return bytes(data)
            self._piece_start += len(self._piece)
            try:
                self._piece = next(self._pieces)
            except UnreadableError:
                self._rewind()
                raise


class _Converter:
    """Turns parsed JSON into records. Each conversion raises ValueError or TypeError on a value of another kind."""

    def __init__(self, source: JsonSource) -> None:
        # A field or enumerator that the schema lacks, in words.
        self.unknown: str | None = None
        self._source = source
        self._tables: dict[str, dict[str, Callable[[Any], object]]] = {}
        self._conversions: dict[str, Callable[[Any], object]] = {
            **{kind: partial(_integer, kind) for kind in _RANGES},
            **{kind: partial(self._enumerator, kind) for kind in ENUMS},
            "bool": _bool,
            "string": _string,
            "text": _text,
            "union": partial(_typed, dict),
            "[string]": lambda names: list(map(_string, _typed(list, names))),
            "[int32]": self._integers,
            "bytes": lambda numbers: (blob := self._blob(numbers)).read(0, blob.size),
            "blob": self._blob,
        }

    def table(self, name: str, written: Any) -> Record:
        if name not in self._tables:
            self._tables[name] = {field: self._conversion(kind) for field, kind in TABLES[name].items()}
        conversions = self._tables[name]
        record: Record = {POSITION: _typed(dict, written)[POSITION]}
        for field, value in written.items():
            if field not in conversions:
                if field != POSITION:
                    self._refuse_misspelling(name, field, written)
                    self.unknown = f"the field {json.dumps(field[:80])} in a {name}"
            # To flatc, null means the default.
            elif value is not None:
                try:
                    record[field] = conversions[field](value)
                except (ValueError, TypeError):
                    kind = TABLES[name][field]
                    expected = _EXPECTED.get(kind) or ("a list of objects" if kind.startswith("[") else "an object")
                    raise self._source.error(f"`{field}` must be {expected}", record[POSITION], field) from None
        if "attribute" in record:
            self._resolve_union(record)
        return record

    def _refuse_misspelling(self, table: str, field: str, written: Record) -> None:
        """Refuses an unknown field that is nearly a known one. Any other comes from a newer schema."""
        if hint := _nearest_field(field, tuple(known for known in TABLES[table] if known not in written)):
            raise self._source.error(f"{table} has no field {json.dumps(field[:80])}{hint}", written[POSITION], field)

    def _resolve_union(self, operator: Record) -> None:
        written, member = operator.pop("attribute"), operator.get("attribute_type", "NONE")
        if member in TABLES and member.endswith("Attribute"):
            operator["attribute"] = self.table(member, written)
        elif member == "NONE" and len(written) > 1:
            raise self._source.error("`attribute` needs an `attribute_type`", operator[POSITION], "attribute")

    def _conversion(self, kind: str) -> Callable[[Any], object]:
        if kind in self._conversions:
            return self._conversions[kind]
        return partial(self._records, kind[1:-1]) if kind.startswith("[") else partial(self.table, kind)

    def _records(self, name: str, written: Any) -> Records:
        for item in _typed(list, written):
            _typed(dict, item)
        # Each object is freed once it has been read, which makes room for the graph.
        written.reverse()
        return Records(len(written), (self.table(name, written.pop()) for _ in range(len(written))))

    def _enumerator(self, kind: str, value: Any) -> str:
        if type(value) is str and value.isidentifier():
            name = _string(value)
        else:
            name = ENUMS[kind].get(number := _integer("uint32", value)) or str(number)
        if name not in _ENUMERATORS[kind]:
            self.unknown = f"the {kind} {json.dumps(name[:80])}"
        return name

    def _run(self, numbers: list[Any]) -> NumberRun | None:
        return self._source.text.runs.get(numbers[0]) if numbers and isinstance(numbers[0], str) else None

    def _integers(self, written: Any) -> tuple[int, ...]:
        numbers = _typed(list, written)
        if run := self._run(numbers):
            if run.length > MAX_NAME_LENGTH:
                raise self._source.text.error(f"a list of sizes has {run.length:,} or more entries", run.start - 1)
            numbers = [*(number for piece in self._source.text.numbers(run) for number in piece), *numbers[1:]]
        return tuple([_integer("int32", number) for number in numbers])

    def _blob(self, written: Any) -> Blob:
        if written == []:
            return NO_DATA
        numbers = _typed(list, written)
        run = self._run(numbers)
        parsed = numbers[1:] if run else numbers
        try:
            data = bytes(parsed)
        except TypeError:
            data = bytes(_integer("byte", number) for number in parsed)
        return _WrittenBytes(self._source.text, run, data) if run else Bytes(data)


@lru_cache
def _nearest_field(field: str, absent: tuple[str, ...]) -> str:
    return nearest(field[:80], absent, cutoff=0.8)


def _typed(expected: type, value: Any) -> Any:
    if type(value) is not expected:
        raise TypeError
    return value


def _string(value: Any) -> str:
    if type(value) is not str or len(value) > MAX_NAME_LENGTH:
        raise TypeError
    # Encoding refuses half of a surrogate pair, which no report could print.
    return value if value.isascii() else value.encode().decode()


def _text(value: Any) -> str:
    """Reads a location, in which half of a surrogate pair becomes a question mark."""
    text: str = _typed(str, value)
    return text if text.isascii() else text.encode(errors="replace").decode()


def _integer(kind: str, value: Any) -> int:
    """Reads an integer of a kind, which flatc also takes in quotes and in hexadecimal."""
    number = value
    if type(value) is str:
        number = int(value, 16 if "x" in value.lower() else 10)
    if type(number) is not int or number not in _RANGES[kind]:
        raise ValueError
    return number


def _bool(value: Any) -> bool:
    if type(value) is bool or value in ("true", "false"):
        return value in (True, "true")
    return _integer("byte", value) > 0

"""Maps a position, which is an offset in the file, through its location to a line of the model's source."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from ....graph.model import NO_ORIGIN, Exporter, Graph, ModelOrigin, Subject, TextLocation
from ...io.exporters import exporter_in
from ...io.frames import model_frame, named
from ..nesting import resolve_origin
from .codes import AttributeCode
from .container import Container, Entry
from .cursor import damaged

_LONGEST_TEXT = 1000


class _DecodedLocation(NamedTuple):
    text: str = ""
    """A path if there is a line, and otherwise a name."""
    line: int | None = None
    inner: Sequence[Entry] = ()
    """The nested locations. A callee comes before its caller."""


class BytecodeSource:
    """Holds the location of each operation and argument in a bytecode file."""

    def __init__(self, container: Container) -> None:
        self._container = container
        self._by_position: dict[int, Entry] = {}
        self._locations: dict[Entry, _DecodedLocation] = {}
        self._text = cache(self._decode_text)
        self._origins: dict[Entry, ModelOrigin] = {}

    def locate(self, position: int, location: Entry) -> None:
        """Records a position's location, and decodes it at once so that a damaged one is refused."""
        self._by_position[position] = location
        pending = [location]
        while pending:
            if (entry := pending.pop()) not in self._locations:
                self._locations[entry] = decoded = self._decode(entry)
                pending += decoded.inner

    def text_location(self, position: int) -> TextLocation | None:
        return None

    def origin(self, subject: Subject) -> ModelOrigin:
        if not (root := self._by_position.get(subject.position)):
            return NO_ORIGIN
        return resolve_origin(root, self._parts, self._origins)

    def _parts(self, entry: Entry) -> Sequence[Entry | ModelOrigin]:
        text, line, inner = self._locations[entry]
        return [named(text) if line is None else ModelOrigin(frame=model_frame([(text, line)])), *inner]

    def exporter(self, graph: Graph) -> Exporter | None:
        return exporter_in(b" ".join(self._container.strings).decode("latin-1"))

    def _decode(self, entry: Entry) -> _DecodedLocation:
        code, cursor = entry.open("a location")
        text, line, count, table = "", None, 0, self._container.attributes
        match code:
            case AttributeCode.FILE_LOCATION:
                text, line, _column = self._text(cursor.one_of(table)), cursor.unsigned(), cursor.unsigned()
            case AttributeCode.RANGE_LOCATION:
                text = self._text(cursor.one_of(table))
                line, *_ = [cursor.unsigned() for _ in range(cursor.count())] or [0]
            case AttributeCode.NAME_LOCATION:
                text, count = self._text(cursor.one_of(table)), 1
            case AttributeCode.CALL_SITE_LOCATION:
                count = 2
            case AttributeCode.FUSED_LOCATION | AttributeCode.FUSED_LOCATION_WITH_METADATA:
                count = cursor.count()
            case AttributeCode.UNKNOWN_LOCATION:
                pass
            case None:
                # Some other dialect's location, which says nothing of a source line.
                return _DecodedLocation()
            case _:
                raise damaged("a location is some other kind of attribute")
        inner = [cursor.one_of(table) for _ in range(count)] if count else ()
        if code == AttributeCode.FUSED_LOCATION_WITH_METADATA:
            cursor.one_of(table)
        cursor.expect_end()
        return _DecodedLocation(text, line, inner)

    def _decode_text(self, entry: Entry) -> str:
        return self._container.string(entry)[:_LONGEST_TEXT].decode(errors="backslashreplace")

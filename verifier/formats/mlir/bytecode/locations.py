"""From a position, which is an offset in the file, through its location to the model's own source."""

from __future__ import annotations

from typing import NamedTuple

from ....graph.model import Subject, TextLocation
from ...io.frames import model_frame
from .codes import AttributeCode
from .container import Container, Entry
from .cursor import damaged

_LONGEST_TEXT = 1000


class _Origin(NamedTuple):
    frame: str | None = None
    name: str | None = None


class BytecodeSource:
    def __init__(self, container: Container) -> None:
        self._container = container
        self._by_position: dict[int, _Origin] = {}
        self._by_entry: dict[Entry, _Origin] = {}

    def text_location(self, position: int) -> TextLocation | None:
        return None

    def origin(self, subject: Subject) -> str | None:
        origin = self._by_position.get(subject.position, _Origin())
        return origin.frame or origin.name

    def locate(self, position: int, location: Entry) -> None:
        """Settles each location once, after those inside it. A call stack can be deeper than Python's."""
        origins = self._by_entry
        pending: list[tuple[Entry, list[Entry] | None]] = [(location, None)]
        while pending:
            entry, inner = pending.pop()
            if inner is not None:
                frames, names = zip(origins[entry], *(origins[each] for each in inner), strict=True)
                origins[entry] = _Origin(next(filter(None, frames), None), next(filter(None, names), None))
            elif entry not in origins:
                origins[entry], inner = self._decode(entry)
                if inner:
                    pending += [(entry, inner), *((each, None) for each in inner)]
        self._by_position[position] = origins[location]

    def _decode(self, entry: Entry) -> tuple[_Origin, list[Entry]]:
        """Returns what a location itself says, and those inside it. A callee comes before its caller."""
        code, cursor = entry.open("a location")
        origin, count, table = _Origin(), 0, self._container.attributes
        match code:
            case None | AttributeCode.UNKNOWN_LOCATION:
                return origin, []
            case AttributeCode.FILE_LOCATION | AttributeCode.RANGE_LOCATION:
                path = self._text(cursor.one_of(table))
                numbers = [
                    cursor.unsigned() for _ in range(2 if code == AttributeCode.FILE_LOCATION else cursor.count())
                ]
                origin = _Origin(frame=model_frame([(path, line) for line in numbers[:1]]))
            case AttributeCode.NAME_LOCATION:
                origin, count = _Origin(name=self._text(cursor.one_of(table))), 1
            case AttributeCode.CALL_SITE_LOCATION:
                count = 2
            case AttributeCode.FUSED_LOCATION | AttributeCode.FUSED_LOCATION_WITH_METADATA:
                count = cursor.count()
            case _:
                raise damaged("a location is some other kind of attribute")
        inner = [cursor.one_of(table) for _ in range(count)]
        if code == AttributeCode.FUSED_LOCATION_WITH_METADATA:
            cursor.one_of(table)
        cursor.expect_end()
        return origin, inner

    def _text(self, entry: Entry) -> str:
        return self._container.string(entry)[:_LONGEST_TEXT].decode(errors="backslashreplace")

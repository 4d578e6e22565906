"""Splices that change, add and remove a JSON file's objects, in the style that the file has."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Mapping

from ....graph.constants import Blob
from ...io.splices import Piece, Span, Splice, patched
from .dialect import COMMENT, STRING
from .layout import Member
from .reader import JsonSource

NewValue = str | int | list[str] | list[int] | Blob | Mapping[str, "NewValue"]
Members = Mapping[str, NewValue | None]
"""None empties a list. An object is changed member by member, and an empty one replaces it."""

_NEAR_BYTES = 1 << 10
_PIECE_BYTES = 3 << 14
_NUMERALS = [str(number).encode() for number in range(256)]
_COMMA_AFTER = re.compile(rf"((?:\s|{COMMENT})*),\s*".encode())
_OPENING = re.compile(rb"\[(\s*)(?:[^,\]\s]+(\s*,\s*))?")
_NAME = re.compile(rf"{COMMENT}|({STRING}|[\w.+-]+)".encode())


class JsonObjects:
    def __init__(self, source: JsonSource) -> None:
        self._content = source.text.content
        self._layout = source.layout

    def _before(self, offset: int) -> bytes:
        return self._content.read(max(0, offset - _NEAR_BYTES), offset)

    def _blank_before(self, offset: int) -> bytes:
        before = self._before(offset)
        return before[len(before.rstrip()) :]

    def change(self, position: int, changes: Members) -> Iterator[Splice]:
        members = {member.key: member for member in self._layout.members(position)} if changes else {}
        for key, value in changes.items():
            member, last = members.get(key), next(reversed(members.values()))
            if member and isinstance(value, Mapping) and value:
                yield from self.change(self._layout.position_of(member), value)
            elif member:
                yield Splice(member.value_start, member.stop, [self._text(value, member)])
            elif value is not None:
                written = self._content.read(last.start, last.value_start).replace(last.key.encode(), key.encode(), 1)
                yield Splice(last.stop, last.stop, [b"," + self._blank_before(last.start) + written, self._text(value)])

    def add(self, model: int, changes: Members, after: bool) -> Splice:
        """A changed copy of an object, beside it in its list."""
        span = Span(*self._layout.span(model))
        separator, copy = b"," + self._blank_before(span.start), patched(span, self.change(model, changes))
        if after:
            return Splice(span.stop, span.stop, [separator, *copy])
        return Splice(span.start, span.start, [*copy, separator])

    def remove(self, positions: Iterable[int]) -> Iterator[Splice]:
        """Each with the comma after it; or, at the end of a list, the one before."""
        run_start = run_stop = -1
        for start, stop in sorted(map(self._layout.span, positions)):
            run_start = run_start if start == run_stop else start
            comma = _COMMA_AFTER.match(self._content.read(stop, stop + _NEAR_BYTES))
            run_stop = stop + comma.end() if comma else stop
            yield Splice(start, run_stop, [comma[1]] if comma and comma[1].strip() else ())
            # A file with a comment there is in flatc's dialect, where a comma may trail.
            if not comma and (previous := re.search(rb"(?<=\})\s*,\s*\Z", self._before(run_start))):
                yield Splice(run_start - len(previous[0]), run_start)

    def _text(self, value: NewValue | None, member: Member | None = None) -> Piece:
        start, stop = (member.value_start, member.stop) if member else (0, 0)
        head = self._content.read(start, min(stop, start + _NEAR_BYTES))
        if value is None:
            return b"[]"
        if isinstance(value, str):
            return value.encode() if head[:1].isalpha() and value.isidentifier() else _quoted(value)
        if isinstance(value, int | Mapping):
            return json.dumps(value).encode()
        opening = _OPENING.match(head)
        lead, trail = (opening[1], self._blank_before(stop - 1)) if opening and head[1:].strip() != b"]" else (b"", b"")
        separator = (opening and opening[2]) or b"," + (lead or b" ")
        if not isinstance(value, list):
            return _byte_list(value, lead, separator, trail)
        items = [_quoted(item) for item in value]
        written = self._content.read(start, stop)
        if items and isinstance(value[0], str) and sum(bool(name) for name in _NAME.findall(written)) == len(items):
            items.reverse()
            return _NAME.sub(lambda match: items.pop() if match[1] else match[0], written)
        return b"[" + lead + separator.join(items) + trail + b"]" if items else b"[]"


def _quoted(item: str | int) -> bytes:
    return json.dumps(item, ensure_ascii=False).encode()


def _byte_list(blob: Blob, lead: bytes, separator: bytes, trail: bytes) -> Iterator[bytes]:
    yield b"[" + lead
    for start in range(0, blob.size, _PIECE_BYTES):
        data = blob.read(start, min(start + _PIECE_BYTES, blob.size))
        yield separator * bool(start) + separator.join(map(_NUMERALS.__getitem__, data))
    yield trail + b"]"

"""Splices that change, add and remove a JSON file's objects, in the style that the file has."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Iterator, Mapping
from typing import NamedTuple

from ...io.splices import Piece, Span, Splice, patched
from ..data import Data
from ..records import Record
from .dialect import TOKENS, scan
from .encoder import encode, numerals, scalar
from .layout import JsonMember
from .reader import JsonSource

_NEAR_BYTES = 1 << 10
_OPENING = re.compile(rb"\[(\s*)(?:[^,\]\s]+(\s*,\s*))?")


class Whole(NamedTuple):
    """An object that replaces the one in the file, where a plain record would only change some of its members."""

    record: Record


class JsonObjects:
    def __init__(self, source: JsonSource) -> None:
        self._content = source.text.content
        self._layout = source.layout

    def change(self, position: int, changes: Record) -> Iterator[Splice]:
        """Sets members of an object. A value of None resets a member to its default, and never adds one."""
        if not changes:
            return
        members = self._layout.members(position)
        last = next(reversed(members.values()), None)
        for key, value in changes.items():
            member = members.get(key)
            if member and isinstance(value, dict) and self._head(member).startswith(b"{"):
                yield from self.change(self._layout.position_of(member), value)
            elif member:
                yield Splice(member.value_start, member.stop, self._restyled(value, member))
            elif value is not None and last:
                blank = self._blank_before(last.start)
                written = self._content.read(last.start, last.value_start).replace(last.key.encode(), key.encode(), 1)
                yield Splice(last.stop, last.stop, [b"," + blank + written, _text(value, blank)])

    def edit_list(
        self, owner: int, key: str, removed: Container[int], added: Mapping[int | None, list[Record]]
    ) -> Iterator[Splice]:
        """Edits a list of objects. `added` has the records to put before each object, or under None at the end."""
        member = self._layout.members(owner).get(key)
        items = self._layout.items(member) if member else []
        kept = [item for item in items if item not in removed]
        if not kept:
            if items or added:
                yield from self.change(owner, {key: added.get(None, [])})
            return
        yield from self.remove(item for item in items if item in removed)
        for before, records in added.items():
            start, stop = self._layout.span(kept[-1] if before is None else before)
            blank = self._blank_before(start)
            for record in records:
                if before is None:
                    yield Splice(stop, stop, [b"," + blank, _text(record, blank)])
                else:
                    yield Splice(start, start, [_text(record, blank), b"," + blank])

    def remove(self, positions: Iterable[int]) -> Iterator[Splice]:
        """Removes objects from their lists, each with the comma after it; or, at the end of a list, the one before."""
        run_start = run_stop = -1
        for position in sorted(positions):
            start, stop = self._layout.span(position)
            run_start = run_start if start == run_stop else start
            comma = self._layout.comma_after(position)
            run_stop = stop if comma is None else comma + 1 + len(self._blank_after(comma + 1))
            between = b"" if comma is None else self._content.read(stop, comma)
            yield Splice(start, run_stop, [between] if between.strip() else ())
            # A comment after the object means flatc's dialect, which allows a trailing comma.
            if comma is None and (previous := re.search(rb"(?<=\})\s*,\s*\Z", self._before(run_start))):
                yield Splice(run_start - len(previous[0]), run_start)

    def _before(self, offset: int) -> bytes:
        return self._content.read(max(0, offset - _NEAR_BYTES), offset)

    def _blank_before(self, offset: int) -> bytes:
        before = self._before(offset)
        return before[len(before.rstrip()) :]

    def _blank_after(self, offset: int) -> bytes:
        after = self._content.read(offset, offset + _NEAR_BYTES)
        return after.removesuffix(after.lstrip())

    def _head(self, member: JsonMember) -> bytes:
        return self._content.read(member.value_start, min(member.stop, member.value_start + _NEAR_BYTES))

    def _restyled(self, value: object, member: JsonMember) -> list[Piece]:
        """Returns a member's new value, quoted and spaced as the old one is."""
        head = self._head(member)
        if value is None:
            return [b"[]" if head.startswith(b"[") else b"null"]
        if isinstance(value, str) and head[:1].isalpha() and value.isidentifier() and value.isupper():
            return [value.encode()]
        opening = _OPENING.match(head)
        if not _is_flat_list(value) or not opening or head[1:].strip() == b"]":
            return [_text(value, self._blank_before(member.start))]
        lead, trail = opening[1], self._blank_before(member.stop - 1)
        separator = opening[2] or b"," + (lead or b" ")
        if isinstance(value, Data | bytes):
            return [b"[" + lead, numerals(value, separator), trail + b"]"]
        assert isinstance(value, list | tuple)
        items = list(map(scalar, value))
        written = self._content.read(member.value_start, member.stop)
        spans = [span for span in scan(TOKENS, written) if written[span[0]] not in b"[,]"]
        if len(spans) == len(items):
            # Comments between the items stay.
            at = member.value_start
            splices = [Splice(at + start, at + stop, [item]) for (start, stop), item in zip(spans, items, strict=True)]
            return patched(Span(at, member.stop), splices)
        return [b"[" + lead + separator.join(items) + trail + b"]" if items else b"[]"]


def _is_flat_list(value: object) -> bool:
    if isinstance(value, list):
        return all(isinstance(item, str) for item in value)
    return isinstance(value, Data | bytes | tuple) and not isinstance(value, Whole)


def _text(value: object, blank: bytes) -> Piece:
    """Spells a value: on several lines if the white space `blank` has a line break, and otherwise on one."""
    value = value.record if isinstance(value, Whole) else value
    if b"\n" not in blank:
        return encode(value, b"", b"")
    newline = b"\r\n" if b"\r\n" in blank else b"\n"
    return encode(value, newline + blank.rpartition(b"\n")[2], b"\t" if blank.endswith(b"\t") else b"  ")

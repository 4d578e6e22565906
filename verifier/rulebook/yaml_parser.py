"""Parses YAML into tables, lists and scalars."""

from __future__ import annotations

import re
from typing import Any

import yaml

from ..errors import UsageError
from .language.names import Origin
from .tables import Table

MAX_DEPTH = 32
MAX_NODES = 20_000

_INTEGER = re.compile(r"-?(0|[1-9][0-9]{0,30})")
_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}


def parse(data: bytes, file: Origin) -> Any:
    """Returns the value of a file's only document. Raises UsageError."""
    try:
        return _DocumentBuilder(data, file).document()
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise UsageError(f"{file.path}:{line}: not valid YAML: {error.problem}") from None
    except (yaml.YAMLError, UnicodeError) as error:
        raise UsageError(f"{file.path}: not valid YAML: {str(error).splitlines()[0]}") from None


class _DocumentBuilder:
    """Builds values from the parser's events, which bounds their size and keeps their lines.

    Only integers, true, false and null are converted, so `0.80` stays a version and `no` stays a word.
    """

    def __init__(self, data: bytes, file: Origin) -> None:
        self._events = iter(getattr(yaml, "CSafeLoader", yaml.SafeLoader)(data).get_event, None)
        self._anchors: dict[str, tuple[Any, int, int]] = {}
        self._file = file
        self._nodes = 0
        self._deepest = 0

    def document(self) -> Any:
        documents: list[Any] = []
        for event in self._events:
            if isinstance(event, yaml.DocumentStartEvent):
                if documents:
                    raise UsageError(f"{self._origin(event)}: a file holds one YAML document")
                documents.append(self._value(next(self._events), 0))
        return documents[0] if documents else None

    def _origin(self, event: Any) -> Origin:
        return self._file.at(event.start_mark.line + 1)

    def _count(self, event: Any, nodes: int, depth: int) -> None:
        self._nodes += nodes
        if depth > self._deepest:
            self._deepest = depth
        if depth > MAX_DEPTH or self._nodes > MAX_NODES:
            limit = f"{MAX_DEPTH} levels" if depth > MAX_DEPTH else f"{MAX_NODES} values, aliases included"
            raise UsageError(f"{self._origin(event)}: past the limit of {limit}")

    def _value(self, event: Any, depth: int) -> Any:
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise UsageError(f"{self._origin(event)}: the alias *{event.anchor} has no anchor before it")
            value, nodes, height = self._anchors[event.anchor]
            self._count(event, nodes, depth + height)
            return value
        nodes_before = self._nodes
        self._count(event, 1, depth)
        if isinstance(event, yaml.ScalarEvent):
            value = text = event.value
            if not event.style:
                value = int(text) if _INTEGER.fullmatch(text) else _WORDS.get(text, text)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = []
            while not isinstance(item := next(self._events), yaml.SequenceEndEvent):
                value.append(self._value(item, depth + 1))
        else:
            value = self._table(event, depth)
        if event.anchor:
            self._anchors[event.anchor] = value, self._nodes - nodes_before, self._deepest - depth
        return value

    def _table(self, start: Any, depth: int) -> Table:
        table = Table(self._origin(start))
        while not isinstance(key := next(self._events), yaml.MappingEndEvent):
            if not isinstance(key, yaml.ScalarEvent):
                raise UsageError(f"{self._origin(key)}: a key must be plain text")
            if key.value in table:
                raise UsageError(f"{self._origin(key)}: the key `{key.value}` is given twice")
            table.origins[key.value] = self._origin(key)
            table[key.value] = self._value(next(self._events), depth + 1)
        return table

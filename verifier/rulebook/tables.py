"""Tables, which are YAML mappings that know their lines, and the JSON form in which an install stores them."""

from __future__ import annotations

import json
from functools import cached_property, partial
from typing import Any

from ..errors import UsageError
from .language.names import Origin

_NOWHERE = Origin()
_LINES = "#"


class Table(dict[str, Any]):
    """A mapping that knows the file and line of each key."""

    def __init__(self, origin: Origin = _NOWHERE) -> None:
        self.origin = origin
        self.origins: dict[str, Origin] = {}

    def where(self, key: str | None = None) -> Origin:
        return self.origins.get(key or "", self.origin)

    def error(self, key: str | None, message: str) -> UsageError:
        return UsageError(f"{self.where(key)}: {message}")

    def table(self, key: str) -> Table:
        return self.get(key) or Table(self.where(key))

    def items_of(self, key: str) -> list[Any]:
        """Returns the items of a value that may be written as a list, or as its only item."""
        value = self.get(key)
        if value is None:
            return []
        return value if isinstance(value, list) else [value]

    def overlaid(self, layer: Table) -> Table:
        """Returns a copy with the keys of `layer` on top. A null removes its key."""
        result = Table(layer.origin)
        result.update({key: value for key, value in {**self, **layer}.items() if value is not None})
        result.origins = {**self.origins, **layer.origins}
        return result

    def with_value(self, key: str, value: object) -> Table:
        """Returns a copy with one value changed. The key keeps its line."""
        result = Table(self.origin)
        result.update({**self, key: value})
        result.origins = self.origins
        return result

    def in_namespace(self, namespace: int) -> Table:
        """Returns a deep copy whose expressions look their names up in another namespace."""

        def moved(value: Any) -> Any:
            if isinstance(value, list):
                return list(map(moved, value))
            return value.in_namespace(namespace) if isinstance(value, Table) else value

        result = Table(self.origin._replace(namespace=namespace))
        result.update({key: moved(value) for key, value in self.items()})
        result.origins = {key: origin._replace(namespace=namespace) for key, origin in self.origins.items()}
        return result


def to_json(document: Table) -> str:
    """Writes each table as an object, with one more key for its own line and those of its keys."""

    def plain(value: Any) -> Any:
        if isinstance(value, Table):
            lines = [value.origin.line, *(value.where(key).line for key in value)]
            return {key: plain(each) for key, each in value.items()} | {_LINES: lines}
        return list(map(plain, value)) if isinstance(value, list) else value

    return json.dumps(plain(document), separators=(",", ":"))


class _StoredTable(Table):
    """A table as an install stores it. It keeps plain line numbers, since few tables are asked where they are."""

    def __init__(self, file: Origin, stored: dict[str, Any]) -> None:
        self._file, self._lines = file, stored.pop(_LINES)
        self.update(stored)

    @cached_property
    def origin(self) -> Origin:  # type: ignore[override]
        return self._file.at(self._lines[0])

    @cached_property
    def origins(self) -> dict[str, Origin]:  # type: ignore[override]
        return dict(zip(self, map(self._file.at, self._lines[1:]), strict=True))


def from_json(text: bytes, file: Origin) -> Table:
    """Reads what `to_json` wrote, as the tables of the given file."""
    document: Table = json.loads(text, object_hook=partial(_StoredTable, file))
    return document

"""Where in the file each part of an operator is written, for whatever edits the file in place."""

from __future__ import annotations

from collections.abc import Container
from typing import NamedTuple, TypeVar

from ....graph.model import Graph
from ...io.content import Content
from ...io.splices import Span
from ..to_graph import Region
from .reader import Reader
from .scope import Scope
from .statements import Argument, Name, Statement

_Recorded = TypeVar("_Recorded", tuple[int, int], tuple[int, int, str])


class AttributeLayout(NamedTuple):
    value: Span
    types: list[Span]
    """Those written inside the value: a literal's own, or the inputs and outputs of a `function_type`."""


class ArgumentLayout(NamedTuple):
    name: Span
    type: Span | None
    """None for a name that a loop binds, whose type is that of the loop's operand."""


class StatementLayout(NamedTuple):
    """An operator, a terminator or a function."""

    whole: Span
    """From the first result to the end of the location, regions included."""
    name: Span
    """Without quotes."""
    results: list[Span]
    """One for each name, so one for all of `%0:2`."""
    operands: list[Span]
    attributes: dict[str, AttributeLayout]
    """By the names as written."""
    types: list[Span]
    """Those of the operands, then those of the results. A function in the custom form has only its results' here."""
    location: Span | None


class Layout(NamedTuple):
    graph: Graph
    statements: dict[int, StatementLayout]
    """By an operator's or a function's `position`, or by a block's `exit_position`."""
    arguments: dict[int, ArgumentLayout]
    """By the `position` of a block's input."""
    resources: dict[str, Span]
    """The digits of each resource, after its alignment."""
    text: str
    """The file without its long literals."""


def read_layout(content: Content, wanted: Container[int] | None = None) -> Layout:
    """Reads the file again, the slow way. Positions are as in any other reading; `wanted` picks the statements."""
    reader = _LayoutReader(content, wanted)
    graph = reader.read()[0]
    blobs = reader.parser.resources
    resources = {name: Span(blob.offset, blob.offset + 2 * blob.size) for name, blob in blobs.items()}
    return Layout(graph, reader.statements, reader.arguments, resources, reader.scanner.text)


class _LayoutReader(Reader):
    """Each statement claims the spans recorded since it began. Those in its regions have claimed theirs by then."""

    def __init__(self, content: Content, wanted: Container[int] | None) -> None:
        super().__init__(content)
        self.statements: dict[int, StatementLayout] = {}
        self.arguments: dict[int, ArgumentLayout] = {}
        self._wanted = wanted
        self._types: list[tuple[int, int]] = []
        self._values: list[tuple[int, int, str]] = []

    def _start_part(self, part: range) -> None:
        super()._start_part(part)
        self.parser.types.spans, self.parser.attributes.spans = self._types, self._values

    def _read_plain_operators(self, region: Region, scope: Scope) -> None:
        """The quick way records nothing, so every operator is left to the general parser."""

    def _define_arguments(self, region: Region, scope: Scope, arguments: list[Argument]) -> None:
        super()._define_arguments(region, scope, arguments)
        own = {argument.type_span for argument in arguments}
        start = arguments[0].name.position if arguments else self.scanner.position
        self._types += [span for span in _claim(self._types, start) if span not in own]
        for argument in arguments:
            type = self._span(*argument.type_span) if argument.type_span else None
            self.arguments[argument.name.position] = ArgumentLayout(self._name_span(argument.name), type)

    def _finished(self, statement: Statement, regions: list[Region], location: tuple[int, int] | None) -> None:
        types, values = _claim(self._types, statement.start), _claim(self._values, statement.start)
        if self._wanted is not None and statement.position not in self._wanted:
            return
        attributes = {}
        for start, stop, name in values:
            inside = [self._span(*span) for span in types if start <= span[0] < stop]
            types = [span for span in types if not start <= span[0] < stop]
            attributes[name] = AttributeLayout(self._span(start, stop), inside)
        self.statements[statement.position] = StatementLayout(
            self._span(statement.start, self.scanner.end),
            self._span(statement.position, statement.name_end),
            [self._name_span(name) for name, _ in statement.results],
            [self._name_span(name) for name in statement.operands],
            attributes,
            [self._span(*span) for span in types],
            self._span(*location) if location else None,
        )

    def _name_span(self, name: Name) -> Span:
        return self._span(name.position, name.position + len(name.text))

    def _span(self, start: int, stop: int) -> Span:
        return Span(self.source.skeleton.offset(start), self.source.skeleton.offset(stop))


def _claim(recorded: list[_Recorded], start: int) -> list[_Recorded]:
    """Takes away those from `start` on."""
    first = len(recorded)
    while first and recorded[first - 1][0] >= start:
        first -= 1
    claimed, recorded[first:] = recorded[first:], []
    return claimed

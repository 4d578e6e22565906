"""Finds where in the file each part of an operator is written, for the editor."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple, TypeVar

from ....graph.model import Graph, Operator
from ...io.content import Content
from ...io.splices import Span
from ..names import FUNCTION, MODULE
from ..to_graph import Region
from .reader import Reader
from .scanner import Scanner
from .scope import ValueScope
from .statements import BlockArgument, Name, Statement

_Recorded = TypeVar("_Recorded", tuple[int, int], tuple[int, int, str])


class AttributeLayout(NamedTuple):
    value: Span
    types: list[Span]
    """Those written inside the value: a literal's own, or the inputs and outputs of a `function_type`."""
    items: list[Span]
    """For a function's `arg_attrs` or `res_attrs`, each dictionary."""


class ArgumentLayout(NamedTuple):
    whole: Span
    """From the name to the end of the location."""
    type: Span | None
    """None for a name that a loop binds, whose type is that of the loop's operand."""


class RegionLayout(NamedTuple):
    opening: Span
    """The `{`, and the label after it."""
    closing: int
    """Where the `}` is."""


class StatementLayout(NamedTuple):
    """An operator, a terminator, a function or a module."""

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
    regions: list[RegionLayout]
    signature: list[Span]
    """For a function in the custom form: its arguments with their brackets, and `->` with its results."""
    is_generic: bool
    is_guessed: bool


class PartLayout(NamedTuple):
    text: str
    """The part without its long literals."""
    resources: dict[str, Span]
    """The digits of each resource, after its alignment."""
    statements: list[Span]
    """Those at the top level."""


class Layout(NamedTuple):
    graphs: list[Graph]
    parts: list[PartLayout]
    """The part that holds each graph."""
    statements: dict[int, StatementLayout]
    """By the `position` of an operator, a function or a module's declarations, or by a block's `exit_position`."""
    arguments: dict[int, ArgumentLayout]
    """By the `position` of a block's input."""


def read_layout(content: Content, wanted: set[int] | None = None, graphs: Sequence[Graph] = ()) -> Layout:
    """Parses the file again, and records where each part of each statement is.

    `wanted` has the positions of the operators to record. Given the file's `graphs`, it skips most other operators, so
    the graphs that it returns are incomplete.
    """
    reader = _LayoutReader(content, wanted, graphs)
    return Layout(reader.read(), reader.parts, reader.statements, reader.arguments)


def _leaps(text: str, wanted: set[int], graphs: Sequence[Graph]) -> Iterator[tuple[int, int]]:
    """Yields the stretches to skip: from the first operator of a run of unwanted ones to the last."""
    blocks = [block for graph in graphs for block in graph.blocks()]
    stops = sorted(wanted.union(*((block.position, block.exit_position) for block in blocks)))
    for block in blocks:
        for _, run in groupby(block.operators, lambda operator: bisect_left(stops, operator.position)):
            if starts := [start for operator in run if (start := _start(text, operator))]:
                yield starts[0], starts[-1]


def _start(text: str, operator: Operator) -> int | None:
    """Returns where a statement starts, if it has the usual `%name = ` before the operator's name."""
    if len(operator.results) != 1:
        return None
    head, stop = f"{operator.results[0].name} = ", operator.position - (text[operator.position - 1] == '"')
    return stop - len(head) if head[0] == "%" and text.endswith(head, 0, stop) else None


class _LayoutReader(Reader):
    """Records spans as it parses. A finished statement takes those since its start that no nested one took."""

    def __init__(self, content: Content, wanted: set[int] | None, graphs: Sequence[Graph]) -> None:
        super().__init__(content)
        self.parts: list[PartLayout] = []
        self.statements: dict[int, StatementLayout] = {}
        self.arguments: dict[int, ArgumentLayout] = {}
        self._wanted = wanted
        self._leaps = {} if wanted is None else dict(_leaps(self.skeleton.text, wanted, graphs))
        self._types: list[tuple[int, int]] = []
        self._values: list[tuple[int, int, str]] = []
        self._top_statements: list[Span] = []

    def _start_part(self, part: range) -> None:
        super()._start_part(part)
        self.parser.types.spans, self.parser.attributes.spans = self._types, self._values
        self._top_statements = []

    def _read_part(self, part: range) -> list[Graph]:
        graphs = super()._read_part(part)
        blobs = self.parser.resources
        resources = {name: Span(blob.offset, blob.offset + 2 * blob.size) for name, blob in blobs.items()}
        layout = PartLayout(self.scanner.text[part.start : part.stop], resources, self._top_statements)
        self.parts += [layout] * len(graphs)
        return graphs

    def _read_plain_operators(self, region: Region, scope: ValueScope) -> None:
        """Skips a run of unwanted operators. The fast parser that this replaces records no spans."""
        if start := self._leaps.get(self.scanner.position):
            self.scanner.advance(start)

    def _define_arguments(self, region: Region, scope: ValueScope, arguments: list[BlockArgument]) -> None:
        super()._define_arguments(region, scope, arguments)
        own = {argument.type_span for argument in arguments}
        start = arguments[0].name.position if arguments else self.scanner.position
        self._types += [span for span in _claim(self._types, start) if span not in own]
        for argument in arguments:
            type = self._span(*argument.type_span) if argument.type_span else None
            position = argument.name.position
            self.arguments[position] = ArgumentLayout(self._span(position, max(argument.end, position)), type)

    def _add(self, region: Region, scope: ValueScope, statement: Statement, regions: list[Region]) -> None:
        super()._add(region, scope, statement, regions)
        types, values = _claim(self._types, statement.start), _claim(self._values, statement.start)
        whole = self._span(statement.start, self.scanner.end)
        if region is self._builder.top:
            self._top_statements.append(whole)
        is_wanted = self._wanted is None or statement.position in self._wanted or statement.name in (MODULE, FUNCTION)
        if not is_wanted:
            return
        attributes = {}
        for start, stop, name in values:
            inside = [self._span(*span) for span in types if start <= span[0] < stop]
            types = [span for span in types if not start <= span[0] < stop]
            items = self._dictionaries_at(start) if name in ("arg_attrs", "res_attrs") else []
            attributes[name] = AttributeLayout(self._span(start, stop), inside, items)
        location = self.source.locations.get(statement.position)
        self.statements[statement.position] = StatementLayout(
            whole,
            self._span(*statement.name_span),
            [self._name_span(name) for name, _ in statement.results],
            [self._name_span(name) for name in statement.operands],
            attributes,
            [self._span(*span) for span in types],
            self._span(*location) if location else None,
            [RegionLayout(self._span(*opening), self.skeleton.offset(brace)) for opening, brace in statement.regions],
            [self._span(*span) for span in statement.signature],
            statement.is_generic,
            statement.is_guessed,
        )

    def _dictionaries_at(self, position: int) -> list[Span]:
        """Returns the items of a list of dictionaries; none if it is anything else."""
        scanner, spans = Scanner(self.skeleton, position), []
        if not scanner.at("["):
            return []
        for _ in scanner.items("["):
            start = scanner.position
            if not scanner.at("{"):
                return []
            scanner.skip_brackets()
            spans.append(self._span(start, scanner.end))
        return spans

    def _name_span(self, name: Name) -> Span:
        return self._span(name.position, name.position + len(name.text))

    def _span(self, start: int, stop: int) -> Span:
        return Span(self.skeleton.offset(start), self.skeleton.offset(stop))


def _claim(recorded: list[_Recorded], start: int) -> list[_Recorded]:
    """Removes the recorded spans from `start` on, and returns them."""
    first = len(recorded)
    while first and recorded[first - 1][0] >= start:
        first -= 1
    claimed, recorded[first:] = recorded[first:], []
    return claimed

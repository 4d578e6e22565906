"""Walks the operations of MLIR bytecode, resolves their operands, and hands them to the graph builder."""

from __future__ import annotations

from ....errors import NotAGraphError, UnreadableError
from ....graph.model import Graph, ReaderFinding, Subject, Value
from ....graph.types import Type
from ...io.content import Content
from ...io.limits import MAX_OPERATORS, TOO_MANY_OPERATORS, Budget
from ..names import FUNCTION
from ..nesting import Steps, read_regions
from ..to_graph import GraphBuilder, Operation, Region, name_members
from .attributes import EntryDecoder
from .container import SECTIONS, Container, Since
from .cursor import Cursor, damaged
from .locations import BytecodeSource
from .values import Numbering

_MOST_BLOCKS, _MOST_VALUES = 2 * MAX_OPERATORS, 10 * MAX_OPERATORS
# The bits that say which parts an operation has.
_ATTRIBUTES, _RESULTS, _OPERANDS, _SUCCESSORS, _REGIONS, _USE_LIST_ORDERS, _PROPERTIES, _UNKNOWN = (
    1 << bit for bit in range(8)
)


class BytecodeReader:
    def __init__(self, content: Content) -> None:
        self._container = Container(content)
        self._decoder = EntryDecoder(self._container)
        self._source = BytecodeSource(self._container)
        self._builder = GraphBuilder(self._source)
        self._operators = Budget(MAX_OPERATORS, TOO_MANY_OPERATORS)
        self._blocks_and_regions = Budget(_MOST_BLOCKS, f"regions and blocks are past the limit of {_MOST_BLOCKS:,}")
        self._values = Budget(_MOST_VALUES, f"values and their uses are past the limit of {_MOST_VALUES:,}")
        self._early_uses: list[tuple[Graph, Subject, Value]] = []

    def read(self) -> list[Graph]:
        cursor, top = self._container.section("ir"), Numbering(None, 0, is_isolated=True)
        read_regions(self._block(cursor, self._builder.top, top), UnreadableError)
        cursor.expect_end()
        top.name_values()
        for graph, user, value in self._early_uses:
            graph.reader_findings.append(ReaderFinding("graph/use-before-definition", user, {"name": value.name}))

        graphs = name_members([self._builder.finish()])
        has_tosa = any(name.text.startswith("tosa.") for name in self._container.operation_names)
        if not any(graph.functions for graph in graphs) and not (graphs and has_tosa):
            raise NotAGraphError("there is no function with a body in this MLIR bytecode")
        if unread := self._decoder.unread:
            for graph in graphs:
                graph.unread = f"{unread} cannot be read from bytecode and would be lost; fix the model as MLIR text"
        return graphs

    def _blocks(self, cursor: Cursor, count: int, region: Region, numbering: Numbering) -> Steps:
        for index in range(count):
            if index:
                region.start_block(cursor.position)
            yield from self._block(cursor, region, numbering)
        numbering.close()

    def _block(self, cursor: Cursor, region: Region, numbering: Numbering) -> Steps:
        count, has_arguments = cursor.flagged()
        self._operators.spend(cursor.bounded(count))
        if has_arguments:
            self._arguments(cursor, region, numbering)
        for _ in range(count):
            yield from self._operation(cursor, region, numbering)

    def _arguments(self, cursor: Cursor, region: Region, numbering: Numbering) -> None:
        container, count = self._container, self._values.spend(cursor.count())
        for _ in range(count):
            position = cursor.position
            is_optional = container.version >= Since.OPTIONAL_ARGUMENT_LOCATIONS
            index, has_location = cursor.flagged() if is_optional else (cursor.unsigned(), True)
            if has_location:
                self._source.locate(position, cursor.one_of(container.attributes))
            type = self._decoder.type(cursor.look_up(container.types, index))
            value = numbering.define_argument(type, is_of_first_block=not region.has_many_blocks)
            value.position = position
            region.block.inputs.append(value)
        if container.version >= Since.USE_LIST_ORDERS and cursor.byte():
            _skip_use_list_orders(cursor, count)

    def _operation(self, cursor: Cursor, region: Region, numbering: Numbering) -> Steps:
        container, position = self._container, cursor.position
        name, parts = cursor.one_of(container.operation_names), cursor.byte()
        if parts & _UNKNOWN:
            raise damaged("an operator has a part of no known kind")
        self._source.locate(position, cursor.one_of(container.attributes))
        dictionary = cursor.one_of(container.attributes) if parts & _ATTRIBUTES else None
        properties = cursor.one_of(container.properties) if parts & _PROPERTIES else None
        attributes = self._decoder.attributes(name, dictionary, properties)
        types: list[Type] = []
        operands: list[Value] = []
        if parts & _RESULTS:
            count = self._values.spend(cursor.count())
            types = [self._decoder.type(cursor.one_of(container.types)) for _ in range(count)]
        if parts & _OPERANDS:
            operands = [numbering.use(cursor.unsigned()) for _ in range(self._values.spend(cursor.count()))]
        if parts & _SUCCESSORS:
            for _ in range(cursor.count()):
                cursor.unsigned()
        if parts & _USE_LIST_ORDERS:
            _skip_use_list_orders(cursor, len(types))
        regions: list[Region] = []
        if parts & _REGIONS:
            yield from self._regions(cursor, region, numbering, name.text, position, regions)
        early = [value for value in operands if value.type is None]
        results = numbering.define_results(types)
        user = self._builder.add(region, Operation(name.text, position, operands, results, attributes, regions))
        for value in early:
            self._early_uses.append((region.graph, user, value))

    def _regions(
        self, cursor: Cursor, parent: Region, outer: Numbering, owner: str, position: int, regions: list[Region]
    ) -> Steps:
        count, is_isolated = cursor.flagged()
        is_lazy = is_isolated and self._container.version >= Since.LAZY_REGIONS
        if is_lazy:
            number, span = cursor.section()
            if number != SECTIONS.index("ir"):
                raise damaged("a region is in the wrong kind of section")
            cursor = Cursor(span, "a region")
        for _ in range(self._blocks_and_regions.spend(cursor.bounded(count))):
            start, blocks = cursor.position, self._blocks_and_regions.spend(cursor.count())
            # A function with an empty region is only declared.
            if blocks or owner != FUNCTION:
                regions.append(self._builder.open_region(parent, owner, position, start))
            if blocks:
                yield self._blocks(cursor, blocks, regions[-1], Numbering(outer, cursor.count(), is_isolated))
        if is_lazy:
            cursor.expect_end()


def _skip_use_list_orders(cursor: Cursor, values: int) -> None:
    """Skips the order in which a compiler visits a value's uses, which the graph does not keep."""
    for _ in range(cursor.count() if values > 1 else 1):
        if values > 1:
            cursor.unsigned()
        for _ in range(cursor.bounded(cursor.flagged()[0])):
            cursor.unsigned()

"""Walks the statements of MLIR text, resolves their names, and hands them to the graph builder."""

from __future__ import annotations

import re
from itertools import islice

from ....errors import NotAGraphError, UnreadableError
from ....graph.model import CALL, Graph, Value
from ...io.content import Content
from ...io.limits import MAX_OPERATORS, TOO_MANY_OPERATORS
from ...io.sharing import SharedData
from ..names import FUNCTION, MODULE, RETURN
from ..nesting import Steps, read_regions
from ..to_graph import GraphBuilder, Operation, Region, name_members
from .blobs import TRAILER
from .foreign import skip_foreign
from .locations import MlirSource, skip_location
from .parts import find_parts
from .plain import PlainOperators
from .scanner import Scanner
from .scope import ValueScope, key
from .skeleton import Skeleton
from .statements import COND_IF, BlockArgument, Regions, Statement, StatementParser

_OPERATOR_LINE = r'\n[ \t]*(?:%|"?[a-z]\w{0,30}\.\w+[" ])'


def _refuse_too_many_operators(text: str) -> None:
    """Refuses a text with too many operator lines. Counting them is far quicker than parsing up to the limit."""
    has_enough_lines = len(text) > 4 * MAX_OPERATORS and text.count("\n") > MAX_OPERATORS
    if has_enough_lines and next(islice(re.finditer(_OPERATOR_LINE, text), MAX_OPERATORS, None), None):
        raise UnreadableError(TOO_MANY_OPERATORS)


class Reader:
    """Reads a file part by part. Each part has its own aliases, resources and symbols."""

    def __init__(self, content: Content) -> None:
        self.skeleton = Skeleton(content)
        _refuse_too_many_operators(self.skeleton.text)
        self.scanner = Scanner(self.skeleton)
        self._data = SharedData(content.size)
        self._operators_left = MAX_OPERATORS

    def read(self) -> list[Graph]:
        graphs = name_members([self._read_part(part) for part in find_parts(self.skeleton)])
        # Any dotted word parses as an operator of some dialect, so that alone does not make a text a graph.
        if not any(graph.functions for graph in graphs) and not (graphs and "tosa." in self.skeleton.text):
            raise NotAGraphError("there is no function with a body in this MLIR text")
        return graphs

    def _read_part(self, part: range) -> list[Graph]:
        self._start_part(part)
        read_regions(self._top_level(part), self.scanner.error)
        self.source.check_aliases(self.parser.attributes.aliases)
        return self._builder.finish()

    def _start_part(self, part: range) -> None:
        self.parser = StatementParser(self.scanner, part, self._data)
        self.source = MlirSource(self.skeleton)
        self._builder = GraphBuilder(self.source)
        self._plain = PlainOperators(self.parser, self.source.locations)

    def _top_level(self, part: range) -> Steps:
        scanner, region = self.scanner, self._builder.top
        scope = ValueScope(region.graph.reader_findings, scanner)
        while scanner.position < part.stop:
            if scanner.at("#"):
                self._attribute_alias()
            elif scanner.at("!"):
                self.parser.types.define_alias()
            elif scanner.at(TRAILER):
                # Its resources were read before the statements.
                scanner.skip_brackets()
            else:
                yield from self._statement(region, scope)

    def _attribute_alias(self) -> None:
        scanner = self.scanner
        position, name = scanner.position, scanner.alias_definition()
        if location := skip_location(scanner):
            self.source.locations[name] = location
        else:
            self.parser.attributes.define_alias(name, position)

    def _region(self, owner: Statement, region: Region, scope: ValueScope, arguments: list[BlockArgument]) -> Steps:
        scanner, start = self.scanner, self.scanner.position
        scanner.expect("{")
        scope.enter_region()
        self._define_arguments(region, scope, self.parser.label() if scanner.at("^") else arguments)
        opening = start, scanner.end
        while not scanner.accept("}"):
            if scanner.at_end():
                raise scanner.expected("'}'")
            if scanner.at("^"):
                region.start_block(scanner.position)
                self._define_arguments(region, scope, self.parser.label())
                continue
            if not region.terminator:
                self._read_plain_operators(region, scope)
            yield from self._statement(region, scope)
        scope.leave_region()
        owner.regions.append((opening, scanner.end - 1))

    def _read_plain_operators(self, region: Region, scope: ValueScope) -> None:
        self._operators_left -= self._plain.read(region.block.operators, scope.values, self._operators_left)

    def _define_arguments(self, region: Region, scope: ValueScope, arguments: list[BlockArgument]) -> None:
        for argument in arguments:
            value = Value(argument.name.text, argument.type, argument.name.position)
            region.block.inputs.append(value)
            scope.define(value, value)
            if argument.location:
                self.source.locations[value.position] = argument.location

    def _statement(self, region: Region, scope: ValueScope) -> Steps:
        statement = self.parser.head()
        self._count(statement, 1)
        name = statement.name
        regions: list[Region] = []
        for arguments in self._syntax(statement):
            inner = self._builder.open_region(region, name, statement.position, self.scanner.position)
            # LLVM 19 leaves out the yields of a conditional that has no results.
            inner.needs_terminator = statement.is_generic or name != COND_IF or bool(statement.result_types)
            regions.append(inner)
            is_isolated = name in (MODULE, FUNCTION)
            inner_scope = ValueScope(inner.graph.reader_findings, self.scanner) if is_isolated else scope
            yield self._region(statement, inner, inner_scope, arguments)
        if location := skip_location(self.scanner):
            self.source.locations[statement.position] = location
        self._add(region, scope, statement, regions)

    def _syntax(self, statement: Statement) -> Regions:
        if statement.is_generic:
            return self.parser.generic(statement)
        if statement.name == MODULE:
            return self.parser.module(statement)
        if statement.name == FUNCTION:
            return self.parser.function(statement)
        if statement.name in (CALL, RETURN) or statement.name.startswith("tosa."):
            return self.parser.custom(statement)
        skip_foreign(self.parser, statement)
        return iter(())

    def _count(self, statement: Statement, operators: int) -> None:
        self._operators_left -= operators
        if self._operators_left < 0:
            raise self.scanner.error(TOO_MANY_OPERATORS, statement.position)

    def _add(self, region: Region, scope: ValueScope, statement: Statement, regions: list[Region]) -> None:
        operands: list[Value] = []
        results, types = self._results(statement), statement.operand_types
        operation = Operation(
            statement.name, statement.position, operands, results, statement.attributes, regions, types
        )
        user = self._builder.add(region, operation)
        for use, type in zip(statement.operands, types, strict=True):
            # In another dialect's custom form, an undefined name may be a definition, as a loop's variable is.
            if not statement.is_guessed or key(use.text) in scope.values:
                scope.use(user, operands, use.text, type)
        if statement.results:
            for result in results:
                scope.define(result, user)
        if statement.is_guessed:
            scope.guessed.update(results)

    def _results(self, statement: Statement) -> list[Value]:
        types = statement.result_types
        if not statement.results:
            return [Value(f"result {index}", type) for index, type in enumerate(types)]
        if not types:
            # `%0:999999` makes many values from little text, so results count against the limit of operators.
            self._count(statement, statement.result_count - 1)
            types = [None] * statement.result_count
        names = [
            name.text if count == 1 else f"{name.text}#{index}"
            for name, count in statement.results
            for index in range(count)
        ]
        return [Value(name, type) for name, type in zip(names, types, strict=True)]

"""Builds the graph: modules, functions, regions and the operators in them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TypeAlias

from ...errors import NotAGraphError, UnreadableError
from ...graph.model import CALL, Block, Graph, Operator, ReaderFinding, Value
from ...graph.types import Type
from ..io.content import Content
from ..io.limits import MAX_OPERATORS, MAX_REGION_DEPTH, TOO_MANY_OPERATORS
from .attributes import Opaque
from .blobs import TRAILER, read_trailer
from .foreign import skip_foreign
from .locations import MlirSource, skip_location
from .plain import PlainOperators
from .scanner import SIGILLED, Scanner
from .scope import Scope, key
from .skeleton import Skeleton
from .spellings import declared_version, operator_name, variable_attributes
from .statements import COND_IF, FUNCTION, MODULE, RETURN, YIELD, Argument, Regions, Statement, StatementParser
from .types import Signature

Steps: TypeAlias = Iterator["Steps"]
"""Yields the reading of each nested region, to be run before it goes on. Python's own stack is too shallow for that."""

# A module and a function enclose every operator's regions.
_ENCLOSING_REGIONS = 2
_OPERATOR_LINE = r'\n[ \t]*(?:%|"?[a-z]\w{0,30}\.\w+[" ])'


def _refuse_too_many_operators(text: str) -> None:
    """Counts the lines that start one, in a fraction of the time that reading up to the limit would take."""
    has_enough_lines = len(text) > 4 * MAX_OPERATORS and text.count("\n") > MAX_OPERATORS
    if has_enough_lines and next(islice(re.finditer(_OPERATOR_LINE, text), MAX_OPERATORS, None), None):
        raise UnreadableError(TOO_MANY_OPERATORS)


class Body:
    """A region as it is being read."""

    def __init__(self, block: Block, scope: Scope, owner: str) -> None:
        self.entry = block
        # Blocks after the first are read for their syntax, and have no place in the graph.
        self.block = block
        self.scope = scope
        self.owner = owner
        self.terminator: Statement | None = None
        self.needs_terminator = True
        self.goes_on_after_terminator = False
        self.function_names: set[str] = set()

    @property
    def has_many_blocks(self) -> bool:
        return self.block is not self.entry


class Reader:
    def __init__(self, content: Content) -> None:
        skeleton = Skeleton(content)
        _refuse_too_many_operators(skeleton.text)
        self.scanner = Scanner(skeleton)
        self.parser = StatementParser(self.scanner)
        self.source = MlirSource(skeleton)
        self._graph = Graph(self.source)
        self._plain = PlainOperators(self.parser, self.source)
        self._operators_left = MAX_OPERATORS

    def read(self) -> Graph:
        running = [self._file()]
        while running:
            if nested := next(running[-1], None):
                if len(running) > MAX_REGION_DEPTH + _ENCLOSING_REGIONS:
                    raise self.scanner.error(f"regions nest deeper than the limit of {MAX_REGION_DEPTH}")
                running.append(nested)
            else:
                running.pop()
        if not self._graph.functions:
            raise NotAGraphError("there is no function with a body in this MLIR text")
        return self._graph

    def _file(self) -> Steps:
        scanner = self.scanner
        body = Body(self._graph.declarations, Scope(self._graph.reader_findings), MODULE)
        while not scanner.at_end():
            if scanner.at("#"):
                self._attribute_alias()
            elif scanner.at("!"):
                self.parser.types.define_alias()
            elif scanner.at(TRAILER):
                read_trailer(scanner)
            else:
                yield from self._statement(body)

    def _attribute_alias(self) -> None:
        scanner = self.scanner
        position, name = scanner.position, scanner.take(SIGILLED, "an alias")
        scanner.expect("=")
        if location := skip_location(scanner):
            self.source.locations[name] = location
        else:
            self.parser.attributes.define_alias(name, position)

    def _region(self, body: Body, arguments: list[Argument]) -> Steps:
        scanner, scope = self.scanner, body.scope
        scanner.expect("{")
        scope.enter_region()
        self._define_arguments(body, self.parser.label() if scanner.at("^") else arguments)
        while not scanner.accept("}"):
            if scanner.at_end():
                raise scanner.expected("'}'")
            if scanner.at("^"):
                if not body.has_many_blocks:
                    self._fault("graph/multiple-blocks", body.block)
                body.block = Block(body.block.name, scanner.position)
                self._define_arguments(body, self.parser.label())
                continue
            if body.terminator:
                body.goes_on_after_terminator = True
            else:
                self._read_plain_operators(body)
            yield from self._statement(body)
        self._check_terminator(body)
        scope.leave_region()

    def _read_plain_operators(self, body: Body) -> None:
        self._operators_left -= self._plain.read(body.block.operators, body.scope.values, self._operators_left)

    def _define_arguments(self, body: Body, arguments: list[Argument]) -> None:
        for name, type, _, location in arguments:
            value = Value(name.text, type, name.position)
            body.block.inputs.append(value)
            body.scope.define(value, value)
            if location:
                self.source.locations[name.position] = location

    def _statement(self, body: Body) -> Steps:
        statement, is_generic = self.parser.head()
        self._count(statement, 1)
        name = statement.name
        regions: list[Body] = []
        for arguments in self._syntax(statement, is_generic):
            block = self._graph.declarations if name == MODULE else Block("", self.scanner.position)
            scope = Scope(self._graph.reader_findings) if name in (MODULE, FUNCTION) else body.scope
            if name == FUNCTION:
                block.position = block.exit_position = statement.position
            regions.append(Body(block, scope, name))
            # LLVM 19 leaves out the yields of a conditional that has no results.
            regions[-1].needs_terminator = is_generic or name != COND_IF or bool(statement.result_types)
            yield self._region(regions[-1], arguments)
        if location := skip_location(self.scanner):
            self.source.locations[statement.position] = location
        if name == MODULE:
            self._graph.version = self._graph.version or declared_version(statement.attributes)
        elif name == FUNCTION:
            self._add_function(body, statement, regions)
        elif name in (RETURN, YIELD):
            self._add_terminator(body, statement)
        else:
            self._add_operator(body, statement, tuple(region.entry for region in regions))
        self._finished(statement, location)

    def _finished(self, statement: Statement, location: tuple[int, int] | None) -> None:
        """Called as each statement ends, for a reader that keeps more than the graph."""

    def _syntax(self, statement: Statement, is_generic: bool) -> Regions:
        if is_generic:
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

    def _add_operator(self, body: Body, statement: Statement, regions: Sequence[Block]) -> None:
        scope, name = body.scope, operator_name(statement.name)
        attributes = variable_attributes(statement.attributes) if name == "VARIABLE" else statement.attributes
        operands: list[Value] = []
        operator = Operator(name, operands, self._results(statement), attributes, statement.position, regions)
        for use, type in zip(statement.operands, statement.operand_types, strict=True):
            # In an unknown syntax, a name that is new may be a definition.
            if not statement.is_guessed or key(use.text) in scope.values:
                scope.use(operator, operands, use.text, type)
        if statement.results:
            for result in operator.results:
                scope.define(result, operator)
        if statement.is_guessed:
            scope.guessed.update(operator.results)
        body.block.operators.append(operator)

    def _results(self, statement: Statement) -> list[Value]:
        types = statement.result_types
        if not statement.results:
            return [Value(f"result {index}", type) for index, type in enumerate(types)]
        if not types:
            # A few characters can name any number of untyped results.
            self._count(statement, statement.result_count - 1)
            types = [None] * statement.result_count
        names = [
            name.text if count == 1 else f"{name.text}#{index}"
            for name, count in statement.results
            for index in range(count)
        ]
        return [Value(name, type) for name, type in zip(names, types, strict=True)]

    def _add_terminator(self, body: Body, statement: Statement) -> None:
        if body.owner == MODULE:
            raise self.scanner.error(f"expected {statement.name} to be inside a function", statement.position)
        if statement.result_types:
            raise self.scanner.error(f"expected {statement.name} to have no result", statement.position)
        body.terminator, block = statement, body.block
        block.outputs, block.exit_position = [], statement.position
        for use, type in zip(statement.operands, statement.operand_types, strict=True):
            body.scope.use(block, block.outputs, use.text, type)

    def _check_terminator(self, body: Body) -> None:
        block = body.block
        if body.owner == MODULE or body.has_many_blocks or not (body.needs_terminator or body.terminator):
            return
        if body.owner != FUNCTION and not body.owner.startswith("tosa."):
            # Another dialect's region ends in that dialect's own terminator.
            if not body.terminator and block.operators and not block.operators[-1].results:
                last = block.operators[-1]
                if last.is_foreign and not last.regions and isinstance(last.operands, list):
                    block.outputs, block.exit_position = last.operands, block.operators.pop().position
            return
        expected = RETURN if body.owner == FUNCTION else YIELD
        if not body.terminator or body.terminator.name != expected or body.goes_on_after_terminator:
            self._fault("graph/terminator", block, expected=expected)

    def _add_function(self, module: Body, statement: Statement, bodies: list[Body]) -> None:
        name, type = statement.attributes.get("sym_name"), statement.attributes.get("function_type")
        signature = type.parts if isinstance(type, Opaque) else None
        if not isinstance(name, str) or not isinstance(signature, Signature) or len(bodies) > 1:
            raise self.scanner.error("expected a function's sym_name, function_type and one body", statement.position)
        if module.owner != MODULE:
            raise self.scanner.error("expected a function to be directly inside a module", statement.position)
        block = bodies[0].entry if bodies else Block("", statement.position)
        block.name, block.is_private = name, statement.attributes.get("sym_visibility", "public") != "public"
        if name in module.function_names:
            self._fault("graph/defined-twice", block, name=name)
        module.function_names.add(name)
        if not bodies:
            return
        body = bodies[0]
        self._graph.functions.append(block)
        self._compare_signature(block, "arguments", signature.inputs, [value.type for value in block.inputs])
        if body.terminator and not body.has_many_blocks:
            self._compare_signature(block, "results", signature.outputs, body.terminator.operand_types)

    def _compare_signature(self, block: Block, what: str, declared: list[Type], actual: list[Type | None]) -> None:
        if declared != actual:
            declared_text, actual_text = (f"({', '.join(map(str, types))})" for types in (declared, actual))
            self._fault("graph/signature", block, what=what, declared=declared_text, actual=actual_text)

    def _fault(self, rule: str, block: Block, **details: object) -> None:
        self._graph.reader_findings.append(ReaderFinding(rule, block, details))

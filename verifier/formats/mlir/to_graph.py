"""Builds one graph for each MLIR module, from the generic operations that the text or bytecode reader gives.

A reader drives a `GraphBuilder` in the order of its file, and resolves uses to `Value`s itself:

    builder = GraphBuilder(source)
    read(builder.top)
    graphs = name_members([builder.finish()])

To `read` a region, append its arguments to `region.block.inputs`, and then for each operation in it:

1. `read` each of the operation's regions, made by `builder.open_region(region, name, position, ...)`. Leave out a
   region with no block, such as the body of a function that is only declared;
2. call `builder.add(region, Operation(...))`.

Call `region.start_block(position)` before each block but the first. An operation's list of operands is kept, not
copied, so a reader may fill or patch it until it adds the function that holds the operation.

Attribute values are those of `graph.model.Attributes` or `attributes.Opaque`, put in by `attributes.set_attribute`.
Positions are any integers that `source` understands. A reader's own findings go to `region.graph.reader_findings`.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ...errors import UnreadableError
from ...graph.model import Attributes, Block, Graph, Operator, ReaderFinding, Source, Value
from ...graph.types import Type
from . import attributes as meaning
from .attributes import Opaque, Signature
from .names import FUNCTION, MODULE, RETURN, YIELD, operator_name
from .quantization import quantizations


class Region:
    """A region as it is being read."""

    def __init__(self, graph: Graph, block: Block, owner: str) -> None:
        self.graph = graph
        self.entry = block
        # The block being read. Only the entry block goes into the graph.
        self.block = block
        self.owner = owner
        self.terminator: Operation | None = None
        # False where the custom form may omit a terminator that has no operands.
        self.needs_terminator = True
        self.goes_on_after_terminator = False
        self.function_names: set[str] = set()

    @property
    def has_many_blocks(self) -> bool:
        return self.block is not self.entry

    def start_block(self, position: int) -> None:
        if not self.has_many_blocks:
            self.report("graph/multiple-blocks", self.block)
        self.block = Block(self.block.name, position)

    def report(self, rule: str, block: Block, **details: object) -> None:
        self.graph.reader_findings.append(ReaderFinding(rule, block, details))


class Operation(NamedTuple):
    """An operation in the generic form, with its properties among its attributes."""

    name: str
    """The name with its dialect: `tosa.add`, `func.func`."""
    position: int
    operands: list[Value]
    results: Sequence[Value]
    attributes: Attributes
    regions: Sequence[Region] = ()
    operand_types: Sequence[Type | None] | None = None
    """The operands' types as the operation writes them. Bytecode does not repeat them, and gives None."""


class GraphBuilder:
    """Builds the graphs of one file, or of one part of a split file."""

    def __init__(self, source: Source) -> None:
        self._source = source
        # One graph for each module, in the file's order. The first holds whatever is outside every module.
        self._graphs = [Graph(source)]
        self.top = Region(self._graphs[0], self._graphs[0].declarations, MODULE)

    def open_region(self, parent: Region, owner: str, owner_position: int, position: int) -> Region:
        """Starts a region at `position`, of an operation called `owner` that stands in `parent`."""
        if owner != MODULE:
            return Region(parent.graph, Block("", owner_position if owner == FUNCTION else position), owner)
        graph = Graph(self._source)
        graph.declarations.position = graph.declarations.exit_position = owner_position
        self._graphs.append(graph)
        return Region(graph, graph.declarations, owner)

    def add(self, region: Region, operation: Operation) -> Operator | Block:
        """Adds an operation whose regions have been read. Returns the new operator, or else the enclosing block."""
        name = operation.name
        if region.terminator:
            region.goes_on_after_terminator = True
        for inner in operation.regions:
            _check_terminator(inner)
        if name == MODULE:
            self._add_module(operation)
        elif name == FUNCTION:
            self._add_function(region, operation)
        elif name in (RETURN, YIELD):
            self._add_terminator(region, operation)
        else:
            return _add_operator(region, operation)
        return region.block

    def finish(self) -> list[Graph]:
        """Returns the graph of each module that holds a function's body or an operator; there may be none."""
        return [graph for graph in self._graphs if graph.functions or graph.declarations.operators]

    def _add_module(self, module: Operation) -> None:
        if len(module.regions) > 1:
            raise self._error("expected a module to have one body", module)
        for body in module.regions:
            name = module.attributes.get("sym_name")
            body.graph.member = name if isinstance(name, str) else None
            # A nested module inherits the version and the target, unless it declares its own.
            version, target = meaning.declared_version(module.attributes), meaning.declared_target(module.attributes)
            for graph in reversed(self._graphs):
                graph.version, graph.declared_target = graph.version or version, graph.declared_target or target
                if graph is body.graph:
                    break

    def _add_terminator(self, region: Region, terminator: Operation) -> None:
        if region.owner == MODULE:
            raise self._error(f"expected {terminator.name} to be inside a function", terminator)
        if terminator.results:
            raise self._error(f"expected {terminator.name} to have no result", terminator)
        region.terminator = terminator
        region.block.outputs, region.block.exit_position = terminator.operands, terminator.position

    def _add_function(self, module: Region, function: Operation) -> None:
        attributes, bodies = function.attributes, function.regions
        name, type = attributes.get("sym_name"), attributes.get("function_type", attributes.get("type"))
        signature = type.parts if isinstance(type, Opaque) else None
        if not isinstance(name, str) or not isinstance(signature, Signature) or len(bodies) > 1:
            raise self._error("expected a function's sym_name, function_type and one body", function)
        if module.owner != MODULE:
            raise self._error("expected a function to be directly inside a module", function)
        block = bodies[0].entry if bodies else Block("", function.position)
        block.name, block.is_private = name, attributes.get("sym_visibility", "public") != "public"
        if name in module.function_names:
            module.report("graph/defined-twice", block, name=name)
        module.function_names.add(name)
        if not bodies:
            if not block.is_private:
                raise self._error(f"expected `private` or a body for the function @{name[:80]}", function)
            return
        module.graph.functions.append(block)
        block.input_names, block.input_aliases = meaning.interface_names(attributes, "inputs", len(block.inputs))
        block.output_names, block.output_aliases = meaning.interface_names(attributes, "outputs", len(block.outputs))
        if not block.is_private:
            block.input_quantizations = quantizations(block.inputs, attributes.get("arg_attrs"))
            block.output_quantizations = quantizations(block.outputs, attributes.get("res_attrs"))
        body = bodies[0]
        _compare_signature(body, "arguments", signature.inputs, [value.type for value in block.inputs])
        if body.terminator and not body.has_many_blocks:
            returned = body.terminator.operand_types or [value.type for value in block.outputs]
            _compare_signature(body, "results", signature.outputs, returned)

    def _error(self, message: str, operation: Operation) -> UnreadableError:
        place = self._source.text_location(operation.position)
        return UnreadableError(message, place.line, place.column) if place else UnreadableError(message)


def _add_operator(region: Region, operation: Operation) -> Operator:
    name = operator_name(operation.name)
    attributes = meaning.variable_attributes(operation.attributes) if name == "VARIABLE" else operation.attributes
    if "indexing_maps" in attributes and operation.name.startswith("linalg."):
        attributes = meaning.with_indexed_loops(attributes)
    blocks = tuple(inner.entry for inner in operation.regions)
    operator = Operator(name, operation.operands, operation.results, attributes, operation.position, blocks)
    region.block.operators.append(operator)
    return operator


def _check_terminator(region: Region) -> None:
    block, terminator = region.block, region.terminator
    if region.owner == MODULE or region.has_many_blocks or not (region.needs_terminator or terminator):
        return
    if region.owner != FUNCTION and not region.owner.startswith("tosa."):
        # Another dialect's region ends in that dialect's own terminator.
        if not terminator and block.operators and not block.operators[-1].results:
            last = block.operators[-1]
            if last.is_foreign and not last.regions and isinstance(last.operands, list):
                block.outputs, block.exit_position = last.operands, block.operators.pop().position
        return
    expected = RETURN if region.owner == FUNCTION else YIELD
    if not terminator or terminator.name != expected or region.goes_on_after_terminator:
        region.report("graph/terminator", block, expected=expected)


def _compare_signature(body: Region, what: str, declared: list[Type], actual: Sequence[Type | None]) -> None:
    if declared != list(actual):
        declared_text, actual_text = (f"({', '.join(map(str, types))})" for types in (declared, actual))
        body.report("graph/signature", body.entry, what=what, declared=declared_text, actual=actual_text)


def name_members(parts: Sequence[Sequence[Graph]]) -> list[Graph]:
    """Returns the graphs of a file's parts. Where there are several, each gets a name such as `part2/encoder`."""
    filled = [part for part in parts if part]
    graphs = [graph for part in filled for graph in part]
    for part_number, part in enumerate(filled, 1):
        prefix = [f"part{part_number}"] if len(filled) > 1 else []
        names = Counter(graph.member for graph in part)
        for number, graph in enumerate(part, 1):
            own = graph.member if graph.member and names[graph.member] == 1 else f"module{number}"
            graph.member = "/".join([*prefix, own] if len(part) > 1 else prefix) or None
    return graphs

"""The schema's records to a graph, for the binary form and the JSON form alike."""

from __future__ import annotations

from collections.abc import Iterable

from ...errors import UnreadableError
from ...graph.constants import Constant
from ...graph.model import Block, Graph, Operator, ReaderFinding, Value
from ..io.limits import MAX_OPERATORS, MAX_REGION_DEPTH
from ..io.order import first_early_use, in_order
from .attributes import NO_ATTRIBUTES, SharedAttributes, region_names
from .compatibility import declared_version, note_early_draft
from .locations import RecordSource
from .records import POSITION, Record
from .schema import ATTRIBUTE_TABLES, ENTRY, TABLES
from .tensors import NO_DATA, Outside, Tensors, packed

_MOST = {"operators": MAX_OPERATORS, **dict.fromkeys(("tensors", "shapes", "blocks", "regions"), 2 * MAX_OPERATORS)}
_CONTROL_FLOW = frozenset(name for name, table in ATTRIBUTE_TABLES.items() if region_names(table, {}))
# These tables are interchangeable, since tosa-translate gives IDENTITY those of VARIABLE_READ and VARIABLE_WRITE.
_EMPTY_TABLES = frozenset(table for table in ATTRIBUTE_TABLES.values() if not TABLES[table])


def build(document: Record, source: RecordSource, outside: Outside) -> Graph:
    """Returns the graph of a root record. Raises UnreadableError."""
    graph = Graph(source, declared_version(document))
    _RecordReader(graph, source, outside).build(document)
    return graph


class _BlockScope(dict[str, Value]):
    """The value that each name stands for in one block."""

    def __init__(self, enclosing: _BlockScope | None) -> None:
        self.enclosing = enclosing
        self.constants: dict[Value, Constant] = {}

    def __missing__(self, name: str) -> Value:
        scope = self.enclosing
        while scope is not None:
            value = scope.get(name)
            if value is not None and value.type is not None:
                break
            scope = scope.enclosing
        else:
            value = Value(name, None)
        self[name] = value
        return value


class _RecordReader:
    def __init__(self, graph: Graph, source: RecordSource, outside: Outside) -> None:
        self._graph = graph
        self._source = source
        self._is_binary = outside is not None
        self._has_shapes = False
        # Whether a tensor has an empty field, which shows that a program wrote the file and not a person.
        self._is_generated = False
        self._tensors = Tensors(outside, source.file_size)
        self._attributes = SharedAttributes()
        self._variables = source.variables
        self._regions: dict[str, Block] = {}
        self._blocks: dict[str, Block] = {}
        # The record of each block that has yet to be read, and the blocks of its region by name.
        self._unread: dict[Block, tuple[Record, dict[str, Block]]] = {}
        # How many levels of regions each finished block holds. A block in neither mapping is being read.
        self._heights: dict[Block, int] = {}
        self._nested: set[Block] = set()
        self._counts = dict.fromkeys(_MOST, 0)

    def build(self, document: Record) -> None:
        self._count(document, "regions")
        for region in document.get("regions", ()):
            self._index(region)
        if not self._unread:
            raise UnreadableError("the graph has no block, so there is nothing to check")
        entry = self._regions.get(ENTRY) or self._blocks.get(ENTRY) or next(iter(self._unread))
        others = [block for block in self._unread if block is not entry]
        for block in (entry, *others):
            if block in self._unread:
                self._read(block, None, 0)
        unused = [block for block in others if block not in self._nested]
        for block in unused:
            block.is_private = True
        self._graph.functions += [entry, *unused]
        for block in self._graph.functions:
            block.input_names = [value.name for value in block.inputs]
            block.output_names = [value.name for value in block.outputs]
        self._graph.declarations.operators = self._variables.declarations
        # Every released writer gives a block a list of shapes, if only an empty one, so a file without is a draft.
        # JSON that a person wrote may lack it too, but names its types, so they are not misread.
        if not self._has_shapes and (self._is_binary or self._is_generated):
            note_early_draft(self._graph, document)

    def _index(self, region: Record) -> None:
        name = region.get("name", "")
        siblings: dict[str, Block] = {}
        if "blocks" not in region:
            self._malformed(self._graph.declarations, f"the region {name} has no list of blocks")
        self._count(region, "blocks")
        for record in region.get("blocks", ()):
            self._count(record, "operators", "tensors", "shapes")
            block = Block(record.get("name") or name, record[POSITION])
            block.exit_position = self._source.new_exit(block.position)
            self._has_shapes |= "shapes" in record
            self._unread[block] = record, siblings
            self._blocks.setdefault(block.name, block)
            if siblings.setdefault(block.name, block) is not block:
                self._report("graph/defined-twice", block, name=block.name)
        if siblings and name:
            first = siblings.get(name) or next(iter(siblings.values()))
            if name == ENTRY and first is not next(iter(siblings.values())):
                self._malformed(first, f"the block {name} is not the first of its region")
            if self._regions.setdefault(name, first) is not first:
                self._report("graph/defined-twice", first, name=name)

    def _read(self, block: Block, enclosing: _BlockScope | None, depth: int) -> None:
        record, siblings = self._unread.pop(block)
        scope = _BlockScope(enclosing)
        self._declare(block, record, scope)
        block.inputs = [scope[name] for name in record.get("inputs", ())]
        control_flow = self._read_operators(block, record.get("operators", ()), scope)
        block.outputs = [scope[name] for name in record.get("outputs", ())]
        self._source.names += scope
        self._check_types(block, scope)
        self._variables.normalize(block)
        self._check_order(block)
        self._check_outputs(block, scope, is_function=enclosing is None)

        height = 0
        for operator, names in control_flow:
            regions = {}
            for name in dict.fromkeys(names):
                region = self._regions.get(name) or siblings.get(name) or self._blocks.get(name)
                if region is None:
                    self._report("graph/unknown-region", operator, name=name)
                    continue
                if depth + self._heights.get(region, 0) >= MAX_REGION_DEPTH:
                    raise UnreadableError(f"control flow is nested more than {MAX_REGION_DEPTH} deep")
                if region in self._unread:
                    self._read(region, scope, depth + 1)
                if region in self._heights:
                    regions[name] = region
                    height = max(height, self._heights[region] + 1)
                else:
                    self._report("graph/recursion", operator, name=name)
            # With one region missing, the other would be taken for the wrong one.
            if regions.keys() == set(names):
                operator.regions = [regions[name] for name in names]
                self._nested.update(operator.regions)
        self._heights[block] = height

    def _check_order(self, block: Block) -> None:
        early = first_early_use(block.operators)
        # A cycle has no right order, and is an error of its own.
        if early and early[1] not in block.inputs and in_order(block.operators, fixed=()):
            self._report("file/operator-order", early[0], name=early[1].name, is_binary=self._is_binary)

    def _check_outputs(self, block: Block, scope: _BlockScope, is_function: bool) -> None:
        # Vela takes a tensor that has data for a constant, which needs no writer.
        unwritten = set(block.inputs).difference(scope.constants)
        if returned := next(filter(unwritten.__contains__, block.outputs), None):
            rule = "file/returned-input" if is_function else "file/handed-on-input"
            self._report(rule, block, name=returned.name, is_binary=self._is_binary)

    def _check_types(self, block: Block, scope: _BlockScope) -> None:
        """Reports unused tensors that have no type. The rules on types reach only the tensors that the graph uses."""
        if untyped := [value for value in scope.values() if value.type and value.type.element == "UNKNOWN"]:
            used = {*block.inputs, *(value for op in block.operators for value in (*op.operands, *op.results))}
            for value in untyped:
                if value not in used:
                    self._malformed(block, f"the tensor {value.name} has no type")

    def _declare(self, block: Block, record: Record, scope: _BlockScope) -> None:
        tensors = self._tensors
        for field, type_of in (("tensors", tensors.tensor_type), ("shapes", tensors.shape_type)):
            for declaration in record.get(field, ()):
                name, type = declaration.get("name", ""), type_of(declaration)
                value = Value(name, type, declaration[POSITION])
                if scope.setdefault(name, value) is not value:
                    self._report("graph/defined-twice", value, name=name)
                    continue
                constant = tensors.constant(declaration, type)
                if constant is not None:
                    scope.constants[value] = constant
                if declaration.get("variable_name") == "":
                    self._is_generated = True
                if declaration.get("variable"):
                    self._variables.declare(block, value, declaration.get("variable_name") or name, constant)

    def _read_operators(
        self, block: Block, records: Iterable[Record], scope: _BlockScope
    ) -> list[tuple[Operator, list[str]]]:
        """Returns the control-flow operators, with the names of the regions that they have yet to be given."""
        control_flow = []
        for record in records:
            operator, table = self._operator(record, scope)
            block.operators.append(operator)
            if operator.name in _CONTROL_FLOW:
                control_flow.append((operator, region_names(ATTRIBUTE_TABLES[operator.name], table)))
            elif operator.name == "VARIABLE":
                for result in operator.results:
                    self._variables.declare(block, result, result.name, scope.constants.get(result))
            elif operator.name in ("CONST", "CONST_SHAPE") and operator.results and (type := operator.results[0].type):
                operator.attributes = {"values": scope.constants.get(operator.results[0]) or packed(type, NO_DATA)}
        return control_flow

    def _operator(self, record: Record, scope: _BlockScope) -> tuple[Operator, Record]:
        """Returns the operator, and its attribute table, which is empty unless it is of the right kind."""
        get = record.get
        name = get("op", "UNKNOWN")
        value_of = scope.__getitem__
        operands, results = tuple(map(value_of, get("inputs", ()))), tuple(map(value_of, get("outputs", ())))
        operator = Operator(name, operands, results, NO_ATTRIBUTES, record[POSITION])
        text = record["location"].get("text") if "location" in record else None
        if text and (isinstance(text, str) or text.size):
            self._source.texts[operator.position] = text

        expected, actual = ATTRIBUTE_TABLES.get(name), get("attribute_type", "NONE")
        if expected is None:
            operator.name = f"UNKNOWN_{name}" if name.isdecimal() else name
        elif actual == expected and TABLES[expected] and "attribute" in record:
            operator.attributes = self._attributes.of(operator, expected, record["attribute"])
            return operator, record["attribute"]
        elif actual not in (expected, "NONE") and not _EMPTY_TABLES.issuperset((expected, actual)):
            self._report("operator/attribute-table", operator, expected=expected, actual=actual)
        # CAST's table was empty before TOSA 1.1, and JSON that is written by hand leaves it out.
        elif TABLES[expected] and (self._is_binary or name != "CAST"):
            self._report("operator/attribute-table", operator, expected=expected, actual="missing")
        return operator, {}

    def _count(self, record: Record, *fields: str) -> None:
        """Refuses lists that are too long, before any of their records is read."""
        for field in fields:
            self._counts[field] += len(record.get(field, ()))
            if self._counts[field] > _MOST[field]:
                raise UnreadableError(f"there are more {field} than the limit of {_MOST[field]:,}")

    def _malformed(self, block: Block, what: str) -> None:
        self._report("file/malformed", block, what=what)

    def _report(self, rule: str, subject: Operator | Value | Block, **details: object) -> None:
        self._graph.reader_findings.append(ReaderFinding(rule, subject, details))

"""Reads the graph in a SPIR-V module. The position of an operator is the offset of its instruction."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from struct import Struct, pack

from ...errors import UnreadableError
from ...graph.constants import Constant
from ...graph.model import Block, Operator, Scalar, Value
from ...graph.types import Type
from ..io.content import FileSpan
from ..io.limits import MAX_NAME_LENGTH
from ..tosa.attributes import text_or_bytes
from ..tosa.binary.buffer import UINT32, Buffer
from ..tosa.locations import RecordSource
from ..tosa.tensors import shape_constant
from .container import Segment, damaged
from .definitions import Allowance, Definitions, Ids
from .operators import CUSTOM_SET, DEBUG_SET, ENUMERATORS, OPERATORS, SHAPE_INPUTS, TOSA_SET, attribute_kinds

STRING, IMPORT, EXTENDED, EXTRACT = 7, 11, 12, 81
ENTRY_POINT, GRAPH, INPUT, OUTPUT, GRAPH_END = 4182, 4183, 4184, 4185, 4186
# OpNop, OpLine and OpNoLine, which are all else that a graph may hold.
_NO_EFFECT = (0, 8, 317)
_DEBUG_OPERATION, _DEBUG_TENSOR = 2, 3
_MAGIC = UINT32.pack(0x07230203)
_HEADER_BYTES = 20


class ModuleReader:
    """Raises UnreadableError."""

    def __init__(self, segment: Segment, code: FileSpan, allowance: Allowance) -> None:
        self.source = RecordSource(code.size)
        self._entry_point, self._allowance = segment.entry_point, allowance
        self._code, self._buffer = code, Buffer(code.content.window(code.start, allowance.bytes.spend(code.size)))
        self._definitions = Definitions(segment.constants, allowance)
        self._positions: Ids[int] = Ids()
        self._sets: Ids[str] = Ids()
        self._strings: Ids[FileSpan] = Ids()
        self._entry_points: dict[str, int] = {}
        self._graphs: Ids[Block] = Ids()
        # These are of the graph that is being read. A constant has no value until an operator uses it.
        self._block: Block | None = None
        self._values: Ids[Sequence[Value]] = Ids()
        self._shapes: dict[int, Value] = {}
        self._sides: dict[int, list[tuple[int, Value]]] = {}

    def read(self) -> Block:
        """Returns the graph that is the segment's entry point."""
        for position, opcode, operands in self._instructions():
            id = self._read(position, opcode, operands)
            if id is not None and self._positions.setdefault(id, position) != position:
                raise damaged(f"its SPIR-V defines %{id} twice")
        if self._block or self._entry_point not in self._entry_points:
            raise damaged(f"its SPIR-V has no whole graph named `{self._entry_point[:100]}`")
        return self._graphs[self._entry_points[self._entry_point]]

    def _instructions(self) -> Iterator[tuple[int, int, Sequence[int]]]:
        if self._code.read(0, len(_MAGIC)) != _MAGIC:
            raise damaged("a graph's code is not SPIR-V")
        position = _HEADER_BYTES
        while position < self._code.size:
            self._allowance.instructions.spend(1)
            length, opcode = divmod(self._buffer.unpack(UINT32, position)[0], 1 << 16)
            if not length or position + 4 * length > self._code.size:
                raise damaged(f"the instruction at byte {position:,} of its SPIR-V has no valid length")
            yield position, opcode, self._buffer.unpack(Struct(f"<{length - 1}I"), position + 4)
            position += 4 * length

    def _read(self, position: int, opcode: int, operands: Sequence[int]) -> int | None:
        """Reads one instruction, and returns the id that it defines."""
        match operands:
            case [_, id, set, number, *rest] if opcode == EXTENDED and self._sets[set].startswith("NonSemantic."):
                if self._sets[set] == DEBUG_SET:
                    self._locate(number, rest)
            case _ if self._block:
                return self._read_in_graph(self._block, position, opcode, operands)
            case [id, *words] if opcode == STRING:
                self._strings[id] = self._buffer.span(position + 8, len(_text(words)))
            case [id, *words] if opcode == IMPORT:
                name = self._sets[id] = _text(words).decode(errors="replace")
                if name not in (TOSA_SET, CUSTOM_SET) and not name.startswith("NonSemantic."):
                    raise UnreadableError(f"the VGF has the instruction set `{name[:100]}`, and {TOSA_SET} is read")
            case [graph, *words] if opcode == ENTRY_POINT:
                self._entry_points[_text(words).decode(errors="backslashreplace")] = graph
                return None
            case [_, id] if opcode == GRAPH:
                self._block = self._graphs[id] = Block("main", position)
                self._values, self._shapes, self._sides = Ids(), {}, {INPUT: [], OUTPUT: []}
            case _:
                return self._definitions.define(opcode, operands)
        return id

    def _read_in_graph(self, block: Block, position: int, opcode: int, operands: Sequence[int]) -> int | None:
        types = self._definitions.types
        match operands:
            case [type, id, set, number, *rest] if opcode == EXTENDED:
                members = self._definitions.structs.get(type)
                results = [Value(f"%{id}#{index}", each) for index, each in enumerate(members or ())]
                results = results or [Value(f"%{id}", types[type])]
                read = self._tosa_operator if self._sets[set] == TOSA_SET else self._custom_operator
                self._add(block, read(block, number, rest), results, position)
                self._values[id] = results
            case [type, id, struct, index] if opcode == EXTRACT:
                self._values[id] = self._values[struct][index : index + 1]
                if [value.type for value in self._values[id]] != [types[type]]:
                    raise damaged(f"%{struct} has no part {index} of the type {types[type]}")
            case [type, id, index] if opcode == INPUT:
                self._values[id] = [Value(f"%{id}", types[type], position)]
                self._sides[INPUT].append((self._definitions.unsigned(index), self._values[id][0]))
            case [value, index] if opcode == OUTPUT:
                self._sides[OUTPUT].append((self._definitions.unsigned(index), self._tensor(block, value)))
                return None
            case [] if opcode == GRAPH_END:
                block.inputs, block.outputs = map(_by_index, self._sides.values())
                block.exit_position, self._block = position, None
                return None
            case _ if opcode in _NO_EFFECT:
                return None
            case _:
                raise damaged(f"a graph has the instruction {opcode} with {len(operands)} operands, which is not read")
        return id

    def _add(self, block: Block, operator: Operator, results: Sequence[Value], position: int) -> None:
        self._allowance.operators.spend(len(results))
        operator.results, operator.position = results, position
        block.operators.append(operator)

    def _tosa_operator(self, block: Block, number: int, ids: Sequence[int]) -> Operator:
        if number >= len(OPERATORS):
            raise damaged(f"{TOSA_SET} has no operator {number}")
        name = OPERATORS[number]
        kinds, shapes = attribute_kinds(name), SHAPE_INPUTS.get(name, ())
        attributes = {field: self._attribute(kinds[field], id) for field, id in zip(kinds, ids, strict=False)}
        inputs = [(self._shape if at in shapes else self._tensor)(block, id) for at, id in enumerate(ids[len(kinds) :])]
        return Operator(name, inputs, (), attributes)

    def _custom_operator(self, block: Block, number: int, operands: Sequence[int]) -> Operator:
        """Reads the set's one instruction. A number stands for the operator's domain, and an empty text is one zero."""
        if number or len(operands) < 3:
            raise damaged(f"{CUSTOM_SET} has no instruction {number} with {len(operands)} operands")
        texts = (self._definitions.spelled_out(id) for id in operands[1:3])
        name, options = (text_or_bytes(b"" if text == b"\0" else text) for text in texts)
        attributes = {
            "operator_name": name[:MAX_NAME_LENGTH],
            "domain_name": f"{CUSTOM_SET}:{operands[0]}",
            "implementation_attrs": options,
        }
        return Operator("CUSTOM", [self._tensor(block, id) for id in operands[3:]], (), attributes)

    def _attribute(self, kind: str, id: int) -> object:
        type, numbers = self._definitions.constants[id].type, self._definitions.numbers(id)
        if type.shape:
            return tuple(numbers)
        if kind in ENUMERATORS:
            return ENUMERATORS[kind].get(self._definitions.unsigned(id), str(numbers[0]))
        if kind == "bytes":
            return Scalar(numbers[0], type.element)
        return bool(numbers[0]) if type.element == "bool" else numbers[0]

    def _tensor(self, block: Block, id: int) -> Value:
        if id not in self._values:
            self._values[id] = [self._constant(block, "CONST", id, self._definitions.constant(id))]
        if len(self._values[id]) != 1:
            raise damaged(f"%{id} is used as one tensor, and is several")
        return self._values[id][0]

    def _shape(self, block: Block, id: int) -> Value:
        found = self._definitions.constants.get(id)
        if not found or found.type != Type("i32", (found.type.size,)):
            return self._tensor(block, id)
        if id not in self._shapes:
            constant = shape_constant(self._definitions.numbers(id))
            self._shapes[id] = self._constant(block, "CONST_SHAPE", id, constant)
        return self._shapes[id]

    def _constant(self, block: Block, name: str, id: int, constant: Constant) -> Value:
        value = Value(f"%{id}" if name == "CONST" else f"%shape{id}", constant.type)
        self._add(block, Operator(name, (), (), {"values": constant}), [value], self._positions[id])
        return value

    def _locate(self, number: int, operands: Sequence[int]) -> None:
        """Reads a debug instruction, which gives a location to operators or to a tensor."""
        if number in (_DEBUG_OPERATION, _DEBUG_TENSOR) and len(operands) > 1 and self._strings[operands[1]].size:
            for id in operands[2:] if number == _DEBUG_OPERATION else operands[:1]:
                if id in self._positions:
                    self.source.texts[self._positions[id]] = self._strings[operands[1]]


def _text(words: Sequence[int]) -> bytes:
    return pack(f"<{len(words)}I", *words).partition(b"\0")[0]


def _by_index(side: Sequence[tuple[int, Value]]) -> list[Value]:
    values = dict(side)
    if sorted(values) != list(range(len(side))):
        raise damaged("a graph leaves out or repeats one of its inputs or outputs")
    return [values[index] for index in range(len(side))]

"""Reads a .pte file into its methods, and checks every index and offset in it."""

import struct
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ...errors import UnreadableError
from ...graph.types import Type
from ..io.content import Content, FileSpan
from ..io.limits import MAX_NAME_LENGTH, MAX_RANK
from ..tosa.binary.buffer import Guard
from ..tosa.binary.decoder import decode_all
from ..tosa.records import Record
from .schema import ELEMENTS, IDENTIFIER, ROOT, SCHEMA

# A file with segments has this header after its identifier. The fields are a magic, the header's length, the
# flatbuffer's size, the segments' start and the segments' size. Older releases leave out the last.
_EXTENDED_HEADER = struct.Struct("<8x4sIQQQ")
_HEADER_MAGIC = b"eh00"
_SHORT_HEADER_BYTES = 24
_LONG_HEADER_BYTES = 32
_LONGEST_NAME = 100
_GUARD = Guard("the ExecuTorch program")
damaged = _GUARD.damaged


class Delegate(NamedTuple):
    """A partition: a part of a method that a backend has taken over."""

    backend: str
    data: FileSpan
    compile_specs: dict[str, FileSpan]

    def compile_spec(self, key: str) -> str:
        if key not in self.compile_specs:
            raise damaged(f"the partition has no {key}")
        return self.compile_specs[key].read(0, MAX_NAME_LENGTH).decode("utf-8", "replace")


class Call(NamedTuple):
    """One run of an operator on the CPU, or of a delegate."""

    operator: str | None
    """The operator's name, such as `aten::relu`; None for a delegate."""
    arguments: Sequence[int]
    """Indices among the method's values. An operator's last argument is its result."""
    delegate: int | None = None

    @property
    def name(self) -> str:
        """The operator's name without its namespace."""
        return str(self.operator).rpartition("::")[2]


class Method(NamedTuple):
    """One entry point of a program."""

    name: str
    types: list[Type | None]
    """The type of each value that is a tensor. A list of tensors has the type of its first."""
    inputs: Sequence[int]
    outputs: Sequence[int]
    calls: list[Call]
    delegates: list[Delegate]
    planned_buffers: Sequence[int] = ()
    """The bytes of each buffer that it needs for its tensors."""
    constants: Mapping[int, int] = {}
    """For each of its values that is a constant, the index of its data in the program."""
    numbers: Mapping[int, int | float] = {}
    """The values that are numbers, by their indices."""


def read_methods(content: Content) -> list[Method]:
    """Returns the methods of a program. Raises UnreadableError."""
    if (identifier := content.read(4, 8)) != IDENTIFIER:
        raise UnreadableError(
            f"the ExecuTorch program has the format {identifier.decode()}, and only {IDENTIFIER.decode()} is read"
        )
    flatbuffer_size, segments_start = _layout(content)
    program = decode_all(SCHEMA, content.window(0, flatbuffer_size), ROOT)
    # The spans that a delegate can refer to, for each DataLocation.
    stores = {
        "INLINE": [entry.get("data", FileSpan(content, 0, 0)) for entry in program.get("backend_delegate_data", ())],
        "SEGMENT": [_segment(content, segments_start, segment) for segment in program.get("segments", ())],
    }
    for entry in (*program.get("named_data", ()), *program.get("mutable_data_segments", ())):
        _GUARD.item(stores["SEGMENT"], entry.get("segment_index", 0), "segment")
    if not program.get("execution_plan"):
        raise damaged("it has no method")
    return [_method(plan, stores) for plan in program["execution_plan"]]


def _layout(content: Content) -> tuple[int, int]:
    """Returns the size of the flatbuffer, and where the segments start, which is 0 in a file that has none."""
    _GUARD.span(content, 0, _EXTENDED_HEADER.size)
    magic, length, flatbuffer_size, start, size = _EXTENDED_HEADER.unpack(content.read(0, _EXTENDED_HEADER.size))
    if magic != _HEADER_MAGIC:
        # A flatbuffer is padded to a multiple of four bytes.
        return _GUARD.span(content, 0, content.size + -content.size % 4).size, 0
    if length < _SHORT_HEADER_BYTES or 0 < start < flatbuffer_size:
        raise damaged("its extended header is not valid")
    _GUARD.span(content, start, size if length >= _LONG_HEADER_BYTES else 0)
    return _GUARD.span(content, 0, flatbuffer_size).size, start


def _segment(content: Content, segments_start: int, segment: Record) -> FileSpan:
    if not segment.get("size"):
        return FileSpan(content, 0, 0)
    if not segments_start:
        raise damaged("it has segments, and no header that says where they start")
    return _GUARD.span(content, segments_start + segment.get("offset", 0), segment["size"])


def _name(record: Record, field: str, noun: str) -> str:
    name: str = record.get(field, "")
    if not name:
        raise damaged(f"{noun} has no name")
    return name[:_LONGEST_NAME]


def _method(plan: Record, stores: dict[str, list[FileSpan]]) -> Method:
    if not plan.get("chains"):
        raise damaged("a method has no list of instructions")
    delegates = [_delegate(delegate, stores) for delegate in plan.get("delegates", ())]
    types, constants, numbers = _values(plan.get("values", ()))
    inputs, outputs, calls = plan.get("inputs", ()), plan.get("outputs", ()), list(_calls(plan))
    for indices in (inputs, outputs, *(call.arguments for call in calls)):
        for index in indices:
            _GUARD.item(types, index, "value")
    # The runtime reserves the first entry, and allocates nothing for it.
    planned = plan.get("non_const_buffer_sizes", ())[1:]
    name = _name(plan, "name", "a method")
    return Method(name, types, inputs, outputs, calls, delegates, planned, constants, numbers)


def _delegate(delegate: Record, stores: dict[str, list[FileSpan]]) -> Delegate:
    reference = delegate.get("processed")
    if reference is None or (location := reference.get("location", "INLINE")) not in stores:
        raise damaged("a delegate does not say where its data is")
    data = _GUARD.item(stores[location], reference.get("index", 0), f"{location.lower()} data")
    specs = {spec.get("key", ""): spec["value"] for spec in delegate.get("compile_specs", ()) if "value" in spec}
    return Delegate(_name(delegate, "id", "a delegate"), data, specs)


def _values(values: Sequence[Record]) -> tuple[list[Type | None], dict[int, int], dict[int, int | float]]:
    """Returns a method's `types`, `constants` and `numbers`."""
    types: list[Type | None] = [None] * len(values)
    constants, numbers = {}, {}
    for index, value in enumerate(values):
        kind, fields = value.get("val_type"), value.get("val", {})
        if kind == "Tensor":
            sizes = fields.get("sizes", ())
            if len(sizes) > MAX_RANK or min(sizes, default=0) < 0:
                raise damaged(f"the sizes of value {index:,} are not those of a tensor")
            types[index] = Type(ELEMENTS.get(fields.get("scalar_type", 0), "?"), sizes)
            # A tensor with a place in a planned buffer is state, whose data is only its initial value.
            if fields.get("data_buffer_idx") and "allocation_info" not in fields:
                constants[index] = fields["data_buffer_idx"]
        elif kind == "TensorList" and fields.get("items"):
            types[index] = _GUARD.item(types, fields["items"][0], "value")
        elif kind in ("Int", "Double"):
            numbers[index] = fields.get("int_val" if kind == "Int" else "double_val", 0)
    return types, constants, numbers


def _calls(plan: Record) -> Iterator[Call]:
    operators = [_name(operator, "name", "an operator") for operator in plan.get("operators", ())]
    for chain in plan["chains"]:
        for instruction in chain.get("instructions", ()):
            kind, fields = instruction.get("instr_args_type"), instruction.get("instr_args")
            if fields is None:
                raise damaged("an instruction is of no known kind")
            if kind == "KernelCall":
                if not fields.get("args"):
                    raise damaged("an operator is called with no argument")
                yield Call(_GUARD.item(operators, fields.get("op_index", 0), "operator"), fields["args"])
            elif kind == "DelegateCall":
                _GUARD.item(plan.get("delegates", ()), fields.get("delegate_index", 0), "delegate")
                yield Call(None, fields.get("args", ()), fields.get("delegate_index", 0))

"""The types and constants of a SPIR-V module."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from struct import pack
from typing import NamedTuple, TypeVar

from ...errors import UnreadableError
from ...graph.constants import Blob, Bytes, ComputedBlob, Constant, Packed, Splat
from ...graph.dtypes import Number, decode
from ...graph.types import Type
from ..io.limits import MAX_RANK, Budget
from ..io.sharing import SharedData
from ..tosa.tensors import stride_of
from .container import damaged

_Item = TypeVar("_Item")

TYPE_BOOL, TYPE_INT, TYPE_FLOAT, TYPE_ARRAY, TYPE_STRUCT, TYPE_TENSOR = 20, 21, 22, 28, 30, 4163
TRUE, FALSE, SCALAR, COMPOSITE, NULL, REPLICATE, GRAPH_CONSTANT = 41, 42, 43, 44, 46, 4461, 4181

# By opcode, width and any encoding. TOSA 1.0 has no i64: an i48 is stored in 64 bits.
_ELEMENTS = {
    (TYPE_BOOL,): "bool", (TYPE_INT, 8): "i8", (TYPE_INT, 16): "i16", (TYPE_INT, 32): "i32", (TYPE_INT, 64): "i48",
    (TYPE_FLOAT, 16): "f16", (TYPE_FLOAT, 32): "f32", (TYPE_FLOAT, 64): "f64", (TYPE_FLOAT, 16, 0): "bf16",
    (TYPE_FLOAT, 8, 4214): "fp8e4m3", (TYPE_FLOAT, 8, 4215): "fp8e5m2",
}  # fmt: skip
_ZERO_OR_ONE = bytes([0] + [1] * 255)


class Ids(dict[int, _Item]):
    """What a module has defined so far, of one kind."""

    def __missing__(self, id: int) -> _Item:
        raise damaged(f"its SPIR-V uses %{id}, which is not defined, or is not of the right kind")


class Allowance(NamedTuple):
    """The limits that hold for all the modules of a file together."""

    instructions: Budget
    operators: Budget
    bytes: Budget
    """Of code, and of the constants that are spelled out from it."""
    data: SharedData


class Definitions:
    def __init__(self, stored: Mapping[int, Blob], allowance: Allowance) -> None:
        self._stored, self._allowance = stored, allowance
        # A scalar has the shape (), which no tensor of SPIR-V has. An array is held as a tensor.
        self.types: Ids[Type] = Ids()
        self.structs: dict[int, list[Type]] = {}
        # The data of each holds every element, or one that stands for all.
        self.constants: Ids[Packed] = Ids()

    def define(self, opcode: int, operands: Sequence[int]) -> int | None:
        """Reads an instruction that defines a type or a constant, and returns its id. Returns None for any other."""
        match operands:
            case [id, *form] if opcode in (TYPE_BOOL, TYPE_INT, TYPE_FLOAT):
                # An integer's sign means nothing to TOSA.
                if not (element := _ELEMENTS.get((opcode, *(form[:1] if opcode == TYPE_INT else form)))):
                    raise UnreadableError(f"the VGF has a number type that TOSA 1.0 lacks, of the form {form[:2]}")
                self.types[id] = Type(element, ())
            case [id, scalar, length] if opcode == TYPE_ARRAY:
                self.types[id] = Type(self.types[scalar].element, (self.unsigned(length),))
            case [id, *members] if opcode == TYPE_STRUCT:
                self.structs[id] = [self.types[member] for member in members]
            case [id, scalar, *form] if opcode == TYPE_TENSOR:
                self.types[id] = Type(self.types[scalar].element, self._shape(*form[:2]) if form else None)
            case [type, id, number] if opcode == GRAPH_CONSTANT:
                if number not in self._stored:
                    raise damaged(f"a graph uses constant {number}, which its segment lacks")
                self._add(id, self.types[type], _as_in_tosa(self._stored[number], self.types[type].element))
            case [type, id, *parts] if opcode in (TRUE, FALSE, SCALAR, COMPOSITE, NULL, REPLICATE):
                self._add(id, self.types[type], Bytes(self._literal(opcode, self.types[type], parts)))
            case _:
                return None
        return id

    def constant(self, id: int) -> Constant:
        found = self.constants[id]
        if isinstance(found.blob, Bytes) and found.blob.size != found.bytes_needed:
            return Splat(found.type, decode(found.type.element, found.blob, found.stride)[0])
        return found

    def spelled_out(self, id: int) -> bytes:
        """Returns the bytes of every element of a constant."""
        found = self.constants[id]
        size = self._allowance.bytes.spend(found.bytes_needed or 0)
        data = found.blob.read(0, size)
        if len(data) < size and not isinstance(found.blob, Bytes):
            raise damaged(f"the constant %{id} is too short for its type")
        return data and data * (size // len(data))

    def numbers(self, id: int) -> Sequence[Number]:
        return decode(self.constants[id].type.element, self.spelled_out(id), self.constants[id].stride)

    def unsigned(self, id: int) -> int:
        if self.constants[id].type != Type("i32", ()):
            raise damaged(f"the constant %{id} is not an integer")
        return int.from_bytes(self.constants[id].blob.read(0, 4), "little")

    def _shape(self, rank_id: int, shape_id: int | None = None) -> tuple[int | None, ...]:
        if not 0 < (rank := self.unsigned(rank_id)) <= MAX_RANK:
            raise UnreadableError(f"a tensor has rank {rank:,}, and ranks from 1 to {MAX_RANK} are read")
        if shape_id is None:
            return (None,) * rank
        if self.constants[shape_id].type != Type("i32", (rank,)):
            raise damaged(f"the constant %{shape_id} is not a shape of rank {rank}")
        return tuple(int(size) % (1 << 32) for size in self.numbers(shape_id))

    def _add(self, id: int, type: Type, blob: Blob) -> None:
        if type.is_dynamic:
            raise damaged(f"the constant %{id} has no shape")
        self.constants[id] = self._allowance.data.shared(Packed(type, blob, stride_of(type.element)))

    def _literal(self, opcode: int, type: Type, parts: Sequence[int]) -> bytes:
        step, shape = stride_of(type.element) // 8, type.shape or ()
        if opcode == NULL or (opcode in (TRUE, FALSE) and type == Type("bool", ())):
            return (opcode == TRUE).to_bytes(step, "little")
        if opcode == SCALAR and not shape and type.element != "bool" and len(parts) == math.ceil(step / 4):
            return pack(f"<{len(parts)}I", *parts)[:step]
        constants = [self.constants[part] for part in parts]
        if opcode == REPLICATE and [each.type for each in constants] == [Type(type.element, ())]:
            return self.spelled_out(parts[0])
        # A composite is a list of its slices along the first axis.
        is_whole = shape and len(parts) == {COMPOSITE: shape[0], REPLICATE: 1}.get(opcode)
        if not is_whole or any(each.type != Type(type.element, shape[1:]) for each in constants):
            raise damaged(f"the parts of a constant do not make a {type}")
        data, repeats = b"".join(map(self.spelled_out, parts)), (shape[0] or 0) if opcode == REPLICATE else 1
        self._allowance.bytes.spend(len(data) * repeats)
        return data * repeats


def _as_in_tosa(blob: Blob, element: str) -> Blob:
    """Converts the two types that a VGF stores in its own way: true is 0xFF, and an i48 takes 8 bytes."""

    def without_padding(start: int, stop: int) -> bytes:
        data = bytearray(blob.read(8 * start, 8 * stop))
        del data[7::8], data[6::7]
        return bytes(data)

    if element == "bool":
        return ComputedBlob(blob.size, 1, lambda start, stop: blob.read(start, stop).translate(_ZERO_OR_ONE), blob)
    return ComputedBlob(blob.size // 8, 6, without_padding, blob) if element == "i48" else blob

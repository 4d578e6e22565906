"""A graph that is easy to change: constants are numbers, which fill whatever shape and type their tensor is given."""

from __future__ import annotations

import itertools
import math
import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from tosa_verify.formats.tosa.binary.encoder import to_bytes
from tosa_verify.formats.tosa.schema import ATTRIBUTE_TABLES, ELEMENTS
from tosa_verify.graph import dtypes

BITS = {
    "BOOL": 8, "INT4": 4, "INT8": 8, "INT16": 16, "INT32": 32, "INT48": 48, "INT64": 64, "SHAPE": 64,
    "FP8E4M3": 8, "FP8E5M2": 8, "FP16": 16, "BF16": 16, "FP32": 32,
}  # fmt: skip
BOUNDS = ("min_val", "max_val")
"""The attributes that the schema holds as bytes of the input's type."""

_MAX_CONSTANT_ELEMENTS = 1 << 17
_VERSIONS = {
    "version": {"_major": 1, "_minor": 0, "_patch": 2},
    "software_version": {"_major": 2026, "_minor": 8, "_micro": 0, "_modifier": ""},
    "compatibility": {"min_reader_version": {"_major": 2026, "_minor": 8, "_micro": 0, "_modifier": ""}},
}


class UnwritableError(Exception):
    """The graph has a constant too large to be worth writing, or a size that the schema cannot hold."""


@dataclass
class Tensor:
    """A tensor; or with the type SHAPE, a list of `shape[0]` sizes."""

    shape: list[int]
    type: str
    values: list[float] | None = None
    """These are repeated or cut to fill the shape."""
    spare_bytes: int = 0
    """This many bytes are added to the data, or taken from it."""
    is_variable: bool = False

    @property
    def size(self) -> int:
        return math.prod(map(abs, self.shape))

    def filled(self) -> list[float]:
        if self.size > _MAX_CONSTANT_ELEMENTS:
            raise UnwritableError
        return list(itertools.islice(itertools.cycle(self.values or [0]), self.size))


@dataclass
class Operator:
    name: str
    inputs: list[str]
    outputs: list[str]
    attributes: dict[str, Any] = field(default_factory=dict)


@dataclass
class Block:
    operators: list[Operator]
    tensors: dict[str, Tensor]
    inputs: list[str]
    outputs: list[str]

    def declare(self, tensor: Tensor) -> str:
        name = next(name for number in itertools.count() if (name := f"added-{number}") not in self.tensors)
        self.tensors[name] = tensor
        return name

    def declared(self, names: Sequence[str]) -> list[Tensor]:
        return [self.tensors[name] for name in names if name in self.tensors]


Graph = dict[str, Block]
"""By the name of each block, which is alone in its region. The entry is `main`."""


def operators(graph: Graph) -> Iterator[tuple[Block, Operator]]:
    return ((block, operator) for block in graph.values() for operator in block.operators)


def is_float(type: str) -> bool:
    return "F" in type


def from_json(document: dict[str, Any]) -> Graph:
    return {block["name"]: _read_block(block) for region in document["regions"] for block in region["blocks"]}


def _read_block(record: dict[str, Any]) -> Block:
    block = Block([], {}, record.get("inputs", []), record.get("outputs", []))
    for tensor in record.get("tensors", ()):
        block.tensors[tensor["name"]] = Tensor(tensor.get("shape", []), tensor["type"])
    for shape in record.get("shapes", ()):
        block.tensors[shape["name"]] = Tensor([shape.get("rank", 0)], "SHAPE")
    data = {item["name"]: item.get("data", []) for item in (*record.get("tensors", ()), *record.get("shapes", ()))}
    for item in record.get("operators", ()):
        operator = Operator(item["op"], item.get("inputs", []), item.get("outputs", []), item.get("attribute", {}))
        if operator.name in ("CONST", "CONST_SHAPE"):
            constant = block.tensors[operator.outputs[0]]
            constant.values = _decode(constant.type, data[operator.outputs[0]])[: constant.size]
        for bound in operator.attributes.keys() & BOUNDS:
            operator.attributes[bound] = _decode(block.tensors[operator.inputs[0]].type, operator.attributes[bound])[0]
        block.operators.append(operator)
    return block


def to_flatbuffer(graph: Graph) -> bytes:
    try:
        regions = [{"name": name, "blocks": [_block_record(name, block)]} for name, block in graph.items()]
        return to_bytes({**_VERSIONS, "regions": regions})
    except struct.error:
        raise UnwritableError from None


def _block_record(name: str, block: Block) -> dict[str, Any]:
    tensors, shapes = [], []
    for tensor_name, tensor in block.tensors.items():
        data = b"" if tensor.values is None else encode(tensor.type, tensor.filled())
        data = (data + bytes(max(tensor.spare_bytes, 0)))[: max(len(data) + tensor.spare_bytes, 0)]
        record = {"name": tensor_name, "data": data}
        if tensor.type == "SHAPE":
            shapes.append(record | {"rank": tensor.size})
        else:
            variable = {"variable": tensor.is_variable, "variable_name": tensor_name if tensor.is_variable else ""}
            tensors.append(record | variable | {"shape": tensor.shape, "type": tensor.type})
    records = [_operator_record(operator, block) for operator in block.operators]
    interface = {"inputs": block.inputs, "outputs": block.outputs}
    return {"name": name, "operators": records, "tensors": tensors, "shapes": shapes, **interface}


def _operator_record(operator: Operator, block: Block) -> dict[str, Any]:
    attributes = dict(operator.attributes)
    for bound in sorted(attributes.keys() & BOUNDS):
        type = next((tensor.type for tensor in block.declared(operator.inputs + operator.outputs)), "FP32")
        attributes[bound] = encode(type, [attributes[bound]]).ljust(8, b"\0")
    return {
        # As tosa-translate writes them: an access is an IDENTITY with the access's table.
        "op": "IDENTITY" if operator.name in ("VARIABLE_READ", "VARIABLE_WRITE") else operator.name,
        "attribute_type": ATTRIBUTE_TABLES[operator.name],
        "attribute": attributes,
        "inputs": operator.inputs,
        "outputs": operator.outputs,
        "location": {"text": ""},
    }


def _decode(type: str, data: list[int]) -> list[float]:
    return list(dtypes.decode(ELEMENTS[type], bytes(data), BITS[type]))


def encode(type: str, values: Sequence[float]) -> bytes:
    patterns = [_bit_pattern(type, value) for value in values]
    if type == "INT4":
        return bytes(low | high << 4 for low, high in zip(patterns[::2], [*patterns[1::2], 0], strict=False))
    return b"".join(pattern.to_bytes(BITS[type] // 8, "little") for pattern in patterns)


def _bit_pattern(type: str, value: float) -> int:
    """Returns a number's bits. Integers wrap around, and floats go to a number that is near."""
    if not is_float(type):
        whole = int(value) if math.isfinite(value) else 0
        return int(whole != 0) if type == "BOOL" else whole % (1 << BITS[type])
    if BITS[type] == 8:
        return 0x7F if math.isnan(value) else _nearest_byte(type, value)
    if type == "FP16":
        return int.from_bytes(struct.pack("<e", value * math.inf if abs(value) > 65504 else value), "little")
    return int.from_bytes(struct.pack("<f", value), "little") >> 32 - BITS[type]


@cache
def _nearest_byte(type: str, value: float) -> int:
    distances = {byte: abs(dtypes.from_bits(ELEMENTS[type], byte) - value) for byte in range(256)}
    return min((byte for byte in distances if not math.isnan(distances[byte])), key=distances.__getitem__)

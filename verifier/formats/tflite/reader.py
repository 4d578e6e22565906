"""Reads the converter's graph, and gives its inputs and outputs back the scales that only the .tflite records."""

from __future__ import annotations

import io
from collections.abc import Sequence

from ...errors import NotAGraphError, UnreadableError
from ...graph import dtypes
from ...graph.model import Block, Graph, Value
from ...graph.types import Quantization
from ..io.content import Content
from ..mlir.bytecode.reader import BytecodeReader
from ..tosa.binary.buffer import Buffer
from ..tosa.binary.decoder import Decoder
from ..tosa.records import Record, Schema
from .converter import CONVERTER, convert

# The first fields of each table of TFLite's schema, in the order of their slots.
_SCHEMA = Schema.parse(
    tables={
        "Model": "version:uint32 operator_codes:[OperatorCode] subgraphs:[SubGraph]",
        "OperatorCode": "deprecated_builtin_code:byte custom_code:string",
        "SubGraph": "tensors:[Tensor] inputs:[int32] outputs:[int32]",
        "Tensor": "shape:[int32] type:byte buffer:uint32 name:string quantization:Scales",
        "Scales": "min:blob max:blob scale:[float] zero_point:[int64]",
    },
    enums={},
)
_VELA_OPERATOR = "ethos-u"

_Interface = tuple[list[Record], list[Record]]
"""The tensors that are a subgraph's inputs, and those that are its outputs."""


def read(content: Content) -> list[Graph]:
    model = Decoder(Buffer(content), _SCHEMA).root("Model")
    if any(code.get("custom_code") == _VELA_OPERATOR for code in model.get("operator_codes", ())):
        raise NotAGraphError("the TFLite model is already compiled by Vela; check the .tflite that it was made from")
    converted = Content(io.BytesIO(convert(content.read(0, content.size))))
    try:
        graphs = BytecodeReader(converted).read()
    except UnreadableError as error:
        raise UnreadableError(f"what {CONVERTER} made of the model cannot be read: {error}") from None
    interfaces = list(map(_interface, model.get("subgraphs", ())))
    for graph in graphs:
        graph.is_converted = True
        functions = graph.public_functions()
        for function in functions:
            # The first subgraph is the model. Where there are several signatures, their tensors' names tell them apart.
            own = interfaces[:1] if len(functions) == 1 else [each for each in interfaces if _has_names(function, each)]
            for inputs, outputs in own[:1]:
                function.input_quantizations = _quantizations(function.inputs, inputs)
                function.output_quantizations = _quantizations(function.outputs, outputs)
    return graphs


def _interface(subgraph: Record) -> _Interface:
    tensors = dict(enumerate(subgraph.get("tensors", ())))
    inputs, outputs = ([tensors.get(index, {}) for index in subgraph.get(side, ())] for side in ("inputs", "outputs"))
    return inputs, outputs


def _has_names(function: Block, interface: _Interface) -> bool:
    names = [*function.input_aliases.values(), *function.output_aliases.values()]
    return names == [tensor.get("name") for side in interface for tensor in side]


def _quantizations(values: Sequence[Value], tensors: Sequence[Record]) -> list[Quantization | None]:
    if len(values) != len(tensors):
        return []
    return [_quantization(value, each.get("quantization", {})) for value, each in zip(values, tensors, strict=True)]


def _quantization(value: Value, record: Record) -> Quantization | None:
    scales, zero_points = record.get("scale", ()), record.get("zero_point", ())
    if value.type and dtypes.integer_width(value.type.element) and len(scales) == len(zero_points) == 1 and scales[0]:
        return Quantization(value.type.element, None, "f32", scales, zero_points, None)
    return None

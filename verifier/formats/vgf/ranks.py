"""Puts back the tensors of rank 0, which SPIR-V holds with the shape [1], where a caller or a rule can tell."""

from __future__ import annotations

from ...graph.model import Block, Operator, Value
from ...graph.types import shape_type
from ..tosa.tensors import shape_constant
from .container import Port, Segment


def restore_scalars(block: Block, segment: Segment) -> None:
    """Adds a RESHAPE at each input and output of rank 0, and after each ARGMAX of a vector."""
    operators: list[Operator] = []

    def reshape(source: Value, result: Value, position: int) -> None:
        sizes = (1,) if result.type and result.type.shape else ()
        shape = Value(f"%sizes{len(operators)}", shape_type(len(sizes)))
        operators.append(Operator("CONST_SHAPE", (), (shape,), {"values": shape_constant(sizes)}, position))
        operators.append(Operator("RESHAPE", (source, shape), (result,), {}, position))

    for index, (value, port) in enumerate(zip(block.inputs, segment.inputs, strict=True)):
        if scalar := _scalar(value, port):
            block.inputs[index] = scalar
            reshape(scalar, value, value.position)
    for operator in block.operators:
        operators.append(operator)
        ranks = [len(value.type.shape or ()) for value in (*operator.operands, *operator.results) if value.type]
        if operator.name == "ARGMAX" and ranks == [1, 1] and (scalar := _scalar(operator.results[0])):
            reshape(scalar, operator.results[0], operator.position)
            operator.results = (scalar,)
    for index, (value, port) in enumerate(zip(block.outputs, segment.outputs, strict=True)):
        if scalar := _scalar(value, port):
            scalar.name, block.outputs[index] = f"%output{index}", scalar
            reshape(value, scalar, block.exit_position)
    block.operators = operators


def _scalar(value: Value, port: Port | None = None) -> Value | None:
    """Returns the tensor of rank 0 that a value stands for, if it does. TOSA has no RESHAPE of i48."""
    if not value.type or value.type.shape != (1,) or value.type.element == "i48" or (port and port.type.shape):
        return None
    return Value(f"{value.name}_scalar", value.type._replace(shape=()), value.position)

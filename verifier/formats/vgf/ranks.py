"""Puts back the tensors of rank 0, which SPIR-V holds with the shape [1], where a caller or a rule can tell."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from copy import copy
from functools import cache
from typing import cast

from ...graph.constants import Constant
from ...graph.model import Block, Operator, Value
from ..tosa.tensors import shape_constant
from .operators import SAME_RANK_INPUTS


def restore_scalars(block: Block, known: Iterable[Value]) -> None:
    """Gives rank 0 to the `known` tensors, to the ARGMAX of a vector, and to all that must then have that rank."""
    constants = {op.results[0]: op for op in block.operators if "values" in op.attributes}
    pending, tied = list(known), defaultdict[Value, list[Value]](list)
    for operator in block.operators:
        group = [*operator.results[:1], *operator.operands[: SAME_RANK_INPUTS.get(operator.name, 0)]]
        for value in group:
            tied[value] += group
        if operator.name == "ARGMAX" and [_rank(value) for value in operator.operands] == [1]:
            pending += operator.results
    outputs = set(pending)
    while pending:
        value = pending.pop()
        if value.type and value.type.shape == (1,) and value not in constants:
            value.type = value.type._replace(shape=())
            pending += tied[value]

    @cache
    def scalar(value: Value) -> Value:
        """Copies a constant, since the same one may be a zero point too. The shape [1] becomes the empty shape."""
        if value not in constants or not value.type or value.type.shape != (1,):
            return value
        source = constants[value]
        data = copy(cast(Constant, source.attributes["values"]))
        data.type = data.type._replace(shape=())
        data = shape_constant(()) if source.name == "CONST_SHAPE" else data
        result = Value(f"{value.name}_scalar", data.type)
        block.operators.append(Operator(source.name, (), (result,), {"values": data}, source.position))
        return result

    operators, block.operators = block.operators, []
    for operator in operators:
        if _rank(operator.results[0]) == 0:
            places = [1] if operator.name == "RESHAPE" else range(SAME_RANK_INPUTS.get(operator.name, 0))
            operator.operands = [scalar(each) if at in places else each for at, each in enumerate(operator.operands)]
        block.operators.append(operator)
    block.outputs = [scalar(value) if value in outputs else value for value in block.outputs]
    unused = constants.keys() - {*block.outputs, *(value for op in block.operators for value in op.operands)}
    block.operators = [operator for operator in block.operators if operator.results[0] not in unused]


def _rank(value: Value) -> int | None:
    return None if value.type is None or value.type.shape is None else len(value.type.shape)

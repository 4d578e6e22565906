"""A quantised type becomes its storage type, where the operators already say all that it does."""

from __future__ import annotations

import copy
from collections.abc import Iterator

from ...graph import dtypes
from ...graph.constants import Constant, Listed, Packed, Sparse
from ...graph.model import Operator, Scalar
from ...graph.types import Type
from ...words import plural
from ..context import FixContext, Stage, arguments_for, element_of, with_element
from ..plans import Blocked, Plan, Proposal
from .dataflow import Flow, Node, positions_in, start_of

_STORAGE_CAST = "quant.scast"
_ZERO_POINT = "_zp"


def strip_quantization(context: FixContext) -> list[Stage]:
    return [_propose]


def _propose(context: FixContext) -> Iterator[Proposal]:
    flow = Flow(context, lambda type: type.kind == "tensor" and type.quantization is not None)
    # MLIR wants an operator's tensors all quantised or none, so a constant ties its readers together too.
    for region in flow.regions(set(flow.nodes)):
        reasons = ((node, _obstacle(context, node)) for node in region)
        blocked = (Blocked(start_of([node]), reason, positions_in(region)) for node, reason in reasons if reason)
        yield next(blocked, None) or _plan(region)


def _plan(region: list[Node]) -> Plan:
    values = [value for node in region for value in node.makes]
    message = f"gave {plural(len(values), 'quantised tensor')} the storage type"
    plan = Plan(start_of(region), message, "uses the storage type, since every zero point is explicit")
    plan.retyped = {value: with_element(value, element_of(value)) for value in values}
    for operator in filter(None, (node.operator for node in region)):
        if operator.name == _STORAGE_CAST:
            plan.replaced[operator.results[0]] = operator.operands[0]
            plan.retired.append(operator)
            continue
        attributes = {name: _signless(value) for name, value in operator.attributes.items()}
        is_same = all(attributes[name] is value for name, value in operator.attributes.items())
        plan.rewritten[operator] = Operator(
            operator.name, operator.operands, (), operator.attributes if is_same else attributes
        )
    return plan


def _signless(value: object) -> object:
    if isinstance(value, Scalar) and value.element.startswith("ui"):
        return Scalar(dtypes.from_bits(value.element[1:], int(value.value)), value.element[1:])
    if not isinstance(value, Constant) or not (value.type.quantization or value.type.element.startswith("ui")):
        return value
    constant = copy.copy(value)
    constant.type = Type(value.type.element.removeprefix("u"), value.type.shape)
    if isinstance(constant, Listed | Packed | Sparse):
        constant.memo = {}
    if isinstance(constant, Sparse):
        constant.values = _signless(constant.values)  # type: ignore[assignment]
    return constant


def _obstacle(context: FixContext, node: Node) -> str | None:
    operator = node.operator
    if not context.ill_quantized.isdisjoint([operator, *node.makes]):
        return "its quantised types are not well formed, or do not agree"
    if operator and operator.name == _STORAGE_CAST and len(operator.operands) == len(operator.results) == 1:
        source, result = operator.operands[0], operator.results[0]
        is_same = with_element(source, element_of(source)) == with_element(result, element_of(result))
        return None if is_same else node.obstacle
    rule = context.rule(operator) if operator else None
    if node.obstacle or operator is None or rule is None:
        return node.obstacle
    values = (*operator.operands, *operator.results)
    arguments = arguments_for(rule.inputs, len(operator.operands)) + arguments_for(rule.outputs, len(operator.results))
    for argument, value in zip(arguments, values, strict=False):
        quantization = value.type and value.type.quantization
        if not quantization or argument.name.endswith(_ZERO_POINT):
            continue
        is_said_unsigned = operator.attributes.get(f"{argument.name}_unsigned") is True
        is_indifferent = context.has(operator, "constant", "moves-data")
        if quantization.storage.startswith("u") and not is_said_unsigned and not is_indifferent:
            return f"only the type tells {rule.name} that its {argument.name} is unsigned"
        if any(quantization.zero_points) and not _is_explicit(context, operator, argument.name):
            return f"only the type gives {rule.name} the zero point of its {argument.name}"
    return None


def _is_explicit(context: FixContext, operator: Operator, name: str) -> bool:
    """Whether the operator is given the tensor's zero point, or takes none."""
    rule = context.rule(operator)
    assert rule
    for attribute in rule.attributes:
        if attribute.name == name + _ZERO_POINT:
            return not operator.attributes.keys().isdisjoint(attribute.spellings)
    inputs = dict(zip((argument.name for argument in rule.inputs), operator.operands, strict=False))
    # Exporters pass 0 on purpose where the output has a zero point too, and the two would cancel.
    if name + _ZERO_POINT not in inputs or rule.outputs[0].name + _ZERO_POINT in inputs:
        return True
    constant = context.literal(inputs[name + _ZERO_POINT])
    return constant is None or not constant.is_readable or any(map(any, constant.chunks()))

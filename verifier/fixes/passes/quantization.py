"""Replaces quantised and unsigned types by signless ones, where operators state each zero point and sign.

The arguments are found by their names: for a tensor `x`, `x_zp` is its zero point and `x_unsigned` is its sign.
"""

from __future__ import annotations

import copy
from collections.abc import Iterator
from functools import partial

from ...graph import dtypes
from ...graph.constants import Constant, Listed, Packed, Sparse
from ...graph.model import Operator, Scalar, Value, element_of
from ...graph.types import Quantization, Type
from ...rulebook.binding import BoundOperator
from ...rulebook.fix_rules import Safety
from ...words import plural
from ..context import FixContext, arguments_for, with_element
from ..plans import Blocked, Pass, Plan, Proposal
from .dataflow import Flow, Node, components, positions_in, start_of

_NOT_DEPLOYABLE = "quant/not-deployable"
_STORAGE_CASTS = ("quant.scast", "builtin.unrealized_conversion_cast")
_ZERO_POINT = "_zp"
_UNSIGNED = "_unsigned"


def _is_quantized(type: Type) -> bool:
    return type.kind == "tensor" and type.quantization is not None


def _is_unsigned(type: Type) -> bool:
    return type.kind == "tensor" and type.element in ("ui8", "ui16")


def storage_type(value: Value) -> str:
    """Returns a value's element type with its sign."""
    return value.type.quantization.storage if value.type and value.type.quantization else element_of(value)


def _signless_type(value: Value) -> Type:
    return with_element(value, element_of(value).removeprefix("u"))


def _propose(context: FixContext, safety: Safety, rule_id: str) -> Iterator[Proposal]:
    failing = {finding.position for finding in context.wanted_by_rule.get(rule_id, ())}
    is_quantized, scales = rule_id == _NOT_DEPLOYABLE, _interface_scales(context)
    # MLIR wants all of an operator's tensors quantised or none, so the users of one constant change together.
    for component in components(Flow(context, _is_quantized if is_quantized else _is_unsigned).nodes):
        positions = positions_in(component)
        if failing.isdisjoint(positions):
            continue
        reasons = ((node, _obstacle(context, node)) for node in component)
        blocked = (Blocked(start_of([node]), reason, positions, (rule_id,)) for node, reason in reasons if reason)
        yield next(blocked, None) or _plan(component, is_quantized, scales)


def _interface_scales(context: FixContext) -> dict[Value, list[str]]:
    """Describes the scales and zero points of each input and output of a public function."""
    scales: dict[Value, list[str]] = {}
    functions = [function for function in context.checked.graph.functions if not function.is_private]
    for function in functions:
        owner = f" of @{function.name}" if len(functions) > 1 else ""
        for side, values in (("input", function.inputs), ("output", function.outputs)):
            for index, value in enumerate(values):
                if value.type and value.type.quantization and value.type.quantization.scales:
                    words = f"{describe_scales(value.type.quantization)} to {side} {index}{owner}"
                    scales.setdefault(value, []).append(words)
    return scales


def describe_scales(quantization: Quantization) -> str:
    if len(quantization.scales) == 1:
        return f"the scale {quantization.scales[0]} and zero point {quantization.zero_points[0]}"
    where = f"along axis {quantization.axis}" if quantization.blocks is None else f"in the blocks {quantization.blocks}"
    return f"the scales {list(quantization.scales)} and zero points {list(quantization.zero_points)}, {where},"


def _plan(component: list[Node], is_quantized: bool, scales: dict[Value, list[str]]) -> Plan:
    values = [value for node in component for value in node.makes]
    if is_quantized:
        message = f"gave {plural(len(values), 'quantised tensor')} the storage type"
        help = "uses the storage type, since every zero point is explicit"
    else:
        message = f"gave {plural(len(values), 'unsigned tensor')} the signless type"
        help = "uses the signless type, since every operator that needs the sign is told it"
    plan = Plan(start_of(component), message, help)
    # The bits stay, but a caller that goes by the type would now read them as signed.
    interface = [value for node in component if node.is_interface for value in (*node.makes, *node.reads)]
    if any(storage_type(value).startswith("u") for value in interface):
        plan.is_unsafe = True
        plan.help += "; that changes a signature, whose bits stay the same"
    if lost := [words for value in dict.fromkeys(interface) for words in scales.get(value, ())]:
        plan.message += f"; callers must apply {'; '.join(lost)}"
        plan.help += f"; callers must then apply {'; '.join(lost)}"
    plan.retyped = {value: _signless_type(value) for value in values}
    for operator in filter(None, (node.operator for node in component)):
        if operator.name in _STORAGE_CASTS:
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
    if operator and operator.name in _STORAGE_CASTS and len(operator.operands) == len(operator.results) == 1:
        source, result = operator.operands[0], operator.results[0]
        are_tensors = all(value.type and value.type.kind == "tensor" for value in (source, result))
        # Between two quantised types, a cast might stand for a rescaling.
        is_plain = not all(value.type and value.type.quantization for value in (source, result))
        is_same = are_tensors and is_plain and _signless_type(source) == _signless_type(result)
        return None if is_same else node.obstacle
    rule = context.rule(operator) if operator else None
    if node.obstacle or operator is None or rule is None:
        return node.obstacle
    values = (*operator.operands, *operator.results)
    arguments = arguments_for(rule.inputs, len(operator.operands)) + arguments_for(rule.outputs, len(operator.results))
    followed = {*node.reads, *node.makes}
    for argument, value in zip(arguments, values, strict=False):
        quantization, name = value.type and value.type.quantization, argument.name.removesuffix(_ZERO_POINT)
        if value not in followed or (quantization and name != argument.name):
            continue
        is_said_unsigned = operator.attributes.get(name + _UNSIGNED) is True
        is_copied = context.has(operator, "constant", "moves-data") and argument.element == rule.outputs[0].element
        if storage_type(value).startswith("u") and not is_said_unsigned and not is_copied:
            return f"only the type tells {rule.name} that its {argument.name} is unsigned"
        if quantization and any(quantization.zero_points) and not _is_explicit(context, operator, name):
            return f"only the type gives {rule.name} the zero point of its {name}"
    return unstated_zero_point(context.bind(operator))


def unstated_zero_point(bound: BoundOperator) -> str | None:
    """Says which zero point a quantised type gives where the operator leaves out the attribute for it, if any."""
    rule, operator = bound.rule, bound.operator
    tensors = {argument.name: operand for argument, operand in bound.arguments}
    # A zero point that is named for no tensor stands in for an optional input, as for PAD's value.
    padded = tensors.get(rule.inputs[0].name) if len(operator.operands) < len(rule.inputs) else None
    for attribute in rule.attributes:
        if attribute.name.endswith(_ZERO_POINT) and operator.attributes.keys().isdisjoint(attribute.spellings):
            tensor = tensors.get(attribute.name.removesuffix(_ZERO_POINT), padded)
            if tensor and tensor.type.quantization and any(tensor.type.quantization.zero_points):
                return f"only the type gives {rule.name} the zero point of its {tensor.name}"
    return None


def _is_explicit(context: FixContext, operator: Operator, name: str) -> bool:
    """Says whether the operator's input for a tensor's zero point is other than 0, if it has such an input."""
    rule = context.rule(operator)
    assert rule
    inputs = dict(zip((argument.name for argument in rule.inputs), operator.operands, strict=False))
    # Where the output has a zero point too, exporters pass 0 for both on purpose, since the two would cancel.
    if name + _ZERO_POINT not in inputs or rule.outputs[0].name + _ZERO_POINT in inputs:
        return True
    constant = context.literal(inputs[name + _ZERO_POINT])
    return constant is None or not constant.is_readable or any(map(any, constant.chunks()))


QUANTIZED, UNSIGNED = (Pass(partial(_propose, rule_id=each), each) for each in (_NOT_DEPLOYABLE, "type/unsigned"))

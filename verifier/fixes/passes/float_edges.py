"""Takes the conversions off an integer model whose inputs or outputs are floats, and leaves them to its callers."""

from __future__ import annotations

import math
import struct
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...diagnostics.findings import Checked, Finding
from ...graph import dtypes, elements
from ...graph.dtypes import QUANTIZED_ELEMENTS
from ...graph.model import Block, Operator, Value, element_of, holds_floats
from ...graph.types import Quantization
from ...rulebook.fix_rules import Safety
from ..context import FixContext, refuses
from ..plans import Pass, Plan, Proposal
from .quantization import describe_scales, storage_type

_QUANT_CASTS = ("quant.qcast", "quant.dcast")
_STEPS = ("casts", "multiplies", "adds", "subtracts", "clamps", "moves-data")
_LONGEST_CONVERSION = 8

_Scales = Sequence[Quantization | None]


class _Conversion(NamedTuple):
    """The operators between a float tensor and the integers that stand for it."""

    operators: Sequence[Operator]
    integers: Value
    quantization: Quantization


def _drop_conversions(context: FixContext, safety: Safety) -> Iterator[Proposal]:
    if safety == "safe" or any(holds_floats(each.operands[0]) for each in context.checked.facts.products):
        return
    functions, named = context.checked.graph.public_functions(), context.use_def.named_functions()
    for function in functions:
        owner = f" of @{function.name}" if len(functions) > 1 else ""
        if function not in named and (plan := _plan(context, function, owner)):
            yield plan


def lend_scales(context: FixContext, function: Block, twin: Block) -> None:
    """Gives a twin that has lost a function's float conversions their scales, for which a .tosa has no place."""
    if not context.invalid and (plan := _plan(context, function, "")):
        inputs, outputs = plan.quantizations[function]
        twin.input_quantizations = _lent(inputs, twin.inputs, twin.input_quantizations)
        twin.output_quantizations = _lent(outputs, twin.outputs, twin.output_quantizations)


def _lent(lent: _Scales, values: Sequence[Value], own: _Scales) -> _Scales:
    if any(own) or len(lent) != len(values):
        return own
    return [each if element_of(value) in QUANTIZED_ELEMENTS else None for each, value in zip(lent, values, strict=True)]


def _plan(context: FixContext, function: Block, owner: str) -> Plan | None:
    plan, duties = Plan(function, "", ""), []
    inputs = list(function.input_quantizations or [None] * len(function.inputs))
    outputs = list(function.output_quantizations or [None] * len(function.outputs))
    for index, input in enumerate(function.inputs):
        *_, value = moved = list(_moved_on(context, input))
        found = [_quantizing(context, value, user) for user in context.use_def.users(value)]
        conversions = list(filter(None, found))
        if conversions == found and len({(each.quantization, element_of(each.integers)) for each in conversions}) == 1:
            quantization = conversions[0].quantization
            _retype(plan, moved, conversions[0].integers)
            plan.replaced.update((each.integers, value) for each in conversions)
            plan.retired += (operator for each in conversions for operator in each.operators)
            inputs[index] = quantization
            duties.append(f"{describe_scales(quantization)} to input {index}{owner}, which is {quantization.storage}")
    for index, output in enumerate(function.outputs):
        *moved, value = _moved_from(context, output)
        if conversion := _dequantizing(context, value):
            use = (context.use_def.producers[moved[-1]], 0) if moved else (function, index)
            plan.redirected[use], quantization = conversion.integers, conversion.quantization
            _retype(plan, moved, conversion.integers)
            plan.retired += conversion.operators
            outputs[index] = quantization
            duties.append(f"{describe_scales(quantization)} to output {index}{owner}, which is {quantization.storage}")
    if not duties:
        return None
    constants = (value for each in plan.retired for value in each.operands if context.literal(value))
    plan.retired += [context.use_def.producers[value] for value in constants]
    plan.subject, plan.is_unsafe, plan.quantizations[function] = plan.retired[0], True, (inputs, outputs)
    plan.message = f"dropped the float conversions at the graph's edges; callers must apply {'; '.join(duties)}"
    plan.help = f"drops the float conversions at the graph's edges; callers must then apply {'; '.join(duties)}"
    return plan


def _moves(context: FixContext, operator: Operator) -> bool:
    """Says whether an operator only rearranges one tensor, and so can do that to the integers instead."""
    tensors = [value for value in operator.operands if not value.type or value.type.kind == "tensor"]
    return context.has(operator, "moves-data") and len(tensors) == 1 and not context.obstacle(operator)


def _moved_on(context: FixContext, value: Value) -> Iterator[Value]:
    """Yields a value, and then each that its only user rearranges it into."""
    yield value
    while len(users := context.use_def.users(value)) == 1 and type(users[0]) is Operator and _moves(context, users[0]):
        yield (value := users[0].results[0])


def _moved_from(context: FixContext, value: Value) -> Iterator[Value]:
    """Yields a value, and then each that it was rearranged from, as long as the later one has one user."""
    yield value
    use_def = context.use_def
    while len(use_def.users(value)) == 1 and (producer := use_def.producers.get(value)) and _moves(context, producer):
        yield (value := producer.operands[0])


def _retype(plan: Plan, values: Sequence[Value], integers: Value) -> None:
    for value in values:
        assert value.type and integers.type
        plan.retyped[value] = integers.type._replace(shape=value.type.shape)


def _quantizing(context: FixContext, source: Value, user: Operator | Block) -> _Conversion | None:
    """Follows a float input through one of its users, to the first tensor of narrow integers."""
    chain, value = list[Operator](), source
    while holds_floats(source) and isinstance(user, Operator) and len(chain) < _LONGEST_CONVERSION:
        if _data_operand(context, user) is not value:
            break
        chain.append(user)
        value, users = user.results[0], context.use_def.users(user.results[0])
        if element_of(value) in QUANTIZED_ELEMENTS:
            line = _line(context, chain, storage_type(value))
            return _conversion(chain, value, 1 / line[0], line[1]) if line else None
        if len(users) != 1:
            break
        (user,) = users
    return None


def _dequantizing(context: FixContext, result: Value) -> _Conversion | None:
    """Follows a float output back to the last tensor of narrow integers."""
    chain, value = list[Operator](), result
    while holds_floats(result) and len(chain) < _LONGEST_CONVERSION:
        producer = context.use_def.producers.get(value)
        if not producer or not (operand := _data_operand(context, producer)):
            break
        chain.insert(0, producer)
        value = operand
        if element_of(value) in QUANTIZED_ELEMENTS:
            line = _line(context, chain, None)
            return _conversion(chain, value, line[0], -line[1] / line[0]) if line else None
    return None


def _data_operand(context: FixContext, operator: Operator) -> Value | None:
    """Returns the one operand that is no constant, if the operator has one result, and that of the same shape."""
    data = [value for value in operator.operands if not context.checked.facts.of(value, "is_constant")]
    if len(data) != 1 or len(operator.results) != 1 or not data[0].type or not operator.results[0].type:
        return None
    return data[0] if data[0].type.shape == operator.results[0].type.shape else None


def _line(context: FixContext, chain: Sequence[Operator], storage: str | None) -> tuple[float, float] | None:
    """Returns the a and b for which a chain computes a * x + b, apart from rounding and saturating to `storage`."""
    slope, offset, is_clamped = 1.0, 0.0, False
    for operator in chain:
        data, result = _data_operand(context, operator), operator.results[0]
        assert data and data.type and result.type
        numbers = [_number(context, value) for value in operator.operands[:2] if value is not data]
        number = numbers[0] if numbers and not is_clamped else None
        if operator.name in _QUANT_CASTS:
            own = result.type.quantization or data.type.quantization
            if len(chain) > 1 or not own or len(own.scales) != 1:
                return None
            scale, zero_point = own.scales[0], own.zero_points[0]
            slope, offset = (1 / scale, zero_point) if storage else (scale, -zero_point * scale)
        elif context.obstacle(operator):
            return None
        elif context.has(operator, "casts"):
            if not _keeps_line(data, result, storage) or any(each is True for each in operator.attributes.values()):
                return None
        elif context.has(operator, "multiplies") and number is not None and holds_floats(result):
            slope, offset = slope * number, offset * number
        elif context.has(operator, "adds") and number is not None:
            offset += number
        elif context.has(operator, "subtracts") and number is not None and operator.operands[0] is data:
            offset -= number
        elif context.has(operator, "clamps") and storage and _spans(context, operator, storage):
            is_clamped = True
        else:
            return None
    return (slope, offset) if 1e-30 < slope < 1e30 and math.isfinite(offset) else None


def _keeps_line(data: Value, result: Value, storage: str | None) -> bool:
    """Says whether a cast may be a step of a conversion. One to integers rounds once, and one to floats never."""
    if storage:
        return element_of(result) != "bool" and (holds_floats(data) or not holds_floats(result))
    return holds_floats(result) or (not holds_floats(data) and element_of(result) in ("i32", "i64"))


def _spans(context: FixContext, clamp: Operator, storage: str) -> bool:
    """Says whether a clamp lets every number of a storage type through."""
    scope, limits = context.bind(clamp).scope, dtypes.integer_range(storage)
    return limits is not None and scope["min_val"] <= limits[0] and scope["max_val"] >= limits[1]


def _number(context: FixContext, value: Value) -> float | None:
    """Returns the number that fills a constant, if one does."""
    constant = context.checked.facts.of(value, "constant")
    numbers = {number for _, number in elements.extremes(constant)} if constant and constant.is_readable else ()
    return float(*numbers) if len(numbers) == 1 else None


def _conversion(chain: Sequence[Operator], integers: Value, scale: float, zero_point: float) -> _Conversion | None:
    storage, whole = storage_type(integers), round(zero_point)
    low, high = dtypes.integer_range(storage) or (0, 0)
    if abs(zero_point - whole) > 1e-3 or not low <= whole <= high:
        return None
    # The model's scale was an f32, and its reciprocal has been rounded to one.
    texts = (f"{scale:.{digits}g}" for digits in range(1, 10))
    shortest = next(float(text) for text in texts if struct.pack("f", float(text)) == struct.pack("f", scale))
    return _Conversion(chain, integers, Quantization(storage, None, None, (shortest,), (whole,), None))


def _is_at_edge(finding: Finding, checked: Checked) -> bool:
    """Says whether a finding may be at the start of an input's conversion, or at the end of an output's."""
    operator, use_def = finding.operator, checked.use_def
    if not operator or not refuses(checked.target, "f32"):
        return False
    rule = checked.target.operator(operator.name)
    if operator.name not in _QUANT_CASTS and (not rule or rule.traits.isdisjoint(_STEPS)):
        return False
    outputs = (value for value in operator.results if any(isinstance(user, Block) for user in use_def.users(value)))
    return any(map(holds_floats, (*filter(use_def.inputs.__contains__, operator.operands), *outputs)))


CONVERSIONS = Pass(_drop_conversions, ("type/needs-profile", "target/forbidden-type", "operator/foreign"), _is_at_edge)

"""POW by a small whole exponent becomes multiplications, which TOSA defines for a base of either sign."""

from __future__ import annotations

from collections.abc import Iterator

from ...graph import elements
from ...graph.constants import Splat
from ...graph.model import Attributes, Block, Operator, Scalar, Value
from ...graph.types import Type
from ...words import plural
from ..context import FixContext
from ..plans import Blocked, Plan, Proposal

_LARGEST_EXPONENT = 16
_RULES = ("pow/base-may-be-negative", "pow/negative-base")
_POWER, _MULTIPLY = "POW", "MUL"


def expand_powers(context: FixContext) -> Iterator[Proposal]:
    """Also under a version that defines every POW, so that the graph runs under those that do not."""
    failing = set(context.failing(*_RULES))
    for block in context.use_def.blocks:
        multiplier = None
        for operator in block.operators:
            if operator not in failing and not _is_unchecked_power(context, operator):
                continue
            exponent = _exponent(context, operator)
            if exponent is not None and operator.operands[0].type == operator.results[0].type:
                multiplier = multiplier or _Multiplier(context, block, operator)
                yield _plan(context, operator, exponent, multiplier)
            elif operator in failing:
                large = f"the exponent is not one whole number from -{_LARGEST_EXPONENT} to {_LARGEST_EXPONENT}"
                reason = large if exponent is None else "the base does not have the result's type and shape"
                yield Blocked(operator, reason, [operator.position])


def _is_unchecked_power(context: FixContext, operator: Operator) -> bool:
    rule = context.rule(operator) if operator.name == _POWER and operator not in context.malformed else None
    if rule is None or any(check.rule.id in _RULES for check in rule.checks):
        return False
    return not context.checked.facts.of(operator.operands[0], "is_nonnegative")


def _exponent(context: FixContext, operator: Operator) -> int | None:
    constant = context.checked.facts.of(operator.operands[1], "constant")
    values = {number for _, number in elements.extremes(constant)} if constant and constant.is_readable else ()
    (value,) = values if len(values) == 1 else (0.5,)
    return int(value) if abs(value) <= _LARGEST_EXPONENT and value == int(value) else None


class _Multiplier:
    """Multiplications in one block. Their shift of 0 is an input or an attribute, as the version has it."""

    def __init__(self, context: FixContext, block: Block, first: Operator) -> None:
        rule = context.target.operator(_MULTIPLY)
        assert rule
        self._first = first
        self._shifts: list[Operator] = []
        for argument in rule.inputs[2:]:
            type = Type(str(argument.element), (1,))
            self._shifts.append(context.constant_operator(Splat(type, 0), Value("", type), first))
        # The attribute's own type has changed from one LLVM to the next, so the file's other MULs show the way.
        others = (operator.attributes for operator in block.operators if operator.name == _MULTIPLY)
        written = next((item.element for other in others for item in other.values() if isinstance(item, Scalar)), "i8")
        self._attributes: Attributes = {a.spellings[0]: Scalar(0, written) for a in rule.attributes if a.kind == "int"}

    def multiply(self, first: Value, second: Value, plan: Plan) -> Operator:
        plan.inserted.update(dict.fromkeys(self._shifts, self._first))
        operands = [first, second, *(shift.results[0] for shift in self._shifts)]
        return Operator(_MULTIPLY, operands, [Value("", first.type)], self._attributes, plan.subject.position)


def _plan(context: FixContext, operator: Operator, exponent: int, multiplier: _Multiplier) -> Plan:
    base, result = operator.operands[0], operator.results[0]
    plan = Plan(operator, "", "multiplies the base by itself")
    steps: list[Operator] = []
    power = base
    for bit in f"{abs(exponent):b}"[1:]:
        for factor in (None, base)[: 1 + int(bit)]:
            steps.append(multiplier.multiply(power, factor or power, plan))
            power = steps[-1].results[0]
    what = plural(len(steps), "multiplication")
    if exponent < 0:
        steps.append(Operator("RECIPROCAL", [power], [result], {}, operator.position))
        what += " and a reciprocal"
    elif exponent == 0 and result.type:
        steps, what = [context.constant_operator(Splat(result.type, 1.0), result, operator)], "a constant 1"
    plan.message = f"replaced POW by {exponent} with {what if steps else 'its base'}"
    if steps:
        plan.rewritten[operator] = steps.pop()
        plan.inserted.update(dict.fromkeys(steps, operator))
    else:
        plan.replaced[result] = base
        plan.retired.append(operator)
    producers = map(context.use_def.producers.get, operator.operands)
    plan.retired += [producer for producer in producers if producer and context.is_disposable(producer)]
    return plan

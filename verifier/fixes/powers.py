"""POW by a small whole exponent becomes multiplications, which TOSA defines for a base of either sign."""

from __future__ import annotations

from collections.abc import Iterator

from ..checks.findings import plural
from ..graph import elements
from ..graph.constants import Splat
from ..graph.model import Attributes, Block, Operator, Scalar, Value
from ..graph.types import Type
from .knowledge import Knowledge
from .plans import Blocked, Plan, Proposal

_LARGEST_EXPONENT = 16
_MULTIPLY = "MUL"


def expand_powers(knowledge: Knowledge) -> Iterator[Proposal]:
    failing = set(knowledge.failing("pow/base-may-be-negative", "pow/negative-base"))
    for block in knowledge.links.blocks:
        powers = [operator for operator in block.operators if operator in failing]
        multiplier = _Multiplier(knowledge, block, powers[0]) if powers else None
        for operator in powers:
            exponent = _exponent(knowledge, operator)
            if exponent is None or multiplier is None:
                reason = f"the exponent is not one whole number from -{_LARGEST_EXPONENT} to {_LARGEST_EXPONENT}"
                yield Blocked(operator, reason, [operator.position])
            elif operator.operands[0].type != operator.results[0].type:
                yield Blocked(operator, "the base does not have the result's type and shape", [operator.position])
            else:
                yield _plan(knowledge, operator, exponent, multiplier)


def _exponent(knowledge: Knowledge, operator: Operator) -> int | None:
    constant = knowledge.checked.facts.of(operator.operands[1], "constant")
    values = {number for _, number in elements.extremes(constant)} if constant and constant.is_readable else ()
    (value,) = values if len(values) == 1 else (0.5,)
    return int(value) if abs(value) <= _LARGEST_EXPONENT and value == int(value) else None


class _Multiplier:
    """Multiplications in one block. Their shift of 0 is an input or an attribute, as the version has it."""

    def __init__(self, knowledge: Knowledge, block: Block, first: Operator) -> None:
        rule = knowledge.target.operator(_MULTIPLY)
        assert rule
        self._first = first
        self._shifts: list[Operator] = []
        for argument in rule.inputs[2:]:
            type = Type(str(argument.element), (1,))
            self._shifts.append(knowledge.constant_operator(Splat(type, 0), Value("", type), first.position))
        # The attribute's own type has changed from one LLVM to the next, so the file's other MULs show the way.
        others = (operator.attributes for operator in block.operators if operator.name == _MULTIPLY)
        written = next((item.element for other in others for item in other.values() if isinstance(item, Scalar)), "i8")
        self._attributes: Attributes = {a.spellings[0]: Scalar(0, written) for a in rule.attributes if a.kind == "int"}

    def multiply(self, first: Value, second: Value, plan: Plan) -> Operator:
        plan.inserted.update(dict.fromkeys(self._shifts, self._first))
        operands = [first, second, *(shift.results[0] for shift in self._shifts)]
        return Operator(_MULTIPLY, operands, [Value("", first.type)], self._attributes, plan.subject.position)


def _plan(knowledge: Knowledge, operator: Operator, exponent: int, multiplier: _Multiplier) -> Plan:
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
        steps, what = [knowledge.constant_operator(Splat(result.type, 1.0), result, operator.position)], "a constant 1"
    plan.message = f"replaced POW by {exponent} with {what if steps else 'its base'}"
    if steps:
        plan.rewritten[operator] = steps.pop()
        plan.inserted.update(dict.fromkeys(steps, operator))
    else:
        plan.replaced[result] = base
        plan.retired.append(operator)
    producers = map(knowledge.links.producers.get, operator.operands)
    plan.retired += [producer for producer in producers if producer and knowledge.is_disposable(producer)]
    return plan

"""Removes what nothing uses and TOSA refuses: other dialects' operators that only compute, and empty tensors."""

from __future__ import annotations

from collections.abc import Iterator

from ...diagnostics.findings import Checked, Finding
from ...graph.model import Operator, Value
from ...rulebook.fix_rules import Safety
from ..context import FixContext
from ..plans import Pass, Plan, Proposal

_EMPTY = "tensor/size-below-one"


def _unused_empty_constants(context: FixContext, safety: Safety) -> Iterator[Proposal]:
    for operator in context.failing(_EMPTY):
        is_constant = context.has(operator, "constant") and context.is_disposable(operator)
        if is_constant and all(_is_unused_and_empty(context, value) for value in operator.results):
            yield removal(operator, "empty constant")


def _unused_empty_inputs(context: FixContext, safety: Safety) -> Iterator[Proposal]:
    """Removes unused empty inputs, except from a function that an operator names, whose callers pass them."""
    named = {function for operator in context.operators() for function in context.use_def.named_by(operator)}
    for function in context.checked.graph.functions:
        for value in function.inputs:
            if function not in named and _is_unused_and_empty(context, value):
                help = "removes it, since nothing uses it, which changes a signature"
                plan = Plan(value, "removed an unused empty input", help)
                plan.is_unsafe, plan.removed_inputs[value] = True, function
                yield plan


def _is_unused_and_empty(context: FixContext, value: Value) -> bool:
    is_empty = value.type is not None and value.type.kind == "tensor" and 0 in (value.type.shape or ())
    return is_empty and not context.use_def.users(value)


def _unused_foreign_operators(context: FixContext, safety: Safety) -> Iterator[Proposal]:
    for operator in context.operators():
        is_unused = bool(operator.results) and not any(map(context.use_def.users, operator.results))
        if operator.is_foreign and is_unused and context.broken_rules(operator) and context.is_disposable(operator):
            yield removal(operator, operator.name)


def removal(operator: Operator, what: str) -> Plan:
    plan = Plan(operator, f"removed an unused {what}", "removes it, since nothing uses it")
    plan.retired.append(operator)
    return plan


def _is_of_foreign_operator(finding: Finding, checked: Checked) -> bool:
    operator = finding.operator
    return bool(operator and operator.is_foreign and checked.target.description(operator.name))


FOREIGN_OPERATORS = Pass(_unused_foreign_operators, concerns=_is_of_foreign_operator)
EMPTY_CONSTANTS = Pass(_unused_empty_constants, _EMPTY)
EMPTY_INPUTS = Pass(_unused_empty_inputs, _EMPTY)

"""Removes what nothing uses and TOSA refuses: other dialects' operators that only compute, and empty tensors."""

from __future__ import annotations

from collections.abc import Iterator

from ...graph.model import Operator, Value
from ..context import FixContext, Stage
from ..plans import Plan, Proposal


def remove_unused_foreign(context: FixContext) -> list[Stage]:
    return [unused_foreign_operators]


def remove_empty_constants(context: FixContext) -> list[Stage]:
    return [unused_empty_constants]


def remove_empty_inputs(context: FixContext) -> list[Stage]:
    return [unused_empty_inputs]


def unused_empty_constants(context: FixContext) -> Iterator[Proposal]:
    for operator in context.failing("tensor/size-below-one"):
        if context.has(operator, "constant") and all(_is_unused_and_empty(context, v) for v in operator.results):
            yield removal(operator, "empty constant")


def unused_empty_inputs(context: FixContext) -> Iterator[Proposal]:
    """Leaves the inputs of a function that is called, since its callers pass a value for each."""
    called = set(map(context.use_def.callee, context.operators()))
    for function in context.checked.graph.functions:
        for value in function.inputs:
            if function not in called and _is_unused_and_empty(context, value):
                help = "removes it, since nothing uses it, which changes a signature"
                plan = Plan(value, "removed an unused empty input", help)
                plan.is_unsafe, plan.removed_inputs[value] = True, function
                yield plan


def _is_unused_and_empty(context: FixContext, value: Value) -> bool:
    is_empty = value.type is not None and value.type.kind == "tensor" and 0 in (value.type.shape or ())
    return is_empty and not context.use_def.users(value)


def unused_foreign_operators(context: FixContext) -> Iterator[Proposal]:
    for operator in context.operators():
        is_unused = bool(operator.results) and not any(map(context.use_def.users, operator.results))
        if operator.is_foreign and is_unused and context.broken_rules(operator) and context.is_disposable(operator):
            yield removal(operator, operator.name)


def removal(operator: Operator, what: str) -> Plan:
    plan = Plan(operator, f"removed an unused {what}", "removes it, since nothing uses it")
    plan.retired.append(operator)
    return plan

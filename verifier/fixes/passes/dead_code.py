"""Removes operators of other dialects that nothing uses, where a rule shows that they only compute."""

from __future__ import annotations

from collections.abc import Iterator

from ...graph.model import Operator
from ..context import FixContext, Stage
from ..plans import Plan, Proposal


def remove_unused_foreign(context: FixContext) -> list[Stage]:
    return [unused_foreign_operators]


def unused_foreign_operators(context: FixContext) -> Iterator[Proposal]:
    for operator in context.operators():
        is_unused = bool(operator.results) and not any(map(context.use_def.users, operator.results))
        if operator.is_foreign and is_unused and context.broken_rules(operator) and context.is_disposable(operator):
            yield removal(operator, operator.name)


def removal(operator: Operator, what: str) -> Plan:
    plan = Plan(operator, f"removed an unused {what}", "removes it, since nothing uses it")
    plan.retired.append(operator)
    return plan

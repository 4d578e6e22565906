"""Removes the casts between tensors and another dialect's types at a function's edges, by changing its signature."""

from __future__ import annotations

from collections.abc import Iterator

from ...diagnostics.findings import Checked, Finding
from ...graph.model import Block, Operator, Subject, Value
from ...rulebook.fix_rules import Safety
from ..context import FixContext
from ..plans import Pass, Plan, Proposal


def _propose(context: FixContext, safety: Safety) -> Iterator[Proposal]:
    checked, use_def, named = context.checked, context.use_def, context.use_def.named_functions()
    for function in (each for each in checked.graph.functions if each not in named):
        for value in filter(_is_wrapped, function.inputs):
            casts = [user for user in use_def.users(value) if isinstance(user, Operator) and _wraps(user, checked)]
            types = {cast.results[0].type for cast in casts}
            if len(casts) == len(use_def.users(value)) and len(types) == 1 and (type := types.pop()):
                plan = _plan(casts, f"takes the input as {type}")
                plan.retyped[value] = type
                yield plan
        for value in filter(_is_wrapped, dict.fromkeys(function.outputs)):
            cast = use_def.producers.get(value)
            if cast and _wraps(cast, checked) and all(isinstance(user, Block) for user in use_def.users(value)):
                yield _plan([cast], f"returns the output as {cast.operands[0].type}")


def _is_wrapped(value: Value) -> bool:
    return value.type is not None and value.type.kind == "other"


def _wraps(subject: Subject, checked: Checked) -> bool:
    """Says whether it is an operator that only converts between a tensor and another dialect's type for one."""
    if not isinstance(subject, Operator) or not len(subject.operands) == len(subject.results) == 1:
        return False
    rule = checked.target.description(subject.name)
    kinds = {value.type and value.type.kind for value in (*subject.operands, *subject.results)}
    return rule is not None and "wraps" in rule.traits and kinds == {"tensor", "other"}


def _plan(casts: list[Operator], effect: str) -> Plan:
    plan = Plan(
        casts[0], f"removed {casts[0].name}, so the function {effect}", f"removes it, and the function {effect}"
    )
    # The tensor's type may be one that the target refuses, which other fixes can mend only once the cast is gone.
    plan.is_unsafe, plan.uncovers_errors, plan.retired = True, True, casts
    plan.replaced = {cast.results[0]: cast.operands[0] for cast in casts}
    return plan


def _is_of_wrapper(finding: Finding, checked: Checked) -> bool:
    return _wraps(finding.subject, checked) or (isinstance(finding.subject, Value) and _is_wrapped(finding.subject))


AT_EDGES = Pass(_propose, ("operator/foreign", "type/not-a-tensor"), _is_of_wrapper)

"""Removes what nothing uses and TOSA refuses: other dialects' operators, and wide or empty tensors."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from ...diagnostics.findings import Checked, Finding
from ...graph.model import Value, element_of
from ...rulebook.fix_rules import Safety
from ..context import NARROWER, TYPE_RULES, FixContext
from ..plans import Pass, Plan, Proposal

_EMPTY = "tensor/size-below-one"


def _unused_operators(
    context: FixContext, safety: Safety, is_dead: Callable[[Finding, Checked], bool]
) -> Iterator[Proposal]:
    dead = (finding.operator for finding in context.wanted_findings if is_dead(finding, context.checked))
    for operator in filter(context.is_disposable, dict.fromkeys(filter(None, dead))):
        plan = Plan(operator, f"removed an unused {operator.name}", "removes it, since nothing uses it")
        plan.retired.append(operator)
        yield plan


def _unused_empty_inputs(context: FixContext, safety: Safety) -> Iterator[Proposal]:
    named = context.use_def.named_functions()
    for function in context.checked.graph.functions:
        for value in function.inputs:
            if function not in named and _is_empty(value) and not context.use_def.users(value):
                help = "removes it, since nothing uses it, which changes a signature"
                plan = Plan(value, "removed an unused empty input", help)
                plan.is_unsafe, plan.removed_inputs[value] = True, function
                yield plan


def _is_empty(value: Value) -> bool:
    return value.type is not None and value.type.kind == "tensor" and 0 in (value.type.shape or ())


def _is_unused_and_foreign(finding: Finding, checked: Checked) -> bool:
    operator = finding.operator
    if operator is None or not operator.is_foreign or any(map(checked.use_def.users, operator.results)):
        return False
    return checked.target.description(operator.name) is not None


def _is_unused_and_refused(finding: Finding, checked: Checked) -> bool:
    results = finding.operator.results if finding.operator else ()
    if any(map(checked.use_def.users, results)):
        return False
    is_of_type = finding.violation.rule.is_built_in((*TYPE_RULES, _EMPTY))
    is_refused = is_of_type and any(element_of(value) in NARROWER or _is_empty(value) for value in results)
    return is_refused or _is_unused_and_foreign(finding, checked)


FOREIGN_OPERATORS, OPERATORS = (
    Pass(partial(_unused_operators, is_dead=is_dead), concerns=is_dead)
    for is_dead in (_is_unused_and_foreign, _is_unused_and_refused)
)
EMPTY_INPUTS = Pass(_unused_empty_inputs, _EMPTY)

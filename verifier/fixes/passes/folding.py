"""Replaces operators that constants alone decide with their results."""

from __future__ import annotations

from collections.abc import Iterator

from ...graph.model import Operator
from ..builder import BuildError
from ..context import FixContext, Stage
from ..patterns import Rewriter
from ..plans import Plan, Proposal
from ..registry import REFUSALS


def fold_refused(context: FixContext) -> list[Stage]:
    return [_refused_operators]


def _refused_operators(context: FixContext) -> Iterator[Proposal]:
    refused = (found.operator for found in context.wanted_findings if found.violation.rule.id.startswith(REFUSALS))
    return _fold(context, [operator for operator in dict.fromkeys(refused) if operator])


def shape_arithmetic(context: FixContext) -> Iterator[Proposal]:
    """Folds every operator on shapes, whether or not the target has it."""
    return _fold(context, [operator for operator in context.operators() if context.is_shape_arithmetic(operator)])


def _fold(context: FixContext, operators: list[Operator]) -> Iterator[Proposal]:
    rewriter, facts, chosen = Rewriter(context, "safe"), context.checked.facts, set(operators)
    for operator in operators:
        constants = [facts.of(value, "constant") for value in operator.results or operator.operands]
        if not operator.operands or not all(constant and constant.is_readable for constant in constants):
            continue
        if operator in context.malformed or not context.keeps_its_conditions(operator):
            continue
        if not operator.results and not context.is_shape_arithmetic(operator):
            continue
        try:
            built = [_constant_for(context, operator, index) for index in range(len(operator.results))]
        except BuildError:
            continue
        users = [user for value in operator.results for user in context.use_def.users(value)]
        # What only other folded operators read goes with them.
        if not operator.results or not users or not chosen.issuperset(users):
            verb = "folded {} into a constant" if built else "removed {}, which holds"
            plan = Plan(operator, verb.format(operator.name), "works it out from its constant inputs")
            rewriter.install(plan, operator, built if users else [])
            yield plan


def _constant_for(context: FixContext, operator: Operator, index: int) -> Operator:
    result = operator.results[index]
    constant = context.builder.as_constant(result)
    return context.builder.constant_operator(constant, result, operator.position)

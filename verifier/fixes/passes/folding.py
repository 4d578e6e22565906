"""Replaces subgraphs that constants alone decide with their results."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ...diagnostics.findings import Checked, Finding
from ...graph.model import Operator, element_of
from ...rulebook.fix_rules import Safety
from ..builder import CONST, BuildError
from ..context import NARROWER, FixContext, arguments_for
from ..fold_guards import TooLargeError
from ..patterns import ROUNDS, Rewriter
from ..plans import Blocked, Pass, Plan, Proposal

_NOT_CONSTANT = "operator/not-constant"
_WIDE_RULES = ("type/f64", "type/i64")
# How the ids start of the rules by which a target refuses a valid operator.
_REFUSALS = ("operator/needs-", "type/needs-", "type/unsupported", "target/forbidden-")


def _fold_shape_arithmetic(context: FixContext, safety: Safety) -> Iterator[Proposal]:
    return _fold(context, filter(context.is_shape_arithmetic, context.operators()), safety)


def _fold_unwanted(context: FixContext, safety: Safety) -> Iterator[Proposal]:
    return _fold(context, _unwanted(context), safety)


def _unwanted(context: FixContext) -> Iterator[Operator]:
    """Yields the operators that the target refuses, and those that compute what must be a compile-time constant."""
    for finding in context.wanted_findings:
        if not (operator := finding.operator) or not REFUSED.is_about(finding, context.checked):
            continue
        if finding.violation.rule.id != _NOT_CONSTANT:
            yield operator
        elif rule := context.rule(operator):
            arguments = arguments_for(rule.inputs, len(operator.operands))
            for argument, value in zip(arguments, operator.operands, strict=False):
                if argument.literal_unless is not None and value in context.use_def.producers:
                    yield context.use_def.producers[value]


def _fold(context: FixContext, operators: Iterable[Operator], safety: Safety) -> Iterator[Proposal]:
    rewriter = Rewriter(context, "safe")
    guards, folds = rewriter.guards, dict[Operator, tuple[Safety, list[Operator]]]()
    for operator in dict.fromkeys(operators):
        try:
            if _is_candidate(context, operator) and (needed := guards.safety(operator)) in ("safe", safety):
                folds[operator] = needed, _constants_for(context, operator)
        except TooLargeError as error:
            yield Blocked(operator, str(error), (operator.position,))
        except BuildError:
            continue
    retired = set[Operator]()
    for operator, (needed, built) in folds.items():
        users = [user for value in operator.results for user in context.use_def.users(value)]
        # What only other folded operators read goes with them.
        if not users or not all(user in folds for user in users):
            verb = "folded {} into a constant" if operator.results else "removed {}, which holds"
            caveat = ROUNDS if needed == "unsafe" else ""
            plan = Plan(operator, verb.format(operator.name) + caveat, f"works it out from its constant inputs{caveat}")
            plan.is_unsafe = needed == "unsafe"
            rewriter.install(plan, operator, built if users else [])
            plan.retired += guards.ancestors(guards.sources(operator), retired)
            yield plan


def _is_candidate(context: FixContext, operator: Operator) -> bool:
    values = operator.results or operator.operands
    if not operator.operands or not all(context.checked.facts.of(value, "is_constant") for value in values):
        return False
    if context.is_shape_arithmetic(operator):
        return True
    return bool(operator.results) and all(context.has_row(CONST, output=element_of(value)) for value in values)


def _constants_for(context: FixContext, operator: Operator) -> list[Operator]:
    """Builds an operator's results. Raises BuildError if they are elided, past the budget or unpredictable."""
    constants = [context.builder.as_constant(value) for value in operator.results or operator.operands]
    if not all(constant.is_readable for constant in constants):
        raise BuildError("its numbers are not known")
    pairs = zip(constants, operator.results, strict=False)
    return [context.builder.constant_operator(constant, result, operator.position) for constant, result in pairs]


def _may_be_folded(finding: Finding, checked: Checked) -> bool:
    operator, rule_id = finding.operator, finding.violation.rule.id
    if operator is None or not operator.operands:
        return False
    if rule_id == _NOT_CONSTANT:
        computed = (value for value in operator.operands if not checked.facts.of(value, "is_literal"))
        return any(checked.facts.of(value, "is_constant") for value in computed)
    # A fold is made only where the wide values end, since a wide constant would be refused too.
    if rule_id in _WIDE_RULES and not NARROWER.keys().isdisjoint(map(element_of, operator.results)):
        return False
    return all(checked.facts.of(value, "is_constant") for value in operator.results or operator.operands)


REFUSED = Pass(_fold_unwanted, (_NOT_CONSTANT, *_REFUSALS, *_WIDE_RULES), _may_be_folded, is_for_one_operator=True)
SHAPE_ARITHMETIC = Pass(_fold_shape_arithmetic, needs_finding=False)
"""Folds every operator on shapes, whether or not the target has it."""

"""Asks a pass for its plans, and keeps those that would add no error. A check and --fix both start here."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from ..diagnostics.findings import Checked, Finding
from ..graph.edits import Change
from ..graph.model import Block, Operator, Subject, Value
from ..rulebook.fix_rules import Safety
from .context import FixContext
from .costs import note_costs
from .passes.declared import FOR_UNSUPPORTED
from .patterns import Rewriter, would_break
from .plans import Blocked, Pass, Plan
from .registry import WHILE_VALID

if TYPE_CHECKING:
    from .budgets import Budgets

Site = tuple[str, int, int]
"""A finding's rule, its position, and which output it is about. Unlike its subject, these outlast an edit."""
_OF_TYPES = ("format/f64", "format/quantized", "format/type")


class Vetted(NamedTuple):
    """Plans that can be made together, and what would come of them."""

    plans: list[Plan]
    change: Change
    findings: list[Finding]
    """What the graph and the format's limits would then break."""
    uncovers_errors: bool
    """Whether those include errors that the graph had all along, and that did not show."""


def sites(findings: Iterable[Finding]) -> Iterator[tuple[Site, Finding]]:
    outputs: dict[Block, dict[object, int]] = {}
    for finding in findings:
        block = finding.outputs_of
        if block and block not in outputs:
            outputs[block] = {value: index for index, value in reversed(list(enumerate(block.outputs)))}
        yield (finding.violation.rule.id, finding.position, outputs[block][finding.subject] if block else -1), finding


def proposals(each: Pass, context: FixContext, safety: Safety) -> tuple[list[Plan], list[Blocked]]:
    """Returns a pass's plans that are safe enough, and the fixes that it found blocked."""
    plans, blocked = [], []
    for proposal in each.propose(context, safety):
        if isinstance(proposal, Blocked):
            blocked.append(proposal._replace(source=each))
        elif safety == "unsafe" or not proposal.is_unsafe:
            proposal.source = each
            plans.append(proposal)
    note_costs(plans, context)
    return plans, blocked


def budgets_of(context: FixContext) -> Budgets | None:
    if not context.target.graph_checks:
        return None
    from .budgets import Budgets

    return Budgets(context)


def vet(
    context: FixContext, plans: list[Plan], blocked: list[Blocked], budgets: Budgets | None, *, in_full: bool
) -> Vetted | None:
    """Previews some plans, and moves each that would add an error to `blocked`. Returns None if none is left.

    Unless asked to do so `in_full`, it checks only the operators that the plans touch, where no other can tell.
    """
    checked = context.checked
    while plans:
        change = Change(checked.graph, checked.use_def, plans, context.is_disposable)
        graph, changed = change.preview()
        rechecked = None if in_full else _reach(context, plans, change, changed)
        if rechecked is None:
            after, kept = checked.checker.check(graph), []
        else:
            after = checked.checker.check_operators(graph, {changed.get(op, op) for op in rechecked})
            kept = [
                each for each in checked.findings if each.subject not in rechecked and type(each.subject) is not Value
            ]
        findings = [*after.findings, *context.limits(after)]
        added = _added_errors(context, findings)
        brought = _brought_by(plans, added, checked) if added else []
        follow_ups = _follow_ups(brought, context.for_graph(after), plans) if brought else {}
        unmended = [error for error in brought if error.subject not in follow_ups]
        culprits = _culprits(plans, unmended, after) if unmended else _in_vain(plans, context, after)
        if budgets and not culprits:
            if follow_ups:
                completion = Change(graph, after.use_def, list(follow_ups.values()), context.is_disposable)
                after = checked.checker.check(completion.preview()[0])
            culprits = budgets.culprits(plans, after)
        if not culprits:
            return Vetted(plans, change, findings + kept, len(brought) < len(added))
        for plan, error in culprits.items():
            reason = would_break(error.violation)
            blocked.append(Blocked(plan.subject, reason, plan.positions(), plan.rules, source=plan.source))
        plans = [plan for plan in plans if plan not in culprits]
    return None


def _reach(context: FixContext, plans: list[Plan], change: Change, changed: Iterable[Operator]) -> set[Operator] | None:
    """Returns the operators whose findings the plans can alter; or None if those may lie anywhere in the graph."""
    checked, touched = context.checked, {*changed, *change.gone}
    values = (value for operator in touched for value in (*operator.operands, *operator.results))
    is_watched = bool(context.watched) and not context.watched.isdisjoint(values)
    is_of_whole = any(plan.uncovers_errors or plan.version or plan.left_to_writer for plan in plans)
    if is_watched or _has_far_effects(checked) or is_of_whole:
        return None
    # A result that becomes a constant may be one that its user needs.
    replaced = (value for plan in plans for old in (*plan.rewritten, *plan.removed) for value in old.results)
    return touched.union(user for value in replaced for user in checked.use_def.users(value) if type(user) is Operator)


def _has_far_effects(checked: Checked) -> bool:
    """Says whether a graph has checks that span operators: of calls, regions, inferred sizes or the file itself."""
    graph, use_def = checked.graph, checked.use_def
    is_plain = len(use_def.blocks) <= 2 and not graph.reader_findings and not graph.declared_target
    return not is_plain or not checked.is_valid or use_def.has_dynamic_size


def _added_errors(context: FixContext, findings: Iterable[Finding]) -> list[Finding]:
    """Returns the errors that are new. An operator has the position of the one that it replaces, and its errors."""
    errors = [finding for finding in findings if finding.violation.rule.severity == "error"]
    known = set(map(_error_key, (*context.checked.errors, *context.beyond_limits))) if errors else ()
    added = [error for error in errors if _error_key(error) not in known]
    # A format's objection to a type only repeats the target's, which is judged by itself.
    refused = {error.subject for error in errors if error.violation.offending_types} if added else ()
    return [error for error in added if error.subject not in refused or error.violation.rule.id not in _OF_TYPES]


def _brought_by(plans: list[Plan], errors: list[Finding], before: Checked) -> list[Finding]:
    """Leaves out the new errors that unknown sizes, or the fault of an operator that is being mended, had hidden."""
    if all(plan.uncovers_errors for plan in plans):
        return [error for error in errors if error.violation.rule.is_built_in("format/")]
    mended = {plan.subject.position for plan in plans}
    # An input or an output that takes an operator's place has the faults that its type had there.
    changed = {position for plan in plans for position in plan.positions()}
    moved = {each.violation.rule.id for each in before.errors if each.position in changed}
    errors = [error for error in errors if type(error.subject) is not Value or error.violation.rule.id not in moved]
    return [error for error in errors if before.is_valid or error.position in mended]


def _error_key(finding: Finding) -> tuple[str, int]:
    """Identifies an error across edits.

    A constant may pass from one wide type to the other, and a format names only its first objection to an operator.
    """
    rule = finding.violation.rule
    if rule.is_built_in("format/"):
        return "format/", finding.position
    return "type/f64" if rule.id == "type/i64" else rule.id, finding.position


def _follow_ups(errors: list[Finding], after: FixContext, plans: list[Plan]) -> dict[Subject, Plan]:
    """Returns the YAML fixes that the next round would make, such as that of a CLAMP which has become i32."""
    if plans[0].source and plans[0].source.only_saves:
        return {}
    rewriter = Rewriter(after, "unsafe" if all(plan.is_unsafe for plan in plans) else "safe")
    wanted = (error for error in errors if after.admits(error.violation.rule.id))
    return {plan.subject: plan for plan in rewriter.propose_for(wanted) if isinstance(plan, Plan)}


def _in_vain(plans: list[Plan], context: FixContext, after: Checked) -> dict[Plan, Finding]:
    """Returns the plans that leave an error which no pass could mend, each with that error.

    It is an error of the plan's own operator or, if the plan adds weights, of any that lacks the same feature.
    """
    if not plans[0].source or not plans[0].source.is_for_one_operator:
        return {}
    owners = {plan.subject.position: plan for plan in plans}
    own = _lasting((error for error in after.errors if error.position in owners), context, after)
    in_vain = {owners[error.position]: error for error in reversed(own)}
    growing = {plan.subject: plan for plan in plans if plan.added_weight_bytes > 0}
    lacking = [error for error in context.checked.errors if error.violation.lacking] if growing else []
    if lacks := {growing[error.subject]: error.violation.lacking for error in lacking if error.subject in growing}:
        others = _lasting((error for error in lacking if error.position not in owners), context, context.checked)
        first = {error.violation.lacking: error for error in reversed(others)}
        in_vain = {plan: first[lack] for plan, lack in lacks.items() if lack in first} | in_vain
    return in_vain


def _lasting(found: Iterable[Finding], context: FixContext, checked: Checked) -> list[Finding]:
    """Returns the errors that the user minds, that no pass is about, and for which no YAML fix works."""
    passes, errors = [each for each in WHILE_VALID if each is not FOR_UNSUPPORTED], []
    for error in found:
        rule = error.violation.rule
        is_minded = context.admits(rule.id) and context.target.severity_of(rule) == "error"
        # A constant goes with its users.
        if is_minded and error.operator and error.operator.operands:
            errors += [] if any(each.is_about(error, checked) for each in passes) else [error]
    proposed = Rewriter(context.for_graph(checked), "unsafe").propose_for(errors) if errors else ()
    mended = {plan.subject for plan in proposed if isinstance(plan, Plan)}
    return [error for error in errors if error.subject not in mended]


def _culprits(plans: list[Plan], errors: list[Finding], after: Checked) -> dict[Plan, Finding]:
    """Puts each error down to the plan that changed its operator or a neighbour, or else to the nearest before it."""
    by_position = {position: plan for plan in reversed(plans) for position in plan.positions()}
    owners: dict[Subject, Plan] = {}
    for operator in after.use_def.operators:
        if owner := by_position.get(operator.position) or next(filter(None, map(owners.get, operator.operands)), None):
            owners.update(dict.fromkeys((operator, *operator.results), owner))

    def blamed(error: Finding) -> Plan | None:
        operator, use_def = error.operator, after.use_def
        producers = map(use_def.producers.get, operator.operands if operator else ())
        users = (user for value in (operator.results if operator else ()) for user in use_def.users(value))
        positions = (error.position, *(each.position for each in (*producers, *users) if isinstance(each, Operator)))
        return next(filter(None, map(by_position.get, positions)), None) or owners.get(error.subject)

    return {plan: error for error in reversed(errors) if (plan := blamed(error))} or dict.fromkeys(plans, errors[0])

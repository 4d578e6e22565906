"""Runs the passes on a copy of a graph, in bounded rounds, and keeps each fix that adds no error."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ..diagnostics.findings import Checked, Finding, Violation
from ..graph.edits import Transaction
from ..graph.model import Block, Operator, Value
from ..graph.revision import Revision
from ..graph.types import Shape
from ..results import Fix
from ..rulebook.fix_rules import Safety
from .context import FixContext, Stage
from .patterns import Rewriter, would_break
from .plans import Applied, Blocked, Plan
from .registry import ISOLATE, OLDER_VERSION, PASSES, UPGRADE, UPGRADE_IS_IGNORED, Pass

Site = tuple[str, int, int]
"""A finding's rule, its position, and which output it is about. Unlike its subject, these outlast an edit."""
Pins = Mapping[Value, Shape]
Withhold = Callable[[Plan], str | None]
"""Says why an unsafe plan may not be made, if it may not."""
MAX_ROUNDS = 20
# With these, who makes or uses a value is not known, and a fix may be wrong or be made again without end.
_UNCLEAR_FLOW = frozenset(
    {
        "graph/multiple-blocks",
        "graph/defined-twice",
        "graph/cycle",
        "graph/terminator",
        "graph/undefined",
        "graph/dangling",
    }
)


class Fixed(NamedTuple):
    """A graph before and after its fixes."""

    original: Checked
    revision: Revision
    checked: Checked
    fixes: tuple[Fix, ...]
    notes: tuple[str, ...]
    """The fixes that were blocked, each with the reason."""


def fix(
    original: Checked,
    *,
    unsafe: bool,
    admits: Callable[[str], bool] | None = None,
    pins: Pins | None = None,
    withhold: Withhold | None = None,
) -> Fixed:
    """Fixes a copy of a graph. Findings of the rules that `admits` refuses are left as they are."""
    from . import summary

    driver = Driver(original, admits, withhold)
    if pins:
        driver.pin(pins)
    driver.run("safe")
    if unsafe:
        driver.run("unsafe")
    fixes = summary.fixes(driver.applied, driver.revision, original)
    return Fixed(
        original, driver.revision, driver.checked, fixes, summary.notes(driver.blocked, driver.revision, original)
    )


def pinned(original: Checked, pins: Pins) -> Checked:
    """Checks a graph as it would be if it were written for the target's version, and for inputs of these shapes.

    That it is not in the target's version stays a finding.
    """
    driver = Driver(original)
    skew = [finding for finding in driver.checked.findings if finding.violation.rule.id == OLDER_VERSION]
    if not driver.start():
        return original
    if pins:
        driver.pin(pins)
    return driver.checked._replace(revision=driver.revision, findings=[*skew, *driver.checked.findings])


def sites(findings: Iterable[Finding]) -> Iterator[tuple[Site, Finding]]:
    outputs: dict[Block, dict[object, int]] = {}
    for finding in findings:
        block = finding.outputs_of
        if block and block not in outputs:
            outputs[block] = {value: index for index, value in reversed(list(enumerate(block.outputs)))}
        yield (finding.violation.rule.id, finding.position, outputs[block][finding.subject] if block else -1), finding


class Driver:
    def __init__(
        self, original: Checked, admits: Callable[[str], bool] | None = None, withhold: Withhold | None = None
    ) -> None:
        """Starts on a copy of the graph.

        `admits` says whether the user wants a rule's findings reported, and so fixed.
        """
        self._admits, self._withhold = admits, withhold
        self._checker = original.checker
        self._safety: Safety = "safe"
        self.revision = Revision(original.graph)
        self._context = FixContext(_check_copy(original, self.revision), admits)
        self._checks_locally = False
        self._transactions: list[Transaction] = []
        self._sites = dict(sites(self.checked.findings))
        self.applied: list[Applied] = []
        # From the last round, in which nothing changed.
        self.blocked: list[Blocked] = []
        # For each finding that went: the kind of run that it took, and the help of the fix that did it.
        self.mended: dict[Site, tuple[Safety, str]] = {}

    @property
    def checked(self) -> Checked:
        return self._context.checked

    def start(self) -> bool:
        """Upgrades a graph of an older version, and says whether the graph is one that the other passes can work on."""
        if self._has_unclear_flow():
            return False
        if self._is_wanted(UPGRADE):
            self._run_pass(UPGRADE)
            if self.applied:
                self._complete_upgrade()
        elif older := self._context.by_rule.get(OLDER_VERSION):
            self.blocked = [Blocked(older[0].subject, UPGRADE_IS_IGNORED, ())]
        return OLDER_VERSION not in self._context.by_rule

    def _complete_upgrade(self) -> None:
        from .passes.declared import upgrade_fixes

        self._run_stage(upgrade_fixes, None)
        # The older version let control flow read outer values.
        if self._is_wanted(ISOLATE):
            self._run_pass(ISOLATE)

    def pin(self, pins: Pins) -> None:
        """Gives inputs of the original graph static shapes, and the rest of the graph all that follows."""
        from .passes.static_shapes import pin

        if self.start():
            for stage in pin({self.revision.copy_of(value): shape for value, shape in pins.items()}):
                self._run_stage(stage, None)

    def run(self, safety: Safety) -> None:
        """Makes fixes until none is left. Run the safe ones first, so that an unsafe one is a last resort.

        After each fix, only the operators around it are checked again, and the whole graph once at the end. If that
        finds something else, a fix had an effect further away, and all are made anew with a whole check after each.
        """
        if not self.start():
            return
        count, mended, sites_before = len(self.applied), dict(self.mended), self._sites
        self._safety, self._checks_locally, self._transactions = safety, True, []
        self._run_rounds()
        self._checks_locally = False
        if len(self.applied) == count:
            return
        self._context = FixContext(self._checker.check(self.revision.graph), self._admits)
        if self._sites.keys() != dict(sites(self.checked.findings)).keys():
            for transaction in reversed(self._transactions):
                transaction.undo()
            self.applied[count:], self.mended, self._sites = [], mended, sites_before
            self._context = FixContext(self._checker.check(self.revision.graph), self._admits)
            self._run_rounds()

    def _run_rounds(self) -> None:
        for _ in range(MAX_ROUNDS):
            count, self.blocked = len(self.applied), []
            for each in PASSES:
                if (self._safety == "unsafe" or not each.is_unsafe) and self._is_wanted(each):
                    self._run_pass(each)
            if len(self.applied) == count:
                return
        reason = f"the fixes had not ended after {MAX_ROUNDS} rounds, so two of them may undo each other"
        self.blocked = [Blocked(self.applied[-1].plan.subject, reason, ())]

    def _has_unclear_flow(self) -> bool:
        for rule_id, findings in self._context.by_rule.items():
            if rule_id in _UNCLEAR_FLOW:
                self.blocked = [Blocked(findings[0].subject, f"{rule_id} must be mended first", ())]
                return True
        graph = self.revision.graph
        if not graph.functions and (loose := [op for op in graph.declarations.operators if op.results]):
            self.blocked = [Blocked(loose[0], "the file has no function, so its outputs are not known", ())]
            return True
        return False

    def _is_wanted(self, each: Pass) -> bool:
        if not each.needs_finding:
            return True
        # A safe pass and its unsafe twin are about the same findings.
        memo, key = self._context.memo, (each.rules, each.concerns)
        if key not in memo:
            memo[key] = each.is_about_any(self._context.wanted_by_rule, self.checked)
        return bool(memo[key])

    def _run_pass(self, each: Pass) -> None:
        for stage in each.load()(self._context):
            self._run_stage(stage, each)

    def _run_stage(self, stage: Stage, each: Pass | None) -> None:
        proposals = list(map(self._unless_withheld, stage(self._context)))
        plans = [plan for plan in proposals if isinstance(plan, Plan)]
        blocked = [item for item in proposals if isinstance(item, Blocked)] + self._apply(plans)
        self.blocked += [item._replace(source=each) for item in blocked]

    def _unless_withheld(self, item: Plan | Blocked) -> Plan | Blocked:
        if isinstance(item, Plan) and item.is_unsafe and self._withhold and (reason := self._withhold(item)):
            return Blocked(item.subject, reason, item.positions(), item.rules)
        return item

    def _apply(self, plans: list[Plan]) -> list[Blocked]:
        """Makes the plans that add no error, and says why not the others."""
        refused: list[Blocked] = []
        while plans:
            transactions, follow_ups, after = self._try(plans)
            culprits = _culprits(plans, _added_errors(self.checked, after, plans), after)
            if not culprits:
                self._transactions += transactions
                self._record(plans, follow_ups, after)
                break
            for transaction in reversed(transactions):
                transaction.undo()
            for plan, error in culprits.items():
                refused.append(Blocked(plan.subject, would_break(error.violation), plan.positions(), plan.rules))
            plans = [plan for plan in plans if plan not in culprits]
        return refused

    def _try(self, plans: list[Plan]) -> tuple[list[Transaction], list[Plan], Checked]:
        """Makes the plans, then the declared fixes for any errors that they bring, such as a CLAMP that became i32."""
        graph = self.revision.graph
        transactions = [Transaction(graph, plans, self._context.is_disposable)]
        after = self._check_again(self.checked, transactions[-1], plans)
        added: dict[object, set[str]] = {}
        for finding in _added_errors(self.checked, after, plans):
            added.setdefault(finding.subject, set()).add(finding.violation.rule.id)
        if not added:
            return transactions, [], after
        context = FixContext(after, self._admits)
        rewriter, follow_ups = Rewriter(context, "unsafe" if all(plan.is_unsafe for plan in plans) else "safe"), []
        for operator in filter(added.__contains__, context.operators()):
            fixes = [fix for fix in context.fixes(operator) if not added[operator].isdisjoint(fix.rules)]
            if isinstance(proposal := rewriter.propose(operator, fixes), Plan):
                follow_ups.append(proposal)
        if follow_ups:
            transactions.append(Transaction(graph, follow_ups, context.is_disposable))
            after = self._check_again(after, transactions[-1], follow_ups)
        return transactions, follow_ups, after

    def _check_again(self, before: Checked, transaction: Transaction, plans: list[Plan]) -> Checked:
        if not self._checks_locally or any(plan.version or plan.functions for plan in plans):
            return self._checker.check(self.revision.graph)
        unchanged = _as_found(before)
        for operator in transaction.neighbourhood():
            unchanged.pop(operator, None)
        return self._checker.check(self.revision.graph, unchanged)

    def _record(self, plans: list[Plan], follow_ups: list[Plan], after: Checked) -> None:
        self.applied += [Applied("unsafe" if plan.is_unsafe else "safe", plan) for plan in plans]
        self.revision.record([*plans, *follow_ups])
        owners = {position: plan for plan in reversed(plans) for position in plan.positions()}
        remaining = dict(sites(after.findings))
        for site in self._sites.keys() - remaining.keys():
            self.mended[site] = self._safety, owners.get(site[1], plans[0]).help
        self._sites, self._context = remaining, FixContext(after, self._admits)


def _check_copy(original: Checked, revision: Revision) -> Checked:
    if any(finding.violation.rule.id == OLDER_VERSION for finding in original.findings):
        return original.checker.check(revision.graph)
    found = _as_found(original)
    unchanged = {copy: found[operator] for copy, operator in revision.places.items()}
    return original.checker.check(revision.graph, unchanged)._replace(undecided=original.undecided)


def _as_found(checked: Checked) -> dict[Operator, Sequence[Violation]]:
    """Returns every operator of a checked graph, with what its own rules found."""
    found: dict[Operator, Sequence[Violation]] = dict.fromkeys(checked.use_def.operators, ())
    for finding in checked.operator_findings:
        if operator := finding.operator:
            found[operator] = (*found[operator], finding.violation)
    return found


def _error_key(finding: Finding) -> tuple[str, int]:
    """Identifies an error across edits.

    A constant may pass from one wide type to the other on its way to a narrow one, so they count as one error.
    """
    rule_id = finding.violation.rule.id
    return "type/f64" if rule_id == "type/i64" else rule_id, finding.position


def _added_errors(before: Checked, after: Checked, plans: list[Plan]) -> list[Finding]:
    """Returns the errors that the plans brought.

    New operators have the position of the one that they replace, and may have the errors that it had.
    """
    if all(plan.uncovers_errors for plan in plans):
        return []
    known = set(map(_error_key, before.errors))
    return [finding for finding in after.errors if _error_key(finding) not in known]


def _culprits(plans: list[Plan], errors: list[Finding], after: Checked) -> dict[Plan, Finding]:
    """Puts each error down to the plan that changed its operator, or else the nearest one before it."""
    if not errors:
        return {}
    owners: dict[object, Plan] = {}
    for plan in plans:
        owners.update(dict.fromkeys((*plan.operators(), *plan.retyped, *plan.replaced.values()), plan))
    for operator in after.use_def.operators:
        candidates = (operator, *operator.results, *operator.operands)
        if owner := next(filter(None, map(owners.get, candidates)), None):
            owners.update({subject: owners.get(subject, owner) for subject in (operator, *operator.results)})
    culprits = {owners[error.subject]: error for error in reversed(errors) if error.subject in owners}
    return culprits or dict.fromkeys(plans, errors[0])

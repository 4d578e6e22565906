"""Makes the fixes: runs the passes on a copy of a graph, in bounded rounds, until none has a plan."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from ..diagnostics.findings import Checked
from ..graph.model import Value
from ..graph.revision import Revision
from ..graph.types import Shape
from ..results import Fix
from ..rulebook.fix_rules import Safety
from . import summary
from .context import OLDER_VERSION, Admits, FixContext, Limits, no_limits
from .gate import closed_gate
from .passes.static_shapes import pinning
from .planning import budgets_of, proposals, vet
from .plans import Blocked, Pass, Plan
from .registry import AFTER_PINNING, AFTER_UPGRADE, UPGRADE, WHILE_INVALID, WHILE_VALID

if TYPE_CHECKING:
    from .budgets import Budgets

Pins = Mapping[Value, Shape]
Withhold = Callable[[Plan], str | None]
"""Says why an unsafe plan may not be made, if it may not."""
MAX_ROUNDS = 40


class Fixed(NamedTuple):
    """A graph before and after its fixes."""

    original: Checked
    revision: Revision
    checked: Checked
    fixes: tuple[Fix, ...]
    notes: tuple[str, ...]
    """The fixes that were blocked, each with the reason."""
    plans: tuple[Plan, ...]
    """The plan of each of `fixes`."""


def fix(
    original: Checked,
    *,
    unsafe: bool,
    admits: Admits | None = None,
    pins: Pins | None = None,
    limits: Limits = no_limits,
    withhold: Withhold | None = None,
) -> Fixed:
    """Fixes a copy of a graph. Findings of the rules that `admits` refuses are left as they are."""
    driver = Driver(original, admits, withhold)
    driver.prepare("unsafe" if unsafe else "safe", pins or {})
    driver.run(("safe", "unsafe") if unsafe else ("safe",), limits)
    made = summary.fixes(driver.made, driver.revision, original)
    notes = summary.notes(driver.blocked, driver.revision, original)
    return Fixed(original, driver.revision, driver.checked, tuple(made.values()), notes, tuple(made))


def as_targeted(original: Checked, pins: Pins) -> Checked:
    """Checks a graph as it would be if it were written for the target's version, and for inputs of these shapes.

    That it is not in the target's version stays a finding.
    """
    driver = Driver(original)
    skew = [finding for finding in driver.checked.findings if finding.violation.rule.id == OLDER_VERSION]
    driver.prepare("unsafe", pins)
    if not driver.made:
        return original
    driver.revision.unsafe_upgrade = next((plan.help for plan in driver.made if plan.is_unsafe), None)
    return driver.checked._replace(revision=driver.revision, findings=[*skew, *driver.checked.findings])


class Driver:
    """A copy of a graph, with the fixes that have been made to it."""

    def __init__(self, original: Checked, admits: Admits | None = None, withhold: Withhold | None = None) -> None:
        self.revision = Revision(original.graph)
        self._context = FixContext(original.checker.check(self.revision.graph), admits)
        self._withhold = withhold
        self._budgets: Budgets | None = None
        self.made: list[Plan] = []
        # From the last round, in which nothing changed.
        self.blocked: list[Blocked] = []

    @property
    def checked(self) -> Checked:
        return self._context.checked

    def prepare(self, safety: Safety, pins: Pins) -> None:
        """Upgrades a graph of an older version, and gives some of its inputs static shapes."""
        if not self.checked.is_well_formed:
            return
        if self._run_passes([UPGRADE], safety):
            self._run_passes(AFTER_UPGRADE, "safe")
        if pins and OLDER_VERSION not in self._context.by_rule:
            copies = {self.revision.copy_of(value): shape for value, shape in pins.items()}
            self._run_passes([pinning(copies), *AFTER_PINNING], "safe")

    def run(self, safeties: Iterable[Safety], limits: Limits) -> None:
        """Makes fixes until none is left. An unsafe round comes only after a safe one has made nothing."""
        self._context = FixContext(self.checked, self._context.admits, limits)
        self._budgets = budgets_of(self._context)
        for _ in range(MAX_ROUNDS):
            if not any(map(self._run_round, safeties)):
                self.blocked = self.blocked or closed_gate(self._context)
                return
        reason = f"the fixes had not ended after {MAX_ROUNDS} rounds, so two of them may undo each other"
        self.blocked = [Blocked(self.made[-1].subject, reason, ())]

    def _run_round(self, safety: Safety) -> bool:
        if not self.checked.is_well_formed or OLDER_VERSION in self._context.by_rule:
            return False
        self.blocked = []
        if not self.checked.is_valid:
            return self._run_passes(WHILE_INVALID, safety)
        # Sizes that have been written out may show the graph to be invalid.
        return self._run_passes((each for each in WHILE_VALID if self.checked.is_valid), safety)

    def _run_passes(self, passes: Iterable[Pass], safety: Safety) -> bool:
        """Makes the plans of each pass in turn, and says whether there were any."""
        count = len(self.made)
        for each in passes:
            if each.is_wanted(self._context):
                plans, blocked = proposals(each, self._context, safety)
                self.blocked += blocked
                plans = list(filter(self._may_make, plans))
                if vetted := vet(self._context, plans, self.blocked, self._budgets, in_full=True):
                    vetted.change.make()
                    self.made += vetted.plans
                    self.revision.record(vetted.plans)
                    self._context = self._context.for_graph(self.checked.checker.check(self.revision.graph))
        return len(self.made) > count

    def _may_make(self, plan: Plan) -> bool:
        reason = self._withhold(plan) if self._withhold and plan.is_unsafe else None
        self.blocked += [Blocked(plan.subject, reason, (), source=plan.source)] if reason else []
        return not reason

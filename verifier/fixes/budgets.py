"""Keeps fixes from breaking a check on the whole graph, such as a budget, and from making a broken budget worse."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..checks.whole_graph import Measured, budgeted_figure, decide, measure
from ..diagnostics.findings import Checked, Finding
from ..results.summaries import Summary
from ..rulebook.rules import Rule
from .context import FixContext
from .plans import Plan


class Budgets:
    """What the fixes to one graph may use, as judged before the first of them is made."""

    def __init__(self, context: FixContext) -> None:
        self._start, self._limits = measure(context.checked), context.target.budgets
        checks = [each for each in context.target.graph_checks if each.rule.severity == "error"]
        findings, undecided = decide(self._start, checks)
        self._checks = [each for each in checks if context.admits(each.rule.id) and each.rule.id not in undecided]
        self._broken = {finding.violation.rule.id for finding in findings}
        # For each pass, the summaries of the graph with the plans that were accepted from it.
        self._accepted: dict[object, list[Summary]] = {}

    def culprits(self, plans: Sequence[Plan], after: Checked) -> dict[Plan, Finding]:
        """Returns the plans to leave out, if the graph that they would all make uses too much."""
        measured = measure(after)
        for finding in decide(measured, self._checks)[0]:
            rule = finding.violation.rule
            if rule.id not in self._broken or self._growth(rule, measured.figures.summary):
                return dict.fromkeys(list(self._to_blame(plans, rule, measured)) or plans, finding)
        self._accepted.setdefault(plans[0].source, []).append(measured.figures.summary)
        return {}

    def joint_breach(self) -> str | None:
        """Says which budget the passes may break together, when each was tried alone on the same graph."""
        for rule in (check.rule for check in self._checks):
            growth = sum(max(self._growth(rule, each) for each in tried) for tried in self._accepted.values())
            if growth and self._used(rule) + growth > self._most(rule):
                return f"the fixes together may break {rule.id}, and some would then be left out"
        return None

    def _used(self, rule: Rule) -> int:
        return budgeted_figure(rule, self._start.figures.summary) or 0

    def _growth(self, rule: Rule, summary: Summary) -> int:
        return max((budgeted_figure(rule, summary) or 0) - self._used(rule), 0)

    def _most(self, rule: Rule) -> int:
        return max(self._limits[rule.definition["budget"]], self._used(rule))

    def _to_blame(self, plans: Sequence[Plan], rule: Rule, measured: Measured) -> Iterator[Plan]:
        """Yields the plans at which too much memory is live, or else the costliest ones that make up the excess."""
        figures = measured.figures
        if not (growth := self._growth(rule, figures.summary)):
            return
        figure, most = rule.definition["at"], self._most(rule)
        if figure == "live_bytes":
            layers = zip(figures.operators, figures.summary.layers, strict=True)
            crowded = {operator.position for operator, layer in layers if (layer.live_bytes or 0) > most}
            yield from (plan for plan in plans if not crowded.isdisjoint(plan.positions()))
            return
        costs = {plan: plan.added_multiplications if figure == "macs" else plan.added_weight_bytes for plan in plans}
        excess = self._used(rule) + growth - most
        # Safe fixes are made first, so they have the first claim on a budget.
        for plan in sorted(plans, key=lambda plan: (not plan.is_unsafe, -costs[plan])):
            if excess > 0 and costs[plan] > 0:
                excess -= costs[plan]
                yield plan

"""Runs operators on constants to decide their REQUIREs, and turns broken REQUIREs into findings."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from ..diagnostics.findings import Checked, Finding, violation
from ..graph.model import Operator
from ..rulebook.catalog import general_rule
from ..rulebook.rules import Rule
from ..rulebook.target import Target

if TYPE_CHECKING:
    from ..interpreter import BrokenRequirement


def decide_on_constants(checked: Checked, operators: Mapping[Operator, Sequence[str]]) -> None:
    """Evaluates operators on constants, each given with the rules that it left undecided, and updates `checked`."""
    if not operators:
        return
    at_fault = {finding.subject for finding in checked.findings if finding.violation.rule.is_invalid}
    counts = checked.undecided
    for operator, undecided in operators.items():
        if operator in at_fault:
            continue
        if evaluation := checked.facts.evaluation(operator):
            checked.findings.extend(as_findings(evaluation.broken_requirements, checked.target))
            counts -= Counter(undecided)
        elif not undecided:
            counts["run/unpredictable"] += 1


def as_findings(requirements: Iterable[BrokenRequirement], target: Target) -> list[Finding]:
    """Turns broken REQUIREs into findings.

    A finding takes the id of the shipped rule that states the REQUIRE, so one `ignore` covers a check and a run.
    """
    findings = []
    for broken in requirements:
        found = violation("run/unpredictable", {"what": broken.message})
        findings.append(Finding(found._replace(rule=_stating_rule(broken, target) or found.rule), broken.operator))
    return findings


def _stating_rule(broken: BrokenRequirement, target: Target) -> Rule | None:
    if broken.rule and broken.rule.startswith("variable/"):
        return general_rule(broken.rule)
    rule = target.description(broken.operator.name)
    checks = rule.checks if rule else ()
    return next((check.rule for check in checks if check.rule.id == broken.rule), None)

"""Declares the target's version in a file of a later one that needs nothing of that."""

from __future__ import annotations

from collections.abc import Iterator

from ...analysis.versions import is_outdated
from ..context import FixContext, Stage
from ..plans import Plan, Proposal
from ..registry import LATER_VERSIONS


def declare_older_version(context: FixContext) -> list[Stage]:
    return [_propose]


def _propose(context: FixContext) -> Iterator[Proposal]:
    checked, version = context.checked, context.target.spec.version
    newer = next((each for each in checked.findings if each.violation.rule.id in LATER_VERSIONS), None)
    # An outdated version spells operators otherwise; and any other error might be one that the later version lifts.
    if newer and not is_outdated(version) and all(error is newer for error in checked.errors):
        why = f"since the graph needs nothing of {checked.graph.version}"
        plan = Plan(newer.subject, f"declared TOSA {version}, {why}", f"declares TOSA {version}, {why}")
        plan.version = version
        yield plan

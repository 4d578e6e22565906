"""Declares the target's version in a file that declares a later one, but uses nothing new in it."""

from __future__ import annotations

from collections.abc import Iterator

from ...analysis.versions import is_outdated
from ...rulebook.fix_rules import Safety
from ..context import FixContext
from ..plans import Pass, Plan, Proposal

_RULES = ("file/newer-version", "file/unknown-version")


def _propose(context: FixContext, safety: Safety) -> Iterator[Proposal]:
    checked, version = context.checked, context.target.spec.version
    newer = next((each for each in checked.findings if each.violation.rule.id in _RULES), None)
    # An outdated version spells operators otherwise; and any other error might be one that the later version lifts.
    if newer and not is_outdated(version) and all(error is newer for error in checked.errors):
        why = f"since the graph needs nothing of {checked.graph.version}"
        plan = Plan(newer.subject, f"declared TOSA {version}, {why}", f"declares TOSA {version}, {why}")
        plan.version = version
        yield plan


OLDER = Pass(_propose, _RULES)

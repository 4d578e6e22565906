"""Says why fixes wait: no pass but the upgrade and the YAML fixes for invalid findings takes an invalid graph."""

from __future__ import annotations

from collections.abc import Sequence

from ..diagnostics.findings import Finding
from ..words import plural
from .context import OLDER_VERSION, FixContext
from .plans import Blocked
from .registry import WHILE_VALID


def waiting_findings(context: FixContext) -> list[Finding]:
    """Returns the findings that a pass for valid graphs is about, apart from those of the invalid operators."""
    checked = context.checked
    findings = (finding for finding in context.wanted_findings if finding.subject not in context.invalid)
    return [finding for finding in findings if any(each.is_about(finding, checked) for each in WHILE_VALID)]


def why_closed(context: FixContext, invalid: Sequence[Finding]) -> str:
    """Says what must happen first, given the invalid findings that no fix mends."""
    if not invalid:
        return "the file has no function, so its outputs are not known"
    rule_id = invalid[0].violation.rule.id
    if rule_id != OLDER_VERSION:
        return f"the graph is invalid, and {rule_id} must be mended first"
    is_ignored = OLDER_VERSION not in context.wanted_by_rule
    return "the graph must be upgraded first" + (
        f", and {OLDER_VERSION} is ignored or not selected" if is_ignored else ""
    )


def closed_gate(context: FixContext) -> list[Blocked]:
    """Returns a note that says how many findings wait, and on what, if any do."""
    checked = context.checked
    waiting = [] if checked.is_valid and checked.is_well_formed else waiting_findings(context)
    if not waiting and OLDER_VERSION not in context.by_rule:
        return []
    reason = why_closed(context, checked.invalid)
    count = (
        f"; {plural(len(waiting), 'other finding')} may have a fix after that" if waiting and checked.invalid else ""
    )
    return [Blocked((*checked.invalid, *waiting)[0].subject, reason + count, ())]

"""The passes that make the fixes which rules declare in YAML."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ...diagnostics.findings import Checked, Finding
from ...rulebook.fix_rules import FixRule, Safety
from ..context import FixContext
from ..patterns import Rewriter
from ..plans import Pass, Proposal


def _for_invalid(context: FixContext, safety: Safety) -> Iterator[Proposal]:
    wanted = (finding for finding in context.checked.invalid if context.admits(finding.violation.rule.id))
    return Rewriter(context, safety).propose_for(wanted)


def _for_unsupported(context: FixContext, safety: Safety, marked: str | None = None) -> Iterator[Proposal]:
    """Proposes the fixes that findings ask for, or else those that have the key `marked`."""

    def is_wanted(fix: FixRule, broken: set[str]) -> bool:
        if marked:
            return bool(fix.definition.get(marked))
        return not fix.rules or any(rule in broken and context.admits(rule) for rule in fix.rules)

    def may_have_fix(name: str) -> bool:
        rule = context.target.description(name)
        return rule is not None and (bool(marked) or not rule.fixable_rules.isdisjoint([None, *context.wanted_by_rule]))

    rewriter = Rewriter(context, safety)
    names = set(filter(may_have_fix, {operator.name for operator in context.operators()}))
    for operator in context.operators():
        if operator.name in names:
            broken = context.broken_rules(operator)
            fixes = [fix for fix in context.fixes(operator) if is_wanted(fix, broken)]
            # Another fix would build the fault into new operators, where nothing could find it.
            fixes = [fix for fix in fixes if fix.definition.get("precedes_others")] or fixes
            if fixes and (proposal := rewriter.propose(operator, fixes)):
                yield proposal


def _has_declared_fix(finding: Finding, checked: Checked) -> bool:
    rule = checked.target.description(finding.operator.name) if finding.operator else None
    return rule is not None and finding.violation.rule.id in rule.fixable_rules


FOR_INVALID = Pass(_for_invalid, concerns=_has_declared_fix)
FOR_UNSUPPORTED = Pass(_for_unsupported, concerns=_has_declared_fix, needs_finding=False, is_for_one_operator=True)
WITH_PINNING = Pass(partial(_for_unsupported, marked="with_pinning"), needs_finding=False)
"""The fixes that go with pinned sizes, whether or not the target asks for them."""
WITH_UPGRADE = Pass(partial(_for_unsupported, marked="with_upgrade"), needs_finding=False)
"""The fixes that complete an upgrade, which sees one operator at a time."""

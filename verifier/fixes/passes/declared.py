"""The passes that make the fixes which rules declare in YAML."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial

from ...diagnostics.findings import Checked, Finding
from ...graph.model import Operator
from ...rulebook.fix_rules import FixRule, Safety
from ...rulebook.signature import OperatorRule
from ..context import FixContext
from ..patterns import Rewriter
from ..plans import Pass, Proposal


def _for_invalid(context: FixContext, safety: Safety) -> Iterator[Proposal]:
    wanted = (finding for finding in context.checked.invalid if context.admits(finding.violation.rule.id))
    return Rewriter(context, safety).propose_for(wanted)


def _for_unsupported(context: FixContext, safety: Safety) -> Iterator[Proposal]:
    """Proposes the fixes that findings ask for, and those that need no finding."""
    asked = {None, *context.wanted_by_rule}
    names = {name for name, rule in _rules(context) if not rule.fixable_rules.isdisjoint(asked)}
    operators = (operator for operator in context.operators() if operator.name in names)
    fixes = ((each, context.fixes(each, asked & {None, *context.broken_rules(each)})) for each in operators)
    return _proposals(context, safety, fixes)


def _marked(context: FixContext, safety: Safety, key: str) -> Iterator[Proposal]:
    """Proposes each fix whose YAML sets `key`, such as `with_pinning`, whether or not a finding asks for it."""
    fixes = {name: [f for f in context.target.fixes(rule) if f.definition.get(key)] for name, rule in _rules(context)}
    return _proposals(context, safety, ((each, fixes.get(each.name, [])) for each in context.operators()))


def _rules(context: FixContext) -> Iterator[tuple[str, OperatorRule]]:
    """Yields the name and the rule of each kind of operator in the graph."""
    names = {operator.name for operator in context.operators()}
    return ((name, rule) for name in names if (rule := context.target.description(name)))


def _proposals(
    context: FixContext, safety: Safety, candidates: Iterable[tuple[Operator, list[FixRule]]]
) -> Iterator[Proposal]:
    rewriter = Rewriter(context, safety)
    for operator, fixes in candidates:
        # Another fix would build the fault into new operators, where nothing could find it.
        first = [fix for fix in fixes if fix.definition.get("precedes_others")]
        if fixes and (proposal := rewriter.propose(operator, first or fixes)):
            yield proposal


def _has_declared_fix(finding: Finding, checked: Checked) -> bool:
    rule = checked.target.description(finding.operator.name) if finding.operator else None
    return rule is not None and finding.violation.rule.id in rule.fixable_rules


FOR_INVALID = Pass(_for_invalid, concerns=_has_declared_fix)
FOR_UNSUPPORTED = Pass(_for_unsupported, concerns=_has_declared_fix, needs_finding=False, is_for_one_operator=True)
WITH_PINNING = Pass(partial(_marked, key="with_pinning"), needs_finding=False)
"""The fixes that go with pinned sizes, whether or not the target asks for them."""
WITH_UPGRADE = Pass(partial(_marked, key="with_upgrade"), needs_finding=False)
"""The fixes that complete an upgrade, which sees one operator at a time."""

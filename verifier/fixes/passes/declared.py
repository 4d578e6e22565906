"""The passes that make the fixes which rules declare in YAML."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ...rulebook.fix_rules import FixRule, Safety
from ..context import FixContext, Stage
from ..patterns import Rewriter
from ..plans import Proposal


def safe_fixes(context: FixContext) -> list[Stage]:
    return [partial(_propose, safety="safe")]


def unsafe_fixes(context: FixContext) -> list[Stage]:
    return [partial(_propose, safety="unsafe")]


def pinning_fixes(context: FixContext) -> Iterator[Proposal]:
    """Proposes the fixes that go with pinned sizes, whether or not the target asks for them."""
    return _propose(context, "safe", marked="with_pinning")


def upgrade_fixes(context: FixContext) -> Iterator[Proposal]:
    """Proposes the fixes that complete an upgrade, which sees one operator at a time."""
    return _propose(context, "safe", marked="with_upgrade")


def _propose(context: FixContext, safety: Safety, marked: str | None = None) -> Iterator[Proposal]:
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
            if fixes and operator not in context.malformed and (proposal := rewriter.propose(operator, fixes)):
                yield proposal

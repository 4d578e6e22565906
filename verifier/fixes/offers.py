"""Tells a check which findings --fix would mend.

Each pass is asked once for its plans on the graph as it stands, and nothing is applied. --fix may mend more, since
one of its fixes can open the way for another, but it never mends less.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from ..diagnostics.findings import Checked, Finding, FindingKey, Offer
from ..rulebook.fix_rules import Safety
from .context import OLDER_VERSION, Admits, FixContext, Limits, no_limits
from .gate import waiting_findings, why_closed
from .passes.declared import FOR_UNSUPPORTED
from .planning import Site, Vetted, budgets_of, proposals, sites, vet
from .plans import Blocked, Pass, Plan
from .registry import UPGRADE, WHILE_INVALID, WHILE_VALID

_ONCE_STATIC = "Give the sizes first, with --input-shape; {} may then mend this."


class _Mend(NamedTuple):
    safety: Safety
    plan: Plan


def offers(
    checked: Checked, limits: Limits = no_limits, admits: Admits | None = None, flag: str = "--fix"
) -> dict[FindingKey, Offer]:
    """Returns an offer for each finding that has a fix, or a reason for having none.

    `flag` is the command-line option that each help tells the user to run, such as --fix.
    """
    context = FixContext(checked, admits, limits)
    survey = _Survey(context, flag)
    # A graph that was upgraded for the check is valid, but keeps its finding that it must be upgraded.
    upgraded = context.by_rule.get(OLDER_VERSION, []) if checked.revision else []
    if upgraded and not context.admits(OLDER_VERSION):
        return _waiting(context, upgraded)
    if not checked.is_well_formed:
        return _waiting(context, checked.invalid)
    if not checked.is_valid:
        survey.ask(WHILE_INVALID if upgraded or OLDER_VERSION not in context.by_rule else [UPGRADE])
    if unmended := [finding for finding in checked.invalid if finding.key not in survey.mends]:
        return _waiting(context, unmended) | survey.offers(
            limits(checked) if survey.mends or upgraded else (), upgraded
        )
    survey.ask(WHILE_VALID)
    return survey.offers(context.beyond_limits if survey.mends or upgraded else (), upgraded)


def _waiting(context: FixContext, unmended: Sequence[Finding]) -> dict[FindingKey, Offer]:
    offer = Offer(obstacle=f"No fix is tried yet: {why_closed(context, unmended)}.")
    return dict.fromkeys((finding.key for finding in waiting_findings(context)), offer)


class _Survey:
    """What the passes would each do to one graph."""

    def __init__(self, context: FixContext, flag: str) -> None:
        self._context = context
        self._flags = {"safe": flag, "unsafe": f"{flag} --unsafe-fixes"}
        self._blocked: list[Blocked] = []
        self._budgets = budgets_of(context)
        self._has_plans = False
        self.mends: dict[FindingKey, _Mend] = {}
        self._copies = Counter[FindingKey]()
        # The findings whose plan only prepares for another, or uncovers other errors.
        self._unsure: dict[FindingKey, _Mend] = {}

    @cached_property
    def _sites(self) -> list[tuple[Site, Finding]]:
        return list(sites([*self._context.checked.findings, *self._context.beyond_limits]))

    def ask(self, passes: Iterable[Pass]) -> None:
        context = self._context
        for each in passes:
            if not each.is_wanted(context):
                continue
            plans, blocked = proposals(each, context, "unsafe")
            self._blocked += blocked
            safe = [plan for plan in plans if not plan.is_unsafe]
            attempts: dict[Safety, list[Plan]] = {"safe": safe, "unsafe": plans if len(safe) < len(plans) else []}
            for safety, group in attempts.items():
                if vetted := vet(context, group, self._blocked, self._budgets, in_full=False):
                    self._record(vetted, safety)
                    if safety == "safe":
                        context.pass_over({key for key, mend in self.mends.items() if mend.safety == "safe"})
                    if _may_close_gate(vetted):
                        return

    def _record(self, vetted: Vetted, safety: Safety) -> None:
        self._has_plans = True
        remaining = Counter(site for site, _ in sites(vetted.findings))
        mends = [_Mend(safety, plan) for plan in vetted.plans]
        owners: dict[int, _Mend | None]
        owners = {position: mend for mend in reversed(mends) for position in mend.plan.positions()}
        use_def, gone = self._context.use_def, vetted.change.gone
        # An operator that is left unused goes by the fix of its user.
        for operator in filter(gone.__contains__, reversed(use_def.operators)):
            if operator.position not in owners:
                users = (user for value in operator.results for user in use_def.users(value))
                owners[operator.position] = next(filter(None, (owners.get(user.position) for user in users)), None)
        savers = {plan for plan in vetted.plans if self._only_saves(plan)}
        for site, finding in self._sites:
            rule, owner = finding.violation.rule, owners.get(finding.position)
            if site in remaining:
                if owner:
                    self._record_remaining(finding, owner, remaining[site])
                continue
            mend = owner or mends[0]
            # A fix that only saves is not offered for the errors of the operators that it takes away.
            if mend.plan in savers and rule.severity == "error":
                continue
            if vetted.uncovers_errors:
                self._unsure[finding.key] = mend
            elif finding.key not in self.mends or (self.mends[finding.key].safety, safety) == ("unsafe", "safe"):
                self.mends[finding.key] = mend

    def _record_remaining(self, finding: Finding, owner: _Mend, count: int) -> None:
        """Notes that a finding would stand `count` times after the plan that changes its operator."""
        self._copies[finding.key] += count - 1
        plan = owner.plan
        if plan.subject.position == finding.position and finding.violation.rule.id in plan.rules:
            self._unsure[finding.key] = owner

    def _only_saves(self, plan: Plan) -> bool:
        """Says whether a plan removes waste: it is from such a pass, or is the YAML fix of a note."""
        groups = filter(None, map(self._context.by_rule.get, plan.rules))
        severities = {findings[0].violation.rule.severity for findings in groups}
        return severities == {"note"} or bool(plan.source and plan.source.only_saves)

    def offers(self, beyond_limits: Sequence[Finding], upgraded: Sequence[Finding]) -> dict[FindingKey, Offer]:
        """Words what was found. No fix is safer than those that must be made before anything can be written."""
        checked = self._context.checked
        needed = [self.mends.get(finding.key) for finding in (*checked.invalid, *beyond_limits)]
        unsafe_upgrade = checked.revision.unsafe_upgrade if checked.revision else None
        is_unsafe = bool(unsafe_upgrade) or any(mend and mend.safety == "unsafe" for mend in needed)
        misfit = next((each.violation.message for each in beyond_limits if each.key not in self.mends), None)
        misfit = misfit or (self._budgets.joint_breach() if self._budgets else None)
        unwritable = checked.graph.read_only or misfit

        @cache
        def offer(mend: _Mend) -> Offer:
            safety: Safety = "unsafe" if is_unsafe else mend.safety
            help, cure = f"{self._flags[safety]} {mend.plan.help}", mend.plan.cure
            if unwritable:
                return Offer("none", f"{help}, but {unwritable}", if_unpacked="none" if misfit else safety, cure=cure)
            return Offer(safety, help, cure=cure)

        offered = dict(self._obstacles(with_flags=not misfit))
        if any(each.flags for each in offered.values()):
            offered |= dict.fromkeys(self._waiting_for_sizes(), Offer(help=_ONCE_STATIC.format(self._flags["safe"])))
        for key, mend in () if unwritable else self._unsure.items():
            offered[key] = Offer("none", f"{offer(mend).help}, which may not be all that it needs", cure=mend.plan.cure)
        offered.update({key: offer(mend) for key, mend in self.mends.items()})
        for key, copies in (+self._copies).items():
            offered[key] = offered.get(key, Offer())._replace(copies=copies)
        # The rule's own help names the command.
        upgrade = Offer("none", f"There is no fix: {unwritable}.") if unwritable else Offer("safe")
        if is_unsafe and not unwritable:
            upgrade = Offer("unsafe", unsafe_upgrade and f"{self._flags['unsafe']} {unsafe_upgrade}")
        return offered | dict.fromkeys((finding.key for finding in upgraded), upgrade)

    def _waiting_for_sizes(self) -> Iterator[FindingKey]:
        """Yields the findings on operators of a dynamic size that have a YAML fix, which may need that size."""
        checked = self._context.checked
        for finding in self._context.wanted_findings:
            values = (*finding.operator.operands, *finding.operator.results) if finding.operator else ()
            is_dynamic = any(value.type and value.type.is_dynamic for value in values)
            if is_dynamic and not finding.violation.lacking and FOR_UNSUPPORTED.is_about(finding, checked):
                yield finding.key

    def _obstacles(self, with_flags: bool) -> Iterator[tuple[FindingKey, Offer]]:
        """Yields the findings whose fix is blocked. Another fix may clear the way, and the words allow for that."""
        checked, by_position = self._context.checked, dict[int, list[Blocked]]()
        for blocked in reversed(self._blocked):
            for position in blocked.positions:
                by_position.setdefault(position, []).append(blocked)
        opening = "There is no fix as the graph stands" if self._has_plans else "There is no fix"
        prepared = {mend.plan.subject: mend for mend in self._unsure.values()}
        for finding in checked.findings if by_position else ():
            for blocked in by_position.get(finding.position, ()):
                is_about = blocked.source and blocked.source.is_about(finding, checked)
                if finding.violation.rule.id in blocked.rules if blocked.rules else is_about:
                    if blocked.subject in prepared:
                        # The operator that is in the way has a fix of its own, which is then the one to name.
                        self._unsure.setdefault(finding.key, prepared[blocked.subject])
                    flags, obstacle = blocked.flags if with_flags else (), f"{opening}: {blocked.reason}."
                    yield finding.key, Offer("none", blocked.help, flags, obstacle=obstacle, cure=blocked.source)
                    break


def _may_close_gate(vetted: Vetted) -> bool:
    """Says whether some plans may show the graph to be invalid, so that the passes after them would not run."""
    rules = (finding.violation.rule for finding in vetted.findings)
    return vetted.uncovers_errors or (vetted.plans[0].uncovers_errors and any(rule.is_invalid for rule in rules))

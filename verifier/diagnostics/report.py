"""Puts the report on one file together from its checked graphs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence

from ..errors import UnreadableError
from ..results import Cause, Diagnostic, FileReport, Location, Member, RuleInfo, Status
from ..rulebook.catalog import general_rule
from ..rulebook.rules import Rule
from .findings import Checked, FindingKey, Offer
from .policy import UNREADABLE, Policy

Offers = Callable[[Checked], Mapping[FindingKey, Offer]]
"""Says what --fix can do about the findings of a graph."""


def file_report(path: str, graphs: Sequence[Checked], policy: Policy, offers: Offers) -> FileReport:
    diagnostics: list[Diagnostic] = []
    causes: list[Cause] = []
    members: list[Member] = []
    rules: dict[str, Rule] = {}
    undecided: Counter[str] = Counter()
    judgements = policy.judge(graphs)
    for checked, judgement in zip(graphs, judgements, strict=True):
        own: Sequence[Diagnostic] = ()
        if judgement.findings:
            from .causes import diagnose

            own, own_causes = diagnose(checked, judgement.findings, offers(checked), first_cause=len(causes))
            diagnostics += own
            causes += own_causes
        rules.update((finding.violation.rule.id, finding.violation.rule) for finding in judgement.findings)
        undecided.update(dict(judgement.undecided))
        if checked.graph.member is not None:
            members.append(Member(checked.graph.member, _status(own), checked.target.spec.version, str(checked.target)))
    # A container's own graph holds only what is said of the whole file, so its target means nothing.
    targets = [checked.target for checked in graphs if checked.graph.member is not None or not members]
    return FileReport(
        path,
        status=_status(diagnostics),
        spec=targets[0].spec.version,
        target="; ".join(dict.fromkeys(map(str, targets))),
        diagnostics=tuple(diagnostics),
        causes=tuple(causes),
        undecided_rules=tuple(undecided.most_common()),
        rules=tuple(map(_info, rules.values())),
        ignored=sum(judgement.ignored for judgement in judgements),
        baselined=sum(judgement.baselined for judgement in judgements),
        members=tuple(members),
    )


def unreadable(path: str, error: Exception) -> FileReport:
    """The report on a file that could not be read, checked or written."""
    location = Location(error.line, error.column) if isinstance(error, UnreadableError) else Location()
    diagnostic = Diagnostic(UNREADABLE, "error", None, str(error), None, "none", location, 0)
    rules = (_info(general_rule(UNREADABLE)),)
    return FileReport(path, "unreadable", diagnostics=(diagnostic,), causes=(Cause(diagnostic, 1),), rules=rules)


def _status(diagnostics: Iterable[Diagnostic]) -> Status:
    return "fail" if any(diagnostic.severity == "error" for diagnostic in diagnostics) else "pass"


def _info(rule: Rule) -> RuleInfo:
    return RuleInfo(rule.id, rule.summary, rule.clause)

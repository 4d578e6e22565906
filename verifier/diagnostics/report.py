"""Puts the report on one file together from its checked graphs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from ..errors import UnreadableError
from ..results import Cause, Diagnostic, FileReport, Location, Member, Remedy, RuleInfo, Status
from ..rulebook.catalog import general_rule
from ..rulebook.rules import Rule
from .findings import Checked, Finding, Offer
from .policy import UNREADABLE, Judgement

if TYPE_CHECKING:
    from .causes import Diagnosis


class Output(NamedTuple):
    """How the fixes to a file can be written."""

    format: str
    can_be_in_place: bool
    is_unpacked: bool
    """Whether the file is a container whose one graph is written by itself."""

    @property
    def flag(self) -> str:
        """The command-line option that writes this file's fixes."""
        return "--fix" if self.can_be_in_place else "--fix-output FILE"


def file_report(
    path: str,
    graphs: Sequence[Checked],
    judgements: Sequence[Judgement],
    diagnose: Callable[[Checked, Sequence[Finding]], Diagnosis] | None = None,
    output: Output | None = None,
) -> FileReport:
    """Returns the report on a file. `diagnose` and `output` are needed only where some findings count."""
    offers: dict[Finding, Offer] = {}
    exporter, lacks_origins = None, False
    diagnostics: list[Diagnostic] = []
    causes: list[Cause] = []
    members: list[Member] = []
    rules: dict[str, Rule] = {}
    undecided: Counter[str] = Counter()
    for checked, judgement in zip(graphs, judgements, strict=True):
        own: Sequence[Diagnostic] = ()
        if diagnose and judgement.findings:
            diagnosis = diagnose(checked, judgement.findings)
            own, own_causes = diagnosis.results(first_cause=len(causes))
            diagnostics += own
            causes += own_causes
            offers |= diagnosis.offers
            if _status(own) == "fail":
                exporter = exporter or checked.graph.exporter
                lacks_origins = lacks_origins or diagnosis.locator.lacks_origins
        rules.update((finding.violation.rule.id, finding.violation.rule) for finding in judgement.findings)
        undecided.update(dict(judgement.undecided))
        if checked.graph.member is not None:
            members.append(Member(checked.graph.member, _status(own), checked.target.spec.version, str(checked.target)))
    # A container's own graph only carries the findings on the whole file, so its target is not reported.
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
        exporter=exporter,
        lacks_origins=lacks_origins,
        fix_flag=output.flag if output else "--fix",
        remedy=output and _remedy(offers, output, has_one_graph=len(targets) == 1),
    )


def _remedy(offers: Mapping[Finding, Offer], output: Output, has_one_graph: bool) -> Remedy | None:
    """Returns the run of the fixes that mends the most, if it would mend any error."""
    errors, safe_errors, is_unsafe, flags = 0, 0, False, dict[tuple[str, ...], None]()
    for finding, offer in offers.items():
        kind = offer.if_unpacked if output.is_unpacked else offer.kind
        is_unsafe = is_unsafe or (kind == "unsafe" and finding.violation.rule.severity != "note")
        if finding.violation.rule.severity == "error":
            errors += 1 if kind != "none" else -offer.copies
            safe_errors += 1 if kind == "safe" else -offer.copies
            # A flag would apply to every graph of the file, but was tried on only one.
            if offer.flags and has_one_graph:
                flags.update(dict.fromkeys(zip(offer.flags[::2], offer.flags[1::2], strict=True)))
    errors, safe_errors = max(errors, 0), max(safe_errors, 0)
    if not errors and not flags:
        return None
    return Remedy(errors, is_unsafe, tuple(chain(*flags)), output.format, output.can_be_in_place, safe_errors)


def unreadable(path: str, error: Exception) -> FileReport:
    """Returns the report on a file that could not be read, checked or written."""
    location = Location(error.line, error.column) if isinstance(error, UnreadableError) else Location()
    diagnostic = Diagnostic(UNREADABLE, "error", None, str(error), None, "none", location, 0)
    rules = (_info(general_rule(UNREADABLE)),)
    return FileReport(path, "unreadable", diagnostics=(diagnostic,), causes=(Cause(diagnostic, 1),), rules=rules)


def _status(diagnostics: Iterable[Diagnostic]) -> Status:
    return "fail" if any(diagnostic.severity == "error" for diagnostic in diagnostics) else "pass"


def _info(rule: Rule) -> RuleInfo:
    return RuleInfo(rule.id, rule.summary, rule.clause)

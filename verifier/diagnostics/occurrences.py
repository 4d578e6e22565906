"""Gathers findings into occurrences: those that come from one fault at one place in the graph."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..graph.model import Operator, Subject
from . import spread, unlowered
from .findings import Checked, Finding


class Occurrence(NamedTuple):
    """A connected region, an unlowered operator with what stands around it, or a finding by itself."""

    lead: Finding
    """Where it starts."""
    findings: Sequence[Finding]

    @property
    def is_region(self) -> bool:
        return bool(self.lead.violation.offending_types)

    @property
    def region(self) -> list[Finding]:
        """The findings of a region, without its symptoms."""
        return [finding for finding in self.findings if finding.violation.offending_types]

    @property
    def operators(self) -> list[Operator]:
        return list(dict.fromkeys(filter(None, (finding.operator for finding in self.findings))))


def occurrences(findings: Sequence[Finding], checked: Checked) -> Iterator[Occurrence]:
    """Puts each finding in one occurrence. The findings are in the graph's order, and stay so within each."""
    foreign = dict.fromkeys(filter(None, (each.operator for each in findings if _is_of_dialect(each))))
    owners = unlowered.owners(list(foreign), checked.use_def) if foreign else {}
    owned: dict[Operator, list[Finding]] = {}
    spreading: dict[str, list[Finding]] = {}
    single: list[Finding] = []
    for finding in findings:
        types = finding.violation.offending_types
        if finding.subject in owners and all(type.kind == "other" for type in types):
            owned.setdefault(owners[finding.subject], []).append(finding)
        elif types:
            spreading.setdefault(finding.violation.rule.id, []).append(finding)
        else:
            single.append(finding)
    regions = [region for same in spreading.values() for region in spread.regions(same, checked)]
    leads = list(map(spread.start, regions))
    region_at: dict[tuple[str, Subject], list[Finding]] = {
        (member.violation.rule.id, member.subject): region for region in regions for member in region
    }
    alone = []
    for finding in single:
        if region := region_at.get((finding.violation.rule.definition.get("symptom_of", ""), finding.subject)):
            region.append(finding)
        else:
            alone.append(Occurrence(finding, (finding,)))
    yield from map(Occurrence, leads, regions)
    for owner, own in owned.items():
        yield Occurrence(next((each for each in own if each.subject is owner and _is_of_dialect(each)), own[0]), own)
    yield from alone


def _is_of_dialect(finding: Finding) -> bool:
    """Says whether a finding is about a foreign operator itself, and not about its types."""
    return not finding.violation.offending_types and unlowered.is_foreign(finding.subject)

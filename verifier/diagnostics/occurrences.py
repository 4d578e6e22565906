"""Gathers findings into occurrences: those that come from one fault at one place in the graph."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..graph.model import Operator, Subject
from . import spread, unlowered
from .findings import Advise, Checked, Finding

_FOREIGN = "operator/foreign"


class Occurrence(NamedTuple):
    """The findings of one fault: a component, an unlowered operator with its helpers, or a single finding."""

    lead: Finding
    """Where it starts."""
    findings: Sequence[Finding]

    @property
    def is_component(self) -> bool:
        return bool(self.lead.violation.offending_types)

    @property
    def component(self) -> list[Finding]:
        """The findings of a component, without its symptoms."""
        return [finding for finding in self.findings if finding.violation.offending_types]

    @property
    def operators(self) -> list[Operator]:
        return list(dict.fromkeys(filter(None, (finding.operator for finding in self.findings))))


def occurrences(findings: Sequence[Finding], checked: Checked, advise: Advise) -> Iterator[Occurrence]:
    """Puts each finding in one occurrence. The findings are in the graph's order, and stay so within each."""
    around_operators, others = _around_unlowered(findings, checked)
    spreading: dict[str, list[Finding]] = {}
    single: list[Finding] = []
    for finding in others:
        if finding.violation.offending_types:
            spreading.setdefault(finding.violation.rule.id, []).append(finding)
        else:
            single.append(finding)
    components = [component for same in spreading.values() for component in spread.components(same, checked)]
    leads = list(map(spread.start, components))
    alone = _without_symptoms(single, components)
    yield from map(Occurrence, leads, components)
    yield from around_operators
    yield from _by_fault(alone, advise)


def _by_fault(findings: Sequence[Finding], advise: Advise) -> list[Occurrence]:
    """Makes an occurrence of each finding. An operator's findings share one if they have one cause or one hint."""
    found: list[Occurrence] = []
    by_fault: dict[tuple[str | None, Subject], list[Finding]] = {}
    for finding in findings:
        violation, idiom = finding.violation, advise(finding).idiom
        if same := by_fault.get((violation.follows_from or idiom, finding.subject)):
            same.append(finding)
            continue
        own = [finding]
        found.append(Occurrence(finding, own))
        by_fault[violation.rule.id, finding.subject] = own
        if idiom:
            by_fault[idiom, finding.subject] = own
    return found


def _around_unlowered(findings: Sequence[Finding], checked: Checked) -> tuple[list[Occurrence], Sequence[Finding]]:
    """Returns an occurrence for each unlowered operator, and the findings that lowering those would leave."""
    foreign = {each.operator: each for each in findings if each.violation.rule.id == _FOREIGN and each.operator}
    if not foreign:
        return [], findings
    owners = unlowered.owners(list(foreign), checked.use_def)
    owned: dict[Operator, list[Finding]] = {}
    others = []
    for finding in findings:
        owner, rule, types = owners.get(finding.subject), finding.violation.rule, finding.violation.offending_types
        is_of_dialect = rule.id == _FOREIGN or (bool(types) and all(type.kind == "other" for type in types))
        if owner and is_of_dialect and rule.severity == foreign[owner].violation.rule.severity:
            owned.setdefault(owner, []).append(finding)
        else:
            others.append(finding)
    return [Occurrence(foreign[owner], own) for owner, own in owned.items()], others


def _without_symptoms(findings: Sequence[Finding], components: Sequence[list[Finding]]) -> list[Finding]:
    """Adds each finding that is a symptom of a component to that component, and returns the others."""
    if not findings:
        return []
    component_at = {
        (member.violation.rule.id, member.subject): component for component in components for member in component
    }
    others = []
    for finding in findings:
        if component := component_at.get((finding.violation.rule.definition.get("symptom_of", ""), finding.subject)):
            component.append(finding)
        else:
            others.append(finding)
    return others

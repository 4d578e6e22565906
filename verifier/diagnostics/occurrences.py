"""Gathers findings into occurrences: those that come from one fault at one place in the graph."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from ..graph.model import Operator, Subject
from . import spread, unlowered
from .findings import Checked, Finding, Offer

_FOREIGN = "operator/foreign"
_WORST_FIRST = ("none", "unsafe", "safe")

_Group = tuple[Finding, list[Finding]]
"""The finding where a fault starts, and all of its findings."""


class Occurrence:
    """The findings of one fault: a component, an unlowered operator with its helpers, or a single finding."""

    def __init__(self, lead: Finding, findings: Sequence[Finding], offers: Mapping[Finding, Offer]) -> None:
        self.lead, self.findings = lead, findings
        self.is_component = bool(lead.violation.offending_types)
        # The findings of a component, without its symptoms.
        self.component = [finding for finding in findings if finding.violation.offending_types]
        self.operators = list(dict.fromkeys([finding.operator for finding in findings if finding.operator]))
        own = [offers[finding] for finding in (lead, *findings)]
        # The least safe offer, since the occurrence needs them all.
        self.offer = next(offer for kind in _WORST_FIRST for offer in own if offer.kind == kind)


def occurrences(offers: Mapping[Finding, Offer], checked: Checked) -> list[Occurrence]:
    """Puts each finding in one occurrence. The findings are in the graph's order, and stay so within each."""
    around_operators, others = _around_unlowered(list(offers), checked)
    spreading: dict[str, list[Finding]] = {}
    single: list[Finding] = []
    for finding in others:
        if finding.violation.offending_types:
            spreading.setdefault(finding.violation.rule.id, []).append(finding)
        else:
            single.append(finding)
    components = [component for same in spreading.values() for component in spread.components(same, checked)]
    started = [(spread.start(component), component) for component in components]
    alone = _by_fault(_without_symptoms(single, components), offers)
    return [Occurrence(lead, findings, offers) for lead, findings in (*started, *around_operators, *alone)]


def _by_fault(findings: Sequence[Finding], offers: Mapping[Finding, Offer]) -> Iterator[_Group]:
    """Puts each finding by itself, unless its operator has another with the same cause or the same hint."""
    by_fault: dict[tuple[str | None, Subject], list[Finding]] = {}
    for finding in findings:
        violation, idiom = finding.violation, offers[finding].idiom
        if same := by_fault.get((violation.follows_from or idiom, finding.subject)):
            same.append(finding)
            continue
        own = by_fault[violation.rule.id, finding.subject] = [finding]
        if idiom:
            by_fault[idiom, finding.subject] = own
        yield finding, own


def _around_unlowered(findings: Sequence[Finding], checked: Checked) -> tuple[list[_Group], Sequence[Finding]]:
    """Returns the findings around each unlowered operator, and those that lowering the operators would leave."""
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
    return [(foreign[owner], own) for owner, own in owned.items()], others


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

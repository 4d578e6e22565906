"""Turns findings into diagnostics, and groups those that one change would mend into causes.

Findings are first gathered into occurrences. Those with the same key, which stands for their idiom and their cure, are
then one cause. Both steps take one pass, and neither needs a location.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from functools import cache

from ..graph.model import NO_ORIGIN, Block, ModelOrigin, Subject
from ..results import Cause, Diagnostic, Location
from ..rulebook import needs
from ..words import DETAILS_DIFFER, first_few, plural
from . import spread
from .findings import Advise, Checked, Finding, Offer
from .locator import MAX_LISTED, Locator, listed_places
from .occurrences import Occurrence, occurrences
from .precision import describe_narrowing

_NOWHERE = Location()
_PLAIN_SPREAD = {"what": "it", "verb": "have the same fault"}
_MAX_NAMES = 8


class Diagnosis:
    """The diagnostics and causes of one graph. A brief one locates only the first few places of each cause."""

    def __init__(self, checked: Checked, findings: Sequence[Finding], advise: Advise, *, brief: bool) -> None:
        self.locator = Locator(checked)
        self.offers = {finding: advise(finding) for finding in sorted(findings, key=self.locator.order)}
        self._checked, self._brief = checked, brief
        self._spelled = cache(checked.target.spec.operator_name)
        self._locations: dict[tuple[Subject, Block | None], Location] = {}

    def results(self, first_cause: int) -> tuple[list[Diagnostic], list[Cause]]:
        groups: dict[Hashable, list[Occurrence]] = {}
        for each in sorted(occurrences(self.offers, self._checked), key=lambda each: self.locator.order(each.lead)):
            groups.setdefault(self._key(each), []).append(each)
        numbered = list(enumerate(groups.values(), first_cause))
        numbers = {finding: number for number, group in numbered for each in group for finding in each.findings}
        diagnostics = [
            self._diagnostic(finding, offer, _NOWHERE if self._brief else self._locate(finding), numbers[finding])
            for finding, offer in self.offers.items()
        ]
        return diagnostics, [self._cause(group, number) for number, group in numbered]

    def _key(self, occurrence: Occurrence) -> Hashable:
        """Returns what the occurrences of one cause have in common."""
        lead, offer = occurrence.lead, occurrence.offer
        violation, rule = lead.violation, lead.violation.rule
        if offer.root_cause:
            return offer.root_cause
        grouped_by = rule.definition.get("grouped_by")
        if not occurrence.is_component and (violation.lacking or grouped_by):
            fix = (offer.kind, offer.cure) if offer.kind != "none" else None
            # A missing feature is one cause, whichever rules it shows in.
            if violation.lacking:
                return violation.lacking, rule.severity, fix
            return rule.id, violation.message if grouped_by == "message" else self.locator.block_of(lead), fix
        frame = self._origin(occurrence).frame
        # Sizes differ from layer to layer. They may differ within a cause if its line or its fix shows that it is one.
        fault = _element_types(lead) if frame or offer.kind != "none" else violation.message
        return rule.id, offer.kind, offer.cure, offer.idiom, fault, _shape(occurrence), frame

    def _origin(self, occurrence: Occurrence) -> ModelOrigin:
        if not self.locator.has_origins:
            return NO_ORIGIN
        findings = (occurrence.lead, *occurrence.findings)
        return next(filter(any, (self.locator.origin(each.subject, each.outputs_of) for each in findings)), NO_ORIGIN)

    def _locate(self, finding: Finding) -> Location:
        key = finding.subject, finding.outputs_of
        if key not in self._locations:
            self._locations[key] = self.locator.locate(finding)
        return self._locations[key]

    def _place(self, occurrence: Occurrence) -> Location:
        location = self._locate(occurrence.lead)
        if location.source or not any(origin := self._origin(occurrence)):
            return location
        return location._replace(source=origin.source, layer=origin.layer)

    def _operator_name(self, finding: Finding) -> str | None:
        return self._spelled(finding.operator.name).removesuffix(".") if finding.operator else None

    def _diagnostic(self, finding: Finding, offer: Offer, location: Location, cause: int) -> Diagnostic:
        rule, message, name = finding.violation.rule, finding.violation.message, self._operator_name(finding)
        return Diagnostic(rule.id, rule.severity, name, message, offer.help, offer.kind, location, cause)

    def _cause(self, group: Sequence[Occurrence], number: int) -> Cause:
        first, offer = group[0], group[0].offer
        places = tuple(map(self._place, group[: 1 + MAX_LISTED] if self._brief else group))
        lead = self._diagnostic(first.lead, offer, places[0], number)
        label, count = "", sum(len(each.findings) for each in group)
        if offer.root_cause:
            names = list(
                dict.fromkeys(self._spelled(op.name) for each in group for op in each.operators if op.operands)
            )
            notes = (f"it shows in {_listed(names)}",) if names else ()
            return Cause(lead._replace(message=offer.root_cause), count, notes=notes, places=places[:1])
        if first.is_component:
            words = first.lead.violation.rule.definition.get("spread", _PLAIN_SPREAD)
            if (operators := len(first.operators)) > 1:
                lead = lead._replace(message=f"{lead.message}, and {operators} operators {words['verb']} from here")
            if len(first.findings) > 1:
                label = f"{words['what']} starts here{self._ending(first)}"
        before, after = self.locator.neighbours(first.lead)
        return Cause(lead, count, label, tuple(self._notes(group)), before, after, len(group), places)

    def _ending(self, occurrence: Occurrence) -> str:
        """Says where a component ends, and in what."""
        ends = [end for end in spread.ends(occurrence.component) if end is not occurrence.lead]
        if not ends:
            return ""
        first = [self._locate(end) for end in ends[:MAX_LISTED]]
        where = f"{'on' if first[0].line else 'at'} {listed_places(first, len(ends))}"
        if any(end.outputs_of for end in ends):
            return f" and reaches an output {where}" if len(ends) == 1 else f" and ends {where}, an output among them"
        results = {value.type.element for end in ends if end.operator for value in end.operator.results if value.type}
        carried = {type.element for end in ends for type in end.violation.offending_types}
        return f" and ends in {' or '.join(sorted(results))} {where}" if results - carried else f" and ends {where}"

    def _notes(self, group: Sequence[Occurrence]) -> Iterator[str]:
        first = group[0]
        violation = first.lead.violation
        names = list(dict.fromkeys(self._operator_name(each.lead) or "the graph" for each in group))
        if not first.is_component and violation.lacking and len(group) > 1:
            yield f"{len(group)} places in all lack {needs.spell(violation.lacking)}: {_listed(names)}"
        elif not first.is_component and len(names) > 1:
            yield f"{len(group)} places in all have this fault: {_listed(names)}"
        elif len({(each.lead.violation.message, each.offer.help) for each in group}) > 1:
            yield DETAILS_DIFFER
        if not first.is_component and (around := [each for each in first.operators if each is not first.lead.subject]):
            kinds = _listed(list(dict.fromkeys(operator.name for operator in around)))
            yield f"{plural(len(around), 'more operator')} would go with it: {kinds}"
        if "narrows_to" in violation.rule.definition.get("spread", ()) and (narrowing := self._narrowing(group)):
            yield narrowing

    def _narrowing(self, group: Sequence[Occurrence]) -> str | None:
        """Says what the narrower type would do to the constants of every occurrence."""
        facts, producers = self._checked.facts, self._checked.use_def.producers
        values = dict.fromkeys(value for each in group for f in each.component for value in spread.offending_values(f))
        sources = (value for value in values if value in producers and not producers[value].operands)
        constants = (facts.of(value, "constant") for value in sources if facts.of(value, "is_literal"))
        return describe_narrowing(list(filter(None, constants)))


def _element_types(finding: Finding) -> Hashable:
    """Returns the element types at fault, or else those of the finding's operator."""
    operator = finding.operator
    values = (*operator.operands, *operator.results) if operator else ()
    return frozenset(type.element for type in finding.violation.offending_types or [v.type for v in values] if type)


def _shape(occurrence: Occurrence) -> Hashable:
    """Returns the kinds of operator that an occurrence is made of. Constants do not count, since layers share them."""
    operator = occurrence.lead.operator
    if occurrence.is_component:
        return frozenset(each.name for each in occurrence.operators if each.operands), operator is None
    return operator and operator.name


def _listed(names: Sequence[str]) -> str:
    return first_few(names, len(names), _MAX_NAMES)

"""Turns findings into located diagnostics, and groups those that one change would mend."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence

from ..results import Cause, Diagnostic, FixKind
from ..rulebook import needs
from ..words import plural
from . import spread
from .findings import Checked, Finding, FindingKey, Offer
from .locator import Locator
from .precision import describe_narrowing

_MAX_PLACES_LISTED = 3


def diagnose(
    checked: Checked, findings: Sequence[Finding], offers: Mapping[FindingKey, Offer], first_cause: int
) -> tuple[tuple[Diagnostic, ...], tuple[Cause, ...]]:
    locator = Locator(checked)
    findings = sorted(findings, key=locator.order)
    groups = _group(findings, checked, locator)
    leads = [
        spread.start([finding for finding in group if finding.violation.offending_types]) or group[0]
        for group in groups
    ]
    order = sorted(range(len(groups)), key=lambda number: locator.order(leads[number]))
    cause_numbers = {
        id(finding): cause for cause, number in enumerate(order, first_cause) for finding in groups[number]
    }
    diagnostics = {}
    for finding in findings:
        violation, operator, offer = finding.violation, finding.operator, offers.get(finding.key, Offer())
        diagnostics[id(finding)] = Diagnostic(
            rule=violation.rule.id,
            severity=violation.rule.severity,
            op=checked.target.spec.operator_name(operator.name) if operator else None,
            message=violation.message,
            help=offer.help or violation.help,
            fix=offer.kind,
            location=locator.locate(finding),
            cause=cause_numbers[id(finding)],
        )
    causes = []
    for number in order:
        before, after = locator.neighbours(leads[number])
        cause = _cause(groups[number], leads[number], lambda finding: diagnostics[id(finding)], checked)
        causes.append(cause._replace(before=before, after=after))
    return tuple(diagnostics.values()), tuple(causes)


def _group(findings: Sequence[Finding], checked: Checked, locator: Locator) -> list[list[Finding]]:
    spreading: dict[str, list[Finding]] = {}
    for finding in findings:
        if finding.violation.offending_types:
            spreading.setdefault(finding.violation.rule.id, []).append(finding)
    found = [region for same in spreading.values() for region in spread.regions(same, checked)]
    region_at = {(member.violation.rule.id, member.subject): region for region in found for member in region}
    others: dict[Hashable, list[Finding]] = {}
    for finding in findings:
        if not finding.violation.offending_types:
            region = region_at.get((finding.violation.rule.definition.get("symptom_of", ""), finding.subject))
            (region or others.setdefault(_cause_key(finding, locator), [])).append(finding)
    return [*found, *others.values()]


def _cause_key(finding: Finding, locator: Locator) -> Hashable:
    violation = finding.violation
    if violation.lacking:
        # A missing feature is one cause, whichever rules it shows in.
        return violation.lacking, violation.rule.severity
    grouped_by = violation.rule.definition.get("grouped_by")
    if grouped_by is None:
        return id(finding)
    return violation.rule.id, violation.message if grouped_by == "message" else locator.block_of(finding)


def _cause(
    group: list[Finding], lead: Finding, diagnostic_of: Callable[[Finding], Diagnostic], checked: Checked
) -> Cause:
    diagnostic = diagnostic_of(lead)
    if len(group) == 1 and not lead.violation.offending_types:
        return Cause(diagnostic, 1)
    kinds = {diagnostic_of(finding).fix for finding in group}
    fix: FixKind = "none" if "none" in kinds else "unsafe" if "unsafe" in kinds else "safe"
    source = diagnostic.location.source or next(filter(None, (diagnostic_of(f).location.source for f in group)), None)
    help = next(diagnostic_of(finding).help for finding in (lead, *group) if diagnostic_of(finding).fix == fix)
    diagnostic = diagnostic._replace(fix=fix, help=help, location=diagnostic.location._replace(source=source))
    operators = dict.fromkeys(finding.operator for finding in group if finding.operator)
    if not lead.violation.offending_types:
        names = ", ".join(dict.fromkeys(str(diagnostic_of(finding).op or "the graph") for finding in group))
        what = f"lack {needs.spell(lead.violation.lacking)}" if lead.violation.lacking else "have this fault"
        return Cause(diagnostic, len(group), notes=(f"{plural(len(group), 'place')} in all {what}: {names}",))
    region = [finding for finding in group if finding.violation.offending_types]
    words = lead.violation.rule.definition.get("spread", {"what": "it", "verb": "have the same fault"})
    if len(operators) > 1:
        message = f"{diagnostic.message}, and {len(operators)} operators {words['verb']} from here"
        diagnostic = diagnostic._replace(message=message)
    ending = _ending([(end, diagnostic_of(end)) for end in spread.ends(region) if end is not lead])
    label = f"{words['what']} starts here{ending}" if len(group) > 1 else ""
    return Cause(diagnostic, len(group), label, _notes(region, checked))


def _ending(ends: list[tuple[Finding, Diagnostic]]) -> str:
    if not ends:
        return ""
    locations = [diagnostic.location for _, diagnostic in ends]
    places = list(dict.fromkeys(str(location.line or location.graph_path) for location in locations))
    listed = ", ".join(places[:_MAX_PLACES_LISTED])
    if len(places) > _MAX_PLACES_LISTED:
        listed += f" and {len(places) - _MAX_PLACES_LISTED} more"
    where = f"on line{'s' if len(places) > 1 else ''} {listed}" if locations[0].line else f"at {listed}"
    if any(end.outputs_of for end, _ in ends):
        return f" and reaches an output {where}" if len(ends) == 1 else f" and ends {where}, an output among them"
    results = {value.type.element for end, _ in ends if end.operator for value in end.operator.results if value.type}
    carried = {type.element for end, _ in ends for type in end.violation.offending_types}
    return f" and ends in {' or '.join(sorted(results))} {where}" if results - carried else f" and ends {where}"


def _notes(region: list[Finding], checked: Checked) -> tuple[str, ...]:
    if region[0].violation.rule.id != "type/f64":
        return ()
    values = dict.fromkeys(value for finding in region for value in spread.offending_values(finding))
    constants = (checked.facts.of(value, "constant") for value in values if checked.facts.of(value, "is_literal"))
    note = describe_narrowing(filter(None, constants))
    return (note,) if note else ()

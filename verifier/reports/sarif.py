"""SARIF 2.1.0, with what GitHub's code scanning requires of it."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from .. import __version__
from ..results import Cause, FileReport, Location, RuleInfo
from ..words import plural
from . import places, wording
from .json import dumps, listed
from .services import fingerprinted, repository_path
from .style import Style, printable

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_MAX_DESCRIPTION = 1000
# GitHub refuses a run with more results than this.
_MAX_RESULTS = 25_000
# GitHub shows no more locations than this for one result.
_MAX_PLACES = 100
# In a message, brackets make a link and braces a placeholder.
_MESSAGE_ESCAPES = str.maketrans({"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})


def render(reports: Iterable[FileReport], style: Style) -> Iterator[str]:
    rules: dict[str, RuleInfo] = {}
    artifacts: list[object] = []
    results: list[tuple[str, Cause, str]] = []
    for report in reports:
        uri = quote(os.fsencode(repository_path(report.diagnosed_path)))
        rules.update((rule.id, rule) for rule in report.rules)
        artifacts.append({"location": {"uri": uri}, "description": _message([wording.summary(report)])})
        results += [(uri, *entry) for entry in fingerprinted(report, style)]
    # An unreadable file is a result like any other: GitHub drops the whole of a run that was not successful.
    invocation: dict[str, object] = {"executionSuccessful": True}
    if len(results) > _MAX_RESULTS:
        results.sort(key=lambda result: wording.severity_rank(result[1]))
        left_out = plural(len(results) - _MAX_RESULTS, "result")
        note = wording.left_out(f"{left_out} beyond the gravest {_MAX_RESULTS:,}")
        invocation["toolExecutionNotifications"] = [{"level": "warning", "message": _message([note])}]

    yield f'{{"$schema": "{_SCHEMA}", "version": "2.1.0", "runs": [{{"results": ['
    yield from listed(_result(*result) for result in results[:_MAX_RESULTS])
    driver = {"name": "tosa-verify", "version": __version__, "rules": [_rule(rules[key]) for key in sorted(rules)]}
    rest = {
        "tool": {"driver": driver},
        "columnKind": "unicodeCodePoints",
        "artifacts": artifacts,
        "invocations": [invocation],
    }
    yield f"], {dumps(rest)[1:]}]}}\n"


def _message(lines: list[str]) -> dict[str, str]:
    return {"text": "\n".join(map(printable, lines)).translate(_MESSAGE_ESCAPES)}


def _location(uri: str, location: Location) -> dict[str, object]:
    # GitHub drops a result that has no line, so those of a binary are on line 1.
    region = {"startLine": location.line or 1, "startColumn": location.column or 1}
    length = location.excerpt.length if location.excerpt else 0
    region |= {"endLine": region["startLine"], "endColumn": region["startColumn"] + length}
    where: dict[str, object] = {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}
    if name := places.place_in_file(location):
        where["logicalLocations"] = [{"fullyQualifiedName": printable(name)}]
    return where


def _result(uri: str, cause: Cause, fingerprint: str) -> object:
    lead = cause.lead
    related = [{"id": number, **_location(uri, place)} for number, place in enumerate(cause.places[1:_MAX_PLACES], 1)]
    return {
        "ruleId": lead.rule,
        "level": lead.severity,
        "message": _message(wording.paragraph(cause)),
        "locations": [_location(uri, lead.location)],
        **({"relatedLocations": related} if related else {}),
        "partialFingerprints": {"primaryLocationLineHash": fingerprint},
        "occurrenceCount": cause.count,
    }


def _rule(rule: RuleInfo) -> object:
    clause = f" Clause: {rule.clause}." if rule.clause else ""
    return {
        "id": rule.id,
        "shortDescription": {"text": rule.id},
        "fullDescription": _message([rule.summary[:_MAX_DESCRIPTION]]),
        "help": _message([f"{rule.summary}{clause} `tosa-verify --explain {rule.id}` gives examples."]),
    }

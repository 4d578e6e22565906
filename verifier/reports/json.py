"""The report as one JSON object, with every diagnostic."""

from __future__ import annotations

import json
import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ..results import Cause, Diagnostic, FileReport, Location
from ..results.summaries import Summary
from .style import Style

SCHEMA_VERSION = 1


def render(reports: Iterable[FileReport], style: Style) -> Iterator[str]:
    return document("files", map(_file, reports), style.passed_over)


def document(key: str, items: Iterable[object], passed_over: Mapping[str, str] | None = None) -> Iterator[str]:
    yield f'{{"schema_version": {SCHEMA_VERSION}, "{key}": ['
    yield from listed(items)
    if passed_over is not None:
        yield '], "skipped": [' + ", ".join(dumps({"path": path, "reason": why}) for path, why in passed_over.items())
    yield "]}\n"


def listed(items: Iterable[object]) -> Iterator[str]:
    """Yields the items of a JSON array, one to a line, without the brackets."""
    separator = "\n"
    for item in items:
        yield separator + dumps(item)
        separator = ",\n"
    yield "\n"


def dumps(value: object) -> str:
    """Returns JSON in which text that a CI runner would take for a command is escaped. The values are unchanged."""
    text = json.dumps(value)
    return text.replace("::", ":\\u003a").replace("##[", "#\\u0023[").replace("##vso[", "#\\u0023vso[")


def _file(report: FileReport) -> dict[str, object]:
    return {
        "path": report.path,
        "status": report.status,
        "spec": report.spec,
        "target": report.target,
        "undecided": report.undecided,
        "undecided_rules": dict(report.undecided_rules),
        "ignored": report.ignored,
        "baselined": report.baselined,
        "diagnostics": [_diagnostic(diagnostic) for diagnostic in report.diagnostics],
        "causes": [_cause(cause) for cause in report.causes],
        "fixes": plain(report.fixes),
        "fix_notes": report.fix_notes,
        "diff": report.diff,
        "output": report.output,
        "withheld": report.withheld,
        "members": plain(report.members),
        "summary": plain(report.summary),
        "compared_outputs": report.compared_outputs,
        "output_changes": plain(report.output_changes),
        "has_random_inputs": report.has_random_inputs,
        "is_converted": report.is_converted,
        "comparisons": plain(report.comparisons),
    }


def _summary(summary: Summary) -> dict[str, object]:
    by_type: dict[str, dict[str, int]] = {}
    for name, element, count in summary.operator_types:
        by_type.setdefault(name, {})[element] = count
    return {
        **summary._asdict(),
        "planned_bytes": summary.planned_bytes,
        "budgets": dict(summary.budgets),
        "operators": dict(summary.operators),
        "operator_types": by_type,
        "inputs": plain(summary.inputs),
        "outputs": plain(summary.outputs),
        "layers": [plain(layer) for layer in summary.layers if layer.location],
    }


def _location(location: Location) -> dict[str, object]:
    keys = ("line", "column", "graph_path", "source", "subject", "member", "layer")
    return {key: getattr(location, key) for key in keys}


def _diagnostic(diagnostic: Diagnostic) -> dict[str, object]:
    return {**diagnostic._asdict(), "location": _location(diagnostic.location)}


def _cause(cause: Cause) -> dict[str, object]:
    return {
        **_diagnostic(cause.lead),
        "count": cause.count,
        "label": cause.label,
        "notes": cause.notes,
        "occurrences": cause.occurrences,
        "places": [_location(place) for place in cause.places],
    }


def plain(value: Any) -> Any:
    """Turns records into objects, all the way down. An infinity becomes null, since JSON has none."""
    if isinstance(value, Location):
        return _location(value)
    if isinstance(value, Summary):
        return _summary(value)
    if hasattr(value, "_asdict"):
        return {key: plain(each) for key, each in value._asdict().items()}
    if isinstance(value, tuple | list):
        return list(map(plain, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value

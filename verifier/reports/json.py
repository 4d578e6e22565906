"""The report as one JSON object, with every diagnostic."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence

from ..results import Cause, Diagnostic, FileReport

SCHEMA_VERSION = 1


def render(reports: Sequence[FileReport]) -> Iterator[str]:
    yield json.dumps({"schema_version": SCHEMA_VERSION, "files": [_file(report) for report in reports]}) + "\n"


def _file(report: FileReport) -> dict[str, object]:
    return {
        "path": report.path,
        "status": report.status,
        "spec": report.spec,
        "target": report.target,
        "undecided": report.undecided,
        "undecided_rules": dict(report.undecided_rules),
        "diagnostics": [_diagnostic(diagnostic) for diagnostic in report.diagnostics],
        "causes": [_cause(cause) for cause in report.causes],
    }


def _diagnostic(diagnostic: Diagnostic) -> dict[str, object]:
    location = diagnostic.location._asdict()
    del location["excerpt"]
    return {**diagnostic._asdict(), "location": location}


def _cause(cause: Cause) -> dict[str, object]:
    return {**_diagnostic(cause.lead), "count": cause.count, "label": cause.label, "notes": cause.notes}

"""GitLab's Code Quality report."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ..results import FileReport
from . import wording
from .json import listed
from .services import fingerprinted, repository_path
from .style import Style, printable

_SEVERITIES = {"error": "major", "warning": "minor", "note": "info"}


def render(reports: Iterable[FileReport], style: Style) -> Iterator[str]:
    yield "["
    yield from listed(issue for report in reports for issue in _issues(report, style))
    yield "]\n"


def _issues(report: FileReport, style: Style) -> Iterator[object]:
    path = repository_path(report.diagnosed_path)
    for cause, fingerprint in fingerprinted(report, style):
        lead = cause.lead
        yield {
            "check_name": lead.rule,
            "description": printable(f"{lead.rule}: {'; '.join(wording.paragraph(cause))}"),
            "severity": "blocker" if report.status == "unreadable" else _SEVERITIES[lead.severity],
            "fingerprint": fingerprint,
            "location": {"path": printable(path), "lines": {"begin": lead.location.line or 1}},
        }

"""GitHub Actions' workflow commands, which become annotations."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator

from ..results import Cause, FileReport
from . import summary, wording
from .services import repository_path
from .style import Style, printable

_COMMANDS = {"error": "error", "warning": "warning", "note": "notice"}
_IN_MESSAGE = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_MESSAGE_ESCAPES = str.maketrans(_IN_MESSAGE)
_PROPERTY_ESCAPES = str.maketrans({**_IN_MESSAGE, ":": "%3A", ",": "%2C"})


def render(reports: Iterable[FileReport], style: Style) -> Iterator[str]:
    statuses: Counter[str] = Counter()
    for report in reports:
        statuses[report.status] += 1
        path = repository_path(report.diagnosed_path)
        yield from (_command(path, cause) for cause in wording.entries(report, style))
        # GitHub shows only ten annotations of each kind, and leaves the file's name out of the log.
        yield from summary.file_lines(report, style)
    yield from summary.total_line(statuses, style)


def _command(path: str, cause: Cause) -> str:
    lead, location = cause.lead, cause.lead.location
    end = location.column + location.excerpt.length if location.column and location.excerpt else None
    title = f"tosa-verify ({lead.rule})"
    properties = {"file": path, "line": location.line, "col": location.column, "endColumn": end, "title": title}
    listed = ",".join(f"{key}={_property(value)}" for key, value in properties.items() if value)
    message = "\n".join(map(printable, wording.paragraph(cause))).translate(_MESSAGE_ESCAPES)
    return f"::{_COMMANDS[lead.severity]} {listed}::{message}\n"


def _property(value: object) -> str:
    return printable(str(value)).translate(_PROPERTY_ESCAPES)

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
        path = repository_path(report.path)
        yield from (_command(path, cause) for cause in wording.entries(report, style))
        # GitHub shows only ten annotations of each kind, and leaves the file's name out of the log.
        yield from summary.file_lines(report, style)
    yield from summary.total_line(statuses, style)


def _command(path: str, cause: Cause) -> str:
    lead, location = cause.lead, cause.lead.location
    properties = {"file": path, "line": location.line, "col": location.column, "title": f"tosa-verify ({lead.rule})"}
    if location.column and location.excerpt:
        properties["endColumn"] = location.column + location.excerpt.length
    listed = (
        f"{key}={printable(str(value)).translate(_PROPERTY_ESCAPES)}" for key, value in properties.items() if value
    )
    message = "\n".join(map(printable, wording.paragraph(cause))).translate(_MESSAGE_ESCAPES)
    return f"::{_COMMANDS[lead.severity]} {','.join(listed)}::{message}\n"

"""Renders one line for each cause, in the form of a compiler's messages."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ..results import FileReport, Location
from . import places, summary, wording
from .style import Style, printable, shown_path


def render(reports: Iterable[FileReport], style: Style) -> Iterator[str]:
    return summary.render(reports, style, _body)


def _body(report: FileReport, style: Style) -> Iterator[str]:
    def line(location: Location, head: str, role: str, message: str, path: str = report.path) -> str:
        place = printable(places.place(shown_path(path), location))
        if member := places.member_beside_line(location):
            message += f" (in {member})"
        return f"{place}: {style.paint(printable(head), role)}: {printable(message)}\n"

    for entry in wording.fix_entries(report, style):
        yield line(entry.fix.location, entry.head, "pass", "; ".join([entry.headline, *entry.notes]))
    if report.diff is None:
        for cause in wording.entries(report, style):
            lead, message = cause.lead, wording.headline(cause.lead.message, cause.occurrences)
            yield line(lead.location, f"{lead.severity}[{lead.rule}]", lead.severity, message, report.diagnosed_path)
    yield from (line(Location(), "note", "note", note) for note in wording.notes(report))

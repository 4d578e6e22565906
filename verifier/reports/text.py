"""The report as a person reads it: one entry for each cause, and a summary for each file."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ..results import Cause, FileReport
from . import places, summary, wording
from .closing import Closing
from .style import Style, printable, shown_path, width


def render(reports: Iterable[FileReport], style: Style) -> Iterator[str]:
    closing = Closing()
    yield from summary.render(map(closing.noted, reports), style, _body)
    yield from (f"{style.paint('note', 'note')}: {printable(note)}\n" for note in closing.notes())
    if suggestion := closing.suggestion(style):
        promise, command = suggestion
        yield f"\n{promise}\n  {style.paint(command, 'bold')}\n"


def _body(report: FileReport, style: Style) -> Iterator[str]:
    path, diagnosed = shown_path(report.path), shown_path(report.diagnosed_path)
    for entry in wording.fix_entries(report, style):
        yield f"{style.paint(entry.head, 'pass')}: {style.paint(printable(entry.headline), 'bold')}\n"
        yield f"  {style.paint('-->', 'margin')} {printable(places.place(path, entry.fix.location))}\n"
        yield from (_remark("  ", kind, text, style) + "\n" for kind, text in entry.remarks())
        yield "\n"
    # Beside a diff, the fixes say what the diagnostics would.
    if report.diff is None:
        yield from ("\n".join(_entry(diagnosed, cause, style)) + "\n\n" for cause in wording.entries(report, style))
    yield from (f"{style.paint('note', 'note')}: {path}: {printable(note)}\n" for note in wording.notes(report))


def _entry(path: str, cause: Cause, style: Style) -> Iterator[str]:
    lead, location, label = cause.lead, cause.lead.location, printable(cause.label)
    number = str(location.line or "")
    margin = " " * max(len(number), 2)
    bar = style.paint(f"{margin} |", "margin")
    head = style.paint(f"{lead.severity}[{printable(lead.rule)}]", lead.severity)
    yield f"{head}: {style.paint(printable(wording.headline(lead.message, cause.occurrences)), 'bold')}"
    yield f"{margin}{style.paint('-->', 'margin')} {printable(places.place(path, location))}"
    yield bar
    if location.excerpt:
        text, start, length = location.excerpt
        text = text.replace("\t", " ")
        marks = f"{'^' * max(1, width(printable(text[start : start + length])))} {label}".rstrip()
        yield f"{style.paint(f'{number:>{len(margin)}} |', 'margin')} {printable(text)}"
        yield f"{bar} {' ' * width(printable(text[:start]))}{style.paint(marks, lead.severity)}"
    else:
        yield f"{bar} {printable(location.subject)}"
        if label:
            yield f"{bar} {style.paint(label, lead.severity)}"
    yield from (_remark(margin, kind, text, style) for kind, text in wording.remarks(cause))


def _remark(margin: str, kind: str, text: str, style: Style) -> str:
    return f"{margin} {style.paint('=', 'margin')} {style.paint(kind, 'bold')}: {printable(text)}"

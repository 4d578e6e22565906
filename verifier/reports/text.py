"""The report as a person reads it: one entry for each cause, and a summary for each file."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ..results import Cause, FileReport
from . import summary, wording
from .style import Style, printable, shown_path, width


def render(reports: Iterable[FileReport], style: Style) -> Iterator[str]:
    return summary.render(reports, style, _body)


def _body(report: FileReport, style: Style) -> Iterator[str]:
    path = shown_path(report.path)
    for fix in report.fixes:
        head = f"{'fixed' if report.diff is None else 'would fix'}[{fix.kind}]"
        yield f"{style.paint(head, 'pass')}: {style.paint(printable(fix.message), 'bold')}\n"
        yield f"  {style.paint('-->', 'margin')} {printable(wording.place(path, fix.location))}\n"
        if member := wording.member_beside_line(fix.location):
            yield _remark("  ", "in", member, style) + "\n"
        yield from (_remark("  ", "note", effect, style) + "\n" for effect in wording.fix_effects(fix))
        yield "\n"
    # Beside a diff, the fixes say what the diagnostics would.
    if report.diff is None:
        yield from ("\n".join(_entry(path, cause, style)) + "\n\n" for cause in wording.entries(report, style))
    yield from (f"{style.paint('note', 'note')}: {path}: {printable(note)}\n" for note in wording.notes(report))


def _entry(path: str, cause: Cause, style: Style) -> Iterator[str]:
    lead, location, label = cause.lead, cause.lead.location, printable(cause.label)
    number = str(location.line or "")
    margin = " " * max(len(number), 2)
    bar = style.paint(f"{margin} |", "margin")
    head = style.paint(f"{lead.severity}[{printable(lead.rule)}]", lead.severity)
    yield f"{head}: {style.paint(printable(lead.message), 'bold')}"
    yield f"{margin}{style.paint('-->', 'margin')} {printable(wording.place(path, location))}"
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

"""The frame of the reports that go to a terminal: a line for each file, and one for them all."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from ..results import FileReport
from . import places, wording
from .style import Style, printable, shown_path

_WIDEST_VALUE = 24


def render(
    reports: Iterable[FileReport], style: Style, body: Callable[[FileReport, Style], Iterable[str]]
) -> Iterator[str]:
    statuses: Counter[str] = Counter()
    for report in reports:
        statuses[report.status] += 1
        if report.status != "unreadable" and (report.diagnostics or report.fixes or not style.quiet):
            yield from body(report, style)
        yield from file_lines(report, style)
    yield from total_line(statuses, style)


def file_lines(report: FileReport, style: Style) -> Iterator[str]:
    path = shown_path(report.diagnosed_path)
    if report.status == "unreadable":
        (diagnostic,) = report.diagnostics
        place = places.place(path, diagnostic.location)
        yield f"{style.paint('error', 'error')}: {place}: {printable(diagnostic.message)}\n"
        return
    if report.summary:
        yield from _figure_lines(report, style)
    if style.show_undecided:
        for rule, count in report.undecided_rules:
            yield f"{path}: {style.paint(f'undecided[{printable(rule)}]', 'note')}: {count}\n"
    if wording.is_worth_showing(report, style):
        yield f"{style.paint(path, 'pass' if report.passed else 'error')}: {printable(wording.summary(report))}\n"


def _figure_lines(report: FileReport, style: Style) -> Iterator[str]:
    from . import figures

    cells = [tuple(map(printable, row)) for row in figures.rows(report, style)]
    room = min(max(len(value) for _, value, _ in cells), _WIDEST_VALUE)
    yield f"{style.paint(shown_path(report.diagnosed_path), 'bold')}:\n"
    for label, value, detail in cells:
        yield f"  {style.paint(f'{label:10}', 'margin')} {value:>{room}}  {detail}".rstrip() + "\n"


def total_line(statuses: Counter[str], style: Style) -> Iterator[str]:
    if style.passed_over or (statuses.total() != 1 and not (style.quiet and statuses.total() == statuses["pass"])):
        yield style.paint(wording.total(statuses, style.passed_over), "bold") + "\n"

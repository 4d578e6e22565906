"""Renders Markdown for a pull request or a CI job: a table of causes, each with a Mermaid diagram of its neighbours."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from ..results import Cause, FileReport
from ..words import plural
from . import figures, places, wording
from .style import Style, fitting, printable

# GitHub refuses a step's summary above 1 MiB. The rest is for the heading and the closing lines.
_MAX_SECTION_BYTES = (1 << 20) - 1024
_MAX_ROWS = 50
_MAX_PICTURES = 20
# An underscore inside a word is plain already. `@` and `#` would mention people and issues, and `$` opens a formula.
_MARKUP = re.compile(r"[\\`*\[\]<>&|~$@#]|(?<![^\W_])_|_(?![^\W_])|:(?=\S)|(?<=www)\.")
_MERMAID_MARKUP = re.compile(r"[^A-Za-z0-9 ,.?()-](?<![A-Z0-9]_)")


def render(reports: Iterable[FileReport], style: Style) -> Iterator[str]:
    statuses: Counter[str] = Counter()
    pictures_left = _MAX_PICTURES
    sections: dict[tuple[bool, int], str] = {}
    for number, report in enumerate(reports):
        statuses[report.status] += 1
        causes = sorted(wording.entries(report, style), key=wording.severity_rank)
        drawn = [(n, cause) for n, cause in enumerate(causes[:_MAX_ROWS], 1) if cause.before or cause.after]
        if report.fix_notes or wording.is_worth_showing(report, style):
            sections[report.passed, number] = "".join(_section(report, causes, drawn[:pictures_left], style))
        pictures_left = max(0, pictures_left - len(drawn))
    # The sections of passing files are dropped first.
    shown = fitting(sections, _MAX_SECTION_BYTES)
    yield "## tosa-verify\n"
    yield from shown.values()
    if left_out := len(sections) - len(shown):
        yield f"\nLeft out to stay within 1 MiB: {plural(left_out, 'file')}. The text and JSON reports have them all.\n"
    yield f"\n{wording.total(statuses, style.passed_over)}\n"


def _section(report: FileReport, causes: list[Cause], drawn: list[tuple[int, Cause]], style: Style) -> Iterator[str]:
    yield f"\n### {_text(report.diagnosed_path)}\n\n{_text(wording.summary(report))}\n"
    if report.summary:
        yield "\n| summary | | |\n| --- | ---: | --- |\n"
        yield from (f"| {' | '.join(map(_text, row))} |\n" for row in figures.rows(report, style))
    yield from _fixes(report, style)
    yield from _table(causes)
    for number, cause in drawn:
        yield "\n".join(_details(number, cause)) + "\n"


def _text(text: str) -> str:
    return _MARKUP.sub(_without_effect, printable(text))


def _without_effect(match: re.Match[str]) -> str:
    # GitHub looks for mentions and addresses after it has undone escapes; a word joiner breaks them up unseen.
    is_link = match[0] in "@#." or match.string.startswith("://", match.start())
    return f"\\{match[0]}{'&#8288;' if is_link else ''}"


def _fixes(report: FileReport, style: Style) -> Iterator[str]:
    entries, items = list(wording.fix_entries(report, style)), []
    for entry in entries[:_MAX_ROWS]:
        where = places.member_and_position(entry.fix.location)
        head = f"{entry.verb.capitalize()} ({entry.fix.kind}), {where}: {entry.headline}"
        remarks = [f"{kind} {text}" for kind, text in places.whereabouts(entry.fix.location) if kind != "in"]
        items.append("; ".join([head, *remarks, *entry.notes]))
    if len(entries) > _MAX_ROWS:
        items.append(f"The text and JSON reports list {len(entries) - _MAX_ROWS} more.")
    items += [f"Note: {note}" for note in list(wording.notes(report))[:_MAX_ROWS]]
    if items:
        yield "\n" + "".join(f"- {_text(item)}\n" for item in items)


def _table(causes: list[Cause]) -> Iterator[str]:
    if causes:
        yield "\n| | severity | rule | where | cause | findings | fix |\n" + "| --- " * 7 + "|\n"
    for number, cause in enumerate(causes[:_MAX_ROWS], 1):
        lead, message = cause.lead, wording.headline(cause.lead.message, cause.occurrences)
        where = places.member_and_position(lead.location)
        cells = (number, lead.severity, lead.rule, where, message, cause.count, lead.fix)
        yield f"| {' | '.join(_text(str(cell)) for cell in cells)} |\n"
    if len(causes) > _MAX_ROWS:
        yield f"\nThe text and JSON reports list {len(causes) - _MAX_ROWS} more.\n"


def _details(number: int, cause: Cause) -> Iterator[str]:
    lead = cause.lead
    yield f"\n#### {number}. {_text(lead.rule)}, {_text(places.member_and_position(lead.location))}\n"
    yield "```mermaid\nflowchart LR"
    yield f"  fault[{_label(lead.op or lead.location.signature.partition(' ')[0])}]"
    for index, (name, type) in enumerate(cause.before):
        yield f"  before{index}[{_label(name)}] -->|{_label(type)}| fault"
    for index, (name, type) in enumerate(cause.after):
        yield f"  fault -->|{_label(type)}| after{index}[{_label(name)}]"
    yield "  style fault stroke:#d1242f,stroke-width:3px\n```\n"
    remarks = [("at", lead.location.subject), ("extent", cause.label), *wording.remarks(cause)]
    yield from (f"- {kind}: {_text(text)}" for kind, text in remarks if text)


def _label(text: str) -> str:
    return '"' + _MERMAID_MARKUP.sub(lambda match: f"#{ord(match[0])};", printable(text)) + '"'

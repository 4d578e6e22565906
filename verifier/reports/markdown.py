"""Renders Markdown for a pull request or a CI job: a table of causes, each with a Mermaid diagram of its neighbours."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from ..results import Cause, FileReport, Location
from ..words import plural
from . import figures, wording
from .style import Style, printable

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
    sections: list[tuple[bool, str]] = []
    for report in reports:
        statuses[report.status] += 1
        causes = sorted(wording.entries(report, style), key=wording.severity_rank)
        drawn = [(n, cause) for n, cause in enumerate(causes[:_MAX_ROWS], 1) if cause.before or cause.after]
        if causes or report.fixes or report.fix_notes or report.summary or not style.quiet:
            sections.append((report.passed, "".join(_section(report, causes, drawn[:pictures_left], style))))
        pictures_left = max(0, pictures_left - len(drawn))
    shown = _fitting(sections)
    yield "## tosa-verify\n"
    yield from shown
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


def _fitting(sections: list[tuple[bool, str]]) -> list[str]:
    """Returns the sections that fit GitHub's size limit, in their order. Those of passing files are dropped first."""
    room, kept = _MAX_SECTION_BYTES, []
    for index in sorted(range(len(sections)), key=lambda index: sections[index][0]):
        if (size := len(sections[index][1].encode())) <= room:
            room -= size
            kept.append(index)
    return [sections[index][1] for index in sorted(kept)]


def _text(text: str) -> str:
    return _MARKUP.sub(_without_effect, printable(text))


def _without_effect(match: re.Match[str]) -> str:
    # GitHub looks for mentions and addresses after it has undone escapes; a word joiner breaks them up unseen.
    is_link = match[0] in "@#." or match.string.startswith("://", match.start())
    return f"\\{match[0]}{'&#8288;' if is_link else ''}"


def _where(location: Location) -> str:
    if location.line:
        return ": ".join(filter(None, (location.member, f"line {location.line}")))
    return wording.place_in_file(location)


def _fixes(report: FileReport, style: Style) -> Iterator[str]:
    verb = "Fixed" if report.are_fixes_written else "Would fix"
    entries, items = list(wording.fix_entries(report, style)), []
    for entry in entries[:_MAX_ROWS]:
        head = f"{verb} ({entry.fix.kind}), {_where(entry.fix.location)}: {entry.headline}"
        remarks = [f"{kind} {text}" for kind, text in wording.whereabouts(entry.fix.location) if kind != "in"]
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
        cells = (number, lead.severity, lead.rule, _where(lead.location), message, cause.count, lead.fix)
        yield f"| {' | '.join(_text(str(cell)) for cell in cells)} |\n"
    if len(causes) > _MAX_ROWS:
        yield f"\nThe text and JSON reports list {len(causes) - _MAX_ROWS} more.\n"


def _details(number: int, cause: Cause) -> Iterator[str]:
    lead = cause.lead
    yield f"\n#### {number}. {_text(lead.rule)}, {_text(_where(lead.location))}\n"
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

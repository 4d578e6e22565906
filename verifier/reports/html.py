"""Renders one self-contained page, with no script and no request."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple, TypeVar

from .. import __version__
from ..results import Cause, FileReport, Member
from ..words import plural
from . import figures, panels, places, wording
from .closing import Closing
from .figures import SummaryRow
from .markup import Markup, element, joined, prose
from .style import Style, fitting

_Item = TypeVar("_Item")

# A notebook gets only what follows the title.
_HEAD = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
html { background: light-dark(#fff, #14161a); @media screen { color-scheme: light dark; } }
@page { margin: 15mm; }
</style>
"""
# The rest of 1 MB is for the styles, the heading and the closing notes.
_MAX_FILES_BYTES = 850_000
_MAX_COMMAND_BYTES = 50_000
# The most that the tags and words around a file's blocks take, and those around each group.
_FILE_FRAME_BYTES, _GROUP_FRAME_BYTES = 160, 40
_MAX_BLOCKS = 200
_MAX_OPEN_FILES = 3
_MAX_OPEN_ENTRIES = 8
_BADGES = {"pass": "passes", "fail": "fails", "unreadable": "not checked"}


class _Group(NamedTuple):
    """Blocks of one kind in the report on a file."""

    heading: str
    wrapper: str
    blocks: list[Markup]
    total: int
    """How many there would be without a limit."""


class _FileSection(NamedTuple):
    is_passing: bool
    head: Markup
    groups: list[_Group]


def render(reports: Iterable[FileReport], style: Style) -> Iterator[str]:
    title, body = _content(reports, style)
    with open(os.path.join(os.path.dirname(__file__), "page.css"), encoding="ascii") as styles:
        yield f"{_HEAD}{element('title', title)}\n<style>\n{styles.read()}</style>\n{element('main', body)}\n"


def _content(reports: Iterable[FileReport], style: Style) -> tuple[str, Markup]:
    """Returns the page's title and its body."""
    closing, statuses, files = Closing(), Counter[str](), []
    reports = map(closing.noted, reports)
    first = list(islice(reports, _MAX_OPEN_FILES + 1))
    are_few = len(first) <= _MAX_OPEN_FILES
    for report in chain(first, reports):
        statuses[report.status] += 1
        if wording.is_worth_showing(report, style):
            groups = [group for group in _groups(report, style, with_tooltips=are_few) if group.total]
            files.append(_FileSection(not report.exit_code, _head(report), groups))
    title = wording.total(statuses, style.passed_over)
    header = [element("p", element("strong", "tosa-verify"), f" {__version__}"), element("h1", title)]
    if len(files) == statuses.total() == 1 and not style.passed_over:
        title = f"{os.path.basename(first[0].diagnosed_path)}: {_BADGES[first[0].status]}"
        header = [element("h1.name", element("strong", "tosa-verify"), f" {__version__}")]
    elif statuses:
        shares = (element(f"span.{x}", style=f"flex:{statuses[x]}") for x in _BADGES if statuses[x])
        header.append(element("div.shares", *shares))
    parts = element("header", *header), *_fitted(files, are_few), element("footer", *_closing(closing, style))
    # The other classes keep a notebook from taking the text between two dollar signs for a formula.
    return f"{title} - tosa-verify", element("div.tosa-verify.tex2jax_ignore.mathjax_ignore", *parts)


def _fitted(files: list[_FileSection], is_open: bool) -> Iterator[Markup]:
    """Yields the files, failing ones first. Where room is short, those get it, for the first blocks of each group."""
    files = sorted(files, key=lambda file: file.is_passing)
    framed = (file.head + " " * (_FILE_FRAME_BYTES + _GROUP_FRAME_BYTES * len(file.groups)) for file in files)
    heads = fitting({(n,): head for n, head in enumerate(framed)}, _MAX_FILES_BYTES * 2 // 3)
    blocks = {
        (files[n].is_passing, rank, n, g): block
        for (n,) in heads
        for g, group in enumerate(files[n].groups)
        for rank, block in enumerate(group.blocks)
    }
    kept = fitting(blocks, _MAX_FILES_BYTES - sum(map(len, heads.values())))
    for (n,) in heads:
        body, missing = [], 0
        for g, group in enumerate(files[n].groups):
            shown = [block for rank, block in enumerate(group.blocks) if (files[n].is_passing, rank, n, g) in kept]
            missing += group.total - len(shown)
            body += [group.heading and element("h3", group.heading), element(group.wrapper, *shown)] if shown else []
        body += [element("p.aside", wording.left_out(f"{missing:,} more"))] if missing else []
        yield Markup("\n")
        if body:
            yield element("details.file", element("summary", files[n].head), *body, open="" if is_open else None)
        else:
            yield element("div.file", element("div", files[n].head))
    if missing := len(files) - len(heads):
        yield element("p.aside", wording.left_out(plural(missing, "file")))


def _head(report: FileReport) -> Markup:
    verdict = wording.summary(report)
    if report.status == "unreadable":
        (found,) = report.diagnostics
        verdict = ": ".join(filter(None, (places.position(found.location), found.message)))
    badge = element("span.badge.fail", "not written") if report.withheld == "format" else _badge(report.status)
    return joined(badge, element("h2", prose(report.diagnosed_path)), element("span.verdict", prose(verdict)))


def _badge(status: str) -> Markup:
    return element(f"span.badge.{status}", _BADGES[status])


def _groups(report: FileReport, style: Style, with_tooltips: bool) -> Iterator[_Group]:
    def group(heading: str, wrapper: str, items: Sequence[_Item], block: Callable[[_Item], Markup]) -> _Group:
        return _Group(heading, wrapper, list(map(block, items[:_MAX_BLOCKS])), len(items))

    if report.status == "unreadable":
        return
    causes = sorted(wording.entries(report, style), key=wording.severity_rank)
    yield group("Findings", "div", list(enumerate(causes)), lambda each: _cause(*each))
    if summary := report.summary:
        by_label: dict[str, list[SummaryRow]] = {}
        for row in figures.rows(report, style):
            by_label.setdefault(row.label or next(reversed(by_label)), []).append(row)
        charted = [by_label.pop(label) for label in panels.CHARTED]
        yield group("Size", "div.panels", charted, lambda rows: panels.size_panel(report, summary, rows, with_tooltips))
        yield group("", "table", list(chain(*by_label.values())), _summary_row)
    yield group("Comparison", "div", report.comparisons, lambda each: panels.comparison_panel(each, with_tooltips))
    # A fix is located in the file that was read, which may not be the one in the heading.
    source = report.path if report.path != report.diagnosed_path else ""
    yield group("Fixes", "div", list(enumerate(wording.fix_entries(report, style))), lambda each: _fix(*each, source))
    members = sorted(report.members, key=lambda member: member.status == "pass")
    yield group("Graphs", "table", members if len(members) > 1 else (), _member_row)
    undecided = [f"undecided[{rule}]: {count}" for rule, count in report.undecided_rules if style.show_undecided]
    yield group("Notes", "ul", [*wording.own_notes(report), *undecided], lambda note: element("li", prose(note)))


def _cause(number: int, cause: Cause) -> Markup:
    lead, location = cause.lead, cause.lead.location
    code = joined(location.subject)
    if location.excerpt:
        line, start, length = location.excerpt
        line, end = line.replace("\t", " "), start + length
        code = joined(line[:start].lstrip(), element("mark", line[start:end]), line[end:])
    excerpt = code and element("pre", code), cause.label and element("p.label", cause.label)
    remarks = panels.definitions(wording.remarks(cause))
    head, headline = f"{lead.severity}[{lead.rule}]", wording.headline(lead.message, cause.occurrences)
    return _entry(number, lead.severity, head, headline, places.without_file(location), *excerpt, remarks)


def _fix(number: int, fix: wording.FixEntry, source: str) -> Markup:
    place = places.place(source, fix.fix.location) if source else places.without_file(fix.fix.location)
    return _entry(number, "pass", fix.head, fix.headline, place, panels.definitions(fix.remarks()))


def _entry(number: int, role: str, head: str, headline: str, place: str, *body: str | None) -> Markup:
    summary = element("code", head), " ", element("span.place", place), element("span.headline", prose(headline))
    if not any(body):
        return element(f"div.entry.{role}", element("div", *summary))
    is_open = number < _MAX_OPEN_ENTRIES
    return element(f"details.entry.{role}", element("summary", *summary), *body, open="" if is_open else None)


def _summary_row(row: SummaryRow) -> Markup:
    label = element("th", row.label, scope="row") if row.label else element("td")
    return element("tr", label, element("td.value", row.value), element("td", prose(row.detail)))


def _member_row(member: Member) -> Markup:
    name = element("th", member.name, scope="row")
    return element("tr.member", element("td", _badge(member.status)), name, element("td", member.target))


def _closing(closing: Closing, style: Style) -> Iterator[Markup]:
    yield from (element("p.aside", prose(note, 1000)) for note in closing.notes())
    if suggestion := closing.suggestion(style):
        promise, command = suggestion
        # A command that was cut short would be a wrong one.
        whole = prose(command, len(command))
        is_shown = len(whole) <= _MAX_COMMAND_BYTES
        yield element("p", promise)
        yield element("pre", whole) if is_shown else element("p.aside", "the long command that ends the text report.")

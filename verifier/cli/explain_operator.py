"""Prints what --explain shows for an operator: its merged definition, with the templates' and the user's rules."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Iterator, Sequence

from ..analysis.operator_view import ArgumentView, CheckView, FixView, OperatorView, operator_view
from ..reports.json import document, plain
from ..reports.style import Style, printable
from ..settings.selectors import OperatorEntry

_WIDTH = 120


def explain_operator(entry: OperatorEntry, format: str, style: Style) -> Iterator[str]:
    views = [operator_view(rule, entry.target) for rule in entry.rules]
    if format == "json":
        chosen = {"target": str(entry.target), "flags": entry.flags}
        yield from document("operators", [{**plain(view), **chosen} for view in views])
        return
    for index, view in enumerate(views):
        yield "\n" if index else ""
        yield from _text(view, entry, style)


def _text(view: OperatorView, entry: OperatorEntry, style: Style) -> Iterator[str]:
    selection = "".join(f", {name} = {value}" for name, value in view.matches.items())
    yield style.paint(printable(view.op + selection), "bold") + printable(f" ({entry.target})") + "\n"
    remarks = {
        view.summary: view.summary,
        f"The chosen target lacks it. It is shown for {entry.flags}.": entry.flags,
        f"It needs {view.needs}.": view.needs,
        "The target forbids it.": view.is_forbidden,
    }
    yield from (_wrapped(remark) for remark, applies in remarks.items() if applies)
    sections: dict[str, Iterable[str]] = {
        "Inputs": _arguments(view.inputs),
        "Attributes": _arguments(view.attributes),
        "Graphs": view.graphs,
        "Outputs": _arguments(view.outputs),
        "Types": _types(view),
        "Limits": _limits(view, entry),
        "Checks": [line for check in view.checks for line in _check(check)],
        "Output shapes, beside the sizes that are shared by name": _equations(view),
        "Fixes": [line for fix in view.fixes for line in _fix(fix)],
        "Names that a rule may use": aligned([(name.name, name.definition) for name in view.names]),
        "Files": view.files,
    }
    for title, lines in sections.items():
        if text := "".join(_wrapped(f"  {line}") for line in lines):
            yield f"\n{style.paint(title, 'bold')}\n{text}"


def _wrapped(line: str) -> str:
    hanging = " " * (len(line) - len(line.lstrip()) + 4)
    wrapper = textwrap.TextWrapper(_WIDTH, subsequent_indent=hanging, break_long_words=False, break_on_hyphens=False)
    return wrapper.fill(printable(line)) + "\n"


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """Returns the rows as lines, with their cells in columns."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def _arguments(arguments: Sequence[ArgumentView]) -> list[str]:
    return aligned([(argument.name, argument.type, "; ".join(argument.notes)) for argument in arguments])


def _types(view: OperatorView) -> Iterator[str]:
    for row in view.types:
        remark = "" if row.is_in_target else " (not in this target)"
        yield f"{row.choices_in_words()}: needs {row.needs}{remark}"


def _limits(view: OperatorView, entry: OperatorEntry) -> Iterator[str]:
    for name, quantities in view.limits.items():
        yield f"{name} = {entry.target.limits[name].value} bounds {', '.join(quantities)}"


def _check(check: CheckView) -> Iterator[str]:
    yield f"{check.id} ({', '.join(filter(None, [check.severity, check.clause]))}) at {check.source}"
    yield f"  {check.summary}"
    *guards, requirement = (f"  {key}: {text}" for key, text in check.conditions.items())
    yield from guards
    yield from (f"  let {name}: {text}" for name, text in check.let.items())
    yield requirement


def _equations(view: OperatorView) -> Iterator[str]:
    for equation, each, check in view.equations:
        yield f"{equation}{f' for each {each}' if each else ''} ({check})"


def _fix(fix: FixView) -> Iterator[str]:
    yield f"{', '.join(fix.rules) or 'without a finding'} ({fix.safety}) at {fix.source}"
    if fix.summary:
        yield f"  {fix.summary}"
    if fix.when:
        yield f"  when: {fix.when}"

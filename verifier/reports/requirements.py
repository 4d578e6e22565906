"""Renders --requirements."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ..results import FileReport
from ..results.least_targets import Operators, Requirements
from . import summary
from .json import document
from .style import Style, printable, shown_path

_MAX_OPERATORS_LISTED = 6


def render(answers: Iterable[Requirements | FileReport], format: str, style: Style) -> Iterator[str]:
    """Yields each file's least target. A FileReport stands for a file that could not be read."""
    if format == "json":
        yield from document("files", map(_as_json, answers), style.passed_over)
        return
    for answer in answers:
        yield from summary.file_lines(answer, style) if isinstance(answer, FileReport) else _as_text(answer, style)


def _as_text(answer: Requirements, style: Style) -> Iterator[str]:
    path = style.paint(shown_path(answer.path), "pass" if answer.flags else "error")
    yield f"{path}: {answer.flags or f'no target accepts it; TOSA {answer.spec} comes closest'}\n"
    names = [f"TOSA {part.name}" if part.kind == "spec" else f"{part.kind} {part.name}" for part in answer.parts]
    names = list(map(printable, names))
    for name, part in zip(names, answer.parts, strict=True):
        reason = f"for {_listed(part.operators)}" if part.operators else ""
        yield f"  {name:{max(map(len, names))}}  {reason}".rstrip() + "\n"
    if any(part.kind == "relaxation" for part in answer.parts):
        yield "  A relaxation is in no TOSA version, so the graph cannot be deployed as it is.\n"
    for rule, message, operators in answer.obstacles:
        yield f"  {style.paint(f'error[{rule}]', 'error')}: {printable(message)} ({_listed(operators)})\n"


def _listed(operators: Operators) -> str:
    words = [f"{count} {printable(name)}" for name, count in operators[:_MAX_OPERATORS_LISTED]]
    rest = sum(count for _, count in operators[_MAX_OPERATORS_LISTED:])
    return ", ".join(words) + (f" and {rest} more" if rest else "")


def _as_json(answer: Requirements | FileReport) -> object:
    if isinstance(answer, FileReport):
        obstacles = [{"rule": found.rule, "message": found.message, "operators": {}} for found in answer.diagnostics]
        empty: dict[str, object] = {"spec": None, "flags": None, "parts": []}
        return {"path": answer.path, "status": answer.status, **empty, "obstacles": obstacles}
    return {
        "path": answer.path,
        "status": "pass" if answer.flags else "fail",
        "spec": answer.spec,
        "flags": answer.flags,
        "parts": [{**part._asdict(), "operators": dict(part.operators)} for part in answer.parts],
        "obstacles": [{**found._asdict(), "operators": dict(found.operators)} for found in answer.obstacles],
    }

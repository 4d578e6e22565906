"""The phrases that several formats share. They are plain text, which each format escapes in its own way."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from ..results import Cause, FileReport, Fix, Location
from ..words import plural
from .style import Style


def entries(report: FileReport, style: Style) -> Sequence[Cause]:
    return [Cause(diagnostic, 1) for diagnostic in report.diagnostics] if style.show_all else report.causes


def place(path: str, location: Location) -> str:
    if location.line:
        return f"{path}:{location.line}:{location.column or 1}"
    return ": ".join(filter(None, (path, location.member, location.graph_path)))


def remarks(cause: Cause) -> Iterator[tuple[str, str]]:
    lead = cause.lead
    kinds = [("from", lead.location.source), *(("note", note) for note in cause.notes), ("help", lead.help)]
    return ((kind, text) for kind, text in kinds if text)


def paragraph(cause: Cause) -> list[str]:
    """A cause in full, for a service that shows the line itself. A binary has no line, so its operator is named."""
    location = cause.lead.location
    lines = [cause.lead.message]
    if location.graph_path and not location.line:
        lines.append(f"at {location.graph_path}: {location.subject}")
    return [*lines, *filter(None, [cause.label]), *(f"{kind}: {text}" for kind, text in remarks(cause))]


def fix_effects(fix: Fix) -> Iterator[str]:
    if fix.largest_absolute_change or fix.largest_relative_change:
        absolute, relative = fix.largest_absolute_change, fix.largest_relative_change
        yield f"constants changed by at most {absolute:.2g} ({relative:.2g} relative)"
    if fix.became_infinite:
        yield f"{plural(fix.became_infinite, 'value')} became infinite"
    if fix.became_zero:
        yield f"{plural(fix.became_zero, 'value')} became zero"
    if fix.signature:
        yield f"the signature changed: {fix.signature}"


def summary(report: FileReport) -> str:
    """What follows a file's name."""
    if report.status == "unreadable":
        return "could not be checked"
    counts = Counter(diagnostic.severity for diagnostic in report.diagnostics)
    causes = sum(cause.lead.severity == "error" for cause in report.causes)
    parts = [plural(counts["error"], "error") if causes else "passes"]
    if causes < counts["error"]:
        parts[0] += f" from {plural(causes, 'cause')}"
    parts += [plural(counts[severity], severity) for severity in ("warning", "note") if counts[severity]]
    parts += [f"{plural(report.undecided, 'check')} undecided"] if report.undecided else []
    parts += [f"{report.ignored} ignored"] if report.ignored else []
    parts += [f"{report.baselined} in the baseline"] if report.baselined else []
    return "; ".join([f"{', '.join(parts)} ({report.target})", *_fixing(report)])


def _fixing(report: FileReport) -> Iterator[str]:
    if count := len(report.fixes):
        yield f"{count} {'fix' if count == 1 else 'fixes'} {'made' if report.diff is None else 'shown, none written'}"
    # Beside a diff, what can be fixed has just been shown.
    kinds = Counter(cause.lead.fix for cause in report.causes if not report.diff)
    if kinds["safe"] and kinds["unsafe"]:
        yield f"{kinds['safe']} can be fixed with --fix, and {kinds['unsafe']} more with --unsafe-fixes"
    elif kinds["safe"]:
        yield f"{kinds['safe']} can be fixed with --fix"
    elif kinds["unsafe"]:
        yield f"{kinds['unsafe']} can be fixed with --fix --unsafe-fixes"


def total(statuses: Counter[str]) -> str:
    words = {"pass": "passed", "fail": "failed", "unreadable": "could not be checked"}
    counts = ", ".join(f"{statuses[status]} {word}" for status, word in words.items() if statuses[status])
    return f"{plural(statuses.total(), 'file')}: {counts or 'nothing to check'}"

"""The report as a person reads it: one entry for each cause, and a summary for each file."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from ..checks.findings import plural
from ..results import Cause, FileReport


def render(reports: Sequence[FileReport]) -> Iterator[str]:
    for report in reports:
        if report.status == "unreadable":
            (diagnostic,) = report.diagnostics
            yield f"error: {_place(report.path, report.causes[0])}: {diagnostic.message}\n"
            continue
        for cause in report.causes:
            yield "\n".join(_entry(report.path, cause)) + "\n\n"
        yield _summary(report) + "\n"


def _place(path: str, cause: Cause) -> str:
    location = cause.lead.location
    if location.line:
        return f"{path}:{location.line}:{location.column}"
    return f"{path}: {location.graph_path}" if location.graph_path else path


def _entry(path: str, cause: Cause) -> Iterator[str]:
    lead, location = cause.lead, cause.lead.location
    number = str(location.line or "")
    margin = " " * max(len(number), 2)
    yield f"{lead.severity}[{lead.rule}]: {lead.message}"
    yield f"{margin}--> {_place(path, cause)}"
    yield f"{margin} |"
    if excerpt := location.excerpt:
        yield f"{number:>{len(margin)}} | {excerpt.text}"
        yield f"{margin} | {' ' * excerpt.start}{'^' * excerpt.length} {cause.label}".rstrip()
    else:
        yield f"{margin} | {location.subject}"
        yield from [f"{margin} | {cause.label}"] if cause.label else ()
    remarks = [("from", location.source), *(("note", note) for note in cause.notes), ("help", lead.help)]
    yield from (f"{margin} = {kind}: {text}" for kind, text in remarks if text)


def _summary(report: FileReport) -> str:
    counts = Counter(diagnostic.severity for diagnostic in report.diagnostics)
    causes = sum(cause.lead.severity == "error" for cause in report.causes)
    parts = [plural(counts["error"], "error") if causes else "passes"]
    if causes < counts["error"]:
        parts[0] += f" from {plural(causes, 'cause')}"
    parts += [plural(counts[severity], severity) for severity in ("warning", "note") if counts[severity]]
    parts += [f"{plural(report.undecided, 'check')} undecided"] if report.undecided else []
    return f"{report.path}: {', '.join(parts)} ({report.target})"

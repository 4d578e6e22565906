"""The phrases that several formats share. They are plain text, which each format escapes in its own way."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, get_args

from ..results import Cause, FileReport, Fix, Location, Severity
from ..words import DETAILS_DIFFER, added_bytes, first_few, listed, plural
from .places import other_places, place_in_file, whereabouts
from .style import Style

_CONVERTED = (
    "this report is on the graph that tosa-converter-for-tflite makes of the model; "
    "Vela's own route for a .tflite has other limits"
)


def entries(report: FileReport, style: Style) -> Sequence[Cause]:
    return [Cause(diagnostic, 1) for diagnostic in report.diagnostics] if style.show_all else report.causes


class FixEntry(NamedTuple):
    """The same fix in one place or in many."""

    fix: Fix
    """The first, with the effects of them all."""
    places: Sequence[Location]
    notes: Sequence[str]
    verb: str

    @property
    def headline(self) -> str:
        return headline(self.fix.message, len(self.places))

    @property
    def head(self) -> str:
        return f"{self.verb}[{self.fix.kind}]"

    def remarks(self) -> Iterator[tuple[str, str]]:
        return _remarks(self.fix.location, self.places, len(self.places), self.notes)


def fix_entries(report: FileReport, style: Style) -> Iterator[FixEntry]:
    groups: dict[tuple[str | None, int], list[Fix]] = {}
    for number, fix in enumerate(report.fixes):
        groups.setdefault((fix.location.member, number if style.show_all else fix.group), []).append(fix)
    verb = "fixed" if report.are_fixes_written else "would fix"
    for fixes in groups.values():
        whole = fixes[0]._replace(
            largest_absolute_change=max(fix.largest_absolute_change for fix in fixes),
            largest_relative_change=max(fix.largest_relative_change for fix in fixes),
            became_infinite=sum(fix.became_infinite for fix in fixes),
            became_zero=sum(fix.became_zero for fix in fixes),
            added_operators=sum(fix.added_operators for fix in fixes),
            added_multiplications=sum(fix.added_multiplications for fix in fixes),
            added_weight_bytes=sum(fix.added_weight_bytes for fix in fixes),
            added_memory_bytes=max(fix.added_memory_bytes for fix in fixes),
        )
        notes = list(fix_effects(whole))
        if any(fix.message != whole.message for fix in fixes):
            notes.append(DETAILS_DIFFER)
        yield FixEntry(whole, [fix.location for fix in fixes], notes, verb)


def severity_rank(cause: Cause) -> int:
    """Returns a key that sorts errors first."""
    return get_args(Severity).index(cause.lead.severity)


def remarks(cause: Cause) -> Iterator[tuple[str, str]]:
    """Yields what there is to say besides the message, each with a word for its kind."""
    yield from _remarks(cause.lead.location, cause.places, cause.occurrences, cause.notes)
    if cause.lead.help:
        yield "help", cause.lead.help


def _remarks(
    first: Location, places: Sequence[Location], total: int, notes: Sequence[str]
) -> Iterator[tuple[str, str]]:
    yield from whereabouts(first)
    if total > 1:
        yield "also", other_places(places, total)
    yield from (("note", note) for note in notes)


def headline(message: str, occurrences: int) -> str:
    return f"{message} ({occurrences} places)" if occurrences > 1 else message


def paragraph(cause: Cause) -> list[str]:
    """Returns a cause's lines, for a service that shows the source itself. In a binary, its operator is named."""
    location = cause.lead.location
    lines = [headline(cause.lead.message, cause.occurrences)]
    if not location.line and (where := place_in_file(location)):
        lines.append(": ".join(filter(None, (f"at {where}", location.subject))))
    return [*lines, *filter(None, [cause.label]), *(f"{kind}: {text}" for kind, text in remarks(cause))]


def fix_effects(fix: Fix) -> Iterator[str]:
    if fix.largest_absolute_change or fix.largest_relative_change:
        absolute, relative = fix.largest_absolute_change, fix.largest_relative_change
        yield f"constants changed by at most {absolute:.2g} ({relative:.2g} relative)"
    if fix.became_infinite:
        yield f"{plural(fix.became_infinite, 'value')} became infinite"
    if fix.became_zero:
        yield f"{plural(fix.became_zero, 'value')} became zero"
    added = (fix.added_operators, "operator"), (fix.added_multiplications, "multiplication")
    counts = [plural(count, noun) for count, noun in added if count > 0]
    if costs := counts + added_bytes(fix.added_weight_bytes, fix.added_memory_bytes):
        yield f"it adds {listed(costs)}"
    if fix.signature:
        yield f"the signature changed: {fix.signature}"


def own_notes(report: FileReport) -> Iterator[str]:
    """Yields which graph was checked, and why something was not fixed."""
    if report.is_converted:
        yield _CONVERTED
    yield from report.fix_notes


def notes(report: FileReport) -> Iterator[str]:
    """Yields a file's own notes, and the figures of each comparison."""
    yield from own_notes(report)
    for comparison in report.comparisons:
        from . import comparisons

        yield from comparisons.notes(comparison)


def summary(report: FileReport) -> str:
    """Returns the verdict on a file, as it follows the file's name."""
    if report.status == "unreadable":
        return "could not be checked"
    counts = Counter(diagnostic.severity for diagnostic in report.diagnostics)
    causes = sum(cause.lead.severity == "error" for cause in report.causes)
    parts = [plural(counts["error"], "error") if counts["error"] else "passes"]
    if 0 < causes < counts["error"]:
        parts[0] += f" from {plural(causes, 'cause')}"
    parts += [plural(counts[severity], severity) for severity in ("warning", "note") if counts[severity]]
    parts += [f"{plural(report.undecided, 'check')} undecided"] if report.undecided else []
    parts += [f"{report.ignored} ignored"] if report.ignored else []
    parts += [f"{report.baselined} in the baseline"] if report.baselined else []
    if report.withheld and report.fixes:
        parts[0] += " after the fixes"
    return "; ".join(
        [
            f"{', '.join(parts)} ({report.target})",
            *(["converted from TFLite"] if report.is_converted else []),
            *_members(report),
            *_running(report),
            *_fixing(report),
            *_writing(report),
        ]
    )


def _members(report: FileReport) -> Iterator[str]:
    if len(report.members) < 2:
        return
    failing = [member.name for member in report.members if member.status != "pass"]
    if not failing:
        yield f"{len(report.members)} graphs"
        return
    names = first_few(failing, len(failing))
    yield f"{len(failing)} of {len(report.members)} graphs failed ({names})"


def _running(report: FileReport) -> Iterator[str]:
    if report.compared_outputs is not None:
        compared = f", with {plural(report.compared_outputs, 'output')} compared" if report.compared_outputs else ""
        yield "run on random inputs" if report.has_random_inputs else f"run on the inputs{compared}"
    yield from dict.fromkeys(f"compared with {each.file}" for each in report.comparisons if each.file)


def _fixing(report: FileReport) -> Iterator[str]:
    if count := len(report.fixes):
        safety = Counter(fix.kind for fix in report.fixes)
        done = "made" if report.are_fixes_written else "shown, none written"
        yield f"{count} {'fix' if count == 1 else 'fixes'} {done} ({safety['safe']} safe, {safety['unsafe']} unsafe)"
    # A diff has already shown what can be fixed.
    fixable = [each for each in report.diagnostics if each.fix != "none" and not report.diff]
    # Errors are counted as the closing command counts them. Where none has a fix, the next severity is.
    severity = min((each.severity for each in fixable), key=get_args(Severity).index, default="error")
    kinds = Counter(each.fix for each in fixable if each.severity == severity)
    if kinds["safe"]:
        more = f", and {kinds['unsafe']} more with --unsafe-fixes" if kinds["unsafe"] else ""
        yield f"{plural(kinds['safe'], severity)} can be fixed with {report.fix_flag}{more}"
    elif kinds["unsafe"]:
        yield f"{plural(kinds['unsafe'], severity)} can be fixed with {report.fix_flag} --unsafe-fixes"


def _writing(report: FileReport) -> Iterator[str]:
    if report.withheld:
        yield withholding(report)
    elif report.output:
        yield f"written from {report.path}"


def withholding(report: FileReport) -> str:
    """Says which file was not written, and why."""
    reason = "errors remain" if report.withheld == "errors" else "the format cannot hold the graph"
    return f"{report.output or 'the fixed graph'} was not written, since {reason}"


def is_worth_showing(report: FileReport, style: Style) -> bool:
    return bool(report.diagnostics or report.fixes or report.summary or not style.quiet)


def left_out(what: str) -> str:
    return f"Left out: {what}. The text and JSON reports have them all."


def total(statuses: Counter[str], passed_over: Mapping[str, str]) -> str:
    words = {"pass": "passed", "fail": "failed", "unreadable": "could not be checked"}
    counts = [f"{statuses[status]} {word}" for status, word in words.items() if statuses[status]]
    counts += [f"{count} skipped ({reason})" for reason, count in Counter(passed_over.values()).items()]
    return f"{plural(statuses.total() + len(passed_over), 'file')}: {', '.join(counts) or 'nothing to check'}"

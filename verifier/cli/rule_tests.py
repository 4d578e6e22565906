"""Runs --test-rules and prints its results."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Iterator, Sequence

from ..errors import UsageError
from ..reports.style import Style, printable
from ..rule_tests import RuleTestResult, run_tests
from ..rulebook.profiles import TargetOptions
from .terminal import write

_COLOURS = {"pass": "pass", "fail": "error", "untested": "warning"}


def run(paths: Sequence[str], options: TargetOptions, style: Style) -> int:
    """Tests each path's rules and fixes, and returns the exit code."""
    outcomes = [outcome for path in paths for outcome in run_tests(path, options)]
    if not outcomes:
        raise UsageError(f"no check or fix is declared in {', '.join(paths)}")
    write(sys.stdout, _lines(outcomes, style))
    return int(any(outcome.status == "fail" for outcome in outcomes))


def _lines(outcomes: Sequence[RuleTestResult], style: Style) -> Iterator[str]:
    for outcome in outcomes:
        if outcome.status == "fail" or not style.quiet:
            status = style.paint(outcome.status, _COLOURS[outcome.status])
            yield f"{printable(str(outcome.origin))}: {status}: {printable(f'{outcome.subject}: {outcome.message}')}\n"
        if outcome.status == "fail":
            yield from (f"    {printable(line)}\n" for line in outcome.graph.splitlines())
    counts = Counter(outcome.status for outcome in outcomes)
    yield f"{counts['pass']} passed, {counts['fail']} failed, {counts['untested']} untested\n"

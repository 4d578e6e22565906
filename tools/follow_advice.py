"""Follows every flag that a report suggests, on the failing graphs of labelled sets, and fails if the finding stays.

Usage: python -m tools.follow_advice [--sample N] FOLDER...

Each folder has an expected.jsonl, whose lines give a `file`, its `args`, and the verdict to `expect`.
"""

from __future__ import annotations

import argparse
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from tools.labelled_sets import labels_of, parse_flags, resolver_for, sampled
from tosa_verify import pipeline
from tosa_verify.analysis.input_shapes import parse_input_shape
from tosa_verify.results import Diagnostic, FileReport

_FLAG = r"--(?:profile|extension|level|spec|input-shape) [^\s,;]*[^\s,;.]"
# Flags that stand together are followed together. Those that go with --fix are the fixes' own business.
_SUGGESTION = re.compile(rf"({_FLAG}(?: {_FLAG})*)( --fix)?")

Verify = Callable[[str], FileReport]
"""Checks one graph, with these flags added to its own."""


def followed(report: FileReport, verify_with: Verify) -> Iterator[tuple[str, str | None]]:
    """Yields each suggestion in a report, with what is wrong with it or None."""
    by_flags: dict[str, list[Diagnostic]] = {}
    for diagnostic in report.diagnostics:
        for flags, with_fix in _SUGGESTION.findall(diagnostic.help or ""):
            # Where no sizes were found to suit the graph, the user is asked for them.
            if not with_fix and not flags.endswith("=SIZES"):
                by_flags.setdefault(flags, []).append(diagnostic)
    for flags, diagnostics in by_flags.items():
        after = verify_with(flags)
        remaining = set(map(_identity, after.diagnostics))
        stayed = next((each for each in diagnostics if _identity(each) in remaining), None)
        if after.status == "unreadable":
            yield flags, f"{flags} gives: {after.diagnostics[0].message}"
        else:
            yield flags, f"{flags} leaves {stayed.rule}: {stayed.message}" if stayed else None


def _identity(diagnostic: Diagnostic) -> tuple[object, ...]:
    """The end of a limit's message names the level, so only its start tells findings apart."""
    location = diagnostic.location
    return diagnostic.rule, diagnostic.message.partition(", but")[0], location.member, location.graph_path


def _verify(path: Path, arguments: list[str]) -> FileReport:
    shapes = [parse_input_shape(text) for text in parse_flags(arguments).input_shape]
    return pipeline.verify(pipeline.Job(path.name, str(path), resolver_for(arguments), input_shapes=shapes))


def _followed_on(path: Path, arguments: list[str]) -> Iterator[tuple[str, str | None]]:
    return followed(_verify(path, arguments), lambda flags: _verify(path, [*arguments, *flags.split()]))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--sample", type=int, help="the most graphs to take from each folder")
    given = parser.parse_args()
    graph_count = suggestions = wrong = 0
    for folder in given.folders:
        failing = [(label.path, label.args) for label in labels_of(folder) if not label.passes]
        for path, arguments in sampled(failing, given.sample, seed=0):
            graph_count += 1
            for _, fault in _followed_on(path, arguments):
                suggestions += 1
                if fault:
                    wrong += 1
                    print(f"{path.name} {' '.join(arguments)}: {fault}")
    print(f"{suggestions - wrong} of {suggestions} suggestions held, on {graph_count} failing graphs")
    return 1 if wrong or not suggestions else 0


if __name__ == "__main__":
    sys.exit(main())

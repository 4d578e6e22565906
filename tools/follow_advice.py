"""Follows every flag that a report suggests, on the failing graphs of labelled sets, and fails if the finding stays.

Usage: python tools/follow_advice.py [--sample N] FOLDER...

Each folder has an expected.jsonl, whose lines give a `file`, its `args`, and the verdict to `expect`.
"""

from __future__ import annotations

import argparse
import json
import random
import re
import sys
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from tosa_verify import pipeline
from tosa_verify.analysis.input_shapes import parse_input_shape
from tosa_verify.results import Diagnostic, FileReport
from tosa_verify.rulebook.profiles import TargetOptions, TargetResolver

_FLAG = r"--(?:profile|extension|level|spec|input-shape) [^\s,;]*[^\s,;.]"
# Flags that stand together are followed together. Those that go with --fix are the fixes' own business.
_SUGGESTION = re.compile(rf"({_FLAG}(?: {_FLAG})*)( --fix)?")
_OPTIONS = argparse.ArgumentParser(allow_abbrev=False)
for _repeatable in ("--profile", "--extension", "--rules", "--input-shape"):
    _OPTIONS.add_argument(_repeatable, action="append", default=[])
_OPTIONS.add_argument("--level")
_OPTIONS.add_argument("--spec")
_resolver = cache(TargetResolver)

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
    given, _ = _OPTIONS.parse_known_args(arguments)
    extensions = tuple(name for listed in given.extension for name in listed.split(","))
    options = TargetOptions(tuple(given.profile), extensions, given.level, given.spec, tuple(given.rules))
    shapes = [parse_input_shape(text) for text in given.input_shape]
    return pipeline.verify(pipeline.Job(path.name, str(path), _resolver(options), input_shapes=shapes))


def _failing_graphs(folder: Path) -> Iterator[tuple[Path, list[str]]]:
    for line in (folder / "expected.jsonl").read_text("utf-8").splitlines():
        case = json.loads(line)
        if case["expect"] != "pass":
            yield folder / case["file"], [str(folder / a) if (folder / a).is_file() else a for a in case["args"]]


def _followed_on(path: Path, arguments: list[str]) -> Iterator[tuple[str, str | None]]:
    return followed(_verify(path, arguments), lambda flags: _verify(path, [*arguments, *flags.split()]))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--sample", type=int, help="the most graphs to take from each folder")
    given = parser.parse_args()
    graph_count = suggestions = wrong = 0
    for folder in given.folders:
        graphs = list(_failing_graphs(folder))
        for path, arguments in random.Random(0).sample(graphs, min(given.sample or len(graphs), len(graphs))):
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

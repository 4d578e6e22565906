"""What a fuzzer runs: an input from bytes to rendered reports, and to a fixed graph in each format.

Any exception that leaves this module is a fault.
"""

from __future__ import annotations

import io
import json
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from tosa_verify import formats, pipeline, repairing
from tosa_verify.api import render
from tosa_verify.errors import UnreadableError, UsageError
from tosa_verify.formats.io.content import Content
from tosa_verify.results import FileReport
from tosa_verify.rulebook.profile_files import shipped_profiles
from tosa_verify.rulebook.profiles import DEFAULT_PROFILE, TargetOptions, TargetResolver
from tosa_verify.rulebook.specification import version_names

_MOST_CHUNKS = 64
_BETWEEN_RULES_AND_GRAPH = b"\n===\n"


class Case(NamedTuple):
    """As bytes, a case is the number of its target and then its content."""

    target: int
    content: bytes

    @staticmethod
    def from_bytes(data: bytes) -> Case:
        return Case(data[0] % len(targets()) if data else 0, data[1:])

    def __bytes__(self) -> bytes:
        return bytes([self.target]) + self.content


@cache
def targets() -> list[TargetOptions]:
    """Returns every shipped profile, under each version that has it and under the file's own."""
    found = []
    for name, profile in shipped_profiles().items():
        for version in [None] if "spec" in profile else [None, *version_names()]:
            options = TargetOptions((name,), spec=version)
            with suppress(UsageError):
                _selection(options)
                found.append(options)
    return found


def default_target() -> int:
    return targets().index(TargetOptions((DEFAULT_PROFILE,)))


def widest_target(version: str | None) -> int:
    """Returns the target under which a graph reaches the most checks."""
    return targets().index(TargetOptions(("dialect",), spec=version))


@cache
def _selection(options: TargetOptions) -> TargetResolver:
    return TargetResolver(options)


def check_graph(case: Case) -> None:
    """Checks, fixes and converts a graph. Even a UsageError is a fault: a shipped rule could not be evaluated."""
    job = pipeline.Job("graph", case.content, _selection(targets()[case.target]))
    report = _verify_and_render(case.content, job.resolver)
    if report.status != "unreadable":
        keep_promises(job, report)
        for name in formats.WRITABLE:
            _write_and_read_back(job, name)


def keep_promises(job: pipeline.Job, report: FileReport) -> None:
    """Runs the closing command, and the safe fixes in place. To refuse them, or to mend fewer errors, is a fault."""
    if not (remedy := report.remedy):
        return
    runs: list[tuple[pipeline.Job, str | None, bool, int]]
    runs = [(job.with_flags(remedy.flags), remedy.format, remedy.is_unsafe, remedy.errors)]
    runs += [(job, None, False, remedy.safe_errors)] if remedy.can_be_in_place else []
    for each, emit, unsafe, promised in runs:
        fixed = _write_and_read_back(each, emit, unsafe) if promised else None
        if fixed and fixed.withheld:
            raise AssertionError(f"a fix is offered, and then withheld for the {fixed.withheld}")
        if fixed and (mended := _errors(report) - _errors(fixed)) < promised:
            raise AssertionError(f"{promised} errors are promised with unsafe={unsafe}, and {mended} mended")


def _errors(report: FileReport) -> int:
    return sum(diagnostic.severity == "error" for diagnostic in report.diagnostics)


def _write_and_read_back(job: pipeline.Job, emit: str | None, unsafe: bool = True) -> FileReport | None:
    """Fixes and writes a graph. What a format cannot hold is a finding, so an UnwritableError is a fault."""
    report = None
    chunks: list[bytes] = []

    def keep(written: Iterable[bytes]) -> None:
        """A splat may be written out to gigabytes, which the pipeline has read back by itself."""
        first = list(islice(written, _MOST_CHUNKS))
        chunks.extend(first if len(first) < _MOST_CHUNKS else ())

    # Weights are read only now, and may turn out to be damaged.
    with suppress(UnreadableError):
        report = repairing.fix_file(job, keep, unsafe=unsafe, emit=emit, despite_errors=True)
    if report and chunks:
        render([report]).encode()
        formats.read(Content(io.BytesIO(b"".join(chunks))))
    return report


def join_rules_and_graph(rules: bytes, graph: bytes) -> bytes:
    return rules + _BETWEEN_RULES_AND_GRAPH + graph


def split_rules_and_graph(content: bytes) -> tuple[bytes, bytes]:
    rules, _, graph = content.partition(_BETWEEN_RULES_AND_GRAPH)
    return rules, graph


def check_rules(case: Case, folder: Path) -> None:
    """Loads a user's file, as rules if it names an operator and else as a profile, and checks a graph with it."""
    rules, graph = split_rules_and_graph(case.content)
    path = folder / "user.yaml"
    path.write_bytes(rules)
    options = targets()[case.target]
    is_rule_file = b"\nop:" in rules
    with suppress(UsageError):
        options = options._replace(rules=(str(path),)) if is_rule_file else options._replace(profiles=(str(path),))
        _verify_and_render(graph, TargetResolver(options))


def _verify_and_render(graph: bytes, selection: TargetResolver) -> FileReport:
    reports = [pipeline.verify(pipeline.Job("graph", graph, selection))]
    render(reports).encode()
    json.loads(render(reports, "json"))
    return reports[0]

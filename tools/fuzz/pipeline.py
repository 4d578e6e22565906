"""What a fuzzer runs: an input from bytes to rendered reports. Any exception that leaves this module is a fault."""

from __future__ import annotations

import json
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tosa_verify import pipeline
from tosa_verify.api import render
from tosa_verify.errors import UsageError
from tosa_verify.rulebook.profile_files import shipped_profiles
from tosa_verify.rulebook.profiles import DEFAULT_PROFILE, TargetOptions, TargetResolver
from tosa_verify.rulebook.specification import version_names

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
    """Every shipped profile, under each version that has it and under the file's own."""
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
    """The one under which a graph reaches the most checks."""
    return targets().index(TargetOptions(("dialect",), spec=version))


@cache
def _selection(options: TargetOptions) -> TargetResolver:
    return TargetResolver(options)


def check_graph(case: Case) -> None:
    """Even a UsageError is a fault here: it means that a shipped rule could not be evaluated."""
    _verify_and_render(case.content, _selection(targets()[case.target]))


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


def _verify_and_render(graph: bytes, selection: TargetResolver) -> None:
    reports = [pipeline.verify(pipeline.Job("graph", graph, selection))]
    render(reports).encode()
    json.loads(render(reports, "json"))

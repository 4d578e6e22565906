"""Disables each rule in turn, and fails unless a test that names the rule notices.

    python tools/disable_each_rule.py

A rule is disabled by dropping what it finds, from outside the product and only under the version or the device profile
in question. A test counts if it passes with the rule and fails without it.
"""

from __future__ import annotations

import sys
from collections.abc import Generator, Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import pytest

from tosa_verify import pipeline
from tosa_verify.checks.checker import check
from tosa_verify.diagnostics.findings import Checked
from tosa_verify.diagnostics.policy import UNREADABLE
from tosa_verify.graph.model import Graph
from tosa_verify.results import FileReport
from tosa_verify.rulebook.profiles import TargetOptions, TargetResolver, shipped_profiles
from tosa_verify.rulebook.specification import version_names
from tosa_verify.rulebook.target import Target

TESTS = Path(__file__).resolve().parent.parent / "tests"


class Candidate(NamedTuple):
    rule: str
    version: str | None = None
    """None for a rule that is the same under every version."""
    profile: str | None = None

    def __str__(self) -> str:
        return f"{self.rule} ({self.profile or self.version or 'every version'})"

    def applies_to(self, target: Target) -> bool:
        return self.version in (None, target.spec.version) and (self.profile is None or self.profile in target.name)


def candidates() -> Iterator[Candidate]:
    standard = {
        version: TargetResolver(TargetOptions(spec=version)).target(version).rules() for version in version_names()
    }
    found = (
        Candidate(rule.id, version if rule.operator else None)
        for version, rules in standard.items()
        for rule in rules.values()
    )
    yield from dict.fromkeys(found)
    for name, profile in shipped_profiles().items():
        selection = TargetResolver(TargetOptions(profiles=(name,)))
        version = profile.get("spec") or selection.fallback_version()
        yield from (
            Candidate(rule, version, name) for rule in selection.target(version).rules().keys() - standard[version]
        )


def disabled(candidate: Candidate) -> AbstractContextManager[object]:
    if candidate.rule == UNREADABLE:
        return mock.patch.object(pipeline, "unreadable", lambda path, error: FileReport(path, "pass"))

    def check_without_rule(graph: Graph, target: Target) -> Checked:
        checked = check(graph, target)
        if candidate.applies_to(target):
            checked.findings[:] = [found for found in checked.findings if found.violation.rule.id != candidate.rule]
        return checked

    return mock.patch.object(pipeline, "check", check_without_rule)


class Plugin:
    """Takes over pytest's loop, to run each test as often as it is needed."""

    def __init__(self) -> None:
        self.noticed: list[Candidate] = []
        self.unnoticed: list[Candidate] = []
        self._passed = False

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self) -> Generator[None, None, None]:
        try:
            yield
        except AssertionError:
            # Failures are expected here, and describing each would take most of the time.
            return
        self._passed = True

    def _passes(self, item: pytest.Item) -> bool:
        self._passed = False
        item.ihook.pytest_runtest_protocol(item=item, nextitem=None)
        return self._passed

    def _notices(self, item: pytest.Item, candidate: Candidate) -> bool:
        with disabled(candidate):
            if self._passes(item):
                return False
        return self._passes(item)

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        by_word: dict[str, list[pytest.Item]] = {}
        for item in session.items:
            for word in item.name.partition("[")[2].removesuffix("]").split():
                by_word.setdefault(word, []).append(item)
        for candidate in candidates():
            scope = candidate.profile or candidate.version or ""
            likeliest_first = sorted(by_word.get(candidate.rule, ()), key=lambda item: scope not in item.name)
            is_noticed = any(self._notices(item, candidate) for item in likeliest_first)
            (self.noticed if is_noticed else self.unnoticed).append(candidate)
        return True


def main() -> int:
    plugin = Plugin()
    pytest.main([str(TESTS), "-p", "no:terminal", "-p", "no:cacheprovider", "--assert=plain"], plugins=[plugin])
    for candidate in plugin.unnoticed:
        print(f"no test notices that {candidate} is disabled")
    total = len(plugin.noticed) + len(plugin.unnoticed)
    print(f"{len(plugin.noticed)} of {total} rules make a test fail when they are disabled")
    return 0 if plugin.noticed and not plugin.unnoticed else 1


if __name__ == "__main__":
    sys.exit(main())

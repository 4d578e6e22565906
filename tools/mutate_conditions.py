"""Mutates every condition of the shipped rules and profiles, and fails unless the rules' examples notice.

The conditions are each check's `require`, `when` and `each`, the `limits`, and the `let`s that these rest on. A mutant
is caught if a failing example loses its rule's finding, or a passing one has a finding or, with static sizes, leaves
its rule undecided. Mutants that no example could tell apart are listed in equivalent_mutants/*.yaml, as `file:
{reason: [mutant, ...]}`.

Run it as `python -m tools.mutate_conditions [PATH...]`.
"""

from __future__ import annotations

import argparse
import io
import json
import re
import shlex
import sys
import tempfile
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from unittest import mock

import yaml

from tools.condition_mutants import mutants
from tosa_verify import formats
from tosa_verify.analysis.versions import version_of
from tosa_verify.checks import tensors
from tosa_verify.checks.checker import Checker
from tosa_verify.checks.transposes import CANCELLING
from tosa_verify.errors import UsageError
from tosa_verify.examples import Example, all_examples, operator_example
from tosa_verify.formats.io.content import Content
from tosa_verify.graph.model import Graph
from tosa_verify.rulebook import catalog
from tosa_verify.rulebook.definitions import compile_value, expressions_in
from tosa_verify.rulebook.documents import repository_path
from tosa_verify.rulebook.language.expressions import Expression, Scope
from tosa_verify.rulebook.language.names import Evaluate, Origin, scope_key
from tosa_verify.rulebook.profile_files import shipped_profiles
from tosa_verify.rulebook.profiles import TargetOptions, TargetResolver
from tosa_verify.rulebook.rules import Check, Limits
from tosa_verify.rulebook.specification import version_names, versions_file
from tosa_verify.rulebook.target import Target

EQUIVALENTS = Path(__file__).with_name("equivalent_mutants")

Key = tuple[Origin, str]
"""An expression's origin and text. A template's expressions have the same keys in every operator that extends it."""


class Condition(NamedTuple):
    expression: Expression
    owner: str
    """The check, `let` or limit that it belongs to."""
    role: str

    @property
    def file(self) -> str:
        return repository_path(self.expression.origin.path)

    @property
    def key(self) -> Key:
        return self.expression.origin, self.expression.text

    def rewritten(self, text: str) -> Expression:
        return Expression(text, self.expression._names, self.expression.origin)


class Trial(NamedTuple):
    graph: Graph
    target: Target
    broken_rule: str | None
    decided_rules: Collection[str]
    infers_sizes: bool = True

    def holds(self) -> bool:
        # A type's verdict is kept for the whole process, and would hide a mutant.
        tensors._outcome.cache_clear()
        try:
            checker = Checker(self.target)
            checked = checker.check(self.graph) if self.infers_sizes else checker._check_as_written(self.graph)
        except UsageError:
            return False
        # The examples of a TRANSPOSE beside another may well cancel.
        found = {finding.violation.rule.id for finding in checked.findings} - {CANCELLING}
        if self.broken_rule:
            return self.broken_rule in found
        return not found and checked.undecided.keys().isdisjoint(self.decided_rules)


@cache
def resolver_for(flags: str) -> TargetResolver:
    given = defaultdict(list)
    words = shlex.split(flags)
    for flag, value in zip(words[::2], words[1::2], strict=True):
        given[flag].append(value)
    level, spec = ([None, *given[flag]][-1] for flag in ("--level", "--spec"))
    return TargetResolver(TargetOptions(tuple(given["--profile"]), tuple(given["--extension"]), level, spec, ()))


def shipped_targets() -> Iterator[tuple[str, Target, set[str]]]:
    """Yields the flags of each version and profile, its target, and the rules whose examples belong elsewhere."""
    for version in version_names():
        elsewhere = set() if version == versions_file()["default"] else set(catalog.general_rules())
        yield f"--spec {version}", resolver_for("").target(version), elsewhere
    for name in shipped_profiles():
        resolver = resolver_for(f"--profile {name}")
        version = resolver.version or resolver.fallback_version()
        standard = set(resolver_for("").target(version).rules())
        yield f"--spec {version} --profile {name}", resolver.target(version), standard


def conditions_of(target: Target) -> Iterator[Condition]:
    tensor_checks = [*target.tensor_checks, *catalog.tensor_checks(target.spec, "quant")]
    yield from _conditions(tensor_checks, target.tensor_limits, {})
    for rule in target.operator_rules():
        yield from _conditions(rule.checks, rule.limits, rule.definitions)


def _conditions(checks: Sequence[Check], limits: Limits, lets: Mapping[str, Evaluate]) -> Iterator[Condition]:
    unused = dict(lets)
    for name, quantity in limits:
        yield from _with_lets(Condition(quantity, name, "limits"), unused, {})
    for each in checks:
        own = each.rule.definition.table("let")
        unused_own = {name: compile_value(own, name, each.require._names) for name in own}
        parts = {"when": each.when, "each": each.each.items if each.each else None, "require": each.require}
        for role, part in parts.items():
            if part:
                yield from _with_lets(Condition(part, each.rule.definition["id"], role), unused, unused_own)


def _with_lets(condition: Condition, unused: dict[str, Evaluate], own: dict[str, Evaluate]) -> Iterator[Condition]:
    """Yields a condition, then the operator's and the check's `let`s that it rests on, taking them off their tables."""
    yield condition
    for name in re.findall(r"(?<![.'\w])\w+", condition.expression.text):
        namespaces = range(condition.expression.origin.namespace + 1)
        definitions = [own.pop(name, None), *(unused.pop(scope_key(name, each), None) for each in namespaces)]
        for definition in filter(None, definitions):
            for expression in expressions_in(definition):
                yield from _with_lets(Condition(expression, name, "let"), unused, own)


def all_trials(folder: Path) -> Iterator[Trial]:
    seen = set()
    for flags, target, elsewhere in shipped_targets():
        for rule in target.rules().values():
            has_condition = "require" in rule.definition or rule.id.startswith("level/")
            if rule.id in elsewhere or not has_condition or "budget" in rule.definition:
                continue
            passing, failing = all_examples(rule, target)
            for examples, broken_rule in ((failing, rule.id), (passing, None)):
                for example in examples:
                    if (key := (flags, repr(example), rule.id, broken_rule)) not in seen:
                        seen.add(key)
                        graph, own_target = _loaded(example, flags, folder / f"{len(seen)}.yaml")
                        trial = Trial(graph, own_target, broken_rule, [rule.id] if example.is_static else [])
                        yield trial
                        # Inference fills in sizes that the example leaves open on purpose.
                        if not example.is_static and (as_written := trial._replace(infers_sizes=False)).holds():
                            yield as_written
    for version in version_names():
        for operator in resolver_for("").target(version).operator_rules():
            example = operator_example(operator)
            graph, own_target = _loaded(example, f"--spec {version}", folder / f"{version}-{operator.name}.yaml")
            yield Trial(graph, own_target, None, [each.rule.id for each in operator.checks])


def _loaded(example: Example, flags: str, profile: Path) -> tuple[Graph, Target]:
    flags = f"{flags} {example.flags}"
    if example.profile:
        profile.write_text(json.dumps({"format": 1, "extends": "main", **example.profile}))
        flags += f" --profile {shlex.quote(str(profile))}"
    [graph] = formats.read(Content(io.BytesIO(example.graph.encode()))).graphs
    return graph, resolver_for(flags).target(version_of(graph, resolver_for(flags)))


class Substitution:
    """Stands between every expression and its value, to note which are evaluated and to put a mutant in one's place."""

    def __init__(self) -> None:
        self.evaluated: set[Key] = set()
        self.mutant: dict[Key, Expression] = {}

    def installed(self) -> AbstractContextManager[object]:
        evaluate = Expression.__call__

        def call(expression: Expression, scope: Scope) -> Any:
            key = expression.origin, expression.text
            self.evaluated.add(key)
            return evaluate(self.mutant.get(key, expression), scope)

        return mock.patch.object(Expression, "__call__", call)


def run_mutants(conditions: Sequence[Condition], trials: Sequence[Trial]) -> Iterator[tuple[str, str, bool]]:
    """Yields each mutant's file and name, and whether it is caught."""
    substitution = Substitution()
    reaching: dict[Key, list[Trial]] = defaultdict(list)
    with substitution.installed():
        for trial in trials:
            substitution.evaluated.clear()
            if not trial.holds():
                sys.exit(f"an example of {trial.broken_rule or 'a valid graph'} is wrong unmutated; run tests/rules")
            for key in substitution.evaluated:
                reaching[key].append(trial)
        for condition in conditions:
            candidates = reaching[condition.key]
            for mutant in mutants(condition.expression.text, condition.role):
                substitution.mutant = {condition.key: condition.rewritten(mutant.text)}
                catcher = next((index for index, trial in enumerate(candidates) if not trial.holds()), None)
                if catcher is not None:
                    # It is likely to catch the next mutant too.
                    candidates.insert(0, candidates.pop(catcher))
                yield condition.file, f"{condition.owner} {condition.role}, {mutant.edit}", catcher is not None


def equivalents() -> set[tuple[str, str]]:
    listed = set()
    for path in EQUIVALENTS.glob("*.yaml"):
        for file, by_reason in yaml.safe_load(path.read_text("utf-8")).items():
            listed |= {(file, name) for names in by_reason.values() for name in names}
    return listed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", default=[""], help="only the files that start so, as rules/ or profiles/")
    paths = tuple(parser.parse_args().paths)
    by_key = {condition.key: condition for _, target, _ in shipped_targets() for condition in conditions_of(target)}
    conditions = [by_key[key] for key in sorted(by_key) if by_key[key].file.startswith(paths)]
    if not conditions:
        parser.error(f"no condition is in {' or '.join(paths)}")
    # The interpreter would decide what a mutant leaves undecided on constants, and so hide it.
    with tempfile.TemporaryDirectory() as folder, mock.patch("tosa_verify.checks.checker.decide_on_constants"):
        results = list(run_mutants(conditions, list(all_trials(Path(folder)))))
    survivors = [(file, name) for file, name, is_caught in results if not is_caught]
    listed = {(file, name) for file, name in equivalents() if file.startswith(paths)}
    for file, name in survivors:
        print(f"{'equivalent' if (file, name) in listed else 'SURVIVED'} {file}: {name}")
    for file, name in sorted(listed.difference(survivors)):
        print(f"STALE {file}: {name}")
    caught, unexplained = len(results) - len(survivors), sum(survivor not in listed for survivor in survivors)
    print(f"{caught} of {len(results)} mutants caught ({caught / len(results):.1%}); {unexplained} unexplained")
    return 0 if listed == set(survivors) else 1


if __name__ == "__main__":
    sys.exit(main())

"""Finds the rules and fixes that a path declares, and tests each on its examples."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from typing import NamedTuple

from .. import pipeline
from ..errors import TosaVerifyError
from ..examples import Example, all_examples, fix_examples
from ..rulebook.documents import MAX_FILE_BYTES, Table, parse, shipped
from ..rulebook.fix_rules import FixRule
from ..rulebook.language.names import Origin
from ..rulebook.profiles import TargetOptions
from ..rulebook.rules import Rule
from ..rulebook.signature import OperatorRule
from ..rulebook.specification import version_names
from ..rulebook.target import Target
from ..words import listed, plural
from .cases import Case, Cases, ExampleFailedError, Outcome
from .comparison import NotComparedError
from .fixes import Attempt, check_attempt

# Their examples are binary programs and arrays of inputs.
_NEED_MORE_THAN_TEXT = ("program/", "run/")
_Selects = Callable[[Origin], bool]


def run_tests(path: str, options: TargetOptions, *, verdicts: bool = True) -> list[Outcome]:
    """Tests a profile, a rule file or a folder of them, added to the options. Raises UsageError for a bad file."""
    targets, selects = _targets(path, options)
    outcomes, fixes = [], _FixTests()
    for each in targets:
        resolver = Cases(each).resolver
        version = resolver.version or resolver.fallback_version()
        cases = Cases(each._replace(spec=version))
        target = cases.resolver.target(version)
        for rule in target.rules().values() if verdicts else ():
            if selects(rule.definition.origin) and not rule.id.startswith(_NEED_MORE_THAN_TEXT):
                outcomes.append(_test_verdicts(rule, target, cases))
        for operator in target.described_operators():
            for fix in target.fixes(operator):
                if selects(fix.definition.origin):
                    fixes.run(fix, operator, target, cases)
    return sorted({*outcomes, *fixes.outcomes()})


def _targets(path: str, options: TargetOptions) -> tuple[list[TargetOptions], _Selects]:
    """Returns the targets to test under, and a test for what the path itself declares."""
    if _is_within(path, shipped("rules")):
        versions = [options.spec] if options.spec else version_names()
        return [options._replace(spec=version) for version in versions], lambda origin: _is_within(origin.path, path)
    files = [path]
    if os.path.isdir(path):
        files = [os.path.join(path, name) for name in sorted(os.listdir(path)) if name.endswith((".yaml", ".yml"))]
    if profiles := [file for file in files if _is_profile(file)]:
        targets = [options._replace(profiles=(*options.profiles, profile)) for profile in profiles]
    else:
        targets = [options._replace(rules=(*options.rules, path))]
    is_shipped = not os.path.exists(path) or _is_within(path, shipped("profiles"))
    return (
        targets,
        lambda origin: (
            origin.namespace > len(options.profiles)
            and (is_shipped or (not _is_within(origin.path, shipped("profiles")) and not origin.is_shipped))
        ),
    )


def _is_within(path: str, folder: str) -> bool:
    return os.path.join(os.path.realpath(path), "").startswith(os.path.join(os.path.realpath(folder), ""))


def _is_profile(path: str) -> bool:
    """A name that is no file may be a shipped profile's. Loading it will say if it is not."""
    try:
        with open(path, "rb") as file:
            document = parse(file.read(MAX_FILE_BYTES), path)
    except OSError:
        return True
    return not isinstance(document, Table) or "op" not in document


def _test_verdicts(rule: Rule, target: Target, cases: Cases) -> Outcome:
    origin, graph = rule.definition.origin, ""
    try:
        passing, failing = all_examples(rule, target)
        if not failing:
            return Outcome(origin, rule.id, "untested", "it has no `fails` example")
        for key, examples in (("passes", passing), ("fails", failing)):
            for example in examples:
                origin, graph = rule.definition.where(key), example.graph
                check_verdict(rule, example, cases.of(example), should_fail=key == "fails")
    except (ExampleFailedError, TosaVerifyError) as error:
        return Outcome(origin, rule.id, "fail", str(error), graph)
    return Outcome(rule.definition.origin, rule.id, "pass", plural(len(passing) + len(failing), "example"))


def check_verdict(rule: Rule, example: Example, case: Case, *, should_fail: bool) -> None:
    """Raises ExampleFailedError for a missed finding, a spurious one, or an example that shows nothing."""
    report = pipeline.check_file(case.job)
    own = [found for found in report.diagnostics if found.rule == rule.id]
    errors = [f"{found.rule}: {found.message}" for found in report.diagnostics if found.severity == "error"]
    if should_fail and not own:
        raise ExampleFailedError("the failing example does not break it" + (f", but {errors[0]}" if errors else ""))
    if own and not should_fail:
        raise ExampleFailedError(f"the passing example breaks it: {own[0].message}")
    if errors and not should_fail:
        raise ExampleFailedError(f"the passing example breaks {errors[0]}")
    if example.is_static and not should_fail and rule.id in dict(report.undecided_rules):
        raise ExampleFailedError("the passing example leaves it undecided")


class _Key(NamedTuple):
    """Identifies a fix as written, whichever operators and versions share it."""

    path: str
    line: int
    text: str


def _key(fix: FixRule) -> _Key:
    origin = fix.definition.origin
    return _Key(origin.path, origin.line, repr([fix.definition.get("when"), fix.definition["build"]]))


class _Record:
    """What the examples of one fix have shown so far."""

    def __init__(self, fix: FixRule) -> None:
        self.origin = fix.definition.origin._replace(namespace=0)
        self.subject = f"the {fix.safety} fix" + (f" for {listed(list(fix.rules))}" if fix.rules else "")
        self.compared: set[Example] = set()
        self.problems: list[Outcome] = []
        # By their place in its `example`: those that it was made on, and what to say of the others.
        self.exercised: set[int] = set()
        self.idle: dict[int, Outcome] = {}

    def outcomes(self) -> list[Outcome]:
        found = self.problems + [outcome for index, outcome in self.idle.items() if index not in self.exercised]
        if self.compared:
            return [each for each in found if each.status == "fail"] or [
                Outcome(self.origin, self.subject, "pass", plural(len(self.compared), "example"))
            ]
        return found or [Outcome(self.origin, self.subject, "fail", "no example exercises it; give it an `example`")]


class _FixTests:
    def __init__(self) -> None:
        self._records: dict[_Key, _Record] = {}

    def outcomes(self) -> Iterator[Outcome]:
        return (outcome for record in self._records.values() for outcome in record.outcomes())

    def run(self, fix: FixRule, operator: OperatorRule, target: Target, cases: Cases) -> None:
        record = self._records.setdefault(_key(fix), _Record(fix))
        checks = [check.rule for check in operator.checks if check.rule.id in fix.rules]
        own = fix_examples(fix.definition, operator, target)
        failing = [example for rule in checks for example in all_examples(rule, target)[1]]
        for index, example in enumerate([*own, *failing]):
            outcome = Outcome(record.origin, record.subject, "fail", "", example.graph)
            try:
                case = cases.of(example)
                attempt = Attempt(case.checked())
                if _key(fix) in map(_key, attempt.used):
                    record.exercised.add(index if index < len(own) else -1)
                    check_attempt(case, attempt)
                    record.compared.add(example._replace(profile=None))
                elif index < len(own):
                    record.idle[index] = outcome._replace(message=f"it is not made on its example: {_why(attempt)}")
            except NotComparedError as error:
                message = f"outputs were not compared, as the original does not run: {error}"
                record.problems.append(outcome._replace(status="untested", message=message))
            except ExampleFailedError as error:
                record.problems.append(outcome._replace(message=f"under TOSA {target.spec.version}, {error}"))
            except TosaVerifyError as error:
                # An example that another version or operator inherits need not be readable there.
                if index < len(own):
                    record.idle.setdefault(index, outcome._replace(message=str(error)))


def _why(attempt: Attempt) -> str:
    if attempt.obstacles:
        return attempt.obstacles[0]
    if attempt.used:
        return f"the fix at {attempt.used[0].definition.origin} comes first"
    broken = list(dict.fromkeys(finding.violation.rule.id for finding in attempt.before.findings))
    return f"the example breaks {listed(broken) or 'no rule'}"

"""Finds the rules and fixes that a path declares, and tests each on its examples."""

from __future__ import annotations

import os
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from typing import Literal

from .. import pipeline
from ..errors import TosaVerifyError, UsageError
from ..examples import Example, all_examples, fix_example
from ..rulebook.documents import MAX_FILE_BYTES, parse, shipped
from ..rulebook.fix_rules import FixRule
from ..rulebook.language.names import Origin
from ..rulebook.profile_files import yaml_files
from ..rulebook.profiles import TargetOptions, TargetResolver
from ..rulebook.rules import Rule
from ..rulebook.signature import OperatorRule
from ..rulebook.specification import versions_by_preference
from ..rulebook.target import Target
from ..words import listed, plural
from .cases import Case, Cases, ExampleFailedError, RuleTestResult, Status
from .comparison import NotComparedError
from .fixes import Attempt, check_attempt

# These families are not tested here, since their examples would be binary programs and arrays of inputs.
_NEED_MORE_THAN_TEXT = ("program/", "run/")
_Selects = Callable[[Origin], bool]


def run_tests(
    path: str, options: TargetOptions, *, verdicts: bool = True, every_example: bool = True
) -> list[RuleTestResult]:
    """Tests a profile, a rule file or a folder of them, added to the options. Raises UsageError for a bad file.

    Without `every_example`, a fix is tested on its own examples alone, or else on the first that fails each check.
    """
    targets, selects = _targets(path, options)
    outcomes, records = [], dict[Hashable, _Record]()
    for each in targets:
        resolver = TargetResolver(each)
        version = resolver.version or resolver.fallback_version()
        cases = Cases(each._replace(spec=version))
        target = cases.resolver.target(version)
        if verdicts:
            for rule in target.rules().values():
                if selects(rule.definition.origin) and not rule.is_built_in(_NEED_MORE_THAN_TEXT):
                    outcomes.append(_test_verdicts(rule, target, cases))
        for operator in target.described_operators():
            for fix in target.fixes(operator):
                if selects(fix.definition.origin):
                    record = records.setdefault(_key(fix), _Record(fix))
                    _test_fix(fix, record, operator, target, cases, every_example)
    return sorted({*outcomes, *(outcome for record in records.values() for outcome in record.outcomes())})


def _targets(path: str, options: TargetOptions) -> tuple[list[TargetOptions], _Selects]:
    """Returns the targets to test under, and a predicate that picks the rules and fixes which the path declares."""
    if _is_within(path, shipped("rules")):
        versions = [options.spec] if options.spec else versions_by_preference()
        return [options._replace(spec=version) for version in versions], lambda origin: _is_within(origin.path, path)
    kinds = {file: _kind(file) for file in yaml_files(path)}
    if profiles := [file for file in kinds if kinds[file] == "profile"]:
        targets = [options._replace(profiles=(*options.profiles, profile)) for profile in profiles]
    elif "part" in kinds.values() or _is_within(path, shipped("profiles")):
        if not options.profiles:
            raise UsageError(f"{path} is a part of a profile; add the --profile that lists it")
        return [options], lambda origin: _is_within(origin.path, path)
    else:
        targets = [options._replace(rules=(*options.rules, path))]
    is_shipped = not os.path.exists(path) or _is_within(path, shipped("profiles"))
    return targets, lambda origin: origin.namespace > len(options.profiles) and (is_shipped or not origin.is_shipped)


def _is_within(path: str, folder: str) -> bool:
    return os.path.join(os.path.realpath(path), "").startswith(os.path.join(os.path.realpath(folder), ""))


def _kind(path: str) -> Literal["profile", "operator", "part"]:
    """Says whether a file is a profile, an operator's rules, or a part: rules that a profile lists with their `op`.

    A path that does not exist may be a shipped profile's name, so it counts as a profile.
    """
    try:
        with open(path, "rb") as file:
            document = parse(file.read(MAX_FILE_BYTES), path)
    except OSError:
        return "profile"
    if "op" in document:
        return "operator"
    return "part" if "checks" in document or "fixes" in document else "profile"


@contextmanager
def _spelling_out() -> Iterator[None]:
    """Turns an example of the wrong form into a UsageError.

    The schema cannot know which arguments an operator has, so an example may be of any form.
    """
    try:
        yield
    except (AttributeError, TypeError, LookupError, ValueError):
        raise UsageError("an example does not fit the arguments of its operator") from None


def _test_verdicts(rule: Rule, target: Target, cases: Cases) -> RuleTestResult:
    origin, graph = rule.definition.origin, ""
    try:
        with _spelling_out():
            passing, failing = all_examples(rule, target)
        if not failing:
            return RuleTestResult(origin, rule.id, "untested", "it has no `fails` example")
        for key, examples in (("passes", passing), ("fails", failing)):
            for example in examples:
                origin, graph = rule.definition.where(key), example.graph
                check_verdict(rule, example, cases.of(example), should_fail=key == "fails")
    except (ExampleFailedError, TosaVerifyError) as error:
        return RuleTestResult(origin, rule.id, "fail", str(error), graph)
    return RuleTestResult(rule.definition.origin, rule.id, "pass", plural(len(passing) + len(failing), "example"))


def check_verdict(rule: Rule, example: Example, case: Case, *, should_fail: bool) -> None:
    """Checks one example. Raises ExampleFailedError if the finding is missed, spurious or left undecided."""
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


def _key(fix: FixRule) -> Hashable:
    """Identifies a fix as written, whichever operators and versions share it."""
    origin = fix.definition.origin
    return origin.path, origin.line, repr([fix.definition.get("when"), fix.definition["build"]])


class _Record:
    """What the examples of one fix have shown so far."""

    def __init__(self, fix: FixRule) -> None:
        self._fix = fix
        self._compared: set[str] = set()
        self._problems: list[RuleTestResult] = []
        # The version and the number of each example on which the fix was made.
        self._made: set[tuple[str, int]] = set()
        # By the number of each of the fix's own examples, the failure to report if the fix is never made on it.
        self.idle: dict[int, RuleTestResult] = {}

    def outcome(self, status: Status, message: str, graph: str = "") -> RuleTestResult:
        fix = self._fix
        subject = f"the {fix.safety} fix" + (f" for {listed(list(fix.rules))}" if fix.rules else "")
        return RuleTestResult(fix.definition.origin._replace(namespace=0), subject, status, message, graph)

    def test(self, example: Example, case: Case, number: int) -> str | None:
        """Tests the fix on one example, or returns why it is not made there."""
        for safety in dict.fromkeys((self._fix.safety, "unsafe")):
            attempt = Attempt(case.checked(), unsafe=safety == "unsafe")
            if _key(self._fix) in map(_key, attempt.used):
                break
        else:
            return _why(attempt)
        version = attempt.before.target.spec.version
        # A fix that many operators share has its slow tests once for each example, and once for each version.
        is_first = all(version != seen for seen, _ in self._made) or all(number != seen for _, seen in self._made)
        self._made.add((version, number))
        try:
            check_attempt(case, attempt, is_thorough=is_first)
        except NotComparedError as error:
            self._problems.append(self.outcome("untested", f"no outputs were compared, since {error}"))
        except (ExampleFailedError, TosaVerifyError) as error:
            self._problems.append(self.outcome("fail", f"under TOSA {version}, {error}", example.graph))
        else:
            self._compared.add(example.graph)
        return None

    def outcomes(self) -> list[RuleTestResult]:
        made = {number for _, number in self._made}
        found = self._problems + [outcome for number, outcome in self.idle.items() if number not in made]
        if failures := [outcome for outcome in found if outcome.status == "fail"]:
            return failures
        if self._compared:
            return [self.outcome("pass", plural(len(self._compared), "example"))]
        return found[:1] or [self.outcome("fail", "no example exercises it; give it an `example`")]


def _test_fix(
    fix: FixRule, record: _Record, operator: OperatorRule, target: Target, cases: Cases, every_example: bool
) -> None:
    """Tests a fix on its own examples, and on the failing examples of its checks.

    The fix must be made on each of its own examples for at least one operator and version. The others that share
    the fix may inherit an example that does not fit them.
    """
    own = fix.definition.items_of("example")
    for index, written in enumerate(own):
        graph = ""
        try:
            with _spelling_out():
                example = fix_example(written, operator, target)
            graph = example.graph
            obstacle = record.test(example, cases.of(example), index)
        except TosaVerifyError as error:
            obstacle = str(error)
        if obstacle:
            record.idle.setdefault(index, record.outcome("fail", f"it is not made on its example: {obstacle}", graph))
    for check in operator.checks:
        # A fault in a check's examples is reported with its verdicts.
        with suppress(TosaVerifyError):
            with _spelling_out():
                failing = all_examples(check.rule, target)[1] if check.rule.id in fix.rules else []
            if not every_example:
                failing = [] if own else failing[:1]
            for index, example in enumerate(failing, len(own)):
                record.test(example, cases.of(example), index)


def _why(attempt: Attempt) -> str:
    if attempt.obstacles:
        return attempt.obstacles[0]
    if attempt.used:
        return f"the fix at {attempt.used[0].definition.origin} comes first"
    broken = list(dict.fromkeys(finding.violation.rule.id for finding in attempt.before.findings))
    return f"the example breaks {listed(broken) or 'no rule'}"

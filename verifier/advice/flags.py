"""Finds the options that make a finding go, by checking the graph again under each target that might."""

from __future__ import annotations

import shlex
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from typing import NamedTuple

from ..analysis.versions import is_outdated
from ..checks.checker import Checker
from ..checks.declared_target import own_profile
from ..diagnostics.findings import Checked, Finding, Violation
from ..errors import UsageError
from ..graph.model import Subject
from ..rulebook.needs import Features
from ..rulebook.profiles import TargetOptions, TargetResolver
from ..rulebook.specification import relaxations, specification
from ..rulebook.target import Target, options_for

_BySubject = dict[Subject, list[Violation]]


class Flags(NamedTuple):
    """What is added to the user's options."""

    features: Features = frozenset()
    level: str | None = None
    spec: str | None = None


class _Retargeted:
    """A graph under another target."""

    def __init__(self, checked: Checked, target: Target) -> None:
        self._checked = checked
        self.checker = Checker(target)
        self.lacked_in_place_of = cache(self._lacked_in_place_of)

    def _lacked_in_place_of(self, rule_id: str) -> Features:
        """Returns the features that this target lacks at all the places where the first target's rule was broken."""
        subjects = {finding.subject for finding in self._checked.findings if finding.violation.rule.id == rule_id}
        after = (found for subject in subjects for found in self.violations.get(subject, ()))
        return frozenset[str]().union(*(found.lacking[0] for found in after if found.lacking))

    @cached_property
    def violations(self) -> _BySubject:
        return _by_subject(self.checker.check_against_target(self._checked.graph).findings)

    @cached_property
    def breaks_more(self) -> bool:
        """Whether an operator or value fails under this target that passed under the first."""
        failed = {finding.subject for finding in self._checked.errors}
        return any(any(map(_is_error, found)) for subject, found in self.violations.items() if subject not in failed)


class FlagSearch:
    """Searches for flags that remove findings. Each set of flags costs one check of the graph, for all findings."""

    def __init__(self, checked: Checked, resolver: TargetResolver) -> None:
        self._checked, self._target, self._resolver = checked, checked.target, resolver
        # Keyed by the violation's id. Equal operators share one violation, which the findings keep alive.
        self._candidates_by_violation: dict[int, list[Flags]] = {}
        self._trial, self._spelled = cache(self._retarget), cache(self._spell)

    def advice(self, finding: Finding) -> str | None:
        """Returns a clause such as "if the target has it, add --extension fft", or None where no option helps."""
        flags = self._lifting(finding)
        return flags and f"{_condition(flags)}, add {shlex.join(self._spelled(flags))}"

    def extension_arguments(self, finding: Finding) -> tuple[str, ...]:
        """Returns the arguments that make a finding go, if all that it takes is extensions which a device may have."""
        flags = self._lifting(finding)
        if not flags or flags.spec or flags.level:
            return ()
        return self._spelled(flags) if flags.features.isdisjoint([*relaxations(), *self._target.spec.profiles]) else ()

    def _lifting(self, finding: Finding) -> Flags | None:
        key = id(finding.violation)
        if key not in self._candidates_by_violation:
            self._candidates_by_violation[key] = list(self._candidates(finding))
        return next(filter(None, (self._completed(finding, each) for each in self._candidates_by_violation[key])), None)

    @cached_property
    def _before(self) -> _BySubject:
        return _by_subject(self._checked.findings)

    def _candidates(self, finding: Finding) -> Iterator[Flags]:
        violation, spec = finding.violation, self._target.spec
        yield from map(Flags, violation.lacking)
        # A device has one level and one version.
        if self._target.devices:
            return
        if violation.rule.is_built_in("level/"):
            levels = list(spec.levels)
            yield from (Flags(level=level.lower()) for level in levels[levels.index(self._target.level) + 1 :])
        elif _is_error(violation) and not violation.lacking and not is_outdated(spec.version):
            versions = (Flags(spec=newer.version) for newer in spec.newer())
            yield from (flags for flags in versions if self._might_lift(finding, flags))

    def _might_lift(self, finding: Finding, flags: Flags) -> bool:
        """Says whether another version may remove a finding, by checking only the finding's operator under it."""
        operator, facts, rule_id = finding.operator, self._checked.facts, finding.violation.rule.id
        if not operator:
            return rule_id in ("type/i64", "type/needs-version")
        if operator.is_foreign or finding.violation.rule.is_built_in(("tensor/", "quant/")):
            return False
        # A finding that the operator's own checks did not make would be absent under any version.
        if all(found.rule.id != rule_id for found in self._checked.checker.violations(operator, facts)):
            return False
        trial = self._trial(flags)
        return bool(trial and all(found.rule.id != rule_id for found in trial.checker.violations(operator, facts)))

    def _completed(self, finding: Finding, flags: Flags) -> Flags | None:
        """Adds to the flags any feature that they turn out to need. Returns None if the subject still fails."""
        own, before = _identity(finding.violation), self._before.get(finding.subject, [])
        others = {_identity(found) for found in before}
        if own not in others:
            return None
        others.remove(own)
        other_rules = {rule_id for rule_id, _ in others} - {own[0]}
        while trial := self._trial(flags):
            after = [
                found
                for found in trial.violations.get(finding.subject, ())
                if _identity(found) not in others and (_is_error(found) or found.rule.id == own[0])
            ]
            wanted = flags.features.union(*(found.lacking[0] for found in after if found.lacking))
            if flags.spec and finding.violation.offending_types:
                wanted |= trial.lacked_in_place_of(own[0])
            if wanted == flags.features:
                is_gone = all(found.rule.id in other_rules for found in after)
                return flags if is_gone and not trial.breaks_more else None
            flags = flags._replace(features=wanted)
        return None

    def _retarget(self, flags: Flags) -> _Retargeted | None:
        try:
            target = self._resolver.with_options(self._options(flags)).target(self._version(flags))
            return _Retargeted(self._checked, target) if flags.features <= target.features else None
        except UsageError:
            # A profile or a user's rule has no meaning under that version.
            return None

    def _version(self, flags: Flags) -> str:
        return flags.spec or self._target.spec.version

    def _options(self, flags: Flags) -> TargetOptions:
        given, default = self._resolver.options, own_profile(self._checked.graph, self._resolver)
        profiles, extensions = options_for(flags.features, specification(self._version(flags)))
        return given._replace(
            profiles=(*(given.profiles or filter(None, [default])), *profiles),
            extensions=(*given.extensions, *extensions),
            level=flags.level or given.level,
            spec=flags.spec or given.spec,
        )

    def _spell(self, flags: Flags) -> tuple[str, ...]:
        """Spells flags for the command line. Values from the file or a configuration are repeated, or they would go."""
        given, whole = self._resolver.options, self._options(flags)
        profiles, extensions = options_for(flags.features, specification(self._version(flags)))
        # Only a profile that is named lets a module go beyond the target that it declares.
        exceeds_declared = self._checked.graph.declared_target and (flags.spec or flags.level or extensions)
        if (profiles or exceeds_declared) and (not given.profiles or "profiles" in given.configured):
            profiles = whole.profiles
        if extensions and "extensions" in given.configured:
            extensions = whole.extensions
        values = {"spec": [flags.spec], "profile": profiles, "extension": extensions, "level": [flags.level]}
        return tuple(word for flag in values for value in values[flag] if value for word in (f"--{flag}", value))


def _condition(flags: Flags) -> str:
    if flags.spec:
        return f"if the target has TOSA {flags.spec}, which allows it"
    if flags.level:
        return "if the target takes more"
    return "if the target has it" if flags.features.isdisjoint(relaxations()) else "to allow it for now"


def _by_subject(findings: Iterable[Finding]) -> _BySubject:
    violations: _BySubject = {}
    for finding in findings:
        violations.setdefault(finding.subject, []).append(finding.violation)
    return violations


def _identity(violation: Violation) -> tuple[str, str]:
    return violation.rule.id, violation.message


def _is_error(violation: Violation) -> bool:
    return violation.rule.severity == "error"

"""The target that a graph declares: the default where no profile is named, and a second check where it is narrower."""

from __future__ import annotations

from contextlib import suppress

from ..analysis.versions import version_of
from ..diagnostics.findings import Checked, Finding, violation
from ..errors import UsageError
from ..graph.model import DeclaredTarget, Graph
from ..rulebook.executorch import TargetString, spell_target_string
from ..rulebook.needs import Features
from ..rulebook.profiles import TargetResolver, features_named
from ..rulebook.specification import Specification, relaxations, specification, version_names, version_number
from ..rulebook.target import Target, options_for


def own_profile(graph: Graph, resolver: TargetResolver) -> str | None:
    """Returns the target that a graph declares, as a value of --profile."""
    if not graph.declared_target:
        return graph.default_profile
    spec = specification(version_of(graph, resolver))
    profiles, extensions = options_for(_features(graph.declared_target, spec), spec)
    level = "none" if graph.declared_target.level == "none" else None
    return spell_target_string(TargetString(spec.version, profiles, extensions, level)) if profiles else None


def _features(declared: DeclaredTarget, spec: Specification) -> Features:
    features: set[str] = set()
    for kind, words in (("profile", declared.profiles), ("extension", declared.extensions)):
        for word in words:
            # A newer LLVM may declare a feature that is unknown here. No rule needs it, so it is skipped.
            with suppress(UsageError):
                features.update(features_named(word, kind, spec))
    return frozenset(features.difference(relaxations()))


def narrower_target(declared: DeclaredTarget, version: str | None, target: Target) -> Target | None:
    """Returns the declared target, or None if it allows everything that `target` does."""
    spec = specification(version) if version in version_names() else target.spec
    # A module cannot declare a relaxation, so it keeps those of the target.
    features = _features(declared, spec) | target.features.intersection(relaxations())
    level = next((name for name in spec.levels if name.lower() == (declared.level or "").lower()), target.level)
    name = "+".join([*declared.profiles, *declared.extensions]) or "no profile"
    own = Target(spec, name, features, level)
    is_older = version_number(spec.version) < version_number(target.spec.version)
    is_smaller = any(own.limits.get(key, limit).value < limit.value for key, limit in target.limits.items())
    return own if is_older or is_smaller or not target.features <= own.features else None


def breaches(as_declared: Checked, as_asked: Checked) -> list[Finding]:
    """Returns a finding for each operator or value that the declared target alone refuses."""
    already_refused = {found.subject for found in as_asked.errors}
    warnings: dict[object, Finding] = {}
    for found in as_declared.errors:
        if found.subject not in already_refused:
            details = {"declared": str(as_declared.target), "fault": found.violation.message}
            warning = found.restated(violation("target/breaks-declared", details))
            warnings.setdefault(warning.key, warning)
    return list(warnings.values())

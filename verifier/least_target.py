"""Finds the least target that accepts a graph, by removing each feature that the graph does not need."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from .analysis.versions import version_of
from .checks.checker import Checker
from .checks.custom_operators import UNLISTED, qualified_name
from .diagnostics.findings import Finding
from .graph.model import Graph
from .results.least_targets import Obstacle, Operators, Part, Requirements
from .rulebook.needs import DIALECT, Features
from .rulebook.profiles import TargetResolver
from .rulebook.specification import Specification, relaxations, specification, version_number, versions_file
from .rulebook.target import Target, options_for


def requirements_of(path: str, graphs: Sequence[Graph], resolver: TargetResolver) -> Requirements:
    """Finds the least target that accepts all the graphs of a file. The only option that counts is the version."""
    own_version = max((version_of(graph, resolver) for graph in graphs), key=version_number)
    refusals: dict[str, list[Finding]] = {}
    for spec in [specification(own_version)] if resolver.version else _versions_that_read(own_version):
        errors = _errors(graphs, spec, spec.features, list(spec.levels)[-1])
        if not errors:
            return _least(path, graphs, spec, list(refusals.values())[-1] if refusals else [])
        refusals[spec.version] = errors
    # No version accepts it, so report the errors of the version that has the fewest.
    version = min(refusals, key=lambda version: (len(refusals[version]), version != own_version))
    by_rule: dict[str, list[Finding]] = {}
    for finding in refusals[version]:
        by_rule.setdefault(finding.violation.rule.id, []).append(finding)
    obstacles = (Obstacle(rule, same[0].violation.message, _operators(same)) for rule, same in by_rule.items())
    return Requirements(path, version, None, obstacles=tuple(obstacles))


def _versions_that_read(version: str) -> list[Specification]:
    """Returns the versions to try. From 1.0 on they share a spelling, and a file may declare more than it needs."""
    default = specification(versions_file()["default"])
    family = [default, *default.newer()]
    return family if specification(version) in family else [specification(version)]


def _errors(graphs: Sequence[Graph], spec: Specification, features: Features, level: str) -> list[Finding]:
    # The `dialect` relaxation admits i64, which would hide the version or the fix that the graph needs.
    target = Target(spec, "the target", features - {DIALECT}, level)
    errors = (finding for graph in graphs for finding in Checker(target).check_against_target(graph).errors)
    # A model needs the same target with its weights as without them.
    return [finding for finding in errors if finding.violation.rule.id != "weights/missing"]


def _least(path: str, graphs: Sequence[Graph], spec: Specification, refused_before: list[Finding]) -> Requirements:
    """Finds the least level and features under a version that accepts the graphs."""
    too_large: list[Finding] = []
    for level in spec.levels:
        if not (errors := _errors(graphs, spec, spec.features, level)):
            break
        too_large = errors
    bare = frozenset(spec.profiles)
    wanted = [option for finding in _errors(graphs, spec, bare, level) for option in finding.violation.lacking]
    features = bare.union(*wanted)
    # Some errors do not name the feature that they lack, so then start from all features.
    if _errors(graphs, spec, features, level):
        features = spec.features
    forcing: dict[str, list[Finding]] = {}
    for feature in [name for name in (*relaxations(), *spec.extensions, *reversed(spec.profiles)) if name in features]:
        errors = _errors(graphs, spec, features - {feature}, level)
        if errors or features & bare == {feature}:
            forcing[feature] = errors
        else:
            features -= {feature}
    parts = [Part("spec", spec.version, _operators(refused_before))]
    parts += [Part("profile", name, _operators(forcing[name])) for name in spec.profiles if name in forcing]
    parts += [Part("extension", name, _operators(forcing[name])) for name in spec.extensions if name in forcing]
    parts += [Part("relaxation", name, _operators(forcing[name])) for name in relaxations() if name in forcing]
    parts.append(Part("level", level, _operators(too_large)))
    parts += _custom_parts(graphs, Target(spec, "the target", features, level))
    profiles, extensions = options_for(features, spec)
    chosen = [*(f"--profile {name}" for name in profiles), *(f"--extension {name}" for name in extensions)]
    flags = f"--spec {spec.version} {' '.join(chosen)} --level {level.lower()}"
    return Requirements(path, spec.version, flags, tuple(parts))


def _custom_parts(graphs: Sequence[Graph], target: Target) -> list[Part]:
    by_name: dict[str, list[Finding]] = {}
    for finding in (finding for graph in graphs for finding in Checker(target).check_against_target(graph).findings):
        operator = finding.operator
        if finding.violation.rule.id == UNLISTED and operator and (rule := target.operator(operator.name)):
            by_name.setdefault(qualified_name(rule, operator), []).append(finding)
    return [Part("custom", name, _operators(findings)) for name, findings in by_name.items()]


def _operators(findings: list[Finding]) -> Operators:
    subjects = dict.fromkeys(finding.subject for finding in findings if finding.operator)
    counts = Counter(subject.name for subject in subjects)
    counts.update("graph" for finding in findings if not finding.operator)
    return tuple(counts.most_common())

"""Reports a graph that is written in an older version of TOSA than its target, or than current compilers read."""

from __future__ import annotations

from ..analysis.versions import mixture_in, with_later_spellings
from ..diagnostics.findings import Checked, Finding, Rechecker, finding
from ..errors import UsageError
from ..graph.model import Graph
from ..rulebook.profiles import TargetResolver
from ..rulebook.specification import relaxations, specification, versions_file
from ..rulebook.target import Target
from ..words import listed


def older_target(graph: Graph, version: str, target: Target) -> Target:
    """Returns a target of the older version with all its profiles, under which only an invalid graph fails."""
    spec = specification(version)
    features = frozenset(spec.profiles).union(target.features.intersection(relaxations()))
    return with_later_spellings(graph, Target(spec, target.name, features, target.level), target)


def with_skew(older: Checked, target: Target, checker: Rechecker) -> Checked:
    """Adds `file/older-version` to a graph that was checked under its own version, and gives it the later target.

    The operators and the facts keep the older version's meaning, so nothing but the upgrade may be run on the result.
    """
    mixture = mixture_in(older.graph)
    parts = listed(mixture.older_names) if mixture else ""
    skew = _finding("file/older-version", older.graph, older.target.spec.version, target.spec.version, parts)
    # A broken structure stands in the way of the upgrade, and every other fault comes after it.
    invalid = [skew, *older.invalid] if older.is_well_formed else [*older.invalid, skew]
    return older._replace(target=target, checker=checker, findings=[skew, *older.findings], invalid=invalid)


def with_outdated_warning(checked: Checked, resolver: TargetResolver) -> Checked:
    """Adds `file/outdated` to a graph that passes in an old version, unless the options choose that version."""
    default = versions_file()["default"]
    if resolver.version or checked.errors:
        return checked
    try:
        resolver.target(default)
    except UsageError:
        return checked
    rules = filter(None, map(checked.target.operator, sorted({each.name for each in checked.use_def.operators})))
    changed = [rule.name for rule in rules if any("safety" in each for each in rule.definition.items_of("upgrade"))]
    note = _finding("file/outdated", checked.graph, checked.target.spec.version, default, listed(changed))
    return checked._replace(findings=[note, *checked.findings])


def _finding(rule_id: str, graph: Graph, written: str, checked: str, parts: str = "") -> Finding:
    subject = (*graph.functions, graph.declarations)[0]
    is_text = graph.source.text_location(max(subject.position, 0)) is not None
    return finding(rule_id, subject, written=written, checked=checked, is_text=is_text, parts=parts)

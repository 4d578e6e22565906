"""Finds rules and operators by name, among those of every version, every shipped profile and the user's own."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from ..diagnostics.policy import family
from ..errors import UsageError
from ..rulebook import catalog
from ..rulebook.profile_files import shipped_profiles
from ..rulebook.profiles import TargetOptions, TargetResolver
from ..rulebook.rules import Rule
from ..rulebook.signature import OperatorRule
from ..rulebook.specification import (
    every_operator_name,
    foreign_names,
    specifications,
    versions_by_preference,
    versions_file,
)
from ..rulebook.target import Target
from ..words import nearest


class ListedRule(NamedTuple):
    rule: Rule
    target: Target
    """The first target found that has the rule."""
    flags: str
    """The options that choose that target; empty if the user's own options do."""


class OperatorEntry(NamedTuple):
    rules: list[OperatorRule]
    """The operator's own rule, then the signatures that users declare for it."""
    target: Target
    flags: str


def own_targets(resolver: TargetResolver) -> Iterator[Target]:
    """Yields the resolver's target under each version that it allows, starting with the default."""
    for version in [resolver.version] if resolver.version else versions_by_preference():
        # A profile need not exist in every version.
        with suppress(UsageError):
            yield resolver.target(version)


def targets(resolvers: Iterable[TargetResolver]) -> Iterator[tuple[Target, str]]:
    """Yields the user's own targets and then the shipped ones, each with the flags that choose it."""
    for resolver in resolvers:
        yield from ((target, "") for target in own_targets(resolver))
    for target in own_targets(TargetResolver(TargetOptions())):
        yield target, f"--spec {target.spec.version}"
    for name, profile in shipped_profiles().items():
        if profile.keys() & {"rules", "tensor_checks"}:
            yield from ((target, f"--profile {name}") for target in own_targets(TargetResolver(TargetOptions((name,)))))


def every_rule(resolvers: Iterable[TargetResolver]) -> dict[str, ListedRule]:
    entries: dict[str, ListedRule] = {}
    for target, flags in targets(resolvers):
        for rule_id, rule in target.rules().items():
            entries.setdefault(rule_id, ListedRule(rule, target, flags))
    return dict(sorted(entries.items()))


def find_rule(rule_id: str, resolvers: Sequence[TargetResolver]) -> ListedRule:
    for target, flags in targets(resolvers):
        # The examples of the general rules are written for the default version.
        rule = target.rules().get(rule_id)
        if rule and (target.spec.version == versions_file()["default"] or not catalog.is_general(rule_id)):
            return ListedRule(rule, target, flags)
    known = every_rule(resolvers)
    members = [known_id for known_id in known if family(known_id) == rule_id]
    if members:
        raise UsageError(f"unknown rule `{rule_id}`; it is the family of {', '.join(members)}")
    if "/" not in rule_id and (suggestion := nearest(rule_id.upper(), every_operator_name())):
        raise UsageError(f"unknown rule or operator `{rule_id}`{suggestion}")
    raise UsageError(f"unknown rule `{rule_id}`{_hint(rule_id, known)}")


def find_operator(written: str, resolvers: Sequence[TargetResolver]) -> OperatorEntry | None:
    """Finds an operator by its name in any case, an alias of any version, or its name in MLIR."""
    name = written.upper().removeprefix("TOSA.").replace(".", "_")
    for spec in specifications():
        name = spec.operator_name(name)
    foreign = next((each for each in foreign_names() if each.lower() == written.lower()), written)
    for target, flags in targets(resolvers):
        if rule := target.operator(name) or (target.description(foreign) if "." in foreign else None):
            signatures = [
                each for each in target.operator_rules() if each.name == rule.name and "matches" in each.definition
            ]
            return OperatorEntry([rule, *signatures], target, flags)
    return None


def check_selector(selector: str, resolvers: Sequence[TargetResolver]) -> None:
    if selector in catalog.FAMILIES or any(selector in (rule, family(rule)) for rule in _ids(selector, resolvers)):
        return
    known = every_rule(resolvers)
    raise UsageError(f"unknown rule `{selector}`{_hint(selector, {*known, *map(family, known)})}")


def _ids(selector: str, resolvers: Sequence[TargetResolver]) -> Iterator[str]:
    """Yields every rule id, with the selector's own family first, since loading all the rules is slow."""
    name = family(selector)
    for target, _ in targets(resolvers):
        yield from (check.rule.id for check in target.tensor_checks)
        if name in catalog.FAMILIES:
            yield from catalog.general_rules()
        elif operator := target.operator(name.upper()):
            yield from (check.rule.id for check in operator.checks)
        yield from target.rules()


def _hint(mistyped: str, known: Iterable[str]) -> str:
    known = sorted(known)
    namesakes = [rule_id for rule_id in known if rule_id.partition("/")[2] == mistyped]
    return nearest(namesakes[0] if namesakes else mistyped, known) or "; --list-rules shows them all"

"""Finds the attributes in a file that an operator's rule does not have."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain

from ..diagnostics.findings import Violation, violation
from ..graph.model import Operator
from ..rulebook.hints import UNKNOWN_ATTRIBUTE, hints_for
from ..rulebook.signature import OperatorRule
from ..rulebook.target import Target
from ..words import listed, nearest

# The faults that a lost attribute can bring about, beside those of the operator's own checks.
_SYMPTOMS = ("attribute/missing", "operator/shape", "operator/rank", "operator/input-count")
_MOST_NAMED = 4


def with_unknown_attributes(
    violations: list[Violation], rule: OperatorRule, operator: Operator, target: Target
) -> list[Violation]:
    """Adds a warning of unknown attributes. If other errors follow from those, it becomes an error and their cause."""
    unknown = list(_unknown(rule, operator, target))
    if not unknown:
        return violations
    absent = [each.spellings[0] for each in rule.attributes if operator.attributes.keys().isdisjoint(each.spellings)]
    suggestions = {name: nearest(name, absent) for name in unknown[:_MOST_NAMED]}
    from_frameworks = {
        name for hint in hints_for(rule.name, UNKNOWN_ATTRIBUTE) for name in hint.definition.items_of("attribute")
    }
    inputs = {argument.name for argument in rule.inputs}
    hints = [*suggestions.values(), *(f"; {name} is an input" for name in suggestions if name in inputs)]
    details = {"op": rule.name, "names": listed(list(suggestions)), "hint": next(filter(None, hints), "")}
    found = violation(UNKNOWN_ATTRIBUTE, details | {"is_misspelt": any(suggestions.values())})

    def follows(other: Violation) -> bool:
        if other.rule.severity != "error":
            return False
        if from_frameworks.isdisjoint(unknown):
            # A misspelt name or a label can explain a missing argument, but not a wrong shape.
            return other.rule.id in ("attribute/missing", "operator/input-count") and any(hints)
        return other.rule.id in _SYMPTOMS or other.rule.id.startswith(f"{rule.name.lower()}/")

    if not any(map(follows, violations)):
        return [*violations, found]
    cause = found._replace(rule=found.rule._replace(severity="error"))
    return [cause, *(each._replace(follows_from=UNKNOWN_ATTRIBUTE) if follows(each) else each for each in violations)]


def _unknown(rule: OperatorRule, operator: Operator, target: Target) -> Iterator[str]:
    """Yields an operator's attributes that no version has, apart from those with a dialect's prefix."""
    for name in operator.attributes:
        if "." not in name and not name.startswith("_"):
            rules = chain(target.signatures(rule.name, operator.attributes), target.in_every_version(rule.name))
            if all(name not in each.attribute_spellings for each in rules):
                yield name

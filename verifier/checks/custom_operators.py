"""Reports CUSTOM operators that the target does not list."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping

from ..diagnostics.findings import Finding, finding
from ..graph.model import Operator
from ..rulebook.signature import CUSTOM_NAME, OperatorRule
from ..rulebook.target import Target

UNLISTED = "target/unlisted-custom"
_DOMAIN = "domain_name"


def check_custom_operators(rule: OperatorRule, operators: Iterable[Operator], target: Target) -> Iterator[Finding]:
    """Reports each operator whose `operator_name` and domain the target neither lists nor has a signature for."""
    if rule.name in target.forbidden_operators:
        return
    for operator in operators:
        identity = _identity(rule, operator)
        # Another rule reports a missing name.
        if CUSTOM_NAME in identity and not target.has_custom(rule.name, operator.attributes, identity):
            yield finding(UNLISTED, operator, op=rule.name, name=qualified_name(rule, operator), target=target.name)


def qualified_name(rule: OperatorRule, operator: Operator) -> str:
    identity = _identity(rule, operator)
    return "/".join(filter(None, [identity.get(_DOMAIN), identity.get(CUSTOM_NAME)]))


def _identity(rule: OperatorRule, operator: Operator) -> Mapping[str, str]:
    """Returns an operator's string attributes under the specification's names, however its file spells them."""
    return {
        attribute.name: value
        for attribute in rule.attributes
        for spelling in attribute.spellings
        if isinstance(value := operator.attributes.get(spelling), str)
    }

"""Decides whether the rules describe all that an operator does. One that they do not describe is opaque.

No fix changes or removes an opaque operator, its result has no range but its type's, and the interpreter refuses it.
"""

from __future__ import annotations

from ..graph import dtypes
from ..graph.model import UNREAD_WORD, Operator
from .signature import OperatorRule
from .target import later_rules


def why_opaque(operator: Operator, rule: OperatorRule | None) -> str | None:
    """Names what an operator's rule leaves undescribed, if anything.

    The rule for another dialect's operator names only the parts that matter, so it describes the operator whole.
    """
    if rule is None:
        return f"what {operator.name} does is not known"
    if operator.is_foreign:
        word = operator.attributes.get(UNREAD_WORD)
        return f"what `{word}` does to {operator.name} is not known" if word else None
    for name in operator.attributes.keys() - rule.attribute_spellings:
        if not _is_inert(name, operator.attributes[name], rule):
            return f"TOSA {rule.specification.version} does not say what the attribute {name} does to {rule.name}"
    for value in (*operator.operands, *operator.results):
        if value.type and (value.type.kind == "other" or dtypes.width(value.type.element) is None):
            return f"what {rule.name} does with {value.type.element[:80]} is not known"
    if len(operator.regions) > len(rule.graphs):
        return f"what {rule.name} does with its regions is not known"
    return None


def later_rule(operator: Operator, rule: OperatorRule) -> OperatorRule | None:
    """Returns a later version's rule that describes an operator which `rule` leaves opaque."""
    return next((each for each in later_rules(rule.specification, rule.name) if not why_opaque(operator, each)), None)


def _is_inert(name: str, value: object, rule: OperatorRule) -> bool:
    """Says whether an attribute that a rule lacks is another tool's label, or a later version's at its default."""
    if "." in name or name.startswith("_") or value is False:
        return True
    later = later_rules(rule.specification, rule.name)
    return any(each.name == name and each.default == value for newer in later for each in newer.attributes)

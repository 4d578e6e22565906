"""Puts a graph into the one form that writers take, so that they need no rule."""

from __future__ import annotations

from ..analysis.versions import is_outdated
from ..diagnostics.findings import Checked
from ..graph.inlining import inlined
from ..graph.model import Attributes
from ..graph.revision import Revision
from ..rulebook.signature import OperatorRule
from ..rulebook.target import Target, later_rules


def canonical(checked: Checked, *, inline_calls: bool = False) -> Revision:
    """Returns a copy of a valid graph with the target's version, and each operator's own name and attributes.

    A graph of a version before the default keeps its attributes, since releases of LLVM differ in which they take.
    """
    target, version = checked.target, checked.target.spec.version
    revision = inlined(checked.graph) if inline_calls else Revision(checked.graph)
    graph = revision.graph
    if not graph.version or not any(found.violation.rule.id.endswith("/needs-version") for found in checked.errors):
        graph.version = version
    # Operators share their mappings, which the writers count on for their speed.
    explicit: dict[tuple[str, int], Attributes] = {}
    for block in graph.blocks():
        for operator in block.operators:
            if not operator.is_foreign and (rule := target.description(operator.name)):
                written = operator.attributes
                if (key := (rule.name, id(written))) not in explicit:
                    explicit[key] = written if is_outdated(version) else _explicit_attributes(rule, written, target)
                operator.name, operator.attributes = rule.name, explicit[key]
    return revision


def _explicit_attributes(rule: OperatorRule, written: Attributes, target: Target) -> Attributes:
    """Fills in the defaults, and drops each attribute that neither the target's version nor a later one defines."""
    attributes = {}
    for attribute in rule.attributes:
        value = next((written[name] for name in attribute.spellings if name in written), attribute.default)
        if value is not None:
            attributes[attribute.name] = value
    if others := [name for name in written if name not in rule.attribute_spellings]:
        later = later_rules(target.spec, rule.name)
        attributes |= {name: written[name] for each in later for name in others if name in each.attribute_spellings}
    return attributes

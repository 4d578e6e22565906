"""Puts a graph into the one form that writers take, so that they need no rule."""

from __future__ import annotations

from ..analysis.versions import is_outdated, older_version
from ..diagnostics.findings import Checked
from ..errors import UnwritableError
from ..graph.inlining import inlined, inlined_size
from ..graph.model import CALL, Attributes, Graph
from ..graph.revision import Revision
from ..rulebook.signature import OperatorRule
from ..rulebook.specification import versions_file

_MAX_INLINED_OPERATORS = 1_000_000


def canonical(checked: Checked, *, inline_calls: bool, allows_old: bool = False) -> Graph:
    """Returns a copy with the target's version, each operator's own name, and exactly the attributes of its rule.

    A graph of a version before the default keeps its attributes, since releases of LLVM differ in which they take.
    """
    spec, default = checked.target.spec, versions_file()["default"]
    is_old = is_outdated(spec.version)
    if is_old and not allows_old:
        raise UnwritableError(f"a TOSA {spec.version} graph is written only once it is upgraded; add --spec {default}")
    if older := older_version(checked.graph, spec.version):
        raise UnwritableError(f"nothing was written: the graph is still TOSA {older}")
    for finding in checked.errors:
        # Only the rule's own attributes are written, so that fault would be lost.
        if finding.violation.rule.id.startswith("attribute/") and not finding.violation.lacking:
            raise UnwritableError(f"nothing was written: {finding.violation.message}")
    has_calls = any(operator.name == CALL for operator in checked.use_def.operators)
    if inline_calls and has_calls and not any(f.violation.rule.id.startswith("graph/") for f in checked.errors):
        if inlined_size(checked.use_def) > _MAX_INLINED_OPERATORS:
            raise UnwritableError(f"inlining its calls would make more than {_MAX_INLINED_OPERATORS:,} operators")
        graph = inlined(checked.graph).graph
    else:
        graph = Revision(checked.graph).graph
    if not any(finding.violation.rule.id.endswith("/needs-version") for finding in checked.errors):
        graph.version = spec.version
    graph.version = graph.version or spec.version
    # Operators share their mappings, which the writers count on for their speed.
    explicit: dict[tuple[str, int], Attributes] = {}
    for block in graph.blocks():
        for operator in block.operators:
            if not operator.is_foreign and (rule := checked.target.description(operator.name)):
                key = rule.name, id(operator.attributes)
                if key not in explicit:
                    explicit[key] = operator.attributes if is_old else _explicit_attributes(rule, operator.attributes)
                operator.name, operator.attributes = rule.name, explicit[key]
    return graph


def _explicit_attributes(rule: OperatorRule, written: Attributes) -> Attributes:
    attributes = {}
    for attribute in rule.attributes:
        value = next((written[name] for name in attribute.spellings if name in written), attribute.default)
        if value is not None:
            attributes[attribute.name] = value
    return attributes

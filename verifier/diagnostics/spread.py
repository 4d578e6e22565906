"""Finds the connected components over which a tensor's fault, such as f64 or a dynamic size, has spread."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence

from ..graph.connectivity import DisjointSets
from ..graph.model import CALL, Operator, Value
from .findings import Checked, Finding


def offending_values(finding: Finding) -> list[Value]:
    """Returns the values that have the type at fault."""
    subject, types = finding.subject, finding.violation.offending_types
    if isinstance(subject, Operator):
        return [value for value in (*subject.operands, *subject.results) if value.type in types]
    return [subject] if isinstance(subject, Value) and subject.type in types else []


def components(findings: Sequence[Finding], checked: Checked) -> list[list[Finding]]:
    """Groups one rule's findings. A constant goes with its first user, and does not tie its users together."""
    sets, first_at, producers = DisjointSets(), dict[Value, Finding](), checked.use_def.producers
    claimed: set[Value] = set()
    for finding in findings:
        for value in offending_values(finding):
            producer = producers.get(value)
            if producer and producer is not finding.operator and not producer.operands and not producer.regions:
                if value in claimed:
                    continue
                claimed.add(value)
            if first_at.setdefault(value, finding) is not finding:
                sets.join(finding, first_at[value])
        if (operator := finding.operator) and (operator.regions or operator.name == CALL):
            callee = checked.use_def.callee(operator)
            for block in (callee,) if callee else operator.regions:
                for value in (*block.inputs, *block.outputs):
                    if value.type in finding.violation.offending_types:
                        sets.join(finding, first_at.setdefault(value, finding))
    grouped: dict[Hashable, list[Finding]] = {}
    for finding in findings:
        grouped.setdefault(sets.root(finding), []).append(finding)
    return list(grouped.values())


def start(component: Sequence[Finding]) -> Finding:
    """Returns the input or operator that brings the fault about, and a constant only where nothing else does."""

    def is_origin(finding: Finding) -> bool:
        operator = finding.operator
        if operator is None:
            return not finding.outputs_of
        return bool(operator.operands) and set(offending_values(finding)).isdisjoint(operator.operands)

    return next(filter(is_origin, component), component[0])


def ends(component: Sequence[Finding]) -> Iterator[Finding]:
    """Yields the outputs that have the fault, and the operators whose results no longer do."""
    for finding in component:
        operator, types = finding.operator, finding.violation.offending_types
        if finding.outputs_of or (operator and types.isdisjoint([value.type for value in operator.results])):
            yield finding

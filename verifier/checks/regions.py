"""Finds the connected regions over which a tensor's fault, such as f64 or a dynamic size, has spread."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence

from ..graph.model import Operator, Value
from ..graph.partition import Partition
from .findings import Finding
from .run import Checked


def carriers(finding: Finding) -> list[Value]:
    """The values at fault."""
    subject = finding.subject
    values = (*subject.operands, *subject.results) if isinstance(subject, Operator) else (subject,)
    return [value for value in values if isinstance(value, Value) and value.type in finding.problem.carriers]


def regions(findings: Sequence[Finding], checked: Checked) -> list[list[Finding]]:
    """Groups one rule's findings. A constant goes with its first user, and does not tie its users together."""
    partition = Partition()
    claimed: set[Value] = set()
    for number, finding in enumerate(findings):
        operator = finding.operator
        for value in carriers(finding):
            producer = checked.links.producers.get(value)
            if producer and producer is not operator and not producer.operands and not producer.regions:
                if value in claimed:
                    continue
                claimed.add(value)
            partition.join(value, number)
        if operator:
            callee = checked.links.callee(operator)
            for block in (callee,) if callee else operator.regions:
                for value in (*block.inputs, *block.outputs):
                    if value.type in finding.problem.carriers:
                        partition.join(value, number)
    grouped: dict[Hashable, list[Finding]] = {}
    for number, finding in enumerate(findings):
        grouped.setdefault(partition.root(number), []).append(finding)
    return list(grouped.values())


def start(region: Sequence[Finding]) -> Finding | None:
    """An input or an operator that brings the fault about; a constant only where nothing else does."""

    def is_origin(finding: Finding) -> bool:
        operator = finding.operator
        if operator is None:
            return not finding.outputs_of
        return bool(operator.operands) and set(carriers(finding)).isdisjoint(operator.operands)

    return next(filter(is_origin, region), region[0] if region else None)


def ends(region: Sequence[Finding]) -> Iterator[Finding]:
    """The outputs that have the fault, and the operators whose results no longer do."""
    for finding in region:
        operator = finding.operator
        if finding.outputs_of or (operator and set(carriers(finding)).isdisjoint(operator.results)):
            yield finding

"""Ties each read and write of a variable to its declaration."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from ..diagnostics.findings import Finding, finding
from ..graph.model import Block, Operator
from ..graph.types import Type
from ..rulebook.language.logic import equal
from ..rulebook.language.reshapes import placeholders_as_dynamic

DECLARES, READS, WRITES = TRAITS = ("declares-variable", "reads-variable", "writes-variable")


def check_variables(operators: Sequence[tuple[str, Operator]], blocks: Sequence[Block]) -> Iterator[Finding]:
    """Takes each operator with its trait. A missing or invalid attribute is the operator's own error."""
    named = [(trait, op, op.attributes["name"]) for trait, op in operators if "name" in op.attributes]
    too_early = _reads_before_every_write(named, blocks)
    declarations: dict[object, Operator] = {}
    for trait, operator, name in named:
        if trait == DECLARES and declarations.setdefault(name, operator) is not operator:
            yield finding("variable/declared-twice", operator, name=name)
    for trait, operator, name in named:
        if trait == DECLARES:
            continue
        if name not in declarations:
            yield finding("variable/undeclared", operator, name=name)
            continue
        attributes = declarations[name].attributes
        shape = attributes.get("var_shape")
        declared = Type(str(attributes.get("type")), placeholders_as_dynamic(shape) if type(shape) is tuple else None)
        for value in (*operator.operands, *operator.results):
            actual = value.type
            if actual and equal((actual.element, actual.shape), (declared.element, declared.shape)) is False:
                yield finding("variable/type", operator, name=name, actual=actual, declared=declared)
        if operator in too_early and "initial_value" not in attributes:
            yield finding("variable/never-written", operator, name=name)


def _reads_before_every_write(named: Sequence[tuple[str, Operator, object]], blocks: Sequence[Block]) -> set[Operator]:
    """Where all of a variable's writes come later in the read's own block, none has run when the read first does."""
    accesses = {operator: (trait, name) for trait, operator, name in named if trait != DECLARES}
    writes = Counter(name for trait, name in accesses.values() if trait == WRITES)
    reads = set()
    for block in blocks if accesses else ():
        later_writes = Counter[object]()
        for operator in filter(accesses.__contains__, reversed(block.operators)):
            trait, name = accesses[operator]
            if trait == WRITES:
                later_writes[name] += 1
            elif later_writes[name] == writes[name]:
                reads.add(operator)
    return reads

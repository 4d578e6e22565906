"""Checks each read and write of a variable against its declaration."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from ..diagnostics.findings import Finding, finding
from ..graph.model import Block, Operator
from ..graph.types import variable_type
from ..rulebook.language.logic import equal
from ..rulebook.signature import VARIABLE_TRAITS

DECLARES, _, WRITES = VARIABLE_TRAITS


def check_variables(operators: Sequence[tuple[str, Operator]], blocks: Sequence[Block]) -> Iterator[Finding]:
    """Checks the variable operators, each given with its trait. Their own rules report a missing attribute."""
    named = [(trait, op, op.attributes["name"]) for trait, op in operators if "name" in op.attributes]
    unwritten = _reads_before_every_write(named, blocks)
    declarations: dict[object, Operator] = {}
    for trait, operator, name in named:
        if trait == DECLARES and declarations.setdefault(name, operator) is not operator:
            yield finding("variable/declared-twice", operator, name=name)
        if trait == DECLARES and "var_shape" not in operator.attributes:
            yield finding("variable/unranked", operator, name=name)
    uses = {operator: name for trait, operator, name in named if trait != DECLARES}
    before_declaration = _uses_before_declaration(uses, declarations, blocks)
    for operator, name in uses.items():
        if operator in before_declaration:
            yield finding("variable/declared-late", operator, name=name)
        if name not in declarations:
            yield finding("variable/undeclared", operator, name=name)
            continue
        attributes = declarations[name].attributes
        declared = variable_type(attributes)
        for value in (*operator.operands, *operator.results):
            actual = value.type
            if actual and equal((actual.element, actual.shape), (declared.element, declared.shape)) is False:
                yield finding("variable/type", operator, name=name, actual=actual, declared=declared)
        if operator in unwritten and "initial_value" not in attributes:
            yield finding("variable/never-written", operator, name=name)


def _uses_before_declaration(
    uses: Mapping[Operator, object], declarations: Mapping[object, Operator], blocks: Sequence[Block]
) -> set[Operator]:
    """Returns the uses that run before a declaration in their own block, or in one that encloses it."""
    names = {operator: name for name, operator in declarations.items()}
    early: set[Operator] = set()
    for block in blocks:
        undeclared = {names[operator] for operator in block.operators if operator in names}
        pending, seen = list(reversed(block.operators)), set[Block]()
        while pending and undeclared:
            operator = pending.pop()
            undeclared.discard(names.get(operator))
            if uses.get(operator) in undeclared:
                early.add(operator)
            pending += [inner for region in operator.regions if region not in seen for inner in region.operators]
            seen.update(operator.regions)
    return early


def _reads_before_every_write(named: Sequence[tuple[str, Operator, object]], blocks: Sequence[Block]) -> set[Operator]:
    """Returns the reads that no write can precede, since every write of the variable is later in the same block."""
    accesses = {operator: (trait, name) for trait, operator, name in named if trait != DECLARES}
    writes = Counter(name for trait, name in accesses.values() if trait == WRITES)
    reads: set[Operator] = set()
    for block in blocks:
        later_writes = Counter[object]()
        for operator in filter(accesses.__contains__, reversed(block.operators)):
            trait, name = accesses[operator]
            if trait == WRITES:
                later_writes[name] += 1
            elif later_writes[name] == writes[name]:
                reads.add(operator)
    return reads

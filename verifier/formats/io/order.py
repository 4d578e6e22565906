"""Sorts a block's operators so that each follows those that produce its operands, which a flatbuffer need not do."""

from __future__ import annotations

import heapq
from collections.abc import Container, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from ...graph.model import Operator, Value

_MAY_HAVE_EFFECTS = frozenset({"VARIABLE_READ", "VARIABLE_WRITE", "CUSTOM", "COND_IF", "WHILE_LOOP"})


def first_early_use(operators: Sequence[Operator]) -> tuple[Operator, Value] | None:
    """Returns the first operator that is listed before the producer of an operand, with that operand."""
    to_come = {value for operator in operators for value in operator.results}
    for operator in operators:
        to_come.difference_update(operator.results)
        if not to_come.isdisjoint(operator.operands):
            return operator, next(value for value in operator.operands if value in to_come)
    return None


def in_order(operators: Sequence[Operator], fixed: Container[str] = _MAY_HAVE_EFFECTS) -> Sequence[Operator] | None:
    """Sorts topologically, always taking the earliest operator that is ready. Returns None if there is a cycle.

    The operators whose names are in `fixed` keep their order among themselves, which may close a cycle too.
    """
    if first_early_use(operators) is None:
        return operators
    producers = {value: index for index, operator in enumerate(operators) for value in operator.results}
    sorter: TopologicalSorter[int] = TopologicalSorter()
    for index, operator in enumerate(operators):
        sorter.add(index, *(producers[value] for value in operator.operands if value in producers))
    for earlier, later in pairwise(i for i, operator in enumerate(operators) if operator.name in fixed):
        sorter.add(later, earlier)
    try:
        sorter.prepare()
    except CycleError:
        return None
    ready: list[int] = []
    ordered = []
    while sorter.is_active():
        for index in sorter.get_ready():
            heapq.heappush(ready, index)
        sorter.done(index := heapq.heappop(ready))
        ordered.append(operators[index])
    return ordered

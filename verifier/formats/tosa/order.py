"""The order of a block's operators. Arm's readers need each one after those that produce its operands."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from ...errors import UnwritableError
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


def in_order(operators: Sequence[Operator]) -> Sequence[Operator]:
    """Sorts topologically, always taking the earliest operator that is ready. Those with effects keep their order."""
    if first_early_use(operators) is None:
        return operators
    import heapq
    from graphlib import CycleError, TopologicalSorter

    producers = {value: index for index, operator in enumerate(operators) for value in operator.results}
    sorter: TopologicalSorter[int] = TopologicalSorter()
    for index, operator in enumerate(operators):
        sorter.add(index, *(producers[value] for value in operator.operands if value in producers))
    for earlier, later in pairwise(i for i, operator in enumerate(operators) if operator.name in _MAY_HAVE_EFFECTS):
        sorter.add(later, earlier)
    try:
        sorter.prepare()
    except CycleError as error:
        raise UnwritableError(f"{operators[error.args[1][0]].name} depends on its own output") from None
    ready: list[int] = []
    ordered = []
    while sorter.is_active():
        for index in sorter.get_ready():
            heapq.heappush(ready, index)
        sorter.done(index := heapq.heappop(ready))
        ordered.append(operators[index])
    return ordered

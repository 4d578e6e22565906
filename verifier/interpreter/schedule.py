"""Orders a block's operators, and works out when each value can be freed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from ..graph.constants import Constant
from ..graph.model import Block, Operator, Value, values_read
from .outcomes import RunError


def schedule(block: Block) -> dict[Operator, list[Value]]:
    """Returns the operators in the order in which they run, each with the values that nothing needs after it."""
    reads = {operator: list(values_read(operator)) for operator in block.operators}
    producers: dict[Value, Operator] = {}
    inputs, outputs = set(block.inputs), set(block.outputs)
    for operator in block.operators:
        for result in operator.results:
            if result in inputs or producers.setdefault(result, operator) is not operator:
                raise RunError(f"{result.name} is defined twice")
    order = _order(block, reads, producers)
    last_users = {value: operator for operator in order for value in (*reads[operator], *operator.results)}
    freed: dict[Operator, list[Value]] = {operator: [] for operator in order}
    for value, operator in last_users.items():
        if value not in outputs and (value in producers or value in inputs):
            freed[operator].append(value)
    return freed


def _order(
    block: Block, reads: Mapping[Operator, Sequence[Value]], producers: Mapping[Value, Operator]
) -> list[Operator]:
    """Orders operators as the file does, but puts a producer before its users, and a constant just before its first.

    Files list their weights first, so running them in place would hold them all in memory at once. The search is depth
    first with its own stack, since a chain of operators may be longer than Python's.
    """
    roots = [operator for operator in block.operators if not _is_constant(operator)]
    roots += [producers[value] for value in block.outputs if value in producers]
    done: dict[Operator, None] = {}
    entered: set[Operator] = set()
    pending = roots[::-1]
    while pending:
        operator = pending[-1]
        waiting = [value for value in reads[operator] if value in producers and producers[value] not in done]
        if not waiting:
            done[pending.pop()] = None
        elif operator in entered:
            raise RunError(f"{waiting[0].name} depends on itself")
        else:
            entered.add(operator)
            pending += [producers[value] for value in reversed(waiting)]
    return list(done)


def _is_constant(operator: Operator) -> bool:
    has_numbers = any(isinstance(value, Constant) for value in operator.attributes.values())
    return has_numbers and bool(operator.results) and not operator.operands

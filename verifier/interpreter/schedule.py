"""Orders a block's operators, and works out when each value can be freed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..graph.constants import Constant
from ..graph.model import Block, Operator, Value
from .outcomes import LimitError, RunError


class Schedule(NamedTuple):
    steps: list[tuple[Operator, list[Value]]]
    """Each operator, with the values that nothing needs once it has run."""
    captured: list[Value]
    """The values that the block or its regions read from outside it."""


class Scheduler:
    def __init__(self, max_depth: int) -> None:
        self._max_depth = max_depth
        self._schedules: dict[Block, Schedule] = {}

    def schedule(self, block: Block, depth: int = 0) -> Schedule:
        if block not in self._schedules:
            if depth > self._max_depth:
                raise LimitError(f"regions nest deeper than the limit of {self._max_depth}")
            self._schedules[block] = _schedule(block, {each: self._reads(each, depth) for each in block.operators})
        return self._schedules[block]

    def _reads(self, operator: Operator, depth: int) -> list[Value]:
        captured = [value for region in operator.regions for value in self.schedule(region, depth + 1).captured]
        return [*operator.operands, *captured]


def _schedule(block: Block, reads: Mapping[Operator, Sequence[Value]]) -> Schedule:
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
        if value not in outputs:
            freed[operator].append(value)
    needed = dict.fromkeys([*last_users, *block.outputs])
    return Schedule(list(freed.items()), [value for value in needed if value not in producers and value not in inputs])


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

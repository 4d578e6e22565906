"""Decides which reads and writes of variables an edited JSON file must spell out as operators.

In the file, any operator may name a variable's tensor. The graph shows that as an implied read before the operator or
an implied write after it. A stand-in is the value that joins the two, which the file does not have. An access stays
implied unless a fix has changed its stand-in or put operators around it.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable

from ....graph.model import Block, Operator, Value
from ....graph.revision import Revision
from ..variables import Variables

_Mention = tuple[int, str, int]
"""The position of an operator or a block, the list that names a value, and the index in that list."""


class StandIns:
    def __init__(self, revision: Revision, variables: Variables) -> None:
        self._places = revision.places
        self._implied = variables.implied
        self._variable_positions = {tensor.position for tensor in variables.tensors}
        # The stand-ins that no fix has touched. The file still names their variable's tensor in their place.
        self.kept: set[Value] = set()
        if self._implied:
            for block, original in revision.blocks.items():
                self._keep_untouched(revision, block, original)

    def is_stand_in(self, original: Value) -> bool:
        return original.position in self._variable_positions

    def is_implied(self, operator: Operator) -> bool:
        return self._places[operator] in self._implied and not self.kept.isdisjoint(
            (*operator.operands, *operator.results)
        )

    def _keep_untouched(self, revision: Revision, block: Block, original: Block) -> None:
        def place(operator: Operator) -> int:
            return revision.places[operator].position

        counts = Counter(map(place, block.operators))
        counts.subtract(operator.position for operator in original.operators)
        before = _mentions(original, lambda operator: operator.position)
        for value, mentions in _mentions(block, place).items():
            old = revision.stands_for.get(value)
            if old and self.is_stand_in(old) and mentions == before.get(old) and not counts[mentions[0][0]]:
                self.kept.add(value)


def _mentions(block: Block, place: Callable[[Operator], int]) -> dict[Value, list[_Mention]]:
    lists = [(block.position, "inputs", block.inputs), (block.exit_position, "outputs", block.outputs)]
    for operator in block.operators:
        lists.append((place(operator), f"operands of {operator.name}", list(operator.operands)))
        lists.append((place(operator), f"results of {operator.name}", list(operator.results)))
    mentions: dict[Value, list[_Mention]] = {}
    for position, side, values in lists:
        for index, value in enumerate(values):
            mentions.setdefault(value, []).append((position, side, index))
    return mentions

"""Works out which tensors are live at each step of a block.

Step 0 is the block's entry, and its operators follow from 1.
"""

from __future__ import annotations

from collections.abc import Container, Mapping, Sequence
from itertools import accumulate

from ..graph.model import Operator, Value


class Liveness:
    """The lifetimes of one block's tensors, each from the step that makes it to the last that reads it."""

    def __init__(
        self,
        operators: Sequence[Operator],
        inputs: Sequence[Value],
        outputs: Sequence[Value],
        sizes: Mapping[Value, int],
        not_stored: Container[Value],
        captured: Mapping[Operator, Sequence[Value]],
    ) -> None:
        """Follows the tensors that `sizes` has.

        A tensor that is not stored takes no memory, and keeps what it is computed from live in its place. `captured`
        has each operator that runs blocks, with the outer tensors that those read.
        """
        last = dict.fromkeys(outputs, len(operators) + 1)
        self._spans: list[tuple[Value, int, int]] = []
        # The operands that live on only as the inputs of the blocks that their last reader runs.
        self.handed_on: set[tuple[Operator, Value]] = set()
        for step, operator in zip(range(len(operators), 0, -1), reversed(operators), strict=True):
            until = step
            for result in operator.results:
                if result in not_stored:
                    until = max(until, last.get(result, step))
                elif result in sizes:
                    self._spans.append((result, step, last.get(result, step)))
            if operator in captured:
                last.update({value: max(last.get(value, 0), step) for value in captured[operator]})
                self.handed_on.update((operator, value) for value in operator.operands if last.get(value, 0) < step)
                until = step - 1
            for operand in operator.operands:
                if operand not in last or last[operand] < until:
                    last[operand] = until
        self._spans += [(value, 0, last.get(value, 0)) for value in inputs if value in sizes]
        changes = [0] * (len(operators) + 3)
        for value, start, end in self._spans:
            changes[start] += sizes[value]
            changes[end + 1] -= sizes[value]
        self.live_bytes = list(accumulate(changes[:-2]))

    def live_at(self, step: int) -> list[Value]:
        return [value for value, start, end in reversed(self._spans) if start <= step <= end]

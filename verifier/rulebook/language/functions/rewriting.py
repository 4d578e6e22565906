"""Functions that fixes need to work out what they build."""

from __future__ import annotations

from typing import Any

from ....graph.constants import Constant
from ....graph.sparsity import expanded
from ....graph.types import sizes_from_shape
from .. import logic
from ..operands import Operand
from .basic import product
from .registry import Items, function

_RANK_OF_ONE_MOVE = 4


@function
def producer_attribute(operand: Operand, name: str) -> Any:
    """The field `name` of the operator that makes a tensor, as in `input.producer.stride`."""
    return operand.producer.field(name)


@function
def sizes_or_placeholders(shape: Items) -> Items:
    """A shape with -1 for each dynamic size, as RESHAPE and SLICE take it."""
    return sizes_from_shape(shape)


@function
def small_transposes(shape: Items, order: Items, most: int) -> Items | None:
    """A transpose split into steps, each a shape to reshape to and a permutation, of rank at most `max(most, 4)`."""
    if None in order or sorted(order) != list(range(len(shape))):
        return None
    wanted = [d for d in order if shape[d] != 1]
    present, moves = sorted(wanted), []
    while present != wanted:
        # Bring as many dimensions to the front as the rank allows. The others keep their order, and so stay together.
        goals = (
            wanted[:count] + [d for d in present if d not in wanted[:count]] for count in range(len(wanted), 0, -1)
        )
        goal = next(goal for goal in goals if len(_runs(present, goal)) <= max(most, _RANK_OF_ONE_MOVE))
        runs = _runs(present, goal)
        sizes = tuple(product(tuple(shape[d] for d in run)) for run in runs)
        moves.append((sizes, tuple(sorted(range(len(runs)), key=lambda index: goal.index(runs[index][0])))))
        present = goal
    return tuple(moves)


def _runs(present: list[int], goal: list[int]) -> list[list[int]]:
    """Groups the dimensions that are adjacent both now and in the goal, since each group can move as one."""
    runs: list[list[int]] = []
    for d in present:
        if runs and goal.index(d) == goal.index(runs[-1][-1]) + 1:
            runs[-1].append(d)
        else:
            runs.append([d])
    return runs


@function
def densified(stored: Operand, parameters: str, result: Operand) -> Constant | None:
    """The dense form of a TFLite sparse constant, from its stored numbers and its sparsity parameters."""
    return expanded(stored.constant, parameters, result.type) if stored.constant else None


@function
def rescaled(values: Items, multiplier: int, shift: int, rounds_twice: bool = False) -> Items:
    """Integers times `multiplier`, shifted right and rounded as RESCALE does, with or without DOUBLE_ROUND."""
    half, extra = logic.shift_left(1, shift - 1), 1 << 30 if rounds_twice and shift > 31 else 0
    return tuple([value * multiplier + half + (extra if value >= 0 else -extra) >> shift for value in values])

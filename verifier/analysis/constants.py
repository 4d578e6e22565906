"""Evaluates operators on constants with the interpreter, within a budget of work."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from ..graph.constants import Constant
from ..graph.model import Value
from ..graph.types import Shape, Type
from ..rulebook.binding import BoundOperator

if TYPE_CHECKING:
    from ..interpreter import BrokenRequirement

BUDGET = 1 << 24
"""For one graph, in the units of `interpreter.cost`: elements read and written, and terms of sums."""
# So little work costs no more than checking the operator, and is done even when the budget is spent.
_FREE = 256


class Evaluation(NamedTuple):
    results: dict[Value, Constant]
    """Empty where a requirement is broken, since the results are then unpredictable."""
    broken_requirements: list[BrokenRequirement]


class Evaluator:
    def __init__(self) -> None:
        self._left: float = BUDGET

    def evaluate(self, bound: BoundOperator, constant_of: Callable[[Value], Constant | None]) -> Evaluation | None:
        """Returns None for a malformed operator, for one whose operands are not in the file, and past the budget."""
        operator = bound.operator
        types = {value: value.type for value in (*operator.operands, *operator.results) if value.type}
        sizes = [type.size or 0 for type in types.values()]
        is_static = all(size is not None and size >= 0 for type in types.values() for size in _sizes(type))
        # Both of these are known before numpy is imported, and before any operand is evaluated.
        if bound.mismatches or not is_static or not self._can_afford(sum(sizes)):
            return None
        constants = {}
        for value in operator.operands:
            constant = constant_of(value)
            if value not in types or constant is None or not constant.is_readable:
                return None
            constants[value] = constant

        from .. import interpreter

        cost = interpreter.cost(bound)
        if not self._can_afford(cost):
            return None
        self._left -= cost
        # A malformed operator may ask for a far larger result than its type declares.
        limits = interpreter.Limits(bytes=8 * BUDGET)
        try:
            with interpreter.blaming(operator, ()):
                operands = [interpreter.to_operand(constants[value], types[value]) for value in operator.operands]
                arrays, broken = interpreter.evaluate(bound, operands, limits)
                results = {
                    value: interpreter.to_constant(array, types[value].element)
                    for value, array in zip(operator.results, arrays, strict=True)
                }
        except interpreter.RunError:
            return None
        return Evaluation({} if broken else results, broken)

    def _can_afford(self, cost: float) -> bool:
        return cost <= max(self._left, _FREE)


def _sizes(type: Type) -> Shape:
    return (None,) if type.shape is None else type.shape

"""Follows each NaN and infinity of a run, from the operator where it starts to the values that it spoils."""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..graph.model import Operator, Value
from ..rulebook.target import Target
from .execution import STATEFUL
from .tensors import Array, as_numbers, is_integer


class FaultStart(NamedTuple):
    """The operator where a NaN or an infinity first appears."""

    number: int
    """Orders the starts of one run by time."""
    operator: Operator
    details: Mapping[str, object]


class NonFinite:
    """An observer that finds the operator that each NaN or infinity comes from."""

    def __init__(self, target: Target, inputs: Sequence[Array]) -> None:
        self._target = target
        self._are_inputs_finite = all(map(_is_finite, inputs))
        self._numbers = itertools.count()
        # Arrays are followed by their identity, since regions, calls and variables hand them on under other names.
        self._by_array: dict[int, FaultStart | None] = {}
        # The start that each value had when it was last computed.
        self.by_value: dict[Value, FaultStart | None] = {}

    def observe(self, operator: Operator, operands: Sequence[Array], results: Sequence[Array]) -> None:
        for value, result in zip(operator.results, results, strict=True):
            start = None
            if operator.name in STATEFUL:
                start = self._earliest([result])
            elif operands and not _is_finite(result):
                start = self._earliest(operands) or self._started_by(operator, operands, as_numbers(result))
            self._by_array[id(result)] = self.by_value[value] = start

    def _earliest(self, arrays: Sequence[Array]) -> FaultStart | None:
        # An id is used again once its array is freed, so a mark alone proves nothing.
        starts = [start for array in arrays if (start := self._by_array.get(id(array))) and not _is_finite(array)]
        return min(starts, key=lambda start: start.number, default=None)

    def _started_by(self, operator: Operator, operands: Sequence[Array], result: Array) -> FaultStart | None:
        """Returns the start of a NaN or an infinity that this operator makes, if it makes one.

        An infinity in a constant or an attribute is intended, so it is a fault only where it turns into a NaN.
        """
        rule = self._target.description(operator.name)
        if rule and not rule.traits.isdisjoint(("moves-data", "picks-extreme")):
            return None
        if all(map(_is_finite, operands)):
            source, is_new = "finite inputs", ~np.isfinite(result)
        elif self._are_inputs_finite and not any(np.isnan(as_numbers(operand)).any() for operand in operands):
            source, is_new = "an infinity that a constant brings in", np.isnan(result)
        else:
            return None
        if not is_new.any():
            return None
        index = tuple(map(int, np.unravel_index(np.argmax(is_new), result.shape)))
        number = "NaN" if np.isnan(result[index]) else str(result[index])
        details = {"op": rule.name if rule else operator.name, "number": number, "index": index, "source": source}
        return FaultStart(next(self._numbers), operator, details)


def _is_finite(array: Array) -> bool:
    return is_integer(array) or bool(np.isfinite(as_numbers(array)).all())

"""Follows a fault through a run, from the operator where it starts to the values that it spoils."""

from __future__ import annotations

import itertools
import weakref
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ..graph.model import Operator, Value
from .tensors import Array


class FaultStart(NamedTuple):
    """The operator where a fault, such as a NaN, first appears."""

    number: int
    """Orders the origins of one run by time."""
    operator: Operator
    details: Mapping[str, object]


class Origins:
    """Records, for each array of a run, where its fault started. An array that has no fault has no mark.

    Marks belong to arrays and not to values, so they follow a fault into regions, functions and variables.
    """

    def __init__(self) -> None:
        self._numbers = itertools.count()
        self._by_array: dict[int, tuple[weakref.ref[Array], FaultStart]] = {}
        # The mark that each value had when it was last computed.
        self.by_value: dict[Value, FaultStart | None] = {}

    def new(self, operator: Operator, **details: object) -> FaultStart:
        return FaultStart(next(self._numbers), operator, details)

    def earliest(self, arrays: Iterable[Array]) -> FaultStart | None:
        marks = ((array, self._by_array.get(id(array))) for array in arrays)
        # An id is used again once its array is freed.
        found = (mark[1] for array, mark in marks if mark and mark[0]() is array)
        return min(found, key=lambda origin: origin.number, default=None)

    def mark(self, value: Value, array: Array, origin: FaultStart | None) -> None:
        self.by_value[value] = origin
        if origin:
            self._by_array[id(array)] = weakref.ref(array), origin
        else:
            self._by_array.pop(id(array), None)

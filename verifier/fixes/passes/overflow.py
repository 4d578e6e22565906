"""Judges by value ranges whether integers that are i64 would fit i32, and for which inputs."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ...analysis.facts import Facts
from ...analysis.input_shapes import flag_for
from ...analysis.ranges import Range, type_range
from ...graph.model import Operator, Value
from ...words import listed
from ..context import FixContext

_LEAST, _GREATEST = -(1 << 31), (1 << 31) - 1


class Exactness(NamedTuple):
    is_certain: bool
    """Whether no value can overflow, whatever the inputs."""
    words: str


class OverflowJudge:
    """Judges the values of one component. A constant is not judged here, since it is read in full."""

    def __init__(self, context: FixContext, values: Sequence[Value], has_open_bound: bool) -> None:
        self._context = context
        self._values = values
        # INT64_MIN, as "no lower bound", becomes INT32_MIN, and then must still lie beyond every value.
        self._allowed = (_LEAST + has_open_bound, _GREATEST - has_open_bound)
        functions = (function for function in context.checked.graph.functions if not function.is_private)
        self._inputs = {value: function for function in functions for value in function.inputs if value.type}

    def is_certain(self) -> bool:
        return self._first_overflow(self._context.checked.facts) is None

    def judge(self) -> Exactness:
        if self.is_certain():
            return Exactness(True, "no value can overflow")
        whole = self._assuming(self._allowed)
        if self._first_overflow(whole) is None:
            return Exactness(False, f"exact while {self._inputs_that_count(whole, self._allowed, 'fits', 'fit')} i32")
        # Ranges only grow with the inputs', so the greatest bound that fits is found by halving.
        fits, overflows = 0, _GREATEST + 1
        while overflows - fits > 1 and (fits or self._first_overflow(self._assuming((-1, 1))) is None):
            middle = (fits + overflows) // 2 if fits else 1
            if self._first_overflow(self._assuming((-middle, middle))) is None:
                fits = middle
            else:
                overflows = middle
        # An input that is itself past i32 would hide the operator that sets the bound.
        least, greatest = self._allowed
        beyond = self._first_overflow(self._assuming((max(-fits - 1, least), min(fits + 1, greatest))))
        culprit = self._describe(self._context.use_def.producers.get(beyond) if beyond else None)
        if not fits:
            return Exactness(False, f"{culprit} may overflow, and no bound on the inputs is known to rule that out")
        within = self._assuming((-fits, fits))
        self._first_overflow(within)
        inputs = self._inputs_that_count(within, (-fits, fits), "is", "are")
        return Exactness(False, f"exact while {inputs} within ±{fits:,}, past which {culprit} may overflow")

    def _assuming(self, bounds: Range) -> Facts:
        assumed = {}
        for value in self._inputs:
            low, high = type_range(value.type) if value.type else bounds
            assumed[value] = max(low, bounds[0]), min(high, bounds[1])
        return Facts(self._context.use_def, self._context.target, assumed)

    def _first_overflow(self, facts: Facts) -> Value | None:
        ranges = ((value, facts.of(value, "range")) for value in self._values)
        return next((value for value, found in ranges if not _is_within(found, self._allowed)), None)

    def _inputs_that_count(self, facts: Facts, bounds: Range, one: str, several: str) -> str:
        """Names the inputs that the ranges rest on, and whose types hold more than the bounds, with a verb."""
        names = [
            flag_for(function, value)
            for value, function in self._inputs.items()
            if value.type and facts.was_asked(value, "range") and not _is_within(type_range(value.type), bounds)
        ]
        return f"input {names[0]} {one}" if len(names) == 1 else f"inputs {listed(names)} {several}"

    def _describe(self, operator: Operator | None) -> str:
        if operator is None:
            return "a value that is passed between graphs"
        spot = self._context.checked.graph.source.text_location(operator.position) if operator.position >= 0 else None
        name = operator.results[0].name
        return (
            f"the {operator.name} on line {spot.line}"
            if spot
            else f"the {operator.name} that gives {name or 'a new value'}"
        )


def _is_within(inner: Range | None, outer: Range) -> bool:
    return inner is not None and outer[0] <= inner[0] and inner[1] <= outer[1]

"""Judges by value ranges whether i64 components would fit i32, and for which inputs."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from ...analysis.facts import Facts
from ...analysis.ranges import Range, type_range
from ...graph.casts import first_misfit
from ...graph.connectivity import DisjointSets
from ...graph.model import Value
from ...words import listed
from ..context import FixContext
from .dataflow import Node

_I32 = -(1 << 31), (1 << 31) - 1
_ALL_OF_I32 = 1 << 31
_MOST_INPUTS_NAMED, _LONGEST_NAME = 8, 80

AllowedRanges = Mapping[Value, Range]
"""The values of a component, each with the range that it must keep to. Constants are read in full, and are not here."""


class Exactness(NamedTuple):
    is_certain: bool
    """Whether no value can overflow, whatever the inputs."""
    words: str


def allowed_ranges(component: list[Node]) -> AllowedRanges:
    """Returns the ranges for a component's values.

    A constant INT64_MIN that means "no lower bound" becomes INT32_MIN, so no other value may reach the ends of i32.
    """
    constants = (node.constant for node in component if node.constant)
    has_open_bound = any(each.is_readable and first_misfit(each, "i32") for each in constants)
    values = (value for node in component if not node.constant for value in node.makes)
    return dict.fromkeys(values, (_I32[0] + has_open_bound, _I32[1] - has_open_bound))


def first_overflow(allowed: AllowedRanges, facts: Facts) -> Value | None:
    return next((value for value, ends in allowed.items() if not _is_within(facts.of(value, "range"), ends)), None)


class OverflowJudge:
    """Finds the bounds on a graph's inputs within which its components are exact in i32.

    Components that are computed from the same values share one search for their bound, so the time is linear.
    """

    def __init__(self, context: FixContext) -> None:
        self._context = context

    def judge(self, components: Sequence[AllowedRanges]) -> list[Exactness]:
        verdicts = [Exactness(True, "no value can overflow")] * len(components)
        doubtful = [i for i, allowed in enumerate(components) if first_overflow(allowed, self._context.checked.facts)]
        # Those that are exact for all of i32, those that need a bound and those that have none are judged apart.
        extremes = [self._assuming(self._input_names, bound) for bound in (1, _ALL_OF_I32)]
        kinds: dict[int, dict[int, AllowedRanges]] = {}
        for index in doubtful:
            failures = sum(bool(first_overflow(components[index], facts)) for facts in extremes)
            kinds.setdefault(failures, {})[index] = components[index]
        for kind in kinds.values():
            for group, inputs in self._connected(kind):
                words = self._condition({value: r for index in group for value, r in components[index].items()}, inputs)
                for index in group:
                    verdicts[index] = Exactness(False, words)
        return verdicts

    @cached_property
    def _input_names(self) -> dict[Value, str]:
        """Names each input of a public function, with the function where the graph has several."""
        names, functions = {}, self._context.checked.graph.public_functions()
        for function in functions:
            for index, value in enumerate(function.inputs):
                name = function.input_names[index] if function.input_names else ""
                if not name.isprintable() or not 0 < len(name) <= _LONGEST_NAME or name.isdecimal():
                    name = str(index)
                names[value] = f"{name} of @{function.name}" if len(functions) > 1 else name
        return names

    def _connected(self, components: Mapping[int, AllowedRanges]) -> Iterable[tuple[list[int], list[Value]]]:
        """Groups the components that are computed from a common value, and lists the inputs of each group."""
        facts, producers = self._context.checked.facts, self._context.use_def.producers
        sets, reached = DisjointSets(), dict[Value, int]()
        for index, allowed in components.items():
            pending = list(allowed)
            while pending:
                value = pending.pop()
                if value in reached:
                    sets.join(index, reached[value])
                elif not facts.of(value, "is_constant"):
                    reached[value] = index
                    pending += producers[value].operands if value in producers else ()
        groups: dict[Hashable, tuple[list[int], list[Value]]] = {}
        for index in components:
            groups.setdefault(sets.root(index), ([], []))[0].append(index)
        for value in filter(reached.__contains__, self._input_names):
            groups[sets.root(reached[value])][1].append(value)
        return groups.values()

    def _condition(self, allowed: AllowedRanges, inputs: list[Value]) -> str:
        """Words the widest bound on the inputs within which no value leaves its range."""

        def overflow_within(bound: int) -> Value | None:
            return first_overflow(allowed, self._assuming(inputs, bound))

        if not overflow_within(_ALL_OF_I32):
            return f"exact while {self._subject(allowed, inputs, _ALL_OF_I32, 'fits', 'fit')} i32"
        # Ranges only grow with the inputs', so the greatest bound that fits is found by halving.
        bounds = range(1, 1 if overflow_within(1) else _ALL_OF_I32)
        fits = bisect_left(bounds, True, key=lambda bound: overflow_within(bound) is not None)
        culprit = self._describe(overflow_within(fits + 1))
        if not fits:
            culprit = culprit or "a value that is passed between graphs"
            return f"{culprit} may overflow, and no bound on the inputs is known to rule that out"
        beyond = f", past which {culprit} may overflow" if culprit else ""
        return f"exact while {self._subject(allowed, inputs, fits, 'is', 'are')} within ±{fits:,}{beyond}"

    def _assuming(self, inputs: Iterable[Value], bound: int) -> Facts:
        """Returns the facts that hold where these inputs fit i32, and are no further from 0 than a bound."""
        least, greatest = _interval(bound)
        ranges = ((value, type_range(value.type)) for value in inputs if value.type)
        assumed = {value: (max(low, least), min(high, greatest)) for value, (low, high) in ranges}
        return Facts(self._context.use_def, self._context.target, assumed)

    def _subject(self, allowed: AllowedRanges, inputs: list[Value], bound: int, singular: str, plural: str) -> str:
        """Names the inputs that the ranges rest on and whose types go past the bound, followed by a verb."""
        facts = self._assuming(inputs, bound)
        first_overflow(allowed, facts)
        wide = (value for value in inputs if value.type and not _is_within(type_range(value.type), _interval(bound)))
        names = [self._input_names[value] for value in wide if facts.was_asked(value, "range")]
        if len(names) > _MOST_INPUTS_NAMED:
            return f"each input that it is computed from {singular}"
        return f"input {names[0]} {singular}" if len(names) == 1 else f"inputs {listed(names)} {plural}"

    def _describe(self, value: Value | None) -> str | None:
        """Names the operator that makes a value, if one does."""
        operator = self._context.use_def.producers.get(value) if value else None
        if operator is None:
            return None
        spot = self._context.checked.graph.source.text_location(operator.position) if operator.position >= 0 else None
        place = f"on line {spot.line}" if spot else f"that gives {operator.results[0].name or 'a new value'}"
        return f"the {operator.name} {place}"


def _interval(bound: int) -> Range:
    return -bound, min(bound, _I32[1])


def _is_within(inner: Range | None, outer: Range) -> bool:
    return inner is not None and outer[0] <= inner[0] and inner[1] <= outer[1]

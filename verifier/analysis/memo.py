"""Memoises work on operators, so that each distinct one is worked on once.

The key is an operator's name, types and attributes. Whatever the work asks about the rest of the graph, such as a
constant's value, is recorded, and the answers join the key. No rule has to declare what it reads.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any, Generic, TypeVar

from ..graph.constants import Constant
from ..graph.model import Attributes, Operator
from ..rulebook.binding import Ask, Slot
from ..rulebook.language.operands import Fact
from .facts import Facts, Question

_Result = TypeVar("_Result")


class _Results(Generic[_Result]):
    """The results for one combination of operator, types and attributes, by the answers that they rested on."""

    __slots__ = ("questions", "results")

    def __init__(self, questions: dict[Question, None]) -> None:
        self.questions = questions
        self.results: dict[tuple[Hashable, ...], _Result] = {}


class OperatorMemo(Generic[_Result]):
    """The results of one piece of work, by operator. It holds no value of a graph, so revisions can share it."""

    def __init__(self, work: Callable[[Operator, Ask], _Result]) -> None:
        self._work = work
        # The results that rest on no question about the graph, and those that do.
        self._settled: dict[tuple[Any, ...], _Result] = {}
        self._entries: dict[tuple[Any, ...], _Results[_Result]] = {}
        # Keyed by the id of an operator's attributes. `_mappings` keeps those alive, so no id is used again.
        self._attribute_numbers: dict[int, int] = {}
        self._mappings: list[Attributes] = []
        self._distinct_attributes: dict[Hashable, int] = {}

    def results(self, operators: Iterable[Operator], facts: Facts) -> Iterator[tuple[Operator, _Result]]:
        """Yields each operator with its result. The loop runs for every operator of a graph, so it calls little."""
        numbers, settled, entries = self._attribute_numbers, self._settled, self._entries
        for operator in operators:
            parts: list[Hashable] = [operator.name]
            for value in operator.operands:
                parts.append(value.type)
            parts.append(numbers.get(id(operator.attributes)) or self._number(operator.attributes))
            for value in operator.results:
                parts.append(value.type)
            if operator.regions:
                parts += _region_types(operator)
            key = tuple(parts)
            result, entry = settled.get(key), None
            if result is None and (entry := entries.get(key)):
                result = entry.results.get(facts.fingerprints(operator, entry.questions))
            yield operator, self._work_and_keep(operator, key, entry, facts) if result is None else result

    def result(self, operator: Operator, facts: Facts) -> _Result:
        return next(self.results([operator], facts))[1]

    def _work_and_keep(
        self, operator: Operator, key: tuple[Any, ...], entry: _Results[_Result] | None, facts: Facts
    ) -> _Result:
        questions = entry.questions if entry else {}

        def ask(slot: Slot, fact: Fact) -> Any:
            questions.setdefault((slot, fact))
            return facts.ask(operator, slot, fact)

        result = self._work(operator, ask)
        if questions:
            entry = entry or self._entries.setdefault(key, _Results(questions))
            entry.results[facts.fingerprints(operator, entry.questions)] = result
        else:
            self._settled[key] = result
        return result

    def _number(self, attributes: Attributes) -> int:
        """Gives the same number to attributes that differ at most in the numbers inside a constant."""
        key = tuple([(k, v.type) if isinstance(v, Constant) else (k, repr(v)) for k, v in attributes.items()])
        number = self._distinct_attributes.setdefault(key, len(self._distinct_attributes) + 1)
        self._attribute_numbers[id(attributes)] = number
        self._mappings.append(attributes)
        return number


def _region_types(operator: Operator) -> list[Hashable]:
    sides = (side for region in operator.regions for side in (region.inputs, region.outputs))
    return [tuple(value.type for value in side) for side in sides]

"""Resolves bytecode's value numbers, and names the values as MLIR text would."""

from __future__ import annotations

from collections.abc import Sequence

from ....graph.model import Value
from ....graph.types import Type
from .cursor import damaged


class Numbering:
    """The values of one region.

    A region declares how many values it defines, and they take the numbers after those of the regions around it.
    An isolated region sees no outer value, and starts again from zero.
    """

    def __init__(self, outer: Numbering | None, count: int, is_isolated: bool) -> None:
        self._visible: dict[int, Value] = {}
        self._first = 0
        if outer and not is_isolated:
            self._visible, self._first = outer._visible, outer._stop
        self._next = self._first
        self._stop: int = self._first + count
        self._arguments: list[Value] = []
        # Values that share a name in text, as the results of one operation do.
        self._groups: list[list[Value]] = []
        self._inner: list[Numbering] = []
        if outer:
            outer._inner.append(self)

    def use(self, number: int) -> Value:
        """Returns the value with this number. Its type is None until it is defined."""
        if number not in self._visible:
            if number >= self._stop:
                raise damaged("an operand is not among the values that its region can see")
            self._visible[number] = Value("", None)
        return self._visible[number]

    def define_argument(self, type: Type, is_of_first_block: bool) -> Value:
        if not is_of_first_block:
            return self.define_results([type])[0]
        self._arguments.append(self._define(type))
        return self._arguments[-1]

    def define_results(self, types: Sequence[Type]) -> list[Value]:
        results = [self._define(type) for type in types]
        if results:
            self._groups.append(results)
        return results

    def _define(self, type: Type) -> Value:
        if self._next == self._stop:
            raise damaged("a region has more values than it declares")
        value = self.use(self._next)
        value.type = type
        self._next += 1
        return value

    def close(self) -> None:
        if self._next != self._stop:
            raise damaged("a region has fewer values than it declares")
        for number in range(self._first, self._stop):
            del self._visible[number]

    def name_values(self) -> None:
        """Names the values as `mlir-opt` prints them: this region's first, then those of its nested regions."""
        pending = [(self, 0, 0)]
        while pending:
            region, arguments, groups = pending.pop()
            for number, value in enumerate(region._arguments, arguments):
                value.name = f"%arg{number}"
            for number, group in enumerate(region._groups, groups):
                for index, value in enumerate(group):
                    value.name = f"%{number}#{index}" if len(group) > 1 else f"%{number}"
            arguments, groups = arguments + len(region._arguments), groups + len(region._groups)
            pending += [(inner, arguments, groups) for inner in region._inner]

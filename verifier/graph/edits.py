"""Changes to a graph, which are described first, and then made or taken back together."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import filterfalse
from typing import Any

from .copies import Copy
from .model import Block, Graph, Operator, Value
from .types import Type

Use = tuple[Operator | Block, int]
"""An operator's operand or a block's output, by its index."""


def used_by(user: Operator | Block) -> Sequence[Value]:
    return user.outputs if isinstance(user, Block) else user.operands


class Edit:
    """One change, which holds whichever other edits are made with it. Two edits may share a new operator."""

    def __init__(self) -> None:
        # Each new operator, and the one that it goes before.
        self.inserted: dict[Operator, Operator] = {}
        # Each operator, and the one whose name, operands and attributes it takes.
        self.rewritten: dict[Operator, Operator] = {}
        self.retyped: dict[Value, Type] = {}
        self.redirected: dict[Use, Value] = {}
        # In every use.
        self.replaced: dict[Value, Value] = {}
        # Appended to a block's inputs or outputs, or to an operator's results.
        self.more_inputs: dict[Block, list[Value]] = {}
        self.more_outputs: dict[Block, list[Value]] = {}
        self.more_results: dict[Operator, list[Value]] = {}
        # These go whatever uses them, since new operators give their results.
        self.removed: list[Operator] = []
        # Each is a clone of one of the graph's functions.
        self.functions: list[Copy] = []
        # Each function's input that goes. Nothing may use it, or call the function.
        self.removed_inputs: dict[Value, Block] = {}
        # The version that the graph is in from now on.
        self.version: str | None = None
        # These go if nothing uses them any more.
        self.retired: list[Operator] = []
        # Each new value, and the one that it stands in for. It takes that one's name if that one goes.
        self.stands_for: dict[Value, Value] = {}


class Transaction:
    """Makes edits. An operator that only retired ones used goes with them, where `is_disposable` allows."""

    def __init__(self, graph: Graph, edits: Sequence[Edit], is_disposable: Callable[[Operator], bool]) -> None:
        self._blocks = list(graph.blocks())
        self._former: list[tuple[object, str, Any]] = []
        self._inserted = {new: anchor for edit in edits for new, anchor in edit.inserted.items()}
        self._gone = {operator for edit in edits for operator in edit.removed}
        self._insert(self._inserted, self._gone)
        for edit in edits:
            if edit.functions:
                self._set(graph, "functions", [*graph.functions, *(clone.roots[0] for clone in edit.functions)])
            for value, function in edit.removed_inputs.items():
                self._remove_input(function, function.inputs.index(value))
            if edit.version:
                self._set(graph, "version", edit.version)
            for operator, model in edit.rewritten.items():
                for field in ("name", "operands", "attributes"):
                    self._set(operator, field, getattr(model, field))
            appended: dict[str, Mapping[Any, list[Value]]]
            appended = {"inputs": edit.more_inputs, "outputs": edit.more_outputs, "results": edit.more_results}
            for field, more in appended.items():
                for subject, values in more.items():
                    self._set(subject, field, [*getattr(subject, field), *values])
            for value, type in edit.retyped.items():
                self._set(value, "type", type)
        redirected = {use: value for edit in edits for use, value in edit.redirected.items()}
        self._redirect(redirected, {old: new for edit in edits for old, new in edit.replaced.items()})
        self._sweep([operator for edit in edits for operator in edit.retired], is_disposable)

    def neighbourhood(self) -> set[Operator]:
        """Returns the operators that it made or changed, and those that make or read their values."""
        changed = {*self._inserted, *(subject for subject, _, _ in self._former if isinstance(subject, Operator))}
        read = {value for operator in (*changed, *self._gone) for value in operator.operands}
        read.update(value for _, field, old in self._former if field == "operands" for value in old)
        made = {subject for subject, _, _ in self._former if isinstance(subject, Value)}
        made.update(value for operator in changed for value in operator.results)
        read |= made
        operators = (operator for block in self._blocks for operator in block.operators)
        near = (
            op for op in operators if op.regions or not (made.isdisjoint(op.operands) and read.isdisjoint(op.results))
        )
        return changed.union(near)

    def undo(self) -> None:
        while self._former:
            setattr(*self._former.pop())

    def _set(self, subject: object, field: str, value: object) -> None:
        self._former.append((subject, field, getattr(subject, field)))
        setattr(subject, field, value)

    def _remove_input(self, function: Block, index: int) -> None:
        for field in ("inputs", "input_names", "input_quantizations"):
            items = getattr(function, field)
            self._set(function, field, [*items[:index], *items[index + 1 :]])

    def _insert(self, inserted: dict[Operator, Operator], removed: set[Operator]) -> None:
        before: dict[Operator, list[Operator]] = {}
        for operator, anchor in inserted.items():
            before.setdefault(anchor, []).append(operator)
        for block in self._blocks:
            operators = []
            for old in block.operators:
                if old in before:
                    operators += before[old]
                operators.append(old)
            self._set(block, "operators", list(filterfalse(removed.__contains__, operators)))

    def _redirect(self, redirected: dict[Use, Value], replaced: dict[Value, Value]) -> None:
        def final(value: Value) -> Value:
            passed: dict[Value, None] = {}
            while value in replaced and value not in passed:
                passed[value] = None
                value = replaced[value]
            replaced.update(dict.fromkeys(passed, value))
            return value

        users = {user for user, _ in redirected}
        is_untouched = replaced.keys().isdisjoint
        for block in self._blocks if replaced else ():
            users.update([operator for operator in block.operators if not is_untouched(operator.operands)])
            if not is_untouched(block.outputs):
                users.add(block)
        for user in users:
            values = [final(redirected.get((user, index), value)) for index, value in enumerate(used_by(user))]
            self._set(user, "outputs" if isinstance(user, Block) else "operands", values)

    def _sweep(self, retired: list[Operator], is_disposable: Callable[[Operator], bool]) -> None:
        if not retired:
            return
        operators = [operator for block in self._blocks for operator in block.operators]
        uses = Counter([value for operator in operators for value in operator.operands])
        uses.update(value for block in self._blocks for value in block.outputs)
        producers = {value: operator for operator in operators for value in operator.results}
        allowed, removed = set(retired), set()
        while retired:
            operator = retired.pop()
            if operator not in removed and not any(map(uses.get, operator.results)):
                removed.add(operator)
                for value in operator.operands:
                    uses[value] -= 1
                    producer = None if uses[value] else producers.get(value)
                    if producer and (producer in allowed or is_disposable(producer)):
                        retired.append(producer)
        for block in self._blocks:
            self._set(block, "operators", list(filterfalse(removed.__contains__, block.operators)))
        self._gone |= removed

"""Use-def chains: the operator that makes each value, and those that read it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from .constants import Constant
from .model import CALL, Block, Graph, Operator, Value
from .types import Type


class UseDef:
    """The use-def chains of a graph as it is now. They do not follow later edits."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.blocks = list(graph.blocks())
        self.functions = {function.name: function for function in graph.functions}
        self.operators = [operator for block in self.blocks for operator in block.operators]
        self.producers = {result: operator for operator in self.operators for result in operator.results}
        # Operators that were built since, and are in no block yet.
        self.adopted: list[Operator] = []

    def adopt(self, operator: Operator) -> None:
        """Makes a new operator known as the producer of its results."""
        self.adopted.append(operator)
        self.producers.update(dict.fromkeys(operator.results, operator))

    def add_function(self, function: Block, blocks: Sequence[Block]) -> None:
        """Makes a new function known, given its own block and all those inside it."""
        _note_users(blocks, self._users)
        self.inputs.update((value, block) for block in blocks for value in block.inputs)
        self.producers.update((result, op) for block in blocks for op in block.operators for result in op.results)
        self.functions[function.name] = function
        self.blocks += blocks
        self.operators += [operator for block in blocks for operator in block.operators]

    def callee(self, operator: Operator) -> Block | None:
        """Returns the function that an operator calls, if its body is in the file."""
        return self.functions.get(str(operator.attributes.get("callee"))) if operator.name == CALL else None

    def named_by(self, operator: Operator) -> list[Block]:
        """Returns the functions that a call, or any other operator of another dialect, refers to."""
        texts = (str(value) for value in operator.attributes.values() if not isinstance(value, Constant))
        names = (name for text in texts for name in (text, *symbols_in(text))) if operator.is_foreign else ()
        return list(filter(None, map(self.functions.get, names)))

    def named_functions(self) -> set[Block]:
        """Returns the functions that some operator refers to, and so relies on the signature of."""
        return {function for operator in self.operators if operator.is_foreign for function in self.named_by(operator)}

    @cached_property
    def _users(self) -> dict[Value, list[Operator | Block]]:
        users: dict[Value, list[Operator | Block]] = {}
        _note_users(self.blocks, users)
        return users

    def users(self, value: Value) -> list[Operator | Block]:
        """Returns a user for each use of a value. A block uses its outputs."""
        return self._users.get(value, [])

    @cached_property
    def use_counts(self) -> Counter[Value]:
        return Counter(dict(zip(self._users, map(len, self._users.values()), strict=True)))

    @cached_property
    def values(self) -> set[Value]:
        """Every value that is made or read, defined or not."""
        read = [value for operator in self.operators for value in operator.operands]
        return {*self.inputs, *self.producers, *read, *(value for block in self.blocks for value in block.outputs)}

    @cached_property
    def types_made(self) -> set[Type]:
        """The types of the inputs and the results."""
        return set(filter(None, [value.type for values in (self.inputs, self.producers) for value in values]))

    @property
    def has_dynamic_size(self) -> bool:
        return any(type.is_dynamic for type in self.types_made)

    @cached_property
    def inputs(self) -> dict[Value, Block]:
        return {value: block for block in self.blocks for value in block.inputs}


def _note_users(blocks: Sequence[Block], users: dict[Value, list[Operator | Block]]) -> None:
    for block in blocks:
        for operator in block.operators:
            for operand in operator.operands:
                users.setdefault(operand, []).append(operator)
        for output in block.outputs:
            users.setdefault(output, []).append(block)


def symbols_in(text: str) -> list[str]:
    """Returns the names that MLIR text refers to as `@name` or `@"name"`."""
    return [quoted or bare for quoted, bare in re.findall(r'@(?:"([^"]*)"|([\w$.]+))', text)]

"""Names for a block's tensors. The format links operators by name, so no two values of a block may share one."""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Iterable, Sequence, Sized

from ...graph.model import Block, Operator, Value


class UniqueNames:
    """Hands out each name once. A name that is taken gets a number, such that the result is not in `avoided`."""

    def __init__(self, taken: Iterable[str] = (), avoided: Container[str] = ()) -> None:
        self._taken = set(taken)
        self._avoided = avoided
        self._counts: dict[str, int] = {}

    def take(self, wanted: str) -> str:
        name = wanted
        while name in self._taken or (name != wanted and name in self._avoided):
            self._counts[wanted] = self._counts.get(wanted, 0) + 1
            name = f"{wanted}_{self._counts[wanted]}"
        self._taken.add(name)
        return name


def own_name(value: Value) -> str:
    """Returns a value's name as a tensor's: MLIR's `%arg0` becomes `arg0`, and `%3#1` becomes `v3_1`."""
    if not value.name.startswith("%"):
        return value.name or "value"
    name = re.sub(r"\W", "_", value.name[1:])
    return name if name.isidentifier() else f"v{name}"


def name_values(
    block: Block,
    output_names: Sequence[str],
    names: dict[Value, str],
    unique: UniqueNames,
    preferred: Callable[[Value], str] = own_name,
) -> tuple[list[Operator], list[Value]]:
    """Adds the values that a block defines to `names`, and gives its inputs and outputs the names that callers know.

    A tensor has one name, so an output that already has another is copied by an IDENTITY. Returns those operators,
    which go last, and the block's outputs with their results in place.
    """
    for value, name in zip(block.inputs, given(block.input_names, block.inputs), strict=True):
        if value not in names:
            names[value] = unique.take(name or preferred(value))
    results = dict.fromkeys(value for operator in block.operators for value in operator.results)
    copies: dict[tuple[Value, str], Operator] = {}
    outputs = []
    for value, name in zip(block.outputs, given(output_names, block.outputs), strict=True):
        if name and value in results and value not in names:
            names[value] = unique.take(name)
        elif name and names.get(value, value.name) != name:
            if (value, name) not in copies:
                copy = Value(name, value.type)
                names[copy] = unique.take(name)
                copies[value, name] = Operator("IDENTITY", (value,), (copy,), {})
            (value,) = copies[value, name].results
        outputs.append(value)
    for value in results:
        if value not in names:
            names[value] = unique.take(preferred(value))
    return list(copies.values()), outputs


def given(names: Sequence[str], values: Sized) -> Sequence[str]:
    """Returns a name for each value, which is empty where the file gives none."""
    return names if len(names) == len(values) else [""] * len(values)

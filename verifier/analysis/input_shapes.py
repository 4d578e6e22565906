"""Matches the shapes that a user gives, as `NAME=1x224x224x3`, to a graph's inputs."""

from __future__ import annotations

import shlex
from collections.abc import Mapping, Sequence

from ..errors import UsageError
from ..graph.model import Block, Graph, Value
from ..graph.types import Shape
from ..rulebook.language.expressions import show
from ..rulebook.language.logic import equal

InputShape = tuple[str, tuple[int, ...]]
"""An input's name or index, which is empty for the only one, and its sizes."""
_MAX_LISTED = 20


def parse_input_shape(text: str) -> InputShape:
    name, _, sizes = text.rpartition("=")
    parts = sizes.strip().lower().split("x") if sizes.strip() or not name else []
    if not all(part.isascii() and part.isdecimal() and len(part) < 20 and int(part) > 0 for part in parts):
        raise UsageError(f"the input shape `{text}` must look like NAME=1x224x224x3, with every size at least 1")
    return name.strip(), tuple(map(int, parts))


def open_inputs(function: Block) -> list[Value]:
    return [value for value in function.inputs if value.type and value.type.is_dynamic]


def flag_for(function: Block, value: Value) -> str:
    """Returns what to call an input on the command line: its name where the file gives a plain one, else its index."""
    index = function.inputs.index(value)
    name = function.input_names[index] if function.input_names else ""
    is_plain = _is_word(name) and not name.isdecimal() and _index_of(function, name) == index
    return name if is_plain else str(index)


def member_prefix(graph: Graph) -> str:
    """Returns what goes before a flag's name to choose this graph. A partition that is written out has no member."""
    return f"{graph.member}/" if graph.member and not graph.read_only and _is_word(graph.member) else ""


def _is_word(text: str) -> bool:
    return text == shlex.quote(text)


def match_input_shapes(graphs: Sequence[Graph], shapes: Sequence[InputShape]) -> list[dict[Value, Shape]]:
    """Returns the dynamic inputs of each graph that the shapes pin. Raises UsageError, listing the inputs.

    A shape applies to each graph of the file that has an input of its name which it fits, and must apply to one.
    """
    functions = [graph.entry() for graph in graphs]
    pins: list[dict[Value, Shape]] = [{} for _ in graphs]
    for name, sizes in shapes:
        found = [
            (own, f, index)
            for graph, own, f in zip(graphs, pins, functions, strict=True)
            if f and (index := _index_in_member(graph, f, name)) is not None
        ]
        if not found:
            problem = f"there is no input `{name}`" if name else "an input shape needs the input's name or index"
            raise UsageError(f"{problem}; {'; '.join(_listing(function) for function in functions if function)}")
        fitting = [(own, f.inputs[index]) for own, f, index in found if _fits(sizes, f.inputs[index], own)]
        if not fitting:
            own, function, index = found[0]
            declared = _shape_of(function.inputs[index], own)
            problem = f"{'x'.join(map(str, sizes))} contradicts the shape {show(declared)} of input {name or index}"
            if (type := function.inputs[index].type) and type.kind != "tensor":
                problem = f"input {name or index} is no tensor; fix the file first, and give its shape in a second run"
            raise UsageError(f"{problem}; {'; '.join(_listing(function) for _, function, _ in found)}")
        for own, value in fitting:
            if value.type and value.type.is_dynamic:
                own[value] = sizes
    return pins


def _shape_of(value: Value, pins: Mapping[Value, Shape]) -> Shape | None:
    return pins.get(value, value.type and value.type.shape)


def _fits(sizes: Shape, value: Value, pins: Mapping[Value, Shape]) -> bool:
    return bool(value.type and value.type.kind == "tensor") and equal(_shape_of(value, pins), sizes) is not False


def _index_in_member(graph: Graph, function: Block, name: str) -> int | None:
    """Takes `MEMBER/NAME` too. An input's own name may have a slash, and comes first."""
    index = _index_of(function, name)
    if index is None and graph.member and name.startswith(f"{graph.member}/"):
        return _index_of(function, name[len(graph.member) + 1 :])
    return index


def _index_of(function: Block, name: str) -> int | None:
    inputs = function.inputs
    if not name:
        candidates = inputs if len(inputs) == 1 else open_inputs(function)
        return inputs.index(candidates[0]) if len(candidates) == 1 else None
    own, aliases = [value.name for value in inputs], list(map(function.input_aliases.get, function.input_names))
    for names in (function.input_names, own, [each.lstrip("%") for each in own], aliases):
        if name in names and not name.isdecimal():
            return list(names).index(name)
    return int(name) if name.isascii() and name.isdecimal() and len(name) < 10 and int(name) < len(inputs) else None


def _listing(function: Block) -> str:
    names = function.input_names or [value.name for value in function.inputs]
    inputs = [
        f"{index} ({show(name)}: {value.type})"
        for index, (name, value) in enumerate(zip(names, function.inputs, strict=True))
    ]
    more = f" and {len(inputs) - _MAX_LISTED} more" if len(inputs) > _MAX_LISTED else ""
    return f"the inputs of {show(function.name)} are {', '.join(inputs[:_MAX_LISTED]) or 'none'}{more}"

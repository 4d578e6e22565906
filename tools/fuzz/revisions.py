"""Revisions of every kind that a fix may make, for trying an editor on any graph. Each keeps a valid graph valid."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from random import Random

from tosa_verify.graph.constants import Splat
from tosa_verify.graph.model import CALL, Block, Graph, Operator, Value
from tosa_verify.graph.revision import Revision

Change = Callable[[Revision, Random], None]


def _operators(revision: Revision) -> Iterator[tuple[Block, Operator]]:
    for block in list(revision.graph.blocks()):
        yield from ((block, operator) for operator in list(block.operators) if not operator.is_foreign)


def _replace(graph: Graph, replacements: dict[Value, Value]) -> None:
    for block in graph.blocks():
        block.outputs = [replacements.get(value, value) for value in block.outputs]
        for operator in block.operators:
            operator.operands = [replacements.get(value, value) for value in operator.operands]


def _insert(revision: Revision, block: Block, index: int, operator: Operator) -> None:
    if block.operators:
        revision.places[operator] = revision.places.get(block.operators[min(index, len(block.operators) - 1)], operator)
    block.operators.insert(index, operator)


def rebuild(revision: Revision, random: Random) -> None:
    """Builds operators again before one of another kind, so that none of their own text can serve."""
    for block, operator in _operators(revision):
        others = [revision.places.get(other) for other in block.operators if other.name != operator.name]
        if random.random() < 0.7 and not operator.regions:
            results = [Value("", value.type) for value in operator.results]
            _replace(revision.graph, dict(zip(operator.results, results, strict=True)))
            new = Operator(operator.name, operator.operands, results, dict(operator.attributes))
            block.operators[block.operators.index(operator)] = new
            if others and others[0]:
                revision.places[new] = others[0]


def insert_identities(revision: Revision, random: Random) -> None:
    """Passes outputs through IDENTITY, also in blocks that have no operator."""
    for block in list(revision.graph.blocks()):
        for index, value in enumerate(block.outputs):
            if value.type and value.type.kind == "tensor" and random.random() < 0.7:
                block.outputs[index] = Value("", value.type)
                _insert(
                    revision, block, len(block.operators), Operator("IDENTITY", [value], [block.outputs[index]], {})
                )


def remove_unused(revision: Revision, random: Random) -> None:
    blocks = list(revision.graph.blocks())
    used = {value for block in blocks for operator in block.operators for value in operator.operands}
    used.update(value for block in blocks for value in block.outputs)
    for block in blocks:
        block.operators = [op for op in block.operators if not op.results or not used.isdisjoint(op.results)]


def bind_input(revision: Revision, random: Random) -> None:
    """Replaces an input of a function by a constant, which is spelled as the graph's other constants are."""
    graph = revision.graph
    operators = [operator for block in graph.blocks() for operator in block.operators]
    keys = [key for op in operators if op.name == "CONST" for key in ("value", "values") if key in op.attributes]
    if not keys or any(operator.name == CALL for operator in operators):
        return
    for function in graph.functions:
        plain = ("f32", "i32", "i8", "bool")
        types = [(value, value.type) for value in function.inputs if value.type and not value.type.quantization]
        inputs = [
            (value, type) for value, type in types if type.kind == "tensor" and type.element in plain and type.size
        ]
        if inputs:
            value, type = random.choice(inputs)
            index, result = function.inputs.index(value), Value("", type)
            _replace(graph, {value: result})
            _insert(revision, function, 0, Operator("CONST", [], [result], {keys[0]: Splat(type, 0)}))
            function.inputs.remove(value)
            function.input_names = [name for place, name in enumerate(function.input_names) if place != index]


def thread_through_regions(revision: Revision, random: Random) -> None:
    """Gives control-flow operators their first operand once more, as a new input of each region."""
    for _, operator in _operators(revision):
        if len(operator.regions) == 2 and operator.operands and operator.operands[0].type:
            type = operator.operands[0].type
            operator.operands = [*operator.operands, operator.operands[0]]
            for region in operator.regions:
                region.inputs.append(Value("", type))
            if operator.name == "WHILE_LOOP":
                operator.results = [*operator.results, Value("", type)]
                operator.regions[1].outputs.append(operator.regions[1].inputs[-1])


CHANGES: tuple[Change, ...] = (rebuild, insert_identities, remove_unused, bind_input, thread_through_regions)


def random_revision(graph: Graph, random: Random) -> Revision:
    revision = Revision(graph)
    for change in random.sample(CHANGES, random.randint(1, 3)):
        change(revision, random)
    return revision

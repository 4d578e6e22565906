"""Small changes to one operator and its tensors. Many leave the graph valid, or take it just across one bound."""

from __future__ import annotations

import math
from collections.abc import Callable
from copy import deepcopy
from random import Random
from typing import NamedTuple

from tools.differential.graphs import BITS, BOUNDS, Block, Graph, Operator, Tensor, is_float, operators
from tools.differential.inference import fit_window, infer_outputs
from tools.differential.inputs import safe_values
from tosa_verify.formats.tosa.schema import ATTRIBUTE_TABLES, ENUMS, TABLES

TYPES = [type for type in BITS if type != "SHAPE"]
OPERATORS = list(ATTRIBUTE_TABLES)[: list(ATTRIBUTE_TABLES).index("CONST_SHAPE") + 1]
"""These are the operators of TOSA 1.0."""

_LISTS = ("COND_IF", "CONCAT", "CUSTOM", "WHILE_LOOP")
_OVERFLOWING = ("ABS", "ADD", "INTDIV", "MUL", "NEGATE", "REDUCE_SUM", "RESCALE", "SUB", "TABLE")
_FLOATS = (0.0, -0.0, 1.0, -1.0, 0.5, 2.0, math.inf, -math.inf, math.nan)


class Site(NamedTuple):
    """Where a mutation works. One that finds nothing to change there raises IndexError."""

    graph: Graph
    block: Block
    operator: Operator
    random: Random

    def tensors(self) -> list[Tensor]:
        declared = self.block.declared(self.operator.inputs + self.operator.outputs)
        return [tensor for tensor in declared if tensor.type != "SHAPE"]

    def all_tensors(self) -> list[Tensor]:
        return [tensor for block in self.graph.values() for tensor in block.tensors.values() if tensor.type != "SHAPE"]

    def constants(self) -> list[Tensor]:
        declared = self.block.declared(self.operator.inputs + self.operator.outputs)
        return [tensor for tensor in declared if tensor.values is not None]

    def near(self, *bounds: int) -> int:
        return self.random.choice(bounds) + self.random.choice((-1, 0, 0, 1))

    def below(self, length: int) -> int:
        return self.random.choice(range(length))


# Sizes


def one_size(site: Site) -> None:
    shape = site.random.choice(site.tensors()).shape
    d = site.below(len(shape))
    shape[d] = site.random.choice((shape[d] - 1, shape[d] + 1, shape[d] + 1, 2 * shape[d], 1, 1, 0, -1, -2))


def equal_sizes(site: Site) -> None:
    """Changes every size that equals a chosen one, which keeps most relations."""
    old = site.random.choice(site.random.choice(site.tensors()).shape)
    new = site.random.choice((1, 2, 3, 4, 16, old + 1, 0))
    for tensor in site.all_tensors():
        tensor.shape = [new if size == old else size for size in tensor.shape]


def long_side(site: Site) -> None:
    """Makes a side about MAX_KERNEL, or about that of the largest image."""
    inputs = [tensor for tensor in site.block.declared(site.operator.inputs[:2]) if tensor.type != "SHAPE"]
    chosen = site.random.choice(inputs)
    d, size, old = site.below(len(chosen.shape)), site.near(8192, 8192, 16384), list(chosen.shape)
    for tensor in site.tensors():
        if tensor.shape == old:
            tensor.shape[d] = size
    if chosen is not inputs[0]:
        fit_window(site.block, site.operator)


def byte_size(site: Site) -> None:
    """Gives a tensor the most bytes that MAX_LOG2_SIZE allows at level 8K, or just more."""
    old = list(site.random.choice(site.tensors()).shape)
    alike = [tensor for tensor in site.all_tensors() if tensor.shape == old]
    most = (2**31 - 1) // max(-(-BITS[tensor.type] // 8) for tensor in alike)
    shape = [1] * len(old)
    shape[site.below(len(old))] = (most + 1) // 2 if len(old) > 1 else most
    if len(old) > 1:
        shape = site.random.choice(([most if size > 1 else 1 for size in shape], shape))
        shape[shape.index(1)] = site.random.choice((1, 2))
    for tensor in alike:
        tensor.shape = list(shape)


def one_rank(site: Site) -> None:
    shape = site.random.choice(site.tensors()).shape
    if site.random.random() < 0.5:
        shape.insert(site.below(len(shape) + 1), 1)
    else:
        del shape[site.below(len(shape))]


def equal_ranks(site: Site) -> None:
    """Takes equal ranks to 0, or to either side of MAX_RANK."""
    old, new = len(site.random.choice(site.tensors()).shape), site.random.choice((0, 1, 6, 6, 7, 7, 32, 33))
    for tensor in site.all_tensors():
        if len(tensor.shape) == old:
            tensor.shape = (tensor.shape + [1] * new)[:new]
    if "perms" in site.operator.attributes:
        site.operator.attributes["perms"] = site.random.sample(range(new), new)
    filler = {"PAD": [0, 0], "TILE": [1], "SLICE": [1], "RESHAPE": [1]}.get(site.operator.name, [])
    for position, tensor in enumerate(site.block.declared(site.operator.inputs)):
        if filler and tensor.type == "SHAPE" and tensor.size == old * len(filler):
            is_start = (site.operator.name, position) == ("SLICE", 1)
            tensor.values = tensor.filled() + ([0] if is_start else [*filler]) * new
            tensor.shape = [new * len(filler)]


# Types


def one_type(site: Site) -> None:
    site.random.choice(site.tensors()).type = site.random.choice(TYPES)


def equal_types(site: Site) -> None:
    old, new = site.random.choice(site.tensors()).type, site.random.choice(TYPES)
    for tensor in site.all_tensors():
        tensor.type = new if tensor.type == old else tensor.type
    if site.operator.attributes.get("acc_type") == old:
        site.operator.attributes["acc_type"] = new


# Attributes


def attribute(site: Site) -> None:
    attributes, random = site.operator.attributes, site.random
    name, kind = random.choice(list(TABLES[ATTRIBUTE_TABLES[site.operator.name]].items()))
    if name in BOUNDS:
        other = attributes.get(BOUNDS[name == BOUNDS[0]], 0)
        attributes[name] = random.choice((other, other - 1, other + 1, _edge_value(site, site.tensors()[0])))
    elif kind == "bool":
        attributes[name] = not attributes.get(name)
    elif kind == "int32":
        attributes[name] = site.near(0, len(site.tensors()[0].shape) - 1)
    elif kind == "[int32]":
        values = attributes[name]
        sizes = attributes.get("kernel") or [-size for size in site.tensors()[1].shape[1:3]] or [1]
        values[site.below(len(values))] = site.near(0, 1, 2, len(values) - 1, random.choice(sizes), 8192, 8192)
        if random.random() < 0.7:
            fit_window(site.block, site.operator)
    elif kind in ENUMS:
        choices = ("INT32", "INT48", "FP16", "FP32", "BF16", "INT16") if kind == "DType" else ENUMS[kind].values()
        attributes[name] = random.choice(list(choices))
    else:
        attributes[name] = random.choice([*site.graph, "", "nowhere"]) if kind == "string" else b""


def attribute_length(site: Site) -> None:
    values = site.random.choice([value for value in site.operator.attributes.values() if isinstance(value, list)])
    values[:] = site.random.choice((values[:-1], [*values, 1], []))


def other_operator(site: Site) -> None:
    fields = TABLES[ATTRIBUTE_TABLES[site.operator.name]]
    site.operator.name = site.random.choice([name for name in OPERATORS if TABLES[ATTRIBUTE_TABLES[name]] == fields])


# Constants


def _edge_value(site: Site, tensor: Tensor) -> float:
    if is_float(tensor.type):
        return site.random.choice(_FLOATS)
    sizes = [size for other in site.tensors() for size in other.shape] or [1]
    if tensor.type == "SHAPE":
        number = site.random.choice(site.random.choice(site.constants()).values or [1])
        given = int(number) if math.isfinite(number) else 1
        relative = (given, given, -given, 16 * given, -16 * given, 256 * given, site.random.choice(sizes))
        return site.near(0, 1, 2, 2048, 2**31 - 1, *relative)
    bits = BITS[tensor.type]
    if site.random.random() < 0.3:
        return site.random.choice((-(1 << bits - 1), -(1 << bits - 1), 1 - (1 << bits - 1), (1 << bits - 1) - 1))
    return site.near(0, 0, 2, bits - 1, 62, 63, site.random.choice(sizes))


def constant_value(site: Site) -> None:
    tensor = site.random.choice(site.constants())
    value = _edge_value(site, tensor)
    tensor.values = [value] if tensor.type != "SHAPE" and site.random.random() < 0.3 else tensor.filled()
    tensor.values[site.below(len(tensor.values))] = value


def shape_length(site: Site) -> None:
    tensor = site.random.choice([tensor for tensor in site.constants() if tensor.type == "SHAPE"])
    tensor.shape = [max(tensor.size + site.random.choice((-2, -1, 1, 2)), 0)]


def data_length(site: Site) -> None:
    site.random.choice(site.constants()).spare_bytes = site.random.choice((-8, -1, 1, 16))


def inputs_to_constants(site: Site) -> None:
    """Turns inputs into constants with values at their edges, which a checker can then see."""
    block = site.block
    names = [name for name in dict.fromkeys(site.operator.inputs) if name in block.inputs and name in block.tensors]
    for name in site.random.choice((names, [site.random.choice(names)])):
        tensor = block.tensors[name]
        tensor.values = safe_values(block, name)
        block.inputs.remove(name)
        block.operators.insert(0, Operator("CONST", [], [name]))
        if site.random.random() < 0.8:
            tensor.values = tensor.filled()
            spot = slice(None) if site.random.random() < 0.4 else slice(at := site.below(tensor.size), at + 1)
            tensor.values[spot] = [_edge_value(site, tensor)]


def extreme_constants(site: Site) -> None:
    """Every input becomes a constant with which integer arithmetic overflows, or just does not."""
    block, operator, random = site.block, site.operator, site.random
    for position, name in enumerate(operator.inputs):
        tensor = block.tensors[name]
        greatest = (1 << BITS[tensor.type] - 1) - 1
        extremes = (-greatest - 1, -greatest - 1, -greatest, greatest, greatest - 1, -1, -1, 0, 1)
        if name in block.inputs:
            block.inputs.remove(name)
            block.operators.insert(0, Operator("CONST", [], [name]))
            tensor.values = random.choices(extremes, k=random.choice((1, 2)))
        elif operator.name == "TABLE":
            tensor.values = random.choices(extremes, k=2)
        elif position == 2 and operator.name in ("MUL", "RESCALE"):
            tensor.values = [site.near(3, 15, 31)]


def resize_scale(site: Site) -> None:
    """Takes a scale to either side of MAX_SCALE or another of its bounds, with an image that it fits."""
    image, scale, offset, border = (site.block.tensors[site.operator.inputs[position]] for position in range(4))
    side, denominator = site.below(2), site.random.choice((1, 2, 9, 16))
    fraction = [site.near(256 * denominator, 257 * denominator, 2048), denominator]
    scale.values = scale.filled()
    scale.values[2 * side : 2 * side + 2] = site.random.choice((fraction, fraction, [2, site.near(32)]))
    for tensor in (offset, border):
        tensor.values = tensor.filled()
        tensor.values[side] = 0
    image.shape[side + 1] = int(scale.values[2 * side + 1]) + 1


def constant_to_input(site: Site) -> None:
    block = site.block
    constant = site.random.choice(
        [other for other in block.operators if other.name == "CONST" and set(other.outputs) & {*site.operator.inputs}]
    )
    block.operators.remove(constant)
    block.inputs += constant.outputs
    for tensor in block.declared(constant.outputs):
        tensor.values = None


def through_identity(site: Site) -> None:
    """Passes an input through IDENTITY. A constant is then still known, but no longer at compile time."""
    block, inputs = site.block, site.operator.inputs
    position = site.below(len(inputs))
    (source,) = block.declared(inputs[position : position + 1]) or [site.tensors()[0]]
    copy = block.declare(Tensor(list(source.shape), source.type))
    block.operators.insert(block.operators.index(site.operator), Operator("IDENTITY", [inputs[position]], [copy]))
    inputs[position] = copy


# Operand lists and structure


def operand_list(site: Site) -> None:
    names = site.random.choice((site.operator.inputs, site.operator.inputs, site.operator.outputs))
    position, other = site.below(len(names)), site.below(len(names))
    match site.random.choice(("drop", "repeat", "swap", "swap", "rewire", "undeclared", "unproduced")):
        case "drop":
            del names[position]
        case "repeat":
            names.append(names[position])
        case "swap":
            names[position], names[other] = names[other], names[position]
        case "rewire":
            names[position] = site.random.choice(list(site.block.tensors))
        case "undeclared":
            names[position] = "nowhere"
        case "unproduced":
            like = site.tensors()[0]
            names[position] = site.block.declare(Tensor(list(like.shape), like.type))


def list_length(site: Site) -> None:
    """Takes the length of a list to either side of MAX_TENSOR_LIST_SIZE."""
    operator, block = site.operator, site.block
    like = site.tensors()[-1]
    present = len(operator.inputs) - (operator.name == "COND_IF")
    for _ in range(site.random.choice((present + 1, 64, 65, 64, 65, 256, 257)) - present):
        if operator.name == "CONCAT":
            operator.inputs.append(operator.inputs[0])
            continue
        operator.inputs.append(block.declare(Tensor(list(like.shape), like.type)))
        block.inputs.append(operator.inputs[-1])
        for field, name in operator.attributes.items():
            if field.endswith("_graph") and name in site.graph:
                inner = site.graph[name]
                inner.inputs.append(inner.declare(Tensor(list(like.shape), like.type)))
                inner.outputs += inner.inputs[-1:] if field == "body_graph" else []
        if operator.name == "WHILE_LOOP":
            operator.outputs.append(block.declare(Tensor(list(like.shape), like.type)))


def no_inputs(site: Site) -> None:
    site.operator.inputs.clear()


def inner_interface(site: Site) -> None:
    inner = site.random.choice([block for name, block in site.graph.items() if name != "main"])
    names = site.random.choice((inner.inputs, inner.outputs))
    name = site.random.choice(names)
    match site.random.choice(("drop", "reverse", "retype", "reshape")):
        case "drop":
            names.remove(name)
        case "reverse":
            names.reverse()
        case "retype":
            inner.declared([name])[0].type = site.random.choice(TYPES)
        case "reshape":
            inner.declared([name])[0].shape.append(site.random.choice((1, 2)))


def nesting(site: Site) -> None:
    """Puts the whole graph into the branch that is taken, to either side of MAX_NESTING."""
    graph = site.graph
    for depth in range(site.random.choice((4, 5, 6))):
        inner = graph[f"then-{depth}"] = graph["main"]
        graph[f"else-{depth}"] = _constant_outputs(inner)
        tensors = {name: deepcopy(inner.tensors[name]) for name in inner.inputs if name in inner.tensors}
        outer = graph["main"] = Block([], tensors, list(inner.inputs), [])
        outer.outputs = [outer.declare(Tensor(list(t.shape), t.type)) for t in inner.declared(inner.outputs)]
        condition = outer.declare(Tensor([], "BOOL", [1]))
        branches = {"then_graph": f"then-{depth}", "else_graph": f"else-{depth}"}
        branch = Operator("COND_IF", [condition, *outer.inputs], list(outer.outputs), branches)
        outer.operators = [Operator("CONST", [], [condition]), branch]


def _constant_outputs(like: Block) -> Block:
    tensors = {name: deepcopy(like.tensors[name]) for name in like.inputs if name in like.tensors}
    block = Block([], tensors, list(like.inputs), [])
    block.outputs = [block.declare(Tensor(list(t.shape), t.type, [0])) for t in like.declared(like.outputs)]
    block.operators = [Operator("CONST", [], [name]) for name in block.outputs]
    return block


Mutation = Callable[[Site], None]

_WEIGHTS: dict[Mutation, float] = {
    one_size: 3, equal_sizes: 2, long_side: 0.7, byte_size: 0.5, one_rank: 1.5, equal_ranks: 1.5, one_type: 2,
    equal_types: 3, attribute: 12, attribute_length: 1, other_operator: 0.7, constant_value: 9, shape_length: 1.5,
    data_length: 0.5, inputs_to_constants: 4, constant_to_input: 1.5, through_identity: 0.7, operand_list: 2,
}  # fmt: skip


def mutate(graph: Graph, block: Block, operator: Operator, random: Random) -> list[str]:
    """Changes the graph in place, and returns the names of the mutations."""
    weights = dict(_WEIGHTS)
    if operator.name in _LISTS:
        weights |= {list_length: 3, no_inputs: 0.5}
    if operator.name == "RESIZE":
        weights[resize_scale] = 8
    if operator.name in _OVERFLOWING and len(graph) == 1:
        weights[extreme_constants] = 10
    if len(graph) > 1:
        # A changed counter or step would keep a loop running.
        del weights[constant_value], weights[inputs_to_constants]
        weights |= {inner_interface: 6, nesting: 3, attribute: 1}
    site, applied = Site(graph, block, operator, random), list[str]()
    wanted = random.choice((1, 1, 1, 2))
    for mutation in random.choices(list(weights), list(weights.values()), k=20):
        try:
            mutation(site)
        except (IndexError, KeyError):
            continue
        applied.append(mutation.__name__)
        if len(applied) == wanted or mutation is nesting:
            break
    if random.random() < 0.65:
        infer_outputs(block, operator)
    return applied


def sites(graph: Graph, name: str) -> list[tuple[Block, Operator]]:
    """Finds where to mutate an operator. VARIABLE is only a flag on a tensor, so its sites are the reads."""
    return [site for site in operators(graph) if site[1].name == ("VARIABLE_READ" if name == "VARIABLE" else name)]

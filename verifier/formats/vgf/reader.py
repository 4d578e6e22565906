"""Reads a VGF into a graph for each of its segments."""

from __future__ import annotations

from collections.abc import Sequence

from ...graph.figures import UNKNOWN_FIGURES
from ...graph.model import Block, Graph, ProgramEdges, Value
from ..io.content import Content
from ..io.limits import MAX_DATA_PER_FILE_BYTE, MAX_OPERATORS, TOO_MANY_OPERATORS, Budget
from ..io.sharing import SharedData
from ..partitions import READ_ONLY, note_unchecked, without_operators
from ..tosa.names import UniqueNames
from .container import Model, Port, Segment, damaged, read_model
from .definitions import Allowance
from .ranks import restore_scalars
from .spirv import ModuleReader

_MAX_INSTRUCTIONS = 4 * MAX_OPERATORS
_SPARE_BYTES = 1 << 20


def read(content: Content) -> list[Graph]:
    model, members = read_model(content), UniqueNames()
    allowance = Allowance(
        Budget(_MAX_INSTRUCTIONS, f"there are more instructions than the limit of {_MAX_INSTRUCTIONS:,}"),
        Budget(MAX_OPERATORS, TOO_MANY_OPERATORS),
        Budget(MAX_DATA_PER_FILE_BYTE * content.size + _SPARE_BYTES, "the SPIR-V spells out far more than it holds"),
        SharedData(content.size + _SPARE_BYTES),
    )
    graphs = [_graph(segment, allowance) for segment in model.segments]
    for graph, segment in zip(graphs, model.segments, strict=True):
        graph.member = members.take(segment.name or "segment")
        graph.default_profile, graph.read_only = "vgf", READ_ONLY
    _connect(model, graphs)
    return graphs


def _graph(segment: Segment, allowance: Allowance) -> Graph:
    if segment.code is None:
        graph = without_operators("shader")
        graph.stated_figures = lambda: UNKNOWN_FIGURES
        note_unchecked(graph, f"the compute shader {segment.name}")
        return graph
    reader = ModuleReader(segment, segment.code, allowance)
    graph = Graph(reader.source, "1.0")
    block = reader.read()
    if (len(block.inputs), len(block.outputs)) != (len(segment.inputs), len(segment.outputs)):
        raise damaged("a graph and its segment differ in their numbers of inputs or outputs")
    bound = list(zip(block.inputs + block.outputs, segment.inputs + segment.outputs, strict=True))
    for value, port in bound:
        # Where one size is dynamic, the SPIR-V leaves out all of them. The resource keeps the others.
        if value.type and value.type.is_dynamic and len(value.type.shape or ()) == len(port.type.shape or ()) > 0:
            value.type = value.type._replace(shape=port.type.shape)
        elif value.type and value.type.size and port.type.shape and port.type.size not in (None, value.type.size):
            raise damaged(f"a graph's {value.type} is bound to a resource of the shape {list(port.type.shape)}")
    restore_scalars(block, [value for value, port in bound if not port.type.shape])
    graph.functions.append(block)
    return graph


def _connect(model: Model, graphs: Sequence[Graph]) -> None:
    """Gives a model of one graph the model's inputs and outputs. In any other, wires each graph to those."""
    names = dict(zip(_storages(model.outputs), model.output_names, strict=False))
    names.update(zip(_storages(model.inputs), model.input_names, strict=False))
    held = [(graph, segment) for graph, segment in zip(graphs, model.segments, strict=True) if segment.code]
    taken: dict[str, Value] = {}
    made: dict[str, Value] = {}
    for graph, segment in held:
        (block,) = graph.functions
        block.input_names = [names.get(storage) or storage for storage in _storages(segment.inputs)]
        block.output_names = [names.get(storage) or storage for storage in _storages(segment.outputs)]
        for value, name in zip(block.inputs, block.input_names, strict=True):
            value.name = name
        taken.update(zip(_storages(segment.inputs), block.inputs, strict=True))
        made.update(zip(_storages(segment.outputs), block.outputs, strict=True))

    if len(held) == len(graphs) and not {*made, *_storages(model.inputs)}.issuperset(_storages(model.outputs)):
        raise damaged("no segment gives one of its outputs")
    has_inputs = sorted(_storages(model.inputs)) == sorted(taken) == sorted(_storages(model.segments[0].inputs))
    whole = graphs[0].functions[0] if len(held) == len(graphs) == 1 and has_inputs and model.outputs else Block("main")
    values = taken | made
    whole.inputs = [taken.get(port.storage) or Value(port.storage, port.type) for port in model.inputs]
    whole.outputs = [values.get(port.storage) or Value(port.storage, port.type) for port in model.outputs]
    whole.input_names, whole.output_names = model.input_names, model.output_names
    if whole not in graphs[0].functions:
        _wire(model, held, whole)


def _wire(model: Model, held: Sequence[tuple[Graph, Segment]], whole: Block) -> None:
    shaders = [segment for segment in model.segments if not segment.code]
    makers = {port.storage: f"the compute shader {each.name}" for each in shaders for port in each.outputs}
    places: dict[str, int | str] = makers | {port.storage: index for index, port in enumerate(model.inputs)}
    for graph, segment in held:
        own = {port.storage: index for index, port in enumerate(segment.outputs)}
        givers = [own.get(port.storage, makers.get(port.storage)) for port in model.outputs]
        graph.edges = ProgramEdges(whole, [places.get(port.storage) for port in segment.inputs], givers)


def _storages(ports: Sequence[Port]) -> list[str]:
    return [port.storage for port in ports]

"""A graph to the schema's records, for the binary form and the JSON form alike."""

from __future__ import annotations

from ...graph.model import Block, Graph, Operator, Value
from ...graph.types import Type
from ..io.order import in_order
from .location_text import location_text
from .names import UniqueNames, given, name_values, own_name
from .records import Record
from .schema import ENTRY, FEATURE_BITS, VERSIONS
from .to_records import data_fields, kind_fields, link_fields, list_of, type_fields, variable_fields

# The first release of Arm's serialization library that reads each feature.
_FIRST_READERS = {"MXFP": (2026, 8), "CAST_INPUT_UNSIGNED": (2026, 11)}


def document(graph: Graph) -> Record:
    """Returns the root record of a file, for a graph that is within `RecordLimits`."""
    return _Recorder(graph).document()


class _Recorder:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        (entry,) = graph.public_functions()
        blocks = [entry, *(block for block in graph.blocks() if block not in (entry, graph.declarations))]
        unique = UniqueNames([ENTRY])
        self._regions = {block: ENTRY if block is entry else unique.take(block.name or "region") for block in blocks}
        self._variables: dict[object, str] = {}
        self._variable_tensors: list[Record] = []
        self._types: dict[Type, Record] = {}
        self._features: set[str] = set()

    def document(self) -> Record:
        self._declare_variables()
        regions = [{"name": name, "blocks": [self._block(block)]} for block, name in self._regions.items()]
        return {"version": VERSIONS[str(self._graph.version)], "regions": regions, **self._compatibility()}

    def _compatibility(self) -> Record:
        """Returns the fields that name the oldest reader of the file, if it uses a newer feature of the schema."""
        if not self._features:
            return {}
        year, month = max(_FIRST_READERS[name] for name in self._features)
        release = {"_major": year, "_minor": month, "_micro": 0, "_modifier": ""}
        bits = sum(1 << FEATURE_BITS[name] for name in self._features)
        return {"software_version": release, "compatibility": {"min_reader_version": release, "features": bits}}

    def _declare_variables(self) -> None:
        unique = UniqueNames(name for block in self._regions for name in (*block.input_names, *block.output_names))
        for operator in self._graph.declarations.operators:
            name = operator.attributes["name"]
            self._variables[name] = unique.take(str(name))
            self._variable_tensors.append({"name": self._variables[name], **self._noted(variable_fields(operator))})

    def _block(self, block: Block) -> Record:
        names: dict[Value, str] = {}
        copies, outputs = name_values(block, self._output_names(block), names, UniqueNames(self._variables.values()))
        name_of = names.__getitem__
        # Each block lists every variable again, as Arm's writer does.
        lists: dict[str, list[Record]] = {"operators": [], "tensors": [*self._variable_tensors], "shapes": []}
        for value in block.inputs:
            self._declare(value, names[value], None, lists)
        for operator in (*(in_order(block.operators) or ()), *copies):
            lists["operators"].append(self._operator(operator) | link_fields(operator, name_of, self._variables))
            if text := location_text(self._graph.source, operator):
                lists["operators"][-1]["location"] = {"text": text}
            for value in operator.results:
                self._declare(value, names[value], operator.attributes.get("values"), lists)
        interface = {"inputs": list(map(name_of, block.inputs)), "outputs": list(map(name_of, outputs))}
        return {"name": self._regions[block], **lists, **interface}

    def _output_names(self, block: Block) -> list[str]:
        """Returns a new name for each output that needs a tensor of its own. Vela fails on one that is an input's.

        The entry's outputs all get names, and keep those that callers know.
        """
        is_entry, own_inputs = self._regions[block] == ENTRY, set(block.inputs)
        inputs = zip(block.inputs, given(block.input_names, block.inputs), strict=True)
        unique = UniqueNames(name or own_name(value) for value, name in inputs)
        names: list[str] = []
        for value, name in zip(block.outputs, given(block.output_names, block.outputs), strict=True):
            is_tensor = value.type and value.type.kind == "tensor"
            needs_name = is_tensor and (not name if is_entry else value in own_inputs)
            names.append(unique.take(f"output_{len(names)}") if needs_name else name)
        return names

    def _operator(self, operator: Operator) -> Record:
        record = kind_fields(operator, [self._regions[region] for region in operator.regions])
        if operator.name == "CAST" and record["attribute"].pop("input_unsigned", False):
            record["attribute"]["input_unsigned"] = True
            self._features.add("CAST_INPUT_UNSIGNED")
        return record

    def _declare(self, value: Value, name: str, constant: object, lists: dict[str, list[Record]]) -> None:
        type = value.type
        assert type
        if type not in self._types:
            self._types[type] = self._noted(type_fields(type))
        lists[list_of(type)].append({"name": name, **self._types[type], **data_fields(constant)})

    def _noted(self, tensor: Record) -> Record:
        """Returns the fields of a tensor, after noting which feature of the schema they need."""
        if "block_shape" in tensor:
            self._features.add("MXFP")
        return tensor

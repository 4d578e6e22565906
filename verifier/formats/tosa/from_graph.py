"""A graph to the schema's records, for the binary form and the JSON form alike."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ...errors import UnwritableError
from ...graph.model import Block, Graph, Operator, Value
from ...graph.types import Type
from .attributes import REGION_FIELDS
from .locations import location_text
from .names import UniqueNames, given, name_values
from .order import in_order
from .records import Record
from .schema import ENTRY, FEATURES, TABLES, VERSIONS
from .to_records import data_fields, kind_fields, link_fields, list_of, type_fields, variable_fields

# TOSA 1.0 lacks this attribute, and the schema's default is what 1.0 computes.
_OPTIONAL = ("CAST", "input_unsigned")


def document(graphs: Sequence[Graph], *, has_f64: bool) -> Record:
    """Returns the root record of a file. Raises UnwritableError, naming what the format cannot hold and why."""
    if len(graphs) != 1:
        raise UnwritableError(f"the format holds one graph, and the file has {len(graphs)}")
    (graph,) = graphs
    if reason := graph.read_only or graph.unread:
        raise UnwritableError(reason)
    for finding in graph.reader_findings:
        if finding.rule.startswith("graph/"):
            raise UnwritableError(f"the graph breaks {finding.rule}, which the format has no way to say")
    return _Recorder(graph, has_f64).document()


def version_fields(version: str | None) -> Record:
    if version not in VERSIONS:
        raise UnwritableError(f"the format is written for TOSA {' and '.join(VERSIONS)}, not {version}")
    return VERSIONS[version]


def _entry(graph: Graph) -> Block:
    public = graph.public_functions()
    if len(public) != 1:
        names = "".join(f" @{function.name}" for function in public[:5])
        raise UnwritableError(f"the format holds one public function, and the graph has {len(public)}{names}")
    return public[0]


class _Recorder:
    def __init__(self, graph: Graph, has_f64: bool) -> None:
        self._graph = graph
        self._has_f64 = has_f64
        entry = _entry(graph)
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
        return {"version": version_fields(self._graph.version), "regions": regions, **self._compatibility()}

    def _compatibility(self) -> Record:
        """Tells a reader that would pass over a newer field to refuse the file."""
        if not self._features:
            return {}
        year, month = max(FEATURES[name].release for name in self._features)
        release = {"_major": year, "_minor": month, "_micro": 0, "_modifier": ""}
        bits = sum(1 << FEATURES[name].bit for name in self._features)
        return {"software_version": release, "compatibility": {"min_reader_version": release, "features": bits}}

    def _declare_variables(self) -> None:
        unique = UniqueNames(name for block in self._regions for name in (*block.input_names, *block.output_names))
        for operator in self._graph.declarations.operators:
            name = operator.attributes.get("name")
            with _naming(f"the variable {name}" if operator.name == "VARIABLE" else operator.name):
                if operator.name != "VARIABLE":
                    raise UnwritableError("it stands outside every function")
                if name in self._variables:
                    raise UnwritableError("it is declared twice")
                self._variables[name] = unique.take(str(name))
                fields = self._admitted(variable_fields(operator))
                self._variable_tensors.append({"name": self._variables[name], **fields})

    def _block(self, block: Block) -> Record:
        names: dict[Value, str] = {}
        output_names = given(block.output_names, block.outputs)
        if self._regions[block] == ENTRY:
            # This gives each output a tensor of its own. Vela fails on a graph that returns its input's.
            output_names = [name or f"output_{index}" for index, name in enumerate(output_names)]
        copies, outputs = name_values(block, output_names, names, UniqueNames(self._variables.values()))

        def name_of(value: Value) -> str:
            if value not in names:
                raise UnwritableError(f"it reads {value.name}, which is not an input or a result of its own block")
            return names[value]

        # Each block lists every variable again, as Arm's writer does.
        lists: dict[str, list[Record]] = {"operators": [], "tensors": [*self._variable_tensors], "shapes": []}
        subject: Operator | Value | Block = block
        try:
            for subject in dict.fromkeys(block.inputs):
                self._declare(subject, names[subject], None, lists)
            for subject in (*in_order(block.operators), *copies):
                lists["operators"].append(self._operator(subject) | link_fields(subject, name_of, self._variables))
                if text := location_text(self._graph.source, subject):
                    lists["operators"][-1]["location"] = {"text": text}
                for value in subject.results:
                    self._declare(value, names[value], subject.attributes.get("values"), lists)
            subject = block
            interface = {"inputs": list(map(name_of, block.inputs)), "outputs": list(map(name_of, outputs))}
        except UnwritableError as error:
            raise UnwritableError(f"cannot write {self._describe(subject)}: {error}") from None
        return {"name": self._regions[block], **lists, **interface}

    def _describe(self, subject: Operator | Value | Block) -> str:
        if isinstance(subject, Block):
            return f"the block {self._regions[subject]}"
        if isinstance(subject, Value):
            return f"the input {subject.name}"
        return f"the {subject.name} that gives {subject.results[0].name}" if subject.results else subject.name

    def _operator(self, operator: Operator) -> Record:
        record = kind_fields(operator, [self._regions[region] for region in operator.regions])
        attribute, fields = record["attribute"], TABLES[record["attribute_type"]]
        if operator.name == "VARIABLE":
            raise UnwritableError("the format declares variables outside every function")
        if len(operator.regions) != len(REGION_FIELDS.intersection(fields)):
            raise UnwritableError(f"it has {len(operator.regions)} regions")
        if operator.name in ("CONST", "CONST_SHAPE") and "values" not in operator.attributes:
            raise UnwritableError("it lacks the attribute values")
        # A reader would take a field that is left out for zero, and find nothing wrong.
        for field in fields:
            if field not in attribute and (operator.name, field) != _OPTIONAL:
                raise UnwritableError(f"it lacks the attribute {field}")
        if operator.name == "CAST" and attribute.pop("input_unsigned", False):
            attribute["input_unsigned"] = True
            self._features.add("CAST_INPUT_UNSIGNED")
        self._admitted(attribute)
        return record

    def _declare(self, value: Value, name: str, constant: object, lists: dict[str, list[Record]]) -> None:
        type = value.type
        if type is None:
            raise UnwritableError(f"nothing declares {value.name}")
        if type not in self._types:
            self._types[type] = self._admitted(type_fields(type))
        data = {} if constant is None else data_fields(constant, type)
        lists[list_of(type)].append({"name": name, **self._types[type], **data})

    def _admitted(self, fields: Record) -> Record:
        if not self._has_f64 and "FP64" in (fields.get("type"), fields.get("acc_type")):
            raise UnwritableError("a .tosa file has no type f64; --unsafe-fixes may narrow it")
        if "block_shape" in fields:
            self._features.add("MXFP")
        return fields


@contextmanager
def _naming(subject: str) -> Iterator[None]:
    try:
        yield
    except UnwritableError as error:
        raise UnwritableError(f"cannot write {subject}: {error}") from None

"""Writes a revision into a graph's JSON.

An operator or tensor that lives on keeps its object, in which only the members that differ are replaced. New ones are
written as the writer would write them.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import IO, cast

from ....graph.model import Block, Operator, Value
from ....graph.revision import Revision
from ....graph.types import Type, sizes_from_shape, variable_type
from ...interface import Edited
from ...io.diff import edited
from ...io.splices import Splice
from ..attributes import operand_element
from ..names import UniqueNames, name_values
from ..records import Record
from ..schema import ATTRIBUTE_TABLES, TABLES, VERSIONS
from ..to_records import data_fields, kind_fields, link_fields, list_of, type_fields, variable_fields
from ..variables import ACCESSES
from .objects import JsonObjects, Whole
from .reader import JsonSource
from .stand_ins import StandIns

_NO_DATA = dict.fromkeys(("data", "offset", "size", "scale_data", "scale_offset", "scale_size"))


def edit(revision: Revision, store: IO[bytes]) -> Edited:
    """Splices a revision into its file's text. The result is UTF-8, whatever the file's encoding was."""
    source = cast(JsonSource, revision.original.source)
    return edited(source.text.content, _JsonEditor(source, revision).splices(), store)


class _JsonEditor:
    def __init__(self, source: JsonSource, revision: Revision) -> None:
        self._source = source
        self._revision = revision
        self._objects = JsonObjects(source)
        self._stand_ins = StandIns(revision, source.variables)
        successors = revision.successors(revision.blocks)
        self._predecessors = {new: old for old, new in successors.items() if not self._stand_ins.is_stand_in(old)}
        self._taken = set(source.names)
        self._fresh_names = UniqueNames(self._taken)
        self._names = {value: value.name for value in self._stand_ins.kept}
        # The positions of the objects to remove, and the records to add to each list of each block.
        self._removed: set[int] = set()
        self._added: dict[tuple[Block, str], dict[int | None, list[Record]]] = {}

    def splices(self) -> Iterator[Splice]:
        graph, original = self._revision.graph, self._revision.original
        if graph.version != original.version:
            yield from self._objects.change(self._source.layout.root, {"version": VERSIONS[str(graph.version)]})
        blocks = [block for block in graph.blocks() if block is not graph.declarations]
        yield from self._variables(blocks)
        for block in blocks:
            yield from self._block(block, self._revision.blocks[block])
        for block in blocks:
            for key in ("operators", "tensors", "shapes"):
                yield from self._objects.edit_list(
                    block.position, key, self._removed, self._added.get((block, key), {})
                )
        unreachable = self._revision.blocks.keys() - {graph.declarations, *blocks}
        yield from self._objects.remove(block.position for block in unreachable)

    def _add(self, block: Block, key: str, records: list[Record], before: int | None = None) -> None:
        if records:
            self._added.setdefault((block, key), {}).setdefault(before, []).extend(records)

    def _variables(self, blocks: list[Block]) -> Iterator[Splice]:
        """Edits the variables, each of which has a tensor in every block that uses it."""
        old, new = (
            {operator.attributes["name"]: operator for operator in graph.declarations.operators}
            for graph in (self._revision.original, self._revision.graph)
        )
        for tensor, (_, name) in self._source.variables.tensors.items():
            if name not in new:
                self._removed.add(tensor.position)
            elif new[name].attributes is not old[name].attributes:
                type, initial = variable_type(new[name].attributes), new[name].attributes.get("initial_value")
                members = _retyped(tensor.type, type) | _NO_DATA | data_fields(initial)
                yield from self._objects.change(tensor.position, members)
        for block in blocks:
            fresh = [{"name": name, **variable_fields(new[name])} for name in new if name not in old]
            self._add(block, "tensors", fresh)

    def _variable_tensors(self, block: Block, original: Block) -> dict[object, str]:
        """Returns the name of each variable's tensor, which is the block's own if it has one."""
        accessed = (op.attributes["name"] for op in (*block.operators, *original.operators) if op.name in ACCESSES)
        tensors = {name: str(name) for name in accessed}
        declared = self._source.variables.tensors.items()
        tensors.update((name, tensor.name) for tensor, (_, name) in declared)
        return tensors | {name: tensor.name for tensor, (holder, name) in declared if holder is original}

    def _preferred_name(self, value: Value) -> str:
        if value in self._predecessors:
            return self._predecessors[value].name
        return self._fresh_names.take(f"fixed_{value.type.element if value.type else ''}")

    def _name(self, value: Value) -> str:
        return self._names.get(value, value.name)

    def _block(self, block: Block, original: Block) -> Iterator[Splice]:
        variables = self._variable_tensors(block, original)
        declared = (tensor.name for tensor, (holder, _) in self._source.variables.tensors.items() if holder is original)
        copies, outputs = name_values(
            block, block.output_names, self._names, UniqueNames(declared, self._taken), self._preferred_name
        )
        operators = [operator for operator in block.operators if not self._stand_ins.is_implied(operator)]
        yield from self._operators(block, original, operators, variables)
        self._add(block, "operators", [kind_fields(copy) | link_fields(copy, self._name, {}) for copy in copies])
        yield from self._tensors(block, original, [*operators, *copies])
        old = {"inputs": [v.name for v in original.inputs], "outputs": [v.name for v in original.outputs]}
        new = {"inputs": list(map(self._name, block.inputs)), "outputs": list(map(self._name, outputs))}
        yield from self._objects.change(block.position, _differences(old, new))

    def _operators(
        self, block: Block, original: Block, operators: list[Operator], variables: Mapping[object, str]
    ) -> Iterator[Splice]:
        places = self._revision.places
        written = set(original.operators) - self._source.variables.implied
        # Several operators may replace one. The last with the same name as that one reuses its JSON object.
        heirs = {places[new]: new for new in operators if places[new] in written and places[new].name == new.name}
        self._removed.update(operator.position for operator in written - heirs.keys())
        waiting: list[Record] = []
        for operator in operators:
            old, links = places[operator], link_fields(operator, self._name, variables)
            if heirs.get(old) is not operator:
                text = self._source.attached_text(old)
                record = kind_fields(operator, [region.name for region in operator.regions]) | links
                waiting.append(record | ({"location": {"text": text}} if text else {}))
                continue
            self._add(block, "operators", waiting, old.position)
            waiting = []
            old_links = link_fields(old, lambda value: value.name, variables)
            yield from self._objects.change(old.position, _attributes(old, operator) | _differences(old_links, links))
        self._add(block, "operators", waiting)

    def _tensors(self, block: Block, original: Block, operators: list[Operator]) -> Iterator[Splice]:
        old_constants = _constants(original.inputs, original.operators)
        self._removed.update(value.position for value in old_constants if not self._stand_ins.is_stand_in(value))
        for value, constant in _constants(block.inputs, operators).items():
            old, name, type = self._predecessors.get(value), self._name(value), value.type
            if type is None or value in self._stand_ins.kept:
                continue
            if not (old and old.type and (old.type == type or old.type.kind == type.kind == "tensor")):
                self._add(block, list_of(type), [{"name": name, **type_fields(type), **data_fields(constant)}])
                continue
            self._removed.discard(old.position)
            members = _differences({"name": old.name}, {"name": name})
            if old.type != type or constant is not old_constants.get(old):
                members |= _retyped(old.type, type) | _NO_DATA | data_fields(constant)
            yield from self._objects.change(old.position, members)


def _constants(inputs: list[Value], operators: list[Operator]) -> dict[Value, object]:
    """Returns each value that a block defines, with its constant or None."""
    results = {value: operator.attributes.get("values") for operator in operators for value in operator.results}
    return {**dict.fromkeys(inputs), **results}


def _differences(old: Record, new: Record) -> Record:
    return {key: value for key, value in new.items() if old.get(key) != value}


def _retyped(old: Type | None, new: Type) -> Record:
    """Returns the members of a tensor that change with its type."""
    if old == new:
        return {}
    # Where only the shape changes, the element type keeps its text, even if the schema lacks that type.
    if old and old._replace(shape=new.shape) == new and new.kind == "tensor":
        return {"is_unranked": new.shape is None or None, "shape": sizes_from_shape(new.shape or ())}
    members = dict.fromkeys(("is_unranked", "scale_type", "block_shape")) | type_fields(new)
    if old and old.shape == new.shape:
        del members["shape"]
    return members


def _attributes(old: Operator, new: Operator) -> Record:
    """Returns the members of an operator that change with its attributes."""
    # Bounds are stored in the operand's type.
    has_stale_bounds = "min_val" in new.attributes and operand_element(old) != operand_element(new)
    has_fields = bool(TABLES.get(ATTRIBUTE_TABLES.get(new.name, "")))
    if not has_fields or (new.attributes == old.attributes and not has_stale_bounds):
        return {}
    fields = kind_fields(new, [region.name for region in new.regions])
    if old.attributes.keys() != fields["attribute"].keys():
        return {"attribute_type": fields["attribute_type"], "attribute": Whole(fields["attribute"])}
    changed = {
        name: value
        for name, value in fields["attribute"].items()
        if isinstance(value, bytes) or new.attributes.get(name) != old.attributes[name]
    }
    return {"attribute": changed}

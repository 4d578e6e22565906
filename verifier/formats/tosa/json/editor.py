"""Writes a revision into a graph's JSON."""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import IO, cast

from ....errors import UnwritableError
from ....graph import arrays
from ....graph.constants import Blob, Constant, Packed, Splat
from ....graph.edits import Edit, Transaction, Use
from ....graph.model import Block, Operator, Scalar, Value
from ....graph.revision import Change, Revision
from ...interface import Edited
from ...io.content import Content
from ...io.diff import unified_diff
from ...io.splices import Splice, Spliced
from ..schema import ATTRIBUTE_TABLES, ELEMENTS
from ..tensors import Bytes
from .objects import JsonObjects, Members, NewValue
from .reader import JsonSource

_DTYPES = {element: name for name, element in ELEMENTS.items()} | {"f64": "FP64"}


_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}


def edit(content: Content, revision: Revision, store: IO[bytes]) -> Edited:
    """Splices a revision into the text as UTF-8, and gives the result in the file's own encoding."""
    source = cast(JsonSource, revision.original.source)
    _keep_named_results(revision)
    spliced = Spliced(source.text.content, list(_Editor(source, revision).splices()), store)
    edited = spliced.as_content()
    diff = partial(unified_diff, old=spliced.original, new=edited, changes=spliced.changes)
    if spliced.original is content:
        return Edited(edited, diff)
    mark = next((mark for mark in _MARKS if content.read(0, len(mark)) == mark), b"")
    encoded = codecs.iterencode(codecs.iterdecode(edited.chunks(), "utf-8"), _MARKS.get(mark, source.encoding))
    return Edited(Spliced(content, [Splice(len(mark), content.size, [iter(encoded)])], store).as_content(), diff)


def _named_uses(block: Block) -> Iterator[Use]:
    """Where a tensor's name means something: as an output, or as a variable that its operator writes."""
    yield from ((block, index) for index in range(len(block.outputs)))
    yield from ((operator, 0) for operator in block.operators if operator.name == "VARIABLE_WRITE")


def _keep_named_results(revision: Revision) -> None:
    """Where such a tensor's operator would go, it stays as an IDENTITY."""
    successors, edit = revision.successors(), Edit()
    for block, original in revision.blocks.items():
        producers = {value: operator for operator in original.operators for value in operator.results}
        kept: dict[Value, Value] = {}
        for (user, index), (old_user, _) in zip(_named_uses(block), _named_uses(original), strict=True):
            is_output = isinstance(user, Block) and isinstance(old_user, Block)
            new, old = (
                each.outputs[index] if isinstance(each, Block) else each.operands[0] for each in (user, old_user)
            )
            if old in successors or old not in producers or not (is_output or producers[old].position == user.position):
                continue
            if old not in kept:
                kept[old] = Value(old.name, new.type, old.position)
                identity = Operator("IDENTITY", [new], [kept[old]], {}, producers[old].position)
                block.operators.append(identity)
                revision.places[identity], revision.stands_for[kept[old]] = producers[old], old
            edit.redirected[user, index] = kept[old]
    Transaction(revision.graph, [edit], lambda operator: False)


def _data(constant: Constant) -> Blob:
    if isinstance(constant, Splat):
        constant = arrays.dense(constant)
    if isinstance(constant, Packed):
        return constant.blob
    return Bytes(b"".join(arrays.encode("i64", piece) for piece in arrays.pieces(constant)))


class _Editor:
    def __init__(self, source: JsonSource, revision: Revision) -> None:
        self._revision = revision
        self._objects = JsonObjects(source)
        self._successors = revision.successors()
        taken = {name.decode() for name in re.findall(rb"fixed_\w+", source.text.skeleton())}
        self._names = revision.names(self._successors, taken, "fixed")
        # The tensors that are variables. The graph shows each read of one as an operator that the file does not have.
        self._variables = {operator.position for operator in revision.original.declarations.operators}
        self._gone: list[int] = []

    def splices(self) -> Iterator[Splice]:
        for change in self._revision.changes(self._successors):
            yield from self._operators(change)
            yield from self._tensors(change)
        for block, original in self._revision.blocks.items():
            for before, after in zip(original.inputs, block.inputs, strict=True):
                if after.type and before.type != after.type:
                    yield from self._objects.change(before.position, {"type": _DTYPES[after.type.element]})
            yield from self._objects.change(block.position, self._list("outputs", original.outputs, block.outputs))
        yield from self._objects.remove(self._gone)

    def _list(self, key: str, old: Sequence[Value], new: Sequence[Value]) -> dict[str, NewValue]:
        names = [self._names.get(value, value.name) for value in new]
        if names == [value.name for value in old]:
            return {}
        written = {value.name for value in old}
        if any(value.position in self._variables and value.name not in written for value in new):
            raise UnwritableError("a variable would be read at another time")
        return {key: names}

    def _operators(self, change: Change) -> Iterator[Splice]:
        original, operators, successor = change
        if not operators:
            self._gone.append(original.position)
            return
        kept = successor or operators[-1]
        is_after = False
        for operator in operators:
            members = self._operator_members(operator, original)
            if operator is kept:
                is_after = True
                yield from self._objects.change(original.position, members)
            else:
                yield self._objects.add(original.position, members, is_after)

    def _operator_members(self, operator: Operator, original: Operator) -> Members:
        members = self._list("inputs", original.operands, operator.operands)
        members |= self._list("outputs", original.results, operator.results)
        if operator.name != original.name:
            return {"op": operator.name, "attribute_type": ATTRIBUTE_TABLES[operator.name], "attribute": {}, **members}
        changed: dict[str, NewValue] = {
            name: list(arrays.encode_one(value.element, value.value))
            if isinstance(value, Scalar)
            else _DTYPES[str(value)]
            for name, value in operator.attributes.items()
            if not isinstance(value, Constant) and value is not original.attributes.get(name)
        }
        return {"attribute": changed, **members} if changed else members

    def _tensors(self, change: Change) -> Iterator[Splice]:
        original, stands_for = change.original, self._revision.stands_for
        edited: dict[Value, Members] = {}
        for operator in change.operators:
            constant = next((item for item in operator.attributes.values() if isinstance(item, Constant)), None)
            for value in operator.results:
                model = stands_for.get(value) or original.results[0]
                members = self._tensor_members(value, model)
                if constant is not original.attributes.get("values"):
                    members["data"] = _data(constant) if constant else None
                if self._successors.get(model) is value:
                    edited[model] = members
                elif model.position in self._variables:
                    raise UnwritableError("an operator that writes a variable would be split")
                else:
                    yield self._objects.add(model.position, members, after=False)
        for value in original.results:
            if value not in edited:
                self._gone.append(value.position)
            else:
                yield from self._objects.change(value.position, edited[value])

    def _tensor_members(self, value: Value, model: Value) -> dict[str, NewValue | None]:
        assert value.type and model.type
        members: dict[str, NewValue | None] = {}
        if (name := self._names.get(value, value.name)) != model.name:
            members["name"] = name
        if value.type.shape != model.type.shape:
            members["shape"] = [-1 if size is None else size for size in value.type.shape or ()]
        if value.type.element != model.type.element:
            members["type"] = _DTYPES[value.type.element]
        return members

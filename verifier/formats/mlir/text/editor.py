"""Writes a revision into MLIR text, in the text's own spelling. What the revision leaves alone is not rewritten."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from ....errors import UnwritableError
from ....graph.constants import Constant, Packed, Sparse
from ....graph.model import Block, Operator, Value
from ....graph.revision import Change, Revision
from ....graph.types import Type
from ...io.content import Content
from ...io.splices import Piece, Span, Splice, patched
from . import printing
from .layout import StatementLayout, read_layout
from .resources import Resources, key_text

_PLAIN_ELEMENT = re.compile(rb"(tensor\s*<[\d?*x\s]*)[a-z]\w*(\s*[,>].*)", re.DOTALL)
_NEAR_BYTES = 256


def splices(content: Content, revision: Revision) -> list[Splice]:
    return list(_Editor(content, revision).splices())


def _constant_in(operator: Operator) -> tuple[str, Constant] | None:
    return next(((name, item) for name, item in operator.attributes.items() if isinstance(item, Constant)), None)


def _has_same_numbers(written: Constant, constant: Constant) -> bool:
    """Whether a constant is the written one, or a copy of it that only lost its sign or its quantised type."""
    if written.type.element.removeprefix("u") != constant.type.element.removeprefix("u"):
        return False
    if isinstance(written, Sparse) and isinstance(constant, Sparse):
        return _has_same_numbers(written.values, constant.values)
    fields = set(type(written).__slots__) - {"type", "memo"}
    return type(written) is type(constant) and all(getattr(written, name) is getattr(constant, name) for name in fields)


class _Editor:
    def __init__(self, content: Content, revision: Revision) -> None:
        self._content = content
        self._revision = revision
        successors = revision.successors()
        self._changes = list(revision.changes(successors))
        wanted = {change.original.position for change in self._changes}
        wanted.update(position for block in revision.blocks for position in (block.position, block.exit_position))
        layout = read_layout(content, wanted)
        self._statements, self._arguments, self._text = layout.statements, layout.arguments, layout.text
        self._names = revision.names(successors, set(re.findall(r"%[\w$.-]+", self._text)), "%fixed")
        self._newline = b"\r\n" if "\r\n" in self._text else b"\n"
        self._resources = Resources(content, self._text, layout.resources, self._newline)
        self._has_properties = "<{" in self._text
        self._has_inline_constants = re.search(r"tosa\.const\s+values\(", self._text) is not None

    def splices(self) -> Iterator[Splice]:
        for change in self._changes:
            self._release(change)
        for change in self._changes:
            yield from self._change(change)
        functions = set(self._revision.graph.functions)
        for block, original in self._revision.blocks.items():
            yield from self._block(block, original, block in functions)
        yield from self._resources.splices()

    def _release(self, change: Change) -> None:
        if written := _constant_in(change.original):
            kept = filter(None, map(_constant_in, change.operators))
            value = self._statements[change.original.position].attributes[written[0]].value
            # An alias keeps its reference whoever uses it.
            if not self._is_at(value.start, b"#") and not any(_has_same_numbers(written[1], new) for _, new in kept):
                self._resources.release(written[1])

    def _is_at(self, offset: int, text: bytes) -> bool:
        return self._content.read(offset, offset + len(text)) == text

    def _name(self, value: Value) -> str:
        return self._names.get(value, value.name)

    def _change(self, change: Change) -> Iterator[Splice]:
        original, operators, successor = change
        statement = self._statements[original.position]
        start, stop = statement.whole
        before = self._content.read(max(0, start - _NEAR_BYTES), start)
        indent = before[len(before.rstrip(b" \t")) :]
        starts_line = before.removesuffix(indent).endswith(b"\n")
        if not operators:
            rest = re.match(rb"[ \t]*\r?\n", self._content.read(stop, stop + _NEAR_BYTES))
            yield Splice(start - len(indent), stop + rest.end()) if rest and starts_line else Splice(start, stop)
            return
        separator = self._newline + indent if starts_line else b" "
        kept = successor or operators[-1]
        index = operators.index(kept)
        for operator in operators[:index]:
            yield Splice(start, start, [*self._copy(operator, original, statement), separator])
        if _is_like(kept, original):
            yield from self._patches(kept, original, statement)
        else:
            yield Splice(start, stop, self._printed(kept, original, statement))
        for operator in operators[index + 1 :]:
            yield Splice(stop, stop, [separator, *self._copy(operator, original, statement)])

    def _copy(self, operator: Operator, original: Operator, statement: StatementLayout) -> list[Piece]:
        if _is_like(operator, original):
            return patched(statement.whole, self._patches(operator, original, statement))
        return self._printed(operator, original, statement)

    def _patches(self, operator: Operator, original: Operator, statement: StatementLayout) -> Iterator[Splice]:
        if len(operator.results) == 1 and self._name(operator.results[0]) != original.results[0].name:
            yield Splice(*statement.results[0], [self._name(operator.results[0]).encode()])
        yield from self._uses(statement.operands, original.operands, operator.operands)
        old, new = ([*each.operands, *each.results] for each in (original, operator))
        yield from self._types(statement.types, old, new)
        for name, value in operator.attributes.items():
            written = original.attributes[name]
            if isinstance(value, Constant) and value is not written:
                yield Splice(*statement.attributes[name].value, self._literal(value, original, statement))
            elif value is not written and repr(value) != repr(written):
                yield Splice(*statement.attributes[name].value, [printing.attribute_text(value).encode()])

    def _uses(self, spans: Sequence[Span], old: Sequence[Value], new: Sequence[Value]) -> Iterator[Splice]:
        names = [self._name(value) for value in new]
        written = [value.name for value in old]
        if len(spans) != len(old):
            # An unknown syntax has names of its own among the operands.
            renamed = dict(zip(written, names, strict=True))
            written = [self._content.read(*span).decode() for span in spans]
            names = [renamed.get(name, name) for name in written]
        for span, before, after in zip(spans, written, names, strict=True):
            if before != after:
                yield Splice(*span, [after.encode()])

    def _types(self, spans: Sequence[Span], old: Sequence[Value], new: Sequence[Value]) -> Iterator[Splice]:
        """Matched from the end, since a condition's type may be left out."""
        for span, before, after in zip(reversed(spans), reversed(old), reversed(new), strict=False):
            if after.type and before.type != after.type:
                yield Splice(*span, [self._type(after.type, span, before.type)])

    def _type(self, type: Type, span: Span, written: Type | None) -> bytes:
        is_like = written and written._replace(element=type.element, encoding=type.encoding) == type
        if is_like and (plain := _PLAIN_ELEMENT.fullmatch(self._content.read(*span))):
            return plain[1] + printing.element_text(type.element).encode() + plain[2]
        return printing.type_text(type).encode()

    def _literal(self, constant: Constant, original: Operator, statement: StatementLayout) -> list[Piece]:
        name, written = _constant_in(original) or ("", None)
        layout = statement.attributes.get(name)
        if layout and written and _has_same_numbers(written, constant):
            if written.type == constant.type:
                return [layout.value]
            if layout.types:
                span = layout.types[0]
                return patched(layout.value, [Splice(*span, [self._type(constant.type, span, written.type)])])
        if not constant.is_readable:
            raise UnwritableError("a constant's numbers are not in the file")
        type = b" : " + printing.type_text(constant.type).encode()
        if isinstance(constant, Packed) and (source := self._resources.name_of(constant)):
            return [b"dense_resource<" + key_text(self._resources.store(constant, source)) + b">" + type]
        return [printing.literal(constant, as_hex=bool(layout and self._is_at(layout.value.start, b'dense<"'))), type]

    def _printed(self, operator: Operator, original: Operator, statement: StatementLayout) -> list[Piece]:
        """An operator of a kind that was not there, with the location of the one that was."""
        name, operands = f"tosa.{operator.name.lower()}", ", ".join(map(self._name, operator.operands))
        constant = _constant_in(operator)
        is_generic = self._is_at(statement.name.stop, b'"') or (bool(constant) and not self._has_inline_constants)
        head = f'"{name}"({operands})' if is_generic else f"{name} {operands}".rstrip()
        pieces: list[Piece] = [f"{self._name(operator.results[0])} = {head}".encode()]
        opener, closer = (b" <{", b"}>") if is_generic and self._has_properties else (b" {", b"}")
        if constant:
            opener, closer = (opener + constant[0].encode() + b" = ", closer) if is_generic else (b" values(", b")")
            pieces += [opener, *self._literal(constant[1], original, statement), closer]
        elif given := {key: value for key, value in operator.attributes.items() if value is not False}:
            text = ", ".join(f"{key} = {printing.attribute_text(value)}" for key, value in given.items())
            pieces += [opener, text.encode(), closer]
        inputs, outputs = (
            ", ".join(printing.type_text(value.type) for value in values if value.type)
            for values in (operator.operands, operator.results)
        )
        pieces.append(f" : ({inputs}) -> {outputs}".encode())
        return [*pieces, b" ", statement.location] if statement.location else pieces

    def _block(self, block: Block, original: Block, is_function: bool) -> Iterator[Splice]:
        for before, after in zip(original.inputs, block.inputs, strict=True):
            if span := self._arguments[before.position].type:
                yield from self._types([span], [before], [after])
        if original.outputs:
            terminator = self._statements[original.exit_position]
            yield from self._uses(terminator.operands, original.outputs, block.outputs)
            yield from self._types(terminator.types, original.outputs, block.outputs)
        if is_function:
            function = self._statements[original.position]
            if declared := function.attributes.get("function_type"):
                old, new = ([*each.inputs, *each.outputs] for each in (original, block))
                yield from self._types(declared.types, old, new)
            else:
                yield from self._types(function.types, original.outputs, block.outputs)


def _is_like(operator: Operator, original: Operator) -> bool:
    """Whether the original's text serves for it, with other names, types and values."""
    counts = [(len(each.operands), len(each.results)) for each in (operator, original)]
    return (operator.name, counts[0], operator.attributes.keys()) == (
        original.name,
        counts[1],
        original.attributes.keys(),
    )

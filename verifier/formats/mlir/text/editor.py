"""Writes revisions into MLIR text, in the text's own spelling. What a revision leaves alone is not rewritten."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, repeat
from typing import IO, NamedTuple

from ....graph.model import Block, Operator, Value, holds_floats, nested_blocks
from ....graph.revision import Revision
from ....graph.types import Quantization
from ...interface import Edited
from ...io.content import Content
from ...io.diff import edited
from ...io.splices import Piece, Span, Splice, patched
from ..names import FUNCTION, RETURN, YIELD
from ..quantization import quantization_entry
from .alignment import Alignment, Slot, constants_in, same_types
from .declarations import version_splices
from .layout import RegionLayout, StatementLayout, read_layout
from .printer import INDENT, interface_dictionaries, joined
from .reprinter import Reprinter
from .resources import Resources
from .spelling import key_text, string_text

_NEAR_BYTES = 256
_DICTIONARY = rb"((?:\s|//[^\n]*\n)*\{)\s*(\})?"


def edit(content: Content, revisions: Sequence[Revision], store: IO[bytes]) -> Edited:
    """Returns the file with the changes that make each of its graphs the revised one."""
    alignments = [Alignment(revision) for revision in revisions]
    is_upgrade = any(revision.graph.version != revision.original.version for revision in revisions)
    wanted = None if is_upgrade else {position for alignment in alignments for position in alignment.positions()}
    layout = read_layout(content, wanted, [revision.original for revision in revisions])
    # The modules of one part share its resources.
    resources = {id(part): Resources(content, part) for part in {id(part): part for part in layout.parts}.values()}
    editors = [
        _Editor(content, layout, part, alignment, resources[id(part)])
        for alignment, part in zip(alignments, layout.parts, strict=True)
    ]
    for editor in editors:
        editor.count_references()
    found: list[Splice] = []
    for editor, part in zip(editors, layout.parts, strict=True):
        revision = editor.alignment.revision
        opening, closing = version_splices(content, revision, layout, part, editor.newline)
        found += [*opening, *editor.splices(), *closing]
    found += [splice for each in resources.values() for splice in each.splices()]
    return edited(content, found, store)


class _Side(NamedTuple):
    """A function's inputs or its outputs, before and after a revision."""

    old: Sequence[Value]
    new: Sequence[Value]
    places: Sequence[int | None]
    """For each new value, the index of the old one that it stands for."""
    names: Sequence[str]
    quantizations: Sequence[Quantization | None]

    def entries(self) -> Iterator[bytes]:
        """Spells each new value's scales and zero points, if its type has lost them or a fix left them to callers."""
        for new, place, given in zip(self.new, self.places, chain(self.quantizations, repeat(None)), strict=False):
            quantization = None
            if place is not None and (old := self.old[place]).type:
                is_now_integer = holds_floats(old) and not holds_floats(new)
                quantization = old.type.quantization or (given if is_now_integer else None)
            yield quantization_entry(new, quantization).encode()


class _Editor(Reprinter):
    """Edits the text of one graph."""

    def _changed_slots(self, block: Block) -> list[Slot]:
        return (self.alignment.slots if self.prints_all else self.alignment.changed_slots)[block]

    def _is_clone(self, function: Block) -> bool:
        return function.name != self.alignment.revision.blocks[function].name

    def count_references(self) -> None:
        """Updates each resource's count of references for the constants that the edits remove and add."""
        graph = self.alignment.revision.graph
        cloned = set(nested_blocks(list(filter(self._is_clone, graph.functions))))
        for block in graph.blocks():
            operators = block.operators
            if self.alignment.slots.get(block) and block not in cloned:
                slots = self._changed_slots(block)
                operators = [operator for slot in slots for operator in slot.operators]
                for slot in slots:
                    self._release(slot.original)
            for operator in operators:
                for _, constant in constants_in(operator):
                    self.resources.count(constant, 1)

    def _release(self, original: Operator) -> None:
        for name, constant in constants_in(original):
            written = self.layout.statements[original.position].attributes.get(name)
            # A constant behind an alias stays in the file, and so does its reference.
            if written and not self._is_at(written.value.start, b"#"):
                self.resources.count(constant, -1)

    def splices(self) -> Iterator[Splice]:
        revision = self.alignment.revision
        if not self.alignment.slots[revision.graph.declarations] and revision.original.functions:
            first = self.layout.statements[revision.original.functions[0].position]
            yield from self._insertions(revision.graph.declarations.operators, first.whole.start)
        yield from self._operator_splices(revision.graph.declarations)
        for function in revision.graph.functions:
            statement = self.layout.statements[function.position]
            edits = [
                *self._signature(function, statement),
                *self._ending(function, statement.regions[0], RETURN),
                *self._operator_splices(function),
            ]
            if self.prints_all and not statement.is_generic and not self._is_at(statement.name.start, b"func."):
                # No release that has the later version reads the older names of a function.
                edits.insert(0, Splice(*statement.name, [FUNCTION.encode()]))
            if self._is_clone(function):
                # A clone is its original's text with its own edits, so it has the same comments and attributes.
                text = patched(statement.whole, [*self._private_name(function.name, statement), *edits])
                start, stop = statement.whole
                edits = [Splice(stop, stop, [self._separator(start), *text])]
            yield from edits

    def _operator_splices(self, root: Block) -> Iterator[Splice]:
        for block in filter(self.alignment.slots.__contains__, nested_blocks([root])):
            for slot in self._changed_slots(block):
                yield from self._slot(slot, self.layout.statements[slot.original.position])

    def _private_name(self, name: str, function: StatementLayout) -> Iterator[Splice]:
        """Renames a function, and makes it private."""
        if not function.is_generic:
            yield Splice(function.name.stop, function.signature[0].start, [f" private @{key_text(name)}".encode()])
            return
        text = string_text(name)
        if visibility := function.attributes.get("sym_visibility"):
            yield Splice(*visibility.value, [b'"private"'])
        else:
            text += ', sym_visibility = "private"'
        yield Splice(*function.attributes["sym_name"].value, [text.encode()])

    def _margin(self, start: int) -> tuple[str, bool]:
        """Returns the white space before an offset, and whether it starts a line."""
        before = self.content.read(max(0, start - _NEAR_BYTES), start)
        rest = before.rstrip(b" \t")
        return before[len(rest) :].decode(), rest.endswith(b"\n")

    def _separator(self, start: int) -> bytes:
        indent, starts_line = self._margin(start)
        return (self.newline + indent).encode() if starts_line else b" "

    def _removal(self, span: Span) -> Splice:
        """Returns a splice that removes a span, with its line if nothing else is on that."""
        indent, starts_line = self._margin(span.start)
        rest = re.match(rb"[ \t]*\r?\n", self.content.read(span.stop, span.stop + _NEAR_BYTES))
        return Splice(span.start - len(indent), span.stop + rest.end()) if rest and starts_line else Splice(*span)

    def _insertions(self, operators: Sequence[Operator], start: int) -> Iterator[Splice]:
        for operator in operators:
            yield Splice(start, start, [*self.operator(operator, self._margin(start)[0]), self._separator(start)])

    def _slot(self, slot: Slot, statement: StatementLayout) -> Iterator[Splice]:
        original, operators, kept = slot
        start, stop = statement.whole
        if not operators:
            yield self._removal(statement.whole)
            return
        index, indent = operators.index(kept or operators[-1]), self._margin(start)[0]
        yield from self._insertions(operators[:index], start)
        if kept and kept.regions:
            yield from self._around_regions(kept, original, statement)
        elif kept and self.can_patch(kept, original, statement):
            yield from self.patches(kept, original, statement)
        else:
            yield Splice(start, stop, list(self.operator(operators[index], indent)))
        for operator in operators[index + 1 :]:
            yield Splice(stop, stop, [self._separator(start), *self.operator(operator, indent)])

    def _around_regions(self, operator: Operator, original: Operator, statement: StatementLayout) -> Iterator[Splice]:
        """Edits an operator whose regions' operators stay where they are. If need be, the rest becomes generic."""
        regions = list(zip(operator.regions, statement.regions, strict=True))
        keeps_labels = all(self._can_patch_label(block, operator) for block in operator.regions)
        is_patched = keeps_labels and self.can_patch(operator, original, statement)
        if is_patched:
            yield from self.patches(operator, original, statement)
            for block in operator.regions:
                yield from self._argument_patches(block.inputs)
        else:
            indent, start = self._margin(statement.whole.start)[0], statement.whole.start
            before: list[Piece] = [*self.head(operator), b" ("]
            for block, region in regions:
                yield Splice(start, region.opening.stop, [*before, *self.opening(block, indent)])
                start, before = region.closing + 1, [b", "]
            yield Splice(start, statement.whole.stop, self.tail(operator))
        for block, region in regions:
            yield from self._ending(block, region, YIELD, needs_terminator=not is_patched)

    def _can_patch_label(self, block: Block, owner: Operator) -> bool:
        """Says whether a block's arguments can be edited in place.

        An argument that a custom form binds, as in `(%a = %x)`, has no written type, and takes its operand's.
        """
        original = self.alignment.revision.blocks[block]
        if not self.alignment.keep_names(block.inputs, original.inputs):
            return False
        is_bound = any(self.layout.arguments[value.position].type is None for value in original.inputs)
        pairs = zip(reversed(block.inputs), reversed(owner.operands), strict=False)
        return not is_bound or all(value.type == operand.type for value, operand in pairs)

    def _original_input(self, value: Value) -> Value | None:
        return self.alignment.revision.stands_for[value] if value in self.alignment.names else None

    def _argument_patches(self, values: Sequence[Value]) -> Iterator[Splice]:
        for value in values:
            if (old := self._original_input(value)) and (span := self.layout.arguments[old.position].type):
                yield from self.type_patches([span], [old], [value])

    def argument(self, value: Value, entry: bytes = b"") -> list[Piece]:
        """Spells an argument, with an entry for its dictionary if it has its original's text."""
        old = self._original_input(value)
        if not old or not (written := self.layout.arguments[old.position]).type:
            return super().argument(value)
        return patched(written.whole, [*self._argument_patches([value]), *self._annotations([written.type], [entry])])

    def _ending(
        self, block: Block, region: RegionLayout, name: str, needs_terminator: bool = False
    ) -> Iterator[Splice]:
        """Edits a block's terminator, and gives a block that had no operators its new ones."""
        original = self.alignment.revision.blocks[block]
        new_operators = [] if original.operators else block.operators
        if original.exit_position == original.position:
            yield from self._insertions(new_operators, region.closing)
            if needs_terminator or block.outputs:
                text = INDENT + self.terminator(block, name)
                yield Splice(region.closing, region.closing, [text.encode(), self._separator(region.closing)])
            return
        statement = self.layout.statements[original.exit_position]
        yield from self._insertions(new_operators, statement.whole.start)
        is_old_yield = self.prints_all and self.content.read(*statement.name) in (YIELD.encode(), b"std.return")
        is_typed = len(statement.types) == len(block.outputs) or statement.is_guessed
        if len(block.outputs) == len(original.outputs) and is_typed and not is_old_yield:
            yield from self.use_patches(statement.operands, original.outputs, block.outputs)
            yield from self.type_patches(statement.types, original.outputs, block.outputs)
        else:
            location: list[Piece] = [b" ", statement.location] if statement.location else []
            yield Splice(*statement.whole, [self.terminator(block, name).encode(), *location])

    def _sides(self, function: Block, original: Block) -> tuple[_Side, _Side]:
        indices: dict[Value | None, int] = {value: index for index, value in enumerate(original.inputs)}
        inputs = [indices.get(self._original_input(value)) for value in function.inputs]
        outputs = [index if index < len(original.outputs) else None for index in range(len(function.outputs))]
        return (
            _Side(original.inputs, function.inputs, inputs, function.input_names, function.input_quantizations),
            _Side(original.outputs, function.outputs, outputs, function.output_names, function.output_quantizations),
        )

    def _signature(self, function: Block, statement: StatementLayout) -> Iterator[Splice]:
        inputs, outputs = self._sides(function, self.alignment.revision.blocks[function])
        keeps_inputs = self.alignment.keep_names(inputs.new, inputs.old)
        keeps_outputs = len(outputs.new) == len(outputs.old)
        if keeps_inputs:
            yield from self._argument_patches(inputs.new)
        else:
            yield from self._new_inputs(function, inputs, statement)
        if statement.is_generic:
            old, new = [*inputs.old, *outputs.old], [*inputs.new, *outputs.new]
            declared = statement.attributes.get("function_type") or statement.attributes["type"]
            if keeps_inputs and keeps_outputs and len(declared.types) == len(new):
                yield from self.type_patches(declared.types, old, new)
            elif not keeps_inputs or not same_types(new, old):
                yield Splice(*declared.value, [self.signature(inputs.new, outputs.new).encode()])
            for key, side in ("arg_attrs", inputs), ("res_attrs", outputs):
                yield from self._dictionary_list(key, side, statement, declared.value.stop)
            return
        # The custom form has the types of its inputs here only where a label names them.
        input_types = [span for span in statement.types if span.stop <= statement.signature[0].stop]
        output_types = statement.types[len(input_types) :]
        if keeps_inputs:
            yield from self.type_patches(input_types, inputs.old, inputs.new)
            named = [self.layout.arguments[value.position].type for value in inputs.old]
            yield from self._annotations(input_types or named, inputs.entries())
        if keeps_outputs:
            yield from self.type_patches(output_types, outputs.old, outputs.new)
            is_bare = bool(output_types) and output_types[-1].stop == statement.signature[1].stop
            yield from self._annotations(output_types, outputs.entries(), is_bare)
        else:
            yield Splice(*statement.signature[1], [f" -> ({self.types(outputs.new)})".encode()])

    def _annotations(
        self, types: Sequence[Span | None], entries: Iterable[bytes], is_bare: bool = False
    ) -> Iterator[Splice]:
        """Adds an entry to the dictionary after each of the custom form's types."""
        for span, entry in zip(types, entries, strict=False):
            if not span or not entry:
                continue
            if is_bare:
                yield Splice(span.start, span.start, [b"("])
                yield Splice(span.stop, span.stop, [b" {%s})" % entry])
            elif found := re.match(_DICTIONARY, self.content.read(span.stop, span.stop + _NEAR_BYTES)):
                yield Splice(span.stop + found.end(1), span.stop + found.end(1), [entry, b"" if found[2] else b", "])
            else:
                yield Splice(span.stop, span.stop, [b" {%s}" % entry])

    def _dictionary_list(self, key: str, side: _Side, statement: StatementLayout, end: int) -> Iterator[Splice]:
        """Edits the generic form's `arg_attrs` or `res_attrs`, where values come, go or lose a quantised type."""
        entries, listed = list(side.entries()), statement.attributes.get(key)
        if not any(entries) and (not listed or side.places == list(range(len(side.old)))):
            return
        if not listed:
            yield Splice(end, end, [f", {key} = {interface_dictionaries(side.new, (), side.quantizations)}".encode()])
        elif len(listed.items) != len(side.old):
            yield Splice(*listed.value, [interface_dictionaries(side.new, side.names, side.quantizations).encode()])
        else:
            spans = [None if place is None else listed.items[place] for place in side.places]
            yield Splice(*listed.value, [b"[", *joined(list(map(self._with_entry, spans, entries))), b"]"])

    def _with_entry(self, dictionary: Span | None, entry: bytes) -> list[Piece]:
        if dictionary is None or not self.content.read(*dictionary).strip(b"{} \t\r\n"):
            return [b"{%s}" % entry]
        return [b"{%s, " % entry, Span(dictionary.start + 1, dictionary.stop)] if entry else [dictionary]

    def _new_inputs(self, function: Block, inputs: _Side, statement: StatementLayout) -> Iterator[Splice]:
        """Lists the inputs anew, in the signature and in the string in which TensorFlow lists their names."""
        opening = statement.regions[0].opening
        if statement.is_generic:
            yield Splice(*opening, self.opening(function, self._margin(statement.whole.start)[0]))
        else:
            arguments = joined(list(map(self.argument, inputs.new, inputs.entries())))
            yield Splice(*statement.signature[0], [b"(", *arguments, b")"])
            yield Splice(opening.start + 1, opening.stop)
        entry = statement.attributes.get("tf.entry_function")
        listed = entry and re.search(rb'\binputs\s*=\s*"([^"]*)"', self.content.read(*entry.value))
        if entry and listed and len(names := listed[1].split(b",")) == len(inputs.old):
            kept = [b"input-%d" % index if place is None else names[place] for index, place in enumerate(inputs.places)]
            yield Splice(entry.value.start + listed.start(1), entry.value.start + listed.end(1), [b",".join(kept)])

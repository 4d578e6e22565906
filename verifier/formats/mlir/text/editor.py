"""Writes revisions into MLIR text, in the text's own spelling. What a revision leaves alone is not rewritten."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from ....graph.dtypes import is_float
from ....graph.model import Block, Operator, Value, nested_blocks
from ....graph.revision import Revision
from ....graph.types import Quantization
from ...io.content import Content
from ...io.splices import Piece, Span, Splice, patched
from ..names import FUNCTION, RETURN, YIELD
from ..quantization import quantization_entry
from .alignment import Alignment, Slot, constants_in
from .declarations import version_splices
from .layout import AttributeLayout, RegionLayout, StatementLayout, read_layout
from .printer import INDENT, interface_dictionaries, joined
from .reprinter import Reprinter
from .resources import Resources
from .spelling import key_text, string_text

_NEAR_BYTES = 256
_DICTIONARY = rb"((?:\s|//[^\n]*\n)*\{)\s*(\})?"


def splices(content: Content, revisions: Sequence[Revision]) -> list[Splice]:
    """Returns the changes to a file that make each of its graphs the revised one."""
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
    return found + [splice for each in resources.values() for splice in each.splices()]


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

    def argument(self, value: Value) -> list[Piece]:
        old = self._original_input(value)
        if old and self.layout.arguments[old.position].type:
            return patched(self.layout.arguments[old.position].whole, self._argument_patches([value]))
        return super().argument(value)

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

    def _signature(self, function: Block, statement: StatementLayout) -> Iterator[Splice]:
        original = self.alignment.revision.blocks[function]
        keeps_inputs = self.alignment.keep_names(function.inputs, original.inputs)
        keeps_outputs = len(function.outputs) == len(original.outputs)
        if keeps_inputs:
            yield from self._argument_patches(function.inputs)
        else:
            yield from self._new_inputs(function, original, statement)
        old, new = ([*block.inputs, *block.outputs] for block in (original, function))
        if statement.is_generic:
            declared = statement.attributes.get("function_type") or statement.attributes["type"]
            if keeps_inputs and keeps_outputs and len(declared.types) == len(new):
                yield from self.type_patches(declared.types, old, new)
            elif [value.type for value in old] != [value.type for value in new] or not keeps_inputs:
                yield Splice(*declared.value, [self.signature(function.inputs, function.outputs).encode()])
            yield from self._dictionary_lists(function, statement, declared.value.stop)
            return
        # The custom form has the types of its inputs here only where a label names them.
        inputs = [span for span in statement.types if span.stop <= statement.signature[0].stop]
        if keeps_inputs:
            yield from self.type_patches(inputs, original.inputs, function.inputs)
            named = [self.layout.arguments[value.position].type for value in original.inputs]
            yield from self._annotations(inputs or named, original.inputs, function.inputs)
        outputs = statement.types[len(inputs) :]
        if keeps_outputs:
            yield from self.type_patches(outputs, original.outputs, function.outputs)
            is_bare = bool(outputs) and outputs[-1].stop == statement.signature[1].stop
            yield from self._annotations(outputs, original.outputs, function.outputs, is_bare)
        else:
            yield Splice(*statement.signature[1], [f" -> ({self.types(function.outputs)})".encode()])

    def _annotations(
        self, types: Sequence[Span | None], old: Sequence[Value], new: Sequence[Value], is_bare: bool = False
    ) -> Iterator[Splice]:
        """Adds the scales and zero points that the custom form's types lose to the dictionaries after them."""
        for span, before, after in zip(types, old, new, strict=False):
            if not span or not (entry := self._quantization_entry(before, after)):
                continue
            if is_bare:
                yield Splice(span.start, span.start, [b"("])
                yield Splice(span.stop, span.stop, [b" {%s})" % entry])
            elif found := re.match(_DICTIONARY, self.content.read(span.stop, span.stop + _NEAR_BYTES)):
                yield Splice(span.stop + found.end(1), span.stop + found.end(1), [entry, b"" if found[2] else b", "])
            else:
                yield Splice(span.stop, span.stop, [b" {%s}" % entry])

    def _annotated(self, value: Value) -> list[Piece]:
        """Spells an argument of a function in the custom form."""
        old = self._original_input(value)
        if not old or not (written := self.layout.arguments[old.position]).type:
            return self.argument(value)
        annotations = self._annotations([written.type], [old], [value])
        return patched(written.whole, [*self._argument_patches([value]), *annotations])

    def _dictionary_lists(self, function: Block, statement: StatementLayout, end: int) -> Iterator[Splice]:
        """Edits the generic form's `arg_attrs` and `res_attrs`, where values come, go or lose a quantised type."""
        original = self.alignment.revision.blocks[function]
        sides: list[tuple[str, list[Value], list[Value], Sequence[str], Sequence[Quantization | None]]] = [
            ("arg_attrs", original.inputs, function.inputs, function.input_names, function.input_quantizations),
            ("res_attrs", original.outputs, function.outputs, function.output_names, function.output_quantizations),
        ]
        for key, old, new, names, quantizations in sides:
            sources = list(map(self._original_input, new)) if key == "arg_attrs" else [*old, *[None] * len(new)]
            entries = list(map(self._quantization_entry, sources, new))
            listed = statement.attributes.get(key)
            if not any(entries) and (not listed or sources[: len(new)] == old):
                continue
            if not listed:
                yield Splice(end, end, [f", {key} = {interface_dictionaries(new, (), quantizations)}".encode()])
            elif len(listed.items) != len(old):
                yield Splice(*listed.value, [interface_dictionaries(new, names, quantizations).encode()])
            else:
                by_input = dict[Value | None, Span](zip(old, listed.items, strict=True))
                spans = list(map(by_input.get, sources)) if key == "arg_attrs" else [*listed.items, *[None] * len(new)]
                yield Splice(*listed.value, [b"[", *joined(list(map(self._with_entry, spans, entries))), b"]"])

    def _with_entry(self, dictionary: Span | None, entry: bytes) -> list[Piece]:
        if dictionary is None or not self.content.read(*dictionary).strip(b"{} \t\r\n"):
            return [b"{%s}" % entry]
        return [b"{%s, " % entry, Span(dictionary.start + 1, dictionary.stop)] if entry else [dictionary]

    def _new_inputs(self, function: Block, original: Block, statement: StatementLayout) -> Iterator[Splice]:
        """Lists the inputs anew, in the signature and in TensorFlow's list of their names."""
        opening = statement.regions[0].opening
        if statement.is_generic:
            yield Splice(*opening, self.opening(function, self._margin(statement.whole.start)[0]))
        else:
            yield Splice(*statement.signature[0], [b"(", *joined(list(map(self._annotated, function.inputs))), b")"])
            yield Splice(opening.start + 1, opening.stop)
        places: dict[Value | None, int] = {value: index for index, value in enumerate(original.inputs)}
        indices = [places.get(self._original_input(value)) for value in function.inputs]
        if entry := statement.attributes.get("tf.entry_function"):
            yield from self._entry_function(entry, indices, len(original.inputs))

    def _entry_function(self, entry: AttributeLayout, indices: list[int | None], count: int) -> Iterator[Splice]:
        """Edits the string in which TensorFlow lists the names of all inputs."""
        listed = re.search(rb'\binputs\s*=\s*"([^"]*)"', self.content.read(*entry.value))
        if listed and len(names := listed[1].split(b",")) == count:
            kept = [b"input-%d" % number if index is None else names[index] for number, index in enumerate(indices)]
            yield Splice(entry.value.start + listed.start(1), entry.value.start + listed.end(1), [b",".join(kept)])

    def _quantization_entry(self, old: Value | None, new: Value) -> bytes:
        """Spells the scales and zero points that a type has lost, or that a fix has left to the function's callers."""
        lost = old.type.quantization if old and old.type else None
        return quantization_entry(new, lost or self._gained_quantizations.get((old, new))).encode()

    @cached_property
    def _gained_quantizations(self) -> dict[tuple[Value | None, Value], Quantization | None]:
        """The scales of the integers that have taken the place of a float input or output, by those two values."""
        gained: dict[tuple[Value | None, Value], Quantization | None] = {}
        for function in self.alignment.revision.graph.functions:
            originals = self.alignment.revision.blocks[function].outputs
            inputs = zip(
                map(self._original_input, function.inputs), function.inputs, function.input_quantizations, strict=False
            )
            for old, new, scales in (
                *inputs,
                *zip(originals, function.outputs, function.output_quantizations, strict=False),
            ):
                if old and old.type and is_float(old.type.element) and new.type and not is_float(new.type.element):
                    gained[old, new] = scales
        return gained

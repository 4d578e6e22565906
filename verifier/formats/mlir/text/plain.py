"""A fast path for runs of plain operators: each on one line, with one result, no region and defined operands.

Attributes and types are parsed once for each distinct text. Any other line is left to the general parser.
"""

from __future__ import annotations

import re

from ....graph.model import Attributes, Operator, Value
from ..attributes import Signature
from ..names import operator_name
from .locations import SHALLOW_LOCATION, MlirSource
from .skeleton import CUT
from .statements import StatementParser

_LINE = re.compile(
    r'(%\w{1,99}) = (?:"(tosa\.\w{1,99})"\(([%\w#, ]*)\)|(tosa\.\w{1,99})(?: (%[\w#]+(?:, %[\w#]+)*))?)'
    r'( .{0,4000})(\n\s*(?=[%"rt]))?',
    re.ASCII,
)
_NOT_PLAIN = ("tosa.variable", "tosa.yield")


class PlainOperators:
    def __init__(self, parser: StatementParser, source: MlirSource) -> None:
        self._parser = parser
        self._locations = source.locations
        self._names: dict[str, str] = {}
        # Parsed attributes by their text: one cache for the custom form, and one for the generic.
        self._attributes: tuple[dict[str, Attributes], ...] = {}, {}
        self._signatures: dict[str, Signature] = {}

    def read(self, operators: list[Operator], values: dict[str, Value], limit: int) -> int:
        """Appends at most `limit` operators, defines their results, and returns how many there were."""
        scanner = self._parser.scanner
        text, position, before = scanner.text, scanner.position, len(operators)
        names, known_attributes, signatures = self._names, self._attributes, self._signatures
        for _ in range(limit):
            line = _LINE.match(text, position)
            if not line:
                break
            result, generic, generic_operands, custom, custom_operands, tail, ending = line.groups()
            written = generic or custom
            if not ending or result in values or written in _NOT_PLAIN:
                break
            uses = generic_operands or custom_operands
            try:
                operands = [values[use] for use in uses.split(", ")] if uses else []
            except KeyError:
                break
            tail = tail.rstrip()
            name_position, tail_position = position + len(result) + (4 if generic else 3), line.start(6)
            location = None
            if (cut := tail.rfind(" loc(")) >= 0:
                location = tail_position + cut + 1, tail_position + len(tail)
                if not SHALLOW_LOCATION.fullmatch(text, *location):
                    break
                tail = tail[:cut]
            attributes_text, colon, types_text = tail.rpartition(" : (")
            if not colon:
                break
            attributes = known_attributes[not custom].get(attributes_text)
            if attributes is None:
                attributes = self._new_attributes(attributes_text, tail_position, is_generic=not custom)
                if attributes is None:
                    break
            signature = signatures.get(types_text) or self._new_signature(types_text, tail_position + len(tail))
            if not signature:
                break
            if [operand.type for operand in operands] != signature.inputs:
                break
            name = names.get(written) or names.setdefault(written, operator_name(written))
            values[result] = value = Value(result, signature.outputs[0])
            operators.append(Operator(name, operands, [value], attributes, name_position))
            if location:
                self._locations[name_position] = location
            position = line.end()
        scanner.advance(position)
        return len(operators) - before

    def _new_attributes(self, text: str, position: int, is_generic: bool) -> Attributes | None:
        """Parses and caches an operator's attributes. Returns None where they do not end with `text`."""
        scanner = self._parser.scanner
        attributes: dict[str, object] = {}
        scanner.advance(position)
        if is_generic:
            self._parser.properties(attributes)
            self._parser.optional_dictionary(attributes)
        else:
            self._parser.attributes.inline(attributes)
        if scanner.position != position + len(text) + 1:
            return None
        # A text with a literal cut out is not cached, since another with a different literal would equal it.
        if CUT not in text:
            self._attributes[is_generic][text] = attributes
        return attributes

    def _new_signature(self, text: str, end: int) -> Signature | None:
        """Parses a signature, given the text that follows its opening bracket."""
        scanner, types = self._parser.scanner, self._parser.types
        inputs, _, output = text.partition(") -> ")
        written = [*inputs.split(", "), output] if inputs else [output]
        glanced = list(filter(None, map(types.at_a_glance, written)))
        if len(glanced) == len(written):
            signature = Signature(glanced[:-1], glanced[-1:])
        else:
            scanner.advance(end - len(text) - 1)
            signature = types.signature()
            if scanner.end != end or len(signature.outputs) != 1:
                return None
        self._signatures[text] = signature
        return signature

"""A fast path for runs of plain operators: each on one line, with one result, no region and defined operands.

Attributes and types are parsed once for each distinct text. Any other line is left to the general parser.
"""

from __future__ import annotations

import re
from operator import attrgetter

from ....graph.model import Attributes, Operator, Value
from ....graph.types import Type
from ..attributes import Signature
from ..names import operator_name
from .locations import SHALLOW_LOCATION
from .skeleton import CUT
from .statements import StatementParser

_LINE = re.compile(
    r'(%\w{1,99}) = ("?tosa\.\w{1,99})(?:"\(([^)\n]*)\)| (%[\w#]+(?:, %[\w#]+)*)|)( .{0,4000})\n\s*(?=[%"rt])',
    re.ASCII,
)
_NOT_PLAIN = ("tosa.variable", "tosa.yield")
_TYPE_OF = attrgetter("type")

_Form = tuple[str, Attributes, list[Type], Type]
"""What operators that differ only in their values share: the name, the attributes, the operands' and result's types."""


class PlainOperators:
    def __init__(self, parser: StatementParser, locations: dict[int | str, tuple[int, int]]) -> None:
        self._parser = parser
        self._locations = locations
        # Each of these holds what has been parsed, by its text.
        self._forms: dict[tuple[str, str], _Form] = {}
        self._attributes: dict[tuple[bool, str], Attributes] = {}
        self._signatures: dict[str, Signature] = {}
        self._location_spans: dict[str, tuple[int, int]] = {}

    def read(self, operators: list[Operator], values: dict[str, Value], limit: int) -> int:
        """Appends at most `limit` operators, defines their results, and returns how many there were."""
        scanner = self._parser.scanner
        text, position, before = scanner.text, scanner.position, len(operators)
        for _ in range(limit):
            line = _LINE.match(text, position)
            if not line:
                break
            result, head, generic_uses, custom_uses, tail = line.groups()
            is_generic = generic_uses is not None
            if result in values or is_generic != (head[0] == '"'):
                break
            tail, location = tail.rstrip(), None
            if (cut := tail.rfind(" loc(")) >= 0:
                tail, written = tail[:cut], tail[cut + 1 :]
                location = self._location_spans.get(written) or self._new_location(written, line.start(5) + cut + 1)
                if not location:
                    break
            form = self._forms.get((head, tail)) or self._new_form(head, tail, line.start(5))
            if not form:
                break
            name, attributes, operand_types, result_type = form
            uses = generic_uses or custom_uses
            try:
                operands = [*map(values.__getitem__, uses.split(", "))] if uses else []
            except KeyError:
                break
            if [*map(_TYPE_OF, operands)] != operand_types:
                break
            name_position = line.start(2) + is_generic
            values[result] = value = Value(result, result_type)
            operators.append(Operator(name, operands, [value], attributes, name_position))
            if location:
                self._locations[name_position] = location
            position = line.end()
        scanner.advance(position)
        return len(operators) - before

    def _new_location(self, text: str, position: int) -> tuple[int, int] | None:
        if not SHALLOW_LOCATION.fullmatch(text):
            return None
        return self._location_spans.setdefault(text, (position, position + len(text)))

    def _new_form(self, head: str, tail: str, position: int) -> _Form | None:
        """Parses an operator's name, and the `tail` that follows its operands at `position`."""
        name = head.lstrip('"')
        attributes_text, colon, types_text = tail.rpartition(" : (")
        if not colon or name in _NOT_PLAIN:
            return None
        is_generic = name != head
        attributes = self._attributes.get((is_generic, attributes_text))
        if attributes is None and (attributes := self._new_attributes(attributes_text, position, is_generic)) is None:
            return None
        signature = self._signatures.get(types_text) or self._new_signature(types_text, position + len(tail))
        if not signature:
            return None
        form = operator_name(name), attributes, signature.inputs, signature.outputs[0]
        if CUT not in tail:
            self._forms[head, tail] = form
        return form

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
            self._attributes[is_generic, text] = attributes
        return attributes

    def _new_signature(self, text: str, end: int) -> Signature | None:
        """Parses a signature, given the text that follows its opening bracket."""
        scanner, types = self._parser.scanner, self._parser.types
        inputs, _, output = text.partition(") -> ")
        written = [*inputs.split(", "), output] if inputs else [output]
        glanced = [*filter(None, map(types.at_a_glance, written))]
        if len(glanced) == len(written):
            signature = Signature(glanced[:-1], glanced[-1:])
        else:
            scanner.advance(end - len(text) - 1)
            signature = types.signature()
            if scanner.end != end or len(signature.outputs) != 1:
                return None
        self._signatures[text] = signature
        return signature

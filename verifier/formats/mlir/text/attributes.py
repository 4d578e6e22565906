"""Parses MLIR attributes, in every release's spelling, into the graph model's values."""

from __future__ import annotations

import re

from ....graph.model import Scalar
from ...io.sharing import SharedData
from ..attributes import Opaque, set_attribute
from ..names import ENUMERATIONS
from .blobs import HexBlob
from .literals import LITERAL_WORDS, LiteralParser
from .numerals import NUMERAL, number_at, read_number
from .scanner import WORD, Scanner
from .types import TypeParser, is_builtin_type

_NUMERAL_STARTS = tuple("-0123456789")
# What follows the name of a TOSA attribute. Only in the opaque spelling can an enumerator have no brackets of its own.
_ENUMERATOR = r'(?a)<\s*"?(\w+)"?\s*>|(\w+)'
_RECORD_OPENING = r"(?a)<\s*\w+\s*="


class AttributeParser:
    def __init__(self, scanner: Scanner, resources: dict[str, HexBlob], data: SharedData) -> None:
        self._scanner = scanner
        self.types = TypeParser(scanner)
        self.aliases: dict[str, object] = {}
        self._literals = LiteralParser(scanner, self.types, resources, data)
        # When the editor sets this to a list, the span and name of each parsed attribute are appended to it.
        self.spans: list[tuple[int, int, str]] | None = None

    def define_alias(self, name: str, position: int) -> None:
        if name in self.aliases:
            raise self._scanner.error(f"the alias {name} is defined twice", position)
        start = self._scanner.position
        self.aliases[name] = self.value()
        self.types.encoding_aliases[name] = self._scanner.since(start)

    def inline(self, attributes: dict[str, object]) -> None:
        """Reads any run of `<{...}>`, `{...}`, `name(value)` and `name<ENUMERATOR>`."""
        scanner = self._scanner
        while True:
            if scanner.at("{"):
                self.dictionary(attributes)
            elif scanner.accept("<"):
                self.dictionary(attributes)
                scanner.expect(">")
            elif (name := scanner.peek_word()) and name != "loc" and "." not in name:
                position = scanner.position
                scanner.take(WORD, "the name of an attribute")
                if not scanner.at(("(", "<")):
                    raise scanner.expected("':' and the operator's types", position)
                closer = ")" if scanner.at("(") else ">"
                scanner.advance(scanner.position + 1)
                self.add(attributes, name, position)
                scanner.expect(closer)
            else:
                return

    def dictionary(self, attributes: dict[str, object]) -> None:
        scanner = self._scanner
        for _ in scanner.items("{"):
            position, name = scanner.position, scanner.name("the name of an attribute")
            self.add(attributes, name, position, has_value=scanner.accept("="))

    def add(self, attributes: dict[str, object], name: str, position: int, has_value: bool = True) -> None:
        scanner = self._scanner
        if name in attributes:
            raise scanner.error(f"the attribute {name!r} is given twice", position)
        start = scanner.position
        if name in ENUMERATIONS and scanner.at("#tosa.") and not scanner.at(wanted := f"#tosa.{ENUMERATIONS[name]}"):
            raise scanner.expected(f"'{wanted}'")
        value = self.value() if has_value else True
        if self.spans is not None and has_value:
            self.spans.append((start, scanner.end, name))
        set_attribute(attributes, name, value)

    def value(self) -> object:
        scanner = self._scanner
        start = scanner.position
        if scanner.at(_NUMERAL_STARTS):
            return self._number()
        if word := scanner.peek_word():
            return self._starting_with_word(word)
        if scanner.at('"'):
            text = scanner.string()
            self._skip_type()
            return text
        if scanner.at("#"):
            return self._dialect_attribute()
        if scanner.at("@"):
            return scanner.symbol()
        if scanner.at("["):
            items = [self.value() for _ in scanner.items("[")]
            items = [item.value if isinstance(item, Scalar) else item for item in items]
            return tuple(items) if all(type(item) is int for item in items) else Opaque(scanner.since(start), items)
        if scanner.at("{"):
            fields = self._fields("{")
            return Opaque(scanner.since(start), fields)
        if scanner.at("("):
            signature = self.types.signature()
            return Opaque(scanner.since(start), signature)
        if scanner.at("!"):
            return self._type()
        raise scanner.expected("the value of an attribute")

    def _starting_with_word(self, word: str) -> object:
        scanner = self._scanner
        start = scanner.position
        if word in LITERAL_WORDS:
            return self._literals.literal(word)
        if is_builtin_type(word):
            return self._type()
        scanner.take(WORD, "the value of an attribute")
        if word in ("true", "false"):
            return word == "true"
        if word == "array":
            return self._array(start)
        if not scanner.at(("<", "(", "[")):
            return word
        while scanner.at(("<", "(", "[")):
            scanner.skip_brackets()
        self._skip_type()
        return Opaque(scanner.since(start))

    def _number(self) -> object:
        scanner = self._scanner
        position, numeral = scanner.position, scanner.take(NUMERAL, "a number")
        if not scanner.accept(":"):
            return number_at(scanner, position, numeral, "f64" if "." in numeral else "i64")
        type = self.types.type()
        if type.kind != "other":
            raise scanner.error("expected an element type after this number", position)
        value = number_at(scanner, position, numeral, type.element)
        return bool(value) if type.element == "bool" and value in (0, 1) else Scalar(value, type.element)

    def _type(self) -> object:
        start, type = self._scanner.position, self.types.type()
        if signature := self.types.signature_aliases.get(self._scanner.since(start)):
            return Opaque(type.element, signature)
        return type.element if type.kind == "other" else Opaque(str(type), type)

    def _skip_type(self) -> None:
        if self._scanner.accept(":"):
            self.types.type()

    def _array(self, start: int) -> object:
        scanner = self._scanner
        scanner.expect("<")
        element = self.types.type().element
        items: list[object] = []
        while scanner.accept("," if items else ":"):
            items.append(read_number(scanner, element))
        scanner.expect(">")
        return tuple(items) if all(type(item) is int for item in items) else Opaque(scanner.since(start))

    def _dialect_attribute(self) -> object:
        scanner = self._scanner
        start, (name, is_opaque) = scanner.position, scanner.sigilled_name("an attribute")
        if not is_opaque and not scanner.at("<"):
            if name in self.aliases:
                return self.aliases[name]
            if "." not in name and not name.startswith("#loc"):
                raise scanner.error(f"the attribute alias {name} is not defined", start)
            return Opaque(name)
        enumerator = fields = None
        if name.startswith("#tosa.") and (found := re.compile(_ENUMERATOR).match(scanner.text, scanner.position)):
            enumerator = scanner.bounded(found[1] or found[2], start)
            scanner.advance(found.end())
        elif name.startswith("#tosa.") and re.compile(_RECORD_OPENING).match(scanner.text, scanner.position):
            fields = self._fields("<")
        elif scanner.at("<"):
            scanner.skip_brackets()
        if is_opaque:
            scanner.expect(">")
        self._skip_type()
        return enumerator or Opaque(scanner.since(start), fields)

    def _fields(self, opener: str) -> dict[str, object]:
        scanner = self._scanner
        fields = {}
        for _ in scanner.items(opener):
            position, name = scanner.position, scanner.name("the name of a field")
            if name in fields:
                raise scanner.error(f"the attribute {name!r} is given twice", position)
            fields[name] = self.value() if scanner.accept("=") else True
        return fields

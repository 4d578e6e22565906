"""Parses one operator, in the generic form or a custom one, without resolving the names of its values."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ....graph.model import CALL
from ....graph.types import Type
from ...io.sharing import SharedData
from ..attributes import Opaque, Signature, fields_of, set_attribute
from ..names import FUNCTION, MODULE, RETURN, YIELD
from .attributes import AttributeParser
from .blobs import find_resources
from .locations import skip_location
from .scanner import SIGILLED, Scanner

COND_IF, CONSTANT = "tosa.cond_if", "arith.constant"
# The names that LLVM used before release 15.
_OLD_NAMES = {
    "func": FUNCTION,
    "builtin.func": FUNCTION,
    "module": MODULE,
    "std.return": RETURN,
    "std.call": CALL,
    "std.constant": CONSTANT,
}
_SHORT_NAMES = {"return": RETURN, "call": CALL, "constant": CONSTANT, **_OLD_NAMES}
USE = re.compile(r"%[\w$.-]+(?:#[0-9]{1,9})?", re.ASCII)
_COUNT = re.compile(r"[1-9][0-9]{0,8}")


class Name(NamedTuple):
    text: str
    position: int


class BlockArgument(NamedTuple):
    name: Name
    type: Type
    type_span: tuple[int, int] | None = None
    location: tuple[int, int] | None = None
    annotations: object = None
    """The argument's attribute dictionary, if it has one."""
    end: int = -1


class Statement:
    """An operator as it is written."""

    def __init__(
        self, start: int, results: list[tuple[Name, int]], name: str, name_span: tuple[int, int], is_generic: bool
    ) -> None:
        self.start = start
        # Each result name with its count, as in `%0:2`.
        self.results = results
        self.name = name
        self.name_span = name_span
        self.position = name_span[0]
        self.is_generic = is_generic
        self.operands: list[Name] = []
        self.attributes: dict[str, object] = {}
        # None for a type that is not written.
        self.operand_types: list[Type | None] = []
        self.result_types: list[Type | None] = []
        # Whether the operands and types were guessed from another dialect's custom form.
        self.is_guessed = False
        # For a function in the custom form, the spans of its arguments and of its results.
        self.signature: list[tuple[int, int]] = []
        # For each region: the span of its `{` and its label, and the position of its `}`.
        self.regions: list[tuple[tuple[int, int], int]] = []

    @property
    def result_count(self) -> int:
        return sum(count for _, count in self.results)


Regions = Iterator[list[BlockArgument]]
"""A generator that parses an operator. It pauses before each region's `{`, and yields that region's arguments."""


class StatementParser:
    def __init__(self, scanner: Scanner, part: range, data: SharedData) -> None:
        self.scanner = scanner
        self.resources = find_resources(scanner.skeleton, part)
        self.attributes = AttributeParser(scanner, self.resources, data)
        self.types = self.attributes.types

    def head(self) -> Statement:
        """Reads an operator's results and name."""
        scanner = self.scanner
        start = scanner.position
        results: list[tuple[Name, int]] = []
        while scanner.accept(",") if results else scanner.at("%"):
            result = self._definition()
            results.append((result, int(scanner.take(_COUNT, "a number of results")) if scanner.accept(":") else 1))
        if results:
            scanner.expect("=")
        is_generic = scanner.at('"')
        position, written = scanner.position + is_generic, scanner.name("an operator")
        if not is_generic:
            name = _SHORT_NAMES.get(written, written)
        elif "." in written or (written in _OLD_NAMES and not results):
            name = _OLD_NAMES.get(written, written)
        else:
            # MLIR takes a name with no dot as a dialect with an empty operation name, and stores it so in bytecode.
            name = f"{written}."
        if not (written if is_generic else "." in name.strip(".")) or not name.isprintable():
            raise scanner.expected("an operator, such as 'func.func' or 'tosa.add'", position)
        return Statement(start, results, name, (position, scanner.end - is_generic), is_generic)

    def generic(self, statement: Statement) -> Regions:
        scanner = self.scanner
        statement.operands = [self._use() for _ in scanner.items("(")]
        if scanner.at("[") and not statement.name.startswith("tosa."):
            scanner.skip_brackets()
        self.properties(statement.attributes)
        if scanner.accept("("):
            if not (statement.name == FUNCTION and self._accept_empty_region()):
                yield []
            while scanner.accept(","):
                yield []
            scanner.expect(")")
        self.optional_dictionary(statement.attributes)
        scanner.expect(":")
        position = scanner.position
        self._set_types(statement, self.types.signature(), position)

    def _accept_empty_region(self) -> bool:
        """Skips `{}`, the generic form's body of a function that is only declared."""
        scanner = self.scanner
        end = scanner.end
        if scanner.accept("{") and scanner.accept("}"):
            return True
        scanner.advance(end)
        return False

    def properties(self, attributes: dict[str, object]) -> None:
        if self.scanner.accept("<"):
            if self.scanner.at("{"):
                self.attributes.dictionary(attributes)
            else:
                # An operator of an unknown dialect may have any one attribute here, and an alias may be a dictionary.
                for name, field in fields_of(self.attributes.value()).items():
                    set_attribute(attributes, name, field)
            self.scanner.expect(">")

    def optional_dictionary(self, attributes: dict[str, object]) -> None:
        if self.scanner.at("{"):
            self.attributes.dictionary(attributes)

    def custom(self, statement: Statement) -> Regions:
        """Reads a TOSA operator, a call or a return: a symbol, operands, bindings, attributes, types and regions."""
        scanner, attributes = self.scanner, statement.attributes
        if statement.name == RETURN:
            self.optional_dictionary(attributes)
        if scanner.at("@"):
            attributes["callee" if statement.name == CALL else "name"] = scanner.symbol()
            self.optional_dictionary(attributes)
            scanner.accept(",")
        if statement.name == CALL:
            statement.operands = [self._use() for _ in scanner.items("(")]
        else:
            while scanner.accept(",") if statement.operands else scanner.at("%"):
                statement.operands.append(self._use())
        if statement.name in (RETURN, YIELD) and not statement.operands:
            self.optional_dictionary(attributes)
            scanner.accept(":")
            self._set_types(statement, Signature([], []), statement.position)
            return
        bound = [self._binding(statement) for _ in scanner.items("(")] if scanner.at("(") else []
        if not (statement.name == COND_IF and scanner.at("{")):
            self.attributes.inline(attributes)
        position = scanner.position
        if scanner.accept("="):
            self.attributes.add(attributes, "initial_value", position)
            self._set_types(statement, Signature([], []), position)
            return
        self._custom_types(statement)
        if scanner.at("{") and not scanner.at("{-#"):
            types = statement.operand_types[len(statement.operands) - len(bound) :]
            yield [BlockArgument(name, type) for name, type in zip(bound, types, strict=True) if type]
            while scanner.accept_word("else") or scanner.accept_word("do"):
                yield []
            if scanner.accept_word("attributes") or scanner.at("{"):
                self.attributes.dictionary(attributes)

    def _custom_types(self, statement: Statement) -> None:
        scanner, types = self.scanner, self.types
        position = scanner.position
        if statement.name == COND_IF and scanner.at(("->", "{")):
            # LLVM 19 leaves out the type of a condition.
            self._set_types(statement, Signature([], types.result_types() if scanner.accept("->") else []), position, 1)
            return
        scanner.expect(":")
        position = scanner.position
        if scanner.at("("):
            self._set_types(statement, types.signature(), position)
            return
        listed = types.types()
        if scanner.at("("):
            listed += types.bracketed_types()
        if scanner.accept("->"):
            self._set_types(statement, Signature(listed, types.result_types()), position)
        elif statement.operands and statement.results:
            raise scanner.expected("the types of operands and results, as '(...) -> ...'", position)
        elif statement.operands:
            self._set_types(statement, Signature(listed, []), position)
        elif statement.results or len(listed) > 1 or statement.name != "tosa.variable":
            self._set_types(statement, Signature([], listed), position)
        else:
            statement.attributes["type"] = Opaque(str(listed[0]), listed[0])

    def _set_types(self, statement: Statement, signature: Signature, position: int, untyped: int = 0) -> None:
        statement.operand_types = [*[None] * untyped, *signature.inputs]
        statement.result_types = list(signature.outputs)
        if len(statement.operand_types) != len(statement.operands):
            message = f"expected a type for each operand: {len(statement.operands)}, not {len(signature.inputs)}"
            raise self.scanner.error(message, position)
        if statement.results and statement.result_count != len(signature.outputs):
            message = f"expected a type for each result: {statement.result_count}, not {len(signature.outputs)}"
            raise self.scanner.error(message, position)

    def module(self, statement: Statement) -> Regions:
        if self.scanner.at("@"):
            statement.attributes["sym_name"] = self.scanner.symbol()
        if self.scanner.accept_word("attributes"):
            self.attributes.dictionary(statement.attributes)
        yield []

    def function(self, statement: Statement) -> Regions:
        """Reads a function in the custom form, and gives it the attributes of the generic form."""
        scanner, attributes = self.scanner, statement.attributes
        if scanner.peek_word() in ("private", "public", "nested"):
            attributes["sym_visibility"] = scanner.name("a visibility")
        attributes["sym_name"] = scanner.symbol()
        arguments, inputs, start = [], [], scanner.position
        for _ in scanner.items("("):
            if scanner.at("%"):
                arguments.append(self.argument())
                inputs.append(arguments[-1].type)
            else:
                inputs.append(self._annotated_type([]))
                skip_location(scanner)
        middle = scanner.end
        outputs: list[Type] = []
        annotations: list[object] = []
        if scanner.accept("->"):
            if scanner.at("("):
                outputs = [self._annotated_type(annotations) for _ in scanner.items("(")]
            else:
                outputs = [self.types.type()]
        statement.signature = [(start, middle), (middle, scanner.end)]
        attributes["function_type"] = Opaque("", Signature(inputs, outputs))
        for name, dictionaries in ("arg_attrs", [each.annotations for each in arguments]), ("res_attrs", annotations):
            if any(dictionaries):
                attributes[name] = Opaque("", dictionaries)
        if scanner.accept_word("attributes"):
            self.attributes.dictionary(attributes)
        if scanner.at("{") and not scanner.at("{-#"):
            yield arguments
        elif arguments and attributes.get("sym_visibility", "public") == "public":
            raise scanner.expected("'{' and the function's body")

    def label(self) -> list[BlockArgument]:
        scanner = self.scanner
        scanner.take(SIGILLED, "a block's label")
        arguments = [self.argument() for _ in scanner.items("(")] if scanner.at("(") else []
        scanner.expect(":")
        return arguments

    def argument(self) -> BlockArgument:
        name = self._definition()
        self.scanner.expect(":")
        start, type = self.scanner.position, self.types.type()
        span = start, self.scanner.end
        annotations = self._annotations()
        return BlockArgument(name, type, span, skip_location(self.scanner), annotations, self.scanner.end)

    def _annotated_type(self, annotations: list[object]) -> Type:
        type = self.types.type()
        annotations.append(self._annotations())
        return type

    def _annotations(self) -> object:
        """Reads an argument's or result's attributes, without recording their types among the signature's spans."""
        if not self.scanner.at("{"):
            return None
        spans, self.types.spans = self.types.spans, None
        dictionary = self.attributes.value()
        self.types.spans = spans
        return dictionary

    def _binding(self, statement: Statement) -> Name:
        name = self._definition()
        self.scanner.expect("=")
        statement.operands.append(self._use())
        return name

    def _use(self) -> Name:
        position = self.scanner.position
        return Name(self.scanner.take(USE, "a value, such as '%0'"), position)

    def _definition(self) -> Name:
        name = self._use()
        if "#" in name.text:
            raise self.scanner.expected("a name with no '#'", name.position)
        return name

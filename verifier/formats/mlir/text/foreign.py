"""Skips another dialect's operator in its custom form, and reads or guesses what it can of it."""

from __future__ import annotations

import re

from ....errors import UnreadableError
from ....graph.constants import Constant
from ....graph.model import UNREAD_OPERATOR, UNREAD_WORD, Scalar
from ....graph.types import Type
from ....graph.use_def import symbols_in
from .statements import USE, Name, Statement, StatementParser

_NEXT_STATEMENT = r'%[\w$.-]+(?::\d+)?(?:\s*,\s*%[\w$.-]+(?::\d+)?){0,99}\s*=|["^#!]|\w+\.\w|(?:return|call|module)\b'
_TOKEN = r"->|[%#!^@]?[\w$.]+|[^)\]]"
_TOSA_OPERATOR = r'(?<![#!@\w.])tosa\.[a-z_0-9.]{1,40}(?=\s+[%@v]|\s*\{|"\()'
_BEFORE_RESULT_TYPES = (":", "->", "to", "into")
# The operators that have no region in their custom form, and whose attributes are read from it.
_HAS_KNOWN_FORM = r"(?:arith|math)\.\w+|tensor\.(?:concat|extract_slice|insert_slice)|linalg\.\w*matmul\w*"
# Punctuation, and flags that only allow more results than the plain operator does.
_INERT_WORDS = (",", "ins", "outs", "into", "to", "exact", "fastmath", "nneg", "overflow", "to_nearest_even")
_PREDICATES = {
    "arith.cmpi": "eq ne slt sle sgt sge ult ule ugt uge",
    "arith.cmpf": "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true",
}
_GIVE_BOOL = (*_PREDICATES, "math.isfinite", "math.isinf", "math.isnan", "math.isnormal")
_SIZES = r"\[\s*(?:[0-9]{1,18}\s*(?:,\s*|(?=\])))*\]"


def skip_foreign(parser: StatementParser, statement: Statement) -> None:
    """Skips another dialect's operator in its custom form.

    The operator ends at the first line that starts another statement. Its regions are not read.
    """
    scanner = parser.scanner
    start, types_position = scanner.position, None
    statement.is_guessed = True
    result_types: list[Type] = []
    if statement.name == "arith.constant" and statement.results:
        parser.optional_dictionary(statement.attributes)
        parser.attributes.add(statement.attributes, "value", start)
        value = statement.attributes.get("value")
        if isinstance(value, Constant):
            result_types, statement.is_guessed = [value.type], False
        elif isinstance(value, Scalar):
            result_types = [Type(value.element, None, "other")]
        elif isinstance(value, bool):
            result_types = [Type("bool", None, "other")]
    elif re.fullmatch(_HAS_KNOWN_FORM, statement.name):
        _read_attributes(parser, statement)
    while not _has_ended(parser):
        if scanner.at(("(", "[", "{", "<")):
            scanner.skip_brackets()
        elif scanner.at('"'):
            scanner.skip_string()
        elif scanner.take(re.compile(_TOKEN, re.ASCII), "the rest of the operator") in _BEFORE_RESULT_TYPES:
            types_position = scanner.position
    end = scanner.end
    if unread := re.compile(_TOSA_OPERATOR).search(scanner.text, start, end):
        statement.attributes[UNREAD_OPERATOR] = unread[0]
    uses = USE.finditer(scanner.text, start, end)
    statement.operands = [Name(use[0], use.start()) for use in uses if statement.is_guessed]
    # What the text refers to is all that is known of it, and no fix may change that.
    statement.attributes.update({f"@{name}": name for name in symbols_in(scanner.text[start:end])})
    statement.operand_types = [None] * len(statement.operands)
    if types_position is not None and statement.results:
        result_types = _result_types(statement.name, _types_at(parser, types_position))
    if len(result_types) == statement.result_count:
        statement.result_types = list(result_types)


def _read_attributes(parser: StatementParser, statement: Statement) -> None:
    """Reads a custom form up to its types, and gives the operator the attributes of its generic form."""
    scanner, attributes = parser.scanner, statement.attributes
    predicates = _PREDICATES.get(statement.name, "").split()
    lists = ["static_offsets", "static_sizes", "static_strides"] if statement.name.endswith("_slice") else []
    while not _has_ended(parser) and not scanner.at((":", "->", '"')):
        start = scanner.position
        if scanner.at("{"):
            parser.attributes.dictionary(attributes)
        elif scanner.at(("(", "[", "<")):
            scanner.skip_brackets()
            if lists and re.fullmatch(_SIZES, written := scanner.since(start)):
                attributes[lists.pop(0)] = tuple(map(int, re.findall("[0-9]+", written)))
        elif scanner.at("%"):
            scanner.take(USE, "a value, such as '%0'")
        elif (word := scanner.take(re.compile(_TOKEN, re.ASCII), "the rest of the operator")) in predicates:
            attributes["predicate"] = predicates.index(word)
        elif word == "indexing_maps" and scanner.accept("="):
            parser.attributes.add(attributes, word, start)
        elif word == "dim" and scanner.accept("("):
            parser.attributes.add(attributes, word, start)
            scanner.expect(")")
        elif word not in _INERT_WORDS:
            attributes.setdefault(UNREAD_WORD, word[:80])


def _result_types(name: str, written: list[Type]) -> list[Type]:
    """Returns the results' types, which for most operators are those that are written last."""
    if name in _GIVE_BOOL:
        return [type._replace(element="bool") for type in written]
    return written[-1:] if name == "arith.select" else written


def _has_ended(parser: StatementParser) -> bool:
    scanner = parser.scanner
    if scanner.at_end() or scanner.at(("}", "{-#")) or scanner.peek_word() == "loc":
        return True
    on_new_line = scanner.text.find("\n", scanner.end, scanner.position) >= 0
    return on_new_line and re.compile(_NEXT_STATEMENT, re.ASCII).match(scanner.text, scanner.position) is not None


def _types_at(parser: StatementParser, position: int) -> list[Type]:
    scanner = parser.scanner
    end = scanner.end
    scanner.advance(position)
    try:
        return parser.types.bracketed_types() if scanner.at("(") else parser.types.types()
    except UnreadableError:
        return []
    finally:
        scanner.advance(end)

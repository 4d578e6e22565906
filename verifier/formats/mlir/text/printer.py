"""Prints operators and regions as a given release of LLVM parses them. The writer and the editor both use it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from ....graph import dtypes
from ....graph.constants import Constant
from ....graph.model import Block, Operator, Scalar, Value
from ....graph.types import Quantization, variable_type
from ...io.order import in_order
from ...io.splices import Piece
from ..attributes import TENSOR_NAME
from ..names import ENUMERATIONS, YIELD, mlir_operator
from ..quantization import quantization_entry
from .limits import PRINTABLE_FOREIGN, TYPE_ATTRIBUTES
from .releases import FIRST_OF_1_0, PORTABLE
from .spelling import element_text, key_text, literal, numeral, string_text, type_text

INDENT = "  "

# The type of a number or of an array's items. Any other array is of i64, and any other number of its operand's type.
_ITEM_TYPES = {
    "axis": "i32", "perms": "i32", "multiplier": "i32", "shift": "i8", "input_zp": "i32", "output_zp": "i32",
    "min_int": "i64", "max_int": "i64", "min_fp": "f32", "max_fp": "f32",
}  # fmt: skip
_ITEM_TYPES_OF_LLVM_17 = {**_ITEM_TYPES, "axis": "i64", "shift": "i32"}
_OTHER_ATTRIBUTES = """
    allow_broadcast border callee config dilation domain_name double_round identifier implementation_attrs initial_value
    inverse kernel max_val min_val multiples name new_shape offset operator_name out_pad out_shape pad per_channel round
    scale scale32 shape size start stride value values var_shape
"""
# Left out at these values, since some releases do not have them.
_DEFAULTS: dict[str, object] = {
    "nan_mode": "PROPAGATE",
    "local_bound": False,
    "input_unsigned": False,
    "output_unsigned": False,
}
_OWN_ATTRIBUTES = {*_ITEM_TYPES, *ENUMERATIONS, *TYPE_ATTRIBUTES, *_DEFAULTS, *_OTHER_ATTRIBUTES.split()}

# Before TOSA 1.0: the names of operators, and the record that holds an operator's zero points.
_OLD_OPERATORS = {
    "INTDIV": "tosa.int_div",
    "REDUCE_PRODUCT": "tosa.reduce_prod",
    "VARIABLE_READ": "tosa.variable.read",
    "VARIABLE_WRITE": "tosa.variable.write",
}
_RECORD = "quantization_info"
_ZERO_POINTS = {
    "MATMUL": ("matmul_quant", "a_zp", "b_zp"),
    "PAD": ("pad_quant", "input_zp"),
    **dict.fromkeys(("AVG_POOL2D", "NEGATE"), ("unary_quant", "input_zp", "output_zp")),
    **dict.fromkeys(
        ("CONV2D", "CONV3D", "DEPTHWISE_CONV2D", "FULLY_CONNECTED", "TRANSPOSE_CONV2D"),
        ("conv_quant", "input_zp", "weight_zp"),
    ),
}


class Printer:
    """Prints the generic form. A subclass says what values are called, and may reuse text that a file already has."""

    def __init__(self, release: int = PORTABLE, newline: str = "\n") -> None:
        self.release = release
        self.newline = newline
        self.has_properties = True

    def name(self, value: Value) -> str:
        """Returns how a use of a value is spelled."""
        raise NotImplementedError

    def define(self, values: Sequence[Value]) -> list[str]:
        """Returns the names that define results or arguments."""
        raise NotImplementedError

    def location(self, subject: Operator | Value) -> list[Piece]:
        """Returns ` loc(...)`, or nothing."""
        raise NotImplementedError

    def type(self, value: Value) -> str:
        assert value.type, value.name
        return type_text(value.type)

    def types(self, values: Sequence[Value]) -> str:
        return ", ".join(map(self.type, values))

    def signature(self, inputs: Sequence[Value], outputs: Sequence[Value]) -> str:
        results = self.types(outputs)
        is_bare = len(outputs) == 1 and not results.startswith("(")
        return f"({self.types(inputs)}) -> {results if is_bare else f'({results})'}"

    def constant(self, constant: Constant, operator: Operator) -> list[Piece]:
        assert constant.is_readable, constant.type
        return [literal(constant)]

    def operator(self, operator: Operator, indent: str) -> Iterator[Piece]:
        """Prints from the first result to the end of the location."""
        yield from self.head(operator)
        for index, region in enumerate(operator.regions):
            yield b", " if index else b" ("
            yield from self.region(region, indent, YIELD)
        yield from self.tail(operator)

    def head(self, operator: Operator) -> list[Piece]:
        """Prints what comes before an operator's regions."""
        operands = ", ".join(map(self.name, operator.operands))
        text = f'{self.results(operator)}"{self.operator_name(operator)}"({operands})'.encode()
        return [text, *dictionary(self.attributes(operator) if self.has_properties else {}, " <{", "}>")]

    def tail(self, operator: Operator) -> list[Piece]:
        """Prints what comes after an operator's regions."""
        entries = self.foreign_attributes(operator)
        if not self.has_properties:
            entries = {**self.attributes(operator), **entries}
        signature = f" : {self.signature(operator.operands, operator.results)}".encode()
        closer = b")" if operator.regions else b""
        return [closer, *dictionary(entries, " {", "}"), signature, *self.location(operator)]

    def results(self, operator: Operator) -> str:
        names = self.define(operator.results)
        return f"{', '.join(names)} = " if names else ""

    def operator_name(self, operator: Operator) -> str:
        name = operator.name
        assert not operator.is_foreign or name in PRINTABLE_FOREIGN, name
        if name == "CONST" and any(value.type and value.type.kind == "shape" for value in operator.results):
            name = "CONST_SHAPE"
        if name == "INTDIV" and self.release < 19:
            name = "DIV"
        return _OLD_OPERATORS[name] if self.release < FIRST_OF_1_0 and name in _OLD_OPERATORS else mlir_operator(name)

    def region(self, block: Block, indent: str, terminator: str) -> Iterator[Piece]:
        """Prints from `{` to `}`."""
        yield from self.opening(block, indent)
        separator = f"{self.newline}{indent}{INDENT}".encode()
        for operator in in_order(block.operators) or block.operators:
            yield separator
            yield from self.operator(operator, indent + INDENT)
        yield separator + f"{self.terminator(block, terminator)}{self.newline}{indent}}}".encode()

    def opening(self, block: Block, indent: str) -> list[Piece]:
        """Prints a region's `{` and the label that holds its arguments."""
        if not block.inputs:
            return [b"{"]
        arguments = joined([self.argument(value) for value in block.inputs])
        return [f"{{{self.newline}{indent}^bb0(".encode(), *arguments, b"):"]

    def argument(self, value: Value) -> list[Piece]:
        return [f"{self.define([value])[0]}: {self.type(value)}".encode(), *self.location(value)]

    def terminator(self, block: Block, name: str) -> str:
        return f'"{name}"({", ".join(map(self.name, block.outputs))}) : ({self.types(block.outputs)}) -> ()'

    def foreign_attributes(self, operator: Operator) -> dict[str, list[Piece]]:
        """Returns the attributes that are no part of an operator's definition, such as another dialect's notes."""
        return {}

    def own_attributes(self, operator: Operator) -> dict[str, object]:
        return dict(operator.attributes)

    def attributes(self, operator: Operator) -> dict[str, list[Piece]]:
        """Returns an operator's own attributes, as the release spells them."""
        given, printed = self.own_attributes(operator), {}
        if operator.name == "VARIABLE":
            printed = self._variable(given)
        elif operator.name in _ZERO_POINTS:
            printed = _zero_point_record(operator, given)
        for name, value in given.items():
            is_required = operator.name == "RESCALE" and self.release >= FIRST_OF_1_0
            if is_required or name not in _DEFAULTS or value != _DEFAULTS[name]:
                printed[name] = self.value(name, value, operator)
        return printed

    def value(self, name: str, value: object, operator: Operator) -> list[Piece]:
        if isinstance(value, Constant):
            return self.constant(value, operator)
        return [self._value_text(name, value, operator).encode()]

    def _value_text(self, name: str, value: object, operator: Operator) -> str:
        item_type = (_ITEM_TYPES_OF_LLVM_17 if self.release == 17 else _ITEM_TYPES).get(name)
        if isinstance(value, bool):
            return numeral(value, "bool")
        if isinstance(value, Scalar | int | float):
            number, own_type = value if isinstance(value, Scalar) else (value, _operand_element(operator))
            return f"{numeral(number, item_type or own_type)} : {element_text(item_type or own_type)}"
        if isinstance(value, tuple):
            items = ", ".join(numeral(item, "i64") for item in value)
            return f"array<{item_type or 'i64'}{': ' if value else ''}{items}>"
        assert isinstance(value, str | bytes), name
        if isinstance(value, str):
            if name in ENUMERATIONS and self.release >= PORTABLE:
                return f"#tosa.{ENUMERATIONS[name]}<{key_text(value)}>"
            if name in TYPE_ATTRIBUTES:
                return element_text(value)
            if name == "callee":
                return f"@{key_text(value)}"
        return string_text(value)

    def _variable(self, given: dict[str, object]) -> dict[str, list[Piece]]:
        """Takes from `given` the attributes of a variable that the release spells in its own way."""
        printed = {}
        if self.release >= PORTABLE and "name" in given:
            printed["sym_name"] = string_text(str(given.pop("name")))
        if isinstance(sizes := given.get("var_shape"), tuple) and self.release >= FIRST_OF_1_0:
            printed["var_shape"] = f"dense<{list(sizes) or ''}> : tensor<{len(sizes)}xindex>"
            del given["var_shape"]
        elif self.release < FIRST_OF_1_0:
            printed["type"] = type_text(variable_type(given))
            given.pop("type", None)
            given.pop("var_shape", None)
        return {name: [text.encode()] for name, text in printed.items()}


def dictionary(entries: dict[str, list[Piece]], opener: str, closer: str) -> list[Piece]:
    """Prints attributes, or nothing if there are none. An entry with no pieces is a unit attribute."""
    items = [[(key_text(name) + " = " * bool(value)).encode(), *value] for name, value in sorted(entries.items())]
    return [opener.encode(), *joined(items), closer.encode()] if items else []


def is_own_attribute(name: str) -> bool:
    """Says whether some TOSA operator, in some version, has an attribute of this name."""
    return name in _OWN_ATTRIBUTES or name.startswith(f"{_RECORD}.") or name.endswith("_zp")


def joined(items: Sequence[Sequence[Piece]], separator: Piece = b", ") -> list[Piece]:
    return [piece for item in items for piece in (separator, *item)][1:]


def interface_dictionaries(
    values: Sequence[Value], names: Sequence[str], quantizations: Sequence[Quantization | None]
) -> str:
    """Spells `arg_attrs` or `res_attrs`."""
    naming = [f"{TENSOR_NAME} = {string_text(name)}" for name in names] if len(names) == len(values) else []
    entries = zip_longest([""] * len(values), naming, map(quantization_entry, values, quantizations))
    return "[" + ", ".join("{" + ", ".join(filter(None, each)) + "}" for each in entries) + "]"


def _operand_element(operator: Operator) -> str:
    for value in (*operator.operands, *operator.results):
        if value.type:
            return value.type.quantization.storage if value.type.quantization else value.type.element
    return "i64"


def _zero_point_record(operator: Operator, given: dict[str, object]) -> dict[str, list[Piece]]:
    """Takes the zero points from `given`, whether they have the specification's names or the record's."""
    kind, *fields = _ZERO_POINTS[operator.name]
    zero_points = {}
    for name in [name for name in given if name.endswith("_zp")]:
        value = given.pop(name)
        field = name.removeprefix(f"{_RECORD}.").lower().replace("input1", "input")
        zero_points[field] = value.value if isinstance(value, Scalar) else value
    if not zero_points or (dtypes.is_float(_operand_element(operator)) and not any(zero_points.values())):
        return {}
    text = ", ".join(f"{field} = {zero_points.get(field, 0)}" for field in fields)
    return {_RECORD: [f"#tosa.{kind}<{text}>".encode()]}

"""Attribute tables to the graph model's attributes."""

from __future__ import annotations

from ...graph.dtypes import from_bits, width
from ...graph.model import Attributes, Operator, Scalar
from .records import Record
from .schema import ENUMS, TABLES
from .tensors import element_name

NO_ATTRIBUTES: Attributes = {}

# Writers leave out a field that has its default value.
_DEFAULTS = {"bool": False, "int32": 0, "NanPropagationMode": "UNKNOWN"}
SPECIFICATION_NAMES = {"NEAREST": "NEAREST_NEIGHBOR"}
SCHEMA_NAMES = {ours: theirs for theirs, ours in SPECIFICATION_NAMES.items()}
_TYPED_BY_OPERAND = frozenset({"min_val", "max_val"})
REGION_FIELDS = frozenset({"then_graph", "else_graph", "cond_graph", "body_graph"})


def region_names(table: str, record: Record) -> list[str]:
    return [record.get(field, "") for field in TABLES[table] if field in REGION_FIELDS]


class SharedAttributes:
    """Converts attribute tables to attributes. Operators with equal tables share one mapping."""

    def __init__(self) -> None:
        self._mappings: dict[object, Attributes] = {}

    def of(self, operator: Operator, table: str, record: Record) -> Attributes:
        fields = TABLES[table]
        element = "" if _TYPED_BY_OPERAND.isdisjoint(fields) else operand_element(operator)
        key = (table, element, *map(record.get, fields))
        attributes = self._mappings.get(key)
        if attributes is None:
            values = {field: _value(field, kind, record.get(field), element) for field, kind in fields.items()}
            attributes = self._mappings[key] = {field: value for field, value in values.items() if value is not None}
        return attributes


def operand_element(operator: Operator) -> str:
    """Returns the element type that an operator works on, which is empty where nothing declares it."""
    return next((value.type.element for value in (*operator.operands[:1], *operator.results) if value.type), "")


def _value(field: str, kind: str, written: object, element: str) -> object:
    if written is None:
        return _DEFAULTS.get(kind)
    if field in REGION_FIELDS:
        return None
    if isinstance(written, bytes):
        return _number(written, element) if field in _TYPED_BY_OPERAND else text_or_bytes(written)
    if kind in ENUMS and isinstance(written, str):
        # An UNKNOWN nan_mode is kept as a wrong value, since Arm's readers do not give it the specification's default.
        if written == "UNKNOWN":
            return _DEFAULTS.get(kind)
        if kind == "DType" and not written.isdecimal():
            return element_name(written)
        return SPECIFICATION_NAMES.get(written, written)
    return written


def text_or_bytes(data: bytes) -> str | bytes:
    """Decodes UTF-8. Other bytes stay bytes, so that they are written back unchanged."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data


def _number(data: bytes, element: str) -> Scalar | bytes:
    size = -(-(width(element) or 0) // 8)
    if not 0 < size <= len(data):
        return data
    return Scalar(from_bits(element, int.from_bytes(data[:size], "little")), element)

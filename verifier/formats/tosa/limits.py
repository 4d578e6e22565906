"""What the flatbuffer's schema cannot hold, as a .tosa file or as JSON."""

from __future__ import annotations

from collections.abc import Iterator

from ...graph import dtypes
from ...graph.constants import Constant, Packed, Sparse, Splat
from ...graph.cutting import entry_argument
from ...graph.model import Graph, Operator, Scalar, Subject
from ...graph.types import Type, variable_type
from ..interface import Capacity, Misfit
from .attributes import REGION_FIELDS, SCHEMA_NAMES, operand_element
from .schema import ATTRIBUTE_TABLES, DTYPES, ENUMS, TABLES
from .tensors import stride_of

_INT32 = range(-(1 << 31), 1 << 31)
# A few characters of MLIR can ask for a splat that would fill the disk.
_MOST_EXPANDED_BYTES = 1 << 32
# TOSA 1.0 lacks this attribute, and the schema's default is what 1.0 computes.
_OPTIONAL = ("CAST", "input_unsigned")


class SizeLimits(Capacity):
    """The limits on an edit of JSON, in which a tensor keeps its element type even if the schema lacks it."""

    def of_type(self, type: Type) -> Misfit | None:
        fits = all(size in _INT32 for size in type.shape or () if size is not None)
        return None if fits else Misfit("size", {"type": type})


class RecordLimits(SizeLimits):
    has_calls = has_captures = has_old_versions = has_several_graphs = False

    def __init__(self, has_f64: bool) -> None:
        self._has_f64 = has_f64

    def of_type(self, type: Type) -> Misfit | None:
        if type.quantization:
            return Misfit("quantized", {"type": type})
        if type.kind == "shape":
            return Misfit("type", {"type": type}) if type.size is None else super().of_type(type)
        if type.kind == "other":
            return Misfit("type", {"type": type})
        return self._of_element(type.element) or super().of_type(type)

    def _of_element(self, element: str) -> Misfit | None:
        if element == "f64" and not self._has_f64:
            return Misfit("f64", {})
        parts = element.removeprefix("bs32_").split("_")
        is_held = element != "index" and all(part in DTYPES for part in parts)
        return None if is_held else Misfit("type", {"type": element})

    def of_operator(self, operator: Operator) -> Misfit | None:
        if operator.name not in ATTRIBUTE_TABLES:
            return Misfit("foreign-operator", {"name": operator.name})
        attributes = operator.attributes
        for field, kind in TABLES[ATTRIBUTE_TABLES[operator.name]].items():
            if field in attributes and not _fits(operator, kind, attributes[field]):
                return Misfit("attribute", {"name": field, "value": str(attributes[field])[:80]})
            if field in attributes and kind == "DType" and (misfit := self._of_element(str(attributes[field]))):
                return misfit
        if operator.name == "VARIABLE":
            type = variable_type(attributes)
            return self.of_type(type) or _of_constant(attributes.get("initial_value"), type)
        return _of_constant(attributes.get("values"), operator.results[0].type) if operator.results else None

    def of_structure(self, graph: Graph) -> Iterator[tuple[Misfit, Subject]]:
        public = graph.public_functions()
        if len(public) != 1:
            yield (
                Misfit("entry-function", {"count": len(public), "name": entry_argument(graph)}),
                (*public[1:], graph.declarations)[0],
            )
        for block in graph.blocks():
            for operator in block.operators:
                if (operator.name == "VARIABLE") != (block is graph.declarations):
                    details = {"name": operator.name, "is_outside": block is graph.declarations}
                    yield Misfit("misplaced-operator", details), operator
                # An operator that the target lacks has not been checked, and a reader takes a missing field for zero.
                for field in TABLES.get(ATTRIBUTE_TABLES.get(operator.name, ""), ()):
                    if field not in (*operator.attributes, *REGION_FIELDS) and (operator.name, field) != _OPTIONAL:
                        yield Misfit("attribute", {"name": field, "value": "nothing"}), operator


def _fits(operator: Operator, kind: str, value: object) -> bool:
    """Says whether an attribute's value is of the kind that its field has."""
    plain = value.value if isinstance(value, Scalar) else value
    if kind == "bool":
        return plain in (False, True)
    if kind in ("int32", "[int32]"):
        numbers = plain if kind == "[int32]" else (plain,)
        return isinstance(numbers, tuple) and all(type(number) is int and number in _INT32 for number in numbers)
    if kind == "bytes" and isinstance(plain, int | float):
        element = operand_element(operator)
        low, high = dtypes.integer_range(element) or (0, 0)
        return dtypes.is_float(element) or (low <= plain <= 2 * high + 1 and plain == int(plain))
    if kind in ENUMS and kind != "DType":
        return SCHEMA_NAMES.get(str(plain), plain) in ENUMS[kind].values()
    return isinstance(plain, str) or (kind == "bytes" and isinstance(plain, bytes))


def _of_constant(constant: object, holder: Type | None) -> Misfit | None:
    """Checks the numbers that a tensor of the type `holder` is to store, if it has any."""
    if not isinstance(constant, Constant) or holder is None:
        return None
    type = constant.type
    lacks_scales = dtypes.unscaled(type.element) != type.element and not (
        isinstance(constant, Packed) and constant.scales
    )
    if lacks_scales or (not constant.is_readable and dtypes.width(type.element)):
        return Misfit("missing-weights", {"type": type})
    if (type.element, type.shape) != (holder.element, holder.shape) and not holder.quantization:
        return Misfit("constant", {"reason": f"its numbers are a {type}, and its result is a {holder}"})
    size = (type.size or 0) * stride_of(type.element) // 8
    if isinstance(constant, Splat | Sparse) and size > _MOST_EXPANDED_BYTES:
        return Misfit("constant", {"reason": f"every element is stored, which would take {size:,} bytes"})
    return None

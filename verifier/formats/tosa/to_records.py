"""Turns one operator or tensor into the fields of its record."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from ...graph import dtypes
from ...graph.constants import Constant, Packed, Splat
from ...graph.model import Operator, Scalar, Value
from ...graph.types import Type, sizes_from_shape, variable_type
from .attributes import REGION_FIELDS, SCHEMA_NAMES, operand_element
from .data import constant_data
from .records import Record
from .schema import ATTRIBUTE_TABLES, DATA_ALIGNMENT, DTYPES, ENUMS, TABLES
from .variables import ACCESSES


def kind_fields(operator: Operator, region_names: Sequence[str] = ()) -> Record:
    """Returns the fields that say what an operator does. Of its attributes, they hold those that it has."""
    table = ATTRIBUTE_TABLES[operator.name]
    # An absent nan_mode has a default in the specification, and none in the schema.
    given = {"nan_mode": "PROPAGATE", **operator.attributes}
    given.update(zip([field for field in TABLES[table] if field in REGION_FIELDS], region_names, strict=False))
    attribute = {
        field: _attribute(operator, kind, given[field]) for field, kind in TABLES[table].items() if field in given
    }
    # Arm's tools know an access to a variable as an IDENTITY with the access's own table.
    return {
        "op": "IDENTITY" if operator.name in ACCESSES else operator.name,
        "attribute_type": table,
        "attribute": attribute,
    }


def link_fields(operator: Operator, name_of: Callable[[Value], str], variables: Mapping[object, str]) -> Record:
    """Returns an operator's inputs and outputs. `variables` gives the tensor that stands for each variable."""
    links = {"inputs": list(map(name_of, operator.operands)), "outputs": list(map(name_of, operator.results))}
    if operator.name in ACCESSES:
        variable = operator.attributes["name"]
        links["inputs" if operator.name == "VARIABLE_READ" else "outputs"].append(variables[variable])
    return links


def _attribute(operator: Operator, kind: str, value: object) -> object:
    plain = value.value if isinstance(value, Scalar) else value
    if kind == "bool":
        return bool(plain)
    if kind == "bytes" and isinstance(plain, str):
        return plain.encode(errors="surrogateescape")
    if kind == "bytes" and isinstance(plain, int | float):
        # A bound has the type that its operator works on, and is padded as Arm's writers pad it.
        data = constant_data(Splat(Type(operand_element(operator), (1,)), plain))
        return b"".join(data.pieces()).ljust(DATA_ALIGNMENT, b"\0")
    if kind in ENUMS:
        return (DTYPES if kind == "DType" else SCHEMA_NAMES).get(str(plain), plain)
    return plain


def list_of(type: Type) -> str:
    """Returns the field of a block in which a value of this type is declared."""
    return "shapes" if type.kind == "shape" else "tensors"


def type_fields(type: Type) -> Record:
    """Returns the fields of a tensor or a shape that give its type."""
    if type.kind == "shape":
        return {"rank": type.size}
    fields: Record = {"shape": sizes_from_shape(type.shape or ()), "type": DTYPES[dtypes.unscaled(type.element)]}
    if type.shape is None:
        fields["is_unranked"] = True
    if dtypes.unscaled(type.element) != type.element:
        block, scale, _ = type.element.removeprefix("bs").split("_")
        fields |= {"scale_type": DTYPES[scale], "block_shape": f"BLOCK_SHAPE_{block}"}
    return fields


def data_fields(constant: object) -> Record:
    """Returns the fields of a tensor or a shape that hold a constant, which are none for anything else."""
    if not isinstance(constant, Constant):
        return {}
    scales = constant.scales if isinstance(constant, Packed) else None
    return {"data": constant_data(constant)} | ({"scale_data": constant_data(scales)} if scales else {})


def variable_fields(declaration: Operator) -> Record:
    """Returns all but the name of the tensor that stands for a variable."""
    attributes = declaration.attributes
    fields = type_fields(variable_type(attributes)) | data_fields(attributes.get("initial_value"))
    return fields | {"variable": True, "variable_name": str(attributes["name"])}

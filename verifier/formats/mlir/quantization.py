"""The attribute that holds the scales and zero points of a function's argument or result whose type has none.

It is a dictionary of plain numbers, so a compiler without the `quant` dialect can still parse the file.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

from ...graph import dtypes
from ...graph.model import Scalar, Value
from ...graph.types import Quantization
from .attributes import fields_of, items_of

_ATTRIBUTE = "tosa.quantization"
_FIELDS = ("storage", "scales", "zero_points", "axis", "blocks", "scale_shape")


def quantizations(values: Sequence[Value], dictionaries: object) -> list[Quantization | None]:
    """Returns each argument's or result's quantisation, from its type or else from `arg_attrs` or `res_attrs`."""
    recorded = dict(enumerate(fields_of(fields_of(each).get(_ATTRIBUTE)) for each in items_of(dictionaries)))
    typed = (value.type.quantization if value.type else None for value in values)
    return [own or _from_fields(recorded.get(index, {})) for index, own in enumerate(typed)]


def _from_fields(fields: dict[str, object]) -> Quantization | None:
    storage, zero_points, axis, shape = map(fields.get, ("storage", "zero_points", "axis", "scale_shape"))
    scales = tuple(each for each in items_of(fields.get("scales")) if isinstance(each, float) and math.isfinite(each))
    if not isinstance(storage, str) or not dtypes.integer_width(storage):
        return None
    if not scales or not isinstance(zero_points, tuple) or len(zero_points) != len(scales):
        return None
    axis = axis.value if isinstance(axis, Scalar) else axis
    plain = Quantization(storage, None, None, scales, zero_points, axis if type(axis) is int else None)
    blocks = tuple(block for block in items_of(fields.get("blocks")) if isinstance(block, tuple))
    return plain._replace(blocks=blocks, scale_shape=shape) if blocks and isinstance(shape, tuple) else plain


def quantization_entry(value: Value, quantization: Quantization | None) -> str:
    """Spells the attribute as a dictionary's entry. It is empty where the value's type already has the numbers."""
    if quantization is None or not quantization.scales or (value.type and value.type.quantization):
        return ""
    fields = ((name, getattr(quantization, name)) for name in _FIELDS)
    listed = ", ".join(f"{name} = {_text(field)}" for name, field in fields if field not in (None, ()))
    return f"{_ATTRIBUTE} = {{{listed}}}"


def _text(field: object) -> str:
    if isinstance(field, tuple):
        return f"[{', '.join(map(_text, field))}]"
    # MLIR needs a point in every float, which Python leaves out of 1e-05.
    return str(field).replace("e", ".0e") if isinstance(field, float) and "." not in str(field) else str(field)

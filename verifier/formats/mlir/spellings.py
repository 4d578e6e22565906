"""Names and attributes that MLIR spells otherwise than the specification."""

from __future__ import annotations

import re

from ...graph.constants import Constant, Sparse, Splat
from ...graph.model import Attributes
from ...graph.types import Type
from ..io.limits import MAX_RANK
from .attributes import Opaque


def operator_name(written: str) -> str:
    dialect, _, name = written.partition(".")
    name = name.replace("variable.", "variable_")
    return name.upper() if dialect == "tosa" and name.islower() and "." not in name else written


def variable_attributes(written: Attributes) -> Attributes:
    """A variable's shape and element type come from a tensor type, from its initial value, or apart."""
    attributes = dict(written)
    if "sym_name" in attributes:
        attributes["name"] = attributes.pop("sym_name")
    declared, initial = attributes.get("type"), attributes.get("initial_value")
    type = declared.parts if isinstance(declared, Opaque) else None
    if declared is None and isinstance(initial, Constant):
        type = initial.type
    if isinstance(type, Type):
        attributes["type"] = type.element
        if type.shape is not None:
            attributes.setdefault("var_shape", tuple(-1 if size is None else size for size in type.shape))
    sizes = attributes.get("var_shape")
    if isinstance(sizes, Constant):
        rank = sizes.type.size
        if rank is not None and rank <= MAX_RANK and sizes.is_readable and not isinstance(sizes, Sparse):
            stored = tuple(size for chunk in sizes.chunks() for size in chunk)
            attributes["var_shape"] = stored * rank if isinstance(sizes, Splat) else stored
    return attributes


def declared_version(module: Attributes) -> str | None:
    for name in ("tosa.fbs_version", "tosa.target_env.specification_version"):
        written = module.get(name)
        if isinstance(written, str) and (version := re.match(r"[0-9]{1,4}\.[0-9]{1,4}", written)):
            return version[0]
    return None

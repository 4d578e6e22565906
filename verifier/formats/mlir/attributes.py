"""Defines the MLIR readers' attribute values, and interprets those of modules, functions and variables."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ...graph import dtypes
from ...graph.constants import Blob, Constant, Packed, Sparse, Splat
from ...graph.model import Attributes, DeclaredTarget
from ...graph.types import Type, sizes_from_shape
from ..io.limits import MAX_RANK

TENSOR_NAME = "tosa.tensor_name"
# The attributes that name a function's argument or result, in order of preference.
_NAMING = (TENSOR_NAME, "tf_saved_model.index_path", "ml_program.identifier", "iree.abi.name")
VERSION, TARGET = "tosa.fbs_version", "tosa.target_env"
_DRAFT = "1.1"
_LARGEST_FLATTENED_RECORD = 16


class Signature(NamedTuple):
    inputs: list[Type]
    outputs: list[Type]


class Opaque:
    """An attribute that has no form in the graph model.

    `parts` holds the fields of a dictionary or a record, the items of a list that is not all integers, a tensor type
    or a function type.
    """

    __slots__ = ("parts", "text")

    def __init__(self, text: str, parts: dict[str, object] | list[object] | Type | Signature | None = None) -> None:
        self.text = text
        self.parts = parts

    def __str__(self) -> str:
        return self.text

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Opaque) and other.text == self.text

    def __hash__(self) -> int:
        return hash(self.text)


def set_attribute(attributes: dict[str, object], name: str, value: object) -> None:
    """Adds an attribute of an operation. A small record is flattened, as `quantization_info.input_zp`."""
    if 0 < len(fields := fields_of(value)) <= _LARGEST_FLATTENED_RECORD:
        attributes.update({f"{name}.{field}": part for field, part in fields.items()})
    else:
        attributes[name] = value


def fields_of(value: object) -> dict[str, object]:
    return value.parts if isinstance(value, Opaque) and isinstance(value.parts, dict) else {}


def items_of(value: object) -> list[object]:
    return value.parts if isinstance(value, Opaque) and isinstance(value.parts, list) else []


def element_stride(type: Type) -> int:
    """Returns the bits that MLIR stores for one element, rounded up to whole bytes; 0 for an unknown type."""
    bits = dtypes.width(type.element) if type.kind == "tensor" else None
    return -(-(bits or 0) // 8) * 8


def dense_constant(type: Type, blob: Blob) -> Constant:
    """Returns the constant that the raw bytes of a `dense` attribute stand for."""
    size, stride = type.size, element_stride(type)
    if not stride:
        return Constant(type)
    if type.element == "bool" and size and blob.size != size:
        # LLVM 22 and earlier pack eight booleans in a byte, with 0x00 or 0xFF for a splat. LLVM 24 uses a byte each.
        if blob.size == -(-size // 8):
            return Packed(type, blob, 1)
        if blob.size == 1 and blob.read(0, 1) not in (b"\x00", b"\x01", b"\xff"):
            return Packed(type, blob, 1)
    if blob.size * 8 == stride:
        return Splat(type, dtypes.decode(type.element, blob.read(0, blob.size), stride)[0])
    return Packed(type, blob, stride)


def index_rows(indices: Constant, count: int, length: int) -> list[tuple[int, ...]]:
    """Returns the `count` indices of a sparse constant, of `length` numbers each."""
    flat = [int(index) for chunk in indices.chunks() for index in chunk]
    if isinstance(indices, Splat):
        flat *= count * length
    return [tuple(flat[row * length : (row + 1) * length]) for row in range(count)]


def variable_attributes(written: Attributes) -> Attributes:
    """Normalises each release's spelling of a variable to the attributes `name`, `type` and `var_shape`."""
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
            attributes.setdefault("var_shape", sizes_from_shape(type.shape))
    sizes = attributes.get("var_shape")
    if isinstance(sizes, Constant):
        rank = sizes.type.size
        if rank is not None and rank <= MAX_RANK and sizes.is_readable and not isinstance(sizes, Sparse):
            stored = tuple(int(size) for chunk in sizes.chunks() for size in chunk if size % 1 == 0)
            # MLIR stores a dynamic size as INT64_MIN.
            stored = tuple(-1 if size == -(1 << 63) else size for size in stored)
            attributes["var_shape"] = stored * rank if isinstance(sizes, Splat) else stored
    return attributes


def with_indexed_loops(written: Attributes) -> Attributes:
    """Restates linalg's `indexing_maps` as the loop that indexes each dimension of each operand, where that is all."""
    loops: list[int] = []
    for each in items_of(written["indexing_maps"]):
        found = re.fullmatch(r"affine_map<\(([\w,]*)\)->\(([\w,]*)\)>", "".join(str(each).split()))
        if not found or not set(found[2].split(",")) <= set(names := found[1].split(",")):
            return written
        loops += map(names.index, found[2].split(","))
    return {**written, "indexing_maps": tuple(loops)}


def declared_version(module: Attributes) -> str | None:
    for name in (VERSION, f"{TARGET}.specification_version"):
        written = module.get(name)
        if isinstance(written, str) and (version := re.match(r"[0-9]{1,4}\.[0-9]{1,4}", written)):
            return version[0]
    return None


def version_text(version: str, in_target: bool = False) -> str:
    """Spells a version as `tosa.fbs_version` does, or as `tosa.target_env` does."""
    if version == _DRAFT:
        return f"{version}.draft" if in_target else f"{version}.0d"
    return version if in_target else f"{version}.0"


def declared_target(module: Attributes) -> DeclaredTarget | None:
    if f"{TARGET}.profiles" not in module:
        return None
    profiles, extensions = (
        tuple(str(word).replace("_", "-") for word in items_of(module.get(f"{TARGET}.{field}")) if word != "none")
        for field in ("profiles", "extensions")
    )
    level = module.get(f"{TARGET}.level")
    return DeclaredTarget(profiles, extensions, level if isinstance(level, str) else None)


def interface_names(function: Attributes, side: str, count: int) -> tuple[Sequence[str], dict[str, str]]:
    """Returns the names of a function's `inputs` or `outputs`, and what `tf.entry_function` calls each of them.

    A name comes from the value's own attributes, else from `tf.entry_function`, else from its index.
    """
    key, stem = ("arg_attrs", "input") if side == "inputs" else ("res_attrs", "result")
    own = [_name_in(fields_of(dictionary)) for dictionary in items_of(function.get(key))]
    joined = function.get(f"tf.entry_function.{side}")
    listed = joined.split(",") if isinstance(joined, str) else []
    own, listed = (names if len(names) == count else [""] * count for names in (own, listed))
    if not any(own + listed):
        return (), {}
    names = [own[index] or listed[index] or f"{stem}-{index}" for index in range(count)]
    return names, {name: alias for name, alias in zip(names, listed, strict=True) if alias}


def _name_in(fields: dict[str, object]) -> str:
    for key in _NAMING:
        path = items_of(fields.get(key)) or [fields.get(key)]
        if all(isinstance(step, str | int) for step in path):
            return ".".join(map(str, path))
    return ""

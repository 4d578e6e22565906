"""The types of values.

Element types have one name in every format: `bool`, `i4` to `i64`, `ui8`, `si8`, `f16`, `bf16`, `f32`, `f64`,
`fp8e4m3`, `fp8e5m2`, `fp8ue8m0`, `fp6e2m3`, `fp6e3m2`, `fp4e2m1`, `mxint8`, `index`, and block-scaled ones such as
`bs32_fp8ue8m0_fp4e2m1`. Any other keeps the spelling that its file gave it.
"""

import math
from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from .dtypes import unscaled, width

Shape = tuple[int | None, ...]
"""None is a dynamic size."""


class Quantization(NamedTuple):
    """A `!quant` type as written, whether or not it is well formed."""

    storage: str
    """The storage type with its sign: `i8` or `ui8`."""
    bounds: tuple[int, int] | None
    expressed: str | None
    scales: tuple[float, ...]
    """Empty for `!quant.any`."""
    zero_points: tuple[int, ...]
    axis: int | None
    blocks: tuple[tuple[int, int], ...] | None = None
    """For a sub-channel type, each quantised axis with the size of its blocks. `axis` is then None."""
    scale_shape: tuple[int, ...] = ()
    """For a sub-channel type, the shape that `scales` and `zero_points` fill in row-major order."""


class Type(NamedTuple):
    element: str
    """For a quantised type, its signless storage type. For the kind `other`, the whole type as written."""
    shape: Shape | None
    """None where unranked. A shape value of length n has the shape (n,) and the element `index`."""
    kind: Literal["tensor", "shape", "other"] = "tensor"
    quantization: Quantization | None = None
    encoding: str | None = None
    """The text of an MLIR tensor's encoding, which means nothing to TOSA."""

    @property
    def size(self) -> int | None:
        """The number of elements, where every size is static."""
        if self.shape is None or None in self.shape:
            return None
        return math.prod(self.shape)  # type: ignore[arg-type]

    @property
    def static_shape(self) -> tuple[int, ...]:
        """The shape for code that knows it to be static. Any dynamic size counts as 0."""
        return tuple(size or 0 for size in self.shape or ())

    @property
    def is_dynamic(self) -> bool:
        return self.kind != "other" and (self.shape is None or None in self.shape)

    def __str__(self) -> str:
        if self.kind == "other":
            return self.element
        sizes = spelled_sizes(self.shape)
        if self.kind == "shape":
            return f"shape<{sizes[0]}>"
        element = f"!quant<{self.quantization.storage}>" if self.quantization else self.element
        return f"tensor<{'x'.join([*sizes, element])}>"


def stored_bytes(type: Type | None) -> int | None:
    """Returns the bytes that a tensor takes in a .tosa, or None if its type does not say. A shape takes none."""
    if type is None or type.kind != "tensor":
        return type and 0
    size, bits = type.size, 8 if type.element == "bool" else width(type.element)
    if size is None or bits is None or size < 0:
        return None
    block = int(type.element.partition("_")[0][2:]) if type.element != unscaled(type.element) else 0
    # Each block has a scale of one byte.
    return -(-size * bits // 8) + (block and -(-size // block))


def spelled_sizes(shape: Shape | None) -> list[str]:
    """Returns the sizes as MLIR writes them: `?` for a dynamic one, and one `*` for an unranked tensor."""
    if shape is None:
        return ["*"]
    return ["?" if size is None else str(size) for size in shape]


def shape_from_sizes(sizes: Iterable[int | None]) -> Shape:
    """Returns the shape for sizes in which -1 stands for a dynamic one."""
    return tuple([None if size == -1 else size for size in sizes])


def sizes_from_shape(shape: Shape) -> tuple[int, ...]:
    """Returns the sizes with -1 for each dynamic one."""
    return tuple(-1 if size is None else size for size in shape)


def shape_type(length: int) -> Type:
    return Type("index", (length,), "shape")


def variable_type(attributes: Mapping[str, object]) -> Type:
    """Returns the type that a variable's declaration gives it."""
    sizes = attributes.get("var_shape")
    return Type(str(attributes.get("type")), shape_from_sizes(sizes) if isinstance(sizes, tuple) else None)

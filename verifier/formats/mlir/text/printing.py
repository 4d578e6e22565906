"""Types, numbers and constants as MLIR writes them."""

from __future__ import annotations

import math
from collections.abc import Iterator

from ....errors import UnwritableError
from ....graph import arrays, dtypes
from ....graph.constants import Blob, Constant, Listed, Packed, Sparse, Splat
from ....graph.model import Scalar
from ....graph.types import Quantization, Type
from ..names import mlir_element

# A multiple of every element's size.
_PIECE_BYTES = 3 << 17


def element_text(element: str) -> str:
    return mlir_element(element)


def type_text(type: Type) -> str:
    sizes = ["*"] if type.shape is None else ["?" if size is None else str(size) for size in type.shape]
    if type.kind == "shape":
        return f"!tosa.shape<{sizes[0]}>"
    element = _quantized_text(type.quantization) if type.quantization else element_text(type.element)
    return f"tensor<{'x'.join([*sizes, element])}>"


def _quantized_text(quantization: Quantization) -> str:
    storage, bounds, expressed, scales, zero_points, axis, _, _ = quantization
    head = storage.replace("ui", "u") + (f"<{bounds[0]}:{bounds[1]}>" if bounds else "")
    head += f":{expressed}" if expressed else ""
    pairs = ",".join(f"{numeral(s, 'f64')}:{zero}" for s, zero in zip(scales, zero_points, strict=True))
    if not scales:
        return f"!quant.any<{head}>"
    return f"!quant.uniform<{head}, {pairs}>" if axis is None else f"!quant.uniform<{head}:{axis}, {{{pairs}}}>"


def numeral(number: dtypes.Number, element: str) -> str:
    if element == "bool":
        return "true" if number else "false"
    if not dtypes.is_float(element):
        return str(number)
    if not math.isfinite(number):
        return "0x" + arrays.encode_one(element, number)[::-1].hex().upper()
    spellings = (f"{number:.{digits}e}" for digits in (6, 8, 16))
    return next(text for text in spellings if dtypes.rounded(element, float(text)) == number)


def attribute_text(value: object) -> str:
    if isinstance(value, Scalar):
        return f"{numeral(value.value, value.element)} : {element_text(value.element)}"
    if isinstance(value, tuple):
        return f"array<i64: {', '.join(map(str, value))}>"
    if isinstance(value, str) and dtypes.width(value):
        return element_text(value)
    raise UnwritableError(f"the attribute {value} cannot be written")


def hex_digits(blob: Blob) -> Iterator[bytes]:
    for start in range(0, blob.size, _PIECE_BYTES):
        yield blob.read(start, min(start + _PIECE_BYTES, blob.size)).hex().upper().encode()


def literal(constant: Constant, as_hex: bool = False) -> Iterator[bytes]:
    """Up to its colon. `as_hex` writes a splat as a string."""
    if isinstance(constant, Sparse):
        indices = ", ".join(str(list(index)) for index in constant.indices)
        yield f"sparse<[{indices}], ".encode() if indices else b"sparse<"
        yield from _body(constant.values, as_hex)
    else:
        yield b"dense<"
        yield from _body(constant, as_hex)
    yield b">"


def _body(constant: Constant, as_hex: bool) -> Iterator[bytes]:
    element = constant.type.element
    if constant.type.size == 0:
        return
    # Versions of MLIR differ on how booleans are packed, and all read a list.
    if isinstance(constant, Packed) and element != "bool":
        yield b'"0x'
        yield from hex_digits(constant.blob)
        yield b'"'
    elif isinstance(constant, Splat):
        is_string = as_hex and element != "bool"
        text = f'"0x{arrays.encode_one(element, constant.value).hex().upper()}"' if is_string else ""
        yield (text or numeral(constant.value, element)).encode()
    elif isinstance(constant, Listed | Packed):
        yield from _nested_list(constant)


def _nested_list(constant: Constant) -> Iterator[bytes]:
    shape, element = [size or 1 for size in constant.type.shape or ()], constant.type.element
    periods = [math.prod(shape[start:]) for start in range(1, len(shape))]
    separators = ["]" * depth + ", " + "[" * depth for depth in range(len(shape))]
    count = 0
    yield b"[" * len(shape)
    for chunk in constant.chunks():
        text = []
        for number in chunk:
            text += [
                separators[sum(count % period == 0 for period in periods)] if count else "",
                numeral(number, element),
            ]
            count += 1
        yield "".join(text).encode()
    yield b"]" * len(shape)

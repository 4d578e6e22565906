"""Spells names, types, numbers and constants as MLIR does."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from ....graph import dtypes
from ....graph.constants import Constant, Packed, Sparse, Splat, blob_pieces
from ....graph.model import ModelOrigin
from ....graph.types import Quantization, Type, spelled_sizes
from ...io.private_paths import short_name, shortened
from ..attributes import element_stride
from ..names import BUILTIN_MXINT8, mlir_element
from .numerals import bit_pattern

_MOST_LISTED = 16
_BLOCK_SCALED = r"bs([0-9]+)_([a-z0-9]+)_([a-z0-9]+)"


def string_text(value: str | bytes) -> str:
    data = value.encode(errors="backslashreplace") if isinstance(value, str) else value
    return '"' + re.sub(rb'[^ -~]|["\\]', lambda match: b"\\%02X" % match[0][0], data).decode() + '"'


def origin_text(origin: ModelOrigin) -> str:
    """Spells an origin as a `loc(...)` that the readers understand, with its absolute paths shortened."""
    names = [string_text(short_name(name)) for name in dict.fromkeys((origin.node, origin.layer)) if name]
    # MLIR keeps a line's number in 32 bits.
    if frame := re.fullmatch(r"(?s)(.*):([0-9]{1,9})", origin.frame or ""):
        line = f"{string_text(shortened(frame[1]))}:{frame[2]}:0"
        return f"loc({names[-1]}({line}))" if origin.layer else f"loc({line})"
    if len(names) > 1:
        return f"loc(fused[{', '.join(names)}])"
    return f"loc({names[0]})" if names else ""


def key_text(name: str) -> str:
    """Spells the name of a symbol, an attribute or a resource, in quotes only where it needs them."""
    return name if re.fullmatch(r"[A-Za-z_][\w$.]*", name, re.ASCII) else string_text(name)


def element_text(element: str, scales: str = "") -> str:
    if not (scaled := re.fullmatch(_BLOCK_SCALED, element)):
        return mlir_element(element)
    block, scale, value = scaled.groups()
    value = BUILTIN_MXINT8 if value == "mxint8" else mlir_element(value)
    return f"!tosa.block_scaled<BLOCK_SHAPE_{block}:{mlir_element(scale)}:{value}{scales}>"


@lru_cache(maxsize=4096)
def type_text(type: Type, scales: str = "") -> str:
    if type.kind == "other":
        return element_text(type.element)
    sizes = spelled_sizes(type.shape)
    if type.kind == "shape":
        return f"!tosa.shape<{sizes[0]}>"
    element = quantized_text(type.quantization) if type.quantization else element_text(type.element, scales)
    encoding = f", {type.encoding}" if type.encoding else ""
    return f"tensor<{'x'.join([*sizes, element])}{encoding}>"


def quantized_text(quantization: Quantization) -> str:
    head = quantization.storage.replace("ui", "u")
    if quantization.bounds:
        head += "<{}:{}>".format(*quantization.bounds)
    if quantization.expressed:
        head += f":{mlir_element(quantization.expressed)}"
    if not quantization.scales:
        return f"!quant.any<{head}>"
    zipped = zip(quantization.scales, quantization.zero_points, strict=True)
    pairs = [numeral(scale, "f64") + (f":{zero_point}" if zero_point else "") for scale, zero_point in zipped]
    if quantization.blocks is not None:
        blocks = ", ".join(f"{axis}:{size}" for axis, size in quantization.blocks)
        return f"!quant.uniform<{head}:{{{blocks}}}, {''.join(nested([pairs], quantization.scale_shape, '{}'))}>"
    if quantization.axis is not None:
        return f"!quant.uniform<{head}:{quantization.axis}, {{{','.join(pairs)}}}>"
    return f"!quant.uniform<{head}, {pairs[0]}>"


def numeral(number: dtypes.Number, element: str) -> str:
    if element == "bool":
        return "true" if number else "false"
    if element == "mxint8":
        return f'"0x{bit_pattern(number, element):02X}"'
    if not dtypes.is_float(element):
        return str(int(number))
    if not math.isfinite(number):
        return f"0x{bit_pattern(number, element):0{(dtypes.width(element) or 0) // 4}X}"
    number = dtypes.rounded(element, number)
    for form in (".6e", ".8e"):
        if dtypes.rounded(element, float(text := format(number, form))) == number:
            return text
    return f"{number:.16e}"


def literal_type(constant: Constant) -> Type:
    """Returns the type that follows a literal: a plain tensor, also for a shape or for quantised numbers."""
    return Type(constant.type.element, constant.type.shape)


def literal(constant: Constant, as_hex: bool = False) -> Iterator[bytes]:
    """Spells a readable constant with its type, in pieces of bounded size. `as_hex` prefers a string to numbers."""
    type = literal_type(constant)
    if re.fullmatch(_BLOCK_SCALED, type.element):
        yield from _block_scaled(constant, type)
        return
    if isinstance(constant, Sparse):
        indices = ", ".join(str(list(index)) for index in constant.indices)
        yield f"sparse<[{indices}], ".encode() if indices else b"sparse<"
        yield from _body(constant.values, as_hex)
    else:
        yield b"dense<"
        yield from _body(constant, as_hex)
    yield f"> : {type_text(type)}".encode()


def _block_scaled(constant: Constant, type: Type) -> Iterator[bytes]:
    """Spells a block-scaled constant.

    The scales are part of the type, which comes first, and each number has its own type.
    """
    assert isinstance(constant, Packed)
    assert constant.scales
    scales = [scale for chunk in constant.scales.chunks() for scale in chunk]
    yield f"dense<{type_text.__wrapped__(type, ', {' + ', '.join(f'{s:.16e}' for s in scales) + '}')} : ".encode()
    element = dtypes.unscaled(type.element)

    @lru_cache(maxsize=256)
    def typed(number: str) -> str:
        if element == "mxint8":
            return f"{round(float.fromhex(number) * 64)} : i8"
        return f"{numeral(float.fromhex(number), element)} : {mlir_element(element)}"

    items = ([typed(float(number).hex()) for number in chunk] for chunk in constant.chunks())
    yield from map(str.encode, nested(items, type.shape or ()))
    yield b">"


def _body(constant: Constant, as_hex: bool) -> Iterator[bytes]:
    type, element = literal_type(constant), constant.type.element
    # Releases differ on how booleans are packed, and take a string of mxint8 for one element. All read a list.
    has_bytes = element not in ("bool", "mxint8")
    if type.size == 0:
        return
    if isinstance(constant, Splat):
        if as_hex and has_bytes:
            data = bit_pattern(constant.value, element).to_bytes(element_stride(type) // 8, "little")
            yield f'"0x{data.hex().upper()}"'.encode()
        else:
            yield numeral(constant.value, element).encode()
    elif isinstance(constant, Packed) and has_bytes and (as_hex or not _is_short_list(constant)):
        yield b'"0x'
        yield from packed_digits(constant)
        yield b'"'
    else:
        items = ([numeral(number, element) for number in chunk] for chunk in constant.chunks())
        yield from map(str.encode, nested(items, type.shape or ()))


def _is_short_list(constant: Packed) -> bool:
    """Says whether the numbers are few enough to show. A NaN stays in bytes, which keep its payload."""
    if (constant.type.size or 0) > _MOST_LISTED:
        return False
    return not any(math.isnan(number) for chunk in constant.chunks() for number in chunk)


def packed_digits(constant: Packed) -> Iterator[bytes]:
    """Spells the bytes of a constant as MLIR lays them out, with whole bytes for each element and no padding."""
    stride, remaining = constant.stride, constant.type.size or 0
    pieces = blob_pieces(constant.blob, constant.bytes_needed or 0)
    if stride % 8 == 0:
        yield from (piece.hex().upper().encode() for piece in pieces)
        return
    import numpy as np

    for piece in pieces:
        bits = np.unpackbits(np.frombuffer(piece, np.uint8), bitorder="little")
        count = min(remaining, len(bits) // stride)
        remaining -= count
        spread = np.packbits(bits[: count * stride].reshape(count, stride), axis=1, bitorder="little")
        yield spread.tobytes().hex().upper().encode()


def nested(chunks: Iterable[list[str]], shape: Sequence[int | None], brackets: str = "[]") -> Iterator[str]:
    """Puts items that come in row-major order into nested lists, and yields one piece for each chunk."""
    opener, closer = brackets[0], brackets[1]
    sizes = [size or 1 for size in shape]
    # As many lists close before an item as there are periods that divide its index.
    periods = [math.prod(sizes[axis:]) for axis in range(1, len(sizes))]
    row, count = sizes[-1] if sizes else 1, 0
    yield opener * len(sizes)
    for items in chunks:
        text, start = [], 0
        while start < len(items):
            run = items[start : start + row - count % row]
            depth = sum(count % period == 0 for period in periods)
            text += [f"{closer * depth}, {opener * depth}" if count else "", ", ".join(run)]
            start, count = start + len(run), count + len(run)
        yield "".join(text)
    yield closer * len(sizes)

"""Spells encoded attributes and types as MLIR text, so that the text parser serves both formats."""

from __future__ import annotations

import math
import re
import struct
from collections.abc import Callable, Sequence
from typing import cast

from ....errors import UnreadableError
from ....graph.constants import Splat
from ....graph.dtypes import Number, integer_range
from ....graph.types import Quantization, Type
from ...io.limits import MAX_BRACKET_DEPTH, MAX_NAME_LENGTH, MAX_RANK, Budget
from ..attributes import dense_constant
from ..names import element_name
from ..text.spelling import nested, numeral, quantized_text, string_text
from .codes import PLAIN_TYPES, AttributeCode, QuantCode, TypeCode
from .container import Container, Entry
from .cursor import Cursor, damaged

_DYNAMIC = -(1 << 63)
_SIGNS = ("i", "si", "ui")
_IDENTITY_MAP = r"affine_map<(\([^()]*\)) -> \1>"
# The low bits of an encoded map's header, where each of its results is one of its dimensions.
_PROJECTION = 2
TEXT_PER_ITEM = 8
"""The approximate length of a number or a named attribute as text, which is charged to the budget."""


def read_shape(cursor: Cursor) -> tuple[int | None, ...]:
    rank = cursor.count()
    if rank > MAX_RANK:
        raise UnreadableError(f"a tensor's rank is past the limit of {MAX_RANK}")
    sizes = [cursor.signed() for _ in range(rank)]
    if any(_DYNAMIC < size < 0 for size in sizes):
        raise damaged("a type has a negative size")
    return tuple(None if size == _DYNAMIC else size for size in sizes)


class Assembly:
    """Spells and caches entries as text, with one character for each byte as the text parser expects."""

    def __init__(self, container: Container, budget: Budget) -> None:
        self._container = container
        self._attributes: dict[Entry, str] = {}
        self._types: dict[Entry, str] = {}
        self._depth = 0
        self._budget = budget
        # Describes a type that could not be spelled. Its placeholder must not be written to a new file.
        self.unread: str | None = None

    def attribute(self, entry: Entry) -> str:
        return self._spell(entry, self._attributes, self._encoded_attribute, "an attribute")

    def type(self, entry: Entry) -> str:
        return self._spell(entry, self._types, self._encoded_type, "a type")

    def _spell(self, entry: Entry, memo: dict[Entry, str], decode: Callable[[Entry, Cursor], str], what: str) -> str:
        if entry not in memo:
            self._depth += 1
            if self._depth > MAX_BRACKET_DEPTH:
                raise damaged(f"{what} contains itself, or nests deeper than the limit of {MAX_BRACKET_DEPTH}")
            if entry.is_assembly:
                self._budget.spend(entry.span.size)
                memo[entry] = entry.span.read(0, entry.span.size).decode("latin-1")
            else:
                cursor = Cursor(entry.span, what)
                memo[entry] = decode(entry, cursor)
                cursor.expect_end()
            self._depth -= 1
        self._budget.spend(len(memo[entry]))
        return memo[entry]

    def _next_attribute(self, cursor: Cursor) -> str:
        return self.attribute(cursor.one_of(self._container.attributes))

    def _next_type(self, cursor: Cursor) -> str:
        return self.type(cursor.one_of(self._container.types))

    def _next_types(self, cursor: Cursor) -> str:
        return ", ".join(self._next_type(cursor) for _ in range(cursor.count()))

    def _next_string(self, cursor: Cursor) -> str:
        string = cursor.one_of(self._container.strings)
        self._budget.spend(len(string))
        return string_text(string)

    def _next_name(self, cursor: Cursor) -> str:
        name = self._next_attribute(cursor)
        return name[1:-1] if re.fullmatch(r'"[A-Za-z_][\w$.]*"', name, re.ASCII) else name

    def _unknown(self, entry: Entry, cursor: Cursor, code: int) -> UnreadableError:
        return self._container.refusal(f"has {cursor.what} in an unknown encoding ({entry.dialect} {code})")

    def _encoded_attribute(self, entry: Entry, cursor: Cursor) -> str:
        if entry.dialect not in ("builtin", "tosa"):
            return _pass_over("#", entry, cursor)
        code = cursor.unsigned()
        if entry.dialect == "tosa" or code > AttributeCode.STRIDED_LAYOUT:
            raise self._unknown(entry, cursor, code)
        match code:
            case AttributeCode.ARRAY:
                items = (_without_i64(self._next_attribute(cursor)) for _ in range(cursor.count()))
                return f"[{', '.join(items)}]"
            case AttributeCode.DICTIONARY:
                pairs = (f"{self._next_name(cursor)} = {self._next_attribute(cursor)}" for _ in range(cursor.count()))
                return f"{{{', '.join(pair.removesuffix(' = unit') for pair in pairs)}}}"
            case AttributeCode.STRING:
                return self._next_string(cursor)
            case AttributeCode.TYPED_STRING:
                return f"{self._next_string(cursor)} : {self._next_type(cursor)}"
            case AttributeCode.SYMBOL:
                return "@" + self._next_name(cursor)
            case AttributeCode.NESTED_SYMBOL:
                root = "@" + self._next_name(cursor)
                return "::".join([root, *(self._next_attribute(cursor) for _ in range(cursor.count()))])
            case AttributeCode.TYPE:
                return self._next_type(cursor)
            case AttributeCode.UNIT:
                return "unit"
            case AttributeCode.INTEGER | AttributeCode.FLOAT:
                type = self._next_type(cursor)
                number = _numeral(type, _read_bits(cursor, _width(type)))
                return number if type == "i1" else f"{number} : {type}"
            case AttributeCode.AFFINE_MAP if (header := cursor.unsigned()) % 4 == _PROJECTION and header < 4 * MAX_RANK:
                loops = [f"d{index}" for index in range(header // 4)]
                results = [cursor.one_of(loops) for _ in range(cursor.count())]
                return f"affine_map<({', '.join(loops)}) -> ({', '.join(results)})>"
            case AttributeCode.DENSE_ARRAY:
                return self._dense_array(cursor)
            case AttributeCode.DENSE_STRINGS:
                return self._dense_strings(cursor)
            case AttributeCode.DENSE if entry.span.size <= MAX_NAME_LENGTH // 4:
                type, blob = self._next_type(cursor), cursor.blob()
                return f'dense<"0x{blob.read(0, blob.size).hex().upper()}"> : {type}'
        # No TOSA operator takes the other kinds. A constant reaches here only when nested in another attribute.
        return _pass_over("#", entry, cursor)

    def _dense_array(self, cursor: Cursor) -> str:
        type, count, blob = self._next_type(cursor), cursor.unsigned(), cursor.blob()
        step = -(-_width(type) // 8)
        if not 0 < step <= 16 or count * step != blob.size:
            raise damaged("an array's length is not that of its data")
        self._budget.spend(blob.size)
        data = blob.read(0, blob.size)
        bits = (int.from_bytes(data[start : start + step], "little") for start in range(0, len(data), step))
        return f"array<{type}: {', '.join(_numeral(type, each) for each in bits)}>" if count else f"array<{type}>"

    def _dense_strings(self, cursor: Cursor) -> str:
        type, is_splat = self._next_type(cursor), cursor.unsigned()
        items = []
        while not cursor.at_end():
            items.append(self._next_string(cursor))
        sizes = [] if is_splat else _sizes_of(type)
        if len(items) != math.prod(sizes):
            raise damaged("a list does not fill its shape")
        return f"dense<{''.join(nested([items], sizes if items else []))}> : {type}"

    def _encoded_type(self, entry: Entry, cursor: Cursor) -> str:
        if entry.dialect not in ("builtin", "quant", "tosa"):
            self.unread = f"a type of the {entry.dialect[:80]!r} dialect"
            return _pass_over("!", entry, cursor)
        code = cursor.unsigned()
        if entry.dialect == "builtin" and (text := PLAIN_TYPES.get(code) or self._builtin_type(code, cursor)):
            return text
        if entry.dialect == "quant" and QuantCode.ANY <= code <= QuantCode.SUB_CHANNEL:
            return self._quantized_type(code, cursor)
        raise self._unknown(entry, cursor, code)

    def _builtin_type(self, code: int, cursor: Cursor) -> str | None:
        match code:
            case TypeCode.INTEGER:
                width, sign = divmod(cursor.unsigned(), 4)
                return f"{cursor.look_up(_SIGNS, sign)}{width}"
            case TypeCode.FUNCTION:
                return f"({self._next_types(cursor)}) -> ({self._next_types(cursor)})"
            case TypeCode.COMPLEX:
                return f"complex<{self._next_type(cursor)}>"
            case TypeCode.TUPLE:
                return f"tuple<{self._next_types(cursor)}>"
            case TypeCode.TENSOR | TypeCode.VECTOR:
                return f"{'tensor' if code == TypeCode.TENSOR else 'vector'}<{self._shaped(cursor)}>"
            case TypeCode.TENSOR_WITH_ENCODING:
                encoding = self._next_attribute(cursor)
                return f"tensor<{self._shaped(cursor)}, {encoding}>"
            case TypeCode.UNRANKED_TENSOR:
                return f"tensor<*x{self._next_type(cursor)}>"
            case TypeCode.SCALABLE_VECTOR:
                return f"vector<{self._shaped(cursor, [cursor.byte() for _ in range(cursor.count())])}>"
            case TypeCode.MEMREF | TypeCode.MEMREF_WITH_SPACE:
                space = self._memory_space(cursor) if code == TypeCode.MEMREF_WITH_SPACE else ""
                return f"memref<{self._shaped(cursor)}{self._memory_layout(cursor)}{space}>"
            case TypeCode.UNRANKED_MEMREF | TypeCode.UNRANKED_MEMREF_WITH_SPACE:
                space = self._memory_space(cursor) if code == TypeCode.UNRANKED_MEMREF_WITH_SPACE else ""
                return f"memref<*x{self._next_type(cursor)}{space}>"
        return None

    def _shaped(self, cursor: Cursor, scalable: Sequence[int] = ()) -> str:
        sizes = ["?" if size is None else str(size) for size in read_shape(cursor)]
        for axis, is_scalable in enumerate(scalable[: len(sizes)]):
            if is_scalable:
                sizes[axis] = f"[{sizes[axis]}]"
        return "x".join([*sizes, self._next_type(cursor)])

    def _memory_space(self, cursor: Cursor) -> str:
        return ", " + _without_i64(self._next_attribute(cursor))

    def _memory_layout(self, cursor: Cursor) -> str:
        """Reads a memory layout, and drops the identity as text does."""
        entry = cursor.one_of(self._container.attributes)
        code, layout = entry.open("a layout")
        # An encoded map starts with its rank, and with two low bits that are zero for the identity.
        if code == AttributeCode.AFFINE_MAP and layout.unsigned() % 4 == 0:
            return ""
        text = self.attribute(entry)
        return "" if re.fullmatch(_IDENTITY_MAP, text) else ", " + text

    def _quantized_type(self, code: int, cursor: Cursor) -> str:
        if code == QuantCode.CALIBRATED:
            type, least, greatest = self._next_type(cursor), _read_double(cursor), _read_double(cursor)
            return f"!quant.calibrated<{type}<{numeral(least, 'f64')}:{numeral(greatest, 'f64')}>>"
        is_signed, storage = cursor.unsigned() & 1, self._next_type(cursor)
        expressed = None if code == QuantCode.ANY else self._next_type(cursor)
        axis = cursor.unsigned() if code == QuantCode.PER_AXIS else None
        scales, zero_points = ([_read_double(cursor)], [cursor.signed()]) if code == QuantCode.UNIFORM else ([], [])
        storage, bounds = _storage(storage, bool(is_signed), (cursor.signed(), cursor.signed()))
        blocks, shape = None, list[int]()
        if code == QuantCode.PER_AXIS:
            scales = [_read_double(cursor) for _ in range(cursor.count())]
            zero_points = [cursor.signed() for _ in range(cursor.count())]
        elif code == QuantCode.SUB_CHANNEL:
            axes, sizes = ([cursor.signed() for _ in range(cursor.count())] for _ in range(2))
            blocks = tuple(zip(axes, sizes, strict=False))
            (shape, scales), (_, numbers) = self._next_numbers(cursor), self._next_numbers(cursor)
            zero_points = cast("list[int]", numbers)
        if len(scales) != len(zero_points):
            raise damaged("a quantised type lacks one zero point for each scale")
        return quantized_text(
            Quantization(storage, bounds, expressed, tuple(scales), tuple(zero_points), axis, blocks, tuple(shape))
        )

    def _next_numbers(self, cursor: Cursor) -> tuple[list[int], list[Number]]:
        """Reads a dense attribute, and returns its shape and all its numbers."""
        code, dense = cursor.one_of(self._container.attributes).open("a table of scales")
        if code != AttributeCode.DENSE:
            raise damaged("a table of scales is not dense")
        type, blob = self._next_type(dense), dense.blob()
        sizes, element = _sizes_of(type), element_name(type.rpartition("x")[2].removesuffix(">"))
        self._budget.spend(TEXT_PER_ITEM * max(math.prod(sizes), blob.size))
        constant = dense_constant(Type(element, tuple(sizes)), blob)
        if not constant.is_readable:
            raise damaged("a list does not fill its shape")
        numbers = [number for chunk in constant.chunks() for number in chunk]
        return sizes, numbers * math.prod(sizes) if isinstance(constant, Splat) else numbers


def _pass_over(sigil: str, entry: Entry, cursor: Cursor) -> str:
    """Skips an entry that cannot be decoded, and returns a placeholder that its offset makes unique."""
    cursor.position = cursor.stop
    return f"{sigil}{entry.dialect}.encoded<{entry.span.start}>"


def _sizes_of(shaped_type: str) -> list[int]:
    match = re.match(r"\w+<((?:[0-9]{1,19}x){0,64})", shaped_type)
    return [int(size) for size in match[1].split("x")[:-1]] if match else []


def _without_i64(attribute: str) -> str:
    """Drops an integer's default type, as text does in a list and in a type."""
    return attribute.removesuffix(" : i64") if attribute[:1] in "-0123456789" else attribute


def _width(type: str) -> int:
    if type == "index":
        return 64
    if not (match := re.match(r"(?:[su]?i|[bt]?f)([0-9]{1,8})", type)):
        raise damaged(f"a number has the type {type[:80]!r}")
    return int(match[1])


def _read_bits(cursor: Cursor, width: int) -> int:
    if width <= 8:
        return cursor.byte()
    words = cursor.count() if width > 64 else 1
    return int.from_bytes(b"".join(struct.pack("<q", cursor.signed()) for _ in range(words)), "little")


def _numeral(type: str, bits: int) -> str:
    """Spells a number from its bits. A float is written in hexadecimal, which is exact."""
    width = _width(type)
    if bits >> width:
        raise damaged(f"a number does not fit its type, {type[:80]!r}")
    if type == "i1":
        return "true" if bits else "false"
    if "f" in type or width > 128:
        return f"0x{bits:X}"
    is_negative = not type.startswith("u") and 2 * bits >> width
    return str(bits - (1 << width) if is_negative else bits)


def _read_double(cursor: Cursor) -> float:
    return float(struct.unpack("<d", struct.pack("<q", cursor.signed()))[0])


def _storage(type: str, is_signed: bool, bounds: tuple[int, int]) -> tuple[str, tuple[int, int] | None]:
    """Returns a storage type with its sign, and its bounds where they are not its whole range."""
    if not (integer := re.fullmatch(r"[su]?i([0-9]{1,2})", type)):
        return type, None
    storage = ("i" if is_signed else "ui") + integer[1]
    return storage, None if bounds == integer_range(storage) else bounds

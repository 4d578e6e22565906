"""Types: tensors, shapes, element types, quantised types and function types."""

from __future__ import annotations

import re
from functools import cached_property
from typing import Any, NamedTuple

from ...graph.dtypes import integer_width
from ...graph.types import Quantization, Shape, Type, shape_type
from ..io.limits import MAX_RANK
from .numerals import NUMERAL, number_at, read_integer
from .scanner import SIGILLED, WORD, Scanner

_ELEMENT_NAMES = {
    "i1": "bool",
    "f8E4M3FN": "fp8e4m3",
    "f8E5M2": "fp8e5m2",
    "f8E8M0FNU": "fp8ue8m0",
    "f6E2M3FN": "fp6e2m3",
    "f6E3M2FN": "fp6e3m2",
    "f4E2M1FN": "fp4e2m1",
    "mxi8": "mxint8",
    "!tosa.mxint8": "mxint8",
}
_BUILTIN = re.compile(r"[su]?i\d+|[bt]?f\d+(?:E\d\w+)?|mxi8|index|none|tensor|vector|memref|complex|tuple", re.ASCII)
_STATIC_TENSOR = re.compile(r"tensor<((?:[0-9]{1,18}x){0,16})([a-z]\w{0,15})>", re.ASCII)
# Where a type most likely ends, so that one met before need not be parsed again.
_EXTENT = re.compile(r"(?:tensor|!tosa\.shape)<[^<>]*(?:<[^<>]*(?:<[^<>]*>[^<>]*)?>)?>")
_SIZE = re.compile(r"[0-9]+|\?")
_LARGEST_SIZE = (1 << 63) - 1
_FEW_CHANNELS = 64


class Signature(NamedTuple):
    inputs: list[Type]
    outputs: list[Type]


class _Element(NamedTuple):
    name: str
    quantization: Quantization | None = None
    scales: tuple[int, int] | None = None
    """The size of a block and the number of scales, in the type of a block-scaled literal."""


class _PerChannel(tuple[Any, ...]):
    """Keeps its hash. One alias can give thousands of operators a type with thousands of scales."""

    @cached_property
    def _hash(self) -> int:
        return super().__hash__()

    def __hash__(self) -> int:
        return self._hash


def is_builtin_type(word: str) -> bool:
    return _BUILTIN.fullmatch(word) is not None


class TypeParser:
    def __init__(self, scanner: Scanner) -> None:
        self._scanner = scanner
        self._aliases: dict[str, Type] = {}
        self._element_aliases: dict[str, _Element] = {}
        # Equal types are one object, which makes comparing them quick.
        self._by_text: dict[str, Type] = {}
        self._elements: dict[str, str] = {}
        # Where each type is written, while somebody wants to know.
        self.spans: list[tuple[int, int]] | None = None

    def define_alias(self) -> None:
        scanner = self._scanner
        position, name = scanner.position, scanner.take(SIGILLED, "an alias")
        if name in self._aliases:
            raise scanner.error(f"the alias {name} is defined twice", position)
        scanner.expect("=")
        start = scanner.position
        self._aliases[name] = aliased = self.type()
        if aliased.kind == "other" and not scanner.text.startswith("(", start):
            scanner.advance(start)
            self._element_aliases[name] = self._element()

    def type(self) -> Type:
        scanner = self._scanner
        start = scanner.position
        extent = _EXTENT.match(scanner.text, start)
        if extent and (found := self.at_a_glance(extent[0])):
            scanner.advance(extent.end())
        else:
            found = self._any_type()
            found = self._by_text.setdefault(scanner.text[start : scanner.end], found)
        if self.spans is not None:
            self.spans.append((start, scanner.end))
        return found

    def types(self) -> list[Type]:
        """One or more, with commas and no brackets."""
        found = [self.type()]
        while self._scanner.accept(","):
            found.append(self.type())
        return found

    def bracketed_types(self) -> list[Type]:
        return [self.type() for _ in self._scanner.items("(")]

    def result_types(self) -> list[Type]:
        return self.bracketed_types() if self._scanner.at("(") else [self.type()]

    def signature(self) -> Signature:
        inputs = self.bracketed_types()
        self._scanner.expect("->")
        return Signature(inputs, self.result_types())

    def at_a_glance(self, text: str) -> Type | None:
        """A type met before, or a static tensor of an element type met before."""
        found = self._by_text.get(text)
        if found is None and (match := _STATIC_TENSOR.fullmatch(text)) and (element := self._elements.get(match[2])):
            found = self._by_text[text] = Type(element, tuple(map(int, match[1].split("x")[:-1])))
        return found

    def _any_type(self) -> Type:
        scanner = self._scanner
        start = scanner.position
        if scanner.accept_word("tensor"):
            return self._tensor()
        if scanner.accept("!tosa.shape<"):
            length = self._size()
            if length is None:
                raise scanner.expected("the length of a shape", scanner.end - 1)
            scanner.expect(">")
            return shape_type(length)
        if scanner.at("("):
            scanner.skip_brackets()
            scanner.expect("->")
            if scanner.at("("):
                scanner.skip_brackets()
            else:
                self._element()
            return Type(scanner.since(start), None, "other")
        if (alias := SIGILLED.match(scanner.text, start)) and alias[0] in self._aliases:
            scanner.advance(alias.end())
            return self._aliases[alias[0]]
        element = self._element()
        return Type(scanner.since(start) if element.quantization else element.name, None, "other")

    def _tensor(self) -> Type:
        scanner = self._scanner
        scanner.expect("<")
        shape = self._shape()
        position, element = scanner.position, self._element()
        if element.scales and shape and None not in shape:
            block_size, count = element.scales
            blocks = (Type(element.name, shape).size or 0) // block_size
            if not (shape[-1] or 0) % block_size and count != blocks:
                raise scanner.error(f"expected a scale for each block: {blocks}, not {count}", position)
        if scanner.accept(","):
            self._skip_encoding()
        scanner.expect(">")
        return Type(element.name, shape, "tensor", element.quantization)

    def _shape(self) -> Shape | None:
        scanner = self._scanner
        if scanner.accept("*"):
            scanner.expect("x")
            return None
        sizes: list[int | None] = []
        while _SIZE.match(scanner.text, scanner.position):
            if len(sizes) == MAX_RANK:
                raise scanner.error(f"a tensor's rank is past the limit of {MAX_RANK}")
            sizes.append(self._size())
            scanner.expect("x")
        return tuple(sizes)

    def _size(self) -> int | None:
        position, digits = self._scanner.position, self._scanner.take(_SIZE, "a size")
        if digits == "?":
            return None
        if len(digits) > len(str(_LARGEST_SIZE)) or int(digits) > _LARGEST_SIZE:
            raise self._scanner.expected("a size below 2^63", position)
        return int(digits)

    def _skip_encoding(self) -> None:
        scanner = self._scanner
        while not scanner.at(">"):
            if scanner.at(("<", "(", "[", "{")):
                scanner.skip_brackets()
            elif scanner.at('"'):
                scanner.skip_string()
            else:
                scanner.take(re.compile(r"[-+#!@:\w$.]+", re.ASCII), "'>'")

    def _element(self) -> _Element:
        scanner = self._scanner
        start = scanner.position
        name = scanner.take(SIGILLED if scanner.at("!") else WORD, "a type")
        if name in self._aliases:
            return self._element_aliases.get(name, _Element(name))
        if name in ("!quant.uniform", "!quant.any"):
            return self._quantized(has_scales=name == "!quant.uniform")
        if name == "!tosa.block_scaled":
            return self._block_scaled()
        if not name.startswith("!") and not is_builtin_type(name):
            raise scanner.expected("a type", start)
        if scanner.at("<"):
            scanner.skip_brackets()
            return _Element(scanner.since(start))
        if name.startswith("!") and "." not in name:
            raise scanner.error(f"the type alias {name} is not defined", start)
        return _Element(self._elements.setdefault(name, _ELEMENT_NAMES.get(name, name)))

    def _scalar_name(self) -> str:
        scanner = self._scanner
        name = scanner.take(SIGILLED if scanner.at("!") else WORD, "an element type")
        return self._element_aliases[name].name if name in self._element_aliases else _ELEMENT_NAMES.get(name, name)

    def _block_scaled(self) -> _Element:
        scanner = self._scanner
        scanner.expect("<")
        scanner.expect("BLOCK_SHAPE_")
        block_size = read_integer(scanner)
        scanner.expect(":")
        scale = self._scalar_name()
        scanner.expect(":")
        value = self._scalar_name()
        count = sum(bool(scanner.take(NUMERAL, "a scale")) for _ in scanner.items("{")) if scanner.accept(",") else 0
        scanner.expect(">")
        return _Element(f"bs{block_size}_{scale}_{value}", scales=(block_size, count) if block_size and count else None)

    def _quantized(self, has_scales: bool) -> _Element:
        scanner = self._scanner
        scanner.expect("<")
        written = self._scalar_name()
        bits = integer_width("i" + written[1:] if written[1:].isdecimal() and written[0] == "u" else written)
        bounds = expressed = axis = None
        if scanner.accept("<"):
            least = read_integer(scanner)
            scanner.expect(":")
            bounds = least, read_integer(scanner)
            scanner.expect(">")
        if scanner.accept(":"):
            expressed = self._scalar_name()
        pairs = []
        if has_scales:
            if scanner.accept(":"):
                if scanner.at("{"):
                    raise scanner.error("expected one axis: quantisation by blocks is not read")
                axis = read_integer(scanner)
            scanner.expect(",")
            pairs = [self._scale() for _ in scanner.items("{")] if scanner.at("{") else [self._scale()]
        scanner.expect(">")
        signless = f"i{bits}" if bits else written
        storage = "u" + signless if bits and written.startswith("u") else signless
        scales, zero_points = tuple(pair[0] for pair in pairs), tuple(pair[1] for pair in pairs)
        if len(pairs) > _FEW_CHANNELS:
            scales, zero_points = _PerChannel(scales), _PerChannel(zero_points)
        return _Element(signless, Quantization(storage, bounds, expressed, scales, zero_points, axis))

    def _scale(self) -> tuple[float, int]:
        """A scale and its zero point."""
        scanner = self._scanner
        position, numeral = scanner.position, scanner.take(NUMERAL, "a scale")
        is_decimal = numeral[-1].isdecimal() and "x" not in numeral
        scale = float(numeral) if is_decimal else number_at(scanner, position, numeral, "f64")
        return scale, read_integer(scanner) if scanner.accept(":") else 0

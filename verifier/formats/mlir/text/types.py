"""Parses MLIR types: tensors, shapes, element types, quantised types and function types."""

import re
from functools import cached_property
from typing import Any, NamedTuple

from ....graph.dtypes import integer_width
from ....graph.types import Quantization, Shape, Type, shape_type
from ...io.limits import MAX_RANK
from ..attributes import Signature
from ..names import element_name
from .numerals import NUMERAL, number_at, read_integer
from .scanner import SIGILLED, WORD, Scanner

_BUILTIN_NUMBER = re.compile(r"[su]?i\d+|[bt]?f\d+(?:E\d\w+)?", re.ASCII)
_BUILTIN_WORDS = ("mxi8", "index", "none", "tensor", "vector", "memref", "complex", "tuple")
_STATIC_TENSOR = re.compile(r"tensor<((?:[0-9]{1,18}x){0,16})([a-z]\w{0,15})>", re.ASCII)
# Matches the likely text of a type without parsing it, to look it up in the cache.
_EXTENT = re.compile(r"(?:tensor|!tosa\.shape)<[^<>]*(?:<[^<>]*(?:<[^<>]*>[^<>]*)?>)?>")
_SHAPE_TYPE = r"!tosa(?:\.shape<|<\s*shape\s*<)"
_SIZE = re.compile(r"[0-9]+|\?")
_LARGEST_SIZE = (1 << 63) - 1
_FEW_CHANNELS = 64


class _Element(NamedTuple):
    name: str
    quantization: Quantization | None = None
    scales: tuple[int, int] | None = None
    """The size of a block and the number of scales, in the type of a block-scaled literal."""


class _PerChannel(tuple[Any, ...]):
    """A tuple that caches its hash, since one alias can give thousands of operators a type with thousands of scales."""

    @cached_property
    def _hash(self) -> int:
        return super().__hash__()

    def __hash__(self) -> int:
        return self._hash


def is_builtin_type(word: str) -> bool:
    return word in _BUILTIN_WORDS or _BUILTIN_NUMBER.fullmatch(word) is not None


class TypeParser:
    def __init__(self, scanner: Scanner) -> None:
        self._scanner = scanner
        self._aliases: dict[str, Type] = {}
        self._element_aliases: dict[str, _Element] = {}
        self.signature_aliases: dict[str, Signature] = {}
        # The text of each attribute alias, which a tensor's encoding may be.
        self.encoding_aliases: dict[str, str] = {}
        # Parsed types by their text. Sharing one object makes equal types quick to compare.
        self._by_text: dict[str, Type] = {}
        self._elements: dict[str, str] = {}
        # When the editor sets this to a list, the span of each parsed type is appended to it.
        self.spans: list[tuple[int, int]] | None = None

    def define_alias(self) -> None:
        scanner = self._scanner
        position, name = scanner.position, scanner.alias_definition()
        if name in self._aliases:
            raise scanner.error(f"the alias {name} is defined twice", position)
        start = scanner.position
        self._aliases[name] = aliased = self.type()
        if scanner.text.startswith("(", start):
            scanner.advance(start)
            self.signature_aliases[name] = self.signature()
        elif signature := self.signature_aliases.get(scanner.since(start)):
            self.signature_aliases[name] = signature
        elif aliased.kind == "other":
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
        """Reads one or more types that commas separate."""
        found = [self.type()]
        while self._scanner.accept(","):
            found.append(self.type())
        return found

    def bracketed_types(self) -> list[Type]:
        return [self.type() for _ in self._scanner.items("(")]

    def result_types(self) -> list[Type]:
        return self.bracketed_types() if self._scanner.at("(") else [self.type()]

    def signature(self) -> Signature:
        if (alias := SIGILLED.match(self._scanner.text, self._scanner.position)) and alias[0] in self.signature_aliases:
            self._scanner.advance(alias.end())
            return self.signature_aliases[alias[0]]
        inputs = self.bracketed_types()
        self._scanner.expect("->")
        return Signature(inputs, self.result_types())

    def at_a_glance(self, text: str) -> Type | None:
        """Returns a type without the scanner, if it is cached or is a static tensor of a cached element type."""
        found = self._by_text.get(text)
        if found is None and (match := _STATIC_TENSOR.fullmatch(text)) and (element := self._elements.get(match[2])):
            found = self._by_text[text] = Type(element, tuple(map(int, match[1].split("x")[:-1])))
        return found

    def _any_type(self) -> Type:
        scanner = self._scanner
        start = scanner.position
        if scanner.accept_word("tensor"):
            return self._tensor()
        if scanner.at("!tosa") and re.compile(_SHAPE_TYPE).match(scanner.text, start):
            return self._shape_type()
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

    def _shape_type(self) -> Type:
        scanner = self._scanner
        _, is_opaque = scanner.sigilled_name("a type")
        scanner.expect("<")
        length = self._size()
        if length is None:
            raise scanner.expected("the length of a shape", scanner.end - 1)
        scanner.expect(">")
        if is_opaque:
            scanner.expect(">")
        return shape_type(length)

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
        encoding = self._encoding() if shape is not None and scanner.accept(",") else None
        scanner.expect(">")
        return Type(element.name, shape, "tensor", element.quantization, encoding)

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

    def _encoding(self) -> str:
        scanner, start = self._scanner, self._scanner.position
        while not scanner.at(">"):
            if scanner.at(("<", "(", "[", "{")):
                scanner.skip_brackets()
            elif scanner.at('"'):
                scanner.skip_string()
            else:
                scanner.take(re.compile(r"[-+#!@:\w$.]+", re.ASCII), "'>'")
        written = scanner.since(start)
        if re.fullmatch(r"#[\w$-]+", written) and written not in self.encoding_aliases:
            raise scanner.error(f"the attribute alias {written} is not defined", start)
        return self.encoding_aliases.get(written, written)

    def _element(self) -> _Element:
        scanner = self._scanner
        start = scanner.position
        name, is_opaque = scanner.sigilled_name("a type") if scanner.at("!") else (scanner.take(WORD, "a type"), False)
        element = self._element_called(name, start)
        if is_opaque:
            scanner.expect(">")
        return element

    def _element_called(self, name: str, start: int) -> _Element:
        """Reads the parameters that follow a type's name."""
        scanner = self._scanner
        if name in self._aliases:
            return self._element_aliases.get(name, _Element(name))
        if name in ("!quant.uniform", "!quant.any"):
            return self._quantized(has_scales=name == "!quant.uniform")
        if name == "!tosa.block_scaled":
            return self._block_scaled()
        if not name.startswith("!") and not is_builtin_type(name):
            raise scanner.expected("a type", start)
        if scanner.at("<"):
            parameters = scanner.position
            scanner.skip_brackets()
            return _Element(name + scanner.since(parameters))
        if name.startswith("!") and "." not in name:
            raise scanner.error(f"the type alias {name} is not defined", start)
        return _Element(self._elements.setdefault(name, element_name(name)))

    def _scalar_name(self) -> str:
        scanner = self._scanner
        name = scanner.take(SIGILLED if scanner.at("!") else WORD, "an element type")
        return self._element_aliases[name].name if name in self._element_aliases else element_name(name)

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
        pairs: list[tuple[float, int]] = []
        blocks: tuple[tuple[int, int], ...] | None = None
        scale_shape: tuple[int, ...] = ()
        if has_scales:
            if scanner.accept(":"):
                if scanner.at("{"):
                    blocks = tuple(self._block() for _ in scanner.items("{"))
                else:
                    axis = read_integer(scanner)
            scanner.expect(",")
            if blocks is not None:
                scale_shape = self._nested_scales(pairs)
            elif axis is not None:
                pairs = [self._scale() for _ in scanner.items("{")]
            elif scanner.at("{"):
                raise scanner.error("expected one scale, or an axis before a list of them")
            else:
                pairs = [self._scale()]
        scanner.expect(">")
        signless = f"i{bits}" if bits else written
        storage = "u" + signless if bits and written.startswith("u") else signless
        scales, zero_points = tuple(pair[0] for pair in pairs), tuple(pair[1] for pair in pairs)
        if len(pairs) > _FEW_CHANNELS:
            scales, zero_points = _PerChannel(scales), _PerChannel(zero_points)
        quantization = Quantization(storage, bounds, expressed, scales, zero_points, axis, blocks, scale_shape)
        return _Element(signless, quantization)

    def _block(self) -> tuple[int, int]:
        """Reads an axis and the size of the blocks along it."""
        axis = read_integer(self._scanner)
        self._scanner.expect(":")
        return axis, read_integer(self._scanner)

    def _nested_scales(self, pairs: list[tuple[float, int]]) -> tuple[int, ...]:
        """Appends the scales of a nested list to `pairs`, and returns the list's shape."""
        scanner, start = self._scanner, self._scanner.position
        shapes = []
        for _ in scanner.items("{"):
            if scanner.at("{"):
                shapes.append(self._nested_scales(pairs))
            else:
                pairs.append(self._scale())
                shapes.append(())
        if len(set(shapes)) != 1:
            raise scanner.error("expected a list of scales whose rows are all of one length and depth", start)
        return (len(shapes), *shapes[0])

    def _scale(self) -> tuple[float, int]:
        """Reads a scale and its zero point."""
        scanner = self._scanner
        position, numeral = scanner.position, scanner.take(NUMERAL, "a scale")
        is_decimal = "." in numeral
        scale = float("".join(numeral.split())) if is_decimal else number_at(scanner, position, numeral, "f64")
        return scale, read_integer(scanner) if scanner.accept(":") else 0

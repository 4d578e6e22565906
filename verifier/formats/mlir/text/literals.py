"""Parses constant literals: `dense<...>`, `sparse<...>` and `dense_resource<...>`."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable
from functools import partial

from ....graph.constants import Constant, Listed, Packed, Sparse, Splat
from ....graph.types import Type
from ...io.sharing import SharedData
from ..attributes import dense_constant, element_stride, index_rows
from .blobs import HexBlob, read_blob
from .block_scaled import with_scales
from .lists import ListError, NumberList
from .numerals import NUMERAL, number_at
from .scanner import COMMENT_PATTERN, Scanner
from .skeleton import CUT
from .types import TypeParser

LITERAL_WORDS = ("dense", "sparse", "dense_resource")
_STRINGS_OR_PAIRS = re.compile(r'(?!"0x)[\[\s]*["(]')
_COMMENTS = rf"(?:{COMMENT_PATTERN}\s*){{1,256}}"
_LIST_TEXT = re.compile(r'[^>"/]*')

_Body = Callable[[Type], Constant]
"""A literal's data, which waits for the type that is written after it."""


class LiteralParser:
    def __init__(self, scanner: Scanner, types: TypeParser, resources: dict[str, HexBlob], data: SharedData) -> None:
        self._scanner = scanner
        self._types = types
        self._resources = resources
        self._data = data

    def literal(self, word: str) -> Constant:
        scanner = self._scanner
        scanner.expect(word)
        if word == "dense":
            return self._dense()
        scanner.expect("<")
        return self._sparse() if word == "sparse" else self._resource()

    def _closing_type(self) -> Type:
        self._scanner.expect(">")
        self._scanner.expect(":")
        return self._types.type()

    def _resource(self) -> Constant:
        blob = self._resources.get(self._scanner.name("the name of a resource"))
        type = self._closing_type()
        stride = element_stride(type)
        return self._data.shared(Packed(type, blob, stride)) if blob and stride else Constant(type)

    def _dense(self) -> Constant:
        scanner = self._scanner
        opening = scanner.position
        scanner.expect("<")
        if scanner.at(("tensor", "!")):
            # LLVM 24 writes the type first where the element type is a dialect's.
            start, type = scanner.position, self._types.type()
            written = scanner.text[start : scanner.end]
            scanner.expect(":")
            body = self._body()
            if scanner.accept(":"):
                self._types.type()
            scanner.expect(">")
            return with_scales(_constant(type, body), written)
        if _STRINGS_OR_PAIRS.match(scanner.text, scanner.position):
            return self._strings_or_pairs(opening)
        body = self._body()
        start, type = scanner.position, self._closing_type()
        return with_scales(_constant(type, body), scanner.text[start : scanner.end])

    def _strings_or_pairs(self, opening: int) -> Constant:
        """Reads a constant whose elements are strings or complex numbers.

        LLVM 22 writes an mxint8 as `"0x7F"`. Any other such constant is left without its elements.
        """
        scanner = self._scanner
        scanner.advance(opening)
        scanner.skip_brackets()
        closing = scanner.end - 1
        scanner.expect(":")
        type = self._types.type()
        if type.element == "mxint8":
            unquoted = self._without_comments(opening + 1, closing).replace(b'"', b"").strip()
            return _constant(type, self._written(opening + 1, unquoted or b"[]"))
        if element_stride(type):
            raise scanner.expected(f"numbers of type {type.element}", opening + 1)
        return Constant(type)

    def _body(self) -> _Body:
        scanner = self._scanner
        start = scanner.position
        if scanner.at('"'):
            return partial(dense_constant, blob=read_blob(scanner))
        if scanner.at(">"):
            return self._written(start, b"[]")
        if not scanner.at(("[", CUT)):
            return partial(self._splat, start, scanner.take(NUMERAL, "a number, a list or a hexadecimal string"))
        stop = self._skip_list_text()
        if scanner.text.find("//", start, stop) >= 0:
            return self._written(start, self._without_comments(start, stop))
        written = scanner.text[start:stop]
        if CUT in written:
            return partial(self._listed, start, partial(scanner.skeleton.chunks, start, stop))
        return self._written(start, written.encode("latin-1"))

    def _written(self, position: int, text: bytes) -> _Body:
        """Returns the body for a list that is in memory."""
        return partial(self._listed, position, lambda: [text])

    def _skip_list_text(self) -> int:
        scanner = self._scanner
        scanner.advance(scanner.position)
        # Each step skips a stretch of the list, and the comments after it.
        while not scanner.at((">", '"', "/")) and not scanner.at_end():
            scanner.advance(_LIST_TEXT.match(scanner.text, scanner.position).end())  # type: ignore[union-attr]
        return scanner.end

    def _without_comments(self, start: int, stop: int) -> bytes:
        skeleton, kept = self._scanner.skeleton, bytearray()
        for comments in re.compile(_COMMENTS).finditer(skeleton.text, start, stop):
            kept += b"".join(skeleton.chunks(start, comments.start()))
            start = comments.end()
        return b"".join([kept, *skeleton.chunks(start, stop)])

    def _splat(self, position: int, numeral: str, type: Type) -> Constant:
        return Splat(type, number_at(self._scanner, position, numeral, type.element))

    def _listed(self, position: int, chunks: Callable[[], Iterable[bytes]], type: Type) -> Constant:
        listed = NumberList(chunks, type.element)
        try:
            return Listed(type, listed.shape(), listed.numbers)
        except ListError as error:
            raise self._scanner.error(f"expected {error}", position) from None

    def _sparse(self) -> Constant:
        scanner = self._scanner
        start = scanner.position
        written = self._without_comments(start, self._skip_list_text()).strip()
        blob = self._body() if scanner.at('"') else None
        type = self._closing_type()
        if not written and not blob:
            return Sparse(type, (), _constant(type._replace(shape=(0,)), self._written(start, b"[]")))
        # The values are a flat list, a number or a blob, so the last comma before them ends the indices.
        comma = written.rfind(b",", 0, written.rfind(b"[") if written.endswith(b"]") else len(written))
        written_values = written[comma + 1 :].strip()
        if comma < 0 or bool(blob) == bool(written_values):
            raise scanner.error("expected the indices of a sparse constant, a comma and its values", start)
        indices = _indices(self._part(start, written[:comma].strip()), len(type.shape or ()))
        values = _constant(type._replace(shape=(len(indices),)), blob or self._part(start, written_values))
        if isinstance(values, Listed):
            values.type = type._replace(shape=values.written_shape)
        elif isinstance(values, Packed) and values.blob.size != values.bytes_needed:
            values.type = type._replace(shape=(-(-values.blob.size * 8 // values.stride),))
        return Sparse(type, indices, values)

    def _part(self, position: int, written: bytes) -> _Body:
        if written.startswith(b"["):
            return self._written(position, written)
        if not NUMERAL.fullmatch(numeral := written.decode("latin-1")):
            raise self._scanner.error("expected a number or a list for each part of a sparse constant", position)
        return partial(self._splat, position, numeral)


def _constant(type: Type, body: _Body) -> Constant:
    return body(type) if element_stride(type) else Constant(type)


def _indices(body: _Body, rank: int) -> list[tuple[int, ...]]:
    constant = body(Type("i64", None))
    if isinstance(constant, Listed):
        return index_rows(constant, constant.written_shape[0], math.prod(constant.written_shape[1:]))
    return index_rows(constant, 1, rank)

"""Decodes bytecode's attributes and types to the same values as the text reader. Weights stay in the file."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import TypeVar

from ....errors import UnreadableError
from ....graph.constants import Constant, Packed, Sparse
from ....graph.model import Attributes
from ....graph.types import Type
from ...io.content import Content, FileSpan
from ...io.limits import MAX_TEXT_BYTES, Budget
from ...io.sharing import SharedData
from ..attributes import dense_constant, element_stride, index_rows, set_attribute
from ..text.attributes import AttributeParser
from ..text.scanner import Scanner
from ..text.skeleton import Skeleton
from .assembly import TEXT_PER_ITEM, Assembly, read_shape
from .codes import AttributeCode, TypeCode
from .container import Container, Entry, OperationName, decoded
from .cursor import Cursor, damaged
from .properties import Property, has_layouts, layouts, possible_releases

# Limits on the text that entries expand to. They refer to each other, so a small file could expand without bound.
_TEXT_PER_FILE_BYTE, _TEXT_OF_ANY_FILE = 64, 1 << 22
_MOST_PROPERTIES = 32
_Parsed = TypeVar("_Parsed")
_Named = list[tuple[str, object]]


class EntryDecoder:
    """Decodes each attribute and type on first use, and caches it."""

    def __init__(self, container: Container) -> None:
        self._container = container
        self._releases = tuple(possible_releases(container.producer))
        self._budget = Budget(
            min(MAX_TEXT_BYTES, _TEXT_OF_ANY_FILE + _TEXT_PER_FILE_BYTE * container.content.size),
            "the attributes and types stand for far more text than the file's size allows",
        )
        self._assembly = Assembly(container, self._budget)
        self._data = SharedData(container.content.size)
        self.type = cache(self._decode_type)
        self.attributes = cache(self._decode_attributes)
        self._value = cache(self._decode_value)
        self._scalar_tensor = cache(self._decode_scalar_tensor)
        self._layouts = cache(layouts)
        self._unread_properties: str | None = None

    @property
    def unread(self) -> str | None:
        """Names something that only another dialect can decode, which the graph therefore lacks."""
        return self._unread_properties or self._assembly.unread

    def _decode_attributes(
        self, name: OperationName, dictionary: Entry | None, properties: FileSpan | None
    ) -> Attributes:
        """Returns an operation's properties and other attributes together."""
        named = self._properties(name, properties) if properties else []
        attributes: dict[str, object] = {}
        for attribute, value in [*named, *(self._dictionary(dictionary) if dictionary else ())]:
            if attribute in attributes:
                raise damaged(f"the attribute {attribute[:80]!r} is given twice")
            set_attribute(attributes, attribute, value)
        return attributes

    def _parse(self, text: str, parse: Callable[[AttributeParser], _Parsed]) -> _Parsed:
        try:
            scanner = Scanner(Skeleton(Content(io.BytesIO(text.encode("latin-1", "replace")))))
            parsed = parse(AttributeParser(scanner, {}, self._data))
            if not scanner.at_end():
                raise scanner.expected("nothing more")
        except UnreadableError as error:
            # The error's line and column are in the generated text, so they are dropped.
            raise UnreadableError(f"in {text[:60]!r}, which the MLIR bytecode holds: {error}") from None
        return parsed

    def _decode_type(self, entry: Entry) -> Type:
        code, cursor = entry.open("a type")
        if code != TypeCode.TENSOR:
            return self._parse(self._assembly.type(entry), lambda parser: parser.types.type())
        # The element type is parsed once for all shapes, since it may have thousands of scales.
        shape, element = read_shape(cursor), cursor.one_of(self._container.types)
        cursor.expect_end()
        return self._scalar_tensor(element)._replace(shape=shape)

    def _decode_scalar_tensor(self, element: Entry) -> Type:
        return self._parse(f"tensor<{self._assembly.type(element)}>", lambda parser: parser.types.type())

    def _decode_value(self, entry: Entry) -> object:
        code, cursor = entry.open("an attribute")
        if code == AttributeCode.UNIT and cursor.at_end():
            return True
        if code not in (AttributeCode.DENSE, AttributeCode.DENSE_RESOURCE, AttributeCode.SPARSE):
            return self._parse(self._assembly.attribute(entry), AttributeParser.value)
        type = self.type(cursor.one_of(self._container.types))
        if code == AttributeCode.DENSE:
            constant = _dense(type, cursor.blob())
        elif code == AttributeCode.SPARSE:
            constant = self._sparse(type, cursor)
        else:
            blob, stride = cursor.one_of(self._container.resources), element_stride(type)
            constant = self._data.shared(Packed(type, blob, stride)) if blob and stride else Constant(type)
        cursor.expect_end()
        return constant

    def _sparse(self, type: Type, cursor: Cursor) -> Constant:
        indices, values = self._sparse_part(cursor), self._sparse_part(cursor)
        shape = indices.type.shape
        if indices.type.element != "i64" or not indices.is_readable or not shape or len(shape) > 2:
            raise damaged("a sparse constant's indices are not a table of integers")
        count, length = shape[0] or 0, (shape[-1] or 0) if len(shape) == 2 else 1
        self._budget.spend(TEXT_PER_ITEM * count * max(length, 1))
        return Sparse(type, index_rows(indices, count, length), values)

    def _sparse_part(self, cursor: Cursor) -> Constant:
        entry = cursor.one_of(self._container.attributes)
        is_dense = entry.open("a constant")[0] in (AttributeCode.DENSE, AttributeCode.DENSE_STRINGS)
        if not is_dense or not isinstance(part := self._value(entry), Constant):
            raise damaged("a part of a sparse constant is not dense")
        return part

    def _dictionary(self, entry: Entry) -> Iterator[tuple[str, object]]:
        code, cursor = entry.open("a dictionary")
        if code != AttributeCode.DICTIONARY:
            raise damaged("an operator's attributes are not a dictionary")
        for _ in range(cursor.count()):
            name = decoded(self._container.string(cursor.one_of(self._container.attributes)))
            self._budget.spend(TEXT_PER_ITEM + len(name))
            yield name, self._value(cursor.one_of(self._container.attributes))
        cursor.expect_end()

    def _properties(self, name: OperationName, span: FileSpan) -> _Named:
        cursor = Cursor(span, "a list of properties")
        if not name.is_registered:
            # A writer that does not know an operation keeps its properties as it found them, with their names.
            return list(self._dictionary(cursor.one_of(self._container.attributes)))
        if has_layouts(name.text) and not self._releases:
            raise self._container.refusal("stores properties by position, and its release of LLVM is not known here")
        numbers: list[int] = []
        # Only a known layout is sure to be made of numbers.
        while self._layouts(name.text, self._releases) and not cursor.at_end() and len(numbers) <= _MOST_PROPERTIES:
            numbers.append(cursor.unsigned())
        readings = {layout: self._reading(layout, numbers) for layout in self._layouts(name.text, self._releases)}
        fitting = [(layout, named) for layout, named in readings.items() if named is not None]
        if not has_layouts(name.text):
            if not fitting:
                self._unread_properties = f"the properties of {name.text[:80]}"
            return fitting[-1][1] if fitting else []
        # Layouts that differ in one name, as `value` and `values` do, mean the same, and the newest is used.
        if not fitting or len(set(fitting[0][0]) - set(fitting[-1][0])) > 1:
            reason = f"has the properties of {name.text[:80]} in a layout that is not known here, or is damaged"
            raise self._container.refusal(reason)
        return fitting[-1][1]

    def _reading(self, layout: Sequence[Property], numbers: Sequence[int]) -> _Named | None:
        """Pairs the properties with a layout's names. Returns None where their number or kinds do not fit it."""
        if len(layout) != len(numbers):
            return None
        named, table = [], self._container.attributes
        for property, number in zip(layout, numbers, strict=True):
            # An optional property is zero where absent, and otherwise has its lowest bit set.
            if property.name == "_" or (property.is_optional and not number):
                continue
            index, is_present = divmod(number, 2) if property.is_optional else (number, 1)
            if not is_present or index >= len(table) or not property.accepts(value := self._value(table[index])):
                return None
            named.append((property.name, value))
        return named


def _dense(type: Type, blob: FileSpan) -> Constant:
    """Returns a dense constant.

    MLIR keeps exactly the bytes of one element or of all, so any other length is damage.
    """
    constant = dense_constant(type, blob)
    if isinstance(constant, Packed) and constant.bytes_needed != blob.size:
        raise damaged(f"a constant of type {type} has {blob.size} bytes")
    return constant

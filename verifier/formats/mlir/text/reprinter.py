"""Prints operators for a file that is edited in place, reusing the file's own text wherever that serves."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from ....graph.constants import Constant, Packed, Sparse
from ....graph.model import Operator, Scalar, Value
from ....graph.types import Type, variable_type
from ...io.content import Content
from ...io.splices import Piece, Span, Splice, patched
from ...tosa.names import UniqueNames
from ..names import BUILTIN_MXINT8, ENUMERATIONS, mlir_element
from .alignment import Alignment, constants_in, same_types
from .layout import Layout, PartLayout, StatementLayout
from .limits import PRINTABLE_FOREIGN, TYPE_ATTRIBUTES, is_printable, type_changes
from .printer import Printer, dictionary, is_own_attribute
from .releases import NEWEST, PORTABLE, releases_of
from .resources import Resources
from .spelling import element_text, key_text, literal, literal_type, type_text

_PLAIN_ELEMENT = re.compile(rb"(tensor\s*<[\d?*x\s]*)[a-z]\w*(\s*[,>].*)", re.DOTALL)
_FIRST_CUSTOM_FORMS = 18
# From this release on, MUL's shift is no attribute. LLVM 20 leaves the input out where it is 0.
_FIRST_SHIFT_INPUT = 20
_OWN_SYNTAX = ("VARIABLE", "CONST", "YIELD")


class Reprinter(Printer):
    def __init__(
        self, content: Content, layout: Layout, part: PartLayout, alignment: Alignment, resources: Resources
    ) -> None:
        revision = alignment.revision
        releases = releases_of(part.text, revision.spelled_version, revision.original, revision.graph)
        # An upgraded file needs LLVM 22 or later, so one in an older release's spellings is printed anew.
        self.prints_all = revision.graph.version != revision.original.version and releases.last < PORTABLE
        super().__init__(PORTABLE if self.prints_all else releases.likeliest, resources.newline)
        self.has_properties = self.prints_all or "<{" in part.text
        # Later releases write the attributes of a custom form as `axis(1)`.
        self._has_dictionaries = releases.last <= PORTABLE
        self.content, self.layout, self.alignment, self.resources = content, layout, alignment, resources
        self._has_builtin_mxint8 = any(f"{before}{BUILTIN_MXINT8}>" in part.text for before in "<x")
        self._has_custom_forms = "= tosa." in part.text
        self._names = dict(alignment.names)
        self._unique = UniqueNames(re.findall(r"%fixed[\w$.-]*", part.text))

    def type(self, value: Value) -> str:
        return self._in_own_words(super().type(value))

    def _in_own_words(self, text: str) -> str:
        """Spells mxint8 as the file does.

        LLVM 24 has two types for mxint8, which do not mix. The numbers of the builtin one are not in quotes.
        """
        if not self._has_builtin_mxint8:
            return text
        return re.sub(r'"(0x\w\w)"', r"\1", text).replace(mlir_element("mxint8"), BUILTIN_MXINT8)

    def name(self, value: Value) -> str:
        if value not in self.alignment.defined:
            return value.name
        if value not in self._names:
            element = value.type.element if value.type else ""
            self._names[value] = self._unique.take("%fixed_" + re.sub(r"[^A-Za-z0-9]+", "_", element))
        return self._names[value]

    def define(self, values: Sequence[Value]) -> list[str]:
        counts = Counter(self.name(value).partition("#")[0] for value in values)
        return [name if count == 1 else f"{name}:{count}" for name, count in counts.items() if name.startswith("%")]

    def _source_of(self, operator: Operator) -> tuple[Operator, StatementLayout] | None:
        original = self.alignment.template(operator)
        return (original, self.layout.statements[original.position]) if original else None

    def location(self, subject: Operator | Value) -> list[Piece]:
        source = self._source_of(subject) if isinstance(subject, Operator) else None
        return [b" ", source[1].location] if source and source[1].location else []

    def operator(self, operator: Operator, indent: str) -> Iterator[Piece]:
        source = self._source_of(operator)
        if source and not operator.regions and not source[0].regions and self.can_patch(operator, *source):
            return iter(patched(source[1].whole, self.patches(operator, *source)))
        is_generic = source[1].is_generic if source else not self._has_custom_forms
        is_custom = not is_generic and not self.prints_all and self.release >= _FIRST_CUSTOM_FORMS
        if is_custom and (pieces := self._custom_form(operator)):
            return iter([*pieces, *self.location(operator)])
        return super().operator(operator, indent)

    def _custom_form(self, operator: Operator) -> list[Piece] | None:
        """Prints the custom form where every release that the file may be from has the same one."""
        attributes = operator.attributes
        if operator.is_foreign or operator.regions or self.foreign_attributes(operator):
            return None
        head = f"{self.results(operator)}{self.operator_name(operator)}"
        signature = f" : {self.signature(operator.operands, operator.results)}".encode()
        if operator.name == "VARIABLE":
            head, initial = f"{head} @{key_text(str(attributes.get('name')))}", attributes.get("initial_value")
            if not isinstance(initial, Constant):
                return [f"{head} : {type_text(variable_type(attributes))}".encode()]
            if literal_type(initial) == variable_type(attributes):
                return [f"{head} = ".encode(), *self.constant(initial, operator)]
        elif self.release == NEWEST and isinstance(values := attributes.get("values"), Constant):
            return [f"{head} values(".encode(), *self.constant(values, operator), b")", signature]
        elif not operator.name.startswith(_OWN_SYNTAX) and not constants_in(operator):
            entries = self.attributes(operator)
            has_bare_enumerator = self.release >= PORTABLE and not entries.keys().isdisjoint(ENUMERATIONS)
            if not entries or (self._has_dictionaries and not has_bare_enumerator):
                head = f"{head} {', '.join(map(self.name, operator.operands))}".rstrip()
                return [head.encode(), *dictionary(entries, " {", "}"), signature]
        return None

    def value(self, name: str, value: object, operator: Operator) -> list[Piece]:
        source = None if is_printable(name, value) or operator.name == "VARIABLE" else self._source_of(operator)
        # A value that the reader did not understand keeps its spelling.
        if source and source[0].attributes.get(name) == value and name in source[1].attributes:
            return [source[1].attributes[name].value]
        return super().value(name, value, operator)

    def own_attributes(self, operator: Operator) -> dict[str, object]:
        left_out = self._copied_names(operator)
        if operator.name == "MUL" and self.release >= _FIRST_SHIFT_INPUT and operator.attributes.get("shift") == 0:
            left_out.append("shift")
        return {name: value for name, value in operator.attributes.items() if name not in left_out}

    def foreign_attributes(self, operator: Operator) -> dict[str, list[Piece]]:
        source, entries = self._source_of(operator), dict[str, list[Piece]]()
        for name in self._copied_names(operator):
            assert source
            written = source[1].attributes
            # A record was flattened into one attribute for each field, and a unit attribute has no value.
            key = next((key for key in written if name == key or name.startswith(f"{key}.")), name)
            entries[key] = [written[key].value] if key in written else []
        return entries

    def _copied_names(self, operator: Operator) -> list[str]:
        """Returns the attributes that TOSA does not define, and that the operator has from its original."""
        original = self.alignment.template(operator)
        written = original.attributes if original else {}
        return [name for name in operator.attributes if name in written and not is_own_attribute(name)]

    def can_patch(self, operator: Operator, original: Operator, statement: StatementLayout) -> bool:
        """Says whether the original's text serves for an operator, with other names, types and values."""
        if operator.name != original.name or (self.prints_all and not operator.is_foreign):
            return False
        if len(operator.operands) != len(original.operands) or len(operator.results) != len(original.results):
            return False
        if not self.alignment.keep_names(operator.results, original.results) and not (
            len(operator.results) == len(statement.results) == 1
        ):
            return False
        if operator.attributes.keys() != original.attributes.keys():
            return False
        if not all(self._can_patch_value(name, operator, original, statement) for name in _changed(operator, original)):
            return False
        new, old = _values(operator), _values(original)
        if statement.is_guessed:
            return same_types(new, old) or operator.name not in PRINTABLE_FOREIGN
        # Some types are not written: a condition's in LLVM 19, and those in an alias of a function type.
        unwritten = len(old) - len(statement.types)
        return unwritten <= 0 or same_types(new[:unwritten], old[:unwritten])

    def _can_patch_value(self, name: str, operator: Operator, original: Operator, statement: StatementLayout) -> bool:
        """Says whether an attribute's value can be edited in place.

        Custom forms have spellings of their own for all but constants, types, typed numbers and `array<...>`.
        """
        value, written = operator.attributes[name], statement.attributes.get(name)
        if written is None or isinstance(value, Constant):
            return written is not None
        if isinstance(original.attributes[name], Scalar):
            return isinstance(value, Scalar | int | float)
        if name in TYPE_ATTRIBUTES:
            return isinstance(value, str) and operator.name != "VARIABLE"
        return type(value) is tuple and self._is_at(written.value.start, b"array")

    def patches(self, operator: Operator, original: Operator, statement: StatementLayout) -> Iterator[Splice]:
        if not self.alignment.keep_names(operator.results, original.results):
            yield Splice(*statement.results[0], [self.name(operator.results[0]).encode()])
        yield from self.use_patches(statement.operands, original.operands, operator.operands)
        if statement.is_guessed:
            yield from self._guessed_type_patches(operator, original, statement)
        else:
            yield from self.type_patches(statement.types, _values(original), _values(operator))
        for name in _changed(operator, original):
            yield Splice(*statement.attributes[name].value, self.value(name, operator.attributes[name], operator))

    def use_patches(self, spans: Sequence[Span], old: Sequence[Value], new: Sequence[Value]) -> Iterator[Splice]:
        names, written = [self.name(value) for value in new], [value.name for value in old]
        if len(spans) != len(old):
            # An unknown syntax has names of its own among the operands.
            renamed = dict(zip(written, names, strict=True))
            written = [self.content.read(*span).decode() for span in spans]
            names = [renamed.get(name, name) for name in written]
        for span, before, after in zip(spans, written, names, strict=True):
            if before != after:
                yield Splice(*span, [after.encode()])

    def type_patches(self, spans: Sequence[Span], old: Sequence[Value], new: Sequence[Value]) -> Iterator[Splice]:
        """Matches spans to values from the end, since a condition's type may be left out."""
        for span, before, after in zip(reversed(spans), reversed(old), reversed(new), strict=False):
            if after.type and before.type != after.type:
                yield Splice(*span, [self._respelled(after.type, span, before.type)])

    def _guessed_type_patches(
        self, operator: Operator, original: Operator, statement: StatementLayout
    ) -> Iterator[Splice]:
        """Replaces a type wherever an unknown syntax spells it, if all its values change alike."""
        changes = type_changes(original, operator)
        assert changes is not None, f"the types of {operator.name} cannot be changed, since its syntax is not known"
        if not changes:
            return
        text = self.content.read(*statement.whole).decode("latin-1")
        start = statement.whole.start
        for match in re.finditer("|".join(map(re.escape, changes)), text):
            yield Splice(start + match.start(), start + match.end(), [changes[match[0]].encode()])

    def _respelled(self, type: Type, span: Span, written: Type | None) -> bytes:
        """Keeps the file's spacing and the alias of an encoding, where only the element type changes."""
        is_like = written and written._replace(element=type.element) == type
        if is_like and (plain := _PLAIN_ELEMENT.fullmatch(self.content.read(*span))):
            return plain[1] + self._in_own_words(element_text(type.element)).encode() + plain[2]
        return self._in_own_words(type_text(type)).encode()

    def constant(self, constant: Constant, operator: Operator) -> list[Piece]:
        original, name = self.alignment.holders.get(id(constant)) or (self.alignment.template(operator), "")
        held = constants_in(original) if original else []
        name, written = next(((key, old) for key, old in held if name in ("", key)), ("", None))
        layout = self.layout.statements[original.position].attributes.get(name) if original else None
        type = literal_type(constant)
        if layout and written and _has_same_numbers(written, constant):
            if written.type == constant.type:
                return [layout.value]
            if layout.types and not type.element.startswith("bs"):
                span = layout.types[0]
                return patched(layout.value, [Splice(*span, [self._respelled(type, span, written.type)])])
        resource = self.resources.name_for(constant) if constant.is_readable else None
        if resource or constant.__class__ is Constant:
            return [f"dense_resource<{key_text(resource or '__elided__')}> : {type_text(type)}".encode()]
        if not constant.is_readable:
            return super().constant(constant, operator)
        if type.element == "mxint8":
            return [(self._in_own_words(piece.decode()).encode() for piece in literal(constant))]
        was_hex = layout is not None and self._is_at(layout.value.start, b'dense<"')
        return [literal(constant, as_hex=was_hex or (isinstance(constant, Packed) and type.element != "index"))]

    def _is_at(self, offset: int, text: bytes) -> bool:
        return self.content.read(offset, offset + len(text)) == text


def _values(operator: Operator) -> list[Value]:
    return [*operator.operands, *operator.results]


def _changed(operator: Operator, original: Operator) -> Iterator[str]:
    """Yields the attributes whose values differ. Their `repr` tells -0 from 0."""
    for name, value in operator.attributes.items():
        written = original.attributes[name]
        if value is not written and (isinstance(value, Constant) or repr(value) != repr(written)):
            yield name


def _has_same_numbers(written: Constant, constant: Constant) -> bool:
    """Says whether a constant is the written one, or a copy that differs only in its shape, sign or quantised type."""
    if written.type.element.removeprefix("u") != constant.type.element.removeprefix("u"):
        return False
    if isinstance(written, Sparse) and isinstance(constant, Sparse):
        return written.indices == constant.indices and _has_same_numbers(written.values, constant.values)
    if isinstance(written, Packed) and isinstance(constant, Packed):
        return (written.blob, written.stride, written.type.size) == (constant.blob, constant.stride, constant.type.size)
    fields = set(type(written).__slots__) - {"type", "memo"}
    return type(written) is type(constant) and all(getattr(written, name) is getattr(constant, name) for name in fields)

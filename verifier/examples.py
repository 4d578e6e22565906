"""Turns the examples in rule files into MLIR graphs.

An operator's `example` gives a type for each input and output, and a value for each attribute. `2x3x_` takes its
element type from the first type row that fits, and `= 1` after it makes the input a constant. If a version has that
input as an attribute, the same text gives the attribute's value.

A check's `passes` and `fails` give only what differs from the operator's example, and may choose a row by its type
variables. Each may be a list of examples. A pair of strings is an `[old, new]` edit of the first passing example, and
an item of a list may go on with more pairs. The example of a general rule names its operator with `op`, and may name a
version with `spec`.

`spelled` is the operator's name in MLIR. `written_as` gives MLIR's type for an attribute where it is not the usual one:
an element type, `string`, or the name of a record's type.
"""

from __future__ import annotations

import os
import re
from typing import Any, NamedTuple

from .formats.mlir.names import mlir_operator
from .formats.mlir.text.spelling import element_text
from .graph import dtypes
from .rulebook import catalog
from .rulebook.documents import load
from .rulebook.rules import Rule
from .rulebook.signature import INTEGERS, SHAPE, Argument, Attribute, OperatorRule
from .rulebook.specification import specification
from .rulebook.tables import Table
from .rulebook.target import Target, shipped_operator

_FLAGS_LINE = re.compile(r"// flags: (.*)\n")
_NAN_LITERALS = {"f32": "0x7FC00000", "f16": "0x7E00", "bf16": "0x7FC0"}


class Example(NamedTuple):
    graph: str
    flags: str = ""
    """The options to check it with, beside the target that the rule was loaded for."""
    profile: Table | None = None
    """The keys of a profile that extends `main`, where the example needs one."""

    @property
    def is_static(self) -> bool:
        """Whether the graph gives every rank and size."""
        return not any(mark in self.graph for mark in ("?", "<*", '"shape": [-1]'))


def examples(rule: Rule, target: Target) -> tuple[Example | None, Example | None]:
    """Returns the first passing example and the first failing one."""
    passing, failing = _spelled_out(rule, *_own_examples(rule.definition), target)
    return (passing[0], failing[0]) if failing else (None, None)


def all_examples(rule: Rule, target: Target) -> tuple[list[Example], list[Example]]:
    """Returns every passing example and every failing one, with those in the rule's `more_examples`."""
    passes, fails = _own_examples(rule.definition)
    more = _more_examples(rule.definition)
    return _spelled_out(rule, passes + more.items_of("passes"), fails + more.items_of("fails"), target)


def _own_examples(check: Table) -> tuple[list[Any], list[Any]]:
    fails = check.items_of("fails")
    return check.items_of("passes"), [fails] if _is_edit(fails) else fails


def _more_examples(check: Table) -> Table:
    """Reads a check's entry in its `more_examples`. A file that amends the check's examples replaces these too."""
    path = check.where("more_examples").path
    if "more_examples" not in check or any(check.where(key).path != path for key in check.keys() & {"passes", "fails"}):
        return Table()
    by_id = load(os.path.join(os.path.dirname(path), check["more_examples"]), "examples").table("examples")
    if check["id"] not in by_id:
        raise check.error("more_examples", f"{check['more_examples']} has no examples for `{check['id']}`")
    return by_id.table(check["id"])


def _spelled_out(
    rule: Rule, passes: list[Any], fails: list[Any], target: Target
) -> tuple[list[Example], list[Example]]:
    defaults = catalog.example_defaults(rule)
    if not fails:
        return [], []
    operator = rule.operator or (fails[0].get("op") if isinstance(fails[0], Table) else None)
    flags = defaults.get("flags", "")
    usual = defaults.get("example", Table() if operator else "2x3xf32")
    first = _example(passes[0] if passes else usual, operator, flags, target)

    def spelled_out(written: Any) -> Example:
        return _replaced(first, *written) if isinstance(written, list) else _example(written, operator, flags, target)

    return [first, *map(spelled_out, passes[1:])], [*map(spelled_out, fails)]


def fix_example(written: Any, rule: OperatorRule, target: Target) -> Example:
    """Returns one of the examples that a fix gives for itself."""
    if isinstance(written, Table) and not written.keys() & {"op", "spec", "replace"}:
        return operator_example(rule, written)
    return _example(written, rule.name, "", target)


def _is_edit(written: Any) -> bool:
    return isinstance(written, list) and len(written) == 2 and all(isinstance(text, str) for text in written)


def _example(written: Any, operator: str | None, flags: str, target: Target) -> Example:
    if isinstance(written, str):
        return _from_text(written) if "\n" in written else Example(_passing_on(written), flags)
    name = written.get("op", operator)
    spec = specification(str(written["spec"])) if "spec" in written else None
    rule = name and (shipped_operator(spec, name) if spec else target.operator(name))
    if not rule:
        return Example(_passing_on(written["type"]), written.get("flags", flags))
    example = operator_example(rule, written)
    if spec:
        example = example._replace(flags=f"--spec {spec.version} {example.flags}".strip())
    return _replaced(example, *written["replace"]) if "replace" in written else example


def _from_text(text: str) -> Example:
    flags = _FLAGS_LINE.match(text)
    return Example(text[flags.end() :], flags[1]) if flags else Example(text)


def _replaced(example: Example, *edits: str) -> Example:
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        example = example._replace(graph=example.graph.replace(old, new), flags=example.flags.replace(old, new))
    return example


def _passing_on(sizes_and_element: str) -> str:
    type = f"tensor<{sizes_and_element}>"
    body = f"  %y = tosa.identity %x : ({type}) -> {type}\n  return %y : {type}\n"
    return f"func.func @main(%x: {type}) -> {type} {{\n{body}}}\n"


def operator_example(rule: OperatorRule, changes: Table | None = None) -> Example:
    """Returns a graph of this one operator."""
    written = rule.definition.get("example", Table())
    if isinstance(written, str):
        return _from_text(written)
    written = written.overlaid(changes or Table())
    return Example(_Writer(rule, written).function(), written.get("flags", ""), written.get("profile"))


def _literal(written: object, element: str) -> str:
    text = str(written)
    if element == "bool":
        return re.sub(r"\b[01]\b", lambda bit: "true" if bit[0] == "1" else "false", text.lower())
    if not dtypes.is_float(dtypes.unscaled(element)):
        return text
    return re.sub(r"(?<![\w.])\d+(?![\w.])", r"\g<0>.0", text).replace("nan", _NAN_LITERALS.get(element, "nan"))


class _Writer:
    def __init__(self, rule: OperatorRule, written: Table) -> None:
        self._rule = rule
        self._written = written
        self._written_as = written.table("written_as")
        self._parameters: list[str] = []
        self._lines: list[str] = []
        self._elements = {variable: written[variable] for variable in rule.variables if variable in written}
        rows = [row for row in rule.rows if row.admits(self._elements)] or rule.rows[:1]
        for variable in rule.variables:
            first = rows[0].choices[variable][0] if rows and variable in rows[0].choices else "f32"
            self._elements.setdefault(variable, self._elements.get(first, first))
        self._elements[INTEGERS] = "i32"

    def function(self) -> str:
        rule = self._rule
        inputs = [self._input(*item) for argument in rule.inputs for item in self._items(argument)]
        outputs = [(name, self._type(*rest)) for argument in rule.outputs for name, *rest in self._items(argument)]
        attributes = ", ".join(self._attributes())
        self._lines.append(
            f"{_names(outputs)}{' = ' if outputs else ''}"
            f'"{mlir_operator(self._written.get("spelled", rule.name))}"({_names(inputs)})'
            f"{' <{' + attributes + '}>' if attributes else ''} : ({_types(inputs)}) -> {_result_types(outputs)}"
        )
        results = [(name, type) for name, type in outputs if type.startswith("tensor")]
        self._lines.append(f"return {_names(results)} : {_types(results)}" if results else "return")
        head = f"func.func @main({', '.join(self._parameters)}){' -> ' + _result_types(results) if results else ''} {{"
        return "\n  ".join([head, *self._lines]) + "\n}\n"

    def _items(self, argument: Argument) -> list[tuple[str, str, str | None]]:
        written = self._written.get(argument.name, [])
        if argument.element == SHAPE and not argument.is_list and written and isinstance(written, list):
            written = f"{SHAPE} = {written}"
        if isinstance(written, str) and " of " in written:
            count, item = written.split(" of ")
            written = [item] * int(count)
        if isinstance(written, list):
            return [(f"%{argument.name}_{i}", item, argument.element) for i, item in enumerate(written)]
        return [(f"%{argument.name}", written, argument.element)]

    def _element(self, written: str, declared: str | None) -> str:
        element = re.sub(r"^([0-9?*]+x)*", "", written)
        return str(self._elements.get(declared or "", declared)) if element == "_" else element

    def _type(self, written: Any, declared: str | None) -> str:
        if written.startswith(f"{SHAPE}<"):
            return f"!tosa.{written}"
        sizes = re.match(r"([0-9?*]+x)*", written)
        return f"tensor<{sizes[0] if sizes else ''}{element_text(self._element(written, declared))}>"

    def _dense(self, written: str, declared: str | None) -> tuple[str, str]:
        type_text, _, literal = written.partition(" = ")
        type = self._type(type_text, declared)
        return f"dense<{_literal(literal, self._element(type_text, declared))}> : {type}", type

    def _input(self, name: str, written: str, declared: str | None) -> tuple[str, str]:
        values = self._constant_attribute()
        if written.startswith(f"{SHAPE} = "):
            sizes = written.partition(" = ")[2]
            length = len(re.findall(r"\d+", sizes))
            type, literal = f"!tosa.shape<{length}>", f"dense<{sizes if length else ''}> : tensor<{length}xindex>"
            self._lines.append(f'{name} = "tosa.const_shape"() <{{{values} = {literal}}}> : () -> {type}')
        elif " = " in written:
            literal, type = self._dense(written, declared)
            self._lines.append(f'{name} = "tosa.const"() <{{{values} = {literal}}}> : () -> {type}')
        else:
            type = self._type(written, declared)
            self._parameters.append(f"{name}: {type}")
        return name, type

    def _constant_attribute(self) -> str:
        constant = shipped_operator(self._rule.specification, "CONST")
        assert constant
        return constant.attributes[0].spellings[0]

    def _attributes(self) -> list[str]:
        entries, records = [], dict[str, list[Attribute]]()
        for attribute in self._rule.attributes:
            follows_row = attribute.kind == "type" and not attribute.is_optional
            written = self._written.get(attribute.name, "_" if follows_row else None)
            record, _, name = attribute.spellings[0].rpartition(".")
            if record:
                records.setdefault(record, []).append(attribute)
            elif written is not None:
                entries.append(f"{name} = {self._attribute(attribute, written)}")
        given = [name for name, fields in records.items() if any(field.name in self._written for field in fields)]
        return entries + [f"{name} = {self._record(name, records[name])}" for name in given]

    def _record(self, name: str, fields: list[Attribute]) -> str:
        """Writes a record attribute with all its fields, as MLIR requires."""
        values = {
            field.spellings[0].rpartition(".")[2]: self._written.get(field.name, field.default) for field in fields
        }
        return f"#tosa.{self._written_as[name]}<{', '.join(f'{key} = {_numbers(values[key])}' for key in values)}>"

    def _attribute(self, attribute: Attribute, written: Any) -> str:
        kind, written_as = attribute.kind, self._written_as.get(attribute.name)
        if kind in ("string", "bytes") or written_as == "string":
            return f'"{written}"'
        if kind in ("ints", "sizes") or isinstance(written, list):
            items = _numbers(written).strip("[]")
            return f"array<{written_as or 'i64'}{': ' + items if items else ''}>"
        if attribute.enumerators:
            return f"#tosa.{kind}<{written}>"
        if kind == "constant":
            return self._dense(written, attribute.element)[0]
        if " : " in str(written):
            return str(written)
        if kind == "bool":
            return str(written).lower()
        element = written_as or self._element("_", attribute.element or "i32")
        if kind == "type":
            return element_text(element if written == "_" else str(written))
        return f"{_literal(_numbers(written), element)} : {element_text(element)}"


def _numbers(written: object) -> str:
    """Returns a constant input's numbers, without the type that stands before them."""
    return str(written).rpartition(" = ")[2]


def _names(values: list[tuple[str, str]]) -> str:
    return ", ".join(name for name, _ in values)


def _types(values: list[tuple[str, str]]) -> str:
    return ", ".join(type for _, type in values)


def _result_types(values: list[tuple[str, str]]) -> str:
    return _types(values) if len(values) == 1 else f"({_types(values)})"

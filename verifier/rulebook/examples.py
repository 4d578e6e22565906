"""Spells out the examples in rule files as graphs.

An operator's `example` gives a type for each input and output, and a value for each attribute. `2x3x_` takes its
element type from the first type row that fits; `= 1` after it makes the input a constant. A rule's `passes` and `fails`
give only what differs, and may choose a row by its type variables.
"""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from ..graph import numbers
from . import catalog
from .documents import Table
from .operators import SHAPE, Argument, Attribute, OperatorRule
from .rules import Rule
from .target import Target

_FLAGS_LINE = re.compile(r"// flags: (.*)\n")
_MLIR_ELEMENTS = {
    "bool": "i1",
    "fp8e4m3": "f8E4M3FN",
    "fp8e5m2": "f8E5M2",
    "fp8ue8m0": "f8E8M0FNU",
    "fp6e2m3": "f6E2M3FN",
    "fp6e3m2": "f6E3M2FN",
    "fp4e2m1": "f4E2M1FN",
    "mxint8": "!tosa.mxint8",
}
_NAN_LITERALS = {"f32": "0x7FC00000", "f16": "0x7E00", "bf16": "0x7FC0"}


class Example(NamedTuple):
    graph: str
    flags: str = ""
    """The options to check it with, beside the target that the rule was loaded for."""
    profile: Table | None = None
    """The keys of a profile that extends `main`, where the example needs one."""


def examples(rule: Rule, target: Target) -> tuple[Example | None, Example | None]:
    """The passing and the failing example."""
    defaults = catalog.example_defaults(rule)
    passes, fails = rule.definition.get("passes", defaults.get("example")), rule.definition.get("fails")
    operator = rule.operator or (fails.get("op") if isinstance(fails, Table) else None)
    if passes is None:
        passes = Table() if operator else "2x3xf32"
    if fails is None:
        return None, None
    passing = _example(passes, operator, defaults.get("flags", ""), target)
    if isinstance(fails, list):
        return passing, _replaced(passing, *fails)
    return passing, _example(fails, operator, defaults.get("flags", ""), target)


def _example(written: Any, operator: str | None, flags: str, target: Target) -> Example:
    if isinstance(written, str):
        return _from_text(written) if "\n" in written else Example(_passing_on(written), flags)
    name = written.get("op", operator)
    rule = name and target.operator(name)
    if not rule:
        return Example(_passing_on(written["type"]), written.get("flags", flags))
    example = operator_example(rule, written)
    return _replaced(example, *written["replace"]) if "replace" in written else example


def _from_text(text: str) -> Example:
    flags = _FLAGS_LINE.match(text)
    return Example(text[flags.end() :], flags[1]) if flags else Example(text)


def _replaced(example: Example, old: str, new: str) -> Example:
    return example._replace(graph=example.graph.replace(old, new), flags=example.flags.replace(old, new))


def _passing_on(sizes_and_element: str) -> str:
    type = f"tensor<{sizes_and_element}>"
    body = f"  %y = tosa.identity %x : ({type}) -> {type}\n  return %y : {type}\n"
    return f"func.func @main(%x: {type}) -> {type} {{\n{body}}}\n"


def operator_example(rule: OperatorRule, changes: Table | None = None) -> Example:
    """A graph of this one operator."""
    written = rule.definition.get("example", Table())
    if isinstance(written, str):
        return _from_text(written)
    written = written.overlaid(changes or Table())
    return Example(_Writer(rule, written).function(), written.get("flags", ""), written.get("profile"))


def _mlir_element(element: str) -> str:
    if element != numbers.unscaled(element):
        block, scale, value = element.removeprefix("bs").split("_")
        return f"!tosa.block_scaled<BLOCK_SHAPE_{block}:{_mlir_element(scale)}:{_mlir_element(value)}>"
    return _MLIR_ELEMENTS.get(element, element)


def _literal(written: object, element: str) -> str:
    text = str(written)
    if element == "bool":
        return re.sub(r"\b[01]\b", lambda bit: "true" if bit[0] == "1" else "false", text.lower())
    if not numbers.is_float(numbers.unscaled(element)):
        return text
    return re.sub(r"(?<![\w.])\d+(?![\w.])", r"\g<0>.0", text).replace("nan", _NAN_LITERALS.get(element, "nan"))


class _Writer:
    def __init__(self, rule: OperatorRule, written: Table) -> None:
        self._rule = rule
        self._written = written
        self._parameters: list[str] = []
        self._lines: list[str] = []
        self._elements = {variable: written[variable] for variable in rule.variables if variable in written}
        rows = [row for row in rule.rows if row.admits(self._elements)] or rule.rows[:1]
        for variable in rule.variables:
            first = rows[0].choices[variable][0] if rows and variable in rows[0].choices else "f32"
            self._elements.setdefault(variable, self._elements.get(first, first))

    def function(self) -> str:
        rule = self._rule
        inputs = [self._input(*item) for argument in rule.inputs for item in self._items(argument)]
        outputs = [(name, self._type(*rest)) for argument in rule.outputs for name, *rest in self._items(argument)]
        attributes = ", ".join(self._attributes())
        self._lines.append(
            f"{_names(outputs)}{' = ' if outputs else ''}"
            f'"tosa.{self._written.get("spelled", rule.name.lower())}"({_names(inputs)})'
            f"{' <{' + attributes + '}>' if attributes else ''} : ({_types(inputs)}) -> {_result_types(outputs)}"
        )
        results = [(name, type) for name, type in outputs if type.startswith("tensor")]
        self._lines.append(f"return {_names(results)} : {_types(results)}" if results else "return")
        head = f"func.func @main({', '.join(self._parameters)}){' -> ' + _result_types(results) if results else ''} {{"
        return "\n  ".join([head, *self._lines]) + "\n}\n"

    def _items(self, argument: Argument) -> list[tuple[str, str, str | None]]:
        written = self._written.get(argument.name, [])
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
        return f"tensor<{sizes[0] if sizes else ''}{_mlir_element(self._element(written, declared))}>"

    def _dense(self, written: str, declared: str | None) -> tuple[str, str]:
        type_text, _, literal = written.partition(" = ")
        type = self._type(type_text, declared)
        return f"dense<{_literal(literal, self._element(type_text, declared))}> : {type}", type

    def _input(self, name: str, written: str, declared: str | None) -> tuple[str, str]:
        if written.startswith(f"{SHAPE} = "):
            sizes = written.partition(" = ")[2]
            length = len(re.findall(r"\d+", sizes))
            type, literal = f"!tosa.shape<{length}>", f"dense<{sizes if length else ''}> : tensor<{length}xindex>"
            self._lines.append(f'{name} = "tosa.const_shape"() <{{values = {literal}}}> : () -> {type}')
        elif " = " in written:
            literal, type = self._dense(written, declared)
            spelled = self._rule.specification.layers("operators", "CONST")[-1]["attributes"]["values"]
            self._lines.append(
                f'{name} = "tosa.const"() <{{{spelled.get("spelled", "values")} = {literal}}}> : () -> {type}'
            )
        else:
            type = self._type(written, declared)
            self._parameters.append(f"{name}: {type}")
        return name, type

    def _attributes(self) -> list[str]:
        plain, records = [], dict[str, list[str]]()
        for attribute in self._rule.attributes:
            written = self._written.get(attribute.name, "_" if attribute.kind == "type" else None)
            record, _, field = attribute.spellings[0].rpartition(".")
            if written is not None and record:
                records.setdefault(record, []).append(f"{field} = {written}")
            elif written is not None:
                plain.append(f"{field} = {self._attribute(attribute, written)}")
        record_names = self._written.table("records")
        return plain + [f"{name} = #tosa.{record_names[name]}<{', '.join(items)}>" for name, items in records.items()]

    def _attribute(self, attribute: Attribute, written: Any) -> str:
        kind = attribute.kind
        if isinstance(written, list):
            items = f": {', '.join(map(str, written))}" if written else ""
            return f"array<{'i32' if attribute.name == 'perms' else 'i64'}{items}>"
        if attribute.enumerators:
            return f"#tosa.{kind}<{written}>"
        if kind == "constant":
            return self._dense(written, attribute.element)[0]
        if " : " in str(written):
            return str(written)
        element = self._element("_", attribute.element or "i32")
        spellings = {
            "type": _mlir_element(element if written == "_" else str(written)),
            "bool": str(written).lower(),
            "string": f'"{written}"',
            "bytes": f'"{written}"',
        }
        return spellings.get(kind) or f"{_literal(written, element)} : {_mlir_element(element)}"


def _names(values: list[tuple[str, str]]) -> str:
    return ", ".join(name for name, _ in values)


def _types(values: list[tuple[str, str]]) -> str:
    return ", ".join(type for _, type in values)


def _result_types(values: list[tuple[str, str]]) -> str:
    return _types(values) if len(values) == 1 else f"({_types(values)})"

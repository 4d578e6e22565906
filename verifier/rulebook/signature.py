"""Compiles an operator's definition into its signature, type rows, limits and checks."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from operator import itemgetter
from typing import Any, NamedTuple

from ..graph.dtypes import width
from ..words import nearest
from .definitions import compile_definitions, with_fields_spelled_out
from .language.expressions import Expression
from .language.kinds import BUILT_IN, ELEMENT, GRAPH, NUMBER, TENSOR, TEXT, Kind
from .language.names import Names
from .needs import IMPOSSIBLE, Need, either
from .rules import Check, compile_checks, compile_limits
from .specification import Specification, type_set, type_sets
from .tables import Table

SHAPE = "shape"
INTEGERS = "integers"
"""A tensor of i32 or i64 that stands for a list of integers, such as a permutation."""
ANY = "any"
"""A tensor, or a value of another dialect's type such as a scalar."""
ABSENT = "none"
"""In a type row, the type of optional arguments that are left out."""
CUSTOM_NAME = "operator_name"
"""The attribute that holds a CUSTOM operator's own name."""
VARIABLE_TRAITS = ("declares-variable", "reads-variable", "writes-variable")
_PLAIN_ATTRIBUTE_KINDS = {
    "int": NUMBER,
    "ints": NUMBER.listed(),
    "sizes": NUMBER.listed(),
    "bool": NUMBER,
    "number": NUMBER,
    "string": TEXT,
    "bytes": TEXT,
    "text": TEXT,
    "type": ELEMENT,
    "constant": TENSOR,
}


def is_variable(element: str) -> bool:
    return element.endswith("_t") or element[0].isupper()


class Argument(NamedTuple):
    """An input or an output."""

    name: str
    element: str | None
    """A type variable, an element type, SHAPE, INTEGERS, ANY, or None for any tensor."""
    shape: str | tuple[str | int, ...] | None
    """A name for the whole shape, or a name or size for each dimension."""
    min_rank: int
    is_list: bool
    is_optional: bool
    literal_unless: Need | None
    """None unless the argument must be a compile-time constant; then, the features that lift that demand.

    On an output, any value but None says that the operator gives such a constant.
    """
    value_names: tuple[str, ...]


def match_arguments(arguments: Sequence[Argument], count: int) -> list[tuple[Argument, range]] | None:
    """Returns the operands or results that each argument takes, out of `count`; None if the count is wrong."""
    matched, start = [], 0
    for argument in arguments:
        taken = count - len(arguments) + 1 if argument.is_list or argument.is_optional else 1
        if taken < 0 or (taken > 1 and not argument.is_list):
            return None
        matched.append((argument, range(start, start + taken)))
        start += taken
    return matched if start == count else None


class Attribute(NamedTuple):
    name: str
    spellings: tuple[str, ...]
    kind: str
    element: str | None
    value_names: tuple[str, ...]
    enumerators: Mapping[str, Need] | None
    default: Any
    is_optional: bool

    @property
    def is_required(self) -> bool:
        return self.default is None and not self.is_optional


class Row(NamedTuple):
    choices: Mapping[str, tuple[str, ...]]
    """For each type variable, its element types; or another variable that it must equal."""
    need: Need

    def admits(self, elements: Mapping[str, str]) -> bool:
        """Says whether the row has these types. A variable that `elements` lacks may be any of its choices."""
        return all(
            elements[variable] in choices
            or any(
                elements[variable] in ((elements[other],) if other in elements else self.choices.get(other, ()))
                for other in choices
            )
            for variable, choices in self.choices.items()
            if variable in elements
        )


class OperatorRule:
    """The compiled signature, type rows and checks of one operator. `names` holds the profiles' constants."""

    def __init__(self, name: str, definition: Table, specification: Specification, names: Names | None = None) -> None:
        self.name = name
        self.definition = definition
        self.specification = specification
        self.traits = frozenset(definition.get("traits", ()))
        self.graphs: tuple[str, ...] = tuple(definition.get("graphs", ()))
        self.need = specification.parse_need(definition.get("needs"), definition.where("needs"))
        self.inputs, self.outputs = self._arguments("inputs"), self._arguments("outputs")
        self.attributes = tuple(self._attribute(name) for name in definition.table("attributes"))
        self.attribute_spellings = frozenset(name for each in self.attributes for name in each.spellings)
        self.makes_literal = any(output.literal_unless is not None for output in self.outputs)
        self.arguments: list[Argument | Attribute] = [*self.inputs, *self.outputs, *self.attributes]
        self.variables = tuple(dict.fromkeys(a.element for a in self.arguments if a.element and is_variable(a.element)))
        self.rows = tuple(self._row(row) for row in definition["types"])
        self.optional_variables = {name for row in self.rows for name in row.choices if ABSENT in row.choices[name]}

        names = self.names = names or Names()
        bound = self.kinds = self._bound_names()
        for bound_name, kind in bound.items():
            names.define(bound_name, 0, itemgetter(bound_name), kind)
        self.definitions = compile_definitions(definition.table("let"), definition.table("parameters"), names, bound)
        self.limits = compile_limits(definition.table("limits"), names, specification.limit_names)
        checks = [with_fields_spelled_out(check, definition) for check in definition["checks"]]
        self.checks: tuple[Check, ...] = compile_checks(checks, names, specification.features, name)
        self.computes, self.range = self._formula("computes"), self._formula("range")
        self.multiplications = self._formula("multiplications")

    def _formula(self, key: str) -> Expression | None:
        definition = self.definition
        return Expression(definition[key], self.names, definition.where(key)) if key in definition else None

    def declared_fixes(self) -> Iterator[tuple[tuple[str, ...], Table]]:
        """Yields each fix as written, with the ids of the rules that it is for: those of the checks, then the rest."""
        for check in self.checks:
            yield from (((check.rule.id,), fix) for fix in check.rule.definition.items_of("fix"))
        for fix in self.definition.table("fixes").values():
            yield tuple(name if "/" in name else f"{self.name.lower()}/{name}" for name in fix.items_of("for")), fix

    @cached_property
    def fixable_rules(self) -> frozenset[str | None]:
        """The ids of the rules that the operator has a fix for. None stands for a fix that needs no finding."""
        return frozenset(rule_id for ids, _ in self.declared_fixes() for rule_id in ids or [None])

    def need_of(self, elements: Mapping[str, str]) -> Need:
        """Returns the features that these element types need, or IMPOSSIBLE if no type row has them."""
        return _need_of(self, *elements.items())

    def _arguments(self, key: str) -> tuple[Argument, ...]:
        table = self.definition.table(key)
        arguments = tuple(self._argument(name, entry) for name, entry in table.items())
        if sum(argument.is_list or argument.is_optional for argument in arguments) > 1:
            raise self.definition.error(key, f"only one of the {key} can be a list or optional")
        return arguments

    def _argument(self, name: str, entry: Table) -> Argument:
        constant, shape = entry.get("constant"), entry.get("shape")
        literal_unless = None if constant is None else IMPOSSIBLE
        if constant and constant.startswith("unless "):
            literal_unless = self.specification.parse_need(constant.removeprefix("unless "), entry.where("constant"))
        value_names = tuple(entry.get("values", ()))
        if value_names:
            shape = [len(value_names)]
        return Argument(
            name,
            element=self._element(entry),
            shape=tuple(shape) if isinstance(shape, list) else shape,
            min_rank=entry.get("min_rank", 0),
            is_list=entry.get("list", False),
            is_optional=entry.get("optional", False),
            literal_unless=literal_unless,
            value_names=value_names,
        )

    def _element(self, entry: Table) -> str | None:
        element: str | None = entry.get("type")
        if element and element not in (SHAPE, INTEGERS, ANY) and not is_variable(element) and width(element) is None:
            raise entry.error("type", f"unknown type `{element}`{nearest(element, self.specification.elements)}")
        return element

    def _attribute(self, name: str) -> Attribute:
        attributes = self.definition.table("attributes")
        entry = attributes[name]
        if not isinstance(entry, Table):
            short, entry = entry, Table(attributes.where(name))
            entry.update({"kind": "ints", "values": short} if isinstance(short, list) else {"kind": short})
        kind = entry["kind"]
        enumerators = self.specification.enum(kind)
        if enumerators is None and kind not in _PLAIN_ATTRIBUTE_KINDS:
            raise entry.error("kind", f"unknown kind of attribute `{kind}`{nearest(kind, _PLAIN_ATTRIBUTE_KINDS)}")
        default = entry.get("default")
        return Attribute(
            name,
            spellings=tuple(entry.items_of("spelled")) or (name,),
            kind=kind,
            element=self._element(entry),
            value_names=tuple(entry.get("values", ())),
            enumerators=enumerators,
            default=tuple(default) if isinstance(default, list) else default,
            is_optional=entry.get("optional", False),
        )

    def _row(self, row: Table) -> Row:
        choices = {}
        for variable in row.keys() - {"needs"}:
            if variable not in self.variables:
                raise row.error(variable, f"no argument has the type `{variable}`{nearest(variable, self.variables)}")
            if not row.items_of(variable):
                raise row.error(variable, f"a row needs at least one type for `{variable}`")
            choices[variable] = tuple(e for name in row.items_of(variable) for e in self._members(row, variable, name))
        return Row(choices, self.specification.parse_need(row.get("needs"), row.where("needs")))

    def _members(self, row: Table, variable: str, name: str) -> tuple[str, ...]:
        members = (name,) if name in (*self.variables, ABSENT) or width(name) else type_set(name)
        if members is None:
            known = [*self.specification.elements, *type_sets()]
            raise row.error(variable, f"unknown type `{name}`{nearest(name, known)}")
        return members

    def _bound_names(self) -> dict[str, Kind]:
        """Returns the names that the signature binds, with their kinds, and refuses a name that has two roles.

        Several arguments may share a size or a type variable.
        """
        built_in = ("op", "inputs", "outputs", "features", *self.specification.limit_names)
        named = [(name, "built in", BUILT_IN.get(name, NUMBER)) for name in built_in]
        named += [(name, "a type variable", ELEMENT) for name in self.variables]
        named += [(name, "a graph", GRAPH) for name in self.graphs]
        for each in self.arguments:
            named += [(name, "an item of a list", NUMBER) for name in each.value_names]
            if isinstance(each, Attribute):
                named.append((each.name, "an attribute", _PLAIN_ATTRIBUTE_KINDS.get(each.kind) or Kind(each.kind)))
                continue
            named.append((each.name, "a tensor", TENSOR.listed() if each.is_list else TENSOR))
            if isinstance(each.shape, str):
                named.append((each.shape, "a shape", NUMBER.listed()))
            else:
                named += [(name, "a size", NUMBER) for name in each.shape or () if isinstance(name, str)]
        roles: dict[str, str] = {}
        for name, role, _ in named:
            if roles.setdefault(name, role) != role:
                raise self.definition.error(None, f"`{name}` cannot name {role}: it is already {roles[name]}")
        return {name: kind for name, _, kind in named}


@lru_cache(maxsize=4096)
def _need_of(rule: OperatorRule, *pairs: tuple[str, str]) -> Need:
    elements = dict(pairs)
    options = [option for row in rule.rows if row.admits(elements) for option in row.need]
    return rule.specification.deduce(either(options), [e for e in elements.values() if e != ABSENT])

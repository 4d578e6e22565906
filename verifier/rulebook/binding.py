"""Matches an operator to its rule's signature, and gives the rule's names their values.

Whatever does not fit is reported and left unbound, which silences the checks that would need it.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from ..graph import dtypes
from ..graph.constants import Constant
from ..graph.model import Operator, Scalar, Value
from ..words import plural
from .language.expressions import Scope, show
from .language.operands import Fact, GraphOperand, Operand
from .signature import ABSENT, ANY, INTEGERS, SHAPE, Argument, Attribute, OperatorRule, is_variable, match_arguments
from .target import Target

Slot = int | str
"""A value by its index among an operator's operands and then results, or a constant attribute by its name."""

Ask = Callable[[Slot, Fact], Any]

_INVALID = object()
_KIND_NAMES = {
    "int": "a 32-bit integer",
    "ints": "a list of 32-bit integers",
    "sizes": "a list of integers",
    "bool": "true or false",
    "string": "a string",
    "bytes": "a string",
    "text": "an attribute of any kind",
    "type": "an element type",
    "number": "a number that its type holds",
    "constant": "a constant tensor",
}


class Mismatch(NamedTuple):
    """A way in which an operator does not fit its rule's signature."""

    rule: str
    details: Mapping[str, object]
    """The placeholders of the rule's message."""


def _no_facts(slot: Slot, fact: Fact) -> None:
    return None


class BoundOperator:
    """An operator as its rule sees it: the one view that checks, inference, fixes and the interpreter share.

    `scope` has every name that the rule's expressions can use. `ask` answers their questions about the graph.
    """

    def __init__(self, rule: OperatorRule, operator: Operator, target: Target, ask: Ask = _no_facts) -> None:
        self.rule = rule
        self.operator = operator
        self.mismatches: list[Mismatch] = []
        # The rules that a dynamic size or an unknown rank left open.
        self.undecided: list[str] = []
        self._ask = ask
        self._first_owners: dict[str, str] = {}
        self._contradicted: set[str] = set()
        self.scope = Scope(target.names, rule.definitions)
        self.scope["op"] = rule.name
        self.arguments: list[tuple[Argument, Operand]] = []
        self._bind_values("inputs", rule.inputs, operator.operands, 0)
        self._bind_values("outputs", rule.outputs, operator.results, len(operator.operands))
        for attribute in rule.attributes:
            self._bind_attribute(attribute)
        self._bind_regions()
        self._bind_absent_types()
        for name in self._contradicted:
            self.scope.pop(name, None)

    @property
    def elements(self) -> dict[str, str]:
        """The element type of each type variable whose arguments agree on it."""
        return {variable: self.scope[variable] for variable in self.rule.variables if variable in self.scope}

    @property
    def attributes(self) -> dict[str, Any]:
        """The valid attributes by their names in the rule, as plain values, with the defaults filled in."""
        return {each.name: self.scope[each.name] for each in self.rule.attributes if each.name in self.scope}

    @property
    def inputs(self) -> dict[str, Value | tuple[Value, ...]]:
        """The operands by their names in the rule. A list is a tuple; an optional one may be absent."""
        return _by_name(self.rule.inputs, self.operator.operands)

    @property
    def outputs(self) -> dict[str, Value | tuple[Value, ...]]:
        return _by_name(self.rule.outputs, self.operator.results)

    def _report(self, rule_id: str, **details: object) -> None:
        self.mismatches.append(Mismatch(rule_id, {"op": self.rule.name, **details}))

    def _bind_values(self, side: str, arguments: Sequence[Argument], values: Sequence[Value], first_slot: int) -> None:
        slots = match_arguments(arguments, len(values))
        if slots is None:
            names = ", ".join(argument.name for argument in arguments) or "none"
            expected = _expected_count(arguments, side[:-1])
            self._report(f"operator/{side[:-1]}-count", expected=expected, names=names, actual=len(values))
            return
        everything = []
        for argument, indices in slots:
            operands = []
            for index in indices:
                name = f"{argument.name}[{index - indices.start}]" if argument.is_list else argument.name
                operands.append(self._bind_value(argument, name, values[index], first_slot + index))
            everything += operands
            if None not in operands and (argument.is_list or operands):
                self.scope[argument.name] = tuple(operands) if argument.is_list else operands[0]
        if None not in everything:
            self.scope[side] = tuple(everything)

    def _bind_value(self, argument: Argument, name: str, value: Value, slot: int) -> Operand | None:
        type = value.type
        if type is None or (type.kind == "other" and argument.element != ANY):
            return None
        if (type.kind == "shape") != (argument.element == SHAPE) and argument.element != INTEGERS:
            self._report("operator/kind", name=name, actual=type, expected="tensor" if type.kind == "shape" else SHAPE)
            return None
        operand = Operand(name, type, partial(self._ask, slot))
        self.arguments.append((argument, operand))
        if argument.element not in (None, ANY) and type.kind != "shape":
            self._bind_element(argument.element, type.element, name)
        if not self._bind_shape(argument, operand):
            return None
        if argument.value_names:
            wanted = len(argument.value_names)
            values = operand.values or (None,) * wanted
            # A dynamic size in the type can hide a constant of another length.
            if len(values) != wanted:
                self._report("operator/length", name=name, type=operand, actual=len(values), expected=wanted)
                return None
            self.scope.update(zip(argument.value_names, values, strict=True))
        return operand

    def _bind_element(self, wanted: Any, element: str, owner: str) -> None:
        if not is_variable(wanted):
            allowed = ("i32", "i64") if wanted == INTEGERS else (wanted,)
            if element not in allowed:
                self._report("type/operand", name=owner, actual=element, expected=" or ".join(allowed))
        elif wanted not in self.scope:
            self.scope[wanted], self._first_owners[wanted] = element, owner
        elif self.scope[wanted] != element and wanted not in self._contradicted:
            self._contradicted.add(wanted)
            other = self._first_owners[wanted]
            if not self._differ_by_a_refused_sign(element, self.scope[wanted]):
                self._report("type/mismatch", name=owner, actual=element, other=other, expected=self.scope[wanted])

    def _differ_by_a_refused_sign(self, first: str, second: str) -> bool:
        """Says whether two element types differ only in that one is an unsigned type which the version refuses.

        That tensor gets `type/unsigned`, so a mismatch is not reported as well. The exception is an operator that only
        moves data: it has no zero point to make up for the sign, so its mismatch is a second fault.
        """
        if "moves-data" in self.rule.traits and not any(each.shape in ((), (1,)) for each, _ in self.arguments):
            return False
        signless, unsigned = sorted((first, second))
        has_tensor = any(operand.element == unsigned for _, operand in self.arguments)
        return unsigned == f"u{signless}" and has_tensor and unsigned not in self.rule.specification.interface_elements

    def _bind_shape(self, argument: Argument, operand: Operand) -> bool:
        """Binds the names in an argument's shape to the operand's sizes. Returns False if the rank is wrong."""
        wanted, shape = argument.shape, operand.shape
        if shape is None:
            self.undecided.append("operator/rank")
        elif len(shape) < argument.min_rank or (isinstance(wanted, tuple) and len(shape) != len(wanted)):
            self._report("operator/rank", name=operand.name, type=operand, actual=len(shape), expected=_rank(argument))
            return False
        if isinstance(wanted, str):
            self._bind_size(wanted, shape, operand)
        elif wanted is not None:
            sizes = shape or (None,) * len(wanted)
            fits = [self._bind_size(*pair, operand) for pair in zip(wanted, sizes, strict=True)]
            return all(fit for fit, size in zip(fits, wanted, strict=True) if isinstance(size, int))
        return True

    def _bind_size(self, wanted: str | int, actual: Any, operand: Operand) -> bool:
        """Binds a name to a size or a shape. A static size in one argument fills in a dynamic one in another."""
        if isinstance(wanted, str) and wanted not in self.scope:
            self.scope[wanted], self._first_owners[wanted] = actual, operand.name
            return True
        expected = self.scope[wanted] if isinstance(wanted, str) else wanted
        common = _unify(expected, actual)
        if common is _INVALID and isinstance(wanted, int):
            self._report("operator/length", name=operand.name, type=operand, actual=actual, expected=wanted)
        elif common is _INVALID and wanted not in self._contradicted:
            self._contradicted.add(str(wanted))
            what = "the shape" if isinstance(actual, tuple) else f"{wanted} ="
            other = self._first_owners[str(wanted)]
            self._report("operator/shape", name=operand.name, what=what, actual=actual, other=other, expected=expected)
        elif common is not _INVALID:
            if _has_unknown(expected) or _has_unknown(actual):
                self.undecided.append("operator/shape")
            if isinstance(wanted, str):
                self.scope[wanted] = common
        return common is not _INVALID

    def _bind_attribute(self, attribute: Attribute) -> None:
        written = self.operator.attributes
        spelled = next((spelling for spelling in attribute.spellings if spelling in written), None)
        if spelled is None and attribute.default is None:
            if not attribute.is_optional:
                self._report("attribute/missing", name=attribute.spellings[0], expected=_expectation(attribute))
            return
        given = attribute.default if spelled is None else written[spelled]
        value = _converted(attribute, given, self.scope.get(attribute.element or "", ""))
        if value is _INVALID:
            actual = f"{show(given.value)} : {given.element}" if isinstance(given, Scalar) else show(given)[:80]
            actual = f"a constant {given.type}" if isinstance(given, Constant) else actual
            self._report("attribute/invalid", name=spelled, actual=actual, expected=_expectation(attribute))
            return
        element = value if attribute.kind == "type" else given.element if isinstance(given, Scalar) else None
        if isinstance(value, Constant):
            element, value = value.type.element, Operand(attribute.name, value.type, partial(self._ask, str(spelled)))
        if attribute.element and element:
            self._bind_element(attribute.element, self._as_stored(element), attribute.name)
        self.scope[attribute.name] = value
        if attribute.value_names:
            self.scope.update(zip(attribute.value_names, value, strict=True))

    def _as_stored(self, element: str) -> str:
        """Drops the sign of an attribute's type if that is a quantised storage type, which binds as signless."""
        quantizations = (operand.type.quantization for _, operand in self.arguments)
        is_storage = any(quantization and quantization.storage == element for quantization in quantizations)
        return element.removeprefix("u") if is_storage else element

    def _bind_absent_types(self) -> None:
        """Binds the type variable of an optional argument that is left out to ABSENT."""
        if "inputs" in self.scope and "outputs" in self.scope:
            for variable in self.rule.optional_variables:
                self.scope.setdefault(variable, ABSENT)

    def _bind_regions(self) -> None:
        names, regions = self.rule.graphs, self.operator.regions
        if len(names) != len(regions):
            self._report("operator/graph-count", expected=plural(len(names), "graph"), actual=len(regions))
            return
        for name, region in zip(names, regions, strict=True):
            if all(value.type for value in (*region.inputs, *region.outputs)):
                self.scope[name] = GraphOperand(name, _plain_operands(region.inputs), _plain_operands(region.outputs))


def _by_name(arguments: Sequence[Argument], values: Sequence[Value]) -> dict[str, Value | tuple[Value, ...]]:
    return {
        argument.name: tuple(values[indices.start : indices.stop]) if argument.is_list else values[indices.start]
        for argument, indices in match_arguments(arguments, len(values)) or ()
        if argument.is_list or indices
    }


def _expected_count(arguments: Sequence[Argument], noun: str) -> str:
    if any(argument.is_list for argument in arguments):
        return f"at least {plural(len(arguments) - 1, noun)}"
    if any(argument.is_optional for argument in arguments):
        return f"{len(arguments) - 1} or {plural(len(arguments), noun)}"
    return plural(len(arguments), noun)


def _plain_operands(values: Sequence[Value]) -> tuple[Operand, ...]:
    return tuple(Operand("", value.type) for value in values if value.type)


def _rank(argument: Argument) -> str:
    if not isinstance(argument.shape, tuple):
        return f"{argument.min_rank} or more"
    return f"{len(argument.shape)}, {show(argument.shape)}" if argument.shape else "0"


def _has_unknown(size: Any) -> bool:
    return size is None or (isinstance(size, tuple) and None in size)


def _unify(first: Any, second: Any) -> Any:
    if first is None or second is None or first == second:
        return second if first is None else first
    if not isinstance(first, tuple) or not isinstance(second, tuple) or len(first) != len(second):
        return _INVALID
    sizes = tuple(map(_unify, first, second))
    return _INVALID if _INVALID in sizes else sizes


def _expectation(attribute: Attribute) -> str:
    if attribute.enumerators:
        return " or ".join(attribute.enumerators)
    if attribute.value_names:
        return f"{plural(len(attribute.value_names), 'integer')}, {show(attribute.value_names)}"
    return _KIND_NAMES[attribute.kind]


def _is_int32(value: object) -> bool:
    return type(value) is int and -(1 << 31) <= value < 1 << 31


def _converted(attribute: Attribute, given: Any, element: str) -> Any:
    """Converts an attribute to the value that expressions see, or _INVALID. An untyped number gets `element`."""
    kind = attribute.kind
    value: Any = given.value if isinstance(given, Scalar) else given
    if attribute.enumerators:
        fits = value in attribute.enumerators
    elif kind in ("ints", "sizes"):
        fits = type(value) is tuple and all(_is_int32(item) if kind == "ints" else type(item) is int for item in value)
        fits = fits and len(attribute.value_names) in (0, len(value))
    elif kind == "type":
        fits = isinstance(value, str) and bool(value)
    elif kind == "text":
        return str(value)
    elif kind == "number":
        return _number(value, given.element if isinstance(given, Scalar) else element)
    elif kind == "bool" and isinstance(given, Scalar) and given.element == "bool":
        return bool(value)
    else:
        wanted = {"bool": bool, "string": str, "bytes": (str, bytes), "constant": Constant}
        fits = _is_int32(value) if kind == "int" else isinstance(value, wanted[kind])  # type: ignore[arg-type]
    return value if fits else _INVALID


def _number(value: Any, element: str) -> Any:
    bits = dtypes.integer_width(element)
    if bits is None:
        return value if type(value) in (int, float) else _INVALID
    fits = type(value) is int and -(1 << bits - 1) <= value < 1 << bits
    return dtypes.from_bits(element, value) if fits else _INVALID

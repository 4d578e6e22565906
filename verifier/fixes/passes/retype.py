"""Gives the nodes of a flow another element type. Operators are copied, so their other readers lose nothing."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import pairwise

from ...graph import dtypes
from ...graph.casts import saturated
from ...graph.constants import Constant, Splat
from ...graph.model import Attributes, Operator, Scalar, Value, element_of
from ...graph.types import Type
from ..builder import IDENTITY
from ..context import FixContext, with_element
from ..plans import Plan
from .dataflow import SOURCES, Node

Conversion = tuple[Constant, Constant]
"""A constant, and what it becomes."""


class Retyper:
    def __init__(
        self, context: FixContext, wide: str, element: str, conversion_of: Callable[[Node], Conversion | None]
    ) -> None:
        """`conversion_of` is asked of each source, and gives None for a cast that is to stay one."""
        self._context = context
        self._wide = wide
        self._element = element
        self._conversion_of = conversion_of
        # What takes the place of each operator's result. A channel's values stay, and change their type.
        self._new_values: dict[Value, Value] = {}
        # Several components may read one source, and then share its new operators.
        self._sources: dict[Node, tuple[list[Operator], Conversion | None]] = {}

    def retype(self, component: list[Node], plan: Plan) -> Plan:
        """Adds to a plan the edits for one component, which must hold the maker of each value that it reads."""
        new_values = self._new_values
        for node in component:
            if node.operator and node not in self._sources:
                for value in node.makes:
                    new_values[value] = Value(value.name, with_element(value, self._element), value.position)
                if node.role in SOURCES:
                    self._sources[node] = self._source(node, node.operator)
        for node in component:
            operator = node.operator
            if operator is None:
                plan.retyped.update({value: with_element(value, self._element) for value in node.makes})
                plan.redirected.update({use: new_values.get(value, value) for use, value in node.uses.items()})
                continue
            if node.role in SOURCES:
                new, conversion = self._sources[node]
                plan.conversions.update([conversion] if conversion else ())
            elif node.role == "exit":
                new = self._exit(operator, plan)
            else:
                new = self._inner(node, operator, plan)
            for each in new:
                plan.inserted[each] = operator
            if node.makes:
                plan.retired.append(operator)
            for value in node.makes if new else ():
                plan.stands_for[new_values[value]] = value
        return plan

    def _retyped(self, values: Sequence[Value]) -> list[Value]:
        return list(map(self._new_values.get, values, values))

    def _source(self, node: Node, operator: Operator) -> tuple[list[Operator], Conversion | None]:
        (value,) = node.makes
        new = self._new_values[value]
        if conversion := self._conversion_of(node):
            return [self._context.constant_operator(conversion[1], new, operator)], conversion
        if operator.operands[0].type == new.type:
            self._new_values[value] = operator.operands[0]
            return [], None
        return self._casts(operator.operands[0], new, operator), None

    def _exit(self, operator: Operator, plan: Plan) -> list[Operator]:
        (result,), (source,) = operator.results, self._retyped(operator.operands)
        if result.type == with_element(source, self._element):
            plan.replaced[result] = source
            plan.retired.append(operator)
            return []
        *new, plan.rewritten[operator] = self._casts(source, result, operator, self._element)
        return new

    def _inner(self, node: Node, operator: Operator, plan: Plan) -> list[Operator]:
        operands, results = self._retyped(operator.operands), self._retyped(operator.results)
        attributes = operator.attributes and self._attributes(operator, plan)
        copy = Operator(operator.name, operands, results, attributes, operator.position)
        if not node.makes:
            plan.rewritten[operator] = copy
            return []
        if node.role == "copy":
            # TOSA has no cast of a narrow type to itself.
            if operator.operands[0].type == operator.results[0].type:
                plan.replaced[results[0]] = operands[0]
                plan.retired.append(copy)
            copy.name, copy.attributes = IDENTITY, {}
        return [copy]

    def _casts(self, source: Value, result: Value, model: Operator, element: str | None = None) -> list[Operator]:
        """Returns legal casts with the effect of one. If there are none, it returns that cast, for CAST's own fixes."""
        element, position = element or element_of(source), model.position
        route = self._context.route(element, element_of(result))
        if route == ():
            return [Operator(IDENTITY, [source], [result], {}, position)]
        values = [source, *(Value("", with_element(result, step)) for step in (route or ())[:-1]), result]
        return [Operator(model.name, [old], [new], model.attributes, position) for old, new in pairwise(values)]

    def _attributes(self, operator: Operator, plan: Plan) -> Attributes:
        rule, changed = self._context.rule(operator), dict[str, object]()
        if rule is None:
            return operator.attributes
        for attribute in rule.attributes:
            # An integer bound with no type variable is i64 in any graph.
            follows_type = attribute.element is not None or dtypes.is_float(self._wide)
            for spelling in operator.attributes.keys() & attribute.spellings:
                given = operator.attributes[spelling]
                given = Scalar(given, "f64") if type(given) is float else given
                if attribute.kind == "type" and given == self._wide:
                    changed[spelling] = self._element
                elif attribute.kind == "number" and follows_type and isinstance(given, Scalar):
                    changed[spelling] = self._bound(given, plan) if given.element == self._wide else given
        return {**operator.attributes, **changed} if changed else operator.attributes

    def _bound(self, given: Scalar, plan: Plan) -> Scalar:
        before = Splat(Type(given.element, ()), given.value)
        after = plan.conversions[before] = saturated(before, self._element)
        return Scalar(next(iter(after.chunks()))[0], self._element)

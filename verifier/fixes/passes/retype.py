"""Gives the nodes of a flow another element type. Operators are copied, so their other readers lose nothing."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from ...graph import dtypes
from ...graph.casts import saturated
from ...graph.constants import Constant, Splat
from ...graph.model import Attributes, Operator, Scalar, Value, element_of
from ...graph.types import Type
from ..builder import IDENTITY
from ..context import FixContext, with_element
from ..plans import Plan
from .dataflow import Flow, Node, Role


class Retyper:
    def __init__(
        self,
        context: FixContext,
        flow: Flow,
        wide: str,
        element: str,
        constant_of: Callable[[Node], tuple[Constant, Constant] | None],
    ) -> None:
        """`constant_of` gives a source's constant before and after, if it is to become one."""
        self._context = context
        self._flow = flow
        self._wide = wide
        self._element = element
        self._constant_of = constant_of
        self._values: dict[Value, Value] = {}
        self._sources: dict[Node, tuple[list[Operator], tuple[Constant, Constant] | None]] = {}

    def retype(self, component: Iterable[Node], plan: Plan) -> Plan:
        for node in sorted(component, key=lambda node: not node.is_source):
            operator = node.operator
            if operator is None:
                plan.retyped.update({value: with_element(value, self._element) for value in node.makes})
                plan.redirected.update(zip(node.uses, map(self._retyped, node.reads), strict=True))
                continue
            if node.is_source:
                new, conversion = self._source(node, operator)
                plan.conversions.update([conversion] if conversion else ())
            elif node.role is Role.EXIT:
                new = self._exit(operator, plan)
            else:
                new = self._inner(node, operator, plan)
            for each in new:
                plan.inserted[each] = operator
            if node.makes:
                plan.retired.append(operator)
            for value in node.makes if new else ():
                plan.stands_for[self._retyped(value)] = value
        return plan

    def _retyped(self, value: Value) -> Value:
        if known := self._values.get(value):
            return known
        maker = self._flow.makers.get(value)
        if maker is None or maker.role is Role.CHANNEL:
            return value
        new = self._values[value] = Value(value.name, with_element(value, self._element), value.position)
        return new

    def _source(self, node: Node, operator: Operator) -> tuple[list[Operator], tuple[Constant, Constant] | None]:
        if node not in self._sources:
            (value,), new = node.makes, []
            if conversion := self._constant_of(node):
                new = [self._context.constant_operator(conversion[1], self._retyped(value), operator)]
            elif operator.operands[0].type == with_element(value, self._element):
                self._values[value] = operator.operands[0]
            else:
                new = self._casts(operator.operands[0], self._retyped(value), operator)
            self._sources[node] = new, conversion
        return self._sources[node]

    def _exit(self, operator: Operator, plan: Plan) -> list[Operator]:
        (result,), source = operator.results, self._retyped(operator.operands[0])
        if result.type == with_element(source, self._element):
            plan.replaced[result] = source
            plan.retired.append(operator)
            return []
        *new, plan.rewritten[operator] = self._casts(source, result, operator, self._element)
        return new

    def _inner(self, node: Node, operator: Operator, plan: Plan) -> list[Operator]:
        operands, results = list(map(self._retyped, operator.operands)), list(map(self._retyped, operator.results))
        attributes = operator.attributes and self._attributes(operator, plan)
        copy = Operator(operator.name, operands, results, attributes, operator.position)
        if not node.makes:
            plan.rewritten[operator] = copy
            return []
        if self._context.is_plain_cast(operator):
            # It cast the wide type to itself, and TOSA has no cast of a narrow type to itself.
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
        steps = zip(values, values[1:], strict=False)  # noqa: RUF007
        return [Operator(model.name, [before], [after], model.attributes, position) for before, after in steps]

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


def integer_bounds(context: FixContext, operator: Operator) -> list[int]:
    """Returns the bounds that a clamp's attributes give, the lower one first."""
    rule = context.rule(operator) if context.has(operator, "picks-extreme") else None
    if rule is None:
        return []
    given = (operator.attributes.get(each.spellings[0]) for each in rule.attributes if each.kind == "number")
    bounds = (bound.value if isinstance(bound, Scalar) else bound for bound in given)
    return [bound for bound in bounds if type(bound) is int]

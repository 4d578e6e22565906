"""Safe fixes for f64 and i64: values that are only moved about before a cast or a comparison never need the width."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from ...diagnostics.findings import Checked, Finding
from ...graph import dtypes
from ...graph.casts import converted, first_misfit, is_defined
from ...graph.constants import Constant
from ...graph.dtypes import can_skip, holds
from ...graph.model import Value, element_of
from ...graph.types import Type
from ...rulebook.fix_rules import Safety
from ...words import plural
from ..builder import CONST
from ..context import NARROWER, TYPE_RULES, FixContext, refuses
from ..plans import Blocked, Pass, Plan, Proposal
from .dataflow import SOURCES, Flow, Node, components, downstream, positions_in, start_of, upstream
from .retype import Conversion, Retyper


def flow_of(context: FixContext, wide: str) -> Flow:
    def is_wide(type: Type) -> bool:
        return type.element == wide and type.kind == "tensor" and not type.quantization

    if (flow_of, wide) not in context.memo:
        context.memo[flow_of, wide] = Flow(context, is_wide)
    flow: Flow = context.memo[flow_of, wide]
    return flow


def _has_element(finding: Finding, element: str) -> bool:
    operator = finding.operator
    values = (*operator.operands, *operator.results) if operator else (finding.subject,)
    return any(isinstance(value, Value) and element_of(value) == element for value in values)


def _is_about_width(finding: Finding, checked: Checked, wide: str) -> bool:
    return _has_element(finding, wide)


def is_refused(context: FixContext, wide: str) -> bool:
    """Says whether the graph has a wide type that the target refuses, unless the user ignores all that it causes."""
    # No target computes in f64, though some let a constant be cast from it.
    if wide not in context.elements or not (wide == "f64" or refuses(context.target, wide)):
        return False
    if len(context.wanted_by_rule) == len(context.by_rule):
        return True
    groups = (group for group in context.by_rule.values() if group[0].violation.rule.is_built_in(TYPE_RULES))
    rules = [group[0].violation.rule.id for group in groups if any(_has_element(each, wide) for each in group)]
    return not rules or any(map(context.admits, rules))


def refused_at(context: FixContext, wide: str) -> set[int]:
    """Returns where a wide type may be refused. For i64 any finding counts, since several rules can refuse it."""
    findings = context.wanted_findings
    return {finding.position for finding in findings if wide == "i64" or finding.violation.rule.id == "type/f64"}


def _cast_results(context: FixContext, wide: str) -> list[str]:
    """Returns the types that a wide type is cast to, and last its narrow type, which takes the remaining chains."""
    casts = filter(None, (node.operator for node in flow_of(context, wide).nodes if node.role == "exit"))
    results = {element_of(operator.results[0]) for operator in casts}
    return [*sorted(results - {wide, NARROWER[wide]}), NARROWER[wide]]


def elided(node: Node) -> str:
    return f"the numbers of the constant {node.makes[0].name} are not in the file"


def too_large(node: Node, number: dtypes.Number) -> str:
    return f"the constant {node.makes[0].name} holds {number}, which does not fit i32"


def _narrow_chains(context: FixContext, safety: Safety, wide: str) -> Iterator[Proposal]:
    """Moves each cast from the wide type back to where its values come from, until it vanishes."""
    taken: set[Node] = set()
    for element in _cast_results(context, wide) if is_refused(context, wide) else ():
        yield from _Narrowing(context, wide, element, taken).proposals()


class _Narrowing:
    def __init__(self, context: FixContext, wide: str, element: str, taken: set[Node]) -> None:
        """`taken` has the nodes that plans for other types change, and gains those that these plans do."""
        self._taken = taken
        self._context = context
        self._wide = wide
        self._element = element
        self._is_narrow = element == NARROWER[wide]
        self._nodes = flow_of(context, wide).nodes
        self._reasons: dict[Node, str] = {}

    def proposals(self) -> Iterator[Proposal]:
        chosen = self._chosen()
        failing = refused_at(self._context, self._wide) if chosen else set()
        retyper = Retyper(self._context, self._wide, self._element, self._conversion)
        for component in components(filter(chosen.__contains__, self._nodes), shared=SOURCES):
            is_chain = {node.role for node in component} >= {"constant", "exit"}
            if is_chain or not failing.isdisjoint(positions_in(component)):
                self._taken.update(component)
                yield retyper.retype(component, self._plan(component))
        for node, reason in self._reasons.items():
            yield Blocked(start_of([node]), reason, positions_in([node]))

    def _chosen(self) -> set[Node]:
        """Returns the nodes that can take the new type with no change to any output.

        The search runs back from the `ends`, where wide values are cast or compared. A cast to the new type lets its
        operand be rounded early; every other end is `exacting`, and needs values that the new type holds exactly. An
        end is `stuck` if anything upstream cannot be converted, or is inexact where that matters. The nodes upstream
        of the other ends are chosen.
        """
        ends = [node for node in self._nodes if node.role in ("exit", "reader") and not node.obstacle]
        ends = [
            node for node in ends if node not in self._taken and (self._is_narrow or self._is_cast_to_element(node))
        ]
        sought = upstream(ends)
        exacting = [node for node in ends if not self._is_cast_to_element(node)]
        exacting += filter(self._reads_indices, sought)
        stuck = {node for node in filter(sought.__contains__, self._nodes) if not self._can_convert(node)}
        inexact = downstream(node for node in upstream(exacting) if node in stuck or not self._is_exact(node))
        stuck = downstream(stuck | inexact.intersection(exacting))
        while True:
            chosen = upstream(node for node in ends if node not in stuck)
            # An operator with other readers is copied. A channel cannot be.
            shared = upstream(node for node in chosen if not chosen.issuperset(node.readers))
            channels = [node for node in shared if node.role == "channel"]
            if not channels:
                return chosen
            stuck |= downstream(channels)

    def _is_cast_to_element(self, node: Node) -> bool:
        return node.role == "exit" and bool(node.operator and element_of(node.operator.results[0]) == self._element)

    def _reads_indices(self, node: Node) -> bool:
        operator = node.operator if node.role == "mover" else None
        return operator is not None and len(node.reads) > len(self._context.data_slots(operator))

    def _can_convert(self, node: Node) -> bool:
        """Says whether a node can give its values already cast to the new type, provided that its operands can."""
        context, operator, element = self._context, node.operator, self._element
        if node.obstacle or operator is None:
            return not node.obstacle and not node.is_interface
        if self._skips_entry(node):
            return True
        if node.role in SOURCES:
            return context.has_row(CONST, output=element) and self._is_foldable(node)
        if node.role == "mover":
            return context.has_row(operator.name, output=element)
        if node.role == "exit":
            result = element_of(operator.results[0])
            return result == "bool" or context.route(element, result) is not None
        return node.role in ("copy", "reader") or (node.role == "index" and self._is_narrow)

    def _skips_entry(self, node: Node) -> bool:
        """Says whether a node is a cast to the wide type that can cast straight to the new type."""
        if node.role != "entry" or node.operator is None:
            return False
        source = element_of(node.operator.operands[0])
        return can_skip(source, self._wide, self._element) and self._context.route(source, self._element) is not None

    def _constant(self, node: Node) -> Constant | None:
        """Returns a source's numbers, in the wide type."""
        if node.constant or node.operator is None:
            return node.constant
        constant = self._context.literal(node.operator.operands[0])
        if constant is None or not constant.is_readable or not is_defined(constant, self._wide):
            return None
        return converted(constant, self._wide)

    def _is_foldable(self, node: Node) -> bool:
        constant = self._constant(node)
        if constant is None:
            return False
        if not constant.is_readable:
            self._reasons[node] = elided(node)
        elif self._wide == "i64" and dtypes.integer_width(self._element):
            if (misfit := first_misfit(constant, "i32")) is not None:
                self._reasons[node] = too_large(node, misfit)
        elif not is_defined(constant, self._element):
            self._reasons[node] = f"the constant {node.makes[0].name} has no defined value as {self._element}"
        return node not in self._reasons

    def _is_exact(self, node: Node) -> bool:
        """Says whether the narrow type holds a node's values exactly, provided that it holds its operands'."""
        if not self._is_narrow:
            return False
        if node.role not in SOURCES:
            return True
        if node.operator and self._skips_entry(node):
            return holds(self._element, element_of(node.operator.operands[0]))
        constant = self._constant(node)
        return constant is not None and first_misfit(constant, self._element) is None

    def _conversion(self, node: Node) -> Conversion | None:
        constant = None if self._skips_entry(node) else self._constant(node)
        return (constant, converted(constant, self._element)) if constant else None

    def _plan(self, component: list[Node]) -> Plan:
        wide, element, roles = self._wide, self._element, [node.role for node in component]
        if "reader" in roles:
            message = f"used {element} in place of {wide}, since it holds every value that is read here"
            return Plan(start_of(component), message, f"uses {element}, which holds every value here")
        if "index" in roles:
            message = f"gave the index as {element}, since it was only cast down"
            return Plan(start_of(component), message, f"gives the index as {element}")
        if "constant" not in roles:
            return Plan(start_of(component), f"removed a detour through {wide}", f"removes the detour through {wide}")
        constants = plural(roles.count("constant"), f"{wide} constant")
        casts = sum(map(self._is_cast_to_element, component))
        message = f"stored {constants} as {element}" + (f", in place of {plural(casts, 'cast')}" if casts else "")
        return Plan(
            start_of(component[::-1]), message, f"stores the constant as {element}, and every output stays the same"
        )


def for_each_width(propose: Callable[..., Iterator[Proposal]]) -> list[Pass]:
    """Returns a pass for f64 and one for i64. They fold a cast of a constant even where the target allows it."""
    return [
        Pass(partial(propose, wide=wide), TYPE_RULES, partial(_is_about_width, wide=wide), needs_finding=False)
        for wide in NARROWER
    ]


CHAINS = for_each_width(_narrow_chains)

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
from .dataflow import SOURCES, Flow, Node, Role, positions_in, start_of
from .retype import Retyper


def flow_of(context: FixContext, wide: str) -> Flow:
    def is_wide(type: Type) -> bool:
        return type.element == wide and type.kind == "tensor" and not type.quantization

    if (flow_of, wide) not in context.memo:
        context.memo[flow_of, wide] = Flow(context, is_wide)
    flow: Flow = context.memo[flow_of, wide]
    return flow


def wide_elements(finding: Finding) -> set[str]:
    operator = finding.operator
    values = (*operator.operands, *operator.results) if operator else (finding.subject,)
    return {value.type.element for value in values if isinstance(value, Value) and value.type} & NARROWER.keys()


def _is_about_width(finding: Finding, checked: Checked, wide: str) -> bool:
    return wide in wide_elements(finding)


def is_refused(context: FixContext, wide: str) -> bool:
    """Says whether the graph has a wide type that the target refuses, unless the user ignores all that it causes."""
    # No target computes in f64, though some let a constant be cast from it.
    if wide not in context.elements or not (wide == "f64" or refuses(context.target, wide)):
        return False
    if len(context.wanted_by_rule) == len(context.by_rule):
        return True
    findings = [finding for finding in context.checked.findings if finding.violation.rule.is_built_in(TYPE_RULES)]
    rules = {finding.violation.rule.id for finding in findings if wide in wide_elements(finding)}
    return not rules or any(map(context.admits, rules))


def refused_at(context: FixContext, wide: str) -> set[int]:
    """Returns where a wide type may be refused. For i64 any finding counts, since several rules can refuse it."""
    findings = context.wanted_findings
    return {finding.position for finding in findings if wide == "i64" or finding.violation.rule.id == "type/f64"}


def _cast_results(context: FixContext, wide: str) -> list[str]:
    """Returns the types that a wide type is cast to, and last its narrow type, which takes the remaining chains."""
    casts = filter(None, (node.operator for node in flow_of(context, wide).nodes if node.role is Role.EXIT))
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
        self._flow = flow_of(context, wide)
        self._reasons: dict[Node, str] = {}

    def proposals(self) -> Iterator[Proposal]:
        flow, chosen = self._flow, self._chosen()
        failing = refused_at(self._context, self._wide) if chosen else set()
        retyper = Retyper(self._context, flow, self._wide, self._element, self._conversion)
        for component in flow.components(chosen, shared=SOURCES):
            is_chain = any(n.role is Role.CONSTANT for n in component) and any(n.role is Role.EXIT for n in component)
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
        flow = self._flow
        ends = [node for node in flow.nodes if node.role in (Role.EXIT, Role.READER) and not node.obstacle]
        ends = [
            node for node in ends if node not in self._taken and (self._is_narrow or self._is_cast_to_element(node))
        ]
        exacting = [node for node in ends if not self._is_cast_to_element(node)]
        exacting += [node for node in flow.upstream(ends) if node.role is Role.MOVER and self._reads_indices(node)]
        sought = flow.upstream(ends)
        stuck = {node for node in flow.nodes if node in sought and not self._can_convert(node)}
        inexact = flow.downstream(n for n in flow.upstream(exacting) if n in stuck or not self._is_exact(n))
        stuck = flow.downstream(stuck | inexact.intersection(exacting))
        while True:
            chosen = flow.upstream(node for node in ends if node not in stuck)
            # An operator with other readers is copied. A channel cannot be.
            shared = flow.upstream(node for node in chosen if not chosen.issuperset(flow.readers_of(node)))
            channels = [node for node in shared if node.role is Role.CHANNEL]
            if not channels:
                return chosen
            stuck |= flow.downstream(channels)

    def _is_cast_to_element(self, node: Node) -> bool:
        return node.role is Role.EXIT and bool(node.operator and element_of(node.operator.results[0]) == self._element)

    def _reads_indices(self, node: Node) -> bool:
        operator = node.operator
        assert operator
        return not self._context.is_plain_cast(operator) and len(node.uses) > len(self._context.data_slots(operator))

    def _can_convert(self, node: Node) -> bool:
        """Says whether a node can give its values already cast to the new type, provided that its operands can."""
        context, operator, element = self._context, node.operator, self._element
        if node.obstacle or operator is None:
            return not node.obstacle and not node.is_interface
        if self._skips_entry(node):
            return True
        if node.is_source:
            return context.has_row(CONST, output=element) and self._is_foldable(node)
        if node.role is Role.MOVER:
            return context.is_plain_cast(operator) or context.has_row(operator.name, output=element)
        if node.role is Role.EXIT:
            result = element_of(operator.results[0])
            return result == "bool" or context.route(element, result) is not None
        return node.role is Role.READER or (node.role is Role.INDEX and self._is_narrow)

    def _skips_entry(self, node: Node) -> bool:
        """Says whether a node is a cast to the wide type that can cast straight to the new type."""
        if node.role is not Role.ENTRY or node.operator is None:
            return False
        source = element_of(node.operator.operands[0])
        return can_skip(source, self._wide, self._element) and self._context.route(source, self._element) is not None

    def _constant(self, node: Node) -> Constant | None:
        """Returns a source's numbers, in the wide type."""
        if node.role is Role.CONSTANT or node.operator is None:
            constant = self._context.literal(node.makes[0])
            return constant if constant and constant.type.element == self._wide else None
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
        if not node.is_source:
            return True
        if node.operator and self._skips_entry(node):
            return holds(self._element, element_of(node.operator.operands[0]))
        constant = self._constant(node)
        return constant is not None and first_misfit(constant, self._element) is None

    def _conversion(self, node: Node) -> tuple[Constant, Constant] | None:
        constant = None if self._skips_entry(node) else self._constant(node)
        return (constant, converted(constant, self._element)) if constant else None

    def _plan(self, component: list[Node]) -> Plan:
        wide, element, roles = self._wide, self._element, [node.role for node in component]
        if Role.READER in roles:
            message = f"used {element} in place of {wide}, since it holds every value that is read here"
            return Plan(start_of(component), message, f"uses {element}, which holds every value here")
        if Role.INDEX in roles:
            message = f"gave the index as {element}, since it was only cast down"
            return Plan(start_of(component), message, f"gives the index as {element}")
        if Role.CONSTANT not in roles:
            return Plan(start_of(component), f"removed a detour through {wide}", f"removes the detour through {wide}")
        constants = plural(roles.count(Role.CONSTANT), f"{wide} constant")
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

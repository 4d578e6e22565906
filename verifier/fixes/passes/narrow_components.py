"""Makes a whole connected component of f64 or i64 compute in the narrow type, inputs and outputs included.

That is safe only for integers that cannot overflow, where no signature changes.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import zip_longest

from ...graph.casts import first_misfit, saturated
from ...graph.constants import Constant
from ...rulebook.fix_rules import Safety
from ...words import plural
from ..context import NARROWER, FixContext
from ..plans import Blocked, Plan, Proposal
from .dataflow import Flow, Node, Role, positions_in, reachable, start_of
from .narrow_safe import elided, flow_of, for_each_width, is_refused, refused_at, too_large
from .overflow import AllowedRanges, Exactness, OverflowJudge, allowed_ranges, first_overflow
from .retype import Retyper, integer_bounds

_OPEN_BOUNDS = (-(1 << 63), (1 << 63) - 1)


def _propose(context: FixContext, safety: Safety, wide: str) -> Iterator[Proposal]:
    only_safe = safety == "safe"
    if not is_refused(context, wide) or (only_safe and wide != "i64"):
        return
    flow, narrow = flow_of(context, wide), NARROWER[wide]
    failing = refused_at(context, wide)
    retyper = Retyper(context, flow, wide, narrow, lambda node: _conversion(context, node, narrow))
    counted = _counted_with(context, flow)
    reasons: dict[tuple[Node, bool], str | None] = {}
    narrowed = []
    for component in flow.components(set(flow.nodes), shared=[Role.CONSTANT]):
        positions = positions_in(component)
        if failing.isdisjoint(positions) or (only_safe and not _is_safe(context, component)):
            continue
        computed = {maker for node in component if node in counted for maker in flow.makers_of(node)}
        for node in component:
            key = node, node not in computed
            if key not in reasons:
                reasons[key] = _obstacle(context, node, wide, only_bounds=key[1])
            if reason := reasons[key]:
                yield Blocked(start_of([node]), reason, positions)
                break
        else:
            narrowed.append(component)
    ranges = [_allowed_ranges(context, component) for component in narrowed] if wide == "i64" else []
    for component, exactness in zip_longest(narrowed, OverflowJudge(context).judge(ranges)):
        yield retyper.retype(component, _plan(component, wide, exactness))


def _allowed_ranges(context: FixContext, component: list[Node]) -> AllowedRanges:
    values = [value for node in component if node.role is not Role.CONSTANT for value in node.makes]
    constants = (context.literal(node.makes[0]) for node in component if node.role is Role.CONSTANT)
    has_open_bound = any(constant and constant.is_readable and first_misfit(constant, "i32") for constant in constants)
    return allowed_ranges(values, has_open_bound)


def _is_safe(context: FixContext, component: list[Node]) -> bool:
    is_interface = any(node.is_interface for node in component)
    return not is_interface and not first_overflow(_allowed_ranges(context, component), context.checked.facts)


def _plan(component: list[Node], wide: str, exactness: Exactness | None) -> Plan:
    count = sum(node.operator is not None and node.role is not Role.CONSTANT for node in component)
    message = f"changed {plural(count, 'operator') if count else 'an input or output'} from {wide} to {NARROWER[wide]}"
    is_interface = any(node.is_interface for node in component)
    help = f"computes it in {NARROWER[wide]}{', which changes a signature' if is_interface else ''}"
    plan = Plan(start_of(component), message, help)
    if exactness:
        plan.message, plan.help = f"{message}; {exactness.words}", f"{help}; {exactness.words}"
    plan.is_unsafe = is_interface or not (exactness and exactness.is_certain)
    return plan


def _counted_with(context: FixContext, flow: Flow) -> set[Node]:
    """Returns the nodes whose operands end up in arithmetic, and not only in comparisons, minimums and maximums."""

    def passes_on(node: Node) -> bool:
        return node.role is Role.MOVER or (node.role is Role.CHANNEL and not node.is_interface)

    def only_orders(node: Node) -> bool:
        return node.operator is not None and context.has(node.operator, "picks-extreme", "compares")

    computing = (node for node in flow.nodes if not passes_on(node) and not only_orders(node))
    return reachable(computing, lambda node: filter(passes_on, flow.makers_of(node)))


def _obstacle(context: FixContext, node: Node, wide: str, only_bounds: bool) -> str | None:
    if node.operator and wide == "i64":
        for bound in integer_bounds(context, node.operator):
            if bound not in _OPEN_BOUNDS and not -(1 << 31) <= bound < 1 << 31:
                return f"the bound {bound} does not fit i32"
    if wide == "i64" and _may_read_as_unsigned(context, node):
        return "a CAST reads it as unsigned, so a negative number would become another in i32"
    constant = context.literal(node.makes[0]) if node.role is Role.CONSTANT else None
    if node.obstacle or constant is None:
        return node.obstacle
    if not constant.is_readable:
        return elided(node)
    if constant.type.element != wide:
        return f"the constant {node.makes[0].name} is written as {constant.type.element}"
    if wide != "i64":
        return None
    misfit = first_misfit(constant, "i32", _OPEN_BOUNDS if only_bounds else ())
    return None if misfit is None else too_large(node, misfit)


def _may_read_as_unsigned(context: FixContext, node: Node) -> bool:
    """Says whether a node is a cast that reads its input as unsigned, and that input may be negative."""
    operator = node.operator
    if operator is None or not context.has(operator, "casts") or context.is_plain_cast(operator):
        return False
    return not all(context.checked.facts.of(value, "is_nonnegative") for value in node.reads)


def _conversion(context: FixContext, node: Node, narrow: str) -> tuple[Constant, Constant] | None:
    constant = context.literal(node.makes[0])
    return (constant, saturated(constant, narrow)) if constant else None


COMPONENTS = for_each_width(_propose)

"""Makes a whole connected component of f64 or i64 compute in the narrow type, inputs and outputs included.

That is safe only for integers that cannot overflow, where no signature changes.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import zip_longest

from ...graph.casts import first_misfit, saturated
from ...graph.connectivity import reachable
from ...graph.model import Operator, Scalar
from ...rulebook.fix_rules import Safety
from ...words import plural
from ..context import NARROWER, FixContext
from ..plans import Blocked, Plan, Proposal
from .dataflow import Node, components, positions_in, start_of
from .narrow_safe import elided, flow_of, for_each_width, is_refused, refused_at, too_large
from .overflow import Exactness, OverflowJudge, allowed_ranges, first_overflow
from .retype import Conversion, Retyper

_OPEN_BOUNDS = (-(1 << 63), (1 << 63) - 1)


def _propose(context: FixContext, safety: Safety, wide: str) -> Iterator[Proposal]:
    only_safe, is_integer = safety == "safe", wide == "i64"
    if not is_refused(context, wide) or (only_safe and not is_integer):
        return
    failing, narrowed = refused_at(context, wide), []
    for component in components(flow_of(context, wide).nodes, shared=["constant"]):
        positions = positions_in(component)
        if failing.isdisjoint(positions) or (only_safe and not _is_safe(context, component)):
            continue
        if obstacle := next(_obstacles(context, component, is_integer), None):
            node, reason = obstacle
            yield Blocked(start_of([node]), reason, positions)
        else:
            narrowed.append(component)
    retyper = Retyper(context, wide, NARROWER[wide], partial(_conversion, narrow=NARROWER[wide]))
    verdicts = OverflowJudge(context).judge(list(map(allowed_ranges, narrowed))) if is_integer else []
    for component, exactness in zip_longest(narrowed, verdicts):
        yield retyper.retype(component, _plan(component, wide, exactness))


def _is_safe(context: FixContext, component: list[Node]) -> bool:
    is_interface = any(node.is_interface for node in component)
    return not is_interface and not first_overflow(allowed_ranges(component), context.checked.facts)


def _plan(component: list[Node], wide: str, exactness: Exactness | None) -> Plan:
    count = len([node for node in component if node.operator and not node.constant])
    message = f"changed {plural(count, 'operator') if count else 'an input or output'} from {wide} to {NARROWER[wide]}"
    is_interface = any(node.is_interface for node in component)
    help = f"computes it in {NARROWER[wide]}{', which changes a signature' if is_interface else ''}"
    plan = Plan(start_of(component), message, help)
    if exactness:
        plan.message, plan.help = f"{message}; {exactness.words}", f"{help}; {exactness.words}"
    plan.is_unsafe = is_interface or not (exactness and exactness.is_certain)
    return plan


def _obstacles(context: FixContext, component: list[Node], is_integer: bool) -> Iterator[tuple[Node, str]]:
    """Yields the nodes that cannot be narrowed, each with the reason."""
    computed = _computed_with(context, component) if is_integer else set()
    for node in component:
        if node.obstacle:
            yield node, node.obstacle
        elif node.constant and not node.constant.is_readable:
            yield node, elided(node)
        elif is_integer and (reason := _integer_obstacle(context, node, node in computed)):
            yield node, reason


def _computed_with(context: FixContext, component: list[Node]) -> set[Node]:
    """Returns the nodes whose values end up in arithmetic, and not only in comparisons, minimums and maximums."""

    def passes_on(node: Node) -> bool:
        return node.role in ("mover", "copy") or (node.role == "channel" and not node.is_interface)

    def only_orders(node: Node) -> bool:
        return node.operator is not None and context.has(node.operator, "picks-extreme", "compares")

    operands = (maker for node in component if not passes_on(node) and not only_orders(node) for maker in node.makers)
    return reachable(operands, lambda node: node.makers if passes_on(node) else ())


def _integer_obstacle(context: FixContext, node: Node, is_computed_with: bool) -> str | None:
    """Says why a node would give other numbers in i32. The ends of i64 may stand for no bound in a comparison."""
    if node.constant:
        misfit = first_misfit(node.constant, "i32", () if is_computed_with else _OPEN_BOUNDS)
        return None if misfit is None else too_large(node, misfit)
    if node.operator is None:
        return None
    for bound in _clamp_bounds(context, node.operator):
        if bound not in _OPEN_BOUNDS and not -(1 << 31) <= bound < 1 << 31:
            return f"the bound {bound} does not fit i32"
    is_unsigned_cast = node.role == "other" and context.has(node.operator, "casts")
    if is_unsigned_cast and not all(context.checked.facts.of(value, "is_nonnegative") for value in node.reads):
        return "a CAST reads it as unsigned, so a negative number would become another in i32"
    return None


def _clamp_bounds(context: FixContext, operator: Operator) -> list[int]:
    rule = context.rule(operator)
    if rule is None or "picks-extreme" not in rule.traits:
        return []
    given = (operator.attributes.get(each.spellings[0]) for each in rule.attributes if each.kind == "number")
    bounds = (bound.value if isinstance(bound, Scalar) else bound for bound in given)
    return [bound for bound in bounds if type(bound) is int]


def _conversion(node: Node, narrow: str) -> Conversion | None:
    return (node.constant, saturated(node.constant, narrow)) if node.constant else None


COMPONENTS = for_each_width(_propose)

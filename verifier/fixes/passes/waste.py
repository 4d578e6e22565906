"""Removes what exporters waste: transposes that cancel, and second copies of large constants."""

from __future__ import annotations

from collections.abc import Iterator

from ...checks.transposes import CANCELLING, Detour, Order, detours, inverse, only_reshapes, permuted, shape_of
from ...graph.model import Operator, Value
from ...graph.types import Shape
from ...rulebook.fix_rules import Safety
from ..builder import RESHAPE, TRANSPOSE
from ..context import FixContext
from ..plans import Pass, Plan, Proposal


def _cancel_transposes(context: FixContext, safety: Safety) -> Iterator[Proposal]:
    return (_without_detour(context, detour) for detour in detours(context.checked))


def _without_detour(context: FixContext, detour: Detour) -> Plan:
    """Builds the inside anew in the outer order. No old value changes its meaning, so other plans may still read it."""
    plan = Plan(detour.exits[0], "removed TRANSPOSEs that cancel", "removes the TRANSPOSEs that cancel")
    use_def, back = context.use_def, inverse(detour.order)
    in_outer_order = {entry.results[0]: entry.operands[0] for entry in detour.entries}
    for old, inputs in detour.inside.items():
        first_built, (result,) = len(use_def.adopted), old.results
        for value in inputs:
            if value not in in_outer_order:
                in_outer_order[value] = _transposed(context, value, back, old.position)
        operands = [in_outer_order[value] if value in inputs else value for value in old.operands]
        new = in_outer_order[result] = Value("", result.type and result.type._replace(shape=permuted(result, back)))
        use_def.adopt(Operator(old.name, operands, [new], old.attributes, old.position))
        if result in detour.escaping:
            plan.replaced[result] = _transposed(context, new, detour.order, old.position)
            plan.stands_for[plan.replaced[result]] = result
        plan.inserted.update(dict.fromkeys(use_def.adopted[first_built:], old))
    plan.replaced.update({each.results[0]: in_outer_order[each.operands[0]] for each in detour.exits})
    plan.removed += [*detour.inside, *detour.exits]
    producers = (use_def.producers.get(value) for old in plan.removed for value in old.operands)
    plan.retired += [producer for producer in producers if producer and context.is_disposable(producer)]
    return plan


def _transposed(context: FixContext, value: Value, order: Order, position: int) -> Value:
    """Returns a value in another order of dimensions, without a TRANSPOSE where that would move no element."""
    if not only_reshapes(value, order):
        return context.builder.operator(TRANSPOSE, {"input1": value, "perms": order}, position)[0]
    shape, literal = permuted(value, order), context.literal(value)
    if literal and literal.is_readable and shape != shape_of(value):
        return context.builder.constant(literal, None, shape, position)
    return _reshaped(context, value, shape, position)


def _reshaped(context: FixContext, value: Value, shape: Shape, position: int) -> Value:
    if shape == shape_of(value):
        return value
    return context.builder.operator(RESHAPE, {"input1": value, "shape": shape}, position)[0]


def _share_constants(context: FixContext, safety: Safety) -> Iterator[Proposal]:
    from ...checks.duplicates import TRANSPOSED, duplicates

    for rule, copy, first, size in duplicates(context.checked):
        if not context.admits(rule):
            continue
        what = f"{'a TRANSPOSE of ' if rule == TRANSPOSED else ''}the earlier constant, which saves {size:,} bytes"
        plan = Plan(copy, f"replaced a constant with {what}", f"replaces it with {what}")
        first_built, shape = len(context.use_def.adopted), shape_of(copy.results[0])
        order = (*range(len(shape) - 2), len(shape) - 1, len(shape) - 2)
        stored_shape = permuted(copy.results[0], order) if rule == TRANSPOSED else shape
        value = _reshaped(context, first.results[0], stored_shape, copy.position)
        value = _transposed(context, value, order, copy.position) if rule == TRANSPOSED else value
        plan.inserted = dict.fromkeys(context.use_def.adopted[first_built:], copy)
        plan.replaced[copy.results[0]], plan.removed = value, [copy]
        yield plan


TRANSPOSES = Pass(_cancel_transposes, CANCELLING, only_saves=True)
CONSTANTS = Pass(_share_constants, ("weights/duplicate", "weights/transposed-duplicate"), only_saves=True)

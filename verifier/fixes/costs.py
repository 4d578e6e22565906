"""Works out the bytes that a plan adds to the weights and to the memory of a graph."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from copy import copy
from itertools import filterfalse

from ..analysis.facts import Facts
from ..graph.model import Block, Operator
from ..graph.types import stored_bytes
from ..graph.use_def import UseDef
from ..words import added_bytes
from .context import FixContext
from .patterns import replaced_by
from .plans import Plan


def note_costs(plans: Iterable[Plan], context: FixContext) -> None:
    """Records the weights and the memory that each plan adds, and names them in its help."""
    counted: set[Operator] = set()
    for plan in plans:
        # Plans may share a new constant, which then counts for the first.
        _note_cost(plan, [*filterfalse(counted.__contains__, plan.inserted), *plan.rewritten.values()], context)
        counted.update(plan.inserted)


def _note_cost(plan: Plan, new: list[Operator], context: FixContext) -> None:
    if added := _weight_bytes(new, context):
        plan.added_weight_bytes = added - _weight_bytes(_dropped(plan, new, context), context)
    layers = [operator for operator in new if operator.operands]
    if plan.declared and len(layers) > 1 and isinstance(old := plan.subject, Operator):
        key = note_costs, plan.cure, len(new), *(value.type for value in (*old.operands, *old.results))
        if key not in context.memo:
            last = replaced_by(context, old, plan.declared[0])
            after, before = (_peak_bytes(each, last, context) for each in (new, [*dict.fromkeys((old, last))]))
            context.memo[key] = 0 if after is None or before is None else after - before
        plan.added_memory_bytes = context.memo[key]
    if costs := added_bytes(plan.added_weight_bytes, plan.added_memory_bytes):
        plan.help += f"; it adds {' and '.join(costs)}"


def _weight_bytes(operators: Iterable[Operator], context: FixContext) -> int:
    constants = (operator for operator in operators if not operator.operands and context.has(operator, "constant"))
    return sum(stored_bytes(result.type) or 0 for operator in constants for result in operator.results)


def _dropped(plan: Plan, new: Sequence[Operator], context: FixContext) -> set[Operator]:
    """Returns the operators that a plan replaces, and those that only they use."""
    use_def, dropped = context.use_def, {*plan.removed, *plan.rewritten}
    kept = {*plan.replaced.values(), *(value for operator in new for value in operator.operands)}
    constants = (value for operator in new if not operator.operands for value in operator.results)
    replaced = {*plan.replaced, *filter(None, map(plan.stands_for.get, constants))}
    pending = [*replaced, *(value for operator in dropped for value in operator.operands)]
    while pending:
        value = pending.pop()
        producer = None if value in kept else use_def.producers.get(value)
        if producer and producer not in dropped and (value in replaced or dropped.issuperset(use_def.users(value))):
            dropped.add(producer)
            pending += producer.operands
    return dropped


def _peak_bytes(operators: list[Operator], old: Operator, context: FixContext) -> int | None:
    """Measures operators that give the results of `old`, as a function of their own."""
    from ..analysis.figures import Meter

    made = {value for operator in operators for value in operator.results}
    function, graph = Block("main"), copy(context.checked.graph)
    read = dict.fromkeys(value for operator in operators for value in operator.operands if value not in made)
    function.inputs = [value for value in read if not context.checked.facts.of(value, "is_constant")]
    function.operators, function.outputs = operators, list(old.results)
    graph.functions, graph.declarations = [function], Block("module")
    use_def = UseDef(graph)
    return Meter(graph, use_def, Facts(use_def, context.target), context.target).measure().summary.peak_bytes

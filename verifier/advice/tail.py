"""Finds where to end a graph of which only the last part is refused, and tries that."""

from __future__ import annotations

import shlex
from collections.abc import Collection, Iterator

from ..diagnostics.findings import Checked
from ..graph.cutting import Cut, cut, entry_argument, named_values, varying_values
from ..graph.model import Block, Operator, Value, values_read

_MAX_OUTPUTS = 16


def tail_flags(checked: Checked, refused: Collection[Operator]) -> str | None:
    """Returns the options that cut these operators off, if that keeps every convolution and matrix product."""
    graph, function, products = checked.graph, checked.graph.entry(), checked.facts.products
    # More outputs would be added to the user's own, which keep the tail.
    if not function or not products or graph.is_ended_early or not set(function.operators) >= set(refused):
        return None
    varying = varying_values(function)
    tail = _tail(checked, function, set(refused), varying)
    if not tail.isdisjoint(products):
        return None
    read = {value for operator in tail for value in values_read(operator)} & varying - set(function.outputs)
    made = [value for operator in function.operators if operator not in tail for value in operator.results]
    # The outputs that stay keep their order.
    ends = [*filter(set(made).__contains__, dict.fromkeys(function.outputs)), *filter(read.__contains__, made)]
    names = [next(_names(checked, function, value), "") for value in ends if len(ends) <= _MAX_OUTPUTS]
    if not names or not all(names) or not _is_rid_of(checked, refused, names):
        return None
    entry = f"--entry {entry_argument(graph)} " if graph.member and not graph.uncut else ""
    return entry + shlex.join(word for name in names for word in ("--outputs", name))


def _tail(checked: Checked, function: Block, tail: set[Operator], varying: set[Value]) -> set[Operator]:
    """Widens some operators to all that follows them, and to whole layers or else back to the activations' type."""
    origin, producers, products = checked.graph.source.origin, checked.use_def.producers, checked.facts.products
    activations = {type.element for each in products if (type := each.operands[0].type)}
    layers = {origin(each).layer for each in tail}.difference([None], (origin(each).layer for each in products))
    working = [operator for operator in function.operators if not varying.isdisjoint(operator.results)]
    tail = tail.union(operator for operator in working if origin(operator).layer in layers)
    for operator in () if layers else reversed(working):
        inner = (v for v in operator.operands if v in varying and v.type and v.type.element not in activations)
        tail.update(filter(None, map(producers.get, inner)) if operator in tail else ())
    for operator in function.operators:
        if not tail.isdisjoint(map(producers.get, values_read(operator))):
            tail.add(operator)
    return tail


def _names(checked: Checked, function: Block, value: Value) -> Iterator[str]:
    """Yields the names that mean this value alone in the user's file, the most telling first."""
    graph, revision = checked.graph, checked.revision
    layer = graph.source.origin(checked.use_def.producers[value]).layer
    own = dict(zip(function.outputs, function.output_names, strict=False)).get(value)
    as_read = (revision.original, revision.blocks[function]) if revision else (graph, function)
    for name in filter(None, (own, layer, value.name)):
        is_same = named_values(*as_read, name) == [revision.original_of(value) if revision else value]
        if is_same and named_values(graph, function, name) == [value] and not name.startswith("-"):
            yield name


def _is_rid_of(checked: Checked, refused: Collection[Operator], outputs: list[str]) -> bool:
    """Says whether the graph, ended at these outputs, has none of these operators and no new error."""
    (part,) = cut([checked.graph], Cut(None, outputs))
    after, known = checked.checker.check(part), {(each.violation.rule.id, each.subject) for each in checked.errors}
    # The user's input shapes may name an input that would go.
    before, now = checked.graph.entry(), part.entry()
    keeps_inputs = not checked.revision or bool(before and now and before.inputs == now.inputs)
    has_new_error = any((each.violation.rule.id, each.subject) not in known for each in after.errors if each.operator)
    return keeps_inputs and not has_new_error and set(after.use_def.operators).isdisjoint(refused)

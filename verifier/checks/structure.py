"""Checks a graph's structure: definitions and uses, cycles, regions and calls."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import TypeVar

from ..diagnostics.findings import Finding, finding, violation
from ..graph.model import CALL, Block, Graph, Operator, Subject, Value
from ..graph.use_def import UseDef
from ..rulebook.catalog import general_rule
from ..rulebook.needs import DIALECT
from ..rulebook.target import Target
from .predicates import limit_violation

_Node = TypeVar("_Node", bound=Hashable)


def check_structure(graph: Graph, use_def: UseDef, target: Target) -> Iterator[Finding]:
    for fault in graph.reader_findings:
        if target.applies(general_rule(fault.rule)):
            yield Finding(violation(fault.rule, fault.details), fault.subject)
    owners = [operator for operator in use_def.operators if operator.regions]
    # The regions of another dialect's operator may read outer values.
    open_regions = {region for operator in owners if operator.is_foreign for region in operator.regions}
    may_capture = "graph/not-isolated" in target.spec.waives or DIALECT in target.features
    for block in use_def.blocks:
        yield from _check_definitions(block, use_def, may_capture or block in open_regions)
    if owners:
        yield from _check_homes(use_def.blocks)
        yield from _check_nesting(graph, use_def, target)
    yield from _check_calls(graph, use_def)


def _check_definitions(block: Block, use_def: UseDef, may_capture: bool) -> Iterator[Finding]:
    defined: set[Value] = set()
    for value in block.inputs:
        if value in defined or value.type is None:
            yield finding("graph/defined-twice" if value.type else "graph/undefined", value, name=value.name)
        defined.add(value)
    early_uses: list[tuple[Operator, Value]] = []
    for operator in block.operators:
        if not defined.issuperset(operator.operands):
            early_uses += [(operator, value) for value in dict.fromkeys(operator.operands) if value not in defined]
        for value in operator.results:
            if value in defined:
                yield finding("graph/defined-twice", operator, name=value.name)
            elif value.type is None and not operator.is_foreign:
                yield finding("graph/undefined", operator, name=value.name)
            defined.add(value)
    for operator, value in early_uses:
        if value not in defined and (rule_id := _why_missing(value, use_def, may_capture)):
            yield finding(rule_id, operator, name=value.name)
    for value in dict.fromkeys(block.outputs):
        if value not in defined and (rule_id := _why_missing(value, use_def, may_capture)):
            yield Finding(violation(rule_id, {"name": value.name}), value, block)
    if any(value in defined for _, value in early_uses):
        yield from _check_cycles(block)


def _check_homes(blocks: Iterable[Block]) -> Iterator[Finding]:
    """Reports each value that two blocks define. A region of a flatbuffer can do that by naming an outer tensor."""
    homes: dict[Value, Block] = {}
    for block in blocks:
        definers: list[tuple[Value, Subject]] = [(value, value) for value in block.inputs]
        definers += ((value, operator) for operator in block.operators for value in operator.results)
        for value, subject in definers:
            if homes.setdefault(value, block) is not block:
                yield finding("graph/defined-twice", subject, name=value.name)


def _why_missing(value: Value, use_def: UseDef, may_capture: bool) -> str | None:
    if value in use_def.producers or value in use_def.inputs:
        return None if may_capture else "graph/not-isolated"
    return "graph/undefined" if value.type is None else "graph/dangling"


def _check_cycles(block: Block) -> Iterator[Finding]:
    producers = {result: operator for operator in block.operators for result in operator.results}
    # An operator that redefines an input has its own error, which should not also show as a cycle.
    for value in block.inputs:
        producers.pop(value, None)

    def sources(operator: Operator) -> Iterable[Operator]:
        return (producers[value] for value in operator.operands if value in producers)

    for operator, length in _cycles(block.operators, sources):
        yield finding("graph/cycle", operator, length=length)


def _cycles(nodes: Iterable[_Node], successors: Callable[[_Node], Iterable[_Node]]) -> Iterator[tuple[_Node, int]]:
    """Yields the nodes at which a depth-first search closes a cycle, each once, with the cycle's length."""
    finished: set[_Node] = set()
    reported: set[_Node] = set()
    for root in nodes:
        if root in finished:
            continue
        depths, stack = {root: 0}, [(root, iter(successors(root)))]
        while stack:
            node, remaining = stack[-1]
            successor = next(remaining, None)
            if successor is None:
                finished.add(node)
                del depths[node], stack[-1]
            elif successor in depths:
                if successor not in reported:
                    reported.add(successor)
                    yield successor, len(stack) - depths[successor]
            elif successor not in finished:
                depths[successor] = len(stack)
                stack.append((successor, iter(successors(successor))))


def _check_nesting(graph: Graph, use_def: UseDef, target: Target) -> Iterator[Finding]:
    """Reports the outermost operators that are too deep. A called function is as deep as its call."""
    limit = target.limits["MAX_NESTING"].value
    pending = [(function, 0) for function in graph.functions]
    seen = set(pending)
    while pending:
        block, depth = pending.pop()
        for operator in block.operators:
            inner = [(region, depth + 1) for region in operator.regions if not operator.is_foreign]
            if inner and depth >= limit:
                yield Finding(limit_violation("MAX_NESTING", operator.name, "depth", depth + 1, target), operator)
                continue
            if callee := use_def.callee(operator):
                inner.append((callee, depth))
            pending += [entry for entry in inner if entry not in seen]
            seen.update(inner)


def _check_calls(graph: Graph, use_def: UseDef) -> Iterator[Finding]:
    calls = [operator for operator in use_def.operators if operator.name == CALL]
    if not calls:
        return
    for call in calls:
        callee = use_def.callee(call)
        if callee is None:
            yield finding("graph/unknown-function", call, name=str(call.attributes.get("callee")))
            continue
        sides = ("arguments", callee.inputs, call.operands), ("results", callee.outputs, call.results)
        for what, declared, actual in sides:
            if all(value.type for value in (*declared, *actual)) and _types(declared) != _types(actual):
                details = {"declared": tuple(_types(declared)), "actual": tuple(_types(actual))}
                yield finding("graph/signature", call, what=what, **details)

    def entered(block: Block) -> Iterator[Block]:
        for operator in block.operators:
            yield from [called] if (called := use_def.callee(operator)) else operator.regions

    for function, _ in _cycles(graph.functions, entered):
        yield finding("graph/recursion", function, name=function.name)


def _types(values: Sequence[Value]) -> list[object]:
    return [value.type for value in values]

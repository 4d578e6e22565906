"""Replaces each call by a copy of its function's body."""

from __future__ import annotations

import math
from graphlib import CycleError, TopologicalSorter

from .copies import Copy
from .model import CALL, Block, Graph, Operator, Value
from .revision import Revision
from .use_def import UseDef

MAX_INLINED_OPERATORS = 1_000_000


def inlined_size(graph: Graph, use_def: UseDef) -> float:
    """Returns how many operators inlining would visit, without inlining. It is infinite if a function calls itself."""
    entered = {
        block: [inner for op in block.operators for inner in (*op.regions, use_def.callee(op)) if inner]
        for block in use_def.blocks
    }
    sizes: dict[Block, int] = {}
    try:
        for block in TopologicalSorter(entered).static_order():
            # Without a ceiling, a deep tree of calls would make numbers of thousands of digits.
            sizes[block] = min(len(block.operators) + sum(sizes[inner] for inner in entered[block]), 1 << 62)
    except CycleError:
        return math.inf
    return sum(sizes[function] for function in graph.public_functions())


def inlined(graph: Graph) -> Revision:
    """Returns a copy of a graph that has only its public functions, with every call inlined.

    `original_of` gives the operator or value of `graph` that each one copies. The graph's structure must be valid, and
    the caller bounds the work with `inlined_size`.
    """
    revision = Revision(graph)
    revision.graph.functions = revision.graph.public_functions()
    functions = {function.name: function for function in graph.functions}
    returned: dict[Value, Value] = {}
    # A block's regions are visited after it, so those that inlining brings are visited too.
    for block in revision.graph.blocks():
        # Calls may be chained deeper than Python's stack. A call's entry with its body marks where that body ends.
        pending: list[tuple[Operator, Block | None]] = [(operator, None) for operator in reversed(block.operators)]
        block.operators = []
        while pending:
            operator, body = pending.pop()
            operator.operands = [returned.get(value, value) for value in operator.operands]
            if body:
                returned.update(zip(operator.results, [returned.get(v, v) for v in body.outputs], strict=True))
            elif operator.name == CALL:
                callee = functions[str(operator.attributes["callee"])]
                copy = Copy([callee], zip(callee.inputs, operator.operands, strict=True))
                revision.include(copy)
                (body,) = copy.roots
                pending += [(operator, body), *((inner, None) for inner in reversed(body.operators))]
            else:
                block.operators.append(operator)
        block.outputs = [returned.get(value, value) for value in block.outputs]
    return revision

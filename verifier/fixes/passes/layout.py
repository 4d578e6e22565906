"""Mends the layout of a .tosa file. Most faults need no change to the graph, since the writer lays it out anew."""

from __future__ import annotations

from collections.abc import Iterator

from ...graph.model import Block
from ...rulebook.fix_rules import Safety
from ..builder import IDENTITY
from ..context import FixContext
from ..plans import Pass, Plan, Proposal

_RETURNED = "file/returned-input"
# For each rule, what was done and what --fix would do.
_WORDS = {
    "file/operator-order": ("put the operators in order", "puts the operators in order"),
    "file/handed-on-input": ("gave the output a tensor of its own", "copies the input with an IDENTITY"),
}


def _propose(context: FixContext, safety: Safety) -> Iterator[Proposal]:
    for fault in context.checked.graph.reader_findings:
        # JSON is edited in place, and so keeps its layout.
        if fault.rule in _WORDS and fault.rule in context.wanted_by_rule and fault.details["is_binary"]:
            plan = Plan(fault.subject, *_WORDS[fault.rule])
            plan.left_to_writer.append(fault)
            yield plan


def _copy_returned_inputs(context: FixContext, safety: Safety) -> Iterator[Proposal]:
    for fault in context.checked.graph.reader_findings:
        if fault.rule == _RETURNED and isinstance(block := fault.subject, Block) and block.operators:
            change = "with an IDENTITY, which gives that output another name"
            plan, first = Plan(block, f"copied the input {change}", f"copies the input {change}"), block.operators[0]
            plan.is_unsafe, plan.left_to_writer = True, [fault]
            for index, value in enumerate(block.outputs):
                if value in block.inputs:
                    (copy,) = context.builder.operator(IDENTITY, {"input1": value}, first.position)
                    plan.inserted[context.use_def.producers[copy]], plan.redirected[block, index] = first, copy
            yield plan


ANEW = Pass(_propose, tuple(_WORDS))
RETURNED_INPUTS = Pass(_copy_returned_inputs, _RETURNED)

"""Mends the layout of a .tosa file. The graph needs no change, since any fix has the writer lay the file out anew."""

from __future__ import annotations

from collections.abc import Iterator

from ...rulebook.fix_rules import Safety
from ..context import FixContext
from ..plans import Pass, Plan, Proposal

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


ANEW = Pass(_propose, tuple(_WORDS))

"""Says what the fixes changed and which were blocked, by places in the original file."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from ..diagnostics.findings import Checked
from ..diagnostics.locator import Locator
from ..diagnostics.precision import precision_loss, total_loss
from ..graph.model import Block, Value
from ..graph.revision import Revision
from ..results import Fix
from .plans import Applied, Blocked, Plan


def fixes(applied: Sequence[Applied], revision: Revision, original: Checked) -> tuple[Fix, ...]:
    locator, signatures, loss_of = Locator(original), _signatures(applied, revision), cache(precision_loss)
    made = []
    for kind, plan in applied:
        loss = total_loss(itertools.starmap(loss_of, plan.conversions.items()))
        location = locator.locate_subject(revision.original_of(plan.subject))
        signature = "; ".join(signatures.get(plan, ())) or None
        made.append(
            Fix(kind, plan.message, location, *loss, signature, _added_operators(plan), plan.added_multiplications)
        )
    return tuple(sorted(made, key=lambda fix: fix.location.line or 0))


def notes(blocked_fixes: Iterable[Blocked], revision: Revision, original: Checked) -> tuple[str, ...]:
    locator, said = Locator(original), {}
    for blocked in blocked_fixes:
        location = locator.locate_subject(revision.original_of(blocked.subject))
        where = f"line {location.line}" if location.line else location.graph_path
        said[f"no fix at {where}: {blocked.reason}"] = location.line or 0
    return tuple(sorted(said, key=said.__getitem__))


def _added_operators(plan: Plan) -> int:
    """Counts what a declared fix adds, constants aside. The other fixes only change operators or take them away."""
    return sum(bool(operator.operands) for operator in plan.inserted) - len(plan.removed) if plan.rules else 0


def _signatures(applied: Sequence[Applied], revision: Revision) -> dict[Plan, list[str]]:
    """Describes how each function's signature changed in all, and files that under the last fix that touched it."""
    functions = [function for function in revision.graph.functions if function in revision.blocks]
    owners = {value: function for function in functions for value in (*function.inputs, *function.outputs)}
    last: dict[Block, Plan] = {}
    for _, plan in applied:
        last.update(dict.fromkeys(_functions_of(plan, owners), plan))
    signatures: dict[Plan, list[str]] = {}
    for function in functions:
        before, after = _signature(revision.blocks[function]), _signature(function)
        if before != after:
            plan = last.get(function, applied[-1].plan)
            signatures.setdefault(plan, []).append(f"{function.name}: {before} becomes {after}")
    return signatures


def _functions_of(plan: Plan, owners: dict[Value, Block]) -> Iterator[Block]:
    yield from plan.removed_inputs.values()
    yield from (owners[value] for value in plan.retyped if value in owners)
    yield from (user for user, _ in plan.redirected if isinstance(user, Block))


def _signature(function: Block) -> str:
    inputs, outputs = (", ".join(str(value.type) for value in side) for side in (function.inputs, function.outputs))
    return f"({inputs}) -> ({outputs})"

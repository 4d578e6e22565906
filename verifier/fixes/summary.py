"""Says what the fixes changed and which were blocked, by places in the original file."""

from __future__ import annotations

import heapq
import itertools
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cache
from operator import attrgetter

from ..diagnostics.findings import Checked
from ..diagnostics.locator import MAX_LISTED, Locator, listed_places
from ..diagnostics.precision import precision_loss, total_loss
from ..graph.model import Block, Operator, Subject, Value
from ..graph.revision import Revision
from ..results import Fix
from ..words import short_path
from .plans import Blocked, Plan


def fixes(made: Sequence[Plan], revision: Revision, original: Checked) -> dict[Plan, Fix]:
    """Describes each plan that was made, in the order of the file's lines."""
    locator, signatures, loss_of = Locator(original), _signatures(made, revision), cache(precision_loss)
    described = {}
    groups: dict[Hashable, int] = {}
    for plan in made:
        loss = total_loss(itertools.starmap(loss_of, plan.conversions.items()))
        subject = revision.original_of(plan.subject)
        signature = "; ".join(signatures.get(plan, ())) or None
        cure = plan.safety, plan.cure, signature, bool(loss.infinite), bool(loss.zero)
        idiom = subject.name if isinstance(subject, Operator) else None, locator.origin(subject).frame
        group = groups.setdefault((cure, idiom), len(groups))
        added = _added_operators(plan), plan.added_multiplications
        described[plan] = Fix(
            plan.safety, plan.message, locator.locate_subject(subject), *loss, signature, *added, group
        )._replace(added_weight_bytes=plan.added_weight_bytes, added_memory_bytes=plan.added_memory_bytes)
    return dict(sorted(described.items(), key=lambda item: item[1].location.line or 0))


def notes(blocked_fixes: Iterable[Blocked], revision: Revision, original: Checked) -> tuple[str, ...]:
    """Says why fixes were blocked, once for each pass, kind of operator and line of the model's source."""
    locator = Locator(original)
    groups: dict[tuple[Hashable, str | None], dict[Subject, str]] = {}
    for blocked in blocked_fixes:
        subject = revision.original_of(blocked.subject)
        kind = blocked.source, blocked.rules, subject.name if isinstance(subject, Operator) else None
        groups.setdefault((kind, locator.origin(subject).frame), {})[subject] = blocked.reason
    said = {}
    for (_, frame), reasons in groups.items():
        subjects = heapq.nsmallest(MAX_LISTED, reasons, key=attrgetter("position"))
        first, reason = list(map(locator.locate_subject, subjects)), reasons[subjects[0]]
        if len(set(reasons.values())) > 1:
            reason += ", and likewise in the other places"
        source = f" (from {short_path(frame)})" if frame else ""
        said[f"no fix at {listed_places(first, len(reasons))}{source}: {reason}"] = first[0].line or 0
    return tuple(sorted(said, key=said.__getitem__))


def _added_operators(plan: Plan) -> int:
    """Counts what a declared fix adds, constants aside. The other fixes only change operators or take them away."""
    return sum(bool(operator.operands) for operator in plan.inserted) - len(plan.removed) if plan.declared else 0


def _signatures(made: Sequence[Plan], revision: Revision) -> dict[Plan, list[str]]:
    """Describes the whole change to each function's signature, and attaches it to the last plan that changed it."""
    functions = [function for function in revision.graph.functions if function.name == revision.blocks[function].name]
    owners = {value: function for function in functions for value in (*function.inputs, *function.outputs)}
    last: dict[Block, Plan] = {}
    for plan in made:
        last.update(dict.fromkeys(_functions_of(plan, owners), plan))
    signatures: dict[Plan, list[str]] = {}
    for function in functions:
        before, after = _signature(revision.blocks[function]), _signature(function)
        if before != after:
            plan = last.get(function, made[-1])
            signatures.setdefault(plan, []).append(f"{function.name}: {before} becomes {after}")
    return signatures


def _functions_of(plan: Plan, owners: dict[Value, Block]) -> Iterator[Block]:
    yield from plan.removed_inputs.values()
    yield from (owners[value] for value in plan.retyped if value in owners)
    yield from (user for user, _ in plan.redirected if isinstance(user, Block))


def _signature(function: Block) -> str:
    inputs, outputs = (", ".join(str(value.type) for value in side) for side in (function.inputs, function.outputs))
    return f"({inputs}) -> ({outputs})"

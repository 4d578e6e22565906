"""Says what the fixes changed and which were blocked, by places in the original file."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from ..diagnostics.findings import Checked
from ..diagnostics.locator import Locator
from ..graph import arrays
from ..graph.constants import Constant, Sparse, Splat
from ..graph.model import Block, Value
from ..graph.revision import Revision
from ..results import Fix
from .plans import Applied, Blocked, Plan


class _Effect(NamedTuple):
    absolute: float = 0.0
    relative: float = 0.0
    infinite: int = 0
    zero: int = 0


def fixes(applied: Sequence[Applied], revision: Revision, original: Checked) -> tuple[Fix, ...]:
    locator, signatures, effect_of = Locator(original), _signatures(applied, revision), cache(_effect)
    made = []
    for kind, plan in applied:
        effects = [_Effect(), *itertools.starmap(effect_of, plan.conversions.items())]
        absolute, relative, infinite, zero = zip(*effects, strict=True)
        location = locator.locate_subject(revision.original_of(plan.subject))
        signature = "; ".join(signatures.get(plan, ())) or None
        made.append(
            Fix(kind, plan.message, location, max(absolute), max(relative), sum(infinite), sum(zero), signature)
        )
    return tuple(sorted(made, key=lambda fix: fix.location.line or 0))


def notes(blocked_fixes: Iterable[Blocked], revision: Revision, original: Checked) -> tuple[str, ...]:
    locator, said = Locator(original), {}
    for blocked in blocked_fixes:
        location = locator.locate_subject(revision.original_of(blocked.subject))
        where = f"line {location.line}" if location.line else location.graph_path
        said[f"no fix at {where}: {blocked.reason}"] = location.line or 0
    return tuple(sorted(said, key=said.__getitem__))


def _effect(before: Constant, after: Constant) -> _Effect:
    stored = before.values if isinstance(before, Sparse) else before
    repeats = (stored.type.size or 0) if isinstance(stored, Splat) else 1
    absolute, relative, infinite, zero = _Effect()
    for old, new in zip(arrays.pieces(before), arrays.pieces(after), strict=True):
        counted = np.isfinite(old) & (old != 0)
        old, new = old[counted].astype(np.float64), new[counted].astype(np.float64)
        infinite += int(np.isinf(new).sum()) * repeats
        zero += int((new == 0).sum()) * repeats
        kept = np.isfinite(new) & (new != 0)
        change = np.abs(new[kept] - old[kept])
        absolute = max(absolute, float(change.max(initial=0)))
        with np.errstate(over="ignore"):
            relative = max(relative, float((change / np.abs(old[kept])).max(initial=0)))
    return _Effect(absolute, relative, infinite, zero)


def _signatures(applied: Sequence[Applied], revision: Revision) -> dict[Plan, list[str]]:
    """Each function's whole change, under the last fix that had a part in it."""
    functions = revision.graph.functions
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
    yield from (owners[value] for value in plan.retyped if value in owners)
    yield from (user for user, _ in plan.redirected if isinstance(user, Block))


def _signature(function: Block) -> str:
    inputs, outputs = (", ".join(str(value.type) for value in side) for side in (function.inputs, function.outputs))
    return f"({inputs}) -> ({outputs})"

"""Finds the operator at which the difference between two runs starts."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from ..interpreter.tracing import Trace, TracedTensor
from .counterparts import Counterparts

# An error has jumped where it is this many times the error that the operator was given.
_JUMP = 10


class Parting(NamedTuple):
    """Where two runs start to differ."""

    tensor: TracedTensor
    error: float
    is_jump: bool
    """False where the error grows gradually, and the tensor is only the first that differs at all."""


def lasting_errors(trace: Trace, matches: Counterparts, ends: Sequence[TracedTensor]) -> dict[TracedTensor, float]:
    """Returns how much of each tensor's error lasts to the `ends`: the least error along the best path to one.

    This discounts a tensor that is all rounding, such as a sum that cancels, and one that was paired wrongly.
    """
    lasting = dict.fromkeys(ends, math.inf)
    for tensor in reversed(trace.tensors):
        if tensor in lasting:
            if tensor in matches:
                lasting[tensor] = min(lasting[tensor], matches[tensor].error)
            for operand in tensor.operands:
                lasting[operand] = max(lasting.get(operand, 0), lasting[tensor])
    return lasting


def _excused_constants(trace: Trace, matches: Counterparts) -> set[TracedTensor]:
    """Returns the constants that are not to blame: their first user is right, or has another reason to differ."""
    verdicts: dict[TracedTensor, bool] = {}
    for user in reversed(trace.tensors):
        match, others = matches.get(user), [matches.get(each) for each in user.operands if not each.is_constant]
        differs = match and match.is_same_operator and (user.is_constant or not match.agrees)
        is_excused = verdicts.get(user) or not differs or not all(each and each.agrees for each in others)
        verdicts.update({each: is_excused for each in user.operands if each.is_constant})
    return {tensor for tensor, is_excused in verdicts.items() if is_excused}


def find_parting(trace: Trace, matches: Counterparts, end: TracedTensor) -> Parting | None:
    """Returns the first operator whose error jumps and lasts to `end`, or else the first with any such error."""
    lasting, excused = lasting_errors(trace, matches, [end]), _excused_constants(trace, matches)
    inherited: dict[TracedTensor, float] = {}
    partings = []
    for tensor in filter(lasting.__contains__, trace.tensors):
        given = inherited[tensor] = max((inherited[each] for each in tensor.operands), default=0)
        match = None if tensor in excused else matches.get(tensor)
        if match and lasting[tensor]:
            inherited[tensor] = max(given, min(lasting[tensor], match.error))
            is_jump = match.error > max(match.noise, _JUMP * given) and lasting[tensor] > math.sqrt(_JUMP) * given
            partings += [Parting(tensor, match.error, is_jump)] if tensor.operator else []
    jumps = [each for each in partings if each.is_jump]
    if not jumps:
        return next(iter(partings), None)
    greatest = max(inherited[each.tensor] for each in jumps)
    first = next(each for each in jumps if _JUMP * inherited[each.tensor] >= greatest)
    # An operator that is far off may have no counterpart. Then the jump shows only further on.
    unmatched = {first.tensor}
    for tensor in reversed(trace.tensors):
        if tensor in unmatched:
            unmatched.update(
                each for each in tensor.operands if each.operator and not (each.is_constant or each in matches)
            )
            first = first._replace(tensor=tensor)
    return first

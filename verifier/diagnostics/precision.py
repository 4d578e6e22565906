"""Measures how much constants change in a narrower type, for diagnostics and for the report on a fix alike."""

from __future__ import annotations

import math
from array import array
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ..graph.casts import few_numbers, stored_numbers
from ..graph.constants import Constant, Sparse, Splat, memoised
from ..graph.dtypes import Number
from ..words import plural

if TYPE_CHECKING:
    from ..graph.arrays import Array

# How much of a cause's constants a check reads for its note.
_MAX_CONSTANTS_READ, _MAX_ELEMENTS_READ = 1 << 10, 1 << 24


class PrecisionLoss(NamedTuple):
    absolute: float = 0.0
    relative: float = 0.0
    """The largest change of a value that stays finite and does not become zero."""
    infinite: int = 0
    zero: int = 0
    """How many elements become so."""


def total_loss(losses: Iterable[PrecisionLoss]) -> PrecisionLoss:
    absolute, relative, infinite, zero = zip(PrecisionLoss(), *losses, strict=True)
    return PrecisionLoss(max(absolute), max(relative), sum(infinite), sum(zero))


def precision_loss(before: Constant, after: Constant) -> PrecisionLoss:
    """Compares two readable constants of the same form."""
    if numbers := few_numbers(before):
        return _loss_of_few(numbers, stored_numbers(after), _repeats(before))
    from ..graph import arrays

    pairs = zip(arrays.pieces(before), arrays.pieces(after), strict=True)
    return total_loss(_loss(old, new, _repeats(before)) for old, new in pairs)


def _repeats(constant: Constant) -> int:
    """Returns how many elements each stored number stands for."""
    stored = constant.values if isinstance(constant, Sparse) else constant
    return (stored.type.size or 0) if isinstance(stored, Splat) else 1


def _loss_of_few(old: Sequence[Number], new: Sequence[Number], repeats: int) -> PrecisionLoss:
    """Gives what `_loss` does, without numpy."""
    absolute, relative, infinite, zero = 0.0, 0.0, 0, 0
    for before, after in zip(old, new, strict=True):
        if before == after or before == 0 or not math.isfinite(before):
            continue
        if after == 0:
            zero += repeats
        elif math.isinf(after):
            infinite += repeats
        elif not math.isnan(after):
            change = abs(float(after) - float(before))
            absolute, relative = max(absolute, change), max(relative, change / abs(before))
    return PrecisionLoss(absolute, relative, infinite, zero)


def _loss(old: Array, new: Array, repeats: int) -> PrecisionLoss:
    import numpy as np

    counted = np.isfinite(old) & (old != 0)
    old, new = old[counted].astype(np.float64, copy=False), new[counted].astype(np.float64, copy=False)
    kept = np.isfinite(new) & (new != 0)
    change = np.abs(new[kept] - old[kept])
    with np.errstate(over="ignore"):
        absolute, relative = float(change.max(initial=0)), float((change / np.abs(old[kept])).max(initial=0))
    infinite, zero = int(np.count_nonzero(np.isinf(new))), int(np.count_nonzero(new == 0))
    return PrecisionLoss(absolute, relative, infinite * repeats, zero * repeats)


@memoised
def _loss_in_f32(constant: Constant) -> PrecisionLoss:
    repeats = _repeats(constant)
    if numbers := few_numbers(constant):
        return _loss_of_few(numbers, array("f", numbers), repeats)
    from ..graph import arrays

    return total_loss(_loss(old, arrays.convert_piece(old, "f32"), repeats) for old in arrays.pieces(constant))


def describe_narrowing(constants: Sequence[Constant]) -> str | None:
    """Says what f32 would do to f64 constants, which tells f64 by accident from f64 by need."""
    readable = [constant for constant in constants if constant.is_readable]
    if not readable:
        return "its constants are not in the file, so what f32 would do to them is unknown" if constants else None
    losses, left = [], _MAX_ELEMENTS_READ
    for constant in readable:
        cost = max((constant.type.size or 0) // max(_repeats(constant), 1), _MAX_ELEMENTS_READ // _MAX_CONSTANTS_READ)
        if cost <= left:
            losses.append(_loss_in_f32(constant))
            left -= cost
    if not losses:
        return None
    absolute, relative, infinite, zero = total_loss(losses)
    effects = [f"change by at most {absolute:.2g} ({relative:.2g} relative)"] if absolute else []
    effects += [f"have {plural(n, 'value')} become {what}" for n, what in ((infinite, "infinite"), (zero, "zero")) if n]
    which = "its constants" if len(losses) == len(readable) else f"a sample of {len(losses):,} of its constants"
    unread = f"; {len(constants) - len(readable)} more are not in the file" if len(readable) < len(constants) else ""
    if not effects:
        return f"f32 holds {which} exactly{unread}"
    return f"in f32 {which} would {' and '.join(effects)}{unread}"

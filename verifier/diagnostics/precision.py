"""Measures how much constants change in a narrower type, for diagnostics and for the report on a fix alike."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from ..graph.constants import Constant, Sparse, Splat, memoised
from ..words import plural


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
    import numpy as np

    from ..graph import arrays

    stored = before.values if isinstance(before, Sparse) else before
    repeats = (stored.type.size or 0) if isinstance(stored, Splat) else 1
    losses = []
    for old, new in zip(arrays.pieces(before), arrays.pieces(after), strict=True):
        counted = np.isfinite(old) & (old != 0)
        old, new = old[counted].astype(np.float64), new[counted].astype(np.float64)
        kept = np.isfinite(new) & (new != 0)
        change = np.abs(new[kept] - old[kept])
        with np.errstate(over="ignore"):
            absolute, relative = float(change.max(initial=0)), float((change / np.abs(old[kept])).max(initial=0))
        losses.append(
            PrecisionLoss(absolute, relative, int(np.isinf(new).sum()) * repeats, int((new == 0).sum()) * repeats)
        )
    return total_loss(losses)


@memoised
def _loss_in_f32(constant: Constant) -> PrecisionLoss:
    from ..graph import arrays

    return precision_loss(constant, arrays.mapped(constant, "f32", lambda array, start: arrays.cast(array, "f32")))


def describe_narrowing(constants: Iterable[Constant]) -> str | None:
    """Says what f32 would do to f64 constants, which tells f64 by accident from f64 by need."""
    constants = list(constants)
    readable = [constant for constant in constants if constant.is_readable]
    if not readable:
        return "its constants are not in the file, so what f32 would do to them is unknown" if constants else None
    absolute, relative, infinite, zero = total_loss(map(_loss_in_f32, readable))
    effects = [f"change by at most {absolute:.2g} ({relative:.2g} relative)"] if absolute else []
    effects += [f"have {plural(n, 'value')} become {what}" for n, what in ((infinite, "infinite"), (zero, "zero")) if n]
    unread = f"; {len(constants) - len(readable)} more are not in the file" if len(readable) < len(constants) else ""
    if not effects:
        return f"f32 holds its constants exactly{unread}"
    return f"in f32 its constants would {' and '.join(effects)}{unread}"

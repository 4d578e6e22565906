"""How much f64 constants would change as f32, which tells f64 by accident from f64 by need."""

from __future__ import annotations

from collections.abc import Iterable

from ..graph.constants import Constant, memoised
from ..words import plural


def describe_narrowing(constants: Iterable[Constant]) -> str | None:
    constants = list(constants)
    readable = [constant for constant in constants if constant.is_readable]
    if not readable:
        return "its constants are not in the file, so what f32 would do to them is unknown" if constants else None
    absolutes, relatives, infinities, zeros = zip(*map(_narrowing, readable), strict=True)
    absolute, relative, infinite, zero = max(absolutes), max(relatives), sum(infinities), sum(zeros)
    effects = [f"change by at most {absolute:.2g} ({relative:.2g} relative)"] if absolute else []
    effects += [f"have {plural(n, 'value')} become {what}" for n, what in ((infinite, "infinite"), (zero, "zero")) if n]
    unread = f"; {len(constants) - len(readable)} more are not in the file" if len(readable) < len(constants) else ""
    if not effects:
        return f"f32 holds its constants exactly{unread}"
    return f"in f32 its constants would {' and '.join(effects)}{unread}"


@memoised
def _narrowing(constant: Constant) -> tuple[float, float, int, int]:
    """The largest absolute and relative change, and how many values become infinite and zero."""
    import numpy as np

    absolute = relative = 0.0
    infinite = zero = 0
    for chunk in constant.chunks():
        wide = np.array(chunk, np.float64)
        wide = wide[np.isfinite(wide) & (wide != 0)]
        with np.errstate(over="ignore", under="ignore"):
            narrow = wide.astype(np.float32).astype(np.float64)
        infinite += int(np.isinf(narrow).sum())
        zero += int((narrow == 0).sum())
        kept = np.isfinite(narrow) & (narrow != 0)
        change = np.abs(narrow[kept] - wide[kept])
        absolute = max(absolute, float(change.max(initial=0)))
        relative = max(relative, float((change / np.abs(wide[kept])).max(initial=0)))
    return absolute, relative, infinite, zero

"""Says, for each finding, whether a fix exists."""

from __future__ import annotations

from collections.abc import Callable

from ..checks.causes import Offer
from ..checks.findings import Finding
from ..checks.run import Checked


def offers(checked: Checked) -> Callable[[Finding], Offer]:
    return lambda finding: Offer()

"""The options of a run. They stand apart from the code that runs graphs, so that reading them loads no numpy."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

Arrays = Sequence[Any] | Mapping[str, Any]
"""The arrays of one sample, by position or by name."""
Inputs = str | Arrays
"""The path of a file of arrays, or the arrays themselves."""
Progress = Callable[[int, int], None]
"""A callback for how many operators have run, and how many there are. However a run ends, the two are then equal."""


class RunOptions(NamedTuple):
    inputs: Sequence[Inputs]
    rtol: float | None = None
    atol: float | None = None
    progress: Progress | None = None

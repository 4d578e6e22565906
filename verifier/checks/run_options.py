"""What the user gives for a run of a graph."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

Inputs = str | Sequence[Any] | Mapping[str, Any]
"""The path of an .npz file, or arrays by position or by name."""
Progress = Callable[[int, int], None]
"""Is told how many operators have run, and how many there are. The two are equal at the end, however the run ends."""


class RunOptions(NamedTuple):
    inputs: Inputs
    rtol: float | None = None
    atol: float | None = None
    progress: Progress | None = None

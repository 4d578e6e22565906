"""What can go wrong in a run. The run continues after a broken requirement, and ends at an error."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from ..errors import TosaVerifyError
from ..graph.model import Operator


class BrokenRequirement(NamedTuple):
    """A REQUIRE of the specification that did not hold, which makes the operator's result unpredictable."""

    operator: Operator
    message: str
    """Gives the first offending value and its index."""
    rule: str | None
    """The id of the shipped rule that states the requirement, if one does."""


class RunError(TosaVerifyError):
    """A graph cannot be run. The message is one line."""

    def __init__(self, message: str) -> None:
        super().__init__(message)
        # Where the run stopped, and what had been broken by then, which may be the cause.
        self.operator: Operator | None = None
        self.broken_requirements: Sequence[BrokenRequirement] = ()


class InputError(RunError):
    """The arrays do not fit the graph's inputs."""


class LimitError(RunError):
    """A run would pass one of its limits."""


class Limits(NamedTuple):
    """What one run may use."""

    iterations: int = 100_000
    """Loop iterations and calls, counted together over the whole run."""
    depth: int = 64
    """How deeply calls and regions may nest."""
    bytes: int = 8 << 30
    """The bytes of all live values. A tensor may have an eighth as many elements, as kernels compute in 64 bits."""

    def check_size(self, shape: Sequence[int]) -> None:
        if math.prod(shape) > self.bytes // 8:
            raise LimitError(f"a tensor of the shape {list(shape)} passes the limit of {self.bytes // 8:,} elements")


DEFAULT_LIMITS = Limits()

"""The options of a run. They stand apart from the code that runs graphs, so that reading them loads no numpy."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

Arrays = Sequence[Any] | Mapping[str, Any]
"""The arrays of one sample, by position or by name."""
Inputs = str | Arrays
"""The path of a file or a folder of arrays, or the arrays themselves."""
Progress = Callable[[str, int, int], None]
"""A callback for the phase, the operators run and all the operators. The last two are equal at any run's end."""


class RunOptions(NamedTuple):
    inputs: Sequence[Inputs]
    """Empty for random inputs."""
    rtol: float | None = None
    atol: float | None = None
    compare: str | bytes | None = None
    """The graph that each checked graph should equal: a path, or a file's bytes."""
    progress: Progress | None = None

"""The records of a graph's size and interface."""

from collections import Counter
from operator import attrgetter
from typing import NamedTuple

from .locations import Location


class InterfaceTensor(NamedTuple):
    """An input or an output of a graph."""

    name: str
    type: str | None
    shape: tuple[int | None, ...] | None
    scale: float | tuple[float, ...] | None = None
    zero_point: int | tuple[int, ...] | None = None
    """These are None where the file does not say, and tuples where there is one for each channel."""


class LayerFigures(NamedTuple):
    """What one operator adds to a summary. A figure is None where it is unknown."""

    op: str
    weight_bytes: int | None
    """Of the constants that it is the first to read."""
    macs: int | None
    live_bytes: int | None
    """Of all the tensors that are live while it runs. For an operator on a program's CPU, of its result."""
    location: Location | None = None
    """Set for the ten layers that have the most of each figure."""


class Summary(NamedTuple):
    """The size and the interface of a graph. A figure is None where it is unknown."""

    weight_bytes: int | None
    macs: int | None
    peak_bytes: int | None
    """An estimate, except for a compiled partition, where it is the scratch that the compiler asks for."""
    planned_buffers: tuple[int, ...] | None = None
    """The bytes of each buffer that an ExecuTorch program plans; None for anything else."""
    operator_types: tuple[tuple[str, str, int], ...] = ()
    """Operators' names, each with an element type and how many work on it. Constants are left out."""
    inputs: tuple[InterfaceTensor, ...] = ()
    outputs: tuple[InterfaceTensor, ...] = ()
    layers: tuple[LayerFigures, ...] = ()
    """In the file's order, without the operators that only make constants."""
    is_compiled: bool = False
    budgets: tuple[tuple[str, int], ...] = ()
    """The name and the limit of each budget that is set. Only the summary of a whole file has them."""

    @property
    def planned_bytes(self) -> int | None:
        return None if self.planned_buffers is None else sum(self.planned_buffers)

    @property
    def operators(self) -> tuple[tuple[str, int], ...]:
        """Operators' names, each with how many there are, the commonest first."""
        counts: Counter[str] = Counter()
        for name, _, count in self.operator_types:
            counts[name] += count
        return tuple(counts.most_common())

    def ranking(self, figure: str, count: int) -> list[int]:
        """Returns the indices of the layers that have the most of one of their figures, the greatest first."""
        amounts = list(map(attrgetter(figure), self.layers))
        return sorted(filter(amounts.__getitem__, range(len(amounts))), key=amounts.__getitem__, reverse=True)[:count]

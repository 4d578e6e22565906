"""Records the tensors of a run in about a kilobyte each, so that two runs can be compared layer by layer.

A tensor is recorded as a count sketch: its elements are added, with seeded random signs, into a few sums. The distance
between two sketches estimates the distance between their tensors, and one wrong element among millions still shows.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ..graph.model import Operator, Value
from .comparison import MASKED, rounding_of
from .execution import STATEFUL
from .tensors import Array, as_numbers, dequantized, is_integer, usable_quantization

_SUMS = 127
# A value in a loop is recorded this many times. Later iterations count as the last of those.
_MAX_VISITS = 64


class TracedTensor:
    """What is kept of an input, or of one result of an operator."""

    def __init__(
        self, value: Value, array: Array, operator: Operator | None, operands: Sequence[TracedTensor], visit: int
    ) -> None:
        self.value, self.operator, self.operands = value, operator, operands
        # How many times the value was computed before, in a loop or in a function.
        self.visit = visit
        self.op = operator.name if operator else None
        self.size, self.dtype = array.size, array.dtype
        self.is_constant: bool = operator is not None and all(each.is_constant for each in operands)
        # For the narrowest float on the way here. A constant does not count, since every run rounds it alike.
        self.rounding: float = max([rounding_of(array), *(each.rounding for each in operands if not each.is_constant)])
        # Of the stored numbers, and for a quantised tensor also of the real ones.
        self.sketches: list[Array] = []


class Trace:
    """An observer that records every tensor of a run, in the order in which they are made."""

    def __init__(self, inputs: Sequence[Value], arrays: Sequence[Array], *, has_sketches: bool) -> None:
        self.tensors: list[TracedTensor] = []
        self.by_value: dict[Value, TracedTensor] = {}
        self.has_sketches = has_sketches
        self._visits: defaultdict[Value, list[TracedTensor]] = defaultdict(list)
        # Arrays are followed by their identity, since regions, calls and variables hand them on under other names.
        self._by_array: dict[int, TracedTensor] = {}
        for value, array in zip(inputs, arrays, strict=False):
            self._record(value, array, None, ())

    def observe(self, operator: Operator, operands: Sequence[Array], results: Sequence[Array]) -> None:
        for value, array in zip(operator.results, results, strict=True):
            sources = [array] if operator.name in STATEFUL else operands
            self._record(value, array, operator, [*filter(None, map(self._by_array.get, map(id, sources)))])

    def _record(self, value: Value, array: Array, operator: Operator | None, operands: Sequence[TracedTensor]) -> None:
        visits = self._visits[value]
        if len(visits) < _MAX_VISITS:
            visits.append(tensor := TracedTensor(value, array, operator, operands, len(visits)))
            self.tensors.append(tensor)
            if self.has_sketches:
                quantization = usable_quantization(value.type and value.type.quantization, array.shape)
                forms = [array, dequantized(array, quantization)] if quantization else [array]
                tensor.sketches = list(map(_sketch, forms))
        self._by_array[id(array)] = self.by_value[value] = visits[-1]


def _sketch(array: Array) -> Array:
    flat: Array
    if is_integer(array):
        flat = (
            array.view(f"i{array.itemsize}")
            .astype(np.float32 if array.itemsize == 1 else np.float64, order="C")
            .reshape(-1)
        )
    else:
        flat = as_numbers(array).reshape(-1)
        if not MASKED <= flat.min(initial=0) <= flat.max(initial=0) < np.inf:
            # These would swamp every other element.
            flat = np.where((flat >= MASKED) & (flat < np.inf), flat, -1)
    rows, rest = divmod(flat.size, _SUMS)
    with np.errstate(all="ignore"):
        sums: Array = (_signs(rows) @ flat[: rows * _SUMS].reshape(rows, _SUMS)).astype(np.float64)
        sums[:rest] += flat[rows * _SUMS :]
    return np.nan_to_num(sums, nan=1e100).clip(-1e100, 1e100)


@lru_cache(maxsize=32)
def _signs(count: int) -> Array:
    return np.random.default_rng(0).choice(np.array([-1, 1], np.float32), count)

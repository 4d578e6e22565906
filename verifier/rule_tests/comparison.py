"""Runs a graph before and after a fix on seeded inputs, and compares the outputs."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

import numpy as np

from ..diagnostics.findings import Checked
from ..graph import dtypes
from ..graph.types import Type
from ..interpreter import Array, Run, RunError, dtype_of, run_graph, storage_of
from ..interpreter.tensors import as_64_bits, convert, is_integer
from .cases import ExampleFailedError

_INTEGER_TOLERANCE = 1
_FLOAT_TOLERANCE = 0.001
_SMALL = 128
# Each trial gives a kind of input, and the size of every dynamic dimension.
_ORDINARY_TRIALS = (("ordinary", 2), ("ordinary", 3), ("small", 1))
_EXTREME_TRIALS = (("extreme", 2), ("extreme", 3), ("mixed", 1), ("zero", 2))


class Promise(NamedTuple):
    """What a fix says of its outputs."""

    is_exact: bool
    tolerance: float | None = None
    mends: Collection[str] = ()
    """The rules that the fix is for. The original graph may break their REQUIREs and still be compared."""


class NotComparedError(Exception):
    """No input gave the original a predictable result."""


def compare(before: Checked, after: Checked, promise: Promise, *, is_brief: bool = False) -> None:
    """Runs the graph before and after its fixes, and raises ExampleFailedError if their outputs differ.

    Raises NotComparedError if no outputs could be compared. A brief comparison stops after the first inputs that give a
    result.
    """
    is_compared, obstacle = False, ""
    for seed, (kind, size) in enumerate(_ORDINARY_TRIALS + (_EXTREME_TRIALS if promise.is_exact else ())):
        random = np.random.default_rng(seed)
        try:
            types = [value.type for value in before.graph.public_functions()[0].inputs if value.type]
            inputs = [sample(type, random, kind, size, seed, index) for index, type in enumerate(types)]
            expected = run_graph(before.graph, before.target, inputs)
        except RunError as error:
            obstacle = str(error)
            continue
        if broken := [each for each in expected.broken_requirements if each.rule not in promise.mends]:
            obstacle = broken[0].message
            continue
        try:
            found = run_graph(after.graph, after.target, inputs)
        except RunError as error:
            raise ExampleFailedError(f"the fixed graph does not run: {error}") from None
        for difference in _differences(expected, found, promise):
            raise ExampleFailedError(f"on {kind} inputs, {difference}")
        if is_brief:
            return
        is_compared = True
    if not is_compared:
        raise NotComparedError(obstacle)


def sample(
    type: Type,
    random: np.random.Generator,
    kind: str = "ordinary",
    dynamic_size: int = 1,
    trial: int = 0,
    index: int = 0,
) -> Array:
    """Returns random elements: `ordinary` or `small` ones, `zero` of either sign, `extreme` ones, or a mixture.

    Each input, by its `index`, takes the extremes in an order of its own, and a trial goes on where the last one ended.
    """
    element = storage_of(type)
    declared = (None,) if type.shape is None else type.shape
    shape = [dynamic_size if size is None else size for size in declared]
    numbers: Any
    if dtypes.is_float(element):
        numbers = random.standard_normal(shape)
        greatest = _greatest_float(element)
        extremes = [0.0, -0.0, np.nan, np.inf, -np.inf, greatest, -greatest, 1 / greatest, 1.0, -1.0]
    else:
        least, greatest = dtypes.integer_range(element) or (0, 1)
        bound = _SMALL if greatest >> 16 else greatest + 1
        numbers = random.integers(max(least, -bound), min(greatest, bound), shape, endpoint=True)
        extremes = [0, 0, least, min(greatest, (1 << 63) - 1), 1, max(least, -1)]
    if kind == "small":
        numbers = np.abs(numbers) % 2
    elif kind == "extreme":
        order = np.random.default_rng(index).permutation(extremes)
        numbers = np.resize(np.roll(order, -trial * np.size(numbers)), shape)
    elif kind != "ordinary":
        chosen = random.choice(extremes[:2] if kind == "zero" else extremes, shape)
        numbers = np.where(random.random(shape) < (0.1 if kind == "mixed" else 1), chosen, numbers)
    with np.errstate(all="ignore"):
        return convert(np.asarray(numbers), element)


def _greatest_float(element: str) -> float:
    import ml_dtypes

    return float(ml_dtypes.finfo(dtype_of(element)).max)  # type: ignore[no-untyped-call]


def _differences(expected: Run, found: Run, promise: Promise) -> Iterator[str]:
    if found.broken_requirements and not expected.broken_requirements:
        yield f"the fixed graph breaks a REQUIRE that the original keeps: {found.broken_requirements[0].message}"
    for number, (old, new) in enumerate(zip(expected.outputs, found.outputs, strict=True)):
        if old.shape != new.shape:
            yield f"output {number} had the shape {list(old.shape)}, and now has {list(new.shape)}"
            continue
        tolerance = None if promise.is_exact else _tolerance(old, promise.tolerance)
        for index in np.argwhere(~np.asarray(_agree(old, new, tolerance))):
            allowed = "a safe fix keeps every bit" if tolerance is None else f"the tolerance is {tolerance:g}"
            place = tuple(index)
            yield f"output {number} at {index.tolist()} was {old[place]}, and is now {new[place]}; {allowed}"


def _tolerance(output: Array, stated: float | None) -> float:
    if stated is not None:
        return stated
    return _INTEGER_TOLERANCE if is_integer(output) and output.dtype != bool else _FLOAT_TOLERANCE


def _agree(old: Array, new: Array, tolerance: float | None) -> Any:
    """Says which elements agree.

    Every NaN equals every other. A float's tolerance is relative once its size passes 1.
    """
    with np.errstate(all="ignore"):
        if is_integer(old) and is_integer(new) and old.itemsize == new.itemsize:
            # An unsigned output may have become signless.
            new = new.view(old.dtype)
            if tolerance is None:
                return old == new
        a, b = as_64_bits(old).astype(float), as_64_bits(new).astype(float)
        are_same = ((a == b) & (np.signbit(a) == np.signbit(b))) | (np.isnan(a) & np.isnan(b))
        if tolerance is None:
            return are_same
        scale = 1 if is_integer(old) else np.maximum(np.abs(a), 1)
        return are_same | (np.isfinite(a) & (np.abs(a - b) <= tolerance * scale))

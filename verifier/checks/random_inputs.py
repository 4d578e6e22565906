"""Makes seeded arrays that suit a function: indices in range, masks of 0 and 1, and floats that keep it finite."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import zip_longest

import numpy as np

from ..analysis.versions import target_as_written
from ..diagnostics.findings import Checked
from ..graph import dtypes
from ..graph.model import Block, Operator, Value, holds_floats
from ..interpreter import Array, InputError, RunError, run_graph, storage_of
from ..interpreter.outcomes import DEFAULT_LIMITS
from ..interpreter.tensors import as_numbers, convert
from .samples import Coverage, Sample

# A graph with fewer elements than this in all its tensors is run several times, since one run would show little.
_SMALL_GRAPH = 1_000_000
_SAMPLES_IF_SMALL = 8
# Integers of over 16 bits stay this near zero, so that ordinary arithmetic on them does not overflow.
_WIDE_BOUND = 128
_KINDS = ("natural", "positive", "ones")


def random_coverage(checked: Checked) -> Coverage:
    """Returns samples for each public function of a graph that can have them."""
    coverage = Coverage([], {})
    elements = sum(value.type.size or 0 for value in checked.use_def.producers if value.type)
    for function in checked.graph.public_functions():
        try:
            kind = _best_kind(checked, function)
        except RunError as error:
            coverage.skipped[function.name] = str(error)
            continue
        for seed in range(_SAMPLES_IF_SMALL if elements < _SMALL_GRAPH and function.inputs else 1):
            inputs = list(_arrays(checked, function, kind, seed))
            coverage.samples.append(Sample(function, inputs, {}, "random inputs", is_random=True))
    return coverage


def _best_kind(checked: Checked, function: Block) -> str:
    """Returns the first kind of arrays on which a function breaks the fewest REQUIREs and has finite outputs."""
    faults, target = {}, target_as_written(checked.graph, checked.target)
    for kind in _KINDS:
        inputs = list(_arrays(checked, function, kind, 0))
        try:
            run = run_graph(checked.graph, target, inputs, function=function)
        except RunError:
            faults[kind] = np.inf
            continue
        # A mask may rightly leave -inf in an output.
        spoilt = [each for each in run.outputs if not (as_numbers(each) < np.inf).all()]
        # A float outside an operator's domain is no reason to give up variety, as long as the outputs are numbers.
        broken = [each for each in run.broken_requirements if not any(map(holds_floats, each.operator.operands[-1:]))]
        faults[kind] = len(broken) + len(spoilt)
        if not faults[kind]:
            break
    return min(faults, key=faults.__getitem__)


def _arrays(checked: Checked, function: Block, kind: str, seed: int) -> Iterator[Array]:
    """Yields an array for each input. Raises InputError where a size is unknown."""
    random = np.random.default_rng(seed)
    for value, name in zip_longest(function.inputs, function.input_names):
        type = value.type
        if type is None or type.shape is None or None in type.shape[1:]:
            raise InputError(f"random inputs need the shape of {name or value.name}, which --input-shape gives")
        # A dynamic first axis is most often the batch.
        element, shape = storage_of(type), [1 if size is None else size for size in type.shape]
        DEFAULT_LIMITS.check_size(shape)
        least, greatest = dtypes.integer_range(element) or (0, 1)
        is_wide = greatest >> 16
        numbers: Array = np.ones(shape)
        rows, is_mask = _uses(checked, value) if is_wide else (None, False)
        if is_mask or "mask" in (name or value.name).lower():
            # Attention over a row that is masked whole is NaN.
            numbers.reshape(-1)[1:] = 1 if kind == "ones" else random.integers(0, 2, numbers.size)[1:]
            np.atleast_1d(numbers)[..., :1] = 1
        elif dtypes.is_float(element):
            numbers = random.standard_normal(shape) if kind == "natural" else random.uniform(0.1, 1, shape)
        elif kind != "ones":
            if is_wide or kind == "positive":
                least, greatest = (
                    (max(least, -_WIDE_BOUND), _WIDE_BOUND) if kind == "natural" else (1, min(greatest, 16))
                )
            least, greatest = (0, rows - 1 if kind == "natural" else min(rows - 1, 1)) if rows else (least, greatest)
            numbers = random.integers(least, greatest, shape, endpoint=True)
        yield convert(np.asarray(numbers), element)


def _uses(checked: Checked, source: Value) -> tuple[int | None, bool]:
    """Follows an integer input for as long as it stays an integer.

    Returns the fewest rows that it indexes, if it is an index, and whether it is a mask: no index, but cast to bool or
    to a float with no arithmetic on the way.
    """
    rows, is_mask, pending, seen = list[int](), False, [(source, True)], {source}
    for value, is_unchanged in pending:
        for user in (each for each in checked.use_def.users(value) if isinstance(each, Operator)):
            rule, callee = checked.target.description(user.name), checked.use_def.callee(user)
            roles = dict(zip([each.name for each in rule.inputs], user.operands, strict=False)) if rule else {}
            if roles.get("indices") is value:
                table = user.operands[0].type
                rows += filter(None, (table.shape or ())[1:2] if table else ())
                continue
            keeps = is_unchanged and (not rule or not rule.traits.isdisjoint(("moves-data", "casts")))
            passed = zip(user.operands, callee.inputs, strict=False) if callee else ()
            for result in [inner for outer, inner in passed if outer is value] or user.results:
                if not (result.type and dtypes.integer_width(result.type.element)):
                    is_mask = is_mask or keeps
                elif result not in seen:
                    seen.add(result)
                    pending.append((result, keeps))
    return min(rows, default=None), is_mask and not rows

"""Folds quant.qcast of a constant.

The dialect leaves the rounding open: LLVM's lowering truncates, while its folder and TFLite round to nearest. So the
fold is safe only where every number is whole once it is scaled.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from ...graph import arrays, dtypes
from ...graph.constants import Constant, Sparse, Splat
from ...graph.model import Operator
from ...graph.types import Quantization, Type
from ...rulebook.fix_rules import Safety
from ..context import FixContext
from ..plans import Blocked, Plan, Proposal

_MOST_WRITTEN_OUT = 1 << 28


def fold_quantizing_casts(context: FixContext, safety: Safety) -> Iterator[Proposal]:
    for operator in context.failing("operator/foreign"):
        if operator.name != "quant.qcast" or len(operator.operands) != 1 or len(operator.results) != 1:
            continue
        constant, (result,) = context.literal(operator.operands[0]), operator.results
        type = result.type
        if constant is None or type is None or type.quantization is None or constant.type.shape != type.shape:
            continue
        if reason := _obstacle(context, operator, constant, type.quantization):
            yield Blocked(operator, reason, [operator.position])
            continue
        stored = _quantized(constant, type, type.quantization, _rounded)
        # A lowering computes in f32 or in the constant's own type, where a whole number may come out just below itself.
        precisions = dict.fromkeys(("f64", "f32", constant.type.element))
        others = (_quantized(constant, type, type.quantization, np.trunc, each) for each in precisions)
        is_exact = all(_are_equal(stored, other) for other in others)
        rounding = (
            "" if is_exact else ", rounding to nearest with halves away from zero, where LLVM's lowering truncates"
        )
        message = f"folded quant.qcast of a constant into {type.element}{rounding}"
        plan = Plan(operator, message, f"stores the constant quantised{rounding}")
        plan.is_unsafe = not is_exact
        plan.rewritten[operator] = context.constant_operator(stored, result, operator)
        plan.retired.append(context.use_def.producers[operator.operands[0]])
        yield plan


def _obstacle(context: FixContext, operator: Operator, constant: Constant, quantization: Quantization) -> str | None:
    if not constant.is_readable:
        return f"the numbers of the constant {operator.operands[0].name} are not in the file"
    if quantization.blocks is not None:
        return "its type has a scale for each block, and only those for a tensor or an axis are applied"
    if not quantization.scales or not dtypes.is_float(constant.type.element):
        return "its types do not say how to quantise"
    if _loses_form(constant, quantization) and (constant.type.size or 0) > _MOST_WRITTEN_OUT:
        return f"all {constant.type.size:,} of its elements would have to be written out"
    if any(np.isnan(array).any() for array in arrays.pieces(constant)):
        return "NaN has no quantised value"
    return None


def _loses_form(constant: Constant, quantization: Quantization) -> bool:
    """Says whether a splat or a sparse constant must become dense to be quantised."""
    is_uniform = len({*zip(quantization.scales, quantization.zero_points, strict=True)}) == 1
    return isinstance(constant, Sparse) or (isinstance(constant, Splat) and not is_uniform)


def _rounded(scaled: arrays.Array) -> arrays.Array:
    whole: arrays.Array = np.trunc(scaled)
    whole += np.sign(scaled) * (np.abs(scaled - whole) >= 0.5)
    return whole


def _are_equal(first: Constant, second: Constant) -> bool:
    return all(np.array_equal(*pair) for pair in zip(arrays.pieces(first), arrays.pieces(second), strict=True))


def _quantized(
    constant: Constant,
    type: Type,
    quantization: Quantization,
    to_whole: Callable[[arrays.Array], arrays.Array],
    precision: str = "f64",
) -> Constant:
    """Returns `value / scale + zero point`, clamped to the storage bounds. Each step is rounded to `precision`."""
    held = partial(arrays.convert_piece, element=precision)
    scales, zero_points = (held(np.array(each, np.float64)) for each in (quantization.scales, quantization.zero_points))
    least, greatest = quantization.bounds or dtypes.integer_range(quantization.storage) or (0, 0)
    axis, element = quantization.axis, quantization.storage
    inner = 1 if axis is None else math.prod(size or 1 for size in (type.shape or ())[axis + 1 :])

    def quantize(array: arrays.Array, channels: arrays.Array) -> arrays.Array:
        with np.errstate(all="ignore"):
            scaled = held(held(held(array) / scales[channels]) + zero_points[channels])
            return to_whole(np.clip(scaled, least, greatest)).astype(np.int64)

    if isinstance(constant, Splat | Sparse) and _loses_form(constant, quantization):
        constant = arrays.dense(constant)
    return arrays.mapped(
        constant, element, lambda array, at: quantize(array, np.arange(at, at + len(array)) // inner % len(scales))
    )

"""Constants that another dialect makes become TOSA's own."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from ...graph import arrays, dtypes
from ...graph.constants import Constant, Sparse, Splat
from ...graph.model import Operator
from ...graph.types import Quantization, Type
from ..context import FixContext
from ..plans import Blocked, Plan, Proposal

_MOST_WRITTEN_OUT = 1 << 28


def adopt_constants(context: FixContext) -> Iterator[Proposal]:
    for operator in context.failing("operator/foreign"):
        constant = operator.attributes.get("value")
        if operator.name == "arith.constant" and len(operator.results) == 1 and isinstance(constant, Constant):
            plan = Plan(operator, "replaced arith.constant with tosa.const", "replaces it with tosa.const")
            plan.rewritten[operator] = context.constant_operator(constant, operator.results[0], operator)
            yield plan


def fold_quantization(context: FixContext) -> Iterator[Proposal]:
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
        message = f"folded quant.qcast of a constant into {type.element}"
        plan = Plan(operator, message, "stores the constant quantised")
        stored = _quantized(constant, type, type.quantization)
        plan.rewritten[operator] = context.constant_operator(stored, result, operator)
        plan.retired.append(context.use_def.producers[operator.operands[0]])
        yield plan


def _obstacle(context: FixContext, operator: Operator, constant: Constant, quantization: Quantization) -> str | None:
    if not constant.is_readable:
        return f"the numbers of the constant {operator.operands[0].name} are not in the file"
    if operator in context.ill_quantized or not quantization.scales or not dtypes.is_float(constant.type.element):
        return "its types do not say how to quantise"
    if _loses_form(constant, quantization) and (constant.type.size or 0) > _MOST_WRITTEN_OUT:
        return f"all {constant.type.size:,} of its elements would have to be written out"
    if any(np.isnan(array).any() for array in arrays.pieces(constant)):
        return "NaN has no quantised value"
    return None


def _loses_form(constant: Constant, quantization: Quantization) -> bool:
    """Whether equal numbers come to differ, or zero comes to be stored as something else."""
    is_uniform = len({*zip(quantization.scales, quantization.zero_points, strict=True)}) == 1
    if isinstance(constant, Sparse):
        least, greatest = quantization.bounds or (0, 0)
        return any(quantization.zero_points) or not least <= 0 <= greatest
    return isinstance(constant, Splat) and not is_uniform


def _quantized(constant: Constant, type: Type, quantization: Quantization) -> Constant:
    """As LLVM quantises a constant: in f64, with halves away from zero, and clamped to the storage bounds."""
    scales, zero_points = np.array(quantization.scales), np.array(quantization.zero_points)
    least, greatest = quantization.bounds or dtypes.integer_range(quantization.storage) or (0, 0)
    axis, element = quantization.axis, quantization.storage
    inner = 1 if axis is None else math.prod(size or 1 for size in (type.shape or ())[axis + 1 :])

    def quantize(array: arrays.Array, channels: arrays.Array) -> arrays.Array:
        with np.errstate(over="ignore"):
            scaled = np.clip(array / scales[channels] + zero_points[channels], least, greatest)
        whole: arrays.Array = np.trunc(scaled)
        whole += np.sign(scaled) * (np.abs(scaled - whole) >= 0.5)
        return whole.astype(np.int64)

    if isinstance(constant, Splat | Sparse) and _loses_form(constant, quantization):
        constant = arrays.dense(constant)
    if isinstance(constant, Sparse) and axis is not None:
        channels, values = np.array([index[axis] for index in constant.indices], np.int64), constant.values
        values = arrays.dense(values) if isinstance(values, Splat) else values
        values = arrays.mapped(values, element, lambda array, at: quantize(array, channels[at : at + len(array)]))
        return Sparse(Type(element, type.shape), constant.indices, values)
    return arrays.mapped(
        constant, element, lambda array, at: quantize(array, np.arange(at, at + len(array)) // inner % len(scales))
    )

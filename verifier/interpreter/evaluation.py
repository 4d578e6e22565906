"""Evaluates one operator by its kernel, and estimates the work that this takes."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from ..graph.model import UNREAD_WORD, Operator, Scalar, Value
from ..rulebook.binding import BoundOperator
from ..rulebook.opacity import why_opaque
from ..rulebook.signature import match_arguments
from ..words import plural
from .kernels import FOREIGN_KERNELS, KERNELS
from .outcomes import DEFAULT_LIMITS, BrokenRequirement, LimitError, Limits, RunError
from .step import Step
from .tensors import Array, convert, fits_shape, storage_of

# A kernel makes a few numpy calls for each position of a window, which take as long as this many elements.
_COST_OF_A_POSITION = 500
_NEAREST = Scalar(0, "i32")

Evaluated = tuple[list[Array], list[BrokenRequirement]]


def evaluate(bound: BoundOperator, operands: Sequence[Array], limits: Limits = DEFAULT_LIMITS) -> Evaluated:
    """Returns an operator's results, and the requirements that it broke. Raises RunError.

    Control flow and variables need a whole graph. No operand is changed, but a result may be a view of one.
    """
    operator = bound.operator
    step = Step(operator, bound.rule, limits)
    with blaming(operator, operands):
        if bound.rule.name not in KERNELS:
            raise RunError("the interpreter has no kernel for it")
        if reason := why_opaque(operator, bound.rule):
            raise RunError(reason)
        results = KERNELS[bound.rule.name].call(step, _named_arguments(bound, operands))
        return stored(results, operator.results), step.broken_requirements


def evaluate_foreign(operator: Operator, operands: Sequence[Array], limits: Limits) -> Evaluated:
    """Evaluates an operator of another dialect, which has no rule to name its arguments."""
    if operator.is_foreign and not (operator.operands or operator.results or operator.regions):
        # A marker, such as onnx.EntryPoint.
        return [], []
    step = Step(operator, None, limits)
    with blaming(operator, operands):
        if operator.name not in FOREIGN_KERNELS or len(operator.results) != 1:
            raise RunError("the interpreter has no kernel for it")
        if UNREAD_WORD in operator.attributes or operator.attributes.get("roundingmode", _NEAREST) != _NEAREST:
            raise RunError("it has a rounding mode or another attribute that the interpreter does not know")
        return [np.asarray(FOREIGN_KERNELS[operator.name](step, *operands))], step.broken_requirements


@contextmanager
def blaming(operator: Operator, operands: Sequence[Array]) -> Iterator[None]:
    """Turns whatever a malformed operator makes numpy raise into a RunError that names the operator."""
    try:
        with np.errstate(all="ignore"):
            yield
    except (RunError, MemoryError, ValueError, TypeError, IndexError, ArithmeticError) as cause:
        if isinstance(cause, RunError) and cause.operator:
            raise
        reason = " ".join(str(cause).split())[:300]
        if isinstance(cause, MemoryError):
            error: RunError = LimitError(f"{operator.name} cannot be run: out of memory")
        elif isinstance(cause, RunError):
            error = type(cause)(f"{operator.name} cannot be run: {reason}")
        else:
            shapes = ", ".join(str(list(operand.shape)) for operand in operands[:8]) or "no operands"
            error = RunError(f"{operator.name} cannot be run on {shapes}: {reason}")
        error.operator = operator
        raise error from cause


def _named_arguments(bound: BoundOperator, operands: Sequence[Array]) -> dict[str, Any]:
    """Returns the attributes, the operands and the level's limits together, by their names in the rule."""
    rule, written = bound.rule, bound.operator.attributes
    matched = match_arguments(rule.inputs, len(operands))
    if matched is None:
        names = ", ".join(argument.name for argument in rule.inputs) or "none"
        raise RunError(f"it has {plural(len(operands), 'operand')}, but its inputs are {names}")
    arguments = {name: bound.scope.get(name) for name in rule.specification.limit_names} | bound.attributes
    for attribute in rule.attributes:
        spelled = next((spelling for spelling in attribute.spellings if spelling in written), None)
        if spelled and attribute.name not in arguments:
            raise RunError(f"its attribute {spelled} is not valid")
        if spelled and attribute.kind == "constant":
            arguments[attribute.name] = written[spelled]
    for argument, indices in matched:
        if argument.is_list:
            arguments[argument.name] = [operands[index] for index in indices]
        elif indices:
            # LLVM 20 has `shift_input` and `multiples_input` in place of the attributes of TOSA 0.80.
            arguments[argument.name.removesuffix("_input")] = operands[indices.start]
    return arguments


def stored(arrays: Sequence[Any], values: Sequence[Value]) -> list[Array]:
    """Converts arrays to the element types of the values that they become, whose shapes they must have."""
    if len(arrays) != len(values):
        raise RunError(f"there are {len(arrays)} arrays for {len(values)} values")
    converted = []
    for array, value in zip(map(np.asarray, arrays), values, strict=True):
        if value.type and not fits_shape(array.shape, value.type):
            raise RunError(f"{value.name} comes out with the shape {list(array.shape)}, but its type is {value.type}")
        converted.append(convert(array, storage_of(value.type)) if value.type else array)
    return converted


def cost(bound: BoundOperator) -> float:
    """Estimates the work of `evaluate`: the elements read and written, and the terms of each sum or window.

    It is infinite where a size is dynamic, or where `evaluate` has no kernel.
    """
    operator = bound.operator
    shapes = {value: value.type.shape for value in (*operator.operands, *operator.results) if value.type}
    sizes = [value.type.size if value.type else None for value in (*operator.operands, *operator.results)]
    if bound.rule.name not in KERNELS or None in sizes:
        return math.inf
    inputs = {name: shapes[value] for name, value in bound.inputs.items() if isinstance(value, Value)}
    written = sum(filter(None, sizes[len(operator.operands) :]))
    output = shapes[operator.results[0]] if operator.results else ()
    positions = _positions(bound.rule.name, inputs, bound.attributes)
    terms = _terms(inputs, output) or positions
    return sum(filter(None, sizes)) + written * terms + positions * _COST_OF_A_POSITION


def _terms(inputs: Mapping[str, Any], output: Any) -> int | None:
    """Returns how many products a convolution or a MATMUL sums for one output element; None for other operators."""
    if "weight" in inputs and output:
        return int(math.prod(inputs["weight"]) // max(output[-1], 1))
    if inputs.get("A"):
        return int(inputs["A"][-1])
    return None


def _positions(name: str, inputs: Mapping[str, Any], attributes: Mapping[str, Any]) -> int:
    """Estimates the positions in the window of a convolution or a pool. Any other operator has 0."""
    if "weight" in inputs:
        window = inputs["weight"][:2] if name == "DEPTHWISE_CONV2D" else inputs["weight"][1:-1]
        return int(math.prod(window))
    if "input" in inputs and ("kernel" in inputs or "kernel" in attributes):
        return abs(int(math.prod(attributes.get("kernel", inputs["input"][1:-1]))))
    return 0

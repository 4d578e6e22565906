"""Gives an operator's outputs the shapes that its formulas yield, so that a mutant breaks one bound and nothing else.

The formulas are written from the specification, apart from rules/, so that a slip in one does not repeat in the other.
"""

from __future__ import annotations

from contextlib import suppress

from tools.differential.graphs import Block, Operator, Tensor

# Where the kernel's sizes and the output's channels are among a weight's dimensions.
_WEIGHTS = {
    "CONV2D": (slice(1, 3), lambda weight: weight[0]),
    "CONV3D": (slice(1, 4), lambda weight: weight[0]),
    "DEPTHWISE_CONV2D": (slice(0, 2), lambda weight: weight[2] * weight[3]),
}
_LIKE_FIRST_INPUT = ("FFT2D", "NEGATE", "RESCALE", "SCATTER", "TABLE")
_NOT_INFERRED = ("COND_IF", "CONST", "CONST_SHAPE", "CUSTOM", "WHILE_LOOP")


def infer_outputs(block: Block, operator: Operator) -> None:
    """Sets the outputs' shapes, unless the operator is too malformed to have a formula."""
    if operator.name not in _NOT_INFERRED:
        with suppress(LookupError, ValueError, ZeroDivisionError):
            shape = _output_shape(operator, block.declared(operator.inputs))
            for output in block.declared(operator.outputs):
                output.shape = list(shape)


def _sizes(tensor: Tensor) -> list[int]:
    return [int(value) for value in tensor.filled()] if tensor.type == "SHAPE" else []


def _output_shape(operator: Operator, inputs: list[Tensor]) -> list[int]:
    name, attributes, shape = operator.name, operator.attributes, inputs[0].shape
    axis = attributes.get("axis", 0)
    if name.startswith("REDUCE_") or name == "ARGMAX":
        return shape[:axis] + ([] if name == "ARGMAX" else [1]) + shape[axis:][1:]
    if name in _WEIGHTS:
        kernel, channels = _WEIGHTS[name]
        weight = inputs[1].shape
        extents = [(size - 1) * step + 1 for size, step in zip(weight[kernel], attributes["dilation"], strict=True)]
        return [shape[0], *_windows(operator, shape, extents), channels(weight)]  # type: ignore[no-untyped-call]
    match name:
        case "AVG_POOL2D" | "MAX_POOL2D":
            return [shape[0], *_windows(operator, shape, attributes["kernel"]), shape[3]]
        case "TRANSPOSE_CONV2D":
            pad, stride, weight = attributes["out_pad"], attributes["stride"], inputs[1].shape
            sides = [(shape[d + 1] - 1) * stride[d] + pad[2 * d] + pad[2 * d + 1] + weight[d + 1] for d in (0, 1)]
            return [shape[0], *sides, weight[0]]
        case "RESIZE":
            scale, offset, border = map(_sizes, inputs[1:])
            sides = [
                ((shape[d + 1] - 1) * scale[2 * d] - offset[d] + border[d]) // scale[2 * d + 1] + 1 for d in (0, 1)
            ]
            return [shape[0], *sides, shape[3]]
        case "CONCAT":
            return [*shape[:axis], sum(part.shape[axis] for part in inputs), *shape[axis:][1:]]
        case "PAD":
            return [size + sum(_sizes(inputs[1])[2 * d : 2 * d + 2]) for d, size in enumerate(shape)]
        case "TILE":
            return [size * times for size, times in zip(shape, _sizes(inputs[1]), strict=True)]
        case "RESHAPE" | "SLICE":
            return _sizes(inputs[-1])
        case "TRANSPOSE":
            return [shape[d] for d in attributes["perms"]]
        case "MATMUL":
            return [*shape[:2], inputs[1].shape[2]]
        case "GATHER":
            return [*inputs[1].shape, shape[2]]
        case "RFFT2D":
            return [*shape[:2], shape[2] // 2 + 1]
    broadcast = inputs[:1] if name in _LIKE_FIRST_INPUT else inputs[:2] if name == "MUL" else inputs
    return [max(sizes) for sizes in zip(*(tensor.shape for tensor in broadcast), strict=True)]


def _windows(operator: Operator, shape: list[int], extents: list[int]) -> list[int]:
    pad, stride = operator.attributes["pad"], operator.attributes["stride"]
    return [(shape[d + 1] + pad[2 * d] + pad[2 * d + 1] - extent) // stride[d] + 1 for d, extent in enumerate(extents)]


def fit_window(block: Block, operator: Operator) -> None:
    """Resizes the input to hold one or two positions of the window exactly."""
    with suppress(LookupError, ValueError):
        inputs, attributes = block.declared(operator.inputs), operator.attributes
        extents = attributes.get("kernel")
        if extents is None:
            kernel = inputs[1].shape[_WEIGHTS[operator.name][0]]
            extents = [(size - 1) * step + 1 for size, step in zip(kernel, attributes["dilation"], strict=True)]
        for d, extent in enumerate(extents):
            stride, unpadded = max(attributes["stride"][d], 1), extent - sum(attributes["pad"][2 * d : 2 * d + 2])
            inputs[0].shape[d + 1] = unpadded if unpadded >= 1 else (unpadded - 1) % stride + 1
            inputs[0].shape[d + 1] += stride if stride < 16 else 0

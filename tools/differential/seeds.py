"""The valid graphs that mutants start from."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path

from tools.differential.graphs import Block, Graph, Operator, Tensor, from_json
from tools.labelled_sets import labels_of


def conformance_graphs(path: Path) -> Iterator[tuple[str, Graph]]:
    """Gives the JSON graphs that a set's expected.jsonl calls valid."""
    for file in sorted({label.path for label in labels_of(path) if label.form == "json" and label.why == "valid"}):
        yield file.name, from_json(json.loads(file.read_bytes()))


def own_graphs() -> Iterator[tuple[str, Graph]]:
    """Gives graphs of the operators that the conformance set lacks, or has only with a few of their types."""
    for type in ("INT8", "FP16", "FP32"):
        yield f"variable_{type}", {"main": _variable(type)}
        yield f"custom_{type}", {"main": _custom(type)}
    for in_type, out_type in (("INT8", "INT32"), ("INT16", "INT48"), ("FP16", "FP16"), ("FP32", "FP32")):
        yield f"matmul_{in_type}", {"main": _matmul(in_type, out_type)}
    for type, accumulator in (("FP32", "FP32"), ("FP16", "FP32"), ("BF16", "FP32"), ("FP8E4M3", "FP16")):
        yield f"conv2d_{type}", {"main": _convolution(type, accumulator)}
        yield f"avg_pool2d_{type}", {"main": _average_pool(type, accumulator)}
    for height, width in ((1, 1), (4, 8)):
        yield f"fft2d_{height}x{width}", {"main": _fourier("FFT2D", ["real", "imag"], height, width, width)}
        yield f"rfft2d_{height}x{width}", {"main": _fourier("RFFT2D", ["real"], height, width, width // 2 + 1)}


def _variable(type: str) -> Block:
    tensors = {
        "state": Tensor([2, 3], type, [1], is_variable=True),
        "x": Tensor([2, 3], type),
        "y": Tensor([2, 3], type),
    }
    accesses = [Operator("VARIABLE_READ", ["state"], ["y"]), Operator("VARIABLE_WRITE", ["x"], ["state"])]
    return Block(accesses, tensors, ["x"], ["y"])


def _custom(type: str) -> Block:
    attributes = {"operator_name": "gelu", "domain_name": "com.example", "implementation_attrs": b"tanh"}
    tensors = {"x": Tensor([2, 3], type), "y": Tensor([2, 3], type)}
    return Block([Operator("CUSTOM", ["x"], ["y"], attributes)], tensors, ["x"], ["y"])


def _with_zero_points(name: str, inputs: list[Tensor], output: Tensor, **attributes: object) -> Block:
    tensors = {f"x{position}": tensor for position, tensor in enumerate(inputs)}
    zeros = {f"zero{position}": Tensor([1], inputs[0].type, [0]) for position in range(2)}
    constants = [Operator("CONST", [], [zero]) for zero in zeros]
    operator = Operator(name, [*tensors, *zeros], ["y"], attributes)
    return Block([*constants, operator], {**tensors, **zeros, "y": output}, list(tensors), ["y"])


def _matmul(in_type: str, out_type: str) -> Block:
    inputs = [Tensor([2, 3, 4], in_type), Tensor([2, 4, 5], in_type)]
    return _with_zero_points("MATMUL", inputs, Tensor([2, 3, 5], out_type))


def _convolution(type: str, accumulator: str) -> Block:
    out_type = accumulator if type.startswith("FP8") else type
    inputs = [Tensor([1, 7, 8, 2], type), Tensor([5, 3, 3, 2], type), Tensor([5], out_type)]
    window = {"pad": [1, 1, 0, 0], "stride": [2, 1], "dilation": [1, 2]}
    return _with_zero_points("CONV2D", inputs, Tensor([1, 4, 4, 5], out_type), acc_type=accumulator, **window)


def _average_pool(type: str, accumulator: str) -> Block:
    window = {"kernel": [3, 2], "pad": [1, 1, 0, 0], "stride": [2, 1]}
    image, pooled = Tensor([1, 7, 6, 2], type), Tensor([1, 4, 5, 2], type)
    return _with_zero_points("AVG_POOL2D", [image], pooled, acc_type=accumulator, **window)


def _fourier(name: str, inputs: list[str], height: int, width: int, output_width: int) -> Block:
    outputs = ["real_out", "imag_out"]
    tensors = {input: Tensor([2, height, width], "FP32") for input in inputs}
    tensors |= {output: Tensor([2, height, output_width], "FP32") for output in outputs}
    return Block([Operator(name, list(inputs), list(outputs))], tensors, inputs, outputs)

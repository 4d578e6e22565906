"""Builds the models that are timed: stacks of gated residual layers, written as exporters write them."""

from __future__ import annotations

import json
import math
import random
import struct
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from tosa_verify.formats.tosa.binary.encoder import encode
from tosa_verify.formats.tosa.data import Data
from tosa_verify.formats.tosa.schema import ATTRIBUTE_TABLES

OPERATORS_PER_LAYER = 10
_DTYPES = {"f32": "FP32", "f64": "FP64", "i8": "INT8"}
_CODES = {"f32": "f", "f64": "d", "i8": "b"}
# MLIR prints a longer constant as bytes.
_LONGEST_LIST = 100
_PATTERN_ELEMENTS = 1 << 14
_RESOURCE_ALIGNMENT = "04000000"


class Recipe(NamedTuple):
    layers: int
    width: int = 16
    element: str = "f32"
    """The element type of every tensor. With f64, every operator fails."""
    bias_element: str = "f32"
    """Where this differs from `element`, each bias is cast, which --fix folds."""
    shapes_differ: bool = False
    name_prefix: str = "tosa_layer_default_"
    """This makes a flatbuffer's names as long as ExecuTorch's, which slows tosa-opt's look-ups."""
    is_generic: bool = False
    """Whether MLIR is in the generic form, which tosa-opt reads too, or in the exporters'."""
    has_resources: bool = False
    """Whether MLIR keeps the weights in its trailer."""


class Tensor(NamedTuple):
    name: str
    shape: tuple[int, ...]
    element: str

    def __str__(self) -> str:
        return f"tensor<{'x'.join(map(str, self.shape))}x{self.element}>"


class Step(NamedTuple):
    op: str
    inputs: tuple[Tensor, ...]
    output: Tensor
    axis: int | None = None
    is_zero: bool = False


def steps(recipe: Recipe) -> Iterator[Step]:
    """Gives a model's steps. The first is its input, and the last gives its output."""
    width, element = recipe.width, recipe.element
    x = Tensor("x", (1, 8, width), element)
    zero, shift = Tensor("zero", (1,), element), Tensor("shift", (1,), "i8")
    yield Step("INPUT", (), x)
    yield from (Step("CONST", (), constant, is_zero=True) for constant in (zero, shift))
    for layer in range(recipe.layers):
        weight = Tensor(f"weight{layer}", (1, width, width), element)
        bias = Tensor(f"bias{layer}", (1, 1, width), recipe.bias_element if element == "f32" else element)
        product, biased, gate, gated, centred, summed = (x._replace(name=f"{name}{layer}") for name in "pbgacs")
        total = Tensor(f"total{layer}", (1, x.shape[1], 1), element)
        yield from (Step("CONST", (), constant) for constant in (weight, bias))
        yield Step("MATMUL", (x, weight, zero, zero), product)
        if bias.element == element:
            yield Step("ADD", (product, bias), biased)
            yield Step("SIGMOID", (biased,), gate)
        else:
            yield Step("CAST", (bias,), gate := bias._replace(name=gate.name, element=element))
            yield Step("ADD", (product, gate), biased)
        yield Step("MUL", (biased, gate, shift), gated)
        yield Step("REDUCE_SUM", (gated,), total, axis=2)
        yield Step("SUB", (gated, total), centred)
        yield Step("ADD", (centred, x), summed)
        if recipe.shapes_differ:
            x = Tensor(f"x{layer}", (1, x.shape[1] + 1, width), element)
            yield Step("CONCAT", (summed, bias), x, axis=1)
        else:
            yield Step("TANH", (summed,), x := summed._replace(name=f"x{layer}"))


def _data(step: Step, generator: random.Random) -> bytes:
    """Returns random numbers. A large weight repeats a pattern of them, which no reader takes advantage of."""
    size = math.prod(step.output.shape)
    numbers = [0 if step.is_zero else generator.uniform(-1, 1) for _ in range(min(size, _PATTERN_ELEMENTS))]
    pattern = struct.pack(f"<{len(numbers)}{_CODES[step.output.element]}", *numbers)
    return (pattern * -(-size // len(numbers)))[: size * len(pattern) // len(numbers)]


def _literal(step: Step, data: bytes) -> str:
    tensor = step.output
    if step.is_zero:
        return "0" if tensor.element == "i8" else "0.000000e+00"
    if math.prod(tensor.shape) > _LONGEST_LIST:
        return f'"0x{data.hex().upper()}"'
    numbers = ", ".join(f"{number:.6e}" for (number,) in struct.iter_unpack(f"<{_CODES[tensor.element]}", data))
    return "[" * len(tensor.shape) + numbers + "]" * len(tensor.shape)


def _operation(step: Step, is_generic: bool) -> str:
    name, operands = f"tosa.{step.op.lower()}", ", ".join(f"%{tensor.name}" for tensor in step.inputs)
    axis = f"{{axis = {step.axis} : i32}}"
    if is_generic:
        return f'"{name}"({operands})' + ("" if step.axis is None else f" <{axis}>")
    return f"{name} {operands}" + ("" if step.axis is None else f" {axis}")


def write_mlir(recipe: Recipe, path: Path) -> None:
    generator = random.Random(0)
    first, *rest = steps(recipe)
    resources = []
    with path.open("w") as file:
        file.write(f"module {{\n  func.func @main(%x: {first.output}) -> {rest[-1].output} {{\n")
        for step in rest:
            if step.op == "CONST":
                literal = f"dense<{_literal(step, _data(step, generator))}>"
                if recipe.has_resources and literal.startswith('dense<"0x'):
                    resources.append(f'{step.output.name}: "0x{_RESOURCE_ALIGNMENT}{literal[9:-1]}')
                    literal = f"dense_resource<{step.output.name}>"
                operation = f'"tosa.const"() <{{values = {literal} : {step.output}}}>'
            else:
                operation = _operation(step, recipe.is_generic)
            types = ", ".join(map(str, step.inputs))
            file.write(f"    %{step.output.name} = {operation} : ({types}) -> {step.output}\n")
        file.write(f"    return %{rest[-1].output.name} : {rest[-1].output}\n  }}\n}}\n")
        if resources:
            file.writelines(["{-# dialect_resources: {builtin: {\n", ",\n".join(resources), "\n}} #-}\n"])


def _document(recipe: Recipe, hold: Callable[[bytes], object]) -> dict[str, Any]:
    generator = random.Random(0)
    operators, tensors = [], []
    for step in steps(recipe):
        name, shape, element = recipe.name_prefix + step.output.name, step.output.shape, step.output.element
        tensor: dict[str, Any] = {"name": name, "shape": list(shape), "type": _DTYPES[element]}
        if step.op == "CONST":
            data = _data(step, generator)
            tensor["data"] = hold(data)
        tensors.append(tensor)
        if step.op != "INPUT":
            attribute = {} if step.axis is None else {"axis": step.axis}
            table = {"attribute_type": ATTRIBUTE_TABLES[step.op], "attribute": attribute}
            inputs = [recipe.name_prefix + operand.name for operand in step.inputs]
            operators.append({"op": step.op, **table, "inputs": inputs, "outputs": [name]})
    interface = {"inputs": [tensors[0]["name"]], "outputs": [tensors[-1]["name"]]}
    block = {"name": "main", "operators": operators, "tensors": tensors, **interface}
    version = {"_major": 1, "_minor": 0, "_patch": 2, "_draft": False}
    return {"version": version, "regions": [{"name": "main", "blocks": [block]}]}


def write(recipe: Recipe, path: Path) -> None:
    """Writes a model in the format that the path's suffix names."""
    if path.suffix == ".mlir":
        write_mlir(recipe, path)
    elif path.suffix == ".json":
        path.write_text(json.dumps(_document(recipe, list)))
    else:
        with path.open("wb") as file:
            file.writelines(encode(_document(recipe, lambda data: Data(len(data), [data].__iter__))))

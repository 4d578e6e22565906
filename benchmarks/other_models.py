"""Builds the inputs that are not stacks of layers: long chains, a quantised network, real exports and programs."""

from __future__ import annotations

import json
import math
import random
import re
import struct
from pathlib import Path

from tosa_verify import formats
from tosa_verify.formats.executorch import schema as program
from tosa_verify.formats.io.content import Content
from tosa_verify.formats.tosa import schema as tosa
from tosa_verify.formats.tosa.binary.encoder import encode
from tosa_verify.formats.tosa.data import Data
from tosa_verify.formats.tosa.records import Schema

_PATTERN_FLOATS = 509
# The stride and the output channels of each pair of a depthwise and a pointwise convolution.
_MOBILENET = ((1, 64), (2, 128), (1, 128), (2, 256), (1, 256), (2, 512), *[(1, 512)] * 5, (2, 1024), (1, 1024))


def _function(name: str, parameters: str, lines: list[str], result: str, type: str) -> str:
    return "\n  ".join([f"func.func {name}({parameters}) -> {type} {{", *lines, f"return {result} : {type}"]) + "\n}\n"


def write_casts(count: int, path: Path) -> None:
    """Writes a constant that is cast from f64 to i64 and back, again and again."""
    types = [f"tensor<2x{('f64', 'i64')[index % 2]}>" for index in range(count + 1)]
    lines = [f'%v0 = "tosa.const"() <{{values = dense<1.5> : {types[0]}}}> : () -> {types[0]}']
    for index in range(count):
        lines.append(f"%m{index} = tosa.identity %v{index} : ({types[index]}) -> {types[index]}")
        lines.append(f"%v{index + 1} = tosa.cast %m{index} : ({types[index]}) -> {types[index + 1]}")
    lines.append(f"%y = tosa.cast %v{count} : ({types[-1]}) -> tensor<2xf32>")
    path.write_text(_function("@main", "", lines, "%y", "tensor<2xf32>"))


def write_islands(count: int, path: Path, shares_input: bool = True) -> None:
    """Writes components of i64 that may overflow. Each feeds the next through i32, or has an i64 input of its own."""
    wide, narrow = "tensor<4xi64>", "tensor<4xi32>"
    parameters, lines = [f"%v0: {narrow}"], []
    for index in range(count):
        parameters += [] if shares_input else [f"%own{index}: {wide}"]
        lines += [
            f"%w{index} = tosa.cast %v{index} : ({narrow}) -> {wide}",
            f"%s{index} = tosa.add %w{index}, %{'w' if shares_input else 'own'}{index} : ({wide}, {wide}) -> {wide}",
            f"%v{index + 1} = tosa.cast %s{index} : ({wide}) -> {narrow}",
        ]
    path.write_text(_function("@main", ", ".join(parameters), lines, f"%v{count}", narrow))


def write_norms(path: Path) -> None:
    """Writes 12 layers over 10 MB of activations, each of which normalises its rows in f64."""
    narrow, wide, column = "tensor<1600x1600xf32>", "tensor<1600x1600xf64>", "tensor<1600x1xf64>"
    lines = ['%shift = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>']
    for n in range(12):
        lines += [
            f"%wide{n} = tosa.cast %x{n} : ({narrow}) -> {wide}",
            f"%square{n} = tosa.mul %wide{n}, %wide{n}, %shift : ({wide}, {wide}, tensor<1xi8>) -> {wide}",
            f"%sum{n} = tosa.reduce_sum %square{n} {{axis = 1 : i32}} : ({wide}) -> {column}",
            f"%scale{n} = tosa.rsqrt %sum{n} : ({column}) -> {column}",
            f"%unit{n} = tosa.mul %wide{n}, %scale{n}, %shift : ({wide}, {column}, tensor<1xi8>) -> {wide}",
            f"%back{n} = tosa.cast %unit{n} : ({wide}) -> {narrow}",
            f"%x{n + 1} = tosa.add %x{n}, %back{n} : ({narrow}, {narrow}) -> {narrow}",
        ]
    path.write_text(_function("@main", f"%x0: {narrow}", lines, "%x12", narrow))


def write_calls(count: int, path: Path) -> None:
    """Writes functions on f64, each of which selects between two values and calls the next."""
    data, mask = "tensor<4xf64>", "tensor<4xi1>"
    with path.open("w") as file:
        for index in range(count):
            lines = [f"%s = tosa.select %c, %x, %x : ({mask}, {data}, {data}) -> {data}"]
            if index + 1 < count:
                lines.append(f"%y = call @f{index + 1}(%s, %c) : ({data}, {mask}) -> {data}")
            name = f"private @f{index}" if index else "@main"
            file.write(_function(name, f"%x: {data}, %c: {mask}", lines, "%y" if lines[1:] else "%s", data))


def fill_export(source: Path, path: Path) -> None:
    """Copies an export whose large weights were left out as `<N floats>`, with small random numbers in their place."""
    generator = random.Random(0)
    pieces = re.split(rb"<(\d+) floats>", source.read_bytes())
    with path.open("wb") as file:
        for text, count in zip(pieces[::2], [*map(int, pieces[1::2]), 0], strict=True):
            numbers = [generator.uniform(-0.03, 0.03) for _ in range(_PATTERN_FLOATS)]
            pattern = struct.pack(f"<{_PATTERN_FLOATS}f", *numbers).hex().upper().encode()
            whole, rest = divmod(count, _PATTERN_FLOATS)
            file.writelines([text, *[pattern] * whole, pattern[: 8 * rest]])


def write_program(graph: Path, path: Path) -> None:
    """Writes an ExecuTorch program whose only work is to call a .tosa file's graph."""
    data = graph.read_bytes()
    delegate = {
        "id": "TOSABackend",
        "processed": {"location": "INLINE", "index": 0},
        "compile_specs": [{"key": "tosa_spec", "value": b"TOSA-1.0+FP"}],
    }
    call = {"instr_args_type": "DelegateCall", "instr_args": {"delegate_index": 0}}
    method = {"name": "forward", "chains": [{"instructions": [call]}], "delegates": [delegate]}
    root = {"execution_plan": [method], "backend_delegate_data": [{"data": Data(len(data), [data].__iter__)}]}
    # The encoder takes any schema, but knows only TOSA's root table and identifier.
    tables = {**program.SCHEMA.tables, tosa.ROOT: program.SCHEMA.tables[program.ROOT]}
    schema = Schema(tables, program.SCHEMA.enums, program.SCHEMA.scalar_codes)
    with path.open("wb") as file:
        file.writelines(encode(root, schema))
        file.write(bytes(-file.tell() % 4))
        file.seek(4)
        file.write(program.IDENTIFIER)


class _Network:
    """Builds an i8 network a layer at a time. Each value is a name and a type."""

    def __init__(self, size: int, channels: int) -> None:
        self.lines: list[str] = []
        self._generator = random.Random(0)
        self.size, self.channels = size, channels
        self.value = "%x", self._activation("i8")
        self._lowest = self._constant(b"\x80", "1xi8")
        self._zero, self._wide_zero = self._constant(bytes(1), "1xi8"), self._constant(bytes(4), "1xi32")

    def _activation(self, element: str) -> str:
        return f"tensor<1x{self.size}x{self.size}x{self.channels}x{element}>"

    def _define(self, operation: str, type: str) -> tuple[str, str]:
        self.lines.append(f"%v{len(self.lines)} = {operation} -> {type}")
        return f"%v{len(self.lines) - 1}", type

    def _constant(self, data: bytes, shape: str) -> tuple[str, str]:
        type = f"tensor<{shape}>"
        return self._define(f'"tosa.const"() <{{values = dense<"0x{data.hex()}"> : {type}}}> : ()', type)

    def _for_each_channel(self, low: int, high: int) -> tuple[str, str]:
        numbers = [self._generator.randrange(low, high) for _ in range(self.channels)]
        return self._constant(struct.pack(f"<{self.channels}i", *numbers), f"{self.channels}xi32")

    def _apply(self, name: str, others: list[tuple[str, str]], attributes: str, element: str) -> None:
        names, types = map(", ".join, zip(self.value, *others, strict=True))
        self.value = self._define(f"tosa.{name} {names} {{{attributes}}} : ({types})", self._activation(element))

    def convolve(self, kernel: int, stride: int, channels: int | None = None) -> None:
        """Adds a convolution, which is depthwise without `channels`, with its rescale and its clamp."""
        shape = (channels, kernel, kernel, self.channels) if channels else (kernel, kernel, self.channels, 1)
        weights = self._constant(self._generator.randbytes(math.prod(shape)), "x".join(map(str, [*shape, "i8"])))
        self.size, self.channels = self.size // stride, channels or self.channels
        before, after = (kernel - stride) // 2, kernel // 2
        self._apply(
            "conv2d" if channels else "depthwise_conv2d",
            [weights, self._for_each_channel(-999, 999), self._lowest, self._zero],
            f"acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: {before}, {after}, {before}, {after}>, "
            f"stride = array<i64: {stride}, {stride}>",
            "i32",
        )
        # The shift keeps a sum of that many random terms within i8.
        shift = 37 + (math.prod(shape) // self.channels).bit_length() // 2
        shifts = self._constant(bytes([shift]) * self.channels, f"{self.channels}xi8")
        self._apply(
            "rescale",
            [self._for_each_channel(1 << 30, 1 << 31), shifts, self._wide_zero, self._lowest],
            "input_unsigned = false, output_unsigned = false, per_channel = true, rounding_mode = SINGLE_ROUND, "
            "scale32 = true",
            "i8",
        )
        self._apply("clamp", [], "min_val = -128 : i8, max_val = 120 : i8", "i8")

    def average(self) -> None:
        window = f"kernel = array<i64: {self.size}, {self.size}>, pad = array<i64: 0, 0, 0, 0>"
        self.size = 1
        self._apply("avg_pool2d", [self._lowest] * 2, f"acc_type = i32, {window}, stride = array<i64: 1, 1>", "i8")


def write_mobilenet(path: Path) -> None:
    """Writes MobileNetV1 for images of 224 by 224, in i8 with random weights and a scale for each channel."""
    network = _Network(224, 3)
    parameter = ": ".join(network.value)
    network.convolve(3, 2, 32)
    for stride, channels in _MOBILENET:
        network.convolve(3, stride)
        network.convolve(1, 1, channels)
    network.average()
    network.convolve(1, 1, 1000)
    path.write_text(_function("@main", parameter, network.lines, *network.value))


def write_sample(graph: Path, description: Path) -> None:
    """Writes random integer inputs for a .tosa file: as an .npz file, and as the reference model takes them."""
    # Imported here, numpy adds to the memory of no process that is measured.
    import numpy

    with graph.open("rb") as file:
        function = formats.read(Content(file)).graphs[0].functions[0]
    generator, arrays = numpy.random.default_rng(0), []
    for index, value in enumerate(function.inputs):
        assert value.type and value.type.size
        # These serve as pixels and as token ids. An input after the first is a mask.
        numbers = numpy.ones(value.type.size) if index else generator.integers(0, 128, value.type.size)
        arrays.append(numbers.astype(f"int{value.type.element[1:]}").reshape([*filter(None, value.type.shape or ())]))
        numpy.save(graph.with_name(f"in{index}.npy"), arrays[-1].astype("int32"))
    numpy.savez(graph.with_suffix(".npz"), *arrays)
    files = {
        "tosa_file": graph.name,
        "ifm_name": [value.name for value in function.inputs],
        "ifm_file": [f"in{index}.npy" for index in range(len(arrays))],
        "ofm_name": [value.name for value in function.outputs],
        "ofm_file": [f"out{index}.npy" for index in range(len(function.outputs))],
    }
    description.write_text(json.dumps(files))

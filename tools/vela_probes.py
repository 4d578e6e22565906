"""Writes seeded graphs that lie on both sides of the limits that Vela documents, for compare_with_vela.py.

Run it as `python -m tools.vela_probes FOLDER`. Every graph is valid TOSA 1.0 within the Ethos-U devices' stated
profile and extensions, and its file is named after its operators.
"""

from __future__ import annotations

import argparse
import math
import random
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from tosa_verify import pipeline
from tosa_verify.formats.tosa.binary.encoder import to_bytes
from tosa_verify.formats.tosa.schema import ATTRIBUTE_TABLES, ELEMENTS
from tosa_verify.rulebook.profiles import TargetOptions, TargetResolver

STATED = TargetOptions(("base",), ("int16", "int4", "doubleround"), spec="1.0")
MAX_ELEMENTS = 1 << 20
MAX_UNROLLED = 600
"""Vela makes an operation of each image of a batch, and under a large stride of each window, which takes long."""

_DTYPES = {element: dtype for dtype, element in ELEMENTS.items()}
_BYTES = {"bool": 1, "i4": 1, "i8": 1, "i16": 2, "i32": 4, "i48": 6}
_INTEGERS = ("i8", "i16", "i32")
_LONG_SIZES = (127, 128, 300, 16384, 16385, 32768, 32769, 65536, 65537, 70001)


class TooLargeError(Exception):
    pass


class Tensor(NamedTuple):
    name: str
    element: str
    shape: list[int]


Source = Callable[[str, list[int]], Tensor]


class Probe(random.Random):
    """One graph under construction, and the choices that make it."""

    def __init__(self, seed: str) -> None:
        super().__init__(seed)
        self.title: list[str] = []
        self.block: dict[str, Any] = {key: [] for key in ("operators", "tensors", "shapes", "inputs")}

    def sizes(self, rank: int = 0, max_batch: int = MAX_UNROLLED) -> list[int]:
        """Small sizes, half the time with one or two long ones."""
        shape = self.choices((1, 1, 2, 3, 5), k=rank or self.choice((1, 2, 3, 4, 4, 5, 6)))
        long = [self.choice(_LONG_SIZES)]
        for size in self.choice(([], [], [], long, long, [256, 257])):
            shape[self.randrange(len(shape))] = size
        if math.prod(shape[:-3]) > max_batch:
            raise TooLargeError
        return shape

    def _tensor(self, element: str, shape: Sequence[int]) -> Tensor:
        if math.prod(shape) > MAX_ELEMENTS or min(shape, default=1) < 1:
            raise TooLargeError
        name = f"t{len(self.block['tensors'])}"
        self.block["tensors"].append({"name": name, "type": _DTYPES[element], "shape": list(shape)})
        return Tensor(name, element, list(shape))

    def input(self, element: str, shape: Sequence[int]) -> Tensor:
        tensor = self._tensor(element, shape)
        self.block["inputs"].append(tensor.name)
        return tensor

    def value(self, element: str, shape: Sequence[int]) -> Tensor:
        """Usually an input. Otherwise an operator makes it, which Vela may merge with the one that reads it."""
        return self.input(element, shape) if self.random() < 0.75 else self._derived(self.input, element, [*shape])

    def _derived(self, source: Source, element: str, shape: list[int]) -> Tensor:
        op, rank = self.choice(("IDENTITY", "RESHAPE", "TRANSPOSE", "SLICE", "PAD")), len(shape)
        margins = [int(d == 1) for d in range(rank)]
        if op == "RESHAPE":
            return self.add(op, [source(element, shape[::-1]), self.shape(*shape)], element, shape)
        if op == "TRANSPOSE":
            return self.add(op, [source(element, shape[::-1])], element, shape, perms=list(range(rank))[::-1])
        if op == "SLICE":
            whole = source(element, [size + margin for size, margin in zip(shape, margins, strict=True)])
            return self.add(op, [whole, self.shape(*margins), self.shape(*shape)], element, shape)
        if op == "PAD":
            inner = source(element, [size - margin for size, margin in zip(shape, margins, strict=True)])
            padding = self.shape(*(amount for margin in margins for amount in (margin, 0)))
            return self.add(op, [inner, padding, self.constant(element, [1])], element, shape)
        return self.add(op, [source(element, shape)], element, shape)

    def constant(self, element: str, shape: Sequence[int], value: int = 0) -> Tensor:
        tensor, count = self.add("CONST", [], element, shape), math.prod(shape)
        item = value.to_bytes(_BYTES[element], "little", signed=True)
        self.block["tensors"][-1]["data"] = item * (-(-count // 2) if element == "i4" else count)
        return tensor

    def operand(self, element: str, shape: Sequence[int], value: int = 1) -> Tensor:
        """Usually a constant."""
        constant = partial(self.constant, value=value)
        sources: list[Source] = [*[constant] * 10, self.input, partial(self._derived, constant)]
        return self.choice(sources)(element, [*shape])

    def zero_point(self, element: str) -> Tensor:
        return self.constant(element, [1], self.choice((0, 0, -3)) if element == "i8" else 0)

    def shape(self, *sizes: int) -> Tensor:
        name = f"s{len(self.block['shapes'])}"
        data = b"".join(size.to_bytes(8, "little", signed=True) for size in sizes)
        self.block["shapes"].append({"name": name, "rank": len(sizes), "data": data})
        self._operator("CONST_SHAPE", [], name, {})
        return Tensor(name, "index", [len(sizes)])

    def add(self, op: str, inputs: Sequence[Tensor], element: str, shape: Sequence[int], **attributes: Any) -> Tensor:
        output = self._tensor(element, shape)
        self._operator(op, inputs, output.name, attributes)
        self.title += [op.lower()] if inputs else []
        return output

    def _operator(self, op: str, inputs: Sequence[Tensor], output: str, attributes: dict[str, Any]) -> None:
        operator = {"op": op, "attribute_type": ATTRIBUTE_TABLES[op], "attribute": attributes}
        self.block["operators"].append({**operator, "inputs": [tensor.name for tensor in inputs], "outputs": [output]})

    def file(self, output: Tensor) -> bytes:
        region = {"name": "main", "blocks": [{**self.block, "name": "main", "outputs": [output.name]}]}
        version = {"_major": 1, "_minor": 0, "_patch": 0, "_draft": False}
        return to_bytes({"version": version, "regions": [region]})


def rescaled(
    p: Probe, x: Tensor, multiplier: int = 12345, shift: int = 20, unsigned: str = "", element: str = ""
) -> Tensor:
    element, scale32 = element or p.choice(_INTEGERS), x.element != "i48" and p.random() < 0.8
    per_channel = p.random() < 0.25
    channels = x.shape[-1:] if per_channel else [1]
    scale = [p.constant("i32" if scale32 else "i16", channels, multiplier), p.constant("i8", channels, shift)]
    rounding = "DOUBLE_ROUND" if scale32 and p.random() < 0.3 else "SINGLE_ROUND"
    inputs, flags = [x, *scale, p.zero_point(x.element), p.zero_point(element)], {unsigned: True} if unsigned else {}
    return p.add(
        "RESCALE", inputs, element, x.shape, scale32=scale32, per_channel=per_channel, rounding_mode=rounding, **flags
    )


def rescale(p: Probe) -> Tensor:
    unsigned = p.choice(("", "input_unsigned", "output_unsigned"))
    return rescaled(p, p.input(p.choice((*_INTEGERS, "i48")), p.sizes()), unsigned=unsigned)


class Side(NamedTuple):
    """One dimension of a sliding window."""

    size: int
    out: int
    kernel: int
    stride: int
    dilation: int
    pad: list[int]


def _sides(p: Probe, count: int, dilations: Sequence[int] = (1,)) -> list[Side]:
    sides, is_padded = [], p.random() < 0.5
    for _ in range(count):
        kernel = p.choice((1, 2, 3, 3, 8, 9) if p.random() < 0.75 else (64, 65, 256, 257, 1000))
        stride, dilation = p.choice((1, 1, 1, 2, 3, 4, 7)), p.choice(dilations)
        out = p.choice((1, 2, 5) if p.random() < 0.95 else (65536, 65537))
        pad = [p.randrange(min(kernel, 4)) if is_padded else 0 for _ in range(2)]
        size = (out - 1) * stride + (kernel - 1) * dilation + 1 - sum(pad)
        sides.append(Side(size, out, kernel, stride, dilation, pad))
    steps = max(math.prod(side.out for side in sides), math.prod(side.kernel for side in sides))
    if max(max(side.stride, side.dilation + 1) for side in sides) > 3 and steps > MAX_UNROLLED:
        raise TooLargeError
    return sides


def _batch_and_channels(p: Probe) -> tuple[int, int]:
    return p.choice((1, 1, 2)), p.choice((1, 3, 3, 17) if p.random() < 0.75 else (65536, 65537))


def pool(p: Probe) -> Tensor:
    element, (n, c), (y, x) = p.choice(("i8", "i16")), _batch_and_channels(p), _sides(p, 2)
    image, shape = p.value(element, [n, y.size, x.size, c]), [n, y.out, x.out, c]
    window = {"kernel": [y.kernel, x.kernel], "stride": [y.stride, x.stride], "pad": y.pad + x.pad}
    if p.random() < 0.5:
        return p.add("MAX_POOL2D", [image], element, shape, nan_mode="PROPAGATE", **window)
    inputs = [image, p.zero_point(element), p.zero_point(element)]
    return p.add("AVG_POOL2D", inputs, element, shape, acc_type="INT32", **window)


def _weighted(p: Probe, op: str, image: list[int], kernel: list[int], shape: list[int], **attributes: Any) -> Tensor:
    in_t, weight_t, out_t = p.choice([("i8", "i8", "i32")] * 3 + [("i8", "i4", "i32"), ("i16", "i8", "i48")])
    bias = p.choice((1, (1 << 39) - 1, 1 << 39)) if out_t == "i48" else 1
    inputs = [p.value(in_t, image), p.operand(weight_t, kernel, p.choice((1, 127))), p.operand(out_t, shape[-1:], bias)]
    inputs += [p.zero_point(in_t), p.zero_point(weight_t)]
    output = p.add(op, inputs, out_t, shape, acc_type=_DTYPES[out_t], **attributes)
    return rescaled(p, output) if p.random() < (0.9 if out_t == "i48" else 0.5) else output


def convolution(p: Probe) -> Tensor:
    op, (n, c) = p.choice(("CONV2D", "DEPTHWISE_CONV2D", "CONV3D")), _batch_and_channels(p)
    sides, m = _sides(p, 3 if op == "CONV3D" else 2, (1, 1, 1, 2, 3)), p.choice((1, 1, 2))
    if op == "CONV3D" and p.random() < 0.6:
        stride = p.choice((1, 1, 2))
        sides[0] = Side(size=1 + stride, out=2, kernel=1, stride=stride, dilation=1, pad=[0, 0])
    sizes, outs, kernels, strides, dilations, pads = map(list, zip(*sides, strict=True))
    kernel, channels = ([*kernels, c, m], c * m) if op == "DEPTHWISE_CONV2D" else ([m, *kernels, c], m)
    window = {"stride": strides, "dilation": dilations, "pad": [amount for pad in pads for amount in pad]}
    return _weighted(p, op, [n, *sizes, c], kernel, [n, *outs, channels], **window)


def transposed_convolution(p: Probe) -> Tensor:
    (n, c), stride = _batch_and_channels(p), p.choice(([1, 1], [2, 2], [2, 2], [1, 2], [2, 1], [3, 3], [4, 1]))
    sizes, kernel = p.choices((1, 1, 4, 7), k=2), p.choices((1, 1, 1, 2, 3, 3, 64, 65), k=2)
    pad = p.choices((0, 0, 0, -1, 1, 3), k=4)
    outs = [(sizes[i] - 1) * stride[i] + kernel[i] + pad[2 * i] + pad[2 * i + 1] for i in (0, 1)]
    return _weighted(p, "TRANSPOSE_CONV2D", [n, *sizes, c], [2, *kernel, c], [n, *outs, 2], stride=stride, out_pad=pad)


def matmul(p: Probe) -> Tensor:
    (n, h, c, w), (in_t, out_t) = p.sizes(4), p.choice([("i8", "i32")] * 3 + [("i16", "i48")])
    right = p.input(in_t, [n, c, w]) if p.random() < 0.7 else p.constant(in_t, [n, c, w], 1)
    output = p.add(
        "MATMUL", [p.input(in_t, [n, h, c]), right, p.zero_point(in_t), p.zero_point(in_t)], out_t, [n, h, w]
    )
    return rescaled(p, output) if p.random() < 0.5 else output


def resize(p: Probe) -> Tensor:
    element, mode, (n, c) = p.choice(("i8", "i16")), p.choice(("NEAREST", "BILINEAR")), _batch_and_channels(p)
    sizes, factor, style = p.choices((1, 2, 4, 5), k=2), p.choice((1, 2, 2, 3, 4, 8, 16)), p.randrange(4)
    sides = []
    for size in sizes:
        k = factor if p.random() < 0.85 else p.choice((1, 2, 4))
        half_pixel, corners, extended = (2 * k, 2, 1 - k, k - 1), (k, 1, 0, 0), (k, 1, 0, k - 1)
        up, down, offset, border = (half_pixel, corners, extended, (k, *p.choices((1, 2, 3), k=2), 0))[style]
        span = (size - 1) * up - offset + border
        sides.append((up, down, offset, border - span % down, span // down + 1))
    y, x = sides
    inputs = [p.value(element, [n, *sizes, c]), p.shape(*y[:2], *x[:2]), p.shape(y[2], x[2]), p.shape(y[3], x[3])]
    out_t = element if mode == "NEAREST" else {"i8": "i32", "i16": "i48"}[element]
    output = p.add("RESIZE", inputs, out_t, [n, y[4], x[4], c], mode=mode)
    if mode == "NEAREST" or p.random() < 0.15:
        return output
    return rescaled(p, output, p.choice((1 << 14,) * 5 + (12345,)), 13 + (y[0] * x[0]).bit_length())


def reduction(p: Probe) -> Tensor:
    op, shape = p.choice(("ARGMAX", "ARGMAX", "REDUCE_SUM", "REDUCE_MAX", "REDUCE_MIN", "REDUCE_ANY")), p.sizes()
    element = {"REDUCE_SUM": "i32", "REDUCE_ANY": "bool"}.get(op) or p.choice(("i8", *_INTEGERS))
    axis = p.choice((len(shape) - 1, p.randrange(len(shape))))
    attributes = {"nan_mode": "PROPAGATE"} if op.endswith(("MAX", "MIN")) else {}
    out_t, kept = ("i32", []) if op == "ARGMAX" else (element, [1])
    return p.add(op, [p.value(element, shape)], out_t, shape[:axis] + kept + shape[axis + 1 :], axis=axis, **attributes)


def transpose(p: Probe) -> Tensor:
    x = p.input(p.choice(("bool", *_INTEGERS, *_INTEGERS)), p.sizes(max_batch=MAX_ELEMENTS))
    perms = p.sample(range(len(x.shape)), len(x.shape))
    return p.add("TRANSPOSE", [x], x.element, [x.shape[d] for d in perms], perms=perms)


def shuffle(p: Probe) -> Tensor:
    """Returns a TRANSPOSE of rank 4 to 6 whose sizes fold to about the NPU's limits, as a pixel shuffle's do."""
    shape = p.choices((1, 2, 2, 3, 4), k=p.choice((4, 5, 6)))
    for size in p.choices((16, 32, 64, 65, 128, 256, 257), k=2):
        shape[p.randrange(len(shape))] = size
    x, perms = p.value(p.choice(_INTEGERS), shape), p.sample(range(len(shape)), len(shape))
    return p.add("TRANSPOSE", [x], x.element, [shape[d] for d in perms], perms=perms)


def long_sum(p: Probe) -> Tensor:
    """Returns a sum between two RESCALEs, as exporters write a quantised sum or mean."""
    shape = [*p.choice(([], [1], [2], [1, 2, 1])), p.choice((65536, 65537, 65537, 140000))]
    x = p.input(p.choice(("i8", "i8", *_INTEGERS)), shape)
    if x.element != "i32" or p.random() < 0.5:
        x = rescaled(p, x, *p.choice(((1 << 14, 14), (1 << 14, 14), (12345, 14))), element="i32")
    total = p.add("REDUCE_SUM", [x], "i32", [*shape[:-1], 1], axis=len(shape) - 1)
    return rescaled(p, total, p.choice((1, 1 << 14, 12345)), p.choice((13, 14, 31, 32)))


def layout(p: Probe) -> Tensor:
    op = p.choice(("CONCAT", "PAD", "RESHAPE", "REVERSE", "REVERSE", "SLICE", "TILE", "IDENTITY"))
    x = p.input(p.choice(("bool", *_INTEGERS, *["i48", "i4"] * (op == "IDENTITY"))), p.sizes())
    axis = p.randrange(len(x.shape))
    marks = [int(d == axis) for d in range(len(x.shape))]
    doubled = [size << mark for size, mark in zip(x.shape, marks, strict=True)]
    if op in ("CONCAT", "REVERSE"):
        inputs, shape = ([x, p.input(x.element, x.shape)], doubled) if op == "CONCAT" else ([x], x.shape)
        return p.add(op, inputs, x.element, shape, axis=axis)
    if op == "PAD":
        padding = p.shape(*(amount for mark in marks for amount in (0, mark * x.shape[axis])))
        return p.add(op, [x, padding, p.constant(x.element, [1], p.randrange(2))], x.element, doubled)
    if op == "SLICE":
        shape = [size - mark for size, mark in zip(x.shape, marks, strict=True)]
        return p.add(op, [x, p.shape(*marks), p.shape(*shape)], x.element, shape)
    if op == "TILE":
        return p.add(op, [x, p.shape(*(1 + mark for mark in marks))], x.element, doubled)
    return p.add(op, [x, p.shape(*x.shape[::-1])], x.element, x.shape[::-1]) if op == "RESHAPE" else _same(p, op, [x])


def _same(p: Probe, op: str, inputs: list[Tensor], **attributes: Any) -> Tensor:
    return p.add(op, inputs, inputs[0].element, inputs[0].shape, **attributes)


def binary(p: Probe) -> Tensor:
    shifts = ("ARITHMETIC_RIGHT_SHIFT", "LOGICAL_LEFT_SHIFT", "LOGICAL_RIGHT_SHIFT")
    op = p.choice((*shifts, "ADD", "SUB", "MUL", "MAXIMUM", "INTDIV", "BITWISE_XOR", "GREATER"))
    element, shape = p.choice(_INTEGERS) if op in (*shifts, "MUL", "BITWISE_XOR") else "i32", p.sizes()
    others = [p.choice((size, size, 1)) for size in shape]
    inputs = [p.constant(element, s, 1) if p.random() < 0.25 else p.input(element, s) for s in (shape, others)]
    if op == "MUL":
        return p.add(op, [*inputs, p.constant("i8", [1], p.choice((0, 5)) * (element == "i32"))], "i32", shape)
    attributes: dict[str, Any] = {"MAXIMUM": {"nan_mode": "PROPAGATE"}, shifts[0]: {"round": p.random() < 0.5}}
    return p.add(op, inputs, "bool" if op == "GREATER" else element, shape, **attributes.get(op, {}))


def unary(p: Probe) -> Tensor:
    op = p.choice(("CAST", "CAST", "TABLE", "NEGATE", "CLAMP", "ABS", "CLZ", "BITWISE_NOT"))
    x = p.input(p.choice(("bool", *_INTEGERS)), p.sizes())
    if op == "CAST":
        return p.add(op, [x], p.choice(("bool", *_INTEGERS)), x.shape)
    if op == "TABLE":
        entries, out_t = (256, "i8") if x.element == "i8" else (513, "i32")
        return p.add(op, [x, p.constant(x.element, [entries], 1)], out_t, x.shape)
    if op == "CLAMP":
        low, high = (bound.to_bytes(_BYTES[x.element], "little") for bound in (0, 6))
        return _same(p, op, [x], min_val=low, max_val=high, nan_mode="PROPAGATE")
    return _same(p, op, [x, p.zero_point(x.element), p.zero_point(x.element)] if op == "NEGATE" else [x])


def indexed(p: Probe) -> Tensor:
    (n, k, w, c), element = p.sizes(4), p.choice(_INTEGERS)
    inputs = [p.input(element, [n, k, c]), p.input("i32", [n, w])]
    if p.random() < 0.5:
        return p.add("GATHER", inputs, element, [n, w, c])
    return _same(p, "SCATTER", [*inputs, p.input(element, [n, w, c])])


FAMILIES: Sequence[Callable[[Probe], Tensor]] = (
    *(convolution, convolution, pool, resize, reduction, layout, transpose) * 2,
    *(transposed_convolution, matmul, rescale, binary, unary, indexed, shuffle, long_sum),
)


def probes(count: int, seed: int) -> Iterator[tuple[str, bytes]]:
    """Draws again wherever the choices give a graph that is invalid or too large."""
    stated = TargetResolver(STATED)
    for number in range(count):
        for attempt in range(sys.maxsize):
            probe = Probe(f"{seed} {number} {attempt}")
            try:
                graph = probe.file(FAMILIES[number % len(FAMILIES)](probe))
            except TooLargeError:
                continue
            if pipeline.verify(pipeline.Job("probe", graph, stated)).status == "pass":
                yield f"{'-'.join(probe.title)}-{number}.tosa", graph
                break


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    for name, graph in probes(options.count, options.seed):
        (options.folder / name).write_bytes(graph)


if __name__ == "__main__":
    main()

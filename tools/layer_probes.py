"""Seeded layers of ordinary sizes, with random weights, of the kinds that the Ethos-U55's fixes mend."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterator
from typing import Any

from tools.vela_probes import STATED, Probe, Tensor, TooLargeError
from tosa_verify import pipeline
from tosa_verify.rulebook.profiles import TargetOptions, TargetResolver

U55 = TargetOptions(("ethos-u55",))


def _random_constant(p: Probe, element: str, shape: list[int], least: int, greatest: int) -> Tensor:
    tensor, size = p.constant(element, shape), int(element[1:]) // 8
    numbers = (p.randint(least, greatest) for _ in range(math.prod(shape)))
    p.block["tensors"][-1]["data"] = b"".join(number.to_bytes(size, "little", signed=True) for number in numbers)
    return tensor


def _zero_point(p: Probe, element: str) -> Tensor:
    return p.constant(element, [1], p.choice((0, -128, p.randint(-128, 127))) if element == "i8" else 0)


def _requantised(p: Probe, x: Tensor, shift: int) -> Tensor:
    """Returns an accumulator scaled for each channel; or sometimes as it is, so that its lowest bits are compared."""
    if x.element == "i32" and p.random() < 0.6:
        return x
    element, multiplier_t = ("i8", "i32") if x.element == "i32" else ("i16", "i16")
    multiplier = _random_constant(p, multiplier_t, x.shape[-1:], 1 << 13, 1 << 14)
    inputs = [x, multiplier, p.constant("i8", x.shape[-1:], 14 + shift), p.constant(x.element, [1])]
    flags = {"scale32": multiplier_t == "i32", "per_channel": True, "rounding_mode": "SINGLE_ROUND"}
    return p.add("RESCALE", [*inputs, _zero_point(p, element)], element, x.shape, **flags)


def _image(p: Probe, sizes: list[int]) -> Tensor:
    return p.input(p.choice(("i8", "i8", "i8", "i16")), [p.choice((1, 1, 2, 3)), *sizes, p.choice((1, 2, 3, 17))])


def _resized_side(p: Probe, size: int, style: str, factor: int) -> tuple[int, int, int, int, int]:
    """Returns the scale's two parts, the offset, the border and the output's size."""
    out = size * factor if factor else p.randint(1, 24)
    if style == "corners" and factor:
        return factor, 1, 0, 0, out - factor + 1
    inset = style == "corners" and min(size, out) > 1
    common = math.gcd(out - inset, size - inset)
    n, d = 2 * (out - inset) // common, 2 * (size - inset) // common
    offset = (d - n) // 2 if style == "centres" else 0
    if style == "any":
        n, d = p.randint(1, 9), p.randint(1, 9)
        offset = p.randint(-n, 2 * n)
        out = max(((size - 1) * n - offset + p.randint(-2 * n, n - 1)) // d + 1, 1)
    return n, d, offset, (out - 1) * d + offset - (size - 1) * n, out


def resize(p: Probe, mode: str) -> Tensor:
    sizes, style = p.choices((1, 2, 3, 5, 8, 12, 20), k=2), p.choice(("centres", "centres", "corners", "origin", "any"))
    factors = p.choice(([p.choice((2, 4, 8))] * 2, p.choices((1, 2, 3, 4, 5, 8, 16), k=2), [0, 0]))
    y, x = (_resized_side(p, size, style, factor) for size, factor in zip(sizes, factors, strict=True))
    image = _image(p, sizes)
    inputs = [image, p.shape(*y[:2], *x[:2]), p.shape(y[2], x[2]), p.shape(y[3], x[3])]
    out_t = image.element if mode == "NEAREST" else {"i8": "i32", "i16": "i48"}[image.element]
    output = p.add("RESIZE", inputs, out_t, [image.shape[0], y[4], x[4], image.shape[3]], mode=mode)
    return output if mode == "NEAREST" else _requantised(p, output, (y[0] * x[0]).bit_length())


def _window(p: Probe, kernels: list[int], dilations: list[int]) -> tuple[list[int], list[int], dict[str, Any]]:
    """Returns the sizes of an input and its output, and the strides and padding between them."""
    outs, strides = (p.choices(choices, k=len(kernels)) for choices in ((1, 2, 3, 6), (1, 1, 2, 3, 4, 4, 5, 8)))
    extents = [(kernel - 1) * dilation + 1 for kernel, dilation in zip(kernels, dilations, strict=True)]
    pads = [p.choices(range(min(extent, 5)), k=2) for extent in extents]
    sizes = [(o - 1) * s + extent - sum(pad) for o, s, extent, pad in zip(outs, strides, extents, pads, strict=True)]
    return sizes, outs, {"stride": strides, "pad": [amount for pad in pads for amount in pad]}


def _weighted(p: Probe, op: str, image: Tensor, kernel: list[int], shape: list[int], **attributes: Any) -> Tensor:
    out_t = "i32" if image.element == "i8" else "i48"
    weight, bias = _random_constant(p, "i8", kernel, -127, 127), _random_constant(p, out_t, shape[-1:], -999, 999)
    inputs = [image, weight, bias, _zero_point(p, image.element), _zero_point(p, "i8")]
    return _requantised(p, p.add(op, inputs, out_t, shape, acc_type=f"INT{out_t[1:]}", **attributes), 10)


def convolution(p: Probe, op: str) -> Tensor:
    rank, m = 3 if op == "CONV3D" else 2, p.choice((1, 2, 4))
    kernels, dilations = p.choices((1, 2, 3, 3, 5), k=rank), p.choices((1, 1, 1, 1, 1, 2, 3), k=rank)
    sizes, outs, window = _window(p, kernels, dilations)
    image = _image(p, sizes)
    n, c = image.shape[0], image.shape[-1]
    if op == "CONV2D" and p.random() < 0.25:
        inputs = [image, p.shape(0, 0, *window["pad"], 0, 0), p.constant(image.element, [1])]
        padded = [size + sum(window["pad"][2 * i : 2 * i + 2]) for i, size in enumerate(sizes)]
        image, window["pad"] = p.add("PAD", inputs, image.element, [n, *padded, c]), [0] * 4
    kernel, channels = ([*kernels, c, m], c * m) if op == "DEPTHWISE_CONV2D" else ([m, *kernels, c], m)
    return _weighted(p, op, image, kernel, [n, *outs, channels], dilation=dilations, **window)


def transposed_convolution(p: Probe) -> Tensor:
    sizes, kernels, strides = (p.choices((1, 1, 2, 3, 4, 5, 8), k=2) for _ in range(3))
    image, pad = _image(p, sizes), [p.randint(1 - kernel, 2) for kernel in kernels for _ in range(2)]
    outs = [(sizes[i] - 1) * strides[i] + kernels[i] + pad[2 * i] + pad[2 * i + 1] for i in (0, 1)]
    kernel, shape = [3, *kernels, image.shape[3]], [image.shape[0], *outs, 3]
    return _weighted(p, "TRANSPOSE_CONV2D", image, kernel, shape, stride=strides, out_pad=pad)


def pool(p: Probe) -> Tensor:
    kernels = p.choices((1, 2, 3, 5, 9, 11), k=2)
    sizes, outs, window = _window(p, kernels, [1, 1])
    x = _image(p, sizes)
    shape = [x.shape[0], *outs, x.shape[3]]
    if p.random() < 0.4:
        return p.add("MAX_POOL2D", [x], x.element, shape, kernel=kernels, nan_mode="PROPAGATE", **window)
    inputs = [x, _zero_point(p, x.element), _zero_point(p, x.element)]
    return p.add("AVG_POOL2D", inputs, x.element, shape, kernel=kernels, acc_type="INT32", **window)


def along_axis(p: Probe) -> Tensor:
    op = p.choice(("ARGMAX", "ARGMAX", "REDUCE_MAX", "REDUCE_MIN", "REVERSE"))
    shape = p.choices((1, 2, 3, 5), k=p.randint(1, 5))
    axis = p.randrange(len(shape))
    shape[axis] = p.choice((1, 2, 7, 21, 127, 128, 1000))
    x = p.input(p.choice(("i8", "i8", "i16", "i32")), shape)
    if op == "REVERSE":
        return p.add(op, [x], x.element, shape, axis=axis)
    out_t, kept = ("i32", []) if op == "ARGMAX" else (x.element, [1])
    return p.add(op, [x], out_t, shape[:axis] + kept + shape[axis + 1 :], axis=axis, nan_mode="PROPAGATE")


def shift(p: Probe) -> Tensor:
    x = p.input(p.choice(("i8", "i16")), p.choices((1, 2, 5), k=p.randint(1, 4)))
    inputs = [x, _random_constant(p, x.element, [p.choice((1, size)) for size in x.shape], 0, int(x.element[1:]) - 1)]
    if p.random() < 0.5:
        return p.add("LOGICAL_LEFT_SHIFT", inputs, x.element, x.shape)
    return p.add("ARITHMETIC_RIGHT_SHIFT", inputs, x.element, x.shape, round=p.random() < 0.5)


LAYERS: dict[str, Callable[[Probe], Tensor]] = {
    "nearest": lambda p: resize(p, "NEAREST"),
    "bilinear": lambda p: resize(p, "BILINEAR"),
    "conv2d": lambda p: convolution(p, "CONV2D"),
    "depthwise": lambda p: convolution(p, "DEPTHWISE_CONV2D"),
    "conv3d": lambda p: convolution(p, "CONV3D"),
    "transposed": transposed_convolution,
    "pool": pool,
    "axis": along_axis,
    "shift": shift,
}


def refused_layers(kind: str, seed: int) -> Iterator[bytes]:
    """Gives, without end, valid graphs of one layer that the Ethos-U55's profile refuses."""
    stated, device = TargetResolver(STATED), TargetResolver(U55)
    for attempt in itertools.count():
        probe = Probe(f"{kind} {seed} {attempt}")
        try:
            graph = probe.file(LAYERS[kind](probe))
        except TooLargeError:
            continue
        if [pipeline.verify(pipeline.Job(kind, graph, each)).status for each in (stated, device)] == ["pass", "fail"]:
            yield graph

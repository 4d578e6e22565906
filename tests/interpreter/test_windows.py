"""Convolutions, pools, products and RESIZE, against plain loops that follow the pseudocode."""

import itertools
import math
import random

import numpy as np
import pytest

from tests.interpreter.support import array, broken, evaluated, integers, result

SEEDS = range(8)
VERSIONS = ["0.80", "1.0"]


def with_zero_points(name, operands, version, zero_points, **attributes):
    """TOSA 0.80 has as attributes what 1.0 has as inputs."""
    if version == "0.80":
        attributes |= {f"quantization_info.{key}": value for key, value in zero_points.items()}
    else:
        operands = [*operands, *(np.array([value], operands[0].dtype) for value in zero_points.values())]
    return result(name, *operands, version=version, **attributes)


def random_window(seed, rank):
    choose = random.Random(seed).randint
    kernel, stride, dilation = (tuple(choose(1, most) for _ in range(rank)) for most in (3, 3, 2))
    return kernel, stride, dilation, tuple(choose(0, kernel[axis // 2] - 1) for axis in range(2 * rank))


def covered(image, kernel, stride, dilation, pad):
    """For each output position, the kernel's positions that fall on the image, with where they fall."""
    sizes = np.array(image.shape[1:-1])
    counts = (sizes - 1 + pad[::2] + pad[1::2] - (np.array(kernel) - 1) * dilation) // stride + 1
    windows = {}
    for output in np.ndindex(*counts):
        places = {
            tap: np.multiply(output, stride) - pad[::2] + np.multiply(tap, dilation) for tap in np.ndindex(kernel)
        }
        windows[output] = [(tap, tuple(at)) for tap, at in places.items() if all(at >= 0) and all(at < sizes)]
    return counts, windows


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize("name", ["CONV2D", "CONV3D", "DEPTHWISE_CONV2D"])
@pytest.mark.parametrize("seed", SEEDS)
def test_convolutions(name, version, seed):
    rank, is_depthwise = 3 if name == "CONV3D" else 2, name == "DEPTHWISE_CONV2D"
    kernel, stride, dilation, pad = random_window(seed, rank)
    image, bias = integers(seed, "i8", 2, *(5, 6, 5)[:rank], 3), integers(seed, "i32", 6 if seed % 2 else 1) >> 8
    weight = integers(seed + 1, "i8", *((*kernel, 3, 2) if is_depthwise else (6, *kernel, 3)))
    counts, windows = covered(image, kernel, stride, dilation, pad)
    expected = np.zeros((2, *counts, 6), int) + bias
    for n, oc, (output, taps) in itertools.product(range(2), range(6), windows.items()):
        for tap, at in taps:
            values = image[(n, *at)].astype(int) + 128
            if is_depthwise:
                expected[(n, *output, oc)] += values[oc // 2] * (int(weight[(*tap, oc // 2, oc % 2)]) - 7)
            else:
                expected[(n, *output, oc)] += values @ (weight[(oc, *tap)].astype(int) - 7)
    window = {"pad": pad, "stride": stride, "dilation": dilation, "acc_type": "i32", "to": "i32"}
    output = with_zero_points(name, [image, weight, bias], version, {"input_zp": -128, "weight_zp": 7}, **window)
    assert output.tolist() == expected.tolist()


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize("seed", SEEDS)
def test_transposed_convolution(version, seed):
    kernel, stride, _, pad = random_window(seed, 2)
    pad = tuple(-amount if seed % 2 else amount for amount in pad)
    image, weight, bias = integers(seed, "i8", 1, 4, 5, 2), integers(seed, "i8", 3, *kernel, 2), array("i32", [1, 2, 3])
    sizes = (np.array([3, 4]) * stride + pad[::2] + pad[1::2] + kernel).tolist()
    expected = np.zeros((1, *sizes, 3), int) + bias
    for iy, ix, ky, kx in np.ndindex(4, 5, *kernel):
        oy, ox = iy * stride[0] + pad[0] + ky, ix * stride[1] + pad[2] + kx
        if 0 <= oy < sizes[0] and 0 <= ox < sizes[1]:
            expected[0, oy, ox] += weight[:, ky, kx].astype(int) @ (image[0, iy, ix].astype(int) - 5)
    window = {"out_pad": pad, "stride": stride, "acc_type": "i32", "to": "i32"}
    window |= {"out_shape": (-1,) * 4} if version == "0.80" else {}
    zero_points = {"input_zp": 5, "weight_zp": 0}
    output = with_zero_points("TRANSPOSE_CONV2D", [image, weight, bias], version, zero_points, **window)
    assert output.tolist() == expected.tolist()


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize("seed", SEEDS)
def test_pools(version, seed):
    kernel, stride, _, pad = random_window(seed, 2)
    image, window = integers(seed, "i8", 1, 6, 7, 1), {"kernel": kernel, "stride": stride, "pad": pad}
    greatest, means, averages = [], [], []
    for taps in covered(image, kernel, stride, (1, 1), pad)[1].values():
        values = [int(image[(0, *at, 0)]) for _, at in taps]
        k = (len(values) - 1).bit_length()
        scaled = (sum(values) - 3 * len(values)) * (((1 << 30) + 1 << k) // len(values)) + (1 << 29 + k) >> 30 + k
        greatest.append(max(values))
        means.append(sum(values) / len(values))
        averages.append(min(max(scaled + 60, -128), 127))
    assert result("MAX_POOL2D", image, version=version, **window).ravel().tolist() == greatest
    output = with_zero_points("AVG_POOL2D", [image], version, {"input_zp": 3, "output_zp": 60}, **window)
    assert output.ravel().tolist() == averages
    output = with_zero_points("AVG_POOL2D", [image.astype(float)], version, {"input_zp": 0, "output_zp": 0}, **window)
    assert output.ravel().tolist() == means
    shapes, zero_points = map(list, window.values()), (array("i8", [3]), array("i8", [60]))
    assert result("AVG_POOL2D_ADAPTIVE", image, *zero_points, *shapes, version="1.1").ravel().tolist() == averages
    assert result("MAX_POOL2D_ADAPTIVE", image, *map(list, window.values()), version="1.1").ravel().tolist() == greatest


@pytest.mark.parametrize(("mode", "expected"), [("PROPAGATE", [math.nan, math.nan]), ("IGNORE", [-1, math.nan])])
def test_max_pool_follows_its_nan_mode(mode, expected):
    image = array("f16", [-1, math.nan, math.nan]).reshape(1, 1, 3, 1)
    output = result("MAX_POOL2D", image, kernel=(1, 2), stride=(1, 1), pad=(0,) * 4, nan_mode=mode)
    np.testing.assert_array_equal(output.ravel(), expected)


def matmul(a, b, to, name="MATMUL", version="1.0"):
    return evaluated(name, a, b, np.zeros(1, a.dtype), np.zeros(1, b.dtype), to=to, version=version)


@pytest.mark.parametrize(("element", "spare", "to"), [("i8", 0, "i32"), ("i16", 0, "i48"), ("i32", 4, "i64")])
def test_matmul_is_exact_for_every_width_and_broadcasts_a_batch(element, spare, to):
    a, b = integers(0, element, 2, 3, 40) >> spare, integers(1, element, 1, 40, 5) >> spare
    expected = [(each.astype(object) @ b[0].astype(object)).tolist() for each in a]
    (output,), failures = matmul(a, b, to)
    assert (output.tolist(), failures) == (expected, [])
    assert matmul(a, b.transpose(0, 2, 1), to, "MATMUL_T", "1.1")[0][0].tolist() == expected


def test_a_sum_past_the_precision_of_float32_is_exact():
    a = np.full((1, 1, 1041), 127, np.int8)
    assert matmul(a, a.transpose(0, 2, 1), "i32")[0][0].item() == 1041 * 127 * 127 > 2**24


def test_the_products_of_0_80_subtract_their_zero_points():
    a, b = array("i8", [[1, 2]]), array("i8", [[3, 4], [5, 6]])
    output = with_zero_points("MATMUL", [a[None], b[None]], "0.80", {"a_zp": -1, "b_zp": 2}, to="i32")
    assert output.tolist() == [[[2 * 1 + 3 * 3, 2 * 2 + 3 * 4]]]
    operands = [a, b, array("i32", [100, 200])]
    output = with_zero_points("FULLY_CONNECTED", operands, "0.80", {"input_zp": -1, "weight_zp": 2}, to="i32")
    assert output.tolist() == [[100 + 2 * 1 + 3 * 2, 200 + 2 * 3 + 3 * 4]]


def test_a_partial_sum_must_fit_even_where_the_whole_does():
    ones = np.ones((1, 4, 1), np.int32)
    (output,), (failure,) = matmul(array("i32", [[[0] * 4, [2**30, 2**30, -(2**30), 5]]]), ones, "i32")
    assert output.tolist() == [[[0], [2**30 + 5]]]
    assert failure.message.startswith("a partial sum in i32 at [0, 1, 0] is 2147483648")
    assert matmul(array("i32", [[[2**30, -(2**30), 2**30, 5]]]), ones, "i32")[1] == []


def test_a_long_sum_wraps_as_an_accumulator_does():
    a = np.full((1, 1, 2**17 + 1), -128, np.int8)
    (output,), (failure,) = matmul(a, a.transpose(0, 2, 1), "i32")
    assert output.item() == -(2**31) + 2**14
    assert "is 2147483648" in failure.message


def test_a_bias_can_overflow():
    one, zero = np.ones((1, 1, 1, 1), np.int8), array("i8", [0])
    window = {"pad": (0,) * 4, "stride": (1, 1), "dilation": (1, 1)}
    output, _, message = broken("CONV2D", one, one, array("i32", [2**31 - 1]), zero, zero, to="i32", **window)
    assert output == [[[[-(2**31)]]]]
    assert message.startswith("the sum with the bias")


@pytest.mark.parametrize("mode", ["BILINEAR", "NEAREST_NEIGHBOR"])
@pytest.mark.parametrize(
    ("scale", "offset", "border"),
    [((4, 2, 4, 2), (-1, -1), (1, 1)), ((2, 1, 3, 2), (0, 1), (0, 0)), ((1, 2, 5, 3), (0, -2), (-1, 4))],
)
def test_resize(mode, scale, offset, border):
    image = integers(0, "i8", 1, 4, 3, 1)
    pixels, (y_n, y_d, x_n, x_d) = image[0, ..., 0].tolist(), scale
    expected = np.zeros(((3 * y_n - offset[0] + border[0]) // y_d + 1, (2 * x_n - offset[1] + border[1]) // x_d + 1))
    for oy, ox in np.ndindex(expected.shape):
        (iy, dy), (ix, dx) = divmod(oy * y_d + offset[0], y_n), divmod(ox * x_d + offset[1], x_n)
        rows, columns = (max(iy, 0), min(iy + 1, 3)), (max(ix, 0), min(ix + 1, 2))
        if mode == "BILINEAR":
            corners = itertools.product(
                zip(rows, (y_n - dy, dy), strict=True), zip(columns, (x_n - dx, dx), strict=True)
            )
            expected[oy, ox] = sum(pixels[y][x] * y_weight * x_weight for (y, y_weight), (x, x_weight) in corners)
        else:
            expected[oy, ox] = pixels[rows[2 * dy >= y_n]][columns[2 * dx >= x_n]]
    shapes = [list(scale), list(offset), list(border)]
    assert result("RESIZE", image, *shapes, to="i32", mode=mode)[0, ..., 0].tolist() == expected.tolist()
    old = result("RESIZE", image, to="i32", mode=mode, version="0.80", scale=scale, offset=offset, border=border)
    assert old[0, ..., 0].tolist() == expected.tolist()
    real = result("RESIZE", image.astype(float), *shapes, mode=mode)[0, ..., 0]
    np.testing.assert_allclose(real, expected / (y_n * x_n if mode == "BILINEAR" else 1), atol=1e-12)


@pytest.mark.parametrize("inverse", [False, True])
def test_fourier_transforms(inverse):
    real, imaginary = np.random.default_rng(0).standard_normal((2, 1, 2, 4))
    expected, of_real = np.zeros((2, 1, 2, 4)), np.zeros((2, 1, 2, 4))
    for oy, ox, iy, ix in np.ndindex(2, 4, 2, 4):
        angle = 2 * math.pi * (iy * oy / 2 + ix * ox / 4)
        a, x, y = -angle if inverse else angle, real[0, iy, ix], imaginary[0, iy, ix]
        expected[:, 0, oy, ox] += x * math.cos(a) + y * math.sin(a), -x * math.sin(a) + y * math.cos(a)
        of_real[:, 0, oy, ox] += x * math.cos(angle), -x * math.sin(angle)
    np.testing.assert_allclose(evaluated("FFT2D", real, imaginary, results=2, inverse=inverse)[0], expected, atol=1e-12)
    np.testing.assert_allclose(evaluated("RFFT2D", real, results=2)[0], of_real[..., :3], atol=1e-12)


def test_one_nan_reaches_every_output_of_its_own_transform():
    real = array("f32", [[[math.nan, 1]], [[2, 1]]])
    outputs, _ = evaluated("FFT2D", real, np.zeros_like(real), results=2, inverse=False)
    np.testing.assert_array_equal(outputs, [[[[math.nan] * 2], [[3, 1]]], [[[math.nan] * 2], [[0, 0]]]])

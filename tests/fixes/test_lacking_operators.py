"""What a target lacks is rebuilt from what it has, with the results that numpy gives."""

import numpy as np
import pytest

from tests.fixes.support import fix, function_of, mlir, outputs
from tests.support import verify

RANDOM = np.random.default_rng(0)
U55 = "--profile ethos-u55"
ONE_SCALE = "per_channel = false, input_unsigned = false, output_unsigned = false"


def rebuilt(arrays, statements, flags="", constants="", unsafe=False):
    graph = function_of(arrays, statements).replace("{\n", "{\n" + mlir(constants), 1)
    fixed = fix(graph, flags, unsafe)
    assert fixed.left == []
    return [each.tolist() for each in outputs(fixed.data, arrays)]


@pytest.mark.parametrize("element", ["i8", "ui8", "ui16"])
def test_narrow_integers_keep_their_sign_and_wrap(element):
    dtype = np.dtype(element.replace("i", "int"))
    limits = np.iinfo(dtype)
    a = np.array([[limits.min, limits.max, 100], [3, limits.max - 5, 7]], dtype)
    b = np.array([[2, 3, limits.max], [limits.max, 9, 7]], dtype)
    type, column = f"<2x3x{element}>", f"<2x1x{element}>"
    meanings = {"add": a + b, "sub": a - b, "maximum": np.maximum(a, b), "intdiv": np.trunc(a / b)}
    unary = {"abs": abs(a), "bitwise_not": ~a}
    reductions = {"sum": a.sum(1, keepdims=True), "product": a.prod(1, keepdims=True), "max": a.max(1, keepdims=True)}
    statements = [(f"tosa.{name} %0, %1 : ({type}, {type}) -> {type}", type) for name in meanings]
    statements += [(f"tosa.reduce_{name} %0 {{axis = 1 : i32}} : ({type}) -> {column}", column) for name in reductions]
    statements += [(f"tosa.{name} %0 : ({type}) -> {type}", type) for name in unary]
    results = (meanings | reductions | unary).values()
    expected = [each.astype(dtype).view(f"i{dtype.itemsize}").tolist() for each in results]
    assert rebuilt([a, b], statements, unsafe=True) == expected


def test_a_product_of_ui8_reads_its_factors_as_unsigned():
    a, b = np.uint8([[[255, 0, 128]]]), np.uint8([[[255], [7], [129]]])
    graph = mlir("""func.func @main(%a: <1x1x3xui8>, %b: <1x3x1xui8>) -> <1x1x1xi32> {
  %zero = const dense<0> : <1xui8>
  %0 = tosa.matmul %a, %b, %zero, %zero : (<1x1x3xui8>, <1x3x1xui8>, <1xui8>, <1xui8>) -> <1x1x1xi32>
  return %0 : <1x1x1xi32>
}""")
    (found,) = outputs(fix(graph, unsafe=True).data, [a.view("i1"), b.view("i1")])
    assert found.item() == 255 * 255 + 128 * 129


def test_the_help_on_an_unsigned_input_names_the_fix_of_the_operator_that_reads_it():
    graph = function_of([np.uint8([1, 2])], [("tosa.maximum %0, %0 : (<2xui8>, <2xui8>) -> <2xui8>", "<2xui8>")])
    assert all("--unsafe-fixes computes it in i32" in each.help for each in verify(graph).diagnostics)


def test_a_pool_of_i32_leaves_its_padding_out():
    image = RANDOM.integers(-(1 << 31), 0, (1, 5, 4, 2), "i4")
    window = "kernel = array<i64: 3, 2>, stride = array<i64: 2, 3>, pad = array<i64: 1, 1, 1, 0>"
    statement = f"tosa.max_pool2d %0 {{{window}}} : (<1x5x4x2xi32>) -> <1x3x2x2xi32>"
    rows, columns = [slice(0, 2), slice(1, 4), slice(3, 5)], [slice(0, 1), slice(2, 4)]
    expected = [[[image[0, y, x].max((0, 1)).tolist() for x in columns] for y in rows]]
    assert rebuilt([image], [(statement, "<1x3x2x2xi32>")]) == [expected]


@pytest.mark.parametrize("width", [1, 2])
def test_each_group_of_a_convolution_reads_its_own_channels(width):
    arrays = [RANDOM.integers(-9, 9, shape).astype("f4") for shape in ((1, 1, 1, 3 * width), (6, 1, 1, width), (6,))]
    window = "dilation = array<i64: 1, 1>, stride = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>"
    types = f"(<1x1x1x{3 * width}xf32>, <6x1x1x{width}xf32>, <6xf32>, <1xf32>, <1xf32>) -> <1x1x1x6xf32>"
    statement = f"tosa.conv2d %0, %1, %2, %zero, %zero {{acc_type = f32, {window}}} : {types}"
    pixel, weights, bias = arrays
    expected = [pixel.reshape(3, width)[out // 2] @ weights[out, 0, 0] + bias[out] for out in range(6)]
    zero = "%zero = const dense<0.0> : <1xf32>\n"
    assert rebuilt(arrays, [(statement, "<1x1x1x6xf32>")], "", zero, unsafe=True) == [[[[expected]]]]


def test_operators_of_1_1_become_those_of_1_0():
    a, b = RANDOM.integers(-128, 128, (2, 1, 2, 3), "i1"), RANDOM.integers(-128, 128, (3, 4, 3), "i1")
    a[0, 0, 0], floats = [-128, 127, -128], np.float32([[0.0, -0.0, 1], [2, np.nan, -np.inf]])
    constants = """%zero = const dense<0> : <1xi8>
  %two = const dense<2> : <1xi32>
  %at = const dense<[[2], [0], [1]]> : <3x1xi32>
"""
    statements = [
        (
            "tosa.matmul_t %0, %1, %zero, %zero : (<2x1x2x3xi8>, <3x4x3xi8>, <1xi8>, <1xi8>) -> <2x3x2x4xi32>",
            "<2x3x2x4xi32>",
        ),
        ("tosa.argmin %0 {axis = 3 : i32} : (<2x1x2x3xi8>) -> <2x1x2xi32>", "<2x1x2xi32>"),
        ("tosa.argmin %2 {axis = 1 : i32} : (<2x3xf32>) -> <2xi32>", "<2xi32>"),
        ("tosa.argmin %2 {axis = 1 : i32, nan_mode = IGNORE} : (<2x3xf32>) -> <2xi32>", "<2xi32>"),
        ("tosa.row_gather %1, %at, %two : (<3x4x3xi8>, <3x1xi32>, <1xi32>) -> <3x2x3xi8>", "<3x2x3xi8>"),
    ]
    expected = [a.astype(int) @ b.swapaxes(1, 2), a.argmin(3), [0, 1], [0, 2], [b[0, 2:], b[1, :2], b[2, 1:3]]]
    assert rebuilt([a, b, floats], statements, "--spec 1.0", constants) == [
        np.array(each).tolist() for each in expected
    ]


def test_a_file_that_declares_1_1_declares_1_0_once_it_needs_no_more():
    body = function_of([np.zeros(3, "f4")], [("tosa.argmin %0 {axis = 0 : i32} : (<3xf32>) -> <i32>", "<i32>")])
    fixed = fix(f'module attributes {{tosa.fbs_version = "1.1.0d"}} {{\n{body}}}\n', "--spec 1.0")
    assert ('"1.0.0"' in fixed.text, fixed.left) == (True, [])


def moved_i48(per_channel, order):
    scales = f"<{3 if per_channel else 1}x"
    return mlir(f"""func.func @main(%x: <3x3x3xi48>) -> <3x3x3xi8> {{
  %m = const dense<{[9000, 16384, 30000] if per_channel else 16384}> : {scales}i16>
  %s = const dense<15> : {scales}i8>
  %in = const dense<0> : <1xi48>
  %out = const dense<0> : <1xi8>
  %0 = tosa.reverse %x {{axis = 0 : i32}} : (<3x3x3xi48>) -> <3x3x3xi48>
  %1 = tosa.transpose %0 {{perms = array<i32: {order}>}} : (<3x3x3xi48>) -> <3x3x3xi48>
  %2 = tosa.rescale %1, %m, %s, %in, %out {{scale32 = false, rounding_mode = SINGLE_ROUND,
    per_channel = {str(per_channel).lower()}, input_unsigned = false, output_unsigned = false}}
    : (<3x3x3xi48>, {scales}i16>, {scales}i8>, <1xi48>, <1xi8>) -> <3x3x3xi8>
  return %2 : <3x3x3xi8>
}}
""")


@pytest.mark.parametrize(("per_channel", "order"), [(False, "2, 0, 1"), (True, "1, 0, 2")])
def test_a_rescale_goes_before_a_chain_that_moves_i48(per_channel, order):
    graph, arrays = moved_i48(per_channel, order), [RANDOM.integers(-128, 128, (3, 3, 3))]
    fixed = fix(graph, "--extension int16")
    assert fixed.operators[-3:] == ["RESCALE", "REVERSE", "TRANSPOSE"]
    assert outputs(fixed.data, arrays)[0].tolist() == outputs(graph, arrays)[0].tolist()


def test_a_rescale_stays_after_a_move_of_its_channels():
    assert fix(moved_i48(True, "2, 0, 1"), "--extension int16", unsafe=True).fixes == ()


@pytest.mark.parametrize(
    ("name", "test"), [("equal", np.equal), ("greater", np.greater), ("greater_equal", np.greater_equal)]
)
@pytest.mark.parametrize("limit", [-7, 2147483647])
def test_a_select_by_a_threshold_is_exact_at_the_ends_of_i32(name, test, limit):
    x = np.int32([-(1 << 31), -8, -7, -6, -1, 0, 1, 2147483646, 2147483647])
    constants = f"""%limit = const dense<{limit}> : <1xi32>
  %test = tosa.{name} %0, %limit : (<9xi32>, <1xi32>) -> <9xi1>
  %turned = tosa.{name} %limit, %0 : (<1xi32>, <9xi32>) -> <9xi1>
"""
    statements = [
        (f"tosa.select {mask}, %0, %1 : (<9xi1>, <9xi32>, <9xi32>) -> <9xi32>", "<9xi32>")
        for mask in ("%test", "%turned")
    ]
    expected = [np.where(mask, x, x[::-1]).tolist() for mask in (test(x, limit), test(limit, x))]
    assert rebuilt([x, x[::-1]], statements, U55, constants) == expected


@pytest.mark.parametrize(("limit", "is_prelu"), [(0, True), (3, False)])
def test_a_prelu_keeps_every_value_of_i8(limit, is_prelu):
    def rescale(input, multiplier, shift, zero_points, source, result):
        types = f"(<256x{source}>, <1xi32>, <1xi8>, <1x{source}>, <1x{result}>) -> <256x{result}>"
        attributes = f"{{scale32 = true, rounding_mode = DOUBLE_ROUND, {ONE_SCALE}}}"
        return f"tosa.rescale {input}, {multiplier}, {shift}, {zero_points} {attributes} : {types}"

    graph = mlir(f"""func.func @main(%x: <256xi8>) -> <256xi8> {{
  %in = const dense<17> : <1xi8>
  %out = const dense<-90> : <1xi8>
  %zero = const dense<0> : <1xi32>
  %limit = const dense<{limit}> : <1xi32>
  %alpha = const dense<-77> : <1xi32>
  %one = const dense<1073741824> : <1xi32>
  %m = const dense<1900000000> : <1xi32>
  %s0 = const dense<0> : <1xi8>
  %s30 = const dense<30> : <1xi8>
  %s37 = const dense<37> : <1xi8>
  %w = {rescale("%x", "%one", "%s30", "%in, %zero", "i8", "i32")}
  %test = tosa.greater_equal %w, %limit : (<256xi32>, <1xi32>) -> <256xi1>
  %sloped = tosa.mul %alpha, %w, %s0 : (<1xi32>, <256xi32>, <1xi8>) -> <256xi32>
  %negative = {rescale("%sloped", "%m", "%s37", "%zero, %out", "i32", "i8")}
  %positive = {rescale("%x", "%m", "%s30", "%in, %out", "i8", "i8")}
  %y = tosa.select %test, %positive, %negative : (<256xi1>, <256xi8>, <256xi8>) -> <256xi8>
  return %y : <256xi8>
}}
""")
    fixed, arrays = fix(graph, U55), [np.arange(-128, 128, dtype="i1")]
    assert (fixed.left, "CLAMP" in fixed.operators) == ([], is_prelu)
    assert outputs(fixed.data, arrays)[0].tolist() == outputs(graph, arrays)[0].tolist()


def test_a_select_by_a_difference_that_may_overflow_is_one_cause_and_stays():
    statements = [("tosa.select %test, %0, %0 : (<2xi1>, <2xi32>, <2xi32>) -> <2xi32>", "<2xi32>")]
    test = mlir("{\n  %test = tosa.greater %0, %1 : (<2xi32>, <2xi32>) -> <2xi1>\n")
    graph = function_of([np.zeros(2, "i4")] * 2, statements).replace("{\n", test, 1)
    (cause,) = verify(graph, U55).causes
    assert (cause.count, "as integer arithmetic" in cause.lead.help) == (4, True)
    assert fix(graph, U55, unsafe=True).fixes == ()


def test_a_comparison_is_offered_the_fix_of_its_own_user():
    graph = mlir("""func.func @main(%x: <2x3xi8>) -> (<2x3xi8>, <2x3xi8>) {
  %limit = const dense<9> : <1x1xi32>
  %reversed = tosa.reverse %x {axis = 1 : i32} : (<2x3xi8>) -> <2x3xi8>
  %wide = tosa.cast %x : (<2x3xi8>) -> <2x3xi32>
  %test = tosa.greater %wide, %limit : (<2x3xi32>, <1x1xi32>) -> <2x3xi1>
  %not = tosa.logical_not %test : (<2x3xi1>) -> <2x3xi1>
  %mask = tosa.cast %not : (<2x3xi1>) -> <2x3xi8>
  return %reversed, %mask : <2x3xi8>, <2x3xi8>
}
""")
    reverse, *others = (cause.lead.help for cause in verify(graph, U55).causes)
    assert ("REVERSE" in reverse, {"SUB" in help for help in others}) == (True, {True})

"""Elementwise kernels, RESCALE and TABLE, against values worked by hand from the pseudocode."""

import math

import numpy as np
import pytest

from tests.interpreter.support import array, broken, evaluated, integers, result

NAN, INF = math.nan, math.inf
MIN, MAX = -(2**31), 2**31 - 1
NO_SHIFT = array("i8", [0])


def i8(*numbers):
    return array("i8", numbers)


def i32(*numbers):
    return array("i32", numbers)


def f32(*numbers):
    return array("f32", numbers)


def truths(*numbers):
    return array("bool", numbers)


@pytest.mark.parametrize(
    ("name", "operands", "options", "expected"),
    [
        ("ABS", [i32(-3, 0, MAX)], {}, [3, 0, MAX]),
        ("ADD", [array("i32", [[1], [2]]), i32(10, 20)], {}, [[11, 21], [12, 22]]),
        ("ADD", [array("i64", [2**62 + 1]), array("i64", [2**62 - 2])], {}, [2**63 - 1]),
        ("ADD", [array("bf16", [256, 256]), array("bf16", [1, 3])], {}, [256, 260]),
        ("ADD", [array("f64", 1), array("f64", 2**-52)], {}, 1 + 2**-52),
        ("SUB", [i32(-1), i32(MAX)], {}, [MIN]),
        ("MUL", [i8(-128), i8(-128), NO_SHIFT], {"to": "i32"}, [16384]),
        ("MUL", [i32(45000), i32(50257), NO_SHIFT], {}, [45000 * 50257 - 2**32]),
        ("MUL", [i32(5, -5, 6, -6), i32(1), i8(2)], {}, [1, -1, 2, -1]),
        ("MUL", [i32(MIN), i32(MIN), i8(63)], {}, [1]),
        ("MUL", [i32(5, -6), i32(1)], {"shift": 2, "version": "0.80"}, [1, -1]),
        ("MUL", [array("f16", [300]), array("f16", [300]), NO_SHIFT], {}, [INF]),
        ("INTDIV", [i32(7, -7, 7, -7), i32(2, 2, -2, -2)], {}, [3, -3, -3, 3]),
        ("INTDIV", [array("i64", [2**63 - 1]), array("i64", [3])], {}, [(2**63 - 1) // 3]),
        ("POW", [f32(2, 0), f32(-1, 3)], {}, [0.5, 0]),
        ("POW", [f32(-3), f32(2)], {"version": "0.80"}, [9]),
        ("NEGATE", [i8(-128, 5), i8(3), i8(-1)], {}, [127, -3]),
        ("NEGATE", [i8(5)], {"version": "0.80", "quantization_info.input_zp": 3}, [-2]),
        ("CLZ", [i32(0, 1, -1, 65536)], {}, [32, 31, 0, 15]),
        ("CLZ", [array("i64", [0, 2**53 - 1, 2**62])], {}, [64, 11, 1]),
        ("CEIL", [f32(-1.5, 1.25)], {}, [-1, 2]),
        ("FLOOR", [f32(-1.5, 1.25)], {}, [-2, 1]),
        ("LOG", [f32(0, -1, 1)], {}, [-INF, NAN, 0]),
        ("RSQRT", [f32(4, 0, -0.0, -1)], {}, [0.5, INF, -INF, NAN]),
        ("RECIPROCAL", [f32(4, -0.0, INF)], {}, [0.25, -INF, 0]),
        ("SIGMOID", [f32(-INF, 0, 1000)], {}, [0, 0.5, 1]),
        ("ERF", [f32(-INF, NAN, 0, 9)], {}, [-1, NAN, 0, 1]),
        ("BITWISE_NOT", [i8(0, 5)], {}, [-1, -6]),
        ("BITWISE_AND", [i8(12), i8(10)], {}, [8]),
        ("BITWISE_OR", [i8(12), i8(10)], {}, [14]),
        ("BITWISE_XOR", [i8(12), i8(10)], {}, [6]),
        ("LOGICAL_NOT", [truths(0, 1)], {}, [1, 0]),
        ("LOGICAL_AND", [truths(0, 1, 1), truths(0, 0, 1)], {}, [0, 0, 1]),
        ("LOGICAL_OR", [truths(0, 1, 1), truths(0, 0, 1)], {}, [0, 1, 1]),
        ("LOGICAL_XOR", [truths(0, 1, 1), truths(0, 0, 1)], {}, [0, 1, 0]),
        ("EQUAL", [f32(NAN, 0, 1), f32(NAN, -0.0, 2)], {"to": "bool"}, [0, 1, 0]),
        ("GREATER", [f32(NAN, 1, 2), f32(1)], {"to": "bool"}, [0, 0, 1]),
        ("GREATER_EQUAL", [f32(NAN, 1, 0), f32(1)], {"to": "bool"}, [0, 1, 0]),
        ("SELECT", [truths(1, 0), i8(1), i8(2, 3)], {"to": "i8"}, [1, 3]),
        ("MAXIMUM", [f32(NAN, 1), f32(0, 2)], {}, [NAN, 2]),
        ("MINIMUM", [f32(NAN, 1), f32(0, 2)], {"nan_mode": "IGNORE"}, [0, 1]),
        ("CLAMP", [f32(NAN, -1, 7)], {"min_val": 0.0, "max_val": 6.0}, [NAN, 0, 6]),
        ("CLAMP", [f32(NAN)], {"min_val": 1.0, "max_val": 6.0, "nan_mode": "IGNORE"}, [1]),
        ("CLAMP", [array("i64", [-(2**62), 2**62 + 1])], {"min_val": -(2**63), "max_val": 2**62}, [-(2**62), 2**62]),
        (
            "CLAMP",
            [i8(-128, 9)],
            {"version": "0.80", "min_int": -999, "max_int": 6, "min_fp": 0, "max_fp": 1},
            [-128, 6],
        ),
        ("CLAMP", [f32(-5, 9)], {"version": "0.80", "min_int": -999, "max_int": 6, "min_fp": 0, "max_fp": 1}, [0, 1]),
        ("ARITHMETIC_RIGHT_SHIFT", [i8(-7, 6, 7), i8(2, 2, 0)], {"round": False}, [-2, 1, 7]),
        ("ARITHMETIC_RIGHT_SHIFT", [i8(-7, -6, 6, 7), i8(2, 2, 2, 0)], {"round": True}, [-2, -1, 2, 7]),
        ("LOGICAL_LEFT_SHIFT", [i8(3, -1), i8(6, 7)], {}, [-64, -128]),
        ("LOGICAL_RIGHT_SHIFT", [i8(-1, -128), i8(1, 0)], {}, [127, -128]),
        ("LOGICAL_LEFT_SHIFT", [i8(3), i8(31)], {"version": "0.80"}, [0]),
        ("CAST", [f32(0.5, 1.5, 2.5, -1e9, INF)], {"to": "i8"}, [0, 2, 2, -128, 127]),
        ("CAST", [f32(1e30, -1e30)], {"to": "i64"}, [2**63 - 1, -(2**63)]),
        ("CAST", [i32(300, -129)], {"to": "i8"}, [44, 127]),
        ("CAST", [f32(0, -0.0, 0.1, NAN)], {"to": "bool"}, [0, 0, 1, 1]),
        ("CAST", [truths(0, 1)], {"to": "bf16"}, [0, 1]),
        ("CAST", [f32(448, 500)], {"to": "fp8e4m3"}, [448, NAN]),
        ("CAST", [i32(2**24 + 2**16 + 1)], {"to": "bf16"}, [2**24 + 2**17]),
        ("CAST", [array("f64", [1 + 2**-8 + 2**-40])], {"to": "bf16"}, [1 + 2**-7]),
        ("CAST", [i8(-1)], {"to": "i32", "version": "1.1", "input_unsigned": True}, [255]),
        ("TABLE", [i8(-128, 0, 127), np.arange(127, -129, -1).astype(np.int8)], {}, [127, -1, -128]),
        (
            "TABLE",
            [array("i16", [-32768, 64, 32767]), np.arange(0, 1026, 2, np.int16)],
            {"to": "i32"},
            [0, 512 * 128 + 2 * 64, 1022 * 128 + 2 * 127],
        ),
    ],
)
def test_a_kernel_gives_the_value_worked_by_hand(name, operands, options, expected):
    output = result(name, *operands, **options)
    numbers = output if output.dtype.kind in "iub" else output.astype(float)
    np.testing.assert_array_equal(numbers, expected)
    assert output.shape == np.shape(expected)


@pytest.mark.parametrize("name", ["COS", "ERF", "EXP", "SIN", "TANH"])
@pytest.mark.parametrize(("element", "tolerance"), [("f64", 1e-15), ("f32", 6.1e-8)])
def test_a_real_function_is_as_accurate_as_its_type(name, element, tolerance):
    x = array(element, [*np.linspace(-7, 7, 2001), *np.logspace(-30, -1, 100)])
    expected = [getattr(math, name.lower())(number) for number in x.tolist()]
    np.testing.assert_allclose(result(name, x), expected, rtol=tolerance)


@pytest.mark.parametrize(
    ("name", "operands", "options", "expected", "rule", "message"),
    [
        (
            *("ADD", [i32(0, MAX), i32(1)], {}, [1, MIN], "add/overflow"),
            "the sum in i32 at [1] is 2147483648, outside -2147483648 to 2147483647",
        ),
        ("SUB", [array("i64", [-(2**63)]), array("i64", [1])], {}, [2**63 - 1], "sub/overflow", "overflows i64"),
        ("ABS", [i32(MIN)], {}, [MIN], "abs/overflow", "is 2147483648"),
        ("NEGATE", [i32(MIN), i32(0), i32(0)], {}, [MIN], "negate/overflow", "is 2147483648"),
        ("MUL", [i32(MAX), i32(4), i8(1)], {}, [-2], "mul/overflow", "is 4294967294"),
        ("MUL", [i32(1), i32(4), i8(64)], {}, [0], "mul/shift-range", "the shift is 64, outside 0 to 63"),
        ("MUL", [f32(2), f32(4), i8(1)], {}, [8], "mul/shift-needs-i32", "the shift is 1"),
        ("INTDIV", [i32(4, 5), i32(2, 0)], {}, [2, 0], "intdiv/division-by-zero", "the divisor at [1] is 0"),
        ("INTDIV", [i32(MIN), i32(-1)], {}, [MIN], "intdiv/overflow", "is 2147483648"),
        ("INTDIV", [array("i64", [-(2**63)]), array("i64", [-1])], {}, [-(2**63)], "intdiv/overflow", "overflows i64"),
        ("POW", [f32(1, -3), f32(2)], {}, [1, 9], "pow/negative-base", "the base at [1] is -3.0, below 0"),
        ("POW", [f32(0), f32(0)], {}, [1], "pow/zero-base", "the exponent 0.0"),
        ("POW", [f32(2), f32(INF)], {}, [INF], "pow/finite", "the exponent inf"),
        ("LOGICAL_LEFT_SHIFT", [i8(1), i8(8)], {}, [0], "logical_left_shift/shift-amount", "is 8, outside 0 to 7"),
        ("LOGICAL_RIGHT_SHIFT", [i32(-1), i32(-1)], {}, [0], "logical_right_shift/shift-amount", "is -1"),
        ("CAST", [f32(1, NAN)], {"to": "i32"}, [1, 0], "cast/nan", "the input at [1] is NaN"),
        ("CLAMP", [i8(3)], {"min_val": 2, "max_val": 1}, [1], "clamp/bounds-ordered", "2 and 1"),
        ("TABLE", [i8(-128, 0), i8(4, 5)], {}, [4, 5], "table/length", "2 entries"),
        (
            *("TABLE", [array("i16", [-32768]), array("i16", [-1, 32767] + [0] * 511)], {"to": "i32"}),
            *([-128], "table/slope", "is 32768"),
        ),
    ],
)
def test_a_failed_require_is_recorded_and_gives_the_natural_value(name, operands, options, expected, rule, message):
    output, found_rule, found_message = broken(name, *operands, **options)
    assert (output, found_rule) == (expected, rule)
    assert message in found_message


def rescale(values, multiplier, shift, zero_points=(0, 0), to="i8", rounding="SINGLE_ROUND", **flags):
    flags = {"scale32": True, "input_unsigned": False, "output_unsigned": False, **flags}
    operands = (
        array("i32" if flags["scale32"] else "i16", multiplier),
        array("i8", shift),
        np.array(zero_points[:1]).astype(values.dtype),
        array(to, zero_points[1:]),
    )
    return evaluated("RESCALE", values, *operands, to=to, rounding_mode=rounding, per_channel=len(shift) > 1, **flags)


def apply_scale_32(value, multiplier, shift, double_round):
    rounding = 1 << shift - 1
    if double_round and shift > 31:
        rounding += 1 << 30 if value >= 0 else -(1 << 30)
    return value * multiplier + rounding >> shift


@pytest.mark.parametrize("double_round", [False, True])
def test_rescale_follows_the_pseudocode_in_both_versions(double_round):
    values, shifts = integers(0, "i32", 200, 4) >> 2, [31, 32, 33, 62]
    multipliers = np.abs(integers(1, "i32", 4)).tolist()
    expected = [
        [apply_scale_32(*each, double_round) for each in zip(row, multipliers, shifts, strict=True)]
        for row in values.tolist()
    ]
    rounding = "DOUBLE_ROUND" if double_round else "SINGLE_ROUND"
    (output,), failures = rescale(values, multipliers, shifts, to="i32", rounding=rounding)
    assert (output.tolist(), failures) == (expected, [])
    attributes = {"multiplier": tuple(multipliers), "shift": tuple(shifts), "input_zp": 0, "output_zp": 0}
    old = result(
        "RESCALE", values, version="0.80", scale32=True, per_channel=True, double_round=double_round, **attributes
    )
    assert old.tolist() == expected


def test_rescale_reads_and_writes_unsigned_by_attribute_or_by_type():
    assert rescale(i8(-1, 0), [1 << 30], [30], (-128, 0), input_unsigned=True)[0][0].tolist() == [127, -128]
    assert rescale(i8(127, -128), [1 << 30], [29], (0, -128), output_unsigned=True)[0][0].tolist() == [-1, 0]
    old = {"version": "0.80", "multiplier": (1 << 30,), "shift": (30,), "scale32": True}
    old |= {"per_channel": False, "double_round": False}
    assert result("RESCALE", array("ui8", [255, 0]), to="i8", input_zp=128, output_zp=0, **old).tolist() == [127, -128]
    assert result("RESCALE", i8(127, -128), to="ui8", input_zp=0, output_zp=128, **old).tolist() == [255, 0]


@pytest.mark.parametrize(
    ("arguments", "options", "rule"),
    [
        ((i32(512), [1], [10]), {}, "rescale/input-range"),
        ((i32(1), [-1], [10]), {}, "rescale/multiplier-not-negative"),
        ((i32(0), [1], [63]), {}, "rescale/shift-range"),
        ((i32(MAX), [8], [2]), {"scale32": False}, "rescale/result-range"),
        ((i32(MAX), [4], [2], (0, 1)), {"scale32": False}, "rescale/result-range"),
    ],
)
def test_rescale_records_each_of_its_requirements(arguments, options, rule):
    assert [each.rule for each in rescale(*arguments, **options)[1]] == [rule]


def test_rescale_accepts_the_ends_of_its_input_range():
    assert rescale(i32(-512, 511), [1], [10])[1] == []


@pytest.mark.parametrize("nan_mode", ["PROPAGATE", "IGNORE"])
def test_between_two_zeros_maximum_takes_the_first_and_minimum_the_second(nan_mode):
    first, second = f32(0.0, -0.0), f32(-0.0, 0.0)
    assert list(np.signbit(result("MAXIMUM", first, second, nan_mode=nan_mode))) == [False, True]
    assert list(np.signbit(result("MINIMUM", first, second, nan_mode=nan_mode))) == [True, False]

"""Unsafe fixes: whole regions, and POW."""

import re

import pytest

from tests.fixes.support import fix, mlir
from tests.support import verify


def binary(op, literal, element):
    return mlir(f"""func.func @main(%x: <2x{element}>) -> <2x{element}> {{
  %c = const {literal} : <1x{element}>
  %y = tosa.{op} %x, %c : (<2x{element}>, <1x{element}>) -> <2x{element}>
  return %y : <2x{element}>
}}
""")


def test_a_region_narrows_with_its_inputs_and_outputs():
    graph = binary("add", "dense<0.1>", "f64")
    assert not fix(graph).fixes
    fixed = fix(graph, unsafe=True)
    assert fixed.text == binary("add", "dense<1.000000e-01>", "f32")
    assert [made.signature for made in fixed.fixes] == [
        "main: (tensor<2xf64>) -> (tensor<2xf64>) becomes (tensor<2xf32>) -> (tensor<2xf32>)"
    ]
    assert all(each.help.startswith("--fix --unsafe-fixes computes it in f32") for each in verify(graph).diagnostics)


@pytest.mark.parametrize(("op", "wide", "narrow"), [("maximum", -(2**63), -(2**31)), ("minimum", 2**63 - 1, 2**31 - 1)])
def test_an_open_bound_stays_open(op, wide, narrow):
    assert fix(binary(op, f"dense<{wide}>", "i64"), unsafe=True).text == binary(op, f"dense<{narrow}>", "i32")


@pytest.mark.parametrize(("op", "number"), [("maximum", 2**31), ("add", 2**63 - 1)])
def test_any_other_integer_that_does_not_fit_blocks_the_region(op, number):
    fixed = fix(binary(op, f"dense<{number}>", "i64"), unsafe=True)
    assert not fixed.fixes
    assert fixed.notes == (f"no fix at line 2: the constant %c holds {number}, which does not fit i32",)


def test_a_fix_that_would_add_an_error_does_not_stop_the_others():
    graph = mlir("""func.func @main(%x: <2xi64>, %y: <2xi64>) -> (<2xi64>, <2xi64>) {
  %a = tosa.exp %x : (<2xi64>) -> <2xi64>
  %b = tosa.abs %y : (<2xi64>) -> <2xi64>
  return %a, %b : <2xi64>, <2xi64>
}""")
    fixed = fix(graph, unsafe=True)
    assert "(%x: tensor<2xi64>, %y: tensor<2xi32>) -> (tensor<2xi64>, tensor<2xi32>)" in fixed.text
    assert ["would break type/" in note for note in fixed.notes] == [True]
    assert [each.fix for each in verify(graph).diagnostics if each.op] == ["none", "unsafe"]


@pytest.mark.parametrize(
    ("bounds", "key"),
    [
        ("min_val = 0 : i64, max_val = UPPER : i64", "values"),
        ("min_int = 0 : i64, max_int = UPPER : i64, min_fp = 0.0 : f32, max_fp = 0.0 : f32", "value"),
    ],
)
def test_a_clamp_of_i64_becomes_a_maximum_and_a_minimum(bounds, key):
    graph = mlir(f"""func.func @main(%x: <2xi64>) -> <2xi64> {{
  %y = tosa.clamp %x {{{bounds}}} : (<2xi64>) -> <2xi64>
  return %y : <2xi64>
}}""")
    fixed = fix(graph.replace("UPPER", str(2**63 - 1)), unsafe=True)
    assert (fixed.operators, fixed.left) == (["CONST", "MAXIMUM", "CONST", "MINIMUM"], [])
    assert re.findall(rf"{key} = dense<(\d+)>", fixed.text) == ["0", "2147483647"]
    assert "does not fit i32" in fix(graph.replace("UPPER", str(2**40)), unsafe=True).notes[0]


def test_attributes_of_the_wide_type_narrow_too():
    graph = mlir("""func.func @main(%x: <1x2x2x1xf64>) -> <1x1x1x1xf64> {
  %z = const dense<0.000000e+00> : <1xf64>
  %a = tosa.clamp %x {min_val = 1.000000e-01 : f64, max_val = 1.0e300 : f64} : (<1x2x2x1xf64>) -> <1x2x2x1xf64>
  %b = tosa.avg_pool2d %a, %z, %z {acc_type = f64, kernel = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>,
    stride = array<i64: 1, 1>} : (<1x2x2x1xf64>, <1xf64>, <1xf64>) -> <1x1x1x1xf64>
  return %b : <1x1x1x1xf64>
}""")
    fixed = fix(graph, unsafe=True)
    assert fixed.text == graph.replace("f64", "f32").replace("1.0e300", "0x7F800000")
    assert fixed.fixes[0].became_infinite == 1


def test_another_dialects_operator_blocks_its_region():
    fixed = fix(binary("add", "dense<0.1>", "f64").replace("tosa.add %x, %c", '"tf.Add"(%x, %c)'), unsafe=True)
    assert not fixed.fixes
    assert "tf.Add" in fixed.notes[0]


@pytest.mark.parametrize(
    ("exponent", "operators"),
    [
        (0, ["CONST"]),
        (1, []),
        (2, ["CONST", "MUL"]),
        (3, ["CONST", "MUL", "MUL"]),
        (-2, ["CONST", "MUL", "RECIPROCAL"]),
        (17, ["CONST", "POW"]),
        (0.5, ["CONST", "POW"]),
    ],
)
def test_pow_by_a_small_whole_number_becomes_multiplications(exponent, operators):
    graph = binary("pow", f"dense<{exponent:.1f}>", "f32")
    assert not fix(graph).fixes
    assert fix(graph, unsafe=True).operators == operators


def test_the_multiplications_make_the_right_power():
    lines = fix(binary("pow", "dense<5.0>", "f32"), unsafe=True).text.splitlines()
    assert [line.partition(" : ")[0].strip() for line in lines[2:5]] == [
        "%fixed_f32 = tosa.mul %x, %x, %fixed_i8",
        "%fixed_f32_1 = tosa.mul %fixed_f32, %fixed_f32, %fixed_i8",
        "%y = tosa.mul %fixed_f32_1, %x, %fixed_i8",
    ]


def test_tosa_0_80_is_fixed_in_its_own_spelling():
    fixed = fix(
        mlir("""func.func @main(%x: <2x3xf32>) -> <6xf32> {
  %c = "tosa.const"() <{value = dense<2.0> : <1xf64>}> : () -> <1xf64>
  %e = tosa.cast %c : (<1xf64>) -> <1xf32>
  %r = tosa.reshape %x {new_shape = array<i64: -1>} : (<2x3xf32>) -> <6xf32>
  %k = arith.constant dense<1.0> : <6xf32>
  %p = tosa.pow %r, %e : (<6xf32>, <1xf32>) -> <6xf32>
  %y = tosa.add %p, %k : (<6xf32>, <6xf32>) -> <6xf32>
  return %y : <6xf32>
}"""),
        unsafe=True,
    )
    assert fixed.text == mlir("""func.func @main(%x: <2x3xf32>) -> <6xf32> {
  %r = tosa.reshape %x {new_shape = array<i64: 6>} : (<2x3xf32>) -> <6xf32>
  %k = "tosa.const"() <{value = dense<1.0> : <6xf32>}> : () -> <6xf32>
  %p = tosa.mul %r, %r {shift = 0 : i8} : (<6xf32>, <6xf32>) -> <6xf32>
  %y = tosa.add %p, %k : (<6xf32>, <6xf32>) -> <6xf32>
  return %y : <6xf32>
}""")
    assert fixed.left == []

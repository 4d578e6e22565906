"""Checks which version a file is taken for when it declares none."""

import pytest

from tests.rules.test_version_0_80 import constant, function, one
from tests.support import rules_broken, verify

WINDOW = "pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>"
BOUNDS = "min_int = 0 : i64, max_int = 6 : i64, min_fp = 0.0 : f32, max_fp = 6.0 : f32"


def shape(*sizes):
    literal = f"dense<{list(sizes)}> : tensor<{len(sizes)}xindex>"
    return f"%s = tosa.const_shape {{value = {literal}}} : () -> !tosa.shape<{len(sizes)}>"


def tile(result):
    types = f"(tensor<2xf32>, !tosa.shape<1>) -> tensor<{result}xf32>"
    return function("%x: tensor<2xf32>", shape(3), f"%y = tosa.tile %x, %s : {types}")


PLAIN_PRODUCT = function(
    "", constant("%c", 1.0, "2xf32"), "%y = tosa.mul %c, %c : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>"
)
VARIABLE = "tosa.variable @v = dense<0.0> : tensor<4xf32>\n"


@pytest.mark.parametrize(
    ("graph", "broken"),
    [
        (one("conv2d", ["1x1x1x1xf32", "1x1x1x1xf32", "1xf32"], "1x1x1x1xf32", f"acc_type = f32, {WINDOW}"), []),
        (one("clamp", ["4xf32"], "4xf32", f'{BOUNDS}, nan_mode = "PROPAGATE"'), []),
        (one("clamp", ["4xf32"], "4xf32", f"{BOUNDS}, min_val = 0.0 : f32"), []),
        (tile(6), []),
        (tile(5), ["tile/output-shape"]),
        (PLAIN_PRODUCT, []),
        (VARIABLE + function("", "%y = tosa.variable.read @v : tensor<4xf32>"), []),
        (VARIABLE + function("", '%y = "tosa.variable.read"() <{name = "v"}> : () -> tensor<4xf32>'), []),
        (VARIABLE + function("%x: tensor<4xf32>", "tosa.variable.write @v, %x : tensor<4xf32>"), []),
    ],
)
def test_llvm_20_and_before_write_0_80(graph, broken):
    assert (verify(graph).spec, rules_broken(graph)) == ("0.80", broken)


@pytest.mark.parametrize(("usual", "stray", "version"), [("value", "values", "0.80"), ("values", "value", "1.0")])
def test_one_stray_mark_is_outweighed(usual, stray, version):
    lines = [constant(f"%c{number}", 1, "2xi32", name) for number, name in enumerate([stray, usual, usual])]
    report = verify(function("", *lines))
    assert (report.spec, [found.location.line for found in report.diagnostics]) == (version, [2])


@pytest.mark.parametrize(
    ("graph", "advice"),
    [
        (one("argmin", ["2x3xf32"], "2xi32", "axis = 1 : i32"), "operator/needs-version"),
        (function("%x: tensor<4xf4E2M1FN>"), "type/needs-version"),
        (one("cast", ["4xi8"], "4xf32", "input_unsigned = true"), "attribute/needs-version"),
    ],
)
def test_what_only_1_1_has_is_a_mark_under_dialect_alone(graph, advice):
    report = verify(graph, "--profile dialect")
    assert (report.spec, report.diagnostics) == ("1.1", ())
    assert rules_broken(graph) == rules_broken(graph, "--profile dialect --spec 1.0") == [advice]


def test_i64_is_no_mark():
    assert verify(function("%x: tensor<4xi64>"), "--profile dialect").spec == "1.0"


@pytest.mark.parametrize("element", ["i64", "ui8"])
def test_dialect_refuses_a_relaxed_type_by_its_own_name(element):
    (found,) = verify(one("exp", [f"4x{element}"], f"4x{element}"), "--profile dialect").diagnostics
    assert (found.rule, found.message) == ("type/unsupported", f"EXP on {element} is in no profile or extension")

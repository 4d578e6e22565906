"""No fix is offered or made that would leave its operator refused, or that would only add weights."""

import pytest

import tosa_verify
from tests.fixes.support import mlir

HALF_WEIGHTS = mlir("""func.func @main(%x: <1x2x2x1xf32>) -> <1x2x2x1xf32> {
  %z = const dense<0.0> : <1xf32>
  %h = const dense<2.0> : <1x1x1x1xf16>
  %w = tosa.cast %h : (<1x1x1x1xf16>) -> <1x1x1x1xf32>
  %y = tosa.conv2d %x, %w, %z, %z, %z {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>,
    stride = array<i64: 1, 1>} : (<1x2x2x1xf32>, <1x1x1x1xf32>, <1xf32>, <1xf32>, <1xf32>) -> <1x2x2x1xf32>
  return %y : <1x2x2x1xf32>
}""")
BF16_WEIGHTS = """func.func @main(%x: <4xELEMENT>) -> <4xf32> {
  %h = const dense<[1.0, 2.0, 3.0, 4.0]> : <4xbf16>
  %w = tosa.cast %h : (<4xbf16>) -> <4xf32>
  %f = tosa.cast %x : (<4xELEMENT>) -> <4xf32>
  %y = tosa.add %f, %w : (<4xf32>, <4xf32>) -> <4xf32>
  return %y : <4xf32>
}"""


def offered_and_made(graph, **options):
    offered = any(each.fix != "none" for each in tosa_verify.verify(graph, **options).diagnostics)
    return offered, bool(tosa_verify.fix(graph, unsafe=True, **options).report.fixes)


@pytest.mark.parametrize(("ignored", "has_fix"), [([], False), (["type/needs-profile"], True)])
def test_a_fix_waits_for_an_error_of_its_operator_that_the_user_minds(ignored, has_fix):
    assert offered_and_made(HALF_WEIGHTS, profile="ethos-u55", ignore=ignored) == (has_fix, has_fix)


@pytest.mark.parametrize(("element", "has_fix"), [("bf16", False), ("f16", True)])
def test_weights_grow_only_where_that_spares_the_extension(element, has_fix):
    assert offered_and_made(mlir(BF16_WEIGHTS.replace("ELEMENT", element))) == (has_fix, has_fix)


def test_a_blocked_fix_names_the_first_error_that_it_would_leave_in_its_own_place():
    graph = mlir("""func.func @main(%x: <4xf32>) -> <4xf32> {
      %e = const dense<-2.0> : <1xf32>
      %t = tosa.tanh %x : (<4xf32>) -> <4xf32>
      %p = tosa.pow %t, %e : (<4xf32>, <1xf32>) -> <4xf32>
      return %p : <4xf32>
    }""")
    report = tosa_verify.verify(graph, profile="pro-int")
    (warning,) = (each for each in report.diagnostics if each.rule == "pow/base-may-be-negative")
    assert "the result would break type/needs-profile: MUL" in warning.help

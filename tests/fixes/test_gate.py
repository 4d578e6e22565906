"""What a fix may assume: a valid graph, and operators that the rules describe."""

import numpy as np
import pytest

import tosa_verify
from tests.fixes.support import fix, mlir
from tests.support import verify


def after_a_wide_constant(operator):
    return mlir(f"""func.func @main(%x: <2x4xf32>, %row: <4xf32>) -> <2x4xf32> {{
  %c = const dense<0.5> : <2x4xf64>
  %f = tosa.cast %c : (<2x4xf64>) -> <2x4xf32>
  %y = {operator} -> <2x4xf32>
  return %y : <2x4xf32>
}}
""")


def test_fixes_wait_on_an_invalid_operator_and_the_report_says_so():
    graph = after_a_wide_constant("tosa.reverse %f {axis = 5 : i32} : (<2x4xf32>)")
    waiting = [each for each in verify(graph).diagnostics if each.rule == "type/f64"]
    assert {(each.fix, "reverse/axis-in-range must be mended first" in each.help) for each in waiting} == {
        ("none", True)
    }
    fixed = fix(graph, unsafe=True)
    assert fixed.fixes == ()
    assert "must be mended first; 2 other findings may have a fix after that" in fixed.notes[0]


def test_fixes_follow_the_one_that_makes_the_graph_valid():
    graph = after_a_wide_constant("tosa.add %f, %row : (<2x4xf32>, <4xf32>)")
    assert {each.fix for each in verify(graph).diagnostics} == {"safe"}
    assert fix(graph).left == []


def test_a_safe_fix_that_waits_on_an_unsafe_one_is_offered_as_unsafe():
    graph = after_a_wide_constant("tosa.add %f, %p : (<2x4xf32>, <2x4xf32>)").replace(
        "  %y =",
        mlir("""  %b = const dense<-2.0> : <2x4xf32>
  %p = tosa.pow %b, %b : (<2x4xf32>, <2x4xf32>) -> <2x4xf32>
  %y ="""),
    )
    assert {each.fix for each in verify(graph).diagnostics} == {"unsafe"}
    assert (fix(graph).fixes, fix(graph, unsafe=True).left) == ((), [])


@pytest.mark.parametrize(
    ("breach", "left"), [("", ["npu/no-abs"]), ("invalid", ["type/f64", "type/f64", "npu/no-abs"])]
)
def test_a_users_rule_holds_fixes_up_only_if_it_says_invalid(tmp_path, breach, left):
    check = f"{{id: npu/no-abs, require: false, message: none{', breach: invalid' if breach else ''}}}"
    (tmp_path / "r.yaml").write_text(f"format: 1\nop: ABS\nchecks: [{check}]\n")
    assert fix(after_a_wide_constant("tosa.abs %f : (<2x4xf32>)"), f"--rules '{tmp_path / 'r.yaml'}'").left == left


def unsigned_cast(attribute):
    return mlir(f"""func.func @main() -> <2xf32> {{
  %c = const dense<[-56, 1]> : <2xi8>
  %w = tosa.cast %c {{{attribute}}} : (<2xi8>) -> <2xi64>
  %f = tosa.cast %w : (<2xi64>) -> <2xf32>
  return %f : <2xf32>
}}
""")


@pytest.mark.parametrize("attributes", ["saturate = true", "input_unsigned = true, saturate = true"])
def test_an_attribute_that_no_version_reads_makes_an_operator_opaque(attributes):
    graph = unsigned_cast(attributes)
    assert fix(graph, "--spec 1.0", unsafe=True).fixes == ()
    with pytest.raises(tosa_verify.RunError, match="does not say what the attribute"):
        tosa_verify.run(graph, [], spec="1.0")


def test_an_attribute_of_a_later_version_keeps_its_meaning_through_a_fix():
    graph = unsigned_cast("input_unsigned = true")
    fixed = fix(graph, "--spec 1.0")
    results = [tosa_verify.run(each, [], spec="1.0")[0].tolist() for each in (graph, fixed.data)]
    assert (fixed.left, results) == ([], [[200, 1]] * 2)


@pytest.mark.parametrize("attribute", ["input_unsigned = false", 'tf.device = "cpu"', "_hint = 1"])
def test_a_label_or_a_default_does_not(attribute):
    fixed = fix(unsigned_cast(attribute), "--spec 1.0")
    assert (fixed.left, tosa_verify.run(fixed.data, [])[0].tolist()) == ([], [-56, 1])


def test_an_opaque_operator_gives_no_range():
    graph = mlir("""func.func @main(%x: <2xi8>) -> <2xi32> {
  %small = tosa.cast %x {saturate = true} : (<2xi8>) -> <2xi32>
  %w = tosa.cast %small : (<2xi32>) -> <2xi64>
  %sum = tosa.add %w, %w : (<2xi64>, <2xi64>) -> <2xi64>
  %y = tosa.cast %sum : (<2xi64>) -> <2xi32>
  return %y : <2xi32>
}
""")
    kinds = [{each.kind for each in fix(text, unsafe=True).fixes} for text in (graph, graph.replace("saturate", "_a"))]
    assert kinds == [{"unsafe"}, {"safe"}]


@pytest.mark.parametrize(
    "naming",
    [
        "scf.if %c {\n    %0 = func.call @h(%w) : (<2xf64>) -> <2xf32>\n  }",
        "%p = func.constant @h : (<2xf64>) -> <2xf32>",
        '"my.switch"() {branches = [@h]} : () -> ()',
    ],
    ids=["unread region", "custom form", "list of symbols"],
)
def test_a_function_that_another_dialect_names_keeps_its_signature(naming):
    graph = mlir(f"""func.func @main(%c: i1, %x: <2xf32>) -> <2xf32> {{
  %v = tosa.cast %x : (<2xf32>) -> <2xf64>
  %f = func.call @h(%v) : (<2xf64>) -> <2xf32>
  {naming}
  return %f : <2xf32>
}}
func.func private @h(%x: <2xf64>) -> <2xf32> {{
  %0 = tosa.cast %x : (<2xf64>) -> <2xf32>
  return %0 : <2xf32>
}}
""")
    assert "@h(%x: tensor<2xf64>)" in fix(graph, unsafe=True).text
    assert "@h(%x: tensor<2xf32>)" in fix(graph.replace(mlir(naming), "")).text


def computed_weights(lines):
    return mlir(f"""func.func @main(%x: <1x1x1x2xi8>) -> <1x1x1x1xi32> {{
  {lines}
  %b = const dense<0> : <1xi32>
  %z = const dense<0> : <1xi8>
  %y = tosa.conv2d %x, %w, %b, %z, %z
    {{acc_type = i32, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>}}
    : (<1x1x1x2xi8>, <1x1x1x2xi8>, <1xi32>, <1xi8>, <1xi8>) -> <1x1x1x1xi32>
  return %y : <1x1x1x1xi32>
}}
""")


def test_a_profiles_fix_folds_nothing_that_has_no_meaning():
    graph = computed_weights("""%c = const dense<[[[[2, 3]]]]> : <1x1x1x2xi8>
  %w = tosa.reciprocal %c : (<1x1x1x2xi8>) -> <1x1x1x2xi8>""")
    fixed = fix(graph, "--profile ethos-u55", unsafe=True)
    assert (fixed.fixes, "TOSA does not say what RECIPROCAL of i8 gives" in fixed.notes[0]) == ((), True)


def test_a_profiles_fix_that_folds_a_rounded_result_is_unsafe():
    graph = computed_weights("""%c = const dense<[[[[1.0, 2.0]]]]> : <1x1x1x2xf32>
  %e = tosa.exp %c : (<1x1x1x2xf32>) -> <1x1x1x2xf32>
  %w = tosa.cast %e : (<1x1x1x2xf32>) -> <1x1x1x2xi8>""")
    assert fix(graph, "--profile ethos-u55").fixes == ()
    fixed = fix(graph, "--profile ethos-u55", unsafe=True)
    assert (fixed.left, tosa_verify.run(fixed.data, [np.ones((1, 1, 1, 2), np.int8)])[0].item()) == ([], 3 + 7)


def test_a_crash_in_a_pass_is_not_taken_for_the_lack_of_a_fix(monkeypatch):
    monkeypatch.setattr("tosa_verify.fixes.offers.vet", None)
    with pytest.raises(TypeError):
        verify(after_a_wide_constant("tosa.abs %f : (<2x4xf32>)"))


def test_a_check_leaves_the_graph_as_it_is(monkeypatch):
    monkeypatch.delattr("tosa_verify.graph.edits.Change.make")
    assert verify(after_a_wide_constant("tosa.add %f, %row : (<2x4xf32>, <4xf32>)")).remedy.safe_errors == 3


def test_an_invalid_operator_in_f64_is_mended_on_the_way_to_a_format_without_f64():
    graph = mlir("""func.func @main(%x: <2x1xf32>, %y: <1xf32>) -> <2x1xi1> {
  %a = tosa.cast %x : (<2x1xf32>) -> <2x1xf64>
  %b = tosa.cast %y : (<1xf32>) -> <1xf64>
  %c = tosa.equal %a, %b : (<2x1xf64>, <1xf64>) -> <2x1xi1>
  return %c : <2x1xi1>
}""")
    assert tosa_verify.verify(graph).remedy.format == "tosa"
    assert tosa_verify.fix(graph, emit="tosa").report.passed

"""With inputs, a fix is run before and after, and written only if the outputs survive."""

import re
from pathlib import Path

import numpy as np
import pytest

import tosa_verify
from tests.fixes.support import mlir
from tests.graphs import DYNAMIC, FIXABLE, GOOD, chain, files, put

# Both products overflow i32, but only the second reaches the output.
PRODUCT = mlir("""func.func @main(%x: <2xi64>) -> <2xi64> {
  %s = const dense<0> : <1xi8>
  %k = const dense<50257> : <2xi64>
  %unused = tosa.mul %x, %x, %s : (<2xi64>, <2xi64>, <1xi8>) -> <2xi64>
  %p = tosa.mul %x, %k, %s : (<2xi64>, <2xi64>, <1xi8>) -> <2xi64>
  %y = tosa.intdiv %p, %k : (<2xi64>, <2xi64>) -> <2xi64>
  return %y : <2xi64>
}
""")
CANCELLING = mlir("""func.func @main(%x: <1xf64>) -> <1xf64> {
  %big = const dense<1.0e9> : <1xf64>
  %sum = tosa.add %x, %big : (<1xf64>, <1xf64>) -> <1xf64>
  %y = tosa.sub %sum, %big : (<1xf64>, <1xf64>) -> <1xf64>
  return %y : <1xf64>
}
""")


def refusals(graph, inputs, **options):
    result = tosa_verify.fix(graph, unsafe=True, inputs=inputs, **options)
    found = [each for each in result.report.diagnostics if each.rule == "run/fix-refused"]
    assert (result.content is None) == bool(found) != bool(result.report.fixes)
    return [(each.location.line, each.message) for each in found]


@pytest.mark.parametrize(
    "flags",
    [
        ["--fix"],
        ["--diff"],
        ["--fix-output", "new.tosa"],
        ["--emit", "mlir"],
        ["--fix", "--ignore", "run"],
        ["--fix", "--select", "type/i64"],
    ],
)
def test_a_fix_that_changes_an_output_is_not_written(flags, cli, folder):
    np.savez("a.npz", x=[1, 45000])
    result = cli(*flags, "--unsafe-fixes", "--inputs", "a.npz", put("g.mlir", PRODUCT))
    assert result.code == 1
    assert (
        "first part at this MUL, and output 0 would change: at [1] it is -40460, not 45000" in result.out + result.err
    )
    assert "g.mlir:5:" in result.out + result.err
    assert "xi32>" not in result.out
    assert (folder / "g.mlir").read_text() == PRODUCT
    assert sorted(path.name for path in folder.iterdir()) == ["a.npz", "g.mlir"]


@pytest.mark.parametrize("flags", [["--fix"], ["--diff"], ["--fix-output", "new.tosa"]])
def test_the_report_gives_each_output_s_largest_change(flags, cli):
    np.savez("a.npz", in0=[0.1, 1, 2, 3])
    arguments = *flags, "--unsafe-fixes", "--inputs", "a.npz", "g.mlir"
    put("g.mlir", chain("abs", "tensor<4xf64>"))
    result = cli(*arguments)
    assert (
        "output 0 changes by at most 1.49e-09 (5e-08% of its largest value, 3), within the tolerance"
        in result.out + result.err
    )
    put("g.mlir", chain("abs", "tensor<4xf64>"))
    (change,) = files(cli(*arguments, "--format", "json"))["g.mlir"]["output_changes"]
    assert (change["largest_absolute_change"], change["is_within_tolerance"]) == (float(np.float32(0.1)) - 0.1, True)


def test_a_fix_is_written_where_the_outputs_survive():
    assert refusals(PRODUCT, [[1, 40000]]) == []
    (change,) = tosa_verify.fix(FIXABLE, inputs=[[1, 2]]).report.output_changes
    assert change.largest_absolute_change == 0


def test_the_tolerance_decides_for_floats():
    assert [line for line, _ in refusals(CANCELLING, [[1.0]])] == [4]
    assert refusals(CANCELLING, [[1.0]], atol=1) == []


@pytest.mark.parametrize(("graph", "array"), [(PRODUCT, [1, 1 << 40]), (CANCELLING, [1e300])])
def test_an_input_that_the_new_interface_cannot_hold_refuses_the_fix(graph, array):
    ((_, message),) = refusals(graph, [array])
    assert "cannot take the same inputs" in message


def test_a_fix_may_not_break_a_requirement_even_if_the_output_comes_out_right():
    graph = CANCELLING.replace("f64", "i64").replace("1.0e9", "2000000000")
    ((line, message),) = refusals(graph, [[1 << 30]])
    assert (line, "unpredictable" in message) == (3, True)


def test_a_graph_that_cannot_be_run_gives_no_evidence():
    custom = 'tosa.custom %x {operator_name = "a", domain_name = "b", implementation_attrs = ""} : (tensor<2xf32>)'
    graph = FIXABLE.replace("  return", f"  %3 = {custom} -> tensor<2xf32>\n  return")
    ((_, message),) = refusals(graph, [[1, 2]])
    assert "this graph cannot be run" in message


def test_quantised_u8_is_compared_by_its_bits():
    graph = chain("identity", "tensor<2x!quant.uniform<u8:f32, 0.5:128>>")
    result = tosa_verify.fix(graph, unsafe=True, inputs=[np.uint8([3, 200])])
    assert b"xi8>" in result.content
    assert [change.largest_absolute_change for change in result.report.output_changes] == [0]


ABS_AS_MAXIMUM = """format: 1
op: ABS
checks:
  - id: mine/no-abs
    require: false
    message: no ABS
    fix: {safety: SAFETY, build: {output: {op: MAXIMUM, input1: input1, input2: 0}}}
"""


def test_a_safe_fix_may_not_change_an_integer_whatever_the_tolerance():
    graph = chain("abs", "tensor<1xi32>")
    assert refusals(graph, [[-1]], atol=1, rules=put("a.yaml", ABS_AS_MAXIMUM.replace("SAFETY", "unsafe"))) == []
    assert [
        line
        for line, _ in refusals(graph, [[-1]], atol=1, rules=put("b.yaml", ABS_AS_MAXIMUM.replace("SAFETY", "safe")))
    ] == [2]


def test_pinned_shapes_and_several_modules_have_evidence_too():
    result = tosa_verify.fix(DYNAMIC, input_shape="2", inputs=[[1, -2]])
    assert (result.report.passed, len(result.report.output_changes)) == (True, 1)
    assert [line for line, _ in refusals(f"{GOOD}// -----\n{PRODUCT}", [[1, 45000]])] == [10]


def test_expected_outputs_are_held_against_the_fixed_graph():
    result = tosa_verify.fix(FIXABLE, inputs={"x": [1, 2], "out0": [0, 0]})
    assert (b"f64" in result.content, [each.rule for each in result.report.diagnostics]) == (
        False,
        ["run/output-differs"],
    )


def test_the_array_of_an_input_that_a_fix_removes_is_left_out(cli):
    Path("g.mlir").write_text(
        mlir("""func.func @main(%empty: <0xf32>, %x: <4xf32>) -> <4xf32> {
  %y = tosa.concat %empty, %x {axis = 0 : i32} : (<0xf32>, <4xf32>) -> <4xf32>
  return %y : <4xf32>
}""")
    )
    np.savez("in.npz", in0=np.zeros(0, np.float32), in1=np.ones(4, np.float32))
    result = cli("--fix", "--unsafe-fixes", "--inputs", "in.npz", "g.mlir")
    assert (result.code, "is the same" in result.out, "%empty" in Path("g.mlir").read_text()) == (0, True, False)


def test_a_refusal_names_the_number_that_overflows_and_not_one_that_is_only_rounded():
    ((_, message),) = refusals(CANCELLING.replace("<1x", "<2x"), [[-0.1, 1e300]])
    assert "the value 1e+300" in message


def test_every_sample_is_evidence():
    small, large = {"x": [1, 2]}, {"x": [1, 45000]}
    assert refusals(PRODUCT, [small, small]) == []
    assert [line for line, _ in refusals(PRODUCT, [large, small]) + refusals(PRODUCT, [small, large])] == [5, 5]


def test_a_second_public_function_has_evidence_too():
    graph = chain("abs", "tensor<2xi32>") + PRODUCT.replace("@main", "@decode")
    assert [line for line, _ in refusals(graph, [[1, 45000]])] == [9]


CALLER = mlir("""func.func @decode(%x: <2xi64>) -> <2xi64> {
  %y = func.call @product(%x) : (<2xi64>) -> <2xi64>
  return %y : <2xi64>
}
""")


@pytest.mark.parametrize(
    "skipped",
    [
        f"// -----\n{PRODUCT}",
        PRODUCT.replace("@main", "@decode"),
        CALLER + PRODUCT.replace("@main", "private @product"),
    ],
)
def test_a_function_that_was_not_run_gets_no_unsafe_fix_and_no_offer_of_one(skipped):
    graph = f"{CANCELLING}{skipped}"
    result = tosa_verify.fix(graph, unsafe=True, inputs=[[64.0]])
    assert (b"f64" in result.content, b"intdiv %p, %k : (tensor<2xi64>" in result.content) == (False, True)
    assert "needs evidence" in result.report.fix_notes[0]
    for report in (result.report, tosa_verify.verify(graph, inputs=[[64.0]])):
        assert "unsafe" not in {each.fix for each in report.diagnostics if each.rule == "type/i64"}
        assert "run/skipped" in {each.rule for each in report.diagnostics}


def two_regions(first, second):
    """Returns f64 regions from lines 2 and 7. Each adds a number to the input, and takes it away again."""
    regions = "".join(
        f"""  %big{n} = const dense<{big}> : <1xf64> loc("model.py":{n}:0)
  %wide{n} = tosa.cast %x : (<8xf32>) -> <8xf64> loc("model.py":{n}:0)
  %sum{n} = tosa.add %wide{n}, %big{n} : (<8xf64>, <1xf64>) -> <8xf64> loc("model.py":{n}:0)
  %back{n} = tosa.sub %sum{n}, %big{n} : (<8xf64>, <1xf64>) -> <8xf64> loc("model.py":{n}:0)
  %y{n} = tosa.cast %back{n} : (<8xf64>) -> <8xf32> loc("model.py":{n}:0)
"""
        for n, big in ((1, first), (2, second))
    )
    return mlir(
        f"func.func @main(%x: <8xf32>) -> (<8xf32>, <8xf32>) {{\n{regions}return %y1, %y2 : <8xf32>, <8xf32>\n}}"
    )


def test_unsafe_fixes_are_ranked_by_how_far_each_moves_the_outputs():
    result = tosa_verify.fix(two_regions(1.0, 512.0), unsafe=True, random_inputs=True)
    greater, less = result.report.comparisons[-1].fix_effects
    assert (bool(result), greater.location.source, less.location.source) == (True, "model.py:2", "model.py:1")
    assert greater.share > 100 * less.share > 0
    assert re.search("unsafe fix 1 of 2 by effect: line [78] from model.py:2", tosa_verify.render(result.report))


def test_a_refusal_names_the_cause_to_blame_and_the_others_keep_their_help():
    report = tosa_verify.fix(two_regions(1.0, "1.0e9"), unsafe=True, random_inputs=True).report
    innocent, culprit, refusal = (cause.lead for cause in report.causes)
    assert (innocent.fix, innocent.help.startswith("--fix --unsafe-fixes")) == ("unsafe", True)
    assert (culprit.fix, "changes the results too much" in culprit.help) == ("none", True)
    assert (refusal.location.line, report.remedy) == (10, None)
    assert re.search("fix at line [78] would be refused", refusal.help)


def test_a_safe_fix_may_not_change_a_float_either():
    rule = ABS_AS_MAXIMUM.replace("SAFETY", "safe")
    assert len(refusals(GOOD, [[1, 2, 3, -1e-9]], atol=1, rules=put("a.yaml", rule))) == 1


def test_no_fix_is_offered_for_what_only_a_run_shows():
    report = tosa_verify.verify(FIXABLE, inputs={"x": [1, 2], "out0": [0, 0]})
    assert {each.rule: each.fix for each in report.diagnostics} == {"type/f64": "safe", "run/output-differs": "none"}

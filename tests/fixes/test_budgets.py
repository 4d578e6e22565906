"""A fix says what it adds, and keeps within the budgets."""

import pytest

import tosa_verify
from tests.graphs import put

# Each fix adds a constant of the tensor's size, and one tensor more is live while it runs.
PROFILE = """format: 1
extends: main
rules:
  - op: ABS
    checks:
      - id: npu/abs
        require: 'false'
        message: no ABS
        fix:
          safety: safe
          build:
            zero: {op: CONST, values: 0, output_type: in_out_t, output_shape: output.shape}
            negated: {op: SUB, input1: zero, input2: input1}
            output: {op: MAXIMUM, input1: input1, input2: negated}
  - op: BITWISE_NOT
    checks:
      - id: npu/not
        breach: invalid
        require: 'false'
        message: no BITWISE_NOT
        fix:
          safety: safe
          build:
            ones: {op: CONST, values: -1, output_type: in_out_t, output_shape: output.shape}
            output: {op: SUB, input1: ones, input2: input1}
"""


def graph(*operators):
    """Returns a public function for each operator and size."""
    return "".join(
        f"func.func @f{number}(%x: tensor<{size}xi32>) -> tensor<{size}xi32> {{\n"
        f"  %y = tosa.{name} %x : (tensor<{size}xi32>) -> tensor<{size}xi32>\n  return %y : tensor<{size}xi32>\n}}\n"
        for number, (name, size) in enumerate(operators)
    )


SMALL_AND_LARGE = graph(("abs", 256), ("abs", 1024))


def checked_and_fixed(source, **options):
    options["profile"] = put("npu.yaml", PROFILE)
    return tosa_verify.verify(source, **options), tosa_verify.fix(source, **options).report


def test_the_help_and_the_report_say_what_a_fix_adds():
    checked, fixed = checked_and_fixed(graph(("abs", 1024)), summary=True)
    words = "4 KiB of weights and about 4 KiB of memory while it runs"
    assert checked.diagnostics[0].help.endswith(f"; it adds {words}")
    assert f"it adds 1 operator, {words}" in tosa_verify.render(fixed)
    (fix,) = fixed.fixes
    assert fix.added_weight_bytes == fixed.summary.weight_bytes - checked.summary.weight_bytes == 4096
    assert fix.added_memory_bytes == fixed.summary.peak_bytes - checked.summary.peak_bytes == 4096


def test_a_constant_that_replaces_a_larger_one_adds_nothing():
    source = """func.func @main() -> tensor<1024xf32> {
      %0 = "tosa.const"() <{values = dense<1.0> : tensor<1024xf64>}> : () -> tensor<1024xf64>
      %1 = tosa.cast %0 : (tensor<1024xf64>) -> tensor<1024xf32>
      return %1 : tensor<1024xf32>
    }"""
    checked, fixed = checked_and_fixed(source, budget="weights=5000")
    assert "adds" not in checked.diagnostics[0].help
    assert (fixed.passed, fixed.fixes[0].added_weight_bytes) == (True, -4096)
    assert [found.fix for found in checked.diagnostics if found.rule == "budget/weights"] == ["none"]


@pytest.mark.parametrize(
    ("budget", "offered"),
    [
        ("weights=5120", ["safe", "safe"]),
        ("weights=5119", ["safe", "none"]),
        ("weights=1023", ["none", "none"]),
        ("memory=12288", ["safe", "safe"]),
        ("memory=12287", ["safe", "none"]),
        # The budget is broken already, and the small fix does not make that worse.
        ("memory=1", ["safe", "none"]),
    ],
)
def test_a_fix_that_would_break_a_budget_is_neither_offered_nor_made(budget, offered):
    checked, fixed = checked_and_fixed(SMALL_AND_LARGE, budget=budget)
    findings = [found for found in checked.diagnostics if found.rule == "npu/abs"]
    assert [found.fix for found in findings] == offered
    assert [fix.location.line for fix in fixed.fixes] == [f.location.line for f in findings if f.fix == "safe"]
    assert all("would break budget/" in found.help for found in findings if found.fix == "none")
    assert any(found.rule.startswith("budget/") for found in fixed.diagnostics) == (budget == "memory=1")


def test_an_ignored_budget_blocks_nothing():
    checked, fixed = checked_and_fixed(SMALL_AND_LARGE, budget="weights=0", ignore="budget")
    assert ([found.fix for found in checked.diagnostics], fixed.passed) == (["safe", "safe"], True)


@pytest.mark.parametrize(("limit", "promised", "made"), [(2048, 2, 2), (2047, 0, 1)])
def test_fixes_of_different_passes_are_promised_only_if_they_fit_together(limit, promised, made):
    checked, fixed = checked_and_fixed(graph(("abs", 256), ("bitwise_not", 256)), budget={"weights": limit})
    assert (sum(found.fix == "safe" for found in checked.diagnostics), len(fixed.fixes)) == (promised, made)


def test_a_fix_is_judged_with_the_fixes_that_must_follow_it():
    types = "tensor<1x4x8xi64>", "tensor<1x8x4xi64>", "tensor<1x4x4xi64>"
    source = """func.func @main(%a: {0}, %b: {1}) -> {2} {{
      %z = "tosa.const"() <{{values = dense<0> : tensor<1xi64>}}> : () -> tensor<1xi64>
      %y = tosa.matmul %a, %b, %z, %z : ({0}, {1}, tensor<1xi64>, tensor<1xi64>) -> {2}
      return %y : {2}
    }}""".format(*types)
    needed = tosa_verify.fix(source, unsafe=True, summary=True).report.summary.peak_bytes
    assert needed > tosa_verify.verify(source, summary=True).summary.peak_bytes
    for limit, fits in ((needed, True), (needed - 1, False)):
        offered = {found.fix for found in tosa_verify.verify(source, budget={"memory": limit}).diagnostics}
        fixed = tosa_verify.fix(source, unsafe=True, budget={"memory": limit}).report
        assert (offered, bool(fixed.fixes), fixed.passed) == ({"unsafe" if fits else "none"}, fits, fits)


def test_a_narrowed_constant_counts_once_and_in_place_of_the_wide_one():
    source = """func.func @main(%x: tensor<1024xf64>, %y: tensor<1024xf64>) -> (tensor<1024xf64>, tensor<1024xf64>) {
      %0 = "tosa.const"() <{values = dense<1.0> : tensor<1024xf64>}> : () -> tensor<1024xf64>
      %1 = tosa.add %x, %0 : (tensor<1024xf64>, tensor<1024xf64>) -> tensor<1024xf64>
      %2 = tosa.sub %y, %0 : (tensor<1024xf64>, tensor<1024xf64>) -> tensor<1024xf64>
      return %1, %2 : tensor<1024xf64>, tensor<1024xf64>
    }"""
    assert not [found.help for found in tosa_verify.verify(source).diagnostics if "adds" in found.help]
    assert [fix.added_weight_bytes for fix in tosa_verify.fix(source, unsafe=True).report.fixes] == [-4096, 0]

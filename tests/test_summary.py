"""--summary and --budget, as a user meets them."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import tosa_verify
from tests.analysis.test_figures import DYNAMIC, RESIDUAL
from tests.graphs import put
from tosa_verify.rulebook.graph_checks import parse_budget

ROOT = Path(__file__).parents[1]
CNN = ROOT / "examples" / "cnn.mlir"
PROGRAMS = ROOT / "tests" / "data" / "executorch"
MODULES = f"module @big {{\n{RESIDUAL}}}\nmodule @small {{\n{RESIDUAL.replace('100x', '10x')}}}\n"
QUANTISED = """!q = tensor<4x!quant.uniform<i8:f32, 0.5:-3>>
func.func @main(%x: !q) -> !q {
  return %x : !q
}"""


def over(source, **options):
    return [found for found in tosa_verify.verify(source, **options).diagnostics if found.rule.startswith("budget/")]


def test_the_json_has_the_figures_and_the_verdict_is_the_same(cli):
    plain, summarised = (
        json.loads(cli("--format", "json", *flag, str(CNN)).out)["files"][0] for flag in ([], ["--summary"])
    )
    summary = summarised["summary"]
    assert plain == {**summarised, "summary": None}
    assert [summary[key] for key in ("weight_bytes", "macs", "peak_bytes", "planned_bytes")] == [501, 3888, 1536, None]
    assert (summary["operators"]["CAST"], summary["operator_types"]["CAST"]) == (2, {"f64": 2})
    assert summary["inputs"] == [
        {"name": "%arg0", "type": "f32", "shape": [1, 3, 8, 8], "scale": None, "zero_point": None}
    ]
    assert [layer["location"]["line"] for layer in summary["layers"] if layer["macs"]] == [16]


@pytest.mark.parametrize("format", ["text", "concise", "markdown"])
def test_a_report_says_what_is_unknown_and_what_is_an_estimate(format):
    assert "an estimate" in tosa_verify.render(tosa_verify.verify(RESIDUAL, summary=True), format)
    text = tosa_verify.render(tosa_verify.verify(DYNAMIC, summary=True), format)
    assert any("MACs" in line and "unknown" in line for line in text.splitlines())


@pytest.mark.parametrize("format", ["text", "markdown"])
def test_a_name_in_the_summary_stays_text(format):
    graph = json.loads((ROOT / "examples" / "graph.json").read_text())
    name = graph["regions"][0]["blocks"][0]["inputs"][0]
    renamed = json.dumps(graph).replace(json.dumps(name), json.dumps("a\x1b[31m|<b>\n"))
    text = tosa_verify.render(tosa_verify.verify(renamed, summary=True), format)
    assert "x1b" in text
    assert "\x1b" not in text
    assert format == "text" or "|<b>" not in text


def test_scales_and_zero_points_come_from_the_type_and_outlast_its_removal():
    assert tosa_verify.verify(QUANTISED, summary=True).summary.inputs == (("%x", "i8", (4,), 0.5, -3),)
    assert tosa_verify.fix(QUANTISED, summary=True).report.summary.outputs[0][3:] == (0.5, -3)


def test_a_zero_point_is_found_across_operators_that_keep_it():
    graph = """func.func @main(%x: tensor<4xi8>) -> tensor<4xi8> {
      %in = "tosa.const"() <{values = dense<7> : tensor<1xi8>}> : () -> tensor<1xi8>
      %out = "tosa.const"() <{values = dense<-9> : tensor<1xi8>}> : () -> tensor<1xi8>
      %a = tosa.identity %x : (tensor<4xi8>) -> tensor<4xi8>
      %b = tosa.negate %a, %in, %out : (tensor<4xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<4xi8>
      %c = tosa.identity %b : (tensor<4xi8>) -> tensor<4xi8>
      return %c : tensor<4xi8>
    }"""
    summary = tosa_verify.verify(graph, summary=True).summary
    assert (summary.inputs[0][3:], summary.outputs[0][3:]) == ((None, 7), (None, -9))
    summary = tosa_verify.verify(graph.replace("tosa.identity", "tosa.bitwise_not"), summary=True).summary
    assert (summary.inputs[0].zero_point, summary.outputs[0].zero_point) == (None, None)


def test_a_file_of_modules_has_their_sums_and_their_greatest_peak():
    report = tosa_verify.verify(MODULES, summary=True)
    assert [member.summary.peak_bytes for member in report.members] == [1200, 120]
    assert (report.summary.peak_bytes, report.summary.operators) == (1200, (("ABS", 6), ("ADD", 2)))
    assert [each.name for each in report.summary.inputs] == [f"{member.name}/%x" for member in report.members]


def test_every_module_and_every_public_function_is_held_to_the_budget():
    assert [member.status for member in tosa_verify.verify(MODULES, budget="memory=500").members] == ["fail", "pass"]
    graph = RESIDUAL.replace("100x", "10x") + RESIDUAL.replace("@main", "@other")
    assert [found.location.graph_path for found in over(graph, budget="memory=500")] == ["other/op[1]"]


def test_a_program_gives_its_buffers_its_partitions_and_the_cpus_largest_operators_first():
    report = tosa_verify.verify(PROGRAMS / "u55_cpu.pte", summary=True)
    assert report.members[0].summary[:3] == (80, None, 64)
    assert [(layer.op, layer.live_bytes) for layer in report.summary.layers[:2]] == [
        ("dequantize_per_tensor", 2 * 16 * 16 * 4),
        ("dequantize_per_channel", 2 * 2 * 7 * 7 * 4),
    ]
    assert report.summary.weight_bytes == 80 + sum(layer.weight_bytes for layer in report.summary.layers) == 324
    summary = tosa_verify.verify(PROGRAMS / "methods.pte", summary=True).summary
    assert (summary.planned_buffers, summary.planned_bytes) == ((32, 96), 128)


def test_a_programs_memory_is_what_it_plans_and_its_weights_add_up():
    assert over(PROGRAMS / "methods.pte", budget="memory=128") == []
    (found,) = over(PROGRAMS / "methods.pte", budget="memory=127")
    assert found.message.startswith("the program plans 128 bytes of memory, and the budget is 127 bytes; on the CPU")
    assert over(PROGRAMS / "int8.pte", budget="memory=1")[0].message.endswith("the budget is 1 byte")
    assert over(PROGRAMS / "u55_cpu.pte", budget="weights=324") == []
    assert "the largest: constant" in over(PROGRAMS / "u55_cpu.pte", budget="weights=323")[0].message


def test_findings_give_the_figure_the_limit_and_the_place():
    (memory,) = over(RESIDUAL, budget="memory=1KiB")
    assert (memory.op, memory.location.line) == ("ABS", 3)
    assert "1,200 bytes (1.2 KiB) of memory, and the budget is 1,024 bytes (1 KiB); live here: %x (" in memory.message
    weights, macs = over(CNN, budget={"weights": 500, "macs": "3k"})
    assert (weights.location.line, macs.location.line) == (16, 16)
    assert "the largest: %5 (tensor<4x3x3x3xf32>, 432 bytes)" in weights.message


def test_an_unknown_figure_leaves_its_budget_undecided():
    report = tosa_verify.verify(DYNAMIC, profile="dialect", budget="macs=1")
    assert (report.passed, dict(report.undecided_rules)["budget/macs"]) == (True, 1)
    assert over(DYNAMIC, profile="dialect", budget="macs=1", strict=True)
    assert "192 MACs" in over(DYNAMIC, budget="macs=1", input_shape="3x4x4")[0].message


@pytest.mark.parametrize(
    ("size", "limit"),
    [("256KiB", 262_144), ("2MB", 2_000_000), ("50M", 50_000_000), ("1.5 mib", 3 << 19), ("0", 0), ("1_024B", 1024)],
)
def test_sizes(size, limit):
    assert parse_budget(f"memory={size}") == ("memory", limit)


@pytest.mark.parametrize(
    ("budget", "words"),
    [
        *((f"memory={size}", "must look like") for size in ("", "-1", "1,5MB", "1XB", "1e9", "9" * 5000)),
        ("256KiB", "must look like"),
        ("memroy=1", "did you mean memory?"),
        ("flash=1", "the budgets are memory, weights and macs"),
    ],
    ids=lambda text: text[:20],
)
def test_a_wrong_budget_is_refused(cli, budget, words):
    result = cli("--budget", budget, str(CNN))
    assert (result.code, result.out, words in result.err) == (2, "", True)


def test_the_flag_wins_over_the_configuration_and_that_over_the_profile(cli):
    put("npu.yaml", "format: 1\nextends: main\nbudgets: {memory: 1000}\n")
    put("tosa-verify.toml", 'profile = "npu.yaml"\n[[overrides]]\npaths = "b.mlir"\nbudget = {memory = "2kB"}\n')
    paths = put("a.mlir", RESIDUAL), put("b.mlir", RESIDUAL)
    assert [cli(path).code for path in paths] == [1, 0]
    assert [cli("--budget", "macs=1", path).code for path in paths] == [1, 0]
    assert [cli("--budget", f"memory={size}", *paths).code for size in (1200, 1199)] == [0, 1]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("budgets: {memroy: 1}", "npu.yaml:2: unknown budget `memroy`"),
        ("not_stored: [tensr.rank == 1]", "npu.yaml:2: unknown name `tensr`"),
        ("graph_checks: [{id: npu/a, require: mac < 1, message: a}]", "npu.yaml:2: unknown name `mac`"),
    ],
)
def test_a_mistake_in_a_profile_shows_before_any_graph_is_read(cli, line, words):
    put("npu.yaml", f"format: 1\n{line}\n")
    assert words in cli("--profile", "npu.yaml", "missing.tosa").err


def test_a_graph_check_needs_no_budget_and_may_wait_on_another():
    put(
        "npu.yaml",
        "format: 1\nextends: main\ngraph_checks:\n"
        "  - {id: npu/inputs, each: x in inputs, require: x.element == 'i8', message: '{x.name} is {x.element}'}\n"
        "  - {id: npu/later, after: npu/inputs, require: 'false', message: later}\n",
    )
    assert [found.message for found in tosa_verify.verify(RESIDUAL, profile="npu.yaml").diagnostics] == ["%x is i32"]


def test_measuring_needs_no_numpy_and_a_plain_check_does_not_load_it():
    program = """import sys, tosa_verify
assert tosa_verify.verify(sys.argv[1])
assert "tosa_verify.analysis.figures" not in sys.modules
assert tosa_verify.verify(sys.argv[1], summary=True, budget="memory=1MB").summary.macs
assert "numpy" not in sys.modules"""
    subprocess.run([sys.executable, "-c", program, PROGRAMS / "int8.pte"], check=True)


def test_a_breach_in_the_baseline_cannot_grow(cli):
    put("a.mlir", RESIDUAL)
    cli("--budget", "memory=1", "--write-baseline", "known.json", "a.mlir")
    assert cli("--budget", "memory=1", "--baseline", "known.json", "a.mlir").code == 0
    # The operator at the peak stays as it is, while one more input is live beside it.
    wider = RESIDUAL.replace("%x: ", "%more: tensor<9xf32>, %x: ")
    put("a.mlir", wider.replace("return", "%late = tosa.abs %more : (tensor<9xf32>) -> tensor<9xf32>\nreturn"))
    assert "error[budget/memory]" in cli("--budget", "memory=1", "--baseline", "known.json", "a.mlir").out


def test_a_breach_in_the_baseline_is_known_by_its_figure_alone(cli):
    put("a.mlir", RESIDUAL)
    (found,) = tosa_verify.verify("a.mlir", budget=["memory=1"], select=["budget"]).diagnostics
    assert found.location.signature == f"graph memory={tosa_verify.verify('a.mlir', summary=True).summary.peak_bytes}"
    cli("--budget", "memory=1", "--write-baseline", "known.json", "a.mlir")
    assert cli("--budget", "memory=2", "--baseline", "known.json", "a.mlir").code == 0


def test_one_input_s_shape_may_be_a_list_of_sizes():
    graph = "func.func @main(%x: tensor<?x3xf32>) -> tensor<?x3xf32> {\n  return %x : tensor<?x3xf32>\n}"
    assert tosa_verify.verify(graph, input_shape=[2, 3], summary=True).summary.inputs[0].shape == (2, 3)

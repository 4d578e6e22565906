import subprocess
import sys

import pytest

from tests.rules.test_examples import target_of
from tests.support import job, verify
from tools.follow_advice import followed
from tosa_verify import pipeline
from tosa_verify.diagnostics.policy import Policy
from tosa_verify.examples import operator_example
from tosa_verify.rulebook.tables import Table


def graph_of(op, **changes):
    table = Table()
    table.update(changes)
    return operator_example(target_of("--spec 1.0").operator(op), table).graph


def help_of(graph, flags="", rule=None):
    return next(found.help for found in verify(graph, flags).diagnostics if rule in (None, found.rule))


@pytest.fixture
def without_fixes(monkeypatch):
    monkeypatch.setattr("tosa_verify.advising.offers", lambda *arguments, **options: {})


WIDE_CONVOLUTION = graph_of("CONV2D", in_t="i16", weight_t="i8", out_t="i32", acc_t="i32")
TYPE_CHANGES = [
    (graph_of("MATMUL", in_t="i16", out_t="f32"), "--extension int16", "Make output i48."),
    (
        WIDE_CONVOLUTION,
        "",
        "Make input and input_zp i8. Mind that i8 does not hold every i16. "
        "Making bias, output and acc_type i48 keeps the input as it is, but needs EXT-INT16.",
    ),
    (graph_of("MATMUL", in_t="i8", out_t="i48"), "--extension int16", "Make output i32."),
    (
        graph_of("CONV2D", in_t="i8", weight_t="i8", out_t="f32", acc_t="i32"),
        "--profile base",
        "Make bias and output i32.",
    ),
    (graph_of("EQUAL", in_t="bool"), "", "Make input1 and input2 i32."),
    (graph_of("ADD", input2="1x3xf16"), "", "Make input2 f32."),
    (graph_of("ADD", input1="2x3xf16"), "", "Make input1 f32."),
    (graph_of("RESCALE", in_t="i48", input_zp="1xi32 = 0", mul_t="i32"), "--extension int16", "Make input_zp i48."),
    (graph_of("ADD", output="2x3xf16"), "", "Make output f32."),
    (graph_of("ARGMAX", in_t="f32", out_t="i16"), "", "Make output i32."),
    (graph_of("CAST", in_t="f16", out_t="bf16"), "--extension bf16", "Cast to f32 first, and from that to bf16."),
    (graph_of("CONV2D").replace(", acc_type = f32", ""), "", "Add acc_type = f32."),
    ("tosa.variable @v : tensor<2xi16>\n" + graph_of("ADD"), "", "Making type i8 would do, but needs EXT-VARIABLE."),
]


@pytest.mark.parametrize(("graph", "flags", "expected"), TYPE_CHANGES, ids=[case[2] for case in TYPE_CHANGES])
def test_a_wrong_type_gets_the_smallest_change(graph, flags, expected, without_fixes):
    assert help_of(graph, flags) == expected


def test_numbers_are_not_made_bools_while_another_type_would_do():
    assert help_of(graph_of("TILE", in_out_t="i8"), "--profile pro-fp").endswith("make input1 and output f16.")


def test_a_type_that_the_device_forbids_is_not_offered(without_fixes):
    graph = graph_of("EQUAL", in_t="i8")
    assert "i32" in help_of(graph, "--profile ethos-u85", "type/unsupported")
    assert "Make" not in help_of(graph_of("EQUAL", in_t="i48"), "--profile ethos-u55", "type/unsupported")


def test_an_extension_comes_with_its_profile():
    graph = graph_of("EXP", in_out_t="bf16")
    assert help_of(graph).startswith("If the target has it, add --extension bf16. Otherwise make input1 and output f32")
    assert "add --profile pro-fp --extension bf16." in help_of(graph, "--profile base")
    assert "add --profile pro-fp." in help_of(graph, "--profile base --extension bf16")


def test_a_device_is_offered_nothing_that_it_cannot_have():
    assert help_of(graph_of("EXP"), "--profile ethos-u55") == "There are no floats on ethos-u55. Quantise the model."
    huge = graph_of("IDENTITY", in_out_t="i8", input1="1x1x1x1x1x1x2x_", output="1x1x1x1x1x1x2x_")
    assert "--level none" in help_of(huge)
    assert "--level" not in help_of(huge, "--profile ethos-u85")


def test_a_flag_repeats_the_configured_values_that_it_would_replace(tmp_path):
    (tmp_path / "tosa-verify.toml").write_text('profile = "base"\nextensions = ["int16"]\n')
    (tmp_path / "exp.mlir").write_text(graph_of("EXP", in_out_t="bf16"))
    run = subprocess.run(
        [sys.executable, "-m", "tosa_verify", "exp.mlir"], cwd=tmp_path, text=True, capture_output=True
    )
    assert "add --profile base --profile pro-fp --extension int16 --extension bf16." in run.stdout, run.stderr


def test_a_rule_that_breaks_on_what_is_only_tried_leaves_the_diagnosis(tmp_path):
    rules = tmp_path / "exp.yaml"
    check = "{id: my/odd, require: \"in_out_t != 'f32' or len(input1.rank) == 0\", message: odd}"
    rules.write_text(f"format: 1\nop: EXP\nchecks: [{check}]\n")
    assert help_of(graph_of("EXP", in_out_t="bf16"), f"--rules '{rules}'") == "Write the model without it."


def test_a_level_is_offered_only_if_it_is_enough():
    sizes = f"{'1x' * 33}_"
    assert "--level" not in help_of(graph_of("IDENTITY", input1=sizes, output=sizes))


def test_quantising_is_told_in_the_exporters_words():
    graph = f'module attributes {{tfl.description = "MLIR Converted."}} {{\n{graph_of("EXP")}}}\n'
    assert "representative_dataset" in help_of(graph, "--profile ethos-u55")


def test_a_model_that_is_quantised_already_is_not_told_to_be():
    graph = """
    func.func @main(%x: tensor<4xi8>) -> tensor<4xf32> {
      %a = tosa.reverse %x {axis = 0 : i32} : (tensor<4xi8>) -> tensor<4xi8>
      %f = tosa.cast %a : (tensor<4xi8>) -> tensor<4xf32>
      %y = tosa.exp %f : (tensor<4xf32>) -> tensor<4xf32>
      return %y : tensor<4xf32>
    }"""
    assert "The model is quantised, but this part is in floats" in help_of(graph, "--profile ethos-u85")


def test_a_later_version_is_named_with_what_it_needs(without_fixes):
    assert help_of(graph_of("MATMUL", A="4x2x3x_", output="4x2x4x_")).endswith("allows it, add --spec 1.1.")
    assert "--spec" not in help_of(graph_of("MATMUL", A="4x2x3x_", B="2x3x4x_", output="4x2x4x_"))
    assert "--spec 1.1 --extension int64" in help_of(graph_of("ADD", in_out_t="i64"))
    assert "--spec" not in help_of(graph_of("CLZ", in_out_t="i64", output="2x4x_"), rule="operator/shape")


def test_what_strict_cannot_decide_gets_no_level():
    graph = graph_of("IDENTITY", input1="?x3x_", output="?x3x_")
    report = pipeline.verify(job(graph, "--extension dynamic-sizes")._replace(policy=Policy(strict=True)))
    assert report.diagnostics and not any("--level" in found.help for found in report.diagnostics)


def test_following_finds_a_flag_that_does_not_help():
    graph = graph_of("EXP", in_out_t="bf16")
    report = verify(graph)
    wrong = report._replace(diagnostics=[found._replace(help="Add --extension fft.") for found in report.diagnostics])
    assert [fault for _, fault in followed(report, lambda flags: verify(graph, flags))] == [None]
    assert "leaves type/needs-extension" in next(followed(wrong, lambda flags: verify(graph, flags)))[1]


def test_an_unknown_attribute_alone_is_a_warning():
    report = verify(graph_of("CONV2D").replace("<{pad", "<{local_bounds = true, pad"))
    assert report.status == "pass"
    assert [found.message for found in report.diagnostics] == [
        "CONV2D has no attribute local_bounds; did you mean local_bound?"
    ]


@pytest.mark.parametrize(
    "graph",
    [
        graph_of("CONV2D").replace("stride", "strides"),
        graph_of("TRANSPOSE_CONV2D", output="1x21x21x6x_").replace("<{", "<{dilation = array<i64: 2, 2>, "),
    ],
    ids=["misspelt", "dilation"],
)
def test_an_unknown_attribute_is_the_cause_of_what_follows_from_it(graph):
    graph = graph.replace("<{dilation = array<i64: 2, 2>, values", "<{values")
    (cause,) = verify(graph).causes
    assert (cause.lead.rule, cause.lead.severity, cause.count) == ("attribute/unknown", "error", 2)
    assert pipeline.verify(job(graph)._replace(policy=Policy(ignore=["attribute/unknown"]))).status == "fail"


def test_the_findings_that_one_hint_explains_are_one_cause():
    (cause,) = verify(graph_of("CONV2D", input="1x3x9x9x_", weight="6x3x5x5x_", output="1x6x3x3x_")).causes
    assert cause.count > 1 and "NCHW" in cause.lead.help


def test_a_constant_is_retyped_with_its_reader():
    help = help_of(graph_of("ADD", in_out_t="bf16", input2="1x3x_ = 1"))
    assert help.endswith("Otherwise in the ADD that reads it, make input1, input2 and output f32.")


def test_a_label_is_not_blamed_for_a_wrong_shape():
    report = verify(graph_of("CONV2D", output="1x5x4x6x_").replace("<{pad", "<{layer = 3 : i32, pad"))
    assert sorted((cause.lead.severity, cause.count) for cause in report.causes) == [("error", 1), ("warning", 1)]


def test_a_passing_graph_loads_no_advice():
    code = "import sys, tosa_verify; assert tosa_verify.verify(sys.stdin.buffer.read()).passed; print(*sys.modules)"
    run = subprocess.run([sys.executable, "-c", code], input=graph_of("CONV2D"), text=True, capture_output=True)
    assert "tosa_verify.checks.operators" in run.stdout
    assert "advice" not in run.stdout

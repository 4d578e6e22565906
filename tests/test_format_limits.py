"""What a format cannot hold is a located finding, and nothing is written. The rules' examples test one case of each."""

import json
from pathlib import Path

import pytest

import tosa_verify
from tests.fixes.support import mlir
from tests.formats.tosa.samples import block, document, operator, tensor
from tests.graph.test_inlining import calls
from tests.graphs import GOOD, chain, put
from tosa_verify.formats.tosa.binary.encoder import to_bytes


def refusals(source, emit, **options):
    result = tosa_verify.fix(source, emit=emit, profile="dialect", **options)
    assert (result.content, result.report.exit_code) == (None, 2)
    return [(found.rule, found.location.graph_path) for found in result.report.diagnostics if "format/" in found.rule]


def main_of(operators, *tensors):
    return to_bytes(document(block("main", operators, [tensor("x"), *tensors], ["x"], ["y"])))


@pytest.mark.parametrize(
    ("source", "emit", "rule", "place"),
    [
        (calls(20, each=2), "tosa", "too-many-operators", "f0"),
        (calls(1, last="func.call @f0(%y0)"), "json", "invalid-graph", "f0"),
        (chain("abs", "tensor<2xindex>"), "json", "type", "main/input[0]"),
        (main_of([operator("ABS", ["y"], ["y"])], tensor("y")), "mlir", "invalid-graph", "main/op[0]"),
        (main_of([operator("ABS", ["x"], ["y"])], tensor("y", [-5])), "mlir", "invalid-graph", "main/op[0]"),
        (to_bytes(document(block("main", [{"op": 200}]))), "mlir", "unread", "main"),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_the_finding_stands_at_what_cannot_be_written(source, emit, rule, place):
    assert refusals(source, emit)[0] == (f"format/{rule}", place)


def test_no_option_hides_why_nothing_was_written(cli):
    source = put("a.mlir", chain("abs", "tensor<2xf64>", count=0))
    for hiding in (["--ignore", "format"], ["--ignore", "format/f64"], ["--select", "level"], ["--exit-zero"]):
        code, out, _ = cli(source, "--ignore", "type", "--fix-output", "a.tosa", *hiding)
        assert (code, "error[format/f64]" in out, "a.mlir:1:" in out, Path("a.tosa").exists()) == (2, True, True, False)


def test_an_ignored_error_still_keeps_an_invalid_graph_from_being_converted():
    invalid = GOOD.replace("tosa.abs", "tosa.reverse")
    assert refusals(invalid, "json", ignore="attribute") == [("format/invalid-graph", "main/op[0]")]


def test_an_edit_of_json_cannot_give_a_size_past_32_bits():
    tensors = [tensor("x", [-1]), tensor("y", [-1])]
    text = json.dumps(document(block("main", [operator("ABS", ["x"], ["y"])], tensors, ["x"], ["y"])))
    assert refusals(text, None, input_shape=f"x={1 << 31}")[0] == ("format/size", "main/input[0]")


def test_an_attribute_of_a_later_version_is_written_with_its_error():
    text = mlir("""func.func @main(%x: <2xi32>) -> <2xf32> {
  %y = tosa.cast %x {input_unsigned = true} : (<2xi32>) -> <2xf32>
  return %y : <2xf32>
}""")
    result = tosa_verify.fix(text, emit="json", spec="1.0")
    assert b'"input_unsigned": true' in result.content
    assert [found.rule for found in result.report.diagnostics] == ["attribute/needs-version"]


def test_an_edit_of_json_cannot_spell_operators_as_an_outdated_version_does():
    pool = operator("MAX_POOL2D", ["x"], ["y"], kernel=[3, 3], stride=[2, 2], pad=[0, 0, 0, 0], nan_mode="PROPAGATE")
    tensors = [tensor("x", [1, 8, 8, 2]), tensor("y", [1, 3, 3, 2])]
    text = json.dumps(document(block("main", [pool], tensors, ["x"], ["y"])))
    assert tosa_verify.fix(text).report.passed
    assert {found.fix for found in tosa_verify.verify(text, spec="0.80").diagnostics} == {"none"}
    assert [rule for rule, _ in refusals(text, None, spec="0.80")] == ["format/version"]

"""CUSTOM operators that the target does not list."""

import pytest

import tosa_verify
from tests.graphs import put
from tests.support import rules_broken, verify

WARNING = "target/unlisted-custom"
GRAPH = """func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = tosa.custom %x {domain_name = "TFL", operator_name = "Gelu"} : (tensor<4xf32>) -> tensor<4xf32>
  %z = tosa.custom %y {domain_name = "TFL", operator_name = "Gelu"} : (tensor<4xf32>) -> tensor<4xf32>
  return %z : tensor<4xf32>
}"""
SIGNATURE = "inputs: {x: {type: f32}}, outputs: {y: {type: f32}}"


def test_an_unlisted_operator_passes_with_a_warning_that_names_it():
    report = verify(GRAPH)
    assert report.status == "pass"
    assert [(found.rule, "TFL/Gelu" in found.message) for found in report.diagnostics] == [(WARNING, True)] * 2


@pytest.mark.parametrize(
    ("keys", "rules"),
    [
        ("custom_operators: [Gelu]", set()),
        ("custom_operators: [Erf]", {WARNING}),
        ("custom_operators: [{domain_name: TFL}]", set()),
        ("custom_operators: [Erf, {domain_name: TFL, operator_name: Gelu}]", set()),
        ("custom_operators: [{domain_name: ONNX, operator_name: Gelu}]", {WARNING}),
        (f"rules: [{{op: CUSTOM, matches: {{operator_name: Gelu}}, {SIGNATURE}}}]", set()),
        (f"rules: [{{op: CUSTOM, matches: {{operator_name: Erf}}, {SIGNATURE}}}]", {WARNING}),
        ("forbid: {operators: [CUSTOM]}", {"target/forbidden-operator"}),
    ],
)
def test_a_profile_lists_it(keys, rules, tmp_path):
    (tmp_path / "own.yaml").write_text(f"format: 1\nextends: main\n{keys}\n")
    assert set(rules_broken(GRAPH, f"--profile '{tmp_path / 'own.yaml'}'")) == rules


LISTED = "custom_operators: [Gelu]"
DECLARED = f"rules: [{{op: CUSTOM, matches: {{operator_name: Gelu}}, {SIGNATURE}}}]"


@pytest.mark.parametrize(
    ("first", "second", "rules"),
    [
        (f"device: a\n{LISTED}", "device: b", {WARNING}),
        (f"device: a\n{DECLARED}", "device: b", {WARNING}),
        (f"device: a\n{LISTED}", f"device: b\n{DECLARED}", set()),
        (f"device: a\n{LISTED}", "device: b\ncustom_operators: [{domain_name: TFL}]", set()),
        (f"device: a\n{LISTED}", "device: a", set()),
        (f"device: a\n{LISTED}", "", set()),
        ("device: a", LISTED, set()),
    ],
)
@pytest.mark.parametrize("flags", ["--profile first.yaml --profile second.yaml", "--profile both.yaml"])
def test_each_device_must_have_it(cli, first, second, rules, flags):
    put("first.yaml", f"format: 1\nextends: main\n{first}\n")
    put("second.yaml", f"format: 1\nextends: main\n{second}\n")
    put("both.yaml", "format: 1\nextends: [first.yaml, second.yaml]\n")
    code, out, _ = cli(*flags.split(), put("a.mlir", GRAPH))
    assert (code, WARNING in out) == (0, bool(rules))


def test_the_oldest_spelling_is_named_too():
    graph = GRAPH.replace("domain_name", "config").replace("operator_name", "identifier")
    report = verify(graph)
    assert (report.spec, report.status) == ("0.80", "pass")
    assert "TFL/Gelu" in report.diagnostics[0].message


def test_the_requirements_name_it():
    assert tosa_verify.requirements(GRAPH.encode()).parts[-1] == ("custom", "TFL/Gelu", (("CUSTOM", 2),))

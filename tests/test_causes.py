"""Diagnostics that one change would mend are one cause."""

from pathlib import Path

import pytest

from tests.support import verify

TWO_REGIONS = """func.func @main(%x: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf64>) {
  %c = "tosa.const"() <{values = dense<CONSTANT> : tensor<4xf64>}> : () -> tensor<4xf64>
  %0 = tosa.cast %x : (tensor<4xf32>) -> tensor<4xf64> loc("model.py":10:0)
  %1 = tosa.add %0, %c : (tensor<4xf64>, tensor<4xf64>) -> tensor<4xf64>
  %2 = tosa.cast %1 : (tensor<4xf64>) -> tensor<4xf32>
  %3 = tosa.cast %2 : (tensor<4xf32>) -> tensor<4xf64> loc("model.py":20:0)
  %4 = tosa.sub %3, %c : (tensor<4xf64>, tensor<4xf64>) -> tensor<4xf64>
  return %2, %4 : tensor<4xf32>, tensor<4xf64>
}
"""


def test_a_shared_constant_does_not_join_two_regions():
    report = verify(TWO_REGIONS.replace("CONSTANT", "0.5"))
    assert [diagnostic.cause for diagnostic in report.diagnostics] == [0, 0, 0, 0, 1, 1, 1]
    assert [(cause.lead.location.line, cause.lead.location.source, cause.count) for cause in report.causes] == [
        (3, "model.py:10", 4),
        (6, "model.py:20", 3),
    ]
    assert [cause.label for cause in report.causes] == [
        "f64 starts here and ends in f32 on line 5",
        "f64 starts here and reaches an output on line 8",
    ]
    assert report.causes[0].lead.message.endswith("and 4 operators compute in it from here")


@pytest.mark.parametrize(
    ("constant", "note"),
    [
        ("[0.5, 0x7FF0000000000000, -3.0, 0.0]", "f32 holds its constants exactly"),
        ("0.1", "in f32 its constants would change by at most 1.5e-09 (1.5e-08 relative)"),
        (
            "[1.0e300, 1.0e-300, -1.0e300, 1.0]",
            "in f32 its constants would have 2 values become infinite and have 1 value become zero",
        ),
    ],
)
def test_an_f64_region_says_what_narrowing_would_do(constant, note):
    assert verify(TWO_REGIONS.replace("CONSTANT", constant)).causes[0].notes == (note,)


def chain(type, length):
    lines = [f"%{i + 1} = tosa.abs %{i} : (tensor<{type}>) -> tensor<{type}>" for i in range(length)]
    head = f"func.func @main(%0: tensor<{type}>) -> tensor<{type}> {{"
    return "\n".join([head, *lines, f"return %{length} : tensor<{type}>", "}"])


@pytest.mark.parametrize(
    ("type", "rule"),
    [
        ("4xi64", "type/i64"),
        ("4xui32", "type/unsigned"),
        ("4x!quant.uniform<i32:f32, 0.5>", "quant/not-deployable"),
        ("?x4xf32", "tensor/dynamic-size"),
    ],
)
def test_a_connected_region_is_one_cause_that_starts_at_the_input(type, rule):
    (cause,) = verify(chain(type, 5)).causes
    assert (cause.lead.rule, cause.lead.location.graph_path, cause.count) == (rule, "main/input[0]", 7)


def test_a_missing_extension_is_one_cause_with_a_count():
    (cause,) = verify(chain("4xbf16", 5)).causes
    assert (cause.lead.rule, cause.count) == ("type/needs-extension", 5)
    assert "--extension bf16" in cause.lead.help
    assert cause.notes == ("5 places in all lack EXT-BF16: ABS",)


def test_a_region_crosses_a_call():
    graph = """func.func @main(%x: tensor<4xf64>) -> tensor<4xf64> {
      %y = call @layer(%x) : (tensor<4xf64>) -> tensor<4xf64>
      return %y : tensor<4xf64>
    }
    func.func private @layer(%x: tensor<4xf64>) -> tensor<4xf64> {
      %y = tosa.exp %x : (tensor<4xf64>) -> tensor<4xf64>
      return %y : tensor<4xf64>
    }"""
    assert len(verify(graph).causes) == 1


def test_a_constant_with_no_location_takes_its_users():
    report = verify((Path(__file__).parent / "fixtures" / "tm_f64_buffer_loc.mlir").read_bytes())
    assert [cause.lead.location.source for cause in report.causes] == ["/src/export/out/recipes/models.py:61"] * 2

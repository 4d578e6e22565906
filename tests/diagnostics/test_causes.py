"""Diagnostics that one change would mend are one cause."""

from pathlib import Path

import pytest

from tests.support import verify

TWO_COMPONENTS = """func.func @main(%x: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf64>) {
  %c = "tosa.const"() <{values = dense<CONSTANT> : tensor<4xf64>}> : () -> tensor<4xf64>
  %0 = tosa.cast %x : (tensor<4xf32>) -> tensor<4xf64> loc("model.py":10:0)
  %1 = tosa.add %0, %c : (tensor<4xf64>, tensor<4xf64>) -> tensor<4xf64>
  %2 = tosa.cast %1 : (tensor<4xf64>) -> tensor<4xf32>
  %3 = tosa.cast %2 : (tensor<4xf32>) -> tensor<4xf64> loc("model.py":20:0)
  %4 = tosa.sub %3, %c : (tensor<4xf64>, tensor<4xf64>) -> tensor<4xf64>
  return %2, %4 : tensor<4xf32>, tensor<4xf64>
}
"""


def test_a_shared_constant_does_not_join_two_components():
    report = verify(TWO_COMPONENTS.replace("CONSTANT", "0.5"))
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
def test_an_f64_component_says_what_narrowing_would_do(constant, note):
    assert verify(TWO_COMPONENTS.replace("CONSTANT", constant)).causes[0].notes == (note,)


def test_the_note_on_narrowing_says_where_it_has_not_read_every_constant():
    type, lines = "tensor<1xf64>", []
    for i in range(1025):
        lines.append(f'%c{i} = "tosa.const"() <{{values = dense<0.5> : {type}}}> : () -> {type}')
        lines.append(f"%{i + 1} = tosa.add %{i}, %c{i} : ({type}, {type}) -> {type}")
    graph = "\n".join([f"func.func @main(%0: {type}) -> {type} {{", *lines, f"return %1025 : {type}", "}"])
    assert verify(graph).causes[0].notes == ("f32 holds a sample of 1,024 of its constants exactly",)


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
def test_a_component_is_one_cause_that_starts_at_the_input(type, rule):
    (cause,) = verify(chain(type, 5)).causes
    assert (cause.lead.rule, cause.lead.location.graph_path, cause.count) == (rule, "main/input[0]", 7)


def test_a_missing_extension_is_one_cause_with_a_count():
    (cause,) = verify(chain("4xbf16", 5)).causes
    assert (cause.lead.rule, cause.count) == ("type/needs-extension", 5)
    assert "--extension bf16" in cause.lead.help
    assert cause.notes == ("5 places in all lack EXT-BF16: ABS",)


def test_a_component_crosses_a_call():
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
    report = verify((Path(__file__).parents[1] / "data" / "tm_f64_buffer_loc.mlir").read_bytes())
    assert [cause.lead.location.source for cause in report.causes] == ["/src/export/out/recipes/models.py:61"]
    assert report.causes[0].occurrences == 2


def test_a_placeholder_for_a_dynamic_size_is_part_of_that_cause():
    graph = """func.func @main(%x: tensor<?x4x6xf32>) -> tensor<?x24xf32> {
      %s = tosa.const_shape {values = dense<[-1, 24]> : tensor<2xindex>} : () -> !tosa.shape<2>
      %y = tosa.reshape %x, %s : (tensor<?x4x6xf32>, !tosa.shape<2>) -> tensor<?x24xf32>
      return %y : tensor<?x24xf32>
    }"""
    report = verify(graph)
    assert "reshape/placeholder" in [diagnostic.rule for diagnostic in report.diagnostics]
    assert [(cause.lead.rule, cause.label) for cause in report.causes] == [
        ("tensor/dynamic-size", "the dynamic size starts here and reaches an output on line 4")
    ]


def test_the_captures_of_one_graph_are_one_cause():
    graph = """func.func @main(%c: T, %x: T, %y: T) {
      "tosa.cond_if"(%c) ({
        %0 = tosa.logical_and %x, %y : (T, T) -> T
        %1 = tosa.logical_not %x : (T) -> T
        tosa.yield
      }, {
        %0 = tosa.logical_not %x : (T) -> T
        tosa.yield
      }) : (T) -> ()
      return
    }"""
    causes = verify(graph.replace("T", "tensor<i1>"), "--extension controlflow").causes
    assert [(cause.lead.rule, cause.count) for cause in causes] == [("graph/not-isolated", n) for n in (3, 1)]


def test_an_unsigned_input_beside_a_signless_zero_point_is_one_fault():
    graph = """func.func @main(%x: tensor<4xui8>) {
      %zero = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
      %y = tosa.negate %x, %zero, %zero : (tensor<4xui8>, tensor<1xi8>, tensor<1xi8>) -> tensor<4xi8>
      return
    }"""
    assert [cause.lead.rule for cause in verify(graph).causes] == ["type/unsigned"]

"""An idiom in every layer is one cause, and so is an unlowered operator with what stands around it."""

import pytest

from tests.support import selection, verify
from tosa_verify import fix, pipeline, render
from tosa_verify import verify as verify_with
from tosa_verify.diagnostics.locator import Locator


def layers(*each):
    """Returns a graph with an f64 component for each (operator, size, constant, line of source)."""
    inputs, lines = [], []
    for n, (operator, size, constant, line) in enumerate(each):
        narrow, wide = f"tensor<{size}xf32>", f"tensor<{size}xf64>"
        location = f' loc("body.{n}"("/env/site-packages/zoo/net.py":{line}:0))' if line else ""
        inputs.append((f"%x{n}", f"%y{n}", narrow))
        lines += [
            f'%c{n} = "tosa.const"() <{{values = dense<{constant}> : {wide}}}> : () -> {wide}',
            f"%a{n} = tosa.cast %x{n} : ({narrow}) -> {wide}{location}",
            f"%b{n} = tosa.{operator} %a{n}, %c{n} : ({wide}, {wide}) -> {wide}",
            f"%y{n} = tosa.cast %b{n} : ({wide}) -> {narrow}",
        ]
    arguments, types = ", ".join(f"{x}: {type}" for x, _, type in inputs), ", ".join(type for *_, type in inputs)
    returned = f"return {', '.join(y for _, y, _ in inputs)} : {types}"
    return "\n".join([f"func.func @main({arguments}) -> ({types}) {{", *lines, returned, "}"])


@pytest.mark.parametrize("line", [7, None])
def test_layers_of_different_sizes_are_one_cause_whose_note_holds_for_all(line):
    report = verify(layers(("add", 4, 0.5, line), ("add", 8, 0.1, line), ("add", 16, 0.5, line)))
    (cause,) = report.causes
    assert (cause.occurrences, cause.count, [place.line for place in cause.places]) == (3, 12, [3, 7, 11])
    assert cause.notes == ("in f32 its constants would change by at most 1.5e-09 (1.5e-08 relative)",)
    assert len({diagnostic.location.line for diagnostic in report.diagnostics}) == 12


@pytest.mark.parametrize("other", [("sub", 4, 0.1, 7), ("add", 4, 0.1, 8)], ids=["shape", "line"])
def test_another_idiom_is_another_cause(other):
    assert [cause.occurrences for cause in verify(layers(("add", 4, 0.1, 7), other, ("add", 4, 0.1, 7))).causes] == [
        2,
        1,
    ]


def test_fixes_that_differ_in_safety_are_kept_apart():
    graph = """func.func @main(%x: tensor<4xf32>) -> (tensor<4xi1>, tensor<4xi1>) {
      %exact = "tosa.const"() <{values = dense<0.5> : tensor<4xf64>}> : () -> tensor<4xf64>
      %rounded = "tosa.const"() <{values = dense<0.1> : tensor<4xf64>}> : () -> tensor<4xf64>
      %0 = tosa.cast %x : (tensor<4xf32>) -> tensor<4xf64>
      %1 = tosa.equal %0, %exact : (tensor<4xf64>, tensor<4xf64>) -> tensor<4xi1>
      %2 = tosa.cast %x : (tensor<4xf32>) -> tensor<4xf64>
      %3 = tosa.equal %2, %rounded : (tensor<4xf64>, tensor<4xf64>) -> tensor<4xi1>
      return %1, %3 : tensor<4xi1>, tensor<4xi1>
    }"""
    assert [cause.lead.fix for cause in verify(graph).causes] == ["safe", "unsafe"]
    assert [cause.lead.fix for cause in verify(graph.replace("0.1", "0.25")).causes] == ["safe"]


def test_advice_that_differs_only_in_what_it_names_is_one_cause_and_says_so():
    graph = """func.func @main(%a: tensor<4xi64>, %b: tensor<4xi64>) -> (tensor<4xi32>, tensor<4xi32>) {
      %0 = tosa.cast %a : (tensor<4xi64>) -> tensor<4xi32>
      %1 = tosa.cast %b : (tensor<4xi64>) -> tensor<4xi32>
      return %0, %1 : tensor<4xi32>, tensor<4xi32>
    }"""
    report = verify(graph)
    (cause,) = report.causes
    assert (len({diagnostic.help for diagnostic in report.diagnostics}), "details differ" in cause.notes[0]) == (
        2,
        True,
    )


def test_blocked_fixes_have_one_note_for_each_reason_and_line():
    lines = [f'%{n} = tosa.reshape %x, %s : (T, !tosa.shape<1>) -> tensor<?xf32> loc("m.py":3:0)' for n in range(5)]
    shape = "%s = tosa.const_shape {values = dense<-1> : tensor<1xindex>} : () -> !tosa.shape<1>"
    graph = "\n".join(["func.func @main(%x: T) {", shape, *lines, "return", "}"]).replace("T", "tensor<?x2xf32>")
    (note,) = fix(graph).report.fix_notes[1:]
    assert note.startswith("no fix at lines 3, 4, 5 and 2 more (from m.py:3): ")


def mismatches(location):
    lines = [
        f"%{n} = tosa.abs %x : (tensor<4xf32>) -> tensor<{size}xf32>{location}" for n, size in enumerate((5, 6, 6))
    ]
    return "\n".join(["func.func @main(%x: tensor<4xf32>) {", *lines, "return", "}"])


def test_different_numbers_are_one_cause_only_on_one_line_and_a_note_says_so():
    assert [cause.occurrences for cause in verify(mismatches("")).causes] == [1, 2]
    (cause,) = verify(mismatches(' loc("m.py":3:0)')).causes
    assert "details differ" in cause.notes[0]


def test_fixes_are_grouped_with_their_source_and_their_largest_change():
    graph = layers(("add", 4, 0.5, 7), ("add", 8, 0.1, 7), ("add", 4, 0.5, 9))
    report = fix(graph, unsafe=True).report
    text = render(report)
    assert (len(report.fixes), text.count("fixed[unsafe]"), render(report, show_all=True).count("fixed[")) == (3, 2, 3)
    first = text.split("\n\n")[0]
    assert all(part in first for part in ("(2 places)", "from: zoo/net.py:7", "line 7 (body.1)", "at most 1.5e-09"))
    assert text.endswith("3 fixes made (0 safe, 3 unsafe)\n")


def test_a_brief_report_locates_only_what_it_prints(monkeypatch):
    graph = layers(*[("add", 4, 0.1, 7)] * 30)
    whole, located, locate = verify(graph), [], Locator.locate
    monkeypatch.setattr(Locator, "locate", lambda self, finding: located.append(finding) or locate(self, finding))
    brief = pipeline.verify(pipeline.Job("graph", graph.encode(), selection(), brief=True))
    assert (render(brief), len(located)) == (render(whole), 5)


TORCH = """func.func @main(%x: !torch.vtensor<[4],f32>, %unused: !torch.int) -> !torch.vtensor<[4],f32> {
  %b = torch_c.to_builtin_tensor %x : !torch.vtensor<[4],f32> -> tensor<4xf32>
  %a = tosa.abs %b : (tensor<4xf32>) -> tensor<4xf32>
  %t = torch_c.from_builtin_tensor %a : tensor<4xf32> -> !torch.vtensor<[4],f32>
  %int0 = torch.constant.int 0
  %none = torch.constant.none
  %dims = torch.prim.ListConstruct %int0 : (!torch.int) -> !torch.list<int>
  %f = torch.aten.flip %t, %dims : !torch.vtensor<[4],f32>, !torch.list<int> -> !torch.vtensor<[4],f32>
  %s = torch.aten.NAME %f, %dims : !torch.vtensor<[4],f32>, !torch.list<int> -> !torch.vtensor<[4],f32>
  return %s : !torch.vtensor<[4],f32>
}"""
TFLITE = """func.func @main(%x: tensor<4xf32>) -> tensor<2xui32> {
  %a = tosa.abs %x : (tensor<4xf32>) -> tensor<4xf32>
  %k = "tfl.pseudo_const"() {value = dense<2> : tensor<i32>} : () -> tensor<i32>
  %v, %i = "tfl.topk_v2"(%a, %k) : (tensor<4xf32>, tensor<i32>) -> (tensor<2xf32>, tensor<2xi32>)
  %u = "builtin.unrealized_conversion_cast"(%i) : (tensor<2xi32>) -> tensor<2xui32>
  return %u : tensor<2xui32>
}"""
LINALG = """func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %e = "tensor.empty"() : () -> tensor<4xf32>
  %y = "linalg.generic"(%x, %e) ({
  ^bb0(%a: f32, %b: f32):
    %s = "math.sqrt"(%a) : (f32) -> f32
    "linalg.yield"(%s) : (f32) -> ()
  }) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}"""


@pytest.mark.parametrize(
    ("graph", "expected"),
    [
        (TORCH.replace("NAME", "flip"), [("operator/foreign", "torch.aten.flip", 2)]),
        (
            TORCH.replace("NAME", "roll"),
            [("operator/foreign", "torch.aten.flip", 1), ("operator/foreign", "torch.aten.roll", 1)],
        ),
        (TFLITE, [("operator/foreign", "tfl.topk_v2", 1), ("type/unsigned", "builtin.unrealized_conversion_cast", 1)]),
        (LINALG, [("operator/foreign", "linalg.generic", 1)]),
    ],
    ids=["twice", "two", "tflite", "linalg"],
)
def test_each_kind_of_unlowered_operator_is_one_cause(graph, expected):
    assert [(cause.lead.rule, cause.lead.op, cause.occurrences) for cause in verify(graph).causes] == expected


def test_what_is_only_a_warning_does_not_speak_for_errors():
    report = verify_with(TORCH.replace("NAME", "flip"), severity={"operator/foreign": "warning"})
    assert all(report.causes[each.cause].lead.severity == each.severity for each in report.diagnostics)

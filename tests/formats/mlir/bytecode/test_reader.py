"""Bytecode gives the graph that its text gives."""

import pytest

import tosa_verify
from tests.formats.tosa.test_binary import CountingStream
from tools.check_bytecode import findings, outlines
from tosa_verify import formats
from tosa_verify.errors import NotAGraphError
from tosa_verify.formats.io.content import Content

from .samples import (
    F32,
    FIRST_ATTRIBUTE,
    FIRST_TYPE,
    FOREIGN,
    bytecode,
    numbers,
    operation,
    read,
    sized,
    stored,
    with_attribute,
)

PAIRS = [
    *((f"features.v{version}.mlirbc", "features.mlir") for version in range(7)),
    *((f"{name}.mlirbc", f"{name}.mlir") for name in ("llvm24_types", "use_list_orders")),
]


def refusal(result):
    assert result.content is None
    return result.report.diagnostics[0].message


def located(graphs):
    blocks = [(graph, block) for graph in graphs for block in graph.blocks()]
    return [graph.source.origin(each).source for graph, block in blocks for each in (*block.inputs, *block.operators)]


@pytest.mark.parametrize(("binary", "text"), PAIRS)
def test_a_module_has_the_graph_and_findings_of_its_text(binary, text):
    expected = outlines(stored(text), foreign_attributes=True)
    assert len(expected) > 5
    assert outlines(stored(binary), foreign_attributes=True) == expected
    assert findings(stored(binary), []) == findings(stored(text), [])


def test_values_are_named_as_mlir_prints_them():
    def names(name):
        blocks = [block for graph in read(stored(name)) for block in graph.blocks()]
        return [(repr(block.inputs), [str(operator) for operator in block.operators]) for block in blocks]

    assert names("features.v6.mlirbc") == names("features.mlir")


@pytest.mark.parametrize("version", [0, 6])
def test_locations_lead_to_the_models_source(version):
    origins = located(read(stored(f"features.v{version}.mlirbc")))
    assert origins == located(read(stored("features.mlir")))
    assert {"argument", "model.py:41", "model.py:42", "only/a/name"} <= set(origins)


def test_a_call_stack_may_be_deeper_than_pythons():
    frames = [numbers(11, 1, 7, 0), *(numbers(10, FIRST_ATTRIBUTE + depth, 0) for depth in range(3000))]
    data = bytecode(operation(FOREIGN, location=FIRST_ATTRIBUTE + 3000), attributes=frames)
    assert located(read(data)) == ["a:7"]


def test_a_use_before_its_definition_is_reported_by_name():
    report = tosa_verify.verify(stored("features.v6.mlirbc"))
    (early,) = (each for each in report.diagnostics if each.rule == "graph/use-before-definition")
    assert "#1" in early.message
    assert early.location.member == "second"


def test_weights_stay_in_the_file():
    count = 1 << 21
    weights = numbers(18, FIRST_TYPE) + sized(bytes(4 * count - 4) + b"\0\0\x80\x3f")
    stream = CountingStream(with_attribute(weights, types=[numbers(13, 1, 2 * count, F32)]))
    (graph,) = formats.read(Content(stream)).graphs
    assert stream.bytes_read < 1 << 19
    *_, last = graph.functions[0].operators[0].attributes["a"].chunks()
    assert last[-1] == 1.0


def test_tensorflow_writes_valid_0_80():
    report = tosa_verify.verify(stored("tf217_unet_f32.mlirbc"))
    assert (report.status, report.spec, report.undecided) == ("pass", "0.80", 0)


def test_torch_mlir_export_is_diagnosed_down_to_its_source_line():
    report = tosa_verify.verify(stored("tm_vit.mlirbc"))
    assert {each.rule for each in report.diagnostics} == {"type/f64", "type/i64", "operator/foreign"}
    assert any((each.location.source or "").endswith("modeling_vit.py:157") for each in report.diagnostics)


def test_a_fix_in_place_says_where_a_fix_can_go():
    assert "--fix-output FILE.tosa or FILE.mlir" in refusal(tosa_verify.fix(stored("tm_vit.mlirbc")))


def test_another_dialects_properties_are_passed_over_and_never_dropped_by_a_fix():
    binary = stored("foreign_properties.mlirbc")
    assert findings(binary, []) == findings(stored("foreign_properties.mlir"), [])
    assert "properties of arith.remf" in refusal(tosa_verify.fix(binary, emit="mlir"))


def test_a_module_with_no_function_is_not_a_graph():
    with pytest.raises(NotAGraphError):
        read(stored("empty.mlirbc"))


@pytest.mark.parametrize("emit", ["mlir", "tosa"])
def test_a_fix_is_written_in_another_format(emit):
    result = tosa_verify.fix(stored("tm_vit.mlirbc"), unsafe=True, emit=emit)
    assert result.report.fixes
    assert tosa_verify.verify(result.content).passed


def test_a_type_in_another_dialects_encoding_is_passed_over_and_bars_fixes():
    (graph,) = read(bytecode(operation(FOREIGN, 0x02, numbers(1, FIRST_TYPE)), values=1, foreign_types=[b"\xff"]))
    assert str(graph.functions[0].operators[0].results[0].type).startswith("!x.encoded<")
    assert "a type of the 'x' dialect" in graph.unread


def test_an_operator_whose_name_has_no_dot_is_foreign_as_in_text():
    binary, text = stored("no_dot.mlirbc"), stored("no_dot.mlir")
    assert outlines(binary) == outlines(text)
    assert [(found.rule, found.op) for found in tosa_verify.verify(binary, profile="dialect").diagnostics] == [
        ("operator/foreign", "ABS")
    ]

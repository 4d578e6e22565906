"""A VGF is read as the graph that it was converted from."""

import io
import struct

import numpy as np
import pytest

import tosa_verify
from tests.formats.executorch.samples import program
from tests.formats.vgf.samples import changed, instruction, source_of, vgf
from tests.support import rules_broken, verify
from tools.compare_with_spirv import differences, rules
from tosa_verify import formats
from tosa_verify.formats.io.content import Content, FileSpan
from tosa_verify.formats.vgf.operators import OPERATORS, attribute_kinds

IMAGE = np.ones((1, 4, 4, 2), np.float32)


def function_of(data):
    return formats.read(Content(io.BytesIO(data))).graphs[0].functions[0]


@pytest.mark.parametrize("name", ["types", "interface", "add-0.4", "add-0.3"])
@pytest.mark.parametrize("emit", [None, "tosa", "mlir"])
def test_it_gives_exactly_the_outputs_of_its_source_and_so_does_what_is_written(name, emit):
    data = tosa_verify.fix(vgf(name), emit=emit).content if emit else vgf(name)
    report = tosa_verify.verify(data, profile="vgf", compare=source_of(name), rtol=0, atol=0)
    (comparison,) = report.comparisons
    assert report.diagnostics == ()
    assert {each.largest_absolute_change for each in comparison.outputs} == {0}
    assert [each for each in comparison.changes if each.kind in ("interface", "target")] == []


def test_a_comparison_finds_the_operator_that_differs():
    subtracting = changed("add-0.4", instruction(12, 2, 15, 16, 14, 12, 14), instruction(12, 2, 15, 16, 29, 12, 14))
    (found,) = tosa_verify.compare(subtracting, source_of("add")).diagnostics
    assert (found.rule, found.op) == ("run/graphs-differ", "SUB")


def test_a_broken_operator_is_a_finding():
    tanh_of_integers = instruction(12, 2, 15, 16, 13, 12) + instruction(0)
    assert not verify(changed("add-0.4", instruction(12, 2, 15, 16, 14, 12, 14), tanh_of_integers)).passed


def test_the_default_target_is_vgf_and_another_may_be_named():
    assert verify(vgf("types")).target.startswith("TOSA 1.0, vgf")
    assert set(rules_broken(vgf("interface"), "--profile pro-int")) == {"type/needs-profile"}
    assert rules_broken(vgf("add-0.4"), "--profile ethos-u85") == []


def test_the_interface_has_the_models_names_and_order():
    summary = tosa_verify.verify(vgf("interface"), summary=True).summary
    assert [(each.name, each.shape) for each in summary.inputs] == [
        ("vector", (3,)),
        ("scalar", ()),
        ("matrix", (1, 1)),
    ]
    assert [each.name for each in summary.outputs] == ["sum", "returned", "index", "again", "constant", "negated"]


def test_weights_stay_in_the_file():
    assert isinstance(function_of(vgf("add-0.3")).operators[0].attributes["values"].blob, FileSpan)


def test_true_is_written_as_one():
    assert bytes([1, 0, 1, 1, 0, 0, 1, 0] + [1, 0] * 4 + [1]) in tosa_verify.fix(vgf("types"), emit="tosa").content


def test_a_dynamic_input_keeps_its_other_sizes_and_can_be_given_one():
    assert str(function_of(vgf("dynamic")).inputs[0].type) == "tensor<?x8xf32>"
    assert set(rules_broken(vgf("dynamic"))) == {"tensor/dynamic-size"}
    assert rules_broken(vgf("dynamic"), "--input-shape input_0=2x8 --emit tosa") == []


def test_a_finding_has_the_location_from_the_debug_information():
    found = verify(vgf("dynamic"), "--input-shape input_0=2x8 --profile pro-int").diagnostics
    assert [(each.op, each.location.source) for each in found] == [("TANH", "body.0;gate"), ("EXP", "model.py:13:0")]


def test_a_custom_operator_keeps_its_name_its_options_and_its_results():
    split, last = function_of(vgf("custom")).operators
    assert [(op.attributes["operator_name"], op.attributes["implementation_attrs"]) for op in (split, last)] == [
        ("split", "at=2"),
        ("aa", ""),
    ]
    assert function_of(vgf("custom")).outputs[1].type.shape == (3,) and last.operands == [split.results[0]]


def test_every_segment_is_a_member_and_a_shader_is_undecided():
    report = verify(vgf("segments"))
    assert [member.name for member in report.members] == ["graph_segment_0", "compute_segment_0", "graph_segment_1"]
    assert [found.message for found in report.diagnostics] == ["the compute shader compute_segment_0 is not checked"]
    assert report.undecided_rules == (("program/unchecked-partition", 1),)


@pytest.mark.parametrize(
    ("name", "entry", "result"),
    [
        ("segments", "graph_segment_0", 3),
        ("segments", "graph_segment_1", -2),
        ("bindings", "first", 101),
        ("bindings", "second", 11),
    ],
)
def test_each_segment_has_its_own_constants_and_is_written_by_name(name, entry, result):
    written = tosa_verify.fix(vgf(name), entry=entry, emit="tosa").content
    assert np.array_equal(tosa_verify.run(written, [IMAGE])[0], IMAGE * result)


@pytest.mark.parametrize("emit", ["tosa", "mlir"])
def test_several_segments_are_not_written_as_one_model(emit):
    assert set(rules_broken(vgf("bindings"), f"--emit {emit}")) == {"format/read-only"}


def test_fixes_never_rewrite_a_vgf():
    result = tosa_verify.fix(vgf("dynamic"), input_shape="input_0=2x8")
    assert (result.content, result.report.withheld) == (None, "format")


@pytest.mark.parametrize(("early", "errors"), [(3, []), (4, ["run/output-differs"])])
def test_the_models_arrays_run_only_the_segments_before_a_shader(early, errors):
    found = tosa_verify.verify(
        vgf("segments"), inputs={"image": IMAGE, "early": IMAGE * early, "sum": IMAGE}
    ).diagnostics
    assert [each.rule for each in found if each.severity == "error"] == errors
    assert ["compute_segment_0" in each.message for each in found if each.rule == "run/skipped"] == [True]


def test_a_partition_of_a_program_is_checked_run_and_written():
    report, written = verify(program("vgf")), tosa_verify.fix(program("vgf"), emit="tosa").content
    assert ([member.name for member in report.members], report.diagnostics, report.undecided) == (
        ["forward/partition[0]"],
        (),
        0,
    )
    array = np.full(function_of(written).inputs[0].type.shape, 0.5, np.float32)
    assert np.allclose(tosa_verify.run(written, [array])[0], np.tanh(0.5))
    assert tosa_verify.verify(program("vgf"), inputs={"in0": array, "out0": np.tanh(array)}).compared_outputs == 1


def test_a_partition_of_several_segments_has_a_member_for_each():
    data, segments = program("vgf"), vgf("segments")
    start = data.index(b"VGF1")
    # The partition is the file's last segment. Its size is in the header, and in the list of segments.
    old, new = (struct.pack("<Q", size) for size in (len(data) - start, len(segments)))
    report = verify(data[:start].replace(old, new) + segments)
    assert [member.name for member in report.members][::2] == [
        f"forward/partition[0]/graph_segment_{n}" for n in (0, 1)
    ]
    assert report.undecided == 1


def test_the_table_of_operands_agrees_with_the_rules_and_a_difference_would_show():
    by_name = rules()
    grammar = {
        number: (name, [*attribute_kinds(name), *(each.name + "*" * each.is_list for each in by_name[name].inputs)])
        for number, name in enumerate(OPERATORS)
    }
    assert list(differences(grammar)) == []
    assert len(list(differences(grammar | {29: ("SUB", ["input2", "input1"]), 66: ("NEW", [])}))) == 2

"""Upgrading TOSA 0.80: what is reported, what is written, and that the outputs stay the same."""

from pathlib import Path

import pytest

import tosa_verify
from tests.fixes.old_graphs import WINDOW, clamps, old, operators, upgraded
from tests.fixes.support import fix
from tests.support import rules_broken, verify
from tools import check_upgrade
from tosa_verify.graph import elements
from tosa_verify.rulebook.specification import specification

BYTECODE = next((Path(__file__).parents[1] / "data").rglob("tf217_unet_f32.mlirbc"))
# tools/check_upgrade.py tries every row of types for the others too.
TYPES_MATTER = ("CLAMP", "CONV2D", "FULLY_CONNECTED", "LOGICAL_LEFT_SHIFT", "LOGICAL_RIGHT_SHIFT")


@pytest.mark.parametrize("name", specification("0.80").operator_names())
def test_every_valid_example_upgrades_with_equal_outputs(name):
    rule = check_upgrade.resolver("0.80").target("0.80").operator(name)
    graphs = [graph.encode() for graph in check_upgrade.examples_of(rule, each_type=name in TYPES_MATTER)]
    compared = left = 0
    for graph, version in [(graphs[0], "1.1"), *((graph, "1.0") for graph in graphs)]:
        if (text := check_upgrade.upgraded(graph, version)) is None:
            left += 1
        elif name not in check_upgrade.NOT_RUN:
            compared += check_upgrade.compare_outputs(graph, text, version)
    assert compared or name in {*check_upgrade.NOT_RUN, "CUSTOM"}
    assert left == {"RESCALE": 1, "FULLY_CONNECTED": 2}.get(name, 0)


@pytest.mark.parametrize(
    ("flags", "version"), [("--spec 1.0", "1.0"), ("--spec 1.1", "1.1"), ("--profile ethos-u55", "1.0")]
)
def test_skew_is_one_finding_whose_command_works(flags, version):
    graph = clamps(20, "i8")
    (found,) = verify(graph, flags).diagnostics
    assert (found.rule, found.fix) == ("file/older-version", "safe")
    assert found.message == f"the file is TOSA 0.80, but the target is TOSA {version}"
    assert found.help.startswith(f"--spec {version} --fix upgrades it")
    fixed = fix(graph, f"{flags} --spec {version}")
    assert (len(fixed.fixes), fixed.left, verify(fixed.text).spec) == (1, [], version)


def test_a_declared_version_is_skew_too():
    graph = 'module attributes {tosa.fbs_version = "0.80.0"} {\nfunc.func @main() {\n return\n}\n}\n'
    assert rules_broken(graph, "--spec 1.0") == ["file/older-version"]
    assert verify(fix(graph, "--spec 1.0").text).spec == "1.0"


def test_what_the_upgraded_graph_needs_is_reported_at_the_old_line_and_even_if_skew_is_ignored():
    graph = clamps(1, "i16")
    skew, need = verify(graph, "--spec 1.0").diagnostics
    assert (skew.fix, need.message, need.location.line) == ("safe", "CLAMP on i16 needs EXT-INT16", 2)
    assert fix(graph, "--spec 1.0").left == ["type/needs-extension"]
    result = tosa_verify.fix(graph.encode(), spec="1.0", ignore=["file/older-version"])
    assert (result.content, result.report.status) == (graph.encode(), "fail")


def test_a_valid_old_file_gets_a_warning_unless_that_version_was_asked_for():
    graph = clamps(1).encode()
    report = tosa_verify.verify(graph, strict=True)
    assert (report.status, [found.rule for found in report.diagnostics]) == ("fail", ["file/outdated"])
    assert report.diagnostics[0].help.startswith("--spec 1.0 --fix upgrades it")
    assert tosa_verify.verify(graph, spec="0.80").diagnostics == ()
    assert tosa_verify.verify(graph, profile="training").diagnostics == ()
    assert "file/outdated" not in [found.rule for found in tosa_verify.verify(graph, profile="base").diagnostics]


def test_bytecode_is_told_a_command_that_it_can_take(tmp_path):
    assert "--spec 1.0 --fix-output FILE.tosa" in tosa_verify.verify(BYTECODE).diagnostics[0].help
    for name in ("new.tosa", "new.json", "new.mlir"):
        assert tosa_verify.fix(BYTECODE, spec="1.0", output=tmp_path / name).report.passed
        report = tosa_verify.verify(tmp_path / name)
        assert (report.spec, report.diagnostics) == ("1.0", ())


def test_without_a_later_version_it_is_written_only_as_mlir(tmp_path):
    assert tosa_verify.fix(BYTECODE, output=tmp_path / "old.mlir").report.passed
    assert tosa_verify.verify(tmp_path / "old.mlir").spec == "0.80"
    refusal = tosa_verify.fix(BYTECODE, output=tmp_path / "old.tosa").report
    assert "Add --spec 1.0" in refusal.diagnostics[0].help


def convolution(zero_point, side=2):
    return old(f"""func.func @main(%x: <1x2x2x1xi8>, %w: <1x1x1x1xi8>, %b: <1xi32>) -> <1x{side}x2x1xi32> {{
  %y = tosa.conv2d %x, %w, %b {{{WINDOW}, quantization_info = #tosa.conv_quant<input_zp = {zero_point}, weight_zp = 0>}}
    : (<1x2x2x1xi8>, <1x1x1x1xi8>, <1xi32>) -> <1x{side}x2x1xi32>
  return %y : <1x{side}x2x1xi32>
}}""")


def test_a_fault_that_the_upgrade_would_hide_blocks_it():
    graph = convolution(200)
    skew, fault = verify(graph, "--spec 1.0").diagnostics
    assert (skew.fix, fault.rule) == ("none", "conv2d/zero-point-range")
    assert "CONV2D cannot be upgraded: it breaks conv2d/zero-point-range" in skew.help
    assert fix(graph, "--spec 1.0", unsafe=True).text == graph
    assert tosa_verify.fix(graph, spec="1.0", emit="json").report.withheld == "format"


@pytest.mark.parametrize(
    ("statement", "reason"),
    [
        ("tosa.mul %x, %x, %c : (<?xi32>, <?xi32>, <2xi8>) -> <?xi32>", "its arguments do not fit its rule"),
        ("tosa.dim %x {axis = 0 : i32} : (<?xi32>) -> <i32>", "the size is dynamic"),
        ("tosa.dim %c {axis = 0 : i32} : (<2xi8>) -> !tosa.shape<1>", "operator/kind"),
        ('"tosa.const"() <{value = dense_resource<__elided__> : i32}> : () -> i32', "cannot be upgraded"),
        ("tosa.abs %missing : (<?xi32>) -> <?xi32>", "graph/undefined must be mended first"),
        ("tosa.transpose %x, %x : (<?xi32>, <?xi32>) -> <?xi32>", "the numbers of %x are not known"),
    ],
)
def test_an_argument_that_cannot_be_carried_across_blocks_the_upgrade(statement, reason):
    graph = old(f"func.func @main(%x: <?xi32>) {{\n  %c = const dense<3> : <2xi8>\n  %y = {statement}\n  return\n}}")
    fixed = fix(graph, "--spec 1.1 --profile dialect")
    assert (fixed.text, reason in fixed.notes[0]) == (graph, True)


def test_a_fault_that_both_versions_know_is_carried_across():
    fixed = fix(convolution(-3, side=3), "--spec 1.0")
    assert (len(fixed.fixes), fixed.left) == (1, ["conv2d/output-size"])


@pytest.mark.parametrize(
    ("element", "is_unsafe", "accumulator"), [("f32", False, "f32"), ("i8", False, "i32"), ("f16", True, "f32")]
)
def test_a_missing_attribute_is_carried_across_to_the_fix_that_adds_it(element, is_unsafe, accumulator):
    window = "kernel = array<i64: 2, 2>, stride = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>"
    graph = old(f"""func.func @main(%x: <1x2x2x1x{element}>) -> <1x1x1x1x{element}> {{
  %y = tosa.avg_pool2d %x {{{window}}} : (<1x2x2x1x{element}>) -> <1x1x1x1x{element}>
  return %y : <1x1x1x1x{element}>
}}""")
    assert fix(graph, "--spec 1.0").left == ["attribute/missing"] * is_unsafe
    fixed = fix(graph, "--spec 1.0", unsafe=is_unsafe)
    assert (fixed.left, f"acc_type = {accumulator}" in fixed.text) == ([], True)


@pytest.mark.parametrize("written", ["f80", "complex<f32>", '"two words"', "@symbol"])
def test_a_type_that_is_not_known_keeps_its_spelling(written):
    window = "kernel = array<i64: 1, 1>, stride = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>"
    type = "tensor<1x1x1x1xf32>"
    graph = old(f"""func.func @main(%x: {type}) -> {type} {{
  %c = const dense<1.0> : <1xf32>
  %y = tosa.avg_pool2d %x {{acc_type = {written}, {window}}} : ({type}) -> {type}
  return %y : {type}
}}""")
    fixed = fix(graph, "--spec 1.0")
    assert (len(fixed.fixes), f"acc_type = {written}," in fixed.text) == (1, True)


def test_a_variable_of_a_type_that_is_not_known_is_upgraded():
    graph = '"tosa.variable"() <{name = "v", type = tensor<2xi0>}> : () -> ()\n' + clamps(1)
    assert "type = i0," in fix(graph, "--spec 1.0").text


def test_what_llvm_20_already_writes_is_kept():
    (clamp,) = operators(fix(clamps(1, more=', nan_mode = "IGNORE", max_val = 9.0 : f32'), "--spec 1.0").text, "CLAMP")
    assert (clamp.attributes["nan_mode"], clamp.attributes["max_val"].value) == ("IGNORE", 6)


def test_bounds_keep_the_sign_of_a_quantised_type():
    graph = clamps(1, "!quant.uniform<u8:f32, 0.5>").replace("max_int = 6", "max_int = 200")
    fixed = fix(graph, "--spec 1.0 --profile dialect")
    assert (fixed.left, "max_val = 200 : ui8" in fixed.text) == ([], True)


def dense(batch, element="f32", weight="f32", result="f32"):
    one = "1.0" if element == "f32" else "1"
    return old(f"""func.func @main(%x: <{batch}x3x{element}>) -> <{batch}x2x{result}> {{
  %w = const dense<{one}> : <2x3x{weight}>
  %b = const dense<{one}> : <2x{result}>
  %y = tosa.fully_connected %x, %w, %b : (<{batch}x3x{element}>, <2x3x{weight}>, <2x{result}>) -> <{batch}x2x{result}>
  return %y : <{batch}x2x{result}>
}}""")


def test_an_upgrade_comes_before_pinning_and_leaves_the_weights_a_constant():
    result = tosa_verify.fix(dense("?").encode(), spec="1.0", input_shape={"0": (5, 3)})
    assert result.report.diagnostics == ()
    (convolution,) = operators(result.content, "CONV2D")
    assert [value.type.shape for value in convolution.operands[:2]] == [(5, 1, 1, 3), (2, 1, 1, 3)]
    assert len(operators(result.content, "RESHAPE")) == len(operators(result.content, "CONST_SHAPE")) == 2


def rescaled(value, source, result, shift=20):
    scale = f"multiplier = array<i32: 16384>, shift = array<i8: {shift}>, scale32 = false, per_channel = false"
    attributes = f"{scale}, input_zp = 0 : i32, output_zp = 0 : i32, double_round = false"
    return f"tosa.rescale {value} {{{attributes}}} : (tensor<{source}>) -> tensor<{result}>"


def test_an_accumulator_of_i48_is_rescaled_before_it_is_reshaped():
    graph = dense(2, "i16", "i8", "i48").replace("-> tensor<2x2xi48> {", "-> tensor<2x2xi16> {")
    ending = f"%z = {rescaled('%y', '2x2xi48', '2x2xi16')}\n  return %z : tensor<2x2xi16>"
    graph = graph.replace("return %y : tensor<2x2xi48>", ending)
    upgraded(graph)
    assert [each.rule for each in verify(graph, "--spec 1.0 --extension int16").diagnostics] == ["file/older-version"]


def test_tensorflows_convolution_of_16_bits_gets_the_accumulator_that_it_needs():
    graph = convolution(0).replace("2x1xi8", "2x1xi16").replace(", %b: tensor<1xi32>", "").replace("<1xi32>", "<1xi8>")
    text = upgraded(graph.replace("  %y", old("  %b = const dense<-3> : <1xi8>\n  %y"), 1))
    assert operators(text, "CONV2D")[0].attributes["acc_type"] == "i48"


@pytest.mark.parametrize(
    ("element", "initial"),
    [("i32", "[-2147483648, 305419896]"), ("i16", "[-2, 258]"), ("i32", "0"), ("i1", "[true, false]"), ("bf16", "1.5")],
)
def test_a_variable_of_a_type_that_was_dropped_keeps_its_values(element, initial):
    type = f"tensor<2x{element}>"
    upgraded(f"""tosa.variable @v = dense<{initial}> : {type}
func.func @main(%x: {type}) -> ({type}, {type}) {{
  %before = tosa.variable.read @v : {type}
  tosa.variable.write @v, %x : {type}
  %after = tosa.variable.read @v : {type}
  return %before, %after : {type}, {type}
}}""")


NESTED = old("""func.func @main(%c: <i1>, %x: <2xi32>, %seed: <i8>) -> <2xi32> {
  %limit = tosa.cast %seed : (<i8>) -> <i32>
  %zero = const dense<0> : <i32>
  %step = const dense<40> : <i32>
  %other = const dense<[7, 8]> : <2xi32>
  %y:2 = tosa.while_loop (%i = %zero, %sum = %x) : (<i32>, <2xi32>) -> (<i32>, <2xi32>) {
    %more = tosa.greater %limit, %i : (<i32>, <i32>) -> <i1>
    tosa.yield %more : <i1>
  } do {
  ^body(%j: <i32>, %total: <2xi32>):
    %chosen = tosa.cond_if %c -> (<2xi32>) {
      %more = tosa.add %total, %x : (<2xi32>, <2xi32>) -> <2xi32>
      tosa.yield %more : <2xi32>
    } else {
      tosa.yield %other : <2xi32>
    }
    %next = tosa.add %j, %step : (<i32>, <i32>) -> <i32>
    tosa.yield %next, %chosen : <i32>, <2xi32>
  }
  return %y#1 : <2xi32>
}""")
CONTROL_FLOW = "--spec 1.0 --extension controlflow"


def test_nested_control_flow_is_given_the_outer_values_that_it_reads():
    graph = NESTED
    assert rules_broken(graph, CONTROL_FLOW) == ["file/older-version"]
    text = upgraded(graph)
    (loop,) = operators(text, "WHILE_LOOP")
    assert [value.name for value in loop.operands[2:]] == ["%limit", "%c", "%x"]
    constants = [elements.expand(op.attributes["values"]) for op in loop.regions[1].operators if op.name == "CONST"]
    assert sorted(constants) == [(7, 8), (40,)]
    assert verify(check_upgrade.upgraded(graph.encode(), "1.0", "tosa"), CONTROL_FLOW).diagnostics == ()


def test_a_graph_of_1_0_that_reads_outer_values_is_isolated_too():
    graph = NESTED.replace("value =", "values =")
    assert set(rules_broken(graph, CONTROL_FLOW)) == {"graph/not-isolated"}
    assert fix(graph, CONTROL_FLOW).left == []
    assert not fix(graph, "--profile dialect").fixes


def test_each_module_of_a_file_is_upgraded_on_its_own():
    current = fix(clamps(1), "--spec 1.0").text
    fixed = fix(f"module @a {{\n{clamps(2)}}}\nmodule @b {{\n{current}}}\n", "--spec 1.0")
    assert (len(fixed.fixes), fixed.left, fixed.text.endswith(f"{current}}}\n")) == (1, [], True)


@pytest.mark.parametrize(("first", "shifts"), [("%x, %x, %s : (<4xf32>, <4xf32>, <1xi8>)", 0), ("%x, %x SHIFT", 2)])
def test_a_new_mul_has_a_shift_attribute_only_before_llvm_20(first, shifts):
    graph = old(f"""func.func @main(%x: <4xf32>) -> (<4xf32>, <4xf32>) {{
  %s = const dense<0> : <1xi8>
  %two = const dense<2.0> : <1xf32>
  %y = tosa.mul {first.replace("SHIFT", "{shift = 0 : i8} : (<4xf32>, <4xf32>)")} -> <4xf32>
  %z = tosa.pow %x, %two : (<4xf32>, <1xf32>) -> <4xf32>
  return %y, %z : <4xf32>, <4xf32>
}}""")
    fixed = fix(graph, unsafe=True)
    assert (fixed.operators.count("MUL"), fixed.text.count("shift")) == (2, shifts)


def test_a_value_that_the_upgrade_built_is_shown_by_its_type_alone():
    subjects = [each.location.subject for each in verify(dense(2, "i16", "i8", "i48"), "--spec 1.0").diagnostics]
    assert any(subject.startswith("CONV2D(tensor<") for subject in subjects), subjects


def test_a_reshape_may_write_its_open_size_as_int64_min():
    graph = old("""func.func @main(%x: <?x3xf32>) -> <?x3x1xf32> {
  %y = tosa.reshape %x {new_shape = array<i64: -9223372036854775808, 3, 1>} : (<?x3xf32>) -> <?x3x1xf32>
  return %y : <?x3x1xf32>
}
""")
    assert tosa_verify.verify(graph, profile="dialect").passed
    assert b"dense<[-1, 3, 1]>" in tosa_verify.fix(graph, profile="dialect", spec="1.0", emit="mlir").content
    assert b"dense<[2, 3, 1]>" in tosa_verify.fix(graph, input_shape="2x3", spec="1.0", emit="mlir").content


@pytest.mark.parametrize("options", [{"ignore": "file/older-version"}, {"select": "type/f64"}])
def test_no_fix_is_promised_where_the_upgrade_that_it_needs_is_ignored(options):
    graph = clamps(1, "f64")
    report = tosa_verify.verify(graph, spec="1.0", **options)
    assert (report.status, report.remedy, {found.fix for found in report.diagnostics}) == ("fail", None, {"none"})
    assert "must be upgraded first" in report.causes[0].lead.help
    assert "must be upgraded first" in tosa_verify.fix(graph, spec="1.0", unsafe=True, **options).report.fix_notes[0]


def test_strict_takes_a_graph_that_left_a_rule_of_its_older_version_undecided():
    stored = Path(__file__).parents[1] / "data" / "bytecode" / "llvm17.mlirbc"
    report = tosa_verify.verify(stored, spec="1.0", strict=True)
    assert "fully_connected/bias-length" in dict(report.undecided_rules)
    assert "file/older-version" in {each.rule for each in report.diagnostics}

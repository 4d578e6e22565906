"""--input-shape checks a dynamic graph at one size, and with --fix writes it at that size."""

import itertools
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tosa_verify
from tests.analysis.test_shapes import CALLS
from tests.fixes.support import fix, graph_of, mlir
from tosa_verify.errors import UsageError

MODEL = """func.func @main(%image: <{n}x{h}x{h}x3xf32>) -> <{n}x{flat}xf32> {{
  %p = tosa.max_pool2d %image {{kernel = array<i64: 2, 2>, stride = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>}}
    : (<{n}x{h}x{h}x3xf32>) -> <{n}x{o}x{o}x3xf32>
  %r = tosa.reduce_sum %p {{axis = 1 : i32}} : (<{n}x{o}x{o}x3xf32>) -> <{n}x1x{o}x3xf32>
  %s = shape [{first}, {second}]
  %y = tosa.reshape %r, %s : (<{n}x1x{o}x3xf32>, !tosa.shape<2>) -> <{n}x{flat}xf32>
  return %y : <{n}x{flat}xf32>
}}
"""


def static(n, h):
    return mlir(MODEL.format(n=n, h=h, o=h // 2, flat=h // 2 * 3, first=n, second=h // 2 * 3))


def dynamic(n):
    return mlir(MODEL.format(n="?", h="?", o="?", flat="?", first=n, second=-1))


def findings(report):
    return [(found.rule, found.message, found.location.line, found.location.graph_path) for found in report.diagnostics]


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.sampled_from([1, 2, 64, 4096]), st.integers(1, 300).map(lambda half: 2 * half))
def test_checking_at_a_size_gives_the_findings_of_the_static_graph(n, h):
    pinned, written = tosa_verify.verify(dynamic(n), input_shape=f"{n}x{h}x{h}x3"), tosa_verify.verify(static(n, h))
    assert (findings(pinned), pinned.undecided) == (findings(written), 0)


@pytest.mark.parametrize(
    ("shape", "rule", "words"),
    [("1x225x225x3", "max_pool2d/window-fits", "225"), ("64x2048x2048x3", "level/max-log2-size", "64x2048x2048x3")],
)
def test_a_fault_is_reported_with_the_size_that_causes_it(shape, rule, words):
    causes = tosa_verify.verify(dynamic(shape.partition("x")[0]), input_shape=shape).causes
    assert any(cause.lead.rule == rule and words in cause.lead.message for cause in causes)


@pytest.mark.parametrize(
    "given", ["0=2x8x8x3", "image=2x8x8x3", ["%image=2X8X8X3"], {0: (2, 8, 8, 3)}, {"image": "2x8x8x3"}]
)
def test_the_fix_is_safe_and_writes_the_static_graph(given):
    result = tosa_verify.fix(dynamic(2), input_shape=given)
    assert result.content.decode().replace("= tosa.const_shape", "") == static(2, 8).replace("= tosa.const_shape", "")
    assert (result.report.status, {each.kind for each in result.report.fixes}) == ("pass", {"safe"})
    assert "tensor<2x8x8x3xf32>" in result.report.fixes[0].signature


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ("x=1x8x8x3", "no input `x`"),
        ("1=1x8x8x3", "no input `1`"),
        ("1x8x8x4", "contradicts"),
        ("8x8x3", "contradicts"),
    ],
)
def test_a_wrong_name_or_size_is_an_error_that_lists_the_inputs(given, words):
    report = tosa_verify.verify(dynamic(1), input_shape=given)
    assert report.status == "unreadable"
    assert words in report.diagnostics[0].message
    assert "0 (%image: tensor<?x?x?x3xf32>)" in report.diagnostics[0].message


@pytest.mark.parametrize("given", ["1x0x3", "1x?x3", "x=1,2", "x=-1x3"])
def test_a_shape_that_is_no_shape_is_a_wrong_option(given):
    with pytest.raises(UsageError, match="must look like"):
        tosa_verify.verify(dynamic(1), input_shape=given)


def test_the_flag_that_the_finding_gives_can_be_pasted(cli):
    Path("m.mlir").write_text(dynamic(1))
    help = tosa_verify.verify("m.mlir").causes[0].lead.help
    flag = help.partition("as in ")[2].partition(";")[0].split()
    assert cli("m.mlir", *flag).code == 0
    assert Path("m.mlir").read_text() == dynamic(1)


def test_the_configuration_pins_by_path(cli):
    Path("m.mlir").write_text(dynamic(1))
    Path("tosa-verify.toml").write_text('[[overrides]]\npaths = ["m.mlir"]\ninput-shape = {image = [1, 8, 8, 3]}\n')
    assert cli("m.mlir").code == 0


@pytest.mark.parametrize("size", [2, 5])
def test_static_inputs_need_no_flag_even_where_one_function_is_called_at_two_sizes(size):
    fixed = fix(mlir(CALLS.replace("SIZE", str(size))))
    assert (fixed.left, "?" in fixed.text, "tensor.cast" in fixed.text) == ([], False, False)
    assert [value.type.shape for value in graph_of(fixed.data).functions[0].outputs] == [(4,), (2 * size,)]


SHAPES = mlir("""module attributes {tosa.fbs_version = "1.1.0"} {
func.func @main(%x: <?x4xf32>) -> <?xf32> {
  %zero = arith.constant 0 : index
  %unused = tensor.dim %x, %zero : <?x4xf32>
  %n = tosa.dim %x {axis = 0 : i32} : (<?x4xf32>) -> !tosa.shape<1>
  %k = shape [4]
  %s = tosa.mul_shape %n, %k : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<1>
  %twelve = shape [12]
  tosa.assert_equal_shape %s, %twelve {allow_broadcast = false} : (!tosa.shape<1>, !tosa.shape<1>) -> ()
  %y = tosa.reshape %x, %s : (<?x4xf32>, !tosa.shape<1>) -> <?xf32>
  return %y : <?xf32>
}}""")


@pytest.mark.parametrize("emit", [None, "tosa", "json"])
def test_shape_arithmetic_is_folded_and_the_file_becomes_one_of_1_0(emit):
    result = tosa_verify.fix(SHAPES, input_shape="3x4", spec="1.0", emit=emit)
    graph = graph_of(result.content)
    assert [operator.name for operator in graph.functions[0].operators] == ["CONST_SHAPE", "RESHAPE"]
    assert (graph.version, result.report.diagnostics) == ("1.0", ())


def test_an_assertion_that_fails_at_the_size_is_not_folded_away():
    report = tosa_verify.fix(SHAPES, input_shape="2x4", extensions="shape").report
    assert [found.rule for found in report.diagnostics] == ["assert_equal_shape/shapes-equal"]


def test_a_broken_operator_is_not_given_half_a_shape():
    fixed = fix(
        mlir("""func.func @main(%x: <1x3x1x1xi8>) {
  %scale = shape [1, 3, 1, 1]
  %offset = shape [6, 1]
  %border = shape [-15, 0]
  %y = tosa.resize %x, %scale, %offset, %border {mode = NEAREST_NEIGHBOR}
    : (<1x3x1x1xi8>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<*xi8>
  return
}""")
    )
    assert (fixed.fixes, "resize/scale-fits" in fixed.left) == ((), True)


def absolute(name, shape):
    body = f"%y = tosa.abs %x : (<{shape}xf32>) -> <{shape}xf32>\nreturn %y : <{shape}xf32>"
    return mlir(f"module @{name} {{\nfunc.func @main(%x: <{shape}xf32>) -> <{shape}xf32> {{\n{body}\n}}\n}}\n")


@pytest.mark.parametrize(
    ("second", "shapes", "statuses"),
    [
        ("1x2", ["0=1x4"], ["pass", "pass"]),
        ("?x2", ["1x4", "3x2"], ["pass", "pass"]),
        ("?x4", ["x=1x4"], ["pass", "pass"]),
        ("?x4", ["decoder/x=1x4"], ["fail", "pass"]),
        ("?x2", ["decoder/0=1x4"], []),
    ],
)
def test_a_shape_is_for_each_module_that_it_fits_or_for_the_one_named(second, shapes, statuses):
    report = tosa_verify.verify(absolute("encoder", "?x4") + absolute("decoder", second), input_shape=shapes)
    assert [member.status for member in report.members] == statuses


def test_the_sizes_suggested_are_those_of_the_arrays():
    report = tosa_verify.verify(absolute("model", "?x2"), inputs=[[[1.0, 2.0]] * 3])
    assert report.remedy.flags == ("--input-shape", "0=3x2")


def test_arrays_that_contradict_the_shape_are_no_fault_of_a_fix():
    result = tosa_verify.fix(absolute("model", "?x2"), inputs=[[[1.0, 2.0]] * 3], input_shape="1x2")
    assert (result.report.status, result.content) == ("unreadable", None)
    assert "the arrays do not fit" in result.report.diagnostics[0].message


def test_the_flags_that_several_modules_ask_for_work_together():
    graph = absolute("encoder", "?x3") + absolute("decoder", "?x?")
    helps = [cause.lead.help for cause in tosa_verify.verify(graph).causes]
    shapes = [help.partition("--input-shape ")[2].partition(";")[0] for help in helps]
    assert shapes == ["encoder/0=1x3", "decoder/0=1x224"]
    assert tosa_verify.verify(graph, input_shape=shapes).passed


def test_a_type_that_another_dialects_operator_repeats_is_kept():
    graph = mlir("""func.func @main(%x: <4xf32>) -> <?xf32> {
  %a = tosa.abs %x : (<4xf32>) -> <?xf32>
  %b = tosa.exp %a : (<?xf32>) -> <?xf32>
  %y = math.tan %b : <?xf32>
  return %y : <?xf32>
}
""")
    fixed = fix(graph)
    assert mlir("tosa.exp %a : (<4xf32>) -> <?xf32>") in fixed.text
    assert any("math.tan may need its result to have its operand's type" in note for note in fixed.notes)


def open_pool(kernel, stride, before, after):
    window = f"kernel = array<i64: {kernel}, 1>, stride = array<i64: {stride}, 1>"
    window += f", pad = array<i64: {before}, {after}, 0, 0>"
    return mlir(f"""func.func @main(%x: <1x?x1x1xf32>) -> <1x?x1x1xf32> {{
  %y = tosa.max_pool2d %x {{{window}}} : (<1x?x1x1xf32>) -> <1x?x1x1xf32>
  return %y : <1x?x1x1xf32>
}}""").encode()


def test_a_pool_that_may_round_up_keeps_its_open_size_unless_unsafe_fixes_are_allowed():
    safe, unsafe = (
        tosa_verify.fix(open_pool(2, 2, 0, 0), input_shape="1x3x1x1", unsafe=each) for each in (False, True)
    )
    assert (safe.report.status, b"-> tensor<1x?x1x1xf32>" in safe.content) == ("fail", True)
    assert (unsafe.report.status, b"-> tensor<1x1x1x1xf32> {" in unsafe.content) == ("pass", True)
    assert ["ceil_mode" in each.message for each in unsafe.report.fixes if each.kind == "unsafe"] == [True]


def test_a_pools_size_is_inferred_only_where_rounding_up_and_down_agree():
    for size, kernel, stride, before, after in itertools.product((4, 5, 6), (1, 2, 3), (2, 3), (0, 1), (0, 1)):
        if max(before, after) < kernel:
            slack = size + before + after - kernel
            # With ceil_mode, a last window counts only if it starts before the input's end.
            windows = [start for start in range(0, slack + stride, stride) if start < size + before]
            fixed = tosa_verify.fix(open_pool(kernel, stride, before, after), input_shape=f"1x{size}x1x1")
            assert fixed.report.passed == (len(windows) == slack // stride + 1)


def test_a_batch_that_a_fix_has_yet_to_broadcast_is_not_inferred_from_the_next_operator():
    types = "(<?x2x2xf32>, <1x2x2xf32>, <1xf32>, <1xf32>) -> <?x2x2xf32>"
    graph = mlir(f"""func.func @main(%x: <?x2x2xf32>) -> <?x2x2xf32> {{
  %w = const dense<1.0> : <1x2x2xf32>
  %z = const dense<0.0> : <1xf32>
  %a = tosa.matmul %x, %w, %z, %z : {types}
  %b = tosa.matmul %a, %w, %z, %z : {types}
  return %b : <?x2x2xf32>
}}""")
    fixed = fix(graph, "--input-shape 3x2x2")
    assert (fixed.left, "-> tensor<3x2x2xf32> {" in fixed.text) == ([], True)

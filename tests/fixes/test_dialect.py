"""What a compiler leaves behind on its way to TOSA: -1, other dialects' constants and quantised types."""

import numpy as np
import pytest

from tests.fixes.support import constant_cast, fix, graph_of, mlir
from tests.interpreter.support import run
from tests.support import verify
from tosa_verify.graph import elements

RESHAPES = mlir("""func.func @main(%a: <12xf32>, %b: <8xf32>, %c: <?xf32>) -> (<3x4xf32>, <2x4xf32>, <?x4xf32>) {
  %s = shape [-1, 4]
  %x = tosa.reshape %a, %s : (<12xf32>, !tosa.shape<2>) -> <3x4xf32>
  %y = tosa.reshape %b, %s : (<8xf32>, !tosa.shape<2>) -> <2x4xf32>
  %z = tosa.reshape %c, %s : (<?xf32>, !tosa.shape<2>) -> <?x4xf32>
  return %x, %y, %z : <3x4xf32>, <2x4xf32>, <?x4xf32>
}""")


def constants(text):
    operators = graph_of(text).functions[0].operators
    return {op.results[0]: op.attributes["values"] for op in operators if "values" in op.attributes}


def test_each_reshape_gets_its_own_size_for_a_shared_minus_one():
    fixed = fix(RESHAPES)
    operators = graph_of(fixed.text).functions[0].operators
    shapes = {op.results[0]: elements.expand(op.attributes["values"]) for op in operators if not op.operands}
    assert [shapes[op.operands[1]] for op in operators if op.operands] == [(3, 4), (2, 4), (-1, 4)]
    assert fixed.notes[1:] == ("no fix at line 5: the size that -1 stands for is dynamic",)


def test_minus_one_stays_where_the_target_has_it():
    assert not fix(RESHAPES, "--profile dialect").fixes


@pytest.mark.parametrize(
    "statement",
    [
        "arith.constant dense<[1, 2]> : <2xi32>",
        '"arith.constant"() <{value = dense<[1, 2]> : <2xi32>}> : () -> <2xi32>',
    ],
)
def test_arith_constant_becomes_tosa_const(statement):
    fixed = fix(mlir(f'func.func @main() -> <2xi32> {{\n  %c = {statement} loc("a")\n  return %c : <2xi32>\n}}'))
    assert "values = dense<[1, 2]> : tensor<2xi32>}" in fixed.text
    assert ') -> tensor<2xi32> loc("a")\n' in fixed.text
    assert (fixed.operators, fixed.left) == (["CONST"], [])


def qcast(literal, quantized):
    return mlir(f"""!q = !quant.uniform<{quantized}>
func.func @main() -> <2x2x!q> {{
  %c = const {literal} : <2x2xf32>
  %y = quant.qcast %c : <2x2xf32> to <2x2x!q>
  return %y : <2x2x!q>
}}""")


@pytest.mark.parametrize(
    ("literal", "quantized", "form", "expected"),
    [
        ("dense<1.0>", "i8:f32, 0.5:-3", "Splat", (-1, -1, -1, -1)),
        ("dense<[[0.5, -0.5], [1000.3, 0xFF800000]]>", "i8<-127:127>:f32, 0.5", "Listed", (1, -1, 127, -127)),
        ("dense<[[1.0, 1.0], [2.0, 2.0]]>", "i8:f32:1, {0.5, 0.25:1}", "Listed", (2, 5, 4, 9)),
        ("dense<1.0>", "i8:f32:0, {0.5, 0.25}", "Packed", (2, 2, 4, 4)),
        ("sparse<[[1, 0], [0, 1]], 1.0>", "i8:f32:0, {0.5, 0.25}", "Packed", (0, 2, 4, 0)),
        ("sparse<[[1, 0]], [1.0]>", "i16:f32, 0.5:7", "Packed", (7, 7, 9, 7)),
    ],
)
@pytest.mark.parametrize("flags", ["", "--profile dialect"])
def test_qcast_of_a_constant_is_folded(literal, quantized, form, expected, flags):
    fixed = fix(qcast(literal, quantized), flags)
    ((value, constant),) = constants(fixed.text).items()
    assert (type(constant).__name__, elements.expand(constant), fixed.left) == (form, expected, [])
    assert bool(value.type.quantization) == bool(flags)


@pytest.mark.parametrize(
    ("literal", "scale", "expected"),
    [("dense<[[0.7, -0.7], [1.5, 2.9]]>", "1.0", (1, -1, 2, 3)), ("dense<0.7>", "0.1", (7, 7, 7, 7))],
)
def test_a_qcast_that_rounds_is_an_unsafe_fix_and_says_how_it_rounds(literal, scale, expected):
    graph = qcast(literal, f"i8:f32, {scale}")
    assert "quant.qcast" in fix(graph).text
    fixed = fix(graph, unsafe=True)
    assert [elements.expand(constant) for constant in constants(fixed.text).values()] == [expected]
    assert [each.kind for each in fixed.fixes if "halves away from zero" in each.message] == ["unsafe"]


def test_quantised_types_stay_where_an_operator_that_moves_data_changes_them():
    graph = mlir("""func.func @main(%x: <2x!quant.uniform<i8:f32, 0.5>>) -> <2x!quant.uniform<i8:f32, 0.25>> {
  %y = tosa.identity %x : (<2x!quant.uniform<i8:f32, 0.5>>) -> <2x!quant.uniform<i8:f32, 0.25>>
  return %y : <2x!quant.uniform<i8:f32, 0.25>>
}""")
    fixed = fix(graph, unsafe=True)
    assert (fixed.text, "type/quantization-changes" in fixed.left) == (graph, True)


@pytest.mark.parametrize("element", ["index", "i24"])
def test_an_arith_constant_that_tosa_has_no_type_for_stays(element):
    graph = mlir(f"""func.func @main(%x: <2xf32>) -> <2x1xf32> {{
  %s = arith.constant dense<[2, 1]> : <2x{element}>
  %r = "other.reshape"(%x, %s) : (<2xf32>, <2x{element}>) -> <2x1xf32>
  return %r : <2x1xf32>
}}""")
    assert fix(graph, unsafe=True).text == graph


def test_the_check_and_the_fix_count_the_same_values_as_infinite():
    graph = constant_cast("dense<1.0e300>", "1000xf64", "1000xf32")
    assert verify(graph).causes[0].notes == ("in f32 its constants would have 1000 values become infinite",)
    assert fix(graph).fixes[0].became_infinite == 1000


@pytest.mark.parametrize(("flags", "element"), [("", "i8"), ("--profile dialect", "ui8")])
def test_unsigned_storage_is_written_as_mlir_wants_it(flags, element):
    fixed = fix(qcast("dense<100.0>", "u8:f32, 1.0:100"), flags, unsafe=True)
    assert (f"dense<200> : tensor<2x2x{element}>" in fixed.text, fixed.left) == (True, [])


def test_a_constant_in_another_versions_spelling_is_left_alone():
    assert not fix(qcast("dense<1.0>", "i8:f32, 0.5"), "--spec 0.80").fixes


@pytest.mark.parametrize("literal", ["dense_resource<__elided__>", "dense<0x7FC00000>"])
def test_qcast_is_not_guessed_at(literal):
    fixed = fix(qcast(literal, "i8:f32, 0.5"))
    assert (fixed.fixes, len(fixed.notes)) == ((), 2)


def matmul(zero_point):
    return mlir(f"""!q = !quant.uniform<i8:f32, 0.5:-3>
func.func @main(%a: <1x2x2x!q>) -> <1x2x2xi32> {{
  %z = const dense<{zero_point}> : <1xi8>
  %y = tosa.matmul %a, %a, %z, %z : (<1x2x2x!q>, <1x2x2x!q>, <1xi8>, <1xi8>) -> <1x2x2xi32>
  return %y : <1x2x2xi32>
}}""")


def test_a_quantised_type_becomes_its_storage_type():
    fixed = fix(matmul(-3))
    argument = "%a: tensor<1x2x2xi8>"
    kept = f"{argument} {{tosa.quantization = {{storage = i8, scales = [0.5], zero_points = [-3]}}}}"
    assert (fixed.text, fixed.left) == (matmul(-3).replace("x!q>", "xi8>").replace(argument, kept), [])
    assert fixed.fixes[0].signature.startswith("main: (tensor<1x2x2x!quant<i8>>) ->")
    assert not fix(matmul(-3), "--profile dialect").fixes


OLD_MATMUL = mlir("""!q = !quant.uniform<i8:f32, 0.5:-3>
func.func @main(%a: <1x2x2x!q>) -> <1x2x2xi32> {
  %y = tosa.matmul %a, %a ZERO_POINTS : (<1x2x2x!q>, <1x2x2x!q>) -> <1x2x2xi32>
  return %y : <1x2x2xi32>
}""")


def test_a_zero_point_that_only_the_type_has_blocks_the_fix():
    explicit = "{quantization_info = #tosa.matmul_quant<a_zp = -3, b_zp = -3>}"
    assert fix(OLD_MATMUL.replace("ZERO_POINTS", explicit)).left == []
    for graph in (matmul(0), OLD_MATMUL.replace("ZERO_POINTS", "")):
        fixed = fix(graph)
        assert not fixed.fixes
        assert "only the type gives MATMUL the zero point" in fixed.notes[0]


@pytest.mark.parametrize(("op", "is_fixed"), [("identity %a", True), ("bitwise_not %a", False)])
def test_unsigned_storage_becomes_signless_only_where_no_sign_is_lost(op, is_fixed):
    graph = mlir(f"""!q = !quant.uniform<u8:f32, 0.5:128>
func.func @main() -> <2x!q> {{
  %a = "tosa.const"() <{{values = dense<[200, 1]> : <2xui8>}}> : () -> <2x!q>
  %y = tosa.{op} : (<2x!q>) -> <2x!q>
  return %y : <2x!q>
}}""")
    assert not fix(graph).fixes
    stripped = graph.replace("x!q>", "xi8>").replace("xui8", "xi8")
    result = "(tensor<2xi8> {tosa.quantization = {storage = ui8, scales = [0.5], zero_points = [128]}}) {"
    assert fix(graph, unsafe=True).text == (stripped.replace("tensor<2xi8> {", result) if is_fixed else graph)


def rescale(source="i8", zero_point="i8", mode="SINGLE_ROUND", shifts=(30, 30), is_unsigned="false", before=""):
    flags = f"input_unsigned = {is_unsigned}, output_unsigned = false, rounding_mode = {mode}"
    return mlir(f"""func.func @main({"" if before else f"%x: <2x{source}>"}) -> <2xi8> {{
  {before}
  %m = const dense<1073741824> : <2xi32>
  %s = const dense<{list(shifts)}> : <2xi8>
  %in_zp = const dense<{200 if zero_point == "ui8" else 0}> : <1x{zero_point}>
  %out_zp = const dense<0> : <1xi8>
  %y = tosa.rescale %x, %m, %s, %in_zp, %out_zp {{scale32 = true, per_channel = true, {flags}}}
    : (<2x{source}>, <2xi32>, <2xi8>, <1x{zero_point}>, <1xi8>) -> <2xi8>
  return %y : <2xi8>
}}""")


def test_an_unsigned_input_becomes_signless_only_as_an_unsafe_fix():
    graph = rescale("ui8", "ui8", is_unsigned="true")
    assert not fix(graph).fixes
    fixed = fix(graph, unsafe=True)
    assert (fixed.left, "ui8" in fixed.text) == ([], False)
    assert run(fixed.text, np.array([-1, 100], np.int8)).outputs[0].tolist() == [55, -100]


def test_an_unsigned_constant_becomes_signless_safely_through_what_only_moves_it():
    before = "%c = const dense<[100, 255]> : <2xui8>\n  %x = tosa.reverse %c {axis = 0 : i32} : (<2xui8>) -> <2xui8>"
    fixed = fix(rescale("ui8", "ui8", is_unsigned="true", before=before))
    assert (fixed.left, run(fixed.text).outputs[0].tolist()) == ([], [55, -100])


@pytest.mark.parametrize("types", [("ui8", "i8"), ("i8", "ui8")])
def test_an_unsigned_type_stays_where_rescale_is_not_told_the_sign(types):
    fixed = fix(rescale(*types), unsafe=True)
    assert (fixed.fixes, "only the type tells RESCALE" in fixed.notes[0]) == ((), True)


@pytest.mark.parametrize(
    ("mode", "shifts", "kind"),
    [("DOUBLE_ROUND", (30, 31), "safe"), ("DOUBLE_ROUND", (31, 32), "unsafe"), ("INEXACT_ROUND", (31, 40), "safe")],
)
def test_rounding_that_the_target_lacks_becomes_single_rounding(mode, shifts, kind):
    graph = rescale(mode=mode, shifts=shifts)
    fixed = fix(graph, unsafe=True)
    assert ("SINGLE_ROUND" in fixed.text, [each.kind for each in fixed.fixes], fixed.left) == (True, [kind], [])
    assert not fix(graph, "--extension doubleround --extension inexactround", unsafe=True).fixes


def quantized(text):
    return mlir(text.replace("Q8", "!quant.uniform<i8:f32, 0.5>").replace("Q32", "!quant.uniform<i32:f32, 0.25>"))


def test_no_fix_mixes_quantised_and_plain_tensors():
    graph = quantized("""func.func @main(%x: <4xQ32>) -> <4xQ32> {
  %y = tosa.clamp %x {min_val = -3 : i32, max_val = 5 : i32} : (<4xQ32>) -> <4xQ32>
  return %y : <4xQ32>
}
""")
    assert "both quantised and plain" in fix(graph, "--profile dialect").notes[0]
    assert fix(graph).operators == ["CONST", "MAXIMUM", "CONST", "MINIMUM"]


def test_an_operator_that_is_built_again_keeps_its_quantised_result():
    graph = quantized("""func.func @main(%a: <2x3x4xQ8>, %b: <1x4x5xQ8>) -> <2x3x5xQ32> {
  %zero = const dense<0> : <1xi8>
  %y = tosa.matmul %a, %b, %zero, %zero : (<2x3x4xQ8>, <1x4x5xQ8>, <1xi8>, <1xi8>) -> <2x3x5xQ32>
  return %y : <2x3x5xQ32>
}
""")
    assert "-> tensor<1x6x5x!quant.uniform<i32:f32, " in fix(graph, "--profile dialect").text


@pytest.mark.parametrize(("element", "number", "scale"), [("f16", 1.125, 0.009), ("bf16", 2.375, 0.019)])
def test_a_qcast_is_exact_only_if_it_is_so_in_its_own_type(element, number, scale):
    # Each is 125 steps, and just under that in its own precision.
    type = f"<1x!quant.uniform<i8:{element}, {scale}>>"
    graph = mlir(f"""func.func @main() -> {type} {{
  %c = const dense<{number}> : <1x{element}>
  %y = quant.qcast %c : <1x{element}> to {type}
  return %y : {type}
}}
""")
    assert [each.kind for each in fix(graph, "--profile dialect", unsafe=True).fixes] == ["unsafe"]


def test_a_constant_is_folded_before_a_region_would_take_it_as_an_input():
    graph = mlir("""func.func @main(%c: <i1>, %x: <2xi8>) -> <2xi8> {
  %k = const dense<1> : <i8>
  %s = shape [1]
  %z = tosa.reshape %k, %s : (<i8>, !tosa.shape<1>) -> <1xi8>
  %r = "tosa.cond_if"(%c) ({
    %y = tosa.negate %x, %z, %z : (<2xi8>, <1xi8>, <1xi8>) -> <2xi8>
    tosa.yield %y : <2xi8>
  }, {
    tosa.yield %x : <2xi8>
  }) : (<i1>) -> <2xi8>
  return %r : <2xi8>
}
""")
    assert fix(graph, "--extension controlflow").left == []

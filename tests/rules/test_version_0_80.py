"""TOSA 0.80 as LLVM 17 to 20 write it: its spellings, where its rules differ from 1.0's, and how it is recognised."""

import pytest

from tests.support import rules_broken, selection, verify
from tosa_verify.errors import UsageError
from tosa_verify.examples import operator_example

OLD = "--spec 0.80"


def function(parameters, *lines):
    return "\n".join([f"func.func @main({parameters}) {{", *lines, "return", "}"])


def constant(name, literal, type, attribute="value"):
    return f'{name} = "tosa.const"() <{{{attribute} = dense<{literal}> : tensor<{type}>}}> : () -> tensor<{type}>'


def one(operator, inputs, output, attributes=""):
    """A graph of one operator, whose inputs are the graph's."""
    names, types = [f"%x{number}" for number in range(len(inputs))], [f"tensor<{type}>" for type in inputs]
    parameters = ", ".join(f"{name}: {type}" for name, type in zip(names, types, strict=True))
    call = f'"tosa.{operator}"({", ".join(names)}) {{{attributes}}}'
    return function(parameters, f"%y = {call} : ({', '.join(types)}) -> tensor<{output}>")


def transpose(perms="i64", element="f32", *more):
    types = f"(tensor<2x3x{element}>, tensor<2x{perms}>) -> tensor<3x2x{element}>"
    lines = constant("%p", "[1, 0]", f"2x{perms}"), f"%y = tosa.transpose %x, %p : {types}"
    return function(f"%x: tensor<2x3x{element}>", *lines, *more)


def rescale(source, result, input_zp=0, output_zp=0, more=""):
    scale = "multiplier = array<i32: 1073741824>, shift = array<i8: 30>, scale32 = true"
    zero_points = f"input_zp = {input_zp} : i32, output_zp = {output_zp} : i32"
    attributes = f"{scale}, {zero_points}, double_round = false, per_channel = false{more}"
    return one("rescale", [f"4x{source}"], f"4x{result}", attributes)


def reshape(source, sizes, result):
    return one("reshape", [source], result, f"new_shape = array<i64{': ' + sizes if sizes else ''}>")


def clamp(element, integers):
    bounds = f"min_int = {integers[0]} : i64, max_int = {integers[1]} : i64"
    return one(
        "clamp", [f"4x{element}"], f"4x{element}", f"{bounds}, min_fp = 0.0 : f32, max_fp = 3.40282347E+38 : f32"
    )


UNSIGNED_BYTES = "!quant.uniform<u8:f32, 0.5:200>"
NEGATE_AT_200 = "quantization_info = #tosa.unary_quant<input_zp = 200, output_zp = 200>"

VALID = {
    "an axis of i64": one("reduce_prod", ["2x3xf32"], "2x1xf32", "axis = 1 : i64"),
    "a shift of i32": one("mul", ["4xf32", "4xf32"], "4xf32", "shift = 0 : i32"),
    "div": one("div", ["4xi32", "4xi32"], "4xi32"),
    "perms of i64": transpose("i64"),
    "perms of i32": transpose("i32"),
    "padding of i64 and no pad_const": function(
        "%x: tensor<2xf32>",
        constant("%p", "[[1, 2]]", "1x2xi64"),
        "%y = tosa.pad %x, %p : (tensor<2xf32>, tensor<1x2xi64>) -> tensor<5xf32>",
    ),
    "a ReLU of f16 with f32 bounds": clamp("f16", (0, 2147483647)),
    "a ReLU of i8 with the bound of i32": clamp("i8", (0, 2147483647)),
    "integer bounds that do not count": clamp("f32", (1, 0)),
    "a scalar reshaped for broadcasting": reshape("f32", "1, 1", "1x1xf32"),
    "a reshape to a scalar": reshape("1xf32", "", "f32"),
    "an unsigned input": rescale("ui8", "i8", input_zp=128),
    "an unsigned output": rescale("i16", "ui16", output_zp=32768),
    "both sides unsigned": rescale("ui8", "ui8", 255, 3),
    "input_unsigned written out": rescale("i8", "i8", input_zp=200, more=", input_unsigned = true"),
    "bf16 with no extension": one("matmul", ["1x2x3xbf16", "1x3x4xbf16"], "1x2x4xf32"),
    "i48 with no extension": one("fully_connected", ["2x3xi16", "4x3xi8", "4xi48"], "2x4xi48"),
}

BROKEN = {
    "perms of i16": (transpose("i16"), "type/operand"),
    "data of i64": (transpose("i64", "i64"), "type/i64"),
    "perms that are data too": (
        transpose("i64", "f32", "%z = tosa.cast %p : (tensor<2xi64>) -> tensor<2xi32>"),
        "type/i64",
    ),
    "perms that are an input": (one("transpose", ["2x3xf32", "2xi32"], "3x2xf32"), "operator/not-constant"),
    "an i64 constant by itself": (function("", constant("%c", 1, "2xi64")), "type/i64"),
    "arithmetic on ui8": (clamp("ui8", (0, 6)), "type/unsigned"),
    "ui32": (rescale("ui32", "i8"), "type/unsigned"),
    "an unsigned zero point below 0": (rescale("ui8", "i8", input_zp=-1), "rescale/zero-point-range"),
    "i32 to ui16": (rescale("i32", "ui16"), "rescale/unsigned-width"),
    "an unsigned zero point on i8": (one("negate", ["4xi8"], "4xi8", NEGATE_AT_200), "negate/zero-point-range"),
    "a bf16 result of bf16 weights": (
        one("fully_connected", ["2x3xbf16", "4x3xbf16", "4xbf16"], "2x4xbf16"),
        "type/unsupported",
    ),
    "a -1 in a reshape": (reshape("2x6xf32", "-1, 4", "3x4xf32"), "reshape/placeholder"),
    "a -1 in a static slice": (
        one("slice", ["4xf32"], "3xf32", "start = array<i64: 1>, size = array<i64: -1>"),
        "slice/size-positive",
    ),
    "apply_scale": (one("apply_scale", ["4xi32", "4xi32", "4xi8"], "4xi32", "double_round = true"), "operator/unknown"),
    "sin": (one("sin", ["4xf32"], "4xf32"), "operator/needs-version"),
    "fp8": (one("identity", ["4xf8E5M2"], "4xf8E5M2"), "type/needs-version"),
    "nan_mode": (one("maximum", ["4xf32", "4xf32"], "4xf32", 'nan_mode = "SKIP"'), "attribute/invalid"),
}


@pytest.mark.parametrize("graph", VALID.values(), ids=VALID)
def test_a_valid_graph_is_recognised_and_passes(graph):
    report = verify(graph)
    assert (report.spec, report.diagnostics, report.undecided_rules) == ("0.80", (), ())


@pytest.mark.parametrize(("graph", "rule"), BROKEN.values(), ids=BROKEN)
def test_a_broken_graph_breaks_one_rule(graph, rule):
    assert set(rules_broken(graph, OLD)) == {rule}


def test_perms_of_i64_hide_no_other_fault_and_add_none():
    assert set(rules_broken(transpose("i64", "f32"), "--profile base")) == {"type/needs-profile"}
    assert set(rules_broken(transpose("i64", "f64"))) == {"type/f64"}
    assert rules_broken(transpose().replace("[1, 0]", "[1, 1]")) == ["transpose/perms-distinct"]


def test_a_negative_base_is_defined():
    types = "(tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>"
    graph = function("", constant("%c", "-2.0", "4xf32"), f"%y = tosa.pow %c, %c : {types}")
    assert rules_broken(graph) == []
    assert rules_broken(graph.replace("value", "values")) == ["pow/negative-base"]


def test_only_training_takes_a_table_that_is_not_constant():
    graph = one("table", ["4xi8", "256xi8"], "4xi8")
    assert rules_broken(graph, OLD) == ["operator/not-constant"]
    assert rules_broken(graph, "--profile training") == rules_broken(graph, f"{OLD} --profile dialect") == []


def test_a_list_of_tensors_has_no_limit():
    assert rules_broken(one("concat", ["1xf32"] * 300, "300xf32", "axis = 0 : i32"), OLD) == []


@pytest.mark.parametrize(
    ("type", "fits"), [("2147483647x2xi8", True), ("65536x65536xi8", False), ("2147483648xi8", False)]
)
def test_a_tensor_is_under_4_gib_and_each_dimension_under_half_that(type, fits):
    assert set(rules_broken(one("identity", [type], type), OLD)) == (set() if fits else {"level/max-log2-size"})


@pytest.mark.parametrize(
    "graph",
    [
        reshape("?x6xf32", "-1, 2, 3", "?x2x3xf32"),
        one("slice", ["?x4xf32"], "?x2xf32", "start = array<i64: 0, 1>, size = array<i64: -1, 2>"),
        one("negate", [f"4x{UNSIGNED_BYTES}"], f"4x{UNSIGNED_BYTES}", NEGATE_AT_200),
        rescale(UNSIGNED_BYTES, "!quant.uniform<i8:f32, 0.5:72>", 200, 72),
        one("transpose", ["2x3xf32", "2xi32"], "?x?xf32"),
    ],
)
def test_dialect_admits_what_is_not_yet_deployable(graph):
    assert verify(graph).status == "fail"
    report = verify(graph, "--profile dialect")
    assert (report.spec, report.diagnostics) == ("0.80", ())


def test_plus_f64_reaches_const_and_cast_alone():
    chain = function("", constant("%c", 0.5, "4xf64"), "%y = tosa.cast %c : (tensor<4xf64>) -> tensor<4xf32>")
    assert set(rules_broken(chain)) == {"type/f64"}
    assert rules_broken(chain, "--extension plus-f64") == []
    absolute = chain.replace("cast", "abs").replace("f32", "f64")
    assert [found.op for found in verify(absolute, "--extension plus-f64").diagnostics] == ["ABS"]


@pytest.mark.parametrize(
    ("profile", "has_floats"), [("bi", False), ("mi", True), ("mt", True), ("TOSA-0.80+BI", False)]
)
def test_only_base_lacks_floats(profile, has_floats):
    assert rules_broken(reshape("4xi16", "2, 2", "2x2xi16"), f"--profile {profile}") == []
    found = verify(reshape("4xf16", "2, 2", "2x2xf16"), f"--profile {profile}").diagnostics
    assert ["--profile main" in diagnostic.help for diagnostic in found] == ([] if has_floats else [True])


@pytest.mark.parametrize("profile", ["pro-int", "pro-fp"])
def test_a_profile_of_1_x_names_those_of_0_80(profile):
    report = verify(transpose(), f"--profile {profile}")
    assert report.status == "unreadable"
    assert "base" in report.diagnostics[0].message and "main" in report.diagnostics[0].message


def test_training_means_0_80_unless_the_graph_says_otherwise():
    unmarked = one("abs", ["4xf32"], "4xf32")
    assert (verify(unmarked).spec, verify(unmarked, "--profile training").spec) == ("1.0", "0.80")
    newer = verify(function("", constant("%c", 1, "2xi32", "values")), "--profile training")
    assert (newer.status, "no training profile" in newer.diagnostics[0].message) == ("unreadable", True)
    with pytest.raises(UsageError, match="no training profile"):
        selection("--profile training --spec 1.1")


@pytest.mark.parametrize(
    "graph",
    [
        transpose("i32").replace("value", "values"),
        function("", constant("%a", 1, "2xi32"), constant("%b", 1, "2xi32", "values")),
        one("mul", ["4xf32", "4xf32"], "4xf32"),
    ],
)
def test_a_broken_graph_of_1_0_is_not_taken_for_0_80(graph):
    report = verify(graph)
    assert (report.spec, report.status) == ("1.0", "fail")


@pytest.mark.parametrize(("version", "other"), [("0.80", "1.0"), ("1.0", "0.80")])
def test_an_operator_that_the_other_version_cannot_read_is_a_mark(version, other):
    unreadable = {"attribute/missing", "operator/input-count", "file/older-version"}
    graphs = [operator_example(rule).graph for rule in selection().target(version).operator_rules()]
    telling = [graph for graph in graphs if unreadable.intersection(rules_broken(graph, f"--spec {other}"))]
    assert len(telling) > 15
    assert [graph for graph in telling if verify(graph).spec != version] == []

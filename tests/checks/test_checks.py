"""How checks behave together: what a failure silences, what stays undecided, and what constants decide."""

import pytest

from tests.support import rules_broken, verify


def function(arguments, *lines):
    return f"func.func @main({arguments}) {{\n" + "".join(f"  {line}\n" for line in lines) + "  return\n}\n"


def const(name, literal, type):
    return f'{name} = "tosa.const"() <{{values = {literal} : tensor<{type}>}}> : () -> tensor<{type}>'


def pool(attributes, source="1x8x8x3xf32", result="1x4x4x3xf32"):
    line = f"%y = tosa.max_pool2d %x {{{attributes}}} : (tensor<{source}>) -> tensor<{result}>"
    return function(f"%x: tensor<{source}>", line)


WINDOW = "kernel = array<i64: 2, 2>, stride = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>"


def test_independent_errors_of_one_operator_all_show():
    graph = pool(WINDOW.replace("0, 0, 0, 0", "2, 0, 0, 0"), "1x8x8x3xi32", "1x4x4x5xi32")
    expected = ["operator/shape", "type/unsupported", "max_pool2d/output-size", "max_pool2d/pad-below-kernel"]
    assert rules_broken(graph) == expected


def test_a_failure_silences_only_what_depends_on_it():
    assert rules_broken(pool(WINDOW.replace("stride = array<i64: 2", "stride = array<i64: 0"))) == [
        "max_pool2d/stride-positive"
    ]
    assert rules_broken(pool(WINDOW.replace("2, 2>, s", "2, 9000>, s"), "8x8x3xf32")) == [
        "operator/rank",
        "level/max-kernel",
    ]


def test_a_dynamic_size_is_counted_as_undecided_and_static_parts_are_still_checked():
    report = verify(pool(WINDOW, "1x?x8x3xf32", "1x?x4x3xf32"), "--profile dialect")
    assert report.status == "pass"
    assert dict(report.undecided_rules)["max_pool2d/output-size"] == 1
    assert rules_broken(pool(WINDOW, "1x?x8x3xf32", "1x?x5x3xf32"), "--profile dialect") == ["max_pool2d/output-size"]


def negate(*zero_points):
    lines = [const(f"%z{i}", literal, "1xi16") for i, literal in enumerate(zero_points)]
    types = "(tensor<4xi16>, tensor<1xi16>, tensor<1xi16>) -> tensor<4xi16>"
    lines += [f"%y{i} = tosa.negate %x, %z{i}, %z{i} : {types}" for i in range(len(zero_points))]
    return function("%x: tensor<4xi16>", *lines)


def test_an_elided_constant_leaves_its_check_undecided():
    report = verify(negate("dense_resource<__elided__>"))
    assert (report.status, report.undecided_rules) == ("fail", (("negate/zero-point", 1),))


def test_operators_that_differ_only_in_a_constant_are_decided_apart():
    report = verify(negate("dense<0>", "dense<3>", "dense<0>", "dense<4>"))
    assert [(d.location.line, d.message[:15]) for d in report.diagnostics] == [
        (7, "input1_zp is 3,"),
        (9, "input1_zp is 4,"),
    ]


def gather(*lines, trailer=""):
    types = "(tensor<1x5x3xf32>, tensor<1x2xi32>) -> tensor<1x2x3xf32>"
    return function("%x: tensor<1x5x3xf32>", *lines, f"%y = tosa.gather %x, %i : {types}") + trailer


@pytest.mark.parametrize(
    "literal",
    ["dense<[[0, 7]]>", 'dense<"0x0000000007000000">', "sparse<[[0, 1]], [7]>", "dense_resource<indices>"],
)
def test_every_form_of_constant_reads_alike(literal):
    trailer = '{-# dialect_resources: { builtin: { indices: "0x040000000000000007000000" } } #-}'
    (diagnostic,) = verify(gather(const("%i", literal, "1x2xi32"), trailer=trailer)).diagnostics
    assert diagnostic.message == "the index at [0, 1] is 7, outside the rows 0 to 4, so the result is unpredictable"


@pytest.mark.parametrize(("kept", "expected"), [(0, []), (1, ["gather/index-in-range"])])
def test_constants_are_followed_through_casts_and_data_movement(kept, expected):
    graph = gather(
        const("%c", "dense<[[1, 9], [2, 3]]>", "2x2xi8"),
        "%wide = tosa.cast %c : (tensor<2x2xi8>) -> tensor<2x2xi32>",
        "%t = tosa.transpose %wide {perms = array<i32: 1, 0>} : (tensor<2x2xi32>) -> tensor<2x2xi32>",
        f"%start = tosa.const_shape {{values = dense<[{kept}, 0]> : tensor<2xindex>}} : () -> !tosa.shape<2>",
        "%size = tosa.const_shape {values = dense<[1, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>",
        "%i = tosa.slice %t, %start, %size : (tensor<2x2xi32>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x2xi32>",
    )
    assert rules_broken(graph) == expected


@pytest.mark.parametrize(
    ("base", "warns"),
    [
        ("tosa.tanh %x : (T) -> T", True),
        ("tosa.abs %x : (T) -> T", False),
        ("tosa.add %x, %positive : (T, T) -> T", True),
        ("tosa.add %positive, %two : (T, T) -> T", False),
        ("tosa.mul %x, %x, %shift : (T, T, tensor<1xi8>) -> T", False),
        ("tosa.mul %x, %other, %shift : (T, T, tensor<1xi8>) -> T", True),
        ("tosa.maximum %x, %two : (T, T) -> T", False),
        ("tosa.clamp %x {min_val = 0.0 : f32, max_val = 6.0 : f32} : (T) -> T", False),
        ("tosa.clamp %x {min_val = -1.0 : f32, max_val = 6.0 : f32} : (T) -> T", True),
    ],
)
def test_pow_warns_unless_its_base_is_known_not_to_be_negative(base, warns):
    graph = function(
        "%x: T, %other: T",
        const("%two", "dense<2.0>", "4xf32"),
        const("%shift", "dense<0>", "1xi8"),
        "%positive = tosa.exp %x : (T) -> T",
        f"%base = {base}",
        "%y = tosa.pow %base, %two : (T, T) -> T",
    )
    report = verify(graph.replace("T", "tensor<4xf32>"))
    assert report.status == "pass"
    assert [diagnostic.rule for diagnostic in report.diagnostics] == ["pow/base-may-be-negative"] * warns


def quantised(literal, storage, type):
    attribute = f"values = {literal} : tensor<2x2x{storage}>"
    return function("", f'%c = "tosa.const"() <{{{attribute}}}> : () -> tensor<2x2x!quant.uniform<{type}>>')


@pytest.mark.parametrize("literal", ["dense<[[1, 2], [-128, 4]]>", 'dense<"0x01028004">', "sparse<[[1, 0]], [-128]>"])
def test_a_value_outside_quantised_bounds_is_named_with_its_index_and_channel(literal):
    graph = quantised(literal, "i8", "i8<-127:127>:f32:0, {0.5, 0.25}")
    (diagnostic,) = verify(graph, "--profile dialect").diagnostics
    assert diagnostic.message == "the value at [1, 0] (channel 1) is -128, but its quantised type holds -127 to 127"


@pytest.mark.parametrize("storage", ["i8", "ui8"])
def test_unsigned_storage_is_read_as_unsigned(storage):
    literal = "dense<[[1, 200], [3, 250]]>"
    assert rules_broken(quantised(literal, storage, "u8<1:250>:f32, 0.5:128"), "--profile dialect") == []
    assert rules_broken(quantised(literal, storage, "u8<1:249>:f32, 0.5:128"), "--profile dialect") == [
        "constant/out-of-range"
    ]


def test_i4_does_not_hold_minus_eight():
    assert rules_broken(function("", const("%c", "dense<[7, -7]>", "2xi4")), "--extension int4") == []
    assert rules_broken(function("", const("%c", "dense<[7, -8]>", "2xi4")), "--extension int4") == [
        "constant/out-of-range"
    ]


def test_plus_f64_admits_f64_on_const_and_cast_and_nowhere_else():
    chain = [const("%c", "dense<0.1>", "4xf64"), "%y = tosa.cast %c : (tensor<4xf64>) -> tensor<4xf32>"]
    identity = "%z = tosa.identity %c : (tensor<4xf64>) -> tensor<4xf64>"
    assert rules_broken(function("", *chain)) == ["type/f64", "type/f64"]
    assert rules_broken(function("", *chain), "--extension plus-f64") == []
    assert rules_broken(function("", *chain), "--profile base --extension plus-f64") != []
    assert [d.op for d in verify(function("", *chain, identity), "--extension plus-f64").diagnostics] == ["IDENTITY"]
    assert rules_broken(function("%x: tensor<4xf64>"), "--extension plus-f64") == ["type/f64"]


def test_a_type_failure_names_each_type():
    graph = function("%x: tensor<4xf32>", "%y = tosa.cast %x : (tensor<4xf32>) -> tensor<4xf32>")
    (diagnostic,) = verify(graph).diagnostics
    assert diagnostic.message == "CAST with input f32, output f32 is in no profile or extension"


def test_checking_goes_on_past_a_foreign_operator():
    graph = function(
        "%x: tensor<4xf32>",
        "%y = math.sqrt %x : tensor<4xf32>",
        "%z = tosa.exp %y : (tensor<4xf32>) -> tensor<5xf32>",
    )
    assert [(d.rule, d.location.line) for d in verify(graph).diagnostics] == [
        ("operator/foreign", 2),
        ("operator/shape", 3),
    ]


def test_an_unsigned_literal_does_not_make_a_signless_constant():
    line = '%c = "tosa.const"() <{values = dense<200> : tensor<2xui8>}> : () -> tensor<2xi8>'
    assert rules_broken(function("", line)) == ["type/mismatch"]


@pytest.mark.parametrize(
    ("type", "expected"),
    [
        ("i8<-127:127>:f32, 0.5:-127", []),
        ("i8<-127:127>:f32, 0.5:-128", ["quant/zero-point-bounds"]),
        ("u8:f32, 0.5:-1", ["quant/zero-point"]),
        ("i8:f16, 6.5e4", []),
        ("i8:f16, 6.6e4", ["quant/scale"]),
    ],
)
def test_zero_points_are_within_the_bounds_and_scales_within_the_expressed_type(type, expected):
    assert rules_broken(function(f"%x: tensor<2x!quant.uniform<{type}>>"), "--profile dialect") == expected

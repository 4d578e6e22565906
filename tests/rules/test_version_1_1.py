"""The TOSA 1.1 draft, where it takes more than one operator or more than one version to show."""

import json
import struct

import pytest

from tests.formats.tosa.samples import block, document, operator, tensor
from tests.support import rules_broken, verify
from tosa_verify.formats.tosa.binary.encoder import to_bytes as write

SHAPES = "--spec 1.1 --extension shape"
MXFP8 = "!tosa.block_scaled<BLOCK_SHAPE_32:f8E8M0FNU:f8E4M3FN>"


def function(parameters, *lines):
    return "\n".join([f"func.func @main({parameters}) {{", *lines, "return", "}"])


def shape(name, *sizes):
    values = f"dense<{list(sizes)}> : tensor<{len(sizes)}xindex>"
    return f"{name} = tosa.const_shape {{values = {values}}} : () -> !tosa.shape<{len(sizes)}>"


def scalar(name, value, element):
    type = f"tensor<1x{element}>"
    return f'{name} = "tosa.const"() <{{values = dense<{value}> : {type}}}> : () -> {type}'


def tiled_by(name, *sizes):
    """Valid only where the shape `name` has these two sizes."""
    result = f"tensor<{'x'.join(map(str, sizes))}xf32>"
    return f"%tiled = tosa.tile %one, {name} : (tensor<1x1xf32>, !tosa.shape<2>) -> {result}"


def messages(graph, flags):
    return [diagnostic.message for diagnostic in verify(graph, flags).diagnostics]


def assert_folds_to(lines, first, second, parameters="%one: tensor<1x1xf32>"):
    right = verify(function(parameters, *lines, tiled_by("%result", first, second)), SHAPES)
    assert (list(right.diagnostics), right.undecided_rules) == ([], ())
    wrong = function(parameters, *lines, tiled_by("%result", first, second + 1))
    assert rules_broken(wrong, SHAPES) == ["tile/output-shape"]


@pytest.mark.parametrize(
    ("name", "operands", "expected"),
    [
        ("add", [(7, 2), (-3, 9)], (4, 11)),
        ("sub", [(7, 2), (3, -9)], (4, 11)),
        ("mul", [(7, -2), (3, -9)], (21, 18)),
        ("max", [(7, 2), (3, 9)], (7, 9)),
        ("min", [(7, 2), (3, 9)], (3, 2)),
        ("div_ceil", [(7, 6), (3, 3)], (3, 2)),
        ("div_floor", [(8, 6), (3, 3)], (2, 2)),
        ("mod", [(7, 2), (3, 9)], (1, 2)),
        ("exp2", [(0, 5)], (1, 32)),
        ("log2_ceil", [(8, 9)], (3, 4)),
        ("log2_floor", [(8, 15)], (3, 3)),
    ],
)
def test_elementwise_shape_operators_fold(name, operands, expected):
    names = ["%a", "%b"][: len(operands)]
    types = ", ".join("!tosa.shape<2>" for _ in names)
    lines = [shape(value, *sizes) for value, sizes in zip(names, operands, strict=True)]
    lines.append(f"%result = tosa.{name}_shape {', '.join(names)} : ({types}) -> !tosa.shape<2>")
    assert_folds_to(lines, *expected)


def test_a_shape_made_of_a_tensors_size_and_a_slice_folds():
    lines = [
        "%size = tosa.dim %x {axis = 1 : i32} : (tensor<2x5xf32>) -> !tosa.shape<1>",
        shape("%sizes", 9, 8, 7),
        scalar("%start", 2, "i32"),
        scalar("%count", 1, "i32"),
        "%last = tosa.slice_shape %sizes, %start, %count : "
        "(!tosa.shape<3>, tensor<1xi32>, tensor<1xi32>) -> !tosa.shape<1>",
        "%result = tosa.concat_shape %size, %last : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<2>",
    ]
    assert_folds_to(lines, 5, 7, "%one: tensor<1x1xf32>, %x: tensor<2x5xf32>")


def test_a_long_chain_of_shape_operators_folds():
    lines = [shape("%step", 1, 2), shape("%s0", 1, 1)]
    add = "tosa.add_shape %s{}, %step : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>"
    lines += [f"%s{i + 1} = {add.format(i)}" for i in range(99)]
    assert_folds_to([*lines, f"%result = {add.format(99)}"], 101, 201)


@pytest.mark.parametrize(
    ("name", "second", "rule"),
    [("div_floor", (0, 1), "div_floor_shape/divisor-positive"), ("add", (1, 1, 1), "operator/shape")],
)
def test_a_broken_shape_operator_does_not_put_its_users_in_the_wrong(name, second, rule):
    types = f"(!tosa.shape<2>, !tosa.shape<{len(second)}>) -> !tosa.shape<2>"
    lines = [shape("%a", 4, 4), shape("%b", *second), f"%result = tosa.{name}_shape %a, %b : {types}"]
    assert rules_broken(function("%one: tensor<1x1xf32>", *lines, tiled_by("%result", 9, 9)), SHAPES) == [rule]


def test_a_computed_size_must_fit_the_level():
    product = "%b = tosa.mul_shape %a, %a : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<1>"
    graph = function("", shape("%a", 65536), product)
    assert rules_broken(graph, SHAPES) == ["level/max-log2-size"]
    assert rules_broken(graph, f"{SHAPES} --level none") == []


def test_the_size_of_a_dynamic_dimension_leaves_its_users_undecided():
    graph = function(
        "%x: tensor<?x4xf32>, %y: tensor<1xf32>",
        "%size = tosa.dim %x {axis = 0 : i32} : (tensor<?x4xf32>) -> !tosa.shape<1>",
        "%tiled = tosa.tile %y, %size : (tensor<1xf32>, !tosa.shape<1>) -> tensor<?xf32>",
    )
    report = verify(graph, "--spec 1.1 --profile dialect")
    assert report.status == "pass"
    assert "tile/output-shape" in dict(report.undecided_rules)


@pytest.mark.parametrize("serialize", [write, json.dumps])
@pytest.mark.parametrize(("result", "expected"), [([6, 2], []), ([2, 6], ["reshape/output-shape"])])
def test_shapes_fold_in_a_flatbuffer_and_its_json(serialize, result, expected):
    operators = [
        operator("CONST_SHAPE", [], ["a"]),
        operator("CONST_SHAPE", [], ["b"]),
        operator("MUL_SHAPE", ["a", "b"], ["sizes"]),
        operator("RESHAPE", ["x", "sizes"], ["y"]),
    ]
    data = {"a": struct.pack("<2q", 3, 1), "b": struct.pack("<2q", 2, 2), "sizes": b""}
    shapes = [{"name": name, "rank": 2, "data": list(entries)} for name, entries in data.items()]
    main = block("main", operators, [tensor("x", [12]), tensor("y", result)], ["x"], ["y"], shapes=shapes)
    assert rules_broken(serialize(document(main, version=(1, 1))), "--extension shape") == expected


def reshape_block_scaled(element, has_scales):
    types = f"tensor<32x{element}>" + ", tensor<1xf8E8M0FNU>" * has_scales
    return function(
        f"%x: tensor<32x{element}>" + ", %scales: tensor<1xf8E8M0FNU>" * has_scales,
        shape("%sizes", 32),
        f"%y:{1 + has_scales} = tosa.reshape_block_scaled %x{', %scales' * has_scales}, %sizes "
        f"block_size<BLOCK_SIZE_{32 if has_scales else 1}> : ({types}, !tosa.shape<1>) -> ({types})",
    )


@pytest.mark.parametrize(
    ("element", "has_scales", "extensions", "expected"),
    [
        ("f8E4M3FN", True, "mx-common mx-fp8e4m3", []),
        ("f8E4M3FN", True, "mx-common fp8e4m3", ["type/needs-extension"]),
        ("f8E4M3FN", False, "fp8e4m3", []),
        ("f8E4M3FN", False, "mx-common mx-fp8e4m3", ["type/needs-extension"]),
        ("f4E2M1FN", False, "mx-common mx-fp4e2m1", ["type/unsupported"]),
        ("f32", True, "mx-common", ["type/unsupported"]),
    ],
)
def test_values_have_other_rows_with_scales_than_without(element, has_scales, extensions, expected):
    flags = "--spec 1.1" + "".join(f" --extension {name}" for name in extensions.split())
    assert rules_broken(reshape_block_scaled(element, has_scales), flags) == expected


@pytest.mark.parametrize(("is_unsigned", "expected"), [("false", ["gather/index-in-range"]), ("true", [])])
def test_a_constant_cast_as_unsigned_is_not_taken_for_negative(is_unsigned, expected):
    graph = function(
        "%x: tensor<1x256x1xf32>",
        '%byte = "tosa.const"() <{values = dense<-1> : tensor<1x1xi8>}> : () -> tensor<1x1xi8>',
        f"%index = tosa.cast %byte {{input_unsigned = {is_unsigned}}} : (tensor<1x1xi8>) -> tensor<1x1xi32>",
        "%y = tosa.gather %x, %index : (tensor<1x256x1xf32>, tensor<1x1xi32>) -> tensor<1x1x1xf32>",
    )
    assert rules_broken(graph, "--spec 1.1") == expected


def cast(source, result, sizes="32x"):
    source, result = f"tensor<{sizes}{source}>", f"tensor<{sizes}{result}>"
    return function(f"%x: {source}", f"%y = tosa.cast %x : ({source}) -> {result}")


def test_a_block_scaled_tensor_is_no_scalar():
    flags = "--spec 1.1 --extension mx-common --extension mx-fp8e4m3"
    assert rules_broken(cast("f32", MXFP8), flags) == []
    assert rules_broken(cast("f32", MXFP8, sizes=""), flags) == ["tensor/partial-block"]


def matmul(first, second):
    types = f"tensor<1x2x2x{first}>, tensor<1x2x2x{second}>, tensor<1x{first}>, tensor<1x{second}>"
    return function(
        f"%a: tensor<1x2x2x{first}>, %b: tensor<1x2x2x{second}>",
        scalar("%a_zp", "0.0", first),
        scalar("%b_zp", "0.0", second),
        f"%y = tosa.matmul %a, %b, %a_zp, %b_zp : ({types}) -> tensor<1x2x2xf16>",
    )


@pytest.mark.parametrize(
    ("graph", "expected"),
    [
        (reshape_block_scaled("f32", False), "RESHAPE_BLOCK_SCALED needs TOSA 1.1"),
        (cast("i1", "f32"), "CAST with input bool, output f32 needs TOSA 1.1"),
        (cast("f32", MXFP8), "bs32_fp8ue8m0_fp8e4m3 needs TOSA 1.1 with EXT-MX-COMMON and EXT-MX-FP8E4M3"),
        (
            matmul("f8E4M3FN", "f8E5M2"),
            "MATMUL with A fp8e4m3, B fp8e5m2, output f16 needs TOSA 1.1 with EXT-FP8E4M3 and EXT-FP8E5M2",
        ),
    ],
    ids=["operator", "row", "type", "types that differ"],
)
def test_version_1_0_says_what_needs_1_1(graph, expected):
    assert messages(graph, "--spec 1.0 --extension fp8e4m3 --extension fp8e5m2") == [expected]


def test_types_that_no_version_mixes_are_a_mismatch():
    assert rules_broken(matmul("f16", "f32"), "--spec 1.0") == ["type/mismatch"]

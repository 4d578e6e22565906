import json
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.formats.mlir.samples import T, attribute, numbers, operators, read, refusal, with_attribute
from tosa_verify.errors import UnreadableError
from tosa_verify.formats.io.limits import CHECKED_WEIGHT_BYTES
from tosa_verify.formats.mlir.text import lists
from tosa_verify.graph.constants import Constant, Listed, Packed, Sparse, Splat
from tosa_verify.graph.model import Scalar
from tosa_verify.graph.types import Quantization, Type, shape_type

BLOCKS = "!tosa.block_scaled<BLOCK_SHAPE_32:f8E8M0FNU:"


def quantized(element, *fields):
    return Type(element, (2,), "tensor", Quantization(*fields))


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("tensor<i1>", Type("bool", ())),
        ("tensor<0x?x3xf8E4M3FN>", Type("fp8e4m3", (0, None, 3))),
        ("tensor< 2 x 3 x ui8 >", Type("ui8", (2, 3))),
        ("tensor<*xbf16>", Type("bf16", None)),
        ('tensor<2xf32, #a.b<{c = "d>"}>>', Type("f32", (2,), encoding='#a.b<{c = "d>"}>')),
        ("tensor<2x!tosa.mxint8>", Type("mxint8", (2,))),
        (f"tensor<32x{BLOCKS}f6E3M2FN>>", Type("bs32_fp8ue8m0_fp6e3m2", (32,))),
        ("tensor<2xcomplex<f32>>", Type("complex<f32>", (2,))),
        ("!tosa.shape<3>", shape_type(3)),
        ("memref<2xf32>", Type("memref<2xf32>", None, "other")),
        ("tensor<2x!q>", quantized("i8", "ui8", None, "f32", (0.5,), (3,), None)),
        (
            "tensor<2x!quant.uniform<i64<9:-200>:i8:7, {0.0, -1.0:4}>>",
            quantized("i64", "i64", (9, -200), "i8", (0.0, -1.0), (0, 4), 7),
        ),
        ("tensor<2x!quant.any<i8>>", quantized("i8", "i8", None, None, (), (), None)),
    ],
)
def test_types(written, expected):
    graph = read(f"!q = !quant.uniform<u8:f32, 0.5:3>\nfunc.func @f(%a: {written}, %b: {written}) {{ return }}")
    assert [value.type for value in graph.functions[0].inputs] == [expected] * 2


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("-3", -3),
        ("200 : i8", Scalar(200, "i8")),
        ("0.1 : f32", Scalar(float(np.float32(0.1)), "f32")),
        ("3.789060e-01 : bf16", Scalar(0.37890625, "bf16")),
        ("0xFF800000 : f32", Scalar(-math.inf, "f32")),
        ("false", False),
        ("array<i64>", ()),
        ("array<i64: 1, -2>", (1, -2)),
        ("[1 : i32, 2]", (1, 2)),
        ("f8E5M2", "fp8e5m2"),
        (r'"a\00\"\C3\A9é"', 'a\0"éé'),
        ('"0x' + "A" * 999 + '"', "0x" + "A" * 999),
    ],
)
def test_attributes(written, expected):
    value = attribute(written)
    assert (value, type(value)) == (expected, type(expected))


def test_a_record_is_flattened():
    (operator,) = operators(f"%0 = tosa.op %x {{q = #tosa.conv_quant<input_zp = -1, weight_zp = 0>}} : ({T}) -> {T}")
    assert operator.attributes == {"q.input_zp": -1, "q.weight_zp": 0}


@pytest.mark.parametrize("written", ['["a", 1]', "#a.b<c -> [d]>", "affine_set<(d) : (d >= 0, d <= 9)>"])
def test_an_attribute_of_no_known_kind_keeps_its_text(written):
    assert str(attribute(written)) == written


@pytest.mark.parametrize(
    ("literal", "type", "kind", "expected"),
    [
        ("dense<true>", "1000000x1000000xi1", Splat, [1]),
        ("dense<0x7F800000>", "2xf32", Splat, [math.inf]),
        ('dense<"0xFEFF">', "9xi16", Splat, [-2]),
        ('dense<"0xFF">', "99xi1", Splat, [1]),
        ("dense<>", "0x2xi8", Listed, []),
        ("dense<[[], []]>", "2x0xi8", Listed, []),
        ("dense<[[300], // a > b\n [-1]]>", "2x1xi8", Listed, [300, -1]),
        ("dense<[0xFC00, 2.]>", "2xf16", Listed, [-math.inf, 2.0]),
        ('dense<["0x40", "0xC0"]>', "2x!tosa.mxint8", Listed, [1.0, -1.0]),
        ('dense<"0x0D01">', "9xi1", Packed, [1, 0, 1, 1, 0, 0, 0, 0, 1]),
        ('dense<"0x010001010000000001">', "9xi1", Packed, [1, 0, 1, 1, 0, 0, 0, 0, 1]),
        ('dense<"0x010E03">', "3xi4", Packed, [1, -2, 3]),
        ('dense<"0x010000000000FEFFFFFFFFFF">', "2xi48", Packed, [1, -2]),
        ('dense<"0x083014">', "3xf6E2M3FN", Packed, [1.0, -2.0, 3.0]),
    ],
)
def test_dense_literals(literal, type, kind, expected):
    constant = attribute(f"{literal} : tensor<{type}>")
    assert isinstance(constant, kind)
    assert (constant.is_readable, numbers(constant)) == (True, expected)


@pytest.mark.parametrize(
    ("literal", "indices", "values", "is_readable"),
    [
        ("[[0, 1], [2, 1]], [5, 6]", [(0, 1), (2, 1)], [5, 6], True),
        ('[[0, 1], [2, 1]], "0x0506"', [(0, 1), (2, 1)], [5, 6], True),
        ("[[0, 1], [2, 1]], 5", [(0, 1), (2, 1)], [5], True),
        ("1, 5", [(1, 1)], [5], True),
        ("", [], [], True),
        ("[[0, 1]], [5, 6]", [(0, 1)], [5, 6], False),
        ('[[0, 1]], "0x0506"', [(0, 1)], [5, 6], False),
        (f"{[[0, 1]] * 99}, {[5] * 99}", [(0, 1)] * 99, [5] * 99, True),
    ],
)
def test_sparse_literals(literal, indices, values, is_readable):
    constant = attribute(f"sparse<{literal}> : tensor<3x2xi8>")
    assert isinstance(constant, Sparse)
    assert (list(constant.indices), numbers(constant), constant.is_readable) == (indices, values, is_readable)


def test_block_scaled_literals():
    written = f"dense<tensor<2x32x{BLOCKS}mxi8, {{0.5, 2.0}}>> : {[['-32 : i8'] * 32] * 2}>".replace("'", "")
    constant = attribute(written)
    assert (constant.type, numbers(constant)) == (Type("bs32_fp8ue8m0_mxint8", (2, 32)), [-0.5] * 64)
    assert "a scale for each block: 2, not 1" in str(refusal(with_attribute(written.replace("0.5, ", ""))))


def test_a_scale_is_rounded_to_a_power_of_two_as_mlir_does():
    assert numbers(attribute("dense<[3.0, 5.0, 0.7, 1.5]> : tensor<4xf8E8M0FNU>")) == [4, 4, 0.5, 2]


def test_resources():
    trailer = f'{{-# dialect_resources: {{ builtin: {{ "a b": "0x04000000{"0102" * 500}" }} }} #-}}'
    assert numbers(attribute('dense_resource<"a b"> : tensor<1000xi8>', trailer)) == [1, 2] * 500
    assert type(attribute("dense_resource<__elided__> : tensor<1000xi8>", trailer)) is Constant


def test_long_literals_that_start_alike_stay_apart():
    lines = [
        f'%{n} = tosa.const values(dense<"0x{"00" * 499}0{n}"> : tensor<500xi8>) : () -> tensor<500xi8>' for n in (1, 2)
    ]
    assert [numbers(operator.attributes["values"])[-1] for operator in operators("\n".join(lines))] == [1, 2]


def test_a_bad_digit_in_a_long_blob_is_refused_when_it_is_read():
    size = CHECKED_WEIGHT_BYTES
    constant = attribute(f'dense<"0x{"00" * (size - 1)}0G"> : tensor<{size}xi8>')
    with pytest.raises(UnreadableError, match="hexadecimal digits"):
        numbers(constant)


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("dense<[[1, 2], [3]]> : tensor<3xi8>", "rows are all of one length"),
        ("dense<[[1], 2]> : tensor<2xi8>", "rows are all of one length"),
        ("dense<[1], [2]> : tensor<2xi8>", "rows are all of one length"),
        ("dense<[1, 2,]> : tensor<2xi8>", "a number after each comma"),
        ("dense<[1 2]> : tensor<2xi8>", "commas between them"),
        (f"dense<[-{'1' * 43}, 1]> : tensor<2xi32>", "at most 128 bits"),
        ("dense<[1, - -2]> : tensor<2xi8>", "commas between them"),
        ("dense<[--1.0e-1]> : tensor<1xf32>", "commas between them"),
        ("dense<[1, 2.0]> : tensor<2xi8>", "an integer of type i8"),
        ("dense<1.0> : tensor<2xi8>", "an integer of type i8"),
        ("dense<1> : tensor<2xf32>", "a decimal point"),
        ("dense<0x12345> : tensor<2xf16>", "16 bits"),
        ("dense<true> : tensor<2xi8>", "a number of type i8"),
        ('dense<["a"]> : tensor<1xi8>', "numbers of type i8"),
        ('dense<"0x123"> : tensor<2xi8>', "pairs of hexadecimal digits"),
        (f'dense<"0x{"00" * 300}0G{"00" * 199}"> : tensor<500xi8>', "pairs of hexadecimal digits"),
        ('dense<"0x1G"> : tensor<2xi8>', "pairs of hexadecimal digits"),
        ("sparse<[[0]]> : tensor<2xi8>", "a comma and its values"),
    ],
)
def test_bad_literals(written, message):
    assert message in str(refusal(with_attribute(written)))


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.integers(1, 4), min_size=1, max_size=4), st.integers(1, 40), st.data())
def test_lists_are_measured_as_numpy_would_however_they_are_pieced(shape, piece_bytes, data):
    rows = nested = np.arange(math.prod(shape)).reshape(shape).tolist()
    for _ in range(data.draw(st.integers(0, len(shape) - 1))):
        rows = data.draw(st.sampled_from(rows))
    if data.draw(st.booleans()):
        rows.append(rows[0] if data.draw(st.booleans()) else [rows[0]])
    listed = lists.NumberList(lambda: [json.dumps(nested).encode()], "i32")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lists, "_PIECE_BYTES", piece_bytes)
        try:
            expected = np.array(nested)
        except ValueError:
            with pytest.raises(lists.ListError):
                listed.shape()
        else:
            assert listed.shape() == expected.shape
            assert [number for chunk in listed.numbers() for number in chunk] == expected.ravel().tolist()


def test_resources_in_a_string_or_a_comment_are_passed_over():
    trailer = '{-# dialect_resources: {builtin: {w: "0x01000000%s"}} #-}'
    ending = f'#note = "{{-#" {trailer % "07"} // {trailer % "08"}'
    graph = read(with_attribute("dense_resource<w> : tensor<1xi8>") + ending)
    assert numbers(graph.functions[0].operators[0].attributes["a"]) == [7]

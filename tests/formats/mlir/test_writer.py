import tracemalloc

import pytest

from tests.formats.mlir.samples import LLVM_22, T, function, numbers, outline, read, read_all
from tosa_verify.formats.mlir.text import FORMAT
from tosa_verify.graph.constants import Packed
from tosa_verify.graph.model import Scalar
from tosa_verify.graph.types import Type

OTHER = f"func.func private @other(%x: {T}) -> {T} {{ return %x : {T} }}"
SCALED = "!tosa.block_scaled<BLOCK_SHAPE_32:f8E8M0FNU:{}, {{0.25, 4.0}}>"


def written(*graphs):
    return b"".join(FORMAT.write(graphs)).decode()


def with_constant(literal, type):
    return read(function(f'%0 = "tosa.const"() <{{values = {literal}}}> : () -> {type}'))


def values(graph):
    return graph.functions[0].operators[0].attributes["values"]


class Bytes:
    def __init__(self, data, size=None):
        self.data, self.size = data, size or len(data)

    def read(self, start, stop):
        return self.data[start:stop].ljust(stop - start, b"\0")


def test_control_flow_variables_and_calls_read_back_the_same():
    graph = read(LLVM_22.replace(f"func.func private @other({T}) -> {T}", OTHER))
    text = written(graph)
    assert outline(read(text)) == outline(graph)
    assert written(read(text)) == text
    assert '"tosa.variable"() <{sym_name = "a/b", type = f32, var_shape = dense<[2]> : tensor<1xindex>}>' in text
    assert f'() -> {T} loc("model.py":7:0)' in text


def test_modules_keep_their_names_versions_targets_and_the_names_of_their_inputs():
    target = '<specification_version = "1.1.draft", level = "8k", profiles = [pro_fp], extensions = [mx_common]>'
    main = function("", rf'%x: {T} {{tosa.tensor_name = "a \22b\22"}} loc("input:0")')
    graphs = read_all(
        f"module @a attributes {{tosa.target_env = #tosa.target_env{target}}} {{{main}}} module {{{main}}}"
    )
    first, second = read_all(written(*graphs))
    assert (first.member, first.version, first.declared_target) == ("a", "1.1", graphs[0].declared_target)
    assert (second.member, second.functions[0].input_names) == ("module2", ['a "b"'])
    assert second.source.origin(second.functions[0].inputs[0]).source == "input:0"


@pytest.mark.parametrize(
    ("name", "attribute", "value", "expected"),
    [
        ("ARGMAX", "axis", 1, "1 : i32"),
        ("ARGMAX", "axis", Scalar(1, "i64"), "1 : i32"),
        ("ARGMAX", "nan_mode", "IGNORE", "#tosa.nan_mode<IGNORE>"),
        ("RESIZE", "mode", "BILINEAR", "#tosa.resize_mode<BILINEAR>"),
        ("TRANSPOSE", "perms", (1, 0), "array<i32: 1, 0>"),
        ("TRANSPOSE", "perms", (), "array<i32>"),
        ("CONV2D", "stride", (1, 2), "array<i64: 1, 2>"),
        ("CONV2D", "acc_type", "fp8e4m3", "f8E4M3FN"),
        ("CLAMP", "min_val", 0, "0.000000e+00 : f32"),
        ("CLAMP", "min_val", Scalar(float("-inf"), "bf16"), "0xFF80 : bf16"),
        ("RESCALE", "input_unsigned", False, "false"),
        ("CAST", "input_unsigned", False, None),
        ("CUSTOM", "implementation_attrs", b'\xff"', r'"\FF\22"'),
    ],
)
def test_attributes(name, attribute, value, expected):
    graph = read(function(f"%0 = tosa.abs %x : ({T}) -> {T}"))
    (operator,) = graph.functions[0].operators
    operator.name, operator.attributes = name, {attribute: value}
    properties = f" <{{{attribute} = {expected}}}>" if expected else ""
    assert f'"tosa.{name.lower()}"(%0){properties} : ' in written(graph)


@pytest.mark.parametrize(
    ("literal", "type"),
    [
        ("dense<[[true, false], [false, true]]>", "tensor<2x2xi1>"),
        ('dense<"0x0501">', "tensor<3x3xi1>"),
        ("dense<[0x7F800000, -0.0, 1.0e-45]>", "tensor<3xf32>"),
        ('dense<["0x01", "0xFF"]>', "tensor<2x!tosa.mxint8>"),
        ("dense<[0.5, -6.0]>", "tensor<2xf4E2M1FN>"),
        ("dense<-1719508946673>", "tensor<2xi48>"),
        ("sparse<[[1], [3]], [7, -7]>", "tensor<5xi4>"),
        ("dense<>", "tensor<0xf32>"),
    ],
)
def test_constants_keep_their_numbers(literal, type):
    graph = with_constant(f"{literal} : {type}", type)
    assert repr(numbers(values(read(written(graph))))) == repr(numbers(values(graph)))


@pytest.mark.parametrize(("element", "stride"), [("i4", 4), ("fp6e2m3", 6), ("fp4e2m1", 4)])
def test_elements_that_share_bytes_get_one_each(element, stride):
    graph = with_constant("dense<0> : tensor<21xi8>", "tensor<21xi8>")
    constant = Packed(Type(element, (21,)), Bytes(bytes(range(100, 124))), stride, alignment=8)
    graph.functions[0].operators[0].attributes = {"values": constant}
    again = values(read(written(graph)))
    assert (again.blob.size, repr(numbers(again))) == (21, repr(numbers(constant)))


@pytest.mark.parametrize(("element", "item"), [("f4E2M1FN", "-1.5 : f4E2M1FN"), ("mxi8", "-45 : i8")])
def test_a_block_scaled_constant_keeps_its_scales(element, item):
    type = f"tensor<64x{SCALED.format(element)}>"
    graph = with_constant(f"dense<{type} : [{', '.join([item] * 64)}]>", type.replace(", {0.25, 4.0}", ""))
    again = values(read(written(graph)))
    assert (numbers(again.scales), numbers(again)) == ([0.25, 4], numbers(values(graph)))


@pytest.mark.parametrize("parameters", [", 0.5:3", ":1, {0.5, 2.0:1}", ":{0:1}, {{0.5}, {2.0:1}}"])
def test_quantised_types(parameters):
    graph = read(function("", f"%x: tensor<2x2x!quant.uniform<u8<1:255>:f32{parameters}>>"))
    assert outline(read(written(graph))) == outline(graph)


def test_a_producer_is_written_before_its_user():
    graph = read(function(f"%1 = tosa.exp %0 : ({T}) -> {T}\n%0 = tosa.abs %x : ({T}) -> {T}"))
    assert [operator.name for operator in read(written(graph)).functions[0].operators] == ["ABS", "EXP"]


def test_weights_are_streamed():
    size = 24_000_000
    graph = with_constant("dense<0> : tensor<1xi8>", f"tensor<{size}xi8>")
    graph.functions[0].operators[0].attributes = {"values": Packed(Type("i8", (size,)), Bytes(b"", size), 8)}
    written(read(function("")))
    tracemalloc.start()
    try:
        assert sum(map(len, FORMAT.write([graph]))) > 2 * size
        assert tracemalloc.get_traced_memory()[1] < size / 3
    finally:
        tracemalloc.stop()

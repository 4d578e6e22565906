"""Rare spellings that MLIR takes, and damaged files that it does not."""

import tracemalloc

import pytest

from tests.formats.mlir.samples import (
    T,
    attribute,
    content_of,
    function,
    numbers,
    operators,
    read,
    refusal,
    with_attribute,
)
from tests.support import rules_broken, verify
from tosa_verify.formats.mlir.text import FORMAT
from tosa_verify.graph.model import Scalar

OUTSIDE = "constant/out-of-range"


def test_a_space_may_follow_a_minus_sign():
    assert attribute("- 3 : i8") == Scalar(-3, "i8")
    assert numbers(attribute("dense<[- 1.5, 2.0]> : tensor<2xf32>")) == [-1.5, 2]


def test_a_type_may_follow_an_enumerator():
    assert attribute("#tosa.nan_mode<IGNORE> : i32") == "IGNORE"


@pytest.mark.parametrize(
    ("opaque", "pretty"),
    [
        ("!tosa<shape<2>>", "!tosa.shape<2>"),
        ("!tosa< shape < 2 > >", "!tosa.shape<2>"),
        ("tensor<4x!tosa<mxint8>>", "tensor<4x!tosa.mxint8>"),
        ("tensor<4x!quant<any<i8:f32>>>", "tensor<4x!quant.any<i8:f32>>"),
        ("tensor<4x!quant<uniform<i8<-7:7>:f32, 0.5:1>>>", "tensor<4x!quant.uniform<i8<-7:7>:f32, 0.5:1>>"),
        (
            "tensor<32x!tosa<block_scaled<BLOCK_SHAPE_32:f8E8M0FNU:f4E2M1FN>>>",
            "tensor<32x!tosa.block_scaled<BLOCK_SHAPE_32:f8E8M0FNU:f4E2M1FN>>",
        ),
    ],
)
def test_an_opaque_spelling_is_the_same_type(opaque, pretty):
    first, second = read(function("", f"%x: {opaque}, %y: {pretty}")).functions[0].inputs
    assert first.type == second.type
    assert first.type.kind != "other"


def test_an_opaque_spelling_is_the_same_attribute():
    assert attribute("#tosa<nan_mode<IGNORE>>") == attribute('#tosa.nan_mode<"IGNORE">') == "IGNORE"
    assert attribute("#tosa<IGNORE>") != "IGNORE"
    (operator,) = operators('"tosa.op"() {q = #tosa<conv_quant<input_zp = 1, weight_zp = 2>>} : () -> ()')
    assert operator.attributes == {"q.input_zp": 1, "q.weight_zp": 2}


@pytest.mark.parametrize("name", ["use", "ABS", "tosa", "call", "module"])
def test_a_quoted_name_with_no_dot_is_a_foreign_operator(name):
    (found,) = verify(function(f'%0 = "{name}"(%x) : ({T}) -> {T}')).diagnostics
    assert (found.rule, found.message) == ("operator/foreign", f"{name} is not a TOSA operator")


def test_a_quoted_return_is_not_the_terminator():
    assert "graph/terminator" in rules_broken('func.func @main() {\n"return"() : () -> ()\n}')


def test_minus_one_is_a_true_boolean():
    assert numbers(attribute("dense<[-1, 0]> : tensor<2xi1>")) == [1, 0]


@pytest.mark.parametrize(("written", "rules"), [(-128, []), (255, []), (-129, [OUTSIDE]), (256, [OUTSIDE])])
def test_an_mxint8_literal_has_eight_bits(written, rules):
    type = "tensor<2x!tosa.mxint8>"
    constant = f'%0 = "tosa.const"() <{{values = dense<{written}> : {type}}}> : () -> {type}'
    assert rules_broken(function(constant), "--profile dialect") == rules


def test_a_scale_literal_is_a_positive_power_of_two():
    type = "tensor<3xf8E8M0FNU>"
    assert numbers(attribute(f"dense<[0.0, 1.0e-60, 3.0]> : {type}")) == [2.0**-127, 2.0**-127, 4]
    assert "no sign" in str(refusal(with_attribute(f"dense<[1.0, -1.0, 1.0]> : {type}")))
    for written, rules in ("2.5e38", []), ("2.6e38", ["constant/overflow"]):
        constant = f'%0 = "tosa.const"() <{{values = dense<{written}> : {type}}}> : () -> {type}'
        assert [found.rule for found in verify(function(constant), "--profile dialect").diagnostics] == rules


@pytest.mark.parametrize("padding", range(8170, 8190, 3))
def test_escapes_are_read_wherever_they_fall(padding):
    assert attribute(f'"{"a" * (padding - 70)}' + r"\\\"\41" * 20 + '"').lstrip("a") == '\\"A' * 20


def test_a_string_that_is_not_text_stays_bytes():
    assert (attribute(r'"\FF\00"'), attribute(r'"\C3\A9"')) == (b"\xff\0", "é")


def test_a_comment_ends_at_a_carriage_return():
    assert rules_broken(function(f"// note\r%0 = tosa.abs %y : ({T}) -> {T}")) == ["graph/undefined"]


def test_an_alias_may_be_a_function_type():
    body = f'^bb0(%x: {T}):\n%0 = "tosa.abs"(%x) : !f\n"func.return"(%0) : ({T}) -> ()'
    text = f'!f = ({T}) -> {T}\n"func.func"() <{{function_type = !f, sym_name = "main"}}> ({{\n{body}\n}}) : () -> ()'
    assert rules_broken(text) == []


def test_properties_may_be_any_attribute():
    assert rules_broken(function('"a.b"() <"opaque"> : () -> ()')) == ["operator/foreign"]
    graph = read("#p = {axis = 1}\n" + function('"tosa.op"() <#p> : () -> ()'))
    assert graph.functions[0].operators[0].attributes == {"axis": 1}


def test_operators_outside_a_function_are_checked():
    assert verify("module { tosa.variable @v : tensor<3xf64> }", "--extension variable").status == "fail"
    assert verify("module { }").status == verify("hello.world").status == "unreadable"


def test_an_encoding_is_part_of_a_type():
    use = '%0 = tosa.abs %x : (tensor<2xf32, "e">) -> tensor<2xf32>'
    assert rules_broken('#e = "e"\n' + function(use, "%x: tensor<2xf32, #e>")) == []
    assert "its own encoding" in str(refusal(function(use)))


def test_a_sub_channel_type():
    quantization = attribute("tensor<2x4x!quant.uniform<i8:f32:{0:2, 1:2}, {{0.5:1, 2.0}}>>").parts.quantization
    assert quantization[3:] == ((0.5, 2), (1, 0), None, ((0, 2), (1, 2)), (1, 2))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (with_attribute("!quant.uniform<i8:f32, {1.0, 2.0}>"), "an axis before"),
        (with_attribute("!quant.uniform<i8:f32:0, 1.0>"), "expected '{'"),
        (with_attribute("!quant.uniform<i8:f32, 1>"), "a decimal point"),
        (with_attribute('tensor<*xf32, "e">'), "expected '>'"),
        (with_attribute("tensor<2xf32, #e>"), "#e is not defined"),
        (with_attribute("{b = 1, b = 2}"), "given twice"),
        ("!tosa.shape = f32\n" + function(""), "an alias with no '.'"),
        (function(f'%0 = "tosa.abs"(%x)[^next] : ({T}) -> {T}'), "expected ':'"),
        (function('""() : () -> ()'), "expected an operator"),
        (function("").replace("@", "private public @"), "expected '@'"),
        (with_attribute("!quant.uniform<i8:f32:{0:1}, {{1.0}, {1.0, 2.0}}>"), "all of one length"),
        (function("") + '{-# dialect_resources: {builtin: {w: "0x0300000001"}} #-}', "a power of two, not 3"),
        (function("", f"%x: {T} loc(callsite(#a at #b))") + "#a = loc(unknown)", "#b is not defined"),
    ],
    ids=lambda value: value[-24:],
)
def test_refusals(text, message):
    assert message in str(refusal(text))


@pytest.mark.parametrize(
    "text",
    [
        "//\n" * 150_000 + function(""),
        with_attribute("dense<[1," + "//\n" * 150_000 + "2]> : tensor<2xi8>"),
        function("") + '#a = loc("' + r"\"\\" * 150_000 + '")',
    ],
    ids=["comments", "comments in a list", "escapes"],
)
def test_comments_and_escapes_take_no_more_memory_than_their_text(text):
    content = content_of(text)
    tracemalloc.start()
    try:
        FORMAT.read(content)
        assert tracemalloc.get_traced_memory()[1] < 1.5 * content.size
    finally:
        tracemalloc.stop()

"""The scales and zero points of a function's interface outlast the fix that strips its quantised types."""

import pytest

import tosa_verify
from tests.fixes.support import fix, graph_of
from tests.support import verify

X = "tensor<2x!quant.uniform<i8:f32, 0.0235:-128>>"
Y = "tensor<2x!quant.uniform<i8:f32:0, {1.0e-05:1, 0.5:2}>>"
BODY = f"%r = tosa.reverse %x {{axis = 0 : i32}} : ({X}) -> {X}"
EMPTY = "tensor<0xi8>"


def generic(attributes, first=""):
    inputs = f"{first}, {X}" if first else X
    return f""""func.func"() <{{function_type = ({inputs}) -> {X}, {attributes}sym_name = "main"}}> ({{
^bb0({first and f"%e: {first}, "}%x: {X}):
  {BODY}
  "func.return"(%r) : ({X}) -> ()
}}) : () -> ()"""


def custom(signature):
    return f"func.func @main{signature} {{\n  {BODY}\n  return %r : {X}\n}}"


SPELLINGS = {
    "bare": custom(f"(%x: {X}) -> {X}"),
    "annotated": custom(f"(%x: {X} {{my.a = 1}} loc(unknown)) -> ({X} // Why.\n {{my.b}})"),
    "empty dictionaries": custom(f"(%x: {X} {{ }}) -> ({X} {{}})"),
    "an input goes": custom(f"(%e: {EMPTY}, %x: {X} {{my.a = 1}}) -> ({X})"),
    "generic": generic(""),
    "generic and annotated": generic("arg_attrs = [{my.a = 1}], res_attrs = [{}], "),
    "generic, and an input goes": generic("arg_attrs = [{}, {my.a = 1}], ", EMPTY),
}


def interface(graph):
    (function,) = graph_of(graph).functions
    quantizations = (*function.input_quantizations, *function.output_quantizations)
    return [(each.storage, each.scales, each.zero_points, each.axis) for each in quantizations if each]


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_an_edit_keeps_the_numbers_beside_the_other_attributes(spelling):
    graph = SPELLINGS[spelling]
    fixed = fix(graph, unsafe=EMPTY in graph)
    assert (fixed.left, "!quant" in fixed.text, fixed.text.count("my.")) == ([], False, graph.count("my."))
    assert interface(fixed.text) == interface(graph) == [("i8", (0.0235,), (-128,), None)] * 2


def test_a_new_file_keeps_the_numbers_of_each_channel():
    graph = f"func.func @main(%x: {Y}) -> {Y} {{\n  return %x : {Y}\n}}"
    stripped = graph_of(fix(graph).text)
    written = b"".join(tosa_verify.formats.named("mlir").write([stripped]))
    assert interface(written) == [("i8", (1e-05, 0.5), (1, 2), 0)] * 2


def test_the_numbers_are_printed_in_the_help_and_with_the_fix():
    graph, numbers = SPELLINGS["bare"], "the scale 0.0235 and zero point -128"
    words = f"apply {numbers} to input 0; {numbers} to output 0"
    assert words in verify(graph).causes[0].lead.help
    assert words in fix(graph).fixes[0].message

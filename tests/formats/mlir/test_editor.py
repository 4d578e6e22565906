"""The editor on revisions made by hand, of the kinds that any fix may make."""

import io
from random import Random

import numpy as np
import pytest

import tosa_verify
from tests.fixes.support import fix, mlir
from tests.formats.mlir.samples import GENERIC, LLVM_22, LLVM_24, T, content_of, function, outline, read_all
from tests.support import selection
from tools.fuzz import revisions
from tosa_verify.analysis.versions import version_of
from tosa_verify.formats.mlir.text import FORMAT
from tosa_verify.graph.constants import Splat
from tosa_verify.graph.model import Operator, Value
from tosa_verify.graph.revision import Revision
from tosa_verify.graph.types import Type, shape_type

LLVM_19 = mlir("""func.func @main(%x: <2xf32>, %c: <i1>) -> <2xf32> {
  %k = "tosa.const"() <{value = dense<1.0> : <2xf32>}> : () -> <2xf32>
  tosa.cond_if %c {
  } else {
  }
  %0 = tosa.cond_if %c -> (<2xf32>) {
    %1 = tosa.mul %x, %k {shift = 0 : i8, tfl.note = [1.0], unit} : (<2xf32>, <2xf32>) -> <2xf32>
    tosa.yield %1 : <2xf32>
  } else {
    tosa.yield %x : <2xf32>
  }
  return %0 : <2xf32>
}
""")
ABS = function(f"  %0 = tosa.abs %x : ({T}) -> {T}")


def edited(text, change):
    """Also holds the result to what every edit must do: read back as the revised graphs."""
    content = content_of(text)
    changed = [Revision(graph) for graph in FORMAT.read(content)]
    for revision in changed:
        revision.spelled_version = version_of(revision.original, selection())
        change(revision)
    result = b"".join(FORMAT.edit(content, changed, io.BytesIO()).content.chunks()).decode()
    assert [skeleton(graph) for graph in read_all(result)] == [skeleton(revision.graph) for revision in changed]
    return result


def skeleton(graph):
    _, blocks, findings = outline(graph)
    return [(name, ins, [op[1:3] for op in operators], outs) for name, ins, operators, outs in blocks], findings


def test_nothing_changes_where_nothing_was_revised():
    assert [edited(text, lambda revision: None) for text in (GENERIC, LLVM_22, LLVM_19)] == [GENERIC, LLVM_22, LLVM_19]


@pytest.mark.parametrize("text", [GENERIC, LLVM_22, LLVM_24, LLVM_19], ids=["generic", "22", "24", "19"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_any_mix_of_changes_reads_back(text, ending):
    def change(revision):
        for each in random.sample(revisions.CHANGES, 3):
            each(revision, random)

    random = Random(0)
    for _ in range(12):
        result = edited(text.replace("\n", ending), change)
        assert result.count("\n") == result.count(ending)


def adding(name, attributes, result=None):
    def change(revision):
        main = revision.graph.functions[0]
        operands = [] if name.startswith("CONST") else main.inputs[:1]
        operator = Operator(name, operands, [Value("", result or main.inputs[0].type)], attributes)
        revision.places[operator] = revision.places[main.operators[0]]
        main.operators.insert(0, operator)

    return change


def marked(mark):
    return function(f"  %0 = tosa.abs %x : ({T}) -> {T}\n  %1 = {mark} : ({T}) -> {T}")


@pytest.mark.parametrize(
    ("mark", "name", "attributes", "expected"),
    [
        ('"tosa.reduce_prod"(%x) {axis = 0 : i64}', "REVERSE", {"axis": 0}, '"tosa.reverse"(%x) {axis = 0 : i64}'),
        ("tosa.negate %x", "REVERSE", {"axis": 0}, "tosa.reverse %x {axis = 0 : i32}"),
        ("tosa.negate %x", "INTDIV", {}, "tosa.int_div %x"),
        ('tosa.negate %x {was = "tosa.div"}', "INTDIV", {}, "tosa.div %x"),
        ("tosa.negate %x", "RESIZE", {"mode": "BILINEAR"}, 'tosa.resize %x {mode = "BILINEAR"}'),
        (
            "tosa.negate %x",
            "MATMUL",
            {"quantization_info.a_zp": 3},
            "tosa.matmul %x {quantization_info = #tosa.matmul_quant<a_zp = 3, b_zp = 0>}",
        ),
        (
            'tosa.argmax %x {nan_mode = "IGNORE"}',
            "MAXIMUM",
            {"nan_mode": "IGNORE"},
            'tosa.maximum %x {nan_mode = "IGNORE"}',
        ),
        ("tosa.exp %x", "MAXIMUM", {"nan_mode": "PROPAGATE"}, "tosa.maximum %x"),
        ("tosa.exp %x", "MAXIMUM", {"nan_mode": "IGNORE"}, '"tosa.maximum"(%x) {nan_mode = #tosa.nan_mode<IGNORE>}'),
        ("tosa.argmax %x axis(0)", "REVERSE", {"axis": 0}, '"tosa.reverse"(%x) {axis = 0 : i32}'),
    ],
)
def test_a_new_operator_is_spelled_for_the_files_release(mark, name, attributes, expected):
    line = f"  %fixed_f32 = {expected} : ({T}) -> {T}\n"
    assert edited(marked(mark), adding(name, attributes)) == marked(mark).replace("  %0 =", line + "  %0 =")


def test_a_new_shape():
    text = edited(ABS, adding("CONST_SHAPE", {"values": Splat(shape_type(2), 3)}, shape_type(2)))
    assert '"tosa.const_shape"() {values = dense<3> : tensor<2xindex>} : () -> !tosa.shape<2>' in text


def test_mxint8_is_spelled_as_the_file_spells_it():
    type = Type("mxint8", (2,))
    text = edited(ABS.replace("f32", "mxi8"), adding("CONST", {"values": Splat(type, -1.0)}, type))
    assert "{values = dense<0xC0> : tensor<2xmxi8>} : () -> tensor<2xmxi8>" in text


def pin(revision):
    for block in revision.graph.blocks():
        for value in (*block.inputs, *(result for operator in block.operators for result in operator.results)):
            value.type = value.type._replace(shape=tuple(size or 2 for size in value.type.shape))
        for operator in block.operators:
            if operator.name == "VARIABLE":
                operator.attributes = {**operator.attributes, "var_shape": (2,)}


def test_sizes_are_pinned_in_signatures_regions_and_variables():
    static = LLVM_22.replace("(!pair {a.c})", f"({T} {{a.c}})").replace("-> !pair", f"-> {T}")
    dynamic = static.replace(T, "tensor<?xf32>").replace("<w> : tensor<?xf32>", f"<w> : {T}")
    still_dynamic = [line for line in edited(dynamic, pin).splitlines() if "?" in line]
    assert [line.split()[0] for line in still_dynamic] == ["!pair", "func.func"]


def test_types_in_an_unknown_syntax_change_only_where_all_change_alike():
    text = function("%0 = arith.addf %x, %x : tensor<?xf32>", "%x: tensor<?xf32>")
    assert edited(text, pin) == text.replace("?", "2")
    with pytest.raises(AssertionError, match="its syntax is not known"):
        edited(text, lambda revision: setattr(revision.graph.functions[0].inputs[0], "type", Type("f32", (2,))))


def test_an_alias_of_a_function_type_gives_way_to_the_new_types():
    body = '^bb0(%x: tensor<?xf32>):\n%0 = "tosa.abs"(%x) : !f\n"func.return"(%0) : (tensor<?xf32>) -> ()'
    text = f'"func.func"() <{{function_type = !f, sym_name = "main"}}> ({{\n{body}\n}}) : () -> ()'
    assert edited("!f = (tensor<?xf32>) -> tensor<?xf32>\n" + text, pin).count("!f") == 1


def drop_first_input(revision):
    del revision.graph.functions[0].inputs[0]


@pytest.mark.parametrize(
    ("text", "gone"),
    [
        (function("", f'%x: {T} {{a.b = "x"}} loc("x"), %y: {T} {{a.b = "y"}}'), [f'%x: {T} {{a.b = "x"}} loc("x"), ']),
        (
            'func.func @f(%x: i1, %y: i8) attributes {tf.entry_function = {inputs = "x,y"}} { return }',
            ["%x: i1, ", "x,"],
        ),
        (
            '"func.func"() <{arg_attrs = [{a.b = "x"}, {a.b = "y"}], '
            'function_type = (i1, i8) -> (), sym_name = "f"}> ({\n'
            '^bb0(%x: i1, %y: i8):\n  "func.return"() : () -> ()\n}) : () -> ()',
            ['{a.b = "x"}, ', "%x: i1, ", "i1, "],
        ),
    ],
)
def test_an_input_goes_with_all_that_is_said_of_it(text, gone):
    expected = text
    for piece in gone:
        expected = expected.replace(piece, "")
    assert edited(text, drop_first_input) == expected


def to_version(version):
    return lambda revision: setattr(revision.graph, "version", version)


def test_an_upgrade_from_0_80_prints_every_operator_anew_and_keeps_other_dialects_notes():
    text = edited(LLVM_19, to_version("1.0"))
    assert text.count("tosa.") == text.count('"tosa.') == 8
    assert "{tfl.note = [1.0], unit}" in text
    assert text.startswith(LLVM_19.splitlines()[0])


TARGET = 'tosa.target_env = #tosa.target_env<specification_version = "1.0", level = "8k", profiles = [pro_fp]>'
MAIN = mlir(function(f"%k = const dense<1.0> : <2xf32>\n%0 = tosa.abs %x : ({T}) -> {T}"))


@pytest.mark.parametrize(
    "text",
    [
        MAIN,
        f'#a = loc("m.py":1:0)\n{MAIN}!t = i1\nfunc.func private @f(!t)\n{MAIN.replace("main", "other")}#b = loc(#a)',
        f"{MAIN}// -----\nmodule {{ {MAIN} }}",
        f'module @"a b" attributes {{}} {{ {MAIN} }}',
        f"module attributes {{a.b}} {{ {MAIN} }}",
        f'module attributes {{tosa.fbs_version = "1.0.2d", {TARGET}}} {{ {MAIN} }}',
        f"module attributes {{{TARGET}}} {{ module {{ {MAIN} }} }}",
        f'"builtin.module"() ({{ {MAIN} }}) : () -> ()',
        f'"builtin.module"() ({{ {MAIN} }}) {{a.b}} : () -> ()',
    ],
    ids=range(9),
)
def test_a_newer_version_is_declared(text):
    result = edited(text, to_version("1.1"))
    assert {graph.version for graph in read_all(result)} == {"1.1"}
    assert MAIN.strip() in result


def test_a_file_that_only_its_padding_shows_to_be_old_gets_the_old_constant():
    pad = "%r = tosa.pad %x, %p, %v : (<2xf32>, <1x2xi32>, <f32>) -> <2xf32>"
    text = mlir(function(f"%p = arith.constant dense<0> : <1x2xi32>\n%v = arith.constant dense<0.0> : <f32>\n{pad}"))
    fixed = fix(text)
    assert (fixed.text.count("{value = dense"), fixed.left) == (2, [])


def test_a_constant_is_not_quantised_by_blocks():
    type = "<2x!quant.uniform<i8:f32:{0:1}, {0.5, 0.25}>>"
    text = mlir(function(f"%c = const dense<1.0> : <2xf32>\n%q = quant.qcast %c : <2xf32> to {type}"))
    assert "quant.qcast" in fix(text, "--profile dialect", unsafe=True).text


def test_a_resource_that_a_cloned_function_shares_is_narrowed_for_both():
    text = mlir("""func.func private @scale(%a: <?xf32>) -> <?xf32> {
  %w = const dense_resource<w> : <1xf64>
  %n = tosa.cast %w : (<1xf64>) -> <1xf32>
  %y = tosa.add %a, %n : (<?xf32>, <1xf32>) -> <?xf32>
  return %y : <?xf32>
}
func.func @main(%x: <?xf32>, %y: <?xf32>) -> (<?xf32>, <?xf32>) {
  %0 = func.call @scale(%x) : (<?xf32>) -> <?xf32>
  %1 = func.call @scale(%y) : (<?xf32>) -> <?xf32>
  return %0, %1 : <?xf32>, <?xf32>
}
{-# dialect_resources: {builtin: {w: "0x080000000000000000000040"}} #-}""")
    result = tosa_verify.fix(text, input_shape=["0=2", "1=3"])
    assert result.report.passed
    outputs = tosa_verify.run(result.content, [np.zeros(size, np.float32) for size in (2, 3)])
    assert [output.tolist() for output in outputs] == [[2, 2], [2, 2, 2]]


CUSTOM_CALLS = """// Copyright
func.func VISIBILITY @root(%a: tensor<?xf32> {my.note}) -> tensor<?xf32> attributes {iree.reflection = {a = "b"}} {
  // Stays with its operator.
  %1 = tosa.abs %a : (tensor<?xf32>) -> tensor<?xf32> loc("net.py":3:0)
  return %1 : tensor<?xf32>
}
func.func @main(%x: tensor<?xf32>, %y: tensor<?xf32>) -> (tensor<?xf32>, tensor<?xf32>) {
  %0 = func.call @root(%x) : (tensor<?xf32>) -> tensor<?xf32>
  %1 = func.call @root(%y) {my.call} : (tensor<?xf32>) -> tensor<?xf32>
  return %0, %1 : tensor<?xf32>, tensor<?xf32>
}
"""
GENERIC_ROOT = """// Copyright
"func.func"() <{function_type = (tensor<?xf32>) -> tensor<?xf32>, sym_name = "root" VISIBILITY}> ({
^bb0(%a: tensor<?xf32>):
  // Stays with its operator.
  %1 = "tosa.abs"(%a) : (tensor<?xf32>) -> tensor<?xf32> loc("net.py":3:0)
  "func.return"(%1) : (tensor<?xf32>) -> ()
}) {iree.reflection = {a = "b"}} : () -> ()
"""
GENERIC_CALLS = GENERIC_ROOT + CUSTOM_CALLS[CUSTOM_CALLS.index("func.func @main") :]


@pytest.mark.parametrize(
    ("text", "copies"),
    [
        (CUSTOM_CALLS.replace("VISIBILITY", "private"), 2),
        (CUSTOM_CALLS.replace("VISIBILITY", ""), 3),
        (GENERIC_CALLS.replace("VISIBILITY", ', sym_visibility = "private"'), 2),
        (GENERIC_CALLS.replace("VISIBILITY", ""), 3),
    ],
    ids=["private", "public", "generic-private", "generic-public"],
)
def test_a_function_that_is_cloned_for_a_second_shape_keeps_comments_and_attributes(text, copies):
    fixed = tosa_verify.fix(text, input_shape=["0=2", "1=3"]).content.decode()
    counts = [fixed.count(part) for part in ("Copyright", "my.call", "// Stays", "iree.reflection", '"net.py"')]
    assert counts == [1, 1, copies, copies, copies]
    assert (fixed.count("private"), fixed.count("(tensor<3xf32>) -> tensor<3xf32> loc")) == (2, 1)

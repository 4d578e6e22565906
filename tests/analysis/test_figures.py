"""The weights, MACs and memory of a graph, counted here on paper."""

from pathlib import Path

import pytest

import tosa_verify
from tosa_verify.graph.types import Type, shape_type, stored_bytes

DATA = Path(__file__).parents[1] / "data"
T = "tensor<100xi32>"
M = "tensor<1x4x4xf32>"
ZERO = '%z = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>'


def summary(graph, **options):
    return tosa_verify.verify(graph, summary=True, **options).summary


def function(arguments, result, *lines, name="@main"):
    return f"func.func {name}({arguments}) -> {result} {{\n" + "\n".join(lines) + "\n}\n"


def unary(result, operand, type=T):
    return f"{result} = tosa.abs {operand} : ({type}) -> {type}"


def add(result, first, second):
    return f"{result} = tosa.add {first}, {second} : ({T}, {T}) -> {T}"


def square(result, operand):
    """64 MACs."""
    return f"{result} = tosa.matmul {operand}, {operand}, %z, %z : ({M}, {M}, tensor<1xf32>, tensor<1xf32>) -> {M}"


def call(result, callee, operand, type=T):
    return f"{result} = func.call @{callee}({operand}) : ({type}) -> {type}"


def live_bytes(graph, **options):
    return [layer.live_bytes for layer in summary(graph, **options).layers]


@pytest.mark.parametrize(
    ("type", "expected"),
    [
        (Type("i4", (3,)), 2),
        (Type("bool", (3,)), 3),
        (Type("i48", (3,)), 18),
        (Type("f32", ()), 4),
        (Type("bs32_fp8ue8m0_fp4e2m1", (2, 64)), 64 + 4),
        (shape_type(4), 0),
        (Type("f32", (None,)), None),
        (Type("f32", (-2,)), None),
        (Type("complex<f32>", (2,)), None),
        (None, None),
    ],
)
def test_bytes_as_a_tosa_stores_them(type, expected):
    assert stored_bytes(type) == expected


RESIDUAL = function(
    f"%x: {T}", T, unary("%a", "%x"), unary("%b", "%a"), add("%c", "%b", "%x"), unary("%d", "%c"), f"return %d : {T}"
)


def test_a_tensor_is_live_until_its_last_reader():
    assert live_bytes(RESIDUAL) == [800, 1200, 1200, 800]
    assert summary(RESIDUAL).peak_bytes == 1200


def test_an_output_is_live_to_the_end():
    graph = function(
        f"%x: {T}", f"({T}, {T})", unary("%a", "%x"), unary("%b", "%a"), unary("%c", "%b"), f"return %a, %c : {T}, {T}"
    )
    assert live_bytes(graph) == [800, 800, 1200]


def test_a_graph_without_operators_needs_its_inputs():
    assert summary(function(f"%x: {T}, %y: {T}", T, f"return %x : {T}")).peak_bytes == 800


def test_what_constants_decide_takes_no_memory_and_its_weights_go_to_the_first_reader():
    constant = f'%w = "tosa.const"() <{{values = dense<1> : {T}}}> : () -> {T}'
    lines = constant, unary("%v", "%w"), add("%a", "%x", "%v"), add("%b", "%a", "%w"), f"return %b : {T}"
    found = summary(function(f"%x: {T}", T, *lines))
    assert [layer[:4] for layer in found.layers] == [("ADD", 400, 0, 800), ("ADD", 0, 0, 800)]
    assert (found.weight_bytes, found.operators) == (400, (("ADD", 2), ("ABS", 1)))


def test_a_tensor_that_is_not_stored_keeps_its_sources_live(folder):
    (folder / "npu.yaml").write_text("format: 1\nextends: main\nnot_stored: [\"tensor.users == ['ADD']\"]\n")
    assert live_bytes(RESIDUAL, profile="npu.yaml") == [800, 800, 1200, 800]


def test_an_ethos_u_does_not_store_the_accumulator():
    program = DATA / "executorch" / "int8.pte"
    (stored,), (fused,) = (tosa_verify.verify(program, summary=True, profile=p).members for p in ("base", "ethos-u55"))
    assert [layer.live_bytes for layer in stored.summary.layers] == [64, 32 + 32, 32 + 8, 16]
    assert [layer.live_bytes for layer in fused.summary.layers] == [64, 32, 32 + 8, 16]


def test_a_call_needs_what_the_same_operators_need_in_its_place():
    body = RESIDUAL.replace("@main", "private @body")
    assert summary(function(f"%x: {T}", T, call("%y", "body", "%x"), f"return %y : {T}") + body).peak_bytes == 1200
    # An operand that is read again afterwards is held by the caller, and counted once.
    lines = call("%y", "body", "%x"), add("%z", "%y", "%x"), f"return %z : {T}"
    assert live_bytes(function(f"%x: {T}", T, *lines) + body) == [800, 1200, 800, 1200, 1200, 1200]


def test_macs_count_for_each_call_and_not_for_a_function_that_is_never_called():
    body = function(f"%x: {M}", M, ZERO, square("%y", "%x"), f"return %y : {M}", name="private @f")
    main = function(f"%x: {M}", M, call("%a", "f", "%x", M), call("%b", "f", "%a", M), f"return %b : {M}")
    found = summary(main + body + body.replace("@f", "@unused"))
    assert (found.macs, [layer.macs for layer in found.layers]) == (128, [0, 0, 128])


def test_calls_that_double_at_each_level_are_not_followed_one_by_one():
    graph = function(f"%x: {M}", M, ZERO, square("%y", "%x"), f"return %y : {M}", name="private @f0")
    for level in range(1, 61):
        lines = call("%a", f"f{level - 1}", "%x", M), call("%b", f"f{level - 1}", "%a", M), f"return %b : {M}"
        graph += function(f"%x: {M}", M, *lines, name=f"private @f{level}" if level < 60 else "@main")
    assert summary(graph).macs == 64 << 60


def test_recursion_leaves_the_figures_unknown():
    found = summary(function(f"%x: {T}", T, call("%y", "main", "%x"), f"return %y : {T}"))
    assert (found.macs, found.peak_bytes, found.weight_bytes) == (None, None, 0)


def test_a_branch_costs_what_its_costlier_side_does():
    sides = (
        f"^bb0(%a: {M}):\n{ZERO}\n{square('%b', '%a')}\ntosa.yield %b : {M}",
        f"^bb0(%a: {M}):\n{ZERO}\n{square('%b', '%a')}\n{square('%c', '%b')}\ntosa.yield %c : {M}",
    )
    branch = '%y = "tosa.cond_if"(%if, %x) ({{\n{}\n}}, {{\n{}\n}})'.format(*sides) + f" : (tensor<i1>, {M}) -> {M}"
    found = summary(function(f"%if: tensor<i1>, %x: {M}", M, branch, f"return %y : {M}"), extensions="controlflow")
    assert (found.macs, found.peak_bytes) == (128, 128)


def test_an_outer_tensor_is_live_while_a_region_reads_it():
    side = f"{unary('%b', '%x')}\n{unary('%c', '%b')}\ntosa.yield %c : {T}"
    branch = f'%y = "tosa.cond_if"(%if) ({{\n{side}\n}}, {{\n{side}\n}}) : (tensor<i1>) -> {T}'
    assert summary(function(f"%if: tensor<i1>, %x: {T}", T, branch, f"return %y : {T}")).peak_bytes == 1200


@pytest.mark.parametrize(("step", "macs"), [(square("%b", "%a"), None), (unary("%b", "%a", M), 0)])
def test_a_loop_has_unknown_macs_unless_it_has_none(step, macs):
    test = '%go = "tosa.const"() <{values = dense<false> : tensor<i1>}> : () -> tensor<i1>\ntosa.yield %go : tensor<i1>'
    body = f"{ZERO}\n{step}\ntosa.yield %b : {M}"
    loop = f'%y = "tosa.while_loop"(%x) ({{\n^bb0(%a: {M}):\n{test}\n}}, {{\n^bb0(%a: {M}):\n{body}\n}}) : ({M}) -> {M}'
    found = summary(function(f"%x: {M}", M, loop, f"return %y : {M}"), extensions="controlflow")
    assert (found.macs, found.peak_bytes) == (macs, 128)


def test_a_variable_is_always_live():
    assert live_bytes("tosa.variable @state = dense<0> : tensor<10xi32>\n" + RESIDUAL) == [840, 1240, 1240, 840]


DYNAMIC = function(f"%x: {M}", M, ZERO, square("%y", "%x"), f"return %y : {M}").replace("1x4x4", "?x4x4")


def test_a_dynamic_size_leaves_unknown_only_what_depends_on_it():
    assert summary(DYNAMIC)[:3] == (4, None, None)
    assert summary(DYNAMIC).inputs[0].shape == (None, 4, 4)
    assert summary(DYNAMIC, input_shape="3x4x4")[:3] == (4, 192, 384)


def test_sizes_that_follow_from_the_inputs_are_filled_in():
    graph = DYNAMIC.replace("%x: tensor<?", "%x: tensor<2").replace(
        "(tensor<?x4x4xf32>, tensor<?", "(tensor<2x4x4xf32>, tensor<2"
    )
    found = summary(graph, profile="dialect")
    assert (found.macs, found.outputs[0].shape, found.layers[0].location.line) == (128, (2, 4, 4), 3)


@pytest.mark.parametrize(
    ("old", "new", "peak"),
    [("abs %a", "abs %nowhere", 1200), ("abs %x", "abs %d", 1200), ("tosa.abs %a", "tosa.sqrt %a", 1200)],
    ids=["undefined", "cycle", "unknown operator"],
)
def test_a_malformed_graph_is_measured_as_it_stands(old, new, peak):
    report = tosa_verify.verify(RESIDUAL.replace(old, new), summary=True)
    assert (report.status, report.summary.peak_bytes) == ("fail", peak)


def test_a_custom_operator_counts_the_macs_that_its_signature_gives(folder):
    (folder / "dot.yaml").write_text(
        "format: 1\nop: CUSTOM\nmatches: {operator_name: dot}\ntraits: [accumulates]\ninputs: {x: {}}\n"
        "outputs: {y: {}}\nmultiplications: x.size * y.size\n"
    )
    names = 'operator_name = "dot", domain_name = "", implementation_attrs = ""'
    graph = function(f"%x: {T}", T, f"%y = tosa.custom %x {{{names}}} : ({T}) -> {T}", f"return %y : {T}")
    assert (summary(graph).macs, summary(graph, rules="dot.yaml").macs) == (0, 10_000)


@pytest.mark.parametrize("emit", ["tosa", "json", "mlir"])
def test_every_format_has_the_same_figures(emit):
    source = DATA.parents[1] / "examples" / "cnn.mlir"
    written = tosa_verify.fix(source, emit=emit, summary=True)
    assert summary(written.content)[:3] == written.report.summary[:3]
    assert written.report.summary[1:3] == (6 * 6 * 4 * 27, 1536)

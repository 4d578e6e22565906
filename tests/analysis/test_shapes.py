"""Shapes follow from the rules' own equations, through every kind of structure."""

from pathlib import Path

import pytest

from tests.fixes.support import graph_of, mlir
from tests.support import rules_broken, selection, verify
from tools.check_inference import wrongly_inferred
from tosa_verify.analysis.shapes import infer_shapes
from tosa_verify.examples import operator_example
from tosa_verify.rulebook.specification import version_names


def target_for(version="1.0", flags=""):
    return selection(f"--profile dialect {flags}").target(version)


def outputs(text, version="1.0", flags=""):
    inferred = infer_shapes(graph_of(mlir(text)), target_for(version, flags)).graph
    return [value.type.shape for value in inferred.functions[0].outputs]


@pytest.mark.parametrize("version", version_names())
def test_every_operator_gives_its_examples_shapes_back(version):
    target = target_for(version)
    graphs = [graph_of(operator_example(rule).graph) for rule in target.operator_rules()]
    assert len(graphs) > 60
    assert [str(operator) for graph in graphs for operator in wrongly_inferred(graph, target)] == []


def test_the_sizes_that_are_known_are_inferred_beside_those_that_are_not():
    assert outputs("""func.func @main(%x: <?x8x?x3xf32>) -> tensor<*xf32> {
  %y = tosa.max_pool2d %x {kernel = array<i64: 2, 2>, stride = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>}
    : (<?x8x?x3xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}""") == [(None, 4, None, 3)]


def test_a_users_operator_is_inferred_from_its_check_and_a_devices_check_infers_nothing():
    Path("halve.yaml").write_text("""format: 1
op: HALVE
inputs: {input: {type: T, shape: [N, C]}}
outputs: {output: {type: T, shape: [N, H]}}
checks: [{id: size, require: H == C // 2, message: wrong}]
""")
    Path("one.yaml").write_text("format: 1\nop: ABS\nchecks: [{id: a/b, require: 'output.shape[0] == 1', message: m}]")
    text = """func.func @main(%x: <?x6xf32>) -> <?x?xf32> {
  %h = tosa.halve %x : (<?x6xf32>) -> <?x?xf32>
  %y = tosa.abs %h : (<?x?xf32>) -> <?x?xf32>
  return %y : <?x?xf32>
}"""
    assert outputs(text, flags=f"--rules '{Path.cwd()}'") == [(None, 3)]


BRANCHES = """func.func @main(%c: <i1>, %x: <2x3xf32>) -> <?x?xf32> {
  %y = "tosa.cond_if"(%c, %x) ({
  ^a(%a: <?x?xf32>):
    tosa.yield %a : <?x?xf32>
  }, {
  ^b(%b: <?x?xf32>):
    %s = tosa.reduce_sum %b {axis = 0 : i32} : (<?x?xf32>) -> <?x?xf32>
    tosa.yield %s : <?x?xf32>
  }) : (<i1>, <2x3xf32>) -> <?x?xf32>
  return %y : <?x?xf32>
}"""


def test_branches_give_what_they_agree_on():
    assert outputs(BRANCHES) == [(None, 3)]


LOOP = """func.func @main(%c: <i1>, %x: <2x3xf32>) -> <?x?xf32> {
  %y:2 = "tosa.while_loop"(%c, %x) ({
  ^a(%go: <i1>, %a: <?x?xf32>):
    tosa.yield %go : <i1>
  }, {
  ^b(%on: <i1>, %b: <?x?xf32>):
    %s = BODY : (<?x?xf32>, <?x?xf32>) -> <?x?xf32>
    tosa.yield %on, %s : <i1>, <?x?xf32>
  }) : (<i1>, <2x3xf32>) -> (<i1>, <?x?xf32>)
  return %y#1 : <?x?xf32>
}"""


@pytest.mark.parametrize(
    ("body", "shape"), [("tosa.add %b, %b", (2, 3)), ("tosa.concat %b, %b {axis = 0 : i32}", (None, 3))]
)
def test_a_loop_keeps_only_the_sizes_that_its_body_keeps(body, shape):
    assert outputs(LOOP.replace("BODY", body)) == [shape]


CALLS = """func.func @main(%x: <2xf32>, %y: <SIZExf32>) -> (<?xf32>, <?xf32>) {
  %u = tensor.cast %x : <2xf32> to <?xf32>
  %v = tensor.cast %y : <SIZExf32> to <?xf32>
  %a = func.call @twice(%u) : (<?xf32>) -> <?xf32>
  %b = func.call @twice(%v) : (<?xf32>) -> <?xf32>
  return %a, %b : <?xf32>, <?xf32>
}
func.func private @twice(%x: <?xf32>) -> <?xf32> {
  %y = tosa.concat %x, %x {axis = 0 : i32} : (<?xf32>, <?xf32>) -> <?xf32>
  return %y : <?xf32>
}""".replace("<SIZE", "tensor<SIZE")


@pytest.mark.parametrize("size", [2, 5])
def test_each_call_gives_the_shape_for_its_own_arguments(size):
    assert outputs(CALLS.replace("SIZE", str(size))) == [(4,), (2 * size,)]


def test_a_variable_has_the_shape_that_it_is_written_with():
    assert outputs("""tosa.variable @v : <?xf32>
func.func @main(%x: <4xf32>) -> <?xf32> {
  tosa.variable_write @v, %x : <4xf32>
  %y = tosa.variable_read @v : <?xf32>
  return %y : <?xf32>
}""") == [(4,)]


def test_shape_operators_are_followed_entry_by_entry():
    text = """func.func @main(%x: <?x4x6xf32>) -> <?x?xf32> {
  %n = tosa.dim %x {axis = 0 : i32} : (<?x4x6xf32>) -> !tosa.shape<1>
  %h = tosa.dim %x {axis = 1 : i32} : (<?x4x6xf32>) -> !tosa.shape<1>
  %nh = tosa.concat_shape %n, %h : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<2>
  %k = shape [1, 6]
  %s = tosa.mul_shape %nh, %k : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  %y = tosa.reshape %x, %s : (<?x4x6xf32>, !tosa.shape<2>) -> <?x?xf32>
  return %y : <?x?xf32>
}"""
    assert outputs(text, "1.1") == [(None, 24)]


HIDDEN = mlir("""func.func @main(%x: <?x3xf32>, %y: <?x4xf32>) -> <?x?xf32> {
  %a = tosa.abs %x : (<?x3xf32>) -> <?x?xf32>
  %s = tosa.add %a, %y : (<?x?xf32>, <?x4xf32>) -> <?x?xf32>
  return %s : <?x?xf32>
}""")


def test_what_is_wrong_at_every_size_is_reported_at_its_operator():
    (found,) = verify(HIDDEN, "--profile dialect").diagnostics
    assert (found.rule, found.location.line, found.location.graph_path) == ("add/broadcast", 3, "main/op[1]")
    assert rules_broken(HIDDEN.replace("x4x", "x3x"), "--profile dialect") == []


def test_shapes_follow_calls_that_are_linked_more_deeply_than_the_stack_goes():
    def function(name, body):
        return f"func.func {name}(%x: <?xf32>) -> <?xf32> {{ %y = {body} : (<?xf32>) -> <?xf32> return %y : <?xf32> }}"

    links = [function(f"private @f{i}", f"call @f{i + 1}(%x)") for i in range(1200)]
    first = function("@main", "call @f0(%x)")
    graph = graph_of(mlir("\n".join([first, *links, function("private @f1200", "tosa.abs %x")])))
    inferred = infer_shapes(graph, target_for(), {graph.functions[0].inputs[0]: (7,)}).graph
    assert inferred.functions[0].outputs[0].type.shape == (7,)

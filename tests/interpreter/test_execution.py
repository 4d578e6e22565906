"""Whole graphs: control flow, variables, calls, foreign operators, limits and malformed structure."""

import weakref

import numpy as np
import pytest

from tests.interpreter.support import array, read, run, target
from tosa_verify.interpreter import LimitError, Limits, RunError, run_graph

T = "tensor<i32>"


def main(body, parameters=f"%x: {T}", returned=T, before=""):
    return f"{before}\nfunc.func @main({parameters}) -> {returned} {{\n{body}\nreturn %y : {returned}\n}}\n"


def add(result, a, b):
    return f"{result} = tosa.add {a}, {b} : ({T}, {T}) -> {T}\n"


def const(result, value, type=T):
    return f'{result} = "tosa.const"() <{{values = dense<{value}> : {type}}}> : () -> {type}\n'


DOUBLING = main(
    f"""{const("%limit", 100)}
    %y = tosa.while_loop (%i = %x) : ({T}) -> {T} {{
      %more = tosa.greater %limit, %i : ({T}, {T}) -> tensor<i1>
      tosa.yield %more : tensor<i1>
    }} do {{
    ^body(%j: {T}):
      {add("%next", "%j", "%j")}
      tosa.yield %next : {T}
    }}"""
)


@pytest.mark.parametrize(("start", "expected"), [(3, 192), (100, 100)])
def test_a_loop_reads_an_outer_value_on_every_iteration(start, expected):
    assert run(DOUBLING, start).outputs == [expected]


def test_an_endless_loop_stops_at_the_limit_and_keeps_what_was_broken():
    with pytest.raises(LimitError, match="WHILE_LOOP cannot be run: the run passes the limit of 50 loop") as caught:
        run(DOUBLING, -1, limits=Limits(iterations=50))
    assert [each.rule for each in caught.value.broken_requirements] == ["add/overflow"]


def test_the_limit_allows_as_many_iterations_as_it_says():
    assert run(DOUBLING, 3, limits=Limits(iterations=6)).outputs == [192]


@pytest.mark.parametrize(("condition", "expected"), [(True, 10), (False, 5)])
def test_a_branch_takes_arguments_or_reads_outer_values(condition, expected):
    parameters = f"%c: tensor<i1>, %x: {T}"
    outer = f"""%y = tosa.cond_if %c -> ({T}) {{ {add("%z", "%x", "%x")} tosa.yield %z : {T} }}
        else {{ tosa.yield %x : {T} }}"""
    passed = f""" %y = "tosa.cond_if"(%c, %x) ({{ ^a(%a: {T}): {add("%z", "%a", "%a")} tosa.yield %z : {T} }},
        {{ ^b(%b: {T}): tosa.yield %b : {T} }}) : (tensor<i1>, {T}) -> {T}"""
    assert run(main(outer, parameters), condition, 5, version="0.80").outputs == [expected]
    assert run(main(passed, parameters), condition, 5).outputs == [expected]


def calling(callee):
    return f"%y = func.call @{callee}(%x) : ({T}) -> {T}"


def test_a_call_runs_its_function():
    twice = f"func.func private @twice(%a: {T}) -> {T} {{\n{add('%b', '%a', '%a')}return %b : {T}\n}}"
    assert run(main(calling("twice"), before=twice), 4).outputs == [8]


def test_endless_recursion_stops_at_the_limit():
    with pytest.raises(LimitError, match="deeper than the limit of 64"):
        run(main(calling("main")), 4)


def test_a_variable_holds_its_initial_value_and_then_what_is_written():
    body = f"""%a = tosa.variable_read @state : {T}
        tosa.variable_write @state, %x : {T}
        %b = tosa.variable_read @state : {T}
        {add("%y", "%a", "%b")}"""
    graph = read(main(body, before=f"tosa.variable @state = dense<100> : {T}"))
    assert [run_graph(graph, target(), [x]) for x in (5, 6)] == [([105], []), ([106], [])]
    outputs, (broken,) = run(main(body, before=f"tosa.variable @state : {T}"), 5)
    assert (outputs, broken.rule) == ([5], "variable/never-written")
    _, broken = run(main(body, before="tosa.variable @state = dense<1> : tensor<i8>"), 5)
    assert {each.rule for each in broken} == {"variable/type"}


def test_a_constant_is_decoded_when_first_used_and_values_are_freed_after_their_last_use():
    type, seen, alive = "tensor<2xf32>", [], []
    body = const("%unused", "0.0", type) + const("%late", "[1.0, 2.0]", type)
    body += f"%a = tosa.exp %x : ({type}) -> {type}\n%b = tosa.abs %a : ({type}) -> {type}\n"
    body += f"%y = tosa.add %b, %late : ({type}, {type}) -> {type}"

    def observe(operator, operands, results):
        seen.append((operator.name, weakref.ref(results[0])))
        alive.append([name for name, reference in seen if reference() is not None])

    assert run(main(body, f"%x: {type}", type), [0, 0], observe=observe).outputs[0].tolist() == [2, 3]
    assert alive == [["EXP"], ["EXP", "ABS"], ["ABS", "CONST"], ["ABS", "CONST", "ADD"]]


def test_the_values_in_use_are_limited_together():
    def sums(keeps_all):
        names = [f"%v{index}" for index in range(4)]
        steps = "".join(add(name, last, last) for name, last in zip(names, ["%x", *names], strict=False))
        return main(
            steps + (add("%s", "%v0", "%v1") + add("%y", "%v2", "%v3") if keeps_all else add("%y", "%v3", "%x"))
        )

    assert run(sums(False), 1, limits=Limits(bytes=12)).outputs == [17]
    with pytest.raises(LimitError, match="the values in use pass the limit of 12 bytes"):
        run(sums(True), 1, limits=Limits(bytes=12))


def test_an_error_of_the_observer_is_its_own():
    def observe(operator, operands, results):
        if operator.name == "ADD":
            raise ValueError("stop")

    with pytest.raises(ValueError, match=r"^stop$"):
        run(DOUBLING, 3, observe=observe)


def test_operators_run_after_their_producers_whatever_the_order():
    graph = read(main(add("%a", "%x", "%x") + add("%y", "%a", "%x")))
    graph.functions[0].operators.reverse()
    assert run_graph(graph, target(), [1]).outputs == [3]
    last, first = graph.functions[0].operators
    first.operands = [last.results[0]] * 2
    with pytest.raises(RunError, match="depends on itself"):
        run_graph(graph, target(), [1])


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (add("%y", "%x", "%nothing"), "%nothing is used but never defined"),
        (calling("missing"), "no body for the function missing"),
        (f"%y = tosa.variable_read @missing : {T}", "the variable missing is not declared"),
        (f'%y = "tf.Relu"(%x) : ({T}) -> {T}', "tf.Relu cannot be run: the interpreter has no kernel"),
        (
            f'%y = "tosa.const"() <{{values = dense_resource<__elided__> : {T}}}> : () -> {T}',
            "does not hold the numbers",
        ),
        (f"%y = tosa.abs %x : ({T}) -> tensor<2xi32>", r"%y comes out with the shape \[\], but its type is tensor<2x"),
    ],
)
def test_a_graph_that_cannot_run_says_why(body, message):
    with pytest.raises(RunError, match=message):
        run(main(body), 1)


def test_an_operator_of_a_later_version_has_its_later_meaning():
    type = "tensor<f32>"
    assert run(main(f"%y = tosa.cos %x : ({type}) -> {type}", f"%x: {type}", type), 0, version="0.80").outputs == [1]


def test_shape_arithmetic_of_other_dialects_follows_the_arrays():
    body = """%zero = arith.constant 0 : index
        %two = arith.constant 2 : index
        %rows = tensor.dim %x, %zero : tensor<?x2xf32>
        %size = arith.muli %rows, %two : index
        %narrow = arith.index_cast %size : index to i32
        %shape = tensor.from_elements %narrow : tensor<1xi32>
        %flat = tensor.reshape %x(%shape) : (tensor<?x2xf32>, tensor<1xi32>) -> tensor<?xf32>
        %ones = arith.constant dense<1.0> : tensor<1xf32>
        %sum = tosa.add %flat, %ones : (tensor<?xf32>, tensor<1xf32>) -> tensor<?xf32>
        %y = tensor.cast %sum : tensor<?xf32> to tensor<*xf32>"""
    graph = main(body, "%x: tensor<?x2xf32>", "tensor<*xf32>")
    assert run(graph, [[1, 2], [3, 4], [5, 6]]).outputs[0].tolist() == [2, 3, 4, 5, 6, 7]


def test_quantised_values_are_held_with_the_sign_of_their_storage():
    real, quantized = "tensor<4xf32>", "tensor<4x!quant.uniform<u8:f32, 0.5:128>>"
    start = f"%q = quant.qcast %x : {real} to {quantized}\n"
    x = array("f32", [-100, 0.25, 1, 100])
    stored = main(f"{start}%y = quant.scast %q : {quantized} to tensor<4xi8>", f"%x: {real}", "tensor<4xi8>")
    assert run(stored, x).outputs[0].view(np.uint8).tolist() == [0, 129, 130, 255]
    clamp = f"%c = tosa.clamp %q {{min_val = 100 : ui8, max_val = 200 : ui8}} : ({quantized}) -> {quantized}\n"
    back = main(f"{start}{clamp}%y = quant.dcast %c : {quantized} to {real}", f"%x: {real}", real)
    assert run(back, x).outputs[0].tolist() == [-14, 0.5, 1, 36]


def test_each_channel_is_quantised_by_its_own_scale():
    quantized = "tensor<2x2x!quant.uniform<i8:f32:0, {1.0, 0.5:1}>>"
    graph = main(f"%y = quant.qcast %x : tensor<2x2xf32> to {quantized}", "%x: tensor<2x2xf32>", quantized)
    assert run(graph, [[1, 2], [1, 2]]).outputs[0].tolist() == [[1, 2], [3, 5]]


def test_an_unrealized_cast_keeps_the_bits():
    cast = "%y = builtin.unrealized_conversion_cast %x : tensor<1xui8> to tensor<1xi8>"
    assert run(main(cast, "%x: tensor<1xui8>", "tensor<1xi8>"), [255]).outputs[0].tolist() == [-1]

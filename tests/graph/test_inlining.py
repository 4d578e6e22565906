import io
import math

import pytest

import tosa_verify
from tests.fixes.support import mlir
from tosa_verify import formats
from tosa_verify.formats.io.content import Content
from tosa_verify.graph.inlining import inlined, inlined_size
from tosa_verify.graph.use_def import UseDef


def read(text):
    return formats.read(Content(io.BytesIO(text.encode()))).graphs[0]


def calls(depth, each=1, last="tosa.abs %y0"):
    """Returns functions of which each calls the next `each` times, and the last runs `last`."""
    functions = []
    for level in range(depth + 1):
        steps = [f"func.call @f{level + 1}(%y{n})" for n in range(each)] if level < depth else [last]
        body = "".join(f"  %y{n} = {step} : (<2xf32>) -> <2xf32>\n" for n, step in enumerate(steps, 1))
        head = f"func.func {'private' if level else ''} @f{level}(%y0: <2xf32>) -> <2xf32>"
        functions.append(f"{head} {{\n{body}  return %y{len(steps)} : <2xf32>\n}}\n")
    return mlir("".join(functions))


def test_each_inlined_operator_knows_the_one_that_it_copies():
    graph = read(calls(2, each=2))
    revision = inlined(graph)
    (main,) = revision.graph.functions
    assert list(map(revision.original_of, main.operators)) == graph.functions[-1].operators * 4
    made = [*main.inputs, *(operator.results[0] for operator in main.operators)]
    assert [*(operator.operands[0] for operator in main.operators), *main.outputs] == made


def test_a_call_inside_a_region_of_a_called_function_is_inlined():
    branch = "{\n^bb0(%a: <2xf32>):\n%b = func.call @f0(%a) : (<2xf32>) -> <2xf32>\ntosa.yield %b : <2xf32>\n}"
    signature = "(<i1>, <2xf32>) -> <2xf32>"
    text = calls(1).replace("func.func  @f0", "func.func private @f0") + mlir(f"""
func.func private @choose(%c: tensor<i1>, %x: <2xf32>) -> <2xf32> {{
  %y = "tosa.cond_if"(%c, %x) ({branch}, {branch}) : {signature.replace("<i1>", "tensor<i1>")}
  return %y : <2xf32>
}}
func.func @main(%c: tensor<i1>, %x: <2xf32>) -> <2xf32> {{
  %y = func.call @choose(%c, %x) : {signature.replace("<i1>", "tensor<i1>")}
  return %y : <2xf32>
}}""")
    _, main, *branches = inlined(read(text)).graph.blocks()
    assert [[operator.name for operator in block.operators] for block in (main, *branches)] == [
        ["COND_IF"],
        ["ABS"],
        ["ABS"],
    ]
    assert [block.outputs for block in branches] == [block.operators[0].results for block in branches]


@pytest.mark.parametrize(
    ("text", "size"),
    [(calls(2, each=2), 10), (calls(40, each=2), 3 * 2**40 - 2), (calls(1, last="func.call @f0(%y0)"), math.inf)],
    ids=["small", "huge", "recursive"],
)
def test_the_size_is_known_without_inlining(text, size):
    graph = read(text)
    assert inlined_size(graph, UseDef(graph)) == size


def test_a_chain_of_a_thousand_calls_is_written_as_a_tosa_file():
    assert tosa_verify.verify(tosa_verify.fix(calls(1000), emit="tosa").content)

"""The kernels cover the rules, and `cost` estimates their work."""

import math

import pytest

from tests.interpreter.support import bind, read, target
from tools.samples import sample_inputs
from tosa_verify.examples import operator_example
from tosa_verify.graph.types import Type
from tosa_verify.interpreter import cost, run_graph
from tosa_verify.interpreter.execution import STATEFUL
from tosa_verify.interpreter.kernels import KERNELS
from tosa_verify.rulebook.specification import specification, version_names

# The specification gives CUSTOM no meaning.
OPERATORS = [
    (version, name)
    for version in version_names()
    for name in specification(version).operator_names()
    if "BLOCK_SCALED" not in name and name != "CUSTOM"
]


def test_every_operator_has_a_kernel_and_every_kernel_an_operator():
    assert {name for _, name in OPERATORS} == {*KERNELS, *STATEFUL} - {"func.call", "tf.If"}


@pytest.mark.parametrize("version", version_names())
def test_the_example_of_every_operator_runs(version):
    observed = set()
    names = {name for each, name in OPERATORS if each == version} - STATEFUL
    for name in names:
        graph = read(operator_example(target(version).operator(name)).graph)
        inputs = sample_inputs(graph.entry(), 0)
        run_graph(graph, target(version), inputs, lambda operator, *_: observed.add(operator.name))
    # Nothing reads the shape in CONST_SHAPE's example, so it is not run.
    assert names - {"CONST_SHAPE"} <= set(map(specification(version).operator_name, observed))


def test_every_input_reaches_its_kernel():
    for version, name in OPERATORS:
        if name in KERNELS:
            taken = {parameter.name for parameter in KERNELS[name].parameters}
            inputs = {argument.name.removesuffix("_input") for argument in target(version).operator(name).inputs}
            assert inputs <= taken, (version, name)


def tensors(*shapes):
    return [Type("f32", shape) for shape in shapes]


def test_cost_counts_elements_and_the_terms_of_sums():
    assert cost(bind("ADD", tensors((4, 1), (1, 5)), tensors((4, 5)))) == 4 + 5 + 20
    assert cost(bind("MATMUL", tensors((1, 2, 3), (1, 3, 4), (1,), (1,)), tensors((1, 2, 4)))) == 28 + 8 * 3
    operands = tensors((1, 5, 5, 2), (4, 3, 3, 2), (4,), (1,), (1,))
    assert cost(bind("CONV2D", operands, tensors((1, 3, 3, 4)))) == 164 + 36 * 18 + 9 * 500
    assert cost(bind("MAX_POOL2D", tensors((1, 4, 4, 1)), tensors((1, 2, 2, 1)), kernel=(3, 3))) == 20 + 4 * 9 + 9 * 500


def test_cost_is_infinite_for_a_dynamic_size_or_without_a_kernel():
    assert cost(bind("ABS", tensors((None,)), tensors((4,)))) == math.inf
    assert cost(bind("VARIABLE_READ", [], tensors((4,)))) == math.inf

"""How many multiplications an operator says that one run takes."""

import pytest

from tests.fixes.support import graph_of
from tests.support import selection
from tosa_verify.examples import operator_example
from tosa_verify.rulebook.binding import BoundOperator


@pytest.mark.parametrize(
    ("version", "name", "expected"),
    [
        ("1.0", "CONV2D", (4 * 4 * 6) * (3 * 3 * 3)),
        ("1.0", "CONV3D", (4 * 4 * 4 * 6) * (3 * 3 * 3 * 3)),
        ("1.0", "DEPTHWISE_CONV2D", (4 * 4 * 6) * (3 * 3)),
        ("1.0", "TRANSPOSE_CONV2D", (9 * 9 * 3) * (3 * 3 * 6)),
        ("1.0", "MATMUL", 2 * 3 * 4),
        ("1.0", "MUL", 6),
        ("1.0", "RESCALE", 6),
        ("0.80", "FULLY_CONNECTED", 2 * 3 * 6),
        ("1.1", "MATMUL", 2 * 3 * 4),
        ("1.1", "MATMUL_T", 2 * 3 * 4),
        ("1.1", "MATMUL_T_BLOCK_SCALED", 3 * 2 * 4 * 64),
        ("1.1", "CONV2D_BLOCK_SCALED", (4 * 4 * 6) * (3 * 3 * 64)),
    ],
)
def test_multiplications_of_an_operators_example(version, name, expected):
    target = selection(f"--spec {version}").target(version)
    rule = target.operator(name)
    *_, operator = (each for block in graph_of(operator_example(rule).graph).blocks() for each in block.operators)
    assert rule.multiplications(BoundOperator(rule, operator, target).scope) == expected

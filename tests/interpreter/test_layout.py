"""Layout operators, reductions and shape operators, against values worked by hand."""

import math

import numpy as np
import pytest

from tests.interpreter.support import array, broken, evaluated, result
from tosa_verify.interpreter import LimitError, RunError

NAN, INF = math.nan, math.inf
GRID = array("i8", [[1, 2, 3], [4, 5, 6]])
ROWS = array("i8", [[[1], [2], [3]]])
WITH_NAN = array("f32", [[1, NAN, 3, NAN], [NAN, -INF, NAN, NAN], [NAN] * 4])
OLD, NEW = {"version": "0.80"}, {"version": "1.1"}


@pytest.mark.parametrize(
    ("name", "operands", "options", "expected"),
    [
        ("IDENTITY", [GRID], {}, GRID),
        ("CONCAT", [GRID, GRID[:, :1]], {"axis": 1}, [[1, 2, 3, 1], [4, 5, 6, 4]]),
        ("CONCAT", [array("i32", 1), array("i32", 2)], {"axis": 0, **OLD}, [1, 2]),
        ("PAD", [GRID, [0, 0, 1, 2], array("i8", [9])], {}, [[9, 1, 2, 3, 9, 9], [9, 4, 5, 6, 9, 9]]),
        ("PAD", [GRID, [-1, 1, 1, -2], array("i8", [9])], {}, [[9, 4], [9, 9]]),
        ("PAD", [GRID[0], array("i32", [[1, 0]])], {"quantization_info.input_zp": -5, **OLD}, [-5, 1, 2, 3]),
        ("PAD", [GRID[0], array("i64", [[0, 1]]), array("i8", 7)], OLD, [1, 2, 3, 7]),
        ("RESHAPE", [GRID, [-1, 2]], {}, [[1, 2], [3, 4], [5, 6]]),
        ("RESHAPE", [GRID[:1, :1], []], {}, 1),
        ("RESHAPE", [GRID], {"new_shape": (-1,), **OLD}, [1, 2, 3, 4, 5, 6]),
        ("REVERSE", [GRID], {"axis": 1}, [[3, 2, 1], [6, 5, 4]]),
        ("SLICE", [GRID, [1, 1], [1, -1]], {}, [[5, 6]]),
        ("SLICE", [GRID], {"start": (0, 2), "size": (2, 1), **OLD}, [[3], [6]]),
        ("TILE", [GRID[:, :2], [1, 2]], {}, [[1, 2, 1, 2], [4, 5, 4, 5]]),
        ("TILE", [GRID[0]], {"multiples": (2,), **OLD}, [1, 2, 3, 1, 2, 3]),
        ("TILE", [GRID[0], [2]], OLD, [1, 2, 3, 1, 2, 3]),
        ("PAD", [GRID[0], [1, 0]], OLD, [0, 1, 2, 3]),
        ("TRANSPOSE", [GRID[None]], {"perms": (2, 0, 1)}, [[[1, 4]], [[2, 5]], [[3, 6]]]),
        ("TRANSPOSE", [GRID, array("i32", [1, 0])], OLD, [[1, 4], [2, 5], [3, 6]]),
        ("GATHER", [GRID[..., None], array("i32", [[2, 2], [0, 1]])], {}, [[[3], [3]], [[4], [5]]]),
        ("ROW_GATHER", [ROWS, array("i32", [[1, 0]]), array("i32", [2])], NEW, [[[2], [3], [1], [2]]]),
        ("SCATTER", [ROWS, array("i32", [[2, 0]]), array("i8", [[[7], [8]]])], {}, [[[8], [2], [7]]]),
        ("REDUCE_ALL", [GRID > 1], {"axis": 1}, [[0], [1]]),
        ("REDUCE_ANY", [GRID > 5], {"axis": 0}, [[0, 0, 1]]),
        ("REDUCE_MAX", [WITH_NAN], {"axis": 1}, [[NAN]] * 3),
        ("REDUCE_MAX", [WITH_NAN], {"axis": 1, "nan_mode": "IGNORE"}, [[3], [-INF], [NAN]]),
        ("REDUCE_MIN", [GRID], {"axis": 0}, [[1, 2, 3]]),
        ("REDUCE_PRODUCT", [GRID.astype(np.float16)], {"axis": 1}, [[6], [120]]),
        ("REDUCE_SUM", [GRID.astype(np.int32)], {"axis": 0}, [[5, 7, 9]]),
        ("REDUCE_SUM", [array("f16", [2048, 1, 1])], {"axis": 0}, [2050]),
        ("ARGMAX", [array("i8", [-128, 4, 4])], {"axis": 0, "to": "i32"}, 1),
        ("ARGMAX", [WITH_NAN], {"axis": 1, "to": "i32"}, [1, 0, 0]),
        ("ARGMAX", [WITH_NAN], {"axis": 1, "to": "i32", "nan_mode": "IGNORE"}, [2, 1, 0]),
        ("ARGMIN", [array("i8", [3, 1, 1])], {"axis": 0, "to": "i32", **NEW}, 1),
        ("DIM", [GRID], {"axis": 1, "to": "i32", **OLD}, 3),
        ("DIM", [GRID], {"axis": 1, "to": "index", **NEW}, [3]),
        ("ADD_SHAPE", [[7, 8], [2, 4]], NEW, [9, 12]),
        ("SUB_SHAPE", [[7, 8], [2, 4]], NEW, [5, 4]),
        ("MUL_SHAPE", [[7, 8], [2, 4]], NEW, [14, 32]),
        ("MAX_SHAPE", [[7, 1], [2, 4]], NEW, [7, 4]),
        ("MIN_SHAPE", [[7, 1], [2, 4]], NEW, [2, 1]),
        ("DIV_CEIL_SHAPE", [[7, 8], [2, 4]], NEW, [4, 2]),
        ("DIV_FLOOR_SHAPE", [[7, 8], [2, 4]], NEW, [3, 2]),
        ("MOD_SHAPE", [[7, 8], [2, 4]], NEW, [1, 0]),
        ("EXP2_SHAPE", [[0, 40]], NEW, [1, 2**40]),
        ("LOG2_CEIL_SHAPE", [[1, 8, 9]], NEW, [0, 3, 4]),
        ("LOG2_FLOOR_SHAPE", [[1, 8, 2**60 - 1]], NEW, [0, 3, 59]),
        ("CONCAT_SHAPE", [[1], [], [2, 3]], NEW, [1, 2, 3]),
        ("SLICE_SHAPE", [[4, 5, 6], array("i32", [1]), array("i32", [2])], NEW, [5, 6]),
    ],
)
def test_a_kernel_gives_the_value_worked_by_hand(name, operands, options, expected):
    output = result(name, *operands, **options)
    np.testing.assert_array_equal(output, expected)
    assert output.shape == np.shape(expected)


@pytest.mark.parametrize(
    ("name", "operands", "options", "expected", "rule", "message"),
    [
        ("GATHER", [ROWS, array("i32", [[0, 3]])], {}, [[[1], [3]]], "index-in-range", "[0, 1] is 3, outside 0 to 2"),
        ("GATHER", [ROWS, array("i32", [[-2]])], {}, [[[2]]], "index-in-range", "is -2"),
        ("ROW_GATHER", [ROWS, array("i32", [[2]]), array("i32", [2])], NEW, [[[3], [3]]], "index-in-range", "0 to 1"),
        ("SCATTER", [ROWS, array("i32", [[3]]), array("i8", [[[7]]])], {}, ROWS.tolist(), "index-in-range", "is 3"),
        (
            *("SCATTER", [ROWS, array("i32", [[1, 1]]), array("i8", [[[7], [8]]])], {}),
            *([[[1], [8], [3]]], "duplicate-index", "at [0, 0] is 1"),
        ),
        ("REDUCE_SUM", [array("i32", [2**31 - 1, 1, -1])], {"axis": 0}, [2**31 - 1], "overflow", "[1] is 2147483648"),
        ("MOD_SHAPE", [[7], [0]], NEW, [0], "divisor-positive", "is 0"),
        ("DIV_FLOOR_SHAPE", [[-1], [2]], NEW, [-1], "dividend-not-negative", "is -1"),
        ("LOG2_CEIL_SHAPE", [[0]], NEW, [0], "input-positive", "is 0"),
        ("EXP2_SHAPE", [[64]], NEW, [0], "exponent-range", "is 64"),
    ],
)
def test_a_failed_require_is_recorded_and_gives_the_natural_value(name, operands, options, expected, rule, message):
    output, found_rule, found_message = broken(name, *operands, **options)
    assert (output, found_rule) == (expected, f"{name.lower()}/{rule}")
    assert message in found_message


def test_shapes_that_are_asserted_equal_must_be():
    assert evaluated("ASSERT_EQUAL_SHAPE", [2, 1], [2, 5], results=0, allow_broadcast=True, **NEW) == ([], [])
    with pytest.raises(RunError, match=r"\[2, 1\] and \[2, 5\] differ"):
        evaluated("ASSERT_EQUAL_SHAPE", [2, 1], [2, 5], results=0, allow_broadcast=False, **NEW)


@pytest.mark.parametrize(
    ("name", "operands", "options", "message"),
    [
        ("SLICE", [GRID, [1, 1], [1, 3]], {}, "reach outside the input"),
        ("RESHAPE", [GRID, [4]], {}, r"RESHAPE cannot be run on \[2, 3\], \[1\]"),
        ("ADD", [GRID, GRID.T], {}, r"ADD cannot be run on \[2, 3\], \[3, 2\]"),
        ("ADD", [GRID], {}, "it has 1 operand, but its inputs are input1, input2"),
        ("REVERSE", [GRID], {}, "it has no axis"),
        ("REVERSE", [GRID], {"axis": "up"}, "its attribute axis is not valid"),
        ("CUSTOM", [GRID], {}, "no kernel"),
    ],
)
def test_a_malformed_operator_is_named_in_an_error(name, operands, options, message):
    with pytest.raises(RunError, match=message) as caught:
        evaluated(name, *operands, **options)
    assert caught.value.operator.name == name


@pytest.mark.parametrize(
    ("name", "operands"),
    [
        ("TILE", [GRID, [2**20, 2**20]]),
        ("PAD", [GRID, [2**20] * 4, array("i8", [0])]),
        ("ADD", [np.zeros((2**16, 1), np.int8), np.zeros((1, 2**16), np.int8)]),
        ("MATMUL", [np.zeros((1, 2**16, 1), np.int8), np.zeros((1, 1, 2**16), np.int8), *[array("i8", [0])] * 2]),
    ],
)
def test_a_result_that_is_too_large_is_refused_before_it_is_made(name, operands):
    with pytest.raises(LimitError, match="passes the limit of 1,073,741,824 elements"):
        evaluated(name, *operands)

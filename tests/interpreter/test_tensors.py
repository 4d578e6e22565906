"""Conversions between constants and arrays."""

import random
import subprocess
import sys

import numpy as np
import pytest

from tests.interpreter.support import array
from tosa_verify.graph import elements
from tosa_verify.graph.constants import Bytes, Listed, Packed, Sparse, Splat
from tosa_verify.graph.types import Quantization, Type
from tosa_verify.interpreter import RunError, dtype_of, to_array, to_constant

STRIDES = [
    *[("bool", 1), ("bool", 8), ("i4", 4), ("i4", 8), ("i8", 8), ("ui8", 8), ("i16", 16), ("i32", 32), ("i48", 48)],
    *[("i48", 64), ("i64", 64), ("ui64", 64), ("f16", 16), ("bf16", 16), ("f32", 32), ("f64", 64), ("fp8e4m3", 8)],
    *[("fp8e5m2", 8), ("fp8ue8m0", 8), ("fp6e2m3", 6), ("fp6e3m2", 6), ("fp4e2m1", 4)],
]


def numbers_of(values):
    with np.errstate(invalid="ignore"):
        return (values if values.dtype.kind in "iub" else values.astype(float)).ravel().tolist()


@pytest.mark.parametrize(("element", "stride"), STRIDES)
def test_bytes_are_read_as_the_rules_read_them_and_written_back(element, stride):
    constant = Packed(Type(element, (3, 7)), Bytes(random.Random(0).randbytes(200)), stride)
    values = to_array(constant)
    assert (values.dtype, values.shape) == (dtype_of(element), (3, 7))
    np.testing.assert_equal(numbers_of(values), elements.expand(constant))
    np.testing.assert_equal(elements.expand(to_constant(values, element)), elements.expand(constant))


def test_written_numbers_take_the_type_s_sign_and_precision():
    def listed(type, numbers):
        return to_array(Listed(type, type.shape, lambda: [numbers])).tolist()

    unsigned = Quantization("ui8", None, "f32", (1.0,), (0,), None)
    assert listed(Type("i8", (2,)), [200, -1]) == [-56, -1]
    assert listed(Type("i8", (2,), quantization=unsigned), [200, -1]) == [200, 255]
    assert listed(Type("f16", (2,)), [2049.0, 1e9]) == [2048, np.inf]


def test_a_sparse_constant_is_filled_with_zeros_and_a_splat_takes_no_memory():
    sparse = Sparse(Type("i32", (2, 2)), [(1, 0), (0, 1)], Splat(Type("i32", (2,)), 7))
    assert to_array(sparse).tolist() == [[0, 7], [7, 0]]
    splat = to_array(Splat(Type("f32", (2**20, 2**20)), 1.5))
    assert (splat[5, 5], splat.strides) == (1.5, (0, 0))


def test_only_equal_bits_make_a_splat():
    splat = to_constant(array("bf16", [[2, 2]]), "bf16")
    assert (type(splat), splat.type, splat.value) == (Splat, Type("bf16", (1, 2)), 2.0)
    assert type(to_constant(array("f32", [0.0, -0.0]), "f32")) is Packed
    assert elements.expand(to_constant(array("i32", []), "i32")) == ()


def test_a_type_without_a_dtype_is_refused():
    with pytest.raises(RunError, match="i128 cannot be computed"):
        dtype_of("i128")


def test_ml_dtypes_is_loaded_only_for_the_small_floats():
    script = "import sys, tosa_verify.interpreter as i; i.dtype_of('f16'); sys.exit('ml_dtypes' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0

"""A small constant is converted and measured without numpy, with the same results."""

import math
import struct

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tosa_verify.diagnostics import precision
from tosa_verify.graph import casts, dtypes, elements
from tosa_verify.graph.constants import Bytes, Listed, Packed, Splat
from tosa_verify.graph.types import Type

CODES = {"f64": "d", "f32": "f", "i64": "q", "i32": "i", "i8": "b", "bool": "B"}
EDGES = {"f64": [3.4028235677973366e38, 3.4028235677973362e38, 7.1e-46, 7e-46], "i64": [2**31, 2**24 + 1, -(2**31)]}


def lists_of(element):
    if dtypes.is_float(element):
        number = st.floats(width=dtypes.width(element))
    else:
        number = st.integers(*(dtypes.integer_range(element) or (0, 1))) | st.integers(0, 1)
    return st.lists(number | st.sampled_from(EDGES.get(element, [0])), min_size=1, max_size=4)


def forms(element, numbers):
    shape = (len(numbers),)
    type, data = Type(element, shape), struct.pack(f"<{len(numbers)}{CODES[element]}", *numbers)
    numbers = struct.unpack(f"<{len(numbers)}{CODES[element]}", data)
    packed = Packed(type, Bytes(data), 8 * len(data) // len(numbers))
    return Splat(type, numbers[0]), Listed(type, shape, lambda: [numbers]), packed


def answers(source, numbers, element):
    for constant in forms(source, numbers):
        for convert in [casts.converted] if dtypes.is_float(source) else [casts.converted, casts.saturated]:
            result = convert(constant, element)
            yield type(result), result.type, repr(elements.expand(result)), precision.precision_loss(constant, result)
        yield repr(casts.first_misfit(constant, element))
        yield precision.describe_narrowing([constant, constant]) if source == "f64" else None


@pytest.mark.parametrize("source", CODES)
@settings(max_examples=40, derandomize=True, deadline=None)
@given(data=st.data())
def test_plain_python_and_numpy_agree(source, data):
    numbers = data.draw(lists_of(source))
    for element in ("f64", "f32", "i64", "i32"):
        # A NaN has no value as an integer, and no fix converts one.
        if dtypes.is_float(source) and not dtypes.is_float(element) and not all(map(math.isfinite, numbers)):
            continue
        plain = list(answers(source, numbers, element))
        with pytest.MonkeyPatch.context() as patch:
            for module in (casts, precision):
                patch.setattr(module, "few_numbers", lambda constant: None)
            assert plain == list(answers(source, numbers, element))

"""Matching a user's arrays to a function's inputs, and sampling inputs."""

import io

import numpy as np
import pytest

from tests.interpreter.support import array, read
from tosa_verify.graph.model import Block, Operator, Value
from tosa_verify.graph.types import Type
from tosa_verify.interpreter import InputError, match_inputs


def function(*types, names=()):
    block = Block("main")
    block.inputs = [Value(f"%arg{index}", type) for index, type in enumerate(types)]
    block.input_names = names
    return block


PAIR = function(Type("i32", (None,)), Type("f32", ()), names=("ids", "scale"))


@pytest.mark.parametrize(
    "given", [[[1, 2], 3], {"scale": 3, "ids": [1, 2]}, {"in0": [1, 2], "%arg1": 3}, {"arg0": [1, 2], "in1": 3}]
)
def test_inputs_are_matched_by_position_or_by_any_name(given):
    ids, scale = match_inputs(PAIR, given)
    assert (ids.dtype, ids.tolist(), scale.dtype, scale.tolist()) == (np.int32, [1, 2], np.float32, 3)


def test_an_input_s_own_name_wins_over_its_position():
    swapped = function(Type("i32", ()), Type("i32", ()), names=("in1", "in0"))
    assert match_inputs(swapped, {"in0": 0, "in1": 1}) == [1, 0]


@pytest.mark.parametrize(
    ("given", "reason"),
    [
        ([[1]], "1 array given for 2 inputs"),
        (np.zeros(2), "the arrays must come in a list or a mapping"),
        ({"ids": [1]}, "no array is given for scale"),
        ({"idz": [1], "scale": 1}, "no input is called idz"),
        ({"ids": [1], "in0": [1]}, "ids and in0 name the same input"),
        ([[[1]], 1], "the array for ids has the shape [1, 1]"),
        ([[[1], 2], 1], "what is given for ids is not an array"),
        ([["a"], 1], "the array for ids holds <U1, not real numbers"),
        ([[0.5], 1], "the float64 array for ids has the value 0.5, which i32 cannot hold exactly"),
        ([[1], 1e300], "the float64 array for scale has the value 1e+300, which f32 cannot hold exactly"),
    ],
)
def test_a_mismatch_lists_the_inputs(given, reason):
    with pytest.raises(InputError) as caught:
        match_inputs(PAIR, given)
    assert str(caught.value) == f"{reason}; the graph's inputs are ids: tensor<?xi32>, scale: tensor<f32>"


@pytest.mark.parametrize(
    ("element", "given"),
    [
        ("i32", array("i64", [2**31])),
        ("i4", array("i8", [8])),
        ("i8", array("ui8", [200])),
        ("i64", array("ui64", [2**63])),
        ("i64", array("f64", [2**63])),
        ("i32", array("f32", [np.nan])),
        ("f64", array("i64", [2**53 + 1])),
        ("bool", array("i32", [2])),
        ("bf16", array("f64", [1e300])),
    ],
)
def test_no_value_is_changed_to_make_it_fit(element, given):
    with pytest.raises(InputError, match="cannot hold exactly"):
        match_inputs(function(Type(element, (1,))), [given])


@pytest.mark.parametrize("element", ["bf16", "fp8e4m3", "fp8e5m2"])
def test_small_floats_arrive_as_float32_or_as_raw_bytes(element):
    values, file = array(element, [1.5, -2, np.nan]), io.BytesIO()
    np.savez(file, values.astype(np.float32), values.view(f"V{values.itemsize}"), values.view(f"u{values.itemsize}"))
    file.seek(0)
    for given in np.load(file).values():
        (matched,) = match_inputs(function(Type(element, (3,))), [given])
        assert (matched.dtype, matched.tobytes()) == (values.dtype, values.tobytes())


def test_a_signless_input_takes_unsigned_numbers_where_it_is_read_as_unsigned():
    block = function(Type("i8", (1,)))
    block.operators = [Operator("RESCALE", block.inputs, [], {"input_unsigned": True})]
    assert match_inputs(block, [array("ui8", [200])])[0].tolist() == [-56]


def test_the_entry_is_main_or_the_first_public_function():
    def entry(*heads):
        return read("".join(f"func.func {head}() {{\nreturn\n}}\n" for head in heads)).entry().name

    assert entry("@other", "@main") == "main"
    assert entry("private @helper", "@forward") == entry("private @main", "@forward") == "forward"
    assert entry("private @helper", "private @main") == "main"
    assert entry("@a", "@b") == "a"

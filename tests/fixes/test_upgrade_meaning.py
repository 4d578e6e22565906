"""An upgrade keeps what a graph of TOSA 0.80 computes, or is unsafe, or is not made."""

import numpy as np
import pytest

import tosa_verify
from tests.fixes.old_graphs import BOUNDS, old
from tests.fixes.support import fix
from tests.support import verify

POOL = "kernel = array<i64: 1, 2>, stride = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>"
ROW = "<1x1x2x1xf32>"


def graph(statement, result="<1x1x1x1xf32>", source=ROW, constant="2.0"):
    return old(f"""func.func @main(%x: {source}) -> {result} {{
  %c = const dense<{constant}> : {ROW}
  %y = tosa.{statement} -> {result}
  return %y : {result}
}}""")


def power(exponent):
    return graph(f"pow %x, %c : ({ROW}, {ROW})", ROW, constant=exponent)


def run(text, *numbers):
    return tosa_verify.run(text.encode(), [np.float32(numbers).reshape(1, 1, 2, 1)])[0].ravel().tolist()


def test_a_square_becomes_a_product_which_takes_a_negative_base():
    fixed = fix(power("2.0"), "--spec 1.0")
    assert (fixed.left, "POW" in fixed.operators, run(fixed.text, -3, np.inf)) == ([], False, [9, np.inf])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (power("3.0"), "POW is then unpredictable"),
        (graph(f"pow %c, %x : ({ROW}, {ROW})", ROW), "POW is then unpredictable"),
        (graph(f"argmax %x {{axis = 2 : i32}} : ({ROW})", "<1x1x1xi32>"), "the first NaN's index"),
    ],
)
def test_an_upgrade_that_changes_a_defined_result_is_unsafe_and_says_why(text, words):
    skew, refused = verify(text, "--spec 1.0").diagnostics[0], fix(text, "--spec 1.0")
    assert (skew.fix, "--unsafe-fixes" in skew.help, words in skew.help) == ("unsafe", True, True)
    assert (refused.fixes, words in refused.notes[0]) == ((), True)
    made = fix(text, "--spec 1.0", unsafe=True)
    assert (made.left, made.fixes[0].kind, words in made.fixes[0].message) == ([], "unsafe", True)
    assert "may need --unsafe-fixes" in tosa_verify.verify(text.encode()).diagnostics[0].help


def test_argmax_of_a_nan_gives_the_last_index_before_1_0_and_its_own_after():
    text = graph(f"argmax %x {{axis = 2 : i32}} : ({ROW})", "<1x1x1xi32>")
    assert (run(text, np.nan, 1), run(fix(text, "--spec 1.0", unsafe=True).text, np.nan, 1)) == ([1], [0])


@pytest.mark.parametrize(
    ("statement", "result", "expected"),
    [
        (f"maximum %x, %c {{MODE}} : ({ROW}, {ROW})", ROW, [2, 2]),
        (f"minimum %x, %c {{MODE}} : ({ROW}, {ROW})", ROW, [1, 2]),
        (f"clamp %x {{{BOUNDS}, MODE}} : ({ROW})", ROW, [1, 0]),
        (f"reduce_max %x {{axis = 2 : i32, MODE}} : ({ROW})", "<1x1x1x1xf32>", [1]),
        (f"reduce_min %x {{axis = 2 : i32, MODE}} : ({ROW})", "<1x1x1x1xf32>", [1]),
        (f"max_pool2d %x {{{POOL}, MODE}} : ({ROW})", "<1x1x1x1xf32>", [1]),
        (f"argmax %x {{axis = 2 : i32, MODE}} : ({ROW})", "<1x1x1xi32>", [0]),
    ],
)
def test_llvm_20s_nan_mode_is_honoured_before_and_after_a_safe_upgrade(statement, result, expected):
    text = graph(statement.replace("MODE", 'nan_mode = "IGNORE"'), result)
    assert [each.rule.partition("/")[2] for each in verify(text).diagnostics] == ["nan-mode"]
    assert run(text, 1, np.nan) == run(fix(text, "--spec 1.0").text, 1, np.nan) == expected


@pytest.mark.parametrize(
    ("statement", "sizes"),
    [(f"avg_pool2d %x {{acc_type = i32, {POOL}}} : (T)", "1x1x1x1"), ("negate %x : (T)", "1x1x2x1")],
)
@pytest.mark.parametrize("zero_point", [0, -128])
def test_no_zero_point_is_invented_where_only_the_type_has_one(statement, sizes, zero_point):
    source, result = (f"<{each}x!quant.uniform<i8:f32, 0.5:{zero_point}>>" for each in ("1x1x2x1", sizes))
    fixed = fix(graph(statement.replace("(T)", f"({source})"), result, source), "--spec 1.0", unsafe=True)
    assert ("file/older-version" in fixed.left) == any("only the type gives" in each for each in fixed.notes)
    assert bool(fixed.fixes) != bool(zero_point)


RESHAPE = "tosa.reshape %x {new_shape = array<i64: 4>} : (<2x2xf32>) -> <4xf32>"


@pytest.mark.parametrize(
    ("holder", "left"),
    [
        (f"scf.execute_region -> <4xf32> {{\n %z = {RESHAPE}\n scf.yield %z : <4xf32>\n}}", 2),
        (f'"scf.execute_region"() ({{\n %z = {RESHAPE}\n "scf.yield"(%z) : (<4xf32>) -> ()\n}}) : () -> <4xf32>', 0),
    ],
)
def test_operators_inside_another_dialects_region_are_upgraded_with_the_rest_or_none_is(holder, left):
    text = old(f"""func.func @main(%x: <2x2xf32>) -> (<4xf32>, <4xf32>) {{
  %y = {RESHAPE}
  %r = {holder}
  return %y, %r : <4xf32>, <4xf32>
}}""")
    assert fix(text, "--spec 1.0").text.count("new_shape") == left

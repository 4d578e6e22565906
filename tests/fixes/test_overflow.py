"""Integer narrowing is judged by value ranges, which must hold whatever the interpreter computes."""

from pathlib import Path

import numpy as np
import pytest

from tests.fixes.support import fix, graph_of, mlir
from tests.graphs import put
from tests.support import selection, verify
from tosa_verify.analysis import facts
from tosa_verify.analysis.facts import Facts
from tosa_verify.analysis.ranges import held_range
from tosa_verify.graph.use_def import UseDef
from tosa_verify.interpreter import run_graph

DIVISION = (Path(__file__).parents[1] / "data" / "tm_divide_i64.mlir").read_text()


def scaled(source, factor, result="i64"):
    return mlir(f"""func.func @main(%x: <4x{source}>) -> <4x{result}> {{
  %shift = const dense<0> : <1xi8>
  %c = const dense<{factor}> : <1xi64>
  %w = tosa.{"identity" if source == "i64" else "cast"} %x : (<4x{source}>) -> <4xi64>
  %p = tosa.mul %w, %c, %shift : (<4xi64>, <1xi64>, <1xi8>) -> <4xi64>
  %y = tosa.{"identity" if result == "i64" else "cast"} %p : (<4xi64>) -> <4x{result}>
  return %y : <4x{result}>
}}""")


@pytest.mark.parametrize(
    ("graph", "kind", "words"),
    [
        (scaled("i16", 65536, "f32"), "safe", "no value can overflow"),
        (scaled("i16", 65537, "f32"), "unsafe", "exact while input 0 is within ±32,767, past which the MUL on line 5"),
        (scaled("i16", 3), "unsafe", "which changes a signature; no value can overflow"),
        (scaled("i64", 1), "unsafe", "exact while input 0 fits i32"),
        (scaled("i64", -1), "unsafe", "within ±2,147,483,647, past which the MUL on line 5 may"),
        (scaled("i64", 50257), "unsafe", "exact while input 0 is within ±42,730, past which the MUL on line 5 may"),
        (
            scaled("i8", 1, "f32")
            .replace("tosa.mul %w, %c, %shift", "tosa.logical_left_shift %w, %c")
            .replace(", tensor<1xi8>)", ")"),
            "unsafe",
            "the LOGICAL_LEFT_SHIFT on line 5 may overflow, and no bound",
        ),
    ],
    ids=range(7),
)
def test_the_bound_is_stated_before_and_after_the_fix(graph, kind, words):
    lead = verify(graph).causes[0].lead
    assert (lead.fix, words in lead.help) == (kind, True), lead.help
    made = fix(graph, unsafe=kind == "unsafe").fixes[-1]
    assert (made.kind, words.rpartition("; ")[2] in made.message) == (kind, True)


def run(text, *inputs):
    return run_graph(graph_of(text), selection().target("1.0"), list(inputs))


@pytest.mark.parametrize("divisor", [50257, -50257, 3, 1 << 30])
def test_a_floor_division_and_its_remainder_are_exact_for_all_of_i32(divisor):
    fixed = fix(DIVISION.replace("50257", str(divisor)), unsafe=True)
    x = np.array([[-(2**31), 1 - 2**31, -45000, -1, 0, 45000, 50257, 2**31 - 1]])
    result = run(fixed.text, x.astype(np.int32))
    assert [each.tolist() for each in result.outputs] == [(x // divisor).tolist(), (x % divisor).tolist()]
    assert not result.broken_requirements
    assert ("exact while input 0 fits i32" in fixed.fixes[0].message) == (divisor != 1 << 30)


def without_the_rewrite():
    Path("plain.yaml").write_text("format: 1\nop: GREATER\nfixes: {sign-test: null}\n")
    return str(Path("plain.yaml").resolve())


def test_without_the_rewrite_the_bound_of_the_division_is_stated():
    help = verify(DIVISION, f"--rules '{without_the_rewrite()}'").causes[0].lead.help
    assert "exact while input 0 is within ±42,730, past which the MUL on line 9 may overflow" in help


def test_without_the_rewrite_the_user_s_inputs_stop_the_wrong_fix(cli):
    np.savez("large.npz", in0=[[0, 1, 2, 3, 4, 5, 6, 45000]])
    arguments = "--fix", "--unsafe-fixes", "--inputs", "large.npz", put("g.mlir", DIVISION)
    stopped = cli("--rules", without_the_rewrite(), *arguments)
    assert (stopped.code, "run/fix-refused" in stopped.out, Path("g.mlir").read_text()) == (1, True, DIVISION)
    assert cli(*arguments).code == 0


@pytest.mark.parametrize(
    ("picking", "is_bounded"),
    [
        ("tosa.clamp %unit {min_val = -1.0e12 : f32, max_val = 3.0 : f32, MODE} : (<2xf32>)", False),
        ("tosa.maximum %unit, %negative {MODE} : (<2xf32>, <2xf32>)", False),
        ("tosa.minimum %unit, %positive {MODE} : (<2xf32>, <2xf32>)", False),
        ("tosa.minimum %positive, %one {MODE} : (<2xf32>, <2xf32>)", True),
    ],
)
def test_a_nan_that_is_ignored_lets_the_other_number_through(picking, is_bounded):
    graph = mlir(f"""func.func @main(%x: <2xf32>, %y: <2xf32>) -> <2xf32> {{
  %one = const dense<1.0> : <2xf32>
  %unit = tosa.sigmoid %x : (<2xf32>) -> <2xf32>
  %positive = tosa.abs %y : (<2xf32>) -> <2xf32>
  %negative = tosa.clamp %y {{min_val = -1.0e12 : f32, max_val = 0.0 : f32}} : (<2xf32>) -> <2xf32>
  %picked = {picking} -> <2xf32>
  %wide = tosa.cast %picked : (<2xf32>) -> <2xi64>
  %sum = tosa.add %wide, %wide : (<2xi64>, <2xi64>) -> <2xi64>
  %z = tosa.cast %sum : (<2xi64>) -> <2xf32>
  return %z : <2xf32>
}}""")
    ignoring = graph.replace("MODE", "nan_mode = IGNORE")
    largest = np.abs(run(ignoring, np.float32([np.nan] * 2), np.float32([-1e12, np.nan])).outputs[0][0])
    assert (largest < 2**31) == bool(fix(ignoring).fixes) == is_bounded
    assert fix(graph.replace("MODE", "nan_mode = PROPAGATE")).fixes


@pytest.mark.parametrize(
    "inverse", ["reciprocal %x : (<2xf32>)", "rsqrt %x : (<2xf32>)", "pow %x, %c : (<2xf32>, <2xf32>)"]
)
def test_a_range_allows_for_the_inverse_of_minus_zero(inverse):
    text = mlir(f"""func.func @main(%x: <2xf32>) -> <2xf32> {{
  %c = const dense<-1.0> : <2xf32>
  %y = tosa.{inverse} -> <2xf32>
  return %y : <2xf32>
}}""")
    graph, target = graph_of(text), selection().target("1.0")
    (x,), (y,) = graph.functions[0].inputs, graph.functions[0].outputs
    assert run(text, np.float32([-0.0, 1])).outputs[0][0] == -np.inf
    lows = [Facts(UseDef(graph), target, {x: (low, 1.0)}).of(y, "range")[0] for low in (0.0, 0.5)]
    assert lows == [-np.inf, 0]


def test_a_range_allows_for_the_coarse_rounding_of_an_8_bit_float():
    graph = graph_of(
        mlir("""func.func @main(%x: <2xf32>) -> <2xf8E5M2> {
  %y = tosa.cast %x : (<2xf32>) -> <2xf8E5M2>
  return %y : <2xf8E5M2>
}""")
    )
    (function,) = graph.functions
    known = Facts(UseDef(graph), selection().target("1.0"), {function.inputs[0]: (0, 15.1)})
    assert known.of(function.outputs[0], "range")[1] >= 16


def test_a_matrix_product_has_a_bound():
    graph = mlir("""func.func @main(%x: <1x2x8xi64>) -> <1x2x3xi64> {
  %zero = const dense<0> : <1xi64>
  %w = const dense<-100> : <1x8x3xi64>
  %y = tosa.matmul %x, %w, %zero, %zero : (<1x2x8xi64>, <1x8x3xi64>, <1xi64>, <1xi64>) -> <1x2x3xi64>
  return %y : <1x2x3xi64>
}""")
    (narrowing,) = (each for each in fix(graph, unsafe=True).fixes if each.kind == "unsafe")
    assert f"exact while input 0 is within ±{2**31 // 800:,}" in narrowing.message


@pytest.mark.parametrize(("step", "is_narrowed"), [("identity", False), ("abs", True)])
def test_a_negative_number_that_is_read_as_unsigned_keeps_its_width(step, is_narrowed):
    graph = mlir(f"""func.func @main(%x: <4xi8>) -> <4xf32> {{
  %w = tosa.cast %x : (<4xi8>) -> <4xi64>
  %v = tosa.{step} %w : (<4xi64>) -> <4xi64>
  %y = tosa.cast %v {{input_unsigned = true}} : (<4xi64>) -> <4xf32>
  return %y : <4xf32>
}}""")
    assert bool(fix(graph, "--spec 1.1", unsafe=True).fixes) == is_narrowed


def test_a_bound_is_true_at_its_ends():
    graph = mlir(f"""func.func @main(%x: <2xi64>) -> <2xi1> {{
  %most = const dense<{2**63 - 1}> : <1xi64>
  %y = tosa.equal %x, %most : (<2xi64>, <1xi64>) -> <2xi1>
  return %y : <2xi1>
}}""")
    fixed = fix(graph, unsafe=True)
    assert fixed.fixes[0].message.endswith("exact while input 0 is within ±2,147,483,646")
    assert run(fixed.text, np.int32([2**31 - 2, 2**31 - 1])).outputs[0].tolist() == [False, True]


def test_a_bound_names_its_function_where_there_are_several():
    graph = scaled("i8", 1, "f32") + "\n" + scaled("i32", 50257, "f32").replace("@main", "@helper")
    assert "exact while input 0 of @helper is within ±42,730," in fix(graph, unsafe=True).fixes[-1].message


def islands(count, is_chained):
    """Writes components that each add 3, either one after another or to an input each."""
    lines, inputs = ["%k = const dense<3> : <4xi64>"], range(1 if is_chained else count)
    for i in range(count):
        lines += [
            f"%w{i} = tosa.cast {f'%y{i - 1}' if is_chained and i else f'%x{i}'} : (<4xi32>) -> <4xi64>",
            f"%p{i} = tosa.add %w{i}, %k : (<4xi64>, <4xi64>) -> <4xi64>",
            f"%y{i} = tosa.cast %p{i} : (<4xi64>) -> <4xi32>",
        ]
    head = f"func.func @main({', '.join(f'%x{i}: <4xi32>' for i in inputs)}) -> <4xi32> {{"
    return mlir("\n".join([head, *lines, f"return %y{count - 1} : <4xi32>", "}"]))


@pytest.mark.parametrize(
    ("is_chained", "words"),
    [(True, "input 0 is within ±2,147,483,587,"), (False, "input 19 is within ±2,147,483,644,")],
)
def test_the_search_for_bounds_works_out_a_linear_number_of_ranges(is_chained, words, monkeypatch):
    calls, counts = [], []
    monkeypatch.setattr(facts, "held_range", lambda *given: calls.append(None) or held_range(*given))
    for count in (5, 20):
        calls.clear()
        helps = [each.help for each in verify(islands(count, is_chained)).diagnostics]
        counts.append(len(calls))
    assert 0 < counts[1] <= 4.5 * counts[0]
    assert words in helps[-1]

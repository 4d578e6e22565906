"""Safe fixes for f64 and i64."""

import struct
from pathlib import Path

import pytest

from tests.fixes.support import constant_cast, fix, mlir
from tests.support import verify

FIXTURES = Path(__file__).parents[1] / "data"
TENTH = struct.pack("<d", 0.1).hex().upper()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("dense<0.1>", "dense<1.000000e-01>"),
        ("dense<0xFFF8000000000000>", "dense<0xFFC00000>"),
        ("dense<[[0.5], [1.0e300]]>", "dense<[[5.000000e-01], [0x7F800000]]>"),
        (f'dense<"0x{TENTH}">', 'dense<"0xCDCCCC3D">'),
        (f'dense<"0x{TENTH}{"0" * 16}">', 'dense<"0xCDCCCC3D00000000">'),
        ("sparse<[[1, 0]], [0.333333333333]>", "sparse<[[1, 0]], [3.33333343e-01]>"),
        ("sparse<>", "sparse<>"),
    ],
)
def test_a_constant_keeps_its_form_and_the_cast_goes(before, after):
    fixed = fix(constant_cast(before, "2x1xf64", "2x1xf32"))
    expected = f"func.func @main() -> <2x1xf32> {{\n  %c = const {after} : <2x1xf32>\n  return %c : <2x1xf32>\n}}\n"
    assert (fixed.text, fixed.left) == (mlir(expected), [])


@pytest.mark.parametrize(
    ("literal", "source", "result", "stored"),
    [
        ("dense<1.0004882812509095>", "f64", "f16", "dense<1.000977e+00>"),
        ("dense<2.5000000001>", "f64", "i8", "dense<3>"),
        ("dense<-1.0e10>", "f64", "i32", "dense<-2147483648>"),
        ("dense<1.0e-300>", "f64", "i1", "dense<true>"),
        ("dense<300>", "i64", "i8", "dense<44>"),
        ("dense<1099511627776>", "i64", "f32", "dense<1.09951163e+12>"),
    ],
)
def test_a_cast_to_another_type_rounds_once(literal, source, result, stored):
    fixed = fix(constant_cast(literal, f"2x{source}", f"2x{result}"))
    assert f"{stored} : tensor<2x{result}>" in fixed.text
    assert (fixed.operators, fixed.left) == (["CONST"], [])


@pytest.mark.parametrize(
    ("literal", "source", "result", "reason"),
    [
        ("dense_resource<__elided__>", "f64", "f32", "not in the file"),
        ("dense<4294967296>", "i64", "i32", "holds 4294967296, which does not fit i32"),
        ("dense<-9223372036854775808>", "i64", "i32", "does not fit i32"),
    ],
)
@pytest.mark.parametrize("unsafe", [False, True])
def test_what_cannot_be_known_or_held_is_left_with_the_reason(literal, source, result, reason, unsafe):
    graph = constant_cast(literal, f"2x{source}", f"2x{result}")
    fixed = fix(graph, unsafe=unsafe)
    assert not fixed.fixes
    assert [reason in note for note in fixed.notes] == [True]
    assert {(each.fix, reason in each.help) for each in verify(graph).diagnostics} == {("none", True)}


def test_nan_is_not_given_an_integer_value():
    fixed = fix(constant_cast("dense<0x7FF8000000000000>", "2xf64", "2xi32"))
    assert (fixed.operators, fixed.left) == (["CONST", "CAST"], ["type/f64", "type/f64", "cast/nan"])
    fixed = fix(constant_cast("dense<[0x7FF8000000000000, 0.1]>", "2xf64", "2xi32"))
    assert "cast/nan must be mended first" in fixed.notes[0]


def test_the_change_is_reported():
    (made,) = fix(constant_cast("dense<[0.1, 1.0e300, -1.0e300, 1.0e-300, 0.0]>", "5xf64", "5xf32")).fixes
    assert (made.location.line, made.became_infinite, made.became_zero, made.signature) == (2, 2, 1, None)
    assert made.largest_absolute_change == pytest.approx(1.4901161e-9)
    assert made.largest_relative_change == pytest.approx(1.4901161e-8)


def test_other_users_keep_their_f64():
    fixed = fix(
        mlir("""func.func @main() -> (<2xf32>, <2xf16>, <2xf64>) {
  %c = const dense<[0.1, 0.2]> : <2xf64>
  %r = tosa.reverse %c {axis = 0 : i32} : (<2xf64>) -> <2xf64>
  %a = tosa.cast %r : (<2xf64>) -> <2xf32>
  %b = tosa.cast %r : (<2xf64>) -> <2xf16>
  return %a, %b, %r : <2xf32>, <2xf16>, <2xf64>
}""")
    )
    assert sorted(fixed.operators) == ["CONST"] * 3 + ["REVERSE"] * 3
    assert "dense<[0.1, 0.2]> : tensor<2xf64>" in fixed.text
    assert ", %r : tensor<2xf32>, tensor<2xf16>, tensor<2xf64>" in fixed.text


def test_a_shared_blob_stays_right_for_each_constant():
    graph = (FIXTURES / "f64_vec.mlir").read_text()
    wide = "0x080000009A9999999999B93F9A9999999999C93F1FB8D44A7AEE8D359C7500883CE4377E"
    narrow = "0x04000000CDCCCC3DCDCC4C3E000000000000807F"
    safe, unsafe = fix(graph).text, fix(graph, unsafe=True).text
    assert (safe.count(wide), safe.count(narrow)) == (1, 1)
    assert (unsafe.count(wide), unsafe.count(narrow)) == (0, 1)


@pytest.mark.parametrize("name", ["tm_f64_buffer_loc.mlir", "scalars.mlir"])
def test_exports_lose_all_f64_with_safe_fixes(name):
    fixed = fix((FIXTURES / name).read_text())
    assert "xf64" not in fixed.text
    assert "type/f64" not in fixed.left


CALLS = """func.func @main(%x: <2xf64>) -> (<2xf32>, <2xf32>) {
  %c = const dense<0.1> : <2xf64>
  %a = call @down(%c) : (<2xf64>) -> <2xf32>
  %b = call @down(SECOND) : (<2xf64>) -> <2xf32>
  return %a, %b : <2xf32>, <2xf32>
}
func.func VISIBILITY @down(%v: <2xf64>) -> <2xf32> {
  %w = tosa.cast %v : (<2xf64>) -> <2xf32>
  return %w : <2xf32>
}"""


def test_a_chain_is_followed_into_a_private_function():
    (made,) = fix(mlir(CALLS.replace("SECOND", "%c").replace("VISIBILITY", "private"))).fixes
    assert made.signature == "down: (tensor<2xf64>) -> (tensor<2xf32>) becomes (tensor<2xf32>) -> (tensor<2xf32>)"


@pytest.mark.parametrize(("second", "visibility"), [("%c", ""), ("%x", "private")])
def test_a_function_that_others_may_give_f64_keeps_it(second, visibility):
    graph = mlir(CALLS.replace("SECOND", second).replace("VISIBILITY", visibility))
    assert not fix(graph).fixes
    assert fix(graph, unsafe=True).left == []


BRANCH = """func.func @main(%p: <i1>) -> <2xf32> {
  %c = const dense<0.1> : <2xf64>
  %r = "tosa.cond_if"(%p, %c) ({
  ^bb0(%a: <2xf64>):
    tosa.yield %a : <2xf64>
  }, {
  ^bb0(%a: <2xf64>):
    %d = const dense<0.2> : <2xf64>
    tosa.yield %d : <2xf64>
  }) : (<i1>, <2xf64>) -> <2xf64>
  %y = tosa.cast %r : (<2xf64>) -> <2xf32>
  return %y : <2xf32>
}"""
LOOP = """func.func @main(%p: <i1>) -> <2xf32> {
  %c = const dense<[0.1, 0.2]> : <2xf64>
  %r:2 = tosa.while_loop (%go = %p, %v = %c) : (<i1>, <2xf64>) -> (<i1>, <2xf64>) {
    tosa.yield %go : <i1>
  } do {
  ^bb0(%go: <i1>, %v: <2xf64>):
    %n = tosa.logical_not %go : (<i1>) -> <i1>
    %w = tosa.reverse %v {axis = 0 : i32} : (<2xf64>) -> <2xf64>
    tosa.yield %n, %w : <i1>, <2xf64>
  }
  %y = tosa.cast %r#1 : (<2xf64>) -> <2xf32>
  return %y : <2xf32>
}"""


@pytest.mark.parametrize("graph", [BRANCH, LOOP])
def test_a_chain_is_followed_through_control_flow(graph):
    fixed = fix(mlir(graph), "--extension controlflow")
    assert (fixed.left, "f64" in fixed.text, "CAST" in fixed.operators) == ([], False, False)


def test_a_loop_that_computes_needs_an_unsafe_fix():
    graph = mlir(LOOP.replace("reverse %v {axis = 0 : i32}", "abs %v"))
    assert not fix(graph, "--extension controlflow").fixes
    assert fix(graph, "--extension controlflow", unsafe=True).left == []


def detour(source, wide, result):
    return mlir(f"""func.func @main(%x: <2x{source}>) -> <2x{result}> {{
  %w = tosa.cast %x : (<2x{source}>) -> <2x{wide}>
  %y = tosa.cast %w : (<2x{wide}>) -> <2x{result}>
  return %y : <2x{result}>
}}""")


@pytest.mark.parametrize(
    ("types", "operators"),
    [
        ("f32 f64 f32", []),
        ("i32 i64 i32", []),
        ("f32 f64 f16", ["CAST"]),
        ("i32 i64 i8", ["CAST"]),
        ("i1 f64 f32", ["CAST", "CAST"]),
        ("f32 f64 i1", ["CONST", "EQUAL", "LOGICAL_NOT"]),
    ],
)
def test_a_cast_up_and_back_down_goes(types, operators):
    fixed = fix(detour(*types.split()))
    assert (fixed.operators, fixed.left) == (operators, [])


@pytest.mark.parametrize("types", ["f32 i64 i32", "i32 f64 i8"])
def test_saturating_and_wrapping_are_not_taken_for_each_other(types):
    assert not fix(detour(*types.split())).fixes


@pytest.mark.parametrize(("bound", "kind"), [("0.5", "safe"), ("0xFFF0000000000000", "safe"), ("0.1", "unsafe")])
def test_a_comparison_is_safe_only_with_a_constant_that_f32_holds(bound, kind):
    graph = mlir(f"""func.func @main(%x: <2xf32>) -> <2xi1> {{
  %c = const dense<{bound}> : <1xf64>
  %w = tosa.cast %x : (<2xf32>) -> <2xf64>
  %y = tosa.greater %w, %c : (<2xf64>, <1xf64>) -> <2xi1>
  return %y : <2xi1>
}}""")
    fixed = fix(graph, unsafe=True)
    assert ([made.kind for made in fixed.fixes], fixed.operators) == ([kind], ["CONST", "GREATER"])
    assert {diagnostic.fix for diagnostic in verify(graph).diagnostics} == {kind}


ARGMAX = mlir("""func.func @main(%x: <2x3xf32>) -> <2xi32> {
  %i = tosa.argmax %x {axis = 1 : i32} : (<2x3xf32>) -> <2xi64>
  %y = tosa.cast %i : (<2xi64>) -> <2xi32>
  return %y : <2xi32>
}""")


@pytest.mark.parametrize("flags", ["", "--spec 1.1"])
def test_an_index_that_is_cast_down_is_made_narrow(flags):
    fixed = fix(ARGMAX, flags)
    assert (fixed.operators, fixed.left) == (["ARGMAX"], [])


def test_a_target_with_i64_keeps_it():
    assert not fix(ARGMAX, "--spec 1.1 --extension int64", unsafe=True).fixes


@pytest.mark.parametrize("flags", ["--extension plus-f64", "--profile dialect"])
def test_a_target_that_allows_f64_still_has_constants_folded(flags):
    assert fix(constant_cast("dense<0.1>", "2xf64", "2xf32"), flags).operators == ["CONST"]
    assert not fix(detour("f32", "f64", "f32"), flags, unsafe=True).fixes


def test_an_unused_constant_goes():
    fixed = fix(mlir("func.func @main(%x: <f32>) -> <f32> {\n  %c = const dense<0.1> : <f64>\n  return %x : <f32>\n}"))
    assert (fixed.operators, fixed.left) == ([], [])


def on_constants(operator, literal, source, result, operands=1, attributes=""):
    names, types = ", ".join(["%c"] * operands), ", ".join([f"<{source}>"] * operands)
    return mlir(f"""func.func @main() -> <{result}> {{
  %c = const dense<{literal}> : <{source}>
  %y = tosa.{operator} {names} {attributes} : ({types}) -> <{result}>
  return %y : <{result}>
}}
""")


@pytest.mark.parametrize(
    "graph",
    [
        on_constants("reciprocal", 4, "2xi32", "2xi32"),
        on_constants("exp", 4, "2xi32", "2xi32"),
        on_constants("reduce_sum", "true", "3xi1", "1xi1", attributes="{axis = 0 : i32}"),
        on_constants("add", 50, "2xi8", "2xi8", operands=2),
        on_constants("greater", 200, "2xi8", "2xi1", operands=2),
    ],
    ids=["reciprocal", "exp", "sum of bools", "add", "greater"],
)
def test_no_result_is_made_up_for_a_type_that_an_operator_lacks(graph):
    assert fix(graph).left == ["type/unsupported"]


def test_the_order_of_a_wide_enough_type_is_folded_though_the_operator_lacks_it():
    fixed = fix(on_constants("argmax", [1, 7, 3], "3xi32", "i32", attributes="{axis = 0 : i32}"))
    assert (fixed.operators, "dense<1>" in fixed.text) == (["CONST"], True)


@pytest.mark.parametrize(
    ("body", "fault"),
    [
        (
            """%start = shape [0]
  %size = shape [2]
  %none = tosa.slice %x, %start, %size : (<6xf32>, !tosa.shape<1>, !tosa.shape<1>) -> <0xf32>
  %y = tosa.concat %x, %none {axis = 0 : i32} : (<6xf32>, <0xf32>) -> <6xf32>""",
            "slice/output-shape",
        ),
        (
            """%many = shape [1, 1, 1, 1, 1, 3, 2]
  %flat = shape [6]
  %a = tosa.reshape %x, %many : (<6xf32>, !tosa.shape<7>) -> <1x1x1x1x1x2x3xf32>
  %b = tosa.transpose %a {perms = array<i32: 0, 1, 2, 3, 4, 6, 5>} : (<1x1x1x1x1x2x3xf32>) -> <1x1x1x1x1x3x2xf32>
  %y = tosa.reshape %b, %flat : (<1x1x1x1x1x3x2xf32>, !tosa.shape<1>) -> <6xf32>""",
            "reshape/output-shape",
        ),
    ],
    ids=["dropped", "two back"],
)
def test_no_fix_goes_round_a_broken_operator(body, fault):
    fixed = fix(mlir(f"func.func @main(%x: <6xf32>) -> <6xf32> {{\n  {body}\n  return %y : <6xf32>\n}}\n"))
    assert (fixed.fixes, fault in fixed.left) == ((), True)
    assert f"{fault} must be mended first" in fixed.notes[0]


@pytest.mark.parametrize(
    "empty",
    [
        """%zero = shape [0]
  %none = tosa.slice %x, %zero, %zero : (<6xf32>, !tosa.shape<1>, !tosa.shape<1>) -> <0xf32>""",
        """%zero = shape [0]
  %c = const dense<> : <0x3xf32>
  %none = tosa.reshape %c, %zero : (<0x3xf32>, !tosa.shape<1>) -> <0xf32>""",
    ],
    ids=["slice", "reshape"],
)
def test_an_operator_that_is_only_empty_goes_with_its_tensor(empty):
    fixed = fix(
        mlir(f"""func.func @main(%x: <6xf32>) -> <6xf32> {{
  {empty}
  %y = tosa.concat %x, %none {{axis = 0 : i32}} : (<6xf32>, <0xf32>) -> <6xf32>
  return %y : <6xf32>
}}
""")
    )
    assert (fixed.operators, fixed.left) == ([], [])


def test_a_cast_between_two_shapes_is_not_taken_to_change_nothing():
    assert not fix(on_constants("cast", 1.0, "2x3xf32", "3x2xf32")).fixes


def test_a_sign_that_changes_as_data_is_moved_is_not_stripped_away():
    fixed = fix(on_constants("reverse", 200, "2xui8", "2xi8", attributes="{axis = 0 : i32}"), unsafe=True)
    assert (fixed.fixes, "type/mismatch" in fixed.left) == ((), True)


@pytest.mark.parametrize(("ending", "fault"), [("", "graph/terminator"), ("return %w : <2xf64>", "graph/undefined")])
def test_a_value_whose_use_is_missing_or_misspelt_is_not_removed(ending, fault):
    fixed = fix(mlir(f"func.func @main() -> <2xf64> {{\n  %v = const dense<1.5> : <2xf64>\n  {ending}\n}}\n"))
    assert (fixed.fixes, f"{fault} must be mended first" in fixed.notes[0]) == ((), True)


def test_operators_without_a_function_are_not_removed():
    fixed = fix(mlir("%v = const dense<1.5> : <2xf64>\n"))
    assert (fixed.fixes, "has no function" in fixed.notes[0]) == ((), True)

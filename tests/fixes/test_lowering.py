"""Other dialects' operators are lowered to what MLIR's documentation says of them, stated here in plain Python."""

import itertools
import math
import operator
from pathlib import Path

import numpy as np
import pytest

import tosa_verify
from tests.fixes.support import fix, function_of, graph_of, mlir, outputs
from tests.support import job, verify
from tosa_verify import repairing

BYTECODE = Path(__file__).parents[1] / "data" / "bytecode"
FLOATS = [0.0, -0.0, 0.5, -0.75, 2.5, -3.0, 1e-30, 3e38, math.inf, -math.inf, math.nan]


def lowered(arrays, statements, unsafe=False):
    """Returns the outputs of the lowered graph, which must be those that the interpreter gives for the original."""
    graph = function_of(arrays, statements)
    fixed = fix(graph, unsafe=unsafe)
    assert fixed.left == []
    after = outputs(fixed.data, arrays)
    for old, new in zip(outputs(graph, arrays), after, strict=True):
        np.testing.assert_allclose(new, old, rtol=1e-6 if unsafe else 0)
    return after


def every_pair(numbers, dtype):
    return [np.array(column, dtype) for column in zip(*itertools.product(numbers, repeat=2), strict=True)]


def same_bits(found, expected):
    expected = np.array(expected, found.dtype)
    return all(repr(a) == repr(b) for a, b in zip(found.tolist(), expected.tolist(), strict=True))


@pytest.mark.parametrize("bits", [8, 32])
def test_integer_operators_wrap_and_read_the_sign_that_they_name(bits):
    half = 1 << bits - 1
    a, b = every_pair([0, 1, -1, 5, -7, half - 1, -half], f"i{bits // 8}")
    divisors, amounts = np.where((b == 0) | (b == -1), 3, b), b & bits - 1

    def unsigned(number):
        return number % (2 * half)

    tests = {"lt": operator.lt, "le": operator.le, "gt": operator.gt, "ge": operator.ge}
    meanings = {
        "muli %0, %1": operator.mul,
        "andi %0, %1": operator.and_,
        "ori %0, %1": operator.or_,
        "xori %0, %1": operator.xor,
        "maxsi %0, %1": max,
        "minsi %0, %1": min,
        "maxui %0, %1": lambda p, q: max(p, q, key=unsigned),
        "minui %0, %1": lambda p, q: min(p, q, key=unsigned),
        "divsi %0, %2": lambda p, q: abs(p) // abs(q) * (1 if (p < 0) == (q < 0) else -1),
        "shli %0, %3": operator.lshift,
        "shrsi %0, %3": operator.rshift,
        "shrui %0, %3": lambda p, q: unsigned(p) >> q,
        "cmpi eq, %0, %1": operator.eq,
        "cmpi ne, %0, %1": operator.ne,
        **{f"cmpi s{name}, %0, %1": test for name, test in tests.items()},
        **{f"cmpi u{name}, %0, %1": lambda p, q, t=test: t(unsigned(p), unsigned(q)) for name, test in tests.items()},
    }
    if bits < 32:
        meanings |= {"addi %0, %1": operator.add, "subi %0, %1": operator.sub}
        meanings["remsi %0, %2"] = lambda p, q: int(math.fmod(p, q))
    type, arrays = f"<49xi{bits}>", [a, b, divisors, amounts]
    statements = [(f"arith.{text} : {type}", "<49xi1>" if "cmpi" in text else type) for text in meanings]
    for (text, meaning), found in zip(meanings.items(), lowered(arrays, statements), strict=True):
        exact = map(meaning, a.tolist(), arrays[int(text[-1])].tolist())
        assert found.tolist() == [(number + half) % (2 * half) - half for number in exact], text


def test_each_float_predicate_treats_nan_as_its_name_says():
    a, b = every_pair(FLOATS, "f4")
    names = [first + rest for first in "ou" for rest in ("eq", "gt", "ge", "lt", "le", "ne")] + ["ord", "uno"]
    statements = [(f"arith.cmpf {name}, %0, %1 : <121xf32>", "<121xi1>") for name in names]
    for name, found in zip(names, lowered([a, b], statements), strict=True):
        ordered = {"rd": True, "no": False}.get(name[1:])
        ordered = getattr(operator, name[1:])(a, b) if ordered is None else ordered
        assert found.tolist() == np.where(np.isnan(a) | np.isnan(b), name[0] == "u", ordered).tolist(), name


@np.errstate(all="ignore")
def test_exact_float_operators_keep_nan_infinities_and_the_sign_of_zero():
    a, b = every_pair(FLOATS, "f4")
    whole = [math.copysign(int(x), x) if math.isfinite(x) else x for x in a.tolist()]
    meanings = {
        "arith.addf %0, %1": a + b,
        "arith.subf %0, %1": a - b,
        "arith.mulf %0, %1": a * b,
        "arith.negf %0": -a,
        "math.absf %0": abs(a),
        "math.ceil %0": np.ceil(a),
        "math.floor %0": np.floor(a),
        "math.trunc %0": whole,
    }
    statements = [
        (f"{text} : <121xf32>", "<121xf32>") for text in (*meanings, "arith.maxnumf %0, %1", "arith.minnumf %0, %1")
    ]
    *results, greater, lesser, is_nan = lowered([a, b], [*statements, ("math.isnan %0 : <121xf32>", "<121xi1>")])
    for (text, expected), found in zip(meanings.items(), results, strict=True):
        assert same_bits(found, expected), text
    np.testing.assert_array_equal([greater, lesser, is_nan], [np.fmax(a, b), np.fmin(a, b), a != a])


def test_approximate_functions_are_unsafe_and_close():
    meanings = {f"math.{name} %0": getattr(math, name) for name in ("cos", "erf", "exp", "log", "sin", "sqrt", "tanh")}
    meanings |= {
        "math.rsqrt %0": lambda x: x**-0.5,
        "math.powf %0, %0": lambda x: x**x,
        "arith.divf %1, %0": lambda x: 2 / x,
    }
    meanings |= {"arith.maximumf %0, %1": lambda x: max(x, 2), "arith.minimumf %0, %1": lambda x: min(x, 2)}
    arrays = [np.float32([0.25, 1.5, 7]), np.float32([2, 2, 2])]
    statements = [(f"{text} : <3xf32>", "<3xf32>") for text in meanings]
    assert fix(function_of(arrays, statements)).fixes == ()
    for (text, meaning), found in zip(meanings.items(), lowered(arrays, statements, unsafe=True), strict=True):
        assert found.tolist() == pytest.approx(list(map(meaning, arrays[0].tolist())), rel=1e-6), text


def test_casts_extend_truncate_and_round_towards_zero():
    arrays = [np.int8([-128, -1, 2, 127]), np.array([True, False] * 2), np.float32([-0.9, 1.5, 2.5, 200.99])]
    meanings = {
        ("extsi %0 : <4xi8>", "i32"): [-128, -1, 2, 127],
        ("extui %0 : <4xi8>", "i16"): [128, 255, 2, 127],
        ("uitofp %0 : <4xi8>", "f32"): [128, 255, 2, 127],
        ("sitofp %0 : <4xi8>", "f16"): [-128, -1, 2, 127],
        ("trunci %0 : <4xi8>", "i1"): [False, True, False, True],
        ("extsi %1 : <4xi1>", "i8"): [-1, 0, -1, 0],
        ("extui %1 : <4xi1>", "i8"): [1, 0, 1, 0],
        ("sitofp %1 : <4xi1>", "f32"): [-1, 0, -1, 0],
        ("uitofp %1 : <4xi1>", "f32"): [1, 0, 1, 0],
        ("fptosi %2 : <4xf32>", "i32"): [0, 1, 2, 200],
        ("fptoui %2 : <4xf32>", "i8"): [0, 1, 2, 200 - 256],
    }
    statements = [(f"arith.{text} to <4x{element}>", f"<4x{element}>") for text, element in meanings]
    assert [found.tolist() for found in lowered(arrays, statements)] == list(meanings.values())


def test_a_truncation_to_f16_is_unsafe_since_tosa_may_round_it_towards_zero():
    arrays, statements = [np.float32([-0.9, 200.99])], [("arith.truncf %0 : <2xf32> to <2xf16>", "<2xf16>")]
    assert fix(function_of(arrays, statements)).fixes == ()
    assert lowered(arrays, statements, unsafe=True)[0].tolist() == [-0.89990234375, 201]


@pytest.mark.parametrize(
    ("spoiling", "kept"),
    [
        ("arith.shli %0, %1 : <4xi32>", -32),
        ("arith.shrsi %0, %1 : <4xi32>", -2),
        ("arith.shrui %0, %1 : <4xi32>", (1 << 30) - 2),
        ("arith.fptosi %2 : <4xf32> to <4xi32>", -2),
    ],
)
def test_poison_that_a_select_discards_does_not_make_the_graph_unpredictable(spoiling, kept):
    arrays = [np.int32([-8] * 4), np.int32([2, 32, -1, 99]), np.float32([-2.9, math.nan, math.inf, 3e38])]
    arrays.append(np.array([True, False, False, False]))
    statements = [(spoiling, "<4xi32>"), ("arith.select %3, %r0, %0 : <4xi1>, <4xi32>", "<4xi32>")]
    fixed = fix(function_of(arrays, statements))
    assert fixed.left == []
    assert outputs(fixed.data, arrays)[1].tolist() == [kept, -8, -8, -8]


def test_booleans_are_compared_for_equality():
    statements = [(f"arith.cmpi {name}, %0, %1 : <4xi1>", "<4xi1>") for name in ("eq", "ne")]
    found = lowered(every_pair([False, True], bool), statements)
    assert [each.tolist() for each in found] == [[True, False, False, True], [False, True, True, False]]


def test_slices_take_and_replace_the_elements_that_python_does():
    random, whole = np.random.default_rng(0), np.arange(4 * 5 * 6, dtype="i4").reshape(4, 5, 6)
    windows = [[(0, size, 1) for size in whole.shape]]
    for _ in range(6):
        starts, steps = random.integers(whole.shape), random.integers(1, 4, 3)
        counts = random.integers(1, (whole.shape - starts - 1) // steps + 2)
        windows.append(list(zip(starts.tolist(), counts.tolist(), steps.tolist(), strict=True)))
    arrays, statements, expected = [whole], [], []
    for window in windows:
        where = tuple(slice(start, start + count * step, step) for start, count, step in window)
        lists, replaced = " ".join(str(list(part)) for part in zip(*window, strict=True)), whole.copy()
        part, replaced[where] = whole[where].squeeze(), -1 - whole[where]
        type = "<" + "".join(f"{size}x" for size in part.shape) + "i32>"
        statements.append((f"tensor.extract_slice %0{lists} : <4x5x6xi32> to {type}", type))
        statements.append(
            (f"tensor.insert_slice %{len(arrays)} into %0{lists} : {type} into <4x5x6xi32>", "<4x5x6xi32>")
        )
        arrays.append(np.asarray(-1 - part))
        expected += [part.tolist(), replaced.tolist()]
    assert [found.tolist() for found in lowered(arrays, statements)] == expected


def test_matrix_products_follow_their_maps_and_add_what_they_start_from():
    a, b, start = np.random.default_rng(0).integers(-128, 128, (3, 2, 3, 3)).astype("i1")
    arrays, types = [a[0], b[0], start[0].astype("i4"), a, b, start.astype("i4")], "<3x3xi8>, <3x3xi8>"
    plain = f"ins(%0, %1 : {types}) outs(%2 : <3x3xi32>) -> <3x3xi32>"
    maps = ", ".join(f"affine_map<(m, n, k) -> ({loops})>" for loops in ("k, m", "n, k", "m, n"))
    statements = [
        (f"linalg.matmul{how} {plain}", "<3x3xi32>") for how in ("", "_transpose_b", f" indexing_maps = [{maps}]")
    ]
    statements.append(
        (
            "linalg.batch_matmul ins(%3, %4 : <2x3x3xi8>, <2x3x3xi8>) outs(%5 : <2x3x3xi32>) -> <2x3x3xi32>",
            "<2x3x3xi32>",
        )
    )
    a, b = a.astype(int), b.astype(int)
    expected = [a[0] @ b[0] + start[0], a[0] @ b[0].T + start[0], a[0].T @ b[0].T + start[0], a @ b + start]
    assert [found.tolist() for found in lowered(arrays, statements, unsafe=True)] == [
        each.tolist() for each in expected
    ]


MATRICES = "ins(%0, %0 : <2x2xi32>, <2x2xi32>) outs(%0 : <2x2xi32>) -> <2x2xi32>"
SWAPPED = ", ".join(f"affine_map<(m, n, k) -> ({loops})>" for loops in ("m, k", "k, n", "n, m"))


@pytest.mark.parametrize(
    ("statement", "type"),
    [
        ("arith.truncf %1 downward : <2x2xf32> to <2x2xf16>", "<2x2xf16>"),
        ("arith.truncf %1 {roundingmode = 1 : i32} : <2x2xf32> to <2x2xf16>", "<2x2xf16>"),
        ('"arith.addf"(%1, %1) <{roundingmode = 3 : i32}> : (<2x2xf32>, <2x2xf32>) -> <2x2xf32>', "<2x2xf32>"),
        ('"arith.cmpf"(%1, %1) <{predicate = 1 : i64}> : (<2x2xf32>, <2x2xf32>) -> i1', "i1"),
        ("arith.uitofp %0 : <2x2xi32> to <2x2xf32>", "<2x2xf32>"),
        ("arith.fptoui %1 : <2x2xf32> to <2x2xi32>", "<2x2xi32>"),
        ("builtin.unrealized_conversion_cast %0 : <2x2xi32> to <2x2xf32>", "<2x2xf32>"),
        ("tensor.extract_slice %0[%n, 0] [1, 1] [1, 1] : <2x2xi32> to <1x1xi32>", "<1x1xi32>"),
        ("tensor.extract_slice %0[1, 0] [2, 2] [1, 1] : <2x2xi32> to <2x2xi32>", "<2x2xi32>"),
        (f"linalg.matmul {{cast = #linalg.type_fn<cast_unsigned>}} {MATRICES}", "<2x2xi32>"),
        (f"linalg.matmul indexing_maps = [{SWAPPED}] {MATRICES}", "<2x2xi32>"),
    ],
)
def test_what_tosa_cannot_say_is_left(statement, type):
    graph = function_of([np.zeros((2, 2), "i4"), np.zeros((2, 2), "f4")], [(statement, type)])
    assert fix(graph.replace(") ->", ", %n: index) ->", 1), unsafe=True).fixes == ()


@pytest.mark.parametrize("statement", ["arith.addi %0, %0", "arith.subi %0, %0", "arith.remsi %0, %0", "math.absi %0"])
def test_an_integer_result_that_tosa_would_not_wrap_is_unsafe(statement):
    (found,) = verify(function_of([np.zeros(2, "i4")], [(f"{statement} : <2xi32>", "<2xi32>")])).diagnostics
    assert found.fix == "unsafe"


def written(data, unsafe=True):
    chunks = []
    assert repairing.fix_file(job(data), chunks.extend, unsafe=unsafe, emit="tosa").diagnostics == ()
    return b"".join(chunks)


@pytest.mark.parametrize("form", ["generic.mlir", "llvm19.mlirbc", "llvm22.mlirbc", "llvm24.mlirbc"])
def test_every_form_is_lowered_alike(form):
    arrays = [np.float32([[1, -2, 3, 4], [-5, 6, 7.5, 8]]), np.int8([[1, -2, 3, 60], [-64, 0, 7, 8]])]
    expected = outputs((BYTECODE / "leftovers.mlir").read_bytes(), arrays)
    found = outputs(written((BYTECODE / f"leftovers.{form}").read_bytes()), arrays)
    assert [each.tolist() for each in found] == [each.tolist() for each in expected]


def test_sparse_weights_are_expanded_from_bytecode():
    graph = graph_of(written((BYTECODE / "tflite_sparse.mlirbc").read_bytes(), unsafe=False))
    (convolution,) = (each for each in graph.functions[0].operators if each.name == "CONV2D")
    (weights,) = (
        each.attributes["values"] for each in graph.functions[0].operators if each.results[0] is convolution.operands[1]
    )
    numbers = np.reshape([number for chunk in weights.chunks() for number in chunk], (4, -1))
    assert [np.flatnonzero(row).tolist() for row in numbers] == [[0, 1, 2, 3], [2, 3, 5], [4], [1, 2]]


WRAPPED = mlir("""func.func @main(%x: !torch.vtensor<[2],f32>) -> !torch.vtensor<[2],f32> {
  %unused = torch.constant.int 1
  %0 = torch_c.to_builtin_tensor %x : !torch.vtensor<[2],f32> -> <2xf32>
  %1 = tosa.tanh %0 : (<2xf32>) -> <2xf32>
  %2 = torch_c.from_builtin_tensor %1 : <2xf32> -> !torch.vtensor<[2],f32>
  return %2 : !torch.vtensor<[2],f32>
}
""")


def test_torchs_casts_at_the_edges_go_with_its_types():
    assert "torch_c" in fix(WRAPPED).text
    assert fix(WRAPPED, unsafe=True).text == mlir("""func.func @main(%x: <2xf32>) -> <2xf32> {
  %1 = tosa.tanh %x : (<2xf32>) -> <2xf32>
  return %1 : <2xf32>
}
""")


def test_torchs_casts_go_from_a_type_that_is_then_narrowed():
    graph = WRAPPED.replace(",f32>", ",si64>").replace("f32", "i64").replace("tanh", "identity")
    fixed = fix(graph, unsafe=True)
    assert fixed.left == []
    assert "@main(%x: tensor<2xi32>) -> tensor<2xi32>" in fixed.text


def test_torchs_unused_constants_go_from_bytecode():
    (function,) = graph_of(written((BYTECODE / "torch_wrapped.mlirbc").read_bytes())).functions
    assert [each.name for each in function.operators] == ["TANH"]


def test_an_input_that_torch_still_reads_keeps_its_type():
    graph = WRAPPED.replace("  return", '  "torch.print"(%x) : (!torch.vtensor<[2],f32>) -> ()\n  return')
    assert "(%x: !torch.vtensor<[2],f32>) -> tensor<2xf32>" in fix(graph, unsafe=True).text


def test_a_cast_between_a_quantised_type_and_its_storage_goes_with_that_type():
    fixed = fix(
        mlir("""func.func @main(%x: <2x!quant.uniform<i8:f32, 0.5>>) -> <2xi8> {
  %0 = builtin.unrealized_conversion_cast %x : <2x!quant.uniform<i8:f32, 0.5>> to <2xi8>
  %1 = tosa.bitwise_not %0 : (<2xi8>) -> <2xi8>
  return %1 : <2xi8>
}
""")
    )
    assert (fixed.operators, fixed.left) == (["BITWISE_NOT"], [])


@pytest.mark.parametrize("keyword", ["func", "builtin.func"])
def test_a_function_of_before_llvm_15_is_read_and_upgraded(keyword):
    graph = mlir(f"""module {{
  {keyword} @main(%x: <2x4xf32>) -> <8xf32> {{
    %0 = "tosa.reshape"(%x) {{new_shape = [8]}} : (<2x4xf32>) -> <8xf32>
    return %0 : <8xf32>
  }}
}}
""")
    fixed = fix(graph, "--spec 1.0")
    assert (fixed.left, "  func.func @main" in fixed.text) == ([], True)


def test_the_generic_form_of_before_llvm_15_is_read_and_edited():
    graph = mlir(""""module"() ({
  "func"() ({
  ^bb0(%x: <2xf64>):
    %0 = "tosa.abs"(%x) : (<2xf64>) -> <2xf64>
    "std.return"(%0) : (<2xf64>) -> ()
  }) {sym_name = "main", type = (<2xf64>) -> <2xf64>} : () -> ()
}) : () -> ()
""")
    assert fix(graph, unsafe=True).text == graph.replace("f64", "f32")


def test_the_relu_of_early_releases_reads_the_bound_of_its_type():
    arrays, bounds = [np.float32([-1, 3, 7]), np.int8([-1, 3, 127])], "{max_fp = 6.0 : f32, max_int = 300 : i64}"
    types = enumerate(["<3xf32>", "<3xi8>"])
    statements = [(f'"tosa.reluN"(%{index}) {bounds} : ({type}) -> {type}', type) for index, type in types]
    assert [found.tolist() for found in lowered(arrays, statements)] == [[0, 3, 6], [0, 3, 127]]


def test_pinned_sizes_reach_through_casts_and_reshapes():
    graph = mlir("""func.func @main(%x: <?x2x4xf32>) -> <?x8xf32> {
  %0 = builtin.unrealized_conversion_cast %x : <?x2x4xf32> to <?x2x4xf32>
  %1 = arith.negf %0 : <?x2x4xf32>
  %2 = tensor.collapse_shape %1 [[0], [1, 2]] : <?x2x4xf32> into <?x8xf32>
  return %2 : <?x8xf32>
}
""")
    chunks = []
    assert repairing.fix_file(job(graph, "--input-shape 0=3x2x4"), chunks.extend, unsafe=False).diagnostics == ()
    assert mlir("-> <3x8xf32> {") in b"".join(chunks).decode()


def test_a_check_offers_the_fix_of_a_sparse_constant_and_of_its_densify_together():
    report = tosa_verify.verify(Path(__file__).parents[1] / "data" / "bytecode" / "tflite_sparse.mlirbc")
    assert [each.fix for each in report.diagnostics] == ["safe", "safe"]

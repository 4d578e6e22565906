"""The fixes that make exports legal, on random sizes: each graph must pass afterwards, with the same outputs."""

import math
import random
import re

import numpy as np
import pytest

from tests.fixes.support import fix, graph_of, mlir
from tests.support import selection, verify
from tosa_verify import pipeline, repairing
from tosa_verify.diagnostics.policy import Policy
from tosa_verify.examples import operator_example
from tosa_verify.interpreter import run_graph
from tosa_verify.rule_tests.cases import Case
from tosa_verify.rule_tests.comparison import Promise, compare
from tosa_verify.rule_tests.fixes import Attempt
from tosa_verify.rulebook.language.functions.rewriting import small_transposes
from tosa_verify.rulebook.tables import Table

ROUNDS = 5
BATCH = 11
"""A size that only batches have, so that it can be made dynamic in the text."""


def tensor(shape, element="_"):
    return "".join(f"{size}x" for size in shape) + element


def graph(version, op, **changes):
    written = Table()
    written.update(changes)
    return operator_example(selection().target(version).operator(op), written).graph


def ranks(draw, version):
    shape = [BATCH, *(draw.randint(1, 3) for _ in range(draw.randint(1, 3)))]
    op = draw.choice(["ADD", "SUB", "MUL", "MAXIMUM", "GREATER", "SELECT"])
    names = ["input1", "input2", "input3"][: 3 if op == "SELECT" else 2]
    shapes = {name: [draw.choice([1, size]) for size in shape[draw.randint(1, len(shape)) :]] for name in names}
    shapes[draw.choice(names)] = shape
    return graph(version, op, **{name: tensor(each) for name, each in shapes.items()}, output=tensor(shape))


def window(draw, version):
    op = draw.choice(["CONV2D", "CONV3D", "DEPTHWISE_CONV2D", "MAX_POOL2D", "AVG_POOL2D"])
    is_pool, sides = "POOL" in op, []
    while len(sides) < (3 if op == "CONV3D" else 2):
        size, kernel, stride = draw.choice([3, 4, 5, 6, 8, 9]), draw.randint(1, 3), draw.randint(1, 4)
        dilation = 1 if is_pool else draw.randint(1, 2)
        pad = [draw.randrange(kernel), draw.randrange(kernel)]
        out, rest = divmod(size + sum(pad) - (kernel - 1) * dilation - 1, stride)
        has_ceiling = is_pool and rest and pad[1] + stride - rest < kernel and draw.random() < 0.5
        if out >= 0 and (rest or sides) and out < BATCH - 2:
            sides.append((size, kernel, stride, dilation, pad, out + 1 + bool(has_ceiling)))
    sizes, kernel, stride, dilation, pads, outs = map(list, zip(*draw.sample(sides, len(sides)), strict=True))
    element = draw.choice(["f32", "i8"])
    zero_point = f"1x{element} = {draw.randint(-9, 9) if element == 'i8' else 0}"
    return graph(
        version,
        op,
        in_t=element,
        in_out_t=element,
        kernel=kernel,
        stride=stride,
        dilation=dilation,
        input=tensor([BATCH, *sizes, 3]),
        input_zp=zero_point,
        weight_zp=zero_point,
        weight=tensor([*kernel, 3, 2] if "DEPTHWISE" in op else [6, *kernel, 3]),
        pad=[amount for pad in pads for amount in pad],
        output=tensor([BATCH, *outs, 3 if is_pool else 6]),
    )


def slice_to_the_end(draw, version):
    shape = [draw.randint(1, 5) for _ in range(draw.randint(1, 3))]
    start = [draw.randrange(size) for size in shape]
    size = [-1, *(draw.choice([-1, 1]) for _ in shape[1:])]
    out = [whole - first if count == -1 else count for whole, first, count in zip(shape, start, size, strict=True)]
    sizes = {"start": [0, *start], "size": [-1, *size]}
    return graph(version, "SLICE", input1=tensor([BATCH, *shape]), output=tensor([BATCH, *out]), **sizes)


def negative_pad(draw, version):
    shape = [draw.randint(5, 6) for _ in range(2)]
    pads = [[0, 0], draw.sample([-draw.randint(1, 2), draw.randint(-2, 0)], 2), [draw.randint(-2, 0) * 2, 4]]
    out = [BATCH, *(size + sum(pad) for size, pad in zip(shape, pads[1:], strict=True))]
    padding = f"3x2x_ = {pads}" if version == "0.80" else [amount for pad in pads for amount in pad]
    filler = "_ = 3" if version == "0.80" else "1x_ = 3"
    return graph(version, "PAD", input1=tensor([BATCH, *shape]), padding=padding, pad_const=filler, output=tensor(out))


def matmul(draw, version):
    height, depth, width = (draw.randint(1, 5) for _ in range(3))
    element = draw.choice(["i8", "i16", "i32"] if version != "1.1" else ["i16", "i32"])
    left, right = draw.choice([(1, 3), (3, 1), *([(3, 3)] if element != "i8" else [])])
    shapes = {"A": [left, height, depth], "B": [right, depth, width], "output": [3, height, width]}
    types = {"in_t": element, "B_t": element, "out_t": "i32"}
    return graph(version, "MATMUL", **{name: tensor(shape) for name, shape in shapes.items()}, **types)


def long_list(draw, version):
    shares = [draw.randint(1, 2) for _ in range(draw.choice([65, 66, 129]))]
    parts = [tensor([BATCH, share]) for share in shares]
    return graph(version, "CONCAT", input1=parts, output=tensor([BATCH, sum(shares)]))


def high_rank(draw, version):
    shape = [BATCH, *(draw.choice([1, 2, 2, 3]) for _ in range(draw.randint(6, 8)))]
    order = draw.sample(range(len(shape)), len(shape))
    rest, rank = math.prod(shape[1:]), len(shape)
    flat, split = f"<{BATCH}x{rest}xf32>", f"<{tensor(shape, 'f32')}>"
    moved = f"<{tensor([shape[d] for d in order], 'f32')}>"
    sizes = [-1, *shape[1:]]
    if version == "0.80":
        body = f"""%p = "tosa.const"() <{{value = dense<{order}> : <{rank}xi32>}}> : () -> <{rank}xi32>
  %0 = tosa.reshape %x {{new_shape = array<i64: {str(sizes)[1:-1]}>}} : ({flat}) -> {split}
  %1 = tosa.transpose %0, %p : ({split}, <{rank}xi32>) -> {moved}
  %output = tosa.reshape %1 {{new_shape = array<i64: -1, {rest}>}} : ({moved}) -> {flat}"""
    else:
        body = f"""%s = shape {sizes}
  %t = shape [-1, {rest}]
  %0 = tosa.reshape %x, %s : ({flat}, !tosa.shape<{rank}>) -> {split}
  %1 = tosa.transpose %0 {{perms = array<i32: {str(order)[1:-1]}>}} : ({split}) -> {moved}
  %output = tosa.reshape %1, %t : ({moved}, !tosa.shape<2>) -> {flat}"""
    return mlir(f"func.func @main(%x: {flat}) -> {flat} {{\n  {body}\n  return %output : {flat}\n}}\n")


def in_a_branch(text):
    """Moves a function's body into both branches of a COND_IF."""
    parameters, result, body = re.fullmatch(r"func.func @main\((.*)\) -> (.*) \{\n((?s:.*))\}\n", text).groups()
    names, types = zip(*re.findall(r"(%\w+): (tensor<.*?>)(?=, %|$)", parameters), strict=True)
    inner = f"{{\n^bb0({parameters}):\n{body.replace('return', 'tosa.yield')}}}"
    regions = ", ".join(re.sub(r"%(\w+)", rf"%{branch}_\1", inner) for branch in "ab")
    branch = f'"tosa.cond_if"(%if, {", ".join(names)}) ({regions}) : (tensor<i1>, {", ".join(types)}) -> {result}'
    return f"func.func @main(%if: tensor<i1>, {parameters}) -> {result} {{\n%r = {branch}\nreturn %r : {result}\n}}\n"


def quantized(text):
    """Gives the tensors of rank 2 or more a quantised type. A convolution or pool of f32 stays as it is."""
    if "conv" not in text and "pool" not in text:
        text = text.replace("f32", "i8").replace("dense<3.0>", "dense<3>")
    return re.sub(r"(tensor<(?:\d+x){2,})i8>", r"\1!quant.uniform<i8:f32, 0.5>>", text)


VARIANTS = {
    "1.0": ("1.0", "", str),
    "1.1": ("1.1", "", str),
    "0.80": ("0.80", "", str),
    "dynamic": ("1.0", "--extension dynamic-sizes", lambda text: text.replace(f"<{BATCH}x", "<?x")),
    "quantised": ("1.0", "--extension quantized-types", quantized),
    "branch": ("1.0", "--extension controlflow", in_a_branch),
}
KINDS = [ranks, window, slice_to_the_end, negative_pad, matmul, long_list, high_rank]
LEFT_OUT = {
    (long_list, "0.80"),
    (long_list, "branch"),
    (slice_to_the_end, "dynamic"),
    (ranks, "quantised"),
}


@pytest.mark.parametrize(
    ("kind", "variant"), [(kind, name) for kind in KINDS for name in VARIANTS if (kind, name) not in LEFT_OUT]
)
def test_an_illegal_graph_of_any_size_becomes_legal_and_keeps_its_outputs(kind, variant):
    version, flags, varied = VARIANTS[variant]
    flags += " --extension reshape-placeholder" if variant == "dynamic" else ""
    for seed in range(1 if kind is long_list else ROUNDS):
        text = kind(random.Random(f"{variant} {seed}"), version)
        if kind is high_rank and variant == "dynamic":
            text = re.sub(rf"(?<=[<x]){BATCH}x", "?x", text)
        before = Case(varied(text).encode(), selection(f"--spec {version} {flags}")).checked()
        attempt = Attempt(before, unsafe=True)
        assert before.errors, text
        assert [error.violation.message for error in attempt.after.errors] == [], (text, attempt.obstacles)
        compare(before, attempt.after, Promise(is_exact=True), is_brief=True)


@pytest.mark.parametrize("most", [4, 5, 6])
def test_small_transposes_reorder_as_one_large_one(most):
    draw = random.Random(most)
    for _ in range(50):
        shape = tuple(draw.randint(1, 3) for _ in range(draw.randint(1, 9)))
        order = tuple(draw.sample(range(len(shape)), len(shape)))
        array = original = np.arange(math.prod(shape)).reshape(shape)
        for sizes, permutation in small_transposes(shape, order, most):
            assert len(sizes) <= most
            array = array.reshape(sizes).transpose(permutation)
        assert array.ravel().tolist() == original.transpose(order).ravel().tolist()


def outputs(text, *inputs):
    return run_graph(graph_of(text), selection().target("1.0"), inputs).outputs[0]


def test_unused_padding_goes_before_any_input_is_cropped():
    sizes = {"input": "1x8x8x3x_", "pad": [1, 1, 1, 1]}
    assert "SLICE" not in fix(graph("1.0", "CONV2D", **sizes)).operators
    assert "SLICE" in fix(graph("1.0", "CONV2D", input="1x10x9x3x_")).operators


def test_a_partial_window_averages_only_the_input():
    text = graph("1.0", "AVG_POOL2D", input="1x1x3x1x_", kernel=[1, 2], stride=[1, 2], output="1x1x2x1x_")
    assert not fix(text).fixes
    row = np.array([1, 2, 6], np.float32).reshape(1, 1, 3, 1)
    assert outputs(fix(text, unsafe=True).text, row).ravel().tolist() == [1.5, 6]


@pytest.mark.parametrize(
    ("op", "changes"),
    [
        ("CONV2D", {"input": "1x8x9x3x_"}),
        ("MAX_POOL2D", {"input": "1x7x8x3x_", "kernel": [1, 2], "stride": [4, 2], "output": "1x3x4x3x_"}),
        ("MAX_POOL2D", {"input": "1x9x8x3x_", "output": "1x3x4x3x_"}),
        ("ADD", {"input2": "2x_"}),
        ("PAD", {"padding": [0, 0, -4, 6]}),
        ("SLICE", {"start": [0, 4], "size": [2, -1]}),
        ("MATMUL", {"A": "2x2x3x_", "B": "4x3x4x_", "output": "4x2x4x_"}),
        ("MATMUL", {"in_t": "i32", "out_t": "i32", "A_zp": "1x_ = 1"}),
        ("MATMUL", {"in_t": "i32", "out_t": "i32", "A": "1x2x1x_", "B": "1x3x4x_", "output": "1x2x4x_"}),
        ("CLAMP", {"in_out_t": "i32", "min_val": 7, "max_val": 3}),
    ],
)
def test_a_graph_with_no_one_meaning_is_left_alone(op, changes):
    fixed = fix(graph("1.0", op, **changes), unsafe=True)
    assert (fixed.fixes, bool(fixed.left)) == ((), True)


@pytest.mark.parametrize("profile", ["main", "pro-fp"])
@pytest.mark.parametrize("element", ["f32", "f16"])
def test_casts_between_bool_and_float_under_each_float_profile(profile, element):
    numbers = np.array([[0, -0.0, np.nan], [0.25, -np.inf, 6e-8]], {"f32": np.float32, "f16": np.float16}[element])
    to_bool = fix(graph("1.0", "CAST", in_t=element, out_t="bool"), f"--profile {profile}")
    to_float = fix(graph("1.0", "CAST", in_t="bool", out_t=element), f"--profile {profile}")
    assert to_bool.left == to_float.left == []
    assert outputs(to_float.text, outputs(to_bool.text, numbers)).tolist() == [[0, 0, 1], [1, 1, 1]]


def test_a_number_is_not_compared_with_a_tensor_of_unknown_rank():
    text = graph("1.0", "CAST", in_t="f32", out_t="bool", input="*x_", output="*x_")
    assert not fix(text, "--extension dynamic-sizes").fixes


def sparse(data, order, block_map, levels, shape):
    metadata = ", ".join(
        f"<format = DENSE, dense_size = {level}, segments = [], indices = []>"
        if isinstance(level, int)
        else f"<format = SPARSE_CSR, dense_size = 0, segments = {level[0]}, indices = {level[1]}>"
        for level in levels
    )
    parameters = (
        f"#tfl.sparsity_parameter<traversal_order = {order}, block_map = {block_map}, dim_metadata = {metadata}>"
    )
    type = f"tensor<{tensor(shape, 'i32')}>"
    return f"""func.func @main() -> {type} {{
  %0 = "tfl.pseudo_sparse_const"() <{{compressed_data = dense<{data}> : tensor<{len(data)}xi32>,
    s_param = {parameters}, value = dense<0> : {type}}}> : () -> {type}
  %1 = "tfl.densify"(%0) : ({type}) -> {type}
  return %1 : {type}
}}
"""


DENSE = [[1, 0, 2, 3], [0, 4, 0, 0], [0, 0, 5, 0], [0, 0, 0, 6]]


@pytest.mark.parametrize(
    "form",
    [
        ([1, 2, 3, 4, 5, 6], [0, 1], [], [4, ([0, 3, 4, 5, 6], [0, 2, 3, 1, 2, 3])]),
        ([1, 4, 2, 5, 3, 6], [1, 0], [], [4, ([0, 1, 2, 4, 6], [0, 1, 0, 2, 0, 3])]),
        ([1, 0, 0, 4, 2, 3, 0, 0, 5, 0, 0, 6], [0, 1, 2, 3], [0, 1], [2, ([0, 2, 3], [0, 1, 1]), 2, 2]),
        ([1, 0, 2, 3, 0, 4, 5, 0, 0, 6], [0, 1, 2], [1], [4, ([0, 2, 3, 4, 5], [0, 1, 0, 1, 1]), 2]),
    ],
    ids=["rows", "columns", "2x2 blocks", "1x2 blocks"],
)
def test_a_sparse_constant_becomes_its_compressed_numbers_and_not_its_placeholder(form):
    fixed = fix(sparse(*form, [4, 4]))
    assert (fixed.operators, outputs(fixed.text).tolist()) == (["CONST"], DENSE)


@pytest.mark.parametrize(
    "levels", [[2, ([0, 1, 2], [0, 2])], [2, ([0, 1], [0])], [2, ([0, 2, 2], [1, 1])], [3, ([0, 1, 2], [0, 1])], [2]]
)
def test_a_malformed_sparse_constant_stays(levels):
    fixed = fix(sparse([1, 2], [0, 1], [], levels, [2, 2]))
    assert (fixed.fixes, "do not fit its sparsity parameters" in fixed.notes[0]) == ((), True)


EMPTY = mlir("""func.func @main(%cache: <0x3xf32>, %x: <2x3xf32>) -> <2x3xf32> {
  %none = const dense<> : <0x3xf32>
  %y = tosa.concat %cache, %x, %none, %x {axis = 0 : i32} : (<0x3xf32>, <2x3xf32>, <0x3xf32>, <2x3xf32>) -> <4x3xf32>
  return %y : <4x3xf32>
}
""").replace("-> tensor<2x3xf32> {", "-> tensor<4x3xf32> {")


@pytest.mark.parametrize("format", ["mlir", "json", "tosa"])
def test_an_empty_input_goes_only_as_an_unsafe_fix(format):
    chunks = []
    repairing.fix_file(
        pipeline.Job("graph", EMPTY.encode(), selection(), Policy(select=("file",))), chunks.extend, emit=format
    )
    data = b"".join(chunks)
    assert (fix(data).operators, fix(data).left) == (["CONCAT"], ["tensor/size-below-one"])
    fixed = fix(data, unsafe=True)
    assert (fixed.left, len(graph_of(fixed.data).functions[0].inputs)) == ([], 1)
    assert any(each.signature for each in fixed.fixes)


def test_a_called_function_keeps_its_empty_input():
    text = mlir("""func.func private @f(%e: <0xf32>, %x: <2xf32>) -> <2xf32> {
  return %x : <2xf32>
}
func.func @main(%e: <0xf32>, %x: <2xf32>) -> <2xf32> {
  %y = call @f(%e, %x) : (<0xf32>, <2xf32>) -> <2xf32>
  return %y : <2xf32>
}""")
    assert {found.fix for found in verify(text).diagnostics} == {"none"}

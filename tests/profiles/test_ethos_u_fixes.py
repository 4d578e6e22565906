"""The Ethos-U55's fixes keep every bit on random layers, and its advice suits the graph."""

import random
from itertools import islice

import numpy as np
import pytest

from tests.fixes.support import fix, mlir
from tests.profiles.test_ethos_u import U55, U65, U85, graph_of, transposed_weights
from tests.support import job, selection, verify
from tools.check_device_fixes import mended
from tools.layer_probes import LAYERS, refused_layers
from tools.vela_probes import Probe
from tosa_verify import pipeline
from tosa_verify.rule_tests.cases import Case
from tosa_verify.rulebook.language.functions import resizing


def findings(graph):
    """These have the rules' own help, where a report would name the fix instead."""
    return Case(graph, selection(U55)).checked().findings


@pytest.mark.parametrize("kind", LAYERS)
def test_a_random_layer_keeps_every_bit_and_is_mended_unless_it_gives_i48(kind):
    for graph in islice(refused_layers(kind, seed=0), 3):
        _, left = mended(graph)
        assert not left or any(value.type.element == "i48" for value in findings(graph)[0].operator.results)


def resize(mode, size, scale, offset, border, element="i8", batch=1):
    p, out = Probe(""), ((size - 1) * scale[0] - offset + border) // scale[1] + 1
    inputs = [p.input(element, [batch, size, size, 3]), p.shape(*scale * 2), p.shape(offset, offset)]
    out_t = element if mode == "NEAREST" else {"i8": "i32", "i16": "i48"}[element]
    return p.file(p.add("RESIZE", [*inputs, p.shape(border, border)], out_t, [batch, out, out, 3], mode=mode))


@pytest.mark.parametrize("device", [U55, U65])
def test_bilinear_doubling_is_one_nearest_resize_and_one_convolution(device):
    fixed = fix(resize("BILINEAR", 8, (4, 2), -1, 1), device)
    computing = [name for name in fixed.operators if name not in ("CONST", "CONST_SHAPE", "SLICE", "CONCAT")]
    assert (computing, fixed.left) == (["RESIZE", "DEPTHWISE_CONV2D"], [])


def test_a_nearest_resize_by_a_whole_factor_takes_no_more_operators_for_a_larger_image():
    small, large = (fix(resize("NEAREST", size, (6, 2), -2, 2), U55).operators for size in (4, 150))
    assert [name for name in small if "CONST" not in name] == ["RESHAPE", "CONCAT", "RESHAPE"] * 2
    assert [name for name in large if "CONST" not in name] == ["RESHAPE", "CONCAT", "RESHAPE"] * 2


def test_transposed_weights_are_folded_only_where_the_device_needs_that():
    graph = graph_of(transposed_weights)
    assert [name for name in fix(graph, U55).operators if name != "CONST"] == ["CONV2D"]
    assert not fix(graph, U85).fixes


@pytest.mark.parametrize(
    ("scale", "offset", "border", "is_advised"), [((2, 4), -1, -3, False), ((2, 1), 0, 1, True), ((4, 2), 0, 2, True)]
)
def test_half_pixel_centres_are_advised_only_for_a_size_that_they_give(scale, offset, border, is_advised):
    (found,) = findings(resize("NEAREST", 8, scale, offset, border))
    assert ("half-pixel" in found.violation.help) == is_advised


@pytest.mark.parametrize(("scale", "offset", "border"), [((4, 2), -1, 1), ((6, 2), -2, 2), ((2, 4), 1, -1)])
@pytest.mark.parametrize("batch", [1, 2])
def test_the_nearest_neighbour_is_advised_only_where_it_passes(scale, offset, border, batch):
    bilinear, nearest = (
        findings(resize(mode, 8, scale, offset, border, batch=batch)) for mode in ("BILINEAR", "NEAREST")
    )
    assert ("nearest neighbour" in bilinear[0].violation.help) == (not nearest)


@pytest.mark.parametrize("relaxation", ["quantized-types", "dynamic-sizes", "reshape-placeholder", "dialect"])
def test_every_device_takes_the_relaxations(relaxation):
    graph = resize("NEAREST", 8, (4, 2), -1, 1)
    for device in (U55, U85, "--profile vgf"):
        assert verify(graph, f"{device} --extension {relaxation}").status == "pass"


@pytest.mark.parametrize("storage", ["i8", "u8"])
@pytest.mark.parametrize(
    "body",
    [
        """%scale = shape [2, 1, 2, 1]
        %zero = shape [0, 0]
        %y = tosa.resize %x, %scale, %zero, %zero {mode = BILINEAR}
          : (<1x2x2x1x!q>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> <1x3x3x1xi32>
        return %y : <1x3x3x1xi32>""",
        """%y = tosa.max_pool2d %x {kernel = array<i64: 4, 1>, stride = array<i64: 4, 1>, pad = array<i64: 3, 3, 0, 0>}
          : (<1x2x2x1x!q>) -> <1x2x2x1x!q>
        return %y : <1x2x2x1x!q>""",
    ],
)
def test_a_fix_that_reads_numbers_as_signed_leaves_unsigned_storage_alone(body, storage):
    header = f"!q = !quant.uniform<{storage}:f32, 0.5>\nfunc.func @main(%x: <1x2x2x1x!q>) -> {body.split()[-1]}"
    fixed = fix(mlir(f"{header} {{\n{body}\n}}\n"), f"{U55} --extension quantized-types")
    assert (bool(fixed.fixes), bool(fixed.left)) == (storage == "i8", storage == "u8")


def test_a_bilinear_resize_of_i16_that_no_convolution_fits_is_told_why_it_has_no_fix():
    (found, *_) = verify(resize("BILINEAR", 8, (2, 8), 3, -3, element="i16"), U55).diagnostics
    assert "only a convolution gives i48" in found.help


@pytest.mark.parametrize(("element", "is_fixed"), [("i16", True), ("f32", False), ("i32", False)])
def test_an_argmax_becomes_integer_arithmetic_only_where_that_is_exact(element, is_fixed):
    graph = mlir(f"""func.func @main(%x: <1x4x3x{element}>) -> <1x3xi32> {{
  %y = tosa.argmax %x {{axis = 1 : i32}} : (<1x4x3x{element}>) -> <1x3xi32>
  return %y : <1x3xi32>
}}""")
    assert bool(fix(graph, U55).fixes) == is_fixed


def test_a_fix_does_not_hide_that_the_operator_is_not_valid_tosa():
    graph = mlir("""func.func @main(%x: <1x4x3xi8>) -> <3x1xi32> {
  %y = tosa.argmax %x {axis = 1 : i32} : (<1x4x3xi8>) -> <3x1xi32>
  return %y : <3x1xi32>
}""")
    fixed = fix(graph, U55)
    assert (fixed.fixes, "argmax/output-shape" in fixed.left) == ((), True)
    assert fix(graph.replace("3x1x", "1x3x"), U55).left == []


def rescale_pair(first, second, zero_point=-5, mode="DOUBLE_ROUND"):
    """Returns RESCALEs by two (multiplier, shift) pairs, before a SUB of 0."""
    p = Probe("")
    value, element = p.input("i8", [256]), "i8"
    for multiplier, shift in (first, second):
        constants = [("i32", multiplier), ("i8", shift), (element, zero_point * (element == "i8")), ("i32", 0)]
        inputs = [value, *(p.constant(type, [1], number) for type, number in constants)]
        value, element = p.add("RESCALE", inputs, "i32", [256], scale32=True, rounding_mode=mode), "i32"
    return p.file(p.add("SUB", [value, p.constant("i32", [1], 0)], "i32", [256]))


@pytest.mark.parametrize("device", [U55, U85])
@pytest.mark.parametrize(
    ("first", "second", "mode", "bound"),
    [
        ((1 << 30, 10), (1717986854, 33), "DOUBLE_ROUND", 1),
        ((1 << 30, 10), (1717986854, 33), "SINGLE_ROUND", 0),
        ((1 << 30, 10), (3 << 29, 33), "DOUBLE_ROUND", 0),
        ((1 << 30, 32), (1 << 30, 20), "DOUBLE_ROUND", 768),
    ],
)
def test_two_rescales_merge_with_the_bound_that_all_256_inputs_show(device, first, second, mode, bound):
    graph = rescale_pair(first, second, mode=mode)
    (note,) = verify(graph, device).diagnostics
    assert (note.severity, note.fix) == ("note", "unsafe" if bound else "safe")
    assert note.help.endswith(f"at most {bound}" if bound else "for every input")
    fixed = fix(graph, device, unsafe=True)
    assert fixed.operators.count("RESCALE") == 1
    every_input = [np.arange(-128, 128, dtype=np.int8)]
    before, after = (pipeline.outputs(job(data, device), every_input)[0] for data in (graph, fixed.data))
    assert np.abs(before - after).max() == bound


@pytest.mark.parametrize("seed", range(60))
def test_the_functions_of_a_resize_agree_with_its_definition(seed):
    number = random.Random(seed).randrange
    n, d, size = number(1, 13), number(1, 13), number(1, 9)
    offset = number(-n, n)
    outputs = range(max(((size - 1) * n - offset + n - 1) // d, 0) + 1)
    places = [i * d + offset for i in outputs]
    nearest = tuple(place // n + (2 * (place % n) >= n) for place in places)
    assert resizing.nearest_inputs(len(outputs), n, d, offset) == nearest
    first, skipped, picks = resizing.nearest_period(n, d, offset)
    blocks = (divmod(i + skipped, len(picks)) for i in outputs)
    assert tuple(first + block * len(picks) * d // n + picks[pick] for block, pick in blocks) == nearest
    strips = resizing.bilinear_strips(size, len(outputs), n, d, offset, number(1, 5))
    assert [
        top * n + at for top, rows, start, end in strips for at in range(start, (rows - 1) * n + end + 1, d)
    ] == places

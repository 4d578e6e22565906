"""The Ethos-U55's fixes keep every bit on random layers, and its advice suits the graph."""

from itertools import islice

import pytest

from tests.fixes.support import fix
from tests.profiles.test_ethos_u import U55, U65, U85, graph_of, transposed_weights
from tests.support import verify
from tools.check_device_fixes import mended
from tools.layer_probes import LAYERS, refused_layers
from tools.vela_probes import Probe


@pytest.mark.parametrize("kind", LAYERS)
def test_a_random_layer_keeps_every_bit_and_is_mended_unless_it_gives_i48(kind):
    for graph in islice(refused_layers(kind, seed=0), 5):
        _, left = mended(graph)
        assert not left or "i48" in verify(graph, U55).diagnostics[0].excerpt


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
    small, large = (fix(resize("NEAREST", size, (6, 2), -2, 2), U55).operators for size in (4, 200))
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
    (found,) = verify(resize("NEAREST", 8, scale, offset, border), U55).diagnostics
    assert ("half-pixel" in found.help) == is_advised


@pytest.mark.parametrize(("scale", "offset", "border"), [((4, 2), -1, 1), ((6, 2), -2, 2), ((2, 4), 1, -1)])
@pytest.mark.parametrize("batch", [1, 2])
def test_the_nearest_neighbour_is_advised_only_where_it_passes(scale, offset, border, batch):
    bilinear, nearest = (verify(resize(m, 8, scale, offset, border, batch=batch), U55) for m in ("BILINEAR", "NEAREST"))
    (found,) = [each for each in bilinear.diagnostics if each.rule == "ethos-u55/resize-mode"]
    assert ("nearest neighbour" in found.help) == (nearest.status == "pass")


@pytest.mark.parametrize("relaxation", ["quantized-types", "dynamic-sizes", "reshape-placeholder", "dialect"])
def test_every_device_takes_the_relaxations(relaxation):
    graph = resize("NEAREST", 8, (4, 2), -1, 1)
    for device in (U55, U85, "--profile vgf"):
        assert verify(graph, f"{device} --extension {relaxation}").status == "pass"

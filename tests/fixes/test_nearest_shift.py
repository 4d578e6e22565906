"""The TFLite converter's nearest RESIZE rounds where the model floors."""

import math

import numpy as np
import pytest

import tosa_verify
from tests.fixes.support import fix, mlir
from tests.support import rules_broken

RULE = "resize/nearest-shift"


def converted(sizes, outputs):
    """Writes a resize without half-pixel centres or aligned corners, as the converter does."""
    ratios = [
        (out, 1) if size == 1 else (2 * out // math.gcd(size, out), 2 * size // math.gcd(size, out))
        for size, out in zip(sizes, outputs, strict=True)
    ]
    source, result = (f"<1x{height}x{width}x1xi8>" for height, width in (sizes, outputs))
    return mlir(f"""module attributes {{tfl.schema_version = 3 : i32}} {{
func.func @main(%x: {source}) -> {result} {{
  %scale = shape {[*ratios[0], *ratios[1]]}
  %offset = shape [0, 0]
  %border = shape {[n - d for n, d in ratios]}
  %y = tosa.resize %x, %scale, %offset, %border {{mode = NEAREST_NEIGHBOR}}
    : ({source}, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> {result}
  return %y : {result}
}}
}}""")


def floors(graph, sizes, outputs):
    image = np.arange(math.prod(sizes), dtype=np.int8).reshape(1, *sizes, 1)
    rows, columns = (np.arange(out) * size // out for size, out in zip(sizes, outputs, strict=True))
    return np.array_equal(tosa_verify.run(graph.encode(), [image])[0], image[:, rows][:, :, columns])


@pytest.mark.parametrize("profile", ["main", "ethos-u55"])
@pytest.mark.parametrize(
    ("sizes", "outputs"), [((4, 4), (8, 8)), ((3, 4), (9, 16)), ((4, 6), (6, 4)), ((1, 7), (5, 3)), ((10, 9), (19, 3))]
)
def test_the_fix_picks_the_pixels_that_the_model_does(sizes, outputs, profile):
    graph = converted(sizes, outputs)
    assert RULE in rules_broken(graph, f"--profile {profile}")
    fixed = fix(graph, f"--profile {profile}", unsafe=True)
    assert (fixed.left, floors(graph, sizes, outputs), floors(fixed.text, sizes, outputs)) == ([], False, True)


def test_a_safe_fix_for_a_device_does_not_build_the_shift_in():
    graph = converted((3, 4), (9, 12))
    assert not fix(graph, "--profile ethos-u55").fixes
    assert tosa_verify.fix(graph.encode(), profile="ethos-u55", ignore=[RULE]).report.fixes

"""An integer model loses its float conversions, and computes the same once its caller makes them."""

import re

import numpy as np
import pytest

import tosa_verify
from tests.fixes.support import mlir

CONSTANTS = {"inverse": "8.0", "scale": "0.125", "zero": "-5.0"}
MULTIPLIED = "%m = tosa.mul %x, %inverse, %shift : (F, <1xf32>, <1xi8>) -> F\n"
QUANTIZING = {
    "tflite": MULTIPLIED
    + """%w = tosa.cast %m : (F) -> <6xi32>
    %a = tosa.add %w, %whole : (<6xi32>, <1xi32>) -> <6xi32>
    %q = tosa.cast %a : (<6xi32>) -> <6xi8>""",
    "clamped": MULTIPLIED
    + """%a = tosa.add %zero, %m : (<1xf32>, F) -> F
    %k = tosa.clamp %a {min_val = -128.0 : f32, max_val = 127.0 : f32} : (F) -> F
    %q = tosa.cast %k : (F) -> <6xi8>""",
}
X = np.float32([-3.3, -1, 0, 0.3, 2.01, 9])


def model(quantizing):
    constants = "".join(f"%{name} = const dense<{number}> : <1xf32>\n" for name, number in CONSTANTS.items())
    text = f"""func.func @main(%x: F) -> F {{
    {constants}%shift = const dense<0> : <1xi8>
    %whole = const dense<-5> : <1xi32>
    {quantizing}
    %r = tosa.reverse %q {{axis = 0 : i32}} : (<6xi8>) -> <6xi8>
    %f = tosa.cast %r : (<6xi8>) -> F
    %s = tosa.sub %f, %zero : (F, <1xf32>) -> F
    %y = tosa.mul %s, %scale, %shift : (F, <1xf32>, <1xi8>) -> F
    return %y : F
    }}"""
    return mlir(re.sub(r"\bF\b", "<6xf32>", text))


@pytest.mark.parametrize("emit", ["mlir", "json", "tosa"])
@pytest.mark.parametrize("kind", QUANTIZING)
def test_the_caller_gets_the_same_results_with_the_scales_that_are_printed(kind, emit):
    graph = tosa_verify.fix(model(QUANTIZING[kind]), emit=emit).content
    assert not tosa_verify.fix(graph, profile="base").report.fixes
    report, fixed = tosa_verify.fix(graph, profile="base", unsafe=True)
    (fix,) = report.fixes
    (scale, zero), (out_scale, out_zero) = (
        map(float, each) for each in re.findall(r"scale (\S+) and zero point (\S+)", fix.message)
    )
    (integers,) = tosa_verify.run(fixed, [(np.round(X / scale) + zero).astype(np.int8)])
    assert (report.status, fix.kind) == ("pass", "unsafe")
    assert ((integers - out_zero) * out_scale).tolist() == tosa_verify.run(graph, [X])[0].tolist()


@pytest.mark.parametrize("is_generic", [False, True])
def test_mlir_keeps_the_scales(is_generic):
    graph = model(QUANTIZING["tflite"])
    graph = tosa_verify.fix(tosa_verify.fix(graph, emit="json").content, emit="mlir").content if is_generic else graph
    fixed = tosa_verify.fix(graph, profile="base", unsafe=True).content.decode()
    assert fixed.count("tosa.quantization = {storage = i8, scales = [0.125], zero_points = [-5]}") == 2


def test_a_target_with_floats_keeps_the_conversions():
    assert not tosa_verify.fix(model(QUANTIZING["tflite"]), unsafe=True).report.fixes


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("min_val = -128.0", "min_val = 0.0"),
        ("dense<8.0>", "dense<-8.0>"),
        ("tosa.add %zero, %m", "tosa.sub %zero, %m"),
        ("tosa.add %zero, %m", "tosa.add %scale, %m"),
        ("%r =", "%other = tosa.exp %x : (tensor<6xf32>) -> tensor<6xf32>\n%r ="),
    ],
    ids=["rectifies", "negates", "subtracts from", "no whole zero point", "read as floats too"],
)
def test_an_input_stays_float_where_more_than_a_conversion_is_done(old, new):
    (fix,) = tosa_verify.fix(model(QUANTIZING["clamped"]).replace(old, new), profile="base", unsafe=True).report.fixes
    assert ("input 0" in fix.message, "output 0" in fix.message) == (False, True)


def test_the_models_own_float_arrays_are_evidence_for_the_fix():
    graph = model(QUANTIZING["tflite"])
    arrays = {"in0": X, "out0": tosa_verify.run(graph, [X])[0]}
    report = tosa_verify.fix(graph, profile="base", unsafe=True, inputs=arrays, emit="tosa").report
    assert (report.status, [each.largest_absolute_change for each in report.output_changes]) == ("pass", [0])


def test_floats_that_are_only_rearranged_at_the_edges_become_integers():
    reverse = "tosa.reverse {} {{axis = 0 : i32}} : (tensor<6xf32>) -> tensor<6xf32>\n"
    graph = model(QUANTIZING["tflite"]).replace("%m = tosa.mul %x", f"%t = {reverse.format('%x')}%m = tosa.mul %t")
    graph = graph.replace("return %y", f"%z = {reverse.format('%y')}return %z")
    report, fixed = tosa_verify.fix(graph, profile="base", unsafe=True)
    (integers,) = tosa_verify.run(fixed, [(np.round(X * 8) - 5).astype(np.int8)])
    assert (report.status, ((integers + 5) / 8).tolist()) == ("pass", tosa_verify.run(graph, [X])[0].tolist())


def test_random_inputs_stay_within_the_range_of_the_integers():
    graph = model(QUANTIZING["tflite"]).replace("dense<8.0>", "dense<256.0>")
    report, fixed = tosa_verify.fix(graph, profile="base", unsafe=True, random_inputs=True)
    (comparison,) = report.comparisons
    assert (report.status, max(layer.error for layer in comparison.layers) < 0.01) == ("pass", True)
    assert tosa_verify.compare(graph, fixed)


def test_quantised_casts_at_the_edges_go_and_the_result_equals_its_source():
    stored = "tensor<1x8x!quant.uniform<i8:f32, 0.05:3>>"
    graph = f"""func.func @main(%x: tensor<1x8xf32>) -> tensor<1x8xf32> {{
  %q = quant.qcast %x : tensor<1x8xf32> to {stored}
  %r = tosa.reverse %q {{axis = 1 : i32}} : ({stored}) -> {stored}
  %y = quant.dcast %r : {stored} to tensor<1x8xf32>
  return %y : tensor<1x8xf32>
}}"""
    report, content = tosa_verify.fix(graph, profile="base", unsafe=True, emit="tosa")
    assert report.passed and "scale 0.05 and zero point 3 to input 0" in report.fixes[0].message
    # A .tosa has no scales, so the comparison takes them from the source's conversions.
    assert tosa_verify.compare(content, graph).passed
    assert not tosa_verify.compare(content, graph.replace("axis = 1", "axis = 0")).passed

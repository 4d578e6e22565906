"""The help that looks at the whole model. Each flag that it gives is pasted."""

import re
import shlex

import pytest

import tosa_verify
from tests.fixes.support import mlir
from tests.graphs import put

TFLITE = "module attributes {tfl.schema_version = 3 : i32} {\n%s}"
INTEGER_LAYER = """%w = const dense<3> : <1x4x4xi8>
  %z = const dense<0> : <1xi8>
  %m = const dense<1073741824> : <1xi32>
  %n = const dense<33> : <1xi8>
  %i = const dense<0> : <1xi32>
  %sums = tosa.matmul %x, %w, %z, %z : (<1x1x4xi8>, <1x4x4xi8>, <1xi8>, <1xi8>) -> <1x1x4xi32> loc("dense")
  %logits = tosa.rescale %sums, %m, %n, %i, %z {input_unsigned = false, output_unsigned = false, per_channel = false,
    rounding_mode = SINGLE_ROUND, scale32 = true}
    : (<1x1x4xi32>, <1xi32>, <1xi8>, <1xi32>, <1xi8>) -> <1x1x4xi8> loc("dense")"""
TAILED = mlir(f"""func.func @main(%x: <1x1x4xi8>) -> <1x1x4xi32> {{
  {INTEGER_LAYER}
  %t = const dense<1> : <513xi16>
  %wide = tosa.cast %logits : (<1x1x4xi8>) -> <1x1x4xi16> loc("softmax")
  %y = tosa.table %wide, %t : (<1x1x4xi16>, <513xi16>) -> <1x1x4xi32> loc("softmax")
  return %y : <1x1x4xi32>
}}
""")
FLOAT_LAYER = mlir("""func.func @main(%x: <1x2x4xf32>, %at: <1x2xi32>) -> <1x2x4xf32> {
  %z = const dense<0.0> : <1xf32>
  %w = const dense<0.5> : <1x4x4xf32>
  %g = tosa.gather %x, %at : (<1x2x4xf32>, <1x2xi32>) -> <1x2x4xf32>
  %e = tosa.sigmoid %g : (<1x2x4xf32>) -> <1x2x4xf32>
  %y = tosa.matmul %e, %w, %z, %z : (<1x2x4xf32>, <1x4x4xf32>, <1xf32>, <1xf32>) -> <1x2x4xf32>
  return %y : <1x2x4xf32>
}""")
SIMULATED = mlir("""func.func @main(%x: <1x2x4xi8>) -> <1x2x4xi1> {
  %z = const dense<0.0> : <1xf32>
  %w = const dense<3> : <1x4x4xi8>
  %a = tosa.cast %x : (<1x2x4xi8>) -> <1x2x4xf32>
  %b = tosa.cast %w : (<1x4x4xi8>) -> <1x4x4xf32>
  %p = tosa.matmul %a, %b, %z, %z : (<1x2x4xf32>, <1x4x4xf32>, <1xf32>, <1xf32>) -> <1x2x4xf32>
  %y = tosa.equal %p, %a : (<1x2x4xf32>, <1x2x4xf32>) -> <1x2x4xi1>
  return %y : <1x2x4xi1>
}""")


def helps(graph, **options):
    return " ".join(cause.lead.help or "" for cause in tosa_verify.verify(graph, **options).causes)


@pytest.mark.parametrize(
    ("graph", "flags"),
    [
        (TAILED, "--outputs dense"),
        (re.sub(r' loc\("\w+"\)', "", TAILED), "--outputs %logits"),
        (f"module @a {{\n{TAILED}}}\nmodule @b {{\n{TAILED}}}", "--entry a --outputs dense"),
    ],
    ids=["layers", "tensors", "modules"],
)
def test_a_refused_tail_gets_the_flags_that_cut_it_off(cli, graph, flags):
    assert f"to leave that out, add {flags}." in helps(graph)
    assert cli(put("a.mlir", graph), *shlex.split(flags), "--fix-output", "a.tosa").code == 0


def test_no_cut_is_suggested_that_would_lose_a_layer():
    assert "--outputs" not in helps(FLOAT_LAYER, profile="ethos-u55")


def test_vela_is_named_only_for_an_integer_tflite_model_on_an_ethos_u():
    refused = TAILED.replace(
        "tosa.table %wide, %t : (tensor<1x1x4xi16>, tensor<513xi16>)",
        "tosa.bitwise_xor %sums, %sums : (tensor<1x1x4xi32>, tensor<1x1x4xi32>)",
    )
    cases = (
        (TFLITE % refused, "ethos-u55"),
        (refused, "ethos-u55"),
        (TFLITE % FLOAT_LAYER, "ethos-u55"),
        (TFLITE % TAILED, "main"),
    )
    assert ["Vela also takes" in helps(graph, profile=name) for graph, name in cases] == [True, False, False, False]


def test_a_float_model_learns_what_quantising_would_leave():
    assert "Quantise the model. Even in integers, the target would refuse GATHER." in helps(
        FLOAT_LAYER, profile="ethos-u55"
    )
    assert "Even in integers" not in helps(FLOAT_LAYER, profile="base")


def test_integers_that_are_only_simulated_are_one_cause():
    (cause,) = tosa_verify.verify(SIMULATED, profile="ethos-u55").causes
    assert ("is quantised" in cause.lead.message, "ExecuTorch" in cause.lead.help) == (True, True)


@pytest.mark.parametrize(("dialect", "step"), [("torch.aten", "output_type"), ("stablehlo", "legalize-to-tosa")])
def test_a_file_that_was_never_lowered_is_one_cause(dialect, step):
    graph = mlir(f"""func.func @main(%x: <?xf64>) -> <?xf64> {{
      %0 = "{dialect}.tanh"(%x) : (<?xf64>) -> <?xf64>
      %1 = "{dialect}.log"(%0) : (<?xf64>) -> <?xf64>
      return %1 : <?xf64>
    }}""")
    (cause,) = tosa_verify.verify(graph).causes
    assert step in cause.lead.help


@pytest.mark.parametrize("element", ["i8", "ui8", "i16", "ui16"])
def test_any_narrow_integer_shows_that_a_model_is_quantised(element):
    graph = mlir(f"""func.func @main(%x: <4x{element}>, %y: <4xf32>) -> (<4x{element}>, <4xf32>) {{
      %z = tosa.tanh %y : (<4xf32>) -> <4xf32>
      return %x, %z : <4x{element}>, <4xf32>
    }}""")
    (found,) = (each for each in tosa_verify.verify(graph, profile="ethos-u55").diagnostics if each.op == "TANH")
    assert "The model is quantised, but this part is in floats" in found.help

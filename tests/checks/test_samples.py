"""Arrays as people save them, random ones, and those of a whole program."""

import os

import ml_dtypes
import numpy as np
import pytest

import tosa_verify
from tests.fixes.support import mlir
from tests.formats.executorch.samples import program
from tests.graphs import DYNAMIC, GOOD, chain, put
from tosa_verify import formats
from tosa_verify.checks.checker import check
from tosa_verify.checks.random_inputs import random_coverage
from tosa_verify.pipeline import open_content
from tosa_verify.rulebook.profiles import TargetOptions, TargetResolver

X = np.array([1, -2, 3, -4], np.float32)
EMBEDDING = mlir("""func.func @main(%a: <2x9xi64>, %b: <2x9xi64>) -> (<2x9x1xf32>, <2x9xf32>) {
  %table = const dense<1.0> : <2x5x1xf32>
  %ids = tosa.cast %a : (<2x9xi64>) -> <2x9xi32>
  %rows = tosa.gather %table, %ids : (<2x5x1xf32>, <2x9xi32>) -> <2x9x1xf32>
  %kept = tosa.cast %b : (<2x9xi64>) -> <2x9xf32>
  return %rows, %kept : <2x9x1xf32>, <2x9xf32>
}""")


def outcome(graph, inputs, **options):
    report = tosa_verify.verify(graph, inputs=inputs, **options)
    return report.status, [each.samples for each in report.comparisons]


def test_a_folder_holds_a_sample_in_each_file():
    os.mkdir("arrays")
    for name, expected in (("a", abs(X)), ("b", X), ("c", abs(X))):
        np.savez(f"arrays/{name}.npz", in0=X, out0=expected)
    report = tosa_verify.verify(GOOD, inputs="arrays")
    assert report.diagnostics[0].message.endswith(f"(on {os.path.join('arrays', 'b.npz')})")
    assert (report.comparisons[0].samples, report.comparisons[0].outputs[0].largest_absolute_change) == (3, 8)


def test_npy_files_are_one_sample_by_their_names_or_else_one_each():
    for name, array in (("in0", X), ("out0", X), ("cat", X), ("dog", X * np.inf)):
        np.save(name, array)
    assert outcome(GOOD, ["in0.npy", "out0.npy"]) == ("fail", [1])
    assert tosa_verify.compare(GOOD, GOOD, inputs=["cat.npy", "dog.npy"]).comparisons[0].samples == 2
    assert tosa_verify.run(GOOD, "cat.npy")[0].tolist() == [1, 2, 3, 4]


@pytest.mark.parametrize("content", [b"", b"no array", b"\x93NUMPY\x01\x00", None])
def test_a_bad_npy_or_an_empty_folder_is_named(content, cli):
    os.mkdir("a.npy") if content is None else put("a.npy", content)
    result = cli("--inputs", "a.npy", put("g.mlir", GOOD))
    assert (result.code, "a.npy: " in result.out) == (2, True)


@pytest.mark.parametrize("type", ["tensor<4xf32>", "tensor<1x4xf32>"])
def test_samples_may_be_stacked(type):
    stack = np.stack([X, 2 * X, 3 * X])
    assert outcome(chain("abs", type), {"in0": stack, "out0": abs(stack)}) == ("pass", [3])
    report = tosa_verify.verify(chain("abs", type), inputs={"in0": stack, "out0": abs(stack) * [[1], [1], [2]]})
    assert report.diagnostics[0].message.endswith("(on row 2)")
    assert outcome(chain("abs", type), {"in0": stack, "out0": abs(stack[:2])})[0] == "unreadable"


def test_floats_are_rounded_but_must_stay_finite():
    assert outcome(GOOD, {"in0": np.full(4, 0.1), "out0": np.full(4, 0.1)}) == ("pass", [1])
    assert outcome(GOOD, [np.full(4, 1e300)])[0] == "unreadable"


def test_bf16_may_be_int16():
    bits = {"in0": X, "out0": abs(X)}
    bits = {name: array.astype(ml_dtypes.bfloat16).view(np.int16) for name, array in bits.items()}
    assert outcome(chain("abs", "tensor<4xbf16>"), bits, extensions="bf16") == ("pass", [1])


def test_floats_go_through_the_scale_of_a_quantised_interface():
    graph = chain("identity", "tensor<4x!quant.uniform<i8:f32, 0.5:3>>")
    assert tosa_verify.run(graph, [X])[0].tolist() == [5, -1, 9, -5]
    assert outcome(graph, {"in0": X + 0.2, "out0": X + 0.2}, profile="dialect") == ("pass", [1])
    assert outcome(graph, {"in0": X, "out0": X + 1}, profile="dialect") == ("fail", [1])


def random_inputs(text):
    with open_content(text.encode()) as content:
        (graph,) = formats.read(content).graphs
        coverage = random_coverage(check(graph, TargetResolver(TargetOptions()).target("1.0")))
    return [np.array(each) for each in zip(*(sample.inputs for sample in coverage.samples), strict=True)]


def test_random_indices_are_in_range_and_masks_are_0_or_1():
    ids, mask = random_inputs(EMBEDDING)
    assert (set(ids.flat), set(mask.flat), set(mask[..., 0].flat)) == ({0, 1, 2, 3, 4}, {0, 1}, {1})
    assert np.array_equal(ids, random_inputs(EMBEDDING)[0])


def test_random_inputs_keep_to_an_operator_s_domain():
    quotient = GOOD.replace("abs %v0 : (", "intdiv %v0, %v0 : (tensor<4xf32>, ").replace("4xf32", "4000xi32")
    for graph in (chain("log", "tensor<64xf32>"), quotient):
        report = tosa_verify.verify(graph, random_inputs=True)
        assert (report.diagnostics, report.has_random_inputs) == ((), True)
    assert random_inputs(GOOD)[0].min() < 0


def test_what_random_inputs_break_is_a_warning():
    graph = mlir("""func.func @main(%x: <4xi32>) -> <4xi32> {
  %zero = tosa.sub %x, %x : (<4xi32>, <4xi32>) -> <4xi32>
  %y = tosa.intdiv %x, %zero : (<4xi32>, <4xi32>) -> <4xi32>
  return %y : <4xi32>
}""")
    (found,) = tosa_verify.verify(graph, random_inputs=True).diagnostics
    assert (found.rule, found.severity) == ("intdiv/division-by-zero", "warning")
    assert not tosa_verify.verify(graph, random_inputs=True, strict=True)


def test_random_inputs_need_every_size_but_the_batch():
    assert tosa_verify.verify(DYNAMIC, random_inputs=True, profile="dialect")
    graph = chain("abs", "tensor<1x?xf32>")
    assert "--input-shape" in tosa_verify.verify(graph, random_inputs=True).diagnostics[0].message
    assert tosa_verify.verify(graph, random_inputs=True, input_shape="1x5")
    assert tosa_verify.compare(graph, chain("abs", "tensor<1x5xf32>"))
    with pytest.raises(tosa_verify.UsageError, match="only one"):
        tosa_verify.verify(GOOD, random_inputs=True, inputs=[X])


IMAGE = np.linspace(-2, 1.5, 32, dtype=np.float32).reshape(1, 2, 4, 4)


def rules(report):
    return [each.rule for each in report.diagnostics if each.rule.startswith("run/")]


def test_a_program_takes_its_own_floats_through_the_scales_at_its_edges():
    stored = np.rint(IMAGE / 0.01707937754690647 + 31).astype(np.int8)
    (result,) = tosa_verify.run(program("int8"), [stored])
    real = np.float32((result + 59.0) * 0.004049227572977543)
    assert outcome(program("int8"), {"in0": IMAGE, "out0": real}) == ("pass", [1])
    assert outcome(program("int8"), {"in0": IMAGE, "out0": real + 0.01}) == ("fail", [1])
    assert outcome(program("int8"), {"in0": stored, "out0": result}) == ("pass", [1])
    written = tosa_verify.fix(program("int8"), emit="tosa", inputs={"in0": IMAGE, "out0": real})
    assert written
    assert tosa_verify.compare(written.content, program("int8"), inputs={"in0": IMAGE, "out0": real})


def test_an_inner_tensor_is_never_compared_with_the_program_s_output():
    x = np.ones((2, 3), np.float32)
    report = tosa_verify.verify(program("methods"), inputs={"in0": x, "out0": 5 * x})
    assert (report.passed, report.compared_outputs, rules(report)) == (True, 0, ["run/skipped"] * 2)
    assert "comes from atan2 on the CPU" in tosa_verify.render(report, show_all=True)
    own = {"encode/partition[0]/in0": x, "encode/partition[0]/out0": 5 * x}
    assert "run/output-differs" in rules(tosa_verify.verify(program("methods"), inputs=own))


def test_a_program_whose_partitions_cannot_be_reached_gets_warnings():
    report = tosa_verify.verify(program("methods"), inputs={"in0": X, "out0": X})
    assert (report.passed, report.compared_outputs, set(rules(report))) == (True, None, {"run/skipped"})


def test_an_output_that_the_cpu_makes_is_reported():
    report = tosa_verify.verify(program("cpu_after"), inputs={"in0": np.ones((1, 8)), "out0": np.ones((1, 8))})
    assert (report.passed, report.compared_outputs, rules(report)) == (True, 0, ["run/stops-at-cpu"])

"""What a run on the user's arrays reports."""

import io
import sys
import zipfile

import ml_dtypes
import numpy as np
import pytest

import tosa_verify
from tests.fixes.support import mlir
from tests.graphs import DYNAMIC, GOOD, chain, files, put
from tosa_verify.checks import array_files
from tosa_verify.cli import terminal
from tosa_verify.reports import FORMATS

X = np.array([1, -2, 3, -4], np.float32)
DOUBLE = mlir("""func.func @main(%x: <2xi32>) -> <2xi32> {
  %y = tosa.add %x, %x : (<2xi32>, <2xi32>) -> <2xi32>
  return %y : <2xi32>
}""")
SQUARE_AND_SUBTRACT = mlir("""func.func @main(%x: <2xf16>) -> <2xf16> {
  %s = const dense<0> : <1xi8>
  %square = tosa.mul %x, %x, %s : (<2xf16>, <2xf16>, <1xi8>) -> <2xf16>
  %y = tosa.sub %square, %square : (<2xf16>, <2xf16>) -> <2xf16>
  return %y : <2xf16>
}""")
TWO_MODULES = f"{GOOD}// -----\n{DOUBLE}"


def found(graph, inputs, **options):
    report = tosa_verify.verify(graph, inputs=inputs, **options)
    return [(each.rule, each.location.line) for each in report.diagnostics]


def messages(graph, inputs, **options):
    return " ".join(each.message for each in tosa_verify.verify(graph, inputs=inputs, **options).diagnostics)


def masked(mask):
    return mlir(f"""func.func @main(%x: <2xf32>) -> <2xf32> {{
  %mask = const dense<{mask}> : <2xf32>
  %scores = tosa.add %x, %mask : (<2xf32>, <2xf32>) -> <2xf32>
  %most = tosa.reduce_max %scores {{axis = 0 : i32}} : (<2xf32>) -> <1xf32>
  %shifted = tosa.sub %scores, %most : (<2xf32>, <1xf32>) -> <2xf32>
  %y = tosa.exp %shifted : (<2xf32>) -> <2xf32>
  return %y : <2xf32>
}}""")


def test_a_broken_requirement_has_the_id_of_its_rule():
    assert found(DOUBLE, [[1, 2]]) == []
    assert found(DOUBLE, [[1, 1 << 30]]) == [("add/overflow", 2)]
    assert "at [1] is 2147483648" in messages(DOUBLE, [[1, 1 << 30]])
    assert found(DOUBLE, [[1, 1 << 30]], ignore="add/overflow") == []


def test_a_requirement_without_a_rule_is_unpredictable():
    graph = mlir("""func.func @main(%x: <1x1x131072xi8>, %y: <1x131072x1xi8>) -> <1x1x1xi32> {
  %zp = const dense<0> : <1xi8>
  %z = tosa.matmul %x, %y, %zp, %zp : (<1x1x131072xi8>, <1x131072x1xi8>, <1xi8>, <1xi8>) -> <1x1x1xi32>
  return %z : <1x1x1xi32>
}""")
    row = np.full((1, 1, 131072), -128, np.int8)
    assert found(graph, [row, row.reshape(1, -1, 1)]) == [("run/unpredictable", 3)]


def test_what_the_check_has_found_is_not_said_twice():
    graph = DOUBLE.replace(
        "  %y = tosa.add %x, %x", mlir("  %c = const dense<2147483647> : <2xi32>\n  %y = tosa.add %c, %c")
    )
    assert found(graph, [[1, 2]]) == [("add/overflow", 3)]


def test_the_first_operator_that_is_not_finite_is_named():
    assert found(SQUARE_AND_SUBTRACT, [[1, 200]]) == []
    assert found(SQUARE_AND_SUBTRACT, [[1, 300]]) == [("run/not-finite", 3)]
    assert "MUL gives inf at [1] from finite inputs" in messages(SQUARE_AND_SUBTRACT, [[1, 300]])


def test_an_infinity_is_followed_into_and_out_of_a_function():
    graph = SQUARE_AND_SUBTRACT.replace("tosa.sub %square, %square", "func.call @f(%square, %x)") + mlir("""
func.func private @f(%a: <2xf16>, %b: <2xf16>) -> <2xf16> {
  %c = tosa.add %a, %b : (<2xf16>, <2xf16>) -> <2xf16>
  return %c : <2xf16>
}""")
    assert found(graph, [[1, 300]]) == [("run/not-finite", 3)]


def test_an_infinity_that_is_absorbed_given_or_expected_is_no_finding():
    assert found(masked("[0.0, 0xFF800000]"), [[1, 2]]) == []
    assert found(masked("[0.0, -3.0e38]"), [np.float32([1, -3e38])]) == []
    assert found(SQUARE_AND_SUBTRACT, [[np.inf, 1]]) == []
    assert found(SQUARE_AND_SUBTRACT, {"x": [1, 300], "out0": [0, np.nan]}) == []


def test_a_row_that_is_masked_whole_is_a_finding():
    assert found(masked("0xFF800000"), [[1, 2]]) == [("run/not-finite", 5)]


@pytest.mark.parametrize(
    ("graph", "given", "expected", "options", "agrees"),
    [
        (GOOD, X, abs(X) + 1e-5, {}, True),
        (GOOD, X, abs(X) + 1e-2, {}, False),
        (GOOD, X * [1, 1, 1, 5], [1.002, 2, 3, 20], {}, True),
        (GOOD, X * [1, 1, 1, 5], [1.08, 2, 3, 20], {}, False),
        (GOOD, X * [1, 1, 1, 5], [1.002, 2, 3, 20], {"rtol": 1e-4}, False),
        (GOOD, X * [1, 1, 1, 5], [1.002, 2, 3, 20], {"atol": 1e-4}, False),
        (chain("identity", "tensor<3xf32>"), [0, 1, -3e38], [0, 1, -3e38], {}, True),
        (chain("identity", "tensor<3xf32>"), [0, 1, -3e38], [1, 1, -3e38], {}, False),
        (chain("identity", "tensor<3xf32>"), [0, 1, -1e4], [0, 2, -1e4], {}, False),
        (chain("identity", "tensor<2xi1>"), [True, True], [True, False], {"atol": 1}, False),
        (GOOD, X, abs(X) + 1e-2, {"atol": 0.02}, True),
        (GOOD, X, abs(X) * 1.01, {"rtol": 0.02}, True),
        (GOOD, X, abs(X) + 1e-5, {"rtol": 0, "atol": 0}, False),
        (GOOD, X / 2**30, abs(X) / 2**29, {}, False),
        (GOOD, X, [1, 2, 3, np.nan], {"atol": 1e30}, False),
        (GOOD, X, [1, 2, 3, np.inf], {"rtol": 1}, False),
        (GOOD, X, [abs(X)], {}, False),
        (chain("abs", "tensor<4xf16>"), X, abs(X) + 4e-3, {}, True),
        (DOUBLE, [1, 50000], [2, 100001], {"rtol": 0.1}, False),
        (DOUBLE, [1, 50000], [2, 100001], {"atol": 1}, True),
        (chain("identity", "tensor<1xi8>"), [-1], np.uint8([255]), {}, True),
        (chain("identity", "tensor<1xi64>"), [2**62], [2**62 + 1], {"profile": "dialect"}, False),
    ],
)
def test_outputs_are_compared_within_the_tolerance(graph, given, expected, options, agrees):
    assert found(graph, {"in0": given, "out0": expected}, **options) == ([] if agrees else [("run/output-differs", 3)])


def test_the_tolerance_follows_the_narrowest_type_on_the_way_to_each_output():
    graph = mlir("""func.func @main(%x: <4xf32>) -> (<4xf32>, <4xf32>) {
  %half = tosa.cast %x : (<4xf32>) -> <4xf16>
  %y = tosa.cast %half : (<4xf16>) -> <4xf32>
  return %y, %x : <4xf32>, <4xf32>
}""")
    (arrays,) = tosa_verify.verify(graph, inputs={"x": X, "out0": X + 0.02, "out1": X + 0.02}).comparisons
    assert [each.is_within_tolerance for each in arrays.outputs] == [True, False]


def test_every_comparison_gives_its_figures():
    given, expected = [[3, 4], [0, 9]], [[5, 4], [0, 9]]
    report = tosa_verify.verify(chain("abs", "tensor<2x2xi32>"), inputs={"in0": given, "out0": expected}, atol=2)
    (output,) = report.comparisons[0].outputs
    assert (output.steps, output.largest_value, output.top_class_agreement, output.passing_atol) == (2, 9, 0.5, 2)
    assert output.signal_to_noise == pytest.approx(10 * np.log10(122 / 4))
    assert output.cosine == pytest.approx(112 / np.sqrt(106 * 122))
    assert "within the tolerance; 2 steps, signal to noise 14.8 dB" in tosa_verify.render(report)


def test_bf16_comes_through_an_npz_as_its_bits(cli):
    np.savez("a.npz", in0=X.astype(ml_dtypes.bfloat16), out0=abs(X).astype(ml_dtypes.bfloat16))
    result = cli("--extension", "bf16", "--inputs", "a.npz", put("g.mlir", chain("abs", "tensor<4xbf16>")))
    assert (result.code, "with 1 output compared" in result.out) == (0, True)


def test_a_run_that_cannot_end_says_where_it_stopped():
    graph = masked("1.0").replace("dense<1.0>", "dense_resource<__elided__>")
    assert found(graph, [[1, 2]], select="run") == [("run/stopped", 2)]


@pytest.mark.parametrize("arrays", [{"y": X}, {"in0": X[:3]}, {"in0": np.full(4, 1e300)}, {"in0": X, "out1": X}, {}])
def test_arrays_that_do_not_fit_get_a_list_of_the_inputs(arrays, cli):
    np.savez("a.npz", **arrays)
    result = cli("--inputs", "a.npz", put("g.mlir", GOOD))
    assert (result.code, "the graph's inputs are %v0: tensor<4xf32>" in result.out) == (2, True)


def test_a_dynamic_graph_runs_at_any_size_that_input_shape_allows():
    assert found(DYNAMIC, {"in0": X, "out0": -X}, profile="dialect") == [("run/output-differs", 3)]
    assert found(DYNAMIC, {"in0": X, "out0": -X}, input_shape="4") == [("run/output-differs", 3)]
    assert "tensor<5xf32>" in messages(DYNAMIC, [X], input_shape="5")


def test_each_member_runs_on_the_arrays_that_fit_it_or_bear_its_name():
    first, second = (member.name for member in tosa_verify.verify(TWO_MODULES).members)
    assert found(TWO_MODULES, [X]) == [("run/skipped", 6)]
    assert found(TWO_MODULES, {"in0": X, f"{second}/x": [1, 1 << 30]}) == [("add/overflow", 7)]
    assert f"do not fit {first}" in messages(TWO_MODULES, {f"{first}/in0": [1], f"{second}/x": [1, 1]})
    assert "do not fit" in messages(TWO_MODULES, {"typo": X, f"{second}/x": [1, 1]})
    assert tosa_verify.run(TWO_MODULES, [[1, 2]], member=second)[0].tolist() == [2, 4]
    with pytest.raises(tosa_verify.UsageError, match="its members are"):
        tosa_verify.run(TWO_MODULES, [X])


def test_every_public_function_runs_or_is_reported():
    graph = chain("abs", "tensor<2xi32>") + DOUBLE.replace("@main", "@decode")
    assert found(graph, [[1, 1 << 30]]) == [("add/overflow", 6)]
    assert found(graph, {"in0": [1, -2], "out0": [1, 2]}) == []
    assert found(graph, {"in0": [1, 2], "decode/x": [1, 2], "decode/out0": [0, 0]}) == [("run/output-differs", 7)]
    graph = GOOD + DOUBLE.replace("@main", "@decode")
    assert (found(graph, [X]), tosa_verify.verify(graph, inputs=[X], strict=True).passed) == (
        [("run/skipped", 5)],
        False,
    )
    assert found(graph, [{"in0": X}, {"in0": [1, 2]}]) == []
    assert found(graph.replace("@decode", "private @decode"), [X]) == []


@pytest.mark.parametrize("order", [("small.npz", "large.npz"), ("large.npz", "small.npz")])
def test_every_inputs_file_is_run(order, cli):
    np.savez("small.npz", x=[1, 2])
    np.savez("large.npz", x=[1, 1 << 30])
    result = cli(*(f"--inputs={path}" for path in order), put("g.mlir", DOUBLE))
    assert (result.code, "(on large.npz)" in result.out) == (1, True)


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_shows_a_run_s_finding(format, cli):
    np.savez("a.npz", x=np.float16([1, 300]))
    result = cli("--inputs", "a.npz", "--format", format, put("g.mlir", SQUARE_AND_SUBTRACT))
    assert (result.code, "run/not-finite" in result.out) == (1, True)


def test_a_configuration_gives_each_model_its_arrays(cli):
    put("project/tosa-verify.toml", 'atol = 1\n[[overrides]]\npaths = "a.mlir"\ninputs = "a.npz"\n')
    np.savez("project/a.npz", in0=X, out0=abs(X) + 0.5)
    paths = put("project/a.mlir", GOOD), put("project/b.mlir", DOUBLE)
    arguments = "--config", "project/tosa-verify.toml", "--format", "json", *paths
    assert [(each["status"], each["compared_outputs"]) for each in files(cli(*arguments)).values()] == [
        ("pass", 1),
        ("pass", None),
    ]
    assert cli(*arguments, "--atol", "0.1").code == 1


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--inputs", "a.npz", "--rtol", "-1"], "from 0 up"),
        (["--inputs", "a.npz", "--atol", "nan"], "from 0 up"),
        (["--inputs", "a.npz", "--requirements"], "cannot be used together"),
        (["--inputs", "a.npz", "--fix-output", "a.npz"], "would be overwritten"),
        (["--rtol", "1"], "do nothing without --inputs"),
    ],
)
def test_senseless_options_are_named(arguments, words, cli):
    assert words in cli(*arguments, put("g.mlir", GOOD)).err


def archive(content, compression=zipfile.ZIP_STORED):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", compression) as file:
        file.writestr("in0.npy", content)
    return stream.getvalue()


def npy(array):
    stream = io.BytesIO()
    np.save(stream, array)
    return stream.getvalue()


class Marker:
    def __reduce__(self):
        return open, ("unpickled", "w")


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (npy(X), "not an .npz file"),
        (archive(npy(X))[:-30], "not an .npz file"),
        (archive(npy(X)[:-4]), "not an .npz file"),
        (archive(b"no array"), "not an .npz file"),
        (archive(npy(X).replace(b"(4,), }" + b" " * 15, b"(4000000000000000,), }")), "not an .npz file"),
        (archive(npy(np.array([Marker()]))), "Object arrays cannot be loaded"),
        (archive(npy(X), zipfile.ZIP_BZIP2), "numpy never uses"),
        (archive(npy(np.zeros(1000)), zipfile.ZIP_DEFLATED), "pass the limit"),
        (archive(npy(np.array(list("abcd")))), "not real numbers"),
    ],
    ids=range(9),
)
def test_a_bad_npz_is_one_line_and_runs_no_code(content, words, cli, folder, monkeypatch):
    monkeypatch.setattr(array_files, "MAX_BYTES", 2000)
    result = cli("--inputs", put("a.npz", content), put("g.mlir", GOOD))
    assert (result.code, len(result.out.splitlines())) == (2, 1)
    assert words in result.out
    assert not (folder / "unpickled").exists()


def test_run_takes_a_list_a_mapping_or_a_file():
    np.savez("named.npz", v0=X.astype(">f4"), out0=X)
    np.savez("unnamed.npz", X)
    for inputs in ([X], {"v0": X}, "named.npz", "unnamed.npz"):
        (output,) = tosa_verify.run(GOOD, inputs)
        assert (output.dtype, output.tolist()) == (np.float32, [1, 2, 3, 4])
    with pytest.raises(tosa_verify.RunError, match="the graph's inputs are"):
        tosa_verify.run(GOOD, [X, X])


def test_a_graph_runs_under_the_version_that_it_is_written_in():
    graph = mlir("""func.func @main(%x: <4xf32>) -> <2xf32> {
  %y = tosa.slice %x {start = array<i64: 1>, size = array<i64: 2>} : (<4xf32>) -> <2xf32>
  return %y : <2xf32>
}""")
    assert tosa_verify.run(graph, [X], spec="1.0")[0].tolist() == [-2, 3]


def test_a_run_shows_its_progress_only_on_a_terminal(cli, monkeypatch):
    np.savez("a.npz", X)
    monkeypatch.setattr(terminal, "_SECONDS_BEFORE_BAR", 0)
    arguments = "--inputs", "a.npz", put("g.mlir", chain("abs", "tensor<4xf32>", 3))
    assert cli(*arguments).err == ""
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    shown = cli(*arguments).err
    assert "] 2/3 operators, running the graph" in shown
    assert shown.endswith("\x1b[K")

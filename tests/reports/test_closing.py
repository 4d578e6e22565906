"""The last lines of a text report. Each suggested command is run."""

import io
import json
import os
import shlex
from pathlib import Path

import pytest

import tosa_verify
from tests.formats.executorch.samples import program
from tests.formats.tosa.samples import block, document, operator, tensor
from tests.graphs import FIXABLE, GOOD, UNSAFELY_FIXABLE, UNSUPPORTED, chain, files, put
from tosa_verify import fix, render, verify
from tosa_verify.formats.executorch.program import read_methods
from tosa_verify.formats.io.content import Content
from tosa_verify.formats.tosa.binary.encoder import to_bytes

pytestmark = pytest.mark.skipif(os.name == "nt", reason="commands are split as a POSIX shell does")


def suggested(out):
    """Returns the promise and the arguments of the only command in a report."""
    assert out.count("\n  tosa-verify ") == 1
    promise, command = out.splitlines()[-2:]
    return promise, shlex.split(command)[1:]


@pytest.mark.parametrize("name", ["a.mlir", "it's a $model.mlir", "-a.mlir"])
@pytest.mark.parametrize("graph", [FIXABLE, UNSAFELY_FIXABLE], ids=["safe", "unsafe"])
def test_the_command_mends_the_file_and_overwrites_nothing(cli, name, graph):
    taken = put(name.replace(".mlir", ".fixed.mlir"), "mine")
    _, arguments = suggested(cli("--profile", "pro-fp", "--level", "none", "--", put(name, graph)).out)
    assert (arguments[:4], "--unsafe-fixes" in arguments) == (
        ["--profile", "pro-fp", "--level", "none"],
        graph != FIXABLE,
    )
    assert (cli(*arguments).code, Path(name).read_text(), Path(taken).read_text()) == (0, graph, "mine")


def test_it_says_how_much_is_left(cli):
    promise, arguments = suggested(
        cli(put("a.mlir", FIXABLE + chain("clz", "tensor<4xf32>").replace("main", "other"))).out
    )
    assert promise == "To fix at least 2 of the 3 errors, run:"
    out = cli(*arguments).out
    assert ("a.fixed.mlir: 1 error " in out, "tosa-verify" in out) == (True, False)


def test_it_gives_the_sizes_that_the_help_suggests(cli):
    _, arguments = suggested(cli(put("a.mlir", chain("abs", "tensor<?x4xf32>"))).out)
    assert (arguments[:2], cli(*arguments).code) == (["--input-shape", "0=1x4"], 0)


def test_it_gives_no_sizes_that_could_not_be_written(cli):
    graph = chain("abs", "tensor<?xf32>").replace("tosa.abs %v0 : (tensor<?xf32>) ->", "math.tan %v0 :")
    assert "tosa-verify" not in cli(put("a.mlir", graph)).out


def test_after_safe_fixes_it_writes_where_the_user_chose(cli):
    _, arguments = suggested(cli(put("a.mlir", UNSAFELY_FIXABLE), "--fix-output", "b.mlir").out)
    assert (arguments, cli(*arguments).code) == (["--unsafe-fixes", "--fix-output", "b.mlir", "a.mlir"], 0)


@pytest.mark.parametrize("output", ["b.tosa", "b.json", "b.mlir"])
def test_after_a_conversion_its_sizes_name_the_originals_inputs(cli, output):
    _, arguments = suggested(cli(put("a.mlir", chain("abs", "tensor<?x4xf32>")), "--fix-output", output).out)
    assert cli(*arguments).code == 0


def test_a_program_of_one_partition_is_fixed_into_a_tosa_file(cli):
    graph = """func.func @main(%x: tensor<4xi32>) -> tensor<4xi32> {
      %y = tosa.clamp %x {min_val = 0 : i32, max_val = 5 : i32} : (tensor<4xi32>) -> tensor<4xi32>
      return %y : tensor<4xi32>
    }"""
    partition, content = fix(graph, emit="tosa", ignore="type").content, bytearray(program("int8"))
    (method,) = read_methods(Content(io.BytesIO(content)))
    start = method.delegates[0].data.start
    content[start : start + len(partition)] = partition
    _, arguments = suggested(cli(put("a.pte", bytes(content))).out)
    assert (arguments, cli(*arguments).code) == (["--fix-output", "a.fixed.tosa", "a.pte"], 0)


def test_many_files_are_offered_only_safe_fixes_in_place(cli):
    put("d/a.mlir", FIXABLE), put("d/b.mlir", UNSAFELY_FIXABLE), put("d/c.mlir", GOOD), put("d/d.mlir", FIXABLE)
    promise, arguments = suggested(cli("d").out)
    assert promise == "To fix at least 4 of the 7 errors, rewriting 2 files in place, run:"
    assert (arguments, cli(*arguments).code) == (["--fix", "d/a.mlir", "d/d.mlir"], 0)


@pytest.mark.parametrize("paths", [["d"], ["d/a.mlir"]])
def test_after_safe_fixes_in_place_the_unsafe_ones_go_to_a_new_file(cli, paths):
    put("d/a.mlir", UNSAFELY_FIXABLE), put("d/b.mlir", UNSAFELY_FIXABLE)
    _, arguments = suggested(cli("--fix", *paths).out)
    assert arguments == ["--unsafe-fixes", "--fix-output", "a.fixed.tosa", "d/a.mlir"]


PARTLY_FIXABLE = """func.func @main(%x: tensor<4xi64>, %y: tensor<4xi8>) -> (tensor<4xi64>, tensor<4xi8>) {
  %0 = tosa.abs %x : (tensor<4xi64>) -> tensor<4xi64>
  %1 = tosa.exp %y : (tensor<4xi8>) -> tensor<4xi8>
  return %0, %1 : tensor<4xi64>, tensor<4xi8>
}"""


@pytest.mark.parametrize(
    ("graph", "flags", "output", "code"),
    [
        (UNSAFELY_FIXABLE, ["--fix-output", "b.tosa"], "b.tosa", 0),
        (PARTLY_FIXABLE, ["--fix-output", "b.tosa"], "a.fixed.mlir", 1),
        (PARTLY_FIXABLE, ["--fix-output", "b.tosa", "--exit-zero"], "b.tosa", 0),
        (UNSAFELY_FIXABLE + GOOD.replace("main", "other"), ["--fix-output", "b.tosa"], "a.fixed.mlir", 0),
        (fix(PARTLY_FIXABLE, emit="tosa", despite_errors=True).content, [], "a.fixed.json", 1),
        (fix(chain("abs", "tensor<4xi64>"), emit="tosa", despite_errors=True).content, [], "a.fixed.tosa", 0),
    ],
    ids=["mendable", "not-mendable", "exit-zero", "two-functions", "tosa-not-mendable", "tosa-mendable"],
)
def test_it_names_a_tosa_file_only_if_that_will_be_written(cli, graph, flags, output, code):
    _, arguments = suggested(cli(put("a", graph), *flags).out)
    Path("b.tosa").unlink(missing_ok=True)
    assert (cli(*arguments).code, sorted(os.listdir())) == (code, ["a", output])


@pytest.mark.parametrize("name", ["two_shapes.mlir", "no_acc_type.tosa"])
def test_no_fix_is_offered_and_then_refused(cli, name):
    out = cli(put(name, (Path(__file__).parents[1] / "data" / name).read_bytes())).out
    if "tosa-verify" in out:
        arguments = suggested(out)[1]
        assert (cli(*arguments).code < 2, os.path.exists(arguments[-2])) == (True, True)
    report = files(cli(name, "--fix", "--format", "json"))[name]
    assert (report["withheld"], bool(report["fixes"])) == (None, "can be fixed with --fix\n" in out)


def test_there_is_none_for_a_pipe_or_a_name_that_cannot_be_printed(cli):
    assert "tosa-verify" not in cli("-", stdin=FIXABLE).out + cli(put("a\x1b.mlir", FIXABLE)).out


@pytest.mark.parametrize(
    ("attribute", "advice"),
    [("tfl.description", "--emit-debug-info"), ("torch.debug_module_name", "enable_debug_info"), ("a.b", None)],
)
def test_a_file_without_origins_is_told_once_how_its_exporter_records_them(attribute, advice):
    graph = f'module attributes {{{attribute} = "x"}} {{\n{UNSUPPORTED}}}'
    notes = [line for line in render([verify(graph)] * 2).splitlines() if line.startswith("note:")]
    assert [advice in note for note in notes] == ([True] if advice else [])
    located = graph.replace("\n  return", ' loc("m.py":1:0)\n  return')
    assert "note:" not in render([verify(located), verify(graph.replace("xi8", "xi32"))])


def from_executorch(location):
    absolute = {**operator("ABS", ["x"], ["aten_abs_default"]), "location": {"text": location}}
    tensors = [tensor("x", [4], "INT8"), tensor("aten_abs_default", [4], "INT8")]
    return to_bytes(document(block("main", [absolute], tensors, ["x"], ["aten_abs_default"])))


def test_executorch_is_known_by_its_names():
    assert "dump_debug_info" in render(verify(from_executorch("")))


@pytest.mark.parametrize(("path", "source"), [("net.py", "net.py:9"), ("site-packages/torch/container.py", "abs_1")])
def test_the_layer_is_shown_and_outlasts_each_format(path, source):
    modules = {"L__self__": ["", "Net"], "L__self__body": ["body", "Sequential"], "last": ["body.1.0", "Abs"]}
    torch_info = {"stack_trace": [f'File "{path}", line 9, in forward'], "nn_module_stack": modules}
    content = from_executorch(json.dumps({"aten_info": {"node_name": "abs_1"}, "torch_info": torch_info}))
    for format in ("mlir", "tosa", "json", "mlir"):
        report = verify(content)
        assert f"= from: {source}\n   = layer: body.1.0\n" in render(report)
        content = fix(content, emit=format, ignore="type").content


def test_a_converters_name_is_shown_once_as_the_layer():
    report = verify(UNSUPPORTED.replace("\n  return", ' loc("net/conv/Relu;net/conv/Add"("m.tflite":0:0))\n  return'))
    assert report.diagnostics[0].location.source == "net/conv/Relu;net/conv/Add"
    assert ("= layer: net/conv/Relu\n" in render(report), "from:" in render(report)) == (True, False)


def test_it_carries_the_extension_that_no_fix_spares(cli):
    promise, arguments = suggested(cli(put("a.mlir", chain("abs", "tensor<?x4xbf16>"))).out)
    assert promise.startswith("To fix all ")
    assert arguments == ["--input-shape", "0=1x4", "--extension", "bf16", "--fix-output", "a.fixed.tosa", "a.mlir"]
    assert cli(*arguments).code == 0


ELIDED = '%r = "tosa.const"() {values = dense_resource<__elided__> : tensor<4xf32>} : () -> tensor<4xf32>'


@pytest.mark.parametrize(
    ("graph", "flags"),
    [
        (UNSAFELY_FIXABLE + GOOD.replace("main", "other"), []),
        (UNSAFELY_FIXABLE, ["--strict"]),
        (
            FIXABLE.replace(
                "  return",
                f"  {ELIDED}\n  return",
            ),
            [],
        ),
    ],
    ids=["two functions", "strict", "no weights"],
)
def test_it_names_no_tosa_file_that_might_not_be_written(cli, graph, flags):
    assert suggested(cli(*flags, put("a.mlir", graph)).out)[1][-2] == "a.fixed.mlir"


def test_no_shape_is_suggested_for_an_input_that_only_a_fix_made_a_tensor(cli):
    wrapped, plain = "!torch.vtensor<[?,4],f32>", "tensor<?x4xf32>"
    graph = f"""func.func @main(%x: {wrapped}) -> {plain} {{
  %0 = torch_c.to_builtin_tensor %x : {wrapped} -> {plain}
  %1 = tosa.abs %0 : ({plain}) -> {plain}
  return %1 : {plain}
}}"""
    printed = cli(put("a.mlir", graph), "--unsafe-fixes", "--fix-output", "b.mlir").out
    assert "1 fix made" in printed and "run:" not in printed
    assert "input 0 is no tensor" in cli("a.mlir", "--input-shape", "0=1x4").out
    assert cli("b.mlir", "--input-shape", "0=1x4", "--fix").code == 0


def test_no_shape_is_suggested_for_an_input_with_a_negative_size():
    tensors = [tensor(name, [-5, -1]) for name in "xy"]
    graph = json.dumps(document(block("main", [operator("ABS", "x", "y")], tensors, "x", "y")))
    report = tosa_verify.verify(graph)
    assert (report.status, report.remedy) == ("fail", None)


def test_a_float_model_on_an_integer_device_gets_no_command_that_would_leave_it_refused(cli):
    put(
        "a.mlir",
        """func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
          %unused = "tosa.const"() <{values = dense<1.0> : tensor<2xf64>}> : () -> tensor<2xf64>
          %y = tosa.tanh %x : (tensor<2xf32>) -> tensor<2xf32>
          return %y : tensor<2xf32>
        }""",
    )
    out = cli("--profile", "ethos-u55", "a.mlir").out
    assert "Quantise the model" in out
    assert "1 error can be fixed with --fix" in out
    assert "To fix" not in out


def test_the_help_names_the_flag_that_works_on_a_format_that_is_only_read(cli):
    path = Path(__file__).parents[1] / "data" / "bytecode" / "tm_vit.mlirbc"
    out = cli(str(path)).out
    assert "help: --fix-output FILE " in out
    assert "can be fixed with --fix-output FILE, and" in out
    assert "--fix " not in out

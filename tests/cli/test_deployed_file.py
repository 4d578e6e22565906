"""A .tosa is the file to deploy: it is written only if it passes, and it shows none of its author's folders."""

import json
import os
from pathlib import Path

import pytest

import tosa_verify
from tests.formats.tosa.samples import block, document, operator, tensor
from tests.graphs import FIXABLE, GOOD, UNSAFELY_FIXABLE, UNSUPPORTED, files, put
from tosa_verify.formats.tosa.binary.encoder import to_bytes

BYTECODE = (Path(__file__).parents[1] / "data" / "bytecode" / "one_layer.mlirbc").read_bytes()
FAILING_TOSA = to_bytes(
    document(block("main", [operator("ABS", ["x"], ["y"])], [tensor(name, type="INT8") for name in "xy"], ["x"], ["y"]))
)


@pytest.mark.parametrize("source", [UNSUPPORTED, UNSAFELY_FIXABLE, FAILING_TOSA], ids=["mlir", "f64", "tosa"])
@pytest.mark.parametrize("flags", [["out.tosa"], ["out.bin", "--emit", "tosa"]])
def test_a_good_file_is_not_replaced_by_one_that_fails(cli, source, flags):
    code, out, err = cli(put("in", source), "--fix-output", put(flags[0], "good"), *flags[1:])
    assert (code, Path(flags[0]).read_text(), sorted(os.listdir())) == (1, "good", ["in", flags[0]])
    assert (err, "format/" in out) == (f"error: {flags[0]} was not written, since errors remain\n", False)


def test_none_is_printed_either(cli):
    source = put("in.tosa", FAILING_TOSA)
    assert [cli(source, *flags)[:2] for flags in (["--emit", "tosa"], ["--fix-output", "-"])] == [(1, "")] * 2


@pytest.mark.parametrize("flags", [["--exit-zero"], ["--ignore", "type"]])
def test_errors_that_the_user_accepts_do_not_keep_it_back(cli, flags):
    assert cli(put("in.mlir", UNSUPPORTED), "--fix-output", "out.tosa", *flags).code == 0
    assert cli("out.tosa").code == 1


def test_the_api_has_the_same_default_and_a_way_round_it():
    refused = tosa_verify.fix(UNSUPPORTED, emit="tosa")
    assert (refused.content, refused.report.withheld, refused.report.exit_code) == (None, "errors", 1)
    assert tosa_verify.fix(UNSUPPORTED, output="out.tosa").report.withheld == "errors"
    assert os.listdir() == []
    assert tosa_verify.fix(UNSUPPORTED, emit="tosa", despite_errors=True).content[4:8] == b"TOSA"


def test_fixes_that_were_not_written_are_not_called_made(cli):
    source = FIXABLE.replace("  return", "  %3 = tosa.clz %x : (tensor<2xf32>) -> tensor<2xf32>\n  return")
    out = cli(put("in.mlir", source), "--fix-output", "out.tosa").out
    assert all(part in out for part in ("would fix[safe]", "--> in.mlir:5:", "in.mlir: 1 error after the fixes"))


def test_the_report_names_the_file_that_it_speaks_of(cli):
    assert "\nout.tosa: passes " in cli(put("in.mlir", FIXABLE), "--fix-output", "out.tosa").out
    assert "\n<stdout>: passes " in cli("in.mlir", "--emit", "json").err
    assert "\nin.mlir: passes " in cli("in.mlir", "--fix-output", "./in.mlir").out
    result = cli(put("bad.mlir", UNSUPPORTED), "--fix-output", "out.json", "--format", "concise")
    assert [line.partition(":")[0] for line in result.out.splitlines()] == ["out.json"] * 2
    report = files(cli("bad.mlir", "--fix-output", "out.tosa", "--format", "json"))["bad.mlir"]
    assert (report["output"], report["withheld"]) == ("out.tosa", "errors")


@pytest.mark.parametrize("flag", ["--fix-output", "--output-file", "--write-baseline"])
@pytest.mark.parametrize("name", ["new/", "new/.", "."])
def test_a_folders_name_is_not_taken_for_a_files(cli, flag, name):
    code, out, err = cli(put("in.mlir", GOOD), flag, name)
    assert (code, "folder" in out + err, os.listdir()) == (2, True, ["in.mlir"])


@pytest.mark.parametrize("spelling", ["bc.mlir", "./bc.mlir", "d/../bc.mlir"])
def test_a_file_keeps_its_format_however_its_name_is_spelled(cli, spelling):
    os.mkdir("d")
    cli(put("bc.mlir", BYTECODE), "--fix-output", spelling)
    assert Path("bc.mlir").read_bytes() == BYTECODE


def located(text):
    absolute = {**operator("ABS", ["x"], ["y"]), "location": {"text": text}}
    return document(block("main", [absolute], [tensor("x"), tensor("y")], ["x"], ["y"]))


def mlir_string(text):
    return '"' + text.replace("\\", "\\5C") + '"'


def executorch_record(path):
    frames = [f'  File "{path}", line 7, in forward', '  File "/secret/executorch/exir/pass.py", line 3, in call']
    return json.dumps({"aten_info": {"node_name": "abs"}, "torch_info": {"stack_trace": ["\n".join(frames)]}})


SOURCES = {
    "mlir": lambda path: GOOD.replace("\n  return", f" loc({mlir_string(path)}:7:0)\n  return"),
    "loc": lambda path: to_bytes(located(f'loc(callsite({mlir_string(path)}:7:0 at "/secret/jax/run":1:0))')),
    "executorch": lambda path: to_bytes(located(executorch_record(path))),
}


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize(
    ("path", "short"),
    [
        ("/srv/secret project/nét.py", "nét.py"),
        ("/secret/lib/site-packages/timm/net.py", "timm/net.py"),
        ("C:\\Users\\a secret\\net.py", "net.py"),
        ("c:/secret/net.py", "net.py"),
        ("\\\\secret\\share\\net.py", "net.py"),
        ("models/net.py", "models/net.py"),
    ],
)
def test_a_new_file_holds_no_absolute_path(source, path, short):
    for emit in ("tosa", "json") if source == "mlir" else ("tosa", "json", "mlir"):
        content = tosa_verify.fix(SOURCES[source](path), emit=emit).content
        (found,) = tosa_verify.verify(content, profile="pro-int").diagnostics
        assert (b"secret" in content, found.location.source) == (False, f"{short}:7")


@pytest.mark.parametrize(
    ("label", "written"),
    [
        ("/secret/net.py:7", "net.py:7"),
        ("made at /secret/my models/net.py by me", "made at net.py by me"),
        ("/body/body.0/Conv", "/body/body.0/Conv"),
        ('loc("/body/Conv"("/secret/m.onnx":0:0))', 'loc("/body/Conv"("m.onnx":0:0))'),
        ('{"code": "a /b", "cut": "File \\"\\/secret\\/net.py', '{"code": "a /b", "cut": "File \\"net.py"'),
        ("a\ud800", "a?"),
    ],
    ids=ascii,
)
def test_any_other_location_loses_only_its_folders(label, written):
    as_tosa = tosa_verify.fix(json.dumps(located(label)), emit="tosa").content
    (region,) = json.loads(tosa_verify.fix(as_tosa, emit="json").content)["regions"]
    assert region["blocks"][0]["operators"][0]["location"] == {"text": written}

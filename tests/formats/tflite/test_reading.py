"""TFLite models without the extra, and with stand-ins for Arm's converter. test_converter.py tries the real one."""

import json
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest

import tosa_verify
from tests.graphs import GOOD, files, put
from tosa_verify.formats.tflite import converter

DATA = Path(__file__).parents[2] / "data" / "tflite"
CONVERTS = f"output.write(open({str(DATA / 'int8.mlirbc')!r}, 'rb').read())"
STAND_IN = """
import os, sys, time
class TosaConverterOutputFormat: Bytecode = "bytecode"
class TosaConverterDebugInfo: Enable = "locations"
def tflite_flatbuffer_to_tosa_mlir(path, output, form, locations):
    assert (path, form, locations, sys.stdin.buffer.read()[4:8]) == ("-", "bytecode", "locations", b"TFL3")
    print("WARNING: noise", file=sys.stderr, flush=True)
    %s
"""
INSTALL = "pip install tosa-converter-for-tflite"


@pytest.fixture(autouse=True)
def model():
    return shutil.copy(DATA / "int8.tflite", "model.tflite")


@pytest.fixture
def no_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "tosa_converter_for_tflite", None)


@pytest.fixture
def stand_in(monkeypatch, folder):
    def install(body=CONVERTS):
        put(".packages/tosa_converter_for_tflite.py", STAND_IN % body)
        monkeypatch.syspath_prepend(folder / ".packages")

    return install


def test_without_the_extra_a_named_model_says_what_to_install(cli, no_extra):
    code, out, _ = cli("model.tflite")
    assert code == 2
    assert out.startswith(f"error: model.tflite: the file is a TFLite model, which needs the extra `tflite`: {INSTALL}")
    assert INSTALL in cli(".").err
    assert INSTALL in cli("--compare", "model.tflite", put("a.mlir", GOOD)).out


def test_without_the_extra_a_folder_and_the_hook_count_what_they_skip(cli, no_extra):
    put("a.mlir", GOOD)
    shutil.copy(DATA.parent / "executorch" / "xnnpack.pte", "other.pte")
    reasons = {"model.tflite": f"a .tflite needs `{INSTALL}`", "other.pte": "no TOSA to check"}
    code, out, _ = cli(".")
    assert code == 0
    assert out.endswith("3 files: 1 passed, 1 skipped ({}), 1 skipped ({})\n".format(*reasons.values()))
    for options in ([], ["--requirements"]):
        skipped = json.loads(cli("--format", "json", *options, ".").out)["skipped"]
        assert skipped == [{"path": path, "reason": reason} for path, reason in reasons.items()]
    hook = cli("--force-exclude", "--quiet", "model.tflite")
    assert hook[:2] == (0, f"1 file: 1 skipped ({reasons['model.tflite']})\n")


def test_without_the_extra_a_strict_run_skips_no_model(cli, no_extra):
    put("a.mlir", GOOD)
    code, out, _ = cli("--strict", ".")
    assert (code, INSTALL in out) == (2, True)
    assert out.endswith("2 files: 1 passed, 1 could not be checked\n")
    assert cli("--strict", "--exclude", "*.tflite", ".").code == 0
    put("tosa-verify.toml", "strict = true")
    assert cli("--force-exclude", "model.tflite").code == 2


def test_the_report_says_what_was_checked_and_has_the_models_layers_and_scales(cli, stand_in):
    stand_in()
    result = cli("--format", "json", "--summary", ".")
    report = files(result)["model.tflite"]
    assert (result.code, result.err, report["is_converted"]) == (1, "", True)
    assert report["diagnostics"][0]["location"]["layer"] == "serving_default_call:0"
    assert [(each["name"], each["scale"]) for each in report["summary"]["inputs"]] == [("audio", 0.5)]
    assert "stdin" not in result.out
    assert "; converted from TFLite" in cli("--format", "github", "model.tflite").out


def test_a_model_is_written_as_tosa_and_compared_with_that(cli, stand_in):
    stand_in()
    code, out, _ = cli("--profile", "ethos-u55", "--summary", "--fix-output", "model.tosa", "model.tflite")
    assert code == 0
    assert "Vela's own route for a .tflite has other limits" in out
    assert "scores, scale 0.25, zero point -5" in out
    report = tosa_verify.compare("model.tosa", Path("model.tflite").read_bytes())
    assert (report.passed, report.is_converted, report.comparisons[0].changes) == (True, False, ())


@pytest.mark.parametrize("options", [["--fix"], ["--emit", "tosa", "--fix-output", "model.tflite"]])
def test_a_model_is_never_rewritten(cli, stand_in, options):
    stand_in()
    code, out, _ = cli("--unsafe-fixes", *options, "model.tflite")
    assert (code, "is only read" in out) == (2, True)
    assert Path("model.tflite").read_bytes() == (DATA / "int8.tflite").read_bytes()


def test_arrays_go_by_the_tensors_names_or_the_signatures():
    with np.load(DATA / "int8.npz") as file:
        by_tensor = dict(file)
    audio, scores = by_tensor.values()
    for arrays, passes in (
        (by_tensor, True),
        ({"audio": audio, "scores": scores}, True),
        (by_tensor | {"serving_default_call:0": scores + 1}, False),
    ):
        shape = {"serving_default_audio:0": [1, 4]}
        report = tosa_verify.verify(DATA / "int8.mlirbc", profile="ethos-u55", inputs=arrays, input_shape=shape)
        assert (report.passed, report.compared_outputs) == (passes, 1)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (
            """sys.exit('loc("dense"("<stdin>":0:0)): error: no lowering\\nloc("<stdin>":0:0): error: later')""",
            "could not convert the model: no lowering (in the layer dense)",
        ),
        ("sys.exit('E0000 00:00:1.2 95 a.cc:31] not valid\\nerror: later')", "could not convert the model: not valid"),
        ("raise MemoryError('bad_alloc')", "could not convert the model: MemoryError: bad_alloc"),
        ("print('Assertion failed', file=sys.stderr, flush=True); os._exit(3)", "(exit code 0x3): Assertion failed"),
        pytest.param("os.kill(os.getpid(), 9)", "crashed (Killed", marks=pytest.mark.skipif("sys.platform == 'win32'")),
        ("output.write(b'ML\\xefR')", "made of the model cannot be read"),
    ],
    ids=["error", "log", "exception", "abort", "signal", "damage"],
)
def test_a_failure_is_one_line_and_stops_no_other_file(cli, stand_in, body, message):
    stand_in(body)
    code, out, err = cli("model.tflite", put("a.mlir", GOOD))
    error, _, total = out.splitlines()
    assert (code, err, total) == (2, "", "2 files: 1 passed, 1 could not be checked")
    assert error.startswith("error: model.tflite: ")
    assert message in error


def test_a_converter_that_hangs_is_stopped(stand_in, monkeypatch):
    stand_in("time.sleep(600)")
    monkeypatch.setattr(converter, "_LEAST_SECONDS", 0.1)
    assert "did not finish in 0.1 seconds" in str(tosa_verify.verify("model.tflite"))


def test_the_converter_imports_nothing_from_the_working_folder(stand_in, monkeypatch):
    monkeypatch.setattr(sys, "path", list(filter(None, sys.path)))
    stand_in(f"import colorsys; {CONVERTS}")
    put("colorsys.py", "raise SystemExit(1)")
    assert tosa_verify.verify("model.tflite", profile="ethos-u55")


def test_what_vela_has_compiled_is_refused_by_name_and_skipped_in_a_folder(cli, stand_in):
    stand_in()
    shutil.copy(DATA / "compiled.tflite", "model.tflite")
    assert "already compiled by Vela" in cli("model.tflite").out
    put("a.mlir", GOOD)
    assert cli(".").out.endswith("1 passed, 1 skipped (no TOSA to check)\n")

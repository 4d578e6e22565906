"""TFLite models through Arm's converter, against the outputs that LiteRT gives. These need the extra `tflite`."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import tosa_verify
from tests.formats.tflite.test_reading import DATA
from tosa_verify.formats.tflite.converter import is_installed

pytestmark = pytest.mark.skipif(not is_installed(), reason="needs the extra `tflite`")


@pytest.mark.parametrize("edges", ["int8", "uint8", "float32"])
def test_the_model_and_its_tosa_give_what_litert_does(edges):
    model, arrays = DATA / f"{edges}.tflite", DATA / f"{edges}.npz"
    report = tosa_verify.fix(model, output="a.tosa", profile="ethos-u55", unsafe=True, inputs=arrays).report
    assert report.passed, report
    assert [each.outputs[0].largest_absolute_change for each in report.comparisons] == [0, 0]
    assert tosa_verify.compare("a.tosa", model)
    assert tosa_verify.compare("a.tosa", model, inputs=arrays)
    assert tosa_verify.compare(model, "a.tosa", inputs=arrays)
    assert not tosa_verify.compare("a.tosa", DATA / "two_signatures.tflite")
    assert not any(path in Path("a.tosa").read_bytes() for path in (b"stdin", bytes(DATA)))


def test_floats_go_through_the_scales_of_a_uint8_model():
    with np.load(DATA / "uint8.npz") as file:
        audio, scores = (each[0] for each in file.values())
    assert tosa_verify.run(DATA / "uint8.tflite", [(audio - 131.0) * 0.5])[0].tolist() == scores.tolist()


def test_each_signature_has_its_own_scales_and_arrays():
    model, arrays = DATA / "two_signatures.tflite", DATA / "two_signatures.npz"
    report = tosa_verify.verify(model, profile="ethos-u55", summary=True, inputs=arrays)
    assert [(each.name, each.scale) for each in report.summary.inputs] == [("audio", 0.5), ("score/audio", 0.125)]
    assert (report.passed, [each.function for each in report.comparisons]) == (True, ["score"])


def test_standard_input_is_read_and_the_converters_log_is_not_shown():
    command = [sys.executable, "-m", "tosa_verify", "-"]
    run = subprocess.run(command, input=(DATA / "invalid.tflite").read_bytes(), capture_output=True)
    assert (run.returncode, run.stderr) == (2, b"")
    assert run.stdout.decode().splitlines() == [
        "error: -: tosa-converter-for-tflite could not convert the model: 'tfl.softmax' op requires a single operand "
        "(in the layer serving_default_call:0)"
    ]

"""Importing is most of a small run, so a plain check leaves the slow libraries and the unused packages alone."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.graphs import GOOD, put

ROOT = Path(__file__).parents[2]
SLOW_LIBRARIES = [
    "numpy",
    "ml_dtypes",
    "jsonschema",
    "dataclasses",
    "pathlib",
    "importlib.resources",
    "multiprocessing",
    "shutil",
]
UNUSED_PACKAGES = ["advice", "diagnostics.causes", "fixes", "interpreter", "results.least_targets", "rule_tests"]
FORMATS = {"executorch", "mlir.bytecode", "mlir.text", "tosa.binary", "tosa.json"}
# Python's own start-up, or a newer argparse, may load a slow library. It is forgotten, so that our import would show.
PROGRAM = f"""
import argparse, sys
argparse.ArgumentParser().parse_args([])
for name in {SLOW_LIBRARIES}:
    sys.modules.pop(name, None)
from tosa_verify.cli import main
main(sys.argv[1:])
print(*sys.modules)
"""


def report_and_imports(path, *flags):
    command = [sys.executable, "-c", PROGRAM, "--isolated", path, *flags]
    *report, imported = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    return "\n".join(report), set(imported.split())


@pytest.mark.parametrize(
    ("path", "formats"),
    [
        ("tests/data/tosa/shrink.tosa", {"tosa.binary"}),
        ("tests/data/executorch/int8.pte", {"executorch", "tosa.binary"}),
        ("examples/graph.json", {"tosa.json"}),
        ("tests/data/bytecode/one_layer.mlirbc", {"mlir.bytecode", "mlir.text"}),
        (None, {"mlir.text"}),
    ],
    ids=["tosa", "pte", "json", "bytecode", "mlir"],
)
def test_a_plain_check_imports_no_slow_library_and_no_unused_package(path, formats):
    report, imported = report_and_imports(ROOT / path if path else put("a.mlir", GOOD))
    assert ": passes" in report
    assert {name for name in FORMATS if f"tosa_verify.formats.{name}" in imported} == formats
    assert imported & {*SLOW_LIBRARIES, *(f"tosa_verify.{name}" for name in UNUSED_PACKAGES)} == set()


@pytest.mark.parametrize("path", ["examples/f64.mlir", "tests/data/tm_divide_i64.mlir", "tests/data/scalars.mlir"])
def test_an_export_that_fails_is_offered_its_fixes_without_numpy(path):
    report, imported = report_and_imports(ROOT / path)
    assert "can be fixed" in report
    assert "numpy" not in imported


def test_a_run_in_ordinary_types_does_without_the_library_for_small_floats():
    flags = "--inputs", ROOT / "examples/cnn.npz", "--fix-output", "cnn.tosa"
    report, imported = report_and_imports(ROOT / "examples/cnn.mlir", *flags)
    assert "run on the inputs" in report
    assert "ml_dtypes" not in imported

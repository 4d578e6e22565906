"""The GitHub action's checking step, run as a runner does."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.graphs import FIXABLE, UNSUPPORTED, put
from tosa_verify.formats import SUFFIXES

ACTION = yaml.safe_load((Path(__file__).parents[1] / "action.yml").read_text("utf-8"))


@pytest.mark.skipif(os.name == "nt" or not shutil.which("bash"), reason="needs bash")
def test_it_takes_patterns_and_stray_blanks_and_its_summary_tells_of_the_fixes(folder):
    command = put("tosa-verify/bin/tosa-verify", f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m tosa_verify "$@"')
    os.chmod(command, 0o755)
    put("models/deep/a.mlir", FIXABLE)
    put("my model.mlir", UNSUPPORTED)
    given = {"PATHS": "models/**/*.mlir \r\n\n  my model.mlir \n", "PROFILE": "", "ARGS": "--fix", "SUMMARY": "true"}
    runner = {"RUNNER_OS": "Linux", "RUNNER_TEMP": str(folder), "GITHUB_STEP_SUMMARY": "summary.md"}
    step = ["bash", "-eo", "pipefail", "-c", ACTION["runs"]["steps"][-1]["run"]]
    run = subprocess.run(step, env=os.environ | given | runner, capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (1, "")
    assert "::error file=my model.mlir" in run.stdout
    assert run.stdout.endswith("2 files: 1 passed, 1 failed\n")
    assert "1 fix made" in Path("summary.md").read_text("utf-8")


def test_the_hook_finds_every_suffix_that_a_folder_search_does_but_json():
    (hook,) = yaml.safe_load((Path(__file__).parents[1] / ".pre-commit-hooks.yaml").read_text("utf-8"))
    assert [suffix for suffix in SUFFIXES if not re.search(hook["files"], f"model{suffix}")] == [".json"]
    assert {".tflite", ".vgf"} < set(SUFFIXES)

"""A file as people save it gives the clean file's result."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import verify

EXAMPLES = Path(__file__).parents[2] / "examples"
JSON = (EXAMPLES / "failing.json").read_text("utf-8")
MLIR = (EXAMPLES / "f64.mlir").read_text("utf-8")
TINY = "func.func @main(%x: tensor<2xf32>) {\n  return\n}\n"
PROFILE = """format: 1
name: größe
extends: main
tensor_checks:
  - id: mine/flat
    require: tensor.rank > 9
    message: >-
      zu groß:
      {tensor.rank}
"""

SAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "bom and crlf": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "no last newline": lambda text: text.rstrip().encode(),
    "trailing blanks": lambda text: text.replace("}\n", "}  \n").encode(),
}
WIDE = {name: lambda text, name=name: text.replace("\n", "\r\n").encode(name) for name in ("utf-16", "utf-16-be")}
REWRITTEN = {
    "minified": json.dumps(json.loads(JSON), separators=(",", ":")),
    "sorted": json.dumps(json.loads(JSON), sort_keys=True, indent="\t"),
    "reversed": json.dumps(json.loads(JSON, object_pairs_hook=lambda pairs: dict(reversed(pairs)))),
}


def findings(graph, flags="", with_places=True):
    report = verify(graph, flags)
    assert report.status == "fail"
    return [
        (found.rule, found.message, found.location.graph_path, found.location[:2] if with_places else None)
        for found in report.diagnostics
    ]


@pytest.mark.parametrize("way", SAVED)
def test_mlir(way):
    assert findings(SAVED[way](MLIR)) == findings(MLIR)


@pytest.mark.parametrize("way", SAVED | WIDE)
def test_json(way):
    assert findings((SAVED | WIDE)[way](JSON)) == findings(JSON)


@pytest.mark.parametrize("way", REWRITTEN)
def test_rewritten_json(way):
    assert findings(REWRITTEN[way], with_places=False) == findings(JSON, with_places=False)


@pytest.mark.parametrize("way", [*SAVED, "utf-16"])
def test_profile(way, tmp_path):
    (tmp_path / "npu.yaml").write_bytes((SAVED | WIDE)[way](PROFILE))
    assert "zu groß: 1" in [found[1] for found in findings(TINY, f"--profile '{tmp_path / 'npu.yaml'}'")]


@pytest.mark.skipif(os.name != "posix", reason="needs the C locale")
@pytest.mark.parametrize("format", ["text", "json"])
def test_any_name_in_the_c_locale(format, tmp_path):
    graph, profile = tmp_path / "mon modèle (1).TXT", tmp_path / "ma puce é.yaml"
    graph.write_text(TINY, "utf-8")
    profile.write_text(PROFILE, "utf-8")
    environment = {**os.environ, "LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    command = [sys.executable, "-m", "tosa_verify", graph, "--profile", profile, "--format", format]
    result = subprocess.run(command, env=environment, capture_output=True)
    assert (result.returncode, result.stderr) == (1, b"")
    assert b"mine/flat" in result.stdout

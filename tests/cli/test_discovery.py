"""Which files a run checks."""

import os
import re
from pathlib import Path

import pytest
import yaml

from tests.formats.executorch.samples import program
from tests.graphs import GOOD, UNSUPPORTED, files, put
from tosa_verify.formats import SUFFIXES
from tosa_verify.settings.patterns import Patterns

JSON_GRAPH = (Path(__file__).parents[2] / "examples" / "graph.json").read_bytes()


def checked(cli, *arguments):
    return list(files(cli("--format", "json", *arguments)))


def test_folders_are_searched_in_a_stable_order_and_no_file_is_checked_twice(cli):
    for path in ("z.mlir", "b/a.MLIR", "a/c/d.tosa", ".venv/x.mlir", "node_modules/x.mlir", "._z.mlir", "notes.txt"):
        put(path, GOOD)
    put("a/graph.json", JSON_GRAPH)
    assert checked(cli, ".", "a", "z.mlir") == ["z.mlir", "a/graph.json", "a/c/d.tosa", "b/a.MLIR"]


@pytest.mark.parametrize("text", ['{"name": "x"}', "[1, 2]", "{}", '{"version": 3}', "null", '"text"', "12"])
def test_other_json_is_passed_over_in_a_folder_and_refused_by_name(cli, text):
    put("other.json", text)
    put("a.mlir", GOOD)
    assert checked(cli, ".") == ["a.mlir"]
    assert cli("other.json").code == cli(".", "other.json").code == 2


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("cut.json", JSON_GRAPH[:300]),
        ("pointer.json", "version https://git-lfs.github.com/spec/v1\n"),
        ("no-function.mlir", "module {}"),
        ("model.mlirbc", b"ML\xefR\0"),
    ],
)
def test_what_may_be_a_graph_is_never_passed_over(cli, name, content):
    put(name, content)
    put("a.mlir", GOOD)
    assert files(cli("--format", "json", "."))[name]["status"] == "unreadable"


@pytest.mark.parametrize("arguments", [["."], ["--force-exclude", "--quiet", "a.mlir", "other.pte"]])
@pytest.mark.parametrize("format", ["text", "github", "markdown"])
def test_a_program_without_tosa_is_skipped_and_counted_in_a_folder_and_by_the_hook(cli, arguments, format):
    put("other.pte", program("cpu_only"))
    put("other.json", "{}")
    put("a.mlir", GOOD)
    result = cli("--format", format, *arguments)
    assert (result.code, result.out.splitlines()[-1]) == (0, "2 files: 1 passed, 1 skipped (no TOSA to check)")
    assert cli("other.pte").code == 2


def test_patterns_among_the_paths_are_expanded(cli):
    for path in ("a.mlir", "m/b.mlir", "m/n/c.mlir", "m/d.tosa"):
        put(path, GOOD)
    assert checked(cli, "m/**/*.mlir", "?.mlir") == ["m/b.mlir", "m/n/c.mlir", "a.mlir"]
    assert cli("*.pte").code == 2


def test_the_hook_matches_every_suffix_but_json():
    (hook,) = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text("utf-8"))
    assert [suffix for suffix in SUFFIXES if not re.search(hook["files"], f"a{suffix}")] == [".json"]


@pytest.mark.parametrize("format", ["text", "json", "sarif"])
def test_finding_no_graph_is_an_error(cli, format):
    put("models/package.json", '{"name": "x"}')
    code, out, err = cli("models", "--format", format)
    assert (code, out) == (2, "")
    assert "no TOSA graph" in err


def test_excludes_apply_to_searches_and_to_named_files_only_when_forced(cli):
    put("a.mlir", GOOD)
    put("old/b.mlir", UNSUPPORTED)
    assert checked(cli, ".", "--exclude", "old") == ["a.mlir"]
    assert checked(cli, "old", "--exclude", "old") == checked(cli, "old/b.mlir", "--exclude", "old") == ["old/b.mlir"]
    assert cli("old/b.mlir", "--exclude", "old", "--force-exclude") == (0, "0 files: nothing to check\n", "")


@pytest.mark.skipif(os.name == "nt", reason="needs links and named pipes")
def test_links_are_followed_once_and_pipes_are_left_alone(cli):
    put("real/a.mlir", GOOD)
    os.makedirs("top")
    os.symlink("../real", "top/linked")
    os.symlink("../top", "real/back")
    os.symlink("nowhere", "top/broken.tosa")
    os.mkfifo("top/pipe.mlir")
    found = files(cli("--format", "json", "top"))
    assert {path: file["status"] for path, file in found.items()} == {
        "top/broken.tosa": "unreadable",
        "top/linked/a.mlir": "pass",
    }


@pytest.mark.parametrize(
    ("pattern", "path", "matches"),
    [
        ("*.mlir", "a/b/c.mlir", True),
        ("b", "a/b/c.mlir", True),
        ("b/", "a/b/c.mlir", True),
        ("a/b", "./a/b/c.mlir", True),
        ("a/**/c.mlir", "a/c.mlir", True),
        ("a/**/c.mlir", "a/b/b/c.mlir", True),
        ("a/*.mlir", "a/b/c.mlir", False),
        ("/b", "a/b/c.mlir", False),
        ("./b", "a/b/c.mlir", False),
        ("a", "ab/c.mlir", False),
        ("x/**", "a/c.mlir", False),
    ],
)
def test_patterns(folder, pattern, path, matches):
    assert Patterns(str(folder), (pattern,)).match(path) == matches

"""Accepting today's findings, to see only new ones."""

import json
from pathlib import Path

import pytest

from tests.graphs import DYNAMIC, GOOD, UNSUPPORTED, chain, files, put

TWO_FINDINGS = chain("abs", "tensor<4xi8>", 2)
# What the first release wrote, which later ones must still read.
VERSION_1 = {
    "schema_version": 1,
    "baseline": {"a.mlir": {"type/unsupported": {"ABS(tensor<4xi8>) -> (tensor<4xi8>)": 2}}},
}


def recorded():
    return json.loads(Path("known.json").read_text())


@pytest.fixture
def known(cli):
    code, out, _ = cli(put("a.mlir", TWO_FINDINGS), "--write-baseline", "known.json")
    assert (code, out.splitlines()[-1]) == (0, "recorded 2 findings in known.json")
    return "--baseline", "known.json"


def test_known_findings_pass_and_are_counted(cli, known):
    assert recorded() == VERSION_1
    assert cli(".", *known) == (0, "a.mlir: passes, 2 in the baseline (TOSA 1.0, main, level 8K)\n", "")


def test_survives_new_names_and_lines(cli, known):
    put("a.mlir", "// exported again\n\n" + chain("abs", "tensor<4xi8>", 2, prefix="other").replace("main", "forward"))
    assert cli("a.mlir", *known).code == 0


@pytest.mark.parametrize(
    ("path", "graph", "new"),
    [
        ("a.mlir", chain("abs", "tensor<4xi8>", 3), 1),
        ("a.mlir", chain("abs", "tensor<4xi16>", 2), 2),
        ("a.mlir", chain("clz", "tensor<4xi8>", 2), 2),
        ("b.mlir", TWO_FINDINGS, 2),
    ],
    ids=["one more", "another type", "another operator", "another file"],
)
def test_new_findings_fail(cli, known, path, graph, new):
    result = cli(put(path, graph), *known, "--format", "json")
    assert (result.code, len(files(result)[path]["diagnostics"])) == (1, new)


def test_applies_from_the_configuration_in_any_folder(cli, known, monkeypatch, folder):
    put("tosa-verify.toml", 'baseline = "known.json"')
    (folder / "sub").mkdir()
    monkeypatch.chdir("sub")
    assert cli("../a.mlir").code == cli(str(folder / "a.mlir")).code == 0
    assert cli("../a.mlir", "--no-baseline").code == 1


def test_writing_replaces_only_what_it_read(cli, known):
    put("tosa-verify.toml", 'baseline = "known.json"')
    assert cli(put("b.mlir", UNSUPPORTED), put("a.mlir", ""), "--write-baseline", "known.json").code == 2
    assert list(recorded()["baseline"]) == ["a.mlir", "b.mlir"]
    cli(put("a.mlir", GOOD), "b.mlir", "--write-baseline", "known.json")
    assert list(recorded()["baseline"]) == ["b.mlir"]
    assert cli("a.mlir", put("b.mlir", "")).code == 2


def test_accepts_undecided_checks_under_strict(cli):
    arguments = put("a.mlir", DYNAMIC), "--profile", "dialect", "--strict"
    cli(*arguments, "--write-baseline", "known.json")
    assert (cli(*arguments).code, cli(*arguments, "--baseline", "known.json").code) == (1, 0)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("some notes", "not a baseline"),
        ("[]", "not a baseline"),
        ('{"schema_version": 1, "files": []}', "not a baseline"),
        ('{"schema_version": 2}', "needs a newer tosa-verify"),
        ('{"schema_version": 1, "baseline": {"a": {"b": {"c": "1"}}}}', "whole number"),
    ],
)
@pytest.mark.parametrize("flag", ["--baseline", "--write-baseline"])
def test_another_kind_of_file_is_refused_and_left_whole(cli, flag, text, words):
    code, _, err = cli(put("a.mlir", GOOD), flag, put("known.json", text))
    assert (code, words in err, Path("known.json").read_text()) == (2, True, text)


def test_a_missing_baseline_is_an_error(cli):
    assert "--write-baseline" in cli(put("a.mlir", GOOD), "--baseline", "known.json").err

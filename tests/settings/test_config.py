"""The configuration file."""

import pytest

from tests.graphs import GOOD, NEEDS_BF16, UNSUPPORTED, WARNED, files, put

PROFILE = "format: 1\nextends: base\n"
RULE = "format: 1\nop: ABS\nchecks: [{id: mine/no-abs, require: input1.rank > 1, message: no}]\n"


def target(cli, *arguments):
    (file,) = files(cli("--format", "json", *arguments)).values()
    return file["target"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("tosa-verify.toml", 'profile = "pro-fp"'),
        ("tosa-verify.toml", '\ufeffschema-version = 1\r\nprofile = ["pro-fp"]\r\nspec = 1.0\r\n'),
        ("tosa-verify.toml", '[tool.tosa-verify]\nprofile = "pro-fp"'),
        ("pyproject.toml", '[tool.tosa-verify]\nprofile = "pro-fp"'),
        ("pyproject.toml", '[ tool . "tosa-verify" ]\nprofile = "pro-fp"'),
        ("pyproject.toml", '[tool]\ntosa-verify = {profile = "pro-fp"}'),
    ],
)
def test_is_found_from_a_folder_below(cli, monkeypatch, name, text):
    put(name, text)
    put("sub/pyproject.toml", '[project]\ndependencies = ["tosa-verify"]')
    put("sub/a.mlir", GOOD)
    monkeypatch.chdir("sub")
    assert target(cli, "a.mlir") == "TOSA 1.0, pro-fp, level 8K"
    assert target(cli, "a.mlir", "--isolated") == "TOSA 1.0, main, level 8K"


def test_a_broken_pyproject_is_reported_since_it_may_hold_the_settings(cli):
    put("pyproject.toml", "[project")
    code, _, err = cli(put("a.mlir", GOOD))
    assert (code, err.startswith("error: pyproject.toml: not valid TOML")) == (2, True)
    assert cli("--isolated", "a.mlir").code == 0


def test_own_file_wins_over_pyproject_and_a_named_one_over_both(cli):
    put("pyproject.toml", '[tool.tosa-verify]\nprofile = "base"')
    put("tosa-verify.toml", 'profile = "pro-fp"')
    assert "pro-fp" in target(cli, put("a.mlir", GOOD))
    assert "base" in target(cli, "a.mlir", "--config", "pyproject.toml")


def test_overrides_apply_by_path_in_order_and_flags_win(cli):
    put(
        "tosa-verify.toml",
        """
        level = "none"
        exclude = ["old"]
        [[overrides]]
        paths = ["npu"]
        profile = "base"
        [[overrides]]
        paths = "npu/*_bf16.mlir"
        profile = "pro-fp"
        extensions = "bf16"
        """,
    )
    for path in ("a.mlir", "npu/a.mlir", "npu/b_bf16.mlir", "old/a.mlir"):
        put(path, GOOD)
    assert {path: file["target"] for path, file in files(cli(".", "--format", "json")).items()} == {
        "a.mlir": "TOSA 1.0, main, level none",
        "npu/a.mlir": "TOSA 1.0, base, level none",
        "npu/b_bf16.mlir": "TOSA 1.0, pro-fp+bf16, level none",
    }
    assert target(cli, "npu/a.mlir", "--profile", "main", "--level", "8k") == "TOSA 1.0, main, level 8K"


def test_paths_are_relative_to_the_file(cli):
    put("conf/npu.yaml", PROFILE)
    put("conf/abs.yaml", RULE)
    put("conf/x.toml", 'profile = "npu.yaml"\nrules = "abs.yaml"\nselect = ["mine"]')
    report = files(cli(put("a.mlir", GOOD), "--config", "conf/x.toml", "--format", "json"))["a.mlir"]
    assert (report["target"], report["ignored"]) == ("TOSA 1.0, npu, level 8K", 1)
    assert [diagnostic["rule"] for diagnostic in report["diagnostics"]] == ["mine/no-abs"]


def test_ignore_adds_up_and_select_starts_afresh(cli):
    put("tosa-verify.toml", 'ignore = ["type/unsupported"]')
    paths = put("a.mlir", UNSUPPORTED), put("b.mlir", NEEDS_BF16)
    assert cli(*paths).code == 1
    assert cli(*paths, "--ignore", "type/needs-extension").code == 0
    assert cli("a.mlir", "--select", "type").code == 1


def test_severities(cli):
    put("tosa-verify.toml", 'spec = "1.0"\n[severity]\ntype = "warning"\n"file/newer-version" = "error"')
    code, out, _ = cli(put("a.mlir", NEEDS_BF16))
    assert (code, out.count("warning["), "passes, 3 warnings" in out) == (0, 1, True)
    assert cli("a.mlir", "--strict").code == cli(put("b.mlir", WARNED)).code == 1


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('profil = "base"', "unknown key `profil`; did you mean profile?"),
        ('extension = "bf16"', "did you mean extensions?"),
        ('profile = "bas"', "did you mean base?"),
        ("profile = 3", "`profile` must be a name"),
        ('strict = "yes"', "true or false"),
        ('ignore = ["type/f46"]', "did you mean type/f64?"),
        ('ignore = ["file/unreadable"]', "always an error"),
        ('severity = {"file/unreadable" = "note"}', "always an error"),
        ('severity = {"type/f64" = "warn"}', "did you mean warning?"),
        ('severity = {"type/f46" = "note"}', "did you mean type/f64?"),
        ('severity = "note"', "must be a table"),
        ('[[overrides]]\nprofile = "base"', "override 1 needs `paths`"),
        ('[[overrides]]\npaths = "x"\nlevl = "none"', "override 1: unknown key `levl`"),
        ('[[overrides]]\npaths = "x"\nprofile = "bas"', "did you mean base?"),
        ('[overrides]\npaths = "x"', "double brackets"),
        ("schema-version = 2\nfuture = true", "schema version 2 needs a newer tosa-verify"),
        ('schema-version = "1"', "whole number"),
        ("[tool.tosa_verify]", "did you mean [tool.tosa-verify]?"),
        ("profile = ", "not valid TOML"),
        ('profile = "base"'.encode("utf-16"), "save it as UTF-8"),
    ],
)
def test_a_mistake_is_an_error_that_names_the_file(cli, text, words):
    put("tosa-verify.toml", text)
    code, out, err = cli(put("a.mlir", GOOD))
    assert (code, out) == (2, "")
    assert err.startswith("error: tosa-verify.toml: ")
    assert words in err


def test_a_named_file_must_exist_and_hold_the_table(cli):
    put("a.mlir", GOOD)
    assert "No such file" in cli("a.mlir", "--config", "x.toml").err
    assert "no table" in cli("a.mlir", "--config", put("pyproject.toml", "[project]")).err

"""Where fixes are written and how they are reported. What they do to a graph is tested in tests/fixes."""

import json
import os
from pathlib import Path

import pytest

import tosa_verify
from tests.graphs import FIXABLE, GOOD, UNSAFELY_FIXABLE, UNSUPPORTED, chain, files, put


def test_nothing_is_written_without_being_asked_for(cli):
    path = put("a.mlir", FIXABLE)
    assert "level 8K); 2 errors can be fixed with --fix\n" in cli(path).out
    assert cli(path, "--config", put("x.toml", 'severity = {type = "warning"}')).out.endswith("fixed with --fix\n")
    assert "does nothing without --fix" in cli(path, "--unsafe-fixes").err
    assert Path(path).read_text() == FIXABLE


def test_fix_reports_each_change_and_exits_by_what_remains(cli):
    code, out, _ = cli("--fix", put("a.mlir", FIXABLE))
    assert (code, out.count("fixed[safe]: "), "--> a.mlir:2:" in out) == (0, 1, True)
    assert out.endswith("a.mlir: passes (TOSA 1.0, main, level 8K); 1 fix made (1 safe, 0 unsafe)\n")
    assert "f64" not in Path("a.mlir").read_text()
    assert cli("--fix", put("b.mlir", UNSUPPORTED)).code == 1


def test_a_file_with_nothing_to_fix_is_not_touched(cli):
    before = os.stat(put("a.mlir", GOOD))
    assert cli("--fix", "a.mlir").code == 0
    assert (os.stat("a.mlir").st_ino, os.stat("a.mlir").st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


def test_unsafe_fixes_need_their_flag(cli):
    code, out, _ = cli("--fix", put("a.mlir", UNSAFELY_FIXABLE))
    assert (code, "can be fixed with --fix --unsafe-fixes\n" in out) == (1, True)
    report = files(cli("--fix", "--unsafe-fixes", "--format", "json", "a.mlir"))["a.mlir"]
    assert (report["status"], report["fixes"][0]["kind"]) == ("pass", "unsafe")
    assert "f32" in report["fixes"][0]["signature"]


def test_findings_that_are_ignored_are_not_fixed(cli):
    path = put("a.mlir", FIXABLE)
    assert cli("--fix", "--ignore", "type/f64", path).code == 0
    assert Path(path).read_text() == FIXABLE
    integers = chain("abs", "tensor<4xi64>").replace("main", "other")
    cli("--fix", "--unsafe-fixes", "--ignore", "type/i64", put(path, FIXABLE + integers))
    assert ("f64" in Path(path).read_text(), integers in Path(path).read_text()) == (False, True)


def test_diff_writes_nothing_and_exits_by_the_file_as_it_is(cli):
    code, out, err = cli("--diff", "--fix", put("a.mlir", FIXABLE))
    assert (code, out.startswith("--- "), "\n-  %1 = tosa.cast" in out) == (1, True, True)
    assert "would fix[safe]" in err
    assert files(cli("--diff", "--format", "json", "a.mlir"))["a.mlir"]["diff"] == out
    assert Path("a.mlir").read_text() == FIXABLE
    assert cli("--diff", put("b.mlir", GOOD))[:2] == (0, "")


def test_fix_output_keeps_the_original_and_is_written_even_with_nothing_to_fix(cli):
    assert cli(put("a.mlir", FIXABLE), "--fix-output", "b.mlir").code == 0
    assert (Path("a.mlir").read_text(), cli("b.mlir").code) == (FIXABLE, 0)
    cli(put("a.mlir", GOOD), "--fix-output", "b.mlir")
    assert Path("b.mlir").read_text() == GOOD


def test_a_result_that_cannot_be_saved_is_an_error(cli):
    code, out, _ = cli(put("a.mlir", FIXABLE), "--fix-output", "missing/b.mlir")
    assert (code, out.count("\n"), "cannot write missing/b.mlir" in out) == (2, 1, True)


def test_standard_input_is_fixed_to_standard_output(cli):
    code, out, err = cli("--fix", "-", "--format", "json", stdin=FIXABLE)
    assert (code, len(json.loads(err)["files"][0]["fixes"])) == (0, 1)
    assert out == cli(put("a.mlir", FIXABLE), "--fix-output", "-").out == tosa_verify.fix(FIXABLE).content.decode()
    assert cli("--fix", "-", stdin=GOOD).out == GOOD


def test_emit_alone_prints_the_fixed_graph_and_keeps_the_file(cli):
    code, out, err = cli(put("a.mlir", FIXABLE), "--emit", "json")
    assert (code, "regions" in json.loads(out), "1 fix made" in err) == (0, True, True)
    assert cli("--fix", "--emit", "json", "-", stdin=FIXABLE).out == out
    assert cli("a.mlir", "--fix", "--emit", "json", "--fix-output", "b.bin").code == 0
    assert (Path("a.mlir").read_text(), Path("b.bin").read_text()) == (FIXABLE, out)


@pytest.mark.parametrize(("emit", "mark"), [("tosa", b"\0TOSA"), ("json", b'"regions"'), ("mlir", b"func.func")])
def test_api_emits_the_format_that_is_named_or_that_the_suffix_names(emit, mark):
    report, content = tosa_verify.fix(FIXABLE, emit=emit)
    assert (report.passed, mark in content, tosa_verify.verify(content).passed) == (True, True, True)
    tosa_verify.fix(FIXABLE, output=f"by-suffix.{emit}")
    tosa_verify.fix(FIXABLE, output="named.tosa", emit=emit)
    assert Path(f"by-suffix.{emit}").read_bytes() == Path("named.tosa").read_bytes() == content


def test_api_refuses_an_unknown_format():
    with pytest.raises(tosa_verify.UsageError, match="tosa, json, mlir"):
        tosa_verify.fix(FIXABLE, emit="onnx")


def test_api_writes_only_to_its_output():
    path = put("a.mlir", FIXABLE)
    assert tosa_verify.verify(tosa_verify.fix(path).content).passed
    assert Path(path).read_text() == FIXABLE
    report, content = tosa_verify.fix(path, output=Path(path))
    assert (len(report.fixes), content, tosa_verify.verify(path).passed) == (1, None, True)
    assert [bool(tosa_verify.fix(UNSAFELY_FIXABLE, unsafe=unsafe)) for unsafe in (False, True)] == [False, True]
    assert tosa_verify.fix("missing.mlir").report.status == "unreadable"


@pytest.mark.parametrize("name", ["b.mlirbc", "b.PTE", "b.vgf", "b.tflite"])
def test_a_file_of_a_format_that_is_only_read_is_never_replaced(cli, name):
    code, out, _ = cli(put("a.mlir", FIXABLE), "--fix-output", put(name, "the model"))
    assert (code, f"{name} is not written" in out, Path(name).read_text()) == (2, True, "the model")

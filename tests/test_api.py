"""The Python API."""

import gc
import threading
import typing
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import tosa_verify
from tests.graphs import GOOD, NEEDS_BF16, UNSUPPORTED, put
from tosa_verify import pipeline


def test_path_bytes_and_text_give_the_same_report():
    path = put("a{1}.mlir", UNSUPPORTED)
    sources = (path, Path(path), UNSUPPORTED, UNSUPPORTED.encode(), bytearray(UNSUPPORTED.encode()))
    (report,) = {tosa_verify.verify(source, name=path) for source in sources}
    assert (report.status, report.exit_code, report.diagnostics[0].rule) == ("fail", 1, "type/unsupported")
    with pytest.raises(AttributeError):
        report.status = "pass"


def test_a_report_is_true_only_if_the_graph_passes():
    assert [bool(tosa_verify.verify(source)) for source in (GOOD, UNSUPPORTED, "missing.tosa")] == [True, False, False]
    assert tosa_verify.verify("missing.tosa").status == "unreadable"


def test_every_public_name_exists():
    assert [getattr(tosa_verify, name).__name__ for name in tosa_verify.__all__] == tosa_verify.__all__
    assert not hasattr(tosa_verify, "check")


def test_every_record_has_annotations_that_a_serialiser_can_resolve():
    public = [getattr(tosa_verify, name) for name in tosa_verify.__all__]
    hints = {each.__name__: typing.get_type_hints(each) for each in public if isinstance(each, type)}
    assert hints["FileReport"]["output_changes"] == tuple[tosa_verify.OutputChange, ...]


def test_options():
    assert tosa_verify.verify(NEEDS_BF16, profile="pro-fp", extensions=["bf16"], level="none").passed
    assert tosa_verify.verify(NEEDS_BF16, ignore="type").ignored == 3
    assert tosa_verify.verify(NEEDS_BF16, severity={"type": "note"}, strict=True).passed
    with pytest.raises(tosa_verify.UsageError, match="did you mean profile"):
        tosa_verify.verify(GOOD, profiles=["base"])


def test_reads_a_configuration_only_when_it_is_named():
    config = put("tosa-verify.toml", '[[overrides]]\npaths = "npu"\nprofile = "base"')
    assert tosa_verify.verify(GOOD, name="npu/a.mlir").passed
    assert not tosa_verify.verify(GOOD, name="npu/a.mlir", config=config).passed


@pytest.mark.parametrize("format", ["text", "json", "sarif"])
def test_render_gives_what_the_command_prints(cli, format):
    path = put("a.mlir", NEEDS_BF16)
    printed = cli(path, "--format", format).out.partition("\nTo fix")[0]
    assert tosa_verify.render(tosa_verify.verify(path), format) == printed


def test_requirements():
    assert tosa_verify.requirements(NEEDS_BF16).flags == "--spec 1.0 --profile pro-fp --extension bf16 --level 8k"
    assert tosa_verify.requirements(GOOD, spec="1.1").spec == "1.1"
    with pytest.raises(tosa_verify.UnreadableError, match="empty"):
        tosa_verify.requirements(b"")


@pytest.mark.parametrize("enabled", [True, False])
def test_leaves_the_collector_as_it_was(enabled):
    try:
        gc.enable() if enabled else gc.disable()
        tosa_verify.verify(GOOD)
        assert gc.isenabled() == enabled
    finally:
        gc.enable()


def test_pauses_the_collector_only_where_no_other_thread_runs(monkeypatch):
    check, enabled = pipeline.check, []
    monkeypatch.setattr(pipeline, "check", lambda *given, **_: enabled.append(gc.isenabled()) or check(*given))
    with ThreadPoolExecutor(1) as pool:
        pool.submit(tosa_verify.verify, GOOD).result()
        tosa_verify.verify(GOOD)
    monkeypatch.setattr(threading, "active_count", lambda: 1)
    tosa_verify.verify(GOOD)
    assert enabled == [True, True, False]


def test_a_result_prints_as_its_text_report():
    report, fixed = tosa_verify.verify(UNSUPPORTED, name="a.mlir"), tosa_verify.fix(GOOD, name="b.mlir")
    assert f"{report}\n" == tosa_verify.render(report)
    assert str(report).startswith("error[type/unsupported]")
    assert f"{fixed}\n" == tosa_verify.render(fixed.report) == tosa_verify.render([fixed])
    assert str(tosa_verify.requirements(GOOD, name="c.mlir")).startswith("c.mlir: --spec 1.0 ")
    with pytest.raises(tosa_verify.UsageError, match="text or json, not as `sarif`"):
        tosa_verify.render(tosa_verify.requirements(GOOD), "sarif")


def test_the_repr_of_a_result_is_one_short_line():
    assert repr(tosa_verify.verify(UNSUPPORTED, name="a.mlir")) == "<FileReport 'a.mlir': fail, 1 diagnostic>"
    assert repr(tosa_verify.fix(GOOD)) == f"<FixResult <FileReport '-': pass, 0 diagnostics>, {len(GOOD)} bytes>"
    needs = tosa_verify.requirements(GOOD)
    assert repr(needs) == f"<Requirements '-': {needs.flags}>"

"""Each way in which writing a graph, a report or a baseline could cost a file."""

import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import tosa_verify
from tests.graphs import FIXABLE, GOOD, UNSUPPORTED, put
from tosa_verify import writing
from tosa_verify.reports import FORMATS

JSON_GRAPH = (Path(__file__).parents[2] / "examples" / "graph.json").read_bytes()
COMMAND = f"{shlex.quote(sys.executable)} -m tosa_verify"

posix = pytest.mark.skipif(os.name == "nt", reason="needs POSIX pipes, links or signals")
as_root = pytest.mark.skipif(os.name == "nt" or os.geteuid() != 0, reason="only root can give a file away")


def contents():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


def shell(line):
    return subprocess.run(["bash", "-c", line], capture_output=True, text=True, timeout=120)


@pytest.mark.parametrize("flag", ["-o", "--write-baseline"])
@pytest.mark.parametrize(
    "content",
    [
        JSON_GRAPH,
        JSON_GRAPH[:300],
        GOOD,
        GOOD[:-20],
        b"\x10\0\0\0TOSA\0",
        b"ML\xefR\0",
        b"\x10\0\0\0ET12",
        b"\0\0\0\0TFL3",
    ],
    ids=["json", "cut-json", "mlir", "cut-mlir", "tosa", "bytecode", "pte", "tflite"],
)
def test_no_report_replaces_a_graph_that_the_run_does_not_read(cli, flag, content):
    # This is what a shell makes of `-o *.json`.
    paths = put("a.json", content), put("b.json", JSON_GRAPH)
    before = contents()
    code, out, err = cli(flag, *paths)
    assert (code, out, contents()) == (2, "", before)
    assert "would replace the graph a.json" in err


def test_no_report_replaces_a_named_input_or_goes_under_a_file(cli):
    assert "would replace the graph" in cli(put("a.txt", "no graph yet"), "-o", "./a.txt").err
    assert "cannot write a.txt/report" in cli("a.txt", "-o", "a.txt/report").err
    assert contents() == {"a.txt": b"no graph yet"}


@pytest.mark.parametrize("format", FORMATS)
def test_a_report_replaces_an_earlier_one(cli, format):
    put("report", "")
    paths = put("a.mlir", UNSUPPORTED), put("b.json", JSON_GRAPH.replace(b"FP32", b"FP64"))
    assert [cli(*paths, "--format", format, "-o", "report").err for _ in range(2)] == ["", ""]


@pytest.mark.parametrize("change", ["rewritten", "replaced", "removed"])
def test_a_file_that_changed_while_it_was_fixed_is_left_alone(cli, monkeypatch, change):
    newer, read_back = FIXABLE.replace("main", "next"), writing._read_back

    def changing(*given):
        if change == "rewritten":
            put("a.mlir", newer)
        elif change == "replaced":
            os.replace(put("b.mlir", newer), "a.mlir")
        else:
            os.unlink("a.mlir")
        return read_back(*given)

    monkeypatch.setattr(writing, "_read_back", changing)
    os.utime(put("a.mlir", FIXABLE), (0, 0))
    code, out, _ = cli("--fix", "a.mlir")
    words = "changed while it was being read" if change == "rewritten" else "another program changed it"
    assert (code, words in out) == (2, True)
    assert contents() == ({} if change == "removed" else {"a.mlir": newer.encode()})


def test_a_read_only_file_is_refused_unless_it_needs_no_fix(cli):
    for path in put("a.mlir", FIXABLE), put("b.mlir", GOOD), put("report", "old"):
        os.chmod(path, 0o444)
    before = contents()
    for line in ("--fix a.mlir", "a.mlir --fix-output b.mlir", "b.mlir -o report"):
        code, out, err = cli(*line.split())
        assert (code, "read-only" in out + err, contents()) == (2, True, before)
    assert cli("--fix", "b.mlir").code == 0


@as_root
def test_the_owner_and_the_mode_are_kept(cli):
    os.chown(put("a.mlir", FIXABLE), 1234, 5678)
    os.chmod("a.mlir", 0o640)
    os.utime("a.mlir", (0, 0))
    assert cli("--fix", "a.mlir").code == 0
    status = os.stat("a.mlir")
    assert (status.st_uid, status.st_gid, status.st_mode & 0o7777) == (1234, 5678, 0o640)
    # A build tool must see that it has changed.
    assert status.st_mtime > 0


@as_root
def test_a_file_whose_owner_cannot_be_kept_is_refused(cli, monkeypatch):
    def refuse(*_):
        raise PermissionError

    os.chown(put("a.mlir", FIXABLE), 1234, 5678)
    monkeypatch.setattr(os, "chown", refuse)
    code, out, _ = cli("--fix", "a.mlir")
    assert (code, "owner" in out, contents()) == (2, True, {"a.mlir": FIXABLE.encode()})


@posix
def test_a_symbolic_link_is_followed_and_a_hard_link_keeps_the_old_bytes(cli):
    os.link(put("a.mlir", FIXABLE), "cached")
    os.symlink("a.mlir", "link.mlir")
    assert cli("--fix", "link.mlir").code == 0
    assert (os.path.islink("link.mlir"), cli("a.mlir").code, Path("cached").read_text()) == (True, 0, FIXABLE)


@posix
@pytest.mark.parametrize(
    "line", ["{} --fix <(cat a.mlir)", "mkfifo p; cat a.mlir > p & {} --fix p", "{} --fix /dev/stdin < a.mlir"]
)
def test_fix_on_a_pipe_prints_the_graph(line):
    put("a.mlir", FIXABLE)
    result = shell(line.format(COMMAND))
    assert (result.returncode, result.stdout) == (0, tosa_verify.fix(FIXABLE).content.decode())
    assert ("1 fix made" in result.stderr, Path("a.mlir").read_text()) == (True, FIXABLE)


@posix
def test_fix_refuses_a_pipe_among_files(cli):
    os.mkfifo("pipe")
    code, _, err = cli("--fix", put("a.mlir", FIXABLE), "pipe")
    assert (code, "alone" in err, Path("a.mlir").read_text()) == (2, True, FIXABLE)


@posix
@pytest.mark.parametrize("flag", ["--fix-output", "-o"])
@pytest.mark.parametrize("path", ["/dev/stdout", "/dev/fd/1"])
def test_the_path_of_standard_output_acts_as_a_dash(cli, flag, path):
    assert cli(put("a.mlir", FIXABLE), flag, path) == cli("a.mlir", flag, "-")


@posix
def test_a_log_that_a_descriptor_leads_to_keeps_its_start():
    put("a.mlir", GOOD), put("log", "earlier\n")
    assert shell(f"{COMMAND} a.mlir -o /dev/fd/3 3>> log").returncode == 0
    assert Path("log").read_text().startswith("earlier\na.mlir: passes")


@posix
@pytest.mark.parametrize(
    ("line", "name"),
    [("--fix a.mlir", "SIGINT"), ("--fix a.mlir", "SIGTERM"), ("--fix a.mlir", "SIGHUP"), ("a.mlir -o out", "SIGTERM")],
)
def test_a_signal_leaves_no_temporary_file(line, name):
    put("a.mlir", FIXABLE)
    # The signal comes when the draft is whole and not yet renamed.
    program = f"""import os, signal, tosa_verify.cli
signal.signal(signal.{name}, signal.SIG_DFL)
os.fsync = lambda _: signal.raise_signal(signal.{name})
tosa_verify.cli.main()"""
    result = subprocess.run([sys.executable, "-c", program, *line.split()], capture_output=True, timeout=120)
    assert (result.returncode, contents()) == (128 + getattr(signal, name), {"a.mlir": FIXABLE.encode()})


def test_ending_the_workers_does_not_cost_the_report(cli):
    assert cli(put("a.mlir", GOOD), put("b.mlir", GOOD), "--jobs", "2", "-o", "report").code == 0
    assert "2 passed" in Path("report").read_text()


def test_the_api_leaves_signal_handlers_as_they_were():
    before = signal.getsignal(signal.SIGTERM)
    assert tosa_verify.fix(FIXABLE, output="a.mlir")
    assert signal.getsignal(signal.SIGTERM) is before


@pytest.mark.parametrize("output", ["--fix-output", "--output-file"])
@pytest.mark.parametrize(
    ("flags", "path"),
    [
        ("--baseline known.json", "known.json"),
        ("--config own.toml", "own.toml"),
        ("--config own.toml", "known.json"),
        ("--profile own.yaml", "own.yaml"),
        ("--profile own.yaml", "base.yaml"),
        ("--profile own.yaml", "rule.yaml"),
    ],
)
def test_nothing_replaces_a_file_that_the_options_come_from(cli, output, flags, path):
    cli("--write-baseline", "known.json", put("a.mlir", FIXABLE))
    put("own.toml", 'baseline = "known.json"\n')
    put("own.yaml", "format: 1\nextends: base.yaml\nrules: [{op: ABS, file: rule.yaml}]\n")
    put("base.yaml", "format: 1\nextends: main\n")
    put("rule.yaml", "format: 1\n")
    before = contents()
    code, _, err = cli("a.mlir", *flags.split(), output, path)
    assert (code, "would be overwritten" in err, contents()) == (2, True, before)


@posix
def test_two_names_for_one_file_are_fixed_in_turn(cli):
    os.symlink(put("a.mlir", FIXABLE), "b.mlir")
    code, out, _ = cli("--fix", "--jobs", "2", "a.mlir", "b.mlir")
    assert (code, out.count("1 fix made"), os.path.islink("b.mlir")) == (0, 1, True)

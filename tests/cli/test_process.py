"""The command as a process: workers, signals, pipes, terminals and locales."""

import gc
import multiprocessing
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.graphs import FIXABLE, GOOD, UNSUPPORTED, chain, put
from tosa_verify.cli import terminal, work
from tosa_verify.graph.model import Graph

COMMAND = [sys.executable, "-m", "tosa_verify"]

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals and terminals")


def many(count):
    return [put(f"m/{index:03}.mlir", UNSUPPORTED if index % 7 == 3 else GOOD) for index in range(count)]


def on_terminal(*arguments, **environment):
    import pty

    reader, writer = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", **environment}
    subprocess.run([*COMMAND, *arguments], stdout=writer, stderr=writer, env=environment, timeout=120)
    printed = os.read(reader, 1 << 16)
    os.close(reader), os.close(writer)
    return printed


def test_workers_give_what_one_process_does(cli):
    many(40)
    put("m/005.json", "[]")
    put("tosa-verify.toml", '[[overrides]]\npaths = "00*"\nprofile = "base"')
    in_workers = subprocess.run([*COMMAND, "m", "--jobs", "3"], capture_output=True, text=True, timeout=120)
    assert (in_workers.returncode, in_workers.stdout, in_workers.stderr) == cli("m", "--jobs", "1")


@pytest.mark.skipif(multiprocessing.get_start_method() != "fork", reason="the patch must reach the workers")
def test_a_killed_worker_ends_the_run_with_an_error(cli, monkeypatch):
    paths, process = many(6), work._process
    monkeypatch.setattr(work, "_process", lambda *given: os._exit(9) if given[2].name == paths[1] else process(*given))
    result = cli("m", "--jobs", "2", "--format", "json")
    assert (result.code, result.err.count("\n")) == (2, 1)
    assert "a worker process was killed" in result.err


def test_graphs_do_not_pile_up_and_the_collector_is_restored(cli, monkeypatch):
    process, alive = work._process, []

    def counting(*given):
        alive.append(sum(type(each) is Graph for each in gc.get_objects()))
        return process(*given)

    monkeypatch.setattr(work, "_process", counting)
    cli(*many(6))
    assert (len(alive), max(alive)) == (6, alive[0])
    assert gc.isenabled()


@pytest.mark.parametrize("format", ["text", "json"])
def test_a_closed_pipe_ends_quietly_with_the_verdict_on_every_file(format):
    reader, writer = os.pipe()
    os.close(reader)
    paths = put("a.mlir", chain("abs", "tensor<4xi8>", 200)), put("b.mlir", "")
    result = subprocess.run([*COMMAND, "--format", format, *paths], stdout=writer, stderr=subprocess.PIPE, timeout=120)
    os.close(writer)
    assert (result.returncode, result.stderr) == (2, b"")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a full device")
def test_a_report_that_cannot_be_written_is_an_error():
    with open("/dev/full", "wb") as full:
        result = subprocess.run([*COMMAND, put("a.mlir", GOOD)], stdout=full, stderr=subprocess.PIPE, timeout=120)
    assert (result.returncode, result.stderr.count(b"\n")) == (2, 1)
    assert b"No space left" in result.stderr


@pytest.mark.parametrize(
    ("jobs", "send", "name", "code"),
    [("1", "killpg", "SIGINT", 130), ("2", "killpg", "SIGINT", 130), ("2", "kill", "SIGTERM", 143)],
)
def test_a_signal_ends_every_process_quietly(jobs, send, name, code):
    for index in range(8):
        put(f"m/{index}.mlir", chain("abs", "tensor<4xi8>", 1000))
    # The report outgrows the pipe, so the run cannot end before the signal.
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    # A shell starts a background job with SIGINT ignored, and its children inherit that.
    alone = {"start_new_session": True, "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen([*COMMAND, "m", "--show-all", "--jobs", jobs], **alone, **streams) as process:
        process.stdout.read(1)
        getattr(os, send)(process.pid, getattr(signal, name))
        _, err = process.communicate(timeout=120)
    assert (process.returncode, err) == (code, b"")


def in_two_workers(definition, files=2):
    """Runs the command in workers that call the `process` of `definition` for each file."""
    program = f"""import multiprocessing, os, signal, sys, time
from tosa_verify.cli import main, work
parent = os.getpid()
{definition}
work._process = process
multiprocessing.set_start_method("fork")
sys.exit(main())"""
    # The pipes close, and so this returns, only when the last worker has ended.
    return subprocess.run([sys.executable, "-c", program, *many(files), "--jobs", "2"], capture_output=True, timeout=60)


# The pool pickles a result inside a block that catches every exception.
WHILE_SENDING = """
class process:
    def __init__(self, request, settings, item):
        self.is_first = item.name.endswith("000.mlir")
    def __reduce__(self):
        if self.is_first:
            {action}
        time.sleep(600)
"""


@pytest.mark.parametrize("sigterm", ["SIG_DFL", "SIG_IGN"])
def test_workers_that_are_sending_results_end_with_their_parent(sigterm):
    definition = WHILE_SENDING.format(action="os.kill(parent, signal.SIGKILL)")
    result = in_two_workers(f"signal.signal(signal.SIGTERM, signal.{sigterm}){definition}")
    assert (result.returncode, result.stderr) == (-signal.SIGKILL, b"")


def test_a_worker_that_is_ended_while_it_sends_a_result_ends_the_run_with_an_error():
    result = in_two_workers(WHILE_SENDING.format(action="signal.raise_signal(signal.SIGTERM)"))
    assert (result.returncode, result.stderr.count(b"\n")) == (2, 1)
    assert b"a worker process was killed" in result.stderr


def test_a_worker_that_misses_the_signal_to_end_does_not_hang_the_run():
    definition = """
from tosa_verify.cli import workers
workers._SECONDS_TO_END = 0.1
signal.signal(signal.SIGTERM, signal.SIG_IGN)
def process(request, settings, item):
    os._exit(9) if item.name.endswith("000.mlir") else time.sleep(600)
"""
    result = in_two_workers(definition)
    assert (result.returncode, result.stderr.count(b"\n")) == (2, 1)


def test_a_worker_that_is_killed_while_files_wait_gives_one_line():
    # The pool fails the waiting batches one by one, and the pause lets the run react to the first.
    definition = """
from concurrent.futures import Future
fail = Future.set_exception
Future.set_exception = lambda *given: (fail(*given), time.sleep(0.05))
def process(request, settings, item):
    os._exit(9) if item.name.endswith("000.mlir") else time.sleep(600)
"""
    result = in_two_workers(definition, files=12)
    assert (result.returncode, result.stderr.count(b"\n")) == (2, 1)


def test_a_worker_whose_parent_is_killed_removes_its_draft():
    definition = """
from tosa_verify.formats.io.save import replacing
def process(request, settings, item):
    if item.name.endswith("000.mlir"):
        with replacing(item.name) as write:
            write([b"unfinished"])
            os.kill(parent, signal.SIGKILL)
            time.sleep(600)
"""
    assert in_two_workers(definition).stderr == b""
    assert {path.name: path.read_text() for path in Path("m").iterdir()} == {"000.mlir": GOOD, "001.mlir": GOOD}


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_that_comes_in_a_finaliser_still_ends_the_run(name):
    program = f"""import signal, sys
from tosa_verify.cli import main, work
signal.signal(signal.{name}, signal.SIG_DFL)
class Dropped:
    def __del__(self):
        signal.raise_signal(signal.{name})
work._process = lambda *given: Dropped() and None
sys.exit(main())"""
    result = subprocess.run([sys.executable, "-c", program, *many(1)], capture_output=True, timeout=120)
    assert (result.returncode, result.stderr) == (128 + getattr(signal, name), b"")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
@pytest.mark.parametrize("format", ["text", "json", "sarif", "junit", "markdown"])
def test_survives_an_ascii_locale_and_an_undecodable_name(format):
    path = put(os.fsdecode(b"caf\xe9.mlir"), UNSUPPORTED.replace("\n  return", ' loc("größe.py":1:0)\n  return'))
    environment = {**os.environ, "LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    result = subprocess.run([*COMMAND, "--format", format, path], capture_output=True, env=environment, timeout=120)
    assert (result.returncode, result.stderr) == (1, b"")
    assert b"caf" in result.stdout
    assert result.stdout.isascii()


def test_colour_follows_the_terminal_and_the_environment(cli, monkeypatch):
    path = put("a.mlir", UNSUPPORTED)
    assert b"\x1b[1;31merror" in on_terminal(path)
    assert b"\x1b" not in on_terminal(path, NO_COLOR="1")
    assert "\x1b" not in cli(path).out
    assert "\x1b" in cli(path, "--color", "always").out
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert "\x1b" in cli(path).out
    assert "\x1b" not in cli(path, "--color", "never").out


def test_a_terminal_gets_a_graph_as_plain_text_and_never_as_a_binary():
    path = put("a.mlir", FIXABLE + "// \x1b[2J\n".rjust(300))
    printed = on_terminal(path, "--emit", "mlir", NO_COLOR="1")
    assert (b"func.func @main" in printed, b"\\x1b[2J" in printed, b"\x1b" in printed) == (True, True, False)
    printed = on_terminal(path, "--emit", "tosa")
    assert (b"not printed to a terminal" in printed, b"\0" in printed) == (True, False)


def test_progress_shows_only_on_a_terminal_and_is_erased(cli, monkeypatch):
    monkeypatch.setattr(terminal, "_SECONDS_BEFORE_BAR", 0)
    assert cli(*many(3)).err == ""
    monkeypatch.setattr(terminal, "_is_terminal", lambda stream: True)
    err = cli("m").err
    assert "] 2/3 files" in err
    assert err.endswith("\r\x1b[K")

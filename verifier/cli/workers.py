"""Spreads files over processes.

Each worker has a pipe of its own and one file at a time. The standard pools share a queue, so they cannot tell which
file a killed worker had, and wait for ever on a result that was cut short.
"""

from __future__ import annotations

import gc
import multiprocessing
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, wait

from ..diagnostics.report import unreadable
from ..errors import UnreadableError
from ..settings.resolve import Settings
from .discovery import Input
from .work import FileResult, Request, guarded, release_graph

# How far the others may run ahead of a slow file, whose outcome must come first.
_FILES_AHEAD_PER_WORKER = 32
_KILLED = "the process that checked it was killed, perhaps for its memory"


def in_parallel(request: Request, inputs: Sequence[Input], workers: int) -> Iterator[FileResult]:
    processes: list[multiprocessing.Process] = []
    idle: list[Connection] = []
    busy: dict[Connection, int] = {}
    done: dict[int, FileResult] = {}
    sent = 0
    try:
        for wanted in range(len(inputs)):
            limit = min(len(inputs), wanted + workers * _FILES_AHEAD_PER_WORKER)
            while True:
                while sent < limit and len(busy) < workers:
                    pipe = idle.pop() if idle else _start(request, processes)
                    # A worker that has gone shows when its answer is read.
                    with suppress(OSError):
                        pipe.send(inputs[sent])
                    busy[pipe], sent = sent, sent + 1
                if wanted in done:
                    break
                ready = wait(list(busy))
                for pipe in [pipe for pipe in busy if pipe in ready]:
                    index = busy.pop(pipe)
                    try:
                        done[index] = pipe.recv()
                        idle.append(pipe)
                    except (EOFError, OSError):
                        done[index] = unreadable(inputs[index].name, UnreadableError(_KILLED))
            yield done.pop(wanted)
    finally:
        # A signal that comes just before a worker starts to wait does not wake it. The end of its pipe does.
        for pipe in (*idle, *busy):
            pipe.close()
        for process in processes:
            process.terminate()
        for process in processes:
            process.join()


def _start(request: Request, processes: list[multiprocessing.Process]) -> Connection:
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.Process(target=_serve, args=(request, theirs, ours), daemon=True)
    process.start()
    processes.append(process)
    theirs.close()
    return ours


def _serve(request: Request, pipe: Connection, parents_end: Connection) -> None:
    gc.disable()
    # Ctrl-C reaches every process. The parent answers it by ending the workers, which unwind to remove their files.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, _unwind)
    # With that end closed here, the pipe breaks when the parent is killed.
    parents_end.close()
    settings = Settings(request.options, request.config)
    with suppress(EOFError, OSError):
        while True:
            pipe.send(guarded(request, settings, pipe.recv()))
            release_graph()


def _unwind(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    sys.exit(1)

"""Spreads files over processes.

Each worker has a pipe of its own and one file at a time. The standard pools share a queue, so they cannot tell which
file a killed worker had, and wait for ever on a result that was cut short.
"""

from __future__ import annotations

import gc
import multiprocessing
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

# How far the others may run ahead of a slow file, whose outcome must come first.
_FILES_AHEAD_PER_WORKER = 32


def in_parallel(
    prepare: Callable[[], Callable[[_Item], _Result]],
    inputs: Sequence[_Item],
    workers: int,
    killed: Callable[[_Item], _Result],
) -> Iterator[_Result]:
    """Gives a result for each input, in their order.

    Each worker calls `prepare` once, for the function that does an input. `killed` answers for a worker that has died.
    """
    processes: list[multiprocessing.Process] = []
    idle: list[Connection] = []
    busy: dict[Connection, int] = {}
    done: dict[int, _Result] = {}
    sent = 0
    try:
        for wanted in range(len(inputs)):
            limit = min(len(inputs), wanted + workers * _FILES_AHEAD_PER_WORKER)
            while True:
                while sent < limit and len(busy) < workers:
                    pipe = idle.pop() if idle else _start(prepare, processes)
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
                        done[index] = killed(inputs[index])
            yield done.pop(wanted)
    finally:
        # The end of its pipe wakes a worker that has missed its signal.
        for pipe in (*idle, *busy):
            pipe.close()
        for process in processes:
            process.terminate()
        for process in processes:
            process.join()


def _start(prepare: Callable[[], Any], processes: list[multiprocessing.Process]) -> Connection:
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.Process(target=_serve, args=(prepare, theirs, ours), daemon=True)
    process.start()
    processes.append(process)
    theirs.close()
    return ours


def _serve(prepare: Callable[[], Any], pipe: Connection, parents_end: Connection) -> None:
    gc.disable()
    # Ctrl-C reaches every process, and the parent answers it by ending the workers.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # A handler that came with the fork would remove the parent's unfinished report.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    # With that end closed here, the pipe breaks when the parent is killed.
    parents_end.close()
    process = prepare()
    with suppress(EOFError, OSError):
        while True:
            pipe.send(process(pipe.recv()))
            gc.collect(0)

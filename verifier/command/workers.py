"""Spreads files over processes."""

from __future__ import annotations

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool

from ..errors import UnreadableError
from ..settings.resolve import Settings
from ..verification import unreadable
from .discovery import Input
from .work import Outcome, Request, in_turn, release_graph

_MAX_BATCH = 16
_BATCHES_AHEAD = 8
_MAX_WORKERS_ON_WINDOWS = 61

_assignment: tuple[Request, Settings]


def in_parallel(request: Request, inputs: Sequence[Input], workers: int) -> Iterator[Outcome]:
    done = 0
    while done < len(inputs):
        try:
            for outcome in _pooled(request, inputs[done:], workers):
                done += 1
                yield outcome
        except BrokenProcessPool:
            # Any of the files in hand may have ended the worker; alone, the next one shows whether it did.
            yield _alone(request, inputs[done])
            done += 1


def _alone(request: Request, item: Input) -> Outcome:
    try:
        (outcome,) = _pooled(request, [item], 1)
    except BrokenProcessPool:
        return unreadable(item.name, UnreadableError("the process that checked it was killed, perhaps for its memory"))
    return outcome


def _pooled(request: Request, inputs: Sequence[Input], workers: int) -> Iterator[Outcome]:
    size = max(1, min(_MAX_BATCH, len(inputs) // (workers * _BATCHES_AHEAD)))
    workers = min(workers, _MAX_WORKERS_ON_WINDOWS) if os.name == "nt" else workers
    pending: deque[Future[list[Outcome]]] = deque()
    with ProcessPoolExecutor(workers, initializer=_start, initargs=(request,)) as pool:
        try:
            for start in range(0, len(inputs), size):
                pending.append(pool.submit(_work, inputs[start : start + size]))
                if len(pending) > workers * _BATCHES_AHEAD:
                    yield from pending.popleft().result()
            while pending:
                yield from pending.popleft().result()
        except BaseException:
            for process in multiprocessing.active_children():
                process.terminate()
            raise


def _start(request: Request) -> None:
    global _assignment
    gc.disable()
    # Ctrl-C reaches every process. The parent answers it by ending the workers, which unwind to remove their files.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _assignment = request, Settings(request.options, request.config)


def _end_with_parent() -> None:
    """A worker whose parent was killed would wait for work for ever, and hold a CI job's log open."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)


def _work(inputs: Sequence[Input]) -> list[Outcome]:
    try:
        release_graph()
        return list(in_turn(*_assignment, inputs))
    except SystemExit:
        # The pool would take it for a result, and hand over the next batch.
        os._exit(1)

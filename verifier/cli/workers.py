"""Spreads files over a pool of processes."""

from __future__ import annotations

import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from typing import Any

from ..drafts import exit_now, exit_on_signals
from ..errors import UsageError

# Files go out in batches, since sending a small graph costs a good part of checking it.
_BATCHES_PER_WORKER = 32
# How long a worker that was told to end may take to remove its draft.
_SECONDS_TO_END = 5

_process: Callable[[Any], Any]


def in_parallel(prepare: Callable[[], Callable[[Any], Any]], inputs: Sequence[Any], workers: int) -> Iterator[Any]:
    """Yields a result for each input, in their order. Each worker calls `prepare` once, to get its function."""
    # After Ctrl-C, Python's resource tracker removes the pool's semaphores, and would print a warning about each.
    os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")
    pool = ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(prepare,))
    size = 1 + len(inputs) // (workers * _BATCHES_PER_WORKER)
    try:
        # `pool.map` cancels its futures from this thread, which can hang a pool whose worker was killed.
        batches = deque(pool.submit(_run, inputs[start : start + size]) for start in range(0, len(inputs), size))
        while batches:
            yield from batches.popleft().result()
    except BrokenProcessPool:
        # The pool sends the other workers one SIGTERM and then waits, but a Python handler can miss a signal.
        for worker in multiprocessing.active_children():
            worker.join(_SECONDS_TO_END)
            worker.kill()
        pool.shutdown()
        raise UsageError("a worker process was killed, perhaps for its memory; try a lower --jobs") from None
    except BaseException:
        # The run ends early, so files that are not yet begun are left alone.
        pool.shutdown(wait=False, cancel_futures=True)
        raise
    pool.shutdown()


def _start_worker(prepare: Callable[[], Callable[[Any], Any]]) -> None:
    global _process
    gc.disable()
    # Ctrl-C reaches every process. The parent answers it by ending, and the workers follow.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    exit_on_signals()
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _process = prepare()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        exit_now(1)


def _run(batch: Sequence[Any]) -> list[Any]:
    results = []
    for item in batch:
        gc.collect(0)
        results.append(_process(item))
    return results

"""Spreads files over a pool of processes."""

from __future__ import annotations

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from typing import Any

from ..errors import UsageError
from .signals import exit_on_signals

# Files go out in batches, since sending a small graph costs a good part of checking it.
_BATCHES_PER_WORKER = 32

_process: Callable[[Any], Any]


def in_parallel(prepare: Callable[[], Callable[[Any], Any]], inputs: Sequence[Any], workers: int) -> Iterator[Any]:
    """Yields a result for each input, in their order. Each worker calls `prepare` once, to get its function."""
    # After Ctrl-C, Python's resource tracker removes the pool's semaphores, and would print a warning about each.
    os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")
    pool = ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(prepare,))
    try:
        yield from pool.map(_run, inputs, chunksize=1 + len(inputs) // (workers * _BATCHES_PER_WORKER))
    except BrokenProcessPool:
        raise UsageError("a worker process was killed, perhaps for its memory; try a lower --jobs") from None
    # This is not in a `finally`, so that Ctrl-C does not wait for the files in hand.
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
        os.kill(os.getpid(), signal.SIGTERM)


def _run(item: Any) -> Any:
    gc.collect(0)
    try:
        return _process(item)
    except SystemExit:
        # A signal has unwound the work. The pool would pass the exception to the parent, and keep this worker running.
        os._exit(1)

"""Chooses between doing the files one after another and spreading them over workers."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence

from ..settings.resolve import Settings
from .discovery import Input
from .work import FileResult, Request, guarded, release_graph

# Below both of these, starting workers takes longer than they save.
_FILES_WORTH_WORKERS = 100
_BYTES_WORTH_WORKERS = 2 << 20
# Windows waits on no more pipes at once.
_MAX_WORKERS = 60


def file_results(
    request: Request, settings: Settings, inputs: Sequence[Input], jobs: int | None
) -> Iterator[FileResult]:
    """Gives one result for each input, in their order."""
    if (workers := _workers(inputs, jobs)) > 1:
        from .workers import in_parallel

        return in_parallel(request, inputs, workers)
    return _in_turn(request, settings, inputs)


def _workers(inputs: Sequence[Input], jobs: int | None) -> int:
    files = [path for _, path, _ in inputs if isinstance(path, str) and os.path.isfile(path)]
    # A pipe is open in this process alone.
    if any(isinstance(path, str) and os.path.exists(path) and not os.path.isfile(path) for _, path, _ in inputs):
        return 1
    if jobs is None:
        sizes = sorted(map(os.path.getsize, files))
        if len(files) < _FILES_WORTH_WORKERS and sum(sizes[:-1]) < _BYTES_WORTH_WORKERS:
            return 1
        jobs = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(jobs, len(files), _MAX_WORKERS)


def _in_turn(request: Request, settings: Settings, inputs: Sequence[Input]) -> Iterator[FileResult]:
    for number, item in enumerate(inputs):
        if number:
            release_graph()
        yield guarded(request, settings, item)

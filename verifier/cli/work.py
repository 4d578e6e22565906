"""Does what the command asks to each file, here or in a worker."""

from __future__ import annotations

import gc
import os
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

from ..errors import NotAGraphError, UnreadableError, UsageError, describe_crash
from ..results import FileReport
from ..settings.config import Config
from ..settings.options import Layer
from ..settings.resolve import Settings
from ..verification import file_report, file_requirements, unreadable
from .arguments import STANDARD_STREAM
from .discovery import Input

if TYPE_CHECKING:
    from ..least_target import Requirements

# Below both of these, starting workers takes longer than they save.
_FILES_WORTH_WORKERS = 100
_BYTES_WORTH_WORKERS = 2 << 20
# Windows waits on no more pipes at once.
_MAX_WORKERS = 60

FileResult: TypeAlias = "FileReport | Requirements | None"
"""None for a file that turned out to be no graph."""


class Request(NamedTuple):
    """All that a worker needs to be told."""

    options: Layer
    config: Config | None
    action: Literal["check", "requirements", "fix", "diff"] = "check"
    unsafe: bool = False
    fix_output: str | None = None


def file_results(
    request: Request, settings: Settings, inputs: Sequence[Input], jobs: int | None
) -> Iterator[FileResult]:
    """One for each input, in their order."""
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


def release_graph() -> None:
    """The collector is off, so the youngest generation holds just what the last file left behind."""
    gc.collect(0)


def guarded(request: Request, settings: Settings, item: Input) -> FileResult:
    try:
        return _process(request, settings, item)
    except UnreadableError as error:
        return None if item.may_be_foreign and isinstance(error, NotAGraphError) else unreadable(item.name, error)
    except UsageError as error:
        return unreadable(item.name, UnreadableError(str(error)))
    except Exception as error:
        return unreadable(item.name, UnreadableError(describe_crash(error)))


def _process(request: Request, settings: Settings, item: Input) -> FileResult:
    name, source = item.name, item.source
    resolver, policy = settings.for_path(name)
    if request.action == "check":
        return file_report(name, source, resolver, policy)
    if request.action == "requirements":
        return file_requirements(name, source, resolver)
    from ..fixing import fix_file, preview_fixes

    if request.action == "diff":
        return preview_fixes(name, source, resolver, policy, unsafe=request.unsafe)
    destination = request.fix_output or (source if isinstance(source, str) else STANDARD_STREAM)
    if destination != STANDARD_STREAM:
        return fix_file(name, source, resolver, policy, destination, unsafe=request.unsafe)
    from .terminal import write_graph

    return fix_file(name, source, resolver, policy, write_graph, unsafe=request.unsafe)

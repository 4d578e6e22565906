"""Takes each file through the pipeline, in this process or in several."""

import gc
import os
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

from .. import pipeline
from ..diagnostics.report import unreadable
from ..errors import NotAGraphError, TosaVerifyError, UnreadableError, UnwritableError, describe_crash
from ..results import FileReport
from ..settings.config import Config
from ..settings.options import Layer
from ..settings.resolve import Settings
from .arguments import STANDARD_STREAM
from .discovery import Input
from .terminal import run_progress, write_graph

if TYPE_CHECKING:
    from ..results.least_targets import Requirements

Action = Literal["check", "requirements", "fix", "diff"]
FileResult: TypeAlias = "FileReport | Requirements | None"
"""The result for one file; None if the file is skipped."""

# Below both of these, starting workers takes longer than they save.
_FILES_WORTH_WORKERS = 100
_BYTES_WORTH_WORKERS = 2 << 20
# A process pool on Windows takes no more.
_MAX_WORKERS = 60


class Request(NamedTuple):
    """What to do with each file. It is all that a worker needs to be told."""

    options: Layer
    config: Config | None
    action: Action = "check"
    unsafe: bool = False
    fix_output: str | None = None
    emit: str | None = None
    despite_errors: bool = False
    shows_progress: bool = True
    brief: bool = False
    is_of_several: bool = False
    """Whether other files are checked too. The run ends with one command, so none is tried with more flags."""

    def destination(self, item: Input) -> str:
        """Returns where an input's fixed graph goes: a path, or `-` for standard output."""
        if self.fix_output:
            return self.fix_output
        return STANDARD_STREAM if self.emit or item.is_stream else item.name


def _process(request: Request, settings: Settings, item: Input) -> FileResult:
    job = settings.job(item.name, item.source)._replace(brief=request.brief)
    # Under --strict a model that cannot be checked is an error, so that a broken one does not pass.
    if item.lacks_converter and not job.policy.strict:
        return None
    if request.is_of_several:
        job = job._replace(retries=0)
    if job.run and request.shows_progress:
        job = job._replace(run=job.run._replace(progress=run_progress()))
    if request.action == "check":
        return pipeline.check_file(job)
    if request.action == "requirements":
        return pipeline.requirements(job)
    from .. import repairing

    if request.action == "diff":
        return repairing.preview_fixes(job, unsafe=request.unsafe)
    path = request.destination(item)
    # A graph that is piped through --fix keeps its name, as one that is fixed in place does.
    name = "<stdout>" if request.fix_output or request.emit else None
    # An editor that pipes a file through --fix puts the result in its place.
    if item.is_stream and not name and any(job.cut):
        raise UnwritableError(repairing.NOT_IN_PLACE)
    destination = write_graph if path == STANDARD_STREAM else path
    return repairing.fix_file(
        job,
        destination,
        unsafe=request.unsafe,
        emit=request.emit,
        despite_errors=request.despite_errors,
        stream_name=name,
    )


def _guarded(request: Request, settings: Settings, item: Input) -> FileResult:
    """Processes one file, and turns any failure into a report, so that the other files go on."""
    try:
        return _process(request, settings, item)
    except NotAGraphError as error:
        return None if item.may_be_foreign else unreadable(item.name, error)
    except TosaVerifyError as error:
        return unreadable(item.name, error)
    except Exception as error:
        return unreadable(item.name, UnreadableError(describe_crash(error)))


def file_results(
    request: Request, settings: Settings, inputs: Sequence[Input], jobs: int | None
) -> Iterator[FileResult]:
    """Gives one result for each input, in their order."""
    request = request._replace(is_of_several=len(inputs) > 1)
    # If two paths lead to one file, their fixes must not run at the same time.
    may_collide = request.action == "fix" and len({os.path.realpath(item.name) for item in inputs}) < len(inputs)
    if not may_collide and (workers := _worker_count(inputs, jobs)) > 1:
        from .workers import in_parallel

        yield from in_parallel(partial(_worker, request._replace(shows_progress=False)), inputs, workers)
        return
    for number, item in enumerate(inputs):
        if number:
            # The collector is off, so the youngest generation holds just what the last file left behind.
            gc.collect(0)
        yield _guarded(request, settings, item)


def _worker(request: Request) -> Callable[[Input], FileResult]:
    return partial(_guarded, request, Settings(request.options, request.config))


def _worker_count(inputs: Sequence[Input], jobs: int | None) -> int:
    # A worker cannot read this process's pipes.
    if any(item.is_stream for item in inputs):
        return 1
    files = [item.name for item in inputs if os.path.isfile(item.name)]
    if jobs is None:
        sizes = sorted(map(os.path.getsize, files))
        if len(files) < _FILES_WORTH_WORKERS and sum(sizes[:-1]) < _BYTES_WORTH_WORKERS:
            return 1
        jobs = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(jobs, len(files), _MAX_WORKERS)

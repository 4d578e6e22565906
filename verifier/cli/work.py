"""Does what the command asks to each file, here or in a worker."""

from __future__ import annotations

import gc
from typing import Literal, NamedTuple

from .. import pipeline
from ..diagnostics.report import unreadable
from ..errors import NotAGraphError, UnreadableError, UnwritableError, UsageError, describe_crash
from ..results import FileReport, Requirements
from ..settings.config import Config
from ..settings.options import Layer
from ..settings.resolve import Settings
from .arguments import STANDARD_STREAM
from .discovery import Input
from .terminal import write_graph

FileResult = FileReport | Requirements | None
"""None for a file that turned out to be no graph."""


class Request(NamedTuple):
    """All that a worker needs to be told."""

    options: Layer
    config: Config | None
    action: Literal["check", "requirements", "fix", "diff"] = "check"
    unsafe: bool = False
    fix_output: str | None = None
    emit: str | None = None


def release_graph() -> None:
    """The collector is off, so the youngest generation holds just what the last file left behind."""
    gc.collect(0)


def guarded(request: Request, settings: Settings, item: Input) -> FileResult:
    try:
        return _process(request, settings, item)
    except UnreadableError as error:
        return None if item.may_be_foreign and isinstance(error, NotAGraphError) else unreadable(item.name, error)
    except (UsageError, UnwritableError) as error:
        return unreadable(item.name, error)
    except Exception as error:
        return unreadable(item.name, UnreadableError(describe_crash(error)))


def _process(request: Request, settings: Settings, item: Input) -> FileResult:
    job = pipeline.Job(item.name, item.source, *settings.for_path(item.name))
    if request.action == "check":
        return pipeline.check_file(job)
    if request.action == "requirements":
        return pipeline.requirements(job)
    if request.action == "diff":
        return pipeline.preview_fixes(job, unsafe=request.unsafe)
    path = request.fix_output or (item.source if isinstance(item.source, str) else STANDARD_STREAM)
    destination = write_graph if path == STANDARD_STREAM else path
    return pipeline.fix_file(job, destination, unsafe=request.unsafe, emit=request.emit)

"""The functions that export scripts and tests call.

A `source` is a path, a file's bytes, the text of a graph, an MLIR module or an ExecuTorch program. A string is text if
it holds `{` or a line break and no file has that name. A file that cannot be read gives a report with the status
`unreadable`; wrong options raise UsageError. No configuration is read unless `config` names it.
"""

from __future__ import annotations

import os
import threading
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, Any

from . import pipeline, reports
from .diagnostics.report import unreadable
from .errors import UnreadableError, UnwritableError, UsageError
from .formats import WRITABLE, for_new_file
from .gc_pause import gc_paused
from .reports.requirements import render as render_requirements
from .reports.style import Style
from .results import FileReport, FixResult
from .results.least_targets import Requirements
from .settings.config import load_config
from .settings.options import OPTION_KEYS, Options, Path, checked_layer
from .settings.resolve import Settings
from .sources import GraphSource, NamedSource, named_source

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from .interpreter import Array


def verify(
    source: GraphSource, *, name: str | None = None, config: Path | None = None, **options: Unpack[Options]
) -> FileReport:
    """Checks a graph. `name` stands for its path in the report, the configuration's overrides and the baseline."""
    with _gc_paused_if_alone():
        return pipeline.verify(_job(named_source(source, name), options, config))


def fix(
    source: GraphSource,
    *,
    output: Path | None = None,
    unsafe: bool = False,
    emit: str | None = None,
    despite_errors: bool = False,
    name: str | None = None,
    config: Path | None = None,
    **options: Unpack[Options],
) -> FixResult:
    """Fixes a graph. Writes only to `output`, which may be the source; without it, the result holds the bytes.

    `emit` is `tosa`, `json` or `mlir`. Without it the suffix of `output` chooses, or else the format stays; a
    module gives MLIR text, and a program a .tosa.
    No new .tosa is made while errors remain, unless `despite_errors` is set; the report's `withheld` then says why.
    With `inputs`, fixes that change the outputs are refused: nothing is written, and the result holds no bytes.
    """
    from . import repairing

    if emit not in (None, *WRITABLE):
        raise UsageError(f"`emit` must be one of {', '.join(WRITABLE)}, not {emit!r}")
    named = named_source(source, name)
    job = _job(named, options, config)
    chunks: list[bytes] = []
    destination = chunks.extend if output is None else os.fspath(output)
    try:
        if named.emit and not (emit or (output and for_new_file(os.fspath(output)))):
            emit = named.emit
        with _gc_paused_if_alone():
            report = repairing.fix_file(job, destination, unsafe=unsafe, emit=emit, despite_errors=despite_errors)
    except (UnreadableError, UnwritableError) as error:
        return FixResult(unreadable(job.name, error), None)
    return FixResult(report, b"".join(chunks) if chunks else None)


def run(
    source: GraphSource,
    inputs: Path | Sequence[Any] | Mapping[str, Any],
    *,
    member: str | None = None,
    entry: str | None = None,
    outputs: str | Sequence[str] | None = None,
    spec: str | None = None,
) -> list[Array]:
    """Runs a graph, which need not be valid for any target, and returns its outputs as numpy arrays.

    `inputs` is a list of arrays, a mapping by name, or an .npz file. `member` chooses among the graphs of a file that
    has several. Raises UnreadableError, UsageError, and RunError where the arrays do not fit or the run cannot end.
    """
    job = _job(named_source(source), {"spec": spec, "entry": entry, "outputs": outputs})
    return pipeline.outputs(job, os.fspath(inputs) if isinstance(inputs, os.PathLike) else inputs, member)


def compare(
    source: GraphSource,
    reference: GraphSource,
    *,
    name: str | None = None,
    config: Path | None = None,
    **options: Unpack[Options],
) -> FileReport:
    """Runs two graphs, on random inputs unless given some, and reports whether `source` computes what `reference` does.

    Only the findings of the runs count, unless `select` says otherwise.
    """
    options = {"select": "run", **options, "compare": named_source(reference).content}
    return verify(source, name=name, config=config, **options)


def requirements(
    source: GraphSource,
    *,
    name: str | None = None,
    spec: str | None = None,
    entry: str | None = None,
    outputs: str | Sequence[str] | None = None,
) -> Requirements:
    """Finds the least target that accepts a graph, within the version `spec` if given. Raises UnreadableError."""
    job = _job(named_source(source, name), {"spec": spec, "entry": entry, "outputs": outputs})
    with _gc_paused_if_alone():
        return pipeline.requirements(job)


def render(
    results: FileReport | FixResult | Requirements | Iterable[FileReport | FixResult],
    format: str = "text",
    *,
    show_all: bool = False,
) -> str:
    """Returns what the command would print for one result, or for several reports."""
    if isinstance(results, Requirements):
        if format not in ("text", "json"):
            raise UsageError(f"requirements are rendered as text or json, not as `{format}`")
        return "".join(render_requirements([results], format, Style()))
    listed = [results] if isinstance(results, FileReport | FixResult) else results
    found = (each.report if isinstance(each, FixResult) else each for each in listed)
    return "".join(reports.render(found, format, Style(show_all=show_all)))


def _gc_paused_if_alone() -> AbstractContextManager[None]:
    """Pauses the collector, unless the host program has other threads, whose garbage would pile up meanwhile."""
    return gc_paused() if threading.active_count() == 1 else nullcontext()


def _job(source: NamedSource, options: Mapping[str, object], config: Path | None = None) -> pipeline.Job:
    if (reference := options.get("compare")) is not None and not isinstance(reference, str):
        options = {**options, "compare": named_source(reference).content}
    settings = Settings(checked_layer(options, OPTION_KEYS), None if config is None else load_config(os.fspath(config)))
    return settings.job(source.name, source.content)

"""Carries out --fix and --diff for one input: fixes its graphs, writes them, and reports on what was written."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import ExitStack
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import IO, TYPE_CHECKING, NamedTuple

from . import formats
from .diagnostics.findings import Checked
from .errors import UnwritableError
from .fixes.driver import Fixed, Withhold, fix
from .format_limits import MENDED_BY_WRITING, FormatLimits
from .formats.interface import Document, Edited, Format
from .formats.io.content import Content
from .formats.io.save import is_same_file, replacing
from .graph.model import Subject, Value
from .graph.types import Shape
from .pipeline import (
    Job,
    as_targeted,
    check_document,
    open_content,
    pins_of,
    read_document,
    report_trials,
    run_and_report,
    trials_of,
    with_comparisons,
)
from .results import FileReport, Withheld
from .results.comparisons import Comparison
from .writing import unwritten, write

if TYPE_CHECKING:
    from .checks.samples import Coverage
    from .fixes.effects import Refix

Destination = str | Callable[[Iterable[bytes]], None]
"""Where a fixed graph goes: a path, or something that takes the bytes."""
_NEW_BYTES_IN_MEMORY = 1 << 23
NOT_IN_PLACE = (
    "`entry` and `outputs` leave a part of this file out, so it is not replaced; give --fix-output a new path"
)


def fix_file(
    job: Job,
    destination: Destination,
    *,
    unsafe: bool = False,
    emit: str | None = None,
    despite_errors: bool = False,
    stream_name: str | None = None,
) -> FileReport:
    """Fixes an input, writes it, and reports on what remains. Raises UnreadableError and UnwritableError.

    The format is the one that `emit` names, else the one that the destination's suffix names, else the input's.
    Nothing is written if that format cannot hold the result, or if the job has inputs on which the fixes change the
    outputs. A .tosa is the file to deploy, so no new one is written while errors remain, unless `despite_errors`.
    `stream_name` is what the report calls a destination that is no path.
    """
    is_in_place = isinstance(destination, str) and isinstance(job.source, str) and is_same_file(job.source, destination)
    output, folder = stream_name, None
    with ExitStack() as stack:
        if isinstance(destination, str):
            output = None if is_in_place else destination
            by_suffix = formats.for_new_file(output) if output else None
            emit = emit or by_suffix
            # Beside the file there is room for its constants, which the system's scratch folder may keep in memory.
            folder = os.path.dirname(os.path.realpath(destination)) if os.path.isfile(destination) else None
            destination = stack.enter_context(replacing(destination))
        content = stack.enter_context(open_content(job.source))
        document = read_document(content, job.cut)
        if is_in_place and document.is_cut:
            raise UnwritableError(NOT_IN_PLACE)
        if is_in_place and emit and not document.format.write:
            raise UnwritableError(f"{document.format.title} is only read, so it is not replaced; give a new path")
        format, is_new_file = formats.named(emit) if emit else document.format, bool(emit or output or document.is_cut)
        must_pass = format.name == "tosa" and is_new_file and not despite_errors
        store = stack.enter_context(SpooledTemporaryFile(_NEW_BYTES_IN_MEMORY, dir=folder))
        repair = _repair(job, content, document, _Writing(format, store, is_new_file, must_pass), unsafe)
        report, is_refused = _judge(job, repair)
        if is_refused:
            return report
        withheld = repair.withheld or ("errors" if must_pass and not report.passed else None)
        if not withheld and (repair.edited or not is_in_place):
            destination((repair.edited.content if repair.edited else content).chunks())
        return report._replace(output=output, withheld=withheld)


def preview_fixes(job: Job, *, unsafe: bool = False) -> FileReport:
    """Reports on an input as it is, with the diff that fixing it would make. Raises UnreadableError."""
    with open_content(job.source) as content, SpooledTemporaryFile(_NEW_BYTES_IN_MEMORY) as store:
        document = read_document(content, job.cut)
        repair = _repair(job, content, document, _Writing(document.format, store), unsafe)
        evidence: list[Comparison] = []
        if job.run and repair.edited:
            report, is_refused = _judge(job, repair)
            if is_refused:
                return report
            evidence = [each for each in report.comparisons if each.kind == "fixes"]
        originals = as_targeted([each.original for each in repair.fixed], job)
        report = with_comparisons(run_and_report(job, repair.format, originals, repair.fixed), evidence)
        return report._replace(diff=repair.edited.diff(job.name) if repair.edited else "")


def _judge(job: Job, repair: _Repair) -> tuple[FileReport, bool]:
    """Reports on a repair, and says whether a run refuses it. The report is then on the file as it is."""
    if repair.misfit_rules:
        job = job._replace(policy=job.policy.insisting_on(*repair.misfit_rules))
    if job.run is None or repair.edited is None:
        return run_and_report(job, repair.format, repair.checked, repair.fixed), False
    from .fixes.evidence import REFUSED, gather

    graphs = zip(repair.fixed, repair.checked, repair.coverages, repair.refixes, strict=True)
    evidence = [gather(fixed, written, coverage, job.run, refix) for fixed, written, coverage, refix in graphs]
    is_refused = any(each.is_refused for each in evidence)
    if is_refused:
        insisting = job._replace(policy=job.policy.insisting_on(REFUSED))
        blamed = set[int]().union(*(each.blamed for each in evidence))
        # The closing command would be refused in the same way.
        trials = [each.before for each in evidence]
        report = report_trials(insisting, repair.source, trials, (), blamed)._replace(remedy=None)
    else:
        trials = trials_of(job, job.run, repair.checked) if job.run.compare else [each.after for each in evidence]
        report = report_trials(job, repair.format, trials, repair.fixed)
    return with_comparisons(report, [comparison for each in evidence for comparison in each.comparisons]), is_refused


class _Writing(NamedTuple):
    """How a repair is to be written."""

    format: Format
    store: IO[bytes]
    """Takes the new bytes."""
    is_new_file: bool = False
    must_pass: bool = False


class _Repair(NamedTuple):
    source: Format
    coverages: Sequence[Coverage]
    refixes: Sequence[Refix]
    """For each graph, its samples and a way to fix it again. The evidence needs them."""
    fixed: list[Fixed]
    format: Format
    edited: Edited | None
    """The new file; None where it would be the same as the old."""
    checked: list[Checked]
    """The graphs of the new file, as they were read back."""
    withheld: Withheld | None = None
    """Set where nothing is to be written. `checked` then has the fixed graphs, located in the old file."""
    misfit_rules: Collection[str] = ()
    """The rules of the format that they break."""


def _repair(job: Job, content: Content, document: Document, writing: _Writing, unsafe: bool) -> _Repair:
    """Fixes every graph of a file, writes the result, and reads it back."""
    format = writing.format
    if format is not document.format and document.format.unpack:
        document = document._replace(graphs=document.format.unpack(document.graphs))
    originals, limits = check_document(document, job, will_write=True), FormatLimits(document, format)

    def refix(checked: Checked, pins: dict[Value, Shape], withhold: Withhold | None) -> Fixed:
        return fix(
            checked, unsafe=unsafe, admits=job.policy.filter, pins=pins, limits=limits.findings, withhold=withhold
        )

    refixes = [partial(refix, *each) for each in zip(originals, pins_of(originals, job), strict=True)]
    coverages: Sequence[Coverage] = ()
    withholds: Iterable[Withhold | None] = [None] * len(originals)
    if job.run:
        from .checks.execution import coverages_of
        from .fixes.evidence import withholding

        coverages = coverages_of(as_targeted(originals, job) if job.input_shapes else originals, job.run)
        withholds = map(withholding, originals, coverages)
    fixed = [each(withhold) for each, withhold in zip(refixes, withholds, strict=True)]
    repair = partial(_Repair, document.format, coverages, refixes, fixed)
    # A new .tosa is never a copy: the writer puts its operators in order, and shortens the paths in it.
    is_rewritten = document.is_cut or (writing.is_new_file and format.write and not format.edit)
    if format is document.format and not is_rewritten and not any(each.fixes for each in fixed):
        return repair(format, None, as_targeted(originals, job))
    misfits = [limits.findings(each.checked._replace(revision=each.revision)) for each in fixed]
    errors = _lasting_errors(job, fixed) if writing.must_pass else set()
    if not errors and not any(misfits):
        return repair(format, *write(content, limits, fixed, writing.store))
    # Where an operator already has an error, such as type/f64, the format's finding would only repeat it.
    misfits = [[finding for finding in found if finding.subject not in errors] for found in misfits]
    edited, checked = unwritten(content, fixed)
    checked = [each._replace(findings=each.findings + more) for each, more in zip(checked, misfits, strict=True)]
    rules = {finding.violation.rule.id for found in misfits for finding in found}
    return repair(document.format, edited, checked, "errors" if errors else "format", rules)


def _lasting_errors(job: Job, fixed: Sequence[Fixed]) -> set[Subject]:
    """Returns the subjects of the errors that count, and that a new file would have too."""
    findings = (found for each in job.policy.judge([each.checked for each in fixed]) for found in each.findings)
    rules = ((found.violation.rule, found.subject) for found in findings)
    return {subject for rule, subject in rules if rule.severity == "error" and rule.id not in MENDED_BY_WRITING}

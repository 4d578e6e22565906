"""Takes one input from bytes to a report: reads it, checks each graph in it, and on request fixes and writes it."""

from __future__ import annotations

import io
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import pairwise
from typing import IO, TYPE_CHECKING, NamedTuple

from . import formats
from .analysis.input_shapes import InputShape, match_input_shapes, parse_input_shape
from .analysis.versions import is_outdated, older_version, version_of
from .checks.checker import check
from .checks.declared_target import own_profile
from .checks.run_options import Inputs, RunOptions
from .checks.version_skew import with_outdated_warning
from .diagnostics.findings import Advise, Checked
from .diagnostics.policy import Policy
from .diagnostics.report import Output, file_report, unreadable
from .errors import UnreadableError, UnwritableError, UsageError
from .format_limits import FAMILY, MENDED_BY_WRITING, FormatLimits
from .formats.interface import Document, Edited, Format
from .formats.io.content import Content
from .formats.io.save import is_same_file, replacing
from .graph.cutting import Cut, cut, cut_alike
from .graph.model import Graph, Subject, Value
from .graph.types import Shape
from .least_target import requirements_of
from .remedies import best_remedy
from .results import Comparison, FileReport, Requirements, Withheld
from .rulebook.profiles import TargetResolver
from .rulebook.target import Target

if TYPE_CHECKING:
    from .checks.execution import Trial
    from .checks.samples import Coverage
    from .fixes.driver import Fixed, Withhold
    from .fixes.effects import Refix
    from .interpreter import Array

Destination = str | Callable[[Iterable[bytes]], None]
"""Where a fixed graph goes: a path, or something that takes the bytes."""
_NEW_BYTES_IN_MEMORY = 1 << 23
NOT_IN_PLACE = (
    "`entry` and `outputs` leave a part of this file out, so it is not replaced; give --fix-output a new path"
)


class Job(NamedTuple):
    """One input, with the options that apply to it."""

    name: str
    source: str | bytes
    """A path, or a file's bytes."""
    resolver: TargetResolver
    policy: Policy = Policy()
    input_shapes: Sequence[InputShape] = ()
    run: RunOptions | None = None
    summary: bool = False
    cut: Cut = Cut()
    brief: bool = False
    """Whether only the first few places of each cause are wanted, so that the diagnostics need no locations."""
    retries: int = 2
    """How often the check may be repeated with the flags that it suggests: once for sizes, and once for extensions."""

    def with_flags(self, flags: Sequence[str]) -> Job:
        """Returns the job with the flags of a remedy added."""
        shapes, profiles, extensions = (
            [value for flag, value in pairwise(flags) if flag == wanted]
            for wanted in ("--input-shape", "--profile", "--extension")
        )
        given = self.resolver.options
        given = given._replace(profiles=(*given.profiles, *profiles), extensions=(*given.extensions, *extensions))
        resolver = self.resolver.with_options(given) if profiles or extensions else self.resolver
        return self._replace(resolver=resolver, input_shapes=(*self.input_shapes, *map(parse_input_shape, shapes)))


def verify(job: Job) -> FileReport:
    """Checks an input. One that cannot be read gives a report that says why."""
    try:
        return check_file(job)
    except UnreadableError as error:
        return unreadable(job.name, error)


def check_file(job: Job) -> FileReport:
    """Checks an input. Raises UnreadableError."""
    with open_content(job.source) as content:
        document = _read(content, job.cut)
        return _run_and_report(job, document.format, _as_targeted(_check(document, job), job))


def requirements(job: Job) -> Requirements:
    """Finds the least target that accepts an input. Raises UnreadableError."""
    with open_content(job.source) as content:
        document = _read(content, job.cut)
        if job.input_shapes:
            graphs = [checked.graph for checked in _as_targeted(_check(document, job), job)]
            document = document._replace(graphs=graphs)
        return requirements_of(job.name, document.tosa_graphs(), job.resolver)


def outputs(job: Job, inputs: Inputs, member: str | None = None) -> list[Array]:
    """Runs an input's only graph, or the member of that name, without checking it. Raises TosaVerifyError."""
    from .checks.execution import outputs_of

    with open_content(job.source) as content:
        graphs = _read(content, job.cut).tosa_graphs()
        chosen = [graph for graph in graphs if member in (None, graph.member)]
        if len(chosen) != 1:
            names = ", ".join(graph.member for graph in graphs if graph.member) or "none"
            raise UsageError(f"`member` must name one graph of the file; its members are {names}")
        return outputs_of(chosen[0], _target(chosen[0], job.resolver), inputs)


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
            output, suffix = None if is_in_place else destination, os.path.splitext(destination)[1][1:].lower()
            emit = emit or (suffix if suffix in formats.WRITABLE and output else None)
            # Beside the file there is room for its constants, which the system's scratch folder may keep in memory.
            folder = os.path.dirname(os.path.realpath(destination)) if os.path.isfile(destination) else None
            destination = stack.enter_context(replacing(destination))
        content = stack.enter_context(open_content(job.source))
        document = _read(content, job.cut)
        if is_in_place and document.is_cut:
            raise UnwritableError(NOT_IN_PLACE)
        format, is_new_file = formats.named(emit) if emit else document.format, bool(emit or output or document.is_cut)
        must_pass = format.name == "tosa" and is_new_file and not despite_errors
        store = stack.enter_context(_scratch_file(folder))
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
    with open_content(job.source) as content, _scratch_file(None) as store:
        document = _read(content, job.cut)
        repair = _repair(job, content, document, _Writing(document.format, store), unsafe)
        evidence: list[Comparison] = []
        if job.run and repair.edited:
            report, is_refused = _judge(job, repair)
            if is_refused:
                return report
            evidence = [each for each in report.comparisons if each.kind == "fixes"]
        originals = _as_targeted([each.original for each in repair.fixed], job)
        report = _with_comparisons(_run_and_report(job, repair.format, originals, repair.fixed), evidence)
        return report._replace(diff=repair.edited.diff(job.name) if repair.edited else "")


@contextmanager
def open_content(source: str | bytes) -> Iterator[Content]:
    """Opens a path, or a file's bytes, for reading in pieces."""
    if isinstance(source, bytes):
        yield Content(io.BytesIO(source))
        return
    try:
        with open(source, "rb", buffering=0) as file:
            if not os.path.isfile(source):
                # A pipe can be read only once, and the readers go back for constants.
                yield Content(io.BytesIO(file.read()))
                return
            before = os.fstat(file.fileno())
            yield Content(file)
            after = os.fstat(file.fileno())
            if (before.st_size, before.st_mtime_ns) != (after.st_size, after.st_mtime_ns):
                raise UnreadableError("the file changed while it was being read, and was left alone")
    except OSError as error:
        raise UnreadableError(error.strerror or str(error)) from None


def _read(content: Content, wanted: Cut) -> Document:
    document = formats.read(content)
    return document._replace(graphs=cut(document.graphs, wanted))


def _check(document: Document, job: Job, *, will_write: bool = False) -> list[Checked]:
    targets = ((graph, _target(graph, job.resolver)) for graph in document.graphs)
    is_asked = will_write or job.summary
    return [check(graph, target, reads_weights=is_asked or bool(target.budgets)) for graph, target in targets]


def _as_targeted(checked: list[Checked], job: Job) -> list[Checked]:
    """Checks each graph again as it would be in the target's version, at the input shapes that the user gives."""
    graphs = []
    for each, pins in zip(checked, _pins(checked, job), strict=True):
        if pins or older_version(each.graph, each.target.spec.version):
            from .fixes.driver import as_targeted

            each = as_targeted(each, pins)
        graphs.append(each)
    return graphs


def _pins(checked: Sequence[Checked], job: Job) -> list[dict[Value, Shape]]:
    try:
        return match_input_shapes([each.graph for each in checked], job.input_shapes)
    except UsageError as error:
        raise UnreadableError(str(error)) from None


def _target(graph: Graph, resolver: TargetResolver) -> Target:
    try:
        if profile := own_profile(graph, resolver):
            resolver = resolver.with_default_profile(profile)
        return resolver.target(version_of(graph, resolver))
    except UsageError as error:
        raise UnreadableError(str(error)) from None


def _report(
    job: Job, format: Format, checked: Sequence[Checked], fixed: Sequence[Fixed] = (), blamed: Collection[int] = ()
) -> FileReport:
    def advise(graph: Checked) -> Advise:
        from .advice.advisor import Advisor
        from .fixes.offers import offers

        # The findings of another format's limits would look mended, since the plans are judged by this format's.
        own = unmeasured[graph.graph]
        fixable = (each for each in own.findings if not (each.is_from_run or each.violation.rule.is_built_in(FAMILY)))
        own = own._replace(findings=list(fixable))
        fixes = offers(own, limits.in_file(graph, checked), job.policy.filter)
        errors = (each for each in own.errors if job.policy.admits(each.violation.rule.id))
        offer = Advisor(graph, job.resolver, fixes, errors).offer
        if job.run is None:
            return offer
        from .fixes.evidence import without_refused_fixes

        return without_refused_fixes(graph, offer, blamed)

    checked = [_with_outdated_warning(each, job.resolver) for each in checked]
    document = Document(format, [each.graph for each in checked])
    limits = FormatLimits.of_fixes(document)
    output = Output(limits.format.name, bool(format.write) and not document.is_cut, limits.is_unpacked)
    # No fix is planned for a finding on the whole graph.
    unmeasured, measured = {each.graph: each for each in checked}, []
    if job.summary or checked[-1].target.graph_checks:
        from .checks.whole_graph import measure, with_graph_findings

        measured = list(map(measure, checked))
        checked = with_graph_findings(checked, measured)
    report = file_report(job.name, checked, job.policy, advise, output, brief=job.brief)
    if job.summary:
        from .diagnostics.summary import with_summaries

        report = with_summaries(report, measured)
    if report.remedy:
        # What a run finds, or what was fixed already, is not known for other options.
        can_retry = job.retries and job.run is None and not any(each.fixes for each in fixed)
        retry = partial(_retried, job, format, checked) if can_retry else None
        report = report._replace(remedy=best_remedy(report, checked, job.policy, retry))
    return report._replace(
        fixes=tuple(fix for each in fixed for fix in each.fixes),
        fix_notes=tuple(note for each in fixed for note in each.notes),
    )


def _retried(job: Job, format: Format, checked: Sequence[Checked], flags: Sequence[str]) -> FileReport:
    """Reports on the same graphs with more flags."""
    job = job.with_flags(flags)._replace(summary=False, brief=True, retries=job.retries - 1)
    document = Document(format, [each.revision.original if each.revision else each.graph for each in checked])
    return _report(job, format, _as_targeted(_check(document, job), job))


def _with_outdated_warning(checked: Checked, resolver: TargetResolver) -> Checked:
    if not is_outdated(checked.target.spec.version):
        return checked
    return with_outdated_warning(checked, resolver)


def _run_and_report(job: Job, format: Format, checked: Sequence[Checked], fixed: Sequence[Fixed] = ()) -> FileReport:
    """Reports on graphs, after running them if the job has inputs or a file to compare them with."""
    if job.run is None:
        return _report(job, format, checked, fixed)
    return _report_trials(job, format, _trials(job, job.run, checked), fixed)


def _trials(job: Job, options: RunOptions, checked: Sequence[Checked]) -> list[Trial]:
    from .checks.execution import run_all
    from .comparing import compare_files

    if options.compare is None:
        return list(run_all(checked, options))
    name = options.compare if isinstance(options.compare, str) else "the reference"
    with ExitStack() as stack:
        try:
            reference = formats.read(stack.enter_context(open_content(options.compare)))
            others = _check(reference._replace(graphs=cut_alike(reference.graphs, job.cut)), job)
        except UnreadableError as error:
            raise UnreadableError(
                f"cannot compare with {name}{f':{error.line}' if error.line else ''}: {error}"
            ) from None
        return compare_files(checked, others, name, options, job.resolver)


def _report_trials(
    job: Job, format: Format, trials: Sequence[Trial], fixed: Sequence[Fixed], blamed: Collection[int] = ()
) -> FileReport:
    report = _report(job, format, [trial.checked for trial in trials], fixed, blamed)
    comparisons = [each for trial in trials for each in trial.comparisons]
    if any(trial.has_run for trial in trials):
        report = report._replace(
            compared_outputs=sum(len(each.outputs) for each in comparisons if each.kind == "arrays")
        )
    return _with_comparisons(report._replace(has_random_inputs=not (job.run and job.run.inputs)), comparisons)


def _with_comparisons(report: FileReport, comparisons: Sequence[Comparison]) -> FileReport:
    changes = tuple(output for each in comparisons if each.kind == "fixes" for output in each.outputs)
    return report._replace(comparisons=(*report.comparisons, *comparisons), output_changes=changes)


def _judge(job: Job, repair: _Repair) -> tuple[FileReport, bool]:
    """Reports on a repair, and says whether a run refuses it. The report is then on the file as it is."""
    if repair.misfit_rules:
        job = job._replace(policy=job.policy.insisting_on(*repair.misfit_rules))
    if job.run is None or repair.edited is None:
        return _run_and_report(job, repair.format, repair.checked, repair.fixed), False
    from .fixes.evidence import REFUSED, gather

    graphs = zip(repair.fixed, repair.checked, repair.coverages, repair.refixes, strict=True)
    evidence = [gather(fixed, written, coverage, job.run, refix) for fixed, written, coverage, refix in graphs]
    is_refused = any(each.is_refused for each in evidence)
    if is_refused:
        insisting = job._replace(policy=job.policy.insisting_on(REFUSED))
        blamed = set[int]().union(*(each.blamed for each in evidence))
        # The closing command would be refused in the same way.
        trials = [each.before for each in evidence]
        report = _report_trials(insisting, repair.source, trials, (), blamed)._replace(remedy=None)
    else:
        trials = _trials(job, job.run, repair.checked) if job.run.compare else [each.after for each in evidence]
        report = _report_trials(job, repair.format, trials, repair.fixed)
    return _with_comparisons(report, [comparison for each in evidence for comparison in each.comparisons]), is_refused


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


@contextmanager
def _scratch_file(folder: str | None) -> Iterator[IO[bytes]]:
    """Gives a nameless file for new bytes, which stays in memory while it is small."""
    import tempfile

    with tempfile.SpooledTemporaryFile(_NEW_BYTES_IN_MEMORY, dir=folder) as store:
        yield store


def _repair(job: Job, content: Content, document: Document, writing: _Writing, unsafe: bool) -> _Repair:
    """Fixes every graph of a file, writes the result, and reads it back."""
    from .fixes.driver import fix
    from .writing import unwritten, write

    format = writing.format
    if format is not document.format and document.format.unpack:
        document = document._replace(graphs=document.format.unpack(document.graphs))
    originals, limits = _check(document, job, will_write=True), FormatLimits(document, format)

    def refix(checked: Checked, pins: dict[Value, Shape], withhold: Withhold | None) -> Fixed:
        return fix(
            checked, unsafe=unsafe, admits=job.policy.filter, pins=pins, limits=limits.findings, withhold=withhold
        )

    refixes = [partial(refix, *each) for each in zip(originals, _pins(originals, job), strict=True)]
    coverages: Sequence[Coverage] = ()
    withholds: Iterable[Withhold | None] = [None] * len(originals)
    if job.run:
        from .checks.execution import coverages_of
        from .fixes.evidence import withholding

        coverages = coverages_of(_as_targeted(originals, job) if job.input_shapes else originals, job.run)
        withholds = map(withholding, originals, coverages)
    fixed = [each(withhold) for each, withhold in zip(refixes, withholds, strict=True)]
    repair = partial(_Repair, document.format, coverages, refixes, fixed)
    # A new .tosa is never a copy: the writer puts its operators in order, and shortens the paths in it.
    is_rewritten = document.is_cut or (writing.is_new_file and format.write and not format.edit)
    if format is document.format and not is_rewritten and not any(each.fixes for each in fixed):
        return repair(format, None, _as_targeted(originals, job))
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

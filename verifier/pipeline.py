"""Takes one input from bytes to a report: reads it, checks each graph in it, and on request runs it."""

from __future__ import annotations

import io
import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from . import formats
from .analysis.input_shapes import InputShape, match_input_shapes, parse_input_shape
from .analysis.versions import is_outdated, older_version, version_of
from .checks.checker import check
from .checks.declared_target import own_profile
from .checks.run_options import Inputs, RunOptions
from .checks.version_skew import with_outdated_warning
from .diagnostics.findings import Checked
from .diagnostics.policy import Policy
from .diagnostics.report import file_report, unreadable
from .errors import UnreadableError, UsageError
from .formats.interface import Document, Format
from .formats.io.content import Content
from .graph.cutting import Cut, cut, cut_alike
from .graph.model import Graph, Value
from .graph.types import Shape
from .results import FileReport
from .results.comparisons import Comparison
from .rulebook.profiles import TargetResolver
from .rulebook.target import Target

if TYPE_CHECKING:
    from .checks.execution import Trial
    from .fixes.driver import Fixed
    from .interpreter import Array
    from .results.least_targets import Requirements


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
        document = read_document(content, job.cut)
        return run_and_report(job, document.format, as_targeted(check_document(document, job), job))


def requirements(job: Job) -> Requirements:
    """Finds the least target that accepts an input. Raises UnreadableError."""
    from .least_target import requirements_of

    with open_content(job.source) as content:
        document = read_document(content, job.cut)
        if job.input_shapes:
            graphs = [checked.graph for checked in as_targeted(check_document(document, job), job)]
            document = document._replace(graphs=graphs)
        return requirements_of(job.name, document.tosa_graphs(), job.resolver)


def outputs(job: Job, inputs: Inputs, member: str | None = None) -> list[Array]:
    """Runs an input's only graph, or the member of that name, without checking it. Raises TosaVerifyError."""
    from .checks.execution import outputs_of

    with open_content(job.source) as content:
        graphs = read_document(content, job.cut).tosa_graphs()
        chosen = [graph for graph in graphs if member in (None, graph.member)]
        if len(chosen) != 1:
            names = ", ".join(graph.member for graph in graphs if graph.member) or "none"
            raise UsageError(f"`member` must name one graph of the file; its members are {names}")
        return outputs_of(chosen[0], _target(chosen[0], job.resolver), inputs)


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


def read_document(content: Content, wanted: Cut) -> Document:
    document = formats.read(content)
    return document._replace(graphs=cut(document.graphs, wanted))


def check_document(document: Document, job: Job, *, will_write: bool = False) -> list[Checked]:
    targets = ((graph, _target(graph, job.resolver)) for graph in document.graphs)
    is_asked = will_write or job.summary
    return [check(graph, target, reads_weights=is_asked or bool(target.budgets)) for graph, target in targets]


def as_targeted(checked: list[Checked], job: Job) -> list[Checked]:
    """Checks each graph again as it would be in the target's version, at the input shapes that the user gives."""
    graphs = []
    for each, pins in zip(checked, pins_of(checked, job), strict=True):
        if pins or older_version(each.graph, each.target.spec.version):
            from .fixes import driver

            each = driver.as_targeted(each, pins)
        graphs.append(each)
    return graphs


def pins_of(checked: Sequence[Checked], job: Job) -> list[dict[Value, Shape]]:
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
    checked = [_with_outdated_warning(each, job.resolver) for each in checked]
    # No fix is planned for a finding on the whole graph.
    unmeasured, measured = checked, []
    if job.summary or checked[-1].target.graph_checks:
        from .checks.whole_graph import measure, with_graph_findings

        measured = list(map(measure, checked))
        checked = with_graph_findings(checked, measured)
    judgements = job.policy.judge(checked)
    if any(each.findings for each in judgements):
        from .advising import FileAdvisor

        advisor = FileAdvisor(format, unmeasured, job.resolver, job.policy, blamed if job.run else None)
        report = file_report(job.name, checked, judgements, partial(advisor.diagnose, brief=job.brief), advisor.output)
    else:
        report = file_report(job.name, checked, judgements)
    if job.summary:
        from .diagnostics.summary import with_summaries

        report = with_summaries(report, measured)
    if report.remedy:
        from .remedies import best_remedy

        # What a run finds, or what was fixed already, is not known for other options.
        can_retry = job.retries and job.run is None and not any(each.fixes for each in fixed)
        retry = partial(_retried, job, format, checked) if can_retry else None
        remedy = best_remedy(report, checked, job.policy, retry)
        # The command is for the file as it was, whose inputs a fix may only now have made tensors.
        is_usable = remedy and (not fixed or _takes_shapes(job.with_flags(remedy.flags), fixed))
        report = report._replace(remedy=remedy if is_usable else None)
    return report._replace(
        fixes=tuple(fix for each in fixed for fix in each.fixes),
        fix_notes=tuple(note for each in fixed for note in each.notes),
        is_converted=(fixed[0].original if fixed else checked[0]).graph.is_converted,
    )


def _takes_shapes(job: Job, fixed: Sequence[Fixed]) -> bool:
    try:
        match_input_shapes([each.original.graph for each in fixed], job.input_shapes)
    except UsageError:
        return False
    return True


def _retried(job: Job, format: Format, checked: Sequence[Checked], flags: Sequence[str]) -> FileReport:
    """Reports on the same graphs with more flags."""
    job = job.with_flags(flags)._replace(summary=False, brief=True, retries=job.retries - 1)
    document = Document(format, [each.revision.original if each.revision else each.graph for each in checked])
    return _report(job, format, as_targeted(check_document(document, job), job))


def _with_outdated_warning(checked: Checked, resolver: TargetResolver) -> Checked:
    if not is_outdated(checked.target.spec.version):
        return checked
    return with_outdated_warning(checked, resolver)


def run_and_report(job: Job, format: Format, checked: Sequence[Checked], fixed: Sequence[Fixed] = ()) -> FileReport:
    """Reports on graphs, after running them if the job has inputs or a file to compare them with."""
    if job.run is None:
        return _report(job, format, checked, fixed)
    return report_trials(job, format, trials_of(job, job.run, checked), fixed)


def trials_of(job: Job, options: RunOptions, checked: Sequence[Checked]) -> list[Trial]:
    from .checks.execution import run_all
    from .comparing import compare_files

    if options.compare is None:
        return list(run_all(checked, options))
    name = options.compare if isinstance(options.compare, str) else "the reference"
    with ExitStack() as stack:
        try:
            reference = formats.read(stack.enter_context(open_content(options.compare)))
            others = check_document(reference._replace(graphs=cut_alike(reference.graphs, job.cut)), job)
        except UnreadableError as error:
            raise UnreadableError(
                f"cannot compare with {name}{f':{error.line}' if error.line else ''}: {error}"
            ) from None
        return compare_files(checked, others, name, options, job.resolver)


def report_trials(
    job: Job, format: Format, trials: Sequence[Trial], fixed: Sequence[Fixed], blamed: Collection[int] = ()
) -> FileReport:
    report = _report(job, format, [trial.checked for trial in trials], fixed, blamed)
    comparisons = [each for trial in trials for each in trial.comparisons]
    if any(trial.has_run for trial in trials):
        report = report._replace(
            compared_outputs=sum(len(each.outputs) for each in comparisons if each.kind == "arrays")
        )
    return with_comparisons(report._replace(has_random_inputs=not (job.run and job.run.inputs)), comparisons)


def with_comparisons(report: FileReport, comparisons: Sequence[Comparison]) -> FileReport:
    changes = tuple(output for each in comparisons if each.kind == "fixes" for output in each.outputs)
    return report._replace(comparisons=(*report.comparisons, *comparisons), output_changes=changes)

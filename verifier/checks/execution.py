"""Runs graphs on the user's arrays or on random ones, and reports what only a run can show."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from ..analysis.versions import target_as_written
from ..diagnostics.findings import Checked, Finding, finding, violation
from ..errors import UnreadableError
from ..graph.model import Graph, Operator
from ..interpreter import Array, BrokenRequirement, Observer, Run, RunError, run_graph
from ..interpreter.comparison import OutputArray, Tolerance, compare, lacks_scale
from ..interpreter.non_finite import NonFinite
from ..interpreter.tensors import as_numbers
from ..interpreter.tracing import Trace
from ..results.comparisons import Comparison, OutputChange
from ..rulebook.target import Target
from .array_files import in_numpy, load_arrays
from .random_inputs import random_coverage
from .requirements import as_findings
from .run_options import Inputs, RunOptions
from .samples import Coverage, Sample, array_prefixes, as_output, assign_samples, on_sample, output_name, sample_for

SKIPPED = "run/skipped"


class SampleRun(NamedTuple):
    """The result of running one sample."""

    sample: Sample
    outputs: Sequence[OutputArray]
    broken_requirements: Sequence[BrokenRequirement]
    trace: Trace
    error: RunError | None = None


class Trial(NamedTuple):
    """One graph after all its runs."""

    checked: Checked
    """The graph, with the runs' findings added."""
    comparisons: Sequence[Comparison] = ()
    has_run: bool = False
    """Whether any run reached its end."""


def coverages_of(graphs: Sequence[Checked], options: RunOptions) -> list[Coverage]:
    """Returns the samples of each graph of a file. Raises UnreadableError if there is none, and UsageError."""
    if not any(checked.graph.functions for checked in graphs):
        raise UnreadableError("the file holds no TOSA to run; a partition that Vela has compiled keeps none")
    if options.inputs:
        return assign_samples([checked.graph for checked in graphs], options.inputs)
    coverages = list(map(random_coverage, graphs))
    if not any(coverage.samples for coverage in coverages):
        reasons = (reason for coverage in coverages for reason in coverage.skipped.values())
        raise UnreadableError(next(reasons, "the file has no public function to run"))
    return coverages


def run_all(graphs: Sequence[Checked], options: RunOptions) -> Iterator[Trial]:
    """Runs the graphs of a file on their samples. Raises UnreadableError if there is none, and UsageError."""
    for checked, coverage in zip(graphs, coverages_of(graphs, options), strict=True):
        runner = Runner(checked, options, "running the graph")
        for sample in coverage.samples:
            runner.run(sample)
        yield runner.trial(coverage)


def outputs_of(graph: Graph, target: Target, inputs: Inputs) -> list[Array]:
    """Runs a graph's entry function, and returns its outputs. Raises RunError and UsageError."""
    entry, count = graph.entry(), len(graph.public_functions())
    if entry is None or (count > 1 and entry.name != "main"):
        raise RunError(f"a run needs a function called main, or just one public function, and there are {count}")
    sample = sample_for(entry, load_arrays(inputs) if isinstance(inputs, str) else in_numpy(inputs))
    return run_graph(graph, target_as_written(graph, target), sample.inputs).outputs


class Runner:
    """Runs one graph on one sample after another, and gathers the findings and the figures."""

    def __init__(self, checked: Checked, options: RunOptions, phase: str, *, sketches: bool = False) -> None:
        """`phase` is shown beside the progress. With `sketches`, each run can be compared with another by layer."""
        self.checked, self._options, self._phase, self._sketches = checked, options, phase, sketches
        self.findings: list[Finding] = []
        # For each function, how each sample's outputs compared with its expected ones.
        self._changes: dict[str, list[list[OutputChange]]] = {}
        self._has_run = False

    def run(self, sample: Sample) -> SampleRun:
        function, graph = sample.function, self.checked.graph
        if function is graph.entry():
            graph.sample_shapes = [array.shape for array in sample.inputs]
        trace = Trace(function.inputs, sample.inputs, has_sketches=self._sketches)
        non_finite = NonFinite(self.checked.target, sample.inputs)
        try:
            arrays, broken = self._observed_run(sample, (trace.observe, non_finite.observe))
        except RunError as error:
            self._note(as_findings(error.broken_requirements, self.checked.target), sample)
            self.findings.append(
                finding("run/stopped", error.operator or function, reason=f"{error}{on_sample(sample)}")
            )
            return SampleRun(sample, (), error.broken_requirements, trace, error)
        outputs = [
            as_output(array, function, index)._replace(rounding=trace.by_value[function.outputs[index]].rounding)
            for index, array in enumerate(arrays)
        ]
        self._has_run = True
        self._note([*as_findings(broken, self.checked.target), *self._judge(sample, outputs, non_finite)], sample)
        return SampleRun(sample, outputs, broken, trace)

    def _observed_run(self, sample: Sample, observers: Sequence[Observer]) -> Run:
        """Runs one sample, under the version of TOSA that the graph is written in."""
        graph, progress = self.checked.graph, self._options.progress
        total, done = len(self.checked.use_def.operators), set()

        def observe(operator: Operator, operands: Sequence[Array], results: Sequence[Array]) -> None:
            for observer in observers:
                observer(operator, operands, results)
            if progress:
                done.add(operator)
                progress(self._phase, min(len(done), total - 1), total)

        try:
            target = target_as_written(graph, self.checked.target)
            return run_graph(graph, target, sample.inputs, observe, function=sample.function)
        finally:
            if progress:
                progress(self._phase, total, total)

    def _note(self, findings: Iterable[Finding], sample: Sample) -> None:
        """Keeps findings. Those on random inputs are warnings, since the model may never meet such numbers."""
        for each in findings:
            found = each.violation._replace(message=each.violation.message + on_sample(sample))
            rule = found.rule._replace(severity="warning") if sample.is_random else found.rule
            self.findings.append(each.restated(found._replace(rule=rule)))

    def _judge(self, sample: Sample, outputs: Sequence[OutputArray], non_finite: NonFinite) -> Iterator[Finding]:
        function, edges, changes = sample.function, self.checked.graph.edges, []
        for index, (value, found) in enumerate(zip(function.outputs, outputs, strict=True)):
            name, expected = output_name(function, index), sample.expected.get(index)
            if expected:
                # A format with no scales takes them from the graph that the arrays were given for.
                found = found._replace(quantization=found.quantization or expected.quantization)
                change = compare(found, expected, Tolerance(self._options.rtol, self._options.atol))
                if change.excess and lacks_scale(found, expected):
                    what = f"{name} holds integers and its array fractions"
                    yield Finding(violation("run/no-scale", {"what": what}), value, function)
                    continue
                changes.append(self.named(change, sample, index))
                if change.excess:
                    details = {"output": name, "difference": change.excess}
                    yield Finding(violation("run/output-differs", details), value, function)
            start = non_finite.by_value.get(value)
            if start and not (expected and _are_finite_alike(found.array, expected.array)):
                yield finding("run/not-finite", start.operator, output=name, **start.details)
        if changes:
            self._changes.setdefault(function.name, []).append(changes)
        for index, giver in enumerate(edges.outputs if edges and sample.is_of_program else ()):
            if isinstance(giver, str):
                yield finding("run/stops-at-cpu", function, index=index, giver=giver)

    def named(self, change: OutputChange, sample: Sample, index: int) -> OutputChange:
        """Says which output a change is of."""
        function, graph = sample.function, self.checked.graph
        name = output_name(function, index) + ("" if function is graph.entry() else f" of {function.name}")
        return change._replace(index=index, output=name, member=graph.member)

    def trial(self, coverage: Coverage, comparisons: Sequence[Comparison] = ()) -> Trial:
        """Returns all that the runs have shown, with the comparisons that were made of them."""
        with_arrays = [
            Comparison("arrays", self.checked.graph.member, name, len(samples), worst_of(c for s in samples for c in s))
            for name, samples in self._changes.items()
        ]
        checked = with_findings(with_skipped(self.checked, coverage), self.findings)
        return Trial(checked, [*with_arrays, *comparisons], self._has_run)


def worst_of(changes: Iterable[OutputChange]) -> tuple[OutputChange, ...]:
    """Merges the figures of several samples, and returns those of each output."""
    by_index: dict[int, list[OutputChange]] = {}
    for change in changes:
        by_index.setdefault(change.index, []).append(change)
    return tuple(map(_merged, by_index.values()))


def _merged(changes: Sequence[OutputChange]) -> OutputChange:
    agreements = [each.top_class_agreement for each in changes if each.top_class_agreement is not None]
    atols, excess = [each.passing_atol for each in changes], next(filter(None, (c.excess for c in changes)), None)
    return max(changes, key=lambda each: each.largest_absolute_change)._replace(
        largest_relative_change=max(each.largest_relative_change for each in changes),
        is_within_tolerance=excess is None,
        excess=excess,
        signal_to_noise=min(each.signal_to_noise for each in changes),
        cosine=min(each.cosine for each in changes),
        top_class_agreement=fmean(agreements) if agreements else None,
        passing_atol=None if None in atols else max(each or 0 for each in atols),
    )


def with_skipped(checked: Checked, coverage: Coverage) -> Checked:
    """Adds a finding for each public function that has no sample."""
    skipped = [
        finding(SKIPPED, function, function=function.name, reason=coverage.skipped[function.name], prefix=prefix)
        for function, prefix in array_prefixes(checked.graph).items()
        if function.name in coverage.skipped
    ]
    return with_findings(checked, skipped)


def with_findings(checked: Checked, findings: Sequence[Finding]) -> Checked:
    """Adds the findings of runs, except where the graph has one of the same rule in the same place."""
    merged, known = list(checked.findings), {found.key for found in checked.findings}
    for found in findings:
        if found.key not in known:
            known.add(found.key)
            merged.append(Finding(found.violation, found.subject, found.outputs_of, is_from_run=True))
    return checked._replace(findings=merged)


def _are_finite_alike(a: Array, b: Array) -> bool:
    return np.array_equal(np.isfinite(as_numbers(a)), np.isfinite(as_numbers(b)))

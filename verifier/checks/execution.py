"""Runs graphs on the user's arrays, and reports what only a run can show."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..analysis.versions import target_as_written
from ..diagnostics.findings import Checked, Finding, finding, violation
from ..graph.model import Block, Graph, Operator
from ..interpreter import Array, BrokenRequirement, Observer, RunError, run_graph
from ..interpreter.comparison import Tolerance, compare
from ..interpreter.execution import STATEFUL
from ..interpreter.origins import FaultStart, Origins
from ..interpreter.tensors import as_numbers, is_integer
from ..rulebook.target import Target
from .requirements import as_findings
from .run_options import Inputs, Progress, RunOptions
from .samples import Coverage, Sample, array_prefixes, assign_samples, loaded, output_name, sample_for

SKIPPED = "run/skipped"


class SampleRun(NamedTuple):
    """The result of running one sample."""

    sample: Sample
    outputs: Sequence[Array]
    broken_requirements: Sequence[BrokenRequirement]
    error: RunError | None = None


class Trial(NamedTuple):
    """One graph after all its runs."""

    checked: Checked
    """The graph, with the runs' findings added."""
    runs: list[SampleRun]


def run_all(graphs: Sequence[Checked], options: RunOptions) -> list[Trial]:
    """Runs the graphs of a file on the user's arrays. Raises UnreadableError if those fit nothing, and UsageError."""
    coverages = assign_samples([checked.graph for checked in graphs], options.inputs)
    return [run_trial(checked, coverage, options) for checked, coverage in zip(graphs, coverages, strict=True)]


def compared_outputs(trials: Sequence[Trial]) -> int | None:
    """Counts the outputs that had an array to be compared with. Returns None if no run reached its end."""
    counts = [len(run.sample.expected) for trial in trials for run in trial.runs if not run.error]
    return sum(counts) if counts else None


def outputs_of(graph: Graph, target: Target, inputs: Inputs) -> list[Array]:
    """Runs a graph's entry function, and returns its outputs. Raises RunError and UsageError."""
    entry, count = graph.entry(), len(graph.public_functions())
    if entry is None or (count > 1 and entry.name != "main"):
        raise RunError(f"a run needs a function called main, or just one public function, and there are {count}")
    return run_graph(graph, target_as_written(graph, target), sample_for(entry, loaded(inputs)).inputs).outputs


def run_trial(checked: Checked, coverage: Coverage, options: RunOptions) -> Trial:
    """Runs a graph on each of its samples, and reports the public functions that have none."""
    runs, findings = [], []
    for sample in coverage.samples:
        function, non_finite = checked.use_def.functions[sample.function], _NonFinite(checked, sample.inputs)
        if function is checked.graph.entry():
            checked.graph.sample_shapes = [array.shape for array in sample.inputs]
        run = observed_run(checked, sample, non_finite.observe, options.progress)
        found = as_findings(run.broken_requirements, checked.target)
        if run.error:
            found.append(finding("run/stopped", run.error.operator or function, reason=str(run.error)))
        else:
            found += _judge_outputs(function, sample, run.outputs, non_finite.origins, options)
        findings += labelled(found, sample)
        runs.append(run)
    return Trial(with_findings(with_skipped(checked, coverage), findings), runs)


def with_skipped(checked: Checked, coverage: Coverage) -> Checked:
    """Adds a finding for each public function that has no sample."""
    skipped = [
        finding(SKIPPED, function, function=function.name, reason=coverage.skipped[function.name], prefix=prefix)
        for function, prefix in array_prefixes(checked.graph).items()
        if function.name in coverage.skipped
    ]
    return with_findings(checked, skipped)


def labelled(findings: list[Finding], sample: Sample) -> list[Finding]:
    """Names the sample in each finding's message, where there are several."""
    suffix = f" (on {sample.label})" if sample.label else ""
    return [f._replace(violation=f.violation._replace(message=f.violation.message + suffix)) for f in findings]


def observed_run(checked: Checked, sample: Sample, observe: Observer, progress: Progress | None) -> SampleRun:
    """Runs one sample, under the version of TOSA that the graph is written in."""
    total, done = sum(len(block.operators) for block in checked.use_def.blocks), set()

    def observe_and_count(operator: Operator, operands: Sequence[Array], results: Sequence[Array]) -> None:
        observe(operator, operands, results)
        if progress:
            done.add(operator)
            progress(min(len(done), total - 1), total)

    try:
        target = target_as_written(checked.graph, checked.target)
        function = checked.use_def.functions[sample.function]
        run = run_graph(checked.graph, target, sample.inputs, observe_and_count, function=function)
    except RunError as error:
        return SampleRun(sample, (), error.broken_requirements, error)
    finally:
        if progress:
            progress(total, total)
    return SampleRun(sample, run.outputs, run.broken_requirements)


def with_findings(checked: Checked, findings: Sequence[Finding]) -> Checked:
    """Adds findings, except where the graph has one of the same rule in the same place."""
    merged, known = list(checked.findings), {found.key for found in checked.findings}
    for found in findings:
        if found.key not in known:
            known.add(found.key)
            merged.append(found)
    return checked._replace(findings=merged)


def _judge_outputs(
    function: Block, sample: Sample, outputs: Sequence[Array], origins: Origins, options: RunOptions
) -> Iterator[Finding]:
    for index, (value, found) in enumerate(zip(function.outputs, outputs, strict=True)):
        name, expected = output_name(function, index), sample.expected.get(index)
        excess = None if expected is None else compare(found, expected, Tolerance(options.rtol, options.atol)).excess
        if excess:
            yield Finding(violation("run/output-differs", {"output": name, "difference": excess}), value, function)
        origin = origins.by_value.get(value)
        if origin and (expected is None or not np.array_equal(_finite(found), _finite(expected))):
            yield finding("run/not-finite", origin.operator, output=name, **origin.details)


def _finite(array: Array) -> Array:
    return np.asarray(np.isfinite(as_numbers(array)))


def _is_finite(array: Array) -> bool:
    return is_integer(array) or bool(_finite(array).all())


class _NonFinite:
    """Finds the operator that each NaN or infinity of a run comes from."""

    def __init__(self, checked: Checked, inputs: Sequence[Array]) -> None:
        self._target = checked.target
        self._are_inputs_finite = all(map(_is_finite, inputs))
        self.origins = Origins()

    def observe(self, operator: Operator, operands: Sequence[Array], results: Sequence[Array]) -> None:
        for value, result in zip(operator.results, results, strict=True):
            # Control flow, calls and variables hand on arrays that are marked already.
            origin = self.origins.earliest([result])
            if origin is None and operands and operator.name not in STATEFUL and not _is_finite(result):
                origin = self.origins.earliest(operands) or self._started_by(operator, operands, as_numbers(result))
            self.origins.mark(value, result, origin)

    def _started_by(self, operator: Operator, operands: Sequence[Array], result: Array) -> FaultStart | None:
        """Returns the origin of a NaN or an infinity that starts here.

        An infinity in a constant or an attribute is intended, so it is a fault only where it turns into a NaN.
        """
        rule = self._target.description(operator.name)
        if rule and not rule.traits.isdisjoint(("moves-data", "picks-extreme")):
            return None
        if all(map(_is_finite, operands)):
            source, is_new = "finite inputs", ~_finite(result)
        elif self._are_inputs_finite and not any(np.isnan(as_numbers(operand)).any() for operand in operands):
            source, is_new = "an infinity that a constant brings in", np.isnan(result)
        else:
            return None
        if not is_new.any():
            return None
        index = np.unravel_index(np.argmax(is_new), result.shape)
        is_nan = bool(np.isnan(result[index]))
        return self.origins.new(
            operator,
            op=rule.name if rule else operator.name,
            number="NaN" if is_nan else str(result[index]),
            index=tuple(map(int, index)),
            source=source,
        )

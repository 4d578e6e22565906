"""Runs a file's graphs before and after their fixes, and refuses fixes that change what they give."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..checks.execution import (
    SKIPPED,
    SampleRun,
    Trial,
    compared_outputs,
    labelled,
    observed_run,
    run_trial,
    with_findings,
    with_skipped,
)
from ..checks.run_options import RunOptions
from ..checks.samples import Coverage, Sample, output_name
from ..diagnostics.findings import Advise, Checked, Finding, Offer, violation
from ..diagnostics.policy import Policy
from ..diagnostics.report import file_report
from ..graph import dtypes
from ..graph.model import Block, Operator, Subject, Value
from ..interpreter import Array, BrokenRequirement, InputError, dtype_of, match_inputs, storage_of
from ..interpreter.comparison import Tolerance, compare
from ..interpreter.origins import Origins
from ..interpreter.tensors import convert, is_integer
from ..results import FileReport, OutputChange
from .driver import Fixed, Withhold

REFUSED = "run/fix-refused"
_UNTESTED = "an unsafe fix needs evidence, and --inputs has no arrays for a function that reaches this"
# The original's values that are kept to find where the two graphs part. Later ones are not compared.
_MAX_KEPT_BYTES = 2 << 30
_ADVICE = "Change this part of the model, or leave --unsafe-fixes out. --rtol and --atol say what is close enough."
_ADVICE_IF_SAFE = "Only safe fixes were made. If the arrays suit the graph, this is a fault in a fix: please report it."
_NO_EVIDENCE = "To fix the graph without that evidence, leave --inputs out."


class Evidence(NamedTuple):
    is_refused: bool
    trials: list[Trial]
    """The runs of the fixed graphs; or if they are refused, those of the originals, with a finding for each reason."""
    changes: tuple[OutputChange, ...]


def untested_positions(checked: Checked) -> set[int]:
    """Returns the positions in the functions that a run has skipped, and in all that those call."""
    pending = [each.subject for each in checked.findings if each.violation.rule.id == SKIPPED]
    seen, positions = set(pending), set()
    for block in pending:
        assert isinstance(block, Block)
        positions |= {block.position, block.exit_position, *(each.position for each in block.inputs)}
        for operator in block.operators:
            positions.add(operator.position)
            entered = {*operator.regions, *filter(None, [checked.use_def.callee(operator)])} - seen
            seen |= entered
            pending += entered
    return positions - {-1}


def withholding(original: Checked, coverage: Coverage) -> Withhold:
    """Returns the test that keeps unsafe fixes out of the functions that have no sample."""
    untested = untested_positions(with_skipped(original, coverage))
    return lambda plan: None if untested.isdisjoint(plan.positions()) else _UNTESTED


def without_untested_fixes(checked: Checked, advise: Advise) -> Advise:
    """Returns advice that offers no unsafe fix in a function that a run has skipped."""
    untested = untested_positions(checked)

    def offer(finding: Finding) -> Offer:
        found = advise(finding)
        is_withheld = found.kind == "unsafe" and finding.position in untested
        return Offer(help=f"There is no fix: {_UNTESTED}.") if is_withheld else found

    return offer


def gather(
    fixed: Sequence[Fixed], written: Sequence[Checked], coverages: Sequence[Coverage], options: RunOptions
) -> Evidence:
    """Compares each original graph with its fixed form, as that was read back into `written`."""
    before, after, changes, is_refused = [], [], list[OutputChange](), False
    for each, checked, coverage in zip(fixed, written, coverages, strict=True):
        original, comparison = run_trial(each.original, coverage, options), _Comparison(each, options)
        after.append(comparison.run(original, checked, coverage))
        before.append(original._replace(checked=with_findings(original.checked, comparison.refusals)))
        changes += comparison.changes
        is_refused = is_refused or bool(comparison.refusals)
    return Evidence(is_refused, before if is_refused else after, tuple(changes))


def refusal_report(path: str, evidence: Evidence, policy: Policy) -> FileReport:
    """Reports on the original graphs, and offers none of the fixes that have just been refused."""
    graphs = [trial.checked for trial in evidence.trials]
    report = file_report(path, graphs, policy.insisting_on(REFUSED), lambda checked: _without_fix)
    return report._replace(compared_outputs=compared_outputs(evidence.trials), output_changes=evidence.changes)


def _without_fix(finding: Finding) -> Offer:
    return Offer(help=finding.violation.help)


def _newly_broken(before: SampleRun, broken: Sequence[BrokenRequirement]) -> list[BrokenRequirement]:
    """Returns the requirements that the original kept. Operators are matched by name, which survives reading back."""
    known = {(each.operator.name, each.rule) for each in before.broken_requirements}
    return [each for each in broken if (each.operator.name, each.rule) not in known]


class _Comparison:
    """Compares one graph with its fixed form."""

    def __init__(self, fixed: Fixed, options: RunOptions) -> None:
        self._fixed, self._options = fixed, options
        is_safe = all(fix.kind == "safe" for fix in fixed.fixes)
        self._tolerance = Tolerance(options.rtol, options.atol, exact_integers=is_safe)
        self._advice = _ADVICE_IF_SAFE if is_safe else _ADVICE
        self.refusals: list[Finding] = []
        self.changes: list[OutputChange] = []

    def run(self, original: Trial, written: Checked, coverage: Coverage) -> Trial:
        """Runs the fixed graph on the original's samples, and records how the two differ."""
        samples = []
        for run in original.runs:
            function = original.checked.use_def.functions[run.sample.function]
            # A format that holds one function gives it a name of its own.
            twin = written.use_def.functions.get(function.name) or written.graph.public_functions()[0]
            if run.error and self._fixed.fixes:
                self._refuse(function, "the graph as it is cannot be run, so there is nothing to compare", _NO_EVIDENCE)
            try:
                samples.append(run.sample._replace(function=twin.name, inputs=self._carried_over(run.sample, twin)))
            except InputError as error:
                self._refuse(function, f"the fixed graph cannot take the same inputs: {error}")
        if self.refusals:
            return Trial(written, [])
        after = run_trial(written, coverage._replace(samples=samples), self._options)
        for old, new in zip(original.runs, after.runs, strict=True):
            count = len(self.refusals)
            if not old.error:
                self._compare(old, new)
            self.refusals[count:] = labelled(self.refusals[count:], old.sample)
        return after

    def _carried_over(self, sample: Sample, function: Block) -> list[Array]:
        """Returns the same inputs in the fixed graph's types. A float may be rounded, but must stay finite."""
        arrays = self._without_removed(sample)
        for index, (array, value) in enumerate(zip(arrays, function.inputs, strict=False)):
            element = storage_of(value.type) if value.type else ""
            if is_integer(array) and dtypes.integer_width(element) == 8 * array.itemsize:
                arrays[index] = array.view(dtype_of(element))
            elif not is_integer(array) and dtypes.is_float(element):
                with np.errstate(all="ignore"):
                    rounded = convert(array, element)
                # A number that overflows is left as it is, for `match_inputs` to refuse.
                overflows = np.isinf(rounded) & np.isfinite(array)
                arrays[index] = np.where(overflows, array, rounded.astype(array.dtype)) if overflows.any() else rounded
        return match_inputs(function, arrays)

    def _without_removed(self, sample: Sample) -> list[Array]:
        """Returns a sample's inputs, without those that a fix took away."""
        fixed = self._fixed
        kept = set(map(fixed.revision.original_of, fixed.checked.use_def.functions[sample.function].inputs))
        pairs = zip(fixed.original.use_def.functions[sample.function].inputs, sample.inputs, strict=True)
        return [array for value, array in pairs if value in kept]

    def _compare(self, before: SampleRun, after: SampleRun) -> None:
        function = self._fixed.original.use_def.functions[before.sample.function]
        if after.error:
            self._refuse(function, f"the fixed graph cannot be run: {after.error}")
            return
        excesses = {}
        for index, (old, new) in enumerate(zip(before.outputs, after.outputs, strict=True)):
            absolute, relative, excess = compare(new, old, self._tolerance)
            name, member = output_name(function, index), self._fixed.original.graph.member
            name += "" if function is self._fixed.original.graph.entry() else f" of {function.name}"
            name += f" on {before.sample.label}" if before.sample.label else ""
            self.changes.append(OutputChange(index, name, absolute, relative, excess is None, member))
            excesses.update({index: excess} if excess else {})
        if not excesses and not _newly_broken(before, after.broken_requirements):
            return
        origins, broken = self._trace(before.sample, after.sample._replace(function=function.name))
        outputs = self._fixed.checked.use_def.functions[function.name].outputs
        for index, excess in excesses.items():
            origin, changed = origins.by_value.get(outputs[index]), f"{output_name(function, index)} would change"
            if origin:
                parting = f"the two graphs first part at this {self._place(origin.operator).name}"
                self._refuse(self._place(origin.operator), f"{parting}, and {changed}: {excess}")
            else:
                self._refuse(function.outputs[index], f"{changed}: {excess}", outputs_of=function)
        if not excesses:
            first = next(iter(_newly_broken(before, broken)), None)
            message = _newly_broken(before, after.broken_requirements)[0].message
            subject = self._place(first.operator) if first else function
            self._refuse(subject, f"they would make a result unpredictable: {message}")

    def _trace(self, sample: Sample, new_sample: Sample) -> tuple[Origins, Sequence[BrokenRequirement]]:
        """Runs both graphs again, and marks each value of the fixed one with where its difference starts.

        The fixed graph is run as it was before it was written, since its revision links each value to the original.
        """
        kept: defaultdict[Value, deque[Array]] = defaultdict(deque)
        origins, stands_for, room = Origins(), self._fixed.revision.stands_for, _MAX_KEPT_BYTES

        def keep(operator: Operator, operands: Sequence[Array], results: Sequence[Array]) -> None:
            nonlocal room
            for value, result in zip(operator.results, results, strict=True):
                room -= result.nbytes
                kept[value].extend([result] if room >= 0 else [])

        def mark(operator: Operator, operands: Sequence[Array], results: Sequence[Array]) -> None:
            for value, result in zip(operator.results, results, strict=True):
                origin = origins.earliest([*operands, result])
                # A value in a loop has an array for each time round.
                arrays = kept.get(stands_for.get(value, value))
                if arrays and (old := arrays.popleft()).shape == result.shape:
                    differs = compare(result, old, self._tolerance).excess
                    origin = (origin or origins.new(operator)) if differs else None
                origins.mark(value, result, origin)

        observed_run(self._fixed.original, sample, keep, self._options.progress)
        return origins, observed_run(self._fixed.checked, new_sample, mark, self._options.progress).broken_requirements

    def _place(self, operator: Operator) -> Operator:
        """Returns the original operator that one of the fixed graph stands in place of."""
        return self._fixed.revision.places.get(operator, operator)

    def _refuse(self, subject: Subject, reason: str, advice: str = "", outputs_of: Block | None = None) -> None:
        details = {"reason": reason, "advice": advice or self._advice}
        self.refusals.append(Finding(violation(REFUSED, details), subject, outputs_of))

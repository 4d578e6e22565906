"""Runs two graphs on the same samples, and says whether and where they part. It serves --compare and the fixes."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from ..diagnostics.findings import Finding, violation
from ..diagnostics.locator import Locator
from ..graph.model import Block, Subject
from ..interpreter import InputError
from ..interpreter.comparison import OutputArray, Tolerance, compare
from ..interpreter.tensors import is_integer
from ..interpreter.tracing import TracedTensor
from ..results.comparisons import LayerError, OutputChange
from ..words import plural
from .counterparts import Counterpart, Counterparts, find_counterparts
from .execution import Runner, SampleRun, worst_of
from .parting import Parting, find_parting, lasting_errors
from .samples import Sample, carried_over, on_sample, paired

_MAX_LAYERS = 1000
# Tracing an output back takes a pass over the whole run.
_MAX_TRACED_OUTPUTS = 100


class Disagreement(NamedTuple):
    """One way in which two graphs differ, at a place in the first."""

    reason: str
    subject: Subject
    outputs_of: Block | None = None

    def finding(self, rule_id: str, **details: object) -> Finding:
        return Finding(violation(rule_id, {"reason": self.reason, **details}), self.subject, self.outputs_of)


class GraphComparison:
    """Compares a function of our graph with its counterpart in theirs. Every place that it reports is in ours."""

    def __init__(self, ours: Runner, theirs: Runner, tolerance: Tolerance, *, is_fix: bool) -> None:
        """With `is_fix`, ours is the original, whose outputs are the expected ones and whose REQUIREs must be kept."""
        self._ours, self._theirs, self._tolerance, self._is_fix = ours, theirs, tolerance, is_fix
        self._name = "the fixed graph" if is_fix else "the other graph"
        self._changes: list[OutputChange] = []
        self._worst = (False, -1.0)
        # The rest are of the sample on which the graphs differ most.
        self.worst_run: SampleRun | None = None
        self.disagreements: list[Disagreement] = []
        self._matches: Counterparts = {}
        self._jump: TracedTensor | None = None

    def add(self, run: SampleRun, function: Block, their_sample: Sample | None = None) -> None:
        """Runs their function on the sample of one of our runs, and compares the two."""
        changes, matches, jump, ours = list[OutputChange](), Counterparts(), None, run.sample.function
        try:
            other = self._theirs.run(their_sample or carried_over(run.sample, function))
        except InputError as error:
            disagreements = [Disagreement(f"{self._name} cannot take the same inputs: {error}", ours)]
        else:
            if run.error or other.error:
                which = "this graph" if run.error else self._name
                disagreements = [Disagreement(f"{which} cannot be run: {run.error or other.error}", ours)]
            else:
                order = paired(ours.output_names, function.output_names, len(function.outputs))
                pairs = list(zip(range(len(ours.outputs)), order, strict=False))
                matches = self._counterparts(run, other, pairs) if other.trace.has_sketches else {}
                changes = [self._change(run, index, other.outputs[their_index]) for index, their_index in pairs]
                disagreements, jump = self._disagreements(run, other, matches, changes)
        self._changes += changes
        badness = bool(disagreements), max((change.share for change in changes), default=math.inf)
        if badness > self._worst:
            self._worst, self._matches, self._jump, self.worst_run = badness, matches, jump, run
            self.disagreements = [each._replace(reason=each.reason + on_sample(run.sample)) for each in disagreements]

    def _counterparts(self, run: SampleRun, other: SampleRun, pairs: Sequence[tuple[int, int]]) -> Counterparts:
        outputs = [(run.sample.function.outputs[ours], other.sample.function.outputs[theirs]) for ours, theirs in pairs]
        # The traces hold stored numbers, so a float says nothing of the integer that has taken its place.
        kinds = [(run.outputs[ours].array, other.outputs[theirs].array) for ours, theirs in pairs]
        outputs = [pair for pair, (a, b) in zip(outputs, kinds, strict=True) if is_integer(a) == is_integer(b)]
        sources = self._ours.checked.graph.source, self._theirs.checked.graph.source
        return find_counterparts(run.trace, other.trace, sources, outputs)

    def _change(self, run: SampleRun, index: int, theirs: OutputArray) -> OutputChange:
        found, expected = (theirs, run.outputs[index]) if self._is_fix else (run.outputs[index], theirs)
        return self._ours.named(compare(found, expected, self._tolerance), run.sample, index)

    def _disagreements(
        self, run: SampleRun, other: SampleRun, matches: Counterparts, changes: Sequence[OutputChange]
    ) -> tuple[list[Disagreement], TracedTensor | None]:
        """Returns the ways in which two runs differ, and the first tensor where an error jumps."""
        function, disagreements, jump = run.sample.function, [], None
        for number, change in enumerate(each for each in changes if each.excess):
            value = function.outputs[change.index]
            is_traced = number < _MAX_TRACED_OUTPUTS
            parting = find_parting(run.trace, matches, run.trace.by_value[value]) if is_traced else None
            effect = f"{change.output} {'would change' if self._is_fix else 'differs'}: {change.excess}"
            if parting and parting.tensor.operator:
                disagreements.append(Disagreement(f"{_describe(parting)} {effect}", parting.tensor.operator))
                jump = jump or (parting.tensor if parting.is_jump else None)
            else:
                disagreements.append(Disagreement(effect, value, function))
        if len(run.outputs) != len(other.outputs):
            counts = f"{plural(len(run.outputs), 'output')}, and {self._name} has {len(other.outputs)}"
            disagreements.append(Disagreement(f"this graph has {counts}", function))
        # Operators are told apart by their names, as nothing else survives writing a graph and reading it back.
        known = {(each.operator.name, each.rule) for each in run.broken_requirements}
        broken = [each for each in other.broken_requirements if (each.operator.name, each.rule) not in known]
        if self._is_fix and broken and not disagreements:
            differing = (t for t in run.trace.tensors if not t.is_constant and (t not in matches or matches[t].error))
            operators = (t.operator for t in differing if t.operator and t.op == broken[0].operator.name)
            reason = f"they would make a result unpredictable: {broken[0].message}"
            disagreements.append(Disagreement(reason, next(operators, function)))
        return disagreements, jump

    def outputs(self) -> tuple[OutputChange, ...]:
        return worst_of(self._changes)

    def changed_positions(self) -> set[int]:
        """Returns the positions of our operators, except those that give the same integers as theirs do."""
        run, matches = self.worst_run, self._matches
        same = {tensor for tensor, match in matches.items() if tensor.dtype.kind in "iub" and not match.error}
        others = {tensor.operator for tensor in run.trace.tensors if tensor not in same} if run else set()
        unchanged = {tensor.operator for tensor in same} - others
        return {each.position for each in self._ours.checked.use_def.operators if each not in unchanged}

    def layers(self) -> tuple[LayerError, ...]:
        """Returns the error along the graph on the worst sample. A long graph has the greatest of each stretch."""
        run, matches, jump = self.worst_run, self._matches, self._jump
        if run is None or not matches:
            return ()
        ends = [run.trace.by_value[value] for value in run.sample.function.outputs]
        lasting, points = lasting_errors(run.trace, matches, ends), []
        for number, tensor in enumerate(run.trace.tensors):
            match = matches.get(tensor, Counterpart(1, 0) if tensor is jump else None)
            # A large error that does not last is most often a tensor that was paired wrongly.
            is_true = match and (match.agrees or lasting.get(tensor, 0) > match.noise)
            if match and tensor.operator and (tensor is jump or (is_true and not tensor.is_constant)):
                points.append((tensor is jump, match.error, -number, tensor.operator))
        stretch, locator = len(points) // _MAX_LAYERS + 1, Locator(self._ours.checked)
        kept = (max(points[start : start + stretch]) for start in range(0, len(points), stretch))
        return tuple(LayerError(op.name, error, is_jump, locator.locate_subject(op)) for is_jump, error, _, op in kept)


def _describe(parting: Parting) -> str:
    if parting.is_jump:
        return f"the two graphs first part at this {parting.tensor.op}, and"
    return f"the error starts here at {parting.error:.2g} and grows gradually, so no one operator is to blame;"

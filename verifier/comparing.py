"""Carries out --compare: pairs the graphs of two files, runs each pair, and lists what changed between them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from .checks.comparison import GraphComparison
from .checks.execution import Runner, Trial, coverages_of
from .checks.run_options import RunOptions
from .checks.samples import Coverage, carried_over, within_range
from .checks.whole_graph import measure
from .diagnostics.findings import Checked, finding
from .errors import UnreadableError
from .fixes.context import FixContext
from .fixes.passes.float_edges import lend_scales
from .graph import dtypes
from .graph.model import Block, Value, counterpart, element_of
from .graph.types import Quantization
from .interpreter import InputError
from .interpreter.comparison import Tolerance
from .interpreter.inputs import quantization_at
from .least_target import requirements_of
from .results.comparisons import Comparison, GraphChange
from .rulebook.profiles import TargetResolver
from .words import plural

_DIFFERS = "run/graphs-differ"
_SIZES = {"weight_bytes": "bytes of weights", "macs": "MACs", "peak_bytes": "estimated peak bytes"}


def compare_files(
    ours: Sequence[Checked], theirs: Sequence[Checked], name: str, options: RunOptions, resolver: TargetResolver
) -> list[Trial]:
    """Compares the graphs of the checked file, in order, with those of the file `name`. Raises UnreadableError."""
    own, others = ([each for each in side if each.graph.functions] for side in (ours, theirs))
    if len(own) != len(others) or not own:
        raise UnreadableError(f"it holds {plural(len(own), 'graph')} to run, and {name} holds {len(others)}")
    for one, other in (*zip(own, others, strict=True), *zip(others, own, strict=True)):
        for function in one.graph.public_functions():
            if twin := counterpart(function, one.graph, other.graph):
                lend_scales(FixContext(one), function, twin)
    # The user's arrays are fitted to the wider inputs first, so that no digit is lost. Random ones are made for the
    # narrower, so that both graphs can hold them.
    sides = sorted((own, others), key=_input_width, reverse=bool(options.inputs))
    try:
        coverages = coverages_of(sides[0], options)
    except UnreadableError as error:
        try:
            coverages = coverages_of(sides[1], options)
        except UnreadableError:
            raise error from None
    trials = (_compare(*each, name, options, resolver) for each in zip(own, others, coverages, strict=True))
    return [next(trials) if each.graph.functions else Trial(each) for each in ours]


def _input_width(graphs: Sequence[Checked]) -> tuple[bool, int]:
    types = [value.type for each in graphs for value in each.graph.public_functions()[0].inputs if value.type]
    return any(type.is_dynamic for type in types), sum(dtypes.width(type.element) or 0 for type in types)


def _compare(
    ours: Checked, theirs: Checked, coverage: Coverage, name: str, options: RunOptions, resolver: TargetResolver
) -> Trial:
    runner = Runner(ours, options, "running the graph", sketches=True)
    other = Runner(theirs, options, f"running {name}", sketches=True)
    comparisons, skipped = [], {}
    for function in ours.graph.public_functions():
        twin = counterpart(function, ours.graph, theirs.graph)
        samples = [each for each in coverage.samples if each.function in (function, twin)]
        if twin is None or not samples:
            reason = coverage.skipped.get(function.name) or coverage.skipped.get(twin.name if twin else "")
            skipped[function.name] = reason or f"{name} has no public function of this name"
            continue
        comparison = GraphComparison(runner, other, Tolerance(options.rtol, options.atol), is_fix=False)
        for sample in (within_range(within_range(each, function), twin) for each in samples):
            try:
                run = runner.run(carried_over(sample, function))
            except InputError as error:
                reason = f"this graph cannot take the same inputs: {error}"
                runner.findings.append(finding(_DIFFERS, function, reason=reason, file=name))
                break
            comparison.add(run, twin, sample if sample.function is twin else None)
        figures = len(samples), comparison.outputs(), comparison.layers()
        if comparison.disagreements and (unscaled := next(_unscaled_edges(function, twin, name), None)):
            runner.findings.append(finding("run/no-scale", function, what=unscaled))
            figures = len(samples), (), ()
        else:
            runner.findings += [each.finding(_DIFFERS, file=name) for each in comparison.disagreements]
        changes = [*_interface_changes(function, twin)]
        changes += _graph_changes(ours, theirs, resolver) if function is ours.graph.entry() else []
        changed = tuple(each for each in changes if each.before != each.after)
        comparisons.append(Comparison("file", ours.graph.member, function.name, *figures, name, changed))
    return runner.trial(coverage._replace(skipped=skipped), comparisons)


def _unscaled_edges(ours: Block, theirs: Block, name: str) -> Iterator[str]:
    """Describes each output that is floats in one graph, and narrow integers without a scale in the other."""
    for one, other, holder in ((ours, theirs, "this file"), (theirs, ours, name)):
        for index, (value, twin) in enumerate(zip(one.outputs, other.outputs, strict=False)):
            is_stored = element_of(value) in dtypes.QUANTIZED_ELEMENTS and dtypes.is_float(element_of(twin))
            if is_stored and not quantization_at(one.output_quantizations, index, value):
                yield f"output {index} is {element_of(value)} in {holder} and {element_of(twin)} in the other"


def _interface_changes(ours: Block, theirs: Block) -> Iterator[GraphChange]:
    inputs = (_described(each.inputs, each.input_quantizations) for each in (theirs, ours))
    outputs = (_described(each.outputs, each.output_quantizations) for each in (theirs, ours))
    for side, descriptions in (("input", inputs), ("output", outputs)):
        for index, (before, after) in enumerate(zip_longest(*descriptions)):
            # A .tosa has no place for a scale, so one that only one side records has not changed.
            if not (before and after and (before.startswith(f"{after} ") or after.startswith(f"{before} "))):
                yield GraphChange("interface", f"{side} {index}", before, after)


def _described(values: Sequence[Value], kept: Sequence[Quantization | None]) -> Iterator[str]:
    """Yields the type of each input or output, with its scale and zero point where it has one of each."""
    for index, value in enumerate(values):
        words = str(value.type and value.type._replace(quantization=None))
        quantization = quantization_at(kept, index, value)
        if quantization and len(quantization.scales) == len(quantization.zero_points) == 1:
            words += f" with scale {quantization.scales[0]:.6g} and zero point {quantization.zero_points[0]}"
        yield words


def _graph_changes(ours: Checked, theirs: Checked, resolver: TargetResolver) -> Iterator[GraphChange]:
    others = (", ".join(sorted(f.name for f in each.graph.public_functions()[1:])) or None for each in (theirs, ours))
    yield GraphChange("interface", "the other public functions", *others)
    after, before = (Counter(operator.name for operator in each.use_def.operators) for each in (ours, theirs))
    for name in sorted(after | before, key=lambda name: (-abs(after[name] - before[name]), name)):
        yield GraphChange("operators", name, before[name], after[name])
    old, new = (measure(each).figures.summary for each in (theirs, ours))
    for figure, words in _SIZES.items():
        yield GraphChange("size", words, getattr(old, figure), getattr(new, figure))
    needs = (requirements_of("", [each.graph], resolver).flags for each in (theirs, ours))
    yield GraphChange("target", "", *needs)

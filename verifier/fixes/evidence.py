"""Runs a file's graphs before and after their fixes, refuses fixes that change the outputs, and names the cause."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import NamedTuple

from ..checks.comparison import GraphComparison
from ..checks.execution import SKIPPED, Runner, Trial, with_findings, with_skipped
from ..checks.run_options import RunOptions
from ..checks.samples import Coverage, carried_over, within_range
from ..diagnostics.findings import Advise, Checked, Finding, Offer
from ..graph.model import Block, counterpart
from ..interpreter.comparison import Tolerance
from ..results.comparisons import Comparison, FixEffect
from ..words import listed
from .driver import Fixed, Withhold
from .effects import Refix, ranked_effects

REFUSED = "run/fix-refused"
_UNTESTED = "an unsafe fix needs evidence, and --inputs has no arrays for a function that reaches this"
_TO_BLAME = "on these inputs, the unsafe fix changes the results too much. Change this part of the model"
_ADVICE = "Leave --unsafe-fixes out, or change the model. --rtol and --atol say what is close enough."
_ADVICE_IF_SAFE = "Only safe fixes were made. If the arrays suit the graph, this is a fault in a fix: please report it."
_NO_EVIDENCE = "There is nothing to compare. To fix the graph without that evidence, leave --inputs out."


class Evidence(NamedTuple):
    """What the runs showed of one graph's fixes."""

    before: Trial
    """The original graph, with a finding for each reason to refuse the fixes."""
    after: Trial
    comparisons: list[Comparison]
    is_refused: bool
    blamed: set[int]
    """The positions of the unsafe fixes that would be refused even by themselves."""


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


def without_refused_fixes(checked: Checked, advise: Advise, blamed: Collection[int]) -> Advise:
    """Returns advice that offers no unsafe fix at a blamed position, nor in a function that a run has skipped."""
    reasons = dict.fromkeys(blamed, _TO_BLAME) | dict.fromkeys(untested_positions(checked), _UNTESTED)

    def offer(finding: Finding) -> Offer:
        found = advise(finding)
        reason = reasons.get(finding.position) if found.kind == "unsafe" else None
        return Offer(help=f"There is no fix: {reason}.") if reason else found

    return offer


def gather(fixed: Fixed, written: Checked, coverage: Coverage, options: RunOptions, refix: Refix) -> Evidence:
    """Compares an original graph with its fixed form, as that was read back into `written`."""
    original, is_safe = fixed.original, all(fix.kind == "safe" for fix in fixed.fixes)
    tolerance = Tolerance(options.rtol, options.atol, is_exact=is_safe)
    before = Runner(original, options, "running the original", sketches=True)
    after = Runner(written, options, "running the fixed graph", sketches=True)
    comparisons, refusals, blamed = [], [], set[int]()
    for function in original.graph.public_functions():
        samples = [carried_over(each, function) for each in coverage.samples if each.function.name == function.name]
        twin = counterpart(function, original.graph, written.graph)
        if not samples or twin is None:
            continue
        comparison = GraphComparison(before, after, tolerance, is_fix=True)
        for sample in samples:
            comparison.add(before.run(within_range(sample, twin)), twin)
        run = comparison.worst_run
        has_run = run is not None and not run.error
        effects = ranked_effects(fixed, comparison, run, options, refix) if run and has_run else []
        culprits = [effect for effect, _ in effects if not effect.is_acceptable]
        blamed.update(*(plan.positions() for effect, plans in effects if not effect.is_acceptable for plan in plans))
        advice = _NO_EVIDENCE if not has_run else _ADVICE_IF_SAFE if is_safe else f"{_blame(culprits)} {_ADVICE}"
        # A graph that cannot be run may still be converted.
        if has_run or fixed.fixes:
            refusals += [each.finding(REFUSED, advice=advice) for each in comparison.disagreements]
        figures = comparison.outputs(), comparison.layers()
        record = Comparison("fixes", original.graph.member, function.name, len(samples), *figures)
        comparisons.append(record._replace(fix_effects=tuple(effect for effect, _ in effects)))
    trial = before.trial(coverage)
    trial = trial._replace(checked=with_findings(trial.checked, refusals))
    return Evidence(trial, after.trial(coverage), comparisons, bool(refusals), blamed)


def _blame(culprits: Sequence[FixEffect]) -> str:
    places = [f"line {each.location.line}" if each.location.line else each.location.graph_path for each in culprits]
    if not places:
        return "No cause that was measured is to blame by itself."
    return f"The unsafe {'fix' if len(places) == 1 else 'fixes'} at {listed(places)} would be refused even alone."

"""Ranks the causes of unsafe fixes by how far each moves the outputs, when it is the only one that is fixed."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

from ..checks.comparison import GraphComparison
from ..checks.execution import Runner, SampleRun
from ..checks.run_options import RunOptions
from ..interpreter.comparison import Tolerance
from ..results import Fix
from ..results.comparisons import FixEffect
from .driver import Fixed, Withhold
from .plans import Plan

Refix = Callable[[Withhold], Fixed]
"""Fixes the same graph again, without the unsafe plans that are withheld."""
# Each cause that is measured takes one more run.
_MAX_MEASURED = 8


def ranked_effects(
    fixed: Fixed, whole: GraphComparison, run: SampleRun, options: RunOptions, refix: Refix
) -> list[tuple[FixEffect, list[Plan]]]:
    """Returns each cause's effect and plans, the greatest first. `whole` is of all the fixes, and `run` its worst."""
    causes: dict[int, tuple[Fix, list[Plan]]] = {}
    for fix, plan in zip(fixed.fixes, fixed.plans, strict=True):
        if fix.kind == "unsafe":
            causes.setdefault(fix.group, (fix, []))[1].append(plan)
    positions = {group: {each for plan in plans for each in plan.positions()} for group, (_, plans) in causes.items()}
    together, changed = _measure(whole), whole.changed_positions()
    suspects = [group for group in causes if changed.intersection(positions[group])] or list(causes)
    suspects = [] if together == (0, True) else suspects
    # A cause at which the graphs part is the likeliest to be to blame.
    suspects.sort(key=lambda group: positions[group].isdisjoint(each.subject.position for each in whole.disagreements))
    measures: dict[int, tuple[float | None, bool]] = dict.fromkeys(suspects, (None, True))
    for number, group in enumerate(suspects[:_MAX_MEASURED], 1):
        phase = f"measuring unsafe fix {number} of {len(suspects)}"
        measures[group] = together if len(suspects) == 1 else _alone(causes[group][1], run, options, refix, phase)
    effects = [
        (FixEffect(fix.message, fix.location, len(plans), *measures.get(group, (0.0, True))), plans)
        for group, (fix, plans) in causes.items()
    ]
    return sorted(effects, key=lambda each: (each[0].is_acceptable, -(each[0].share or 0)))


def _alone(
    plans: Sequence[Plan], run: SampleRun, options: RunOptions, refix: Refix, phase: str
) -> tuple[float | None, bool]:
    subjects = {plan.subject.position for plan in plans}
    alone = refix(lambda plan: None if plan.subject.position in subjects else "it is of another cause")
    # Some fixes become possible only after another.
    if all(fix.kind == "safe" for fix in alone.fixes):
        return None, True
    runners = Runner(alone.original, options, phase), Runner(alone.checked, options, phase)
    comparison = GraphComparison(*runners, Tolerance(options.rtol, options.atol), is_fix=True)
    comparison.add(run, alone.checked.use_def.functions[run.sample.function.name])
    return _measure(comparison)


def _measure(comparison: GraphComparison) -> tuple[float, bool]:
    """Returns how far the outputs move, and whether the fixes are acceptable."""
    is_acceptable = not comparison.disagreements
    return max((each.share for each in comparison.outputs()), default=0 if is_acceptable else math.inf), is_acceptable

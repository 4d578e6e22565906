"""Tests the fixes that are made on one example: their findings, their outputs and the files written from them."""

from __future__ import annotations

import numpy as np

from .. import formats, repairing
from ..diagnostics.findings import Checked
from ..errors import UnwritableError
from ..fixes.driver import fix
from ..fixes.offers import offers
from ..fixes.planning import sites
from ..format_limits import FAMILY, FormatLimits
from ..formats.interface import Document
from ..graph.constants import Constant
from ..interpreter import RunError, to_constant
from ..rulebook.catalog import is_general
from ..rulebook.fix_rules import FixRule
from ..words import listed
from ..writing import new_file
from .cases import Case, ExampleFailedError
from .comparison import NotComparedError, Promise, compare, sample

_MOST_VARIED_CONSTANTS = 8


class Attempt:
    """A graph with all the fixes made that `--fix` would make."""

    def __init__(self, before: Checked, *, unsafe: bool) -> None:
        fixed = fix(before, unsafe=unsafe)
        self.before, self.after, self._plans, self.obstacles = before, fixed.checked, fixed.plans, fixed.notes
        self.used: list[FixRule] = [declared for plan in fixed.plans for declared in plan.declared]
        self.is_safe = not any(plan.is_unsafe for plan in fixed.plans)

    @property
    def promise(self) -> Promise:
        stated = [float(fix.definition["tolerance"]) for fix in self.used if "tolerance" in fix.definition]
        return Promise(self.is_safe, max(stated, default=None), {rule for fix in self.used for rule in fix.rules})

    def check_findings(self) -> None:
        """Checks that the findings that the fixes are for were offered a fix and are gone, and that none is new."""
        before, after = dict(sites(self.before.findings)), dict(sites(self.after.findings))
        for site in after.keys() - before.keys():
            if after[site].violation.rule.severity != "note":
                raise ExampleFailedError(f"the fix adds {site[0]}: {after[site].violation.message}")
        mended = []
        for plan in self._plans:
            own = [site for site in before if site[0] in plan.rules and site[1] == plan.subject.position]
            if own and all(site in after for site in own):
                raise ExampleFailedError(f"the fix leaves {listed([site[0] for site in own])}")
            mended += own
        offered = offers(self.before)
        # A check promises only the fixes that can be made first, and describes those that prepare for another.
        helps = [offer.help or "" for site in mended if (offer := offered.get(before[site].key))]
        if mended and not any(help.startswith("--fix") for help in helps):
            raise ExampleFailedError("the report does not offer the fix")


def check_attempt(case: Case, attempt: Attempt, *, is_thorough: bool) -> None:
    """Runs every test of a fixed example, and raises ExampleFailedError for the first that fails.

    Raises NotComparedError if the outputs could not be compared, but only after the other tests have passed.
    """
    if not is_thorough:
        compare(attempt.before, attempt.after, attempt.promise, is_brief=True)
        return
    attempt.check_findings()
    results = _written(case, attempt)
    compare(attempt.before, attempt.after, attempt.promise)
    for what, result in results.items():
        try:
            compare(attempt.before, result, attempt.promise, is_brief=True)
        except ExampleFailedError as error:
            raise ExampleFailedError(f"once {what}, {error}") from None
    _compare_with_other_constants(case, attempt)


def _written(case: Case, attempt: Attempt) -> dict[str, Checked]:
    """Writes the result in every way that the command can, and returns what is read back."""
    ways: dict[str, tuple[Case, str | None]] = {"edited in place": (case, None)}
    converted = {name: _converted(attempt.before, name) for name in ("tosa", "json")}
    ways |= {f"written as {name}": (case, name) for name in converted}
    if converted["json"]:
        ways["edited in place as JSON"] = case._replace(data=converted["json"]), None
        ways["converted from JSON to MLIR"] = case._replace(data=converted["json"]), "mlir"
    results = {}
    for what, (source, emit) in ways.items():
        chunks: list[bytes] = []
        try:
            report = repairing.fix_file(
                source.job, chunks.extend, unsafe=not attempt.is_safe, emit=emit, despite_errors=True
            )
        except UnwritableError as error:
            raise ExampleFailedError(f"the result cannot be {what}: {error}") from None
        if report.withheld:
            # A format need not hold a result whose original it cannot hold either.
            if emit in converted and not converted[emit]:
                continue
            general = (found for found in report.diagnostics if is_general(found.rule))
            reason = next(found.message for found in general if found.rule.startswith(FAMILY))
            raise ExampleFailedError(f"the result cannot be {what}: {reason}")
        results[what] = case._replace(data=b"".join(chunks)).checked()
        if again := Attempt(results[what], unsafe=not attempt.is_safe).used:
            raise ExampleFailedError(f"once {what}, it is fixed again, by the fix at {again[0].definition.origin}")
    return results


def _converted(checked: Checked, name: str) -> bytes | None:
    format = formats.named(name)
    limits = FormatLimits(Document(formats.named("mlir"), [checked.graph]), format)
    return None if limits.findings(checked) else b"".join(new_file(format, [checked]))


def _compare_with_other_constants(case: Case, attempt: Attempt) -> None:
    """Compares outputs again with random values in each constant in turn, since a splat hides a misplaced weight.

    The new values are kept for the next turn if the graph still breaks the same rules, gets the same fixes, and runs.
    """
    original, random = case.checked(), np.random.default_rng(0)
    constants = [
        (operator, name, value)
        for block in original.graph.blocks()
        for operator in block.operators
        for name, value in operator.attributes.items()
        if isinstance(value, Constant) and value.type.element != "index"
    ]
    for operator, name, constant in constants[:_MOST_VARIED_CONSTANTS]:
        kept = operator.attributes
        try:
            operator.attributes = {**kept, name: to_constant(sample(constant.type, random), constant.type.element)}
            varied = original.checker.check(original.graph)
            if dict(sites(varied.findings)).keys() == dict(sites(original.findings)).keys():
                again = Attempt(varied, unsafe=not attempt.is_safe)
                if again.used == attempt.used:
                    compare(again.before, again.after, again.promise, is_brief=True)
                    continue
        except (NotComparedError, RunError):
            pass
        except ExampleFailedError as error:
            raise ExampleFailedError(f"with random values in {operator.results[0].name}, {error}") from None
        operator.attributes = kept

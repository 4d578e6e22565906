"""Runs the families of fixes on a copy of a graph until none has more to do, and checks the copy after each."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from ..checks.checker import check
from ..diagnostics.findings import Checked, Finding
from ..errors import UnwritableError
from ..graph.edits import Transaction
from ..graph.model import Block
from ..graph.revision import Revision
from ..results import Fix
from . import summary
from .context import NARROWER, FixContext, element_of
from .passes import foreign_constants, narrow_safe, narrow_unsafe, powers, quantization, reshapes
from .plans import Applied, Blocked, Kind, Plan, Proposal

Site = tuple[str, int, int]
"""A finding's rule, its position, and which output it is about. A fix leaves these as they are."""

# With these, who makes or uses a value is not known, and a fix may be wrong or be made again without end.
_UNCLEAR_FLOW = frozenset({"graph/multiple-blocks", "graph/defined-twice", "graph/cycle"})


class _Family(NamedTuple):
    mends: tuple[str, ...]
    """How the ids of the rules that it is about start."""
    propose: Callable[[FixContext], Iterable[Proposal]]


class Fixed(NamedTuple):
    """A graph before and after its fixes."""

    original: Checked
    revision: Revision
    checked: Checked
    fixes: tuple[Fix, ...]
    notes: tuple[str, ...]
    """The fixes that were blocked, each with the reason."""


def fix(original: Checked, *, unsafe: bool, admits: Callable[[str], bool] | None = None) -> Fixed:
    """Fixes a copy of a graph. Findings of the rules that `admits` refuses are left as they are."""
    driver = Driver(original, admits)
    driver.run("safe")
    if unsafe:
        driver.run("unsafe")
    if driver.applied and original.graph.read_only:
        raise UnwritableError(original.graph.read_only)
    fixes = summary.fixes(driver.applied, driver.revision, original)
    notes = summary.notes((blocked for blocked, _ in driver.blocked), driver.revision, original)
    return Fixed(original, driver.revision, driver.context.checked, fixes, notes)


def sites(findings: Iterable[Finding]) -> Iterator[tuple[Site, Finding]]:
    outputs: dict[Block, dict[object, int]] = {}
    for finding in findings:
        block = finding.outputs_of
        if block and block not in outputs:
            outputs[block] = {value: index for index, value in reversed(list(enumerate(block.outputs)))}
        yield (finding.violation.rule.id, finding.position, outputs[block][finding.subject] if block else -1), finding


def error_kind(finding: Finding) -> str | None:
    """A constant may pass from one wide type to the other on its way to a narrow one, so they count as one fault."""
    rule = finding.violation.rule
    return None if rule.severity != "error" else "type/f64" if rule.id == "type/i64" else rule.id


class Driver:
    def __init__(self, checked: Checked, admits: Callable[[str], bool] | None = None) -> None:
        # Whether the user wants findings of a rule reported, and so fixed.
        self._admits = admits
        self.revision = Revision(checked.graph)
        self.context = FixContext(check(self.revision.graph, checked.target))
        self._sites = dict(sites(self.context.checked.findings))
        self.applied: list[Applied] = []
        # From the last round, in which nothing changed; with the rules that each is about.
        self.blocked: list[tuple[Blocked, tuple[str, ...]]] = []
        # For each finding that went: the kind of run that it took, and the help of the fix that did it.
        self.mended: dict[Site, tuple[Kind, str]] = {}
        self._kind: Kind = "safe"

    def run(self, kind: Kind) -> None:
        """Safe fixes all come first, so an unsafe one is made only where no safe one will do."""
        for finding in self.context.checked.findings:
            if finding.violation.rule.id in _UNCLEAR_FLOW:
                self.blocked = [(Blocked(finding.subject, f"{finding.violation.rule.id} must be mended first", ()), ())]
                return
        count, self._kind = -1, kind
        while count != len(self.applied):
            count, self.blocked = len(self.applied), []
            for family_kind, family in self._families(kind):
                if self._is_waived(family.mends):
                    continue
                proposals = list(family.propose(self.context))
                refused = self._apply([plan for plan in proposals if isinstance(plan, Plan)], family_kind)
                self.blocked += [(item, family.mends) for item in (*proposals, *refused) if isinstance(item, Blocked)]

    def _is_waived(self, mends: tuple[str, ...], element: str | None = None) -> bool:
        """Whether there are findings of these rules, about this element type if one is given, and all are ignored."""
        if self._admits is None:
            return False
        findings = (found for found in self.context.checked.findings if found.violation.rule.id.startswith(mends))
        rules = {found.violation.rule.id for found in findings if element is None or f"{element}>" in found.signature}
        return bool(rules) and not any(map(self._admits, rules))

    def _families(self, kind: Kind) -> Iterator[tuple[Kind, _Family]]:
        about_types = ("type/", "target/forbidden-type")
        yield "safe", _Family(("operator/foreign",), foreign_constants.adopt_constants)
        yield "safe", _Family(("reshape/placeholder",), reshapes.write_out_placeholders)
        use_def = self.context.use_def
        present = set(map(element_of, (*use_def.producers, *use_def.inputs)))
        widths = [wide for wide in NARROWER if wide in present and narrow_safe.is_refused(self.context, wide)]
        widths = [wide for wide in widths if not self._is_waived(about_types, wide)]
        for wide in widths:
            yield "safe", _Family(about_types, partial(narrow_safe.unused, wide=wide))
            for element in narrow_safe.cast_results(self.context, wide):
                yield "safe", _Family(about_types, partial(narrow_safe.narrow_chains, wide=wide, element=element))
        yield "safe", _Family(("operator/foreign",), foreign_constants.fold_quantization)
        yield "safe", _Family(("quant/not-deployable",), quantization.strip_quantization)
        if kind == "unsafe":
            for wide in widths:
                yield "unsafe", _Family(about_types, partial(narrow_unsafe.narrow_regions, wide=wide))
            yield "unsafe", _Family(("pow/",), powers.expand_powers)

    def _apply(self, plans: list[Plan], kind: Kind) -> list[Blocked]:
        """Makes the plans that add no error, and returns the others."""
        refused: list[Blocked] = []
        before = self.context.checked
        while plans:
            transaction = Transaction(self.revision.graph, plans, self.context.is_disposable)
            after = check(self.revision.graph, before.target)
            culprits = _culprits(plans, _added_errors(before, after), after)
            if not culprits:
                break
            transaction.undo()
            for plan, error in culprits.items():
                reason = f"the result would break {error.violation.rule.id}: {error.violation.message}"
                refused.append(Blocked(plan.subject, reason, plan.positions()))
            plans = [plan for plan in plans if plan not in culprits]
        if plans:
            self._record([Applied(kind, plan) for plan in plans], after)
        return refused

    def _record(self, applied: list[Applied], after: Checked) -> None:
        self.applied += applied
        self.revision.record(plan for _, plan in applied)
        owners = {position: each for each in reversed(applied) for position in each.plan.positions()}
        remaining = dict(sites(after.findings))
        for site in self._sites.keys() - remaining.keys():
            self.mended[site] = self._kind, owners.get(site[1], applied[0]).plan.help
        self._sites, self.context = remaining, FixContext(after)


def _added_errors(before: Checked, after: Checked) -> list[Finding]:
    known = Counter((error_kind(finding), finding.position) for finding in before.findings)
    added = []
    for finding in after.findings:
        key = error_kind(finding), finding.position
        known[key] -= 1
        if key[0] and known[key] < 0:
            added.append(finding)
    return added


def _culprits(plans: list[Plan], errors: list[Finding], after: Checked) -> dict[Plan, Finding]:
    """Each error is put down to the plan that changed its operator, or the nearest one before it."""
    if not errors:
        return {}
    owners: dict[object, Plan] = {}
    for plan in plans:
        owners.update(dict.fromkeys((*plan.operators(), *plan.retyped, *plan.replaced.values()), plan))
    for operator in (operator for block in after.use_def.blocks for operator in block.operators):
        candidates = (operator, *operator.results, *operator.operands)
        if owner := next(filter(None, map(owners.get, candidates)), None):
            owners.update({subject: owners.get(subject, owner) for subject in (operator, *operator.results)})
    culprits = {owners[error.subject]: error for error in reversed(errors) if error.subject in owners}
    return culprits or dict.fromkeys(plans, errors[0])

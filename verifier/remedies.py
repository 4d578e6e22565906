"""Completes the command that a report ends with: tries the options that it needs, and sees whether it gives a .tosa."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import chain

from .advice import floats
from .analysis.versions import is_outdated
from .diagnostics.findings import Checked
from .diagnostics.policy import Policy
from .graph import dtypes
from .graph.constants import Constant
from .results import FileReport, Remedy
from .rulebook.specification import relaxations

Retry = Callable[[Sequence[str]], FileReport]
"""Reports on the same file with more flags."""


def best_remedy(report: FileReport, checked: Sequence[Checked], policy: Policy, retry: Retry | None) -> Remedy | None:
    """Returns the remedy with the flags that are worth adding, and the count of errors that it then mends."""
    assert report.remedy
    if _awaits_quantising(report, checked):
        return None
    remedy, errors = report.remedy, _errors(report)
    pairs = list(zip(remedy.flags[::2], remedy.flags[1::2], strict=True))
    sizes = [pair for pair in pairs if pair[0] == "--input-shape"]
    remedy = remedy._replace(flags=tuple(chain(*sizes)))
    # The sizes come first, since an extension may be needed only while they are open.
    if retry and (tried := tuple(chain(*sizes or pairs))):
        after = retry(tried)
        rest = after.remedy or remedy._replace(errors=0, is_unsafe=False, flags=())
        mended = max(0, errors - _errors(after) + rest.errors)
        better = rest._replace(errors=mended, flags=tried + rest.flags, safe_errors=remedy.safe_errors)
        if after.passed and _will_deploy(after, checked, policy):
            better = better._replace(format="tosa")
        # With nothing to fix or to convert, the help's own word on the extension is enough.
        if sizes or (mended > remedy.errors and (after.remedy or better.format != remedy.format)):
            return better
    if remedy.errors == errors and _will_deploy(report, checked, policy):
        return remedy._replace(format="tosa")
    return remedy if remedy.errors or remedy.flags else None


def _awaits_quantising(report: FileReport, checked: Sequence[Checked]) -> bool:
    """Says whether a float model is refused for its floats. It must be exported again, so no fix to it would last."""
    errors = (each for each in report.diagnostics if each.severity == "error" and each.fix == "none")
    is_refused = any(each.rule == "type/needs-profile" for each in errors)
    return is_refused and not any(floats.has_floats(each.target) or floats.is_quantised(each) for each in checked)


def _will_deploy(report: FileReport, checked: Sequence[Checked], policy: Policy) -> bool:
    """Says whether a .tosa is sure to be written once the report's errors are gone.

    The format holds any legal TOSA within a level. Its own limits are not asked, since they take a copy of the graph.
    """
    # What the options excuse may be more than the format holds, and what they add may show only after the fixes.
    if len(checked) != 1 or report.ignored or report.baselined or policy.strict or policy.severity:
        return False
    graph, target, use_def = checked[0].graph, checked[0].target, checked[0].use_def
    is_legal = target.features.isdisjoint(relaxations()) and target.level.lower() != "none"
    if not is_legal or is_outdated(target.spec.version) or len(graph.functions) != 1 or graph.unread or graph.read_only:
        return False
    sources = [operator for operator in use_def.operators if not operator.operands]
    constants = [value for each in sources for value in each.attributes.values() if isinstance(value, Constant)]
    inner = {operator.name for operator in set(sources).difference(graph.declarations.operators)}
    return (
        all(constant.is_readable for constant in constants)
        and all(dtypes.unscaled(type.element) == type.element for type in use_def.types_made)
        and not any("declares-variable" in rule.traits for rule in filter(None, map(target.operator, inner)))
    )


def _errors(report: FileReport) -> int:
    return sum(diagnostic.severity == "error" for diagnostic in report.diagnostics)

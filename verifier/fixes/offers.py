"""Says, for each finding, whether a fix exists. It finds out by making the fixes on a copy of the graph."""

from __future__ import annotations

from collections.abc import Callable

from ..checks.checker import Checked
from ..diagnostics.causes import Offer
from ..diagnostics.findings import Finding
from ..graph.model import Value

NEEDS_TEXT = (
    "fixes need the text or JSON form; convert the file with "
    "`flatc --json --strict-json --raw-binary tosa.fbs -- FILE.tosa`"
)
_OPTIONS = {"safe": "--fix", "unsafe": "--fix --unsafe-fixes"}
_RULES = {"reshape/placeholder", "quant/not-deployable", "pow/base-may-be-negative", "pow/negative-base"}
_FOREIGN = {"arith.constant", "quant.qcast"}


def offers(checked: Checked) -> Callable[[Finding], Offer]:
    if not any(map(_may_be_fixable, checked.findings)):
        return lambda finding: Offer()
    from .driver import Driver, sites

    driver = Driver(checked)
    driver.run("safe")
    driver.run("unsafe")
    remaining = dict(sites(driver.context.checked.findings))
    obstacles: dict[int, list[tuple[str, tuple[str, ...]]]] = {}
    for blocked, rules in reversed(driver.blocked):
        for position in blocked.positions:
            obstacles.setdefault(position, []).append((blocked.reason, rules))
    offered: dict[int, Offer] = {}
    for site, finding in sites(checked.findings):
        if site not in remaining:
            kind, help = driver.mended[site]
            is_binary = checked.graph.format == "flatbuffer"
            help = f"{_OPTIONS[kind]} {help}"
            offered[id(finding)] = Offer("none", f"{help}, but {NEEDS_TEXT}") if is_binary else Offer(kind, help)
        elif _may_be_fixable(finding):
            reasons = (reason for reason, rules in obstacles.get(site[1], ()) if site[0].startswith(rules))
            if reason := next(reasons, None):
                offered[id(finding)] = Offer(
                    "none", f"{finding.violation.help or ''} There is no fix: {reason}.".lstrip()
                )
    return lambda finding: offered.get(id(finding), Offer())


def _may_be_fixable(finding: Finding) -> bool:
    rule_id, operator = finding.violation.rule.id, finding.operator
    if rule_id.startswith(("type/", "target/forbidden-type")):
        values = (*operator.operands, *operator.results) if operator else (finding.subject,)
        return any(isinstance(v, Value) and v.type and v.type.element in ("f64", "i64") for v in values)
    return rule_id in _RULES or (rule_id == "operator/foreign" and operator is not None and operator.name in _FOREIGN)

"""Says, for each finding, whether a fix exists. It finds out by making the fixes on a copy of the graph."""

from __future__ import annotations

from ..diagnostics.findings import Checked, Finding, FindingKey, Offer
from ..graph.model import Value

_OPTIONS = {"safe": "--fix", "unsafe": "--fix --unsafe-fixes"}
_RULES = {"reshape/placeholder", "quant/not-deployable", "pow/base-may-be-negative", "pow/negative-base"}
_FOREIGN = {"arith.constant", "quant.qcast"}


def offers(checked: Checked) -> dict[FindingKey, Offer]:
    if not any(map(_may_be_fixable, checked.findings)):
        return {}
    from .driver import Driver, sites

    driver = Driver(checked)
    driver.run("safe")
    driver.run("unsafe")
    remaining = dict(sites(driver.context.checked.findings))
    obstacles: dict[int, list[tuple[str, tuple[str, ...]]]] = {}
    for blocked, rules in reversed(driver.blocked):
        for position in blocked.positions:
            obstacles.setdefault(position, []).append((blocked.reason, rules))
    offered: dict[FindingKey, Offer] = {}
    for site, finding in sites(checked.findings):
        if site not in remaining:
            kind, help = driver.mended[site]
            read_only = checked.graph.read_only
            help = f"{_OPTIONS[kind]} {help}"
            offered[finding.key] = Offer("none", f"{help}, but {read_only}") if read_only else Offer(kind, help)
        elif _may_be_fixable(finding):
            reasons = (reason for reason, rules in obstacles.get(site[1], ()) if site[0].startswith(rules))
            if reason := next(reasons, None):
                offered[finding.key] = Offer(
                    "none", f"{finding.violation.help or ''} There is no fix: {reason}.".lstrip()
                )
    return offered


def _may_be_fixable(finding: Finding) -> bool:
    rule_id, operator = finding.violation.rule.id, finding.operator
    if rule_id.startswith(("type/", "target/forbidden-type")):
        values = (*operator.operands, *operator.results) if operator else (finding.subject,)
        return any(isinstance(v, Value) and v.type and v.type.element in ("f64", "i64") for v in values)
    return rule_id in _RULES or (rule_id == "operator/foreign" and operator is not None and operator.name in _FOREIGN)

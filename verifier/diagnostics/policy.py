"""Which findings count, and how much."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from ..results import Severity
from ..rulebook.rules import Rule
from ..rulebook.target import Target
from ..words import plural
from .findings import Checked, Finding, Violation

UNREADABLE = "file/unreadable"


class Judgement(NamedTuple):
    findings: list[Finding]
    """Those that count, with the severities that the policy gives them."""
    undecided: tuple[tuple[str, int], ...]
    ignored: int
    baselined: int


class Policy(NamedTuple):
    """The user's choice of rules and severities. A selector is a rule's id or its family, and the id wins."""

    select: Collection[str] | None = None
    ignore: Collection[str] = ()
    severity: Mapping[str, Severity] | None = None
    strict: bool = False
    known: Counter[tuple[str, str]] | None = None
    """The baseline's count for each rule and signature."""

    def admits(self, rule_id: str) -> bool:
        for selector in (rule_id, family(rule_id)):
            if selector in self.ignore:
                return False
            if self.select and selector in self.select:
                return True
        return self.select is None

    @property
    def filter(self) -> Callable[[str], bool] | None:
        """The method `admits`, or None if every rule is admitted."""
        return cache(self.admits) if self.select is not None or self.ignore else None

    def insisting_on(self, *rule_ids: str) -> "Policy":
        """Returns a policy under which these rules are errors, since the user must learn why nothing was written."""
        return self._replace(
            select=None if self.select is None else (*self.select, *rule_ids),
            ignore=tuple(each for each in self.ignore if each not in (*rule_ids, *map(family, rule_ids))),
            severity={**(self.severity or {}), **dict.fromkeys(rule_ids, "error")},
            known=Counter({key: count for key, count in (self.known or {}).items() if key[0] not in rule_ids}),
        )

    def severity_of(self, rule: Rule, target: Target) -> Severity:
        chosen = self.severity or {}
        severity = chosen.get(rule.id) or chosen.get(family(rule.id)) or target.severity_of(rule)
        return "error" if self.strict and severity == "warning" else severity

    def judge(self, graphs: Iterable[Checked]) -> list[Judgement]:
        """Decides which findings count in each graph of one file. The graphs share the file's baseline."""
        known = Counter(self.known)
        return [self._judge(checked, known) for checked in graphs]

    def _judge(self, checked: Checked, known: Counter[tuple[str, str]]) -> Judgement:
        admits = self.filter
        admitted = [finding for finding in checked.findings if not admits or admits(finding.violation.rule.id)]
        ignored = len(checked.findings) - len(admitted)
        undecided = tuple(entry for entry in checked.undecided.most_common() if self.admits(entry[0]))
        if self.strict and undecided:
            admitted += _undecided_findings(checked, undecided)
        new = list(_beyond(known, admitted)) if known else admitted
        rules = {finding.violation.rule.id: finding.violation.rule for finding in new}
        severities = {rule_id: self.severity_of(rule, checked.target) for rule_id, rule in rules.items()}
        weighed = [_with_severity(finding, severities[finding.violation.rule.id]) for finding in new]
        return Judgement(weighed, undecided, ignored, len(admitted) - len(new))


def _with_severity(finding: Finding, severity: Severity) -> Finding:
    rule = finding.violation.rule
    if severity == rule.severity:
        return finding
    return finding.restated(finding.violation._replace(rule=rule._replace(severity=severity)))


def family(rule_id: str) -> str:
    return rule_id.partition("/")[0]


def _beyond(known: Counter[tuple[str, str]], findings: list[Finding]) -> Iterator[Finding]:
    """Yields the findings that the baseline does not cover, and takes the others off its counts."""
    for finding in findings:
        key = finding.violation.rule.id, finding.signature
        known[key] -= 1
        if known[key] < 0:
            yield finding


def _undecided_findings(checked: Checked, undecided: tuple[tuple[str, int], ...]) -> Iterator[Finding]:
    graph, rules = checked.graph, checked.target.rules()
    # A reader that could not decide a rule has said why.
    explained = {found.rule for found in graph.reader_findings}
    for rule_id, count in undecided:
        # A rule that the target lacks is from an older version, and such a graph already has file/older-version.
        if rule_id in explained or rule_id not in rules:
            continue
        message = f"undecided in {plural(count, 'place')}, where a size is dynamic or a value is unknown"
        help = "--strict fails what it cannot decide. Export with static shapes and the weights in place."
        yield Finding(Violation(rules[rule_id], message, help), (*graph.functions, graph.declarations)[0])

"""Runs a list of checks and limits over one scope."""

from __future__ import annotations

from collections.abc import Iterable

from ..diagnostics.findings import Violation, violation
from ..rulebook import needs
from ..rulebook.language.expressions import OperandError, Scope, SilencedError
from ..rulebook.rules import Check, Limits
from ..rulebook.target import Target


class Outcome:
    __slots__ = ("left_to_interpreter", "undecided", "violations")

    def __init__(self) -> None:
        self.violations: list[Violation] = []
        # The ids of the rules that a dynamic size or an unknown constant left open.
        self.undecided: list[str] = []
        # Set if the operator must be run on its constant inputs: the rules of `undecided` that the run would decide.
        self.left_to_interpreter: list[str] | None = None

    def run_checks(self, checks: Iterable[Check], scope: Scope, target: Target) -> None:
        without_meaning: set[str] = set()
        for check in checks:
            rule = check.rule
            # Two profiles may have the same check, and one finding will do.
            if rule.id in without_meaning or (check.unless and needs.is_met(check.unless, target.features)):
                continue
            if without_meaning and not without_meaning.isdisjoint(check.after):
                without_meaning.add(rule.id)
                continue
            try:
                verdict = check.decide(scope)
            except (SilencedError, OperandError) as error:
                self._pass_over(error)
                without_meaning.add(rule.id)
                continue
            if verdict.holds is None and rule.severity != "note":
                self.undecided.append(rule.id)
            elif verdict.holds is False:
                without_meaning.add(rule.id)
                lacking = needs.lacking(check.unless, target.features)
                self.violations.append(Violation(rule, verdict.message, verdict.help, lacking))

    def run_limits(self, limits: Limits, scope: Scope, target: Target, subject: object) -> None:
        for name, quantity in limits:
            try:
                value = quantity.number(scope)
            except (SilencedError, OperandError) as error:
                self._pass_over(error)
                continue
            if value is None:
                self.undecided.append(limit_rule(name))
            elif value > target.limits[name].value:
                self.violations.append(limit_violation(name, subject, quantity.text, value, target))

    def _pass_over(self, error: SilencedError | OperandError) -> None:
        """Ignores a rule's failure to evaluate if the operator already has an error, and otherwise raises it.

        A rule need not cope with a float index that has been reported. On a valid operator, the rule is at fault.
        """
        if isinstance(error, OperandError) and all(found.rule.severity != "error" for found in self.violations):
            raise error


def limit_rule(name: str) -> str:
    return f"level/{name.lower().replace('_', '-')}"


def limit_violation(name: str, subject: object, quantity: str, value: int, target: Target) -> Violation:
    limit, owner = target.limits[name]
    details = {"subject": subject, "quantity": quantity, "value": value, "limit": limit, "owner": owner}
    return violation(limit_rule(name), details | {"version": target.spec.version})

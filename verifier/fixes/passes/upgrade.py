"""Upgrades a graph of an older version: binds each operator under its old rule, and builds it under the target's.

The builder carries arguments across by name. An operator's `upgrade` in the older version's file states what differs.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from operator import itemgetter
from typing import Any

from ...analysis.facts import Facts
from ...analysis.versions import older_version
from ...checks.checker import Checker
from ...checks.version_skew import older_target
from ...graph.model import UNREAD_OPERATOR, Operator, Value
from ...graph.use_def import UseDef
from ...rulebook.binding import BoundOperator
from ...rulebook.fix_rules import ALL_OUTPUTS, BuildStep, FixRule, Safety, compile_fix, step_key
from ...rulebook.language.operands import Fact
from ...rulebook.signature import OperatorRule
from ...rulebook.target import Target
from ..builder import BuildError
from ..context import OLDER_VERSION, FixContext
from ..patterns import DoesNotApplyError, Rewriter, instantiate
from ..plans import Blocked, Plan, Proposal
from .quantization import unstated_zero_point

_MISSING = "attribute/missing"


def upgrade(context: FixContext, safety: Safety) -> Iterator[Proposal]:
    """Upgrades every older operator or none, since no version reads a mixture."""
    graph, version = context.checked.graph, context.target.spec.version
    older = older_version(graph, version)
    assert older
    subject = next(each.subject for each in context.checked.findings if each.violation.rule.id == OLDER_VERSION)
    plan = Plan(subject, f"upgraded the graph from TOSA {older} to {version}", f"upgrades it to TOSA {version}")
    plan.version, plan.uncovers_errors = version, True
    upgrader = _Upgrader(context, older_target(graph, older, context.target))
    for operator in context.operators():
        try:
            upgrader.add(plan, operator)
        except BuildError as error:
            reason = f"{operator.name} cannot be upgraded: {error}"
            yield Blocked(operator, reason, [subject.position], (OLDER_VERSION,), help=f"There is no fix: {reason}.")
            return
    if upgrader.caveats:
        caveat = f", though {'; and '.join(upgrader.caveats)}"
        plan.is_unsafe, plan.message, plan.help = True, plan.message + caveat, plan.help + caveat
        if safety == "safe":
            yield Blocked(subject, f"the upgrade needs --unsafe-fixes, since {'; and '.join(upgrader.caveats)}", ())
    # Drop the new constants that nothing uses, such as the shape of a RESHAPE that was folded.
    plan.retired += [operator for operator in plan.inserted if context.has(operator, "constant")]
    yield plan


class _MixedFacts(Facts):
    """Gives the facts of existing values under the older version, and of new values under the target's."""

    def __init__(self, use_def: UseDef, target: Target, older: Facts) -> None:
        super().__init__(use_def, target)
        self._older = older
        self._originals = {*use_def.producers, *use_def.inputs}

    def of(self, value: Value, fact: Fact) -> Any:
        return self._older.of(value, fact) if value in self._originals else super().of(value, fact)


class _Upgrader:
    def __init__(self, context: FixContext, older: Target) -> None:
        checked, use_def = context.checked, UseDef(context.checked.graph)
        self._old = FixContext(checked._replace(target=older, checker=Checker(older)), None)
        facts = _MixedFacts(use_def, checked.target, checked.facts)
        self._new = FixContext(checked._replace(use_def=use_def, facts=facts), None)
        self._rewriter = Rewriter(self._new, "safe")
        self._declared_upgrades = cache(self._compile_upgrades)
        # How results may change, for each kind of operator whose upgrade is unsafe.
        self.caveats: dict[str, None] = {}

    def add(self, plan: Plan, operator: Operator) -> None:
        """Adds the upgrade of one operator to the plan. Raises BuildError."""
        if unread := operator.attributes.get(UNREAD_OPERATOR):
            raise BuildError(f"it holds a {unread} that is not read; print the file with --mlir-print-op-generic")
        old = self._old.rule(operator)
        if old is None or operator.is_foreign or self._old.target.reading(operator) is self._new.target:
            return
        new = self._new.target.operator(old.name)
        if not self._declared_upgrades(old) and new and _has_same_arguments(old, new):
            if operator.name != old.name:
                plan.rewritten[operator] = Operator(old.name, operator.operands, (), operator.attributes)
            return
        bound = self._bind(operator)
        built = self._build(bound)
        self._keep_unknown_attributes(old, operator, built[-1])
        # The builder may have guessed an attribute that the file lacks. A later fix adds it, and says if that is safe.
        missing = {each.details["name"] for each in bound.mismatches if each.rule == _MISSING}
        built[-1].attributes = {name: value for name, value in built[-1].attributes.items() if name not in missing}
        self._require_same_faults(operator, built)
        self._rewriter.install(plan, operator, [*map(self._folded, built[:-1]), built[-1]])

    def _build(self, bound: BoundOperator) -> list[Operator]:
        """Returns the operators that take an operator's place."""
        for fix in self._declared_upgrades(bound.rule):
            try:
                built = instantiate(self._new, self._old.bind(bound.operator), fix)
            except DoesNotApplyError as error:
                # An upgrade with no `when` fails only on a wrong argument. The fallback below might drop it.
                if str(error) or fix.when is None:
                    raise BuildError(str(error) or "its arguments do not fit its rule") from None
            else:
                if fix.definition.get("safety") == "unsafe" and fix.help:
                    self.caveats[fix.help(bound.scope)] = None
                return built
        return instantiate(self._new, bound, _carried_by_name(bound))

    def _bind(self, operator: Operator) -> BoundOperator:
        """Binds an operator under its old rule, and refuses one whose arguments could not be carried across."""
        bound = self._old.bind(operator)
        new = self._new.target.operator(bound.rule.name)
        for mismatch in bound.mismatches:
            if mismatch.rule == _MISSING and new and _MISSING in new.fixable_rules:
                continue
            if mismatch.rule.startswith(("attribute/", "operator/kind")) or mismatch.rule.endswith("-count"):
                raise BuildError(f"it breaks {mismatch.rule}")
        if reason := unstated_zero_point(bound):
            raise BuildError(reason)
        # The old rule ignores an attribute that is named like a new input, so that input would get the default.
        inputs = {each.name.lower() for each in new.inputs[len(operator.operands) :]} if new else ()
        for name in operator.attributes:
            if name.lower() in inputs and name not in bound.rule.attribute_spellings:
                raise BuildError(f"TOSA {self._old.target.spec.version} does not read its attribute {name}")
        return bound

    def _compile_upgrades(self, rule: OperatorRule) -> list[FixRule]:
        signatures = self._new.target.in_every_version
        return [compile_fix(each, (), rule, signatures) for each in rule.definition.items_of("upgrade")]

    def _keep_unknown_attributes(self, old: OperatorRule, operator: Operator, built: Operator) -> None:
        """Keeps the attributes that the old rule does not name, unless the upgrade has worked them out."""
        if built.name == old.name and (new := self._new.rule(built)):
            settled = [*old.attributes, *(each for each in new.attributes if each.default is None)]
            known = {spelling for attribute in settled for spelling in attribute.spellings}
            unknown = {name: value for name, value in operator.attributes.items() if name not in known}
            built.attributes = {**built.attributes, **unknown}

    def _require_same_faults(self, operator: Operator, built: list[Operator]) -> None:
        """Raises BuildError if the new operators would no longer break a check that the old one breaks."""
        faults = [
            each for each in self._old.violations(operator) if each.rule.operator and each.rule.severity == "error"
        ]
        for fault in faults:
            is_kept = any(each.rule.id == fault.rule.id for new in built for each in self._new.violations(new))
            if not is_kept and not fault.rule.definition.get("lifted_by_upgrade"):
                raise BuildError(f"it breaks {fault.rule.id}")

    def _folded(self, operator: Operator) -> Operator:
        """Folds an operator that only rearranges a constant, since weights and PAD's value must be constants."""
        context = self._new
        if context.has(operator, "moves-data") and context.checked.facts.of(operator.operands[0], "is_literal"):
            with suppress(BuildError):
                constant = context.builder.as_constant(operator.results[0])
                return context.builder.constant_operator(constant, operator.results[0], operator.position)
        return operator


def _has_same_arguments(old: OperatorRule, new: OperatorRule) -> bool:
    """Says whether an operator that fits the old rule's arguments fits the new rule's as it is written."""
    inputs = [[(each.name, each.is_list, each.is_optional) for each in rule.inputs] for rule in (old, new)]
    before, after = ({(each.name, each.spellings) for each in rule.attributes} for rule in (old, new))
    required = {(each.name, each.spellings) for each in new.attributes if each.is_required}
    return inputs[0] == inputs[1] and required <= before <= after


def _carried_by_name(bound: BoundOperator) -> FixRule:
    """Returns the upgrade of an operator that declares none: the same operator, with every attribute stated."""
    step = BuildStep(
        bound.rule.name, "this", {name: itemgetter(name) for name in bound.attributes}, None, None, None, False
    )
    return FixRule((), "safe", None, {step_key(ALL_OUTPUTS): step}, None, None, None, bound.rule.definition)

"""Checks operators against their rules."""

from __future__ import annotations

from ..diagnostics.findings import Violation, violation
from ..graph import dtypes
from ..graph.model import CALL, Operator
from ..rulebook import needs
from ..rulebook.binding import Ask, BoundOperator
from ..rulebook.rules import Check
from ..rulebook.signature import OperatorRule
from ..rulebook.target import Target
from . import type_support
from .attributes import with_unknown_attributes
from .predicates import Outcome
from .tensors import check_tensors


class OperatorChecker:
    def __init__(self, target: Target) -> None:
        self._target = target

    def decide(self, operator: Operator, ask: Ask) -> Outcome:
        if (own := self._target.reading(operator)) is not self._target:
            return OperatorChecker(own).decide(operator, ask)
        outcome = self._decide(operator, ask)
        outcome.violations = [found for found in outcome.violations if not type_support.is_waived(found, self._target)]
        return outcome

    def _decide(self, operator: Operator, ask: Ask) -> Outcome:
        outcome, target = Outcome(), self._target
        rule = target.operator(operator.name)
        if rule is None:
            if operator.name != CALL:
                outcome.violations.append(type_support.unknown_operator(operator, target))
            check_tensors((value.type for value in (*operator.operands, *operator.results)), target, outcome)
            return outcome
        if rule.name in target.forbidden_operators:
            outcome.violations.append(violation("target/forbidden-operator", {"op": rule.name, "target": target.name}))
        outcome.violations += type_support.newer_attributes(rule, operator, target)
        self._apply(rule, operator, ask, outcome, checks_tensors=True)
        outcome.left_to_interpreter = _left_to_interpreter(rule, operator, ask, outcome)
        for signature in target.signatures(rule.name, operator.attributes):
            self._apply(signature, operator, ask, outcome, checks_tensors=False)
        # Newer writers print a later version's switches as false, which is harmless unless something is wrong.
        extra = operator.attributes.keys() - rule.attribute_spellings
        if any(outcome.violations or operator.attributes[name] is not False for name in extra):
            outcome.violations = with_unknown_attributes(outcome.violations, rule, operator, target)
        return outcome

    def _apply(self, rule: OperatorRule, operator: Operator, ask: Ask, outcome: Outcome, checks_tensors: bool) -> None:
        target = self._target
        binding = BoundOperator(rule, operator, target, ask)
        mismatches = [violation(*mismatch) for mismatch in binding.mismatches]
        outcome.violations += type_support.in_newer_rows(mismatches, rule, operator, target)
        outcome.undecided += binding.undecided
        types = [value.type for value in (*operator.operands, *operator.results)]
        elements = type_support.as_in_rows(rule, binding.elements, target)
        # An i64 constant that only holds a list, such as a permutation, does not count as an i64 tensor.
        lists = [i for i, type in enumerate(types) if type and type.element == "i64" and ask(i, "is_integer_list")]
        if lists:
            types = [type for slot, type in enumerate(types) if slot not in lists]
            elements = {variable: element for variable, element in elements.items() if element != "i64"}
        # A type that the version lacks altogether is the tensor's fault, unless a row admits it here.
        present = {type.element for type in types if type and type.kind == "tensor"}
        unknown_elements = {
            e for e in present.difference(target.spec.elements) if not type_support.is_relaxed(e, target)
        }
        admitted = bool(unknown_elements and rule.rows) and unknown_elements <= set(elements.values())
        admitted = admitted and bool(type_support.deployable(rule.need_of(elements), target))
        if checks_tensors:
            inner = [value.type for region in operator.regions for value in (*region.inputs, *region.outputs)]
            check_tensors(types + inner, target, outcome, admitted)
        found = [type_support.unmet_need("operator", rule.name, rule.need, target)]
        if rule.rows and elements and (admitted or unknown_elements.isdisjoint(elements.values())):
            found.append(type_support.row_violation(rule, elements, target))
        if "moves-data" in rule.traits:
            found.append(type_support.quantization_change(binding))
        found += self._argument_violations(rule, binding)
        outcome.violations += filter(None, found)
        outcome.run_checks(rule.checks, binding.scope, target)
        outcome.run_limits(rule.limits, binding.scope, target, rule.name)

    def _argument_violations(self, rule: OperatorRule, binding: BoundOperator) -> list[Violation | None]:
        target, found = self._target, []
        untyped = (operand.element for argument, operand in binding.arguments if argument.element is None)
        for element in dict.fromkeys(untyped):
            need = target.spec.elements.get(element, needs.NOTHING)
            found.append(type_support.unmet_need("type", f"{rule.name} on {element}", need, target))
        for attribute in rule.attributes:
            if attribute.enumerators and (value := binding.scope.get(attribute.name)):
                what = f"{rule.name} with {attribute.name} {value}"
                found.append(type_support.unmet_need("attribute", what, attribute.enumerators[value], target))
        for argument, operand in binding.arguments:
            lifted_by = argument.literal_unless
            if lifted_by is None or argument in rule.outputs or needs.is_met(lifted_by, target.features):
                continue
            if operand.ask("is_literal") is False:
                found.append(violation("operator/not-constant", {"name": operand.name}, lifted_by))
        return found


def _left_to_interpreter(rule: OperatorRule, operator: Operator, ask: Ask, outcome: Outcome) -> list[str] | None:
    """Returns an operator's undecided REQUIREs if running it on its constant inputs would decide them, or else None.

    An integer accumulator is run too, since no rule states when it overflows.
    """
    if not outcome.undecided and "accumulates" not in rule.traits:
        return None
    result = operator.results[0].type if operator.results else None
    if result is None or result.kind != "tensor":
        return None
    open_checks = rule.checks if outcome.undecided else ()
    undecided = [check.rule.id for check in open_checks if check.rule.id in outcome.undecided and _is_required(check)]
    may_overflow = "accumulates" in rule.traits and dtypes.integer_width(result.element)
    return undecided if (undecided or may_overflow) and ask(len(operator.operands), "is_constant") else None


def _is_required(check: Check) -> bool:
    """Says whether it is a REQUIRE of the specification, which the operator's kernel tests too."""
    return check.rule.definition.get("clause") == "REQUIRE" and check.rule.definition.origin.namespace == 0

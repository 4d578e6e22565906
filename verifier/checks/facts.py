"""What is known of a value from the operators before it. The rules' `computes` and `nonnegative` say how."""

from __future__ import annotations

from collections.abc import Hashable
from functools import partial
from typing import Any

from ..graph import elements
from ..graph.constants import Constant
from ..graph.links import Links
from ..graph.model import Block, Operator, Value
from ..rulebook.expressions import Expression, SilencedError
from ..rulebook.operands import Fact, Operand
from ..rulebook.operators import INTEGERS, OperatorRule
from ..rulebook.target import Target
from .binding import Binding, Slot
from .predicates import Outcome

# How far back a question is followed. Answers are kept, so a longer chain is still known when asked about in order.
_MAX_DEPTH = 24
_MAX_COMPARED_ELEMENTS = 64


class Facts:
    def __init__(self, links: Links, target: Target) -> None:
        self._links = links
        self._target = target
        self._answers: dict[tuple[Value, Fact], Any] = {}
        self._fingerprints: dict[tuple[Value, Fact], Hashable] = {}
        self._depth = 0

    def ask(self, operator: Operator, slot: Slot, fact: Fact) -> Any:
        if isinstance(slot, str):
            constant = operator.attributes[slot]
            return constant if fact == "constant" else fact == "is_nonnegative" and _is_nonnegative(constant)
        if fact == "first_use":
            return [*operator.operands, *operator.results].index(_value_at(operator, slot))
        return self.of(_value_at(operator, slot), fact)

    def fingerprint(self, operator: Operator, slot: Slot, fact: Fact) -> Hashable:
        """Equal fingerprints mean answers that no rule can tell apart."""
        if isinstance(slot, str) or fact == "first_use":
            return _fingerprint(self.ask(operator, slot, fact))
        key = _value_at(operator, slot), fact
        if key not in self._fingerprints:
            self._fingerprints[key] = _fingerprint(self.of(*key))
        return self._fingerprints[key]

    def of(self, value: Value, fact: Fact) -> Any:
        key = value, fact
        if key not in self._answers:
            if self._depth >= _MAX_DEPTH:
                return None
            # A cycle finds this in place of the answer.
            self._answers[key] = None
            self._depth += 1
            self._answers[key] = self._work_out(value, fact)
            self._depth -= 1
        return self._answers[key]

    def _work_out(self, value: Value, fact: Fact) -> Any:
        if fact == "users":
            return tuple(user.name if isinstance(user, Operator) else "" for user in self._links.users(value))
        producer = self._links.producers.get(value)
        rule = self._target.operator(producer.name) if producer else None
        if producer is None or rule is None:
            # Of an undefined value or a foreign operator's, nothing is known: that fault has its own error.
            return False if fact == "is_literal" and value in self._links.inputs else None
        if fact == "producer":
            return rule.name
        if fact == "is_literal":
            return rule.makes_literal
        if fact == "is_integer_list":
            users = self._links.users(value)
            return rule.makes_literal and bool(users) and all(self._reads_as_list(user, value) for user in users)
        if fact == "constant":
            return self._constant(value, producer, rule)
        constant = self.of(value, "constant")
        return _is_nonnegative(constant) if constant else self._evaluate(rule.nonnegative, producer, rule)

    def _reads_as_list(self, user: Operator | Block, value: Value) -> bool:
        if not isinstance(user, Operator) or not (rule := self._target.operator(user.name)):
            return False
        lists = {slot for slot, argument in enumerate(rule.inputs) if argument.element == INTEGERS}
        return all(slot in lists for slot, operand in enumerate(user.operands) if operand is value)

    def _constant(self, value: Value, producer: Operator, rule: OperatorRule) -> Constant | None:
        if value.type is None:
            return None
        if "constant" in rule.traits:
            written = (producer.attributes.get(name) for attribute in rule.attributes for name in attribute.spellings)
            result: Any = next((item for item in written if isinstance(item, Constant)), Constant(value.type))
        else:
            result = self._evaluate(rule.computes, producer, rule)
        if isinstance(result, Operand):
            result = result.ask("constant")
        elif isinstance(result, tuple):
            result = None if None in result else elements.from_numbers(value.type.element, result)
        if not isinstance(result, Constant):
            return None
        if value.type.size == 0:
            return elements.from_numbers(value.type.element, ())
        return result if value.type.size in (None, result.type.size) else Constant(value.type)

    def _evaluate(self, formula: Expression | None, operator: Operator, rule: OperatorRule) -> Any:
        if formula is None:
            return None
        try:
            return formula(Binding(rule, operator, self._target, partial(self.ask, operator), Outcome()).scope)
        except SilencedError:
            return None


def _value_at(operator: Operator, slot: int) -> Value:
    operands = operator.operands
    return operands[slot] if slot < len(operands) else operator.results[slot - len(operands)]


def _fingerprint(answer: Any) -> Hashable:
    is_small = isinstance(answer, Constant) and answer.is_readable and (answer.type.size or 0) <= _MAX_COMPARED_ELEMENTS
    fingerprint: Hashable = elements.expand(answer) if is_small else answer
    return fingerprint


def _is_nonnegative(constant: Any) -> bool:
    return bool(constant.is_readable) and all(number >= 0 for _, number in elements.extremes(constant))

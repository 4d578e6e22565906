"""What is known of a value from the operators before it. The rules' `computes` and `nonnegative` say how."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from functools import partial
from typing import Any

from ..graph import elements
from ..graph.constants import Constant
from ..graph.model import CALL, Block, Operator, Value
from ..graph.use_def import UseDef
from ..rulebook.binding import BoundOperator, Slot
from ..rulebook.language.expressions import Expression, OperandError, SilencedError
from ..rulebook.language.operands import Fact, Operand
from ..rulebook.signature import INTEGERS, OperatorRule
from ..rulebook.target import Target

Question = tuple[Slot, Fact]

# How far back a question is followed on Python's stack. A longer chain is answered in pieces, from its far end.
_MAX_DEPTH = 24
_MAX_COMPARED_ELEMENTS = 64
# In the whole graph. A line of text can ask for thousands, and they are kept. Small results are always worked out.
_MAX_COMPUTED_ELEMENTS = 1 << 21


class _TooDeepError(Exception):
    """Its argument is the question to answer first."""


class Facts:
    def __init__(self, use_def: UseDef, target: Target) -> None:
        self._use_def = use_def
        self._target = target
        self._answers: dict[tuple[Value, Fact], Any] = {}
        self._fingerprints: dict[tuple[Value, Fact], Hashable] = {}
        self._depth = 0
        self._elements_left = _MAX_COMPUTED_ELEMENTS

    def ask(self, operator: Operator, slot: Slot, fact: Fact) -> Any:
        if isinstance(slot, str):
            constant = operator.attributes[slot]
            return constant if fact == "constant" else fact == "is_nonnegative" and _is_nonnegative(constant)
        if fact == "first_use":
            return [*operator.operands, *operator.results].index(_value_at(operator, slot))
        return self.of(_value_at(operator, slot), fact)

    def fingerprints(self, operator: Operator, questions: Iterable[Question]) -> tuple[Hashable, ...]:
        """Equal fingerprints mean answers that no rule can tell apart."""
        values, known, found = [*operator.operands, *operator.results], self._fingerprints, []
        for slot, fact in questions:
            if isinstance(slot, str) or fact == "first_use":
                found.append(_fingerprint(self.ask(operator, slot, fact)))
                continue
            key = values[slot], fact
            found.append(known[key] if key in known else known.setdefault(key, _fingerprint(self.of(*key))))
        return tuple(found)

    def of(self, value: Value, fact: Fact) -> Any:
        key = value, fact
        if key in self._answers:
            return self._answers[key]
        if self._depth >= _MAX_DEPTH:
            raise _TooDeepError(key)
        pending = [key]
        while pending:
            # A cycle finds this in place of the answer.
            self._answers[pending[-1]] = None
            self._depth += 1
            try:
                self._answers[pending[-1]] = self._work_out(*pending[-1])
                pending.pop()
            except _TooDeepError as error:
                if self._depth > 1:
                    del self._answers[key]
                    raise
                pending.append(error.args[0])
            finally:
                self._depth -= 1
        return self._answers[key]

    def _work_out(self, value: Value, fact: Fact) -> Any:
        if fact == "users":
            return tuple(user.name if isinstance(user, Operator) else "" for user in self._use_def.users(value))
        producer = self._use_def.producers.get(value)
        rule = self._target.operator(producer.name) if producer else None
        if producer is None or rule is None:
            # Of an undefined value or a foreign operator's, nothing is known: that fault has its own error.
            is_passed_in = producer.name == CALL if producer else value in self._use_def.inputs
            return False if fact == "is_literal" and is_passed_in else None
        if fact == "producer":
            return rule.name
        if fact == "sources":
            return tuple(
                Operand(f"input {slot}", source.type, partial(self.ask, producer, slot)) if source.type else None
                for slot, source in enumerate(producer.operands)
            )
        if fact == "is_literal":
            return rule.makes_literal
        if fact == "is_integer_list":
            users = self._use_def.users(value)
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
        elif self._elements_left < 0 and (value.type.size or 0) not in range(1, _MAX_COMPARED_ELEMENTS + 1):
            is_constant = rule.computes and all(self.of(operand, "constant") for operand in producer.operands)
            return Constant(value.type) if is_constant else None
        else:
            result = self._evaluate(rule.computes, producer, rule)
        if isinstance(result, Operand):
            result = result.ask("constant")
        elif isinstance(result, tuple):
            self._elements_left -= len(result)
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
            return formula(BoundOperator(rule, operator, self._target, partial(self.ask, operator)).scope)
        except SilencedError:
            return None
        except OperandError:
            # The operator has the wrong types, and its own check says so.
            if formula.origin.is_shipped:
                return None
            raise


def _value_at(operator: Operator, slot: int) -> Value:
    operands = operator.operands
    return operands[slot] if slot < len(operands) else operator.results[slot - len(operands)]


def _fingerprint(answer: Any) -> Hashable:
    fingerprint: Hashable = answer
    if isinstance(answer, Constant) and answer.is_readable:
        if (answer.type.size or 0) <= _MAX_COMPARED_ELEMENTS:
            fingerprint = elements.expand(answer)
        elif answer.memo is not None:
            # Constants that share their bytes share their answers.
            fingerprint = id(answer.memo), answer.type
    return fingerprint


def _is_nonnegative(constant: Any) -> bool:
    return bool(constant.is_readable) and all(number >= 0 for _, number in elements.extremes(constant))

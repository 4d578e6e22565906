"""What is known of a value from the operators before it. Each fact is worked out when a rule first asks for it."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from functools import cached_property, partial
from typing import Any

from ..graph import elements
from ..graph.constants import Constant, Splat
from ..graph.model import CALL, Attributes, Block, Operator, Scalar, Value
from ..graph.types import Type
from ..graph.use_def import UseDef
from ..rulebook.binding import BoundOperator, Slot
from ..rulebook.language.expressions import Expression, OperandError, SilencedError
from ..rulebook.language.operands import Fact, Operand
from ..rulebook.opacity import why_opaque
from ..rulebook.signature import INTEGERS, OperatorRule
from ..rulebook.target import Target
from .constants import Evaluation, Evaluator
from .ranges import Range, constant_range, held_range, type_range

Question = tuple[Slot, Fact]
# How far back a question is followed on Python's stack.
_MAX_DEPTH = 24
_MAX_COMPARED_ELEMENTS = 64
# How many elements the rules' formulas may compute for one graph, since all are kept. Small results are exempt.
_MAX_COMPUTED_ELEMENTS = 1 << 21


class Recipe:
    """Caches a computed constant, so that a graph's revisions do not work it out again."""

    __slots__ = ("attributes", "result")

    def __init__(self, attributes: Attributes) -> None:
        # Keeps the id in the recipe's key from being used again.
        self.attributes = attributes
        self.result: Constant | None = None


class Facts:
    def __init__(
        self,
        use_def: UseDef,
        target: Target,
        assumed: Mapping[Value, Range] | None = None,
        recipes: dict[Hashable, Recipe] | None = None,
    ) -> None:
        """Starts with nothing known. `assumed` gives some inputs a smaller range than their types do."""
        self._recipes = {} if recipes is None else recipes
        self._use_def = use_def
        self._target = target
        self._answers: dict[tuple[Value, Fact], Any] = {}
        self._assumed = assumed or {}
        self._fingerprints: dict[tuple[Value, Fact], Hashable] = {}
        self._rules: dict[Operator, OperatorRule | None] = {}
        self._depth = 0
        self._elements_left = _MAX_COMPUTED_ELEMENTS
        self._evaluations: dict[Operator, Evaluation | None] = {}

    def ask(self, operator: Operator, slot: Slot, fact: Fact) -> Any:
        """Answers a rule's question about one of an operator's values or constant attributes."""
        if isinstance(slot, str) and fact == "is_constant":
            return True
        if isinstance(slot, str):
            constant = operator.attributes[slot]
            if fact == "range":
                return constant_range(constant, constant.type) if isinstance(constant, Constant) else None
            return constant if fact == "constant" else fact == "is_nonnegative" and _is_nonnegative(constant)
        return self.of(_value_at(operator, slot), fact)

    def fingerprints(self, operator: Operator, questions: Iterable[Question]) -> tuple[Hashable, ...]:
        """Returns a key for the answers. Equal fingerprints mean answers that no rule can tell apart."""
        values, known, found = [*operator.operands, *operator.results], self._fingerprints, []
        for slot, fact in questions:
            if isinstance(slot, str):
                found.append(_fingerprint(self.ask(operator, slot, fact)))
                continue
            key = values[slot], fact
            found.append(known[key] if key in known else known.setdefault(key, _fingerprint(self.of(*key))))
        return tuple(found)

    def operand(self, value: Value, name: str = "") -> Operand | None:
        """Returns a value as expressions see it."""
        return Operand(name, value.type, partial(self.of, value)) if value.type else None

    def of(self, value: Value, fact: Fact) -> Any:
        key = value, fact
        if key not in self._answers:
            if fact in _OF_CONSTANTS and not self.of(value, "is_constant"):
                return None
            # In a graph with a cycle, the question comes round again and gets this answer.
            self._answers[key] = None
            self._depth += 1
            try:
                if self._depth % _MAX_DEPTH == 0 and fact in _FROM_OPERANDS:
                    # A long chain is answered from its start, so that the recursion stays shallow.
                    for ancestor in self._unanswered_ancestors(value, fact):
                        self.of(ancestor, fact)
                self._answers[key] = _WORK_OUT[fact](self, value)
            finally:
                self._depth -= 1
        return self._answers[key]

    @cached_property
    def products(self) -> list[Operator]:
        """The convolutions and matrix products, which do most of a model's work."""
        operators = self._use_def.operators
        rules = {name: self._target.operator(name) for name in {operator.name for operator in operators}}
        names = {name for name, rule in rules.items() if rule and rule.multiplications and "accumulates" in rule.traits}
        return [operator for operator in operators if operator.name in names and len(operator.operands) > 1]

    def was_asked(self, value: Value, fact: Fact) -> bool:
        return (value, fact) in self._answers

    def watched(self) -> set[Value]:
        """Returns the values of which a rule has asked which operators make or use them."""
        return {value for value, fact in self._answers if fact not in _OF_NUMBERS}

    def _unanswered_ancestors(self, value: Value, fact: Fact) -> Iterator[Value]:
        """Yields the values that a value is computed from, in topological order, leaving out those with an answer."""
        seen, stack = {value}, [(value, self._operands(value))]
        while stack:
            operand = next((each for each in stack[-1][1] if each not in seen), None)
            if operand is None:
                yield stack.pop()[0]
            elif (operand, fact) not in self._answers:
                seen.add(operand)
                stack.append((operand, self._operands(operand)))

    def _operands(self, value: Value) -> Iterator[Value]:
        producer = self._use_def.producers.get(value)
        return iter(producer.operands if producer else ())

    def _bound_producer(self, value: Value) -> BoundOperator | None:
        producer = self._use_def.producers.get(value)
        return self._bound(producer) if producer else None

    def _bound(self, operator: Operator) -> BoundOperator | None:
        rule = self._target.reading(operator).description(operator.name)
        return BoundOperator(rule, operator, self._target, partial(self.ask, operator)) if rule else None

    def _rule_of(self, value: Value) -> OperatorRule | None:
        """Returns the rule of a value's producer, or None if that is opaque. A constant is always read."""
        producer = self._use_def.producers.get(value)
        if producer and producer not in self._rules:
            rule = self._target.reading(producer).description(producer.name)
            self._rules[producer] = None if producer.operands and why_opaque(producer, rule) else rule
        return self._rules[producer] if producer else None

    def _evaluate(self, formula: Expression | None, value: Value) -> Any:
        bound = self._bound_producer(value) if formula else None
        if formula is None or bound is None:
            return None
        try:
            return formula(bound.scope)
        except SilencedError:
            return None
        except OperandError:
            # The operator has the wrong types, and its own check says so.
            if formula.origin.is_shipped:
                return None
            raise

    def _value(self, value: Value) -> Value:
        return value

    def _exporter(self, value: Value) -> str | None:
        return self._use_def.graph.exporter

    def _users(self, value: Value) -> tuple[str, ...]:
        return tuple(user.name if isinstance(user, Operator) else "" for user in self._use_def.users(value))

    def _producer(self, value: Value) -> str | None:
        producer = self._use_def.producers.get(value)
        return self._target.spec.operator_name(producer.name) if producer else None

    def _sources(self, value: Value) -> tuple[Operand | None, ...]:
        return tuple(self.operand(source, f"input {slot}") for slot, source in enumerate(self._operands(value)))

    def _bound_users(self, value: Value) -> tuple[BoundOperator | None, ...]:
        return tuple(self._bound(user) if isinstance(user, Operator) else None for user in self._use_def.users(value))

    def _is_literal(self, value: Value) -> bool | None:
        """Says whether a constant operator makes the value.

        It is None for an undefined value or an unknown operator's, since that fault has its own error.
        """
        producer = self._use_def.producers.get(value)
        if (rule := self._rule_of(value)) and rule.makes_literal:
            return True
        if producer:
            return False if producer.name == CALL or self._target.operator(producer.name) else None
        return False if value in self._use_def.inputs else None

    def _is_integer_list(self, value: Value) -> bool:
        users = self._use_def.users(value)
        return bool(self.of(value, "is_literal") and users) and all(self._reads_as_list(u, value) for u in users)

    def _reads_as_list(self, user: Operator | Block, value: Value) -> bool:
        if not isinstance(user, Operator) or not (rule := self._target.reading(user).operator(user.name)):
            return False
        lists = {slot for slot, argument in enumerate(rule.inputs) if argument.element == INTEGERS}
        return all(slot in lists for slot, operand in enumerate(user.operands) if operand is value)

    def _entries(self, value: Value) -> tuple[Any, ...] | None:
        """Gives the entries of a shape value, of which some may be unknown."""
        rule = self._rule_of(value)
        entries = self._evaluate(rule.computes, value) if rule else None
        return (
            entries if isinstance(entries, tuple) and value.type and value.type.size in (None, len(entries)) else None
        )

    def _is_constant(self, value: Value) -> bool:
        """Says whether constants alone decide a value. It evaluates only operators that read shapes, such as DIM."""
        producer, rule = self._use_def.producers.get(value), self._rule_of(value)
        if value.type is None or producer is None or rule is None:
            return False
        if "constant" in rule.traits:
            return True
        # Control flow and CUSTOM, which give lists, may have effects. So may a foreign operator without `computes`.
        is_function = rule.computes or not (producer.is_foreign or any(output.is_list for output in rule.outputs))
        if is_function and producer.operands and all(self.of(each, "is_constant") for each in producer.operands):
            return True
        if rule.computes is None or not rule.traits.isdisjoint(("moves-data", "casts")):
            return False
        # A user's formula may read shapes without saying so.
        may_use_shapes = value.type.kind == "shape" or "reads-shape" in rule.traits
        return (may_use_shapes or not rule.computes.origin.is_shipped) and self._by_rule(value) is not None

    def _computed_by(self, value: Value) -> tuple[str, ...]:
        tensors = (each for each in self._operands(value) if each.type and each.type.kind == "tensor")
        names = {name for each in tensors for name in self.of(each, "computed_by") or ()}
        return tuple(sorted({*names, self.of(value, "producer")}))

    def _constant(self, value: Value) -> Constant | None:
        """Works out a value's constant.

        The rule's own formula comes first, since it seldom needs numpy. Numbers that stay unknown are elided.
        """
        producer = self._use_def.producers[value]
        recipe = self.of(value, "recipe") if producer.operands else None
        constant: Constant | None = (recipe and recipe.result) or self._by_rule(value)
        if constant is None and value.type:
            evaluation = self.evaluation(producer) if value.type.kind == "tensor" else None
            constant = evaluation.results[value] if evaluation and evaluation.results else Constant(value.type)
        if recipe and constant and constant.is_readable:
            recipe.result = constant
        return constant

    def _recipe(self, value: Value) -> Recipe | None:
        """Returns the cache entry for a constant, keyed by its operators; None if its result may depend on more."""
        producer, rule = self._use_def.producers[value], self._rule_of(value)
        sources = [self.of(operand, "recipe") for operand in producer.operands]
        if not rule or None in sources or (rule.computes and not rule.computes.origin.is_shipped):
            return None
        key = rule, id(producer.attributes), producer.results.index(value), value.type, *sources
        return self._recipes.get(key) or self._recipes.setdefault(key, Recipe(producer.attributes))

    def evaluation(self, operator: Operator) -> Evaluation | None:
        """Runs an operator on its constant operands, once. Returns None where that cannot be done."""
        if operator not in self._evaluations:
            bound = self._bound_producer(operator.results[0])
            constant_of = partial(self.of, fact="constant")
            self._evaluations[operator] = self._evaluator.evaluate(bound, constant_of) if bound else None
        return self._evaluations[operator]

    @cached_property
    def _evaluator(self) -> Evaluator:
        return Evaluator()

    def _by_rule(self, value: Value) -> Constant | None:
        """Gives the constant that an operator holds, or that its rule's `computes` gives."""
        producer, rule = self._use_def.producers.get(value), self._rule_of(value)
        if value.type is None or producer is None or rule is None:
            return None
        if "constant" in rule.traits:
            written = (producer.attributes.get(name) for attribute in rule.attributes for name in attribute.spellings)
            result: Any = next(filter(None, map(_as_constant, written)), Constant(value.type))
        elif self._elements_left < 0 and (value.type.size or 0) not in range(1, _MAX_COMPARED_ELEMENTS + 1):
            return None
        else:
            result = self._evaluate(rule.computes, value)
        if isinstance(result, Operand):
            result = result.ask("constant")
        elif isinstance(result, tuple):
            self._elements_left -= len(result)
            # A flat list does not say what shape its elements have.
            is_shapeless = value.type.is_dynamic and value.type.kind == "tensor" and value.type.shape != (None,)
            result = None if is_shapeless or None in result else elements.from_numbers(value.type.element, result)
        if not isinstance(result, Constant):
            return None
        if value.type.size == 0:
            return elements.from_numbers(value.type.element, ())
        return result if value.type.size in (None, result.type.size) else Constant(value.type)

    def _is_nonnegative(self, value: Value) -> Any:
        if (constant := self.of(value, "constant")) and constant.is_readable:
            return _is_nonnegative(constant)
        known = self.of(value, "range")
        return bool(known and known[0] >= 0)

    def _range(self, value: Value) -> Range | None:
        rule, type = self._rule_of(value), value.type
        if type is None or rule is None:
            return self._assumed.get(value) or (type and type_range(type))
        if "constant" in rule.traits and (constant := self.of(value, "constant")):
            return constant_range(constant, type)
        is_rounded = rule.traits.isdisjoint(("moves-data", "picks-extreme"))
        return held_range(self._evaluate(rule.range, value), type, is_rounded)


_WORK_OUT: dict[Fact, Callable[[Facts, Value], Any]] = {
    "bound_producer": Facts._bound_producer,
    "bound_users": Facts._bound_users,
    "computed_by": Facts._computed_by,
    "constant": Facts._constant,
    "entries": Facts._entries,
    "exporter": Facts._exporter,
    "is_constant": Facts._is_constant,
    "is_integer_list": Facts._is_integer_list,
    "is_literal": Facts._is_literal,
    "is_nonnegative": Facts._is_nonnegative,
    "producer": Facts._producer,
    "range": Facts._range,
    "recipe": Facts._recipe,
    "sources": Facts._sources,
    "users": Facts._users,
    "value": Facts._value,
}
# The facts that no fix changes, since they are about a value's numbers and not about the operators around it.
_OF_NUMBERS = {
    "constant",
    "entries",
    "exporter",
    "is_constant",
    "is_integer_list",
    "is_literal",
    "is_nonnegative",
    "range",
    "recipe",
    "value",
}
# The facts that only a constant has.
_OF_CONSTANTS = ("computed_by", "constant", "recipe")
# The facts that rest on the same fact about the producer's operands.
_FROM_OPERANDS = ("computed_by", "is_constant", "constant", "entries", "range", "recipe")


def _value_at(operator: Operator, slot: int) -> Value:
    operands = operator.operands
    return operands[slot] if slot < len(operands) else operator.results[slot - len(operands)]


def _fingerprint(answer: Any) -> Hashable:
    fingerprint: Hashable = answer
    if isinstance(answer, Constant) and answer.is_readable:
        if (answer.type.size or 0) <= _MAX_COMPARED_ELEMENTS:
            fingerprint = elements.expand(answer)
        elif answer.memo is not None:
            # Constants that share their bytes share their memo.
            fingerprint = answer.memo.setdefault(_fingerprint, object()), answer.type
    return fingerprint


def _as_constant(attribute: object) -> Constant | None:
    """Returns an attribute's numbers. Another dialect's constant may hold a scalar."""
    if isinstance(attribute, Scalar):
        return Splat(Type(attribute.element, ()), attribute.value)
    if isinstance(attribute, bool):
        return Splat(Type("bool", ()), attribute)
    return attribute if isinstance(attribute, Constant) else None


def _is_nonnegative(constant: Any) -> bool:
    return bool(constant.is_readable) and all(number >= 0 for _, number in elements.extremes(constant))

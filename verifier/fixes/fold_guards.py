"""Decides whether a value that constants alone decide may be replaced by its numbers. Every fold asks here."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ..checks.predicates import Outcome
from ..graph import dtypes
from ..graph.casts import first_misfit
from ..graph.model import Operator, Value, element_of
from ..rulebook.binding import BoundOperator
from ..rulebook.fix_rules import Safety
from .builder import BuildError
from .context import NARROWER, FixContext

# A result of more elements than this is folded only if it is at most so many times the constants that it comes from.
_SMALL_RESULT = 4096
_MAX_GROWTH = 4
_WITHOUT_ARITHMETIC = ("constant", "moves-data", "compares", "picks-extreme", "gives-index")
# Exporters write a framework's unsigned types as these.
_MAY_BE_UNSIGNED = frozenset({"i8", "i16"})


class TooLargeError(BuildError):
    """A fold would store far more numbers than the graph does."""


class FoldGuards:
    def __init__(self, context: FixContext) -> None:
        self._context = context
        self._facts = context.checked.facts
        # For each operator on constants: how safe it is to fold it with all those before it, or why it is not.
        self._verdicts: dict[Operator, Safety | BuildError] = {}

    def safety(self, operator: Operator) -> Safety:
        """Returns "safe" if every implementation gets the same bits from an operator on constants.

        Raises BuildError if the operator may not be folded at all.
        """
        pending = [operator]
        while pending:
            if unjudged := [source for source in self.sources(pending[-1]) if source not in self._verdicts]:
                pending += unjudged
            elif (last := pending.pop()) not in self._verdicts:
                self._verdicts[last] = self._judge(last)
        verdict = self._verdicts[operator]
        if isinstance(verdict, BuildError):
            raise BuildError(str(verdict))
        if operator.operands and self._grows_too_much(operator):
            raise TooLargeError(
                f"constants alone decide this {operator.name}, but its result is much larger than they are"
            )
        return verdict

    def sources(self, operator: Operator) -> list[Operator]:
        """Returns the operators that make an operator's constant operands. DIM's operand need not be one."""
        producers = self._context.use_def.producers
        return [producers[value] for value in operator.operands if self._facts.of(value, "is_constant")]

    def ancestors(self, operators: Iterable[Operator], seen: set[Operator]) -> Iterator[Operator]:
        """Yields these operators and all that they are computed from, except those that were seen, and adds them."""
        pending = list(operators)
        while pending:
            operator = pending.pop()
            if operator not in seen:
                seen.add(operator)
                yield operator
                pending += self.sources(operator)

    def _judge(self, operator: Operator) -> Safety | BuildError:
        earlier = [self._verdicts[source] for source in self.sources(operator)]
        if failure := next((each for each in earlier if isinstance(each, BuildError)), None):
            return failure
        if reason := self._context.obstacle(operator) or (self._obstacle(operator) if operator.operands else None):
            return BuildError(reason)
        is_exact = "unsafe" not in earlier and self._is_exact_alone(operator)
        return "safe" if is_exact or self._context.is_shape_arithmetic(operator) else "unsafe"

    def _obstacle(self, operator: Operator) -> str | None:
        bound = self._context.bind(operator)
        if not self.keeps_its_conditions(bound):
            return f"its {operator.name} breaks a condition of TOSA"
        if not self._has_meaning(bound):
            return f"TOSA does not say what {operator.name} of {element_of(operator.operands[0])} gives"
        if self._loses_high_bits(operator):
            # That is seldom meant, so its error is left for the user to see.
            return f"its {operator.name} drops the high bits of an i64"
        return None

    def keeps_its_conditions(self, bound: BoundOperator) -> bool:
        """Runs the checks of an operator that the target has not checked, since only a later version describes it."""
        outcome = Outcome()
        if not bound.mismatches and self._context.rule(bound.operator) is None:
            checks = [check for check in bound.rule.checks if check.rule.is_invalid]
            outcome.run_checks(checks, bound.scope, self._context.target)
        return not bound.mismatches and not outcome.violations

    def _has_meaning(self, bound: BoundOperator) -> bool:
        """Says whether the operator's result is beyond doubt. A kernel would make one up for RECIPROCAL of integers."""
        context, operator = self._context, bound.operator
        if not bound.rule.rows or context.has(operator, "moves-data", "casts"):
            return True
        if context.has(operator, *_WITHOUT_ARITHMETIC) and _MAY_BE_UNSIGNED.isdisjoint(bound.elements.values()):
            return True
        narrowed = {variable: NARROWER.get(element, element) for variable, element in bound.elements.items()}
        return any(row.admits(bound.elements) or row.admits(narrowed) for row in bound.rule.rows)

    def _loses_high_bits(self, operator: Operator) -> bool:
        """Says whether the operator casts down from an i64 that i32 cannot hold."""
        if not self._context.is_plain_cast(operator) or element_of(operator.operands[0]) != "i64":
            return False
        constant = self._facts.of(operator.operands[0], "constant")
        is_down = dtypes.integer_width(element_of(operator.results[0])) not in (None, 64)
        return is_down and constant.is_readable and first_misfit(constant, "i32") is not None

    def _is_exact_alone(self, operator: Operator) -> bool:
        context = self._context
        if not any(dtypes.is_float(element_of(value)) for value in (*operator.operands, *operator.results)):
            return True
        if context.is_plain_cast(operator):
            # The specification leaves open whether an 8-bit float saturates.
            element = element_of(operator.results[0])
            return not dtypes.is_float(element) or (dtypes.width(element) or 0) > 8
        # Another dialect's operator gives a constant only if its rule hands one on, as tensor.cast does.
        return operator.is_foreign or context.has(operator, *_WITHOUT_ARITHMETIC)

    def _grows_too_much(self, operator: Operator) -> bool:
        size = sum(map(_size, operator.results))
        stored = 0
        for each in self.ancestors([operator], set()):
            stored += 0 if each.operands else sum(map(_size, each.results))
            if size <= max(_SMALL_RESULT, _MAX_GROWTH * stored):
                return False
        return True


def _size(value: Value) -> int:
    return (value.type.size or 0) if value.type else 0

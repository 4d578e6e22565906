"""Reads graphs that mix the spellings of two TOSA versions, as snapshots between LLVM 20 and 21 wrote them."""

from __future__ import annotations

from collections.abc import Sequence

from ..graph.model import Operator
from ..rulebook.signature import OperatorRule, match_arguments
from ..rulebook.specification import specification, versions_file
from ..rulebook.target import Target, shipped_operator
from .marks import Mark, Marks


class Mixture:
    """Sorts a graph's operators into those spelled as in an older version and those spelled as in the default one.

    A mixture is consistent if no kind of operator is spelled both ways. Every snapshot of LLVM wrote consistent ones.
    """

    def __init__(self, operators: Sequence[Operator], older: Marks, default: Marks) -> None:
        self.version, self._older, self._default = older.version, older, default
        old = [operator for operator in operators if self._old_marks(operator) and not default.of(operator)]
        later = {operator.name for operator in operators if self._is_spelled_later(operator)}
        self.is_consistent = bool(later) and later.isdisjoint(operator.name for operator in old)
        # LLVM respelled constants after it had made every input required. So while constants have the old spelling,
        # an input that is left out has its default.
        rules = (_rule(self.version, operator) for operator in old)
        self._has_defaults = any(rule and "constant" in rule.traits for rule in rules)
        self.older_names = sorted({operator.name for operator in old if not self._may_have_lost_inputs(operator)})

    def target(self, older: Target, later: Target) -> Target:
        return _MixedTarget(older, later, self)

    def is_later(self, operator: Operator) -> bool:
        return self._is_spelled_later(operator) or self._may_have_lost_inputs(operator)

    def _is_spelled_later(self, operator: Operator) -> bool:
        return bool(self._default.of(operator)) and not self._old_marks(operator)

    def _old_marks(self, operator: Operator) -> list[Mark]:
        """Returns an operator's marks of the older version.

        Old attributes do not count on an operator that has every argument of the default version: they are leftovers.
        """
        marks = self._older.of(operator)
        rule = _rule(self._default.version, operator) if marks else None
        if rule and _is_complete(operator, rule):
            return [mark for mark in marks if mark not in operator.attributes]
        return marks

    def _may_have_lost_inputs(self, operator: Operator) -> bool:
        """Says whether upgrading an operator would mean guessing a value, such as a zero point."""
        elements = versions_file()["versions"][self.version].table("open_inputs").get(operator.name)
        if not elements or self._has_defaults:
            return False
        old, new = _rule(self.version, operator), _rule(self._default.version, operator)
        assert old and new
        is_open = elements == "all" or any(value.type and value.type.element in elements for value in operator.operands)
        written = operator.attributes.keys()
        stated = {each.name for each in old.attributes if not written.isdisjoint(each.spellings)}
        return is_open and any(each.name not in stated for each in new.inputs[len(operator.operands) :])


class _MixedTarget(Target):
    """A target that reads each operator under the version that it is spelled in."""

    def __init__(self, older: Target, later: Target, mixture: Mixture) -> None:
        super().__init__(older.spec, older.name, older.requested, older.level)
        self._mixture = mixture
        self._later = later

    def reading(self, operator: Operator) -> Target:
        return self._later if self._mixture.is_later(operator) else self


def _rule(version: str, operator: Operator) -> OperatorRule | None:
    spec = specification(version)
    return shipped_operator(spec, spec.operator_name(operator.name))


def _is_complete(operator: Operator, rule: OperatorRule) -> bool:
    required = (each for each in rule.attributes if each.is_required)
    has_inputs = match_arguments(rule.inputs, len(operator.operands)) is not None
    return has_inputs and not any(operator.attributes.keys().isdisjoint(each.spellings) for each in required)

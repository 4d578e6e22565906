"""The faults of a tensor's type, whichever operator it belongs to."""

from __future__ import annotations

from collections.abc import Iterable

from ..diagnostics.findings import Violation, violation
from ..graph.dtypes import integer_range, integer_width
from ..graph.types import Quantization, Type
from ..rulebook import catalog, needs
from ..rulebook.language.expressions import Scope
from ..rulebook.language.operands import Operand
from ..rulebook.specification import type_set
from ..rulebook.target import Target
from .predicates import CLEAN, Outcome


class TensorChecker:
    def __init__(self, target: Target) -> None:
        self._target = target
        self._outcomes: dict[Type, Outcome] = {}

    def check(self, types: Iterable[Type | None], outcome: Outcome, admitted: bool = False) -> None:
        """Adds each broken rule once. `admitted` says that an operator's own rows allow the element types."""
        by_rule: dict[str, Violation] = {}
        for type in dict.fromkeys(types):
            if type is not None:
                own = self._outcome(type)
                outcome.undecided += own.undecided
                element_violation = None if admitted else self._element_violation(type)
                for found in filter(None, (element_violation, *own.violations)):
                    first = by_rule.get(found.rule.id, found)
                    by_rule[found.rule.id] = first._replace(offending_types=first.offending_types | {type})
        outcome.violations += by_rule.values()

    def passes(self, type: Type) -> bool:
        """Says whether a type has no fault and nothing undecided, its element type aside."""
        return (self._outcomes.get(type) or self._outcome(type)) is CLEAN

    def _element_violation(self, type: Type) -> Violation | None:
        """Returns the violation of an element type that the version does not have."""
        spec, element = self._target.spec, type.element
        if type.kind != "tensor" or element in spec.elements:
            return None
        if type.quantization and type.quantization.storage not in _storage_types():
            return None
        newer = next((version for version in spec.newer() if element in version.elements), None)
        details = {"element": element, "version": spec.version, "newer": None, "needs": None}
        if newer:
            details |= {"newer": newer.version, "needs": needs.spell(newer.elements[element])}
        if element in ("f64", "i64"):
            return violation(f"type/{element}", details)
        if element.startswith("u") and integer_width(element):
            return violation("type/unsigned", details | {"signless": element[1:]})
        if newer:
            return violation("type/needs-version", details | {"what": element})
        return violation("type/unknown", details)

    def _outcome(self, type: Type) -> Outcome:
        if type not in self._outcomes:
            outcome = self._decide(type)
            self._outcomes[type] = CLEAN if outcome.is_clean else outcome
        return self._outcomes[type]

    def _decide(self, type: Type) -> Outcome:
        outcome, target = Outcome(), self._target
        if type.kind == "other":
            outcome.violations.append(violation("type/not-a-tensor", {"type": type.element[:80]}))
        if type.kind != "tensor":
            return outcome
        scope = Scope(target.names)
        scope["tensor"] = Operand("tensor", type)
        if type.quantization:
            scope.update(_quantization_names(type.quantization))
            outcome.run_checks(catalog.tensor_checks(target.spec, "quant"), scope, target)
        outcome.run_checks(target.tensor_checks, scope, target)
        outcome.run_limits(target.tensor_limits, scope, target, type)
        if type.element in target.forbidden_elements:
            outcome.violations.append(
                violation("target/forbidden-type", {"element": type.element, "target": target.name})
            )
        return outcome


def _storage_types() -> tuple[str, ...]:
    return type_set("Tosa_QuantizedInt") or ()


def _quantization_names(quantization: Quantization) -> dict[str, object]:
    return {
        **quantization._asdict(),
        "bounds": quantization.bounds or integer_range(quantization.storage),
        "expressed": quantization.expressed or "",
        "per_axis": quantization.axis is not None,
        "sub_channel": quantization.blocks is not None,
        "blocks": quantization.blocks or (),
        "block_axes": tuple(axis for axis, _ in quantization.blocks or ()),
        "storage_types": _storage_types(),
    }

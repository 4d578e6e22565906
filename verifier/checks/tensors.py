"""Checks a tensor's type against the rules that hold for every operator."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache

from ..diagnostics.findings import Violation, violation
from ..graph.dtypes import integer_range, integer_width, is_float, positive_range
from ..graph.types import Quantization, Type
from ..rulebook import catalog, needs
from ..rulebook.language.expressions import Scope
from ..rulebook.language.operands import Operand
from ..rulebook.specification import Specification, type_set
from ..rulebook.target import Target
from .predicates import Outcome

# The size of the caches. Most graphs have few types, and the files of one run share them.
_TYPES_KEPT = 4096


def check_tensors(types: Iterable[Type | None], target: Target, outcome: Outcome, admitted: bool = False) -> None:
    """Adds one violation for each rule that the types break. `admitted` skips the check of their element types."""
    by_rule: dict[str, Violation] = {}
    for type in dict.fromkeys(types):
        if type is not None:
            own = _outcome(type, target)
            outcome.undecided += own.undecided
            element_violation = None if admitted else _element_violation(type, target.spec)
            for found in filter(None, (element_violation, *own.violations)):
                first = by_rule.get(found.rule.id, found)
                by_rule[found.rule.id] = first._replace(offending_types=first.offending_types | {type})
    outcome.violations += by_rule.values()


@lru_cache(maxsize=_TYPES_KEPT)
def _element_violation(type: Type, spec: Specification) -> Violation | None:
    """Returns the violation of an element type that the version does not have."""
    element = type.element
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


@lru_cache(maxsize=_TYPES_KEPT)
def _outcome(type: Type, target: Target) -> Outcome:
    outcome = Outcome()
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
        outcome.violations.append(violation("target/forbidden-type", {"element": type.element, "target": target.name}))
    return outcome


def _storage_types() -> tuple[str, ...]:
    return type_set("Tosa_QuantizedInt") or ()


def _quantization_names(quantization: Quantization) -> dict[str, object]:
    expressed = quantization.expressed or ""
    return {
        **quantization._asdict(),
        "bounds": quantization.bounds or integer_range(quantization.storage),
        "expressed": expressed,
        "scale_range": positive_range(expressed if is_float(expressed) else "f64"),
        "per_axis": quantization.axis is not None,
        "sub_channel": quantization.blocks is not None,
        "blocks": quantization.blocks or (),
        "block_axes": tuple(axis for axis, _ in quantization.blocks or ()),
        "storage_types": _storage_types(),
    }

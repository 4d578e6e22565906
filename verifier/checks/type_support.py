"""Decides whether a target has an operator with some types and attributes, and if not, which target would."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Mapping

from ..diagnostics.findings import Violation, violation
from ..graph.dtypes import can_skip, integer_width
from ..graph.model import Operator, Scalar
from ..graph.types import Quantization
from ..rulebook import needs
from ..rulebook.binding import BoundOperator
from ..rulebook.hints import hints_for
from ..rulebook.language.expressions import show
from ..rulebook.needs import DIALECT, Need
from ..rulebook.signature import Argument, Attribute, OperatorRule
from ..rulebook.specification import Specification, relaxations, specification, version_names
from ..rulebook.target import Target, later_rules
from ..words import nearest

_INTEGERS = ("i32", "i16", "i8", "i48")
_STEPPING_STONES = ("i32", "f32", "i8")


def supports(target: Target, name: str, first_input: str = "", output: str = "") -> bool:
    """Says whether a target has an operator with these element types for its first input and its output."""
    rule = target.operator(name)
    if rule is None or name in target.forbidden_operators or target.forbidden_elements & {first_input, output}:
        return False
    sides = (rule.inputs, first_input), (rule.outputs, output)
    elements = {str(arguments[0].element): element for arguments, element in sides if element and arguments}
    return needs.is_met(needs.both(rule.need, rule.need_of(elements) if rule.rows else needs.NOTHING), target.features)


def cast_route(source: str, result: str, has_cast: Callable[[str, str], bool]) -> tuple[str, ...] | None:
    """Returns the types that legal casts lead through, `result` last, with the effect of one cast."""
    if source == result:
        return ()
    if has_cast(source, result):
        return (result,)
    middles = (each for each in _STEPPING_STONES if each not in (source, result) and can_skip(source, each, result))
    return next(((each, result) for each in middles if has_cast(source, each) and has_cast(each, result)), None)


def unmet_need(family: str, what: str, need: Need, target: Target) -> Violation | None:
    if needs.is_met(need, target.features):
        return None
    lacking = needs.lacking(target.spec.with_host_profiles(need), target.features)
    lacking = needs.either(option - target.requested or option for option in lacking)
    lacks_profile = all(not option.isdisjoint(target.spec.profiles) for option in lacking)
    details = {"what": what, "needs": needs.spell(lacking)}
    rule_id = "type/needs-profile" if lacks_profile and family == "type" else f"{family}/needs-extension"
    return violation(rule_id, details, lacking)


def row_violation(rule: OperatorRule, elements: Mapping[str, str], target: Target) -> Violation | None:
    need = deployable(rule.need_of(elements), target)
    if need and needs.is_met(need, target.features):
        return None
    what = f"{rule.name} {_describe(rule, elements)}"
    if need:
        return unmet_need("type", what, need, target)
    for newer in later_rules(target.spec, rule.name):
        need = deployable(newer.need_of(elements), target)
        if need and elements.keys() <= set(newer.variables):
            return violation("type/needs-version", _version_details(what, newer.specification, need, target))
    return violation("type/unsupported", {"what": what, "op": rule.name})


def in_newer_rows(
    violations: list[Violation], rule: OperatorRule, operator: Operator, target: Target
) -> list[Violation]:
    """Reports a mismatch of types as a need for a later version, if that version has a row with those types."""
    if violations and all(found.rule.id == "type/mismatch" for found in violations):
        for newer in later_rules(target.spec, rule.name):
            bound = BoundOperator(newer, operator, target)
            elements = bound.elements
            need = deployable(newer.need_of(elements), target)
            if need and not bound.mismatches and len(elements) > len(rule.variables):
                what = f"{rule.name} {_describe(newer, elements)}"
                return [violation("type/needs-version", _version_details(what, newer.specification, need, target))]
    return violations


def deployable(need: Need, target: Target) -> Need:
    """Drops from a need each option that takes a relaxation, such as PLUS-F64, which the target lacks."""
    return tuple(option for option in need if (option - target.features).isdisjoint(relaxations()))


def _version_details(what: str, newer: Specification, need: Need, target: Target) -> dict[str, object]:
    extensions = needs.either(option.difference(newer.profiles) for option in need)
    return {"what": what, "version": target.spec.version, "newer": newer.version, "needs": needs.spell(extensions)}


def _describe(rule: OperatorRule, elements: Mapping[str, str]) -> str:
    if len(elements) == 1:
        return f"on {next(iter(elements.values()))}"
    # An output names its type better than a bias or a zero point does.
    preferred: list[Argument | Attribute] = [*rule.inputs[:1], *rule.outputs, *rule.arguments]
    owners = {argument.element: argument.name for argument in reversed(preferred)}
    return "with " + ", ".join(f"{owners[variable]} {element}" for variable, element in elements.items())


def unknown_operator(operator: Operator, target: Target) -> Violation:
    if operator.is_foreign:
        name = operator.name.removesuffix(".")
        return violation("operator/foreign", {"name": name, "dialect": name.partition(".")[0]})
    spec = target.spec
    for newer in later_rules(target.spec, operator.name):
        need = needs.both(newer.need, needs.either(o for row in newer.rows for o in row.need) or needs.NOTHING)
        common = frozenset[str].intersection(*need) - {needs.DEDUCED}
        return violation("operator/needs-version", _version_details(newer.name, newer.specification, (common,), target))
    if older := [name for name in version_names() if specification(name).layers("operators", operator.name)]:
        hint = f"; TOSA {older[-1]} had it"
    else:
        # A name that a hint explains is no misspelling.
        hint = "" if hints_for(operator.name, "operator/unknown") else nearest(operator.name, spec.operator_names())
    return violation("operator/unknown", {"name": operator.name, "version": spec.version, "hint": hint})


def newer_attributes(rule: OperatorRule, operator: Operator, target: Target) -> Iterator[Violation]:
    """Reports the attributes that only a later version has.

    Newer writers print a later version's attributes at their defaults, which is harmless.
    """
    unknown = set(operator.attributes).difference(rule.attribute_spellings)
    unknown = {name for name in unknown if "." not in name and operator.attributes[name] is not False}
    if not unknown:
        return
    for newer in later_rules(target.spec, rule.name):
        for attribute in newer.attributes:
            given = operator.attributes.get(attribute.name)
            value = given.value if isinstance(given, Scalar) else given
            if attribute.name in unknown and attribute.default is not None and value != attribute.default:
                what = f"{rule.name}'s attribute {attribute.name}"
                yield violation("attribute/needs-version", _version_details(what, newer.specification, (), target))
                unknown.remove(attribute.name)


def is_waived(found: Violation, target: Target) -> bool:
    """Says whether the target has what a general rule's `unless` names. A check's own is tested before it runs."""
    return found.rule.definition.get("unless") in target.features


def is_relaxed(element: str, target: Target) -> bool:
    """Says whether an element type is an integer that only MLIR's dialect has, and the target admits those."""
    return DIALECT in target.features and (element == "i64" or (element[0] == "u" and bool(integer_width(element))))


def as_in_rows(rule: OperatorRule, elements: dict[str, str], target: Target) -> dict[str, str]:
    """Replaces the integer types that only the dialect has by ones of TOSA's, such that the operator has a row."""
    relaxed = sorted({element for element in elements.values() if is_relaxed(element, target)})
    if not relaxed or deployable(rule.need_of(elements), target):
        return elements
    candidates = (
        {variable: dict(zip(relaxed, stand_ins, strict=True)).get(e, e) for variable, e in elements.items()}
        for stand_ins in itertools.product(_INTEGERS, repeat=len(relaxed))
    )
    return next((each for each in candidates if deployable(rule.need_of(each), target)), elements)


def quantization_change(bound: BoundOperator) -> Violation | None:
    """Reports an operator that only moves data, but whose result has another scale or zero point than its input."""
    rule = bound.rule
    quantized = [
        (a, o, q) for a, o in bound.arguments if (q := o.type.quantization) and a.element == rule.outputs[0].element
    ]
    inputs = [(operand, quantization) for argument, operand, quantization in quantized if argument not in rule.outputs]
    for result in (quantization for argument, _, quantization in quantized if argument in rule.outputs):
        for operand, given in inputs:
            ours, theirs = ({*zip(each.scales, each.zero_points, strict=False)} for each in (given, result))
            # Along a quantised axis, the operator may drop or add channels.
            if given.storage != result.storage or (ours and theirs and not ours <= theirs and not theirs <= ours):
                details = {
                    "op": rule.name,
                    "name": operand.name,
                    "given": _parameters(given),
                    "result": _parameters(result),
                }
                return violation("type/quantization-changes", details)
    return None


def _parameters(quantization: Quantization) -> str:
    scales, zero_points = (
        show(each[0] if len(each) == 1 else each) for each in (quantization.scales, quantization.zero_points)
    )
    return f"{quantization.storage} with scale {scales} and zero point {zero_points}"

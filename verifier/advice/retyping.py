"""Finds the smallest change of element types with which the target takes an operator."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

from ..checks.operators import OperatorChecker
from ..checks.type_support import cast_route, supports
from ..diagnostics.findings import Checked, Violation
from ..graph import dtypes
from ..graph.constants import Constant
from ..graph.model import Operator, Scalar, Value
from ..rulebook import needs
from ..rulebook.binding import Slot
from ..rulebook.language.operands import Fact
from ..rulebook.needs import Need
from ..rulebook.signature import ABSENT, OperatorRule, match_arguments
from ..rulebook.specification import relaxations
from ..rulebook.target import Target
from ..words import listed

_MOST_TRIED = 8
_MOST_NAMED = 6
# A quantizer stores each weight as it is used.
_ONCE_QUANTISED: Mapping[Fact, object] = {"is_literal": True, "computed_by": (), "sources": (), "producer": None}


class _TypedArgument(NamedTuple):
    """An operand, a result or an attribute that has an element type."""

    slot: Slot
    name: str
    declared: str
    """Its type variable, or its fixed element type."""
    element: str | None
    """None for an attribute that is missing."""
    is_data: bool
    """Whether it carries the model's data: it is the first input, or another that is not a constant."""


_Change = dict[_TypedArgument, str]


def advice(operator: Operator, violation: Violation, checked: Checked) -> str | None:
    """Says which of an operator's types to change, and names any extension that would let its inputs keep theirs."""
    target = checked.target
    if not (rule := target.operator(operator.name)):
        return None
    parts = tuple(_parts(operator, rule, checked))
    if "casts" in rule.traits:
        return _cast_in_two_steps(rule, parts, target)
    options = _cheapest_first(rule, parts, target)
    within_target = (change for change, need in options if needs.is_met(need, target.features))
    passes = partial(_passes, operator, violation, checked)
    best = next(filter(passes, itertools.islice(within_target, _MOST_TRIED)), {})
    if violation.rule.id == "attribute/missing":
        missing = [(part.name, new) for part, new in best.items() if part.element is None]
        return next((f"Add {name} = {new}." for name, new in missing if f" {name}:" in violation.message), None)
    sentences = [f"Make {_described(best)}.{_loss(best)}"] if best else []
    if any(_has_neighbour(operator, part, checked) for part in best):
        sentences.append("The operators next to it must follow, or convert.")
    if not violation.lacking and (not best or _changes_data(best)):
        sentences += itertools.islice(_with_extensions(parts, options, target), 1)
    return " ".join(sentences) or None


def _with_extensions(
    parts: Sequence[_TypedArgument], options: list[tuple[_Change, Need]], target: Target
) -> Iterator[str]:
    """Describes each change that leaves the data alone, and needs what the target lacks but could have."""
    out_of_reach = target.unavailable.union(relaxations())
    gain = "keeps the input as it is" if any(part.is_data for part in parts) else "would do"
    for change, need in options:
        lacking = tuple(each for each in needs.lacking(need, target.features) if each.isdisjoint(out_of_reach))
        if lacking and all(lacking) and not _changes_data(change):
            yield f"Making {_described(change)} {gain}, but needs {needs.spell(lacking)}."


def _has_neighbour(operator: Operator, part: _TypedArgument, checked: Checked) -> bool:
    """Says whether a part is a tensor that another operator computes or reads."""
    if isinstance(part.slot, str):
        return False
    value = [*operator.operands, *operator.results][part.slot]
    if part.slot >= len(operator.operands):
        return any(isinstance(user, Operator) for user in checked.use_def.users(value))
    return value in checked.use_def.producers and not checked.facts.of(value, "is_literal")


def _loss(change: _Change) -> str:
    pairs = ((part.element or "", new) for part, new in change.items() if part.is_data and new != "bool")
    return next((f" Mind that {new} does not hold every {old}." for old, new in pairs if _loses_values(old, new)), "")


def _parts(operator: Operator, rule: OperatorRule, checked: Checked) -> Iterator[_TypedArgument]:
    # A bias has the result's type, and follows it.
    result_types = {each.element for each in rule.outputs} - {each.element for each in rule.inputs[:1]}
    sides = (rule.inputs, operator.operands, 0), (rule.outputs, operator.results, len(operator.operands))
    for arguments, values, first_slot in sides:
        for argument, indices in match_arguments(arguments, len(values)) or ():
            declared = argument.element or ""
            if declared not in rule.variables and not dtypes.width(declared):
                continue
            for index in indices:
                value, slot = values[index], first_slot + index
                name = f"{argument.name}[{index - indices.start}]" if argument.is_list else argument.name
                is_data = arguments is rule.inputs and declared not in result_types and argument.literal_unless is None
                is_data = is_data and (slot == 0 or not checked.facts.of(value, "is_literal"))
                if value.type and value.type.kind == "tensor":
                    yield _TypedArgument(slot, name, declared, value.type.element, is_data)
    for attribute in rule.attributes:
        spelled = next((name for name in attribute.spellings if name in operator.attributes), attribute.spellings[0])
        given = operator.attributes.get(spelled)
        if attribute.element and attribute.kind == "type":
            yield _TypedArgument(spelled, spelled, attribute.element, given if isinstance(given, str) else None, False)
        elif attribute.element and isinstance(given, (Scalar, Constant)):
            element = given.element if isinstance(given, Scalar) else given.type.element
            yield _TypedArgument(spelled, spelled, attribute.element, element, False)


@lru_cache(maxsize=256)
def _cheapest_first(
    rule: OperatorRule, parts: tuple[_TypedArgument, ...], target: Target
) -> list[tuple[_Change, Need]]:
    return sorted(_options(rule, parts, target), key=lambda option: _cost(option[0]))


def _options(rule: OperatorRule, parts: Sequence[_TypedArgument], target: Target) -> Iterator[tuple[_Change, Need]]:
    """Yields the change that leads to each legal set of types, with what that set needs."""
    variables = list(dict.fromkeys(part.declared for part in parts if part.declared in rule.variables))
    for row in rule.rows:
        choices = [row.choices.get(variable, tuple(target.spec.elements)) for variable in variables]
        for chosen in itertools.product(*choices):
            elements = dict(zip(variables, chosen, strict=True))
            elements = {variable: elements.get(choice, choice) for variable, choice in elements.items()}
            wanted = {part: elements.get(part.declared, part.declared) for part in parts}
            change = {part: element for part, element in wanted.items() if element != part.element}
            if change and ABSENT not in chosen and target.forbidden_elements.isdisjoint(wanted.values()):
                yield change, target.spec.deduce(row.need, list(elements.values()))


def _cost(change: _Change) -> tuple[int, ...]:
    """Ranks a change of types. The cheapest keeps the inputs' types, then integers as integers, then every value."""
    pairs = [(part, part.element, new) for part, new in change.items() if part.element]
    data = [(old, new) for part, old, new in pairs if part.is_data]
    return (
        sum(_change_of_kind(old, new) for old, new in data),
        len(data),
        sum(_change_of_kind(old, new) for _, old, new in pairs),
        sum(_loses_values(old, new) for old, new in data),
        len(change),
        sum(_loses_values(old, new) for _, old, new in pairs),
        sum(abs(_bits(new) - _bits(old)) for _, old, new in pairs),
    )


def _change_of_kind(old: str, new: str) -> int:
    """Returns 0 within the integers or the floats, 1 between them, and more where a number would become a bool."""
    if new == "bool":
        return 2
    return int(_has_fractions(old) != _has_fractions(new))


def _has_fractions(element: str) -> bool:
    return dtypes.is_float(element) or element != dtypes.unscaled(element)


def _bits(element: str) -> int:
    return dtypes.width(element) or 0


def _loses_values(old: str, new: str) -> bool:
    return _bits(new) <= _bits(old) or (_has_fractions(old) and not _has_fractions(new))


def _changes_data(change: _Change) -> bool:
    return any(part.is_data for part in change)


def in_integers(operator: Operator, checked: Checked) -> list[Violation] | None:
    """Returns what an operator would break with integers in place of its floats; or None if it takes no integers."""
    target, rule = checked.target, checked.target.operator(operator.name)
    parts = tuple(_parts(operator, rule, checked)) if rule else ()
    floats = [part for part in parts if dtypes.is_float(part.element or "")]
    if not rule or not floats:
        return checked.checker.violations(operator, checked.facts)
    changes = (change for change, need in _options(rule, parts, target) if needs.is_met(need, target.features))
    # A quantizer's first choice is eight bits.
    usable = [change for change in changes if (dtypes.integer_width(change.get(floats[0], "")) or 0) >= 8]
    narrowest = min(usable, key=lambda change: _bits(change[floats[0]]), default=None)
    return _violations_after(operator, checked, narrowest, _ONCE_QUANTISED) if narrowest else None


def _violations_after(
    operator: Operator, checked: Checked, change: _Change, of_constants: Mapping[Fact, object]
) -> list[Violation]:
    """Checks an operator with other types. `of_constants` overrides facts about its constant operands."""
    new = {part.slot: element for part, element in change.items()}
    values = [*operator.operands, *operator.results]
    for slot, value in enumerate(values):
        if slot in new and value.type:
            values[slot] = Value(value.name, value.type._replace(element=new[slot], quantization=None))
    attributes = dict(operator.attributes)
    attributes |= {slot: _retyped(attributes.get(slot), new[slot]) for slot in new if isinstance(slot, str)}
    count = len(operator.operands)
    retyped = Operator(operator.name, values[:count], values[count:], attributes, regions=operator.regions)

    def ask(slot: Slot, fact: Fact) -> Any:
        if fact in of_constants and checked.facts.ask(operator, slot, "is_constant"):
            return of_constants[fact]
        answer = checked.facts.ask(operator, slot, fact)
        # A retyped constant is still a constant, but its numbers are unknown.
        if slot in new and isinstance(answer, Constant):
            return Constant(answer.type._replace(element=new[slot]))
        return answer

    return OperatorChecker(checked.target).decide(retyped, ask).violations


def _passes(operator: Operator, violation: Violation, checked: Checked, change: _Change) -> bool:
    """Says whether an operator with these types would have no type error, and no new error of any kind."""
    violations = _violations_after(operator, checked, change, {})
    errors = {found.rule.id for found in violations if found.rule.severity == "error"}
    if any(found.rule.id in errors and found.rule.is_built_in(("type/", "target/")) for found in violations):
        return False
    # Types that disagree silence the operator's checks, so what those find now is no fault of the change.
    if violation.rule.id == "type/mismatch" and not _changes_data(change):
        return True
    return errors <= {found.rule.id for found in checked.checker.violations(operator, checked.facts)}


def _retyped(attribute: object, element: str) -> object:
    if isinstance(attribute, Constant):
        return Constant(attribute.type._replace(element=element))
    if isinstance(attribute, Scalar):
        return Scalar(0.0 if dtypes.is_float(element) else 0, element)
    return element


def _described(change: Mapping[_TypedArgument, str]) -> str:
    names: dict[str, list[str]] = {}
    for part, element in change.items():
        names.setdefault(element, []).append(part.name)
    return ", and ".join(f"{_some(same)} {element}" for element, same in names.items())


def _some(names: list[str]) -> str:
    if len(names) > _MOST_NAMED:
        return listed([*names[: _MOST_NAMED - 2], f"{len(names) - _MOST_NAMED + 1} more", names[-1]])
    return listed(names)


def _cast_in_two_steps(rule: OperatorRule, parts: Sequence[_TypedArgument], target: Target) -> str | None:
    if len(parts) != 2:
        return None
    source, result = (part.element or "" for part in parts)
    if source == result:
        return "Remove it, since it changes nothing."
    route = cast_route(source, result, partial(supports, target, rule.name)) or ()
    return f"Cast to {route[0]} first, and from that to {result}." if len(route) == 2 else None

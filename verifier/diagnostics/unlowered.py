"""Finds what stands around an operator of another dialect only because that operator was not lowered.

A conversion that stops halfway leaves casts into and out of the old dialect's types, that dialect's constants, and
often those types in the function's signature. All of them go when the operator does.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from ..graph.model import CALL, Operator, Subject, Value
from ..graph.use_def import UseDef


def owners(operators: Sequence[Operator], use_def: UseDef) -> dict[Subject, Operator]:
    """Maps each foreign operator, and each value of a foreign type, to the unlowered operator that it is there for.

    `operators` are in the graph's order. One that does real work owns itself.
    """
    foreign = dict.fromkeys(operators)
    scaffolding: dict[Operator, None] = {}
    for operator in operators:
        if _is_cast(operator) or _is_argument(operator, scaffolding, use_def):
            scaffolding[operator] = None
    owner_of: dict[Subject, Operator] = {}
    for operator in operators:
        if operator not in scaffolding and operator not in owner_of:
            owner_of.update(dict.fromkeys((operator, *_scalar_body(operator)), operator))
    # Scaffolding goes with its first user, or else with what made its operand.
    for operator in reversed(scaffolding):
        users = _users(operator, use_def)
        if all(user in foreign for user in users):
            _adopt(operator, users, owner_of)
    for operator in scaffolding:
        _adopt(operator, map(use_def.producers.get, operator.operands), owner_of)
    # Casts at the function's edge and unused constants touch no such operator, and stay only as long as one is left.
    typed = [operator for operator in operators if _needs_old_types(operator)]
    candidates = [owner_of[each] for each in typed if each in owner_of] or [each for each in typed if each.operands]
    if anchor := next(iter(candidates or typed), None):
        for operator in typed:
            owner = owner_of.setdefault(operator, anchor)
            for value in filter(_has_foreign_type, _values(operator)):
                owner_of.setdefault(value, owner)
        for value in filter(_has_foreign_type, use_def.inputs):
            owner_of.setdefault(value, anchor)
    return owner_of


def _is_foreign(subject: Subject) -> bool:
    return isinstance(subject, Operator) and subject.is_foreign and subject.name != CALL


def _has_foreign_type(value: Value) -> bool:
    return value.type is not None and value.type.kind == "other"


def _needs_old_types(operator: Operator) -> bool:
    """Says whether an operator has a value that is no tensor. A dialect's own syntax may not show such a type."""
    return any(value.type is None or _has_foreign_type(value) for value in _values(operator))


def _values(operator: Operator) -> tuple[Value, ...]:
    return (*operator.operands, *operator.results)


def _users(operator: Operator, use_def: UseDef) -> list[Subject]:
    return [user for value in operator.results for user in use_def.users(value)]


def _adopt(operator: Operator, neighbours: Iterable[Subject | None], owner_of: dict[Subject, Operator]) -> None:
    if owner := next((owner_of[each] for each in neighbours if each and each in owner_of), None):
        owner_of.setdefault(operator, owner)


def _is_cast(operator: Operator) -> bool:
    """Says whether an operator only gives one value another type, going by its types or by MLIR's naming custom."""
    if len(operator.operands) != 1 or len(operator.results) != 1 or operator.regions:
        return False
    crosses = _has_foreign_type(operator.operands[0]) != _has_foreign_type(operator.results[0])
    return crosses or bool(re.search(r"[._][a-z]?cast$", operator.name))


def _is_argument(operator: Operator, scaffolding: dict[Operator, None], use_def: UseDef) -> bool:
    """Says whether an operator is a constant, or packs constants for other foreign operators as a list does."""
    if operator.regions or not operator.results:
        return False
    if not operator.operands:
        return True
    producers = [use_def.producers.get(value) for value in operator.operands]
    if not all(each and each in scaffolding and not _is_cast(each) for each in producers):
        return False
    users = _users(operator, use_def)
    return all(isinstance(user, Operator) and _is_foreign(user) and not _is_cast(user) for user in users)


def _scalar_body(operator: Operator) -> Iterator[Subject]:
    """Yields what is inside an operator's regions and is no tensor's, as in the body of a `linalg.generic`."""
    pending, seen = list(operator.regions), set(operator.regions)
    while pending:
        block = pending.pop()
        yield from filter(_has_foreign_type, block.inputs)
        for inner in block.operators:
            if _is_foreign(inner) and all(map(_has_foreign_type, _values(inner))):
                yield inner
                pending += [region for region in inner.regions if region not in seen]
                seen.update(inner.regions)

"""Loads the general rules, which are those in rules/general/ and are not tied to one operator."""

from __future__ import annotations

import os
from functools import cache

from .documents import load_shipped, shipped
from .graph_checks import GRAPH_NAMES
from .language.names import Names
from .rules import Check, Limits, Rule, compile_checks, compile_limits, compile_rule
from .specification import Specification
from .tables import Table

FAMILIES = tuple(sorted(name.removesuffix(".yaml") for name in os.listdir(shipped("rules", "general"))))
# These files hold checks. The engine decides the rules of the others, which hold their words and examples.
_CHECK_FAMILIES = ("budget", "quant", "tensor")

QUANTIZATION_NAMES = (
    *("storage", "bounds", "expressed", "scales", "zero_points", "per_axis", "axis", "storage_types"),
    *("sub_channel", "blocks", "block_axes", "scale_shape", "scale_range"),
)


def _file(name: str) -> Table:
    return load_shipped(shipped("rules", "general", f"{name}.yaml"))


@cache
def _family(name: str) -> dict[str, Table]:
    return {definition["id"]: definition for definition in _file(name)["rules"]}


@cache
def general_rule(rule_id: str) -> Rule:
    return compile_rule(_family(rule_id.partition("/")[0])[rule_id])


def is_general(rule_id: str) -> bool:
    family = rule_id.partition("/")[0]
    return family in FAMILIES and rule_id in _family(family)


def general_rules() -> dict[str, Rule]:
    return {
        rule_id: general_rule(rule_id)
        for family in FAMILIES
        if family not in _CHECK_FAMILIES
        for rule_id in _family(family)
    }


def example_defaults(rule: Rule) -> Table:
    """Returns the `flags` and the passing `example` that a rule's file gives to all its rules."""
    return _file(rule.id.partition("/")[0]) if is_general(rule.id) and rule.operator is None else Table()


def tensor_names(spec: Specification) -> set[str]:
    return {"tensor", "features"}.union(spec.limit_names)


@cache
def tensor_checks(spec: Specification, file: str) -> tuple[Check, ...]:
    """Returns the checks that every tensor, or every quantised one, must pass."""
    return compile_checks(_file(file)["rules"], Names(tensor_names(spec).union(QUANTIZATION_NAMES)), spec.features)


@cache
def budget_checks() -> tuple[Check, ...]:
    """Returns the shipped checks on a whole graph."""
    return compile_checks(_file("budget")["rules"], Names(GRAPH_NAMES), ())


def tensor_limits(spec: Specification) -> Limits:
    limits = _file("tensor").table("limits").overlaid(spec.tensor_limits)
    return compile_limits(limits, Names(tensor_names(spec)), spec.limit_names)

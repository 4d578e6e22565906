"""Checks on a whole graph, and the budgets that give some of them a limit."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence

from ..errors import UsageError, blaming
from ..words import listed, nearest
from .tables import Table

GRAPH_NAMES = (
    *("weight_bytes", "macs", "peak_bytes", "planned_bytes", "operators", "inputs", "outputs", "weights", "live"),
    *("is_program", "op", "share", "limit"),
)
"""The names that a check on a whole graph can use."""
_SIZE = r"([0-9][0-9_]{0,29})(?:\.([0-9]{1,9}))? ?(?:([kmgt])(i?))?b?"


def parse_budget(text: str) -> tuple[str, int]:
    """Returns the name and the limit of a budget such as `memory=256KiB`. Raises UsageError."""
    name, _, size = text.partition("=")
    found = re.fullmatch(_SIZE, size.strip().lower())
    if not found:
        raise UsageError(f"the budget `{text}` must look like memory=256KiB, weights=2MB or macs=50M")
    whole, decimals, prefix, is_binary = found.groups("")
    unit = (1024 if is_binary else 1000) ** (" kmgt".index(prefix or " "))
    return name.strip(), int(whole.replace("_", "") + decimals) * unit // 10 ** len(decimals)


def budget_limits(profiles: Sequence[Table], given: Sequence[str], checks: Sequence[Table]) -> Mapping[str, int]:
    """Returns the limit of each budget: the last that is given, or else the least that a profile sets."""
    names = [check["budget"] for check in checks if "budget" in check]
    limits: dict[str, int] = {}
    for budgets in (profile.table("budgets") for profile in profiles):
        for key, size in budgets.items():
            with blaming(budgets.where(key)):
                name, limit = _known_budget(f"{key}={size}", names)
            limits[name] = min(limit, limits.get(name, limit))
    return limits | dict(_known_budget(text, names) for text in given)


def _known_budget(text: str, names: Collection[str]) -> tuple[str, int]:
    name, limit = parse_budget(text)
    if name not in names:
        raise UsageError(f"unknown budget `{name}`{nearest(name, names) or '; the budgets are ' + listed([*names])}")
    return name, limit

"""Searches along the links between items of any kind, such as operators."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

_Item = TypeVar("_Item")


def reachable(starts: Iterable[_Item], neighbours: Callable[[_Item], Iterable[_Item]]) -> set[_Item]:
    """Returns the starts, and every item that a chain of neighbours leads to."""
    found = set(starts)
    pending = list(found)
    while pending:
        for item in neighbours(pending.pop()):
            if item not in found:
                found.add(item)
                pending.append(item)
    return found


def connected_parts(items: Iterable[_Item], neighbours: Callable[[_Item], Iterable[_Item]]) -> list[list[_Item]]:
    """Groups items by links that go both ways. The groups, and the items in each, keep the given order."""
    parts: list[list[_Item]] = []
    part_of: dict[_Item, list[_Item]] = {}
    for item in items:
        if item not in part_of:
            parts.append([])
            part_of |= dict.fromkeys(reachable([item], neighbours), parts[-1])
        part_of[item].append(item)
    return parts


class DisjointSets:
    """Groups items into connected parts, as their links are found one at a time."""

    def __init__(self) -> None:
        self._parents: dict[Hashable, Hashable] = {}

    def root(self, item: Hashable) -> Hashable:
        parents = self._parents
        while (parent := parents.setdefault(item, item)) != item:
            parents[item] = item = parents[parent]
        return item

    def join(self, first: Hashable, second: Hashable) -> None:
        self._parents[self.root(first)] = self.root(second)

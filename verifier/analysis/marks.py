"""Finds the marks of a TOSA version: spellings that only that version uses, as rules/versions.yaml lists them."""

from __future__ import annotations

from ..graph.model import Graph, Operator
from ..rulebook.specification import versions_file

Mark = str | int
"""A number of inputs, an attribute's name, an operator's name in MLIR, or the kind of one input."""


class Marks:
    """Finds one version's marks on the operators of a graph."""

    def __init__(self, graph: Graph, version: str) -> None:
        self.version, self._graph = version, graph
        self._by_operator = versions_file()["versions"][version].table("marks")
        self._written_names: dict[str, str] = {}

    def of(self, operator: Operator) -> list[Mark]:
        return [mark for mark in self._by_operator.get(operator.name, ()) if self._has(operator, mark)]

    def _has(self, operator: Operator, mark: Mark) -> bool:
        if isinstance(mark, int):
            return mark == len(operator.operands)
        if mark.startswith(("tensor ", "vector ")):
            kind, slot = mark.split()
            type = operator.operands[int(slot)].type if int(slot) < len(operator.operands) else None
            return bool(type and type.kind == "tensor" and (kind == "tensor" or len(type.shape or ()) == 1))
        if mark.startswith("tosa."):
            # Looking up the text is slow, so all operators of one name are taken to be spelled as the first is.
            if operator.name not in self._written_names:
                self._written_names[operator.name] = _marked_text(self._graph, operator)
            return mark in self._written_names[operator.name]
        return mark in operator.attributes


def _marked_text(graph: Graph, operator: Operator) -> str:
    if not (location := graph.source.text_location(operator.position)):
        return ""
    text, start, length = location.excerpt
    return text[start : start + length]

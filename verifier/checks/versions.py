"""Which version of TOSA a graph is written in."""

from __future__ import annotations

from ..graph.model import Graph
from ..rulebook.specification import version_names, version_number, versions_file


def version_of(graph: Graph) -> str:
    """The version that it declares, or the latest known one before that; else the one that its spelling shows."""
    if graph.version:
        known = [name for name in version_names() if version_number(name) <= version_number(graph.version)]
        if known:
            return known[-1]
    versions, default = versions_file()["versions"], versions_file()["default"]
    spellings = {
        (operator.name, mark)
        for block in graph.blocks()
        for operator in block.operators
        for mark in (len(operator.operands), *operator.attributes)
    }
    marked = [
        name
        for name, version in versions.items()
        if any((op, mark) in spellings for op, marks in version.get("marks", {}).items() for mark in marks)
    ]
    # A graph that mixes spellings is broken, and is best explained in the default version's terms.
    return str(marked[0] if len(marked) == 1 else default)

"""Which version of TOSA a graph is written in."""

from __future__ import annotations

from ..graph.model import Graph
from ..rulebook.documents import Table
from ..rulebook.profiles import TargetResolver
from ..rulebook.specification import version_names, version_number, versions_file


def version_of(graph: Graph, resolver: TargetResolver) -> str:
    """The version that the options choose, or that the graph declares, or that its spelling shows."""
    return resolver.version or _declared(graph) or _spelled(graph) or resolver.fallback_version()


def _declared(graph: Graph) -> str | None:
    """A version that is not known here counts as the latest one before it."""
    if not graph.version:
        return None
    known = [name for name in version_names() if version_number(name) <= version_number(graph.version)]
    return known[-1] if known else None


def _spelled(graph: Graph) -> str | None:
    versions, default = versions_file()["versions"], versions_file()["default"]
    # A graph that mixes spellings is broken, and is best explained in the default version's terms.
    candidates = (default, *(name for name in versions if name != default))
    return next((name for name in candidates if _has_mark(graph, versions[name].table("marks"))), None)


def _has_mark(graph: Graph, table: Table) -> bool:
    marks = {name: frozenset(items) for name, items in table.items()}
    for block in graph.blocks() if marks else ():
        for operator in block.operators:
            if operator.name in marks:
                own, attributes = marks[operator.name], operator.attributes
                if len(operator.operands) in own or (attributes and not own.isdisjoint(attributes)):
                    return True
    return False

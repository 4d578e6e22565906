"""Helps the readers of files that hold several partitions: ExecuTorch programs and VGFs."""

from __future__ import annotations

from ..graph.model import Graph, ReaderFinding
from .tosa.locations import RecordSource

READ_ONLY = (
    "an ExecuTorch program or a VGF cannot be rewritten; export it again, or write one TOSA partition "
    "with --entry NAME --fix-output FILE.tosa"
)
_UNCHECKED = "program/unchecked-partition"


def without_operators(name: str) -> Graph:
    """Returns a graph that serves only to carry findings."""
    graph = Graph(RecordSource(0))
    graph.declarations.name = name
    return graph


def note_unchecked(graph: Graph, contents: str, count: int = 1) -> None:
    """Names something that cannot be looked into, and counts it as undecided."""
    graph.reader_findings.append(ReaderFinding(_UNCHECKED, graph.declarations, {"contents": contents}))
    graph.undecided += [_UNCHECKED] * count


def unpack(graphs: list[Graph]) -> list[Graph]:
    """Makes a file's partition writable if it is all that the file holds. Otherwise returns the graphs as they are."""
    held = [graph for graph in graphs if graph.functions]
    if len(held) != 1 or any(graph.reader_findings for graph in graphs if graph not in held):
        return graphs
    (graph,) = held
    graph.member = graph.compiled_for = None
    graph.read_only = None if graph.read_only == READ_ONLY else graph.read_only
    return held

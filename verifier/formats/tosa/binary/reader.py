"""The reader of .tosa files."""

from __future__ import annotations

from ....graph.model import Graph
from ...io.content import Content
from ..locations import RecordSource
from ..schema import ROOT, SCHEMA
from ..to_graph import build, declared_version
from .buffer import Buffer
from .decoder import Decoder


def read(content: Content) -> list[Graph]:
    buffer = Buffer(content)
    document = Decoder(buffer, SCHEMA).root(ROOT)
    graph = Graph(source := RecordSource(content.size), declared_version(document.get("version", {})))
    build(graph, document, source, buffer.span)
    return [graph]

"""The reader of .tosa files."""

from __future__ import annotations

from ....graph.model import Graph
from ...io.content import Content
from ..compatibility import note_unknown
from ..locations import RecordSource
from ..schema import ROOT, SCHEMA
from ..to_graph import build
from .buffer import Buffer
from .decoder import Decoder


def read(content: Content) -> list[Graph]:
    buffer = Buffer(content)
    decoder = Decoder(buffer, SCHEMA)
    graph = build(decoder.root(ROOT), RecordSource(content.size), buffer.span)
    note_unknown(graph, decoder.unknown)
    return [graph]

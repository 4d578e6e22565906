"""The TOSA flatbuffer as a .tosa file."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ....graph.model import Graph
from ...interface import Format
from ...io.content import Content
from ..compatibility import note_unknown
from ..limits import RecordLimits
from ..locations import RecordSource
from ..schema import ROOT, SCHEMA
from ..to_graph import build
from .buffer import Buffer
from .decoder import Decoder


def _read(content: Content) -> list[Graph]:
    buffer = Buffer(content)
    decoder = Decoder(buffer, SCHEMA)
    graph = build(decoder.root(ROOT), RecordSource(content.size), buffer.span)
    note_unknown(graph, decoder.unknown)
    return [graph]


def _write(graphs: Sequence[Graph]) -> Iterator[bytes]:
    from ..from_graph import document
    from .encoder import encode

    return encode(document(graphs[0]))


FORMAT = Format("tosa", "a .tosa file", _read, _write, limits=RecordLimits(has_f64=False))

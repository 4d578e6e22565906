"""The TOSA flatbuffer as a .tosa file."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ....graph.model import Graph
from ...interface import Format
from ..limits import RecordLimits
from .reader import read


def _write(graphs: Sequence[Graph]) -> Iterator[bytes]:
    from ..from_graph import document
    from .encoder import encode

    return encode(document(graphs[0]))


FORMAT = Format("tosa", "a .tosa file", read, _write, limits=RecordLimits(has_f64=False))

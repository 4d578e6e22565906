"""Bytes to graph, and edits back to bytes."""

from __future__ import annotations

from ..errors import UnreadableError
from ..graph.model import Graph
from .detect import detect
from .io.content import Content


def read(content: Content) -> Graph:
    """The graph in a file of any format. Only the reader that the content calls for is imported."""
    try:
        return _read(content)
    except MemoryError:
        pass
    # Raised out here, where what was read so far has been let go of.
    raise UnreadableError("there is not enough memory to read the graph")


def _read(content: Content) -> Graph:
    format = detect(content)
    if format == "flatbuffer":
        from .tosa.binary.reader import read as read_binary

        return read_binary(content)
    if format == "json":
        from .tosa.json.reader import read as read_json

        return read_json(content)
    from .mlir import read as read_mlir

    return read_mlir(content)

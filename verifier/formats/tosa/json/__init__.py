"""The TOSA flatbuffer as JSON."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import IO, TYPE_CHECKING

from ....graph.model import Graph
from ...interface import Edited, Format
from ...io.content import Content
from ..limits import RecordLimits, SizeLimits
from .reader import read

if TYPE_CHECKING:
    from ....graph.revision import Revision


def _write(graphs: Sequence[Graph]) -> Iterator[bytes]:
    from ..from_graph import document
    from .encoder import encode

    yield from encode(document(graphs[0]))
    yield b"\n"


def _edit(content: Content, revisions: Sequence[Revision], store: IO[bytes]) -> Edited:
    from .editor import edit

    return edit(revisions[0], store)


FORMAT = Format("json", "JSON", read, _write, _edit, RecordLimits(has_f64=True), SizeLimits())

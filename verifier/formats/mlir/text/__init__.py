"""MLIR text, in the generic form and the custom forms of LLVM 17 to 24."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import IO, TYPE_CHECKING

from ....graph.model import Graph
from ...interface import Edited, Format
from ...io.content import Content
from .limits import MlirLimits

if TYPE_CHECKING:
    from ....graph.revision import Revision


def _read(content: Content) -> list[Graph]:
    # A .tosa needs this package only for its locations.
    from .reader import Reader

    return Reader(content).read()


def _write(graphs: Sequence[Graph]) -> Iterator[bytes]:
    from .writer import write

    return write(graphs)


def _edit(content: Content, revisions: Sequence[Revision], store: IO[bytes]) -> Edited:
    from .editor import edit

    return edit(content, revisions, store)


FORMAT = Format("mlir", "MLIR", _read, _write, _edit, MlirLimits())

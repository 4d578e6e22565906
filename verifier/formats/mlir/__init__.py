"""MLIR text, in the generic form and the custom forms of LLVM 17 to 24."""

from __future__ import annotations

from ...graph.model import Graph
from ..io.content import Content
from .reader import Reader


def read(content: Content) -> Graph:
    return Reader(content).read()

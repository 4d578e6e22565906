"""MLIR bytecode."""

from ....errors import UnreadableError
from ....graph.model import Graph
from ...interface import Format
from ...io.content import Content


def _read(content: Content) -> list[Graph]:
    raise UnreadableError("the file is MLIR bytecode; convert it to text with mlir-opt")


FORMAT = Format("bytecode", _read)

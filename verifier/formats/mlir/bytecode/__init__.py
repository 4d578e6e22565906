"""MLIR bytecode, as LLVM 17 to 24 write it."""

from ....graph.model import Graph
from ...interface import Format
from ...io.content import Content
from .reader import BytecodeReader


def _read(content: Content) -> list[Graph]:
    return BytecodeReader(content).read()


FORMAT = Format("bytecode", "bytecode", _read)

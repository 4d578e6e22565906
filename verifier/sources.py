"""Turns what a caller of the API holds into a path or a file's bytes.

Modules and programs are known by what they can do, so that neither MLIR nor ExecuTorch is imported.
"""

from __future__ import annotations

import io
import os
from typing import NamedTuple, Protocol

from .errors import UsageError


class MlirModule(Protocol):
    """A module or an operation of MLIR's Python bindings, such as torch-mlir gives."""

    @property
    def operation(self) -> object: ...


class ExecuTorchProgram(Protocol):
    """What ExecuTorch's `to_executorch()` gives."""

    @property
    def buffer(self) -> bytes: ...


GraphSource = str | os.PathLike[str] | bytes | bytearray | memoryview | MlirModule | ExecuTorchProgram

_UNNAMED = "-"
_TAKEN = (
    "a path, a file's bytes, the text of a graph, an MLIR module such as torch-mlir's export_and_import() gives, "
    "or an ExecuTorch program as to_executorch() gives"
)


class NamedSource(NamedTuple):
    name: str
    content: str | bytes
    """A path, or a file's bytes."""
    emit: str | None = None
    """For an object, which has no format of its own to keep, the format that its fixes are written in."""


def named_source(source: object, name: str | None = None) -> NamedSource:
    """Raises UsageError for an object that holds no graph."""
    if isinstance(source, bytes | bytearray | memoryview):
        return NamedSource(name or _UNNAMED, bytes(source))
    if isinstance(source, str) and ("{" in source or "\n" in source) and not os.path.exists(source):
        return NamedSource(name or _UNNAMED, source.encode(errors="surrogatepass"))
    if isinstance(source, str | os.PathLike):
        return NamedSource(name or os.fsdecode(source), os.fsdecode(source))
    operation = getattr(source, "operation", source)
    if hasattr(operation, "write_bytecode"):
        # Bytecode keeps the locations, and its weights take half the room of text's.
        operation.write_bytecode(stream := io.BytesIO())
        return NamedSource(name or "<module>", stream.getvalue(), "mlir")
    if hasattr(operation, "get_asm"):
        return NamedSource(name or "<module>", operation.get_asm(enable_debug_info=True).encode(), "mlir")
    if isinstance(buffer := getattr(source, "buffer", None), bytes | bytearray | memoryview):
        return NamedSource(name or "<program>", bytes(buffer), "tosa")
    raise UsageError(f"cannot read a graph from an object of the type {type(source).__name__}; give {_TAKEN}")

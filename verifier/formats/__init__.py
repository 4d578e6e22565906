"""Bytes to graphs and graphs to bytes. Each format is a package with a `FORMAT`, imported when a file needs it."""

from __future__ import annotations

import importlib
import os

from ..errors import UnreadableError, UnwritableError
from .detect import detect
from .interface import Document, Format
from .io.content import Content

_PACKAGES = {
    "tosa": ".tosa.binary",
    "json": ".tosa.json",
    "mlir": ".mlir.text",
    "bytecode": ".mlir.bytecode",
    "pte": ".executorch",
    "tflite": ".tflite",
    "vgf": ".vgf",
}
WRITABLE = ("tosa", "json", "mlir")
"""The formats that can be written. Each name is also the format's suffix."""
_ONLY_READ = ("mlirbc", "pte", "vgf", "tflite")
SUFFIXES = tuple(f".{suffix}" for suffix in (*WRITABLE, *_ONLY_READ))


def for_new_file(path: str) -> str | None:
    """Returns the format that a new file's suffix names, if any. Raises UnwritableError if that is only read."""
    suffix = os.path.splitext(path)[1][1:].lower()
    if suffix in _ONLY_READ:
        raise UnwritableError(f".{suffix} files are only read, so {path} is not written; name a .tosa, .json or .mlir")
    return suffix if suffix in WRITABLE else None


def named(name: str) -> Format:
    format: Format = importlib.import_module(_PACKAGES[name], __name__).FORMAT
    return format


def read(content: Content) -> Document:
    """Reads a file of any format. Raises UnreadableError."""
    try:
        format = named(detect(content))
        return Document(format, format.read(content))
    except MemoryError:
        pass
    # Raised out here, where what was read so far has been let go of.
    raise UnreadableError("there is not enough memory to read the graph")

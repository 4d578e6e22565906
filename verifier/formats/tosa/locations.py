"""Finds where in the model's own source an operator comes from, by the text that its exporter attached."""

from __future__ import annotations

import io
import json
import re

from ...graph.constants import Blob
from ...graph.model import NO_ORIGIN, Block, Exporter, Graph, ModelOrigin, Subject, TextLocation
from ..io.content import Content
from ..io.exporters import exporter_in
from ..io.frames import model_frame
from .variables import Variables

_LONGEST_TEXT = 1 << 20
_LONGEST_LABEL = 200
_LONGEST_ORIGIN = 1024


class RecordSource:
    """The source of a binary file, and what a JSON file has in common with it."""

    def __init__(self, file_size: int) -> None:
        self.file_size = file_size
        # A budget for decoding locations, since overlapping ones could add up to far more than the file.
        self._bytes_left = file_size
        self.variables = Variables()
        # The name of every tensor in every block, used or not.
        self.names: list[str] = []
        # The position of each block, by the position that stands for its list of outputs.
        self.exits: dict[int, int] = {}
        # The text of each operator's location, by the operator's position.
        self.texts: dict[int, str | Blob] = {}
        self._decoded: dict[Blob, str] = {}
        self._origins: dict[str | Blob, ModelOrigin] = {}

    def new_exit(self, block_position: int) -> int:
        """Returns a position for a block's list of outputs. It lies past the file's end, where no record does."""
        position = self.file_size + len(self.exits)
        self.exits[position] = block_position
        return position

    def text_location(self, position: int) -> TextLocation | None:
        return None

    def attached_text(self, subject: Subject) -> str:
        """Returns the location that the file attaches to an operator, as it is written."""
        text = self.texts.get(subject.position, "")
        if isinstance(text, str):
            return text
        if text not in self._decoded:
            self._bytes_left -= text.size
            written = text.read(0, text.size) if self._bytes_left >= 0 else b""
            self._decoded[text] = written.decode(errors="surrogateescape")
        return self._decoded[text]

    def origin(self, subject: Subject) -> ModelOrigin:
        text = self.texts.get(subject.position)
        if text is None:
            return NO_ORIGIN
        if text not in self._origins:
            origin = _origin(self.attached_text(subject)[:_LONGEST_TEXT].strip())
            self._origins[text] = ModelOrigin(*map(_tidied, origin))
        return self._origins[text]

    def exporter(self, graph: Graph) -> Exporter | None:
        operators = [operator for block in graph.blocks() for operator in block.operators]
        return exporter_in(" ".join(value.name for operator in operators for value in operator.results))


def _tidied(text: str | None) -> str | None:
    return text[:_LONGEST_ORIGIN].encode(errors="replace").decode() if text else None


def _origin(text: str) -> ModelOrigin:
    if text.startswith("loc("):
        return _mlir_origin(text)
    if text.startswith("{"):
        return _executorch_origin(text)
    return ModelOrigin(node=text[:_LONGEST_LABEL])


def _mlir_origin(text: str) -> ModelOrigin:
    from ..mlir.text.locations import MlirSource
    from ..mlir.text.skeleton import Skeleton

    source = MlirSource(Skeleton(Content(io.BytesIO(text.encode(errors="replace")))))
    source.locations[0] = (0, len(source.skeleton.text))
    return source.origin(Block("", 0))


def _executorch_origin(text: str) -> ModelOrigin:
    try:
        event = json.loads(text)
    except (ValueError, RecursionError):
        return NO_ORIGIN
    torch_info = _member(event, "torch_info")
    trace = _member(torch_info, "stack_trace")
    entries = trace if isinstance(trace, list) else [trace]
    lines = [entry for entry in entries if isinstance(entry, str)]
    frames = [(path, int(line)) for path, line in re.findall(r'File "([^"\n]*)", line (\d{1,9})', "\n".join(lines))]
    node = _member(_member(event, "aten_info"), "node_name") or _member(event, "node_name")
    layer = _innermost_module(_member(torch_info, "nn_module_stack"))
    # Python lists the outermost frame first.
    return ModelOrigin(model_frame(frames[::-1]), node if isinstance(node, str) else None, layer)


def _innermost_module(stack: object) -> str | None:
    """Returns the last path in an `nn_module_stack`, whose values are each a module's path and its class."""
    match list(stack.values()) if isinstance(stack, dict) else None:
        case [*_, [str(path), _]]:
            return path
    return None


def _member(holder: object, key: str) -> object:
    return holder.get(key) if isinstance(holder, dict) else None

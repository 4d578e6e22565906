"""Where in the model's own source an operator comes from, by the text that its exporter attached."""

from __future__ import annotations

import io
import re

from ...graph.constants import Blob
from ...graph.model import Block, Operator, Source, Subject, TextLocation
from ..io.content import Content
from .variables import Variables

_LONGEST_TEXT = 1 << 20
_LONGEST_LABEL = 200
_LONGEST_ORIGIN = 1024


class RecordSource:
    """The source of a binary file, and what a JSON file has in common with it."""

    def __init__(self, file_size: int) -> None:
        self.file_size = file_size
        # Only texts that overlap can add up to more than their file.
        self._bytes_left = file_size
        self.variables = Variables()
        # The position of each block, by the position that stands for its list of outputs.
        self.exits: dict[int, int] = {}
        # The text of each operator's location, by the operator's position.
        self.texts: dict[int, str | Blob] = {}
        self._decoded: dict[Blob, str] = {}
        self._origins: dict[str | Blob, str | None] = {}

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

    def origin(self, subject: Subject) -> str | None:
        text = self.texts.get(subject.position)
        if text is None:
            return None
        if text not in self._origins:
            origin = _origin(self.attached_text(subject)[:_LONGEST_TEXT].encode(errors="replace").decode().strip())
            self._origins[text] = origin and origin[:_LONGEST_ORIGIN]
        return self._origins[text]


def location_text(source: Source, operator: Operator) -> str:
    """Returns the text to attach to an operator: a flatbuffer's own, or else its origin as an MLIR location."""
    if isinstance(source, RecordSource):
        return source.attached_text(operator)
    origin = source.origin(operator)
    if not origin:
        return ""
    from ..io.frames import model_frame

    frame = re.fullmatch(r"(?s)(.*):([1-9][0-9]{0,8})", origin)
    if frame and model_frame([(frame[1], int(frame[2]))]):
        return f"loc({_mlir_string(frame[1])}:{frame[2]}:0)"
    return f"loc({_mlir_string(origin)})"


def _mlir_string(text: str) -> str:
    escaped = re.sub(rb'[^ -~]|["\\]', lambda byte: b"\\%02X" % byte[0][0], text.encode(errors="replace"))
    return f'"{escaped.decode()}"'


def _origin(text: str) -> str | None:
    if text.startswith("loc("):
        return _mlir_origin(text)
    if text.startswith("{"):
        return _executorch_origin(text)
    return text[:_LONGEST_LABEL] or None


def _mlir_origin(text: str) -> str | None:
    from ..mlir.text.locations import MlirSource
    from ..mlir.text.skeleton import Skeleton

    source = MlirSource(Skeleton(Content(io.BytesIO(text.encode(errors="replace")))))
    source.locations[0] = (0, len(source.skeleton.text))
    return source.origin(Block("", 0))


def _executorch_origin(text: str) -> str | None:
    import json

    from ..io.frames import model_frame

    try:
        event = json.loads(text)
    except (ValueError, RecursionError):
        return None
    trace = _member(_member(event, "torch_info"), "stack_trace")
    lines = [line for line in (trace if isinstance(trace, list) else [trace]) if isinstance(line, str)]
    frames = [(path, int(line)) for path, line in re.findall(r'File "([^"\n]*)", line (\d{1,9})', "\n".join(lines))]
    # Python lists the outermost frame first.
    origin = model_frame(frames[::-1]) or _member(_member(event, "aten_info"), "node_name") or event.get("node_name")
    return origin.encode("utf-8", "replace").decode() if origin and isinstance(origin, str) else None


def _member(holder: object, key: str) -> object:
    return holder.get(key) if isinstance(holder, dict) else None

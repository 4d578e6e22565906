"""Where in the model's own source an operator comes from, by the text that its exporter attached."""

from __future__ import annotations

import io
import json
import re

from ...graph.constants import Blob
from ...graph.model import Block, Subject, TextLocation
from ..io.content import Content

_LONGEST_TEXT = 1 << 20
_LONGEST_LABEL = 200
_LONGEST_ORIGIN = 1024


class RecordSource:
    """The source of a binary file, and what a JSON file has in common with it."""

    def __init__(self, file_size: int) -> None:
        self.file_size = file_size
        # Only texts that overlap can add up to more than their file.
        self._bytes_left = file_size
        # The text of each operator's location, by the operator's position.
        self.texts: dict[int, str | Blob] = {}
        self._origins: dict[str | Blob, str | None] = {}

    def text_location(self, position: int) -> TextLocation | None:
        return None

    def origin(self, subject: Subject) -> str | None:
        text = self.texts.get(subject.position)
        if text is None:
            return None
        if text not in self._origins:
            self._bytes_left -= 0 if isinstance(text, str) else text.size
            if self._bytes_left < 0:
                return None
            written = text if isinstance(text, str) else text.read(0, _LONGEST_TEXT).decode("utf-8", "replace")
            origin = _origin(written.strip())
            self._origins[text] = origin and origin[:_LONGEST_ORIGIN]
        return self._origins[text]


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

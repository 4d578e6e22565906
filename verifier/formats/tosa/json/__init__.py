"""The TOSA flatbuffer as JSON."""

from __future__ import annotations

from collections.abc import Sequence
from typing import IO, TYPE_CHECKING

from ...interface import Edited, Format
from ...io.content import Content
from .reader import read

if TYPE_CHECKING:
    from ....graph.revision import Revision


def _edit(content: Content, revisions: Sequence[Revision], store: IO[bytes]) -> Edited:
    from .editor import edit

    return edit(content, revisions[0], store)


FORMAT = Format("json", read, edit=_edit)

"""One renderer for each output format.

Most yield their text as each file's report arrives. SARIF, Markdown and HTML have a size limit, and wait for all.
"""

from __future__ import annotations

import importlib
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from ..errors import UsageError
from ..words import nearest
from .style import Style

if TYPE_CHECKING:
    from ..results import FileReport

FORMATS = ("text", "concise", "json", "sarif", "github", "gitlab", "junit", "markdown", "html")


def render(reports: Iterable[FileReport], format: str, style: Style) -> Iterator[str]:
    if format not in FORMATS:
        raise UsageError(f"unknown format `{format}`{nearest(format, FORMATS)}")
    pieces: Iterator[str] = importlib.import_module(f".{format}", __name__).render(reports, style)
    return pieces

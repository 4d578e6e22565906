"""Path patterns: `*` and `?` within a name, `**` for any folders, and a slash to anchor one to its folder."""

import os
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from ..paths import relative_path


class Patterns(NamedTuple):
    folder: str
    """The folder to which a pattern with a slash is relative."""
    patterns: tuple[str, ...]

    def match(self, path: str) -> bool:
        """Says whether a pattern matches the path, or a folder that it is in."""
        if not self.patterns:
            return False
        names = relative_path(path, self.folder).split("/")
        return any(_starts_with(names, self._parts(pattern)) for pattern in self.patterns)

    def _parts(self, pattern: str) -> list[str]:
        if os.path.isabs(pattern) and pattern.startswith(os.path.join(self.folder, "")):
            return relative_path(pattern, self.folder).split("/")
        parts = [part for part in pattern.split("/") if part not in ("", ".")]
        return parts if "/" in pattern.rstrip("/") else ["**", *parts]


def _starts_with(names: Sequence[str], parts: Sequence[str]) -> bool:
    """Says whether a pattern's parts match the first names of a path."""
    starts = {0}
    for part in parts:
        if part == "**":
            starts = set(range(min(starts, default=len(names) + 1), len(names) + 1))
        else:
            starts = {start + 1 for start in starts if start < len(names) and fnmatchcase(names[start], part)}
    return bool(starts)

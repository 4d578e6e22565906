"""Path patterns, read as Git reads those of a .gitignore file."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import NamedTuple


class Patterns(NamedTuple):
    folder: str
    """Where a pattern with a slash in it starts from."""
    patterns: tuple[str, ...]

    def match(self, path: str) -> bool:
        """Whether one of them matches the path, or a folder that it is in."""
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
    from fnmatch import fnmatchcase

    starts = {0}
    for part in parts:
        if part == "**":
            starts = set(range(min(starts, default=len(names) + 1), len(names) + 1))
        else:
            starts = {start + 1 for start in starts if start < len(names) and fnmatchcase(names[start], part)}
    return bool(starts)


def relative_path(path: str, folder: str) -> str:
    """With forward slashes. A path that reaches into the folder through a link to it counts as inside it."""
    try:
        relative = os.path.relpath(path, folder or os.curdir)
        if relative.startswith(os.pardir + os.sep):
            relative = os.path.relpath(os.path.realpath(path), os.path.realpath(folder))
    except ValueError:
        # On another drive.
        relative = os.path.abspath(path)
    return relative.replace(os.sep, "/")

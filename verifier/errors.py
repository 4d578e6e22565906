"""The failures that end in exit code 2."""

from __future__ import annotations

from collections.abc import Iterable


class TosaVerifyError(Exception):
    """Base of every error that this package raises on purpose."""


class UnreadableError(TosaVerifyError):
    """A file holds no graph that can be read. The message is one line, and leaves the file's name to the caller."""

    def __init__(self, message: str, line: int | None = None, column: int | None = None) -> None:
        super().__init__(message)
        self.line = line
        self.column = column


class NotAGraphError(UnreadableError):
    """A file is some other kind of document. A folder search passes over it; naming it is an error."""


class UsageError(TosaVerifyError):
    """An option, or a rule, profile, configuration or baseline file, is wrong."""


def nearest(name: str, known: Iterable[str]) -> str:
    """The closing words of a message about a mistyped name; empty where nothing is close."""
    import difflib

    by_lowercase = {candidate.lower(): candidate for candidate in known}
    matches = difflib.get_close_matches(name.lower(), by_lowercase, n=1)
    return f"; did you mean {by_lowercase[matches[0]]}?" if matches else ""


def describe_crash(error: Exception) -> str:
    """One line, with enough in it to report the fault."""
    if isinstance(error, MemoryError):
        return "out of memory"
    import os
    import traceback

    frame = traceback.extract_tb(error.__traceback__)[-1]
    place = f"{os.path.basename(frame.filename)}:{frame.lineno}"
    return f"a fault in tosa-verify, not in the input: {type(error).__name__} at {place}: {str(error)[:200]}"

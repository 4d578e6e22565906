"""The failures that end in exit code 2."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager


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


class UnwritableError(TosaVerifyError):
    """A result cannot be written, and no file was changed. The message is one line."""


class UsageError(TosaVerifyError):
    """An option, or a rule, profile, configuration or baseline file, is wrong."""


@contextmanager
def blaming(place: object) -> Iterator[None]:
    """Puts a place, such as a file and its line, before the message of a UsageError."""
    try:
        yield
    except UsageError as error:
        raise UsageError(f"{place}: {error}") from None


def describe_crash(error: Exception) -> str:
    """Describes an unexpected exception in one line, with enough in it to report the bug."""
    if isinstance(error, MemoryError):
        return "out of memory"
    import traceback

    frame = traceback.extract_tb(error.__traceback__)[-1]
    place = f"{os.path.basename(frame.filename)}:{frame.lineno}"
    return f"a fault in tosa-verify, not in the input: {type(error).__name__} at {place}: {str(error)[:200]}"

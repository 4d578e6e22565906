"""The standard streams: encodings, colour, closed pipes and the progress bar."""

from __future__ import annotations

import io
import os
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any, TextIO, TypeVar

from ..errors import UsageError
from ..reports.style import printable

_Item = TypeVar("_Item")

_BAR_WIDTH = 30
_SECONDS_BEFORE_BAR = 0.2
_ERASE_LINE = "\r\x1b[K"


def prepare_streams() -> None:
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: SIM115
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def wants_colour(choice: str, stream: TextIO) -> bool:
    if choice != "auto":
        return choice == "always"
    return not os.environ.get("NO_COLOR") and (bool(os.environ.get("FORCE_COLOR")) or _is_terminal(stream))


def _is_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def write(stream: IO[Any], pieces: Iterable[str | bytes]) -> None:
    """Takes every piece even if the reader has gone, so that the exit code is still the verdict on every file."""
    for piece in pieces:
        with _writing(stream):
            stream.write(piece)
    with _writing(stream):
        stream.flush()


@contextmanager
def _writing(stream: IO[Any]) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        # Python flushes once more as it exits, and would complain then.
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), stream.fileno())
        if not isinstance(error, BrokenPipeError):
            raise UsageError(f"the output could not be written: {error.strerror}") from None


def complain(kind: str, message: str) -> None:
    with suppress(UsageError):
        write(sys.stderr, [f"{kind}: {printable(message)}\n"])


def write_graph(chunks: Iterable[bytes]) -> None:
    if sys.stdout.isatty():
        raise UsageError("a fixed graph is not printed to a terminal; redirect it, or use --fix-output or --diff")
    write(sys.stdout.buffer, chunks)


def with_progress(items: Iterable[_Item], count: int) -> Iterator[_Item]:
    """Shows a bar while the next item is awaited, and takes it away for whatever is printed about that item."""
    if count < 2 or not _is_terminal(sys.stderr):
        yield from items
        return
    start = time.monotonic()
    try:
        for done, item in enumerate(items, 1):
            write(sys.stderr, [_ERASE_LINE])
            yield item
            if time.monotonic() - start >= _SECONDS_BEFORE_BAR:
                write(sys.stdout, [])
                write(sys.stderr, [f"[{'#' * (_BAR_WIDTH * done // count):{_BAR_WIDTH}}] {done}/{count} files"])
    finally:
        write(sys.stderr, [_ERASE_LINE])

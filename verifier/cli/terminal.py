"""The standard streams: encodings, colour, closed pipes and the progress bar."""

from __future__ import annotations

import errno
import io
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any, TextIO, TypeVar

from ..errors import UsageError
from ..reports.style import printable

_Item = TypeVar("_Item")

_BAR_WIDTH = 30
_SECONDS_BEFORE_BAR = 0.2
_ERASE_LINE = "\r\x1b[K"


def prepare_streams() -> None:
    """Makes the standard streams take any text, and write the same bytes on every system."""
    # Windows would give a pipe its legacy code page.
    encoding = "utf-8" if os.name == "nt" else None
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: SIM115
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors="backslashreplace", newline="\n")


def wants_colour(choice: str | None, stream: TextIO) -> bool:
    if choice in ("always", "never"):
        return choice == "always"
    return not os.environ.get("NO_COLOR") and (bool(os.environ.get("FORCE_COLOR")) or _is_terminal(stream))


def _is_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def write(stream: IO[Any], pieces: Iterable[str | bytes]) -> None:
    """Writes pieces to a stream. It takes them all even if the pipe is closed, so that every file is checked."""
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
        # Windows calls a closed pipe an invalid argument.
        if error.errno not in (errno.EPIPE, errno.EINVAL):
            raise UsageError(f"the output could not be written: {error.strerror}") from None


def complain(kind: str, message: str) -> None:
    with suppress(UsageError):
        write(sys.stderr, [f"{kind}: {printable(message)}\n"])


def write_graph(chunks: Iterable[bytes]) -> None:
    """Writes a graph to standard output: its exact bytes, or for a terminal, text with control characters escaped."""
    if not sys.stdout.isatty():
        write(sys.stdout.buffer, chunks)
        return
    graph = b"".join(chunks)
    if b"\0" in graph:
        raise UsageError("a binary graph is not printed to a terminal; redirect it, or use --fix-output or --emit mlir")
    write_lines(graph.decode(errors="surrogateescape"))


def write_lines(text: str) -> None:
    """Prints text with control characters escaped. Tabs and line ends stay, so that a diff still applies."""
    if text:
        write(sys.stdout, map(_printable_line, text.removesuffix("\n").split("\n")))


def _printable_line(line: str) -> str:
    text = line.removesuffix("\r")
    return "\t".join(map(printable, text.split("\t"))) + line[len(text) :] + "\n"


def with_progress(items: Iterable[_Item], count: int) -> Iterator[_Item]:
    """Yields the items, and shows a progress bar while each is awaited. The bar is erased before an item is yielded."""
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
                write(sys.stderr, [_bar(done, count, "files")])
    finally:
        write(sys.stderr, [_ERASE_LINE])


def run_progress() -> Callable[[str, int, int], None] | None:
    """Returns a callback that shows a progress bar while a graph is run, or None if there is no terminal."""
    if not _is_terminal(sys.stderr):
        return None
    last_shown = time.monotonic()

    def show(phase: str, done: int, count: int) -> None:
        nonlocal last_shown
        if done == count:
            write(sys.stderr, [_ERASE_LINE])
        elif time.monotonic() - last_shown >= _SECONDS_BEFORE_BAR:
            write(sys.stderr, [_ERASE_LINE + _bar(done, count, f"operators, {printable(phase)}")])
            last_shown = time.monotonic()

    return show


def _bar(done: int, count: int, things: str) -> str:
    return f"[{'#' * (_BAR_WIDTH * done // count):{_BAR_WIDTH}}] {done}/{count} {things}"

"""Replaces a file in one step, so that it holds either its old bytes or all of its new ones."""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress

from ...errors import UnwritableError

Write = Callable[[Iterable[bytes]], None]


@contextmanager
def replacing(path: str) -> Iterator[Write]:
    """Gives a function that writes a draft of the file at `path`, or of the one that it links to.

    The draft takes the file's place when the block ends without an error. Windows cannot replace an open file, so
    whatever reads the old one is closed inside the block. If no draft is written, the file is left alone.
    """
    real = os.path.realpath(path)
    draft = os.path.join(os.path.dirname(real), f".tosa-verify-{os.urandom(8).hex()}.tmp")

    def write(chunks: Iterable[bytes]) -> None:
        with _naming(path):
            if os.path.exists(path) and not os.path.isfile(path):
                # A device or a pipe is written to, never replaced.
                with open(path, "wb") as stream:
                    stream.writelines(chunks)
                return
            with open(draft, "xb") as file:
                with suppress(FileNotFoundError):
                    shutil.copymode(real, draft)
                file.writelines(chunks)
                file.flush()
                os.fsync(file.fileno())

    try:
        yield write
        if os.path.exists(draft):
            with _naming(path):
                os.replace(draft, real)
    finally:
        with suppress(FileNotFoundError, NotADirectoryError):
            os.unlink(draft)


@contextmanager
def _naming(path: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UnwritableError(f"cannot write {path}: {error.strerror or error}") from None

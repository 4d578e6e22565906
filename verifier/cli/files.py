"""Writes a report or a baseline to a file."""

from __future__ import annotations

import os
from collections.abc import Iterable

from ..errors import UsageError


def write_file(path: str, pieces: Iterable[str]) -> None:
    """Whatever was there stays until the new text is whole."""
    # A device or a pipe cannot be replaced.
    is_stream = os.path.exists(path) and not os.path.isfile(path)
    real = os.path.realpath(path)
    draft = path if is_stream else os.path.join(os.path.dirname(real), f".{os.path.basename(real)}.{os.getpid()}")
    try:
        os.makedirs(os.path.dirname(real), exist_ok=True)
        with open(draft, "w", encoding="utf-8", newline="\n") as file:
            file.writelines(pieces)
        if not is_stream:
            os.replace(draft, real)
    except OSError as error:
        raise UsageError(f"{path} could not be written: {error.strerror}") from None
    finally:
        if not is_stream and os.path.exists(draft):
            os.remove(draft)

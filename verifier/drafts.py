"""Keeps track of the files that are being written, so that a process that must end leaves none behind."""

from __future__ import annotations

import os
import signal
from _thread import RLock  # Importing `threading` would slow every start.
from contextlib import suppress
from typing import BinaryIO, NoReturn

_drafts: set[str] = set()
# Keeps one thread from creating a draft while another is ending the process.
_lock = RLock()


def create_draft(path: str) -> BinaryIO:
    """Opens a new file, which `exit_now` removes unless `remove_draft` has."""
    with _lock:
        _drafts.add(path)
        return open(path, "xb")


def remove_draft(path: str) -> None:
    with suppress(OSError):
        os.unlink(path)
    _drafts.discard(path)


def exit_now(code: int) -> NoReturn:
    """Removes every draft and ends the process, from any thread.

    It raises no SystemExit, since a finaliser or a process pool would catch that and go on.
    """
    with _lock:
        for path in list(_drafts):
            remove_draft(path)
        os._exit(code)


def exit_on_signals() -> None:
    """Makes Ctrl-C, SIGTERM and SIGHUP end the process with the code that a shell gives them, unless ignored."""
    # Windows cannot remove an open file, so there Ctrl-C unwinds the program as usual.
    if os.name == "posix":
        for each in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(each) != signal.SIG_IGN:
                signal.signal(each, lambda number, _frame: exit_now(128 + number))

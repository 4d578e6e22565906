"""Lets a signal that ends the process unwind it first, so that no draft of a file is left behind."""

from __future__ import annotations

import signal
import sys


def exit_on_signals() -> None:
    """Makes SIGTERM and SIGHUP raise SystemExit, with the code that a shell gives them, unless they are ignored."""
    for each in signal.Signals:
        if each.name in ("SIGTERM", "SIGHUP") and signal.getsignal(each) == signal.SIG_DFL:
            signal.signal(each, lambda number, _frame: sys.exit(128 + number))

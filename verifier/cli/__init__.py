"""The command line. `main` gives an exit code and no traceback, whatever happens; `command.run` does the work."""

from __future__ import annotations

import gc
import sys
from collections.abc import Sequence

from ..drafts import exit_now, exit_on_signals
from ..errors import TosaVerifyError, describe_crash
from ..gc_pause import gc_paused

_INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    """Runs the command. Without `argv`, it takes the process's arguments, and expects the process to end next."""
    if argv is None:
        exit_on_signals()
    try:
        with gc_paused():
            code = _run(sys.argv[1:] if argv is None else argv)
            if argv is None:
                # This spares Python a last scan of every object as it exits.
                gc.freeze()
            return code
    except KeyboardInterrupt:
        if argv is None:
            # This is Ctrl-C on Windows. An ordinary exit would wait for the workers to finish their files.
            exit_now(_INTERRUPTED)
        return _INTERRUPTED


def _run(argv: Sequence[str]) -> int:
    # Importing is most of a short run, so it is done here, where the collector is off and Ctrl-C is caught.
    from .terminal import complain, prepare_streams

    prepare_streams()
    try:
        from .command import run

        return run(argv)
    except Exception as error:
        complain("error", str(error) if isinstance(error, TosaVerifyError) else describe_crash(error))
        return 2

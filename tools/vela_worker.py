"""Runs in Vela's own Python, and compiles one graph for each line of JSON arguments that it reads.

Importing Vela takes far longer than compiling a small graph, so it is imported once. Each graph gets a forked process,
because the compiler can crash or hang.
"""

import importlib
import json
import os
import signal
import sys
import tempfile
import traceback
from types import ModuleType

SECONDS_PER_GRAPH = 10


def _status(vela: ModuleType, arguments: list[str]) -> int:
    try:
        return int(vela.main(arguments))
    except Exception:
        traceback.print_exc()
        return 1
    finally:
        sys.stdout.flush()


def main() -> None:
    vela = importlib.import_module("ethosu.vela.vela")
    for line in sys.stdin:
        with tempfile.TemporaryFile() as log:
            if (child := os.fork()) == 0:
                os.dup2(log.fileno(), sys.stdout.fileno())
                os.dup2(log.fileno(), sys.stderr.fileno())
                signal.alarm(SECONDS_PER_GRAPH)
                # An orderly exit would take longer than the compilation.
                os._exit(_status(vela, json.loads(line)))
            status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
            log.seek(0)
            print(json.dumps([status, log.read().decode(errors="replace")]), flush=True)


if __name__ == "__main__":
    main()

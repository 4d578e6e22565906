"""Runs the command on each extreme input with 1 GB of address space, and prints its CPU time and peak memory.

python -m tools.fuzz.measure_extremes [WORD...]     only the inputs whose names have one of the words
"""

from __future__ import annotations

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from tools.fuzz.extremes import LARGE, SMALL

_MEMORY_BYTES = 1 << 30
_PATIENCE_SECONDS = 20


def _confine() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (_MEMORY_BYTES, _MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (_PATIENCE_SECONDS, _PATIENCE_SECONDS))


def _measure(name: str, folder: Path) -> bool:
    extreme, graph, rules = (SMALL | LARGE)[name], folder / "graph", folder / "rules.yaml"
    content = extreme.graph()
    graph.write_bytes(content.encode() if isinstance(content, str) else content)
    del content
    rules.write_text(extreme.rules or "")
    command = [sys.executable, "-m", "tosa_verify", str(graph), *(["--rules", str(rules)] if extreme.rules else [])]
    with (folder / "report").open("w+") as report:
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=report, stderr=report, preexec_fn=_confine).pid, 0)
        report.seek(0)
        is_right = any(extreme.expected in line for line in report)
    figures = f"{usage.ru_utime + usage.ru_stime:5.2f} s {usage.ru_maxrss >> 10:5} MB"
    print(
        f"{name:34} exit {os.waitstatus_to_exitcode(status):2} {figures} {'' if is_right else 'WRONG REPORT'}",
        flush=True,
    )
    return is_right


def main() -> int:
    names = [name for name in SMALL | LARGE if any(word in name for word in sys.argv[1:] or [""])]
    with tempfile.TemporaryDirectory() as folder:
        results = [_measure(name, Path(folder)) for name in names]
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())

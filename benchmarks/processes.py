"""Times commands, and spells out how each peer validates a file."""

from __future__ import annotations

import json
import math
import os
import subprocess
import threading
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

Command = Sequence[str | Path]

VALIDATE = (
    "--tosa-attach-target=specification_version=1.0 level=8k profiles=pro_int,pro_fp",
    "--tosa-validate=strict-op-spec-alignment",
    # Printing the weights again is no part of validating.
    *("--mlir-elide-elementsattrs-if-larger=1", "--mlir-elide-resource-strings-if-larger=1", "-o", os.devnull),
)
# With no PATH the reference model cannot start gdb on a fatal error.
_ENVIRONMENT = {"PATH": "/nonexistent"}
_LONGEST_SECONDS = 300
_SECONDS_WORTH_REPEATING = 4


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    exit_code: int


def run(command: Command) -> Cost:
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=_ENVIRONMENT)
    timer = threading.Timer(_LONGEST_SECONDS, process.kill)
    timer.start()
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    timer.cancel()
    process.returncode = os.waitstatus_to_exitcode(status)
    return Cost(seconds, usage.ru_maxrss * 1024 / 1e6, process.returncode)


def best_of(
    commands: Mapping[str, Command], repeats: int, patience: float = _SECONDS_WORTH_REPEATING
) -> dict[str, Cost]:
    """Returns each command's fastest run. They take turns, so that a slow spell of the machine falls on them all.

    A command is not started again once its runs have taken `patience` seconds.
    """
    best = dict.fromkeys(commands, Cost(math.inf, 0, 0))
    for repeat in range(repeats):
        for name, command in commands.items():
            if repeat == 0 or repeat * best[name].seconds < patience:
                best[name] = min(best[name], run(command))
    return best


def peer_commands(path: Path, tosa_tools: Path, mlir_opt: str) -> dict[str, Command]:
    """Returns the peers that may read a file. One that then does not is told by its exit code."""
    tosa_opt, schema = tosa_tools / "tosa-opt", tosa_tools / "tosa.fbs"
    if path.suffix in (".mlir", ".mlirbc"):
        return {"mlir-opt-22": [mlir_opt, path, *VALIDATE], "tosa-opt": [tosa_opt, path, *VALIDATE]}
    description = path.with_name(path.name + ".description")
    lists = dict.fromkeys(["ifm_name", "ifm_file", "ofm_name", "ofm_file"], ())
    description.write_text(json.dumps({"tosa_file": path.name, **lists}))
    read = f"--tosa-deserialize=tosa-flatbuffer-filename={path}"
    if path.suffix == ".json":
        read = f"--tosa-deserialize-json=tosa-flatbuffer-filename={path} tosa-flatbuffer-schema={schema}"
    model = tosa_tools / "tosa_reference_model"
    return {
        "tosa-opt": [tosa_opt, os.devnull, read, *VALIDATE],
        "reference model": [model, "--test_desc", description, "--operator_fbs", schema, "--validate_only", "1"],
    }

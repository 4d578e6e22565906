"""Runs tosa-opt and the reference model on one graph."""

from __future__ import annotations

import hashlib
import json
import re
import resource
import signal
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from tools.differential.graphs import Graph, operators
from tools.differential.inputs import array_file, safe_values
from tools.differential.targets import Target

VALIDATOR, MODEL = PEERS = ("tosa-opt", "tosa_reference_model")

_SECONDS = 5
_MEMORY_BYTES = 2 << 30
_MAX_ELEMENTS_RUN = 1 << 19
# With no PATH the reference model cannot start gdb on a fatal error.
_ENVIRONMENT = {"PATH": "/nonexistent", "LLVM_DISABLE_SYMBOLIZATION": "1"}
_NOISE = re.compile(
    r"(WARNING: |INFO: |Backtrace generation).*|(Node type: |PLEASE submit)[\s\S]*|\x1b\[[0-9;]*m|/\S+/(?=\w+\.(c|h))"
)


class Answer(NamedTuple):
    verdict: Literal["accepts", "refuses", "crashes", "none"]
    """`none` where the graph is too large or too slow to run, or needs a library for CUSTOM."""
    message: str = ""


class Peers:
    def __init__(self, binaries: Path, cache: Path | None) -> None:
        self._binaries = {peer: binaries.resolve() / peer for peer in PEERS}
        self._builds = {peer: hashlib.sha256(path.read_bytes()).hexdigest() for peer, path in self._binaries.items()}
        self._cache = cache
        lines = cache.read_text().splitlines() if cache and cache.exists() else []
        self._answers = {key: Answer(*answer) for key, *answer in map(json.loads, lines)}
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    def validate(self, flatbuffer: bytes, target: Target) -> Answer:
        profiles = ",".join(target.profiles).replace("-", "_")
        extensions = f" extensions={','.join(target.extensions)}" if target.extensions else ""
        arguments = [
            "--mlir-disable-threading",
            "--mlir-print-op-on-diagnostic=false",
            "--tosa-deserialize=tosa-flatbuffer-filename=graph.tosa",
            f"--tosa-attach-target=specification_version=1.0 level={target.level} profiles={profiles}{extensions}",
            "--tosa-validate=strict-op-spec-alignment",
            "-o=checked.mlir",
        ]
        return self._answer(VALIDATOR, arguments, {"graph.tosa": flatbuffer})

    def run(self, flatbuffer: bytes, graph: Graph, level: str) -> Answer:
        if any(tensor.size > _MAX_ELEMENTS_RUN for block in graph.values() for tensor in block.tensors.values()):
            return Answer("none")
        if any(operator.name == "CUSTOM" for _, operator in operators(graph)):
            return Answer("none")
        main = graph["main"]
        inputs = [name for name in main.inputs if name in main.tensors]
        arrays = {
            f"in{i}.npy": array_file(main.tensors[name], safe_values(main, name)) for i, name in enumerate(inputs)
        }
        description = {
            "tosa_file": "graph.tosa",
            "ifm_name": inputs,
            "ifm_file": list(arrays),
            "ofm_name": main.outputs,
            "ofm_file": [f"out{i}.npy" for i in range(len(main.outputs))],
        }
        if variables := [name for name, tensor in main.tensors.items() if tensor.is_variable]:
            description |= {"variable_name": variables, "variable_file": [f"{name}.npy" for name in variables]}
        files = {"graph.tosa": flatbuffer, "desc.json": json.dumps(description).encode(), **arrays}
        arguments = ["--test_desc", "desc.json", "--tosa_level", "EIGHTK" if level == "8k" else "NONE"]
        return self._answer(MODEL, arguments, files)

    def _answer(self, peer: str, arguments: list[str], files: dict[str, bytes]) -> Answer:
        key = hashlib.sha256(b"".join([repr((self._builds[peer], arguments)).encode(), *files.values()])).hexdigest()
        if key not in self._answers:
            with tempfile.TemporaryDirectory() as folder:
                for name, content in files.items():
                    Path(folder, name).write_bytes(content)
                self._answers[key] = _execute([str(self._binaries[peer]), *arguments], folder)
            if self._cache:
                with self._cache.open("a") as cache:
                    cache.write(json.dumps([key, *self._answers[key]]) + "\n")
        return self._answers[key]


def _execute(command: list[str], folder: str) -> Answer:
    with subprocess.Popen(
        command,
        cwd=folder,
        env=_ENVIRONMENT,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as process:
        # Processor time, so that a busy machine changes no verdict.
        with suppress(ProcessLookupError):
            resource.prlimit(process.pid, resource.RLIMIT_CPU, (_SECONDS, _SECONDS))
            resource.prlimit(process.pid, resource.RLIMIT_AS, (_MEMORY_BYTES, _MEMORY_BYTES))
        output = process.communicate()[0].decode(errors="replace")
    message = " ".join(_NOISE.sub("", output).split())[:400]
    if process.returncode == 0:
        return Answer("accepts")
    if process.returncode == -signal.SIGKILL or "bad_alloc" in output:
        return Answer("none")
    return Answer("refuses", message) if process.returncode > 0 else Answer("crashes", message)

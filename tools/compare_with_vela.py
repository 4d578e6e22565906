"""Compares the Ethos-U profiles with Vela compiling the same graphs, and lists each kind of disagreement.

A set is a folder or a .tar.xz of .tosa files. Where it has an expected.jsonl, only the graphs that some target passes
are used, unless --all is given. Exits 1 if the agreement on any set, for any device, is below --require.
"""

from __future__ import annotations

import argparse
import hashlib
import json
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path

from tools.labelled_sets import flatbuffers_of, sampled
from tosa_verify import pipeline
from tosa_verify.rulebook.profiles import TargetOptions, TargetResolver

ACCELERATORS = {"ethos-u55": "ethos-u55-128", "ethos-u65": "ethos-u65-256", "ethos-u85": "ethos-u85-256"}
TIMED_OUT = f"ended by signal {signal.SIGALRM.value}"
Graphs = dict[str, bytes]


class Vela:
    def __init__(self, command: str, stack: ExitStack, cache: Path | None) -> None:
        self.version = subprocess.run([command, "--version"], capture_output=True, text=True, check=True).stdout.strip()
        self._scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        worker = [Path(command).resolve().with_name("python"), Path(__file__).with_name("vela_worker.py")]
        self._worker = stack.enter_context(subprocess.Popen(worker, stdin=subprocess.PIPE, stdout=subprocess.PIPE))
        self._cache = cache or self._scratch
        self._cache.mkdir(parents=True, exist_ok=True)

    def refusal(self, graph: bytes, accelerator: str) -> str:
        """Why the whole graph does not go to the NPU; empty if it does."""
        verdict = self._cache / f"{self.version}-{accelerator}-{hashlib.sha256(graph).hexdigest()[:24]}"
        if not verdict.exists():
            verdict.write_text(_refusal(*self._compile(graph, accelerator)), encoding="utf-8")
        return verdict.read_text(encoding="utf-8")

    def _compile(self, graph: bytes, accelerator: str) -> tuple[int, str]:
        path = self._scratch / "graph.tosa"
        path.write_bytes(graph)
        arguments = [str(path), "--accelerator-config", accelerator, "--output-dir", str(self._scratch)]
        assert self._worker.stdin and self._worker.stdout
        self._worker.stdin.write(json.dumps(arguments).encode() + b"\n")
        self._worker.stdin.flush()
        status, log = json.loads(self._worker.stdout.readline())
        return status, log


def _refusal(status: int, log: str) -> str:
    if status < 0:
        return f"ended by signal {-status}"
    if status > 0:
        errors = re.findall(r"^\w*Error: (.*)", log, re.MULTILINE) or log.strip().splitlines()
        return re.sub(r"\b\d+\b", "N", errors[-1])[:120]
    return "leaves operators to the CPU" if re.search(r"CPU operators = [1-9]", log) else ""


def disagreements(graphs: Graphs, device: str, vela: Vela) -> dict[str, list[str]]:
    """The graphs of each kind."""
    selection, kinds = TargetResolver(TargetOptions((device,))), defaultdict(list)
    for name, graph in graphs.items():
        errors = [
            found
            for found in pipeline.verify(pipeline.Job(name, graph, selection)).diagnostics
            if found.severity == "error"
        ]
        refusal = vela.refusal(graph, ACCELERATORS[device])
        if refusal == TIMED_OUT:
            kinds[TIMED_OUT].append(name)
        elif refusal and not errors:
            kinds[f"only Vela refuses: {refusal}"].append(name)
        elif errors and not refusal:
            kinds[f"only the profile refuses: {errors[0].rule} on {errors[0].op}"].append(name)
    return kinds


def compare(title: str, graphs: Graphs, device: str, vela: Vela, shown: int) -> float:
    """Prints the comparison, and returns the percentage that agrees."""
    kinds = disagreements(graphs, device, vela)
    judged = len(graphs) - len(kinds.pop(TIMED_OUT, ()))
    agreed = judged - sum(map(len, kinds.values()))
    percentage = 100 * agreed / max(judged, 1)
    left_out = f"; Vela did not finish {len(graphs) - judged} more in time" if judged < len(graphs) else ""
    print(f"{title}, {device}: agrees with Vela {vela.version} on {agreed} of {judged} ({percentage:.1f}%){left_out}")
    for kind, names in sorted(kinds.items()):
        print(f"  {len(names):4} {kind}", *names[:shown], sep="\n         ", flush=True)
    return percentage


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--vela", default="vela", help="the command, in the environment that it was installed into")
    parser.add_argument("--device", action="append", choices=ACCELERATORS, help="repeatable; default all")
    parser.add_argument("--require", type=float, default=95, help="the least agreement, in percent; default 95")
    parser.add_argument("--all", action="store_true", help="also use the graphs that no label passes")
    parser.add_argument("--sample", type=int, help="use only this many graphs of each set")
    parser.add_argument("--seed", type=int, default=0, help="chooses the sample")
    parser.add_argument("--cache", type=Path, help="a folder that keeps Vela's verdicts between runs")
    parser.add_argument("--show", type=int, default=1, help="how many graphs to name for each kind")
    return parser


def main() -> int:
    parser = _parser()
    options = parser.parse_args()
    command = shutil.which(options.vela) or parser.error(f"there is no command {options.vela}")
    percentages = []
    with ExitStack() as stack:
        vela = Vela(command, stack, options.cache)
        for path in options.sets:
            graphs = dict(sorted(sampled(flatbuffers_of(path, not options.all).items(), options.sample, options.seed)))
            if not graphs:
                parser.error(f"{path} holds no .tosa file to compare")
            percentages += [compare(path.name, graphs, d, vela, options.show) for d in options.device or ACCELERATORS]
    return 0 if min(percentages) >= options.require else 1


if __name__ == "__main__":
    sys.exit(main())

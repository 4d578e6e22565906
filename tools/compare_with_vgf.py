"""Compares the profile `vgf` with Arm's ML SDK model converter on the same graphs. Exits 1 if they disagree on any.

    python -m tools.compare_with_vgf --converter model-converter conformance-1.0.tar.xz

A set is a folder or a .tar.xz of .tosa files. Where it has an expected.jsonl, only the graphs that some target passes
are used, since the converter is no validator.
"""

from __future__ import annotations

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from tools.compare_with_vela import Graphs
from tools.labelled_sets import flatbuffers_of, sampled
from tosa_verify import pipeline
from tosa_verify.rulebook.profiles import TargetOptions, TargetResolver

_TIMEOUT_SECONDS = 120


def converter_refusal(converter: str, graph: bytes) -> str:
    """Returns why the converter makes no VGF file of a graph, or nothing where it makes one."""
    with tempfile.TemporaryDirectory() as folder:
        source, result = Path(folder, "graph.tosa"), Path(folder, "graph.vgf")
        source.write_bytes(graph)
        command = [converter, "--input", str(source), "--output", str(result)]
        run = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=_TIMEOUT_SECONDS)
        if run.returncode == 0 and result.read_bytes().startswith(b"VGF1"):
            return ""
    error = re.search(r"error: ([^:\n]{1,120})", run.stderr)
    return error[1] if error else f"exit status {run.returncode}"


def compare(title: str, graphs: Graphs, converter: str) -> bool:
    """Prints each kind of refusal with one of its graphs, and returns whether the two agree on every graph."""
    resolver, kinds, agreed = TargetResolver(TargetOptions(("vgf",))), defaultdict(list), 0
    for name, graph in graphs.items():
        report = pipeline.verify(pipeline.Job(name, graph, resolver))
        error = next((found for found in report.diagnostics if found.severity == "error"), None)
        refusal = converter_refusal(converter, graph)
        agreed += bool(error) == bool(refusal)
        if refusal:
            kinds[f"{'both refuse' if error else 'only the converter refuses'}: {refusal}"].append(name)
        elif error:
            kinds[f"only the profile refuses: {error.rule} on {error.op}"].append(name)
    print(f"{title}: vgf agrees with the model converter on {agreed} of {len(graphs)}")
    for kind, names in sorted(kinds.items()):
        print(f"  {len(names):4} {kind}\n         {names[0]}")
    return agreed == len(graphs)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--converter", default="model-converter", help="the command of ai-ml-sdk-model-converter")
    parser.add_argument("--sample", type=int, help="use only this many graphs of each set")
    parser.add_argument("--seed", type=int, default=0, help="chooses the sample")
    options = parser.parse_args()
    converter = shutil.which(options.converter) or parser.error(f"there is no command {options.converter}")
    agreements = []
    for path in options.sets:
        graphs = dict(sorted(sampled(flatbuffers_of(path, only_valid=True).items(), options.sample, options.seed)))
        if not graphs:
            parser.error(f"{path} holds no .tosa file to compare")
        agreements.append(compare(path.name, graphs, converter))
    return 0 if all(agreements) else 1


if __name__ == "__main__":
    sys.exit(main())

"""Compares the profile `vgf` and the VGF reader with Arm's ML SDK model converter. Exits 1 on any disagreement.

    python -m tools.compare_with_vgf --converter model-converter conformance-1.0.tar.xz

The profile must refuse the graphs that the converter does. Each VGF that is made must read back with its graph's
verdict and least target, and give exactly its outputs on random inputs. So must the .tosa that is written from it.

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

import tosa_verify
from tools.compare_with_vela import Graphs
from tools.labelled_sets import flatbuffers_of, sampled

_TIMEOUT_SECONDS = 120


def converted(converter: str, graph: bytes) -> bytes | str:
    """Returns the VGF file of a graph, or why the converter makes none."""
    with tempfile.TemporaryDirectory() as folder:
        source, result = Path(folder, "graph.tosa"), Path(folder, "graph.vgf")
        source.write_bytes(graph)
        command = [converter, "--input", str(source), "--output", str(result)]
        run = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=_TIMEOUT_SECONDS)
        if run.returncode == 0 and result.read_bytes().startswith(b"VGF1"):
            return result.read_bytes()
    error = re.search(r"error: ([^:\n]{1,120})", run.stderr)
    return error[1] if error else f"exit status {run.returncode}"


def first_error(report: tosa_verify.FileReport) -> str:
    return next((f"{found.rule} on {found.op}" for found in report.diagnostics if found.severity == "error"), "")


def read_back(graph: bytes, vgf: bytes) -> tuple[bool, str]:
    """Says whether the VGF of a graph that passes is read as that graph, and how far it is."""
    written = tosa_verify.fix(vgf, emit="tosa")
    if error := first_error(tosa_verify.verify(vgf)) or first_error(written.report):
        return False, f"only the VGF fails: {error}"
    reports = [
        tosa_verify.compare(each, graph, profile="vgf", rtol=0, atol=0) for each in (vgf, written.content or b"")
    ]
    if error := next(filter(None, map(first_error, reports)), ""):
        return False, f"the VGF runs otherwise: {error}"
    summary = tosa_verify.verify(vgf, summary=True).summary
    before, after = (set((tosa_verify.requirements(each).flags or "").split()) for each in (graph, vgf))
    changed = (before ^ after) - {"--extension", "--profile"}
    if after < before and changed == {"int4"}:
        return True, "the VGF has the same verdict and outputs, and its i4 is i8"
    if after < before and summary and not summary.operators:
        return True, "the VGF has the same verdict and outputs, and the converter folded it to a constant"
    if changed:
        return False, f"the VGF's least target differs in {' '.join(sorted(changed))}"
    if not all(any(each.outputs for each in report.comparisons) for report in reports):
        return True, "the VGF has the same verdict, and no random input runs to the end"
    return True, "the VGF has the same verdict and outputs"


def outcome(graph: bytes, converter: str) -> tuple[bool, str]:
    """Says whether all agree on a graph, and in what way they do or do not."""
    error, vgf = first_error(tosa_verify.verify(graph, profile="vgf")), converted(converter, graph)
    if isinstance(vgf, str):
        return bool(error), f"{'both refuse' if error else 'only the converter refuses'}: {vgf}"
    return (False, f"only the profile refuses: {error}") if error else read_back(graph, vgf)


def compare(title: str, graphs: Graphs, converter: str) -> bool:
    """Prints each kind of outcome with one of its graphs, and returns whether all agree on every graph."""
    kinds = defaultdict(list)
    for name, graph in graphs.items():
        kinds[outcome(graph, converter)].append(name)
    agreed = sum(len(names) for (agrees, _), names in kinds.items() if agrees)
    print(f"{title}: tosa-verify agrees with the model converter on {agreed} of {len(graphs)}")
    for (_, kind), names in sorted(kinds.items()):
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

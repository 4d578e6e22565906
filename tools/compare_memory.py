"""Compares the summary's peak memory with the SRAM that Vela uses, on the models of a set that compile for a U55.

Each line of a set's models.jsonl gives a model's `file`, the `args` that fix it, and the NPU under `vela`.
Run it as `python -m tools.compare_memory`. It prints the ratio for each model, and exits 1 if fewer than four in five
estimates are within a factor of two.
"""

from __future__ import annotations

import argparse
import csv
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import tosa_verify
from tools.labelled_sets import folder_of

_NPU = "ethos-u55-128"


def _measured(model: Path, args: list[str], vela: str, folder: Path) -> tuple[int, float] | None:
    """Returns our peak and Vela's, in bytes, for the .tosa that a model is fixed into. None if it does not compile."""
    fixed = folder / "fixed.tosa"
    ours = [sys.executable, "-m", "tosa_verify", "--isolated", *args, "--fix-output", str(fixed), str(model)]
    for command in (ours, [vela, str(fixed), "--accelerator-config", _NPU, "--output-dir", str(folder)]):
        if subprocess.run(command, capture_output=True, check=False).returncode:
            return None
    (row,) = csv.DictReader(next(folder.glob("*summary*.csv")).read_text("utf-8").splitlines())
    summary = tosa_verify.verify(fixed, profile=_NPU, summary=True).summary
    assert summary and summary.peak_bytes
    return summary.peak_bytes, float(row["sram_memory_used"]) * 1024


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=Path)
    parser.add_argument("--vela", default="vela", help="the command's path")
    options = parser.parse_args()
    source = folder_of(options.set)
    models: dict[str, tuple[Path, list[str]]] = {}
    for entry in map(json.loads, (source / "models.jsonl").read_text("utf-8").splitlines()):
        if entry.get("vela") == _NPU:
            models.setdefault(Path(entry["file"]).stem, (source / entry["file"], entry["args"]))
    ratios = []
    print("| model | our peak, KiB | Vela's SRAM, KiB | ratio |\n| --- | ---: | ---: | ---: |")
    for name, (path, args) in models.items():
        with tempfile.TemporaryDirectory() as folder:
            if (measured := _measured(path, args, options.vela, Path(folder))) is None:
                print(f"{name} does not compile", file=sys.stderr)
                continue
        ours, theirs = measured
        ratios.append(ours / theirs)
        print(f"| {name} | {ours / 1024:,.2f} | {theirs / 1024:,.2f} | {ours / theirs:.2f} |", flush=True)
    close = sum(0.5 <= ratio <= 2 for ratio in ratios)
    print(f"\n{close} of {len(ratios)} are within a factor of two; the median ratio is {statistics.median(ratios):.2f}")
    return int(close < 0.8 * len(ratios))


if __name__ == "__main__":
    sys.exit(main())

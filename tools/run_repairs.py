"""Runs each model of a set, as it was exported, and compares the outputs with those that its framework gave.

    python -m tools.run_repairs SET [--group NAME]

A set is a folder or archive with a models.jsonl. Each line names a `file`, its `group`, a `reference` .npz of in0,
in1... and out0, out1..., and the tolerances `rtol` and `atol`. The exit code is 1 if a model cannot be run or gives
other outputs.
"""

from __future__ import annotations

import argparse
import json
import sys
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

import tosa_verify
from tools.labelled_sets import folder_of
from tosa_verify.interpreter import Array


def recorded(path: Path, side: str) -> list[Array]:
    with np.load(path, allow_pickle=False) as arrays:
        return [arrays[f"{side}{index}"] for index in range(sum(name.startswith(side) for name in arrays))]


def fault_of(folder: Path, model: dict[str, Any]) -> str | None:
    """Says how a model's run differs from its record."""
    try:
        outputs = tosa_verify.run(folder / model["file"], recorded(folder / model["reference"], "in"))
    except tosa_verify.TosaVerifyError as error:
        return str(error)
    expected = recorded(folder / model["reference"], "out")
    if len(outputs) != len(expected):
        return f"{len(outputs)} outputs, not {len(expected)}"
    for index, (found, wanted) in enumerate(zip(outputs, expected, strict=True)):
        if found.shape != wanted.shape:
            return f"out{index} has the shape {found.shape}, not {wanted.shape}"
        if found.dtype == np.int8 and wanted.dtype == np.uint8:
            found = found.view(np.uint8)
        found, wanted = found.astype(float), wanted.astype(float)
        if not np.allclose(found, wanted, model["rtol"], model["atol"], equal_nan=True):
            return f"out{index} is off by {np.abs(found - wanted).max():.3g}"
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("set", type=Path)
    parser.add_argument("--group", action="append", help="only the models of this group; repeatable")
    options = parser.parse_args()
    tried, reproduced = Counter[str](), Counter[str]()
    folder = folder_of(options.set)
    for model in map(json.loads, (folder / "models.jsonl").read_text().splitlines()):
        if "reference" not in model or (options.group and model["group"] not in options.group):
            continue
        fault = fault_of(folder, model)
        tried[model["group"]] += 1
        reproduced[model["group"]] += fault is None
        if fault:
            print(f"{model['file']}: {fault}")
    groups = ", ".join(f"{group} {reproduced[group]}/{count}" for group, count in tried.items())
    print(f"{reproduced.total()} of {tried.total()} models reproduce their outputs ({groups})")
    return 0 if tried and reproduced == tried else 1


if __name__ == "__main__":
    sys.exit(main())

"""Prints the tables of docs/performance.md."""

from __future__ import annotations

import argparse
import shutil
import tempfile
from pathlib import Path

from .tables import Tables

# Each table, with the options that it needs.
_TABLES = {
    "exports": ("exports", "mlir_opt"),
    "summary": ("exports",),
    "peers": ("tosa_tools", "mlir_opt"),
    "containers": ("tosa_tools", "mlir_opt"),
    "conversion": ("exports", "tosa_tools", "mlir_opt"),
    "interpreter": ("exports", "tosa_tools"),
    "evidence": (),
    "conformance": ("conformance", "tosa_tools"),
    "start_up": ("mlir_opt",),
    "growth": (),
    "chains": (),
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--tosa-tools", type=Path, help="the bin folder of the tosa-tools package")
    parser.add_argument("--conformance", type=Path, help="the TOSA 1.0 conformance set, as .tar.xz")
    parser.add_argument("--exports", type=Path, help="a folder of the real exports, with or without their weights")
    parser.add_argument("--pretrained", type=Path, help="an export in MLIR, with its arrays beside it as .npz")
    parser.add_argument("--mlir-opt", default=shutil.which("mlir-opt-22"), help="the path of LLVM 22's mlir-opt")
    parser.add_argument("--table", action="append", choices=_TABLES, help="repeatable; default: all")
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    tables = options.table or _TABLES
    for table in tables:
        for option in _TABLES[table]:
            if getattr(options, option) is None:
                parser.error(f"the table {table} needs --{option.replace('_', '-')}")
    for table in tables:
        with tempfile.TemporaryDirectory() as folder:
            getattr(Tables(options, Path(folder)), table)()


if __name__ == "__main__":
    main()

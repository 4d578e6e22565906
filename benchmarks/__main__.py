"""Prints the tables of docs/performance.md."""

from __future__ import annotations

import argparse
import math
import multiprocessing
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

from . import models
from .models import OPERATORS_PER_LAYER, Recipe
from .processes import Command, Cost, best_of, peer_commands, run

_MANY = Recipe(layers=20_000 // OPERATORS_PER_LAYER)
_MOST_MEGABYTES = 100
# Each input with its format, and the greatest share of the fastest peer's time that we aim to take.
_AGAINST_PEERS = (
    ("90 MB of weights", Recipe(layers=40, width=768), ".tosa", 0.5),
    ("the same weights", Recipe(layers=40, width=768), ".mlir", 0.5),
    ("the same weights", Recipe(layers=40, width=768), ".json", None),
    ("500 MB of weights", Recipe(layers=120, width=1024), ".mlir", 0.2),
    ("2.2 GB of weights", Recipe(layers=132, width=2048), ".tosa", 0.2),
    ("20,000 operators", _MANY, ".tosa", 0.5),
    ("20,000 operators with short names", _MANY._replace(name_prefix=""), ".tosa", 0.5),
    ("20,000 operators", _MANY, ".mlir", 1.5),
    ("20,000 operators in generic form", _MANY._replace(is_generic=True), ".mlir", 1.5),
    ("20,000 operators", _MANY, ".json", None),
)
_GROWTH = (
    ("valid", _MANY, ".tosa", ()),
    ("valid", _MANY, ".mlir", ()),
    ("valid", _MANY, ".json", ()),
    ("every operator fails", _MANY._replace(element="f64"), ".mlir", ()),
    ("every operator fails, as JSON output", _MANY._replace(element="f64"), ".mlir", ("--format", "json")),
    ("all shapes differ", _MANY._replace(shapes_differ=True), ".mlir", ()),
    ("--fix, one chain in ten operators", _MANY._replace(bias_element="f64"), ".mlir", ("--fix",)),
)


class Bench:
    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self._options = options
        self._folder = folder
        self._ours = Path(sys.executable).with_name("tosa-verify")

    def _build(self, recipe: Recipe, suffix: str) -> Path:
        """In a process of its own: a child's peak memory starts from its parent's."""
        path = self._folder / f"model-{recipe.layers}{suffix}"
        builder = multiprocessing.Process(target=models.write, args=(recipe, path))
        builder.start()
        builder.join()
        return path

    def _peers(self, path: Path) -> dict[str, Command]:
        return peer_commands(path, self._options.tosa_tools, shutil.which("mlir-opt-22") or "mlir-opt-22")

    def peers(self) -> None:
        _heading("input", "tosa-verify", "peers", "share of the fastest", "aim")
        for name, recipe, suffix, aim in _AGAINST_PEERS:
            path = self._build(recipe, suffix)
            costs = best_of({"ours": [self._ours, path], **self._peers(path)}, self._options.repeats)
            ours = _expecting(0, costs.pop("ours"))
            readers = {peer: cost for peer, cost in costs.items() if cost.exit_code == 0}
            share = ours.seconds / min(cost.seconds for cost in readers.values()) if readers else None
            is_met = share and aim and share <= aim and ours.megabytes <= _MOST_MEGABYTES
            _row(
                f"{name}, {path.stat().st_size / 1e6:,.0f} MB as {suffix}",
                _cost(ours),
                "; ".join(f"{peer} {_cost(cost)}" for peer, cost in readers.items()) or "none reads it",
                f"{share:.2f}" if share else "",
                f"{aim}: {'met' if is_met else 'missed'}" if aim and share else "",
            )
            path.unlink()

    def growth(self) -> None:
        _heading("graph", "10,000 operators", "100,000 operators", "time", "memory")
        for name, recipe, suffix, flags in _GROWTH:
            output = ("--fix-output", self._folder / "fixed") if "--fix" in flags else ()
            sizes = {"small": 10_000, "large": 100_000}
            paths = {k: self._build(recipe._replace(layers=n // OPERATORS_PER_LAYER), suffix) for k, n in sizes.items()}
            commands = {size: [self._ours, *flags, *output, path] for size, path in paths.items()}
            # Both sizes get the same number of tries, or noise would count as growth.
            costs = best_of(commands, repeats=2, patience=math.inf)
            small, large = (_expecting(int(recipe.element == "f64"), cost) for cost in costs.values())
            factors = f"{large.seconds / small.seconds:.1f}x", f"{large.megabytes / small.megabytes:.1f}x"
            _row(f"{name} ({suffix})", _cost(small), _cost(large), *factors)

    def conformance(self) -> None:
        with tarfile.open(self._options.conformance) as archive:
            archive.extractall(self._folder / "conformance", filter="data")
        paths = sorted((self._folder / "conformance").glob("*.tosa"))
        ours = best_of({"ours": [self._ours, *paths]}, self._options.repeats)["ours"]
        totals: dict[str, float] = {}
        for path in paths:
            for peer, command in self._peers(path).items():
                totals[peer] = totals.get(peer, 0) + run(command).seconds
        _heading("input", "tosa-verify, one call", "peers, one process each", "share of the fastest", "aim")
        share = _expecting(1, ours).seconds / min(totals.values())
        peers = "; ".join(f"{peer} {seconds:.1f} s" for peer, seconds in totals.items())
        verdict = f"0.2: {'met' if share <= 0.2 else 'missed'}"
        _row(f"{len(paths):,} conformance graphs", _cost(ours), peers, f"{share:.2f}", verdict)

    def start_up(self) -> None:
        _heading("input", "tosa-verify", "`python -c pass`", "ratio", "aim")
        example = Path(__file__).parent.parent / "examples" / "graph.json"
        for path in (example, *(self._build(Recipe(layers=1), suffix) for suffix in (".tosa", ".mlir"))):
            costs = best_of({"ours": [self._ours, path], "python": [sys.executable, "-c", "pass"]}, 40)
            ours, python = _expecting(0, costs["ours"]).seconds, costs["python"].seconds
            name = "examples/graph.json" if path == example else f"12 operators as {path.suffix}"
            verdict = f"8: {'met' if ours <= 8 * python else 'missed'}"
            _row(name, f"{ours * 1000:.0f} ms", f"{python * 1000:.1f} ms", f"{ours / python:.1f}", verdict)


def _expecting(exit_code: int, cost: Cost) -> Cost:
    if cost.exit_code != exit_code:
        raise SystemExit(f"tosa-verify exited with {cost.exit_code}, not {exit_code}")
    return cost


def _cost(cost: Cost) -> str:
    return f"{cost.seconds:.2f} s, {cost.megabytes:,.0f} MB"


def _row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def _heading(*cells: str) -> None:
    print()
    _row(*cells)
    _row(*["---"] * len(cells))


def main() -> None:
    tables = ["peers", "conformance", "start_up", "growth"]
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--tosa-tools", type=Path, required=True, help="the bin folder of the tosa-tools package")
    parser.add_argument("--conformance", type=Path, required=True, help="the TOSA 1.0 conformance set, as .tar.xz")
    parser.add_argument("--table", action="append", choices=tables, help="repeatable; default: all")
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for table in options.table or tables:
            getattr(Bench(options, Path(folder)), table)()


if __name__ == "__main__":
    main()

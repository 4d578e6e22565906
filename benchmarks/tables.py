"""Measures and prints each table of docs/performance.md."""

from __future__ import annotations

import math
import multiprocessing
import subprocess
import sys
import tarfile
from argparse import Namespace
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path

from . import models, other_models
from .models import OPERATORS_PER_LAYER, Recipe
from .processes import VALIDATE, Command, Cost, best_of, peer_commands, run

_Writer = Callable[[Path], None]
_OURS = "tosa-verify"
_EXPORTS = {"minilm": "MiniLM", "distilgpt2": "DistilGPT-2", "llama_32_layers": "Llama with 32 narrow layers"}
_MANY = Recipe(layers=20_000 // OPERATORS_PER_LAYER)
_HEAVY = Recipe(layers=40, width=768)
_100_MB = Recipe(layers=44, width=768)
_AGAINST_PEERS = (
    ("90 MB of weights", _HEAVY, ".tosa"),
    ("the same weights", _HEAVY, ".mlir"),
    ("the same weights", _HEAVY, ".json"),
    ("500 MB of weights", Recipe(layers=120, width=1024), ".mlir"),
    ("2.2 GB of weights", Recipe(layers=132, width=2048), ".tosa"),
    ("20,000 operators", _MANY, ".tosa"),
    ("20,000 operators with short names", _MANY._replace(name_prefix=""), ".tosa"),
    ("20,000 operators", _MANY, ".mlir"),
    ("20,000 operators in generic form", _MANY._replace(is_generic=True), ".mlir"),
    ("20,000 operators", _MANY, ".json"),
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
_CHAINS = (
    ("alternating f64 and i64 casts", other_models.write_casts),
    ("linked calls on f64", other_models.write_calls),
    ("chained components of i64", other_models.write_islands),
    ("many i64 inputs", partial(other_models.write_islands, shares_input=False)),
)
_RUN = "import sys, numpy, tosa_verify; tosa_verify.run(sys.argv[1], [*numpy.load(sys.argv[2]).values()])"


class Tables:
    """Has one public method for each table. The inputs are built in `folder`."""

    def __init__(self, options: Namespace, folder: Path) -> None:
        self._options = options
        self._folder = folder
        self._ours = Path(sys.executable).with_name(_OURS)

    def exports(self) -> None:
        _heading("export", _OURS, "peers", "share of the fastest")
        for name, title in _EXPORTS.items():
            path = self._export(name)
            peers = {"mlir-opt-22": [self._options.mlir_opt, path, *VALIDATE, "--mlir-print-op-on-diagnostic=false"]}
            self._compare(_titled(title, path), [self._ours, path], peers, exit_code=1)

    def summary(self) -> None:
        _heading("input", "a check", "with `--summary`", "ratio")
        paths = {title: self._export(name) for name, title in _EXPORTS.items()}
        paths["20,000 operators"] = self._model(_MANY, ".tosa")
        for title, path in paths.items():
            commands: dict[str, Command] = {"check": [self._ours, path], "summary": [self._ours, "--summary", path]}
            check, summary = best_of(commands, self._options.repeats, patience=math.inf).values()
            _row(_titled(title, path), _cost(check), _cost(summary), f"{summary.seconds / check.seconds:.2f}")

    def peers(self) -> None:
        _heading("input", _OURS, "peers", "share of the fastest")
        for title, recipe, suffix in _AGAINST_PEERS:
            path = self._model(recipe, suffix)
            self._compare(_titled(title, path), [self._ours, path], self._peers(path))
            path.unlink()

    def containers(self) -> None:
        _heading("input", _OURS, "peers", "share of the fastest")
        for title, recipe in (("dense", _100_MB), ("as resources", _100_MB._replace(has_resources=True))):
            path = self._model(recipe, ".mlirbc")
            self._compare(_titled(f"100 MB of weights, {title}", path), [self._ours, path], self._peers(path))
        for title, recipe in (("100 MB of weights", _100_MB), ("20,000 operators", _MANY)):
            graph, path = self._model(recipe, ".tosa"), self._model(recipe, ".pte")
            self._compare(_titled(title, path), [self._ours, path], {f"{_OURS} on its .tosa": [self._ours, graph]})

    def conversion(self) -> None:
        _heading("MLIR to .tosa", _OURS, "peers", "share of the fastest")
        # LLVM's tools cannot write the export as it is, so both routes start from the fixed text.
        export = self._export("distilgpt2")
        fixed = self._fixed(export, ".mlir")
        export.unlink()
        self._convert("DistilGPT-2, fixed", fixed)
        self._convert("1 GB of weights", self._model(Recipe(layers=60, width=2048), ".mlir"))

    def interpreter(self) -> None:
        _heading("run", "`tosa_verify.run`", "peers", "share of the fastest")
        network = self._build("mobilenet.mlir", other_models.write_mobilenet)
        for title, source in (("MiniLM, fixed", self._export("minilm")), ("MobileNetV1 in i8", network)):
            path = self._fixed(source, ".tosa")
            description = self._build("description.json", partial(other_models.write_sample, path))
            model = self._options.tosa_tools / "tosa_reference_model"
            peers: dict[str, Command] = {"reference model": [model, "--test_desc", description]}
            self._compare(_titled(title, path), [sys.executable, "-c", _RUN, path, path.with_suffix(".npz")], peers)

    def evidence(self) -> None:
        """Times unsafe fixes that are written, and the same fixes when a tolerance of 0 refuses them."""
        _heading("fixes with evidence", "written", "refused", "time", "memory")
        cases: dict[str, Command] = {
            "12 norms in f64": [self._build("norms.mlir", other_models.write_norms), "--random-inputs"]
        }
        if export := self._options.pretrained:
            cases[export.stem] = [export, "--inputs", export.with_suffix(".npz")]
        for title, arguments in cases.items():
            command = [self._ours, *arguments, "--unsafe-fixes", "--fix-output", self._folder / "fixed.tosa"]
            costs = best_of({"written": command, "refused": [*command, "--rtol=0", "--atol=0"]}, self._options.repeats)
            written, refused = _expecting(0, costs["written"]), _expecting(1, costs["refused"])
            factors = f"{refused.seconds / written.seconds:.1f}x", f"{refused.megabytes / written.megabytes:.1f}x"
            _row(title, _cost(written), _cost(refused), *factors)

    def conformance(self) -> None:
        with tarfile.open(self._options.conformance) as archive:
            archive.extractall(self._folder / "conformance", filter="data")
        paths = sorted((self._folder / "conformance").glob("*.tosa"))
        ours = best_of({_OURS: [self._ours, *paths]}, self._options.repeats)[_OURS]
        totals: dict[str, float] = {}
        for path in paths:
            for peer, command in self._peers(path).items():
                totals[peer] = totals.get(peer, 0) + run(command).seconds
        _heading("input", f"{_OURS}, one call", "peers, one process each", "share of the fastest")
        share = _expecting(1, ours).seconds / min(totals.values())
        peers = "; ".join(f"{peer} {seconds:.1f} s" for peer, seconds in totals.items())
        _row(f"{len(paths):,} conformance graphs", _cost(ours), peers, f"{share:.2f}")

    def start_up(self) -> None:
        _heading("input", _OURS, "`python -c pass`", "ratio")
        paths = {"examples/graph.json": Path(__file__).parent.parent / "examples" / "graph.json"}
        for suffix in (".tosa", ".mlir", ".mlirbc", ".pte"):
            paths[f"12 operators as {suffix}"] = self._model(Recipe(layers=1), suffix)
        for title, path in paths.items():
            costs = best_of({_OURS: [self._ours, path], "python": [sys.executable, "-c", "pass"]}, repeats=30)
            ours, python = _expecting(0, costs[_OURS]).seconds, costs["python"].seconds
            _row(title, f"{ours * 1000:.0f} ms", f"{python * 1000:.1f} ms", f"{ours / python:.1f}")

    def growth(self) -> None:
        _heading("graph", "10,000 operators", "100,000 operators", "time", "memory")
        for title, recipe, suffix, flags in _GROWTH:
            output = ("--fix-output", self._folder / "fixed") if "--fix" in flags else ()
            paths = [self._model(recipe._replace(layers=n // OPERATORS_PER_LAYER), suffix) for n in (10_000, 100_000)]
            self._grow(f"{title} ({suffix})", [*flags, *output], paths, exit_code=int(recipe.element == "f64"))

    def chains(self) -> None:
        _heading("graph", "1,000 links", "10,000 links", "time", "memory")
        for title, write in _CHAINS:
            paths = [self._build(f"chain-{count}.mlir", partial(write, count)) for count in (1_000, 10_000)]
            self._grow(f"{title} (.mlir)", [], paths, exit_code=1)
            fixing: Command = ["--unsafe-fixes", "--fix-output", self._folder / "fixed.mlir"]
            self._grow(f"{title}, fixed", fixing, paths, exit_code=0)

    def _compare(self, title: str, ours: Command, peers: Mapping[str, Command], exit_code: int = 0) -> None:
        """Prints one row. A peer that exits with another code has not done the same job, and is left out."""
        costs = best_of({_OURS: ours, **peers}, self._options.repeats)
        own = _expecting(exit_code, costs.pop(_OURS))
        others = {peer: cost for peer, cost in costs.items() if cost.exit_code == exit_code}
        share = f"{own.seconds / min(cost.seconds for cost in others.values()):.2f}" if others else ""
        listed = "; ".join(f"{peer} {_cost(cost)}" for peer, cost in others.items())
        _row(title, _cost(own), listed or "none does it", share)

    def _convert(self, title: str, path: Path) -> None:
        """LLVM's route validates the text and writes bytecode, which is quicker than text, for tosa-translate."""
        bytecode, output = self._folder / "converted.mlirbc", self._folder / "converted.tosa"
        steps: list[Command] = [
            [self._ours, path, "--fix-output", output],
            [self._options.mlir_opt, path, *VALIDATE[:2], "--emit-bytecode", "-o", bytecode],
            [self._options.tosa_tools / "tosa-translate", "--serialize", bytecode, "-o", output],
        ]
        costs = best_of({str(command[0]): command for command in steps}, self._options.repeats)
        own, *route = (_expecting(0, cost) for cost in costs.values())
        peers = f"mlir-opt-22 {_cost(route[0])}, then tosa-translate {_cost(route[1])}"
        _row(_titled(title, path), _cost(own), peers, f"{own.seconds / sum(cost.seconds for cost in route):.2f}")
        for each in (path, bytecode, output):
            each.unlink()

    def _grow(self, title: str, flags: Command, paths: Iterable[Path], exit_code: int) -> None:
        # Both sizes get the same number of tries, or noise would count as growth.
        costs = best_of({path.name: [self._ours, *flags, path] for path in paths}, repeats=2, patience=math.inf)
        small, large = (_expecting(exit_code, cost) for cost in costs.values())
        factors = f"{large.seconds / small.seconds:.1f}x", f"{large.megabytes / small.megabytes:.1f}x"
        _row(title, _cost(small), _cost(large), *factors)

    def _peers(self, path: Path) -> dict[str, Command]:
        return peer_commands(path, self._options.tosa_tools, self._options.mlir_opt)

    def _build(self, name: str, write: _Writer) -> Path:
        """Writes a file in a process of its own, since a child's peak memory starts from its parent's."""
        builder = multiprocessing.Process(target=write, args=(self._folder / name,))
        builder.start()
        builder.join()
        if builder.exitcode:
            raise SystemExit(f"{name} could not be built")
        return self._folder / name

    def _model(self, recipe: Recipe, suffix: str) -> Path:
        name = f"model-{recipe.layers}{suffix}"
        if suffix == ".pte":
            return self._build(name, partial(other_models.write_program, self._model(recipe, ".tosa")))
        if suffix == ".mlirbc":
            text, path = self._model(recipe, ".mlir"), self._folder / name
            subprocess.run([self._options.mlir_opt, text, "--emit-bytecode", "-o", path], check=True)
            return path
        return self._build(name, partial(models.write, recipe))

    def _export(self, name: str) -> Path:
        return self._build(f"{name}.mlir", partial(other_models.fill_export, self._options.exports / f"{name}.mlir"))

    def _fixed(self, path: Path, suffix: str) -> Path:
        fixed = path.with_name(f"{path.stem}-fixed{suffix}")
        _expecting(0, run([self._ours, path, "--fix", "--unsafe-fixes", "--fix-output", fixed]))
        return fixed


def _expecting(exit_code: int, cost: Cost) -> Cost:
    if cost.exit_code != exit_code:
        raise SystemExit(f"a command exited with {cost.exit_code}, not {exit_code}")
    return cost


def _titled(title: str, path: Path) -> str:
    return f"{title}, {path.stat().st_size / 1e6:,.0f} MB as {path.suffix}"


def _cost(cost: Cost) -> str:
    return f"{cost.seconds:.2f} s, {cost.megabytes:,.0f} MB"


def _row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def _heading(*cells: str) -> None:
    print()
    _row(*cells)
    _row(*["---"] * len(cells))

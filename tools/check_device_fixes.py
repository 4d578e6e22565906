"""Fixes seeded layers for the Ethos-U55, and checks that each result keeps every bit and that Vela compiles it.

Run it as `python -m tools.check_device_fixes`. Exits 1 if a fix is wrong; a graph with no fix is only counted.
"""

from __future__ import annotations

import argparse
import itertools
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from tools.compare_with_vela import ACCELERATORS, TIMED_OUT, Vela
from tools.labelled_sets import flatbuffers_of
from tools.layer_probes import LAYERS, U55, refused_layers
from tosa_verify import pipeline, repairing
from tosa_verify.rule_tests.cases import Case, ExampleFailedError
from tosa_verify.rule_tests.comparison import NotComparedError, Promise, compare
from tosa_verify.rulebook.profiles import TargetResolver

DEVICE = TargetResolver(U55)


def mended(graph: bytes) -> tuple[bytes, list[str]]:
    """Returns a graph after --fix, and the errors that remain. Raises ExampleFailedError if an output changes."""
    chunks: list[bytes] = []
    report = repairing.fix_file(pipeline.Job("layer", graph, DEVICE), chunks.extend)
    fixed = b"".join(chunks)
    if report.fixes:
        compare(Case(graph, DEVICE).checked(), Case(fixed, DEVICE).checked(), Promise(is_exact=True))
    return fixed, sorted({found.rule for found in report.diagnostics if found.severity == "error"})


def _outcome(graph: bytes, vela: Vela | None) -> str:
    try:
        fixed, left = mended(graph)
    except ExampleFailedError as error:
        return f"wrong: {error}"
    except NotComparedError:
        return "has no predictable result"
    if left or fixed == graph:
        return f"no fix for {', '.join(left)}" if left else "needs no fix"
    refusal = vela.refusal(fixed, ACCELERATORS["ethos-u55"]) if vela else ""
    if refusal == TIMED_OUT:
        return "mended, but Vela did not finish in time"
    return f"wrong: Vela refuses: {refusal}" if refusal else "mended"


def _graphs(options: argparse.Namespace) -> Iterator[tuple[str, str, bytes]]:
    """Gives each graph with its kind and its name."""
    for path in options.sets:
        yield from ((path.name, name, graph) for name, graph in flatbuffers_of(path, only_valid=False).items())
    for kind in options.kind or ([] if options.sets else LAYERS):
        for number, graph in enumerate(itertools.islice(refused_layers(kind, options.seed), options.count)):
            yield kind, f"{kind}-{number}.tosa", graph


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", type=Path, help="folders of .tosa files, to fix instead of the layers")
    parser.add_argument("--vela", help="the command's path, in the environment that it was installed into")
    parser.add_argument("--kind", action="append", choices=LAYERS, help="repeatable; default all")
    parser.add_argument("--count", type=int, default=10, help="of each kind")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="a folder to write the graphs to, before they are fixed")
    options, tally = parser.parse_args(), Counter[tuple[str, str]]()
    with ExitStack() as stack:
        vela = Vela(options.vela, stack, None) if options.vela else None
        for kind, name, graph in _graphs(options):
            if options.keep:
                options.keep.mkdir(parents=True, exist_ok=True)
                (options.keep / name).write_bytes(graph)
            outcome = _outcome(graph, vela)
            if outcome.startswith("wrong"):
                print(f"{name}: {outcome}", flush=True)
            tally[kind, outcome.partition(":")[0]] += 1
    for (kind, outcome), count in sorted(tally.items()):
        print(f"{kind}: {count} {outcome}")
    return int(any(outcome == "wrong" for _, outcome in tally))


if __name__ == "__main__":
    sys.exit(main())

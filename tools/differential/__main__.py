"""Checks mutants with our rules, tosa-opt and the reference model, and fails on a disagreement that is not settled."""

from __future__ import annotations

import argparse
import itertools
import sys
from collections import Counter
from pathlib import Path

from tools.differential.mutants import Mutant, mutants
from tools.differential.peers import MODEL, PEERS, VALIDATOR, Peers
from tools.differential.seeds import conformance_graphs, own_graphs
from tools.differential.settlement import Disagreement, agrees, disagreements, settle, settled_kinds
from tools.differential.targets import Target, everything, selection
from tosa_verify import pipeline
from tosa_verify.results import Diagnostic


def our_errors(mutant: Mutant, target: Target) -> list[Diagnostic]:
    report = pipeline.verify(pipeline.Job("mutant.tosa", mutant.flatbuffer, selection(target)))
    return [diagnostic for diagnostic in report.diagnostics if diagnostic.severity == "error"]


class Comparison:
    def __init__(self, peers: Peers) -> None:
        self._peers = peers
        self._kinds = settled_kinds()
        self._operators: Counter[str] = Counter()
        self._rules_broken: set[str] = set()
        self._valid = 0
        self._verdicts: Counter[tuple[str, str]] = Counter()
        self._agreements: Counter[str] = Counter()
        self._settled: Counter[tuple[str, str]] = Counter()
        self.unsettled: dict[str, list[tuple[Mutant, Disagreement]]] = {}

    def add(self, mutant: Mutant) -> None:
        target = mutant.target
        errors = {VALIDATOR: our_errors(mutant, target)}
        # The reference model knows levels, but no profiles or extensions.
        generous = everything(target.level)
        errors[MODEL] = errors[VALIDATOR] if target == generous else our_errors(mutant, generous)
        answers = {
            VALIDATOR: self._peers.validate(mutant.flatbuffer, target),
            MODEL: self._peers.run(mutant.flatbuffer, mutant.graph, target.level),
        }
        self._operators[mutant.operator] += 1
        self._rules_broken.update(error.rule for error in errors[VALIDATOR])
        self._valid += not errors[VALIDATOR]
        for peer in PEERS:
            answer = answers[peer]
            self._verdicts[peer, answer.verdict] += 1
            if agrees(errors[peer], answer):
                self._agreements[peer] += 1
                continue
            other = answers[MODEL] if peer == VALIDATOR else self._peers.validate(mutant.flatbuffer, generous)
            self._settle(mutant, disagreements(mutant, peer, errors[peer], answer, other))

    def _settle(self, mutant: Mutant, found: list[Disagreement]) -> None:
        settled, unsettled = settle(found, self._kinds)
        self._settled.update(settled)
        for kind, one in {one.kind: one for one in unsettled}.items():
            self.unsettled.setdefault(kind, []).append((mutant, one))

    def print(self) -> None:
        total = self._operators.total()
        print(f"{total} mutants of {len(self._operators)} operators, at least {min(self._operators.values())} of each")
        print(f"{self._valid} are valid; the others break {len(self._rules_broken)} distinct rules")
        for peer in PEERS:
            judged, agreed = total - self._verdicts[peer, "none"], self._agreements[peer]
            print(f"{peer} agrees on {agreed} of the {judged} that it judged ({agreed / max(judged, 1):.1%});", end=" ")
            print(f"its {self._verdicts[peer, 'crashes']} crashes count as refusals")
            for (owner, name), count in self._settled.most_common():
                if owner == peer:
                    print(f"  {count:5} settled: {name}")
        for kind, cases in sorted(self.unsettled.items()):
            mutant, first = cases[0]
            print(f"UNSETTLED, {len(cases)} times: {kind}\n  {first.message}\n  {mutant}: {mutant.target}")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.differential", description=__doc__)
    parser.add_argument("sets", nargs="+", type=Path, help="TOSA 1.0 conformance sets, as folders or .tar.xz")
    parser.add_argument("--tosa-tools", required=True, type=Path, help="the bin folder of the package tosa-tools")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--cache", type=Path, help="a file that keeps the peers' verdicts from one run to the next")
    parser.add_argument("--keep", type=Path, help="a folder for one mutant of each unsettled kind, as NUMBER.tosa")
    options = parser.parse_args()
    if options.count < 1:
        parser.error("--count must be at least 1")
    try:
        comparison = Comparison(Peers(options.tosa_tools, options.cache))
        stream = mutants(dict(itertools.chain(own_graphs(), *map(conformance_graphs, options.sets))), options.seed)
        first = next(stream)
    except (OSError, ValueError) as error:
        parser.error(str(error))
    for mutant in itertools.chain([first], itertools.islice(stream, options.count - 1)):
        comparison.add(mutant)
    comparison.print()
    for (mutant, _), *_ in comparison.unsettled.values() if options.keep else ():
        options.keep.mkdir(parents=True, exist_ok=True)
        (options.keep / f"{mutant.number}.tosa").write_bytes(mutant.flatbuffer)
    return 1 if comparison.unsettled else 0


if __name__ == "__main__":
    sys.exit(main())

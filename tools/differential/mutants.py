"""The seeded stream of mutants, in which every operator takes its turn."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping
from copy import deepcopy
from random import Random
from typing import NamedTuple

from tools.differential.graphs import Graph, UnwritableError, to_flatbuffer
from tools.differential.mutations import OPERATORS, mutate, sites
from tools.differential.targets import Target, random_target


class Mutant(NamedTuple):
    number: int
    operator: str
    seed_name: str
    mutations: list[str]
    graph: Graph
    flatbuffer: bytes
    target: Target

    def __str__(self) -> str:
        return f"mutant {self.number} ({self.operator} in {self.seed_name}, by {' and '.join(self.mutations)})"


def mutants(seeds: Mapping[str, Graph], seed: int) -> Iterator[Mutant]:
    """Gives distinct mutants that are not seeds. Each has its own generator, so it does not shift later ones."""
    holders = {operator: [name for name in seeds if sites(seeds[name], operator)] for operator in OPERATORS}
    if lacking := [operator for operator in OPERATORS if not holders[operator]]:
        raise ValueError(f"no valid graph has {', '.join(lacking)}")
    originals = set(map(to_flatbuffer, seeds.values()))
    seen: set[tuple[bytes, Target]] = set()
    for number, operator in enumerate(itertools.cycle(_turns(seeds, holders))):
        random = Random(f"{seed} {number}")
        seed_name = random.choice(holders[operator])
        graph = deepcopy(seeds[seed_name])
        try:
            applied = mutate(graph, *random.choice(sites(graph, operator)), random)
            flatbuffer = to_flatbuffer(graph)
        except UnwritableError:
            continue
        target = random_target(random)
        if flatbuffer not in originals and (flatbuffer, target) not in seen:
            seen.add((flatbuffer, target))
            yield Mutant(number, operator, seed_name, applied, graph, flatbuffer, target)


def _turns(seeds: Mapping[str, Graph], holders: Mapping[str, list[str]]) -> list[str]:
    """Lists operators in turn. One with more arguments has more to get wrong, and gets more turns."""
    examples = {name: sites(seeds[holders[name][0]], name)[0][1] for name in OPERATORS}
    arguments = {name: len(example.inputs) + len(example.attributes) for name, example in examples.items()}
    return [name for turn in range(max(arguments.values())) for name in OPERATORS if turn < max(arguments[name], 1)]

"""Sorts disagreements into kinds, and looks each up among those that the specification settles against the peer."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatch
from pathlib import Path
from typing import NamedTuple

import yaml

from tools.differential.graphs import Graph, operators
from tools.differential.mutants import Mutant
from tools.differential.peers import Answer
from tosa_verify.results import Diagnostic


class Disagreement(NamedTuple):
    peer: str
    rule: str | None
    """Our rule that the peer lets pass; None where the peer refuses what we accept."""
    operator: str
    message: str
    """The message of whoever refuses."""
    is_shared: bool
    """Whether the other peer disagrees with us too."""
    circumstances: frozenset[str]

    @property
    def kind(self) -> str:
        vote = ", as does the other peer" if self.is_shared else ""
        if self.rule:
            return f"{self.peer} accepts {self.rule} on {self.operator}{vote}"
        return f"{self.peer} refuses {self.operator}{vote}: {re.sub(r'-?[0-9]+', 'N', self.message)[:130]}"


class Settled(NamedTuple):
    """An entry of settled.yaml, which explains the fields."""

    name: str
    peer: str
    message: str = ""
    accepts: Sequence[str] = ()
    operators: Sequence[str] = ()
    when: str | None = None
    shared: bool = False
    masks_others: bool = False

    def covers(self, found: Disagreement) -> bool:
        return (
            self.peer == found.peer
            and (any(fnmatch(found.rule, rule) for rule in self.accepts) if found.rule else not self.accepts)
            and (not self.operators or found.operator in self.operators)
            and (self.shared or not found.is_shared)
            and re.search(self.message, found.message) is not None
            and (self.when is None or self.when in found.circumstances)
        )


def settled_kinds() -> list[Settled]:
    return [Settled(**entry) for entry in yaml.safe_load(Path(__file__).with_name("settled.yaml").read_text())]


def agrees(errors: Sequence[Diagnostic], answer: Answer) -> bool:
    return answer.verdict in (("refuses", "crashes") if errors else ("accepts",))


def disagreements(
    mutant: Mutant, peer: str, errors: Sequence[Diagnostic], answer: Answer, other: Answer
) -> list[Disagreement]:
    """Returns the disagreements. A peer that accepts the graph has missed each of our errors."""
    if answer.verdict == "none" or agrees(errors, answer):
        return []
    is_shared = other.verdict != "none" and not agrees(errors, other)
    circumstances = _circumstances(mutant)
    if not errors:
        return [Disagreement(peer, None, mutant.operator, answer.message, is_shared, circumstances)]
    untaken = tuple(_untaken_branches(mutant.graph, ("main",), "main"))
    return [
        Disagreement(
            peer,
            error.rule,
            error.op or mutant.operator,
            error.message,
            is_shared,
            circumstances | {"untaken branch"} if error.location.graph_path.startswith(untaken) else circumstances,
        )
        for error in errors
    ]


def _circumstances(mutant: Mutant) -> frozenset[str]:
    values = (value for _, operator in operators(mutant.graph) for value in operator.attributes.values())
    types = (tensor.type for block in mutant.graph.values() for tensor in block.tensors.values())
    return frozenset([f"level {mutant.target.level}", *types, *(value for value in values if isinstance(value, str))])


def _untaken_branches(graph: Graph, entered: tuple[str, ...], path: str) -> Iterator[str]:
    """Gives the paths of the branches that are not taken. A condition that is no constant counts as true."""
    block = graph[entered[-1]]
    for index, operator in enumerate(block.operators):
        if operator.name == "COND_IF":
            is_false = any(tensor.values and not tensor.values[0] for tensor in block.declared(operator.inputs[:1]))
            taken, untaken = ("else_graph", "then_graph") if is_false else ("then_graph", "else_graph")
            yield f"{path}/op[{index}]/{untaken}"
            inner = operator.attributes.get(taken)
            if inner in graph and inner not in entered:
                yield from _untaken_branches(graph, (*entered, inner), f"{path}/op[{index}]/{taken}")


def settle(found: Sequence[Disagreement], kinds: Sequence[Settled]) -> tuple[set[tuple[str, str]], list[Disagreement]]:
    """Returns the peer and name of each kind that explains a disagreement, and those that none explains."""
    matches = {one: next((kind for kind in kinds if kind.covers(one)), None) for one in found}
    used = [kind for kind in matches.values() if kind]
    if masking := next((kind for kind in used if kind.masks_others), None):
        return {(masking.peer, masking.name)}, []
    return {(kind.peer, kind.name) for kind in used}, [one for one in matches if not matches[one]]

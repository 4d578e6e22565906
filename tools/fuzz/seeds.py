"""Where the fuzzers start: the rules' own examples, the shipped YAML, and any graphs that are named."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

import yaml

from tools.fuzz.mutations import to_yaml
from tools.fuzz.pipeline import Case, default_target, join_rules_and_graph, widest_target
from tosa_verify.examples import examples, operator_example
from tosa_verify.rulebook.documents import shipped
from tosa_verify.rulebook.profile_files import shipped_profiles
from tosa_verify.rulebook.profiles import TargetOptions, TargetResolver
from tosa_verify.rulebook.specification import version_names
from tosa_verify.rulebook.target import Target

LARGEST_SEED = 8_000
_EXAMPLES = Path(__file__).parents[2] / "examples"


def _target(version: str) -> Target:
    return TargetResolver(TargetOptions(("dialect",), spec=version)).target(version)


@cache
def example_graphs() -> list[Case]:
    """Every operator's example and every rule's failing one, in every version. Most are MLIR, and a few JSON."""
    cases = []
    for version in version_names():
        target = _target(version)
        found = [operator_example(operator) for operator in target.operator_rules()]
        found += filter(None, (examples(rule, target)[1] for rule in target.rules().values()))
        cases += [Case(widest_target(version), example.graph.encode()) for example in found]
    # Far more of them are offered a fix under the default profile.
    return list(dict.fromkeys([*cases, *(case._replace(target=default_target()) for case in cases)]))


def graph_files(folders: Iterable[Path], suffix: str) -> Iterator[Case]:
    for folder in (_EXAMPLES, *folders):
        for path in sorted(folder.rglob(f"*{suffix}")):
            if path.stat().st_size <= LARGEST_SEED:
                yield from (Case(target, path.read_bytes()) for target in (widest_target(None), default_target()))


@cache
def rule_files() -> list[Case]:
    """Each operator's definition as a user's file for a new operator, and each profile, with a graph to check."""
    cases, graphs = [], []
    for version in version_names():
        for operator in _target(version).operator_rules():
            graph = operator_example(operator).graph
            graphs.append(graph)
            path = Path(shipped("rules", version, "operators", f"{operator.name.lower()}.yaml"))
            if path.exists():
                definition = {**yaml.safe_load(path.read_bytes()), "example": "none"}
                if version == operator.specification.lineage[0]:
                    definition |= {"op": "MINE", "outputs": definition.get("outputs", {})}
                    graph = graph.replace(f"tosa.{operator.name.lower()}", "tosa.mine")
                cases.append(Case(widest_target(version), join_rules_and_graph(to_yaml(definition), graph.encode())))
    for number, name in enumerate(shipped_profiles()):
        profile = to_yaml(yaml.safe_load(Path(shipped("profiles", f"{name}.yaml")).read_bytes()))
        cases += [Case(widest_target(None), join_rules_and_graph(profile, g.encode())) for g in graphs[number::60]]
    cases += [Case(widest_target(None), join_rules_and_graph(_RULES_WITH_EVERY_KEY, _GRAPH_OF_MINE))] * 20
    every_key = to_yaml(_PROFILE_WITH_EVERY_KEY)
    return cases + [Case(widest_target(None), join_rules_and_graph(every_key, g.encode())) for g in graphs[::12]]


_GRAPH_OF_MINE = b"""func.func @main(%x: tensor<2x3xi8>) -> tensor<2x3xi8> {
  %c = "tosa.const"() <{values = dense<[1, 2]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %y = tosa.mine %x, %c {pad = array<i64: 0, 1>, low = 1 : i8} : (tensor<2x3xi8>, tensor<2xi32>) -> tensor<2x3xi8>
  %z = tosa.intdiv %y, %y : (tensor<2x3xi8>, tensor<2x3xi8>) -> tensor<2x3xi8>
  return %z : tensor<2x3xi8>
}
"""
_RULES_WITH_EVERY_KEY = b"""format: 1
op: MINE
traits: [moves-data]
needs: PRO-INT
inputs:
  x: {type: T, shape: [N, 3], min_rank: 1}
  c: {type: i32, values: [first, second], constant: unless EXT-DYNAMIC, optional: true}
attributes:
  pad: [before, after]
  low: {kind: number, type: T, spelled: [low], optional: true}
  mode: {kind: nan_mode, default: IGNORE}
  axes: {kind: ints, default: [0]}
outputs: {y: {type: T, shape: whole, list: true}}
graphs: []
types: [{T: [i8], needs: PRO-INT}]
more_types: [{T: f32}]
let: {total: first + second}
limits: {MAX_KERNEL: [total]}
checks:
  - {id: one, severity: warning, when: N > 0, each: item in pad, require: item > 0, message: "{item}", help: "{low}"}
  - {id: two, after: [one], unless: EXT-INT16, require: total < 0, message: "{axes}", clause: REQUIRE}
  - {amends: one, severity: note, spread: {what: it, verb: have it}}
computes: c.values + c.values + c.values
range: x.range
"""
_PROFILE_WITH_EVERY_KEY = {
    "format": 1,
    "name": "device",
    "extends": ["main"],
    "extensions": ["int16"],
    "level": "8k",
    "versions": {"1.1": {"level": "none", "profiles": ["PRO-INT"]}},
    "limits": {"MAX_RANK": 4},
    "forbid": {"operators": ["GATHER"], "types": ["f16"]},
    "tensor_checks": [{"id": "device/small", "require": "tensor.bytes < 16", "message": "{tensor} is too large"}],
    "rules": [
        {"op": ["ADD", "ABS"], "checks": [{"id": "flat", "require": "inputs[0].rank == 1", "message": "{inputs}"}]},
        {"op": "CUSTOM", "matches": {"domain_name": "acme"}, "inputs": {"x": {"type": "i8"}}, "outputs": {}},
    ],
}

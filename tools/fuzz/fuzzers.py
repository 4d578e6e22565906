"""The fuzzers: what each starts from, how it changes a case, and what it runs."""

from __future__ import annotations

import json
import struct
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import NamedTuple

import yaml

from tools.fuzz import mutations, pipeline, seeds
from tools.fuzz.pipeline import Case
from tosa_verify.formats.tosa.binary.encoder import to_bytes as write

NAMES = ("mlir", "json", "flatbuffer", "bytecode", "pte", "vgf", "rules")
_STORED = Path(__file__).parents[2] / "tests" / "data"
_BINARY_SUFFIXES = {"bytecode": ".mlirbc", "pte": ".pte", "vgf": ".vgf"}
_SPIRV_MAGIC = struct.pack("<I", 0x07230203)
# A changed document may be one that the format has no way to write down.
_UNWRITABLE = (ValueError, TypeError, LookupError, AttributeError, RecursionError, struct.error, yaml.YAMLError)


class Fuzzer(NamedTuple):
    seeds: list[Case]
    change: Callable[[Random, bytes], bytes]
    run: Callable[[Case], None]

    def mutate(self, random: Random, case: Case) -> Case:
        """Returns a changed case, or the same one where it has no structure left to change."""
        target = random.randrange(len(pipeline.targets())) if random.random() < 0.2 else case.target
        with suppress(*_UNWRITABLE):
            return Case(target, self.change(random, case.content))
        return case


def fuzzer(name: str, scratch: Path, folders: Sequence[Path] = ()) -> Fuzzer:
    """Returns a fuzzer by its name. `folders` hold more graphs to start from."""
    if name == "rules":
        return Fuzzer(seeds.rule_files(), _change_rules, lambda case: pipeline.check_rules(case, scratch))
    if suffix := _BINARY_SUFFIXES.get(name):
        change = _change_vgf if name == "vgf" else _change_bytes
        return Fuzzer(list(seeds.graph_files([_STORED, *folders], suffix)), change, pipeline.check_graph)
    examples = [case for case in seeds.example_graphs() if case.content.startswith(b"{") != (name == "mlir")]
    cases = [*examples, *seeds.graph_files(folders, ".mlir" if name == "mlir" else ".json")]
    if name == "flatbuffer":
        return _flatbuffer_fuzzer(cases, folders)
    return Fuzzer(cases, mutations.mutate_mlir if name == "mlir" else _change_json, pipeline.check_graph)


def _change_bytes(random: Random, content: bytes) -> bytes:
    if random.random() < 0.5:
        return mutations.mutate_word(random, content)
    at = random.randrange(len(content))
    return content[:at] + bytes([random.randrange(256)]) + content[at + 1 :]


def _change_vgf(random: Random, content: bytes) -> bytes:
    """Mostly gives one word of the SPIR-V a small number or the value of another, since most of them are ids."""
    start = content.find(_SPIRV_MAGIC)
    if start < 4 or random.random() < 0.3:
        return _change_bytes(random, content)
    words = range(start, min(start + 4 * struct.unpack_from("<I", content, start - 4)[0], len(content)), 4)
    at, other = random.choice(words), random.choice(words)
    word = content[other : other + 4] if random.random() < 0.5 else struct.pack("<I", random.randrange(120))
    return content[:at] + word + content[at + 4 :]


def _change_json(random: Random, content: bytes) -> bytes:
    return json.dumps(mutations.mutate_document(random, content)).encode()


def _change_rules(random: Random, content: bytes) -> bytes:
    rules, graph = pipeline.split_rules_and_graph(content)
    graph = mutations.mutate_mlir(random, graph) if random.random() < 0.2 else graph
    return pipeline.join_rules_and_graph(mutations.mutate_rules(random, rules), graph)


def _flatbuffer_fuzzer(documents: list[Case], folders: Sequence[Path]) -> Fuzzer:
    def change(random: Random, content: bytes) -> bytes:
        if random.random() < 0.5:
            return mutations.mutate_word(random, content)
        return write(mutations.mutate_document(random, random.choice(documents).content))

    cases = list(seeds.graph_files(folders, ".tosa"))
    for document in documents:
        with suppress(*_UNWRITABLE):
            cases.append(document._replace(content=write(json.loads(document.content))))
    return Fuzzer(cases, change, pipeline.check_graph)

"""Reads labelled sets. A set is a folder or a .tar.xz of graphs, with their labels in `expected.jsonl`.

CONTRIBUTING.md describes the labels, under "Making a conformance set".
"""

from __future__ import annotations

import argparse
import atexit
import json
import random
import shutil
import tarfile
import tempfile
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeVar

from tosa_verify.rulebook.profiles import TargetOptions, TargetResolver

_Item = TypeVar("_Item")

_FLAGS = argparse.ArgumentParser(allow_abbrev=False)
for _repeatable in ("--profile", "--rules", "--input-shape"):
    _FLAGS.add_argument(_repeatable, action="append", default=[])
_FLAGS.add_argument("--extension", action="extend", default=[], type=lambda names: names.split(","))
_FLAGS.add_argument("--level")
_FLAGS.add_argument("--spec")


class Label(NamedTuple):
    """One graph's verdict under one command line. A graph may have several."""

    path: Path
    form: str
    args: list[str]
    """The flags, in which a file of the set has its whole path."""
    passes: bool
    why: str

    @property
    def spec(self) -> str | None:
        version: str | None = parse_flags(self.args).spec
        return version


@cache
def folder_of(source: Path) -> Path:
    """Returns a set's folder. An archive is unpacked into one that lasts until the program ends."""
    if not source.is_file():
        return source
    scratch = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, scratch)
    with tarfile.open(source) as archive:
        archive.extractall(scratch, filter="data")
    return Path(scratch)


def labels_of(source: Path) -> list[Label]:
    folder, labels = folder_of(source), []
    for line in map(json.loads, (folder / "expected.jsonl").read_text("utf-8").splitlines()):
        args = [str(folder / word) if (folder / word).is_file() else word for word in line["args"]]
        labels.append(Label(folder / line["file"], line["form"], args, line["expect"] == "pass", line["why"]))
    return labels


def flatbuffers_of(source: Path, only_valid: bool) -> dict[str, bytes]:
    """Returns a set's .tosa files by name. `only_valid` keeps those that some label passes, if it has labels."""
    paths = set(folder_of(source).glob("*.tosa"))
    if only_valid and (folder_of(source) / "expected.jsonl").exists():
        paths &= {label.path for label in labels_of(source) if label.passes}
    return {path.name: path.read_bytes() for path in sorted(paths)}


def sampled(items: Iterable[_Item], count: int | None, seed: int) -> list[_Item]:
    """Returns a seeded choice of at most `count` items, or all of them if there is no count."""
    items = list(items)
    return random.Random(seed).sample(items, min(count, len(items))) if count else items


def parse_flags(args: Sequence[str]) -> argparse.Namespace:
    """Parses the flags that choose a target or a shape, and ignores the others."""
    return _FLAGS.parse_known_args(args)[0]


def resolver_for(args: Sequence[str]) -> TargetResolver:
    given = parse_flags(args)
    return _resolver(
        TargetOptions(tuple(given.profile), tuple(given.extension), given.level, given.spec, tuple(given.rules))
    )


_resolver = cache(TargetResolver)

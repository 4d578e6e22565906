"""Erases the inner and output shapes of static graphs, infers them, and compares them with the originals.

Takes folders or .tar.xz archives with an expected.jsonl, and tries each static graph that is labelled as passing; with
--failing, the others too. Exits 0 only if every shape came back that the specification gives.
"""

from __future__ import annotations

import argparse
import json
import sys
import tarfile
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from tosa_verify import formats, pipeline
from tosa_verify.analysis.shapes import infer_shapes
from tosa_verify.analysis.versions import version_of
from tosa_verify.errors import UnreadableError
from tosa_verify.graph.model import Graph, Operator
from tosa_verify.graph.revision import Revision
from tosa_verify.rulebook.profiles import TargetOptions, TargetResolver
from tosa_verify.rulebook.target import Target

RESOLVER = TargetResolver(TargetOptions(("dialect",)))


def is_inferable(operator: Operator) -> bool:
    """Whether the specification gives the operator's output shapes."""
    return not operator.is_foreign and operator.name != "CUSTOM"


def wrongly_inferred(graph: Graph, target: Target) -> Iterator[Operator]:
    """Yields the operators whose results do not come back although their operands do."""
    erased = Revision(graph)
    for copy, original in erased.places.items():
        for value in copy.results if is_inferable(original) else ():
            value.type = value.type and value.type._replace(shape=None)
        for value in (value for region in copy.regions for value in region.inputs):
            value.type = value.type and value.type._replace(shape=None)
    inferred = infer_shapes(erased.graph, target)
    for copy, operator in inferred.places.items():
        original = erased.places[operator]
        operands, results = (
            [value.type for value in getattr(copy, side)] == [value.type for value in getattr(original, side)]
            for side in ("operands", "results")
        )
        if operands and not results:
            yield original


def _paths(source: Path, scratch: Path, forms: list[str], failing: bool) -> list[tuple[Path, str | None]]:
    if source.is_file():
        with tarfile.open(source) as archive:
            archive.extractall(scratch, filter="data")
        source = scratch
    cases = map(json.loads, (source / "expected.jsonl").read_text().splitlines())
    chosen = (case for case in cases if (failing or case["expect"] == "pass") and (not forms or case["form"] in forms))
    return list({(source / case["file"], _version(case["args"])): None for case in chosen})


def _version(arguments: list[str]) -> str | None:
    return arguments[arguments.index("--spec") + 1] if "--spec" in arguments else None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--form", action="append", default=[])
    parser.add_argument("--failing", action="store_true")
    options = parser.parse_args()
    tried, wrong = 0, Counter[str]()
    for source in options.sets:
        with tempfile.TemporaryDirectory() as scratch:
            for path, version in _paths(source, Path(scratch), options.form, options.failing):
                try:
                    with pipeline.open_content(str(path)) as content:
                        for graph in formats.read(content).graphs:
                            values = (v for block in graph.blocks() for op in block.operators for v in op.results)
                            if not any(value.type and value.type.is_dynamic for value in values):
                                tried += 1
                                target = RESOLVER.target(version or version_of(graph, RESOLVER))
                                for operator in wrongly_inferred(graph, target):
                                    wrong[operator.name] += 1
                                    print(f"{path.name}: {operator}"[:300])
                except UnreadableError:
                    continue
    print(f"{tried} graphs; shapes that did not come back: {dict(wrong) or 'none'}")
    return 1 if wrong or not tried else 0


if __name__ == "__main__":
    sys.exit(main())

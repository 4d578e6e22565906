"""Erases the inner and output shapes of static graphs, infers them, and compares them with the originals.

Takes folders or .tar.xz archives with an expected.jsonl, and tries each static graph that is labelled as passing; with
--failing, the others too. Exits 0 only if every shape came back that the specification gives.
"""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from tools.labelled_sets import labels_of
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


def _static_graphs(source: Path, forms: list[str], failing: bool) -> Iterator[tuple[Path, Graph, Target]]:
    labels = (label for label in labels_of(source) if (failing or label.passes) and (not forms or label.form in forms))
    for path, version in dict.fromkeys((label.path, label.spec) for label in labels):
        with suppress(UnreadableError), pipeline.open_content(str(path)) as content:
            for graph in formats.read(content).graphs:
                values = (value for block in graph.blocks() for op in block.operators for value in op.results)
                if not any(value.type and value.type.is_dynamic for value in values):
                    yield path, graph, RESOLVER.target(version or version_of(graph, RESOLVER))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--form", action="append", default=[])
    parser.add_argument("--failing", action="store_true")
    options = parser.parse_args()
    tried, wrong = 0, Counter[str]()
    for source in options.sets:
        for path, graph, target in _static_graphs(source, options.form, options.failing):
            tried += 1
            for operator in wrongly_inferred(graph, target):
                wrong[operator.name] += 1
                print(f"{path.name}: {operator}"[:300])
    print(f"{tried} graphs; shapes that did not come back: {dict(wrong) or 'none'}")
    return 1 if wrong or not tried else 0


if __name__ == "__main__":
    sys.exit(main())

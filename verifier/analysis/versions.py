"""Works out which version of TOSA a graph is written in."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from ..graph.model import Graph, Operator
from ..rulebook.profiles import TargetOptions, TargetResolver
from ..rulebook.specification import Specification, specification, version_names, version_number, versions_file
from ..rulebook.target import Target

# Enough to outweigh stray marks, and few enough that a large graph need not be walked to its end.
_MARKS_WEIGHED = 1000


def version_of(graph: Graph, resolver: TargetResolver) -> str:
    """Returns the version that the options choose, or that the graph declares, or that its spelling shows."""
    if stated := resolver.version or _declared(graph):
        return stated
    version = _spelled(graph) or resolver.fallback_version()
    if version != versions_file()["default"]:
        return version
    target = resolver.target(version)
    for newer in version_names()[version_names().index(version) + 1 :]:
        is_welcome = target.features.issuperset(versions_file()["versions"][newer].get("marked_under", ()))
        if is_welcome and _uses_additions(graph, specification(version), specification(newer)):
            version = newer
    return version


def is_outdated(version: str) -> bool:
    """Says whether a version is before the default. Such a one spells operators otherwise than all later ones."""
    return version_number(version) < version_number(versions_file()["default"])


def older_version(graph: Graph, version: str) -> str | None:
    """Returns the version that a graph is written in, if it must be upgraded before `version` can read it."""
    written = None if is_outdated(version) else _declared(graph) or _spelled(graph)
    return written if written and is_outdated(written) else None


def _declared(graph: Graph) -> str | None:
    """Returns the version that a graph declares. One that is not known here counts as the latest one before it."""
    if not graph.version:
        return None
    known = [name for name in version_names() if version_number(name) <= version_number(graph.version)]
    return known[-1] if known else None


def _spelled(graph: Graph) -> str | None:
    """Returns the version with the most marks in the graph, among those up to the default."""
    default = versions_file()["default"]
    # The first wins a tie: a graph that mixes spellings is broken, and is best explained in the default's terms.
    candidates = (default, *version_names()[: version_names().index(default)])
    votes = Counter(islice(_marks_found(graph, candidates), _MARKS_WEIGHED))
    return max(candidates, key=votes.__getitem__) if votes else None


def target_as_written(graph: Graph, target: Target) -> Target:
    """Returns the target, or one of the graph's own version if the target's would misread its operators."""
    written = _declared(graph) or _spelled(graph) or target.spec.version
    # From the default on, a version only adds to the one before it.
    numbers = [version_number(name) for name in (versions_file()["default"], written, target.spec.version)]
    if written == target.spec.version or numbers == sorted(numbers):
        return target
    return TargetResolver(TargetOptions()).target(written)


def _marks_found(graph: Graph, versions: Sequence[str]) -> Iterator[str]:
    """Yields a version once for each of its marks."""
    by_operator: dict[str, list[tuple[str, str | int]]] = {}
    for version in versions:
        for name, marks in versions_file()["versions"][version].table("marks").items():
            by_operator.setdefault(name, []).extend((version, mark) for mark in marks)
    written_names: dict[str, str] = {}
    for operator in _operators(graph):
        for version, mark in by_operator.get(operator.name, ()):
            if isinstance(mark, int):
                is_found = mark == len(operator.operands)
            elif mark.startswith("tensor "):
                types = [value.type for value in operator.operands[int(mark.split()[1]) :][:1]]
                is_found = any(type and type.kind == "tensor" for type in types)
            elif mark.startswith("tosa."):
                # Finding a line is slow, so the first operator of a name speaks for all.
                if operator.name not in written_names:
                    written_names[operator.name] = _marked_text(graph, operator)
                is_found = mark in written_names[operator.name]
            else:
                is_found = mark in operator.attributes
            if is_found:
                yield version


def _marked_text(graph: Graph, operator: Operator) -> str:
    location = graph.source.text_location(operator.position)
    return location.excerpt[location.start : location.start + location.length] if location else ""


def _uses_additions(graph: Graph, older: Specification, newer: Specification) -> bool:
    """Says whether the graph has an operator, an element type or a mark that only the newer version has."""
    unmarked = versions_file()["versions"][newer.version].get("unmarked_elements", ())
    elements = set(newer.elements).difference(older.elements, unmarked)
    names = set(newer.operator_names()).difference(older.operator_names())
    values = chain(*(block.inputs for block in graph.blocks()), *(operator.results for operator in _operators(graph)))
    return (
        any(operator.name in names for operator in _operators(graph))
        or any(value.type and value.type.element in elements for value in values)
        or any(_marks_found(graph, [newer.version]))
    )


def _operators(graph: Graph) -> Iterator[Operator]:
    return chain.from_iterable(block.operators for block in graph.blocks())

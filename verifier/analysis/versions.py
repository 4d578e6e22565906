"""Works out which version of TOSA a graph is written in."""

from collections import Counter
from itertools import chain, islice
from typing import NamedTuple

from ..graph.model import Graph
from ..rulebook.profiles import TargetOptions, TargetResolver
from ..rulebook.specification import Specification, specification, version_names, version_number, versions_file
from ..rulebook.target import Target
from .marks import Marks
from .mixtures import Mixture

# Enough to outweigh stray marks, and few enough that a large graph need not be walked to its end.
_MARKS_WEIGHED = 1000


def version_of(graph: Graph, resolver: TargetResolver) -> str:
    """Returns the version that the options choose, or that the graph declares, or that its spelling shows."""
    if stated := resolver.version or _declared(graph):
        return stated
    # No older version reads a mixture, and the default does once it is upgraded.
    spelled, mixture = _spelling(graph)
    version = (None if mixture else spelled) or resolver.fallback_version()
    if version != versions_file()["default"]:
        return version
    target = resolver.target(version)
    for newer in version_names()[version_names().index(version) + 1 :]:
        is_welcome = target.features.issuperset(versions_file()["versions"][newer].get("marked_under", ()))
        if is_welcome and _uses_additions(graph, specification(version), specification(newer)):
            version = newer
    return version


def is_outdated(version: str) -> bool:
    """Says whether a version is older than the default, and so spells operators differently from all later ones."""
    return version_number(version) < version_number(versions_file()["default"])


def older_version(graph: Graph, version: str) -> str | None:
    """Returns the version that a graph is written in, if it must be upgraded before `version` can read it."""
    written = None if is_outdated(version) else _declared(graph) or _spelling(graph).version
    return written if written and is_outdated(written) else None


def _declared(graph: Graph) -> str | None:
    """Returns the version that a graph declares. One that is not known here counts as the latest one before it."""
    if not graph.version:
        return None
    known = [name for name in version_names() if version_number(name) <= version_number(graph.version)]
    return known[-1] if known else None


class _Spelling(NamedTuple):
    version: str | None
    """The version whose spelling the graph has, if that is the default or an older one."""
    mixture: Mixture | None = None


def _spelling(graph: Graph) -> _Spelling:
    """Returns the version that a graph's spelling shows. It is cached, since only an upgrade changes the spelling."""
    if _spelling not in graph.memo:
        graph.memo[_spelling] = _find_spelling(graph)
    found: _Spelling = graph.memo[_spelling]
    return found


def _find_spelling(graph: Graph) -> _Spelling:
    operators = [operator for block in graph.blocks() for operator in block.operators]
    default, *older = (
        Marks(graph, name) for name in (versions_file()["default"], *filter(is_outdated, version_names()))
    )
    # One operator of each form shows which versions have marks, and in most graphs only one does.
    forms = {(each.name, len(each.operands), *each.attributes): each for each in operators}.values()
    present = [marks for marks in (default, *older) if any(map(marks.of, forms))]
    if len(present) < 2:
        return _Spelling(present[0].version if present else None)
    if present[0] is default:
        mixture = Mixture(operators, present[1], default)
        if mixture.is_consistent:
            return _Spelling(mixture.version if mixture.older_names else default.version, mixture)
    found = (marks.version for operator in operators for marks in present for _ in marks.of(operator))
    votes = Counter(islice(found, _MARKS_WEIGHED))
    # The first wins a tie: a graph with stray spellings is broken, and is best explained in the default's terms.
    return _Spelling(max((marks.version for marks in present), key=votes.__getitem__))


def target_as_written(graph: Graph, target: Target) -> Target:
    """Returns the target, or one of the graph's own version if the target's would misread its operators."""
    written = _declared(graph) or _spelling(graph).version or target.spec.version
    # From the default on, a version only adds to the one before it.
    numbers = [version_number(name) for name in (versions_file()["default"], written, target.spec.version)]
    if written == target.spec.version or numbers == sorted(numbers):
        return target
    return with_later_spellings(graph, TargetResolver(TargetOptions()).target(written), target)


def with_later_spellings(graph: Graph, older: Target, later: Target) -> Target:
    """Returns the older target. For a mixture, it reads the operators in the later spelling under the later one."""
    mixture = mixture_in(graph) if is_outdated(older.spec.version) else None
    return mixture.target(older, later) if mixture else older


def mixture_in(graph: Graph) -> Mixture | None:
    return None if _declared(graph) else _spelling(graph).mixture


def _uses_additions(graph: Graph, older: Specification, newer: Specification) -> bool:
    """Says whether the graph has an operator, an element type or a mark that only the newer version has."""
    unmarked = versions_file()["versions"][newer.version].get("unmarked_elements", ())
    elements = set(newer.elements).difference(older.elements, unmarked)
    names = set(newer.operator_names()).difference(older.operator_names())
    operators = [operator for block in graph.blocks() for operator in block.operators]
    values = chain(*(block.inputs for block in graph.blocks()), *(operator.results for operator in operators))
    return (
        any(operator.name in names for operator in operators)
        or any(value.type and value.type.element in elements for value in values)
        or any(map(Marks(graph, newer.version).of, operators))
    )

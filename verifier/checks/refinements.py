"""Finds the errors that show only once constants are followed into calls, and dynamic sizes are inferred."""

from __future__ import annotations

from collections.abc import Callable

from ..analysis.shapes import infer_shapes
from ..diagnostics.findings import Checked, Finding
from ..graph.inlining import MAX_INLINED_OPERATORS, inlined, inlined_size
from ..graph.model import Graph
from ..graph.revision import Revision


def with_refinements(checked: Checked, check: Callable[[Graph], Checked], *, inlines: bool, infers: bool) -> Checked:
    """Checks a copy of a graph with its calls inlined or its sizes inferred, and adds the errors that are new."""
    graph, revisions = checked.graph, list[Revision]()
    if inlines and inlined_size(graph, checked.use_def) <= MAX_INLINED_OPERATORS:
        revisions.append(inlined(graph))
    if infers:
        inferred = infer_shapes(revisions[-1].graph if revisions else graph, checked.target)
        if any(copy.type != original.type for copy, original in inferred.stands_for.items()):
            revisions.append(inferred)
    if not revisions:
        return checked
    refined, known = check(revisions[-1].graph), {finding.key for finding in checked.findings}
    for found in refined.errors:
        # A call's own types need not match its function's once either has been refined.
        if found.operator in revisions[-1].places and not found.violation.rule.is_built_in(("graph/", "tensor/")):
            for revision in reversed(revisions):
                found = Finding(found.violation, revision.original_of(found.subject))
            if found.key not in known:
                known.add(found.key)
                checked.findings.append(found)
    return checked._replace(undecided=refined.undecided)

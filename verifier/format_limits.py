"""Checks a graph against the limits of the format that it is to be written in. A writer assumes that it has passed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from copy import copy
from functools import cache

from . import formats
from .analysis.versions import is_outdated
from .diagnostics.findings import Checked, Finding, Violation, violation
from .fixes.canonical import canonical
from .formats.interface import Capacity, Document, Format, Misfit
from .formats.io.order import in_order
from .graph.cutting import entry_argument
from .graph.inlining import MAX_INLINED_OPERATORS, inlined_size
from .graph.model import CALL, Graph, Subject
from .rulebook.specification import versions_file

FAMILY = "format/"
MENDED_BY_WRITING = ("file/operator-order", "file/handed-on-input", "file/malformed")
"""The rules about how a file lays its graph out. A new file breaks none of them."""
_ONLY_READ = "this format is only read; write the fixes with --fix-output FILE.tosa or FILE.mlir"


class FormatLimits:
    """The limits on writing the graphs of one file in one format: as an edit if that can be, and otherwise anew."""

    def __init__(self, document: Document, format: Format) -> None:
        self.format = format
        self.is_edit = format is document.format and format.edit is not None and not document.is_cut
        self._source = document.format
        self._of_members: list[tuple[Checked, list[Finding]]] = []
        self._limits = format.limits
        # Whether the file is a container whose one graph is written by itself.
        self.is_unpacked = format is not document.format and _can_be_unpacked(document)
        self._graph_count = 1 if self.is_unpacked else len(document.graphs)

    @classmethod
    def of_fixes(cls, document: Document) -> FormatLimits:
        """Returns the limits of the file's own format or, if that is only read, of the nearest that is written."""
        nearest = "tosa" if document.format.unpack else "mlir"
        return cls(document, document.format if document.format.write else formats.named(nearest))

    def findings(self, checked: Checked) -> list[Finding]:
        """Returns what stands in the way of writing a graph. Where the whole graph is refused, no part is listed.

        An edit is judged by the graph's `revision`, where that is set.
        """
        refusal = next(self._refusals(checked), None)
        misfits = [refusal] if refusal else self._misfits(checked)
        return [Finding(self._violation(misfit), subject) for misfit, subject in misfits]

    def in_file(self, member: Checked, members: Iterable[Checked]) -> Callable[[Checked], list[Finding]]:
        """Returns `findings` for one of a file's graphs. A new file is written whole, so the others' count too."""
        if self.is_edit or self._graph_count == 1:
            return self.findings
        self._of_members = self._of_members or [(each, self.findings(each)) for each in members]
        others = next((found[:1] for other, found in self._of_members if found and other is not member), [])
        return lambda checked: others + self.findings(checked)

    def _violation(self, misfit: Misfit) -> Violation:
        return violation(f"{FAMILY}{misfit.rule}", {"format": self.format.title, **misfit.details})

    def _refusals(self, checked: Checked) -> Iterator[tuple[Misfit, Subject]]:
        """Yields the reasons that concern a graph as a whole. Each may assume that there was none before it."""
        graph, version = checked.graph, checked.target.spec.version
        whole = (*graph.functions, graph.declarations)[0]
        if graph.read_only and not self.is_unpacked:
            yield Misfit("read-only", {"reason": graph.read_only}), whole
        if is_outdated(version) and not self._limits.has_old_versions:
            yield Misfit("version", {"version": version, "default": versions_file()["default"]}), whole
        if self.is_edit:
            return
        if self.format.write is None:
            yield Misfit("read-only", {"reason": _ONLY_READ}), whole
        if graph.unread:
            yield Misfit("unread", {"reason": graph.unread}), whole
        for finding in checked.invalid:
            if finding.violation.rule.id not in MENDED_BY_WRITING:
                yield Misfit("invalid-graph", {"rule": finding.violation.rule.id}), finding.subject
        if self._graph_count > 1 and not self._limits.has_several_graphs:
            yield Misfit("several-graphs", {"count": self._graph_count, "name": entry_argument(graph)}), whole
        # The reader has bounded a graph that keeps its calls, since no format has both calls and shared regions.
        keeps_calls = self._limits.has_calls and self._source.limits.has_calls
        if not keeps_calls and inlined_size(graph, checked.use_def) > MAX_INLINED_OPERATORS:
            yield Misfit("too-many-operators", {"limit": f"{MAX_INLINED_OPERATORS:,}"}), whole

    def _misfits(self, checked: Checked) -> Iterator[tuple[Misfit, Subject]]:
        if self.is_edit:
            limits = self.format.edit_limits
            yield from _type_misfits(checked.graph, limits) if limits else ()
            yield from self._limits.of_revision(checked.revision) if checked.revision else ()
            return
        revision = canonical(checked)
        graph = revision.graph
        operators = (operator for block in graph.blocks() for operator in block.operators if operator.name != CALL)
        misfits: dict[Subject, Misfit] = {}
        for misfit, subject in (
            *((misfit, operator) for operator in operators if (misfit := self._limits.of_operator(operator))),
            *_type_misfits(graph, self._limits),
            *((Misfit("operator-order"), block) for block in graph.blocks() if in_order(block.operators) is None),
            *self._limits.of_structure(graph),
            *(() if self._limits.has_captures and self._source.limits.has_captures else _captures(graph)),
        ):
            misfits.setdefault(revision.original_of(subject), misfit)
        yield from ((misfit, subject) for subject, misfit in misfits.items())


def _type_misfits(graph: Graph, limits: Capacity) -> Iterator[tuple[Misfit, Subject]]:
    """Yields each input whose type the format cannot hold, and each operator that gives such a type."""
    of_type = cache(limits.of_type)
    for block in graph.blocks():
        yield from ((found, value) for value in block.inputs if value.type and (found := of_type(value.type)))
        for operator in block.operators:
            yield from ((found, operator) for v in operator.results if v.type and (found := of_type(v.type)))


def _can_be_unpacked(document: Document) -> bool:
    unpack = document.format.unpack
    return unpack is not None and not any(graph.read_only for graph in unpack(list(map(copy, document.graphs))))


def _captures(graph: Graph) -> Iterator[tuple[Misfit, Subject]]:
    """Yields the operators and outputs that read a value of another block."""
    for block in graph.blocks():
        own = {*block.inputs, *(value for operator in block.operators for value in operator.results)}
        for operator in block.operators:
            yield from ((Misfit("capture", {"name": v.name}), operator) for v in operator.operands if v not in own)
        yield from ((Misfit("capture", {"name": value.name}), block) for value in block.outputs if value not in own)

"""Explains the findings of one file: gives each its place, its help and its fix. A file with none never loads this."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from .advice.advisor import Advisor
from .diagnostics.causes import Diagnosis
from .diagnostics.findings import Advise, Checked, Finding
from .diagnostics.policy import Policy
from .diagnostics.report import Output
from .fixes.offers import offers
from .format_limits import FAMILY, FormatLimits
from .formats.interface import Document, Format
from .rulebook.profiles import TargetResolver


class FileAdvisor:
    """Advises on the graphs of one file, whose fixes must all fit the format that they would be written in."""

    def __init__(
        self,
        format: Format,
        graphs: Sequence[Checked],
        resolver: TargetResolver,
        policy: Policy,
        blamed: Collection[int] | None,
    ) -> None:
        """`blamed` has the positions of the unsafe fixes that a run refused, and is None if nothing was run."""
        self._graphs = {each.graph: each for each in graphs}
        self._resolver, self._policy, self._blamed = resolver, policy, blamed
        document = Document(format, list(self._graphs))
        self._limits = limits = FormatLimits.of_fixes(document)
        self.output = Output(limits.format.name, bool(format.write) and not document.is_cut, limits.is_unpacked)

    def diagnose(self, checked: Checked, findings: Sequence[Finding], *, brief: bool) -> Diagnosis:
        return Diagnosis(checked, findings, self._advise(checked), brief=brief)

    def _advise(self, checked: Checked) -> Advise:
        graph = self._graphs[checked.graph]
        # The findings of another format's limits would look mended, since the plans are judged by this format's.
        fixable = (each for each in graph.findings if not (each.is_from_run or each.violation.rule.is_built_in(FAMILY)))
        own = graph._replace(findings=list(fixable))
        fixes = offers(own, self._limits.in_file(graph, self._graphs.values()), self._policy.filter, self.output.flag)
        errors = (each for each in own.errors if self._policy.admits(each.violation.rule.id))
        offer = Advisor(checked, self._resolver, fixes, errors).offer
        if self._blamed is None:
            return offer
        from .fixes.evidence import without_refused_fixes

        return without_refused_fixes(checked, offer, self._blamed)

"""The gate between the checks and everything that changes or converts a graph."""

from __future__ import annotations

from collections.abc import Sequence

from ..diagnostics.findings import Checked, Finding


def with_validity(checked: Checked, structural: Sequence[Finding]) -> Checked:
    """Records which findings make a graph invalid, and whether any of the `structural` ones does.

    A symptom of a tensor's fault does not count. A SLICE of size -1 or 0 is no worse than its dynamic or empty result.
    """
    invalid = [finding for finding in checked.findings if finding.violation.rule.is_invalid]
    if any("symptom_of" in finding.violation.rule.definition for finding in invalid):
        faulty = {finding.subject for finding in checked.findings if finding.violation.offending_types}
        invalid = [f for f in invalid if "symptom_of" not in f.violation.rule.definition or f.subject not in faulty]
    # Outside a function there are no outputs, so every value would look unused.
    is_loose = not checked.graph.functions and any(each.results for each in checked.graph.declarations.operators)
    is_well_formed = not is_loose and not any(finding.violation.rule.is_invalid for finding in structural)
    return checked._replace(invalid=invalid, is_well_formed=is_well_formed)

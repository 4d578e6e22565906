"""Measures the graphs of a file, and decides the checks on a whole graph, such as its budgets."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from ..analysis.facts import Facts
from ..analysis.figures import Meter
from ..analysis.shapes import infer_shapes
from ..diagnostics.findings import Checked, Finding, Violation
from ..graph.figures import combined
from ..graph.model import Figures, Subject, Value
from ..graph.use_def import UseDef
from ..results.summaries import Summary
from ..rulebook.language.expressions import Scope
from ..rulebook.language.operands import Operand
from ..rulebook.rules import Check, Rule
from .predicates import Outcome


class Measured(NamedTuple):
    checked: Checked
    """The graph that was measured, which is a revision where sizes had to be inferred."""
    figures: Figures


def measure(checked: Checked) -> Measured:
    """Measures a graph, with the sizes that follow from its inputs filled in."""
    graph, target = checked.graph, checked.target
    if graph.stated_figures:
        return Measured(checked, graph.stated_figures())
    figures = Meter(graph, checked.use_def, checked.facts, target).measure()
    if None not in (figures.summary.peak_bytes, figures.summary.macs) or not checked.is_valid:
        return Measured(checked, figures)
    revision = infer_shapes(graph, target)
    use_def = UseDef(revision.graph)
    inferred = checked._replace(graph=revision.graph, use_def=use_def, facts=Facts(use_def, target), revision=revision)
    return Measured(inferred, Meter(inferred.graph, use_def, inferred.facts, target).measure())


def with_graph_findings(graphs: Sequence[Checked], measured: Sequence[Measured]) -> list[Checked]:
    """Adds what the checks on a whole graph find. Each module is judged by itself, and a program as a whole."""
    if measured[-1].figures.summary.planned_buffers is not None:
        *partitions, program = (each.figures for each in measured)
        whole = Measured(graphs[-1], combined([*map(_without_live_bytes, partitions), program]))
        return [*graphs[:-1], _judged(graphs[-1], whole)]
    return list(map(_judged, graphs, measured))


def _without_live_bytes(partition: Figures) -> Figures:
    """Keeps a partition's layers from being blamed for a program's memory, which is planned for the CPU's alone."""
    layers = tuple(layer._replace(live_bytes=0) for layer in partition.summary.layers)
    return partition._replace(summary=partition.summary._replace(layers=layers))


def _judged(checked: Checked, measured: Measured) -> Checked:
    findings, undecided = decide(measured, checked.target.graph_checks)
    if measured.checked is not checked and (revision := measured.checked.revision):
        findings = [Finding(each.violation, revision.original_of(each.subject)) for each in findings]
    return checked._replace(findings=checked.findings + findings, undecided=checked.undecided + Counter(undecided))


def decide(measured: Measured, checks: Sequence[Check]) -> tuple[list[Finding], list[str]]:
    """Returns the findings of some checks on a whole graph, and the ids of those that are undecided."""
    target, names = measured.checked.target, _names(measured) if checks else {}
    findings: list[Finding] = []
    undecided: list[str] = []
    for check in checks:
        if not any(finding.violation.rule.id in check.after for finding in findings):
            subject, op, share = _place(measured, check)
            limit, outcome = target.budgets.get(check.rule.definition.get("budget", "")), Outcome()
            outcome.run_checks([check], Scope({**names, "op": op, "share": share, "limit": limit}), target)
            findings += [Finding(_with_figure(each, measured.figures.summary), subject) for each in outcome.violations]
            undecided += outcome.undecided
    return findings, undecided


def budgeted_figure(rule: Rule, summary: Summary) -> int | None:
    """Returns the figure that a budget limits, if the check says which that is and it is known."""
    memory = summary.peak_bytes if summary.planned_bytes is None else summary.planned_bytes
    totals = {"weight_bytes": summary.weight_bytes, "macs": summary.macs, "live_bytes": memory}
    return totals.get(rule.definition.get("at", "")) if "budget" in rule.definition else None


def _with_figure(found: Violation, summary: Summary) -> Violation:
    """Sets a budget violation's `figure` to what the graph uses, or to its message if the check has no `at`."""
    budget, figure = found.rule.definition.get("budget"), budgeted_figure(found.rule, summary)
    return found._replace(figure=budget and f"{budget}={found.message if figure is None else figure}")


def _names(measured: Measured) -> dict[str, object]:
    """Returns what a check on a whole graph sees of it."""
    facts, figures, summary = measured.checked.facts, measured.figures, measured.figures.summary

    def tensors(values: Iterable[Value]) -> tuple[Operand | None, ...]:
        return tuple(facts.operand(value, value.name) for value in values)

    return {
        **measured.checked.target.names,
        **{name: getattr(summary, name) for name in ("weight_bytes", "macs", "peak_bytes", "planned_bytes")},
        **{name: tensors(getattr(figures, name)) for name in ("inputs", "outputs", "weights", "live")},
        "operators": tuple(chain.from_iterable([name] * count for name, count in summary.operators)),
        "is_program": summary.planned_buffers is not None,
    }


def _place(measured: Measured, check: Check) -> tuple[Subject, str, int | None]:
    """Returns the layer that has the most of a check's figure `at`, with its operator's name and that amount."""
    figures, figure = measured.figures, check.rule.definition.get("at", "")
    subject = measured.checked.graph.entry() or measured.checked.graph.declarations
    ranked = figures.summary.ranking(figure, 1) if figure else ()
    if not ranked:
        return subject, "", None
    layer = figures.summary.layers[ranked[0]]
    return figures.operators[ranked[0]] if figures.operators else subject, layer.op, getattr(layer, figure)

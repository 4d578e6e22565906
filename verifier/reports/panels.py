"""The page's panels of figures: a file's memory, weights and MACs, and its comparisons, each with its chart."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence

from ..results import FileReport
from ..results.comparisons import Comparison
from ..results.summaries import Summary
from ..words import byte_size
from . import comparisons, figures
from .charts import Chart, linear_axis, log_axis
from .figures import SummaryRow
from .markup import Markup, element, joined, prose
from .places import position

CHARTED = {
    "memory": ("live_bytes", "Live memory along the graph"),
    "weights": ("weight_bytes", "Weights by layer"),
    "MACs": ("macs", "MACs by layer"),
}
"""For each label of a summary's rows that has a panel, the figure of a layer and the chart's title."""
# A budget that is more than so many times the peak would flatten the curve, and is given in words alone.
_MAX_HEADROOM = 4
_MAX_OUTPUTS = 20
_MAX_LABEL = 24


def definitions(pairs: Iterable[tuple[str, str]]) -> Markup | None:
    items = [
        element("div.help" if term == "help" else "div", element("dt", term), element("dd", prose(words)))
        for term, words in pairs
    ]
    return element("dl", *items) if items else None


def size_panel(report: FileReport, summary: Summary, rows: Sequence[SummaryRow], with_tooltips: bool) -> Markup:
    """Returns the panel for one of the labels in CHARTED, given the row of the total and those of its layers."""
    (label, total, detail), *largest = rows
    budget = dict(summary.budgets).get(label.lower())
    spell = figures.with_commas if label == "MACs" else figures.in_bytes
    each = " for each graph" * (len(report.members) > 1 and summary.planned_buffers is None)
    details = [detail, "" if budget is None else f"the budget is {spell(budget)}{each}"]
    head = element("p.total", element("strong", total), " ", "; ".join(filter(None, details)))
    chart = _size_chart(report, summary, label, budget)
    layers = definitions((row.value, row.detail) for row in largest)
    title, drawing = label[0].upper() + label[1:], chart and chart.draw(with_tooltips)
    # What a program plans is not the peak of its partitions, so their chart has a heading of its own.
    if chart and label == "memory" and summary.planned_buffers is not None:
        drawing = joined(element("h4", chart.title), drawing)
    elif chart:
        title = chart.title
    return element(f"div.panel.{label}", element("h4", title), head, drawing, layers)


def _size_chart(report: FileReport, summary: Summary, label: str, budget: int | None) -> Chart | None:
    figure, title = CHARTED[label]
    layers = summary.layers if label == "weights" else figures.graph_layers(report)
    amounts: list[int | None] = [getattr(layer, figure) for layer in layers]
    if len(layers) < 2 or not (greatest := max(filter(None, amounts), default=0)):
        return None
    spell = figures.with_commas if label == "MACs" else figures.in_bytes
    top = amounts.index(greatest)
    mark = "peak" if label == "memory" and greatest == summary.peak_bytes else "most"
    # The other budgets limit a sum, and that of a program limits what it plans.
    is_program = summary.planned_buffers is not None
    limit = budget if label == "memory" and not is_program and (budget or 0) <= greatest * _MAX_HEADROOM else None
    scale = (_rounded_count, 10) if label == "MACs" else (byte_size, 2)
    return Chart(
        title.replace("the graph", "the partitions") if is_program else title,
        amounts,
        linear_axis(max(greatest, limit or 0), *scale),
        ("layer 1", f"{'grey is unknown; ' * (None in amounts)}layer {len(layers):,}"),
        lambda index: f"{spell(amounts[index])} at layer {index + 1:,}, {figures.layer_name(layers[index])[:200]}",
        (top, f"{mark} at {layers[top].op[:_MAX_LABEL]}"),
        None if limit is None else (limit, f"budget {spell(limit)}"),
    )


def _rounded_count(count: int) -> str:
    power = min((len(str(count)) - 1) // 3, 4)
    return f"{count / 1000**power:g}{' kMGT'[power]}".strip()


def comparison_panel(comparison: Comparison, with_tooltips: bool) -> Markup:
    function = f", function {comparison.function}" * (comparison.function != "main")
    title = comparisons.subject(comparison) + function + comparisons.on_samples(comparison)
    worst_first = sorted(comparison.outputs, key=lambda output: (output.is_within_tolerance, -output.share))
    outputs = []
    for output in worst_first[:_MAX_OUTPUTS]:
        verdict, *clauses = comparisons.output_figures(comparison, output)
        said = element("strong", output.output), f" {verdict}", element("small", prose("; ".join(clauses)))
        outputs.append(element(f"p.output.{'pass' if output.is_within_tolerance else 'error'}", *said))
    if rest := len(worst_first) - len(outputs):
        outputs.append(element("p.aside", f"and {rest} more; the text and JSON reports list them"))
    chart = _error_chart(comparison)
    curve = chart and joined(element("h4", chart.title), chart.draw(with_tooltips))
    jumps = [("the jump", f"{x.error:.2g} at {figures.layer_name(x)}") for x in comparison.layers if x.is_jump]
    remarks = definitions([*jumps, *comparisons.changes(comparison), *comparisons.effects(comparison)])
    return element("div.panel", element("h4", title[0].upper() + title[1:]), *outputs, curve, remarks)


def _error_chart(comparison: Comparison) -> Chart | None:
    layers = comparison.layers
    errors = [layer.error if math.isfinite(layer.error) else None for layer in layers]
    if len(layers) < 2 or not any(errors):
        return None
    return Chart(
        "Relative error by layer",
        errors,
        log_axis([*filter(None, errors)]),
        (position(layers[0].location)[-20:], position(layers[-1].location)[-20:]),
        lambda index: f"{layers[index].error:.2g} at {figures.layer_name(layers[index])[:200]}",
        next(((index, f"jump at {x.op[:_MAX_LABEL]}") for index, x in enumerate(layers) if x.is_jump), None),
    )

"""Completes the summaries of a file's graphs with their interfaces and with the places of their largest layers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import zip_longest

from ..graph.figures import combined, interface_tensor
from ..graph.model import Figures, Operator, Value
from ..results import FileReport
from ..results.summaries import InterfaceTensor
from ..rulebook.binding import BoundOperator
from .findings import Checked
from .locator import Locator

_LOCATED_LAYERS = 10
_MAX_OPERATORS_CROSSED = 16


def with_summaries(report: FileReport, measured: Sequence[tuple[Checked, Figures]]) -> FileReport:
    """Adds the summary of each member to a report, and that of the whole file."""
    parts = [(checked.graph.member, _completed(checked, figures)) for checked, figures in measured]
    own = (figures.summary for member, figures in parts if member is not None)
    members = tuple(member._replace(summary=summary) for member, summary in zip(report.members, own, strict=True))
    whole = combined([_prefixed(figures, member if len(parts) > 1 else None) for member, figures in parts])
    budgets = tuple(measured[-1][0].target.budgets.items())
    return report._replace(members=members, summary=whole.summary._replace(budgets=budgets))


def _prefixed(figures: Figures, member: str | None) -> Figures:
    """Names a member's inputs and outputs as --input-shape does."""
    if member is None:
        return figures
    sides = figures.summary.inputs, figures.summary.outputs
    inputs, outputs = (tuple(each._replace(name=f"{member}/{each.name}") for each in side) for side in sides)
    return figures._replace(summary=figures.summary._replace(inputs=inputs, outputs=outputs))


def _completed(checked: Checked, figures: Figures) -> Figures:
    if checked.graph.stated_figures:
        return figures
    summary, layers, locator = figures.summary, list(figures.summary.layers), Locator(checked)
    for index in {i for name in ("weight_bytes", "macs", "live_bytes") for i in summary.ranking(name, _LOCATED_LAYERS)}:
        layers[index] = layers[index]._replace(location=locator.locate_subject(figures.operators[index]))
    inputs, outputs = tuple(_interface(checked, is_input=True)), tuple(_interface(checked, is_input=False))
    return figures._replace(summary=summary._replace(inputs=inputs, outputs=outputs, layers=tuple(layers)))


def _interface(checked: Checked, is_input: bool) -> Iterator[InterfaceTensor]:
    """Yields the inputs or the outputs of each entry function. Those of any but the first have its name before them."""
    for number, function in enumerate(checked.graph.public_functions()):
        inputs = function.inputs, function.input_names, function.input_quantizations
        outputs = function.outputs, function.output_names, function.output_quantizations
        for value, name, kept in zip_longest(*(inputs if is_input else outputs)):
            name = (f"{function.name}/" if number else "") + (name or value.name)
            tensor = interface_tensor(name, value.type, (value.type and value.type.quantization) or kept)
            if tensor.zero_point is None and tensor.type in ("i8", "i16"):
                tensor = tensor._replace(zero_point=_zero_point(checked, value, is_input))
            yield tensor


def _zero_point(checked: Checked, value: Value, is_input: bool) -> int | None:
    """Returns the zero point with which the graph reads an input or makes an output, across operators that keep it."""
    element = value.type and value.type.element
    for _ in range(_MAX_OPERATORS_CROSSED):
        near = checked.use_def.users(value)[:1] if is_input else [checked.use_def.producers.get(value)]
        operator = near[0] if near else None
        if not isinstance(operator, Operator) or not (rule := checked.target.description(operator.name)):
            return None
        bound = BoundOperator(rule, operator, checked.target, partial(checked.facts.ask, operator))
        name = next((name for name, each in {**bound.inputs, **bound.outputs}.items() if each is value), "")
        if (given := bound.scope.get(f"{name}_zp")) is not None:
            zero_point = getattr(given, "value", given)
            if not isinstance(zero_point, int):
                return None
            return (
                zero_point % (256 if element == "i8" else 65536) if bound.scope.get(f"{name}_unsigned") else zero_point
            )
        beyond = operator.results if is_input else operator.operands
        if rule.traits.isdisjoint(("moves-data", "picks-extreme")) or not beyond:
            return None
        value = beyond[0]
    return None

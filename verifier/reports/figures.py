"""Puts a file's summary into rows of plain text, which each format lays out in its own way."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from operator import attrgetter
from typing import NamedTuple

from ..results import FileReport
from ..results.comparisons import LayerError
from ..results.summaries import InterfaceTensor, LayerFigures, Summary
from ..words import byte_size, first_few, short_path
from . import places
from .style import Style

_MAX_LAYERS = 3
_MAX_LISTED = 6
_MAX_KINDS = 8


class SummaryRow(NamedTuple):
    label: str
    """Empty for a row that goes on from the one before."""
    value: str
    detail: str = ""


def rows(report: FileReport, style: Style) -> Iterator[SummaryRow]:
    if (summary := report.summary) is None:
        return
    yield from _first_rows("inputs", list(map(_tensor, summary.inputs)), style)
    yield from _first_rows("outputs", list(map(_tensor, summary.outputs)), style)
    yield from _first_rows("operators", list(_kinds(summary)), style, _MAX_KINDS)
    is_program = summary.planned_buffers is not None
    members = [(member.name, member.summary) for member in report.members if member.summary]
    yield SummaryRow("weights", in_bytes(summary.weight_bytes))
    yield from _largest(summary, "weight_bytes", in_bytes, summary.weight_bytes)
    yield SummaryRow("MACs", with_commas(summary.macs))
    yield from _largest(summary, "macs", with_commas, summary.macs)
    if is_program:
        buffers = [in_bytes(size) for size in summary.planned_buffers or ()]
        planned = f"planned, in buffers of {first_few(buffers, len(buffers))}" if len(buffers) > 1 else "planned"
        yield SummaryRow("memory", in_bytes(summary.planned_bytes), planned)
        on_cpu = summary.layers[len(graph_layers(report)) :]
        yield from _first_rows("on the CPU", [(in_bytes(each.live_bytes), layer_name(each)) for each in on_cpu], style)
    else:
        yield SummaryRow(
            "memory", in_bytes(summary.peak_bytes), "at the peak; an estimate" if summary.peak_bytes else ""
        )
        yield from _largest(summary, "live_bytes", in_bytes, None)
    if is_program or len(members) > 1:
        label = "partitions" if is_program else "graphs"
        yield from _first_rows(label, [("", f"{name}: {_in_brief(own)}") for name, own in members], style)
    if None in (summary.weight_bytes, summary.macs, summary.peak_bytes) and not is_program:
        has_open_input = any(each.shape is None or None in each.shape for each in summary.inputs)
        is_partly_compiled = any(own.is_compiled for _, own in members)
        cause = "a part that is not TOSA" if is_partly_compiled else "a loop, a dynamic size or a fault"
        cause = "a dynamic size; --input-shape sets one" if has_open_input else cause
        yield SummaryRow("note", "", f"what is unknown depends on {cause}")


def graph_layers(report: FileReport) -> list[LayerFigures]:
    """Returns the layers of a file's graphs, without the operators that a program leaves on the CPU."""
    is_program = report.summary and report.summary.planned_buffers is not None
    summaries = [member.summary for member in report.members] if is_program else [report.summary]
    return [layer for summary in summaries if summary for layer in summary.layers]


def _first_rows(
    label: str, pairs: list[tuple[str, str]], style: Style, most: int = _MAX_LISTED
) -> Iterator[SummaryRow]:
    shown = pairs if style.show_all or len(pairs) <= most + 1 else pairs[:most]
    yield from (SummaryRow("" if number else label, *pair) for number, pair in enumerate(shown))
    if len(shown) < len(pairs):
        yield SummaryRow("", "", f"and {len(pairs) - len(shown)} more; --show-all lists them")


def _tensor(tensor: InterfaceTensor) -> tuple[str, str]:
    sizes = ["*"] if tensor.shape is None else ["?" if size is None else str(size) for size in tensor.shape]
    parts = [tensor.name]
    for name, number in (("scale", tensor.scale), ("zero point", tensor.zero_point)):
        if number is not None:
            parts.append(f"a {name} for each channel" if isinstance(number, tuple) else f"{name} {number:.9g}")
    return "x".join([*sizes, tensor.type]) if tensor.type else "no tensor", ", ".join(parts)


def _kinds(summary: Summary) -> Iterator[tuple[str, str]]:
    """Yields each element type with its operators."""
    by_type: dict[str, list[tuple[str, int]]] = {}
    for name, element, count in summary.operator_types:
        by_type.setdefault(element, []).append((name, count))
    for element, kinds in sorted(by_type.items(), key=lambda item: -sum(count for _, count in item[1])):
        named = [f"{count} {name}" for name, count in kinds]
        yield f"{sum(count for _, count in kinds)} {element}".strip(), ", ".join(named)


def _largest(summary: Summary, figure: str, spell: Callable[[int], str], total: int | None) -> Iterator[SummaryRow]:
    located = summary._replace(layers=tuple(filter(attrgetter("location"), summary.layers)))
    for layer in (located.layers[index] for index in located.ranking(figure, _MAX_LAYERS)):
        amount = getattr(layer, figure)
        yield SummaryRow("", spell(amount), (f"{amount / total:.0%} in " if total else "at ") + layer_name(layer))


def layer_name(layer: LayerFigures | LayerError) -> str:
    if (location := layer.location) is None:
        return layer.op
    origin = [short_path(text) for _, text in places.whereabouts(location)]
    return ", ".join([layer.op, places.without_file(location), *origin])


def _in_brief(summary: Summary) -> str:
    weights = f"weights {in_bytes(summary.weight_bytes)}"
    if summary.is_compiled:
        return f"scratch {in_bytes(summary.peak_bytes)}, {weights}"
    return f"estimated peak {in_bytes(summary.peak_bytes)}, {weights}, MACs {with_commas(summary.macs)}"


def in_bytes(amount: int | None) -> str:
    return "unknown" if amount is None else byte_size(amount)


def with_commas(amount: int | None) -> str:
    return "unknown" if amount is None else f"{amount:,}"

"""Sizes tensors and adds up graphs, for the summary of a file."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain

from ..results.summaries import InterfaceTensor, Summary
from .model import Figures
from .types import Quantization, Type

UNKNOWN_FIGURES = Figures(Summary(None, None, None, is_compiled=True))
"""The figures of a partition that cannot be looked into."""


def interface_tensor(name: str, type: Type | None, quantization: Quantization | None = None) -> InterfaceTensor:
    element, shape = (type.element, type.shape) if type else (None, None)
    if quantization is None:
        return InterfaceTensor(name, element, shape)
    scales, zeros = quantization.scales, quantization.zero_points
    scale, zero = scales[0] if len(scales) == 1 else scales or None, zeros[0] if len(zeros) == 1 else zeros or None
    return InterfaceTensor(name, quantization.storage, shape, scale, zero)


def combined(parts: Sequence[Figures]) -> Figures:
    """Returns the figures of several graphs together: their sums, and their greatest peak."""
    if len(parts) == 1:
        return parts[0]
    summaries, kinds = [part.summary for part in parts], Counter[tuple[str, str]]()
    for name, element, count in chain(*(each.operator_types for each in summaries)):
        kinds[name, element] += count

    def total(figure: str, combine: Callable[[list[int]], int] = sum) -> int | None:
        amounts = [getattr(each, figure) for each in summaries]
        return None if None in amounts else combine(amounts)

    # A program comes after its partitions, and has the interface of the whole.
    outermost = parts[-1:] if summaries[-1].planned_buffers is not None else parts
    summary = Summary(
        *(total("weight_bytes"), total("macs"), total("peak_bytes", max), summaries[-1].planned_buffers),
        operator_types=tuple((*kind, count) for kind, count in kinds.most_common()),
        inputs=tuple(chain(*(part.summary.inputs for part in outermost))),
        outputs=tuple(chain(*(part.summary.outputs for part in outermost))),
        layers=tuple(chain(*(each.layers for each in summaries))),
    )
    return parts[-1]._replace(summary=summary, weights=[*chain(*(part.weights for part in parts))])

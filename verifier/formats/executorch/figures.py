"""What a program says of its own size."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from ...graph.figures import interface_tensor
from ...graph.model import Figures, Value
from ...graph.types import stored_bytes
from ...results import Location
from ...results.summaries import LayerFigures, Summary
from .cpu import Work
from .program import Method

# The CPU's kernels with these in their names have MACs, which no rule counts.
_PRODUCTS = frozenset(
    ("convolution", "conv1d", "conv2d", "conv3d", "linear", "matmul", "mm", "bmm", "addmm", "attention", "sdpa")
)


def of_program(methods: Sequence[Method], work: Sequence[Work], has_other_backends: bool) -> Figures:
    """Returns the figures of all but the partitions. Its layers are the CPU's operators, the largest first."""
    constants = {data: method.types[index] for method in methods for index, data in method.constants.items()}
    weights = [Value(f"constant {index}", type) for index, type in constants.items()]
    sizes = [stored_bytes(type) for type in constants.values()]
    inputs, outputs = [], []
    for method in methods:
        prefix = f"{method.name}/" * (len(methods) > 1)
        inputs += [Value(f"{prefix}input[{n}]", method.types[index]) for n, index in enumerate(method.inputs)]
        outputs += [Value(f"{prefix}output[{n}]", method.types[index]) for n, index in enumerate(method.outputs)]
    kinds = Counter((call.operator, call.result.element if call.result else "") for call in work)
    has_products = any(not _PRODUCTS.isdisjoint(call.operator.split("_")) for call in work)
    summary = Summary(
        weight_bytes=None if has_other_backends or None in sizes else sum(filter(None, sizes)),
        macs=None if has_other_backends or has_products else 0,
        peak_bytes=0,
        planned_buffers=tuple(size for method in methods for size in method.planned_buffers),
        operator_types=tuple((*kind, count) for kind, count in kinds.most_common()),
        inputs=tuple(interface_tensor(value.name, value.type) for value in inputs),
        outputs=tuple(interface_tensor(value.name, value.type) for value in outputs),
        layers=tuple(map(_layer, sorted(work, key=lambda call: call.bytes, reverse=True))),
    )
    return Figures(summary, inputs=inputs, outputs=outputs, weights=weights)


def _layer(call: Work) -> LayerFigures:
    location = Location(graph_path=call.method, subject=f"{call.operator} -> {call.result or '()'}")
    return LayerFigures(call.operator, call.weight_bytes, None, call.bytes, location)

"""Expands TFLite's compressed form of a sparse tensor.

The tensor is a tree with one level for each dimension, in `traversal_order`, and one more for each dimension that
`block_map` cuts into blocks. At a DENSE level every node has all its children. At a SPARSE_CSR level, node n has those
listed in `indices[segments[n]:segments[n + 1]]`. The stored numbers belong to the leaves, from left to right.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from . import elements
from .constants import Constant, Listed
from .dtypes import Number
from .types import Type

_MAX_ELEMENTS = 1 << 24
_CHUNK = 1 << 16
_LEVEL = re.compile(r"<\s*format\s*=\s*(\w+)([^<>]*)>")


def expanded(stored: Constant, parameters: str, type: Type) -> Constant | None:
    """Returns the dense constant; None where the text of `#tfl.sparsity_parameter` does not describe it."""
    if not stored.is_readable or not 0 < (type.size or 0) <= _MAX_ELEMENTS:
        return None
    shape, size = type.static_shape, type.size or 0
    try:
        places = _flat_indices(parameters, shape)
        numbers = dict(zip(places, elements.in_order(stored), strict=True))
    except (ValueError, IndexError):
        return None

    def chunks() -> Iterator[list[Number]]:
        for start in range(0, size, _CHUNK):
            yield [numbers.get(flat, 0) for flat in range(start, min(start + _CHUNK, size))]

    return Listed(Type(stored.type.element, shape), shape, chunks)


def _field(name: str, text: str) -> list[int]:
    found = re.search(rf"\b{name}\s*=\s*(\[[^\]]*\]|\d+)", text)
    return [int(number) for number in re.findall(r"-?\d+", found[1])] if found else []


def _flat_indices(parameters: str, shape: Sequence[int]) -> list[int]:
    """Returns where each leaf lies in the dense tensor. Raises ValueError or IndexError for a malformed tree."""
    order, blocked, rank = _field("traversal_order", parameters), _field("block_map", parameters), len(shape)
    levels = _LEVEL.findall(parameters)
    if sorted(order[:rank]) + order[rank:] != list(range(rank + len(blocked))) or blocked != sorted(set(blocked)):
        raise ValueError
    blocks = {d: _field("dense_size", fields)[0] for d, (_, fields) in zip(blocked, levels[rank:], strict=True)}
    if any(d < 0 or block < 1 or shape[d] % block for d, block in blocks.items()):
        raise ValueError
    strides = [math.prod(shape[d + 1 :]) for d in range(rank)]
    # For each level: how many children a node can have, and how far apart they lie.
    steps = [(shape[d] // blocks.get(d, 1), strides[d] * blocks.get(d, 1)) for d in order[:rank]]
    steps += [(block, strides[d]) for d, block in blocks.items()]
    nodes = [0]
    for (format, fields), (count, stride) in zip(levels, steps, strict=True):
        children = _children(format, fields, len(nodes), count)
        nodes = [start + index * stride for start, own in zip(nodes, children, strict=True) for index in own]
    return nodes


def _children(format: str, fields: str, nodes: int, count: int) -> list[Sequence[int]]:
    if format == "DENSE" and _field("dense_size", fields) == [count]:
        return [range(count)] * nodes
    segments, indices = _field("segments", fields), _field("indices", fields)
    is_whole = segments == sorted(segments) and (segments[0], segments[-1]) == (0, len(indices))
    rows: list[Sequence[int]] = [indices[start:stop] for start, stop in pairwise(segments)]
    are_inside = all(0 <= index < count for index in indices)
    if format != "SPARSE_CSR" or not is_whole or not are_inside or any(len(set(row)) < len(row) for row in rows):
        raise ValueError
    return rows

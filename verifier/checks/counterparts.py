"""Pairs each tensor of one run with its counterpart in another, and measures how far the two are apart."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from ..graph.model import Source, Value
from ..interpreter import Array
from ..interpreter.tracing import Trace, TracedTensor

_Pairs = dict[TracedTensor, TracedTensor]
# A tensor's counterpart is sought among this many of its size on either side of its own place, to keep time linear.
_WINDOW = 400
# Two tensors that are this close are counterparts by their values alone. Small ones may be close by chance.
_NEAR = 0.3
_NEAR_IF_SMALL = 1e-3
_SMALL = 16
# The error that one operator's rounding may add: a share of what a whole model's may, or about a step of 8 bits.
_SHARE_OF_ROUNDING = 0.1
_ROUNDING_OF_8_BITS = 0.02


class Counterpart(NamedTuple):
    """How a tensor compares with the one that stands for it in the other run."""

    error: float
    """The distance between the two, over the size of the larger."""
    noise: float
    """The greatest error that rounding alone explains there."""
    is_same_operator: bool = True

    @property
    def agrees(self) -> bool:
        return self.error <= self.noise


Counterparts = dict[TracedTensor, Counterpart]


def find_counterparts(
    ours: Trace, theirs: Trace, sources: Sequence[Source], outputs: Iterable[tuple[Value, Value]]
) -> Counterparts:
    """Measures each of our tensors against its counterpart, and leaves out those that have none.

    Names decide where all are the same in both graphs, and for a tensor that is made in the same way from operands of
    the same names. So do the pairs of `outputs`. Any other tensor is paired by its value, or by its operands.
    """
    if list(map(_name, ours.tensors)) == list(map(_name, theirs.tensors)):
        pairs = dict(zip(ours.tensors, theirs.tensors, strict=True))
    else:
        twins = {_definition(each): each for each in theirs.tensors}
        pairs = {each: twins[_definition(each)] for each in ours.tensors if _definition(each) in twins}
        _pair_by_value(pairs, ours, theirs, sources)
        _pair_by_operands(pairs, ours, theirs)
    pairs |= {ours.by_value[a]: theirs.by_value[b] for a, b in outputs}
    return {a: _measure(a, b) for a, b in pairs.items()}


def _name(tensor: TracedTensor) -> Hashable:
    return tensor.value.name, tensor.visit, tensor.size


def _definition(tensor: TracedTensor) -> Hashable:
    return _name(tensor), tensor.op, *(each.value.name for each in tensor.operands)


def _pair_by_value(pairs: _Pairs, ours: Trace, theirs: Trace, sources: Sequence[Source]) -> None:
    """Pairs each tensor with the nearest of its size that is close, or that is from the same place in the model."""
    their_groups, taken = _by_size(theirs.tensors), set(pairs.values())
    their_place = cache(partial(_place, source=sources[1]))
    for size, group in _by_size(ours.tensors).items():
        candidates = [tensor for tensor in their_groups[size] for _ in tensor.sketches]
        sketches = np.array([sketch for tensor in their_groups[size] for sketch in tensor.sketches])
        for number, tensor in enumerate(group if candidates else ()):
            if tensor in pairs:
                continue
            start = max(number * len(candidates) // len(group) - _WINDOW, 0)
            errors, place = _errors(tensor, sketches[start : start + 2 * _WINDOW]), _place(tensor, sources[0])
            fitting = np.flatnonzero(errors <= (_NEAR if size >= _SMALL else _NEAR_IF_SMALL)).tolist()
            fitting = fitting or [i for i in range(len(errors)) if their_place(candidates[start + i]) == place]
            # Of equal tensors, the first that is free and is made by the same operator is the likeliest.
            ranks = [(errors[i], (each := candidates[start + i]).op != tensor.op, each in taken, i) for i in fitting]
            if ranks:
                pairs[tensor] = candidates[start + min(ranks)[-1]]
                taken.add(pairs[tensor])


def _pair_by_operands(pairs: _Pairs, ours: Trace, theirs: Trace) -> None:
    """Gives a tensor that has no convincing counterpart one that is left over, and is made from the same operands."""
    taken = set(pairs.values())
    free: dict[Hashable, TracedTensor] = {
        (each.size, *map(_numbers, _main_operands(each))): each
        for each in theirs.tensors
        if each.operands and each not in taken
    }
    for tensor in ours.tensors:
        operands, found = [_numbers(pairs.get(each)) for each in _main_operands(tensor)], pairs.get(tensor)
        # A wrong result may equal some other tensor, such as its own operand.
        is_doubtful = found is None or _numbers(found) in operands or found.op != tensor.op
        if is_doubtful and (twin := free.pop((tensor.size, *operands), None)):
            pairs[tensor] = twin


def _numbers(tensor: TracedTensor | None) -> Hashable:
    """Returns what equal tensors have in common, since any one of them may have been chosen as a counterpart."""
    return tensor and tensor.sketches[0].tobytes()


def _main_operands(tensor: TracedTensor) -> Sequence[TracedTensor]:
    return [each for each in tensor.operands if not each.is_constant] or tensor.operands


def _place(tensor: TracedTensor, source: Source) -> Hashable:
    """Returns a tensor's operator, with its source line and layer, or else its name. Folders differ between exports."""
    origin = source.origin(tensor.operator or tensor.value)
    return tensor.op, (os.path.basename(origin.source or ""), origin.layer) if any(origin) else tensor.value.name


def _by_size(tensors: Iterable[TracedTensor]) -> defaultdict[int, list[TracedTensor]]:
    groups = defaultdict(list)
    for tensor in tensors:
        groups[tensor.size].append(tensor)
    return groups


def _errors(tensor: TracedTensor, sketches: Array) -> Array:
    """Returns the error of a tensor against each of several sketches."""
    own = np.array(tensor.sketches)[:, None]
    sizes = np.maximum(np.linalg.norm(own, axis=-1), np.linalg.norm(sketches, axis=-1))
    return np.asarray((np.linalg.norm(own - sketches, axis=-1) / np.where(sizes, sizes, 1)).min(0))


def _measure(ours: TracedTensor, theirs: TracedTensor) -> Counterpart:
    is_8_bit = any(each.dtype in (np.int8, np.uint8) for each in (ours, theirs))
    noise = max(max(ours.rounding, theirs.rounding) * _SHARE_OF_ROUNDING, is_8_bit * _ROUNDING_OF_8_BITS)
    return Counterpart(float(_errors(ours, np.array(theirs.sketches)).min()), noise, ours.op == theirs.op)

"""The index arithmetic of RESIZE along one side, where output `i` lies at input `(i * d + offset) / n`."""

from __future__ import annotations

import math

from .basic import _range
from .registry import Items, function


@function
def nearest_inputs(outputs: int, n: int, d: int, offset: int) -> Items:
    """For each output of a nearest RESIZE by `n / d` along one side, the input that it takes, edges aside."""
    return tuple((2 * (i * d + offset) + n) // (2 * n) for i in _range(outputs))


@function
def nearest_period(n: int, d: int, offset: int) -> Items:
    """The repeating pattern of a nearest RESIZE. If `n / d` is `p / q`, each block of `q` inputs gives `p` outputs.

    It is a list of three: the first input of the block that gives output 0, how many of that block's outputs come
    before output 0, and the index within a block of the input that each of the `p` outputs takes.
    """
    common = math.gcd(n, d)
    p, q = n // common, d // common
    # Output i takes input (i * q + lead) // p. Of `lead`, each whole q moves the pattern on by one output.
    lead = (2 * offset + n) // (2 * common)
    outputs_ahead, phase = divmod(lead, q)
    block, skipped = divmod(outputs_ahead, p)
    return block * q, skipped, tuple((i * q + phase) // p for i in _range(p))


@function
def bilinear_strips(inputs: int, outputs: int, n: int, d: int, offset: int, most: int) -> Items:
    """A bilinear RESIZE as up to `most` smaller ones: the first input, number of inputs, offset and border of each."""
    strips, length = [], -(-outputs // most)
    for top in _range(outputs)[::length]:
        start, end = top * d + offset, (min(top + length, outputs) - 1) * d + offset
        first, last = (min(max(index, 0), inputs - 1) for index in (start // n, -(-end // n)))
        strips.append((first, last - first + 1, start - first * n, end - last * n))
    return tuple(strips)

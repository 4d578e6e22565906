"""Functions of value ranges, each a list of its least and its greatest number."""

from __future__ import annotations

import math

from ....graph.dtypes import Number
from .registry import Items, function, function_of_unknowns

Range = tuple[Number, Number]


@function
def hull(ranges: Items) -> Range:
    """The least range that holds all of a list of ranges."""
    return min(low for low, _ in ranges), max(high for _, high in ranges)


@function
def at_least(low: Number) -> Range:
    """The range from a number upwards."""
    return low, math.inf


@function_of_unknowns
def nonnegative_if(is_certain: bool | None) -> Range:
    """The range from 0 upwards if a condition is known to hold, and otherwise that of every number."""
    return 0 if is_certain else -math.inf, math.inf


@function
def product_range(first: Range, second: Range) -> Range:
    """The range of the products of numbers from two ranges."""
    corners = [a * b if a and b else 0 for a in first for b in second]
    return min(corners), max(corners)


@function
def quotient_range(dividends: Range, divisors: Range) -> Range:
    """The range of the quotients of integers from two ranges, rounded towards zero."""
    low, high = divisors
    candidates = [divisor for divisor in (low, high, -1, 1) if divisor and low <= divisor <= high]
    corners = [abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1) for a in dividends for b in candidates]
    return min(corners), max(corners)

"""Functions that put figures into words, for messages."""

from __future__ import annotations

import heapq

from ....graph.types import stored_bytes
from ....words import byte_size, first_few
from ..operands import Operand
from .registry import Items, function

_MAX_NAMED = 3
_MAX_NAME_LENGTH = 60


@function
def with_commas(number: int) -> str:
    """A whole number with its thousands apart, as in `2,656,768`."""
    return f"{number:,}"


@function
def in_bytes(count: int) -> str:
    """A number of bytes, as in `55,296 bytes (54 KiB)`."""
    return byte_size(count) if count < 1024 else f"{count:,} bytes ({byte_size(count)})"


@function
def largest(tensors: Items) -> str:
    """The three largest tensors of a list, each with its name, its type and its bytes in a .tosa."""
    chosen = heapq.nlargest(_MAX_NAMED, tensors, key=_size)
    named = [f"{each.name[:_MAX_NAME_LENGTH] or 'a new tensor'} ({each}, {byte_size(_size(each))})" for each in chosen]
    return first_few(named, len(tensors))


def _size(tensor: Operand) -> int:
    return stored_bytes(tensor.type) or 0

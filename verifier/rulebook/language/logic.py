"""Three-valued logic and arithmetic. None is a number that is not known, or a truth that is undecided."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

Truth = bool | None

MAX_INTEGER_BITS = 8192
MAX_SEQUENCE_LENGTH = 1 << 16
_INTEGER = frozenset([int])


def every(truths: Iterable[Any]) -> Truth:
    result: Truth = True
    for truth in truths:
        if truth is None:
            result = None
        elif not truth:
            return False
    return result


def some(truths: Iterable[Any]) -> Truth:
    return negate(every(map(negate, truths)))


def negate(truth: Any) -> Truth:
    return None if truth is None else not truth


def equal(left: Any, right: Any) -> Truth:
    if left is None or right is None:
        return None
    if isinstance(left, tuple) and isinstance(right, tuple):
        if _INTEGER.issuperset(map(type, left + right)):
            return left == right
        return len(left) == len(right) and every(map(equal, left, right))
    return bool(left == right)


def contains(item: Any, items: Any) -> Truth:
    if item is None or items is None:
        return None
    if isinstance(items, tuple) and (isinstance(item, tuple) or None in items):
        return some(equal(item, other) for other in items)
    return item in items


def add(left: Any, right: Any) -> Any:
    result = left + right
    if isinstance(result, tuple | str) and len(result) > MAX_SEQUENCE_LENGTH:
        raise OverflowError
    return result


def multiply(left: Any, right: Any) -> Any:
    result = _number(left) * _number(right)
    if isinstance(result, int) and result.bit_length() > MAX_INTEGER_BITS:
        raise OverflowError
    return result


def modulo(left: Any, right: Any) -> Any:
    return _number(left) % right


def shift_left(value: int, places: int) -> Any:
    if places > MAX_INTEGER_BITS:
        raise OverflowError
    return multiply(value, 1 << places)


def _number(value: Any) -> int | float:
    if not isinstance(value, int | float):
        raise TypeError(f"expected a number, not a {type(value).__name__}")
    return value

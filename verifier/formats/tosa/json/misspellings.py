"""Tells a mistyped field of JSON from one that a newer schema added."""

from __future__ import annotations

# From this length on, a name stays recognisable with two slips in it.
_LONG_NAME = 8


def is_near_miss(written: str, known: str) -> bool:
    """Says whether, case and separators aside, only a letter or two is wrong, missing, added or swapped."""
    written, known = (name.lower().replace("_", "").replace("-", "").strip() for name in (written, known))
    return _is_within(written, known, 2 if len(known) >= _LONG_NAME else 1)


def _is_within(first: str, second: str, slips: int) -> bool:
    if slips == 0 or first == second or abs(len(first) - len(second)) > slips:
        return first == second
    if first[:1] == second[:1]:
        return _is_within(first[1:], second[1:], slips)
    rests = [(first[1:], second), (first, second[1:]), (first[1:], second[1:])]
    if first[:2] == second[1::-1]:
        rests.append((first[2:], second[2:]))
    return any(_is_within(*rest, slips - 1) for rest in rests)

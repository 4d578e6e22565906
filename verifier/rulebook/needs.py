"""What a row, an attribute value or a check needs of a target: profiles and extensions, together called features."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from functools import cache

from ..errors import UsageError
from ..words import nearest
from .language.names import Origin

Features = frozenset[str]
Need = tuple[Features, ...]
"""Alternative sets of features. A target meets the need if it has every feature of one set."""

NOTHING: Need = (frozenset(),)
IMPOSSIBLE: Need = ()
DIALECT = "DIALECT"
"""The relaxation that admits what MLIR's TOSA dialect allows and no version of the specification does."""
DEDUCED = "DEDUCED"
"""In a type row, stands for what each of the row's element types needs."""


def parse_need(text: str | None, known: Collection[str] | None, origin: Origin) -> Need:
    """Parses a need such as `A and B or C`. If `known` is given, any other feature is refused."""
    if text is None:
        return NOTHING
    need = tuple(frozenset(name.strip() for name in option.split(" and ")) for option in text.split(" or "))
    if known is not None and (unknown := frozenset().union(*need).difference(known)):
        raise UsageError(f"{origin}: unknown profile or extension `{min(unknown)}`{nearest(min(unknown), known)}")
    return need


def either(options: Iterable[Features]) -> Need:
    """Returns the need that any one of the options meets. An option that includes another is dropped."""
    distinct = list(dict.fromkeys(options))
    return tuple(option for option in distinct if not any(other < option for other in distinct))


@cache
def both(first: Need, second: Need) -> Need:
    return either(one | other for one in first for other in second)


def is_met(need: Need, features: Features) -> bool:
    return any(map(features.issuperset, need))


@cache
def lacking(need: Need, features: Features) -> Need:
    return either(option - features for option in need)


def spell(need: Need) -> str:
    return " or ".join(" and ".join(sorted(option)) for option in need)

"""Small phrases that messages in every package need."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

DETAILS_DIFFER = "the details differ from place to place; --show-all lists each"


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def nearest(name: str, known: Iterable[str], cutoff: float = 0.6) -> str:
    """Returns "; did you mean X?" for a mistyped name, or nothing where no known name is close."""
    import difflib

    by_lowercase = {candidate.lower(): candidate for candidate in known}
    matches = difflib.get_close_matches(name.lower(), by_lowercase, n=1, cutoff=cutoff)
    return f"; did you mean {by_lowercase[matches[0]]}?" if matches else ""


def first_few(items: Sequence[str], total: int, most: int = 3) -> str:
    """Returns "a, b and c", or "a, b, c and 4 more" where the total is more than can be listed."""
    shown = items[:most]
    return listed([*shown, f"{total - len(shown)} more"] if total > len(shown) else shown)


def short_path(source: str) -> str:
    """Returns a path inside an installed package from the package's name on, and any other as it is."""
    return re.sub(r"(?s)\A.*[/\\](?:site|dist)-packages[/\\]", "", source)


def listed(items: Sequence[str]) -> str:
    """Returns "a, b and c"."""
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def byte_size(count: int) -> str:
    """Returns "80 bytes", "15.6 KiB" or "2 MiB"."""
    power = min(max(count.bit_length() - 1, 0) // 10, 3)
    if not power:
        return plural(count, "byte")
    return f"{count / 1024**power:,.1f}".removesuffix(".0") + f" {' KMG'[power]}iB"


def added_bytes(weights: int, memory: int) -> list[str]:
    """Returns what a fix adds, as in "2 KiB of weights". Less than 1 KiB is not worth the words."""
    phrases = (weights, "{} of weights"), (memory, "about {} of memory while it runs")
    return [phrase.format(byte_size(count)) for count, phrase in phrases if count >= 1024]

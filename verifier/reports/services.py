"""Paths and fingerprints, by which GitHub and GitLab place a finding and recognise it in the next run."""

from __future__ import annotations

import hashlib
import json
import os
from collections import Counter
from collections.abc import Iterator, Sequence

from ..paths import relative_path
from ..results import Cause, FileReport, Location
from . import wording
from .style import Style


def repository_path(path: str) -> str:
    """Returns a path relative to the CI job's checkout if that holds the file, and else to the working folder."""
    root = os.environ.get("GITHUB_WORKSPACE") or os.environ.get("CI_PROJECT_DIR") or ""
    relative = relative_path(path, root)
    return relative_path(path, "") if relative.startswith("../") else relative


def fingerprinted(report: FileReport, style: Style) -> Iterator[tuple[Cause, str]]:
    """Yields each entry with a unique fingerprint, which does not change when values are renamed or lines move."""
    path, causes = repository_path(report.diagnosed_path), wording.entries(report, style)
    ranks = _ranks(report, causes)
    for number, cause in enumerate(causes):
        key = _key(cause, cause.lead.location)
        yield cause, hashlib.sha256(json.dumps([path, *key, ranks[number]]).encode()).hexdigest()[:32]


def _key(cause: Cause, place: Location) -> tuple[str, ...]:
    return cause.lead.rule, place.signature, *filter(None, [place.member])


def _ranks(report: FileReport, causes: Sequence[Cause]) -> dict[int, int]:
    """Numbers the causes that would otherwise share a fingerprint, in the graph's order.

    Every occurrence of a cause takes a number, so that grouping occurrences does not renumber the later causes.
    """
    order = {(each.location.member, each.location.graph_path): n for n, each in enumerate(report.diagnostics)}
    places = [(number, cause.lead.location) for number, cause in enumerate(causes)]
    places += [(number, place) for number, cause in enumerate(causes) for place in cause.places[1:]]
    seen: Counter[tuple[str, ...]] = Counter()
    ranks: dict[int, int] = {}
    for number, place in sorted(places, key=lambda pair: order.get((pair[1].member, pair[1].graph_path), 0)):
        key = _key(causes[number], place)
        seen[key] += 1
        ranks.setdefault(number, seen[key])
    return ranks

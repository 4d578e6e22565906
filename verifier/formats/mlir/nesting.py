"""Walks nested regions and locations without recursion, since either can nest deeper than Python's stack."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias, TypeVar

from ...errors import UnreadableError
from ...graph.model import NO_ORIGIN, ModelOrigin
from ..io.frames import combined
from ..io.limits import MAX_REGION_DEPTH

Steps: TypeAlias = Iterator["Steps"]
"""A generator that reads one region. It yields a generator for each nested region, and resumes when that has ended."""

# A module and a function enclose every operator's regions.
_ENCLOSING_REGIONS = 2
_Location = TypeVar("_Location")


def read_regions(outermost: Steps, error: Callable[[str], UnreadableError]) -> None:
    """Runs the generators depth first. Raises what `error` makes if they nest past the limit."""
    running = [outermost]
    while running:
        if nested := next(running[-1], None):
            if len(running) > MAX_REGION_DEPTH + _ENCLOSING_REGIONS:
                raise error(f"regions nest deeper than the limit of {MAX_REGION_DEPTH}")
            running.append(nested)
        else:
            running.pop()


def resolve_origin(
    root: _Location,
    parts_of: Callable[[_Location], Iterable[_Location | ModelOrigin]],
    origins: dict[_Location, ModelOrigin],
) -> ModelOrigin:
    """Combines a location's frames and names with those of the locations inside it, and caches each in `origins`.

    A location that contains itself adds nothing the second time.
    """
    pending: list[tuple[_Location, list[_Location | ModelOrigin] | None]] = [(root, None)]
    while pending:
        location, parts = pending.pop()
        if parts is not None:
            origins[location] = combined(part if isinstance(part, ModelOrigin) else origins[part] for part in parts)
        elif location not in origins:
            origins[location] = NO_ORIGIN
            parts = list(parts_of(location))
            pending.append((location, parts))
            pending += [(part, None) for part in parts if not isinstance(part, ModelOrigin)]
    return origins[root]

"""The words for a place in a file and in the model."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..results import Location
from ..words import first_few, short_path

_MAX_PLACES_NAMED = 3


def place(path: str, location: Location) -> str:
    """Returns a place as editors know it, or by its graph and operator where the file has no lines."""
    if location.line:
        return f"{path}:{location.line}:{location.column or 1}"
    return ": ".join(filter(None, (path, place_in_file(location))))


def place_in_file(location: Location) -> str:
    return ": ".join(filter(None, (location.member, location.graph_path)))


def position(location: Location) -> str:
    """Returns a place in a graph that has been named already."""
    return f"line {location.line}" if location.line else location.graph_path


def member_and_position(location: Location) -> str:
    return ": ".join(filter(None, (location.member, position(location))))


def without_file(location: Location) -> str:
    """Returns the line, or else the member and the graph path."""
    return position(location) if location.line else place_in_file(location)


def member_beside_line(location: Location) -> str | None:
    """Returns the member that a place is in, if `place` gives a line and so leaves it out."""
    return location.member if location.line else None


def whereabouts(location: Location) -> Iterator[tuple[str, str]]:
    """Yields the member, the source and the layer of a place, as far as they are known."""
    if member := member_beside_line(location):
        yield "in", member
    # A converter's name for the node is left out where it only repeats the layer or the function.
    if location.source and location.source.partition(";")[0] not in (location.layer, location.graph_path.split("/")[0]):
        yield "from", short_path(location.source)
    if location.layer:
        yield "layer", location.layer


def other_places(places: Sequence[Location], total: int) -> str:
    """Lists the places after the first, each with its layer or its source where that is not the first's."""
    first, named = places[0], []
    for other in places[1 : 1 + _MAX_PLACES_NAMED]:
        where = position(other)
        if other.layer and other.layer != first.layer:
            where += f" ({other.layer})"
        elif other.source and other.source != first.source:
            where += f" ({short_path(other.source)})"
        named.append(where)
    return f"at {first_few(named, total - 1, _MAX_PLACES_NAMED)}"

"""The records of a graph's least target."""

from typing import Literal, NamedTuple

from . import rendered

Operators = tuple[tuple[str, int], ...]
"""Operators' names, each with how many there are. A graph's own inputs and outputs count as `graph`."""


class Part(NamedTuple):
    """One thing that the target must have."""

    kind: Literal["spec", "profile", "extension", "relaxation", "level", "custom"]
    """A relaxation, such as PLUS-F64, is in no TOSA version: a graph that needs one cannot be deployed yet."""
    name: str
    operators: Operators
    """The operators that fail without this part; empty if it is only the lowest choice, which none asks for."""


class Obstacle(NamedTuple):
    """A rule that the graph breaks under every target."""

    rule: str
    message: str
    """The message of the rule's first finding."""
    operators: Operators


class Requirements(NamedTuple):
    path: str
    spec: str
    flags: str | None
    """The options that choose the least target; None where no target accepts the graph."""
    parts: tuple[Part, ...] = ()
    obstacles: tuple[Obstacle, ...] = ()

    def __str__(self) -> str:
        return rendered(self)

    def __repr__(self) -> str:
        return f"<Requirements {self.path!r}: {self.flags or 'no target accepts it'}>"

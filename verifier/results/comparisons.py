"""The records of a comparison of outputs."""

from typing import Literal, NamedTuple

from .locations import Location


class OutputChange(NamedTuple):
    """How far one output is from what it is compared with. Over several samples, each figure is the worst."""

    index: int  # type: ignore[assignment]
    output: str
    """In words, such as `output 0 (logits)`."""
    largest_absolute_change: float
    largest_relative_change: float
    is_within_tolerance: bool
    member: str | None = None
    excess: str | None = None
    """Describes the worst element that is beyond the tolerance, if one is."""
    largest_value: float = 0.0
    """The largest magnitude in the expected output, masked elements aside."""
    signal_to_noise: float = float("-inf")
    """In decibels."""
    cosine: float = 0.0
    top_class_agreement: float | None = None
    """The share of all rows, along the last axis, whose greatest element is in the same place."""
    steps: float | None = None
    """The largest change, for an integer or a quantised output."""
    passing_atol: float | None = None
    """An `atol` with which the output passes, if there is one."""

    @property
    def share(self) -> float:
        """The largest change over the largest value."""
        return self.largest_absolute_change / (self.largest_value or 1)


class LayerError(NamedTuple):
    """How far the result of one operator is from its counterpart in the other graph."""

    op: str
    error: float
    """An estimate of the distance between the two tensors, over the size of the larger."""
    is_jump: bool
    """Whether this is where the difference in an output is found to start."""
    location: Location


class GraphChange(NamedTuple):
    """One thing that is not the same in the checked graph as in the graph that it is compared with."""

    kind: Literal["interface", "operators", "size", "target"]
    what: str
    before: str | int | None
    after: str | int | None


class FixEffect(NamedTuple):
    """What the unsafe fixes of one cause do to the outputs, when no other unsafe fix is made."""

    message: str
    location: Location
    places: int
    share: float | None
    """The greatest `share` of any output; None where it was not measured."""
    is_acceptable: bool = True


class Comparison(NamedTuple):
    """One function's outputs, held against expected arrays, against its fixed form, or against another file."""

    kind: Literal["arrays", "fixes", "file"]
    member: str | None
    function: str
    samples: int
    outputs: tuple[OutputChange, ...]
    layers: tuple[LayerError, ...] = ()
    """In the order of the run, on the sample that differs most. For fixes, the places are in the original file."""
    file: str | None = None
    changes: tuple[GraphChange, ...] = ()
    fix_effects: tuple[FixEffect, ...] = ()
    """The greatest first."""

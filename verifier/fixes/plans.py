"""What a family of fixes answers with."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal, NamedTuple

from ..graph.constants import Constant
from ..graph.edits import Edit
from ..graph.model import Operator, Subject


class Plan(Edit):
    """One fix, with the words for it."""

    def __init__(self, subject: Subject, message: str, help: str) -> None:
        super().__init__()
        self.subject = subject
        # What was done; and what an option would do, as the end of a sentence that starts with it.
        self.message = message
        self.help = help
        # Each constant whose numbers may change, and what it becomes.
        self.conversions: dict[Constant, Constant] = {}

    def operators(self) -> list[Operator]:
        users = (user for user, _ in self.redirected if isinstance(user, Operator))
        return [*self.inserted, *self.rewritten, *self.retired, *users]

    def positions(self) -> set[int]:
        """Where in the file it changes something."""
        subjects: Iterable[Subject] = (self.subject, *self.operators(), *self.retyped)
        exits = (user.exit_position for user, _ in self.redirected if not isinstance(user, Operator))
        return {*(subject.position for subject in subjects), *exits}


class Blocked(NamedTuple):
    subject: Subject
    reason: str
    positions: Iterable[int]
    """Of the findings that the fix would have mended."""


Proposal = Plan | Blocked
Kind = Literal["safe", "unsafe"]


class Applied(NamedTuple):
    kind: Kind
    plan: Plan

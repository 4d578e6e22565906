"""What a pass proposes: a fix, or the reason why there is none."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from ..graph.constants import Constant
from ..graph.edits import Edit
from ..graph.model import Operator, Subject
from ..rulebook.fix_rules import FixRule, Safety
from .registry import Pass


class Plan(Edit):
    """One fix, with the words for it."""

    def __init__(self, subject: Subject, message: str, help: str) -> None:
        super().__init__()
        self.subject = subject
        # What was done; and what an option would do, as the end of a sentence that starts with it.
        self.message = message
        self.help = help
        self.is_unsafe = False
        # Whether errors that show only after it were there all along, as when sizes become known.
        self.uncovers_errors = False
        # The rules that it is for, where its pass does not say.
        self.rules: tuple[str, ...] = ()
        # The fixes of rule files that it was made from.
        self.declared: list[FixRule] = []
        self.added_multiplications = 0
        # Each constant whose numbers may change, and what it becomes.
        self.conversions: dict[Constant, Constant] = {}

    def operators(self) -> list[Operator]:
        users = (user for user, _ in self.redirected if isinstance(user, Operator))
        return [*self.inserted, *self.rewritten, *self.removed, *self.retired, *users]

    def positions(self) -> set[int]:
        """Returns where in the file it changes something."""
        subjects: Iterable[Subject] = (self.subject, *self.operators(), *self.retyped)
        exits = (user.exit_position for user, _ in self.redirected if not isinstance(user, Operator))
        return {*(subject.position for subject in subjects), *exits}


class Blocked(NamedTuple):
    subject: Subject
    reason: str
    positions: Iterable[int]
    """Of the findings that the fix would have mended."""
    rules: tuple[str, ...] = ()
    """Of those findings, where the pass does not say."""
    help: str | None = None
    """Takes the place of the findings' own help."""
    source: Pass | None = None
    flags: tuple[str, ...] = ()
    """The arguments with which there would be a fix."""


Proposal = Plan | Blocked


class Applied(NamedTuple):
    kind: Safety
    plan: Plan

"""A pass, and what it proposes: a fix, or the reason why there is none."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

from ..diagnostics.findings import Checked, Finding
from ..graph.constants import Constant
from ..graph.edits import Edit
from ..graph.model import Operator, Subject
from ..rulebook.fix_rules import FixRule, Safety
from .context import FixContext


class Plan(Edit):
    """One fix, with the words for it."""

    def __init__(self, subject: Subject, message: str, help: str) -> None:
        super().__init__()
        self.subject = subject
        # What was done, for the report of the fix.
        self.message = message
        # What would be done, as the rest of a sentence that starts with `--fix`.
        self.help = help
        # Whether errors that show only after it were there all along, as when sizes become known.
        self.uncovers_errors = False
        # The YAML fixes that it was made from, the outermost first.
        self.declared: list[FixRule] = []
        self.added_multiplications = 0
        self.added_weight_bytes = 0
        self.added_memory_bytes = 0
        # Each constant whose numbers may change, and what it becomes.
        self.conversions: dict[Constant, Constant] = {}
        # The pass that proposed it.
        self.source: Pass | None = None

    @property
    def safety(self) -> Safety:
        return "unsafe" if self.is_unsafe else "safe"

    @property
    def cure(self) -> object:
        """Identifies the kind of fix. It is the same for the same fix in every layer of a model."""
        return self.declared[0].definition.origin if self.declared else self.source

    @property
    def rules(self) -> tuple[str, ...]:
        """The rules that its YAML fix is for, if it was made from one."""
        return self.declared[0].rules if self.declared else ()

    def operators(self) -> list[Operator]:
        users = (user for user, _ in self.redirected if isinstance(user, Operator))
        return [*self.inserted, *self.rewritten, *self.removed, *self.retired, *users]

    def positions(self) -> set[int]:
        """Returns where in the file it changes something."""
        subjects: Iterable[Subject] = (self.subject, *self.operators(), *self.retyped)
        exits = (user.exit_position for user, _ in self.redirected if not isinstance(user, Operator))
        return {subject.position for subject in subjects}.union(exits)


class Blocked(NamedTuple):
    """A fix that cannot be made."""

    subject: Subject
    reason: str
    positions: Iterable[int]
    """Where the findings are that the fix would have mended."""
    rules: tuple[str, ...] = ()
    """The rules of those findings. Without any, they are all that the pass is about."""
    help: str | None = None
    """Takes the place of the findings' own help."""
    source: Pass | None = None
    flags: tuple[str, ...] = ()
    """The arguments with which there would be a fix."""


Proposal = Plan | Blocked


class Pass(NamedTuple):
    """One kind of fix. It may assume a valid graph, and its plans can be made together."""

    propose: Callable[[FixContext, Safety], Iterable[Proposal]]
    """Plans the fixes for a graph, and changes nothing. It need not work out unsafe ones when asked for safe ones."""
    rules: str | tuple[str, ...] = ""
    """The built-in rules whose findings it may mend, by how their ids start. Empty stands for any rule."""
    concerns: Callable[[Finding, Checked], bool] = lambda finding, checked: True
    """Narrows those findings down."""
    needs_finding: bool = True
    """False for a pass that decides by itself whether it has work, which it may have where the target allows all."""
    is_for_one_operator: bool = False
    """True where each plan is to make the target take its subject, and is of no use if that stays refused."""
    only_saves: bool = False
    """True for a pass that removes waste. It is not offered for errors, and leaves none for another fix to mend."""

    def is_about(self, finding: Finding, checked: Checked) -> bool:
        return self._may_mend(finding) and self.concerns(finding, checked)

    def _may_mend(self, finding: Finding) -> bool:
        return not self.rules or finding.violation.rule.is_built_in(self.rules)

    def is_wanted(self, context: FixContext) -> bool:
        """Says whether to run it: it needs no finding, or is about one that the user has not ignored."""
        groups = (group for group in context.wanted_by_rule.values() if self._may_mend(group[0]))
        findings = (finding for group in groups for finding in group)
        return not self.needs_finding or any(self.concerns(finding, context.checked) for finding in findings)

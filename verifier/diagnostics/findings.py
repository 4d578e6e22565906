"""What the checks find, before it is located in a file and grouped by cause."""

from collections import Counter
from collections.abc import Callable, Container, Hashable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

from ..analysis.facts import Facts
from ..graph.model import Block, Graph, Operator, Subject
from ..graph.types import Type
from ..graph.use_def import UseDef
from ..results import FixKind
from ..rulebook.catalog import general_rule
from ..rulebook.language.expressions import Scope
from ..rulebook.needs import IMPOSSIBLE, Need
from ..rulebook.rules import Rule
from ..rulebook.target import Target

if TYPE_CHECKING:
    from ..graph.revision import Revision


class Violation(NamedTuple):
    """A broken rule. It names no place, so that equal operators can share it."""

    rule: Rule
    message: str
    help: str | None
    lacking: Need = IMPOSSIBLE
    """The features that would lift it."""
    offending_types: frozenset[Type] = frozenset()
    """The types at fault, for a problem that travels along tensors from one operator to the next."""
    follows_from: str | None = None
    """The rule of another violation, of the same operator, that brings this one about."""
    figure: str | None = None
    """What a graph uses of a budget that it breaks. A baseline knows the breach by this, so it cannot grow unseen."""


def violation(rule_id: str, details: Mapping[str, object], lacking: Need = IMPOSSIBLE) -> Violation:
    rule = general_rule(rule_id)
    return Violation(rule, *rule.describe(Scope(details)), lacking)


FindingKey = tuple[str, Subject, Block | None]
"""A finding's rule and subject, which stay the same when a policy changes its severity."""


class Finding:
    """A violation at one operator, value or block."""

    __slots__ = ("is_from_run", "key", "operator", "outputs_of", "position", "subject", "violation")

    def __init__(
        self, violation: Violation, subject: Subject, outputs_of: Block | None = None, is_from_run: bool = False
    ) -> None:
        self.violation = violation
        self.subject = subject
        # Set where the subject is an output of this block.
        self.outputs_of = outputs_of
        # Whether only a run shows it. No fix is offered for it then, since a check cannot tell whether it is gone.
        self.is_from_run = is_from_run
        self.key: FindingKey = violation.rule.id, subject, outputs_of
        self.operator = subject if isinstance(subject, Operator) else None
        self.position = outputs_of.exit_position if outputs_of else subject.position

    def restated(self, violation: Violation) -> "Finding":
        """Returns a finding of another violation at the same place."""
        return Finding(violation, self.subject, self.outputs_of, self.is_from_run)

    @property
    def signature(self) -> str:
        """The subject without names. Baselines and fingerprints store it, so its spelling must not change."""
        subject = self.subject
        if self.violation.figure:
            return f"graph {self.violation.figure}"
        if isinstance(subject, Operator):
            sides = (", ".join([str(value.type) for value in side]) for side in (subject.operands, subject.results))
            return "{}({}) -> ({})".format(subject.name, *sides)
        if isinstance(subject, Block):
            return "graph"
        return f"{'output' if self.outputs_of else 'input'} {subject.type}"


def finding(rule_id: str, subject: Subject, **details: object) -> Finding:
    return Finding(violation(rule_id, details), subject)


class Rechecker(Protocol):
    """The checker of a graph, which remembers the operators that it has decided when it checks a revision."""

    def check(self, graph: Graph) -> "Checked": ...

    def check_operators(self, graph: Graph, operators: Container[Operator]) -> "Checked": ...

    def violations(self, operator: Operator, facts: Facts) -> list[Violation]: ...


class Checked(NamedTuple):
    """A graph with everything that checking it found."""

    graph: Graph
    target: Target
    checker: Rechecker
    use_def: UseDef
    facts: Facts
    findings: list[Finding]
    undecided: Counter[str]
    """How often each rule could not be decided."""
    invalid: Sequence[Finding] = ()
    """Those of the findings that leave the graph, as it is written, without a meaning."""
    is_well_formed: bool = True
    """Whether it is clear which operator makes each value, and which ones use it."""
    revision: "Revision | None" = None
    """Set where the graph is an edited copy, whose findings are to be located in the original."""

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.violation.rule.severity == "error"]

    @property
    def is_valid(self) -> bool:
        """Whether the graph has a meaning, which every writer and nearly every fix assumes."""
        return not self.invalid


class Offer(NamedTuple):
    """What --fix can do about a finding."""

    kind: FixKind = "none"
    help: str | None = None
    """Takes the place of the rule's help: what the fix would do, or why there is none."""
    flags: tuple[str, ...] = ()
    """The arguments that the help asks for besides --fix, in pairs: `--input-shape` or `--extension` and its value."""
    if_unpacked: FixKind = "none"
    """What could be done if the graph were taken out of its container, which cannot be rewritten."""
    obstacle: str | None = None
    """A sentence on why there is no fix, where one was planned or has to wait."""
    cure: Hashable = None
    """Identifies the fix that the offer is about. Findings with different cures are different causes."""
    copies: int = 0
    """How many copies of this finding other fixes would add, as when one operator of f64 becomes three."""
    idiom: str | None = None
    """The hint that explains the finding. An operator's findings that one hint explains are one fault."""
    root_cause: str | None = None
    """The message for all the findings that follow from one thing about the whole model. They are one cause."""


Advise = Callable[[Finding], Offer]
"""Gives what --fix can do about a finding, with the whole of its help."""

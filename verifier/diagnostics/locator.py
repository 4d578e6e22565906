"""Says where in a graph, and in its file, a finding is."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice

from ..graph.model import NO_ORIGIN, Block, ModelOrigin, Operator, Subject, Value
from ..results import Location, Neighbour
from ..rulebook.language.expressions import show
from ..words import first_few
from .findings import Checked, Finding

MAX_LISTED = 3
"""How many places a sentence names."""
_MAX_SUBJECT_LENGTH = 400
_MAX_NEIGHBOURS = 8
_MAX_WITNESSES = 16

Step = tuple[Block, int]


def listed_places(first: Sequence[Location], total: int) -> str:
    """Returns "lines 4, 9, 12 and 5 more", or the same with graph paths where the file has no lines."""
    places = list(dict.fromkeys(str(location.line or location.graph_path) for location in first))
    total -= len(first) - len(places)
    lines = "lines " if total > 1 else "line "
    return (lines if first[0].line else "") + first_few(places, total, MAX_LISTED)


class Locator:
    """Locates the subjects of one graph. `outputs_of` says that a value is an output of that block."""

    def __init__(self, checked: Checked) -> None:
        self._source = checked.graph.source
        self._member = checked.graph.member
        self._use_def = checked.use_def
        self._block_paths = {
            block: show(block.name) for block in (checked.graph.declarations, *checked.graph.functions)
        }
        self._block_numbers = {block: number for number, block in enumerate(checked.use_def.blocks)}
        self._steps: dict[Operator, Step] = {}
        revision = checked.revision
        for block in checked.use_def.blocks:
            numbered = revision.numbered(block) if revision else enumerate(block.operators)
            for index, operator in numbered:
                self._steps[operator] = block, index
                rule = checked.target.operator(operator.name) if operator.regions else None
                for number, region in enumerate(operator.regions):
                    name = rule.graphs[number] if rule and number < len(rule.graphs) else f"region[{number}]"
                    self._block_paths.setdefault(region, f"{self._block_paths[block]}/op[{index}]/{name}")
        self._slots: dict[tuple[Block, str], dict[Value, int]] = {}
        self._origins: dict[Subject, ModelOrigin] = {}

    def order(self, finding: Finding) -> tuple[int, int]:
        """Returns a key that sorts findings as the graph runs, which is the same in every format."""
        block, index = self._step(finding.subject, finding.outputs_of)
        return (self._block_numbers.get(block, -1), index) if block else (-1, -1)

    def block_of(self, finding: Finding) -> Block | None:
        return self._step(finding.subject, finding.outputs_of)[0]

    def _step(self, subject: Subject, outputs_of: Block | None) -> tuple[Block | None, int]:
        """Returns a subject's block and its place there: after the block itself come inputs, operators and outputs."""
        if outputs_of:
            return outputs_of, len(outputs_of.operators)
        if isinstance(subject, Operator):
            return self._steps.get(subject, (None, -1))
        return (subject, -2) if isinstance(subject, Block) else (self._use_def.inputs.get(subject), -1)

    def locate(self, finding: Finding) -> Location:
        return self.locate_subject(finding.subject, finding.outputs_of, finding.signature)

    def locate_subject(self, subject: Subject, outputs_of: Block | None = None, signature: str = "") -> Location:
        position = outputs_of.exit_position if outputs_of else subject.position
        place = self._source.text_location(position) if position >= 0 else None
        printed = subject.name if isinstance(subject, Block) else str(subject)
        origin = self.origin(subject, outputs_of)
        return Location(
            line=place and place.line,
            column=place and place.column,
            graph_path=self._path(subject, outputs_of),
            source=origin.source,
            excerpt=place and place.excerpt,
            subject=printed if len(printed) <= _MAX_SUBJECT_LENGTH else printed[:_MAX_SUBJECT_LENGTH] + "...",
            signature=signature,
            member=self._member,
            # The TFLite converter gives a function's inputs the function's name.
            layer=None if origin.layer in self._use_def.functions else origin.layer,
        )

    def origin(self, subject: Subject, outputs_of: Block | None = None) -> ModelOrigin:
        """Returns a subject's origin, or else that of a near user: constants seldom have one, and their users do."""
        if outputs_of and isinstance(subject, Value):
            subject = self._use_def.producers.get(subject, subject)
        if not self.has_origins:
            return NO_ORIGIN
        if subject not in self._origins:
            origins = map(self._source.origin, islice(self._downstream(subject), _MAX_WITNESSES))
            self._origins[subject] = next(filter(any, origins), NO_ORIGIN)
        return self._origins[subject]

    @cached_property
    def has_origins(self) -> bool:
        """Whether the file records any origin, be it only a name."""
        subjects: Iterable[Subject] = chain(self._steps, self._use_def.inputs, self._use_def.blocks)
        return any(map(any, map(self._source.origin, subjects)))

    @property
    def lacks_origins(self) -> bool:
        """Whether the graph has operators, and records neither a line nor a layer of the model for any."""
        origins = map(self._source.origin, self._steps) if self.has_origins else ()
        return bool(self._steps) and not any(origin.frame or origin.layer for origin in origins)

    def neighbours(self, finding: Finding) -> tuple[tuple[Neighbour, ...], tuple[Neighbour, ...]]:
        """Returns what feeds the subject, and what it feeds."""
        subject, use_def = finding.subject, self._use_def
        if isinstance(subject, Block):
            return (), ()
        if isinstance(subject, Operator):
            taken, given = subject.operands[:_MAX_NEIGHBOURS], subject.results[:_MAX_NEIGHBOURS]
        else:
            taken, given = ([subject], []) if finding.outputs_of else ([], [subject])
        before = [Neighbour(getattr(use_def.producers.get(value), "name", "input"), str(value.type)) for value in taken]
        after = [
            Neighbour(user.name if isinstance(user, Operator) else "output", str(value.type))
            for value in given
            for user in use_def.users(value)[:_MAX_NEIGHBOURS]
        ]
        return tuple(before), tuple(after[:_MAX_NEIGHBOURS])

    def _path(self, subject: Subject, outputs_of: Block | None) -> str:
        block, index = self._step(subject, outputs_of)
        if block is None or isinstance(subject, Block):
            return self._block_paths.get(block, "") if block else ""
        if isinstance(subject, Operator):
            return f"{self._block_paths[block]}/op[{index}]"
        side, values = ("output", block.outputs) if outputs_of else ("input", block.inputs)
        if (block, side) not in self._slots:
            self._slots[block, side] = {value: slot for slot, value in reversed(list(enumerate(values)))}
        return f"{self._block_paths[block]}/{side}[{self._slots[block, side][subject]}]"

    def _downstream(self, subject: Subject) -> Iterator[Subject]:
        """Yields a subject, and then the first users of its values and of theirs, the nearest first."""
        yield subject
        if isinstance(subject, Block):
            return
        pending = deque(subject.results if isinstance(subject, Operator) else [subject])
        while pending:
            for user in self._use_def.users(pending.popleft())[:2]:
                if isinstance(user, Operator):
                    yield user
                    pending += user.results[:1]

"""Says where in a graph, and in its file, a finding is."""

from __future__ import annotations

from collections.abc import Iterator

from ..graph.model import Block, Operator, Subject, Value
from ..results import Excerpt, Location, Neighbour
from ..rulebook.language.expressions import show
from .findings import Checked, Finding, violation

_MAX_SUBJECT_LENGTH = 400
_MAX_NEIGHBOURS = 8

Step = tuple[Block, int]


class Locator:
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
            for index, operator in revision.numbered(block) if revision else enumerate(block.operators):
                self._steps[operator] = block, index
                rule = checked.target.operator(operator.name) if operator.regions else None
                for number, region in enumerate(operator.regions):
                    name = rule.graphs[number] if rule and number < len(rule.graphs) else f"region[{number}]"
                    self._block_paths.setdefault(region, f"{self._block_paths[block]}/op[{index}]/{name}")
        self._slots: dict[tuple[Block, str], dict[Value, int]] = {}
        self._last: tuple[Finding, Location] | None = None

    def order(self, finding: Finding) -> tuple[int, int]:
        """Sorts findings as the graph runs, which is the same in every format."""
        block, index = self._step(finding)
        return (self._block_numbers.get(block, -1), index) if block else (-1, -1)

    def block_of(self, finding: Finding) -> Block | None:
        return self._step(finding)[0]

    def _step(self, finding: Finding) -> tuple[Block | None, int]:
        subject = finding.subject
        if finding.outputs_of:
            return finding.outputs_of, len(finding.outputs_of.operators)
        if isinstance(subject, Operator):
            return self._steps.get(subject, (None, -1))
        return (subject, -2) if isinstance(subject, Block) else (self._use_def.inputs.get(subject), -1)

    def locate(self, finding: Finding) -> Location:
        if self._last and self._last[0][1:] == finding[1:]:
            return self._last[1]
        place = self._source.text_location(finding.position) if finding.position >= 0 else None
        subject = finding.subject
        printed = subject.name if isinstance(subject, Block) else str(subject)
        location = Location(
            line=place and place.line,
            column=place and place.column,
            graph_path=self._path(finding),
            source=next(filter(None, map(self._source.origin, self._witnesses(finding))), None),
            excerpt=place and Excerpt(place.excerpt, place.start, place.length),
            subject=printed if len(printed) <= _MAX_SUBJECT_LENGTH else printed[:_MAX_SUBJECT_LENGTH] + "...",
            signature=finding.signature,
            member=self._member,
        )
        self._last = finding, location
        return location

    def locate_subject(self, subject: Subject) -> Location:
        """For something that need not be at fault, such as where a fix was made."""
        return self.locate(Finding(violation("type/f64", {}), subject))._replace(signature="")

    def neighbours(self, finding: Finding) -> tuple[tuple[Neighbour, ...], tuple[Neighbour, ...]]:
        """What feeds the subject, and what it feeds."""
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

    def _path(self, finding: Finding) -> str:
        block, index = self._step(finding)
        subject = finding.subject
        if block is None or isinstance(subject, Block):
            return self._block_paths.get(block, "") if block else ""
        if isinstance(subject, Operator):
            return f"{self._block_paths[block]}/op[{index}]"
        side, values = ("output", block.outputs) if finding.outputs_of else ("input", block.inputs)
        if (block, side) not in self._slots:
            self._slots[block, side] = {value: slot for slot, value in reversed(list(enumerate(values)))}
        return f"{self._block_paths[block]}/{side}[{self._slots[block, side][subject]}]"

    def _witnesses(self, finding: Finding) -> Iterator[Subject]:
        """The subject, then what may know its source line in its place: constants seldom do, and their users do."""
        subject = finding.subject
        if finding.outputs_of and isinstance(subject, Value):
            subject = self._use_def.producers.get(subject, subject)
        yield subject
        values = (
            list(subject.results) if isinstance(subject, Operator) else [] if isinstance(subject, Block) else [subject]
        )
        for value in values:
            for user in self._use_def.users(value)[:2]:
                if isinstance(user, Operator):
                    yield user
                    values += user.results[:1] if len(values) < _MAX_NEIGHBOURS else ()

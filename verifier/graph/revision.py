"""A copy of a graph that is edited while the original stays as read, and how the two differ in the end."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from copy import copy as shallow_copy

from .copies import Copy
from .edits import Edit
from .model import Block, Graph, Operator, Subject, Value


class Revision(Copy):
    """A copy of a whole graph. An operator that an edit adds has the one that it replaces as its original."""

    def __init__(self, original: Graph) -> None:
        super().__init__([original.declarations, *original.functions])
        self.original = original
        # The version of TOSA that the original is spelled in, which its file need not declare. An editor needs it.
        self.spelled_version = original.version
        self.graph = graph = shallow_copy(original)
        graph.declarations, *graph.functions = self.roots
        # The functions that shape inference has cloned, for calls with other shapes.
        self.clones: list[Copy] = []
        # The help of the upgrade that was made to check the graph, if that upgrade is unsafe.
        self.unsafe_upgrade: str | None = None
        graph.reader_findings = []
        if original.reader_findings:
            pairs: list[tuple[Subject, Subject]] = [
                *self.blocks.items(),
                *self.places.items(),
                *self.stands_for.items(),
            ]
            twins = {old: new for new, old in pairs}
            graph.reader_findings = [
                fault._replace(subject=twins.get(fault.subject, fault.subject)) for fault in original.reader_findings
            ]

    def record(self, edits: Iterable[Edit]) -> None:
        """Notes where the operators and values of edits that were made came from."""
        for edit in edits:
            for clone in edit.functions:
                clone.trace_through(self)
                self.include(clone)
            self.places.update({new: self.places.get(anchor, anchor) for new, anchor in edit.inserted.items()})
            self.stands_for.update(
                {new: self.stands_for[old] for new, old in edit.stands_for.items() if old in self.stands_for}
            )

    def numbered(self, block: Block) -> Iterator[tuple[int, Operator]]:
        """Yields each operator of a block with the index that it, or the one that it replaces, has in the original."""
        indices = {operator: index for index, operator in enumerate(self.blocks.get(block, block).operators)}
        return ((indices.get(self.places.get(operator, operator), 0), operator) for operator in block.operators)

    def original_of(self, subject: Subject) -> Subject:
        if isinstance(subject, Value):
            return self.stands_for.get(subject, subject)
        return self.blocks.get(subject, subject) if isinstance(subject, Block) else self.places.get(subject, subject)

    def successors(self, blocks: Iterable[Block]) -> dict[Value, Value]:
        """Maps each original value that lives on in these blocks to its copy, or else to its first stand-in."""
        defined: list[Value] = []
        for block in blocks:
            defined += [*block.inputs, *(value for operator in block.operators for value in operator.results)]
        successors: dict[Value, Value] = {}
        for value in defined:
            stem = self.stands_for.get(value)
            if stem and (stem not in successors or self.copy_of(stem) is value):
                successors[stem] = value
        return successors

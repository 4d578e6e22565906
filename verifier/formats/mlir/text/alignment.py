"""Matches a revised graph to its text: which operators replace each statement, and which values keep their names."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ....graph.constants import Constant
from ....graph.model import Block, Operator, Value, nested_blocks
from ....graph.revision import Revision


class Slot(NamedTuple):
    """The place of one original operator in the text."""

    original: Operator
    operators: list[Operator]
    """Those that stand there now, in order."""
    kept: Operator | None
    """The one among them that is the original, edited, with the same regions."""


class Alignment:
    def __init__(self, revision: Revision) -> None:
        self.revision = revision
        # The blocks whose text stays where it is. Any other is printed as a part of a new operator.
        self.slots: dict[Block, list[Slot]] = {}
        # The values that keep the name of an original one.
        self.names: dict[Value, str] = {}
        blocks = list(revision.graph.blocks())
        operators = [operator for block in blocks for operator in block.operators]
        self.defined = {value for block in blocks for value in block.inputs}
        self.defined.update(value for operator in operators for value in operator.results)
        self._used = {value for block in blocks for value in block.outputs}
        self._used.update(value for operator in operators for value in operator.operands)
        roots = [revision.graph.declarations, *revision.graph.functions]
        # For each value that succeeds an original one, that original. Each clone of a function has its own successors.
        self._predecessors: dict[Value, Value] = {
            new: old for root in roots for old, new in revision.successors(nested_blocks([root])).items()
        }
        self.holders = {
            id(constant): (operator, name)
            for block in revision.original.blocks()
            for operator in block.operators
            for name, constant in operator.attributes.items()
            if isinstance(constant, Constant)
        }
        pending = roots
        while pending:
            block = pending.pop()
            self.slots[block] = slots = self._slots(block)
            self._keep_names(block, slots)
            pending += [region for slot in slots if slot.kept for region in slot.kept.regions]
        self.changed_slots = {block: list(filter(self._is_changed, slots)) for block, slots in self.slots.items()}

    def template(self, operator: Operator) -> Operator | None:
        """Returns the original operator that one is a copy of, or was made for."""
        original = self.revision.original_of(operator)
        return original if original is not operator and isinstance(original, Operator) else None

    def _slots(self, block: Block) -> list[Slot]:
        """Gives a block's operators their places in the text.

        The text must keep the block's order, so an operator's slot is never before that of the previous operator.
        """
        originals = self.revision.blocks[block].operators
        if not originals:
            return []
        indices: dict[Operator | None, int] = {original: index for index, original in enumerate(originals)}
        groups: list[list[Operator]] = [[] for _ in originals]
        index, places = 0, self.revision.places
        for operator in block.operators:
            index = max(index, indices.get(places.get(operator), 0))
            groups[index].append(operator)
        return list(map(Slot, originals, groups, map(self._kept, originals, groups)))

    def _kept(self, original: Operator, operators: list[Operator]) -> Operator | None:
        kept = None
        for operator in operators:
            regions = list(map(self.revision.blocks.get, operator.regions))
            if operator.name == original.name and regions == list(original.regions):
                kept = operator
                if operator is operators[-1] or self._succeed(operator.results, original.results):
                    break
        return kept

    def _succeed(self, values: Sequence[Value], originals: Sequence[Value]) -> bool:
        """Says whether each value takes the place of the original at the same index."""
        return list(map(self._predecessors.get, values)) == list(originals)

    def _keep_names(self, block: Block, slots: list[Slot]) -> None:
        original = self.revision.blocks[block]
        self._inherit(block.inputs, set(original.inputs))
        # A name may move to an earlier statement only if no region could be using it for a value of its own.
        can_move = not any(slot.original.regions for slot in slots)
        in_block = {value for slot in slots for value in slot.original.results}
        for slot in slots:
            own = slot.original.results
            # A statement names all of its results or none.
            is_named = not own or own[0].name.startswith("%")
            for operator in slot.operators:
                if self._succeed(operator.results, own) and (is_named or self._used.isdisjoint(operator.results)):
                    self.names.update(zip(operator.results, [old.name for old in own], strict=True))
                else:
                    self._inherit(operator.results, in_block if can_move else set(own))

    def _inherit(self, values: Sequence[Value], originals: set[Value]) -> None:
        """Gives values the names of those that they replace, except a name such as `%0#1`, which needs its siblings."""
        for value in values:
            old = self._predecessors.get(value)
            if old in originals and old.name[0] == "%" and "#" not in old.name:
                self.names[value] = old.name

    def keep_names(self, values: Sequence[Value], originals: Sequence[Value]) -> bool:
        """Says whether values are spelled as the originals were. A name that nothing defines stays as it is."""
        return list(map(self._spelling, values)) == [value.name for value in originals]

    def _spelling(self, value: Value) -> str | None:
        return self.names.get(value) if value in self.defined else value.name

    def _is_changed(self, slot: Slot) -> bool:
        original, operators, kept = slot
        if kept is None or len(operators) > 1 or kept.attributes is not original.attributes or kept.regions:
            return True
        if len(kept.operands) != len(original.operands) or len(kept.results) != len(original.results):
            return True
        for new, old in zip((*kept.operands, *kept.results), (*original.operands, *original.results), strict=True):
            if new.type != old.type or self._spelling(new) != old.name:
                return True
        return False

    def positions(self) -> Iterator[int]:
        """Yields the position of each statement whose text the editor may need."""
        for block in self.revision.graph.blocks():
            operators = block.operators
            if block in self.slots:
                changed = self.changed_slots[block]
                yield from (block.exit_position, *(slot.original.position for slot in changed))
                if self.slots[block]:
                    operators = [operator for slot in changed for operator in slot.operators]
            for operator in operators:
                held = (self.holders.get(id(constant)) for _, constant in constants_in(operator))
                originals = (self.template(operator), *(holder[0] for holder in held if holder))
                yield from (original.position for original in originals if original)


def constants_in(operator: Operator) -> list[tuple[str, Constant]]:
    return [(name, value) for name, value in operator.attributes.items() if isinstance(value, Constant)]


def same_types(values: Sequence[Value], originals: Sequence[Value]) -> bool:
    return [value.type for value in values] == [value.type for value in originals]

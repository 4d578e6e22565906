"""Copies blocks, and records which block, operator or value each part of the copy came from."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from .model import Block, Operator, Value, nested_blocks


class _ValueCopies(dict[Value, Value]):
    """The copy of each value, made when it is first asked for."""

    def __missing__(self, value: Value) -> Value:
        copy = self[value] = Value(value.name, value.type, value.position)
        return copy


class Copy:
    """A copy of some blocks and of those nested in them. They need not be valid."""

    def __init__(self, roots: Sequence[Block], substitutes: Iterable[tuple[Value, Value]] = ()) -> None:
        """`substitutes` pairs the values that are not to be copied with those that take their places."""
        given = dict(substitutes)
        self._values = _ValueCopies(given)
        copies, copy_of = {block: block.empty_copy() for block in nested_blocks(roots)}, self._values.__getitem__
        self.roots = [copies[root] for root in roots]
        # These three give the original of each block, operator and value of the copy.
        self.blocks = {block: old for old, block in copies.items()}
        self.places: dict[Operator, Operator] = {}
        for old, block in copies.items():
            block.inputs, block.outputs = list(map(copy_of, old.inputs)), list(map(copy_of, old.outputs))
            for op in old.operators:
                operands, results = list(map(copy_of, op.operands)), list(map(copy_of, op.results))
                regions = [copies[region] for region in op.regions] if op.regions else ()
                block.operators.append(Operator(op.name, operands, results, op.attributes, op.position, regions))
            self.places.update(zip(block.operators, old.operators, strict=True))
        self.stands_for = {value: old for old, value in self._values.items() if old not in given}

    def copy_of(self, original: Value) -> Value:
        return self._values[original]

    def trace_through(self, earlier: Copy) -> None:
        """Makes a copy of a part of `earlier` name the originals of `earlier` as its own."""
        self.blocks = {new: earlier.blocks.get(old, old) for new, old in self.blocks.items()}
        self.places = {new: earlier.places.get(old, old) for new, old in self.places.items()}
        known = earlier.stands_for
        self.stands_for = {new: known[old] for new, old in self.stands_for.items() if old in known}

    def include(self, other: Copy) -> None:
        """Records the originals of another copy, whose parts have been added to this one."""
        self.blocks.update(other.blocks)
        self.places.update(other.places)
        self.stands_for.update(other.stands_for)

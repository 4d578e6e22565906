"""Follows the values of some types from where they are made to where they are read, through calls and regions."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from enum import Enum, auto

from ...graph.disjoint_sets import DisjointSets
from ...graph.edits import Use
from ...graph.model import Block, Operator, Subject, Value
from ...graph.types import Type
from ...rulebook.opacity import why_opaque
from ...rulebook.signature import OperatorRule
from ..context import FixContext

_Port = tuple[Block, str, int]
"""One input or output of a block."""


class Role(Enum):
    CONSTANT = auto()
    ENTRY = auto()  # A cast from another type.
    INDEX = auto()  # Gives positions in a tensor.
    MOVER = auto()
    CHANNEL = auto()  # Hands values from one block to another, or across the graph's interface.
    EXIT = auto()  # A cast to another type.
    READER = auto()  # Compares the values, or takes them as indices.
    OTHER = auto()


SOURCES = (Role.CONSTANT, Role.ENTRY)


class Node:
    """An operator, or a channel: the values that cross one block's boundary together, and so must share a type."""

    __slots__ = ("is_interface", "makes", "obstacle", "operator", "reads", "role", "uses")

    def __init__(self, role: Role, operator: Operator | None = None) -> None:
        self.role = role
        self.operator = operator
        self.uses: list[Use] = []
        self.reads: list[Value] = []
        self.makes: list[Value] = []
        self.is_interface = False
        # Why its types cannot change.
        self.obstacle: str | None = None

    def add_use(self, user: Operator | Block, index: int, value: Value) -> None:
        self.uses.append((user, index))
        self.reads.append(value)

    @property
    def is_source(self) -> bool:
        return self.role in SOURCES


class Flow:
    def __init__(self, context: FixContext, follows: Callable[[Type], bool]) -> None:
        self._context = context
        self._functions = context.use_def.functions
        self._ports = DisjointSets()
        self._channels: dict[Hashable, Node] = {}
        self.nodes: list[Node] = []
        self._makers_of: dict[Node, list[Node]] = {}
        self._readers: dict[Node, list[Node]] = {}
        # Few values are followed, so most operators are passed over with one test.
        by_type = context.use_def.values_by_type
        self._values = {value for type in filter(follows, by_type) for value in by_type[type]}
        linking = [operator for operator in context.use_def.operators if operator.regions or operator.is_foreign]
        wiring = {operator: ports for operator in linking if (ports := self._wire(operator))}
        for block in context.use_def.blocks:
            self._add_block(block, wiring)
        self._mark_boundaries(linking, wiring)
        self.makers = {value: node for node in self.nodes for value in node.makes}
        for node in self.nodes:
            makers = self._makers_of[node] = list(filter(None, map(self.makers.get, node.reads)))
            for maker in makers:
                self._readers.setdefault(maker, []).append(node)

    def _followed(self, values: Iterable[Value]) -> list[tuple[int, Value]]:
        return [(index, value) for index, value in enumerate(values) if value in self._values]

    def _wire(self, operator: Operator) -> tuple[list[_Port], list[_Port]] | None:
        """Returns the ports that the operands of a call or of control flow go to, and that its results come from."""
        callee = self._context.use_def.callee(operator)
        blocks, first = [callee] if callee else operator.regions, 0
        if not callee and (not self._context.has(operator, "branches", "loops") or self._context.why_opaque(operator)):
            return None
        loops = self._context.has(operator, "loops")
        if self._context.has(operator, "branches"):
            first = 1
        for index in range(max(len(operator.operands), len(operator.results))):
            for block in blocks:
                self._ports.join((block, "input", index), (blocks[-1], "output" if loops else "input", index))
                if not loops:
                    self._ports.join((block, "output", index), (blocks[-1], "output", index))
        inputs = [(blocks[-1], "input", index - first) for index in range(len(operator.operands))]
        return inputs, [(blocks[-1], "output", index) for index in range(len(operator.results))]

    def _channel(self, port: _Port) -> Node:
        root = self._ports.root(port)
        if root not in self._channels:
            self._channels[root] = Node(Role.CHANNEL)
            self.nodes.append(self._channels[root])
        return self._channels[root]

    def _add_block(self, block: Block, wiring: dict[Operator, tuple[list[_Port], list[_Port]]]) -> None:
        for index, value in self._followed(block.inputs):
            self._channel((block, "input", index)).makes.append(value)
        for operator in block.operators:
            if self._values.isdisjoint(operator.operands) and self._values.isdisjoint(operator.results):
                continue
            if operator not in wiring:
                self.nodes.append(self._node(operator))
                continue
            for index, value in self._followed(operator.operands):
                self._channel(wiring[operator][0][index]).add_use(operator, index, value)
            for index, value in self._followed(operator.results):
                self._channel(wiring[operator][1][index]).makes.append(value)
        for index, value in self._followed(block.outputs):
            self._channel((block, "output", index)).add_use(block, index, value)

    def _node(self, operator: Operator) -> Node:
        node = Node(Role.OTHER, operator)
        for index, value in enumerate(operator.operands):
            if value in self._values:
                node.add_use(operator, index, value)
        node.makes += filter(self._values.__contains__, operator.results)
        rule = self._context.rule(operator)
        node.obstacle = why_opaque(operator, rule)
        # Every other role needs a trait, and most operators have none.
        if rule and (rule.traits or not rule.rows) and not node.obstacle:
            node.role = self._role(operator, [index for _, index in node.uses], bool(node.makes))
            node.obstacle = self._obstacle(operator, rule)
        return node

    def _role(self, operator: Operator, slots: list[int], has_results: bool) -> Role:
        context = self._context
        if context.is_plain_cast(operator):
            if not slots:
                return Role.ENTRY
            return Role.MOVER if has_results else Role.EXIT
        if has_results and context.literal(operator.results[0]):
            return Role.CONSTANT
        if context.has(operator, "gives-index") and not slots:
            return Role.INDEX
        if context.has(operator, "moves-data", "compares"):
            data = set(context.data_slots(operator))
            if has_results:
                return Role.MOVER if data and data.issubset(slots) else Role.OTHER
            return Role.READER if data.isdisjoint(slots) else Role.OTHER
        return Role.OTHER

    def _obstacle(self, operator: Operator, rule: OperatorRule) -> str | None:
        if self._context.has(operator, "constant") and not all(map(self._context.literal, operator.results)):
            return f"its {operator.name} has no values"
        if self._context.has(operator, "reads-variable", "writes-variable"):
            return "it reaches a variable, whose type is left alone"
        return None if rule.rows else f"what {operator.name} does with another type is not known"

    def _mark_boundaries(self, operators: list[Operator], wiring: Collection[Operator]) -> None:
        called = {operator.attributes.get("callee") for operator in operators if operator in wiring}
        opaque = [operator for operator in operators if operator not in wiring]
        for function in self._functions.values():
            if not function.is_private or function.name not in called:
                for channel in self._channels_of(function):
                    channel.is_interface = True
        for operator in opaque:
            for block in (*operator.regions, *self._context.use_def.named_by(operator)):
                for channel in self._channels_of(block):
                    channel.obstacle = f"what {operator.name} does with another type is not known"

    def _channels_of(self, block: Block) -> Iterator[Node]:
        for side, values in (("input", block.inputs), ("output", block.outputs)):
            yield from (self._channel((block, side, index)) for index, _ in self._followed(values))

    def makers_of(self, node: Node) -> list[Node]:
        return self._makers_of[node]

    def readers_of(self, node: Node) -> list[Node]:
        return self._readers.get(node, [])

    def upstream(self, nodes: Iterable[Node]) -> set[Node]:
        return reachable(nodes, self.makers_of)

    def downstream(self, nodes: Iterable[Node]) -> set[Node]:
        return reachable(nodes, self.readers_of)

    def components(self, nodes: Collection[Node], shared: Collection[Role] = ()) -> list[list[Node]]:
        """Returns the connected parts.

        A node with a `shared` role connects nothing, and ends each part that reads it.
        """
        sets = DisjointSets()
        inner = [node for node in self.nodes if node in nodes and node.role not in shared]
        for node in inner:
            for maker in self.makers_of(node):
                if maker.role not in shared:
                    sets.join(node, maker)
        parts: dict[Hashable, list[Node]] = {}
        for node in inner:
            parts.setdefault(sets.root(node), []).append(node)
        for part in parts.values():
            part += dict.fromkeys([maker for node in part for maker in self.makers_of(node) if maker.role in shared])
        return list(parts.values())


def reachable(nodes: Iterable[Node], neighbours: Callable[[Node], Iterable[Node]]) -> set[Node]:
    found = set(nodes)
    pending = list(found)
    while pending:
        for node in neighbours(pending.pop()):
            if node not in found:
                found.add(node)
                pending.append(node)
    return found


def start_of(component: list[Node]) -> Subject:
    """Returns where a report says that a component starts: at an input, a cast into it, or its first operator."""
    inputs = (node.makes[0] for node in component if node.is_interface and node.makes and not node.uses)
    entries = (node.operator for node in component if node.role is Role.ENTRY)
    operators = (node.operator or (node.uses[0][0] if node.uses else node.makes[0]) for node in component)
    return next(inputs, None) or next(entries, None) or next(operators)


def positions_in(component: Iterable[Node]) -> set[int]:
    positions: set[int] = set()
    for node in component:
        if node.operator:
            positions.add(node.operator.position)
        else:
            positions.update(user.exit_position if isinstance(user, Block) else user.position for user, _ in node.uses)
            positions.update(value.position for value in node.makes)
    return positions

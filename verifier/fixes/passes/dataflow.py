"""Follows the values of some types from where they are made to where they are read, through calls and regions."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from operator import attrgetter
from typing import Literal

from ...analysis.memo import OperatorMemo
from ...graph.connectivity import DisjointSets, connected_parts, reachable
from ...graph.constants import Constant
from ...graph.edits import Use
from ...graph.model import Block, Operator, Subject, Value
from ...graph.types import Type
from ...rulebook.binding import Ask
from ...rulebook.opacity import why_opaque
from ..context import FixContext

Role = Literal[
    "constant",
    "entry",  # A cast from another type.
    "index",  # Gives positions in a tensor.
    "copy",  # A cast to the same type.
    "mover",
    "channel",  # Hands values from one block to another, or across the graph's interface.
    "exit",  # A cast to another type.
    "reader",  # Compares the values, or takes them as indices.
    "other",
]
SOURCES: tuple[Role, ...] = ("constant", "entry")

_Port = tuple[Block, str, int]
"""One input or output of a block."""
_Wiring = dict[Operator, tuple[list[_Port], list[_Port]]]
"""For each call and control-flow operator, the ports that its operands go to, and that its results come from."""


class Node:
    """An operator, or a channel: the values that cross one block's boundary together, and so must share a type."""

    def __init__(self, role: Role, operator: Operator | None = None, obstacle: str | None = None) -> None:
        self.role = role
        self.operator = operator
        # Why its types cannot change.
        self.obstacle = obstacle
        self.reads: list[Value] = []
        self.makes: list[Value] = []
        self.makers: list[Node] = []
        self.readers: list[Node] = []
        self.constant: Constant | None = None
        # For a channel: where its values are read, and whether callers outside the graph see it.
        self.uses: dict[Use, Value] = {}
        self.is_interface = False


class Flow:
    """The nodes that make or read the followed values, in the order of the graph."""

    def __init__(self, context: FixContext, follows: Callable[[Type], bool]) -> None:
        use_def = context.use_def
        self._context = context
        self._values = {value for value in (*use_def.inputs, *use_def.producers) if value.type and follows(value.type)}
        self._ports = DisjointSets()
        self._channels: dict[Hashable, Node] = {}
        self._roles = OperatorMemo(self._role_and_obstacle)
        self.nodes: list[Node] = []
        linking = [operator for operator in use_def.operators if operator.regions or operator.is_foreign]
        wiring = {operator: ports for operator in linking if (ports := self._wire(operator))}
        touching = set(map(use_def.producers.get, self._values)).union(*map(use_def.users, self._values))
        for block in use_def.blocks:
            self._add_block(block, filter(touching.__contains__, block.operators), wiring)
        self._mark_boundaries(linking, wiring)
        makers = {value: node for node in self.nodes for value in node.makes}
        for node in self.nodes:
            for value in node.reads:
                node.makers.append(makers[value])
                makers[value].readers.append(node)

    def _followed(self, values: Iterable[Value]) -> list[tuple[int, Value]]:
        return [(index, value) for index, value in enumerate(values) if value in self._values]

    def _wire(self, operator: Operator) -> tuple[list[_Port], list[_Port]] | None:
        """Joins the ports of the blocks that a call or control flow runs, and returns its own wiring."""
        context = self._context
        callee, loops = context.use_def.callee(operator), context.has(operator, "loops")
        if not callee and (not context.has(operator, "branches", "loops") or context.why_opaque(operator)):
            return None
        blocks = [callee] if callee else operator.regions
        for index in range(max(len(operator.operands), len(operator.results))):
            for block in blocks:
                self._ports.join((block, "input", index), (blocks[-1], "output" if loops else "input", index))
                if not loops:
                    self._ports.join((block, "output", index), (blocks[-1], "output", index))
        # A branch's first operand is its condition.
        first = int(context.has(operator, "branches"))
        inputs = [(blocks[-1], "input", index - first) for index in range(len(operator.operands))]
        return inputs, [(blocks[-1], "output", index) for index in range(len(operator.results))]

    def _channel(self, port: _Port) -> Node:
        root = self._ports.root(port)
        if root not in self._channels:
            self._channels[root] = Node("channel")
            self.nodes.append(self._channels[root])
        return self._channels[root]

    def _add_use(self, port: _Port, use: Use, value: Value) -> None:
        channel = self._channel(port)
        channel.uses[use] = value
        channel.reads.append(value)

    def _add_block(self, block: Block, operators: Iterable[Operator], wiring: _Wiring) -> None:
        is_followed = self._values.__contains__
        for index, value in self._followed(block.inputs):
            self._channel((block, "input", index)).makes.append(value)
        for operator, (role, obstacle) in self._roles.results(operators, self._context.checked.facts):
            if operator in wiring:
                for index, value in self._followed(operator.operands):
                    self._add_use(wiring[operator][0][index], (operator, index), value)
                for index, value in self._followed(operator.results):
                    self._channel(wiring[operator][1][index]).makes.append(value)
                continue
            node = Node(role, operator, obstacle)
            node.reads += filter(is_followed, operator.operands)
            node.makes += filter(is_followed, operator.results)
            if role == "constant":
                node.constant = self._context.literal(operator.results[0])
                if node.constant is None:
                    node.role, node.obstacle = "other", f"its {operator.name} has no values"
            self.nodes.append(node)
        for index, value in self._followed(block.outputs):
            self._add_use((block, "output", index), (block, index), value)

    def _role_and_obstacle(self, operator: Operator, ask: Ask) -> tuple[Role, str | None]:
        rule = self._context.rule(operator)
        obstacle = why_opaque(operator, rule)
        if rule is None or obstacle:
            return "other", obstacle
        if self._context.has(operator, "reads-variable", "writes-variable"):
            return "other", "it reaches a variable, whose type is left alone"
        return self._role(operator), None if rule.rows else _unknown_in_other_types(operator)

    def _role(self, operator: Operator) -> Role:
        context, makes = self._context, self._followed(operator.results)
        slots = {index for index, _ in self._followed(operator.operands)}
        if context.is_plain_cast(operator):
            if not slots:
                return "entry"
            return "copy" if makes else "exit"
        if context.has(operator, "constant") and makes:
            return "constant"
        if context.has(operator, "gives-index") and not slots:
            return "index"
        if context.has(operator, "moves-data", "compares"):
            data = context.data_slots(operator)
            if makes:
                return "mover" if data and slots.issuperset(data) else "other"
            return "reader" if slots.isdisjoint(data) else "other"
        return "other"

    def _mark_boundaries(self, linking: list[Operator], wiring: _Wiring) -> None:
        use_def = self._context.use_def
        called = set(map(use_def.callee, wiring))
        for function in use_def.functions.values():
            if not function.is_private or function not in called:
                for channel in self._channels_of(function):
                    channel.is_interface = True
        for operator in (each for each in linking if each not in wiring):
            for block in (*operator.regions, *use_def.named_by(operator)):
                for channel in self._channels_of(block):
                    channel.obstacle = _unknown_in_other_types(operator)

    def _channels_of(self, block: Block) -> Iterator[Node]:
        for side, values in (("input", block.inputs), ("output", block.outputs)):
            yield from (self._channel((block, side, index)) for index, _ in self._followed(values))


def _unknown_in_other_types(operator: Operator) -> str:
    return f"what {operator.name} does with another type is not known"


def upstream(nodes: Iterable[Node]) -> set[Node]:
    return reachable(nodes, attrgetter("makers"))


def downstream(nodes: Iterable[Node]) -> set[Node]:
    return reachable(nodes, attrgetter("readers"))


def components(nodes: Iterable[Node], shared: Collection[Role] = ()) -> list[list[Node]]:
    """Returns the connected parts. A node with a `shared` role connects nothing, and ends each part that reads it."""
    inner = dict.fromkeys([node for node in nodes if node.role not in shared])
    parts = connected_parts(inner, lambda node: filter(inner.__contains__, node.makers + node.readers))
    for part in parts:
        part += dict.fromkeys([maker for node in part for maker in node.makers if maker.role in shared])
    return parts


def start_of(component: list[Node]) -> Subject:
    """Returns where a report says that a component starts: at an input, a cast into it, or its first operator."""
    inputs = (node.makes[0] for node in component if node.is_interface and node.makes and not node.uses)
    entries = (node.operator for node in component if node.role == "entry")
    first = component[0]
    users = (user for user, _ in first.uses)
    return next(inputs, None) or next(entries, None) or first.operator or next(users, None) or first.makes[0]


def positions_in(component: Iterable[Node]) -> set[int]:
    positions: set[int] = set()
    for node in component:
        if node.operator:
            positions.add(node.operator.position)
        else:
            positions.update(user.exit_position if isinstance(user, Block) else user.position for user, _ in node.uses)
            positions.update(value.position for value in node.makes)
    return positions

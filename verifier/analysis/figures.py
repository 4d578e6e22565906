"""Measures a graph's weights, MACs and memory, from its types alone."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, partial
from graphlib import CycleError, TopologicalSorter
from itertools import chain, repeat
from operator import attrgetter
from typing import NamedTuple

from ..graph.constants import Constant
from ..graph.model import Block, Figures, Graph, Operator, Value
from ..graph.types import Type, stored_bytes, variable_type
from ..graph.use_def import UseDef
from ..results.summaries import LayerFigures, Summary
from ..rulebook.binding import Ask, BoundOperator
from ..rulebook.language.expressions import OperandError, Scope, SilencedError
from ..rulebook.language.operands import Operand
from ..rulebook.target import Target
from .facts import Facts
from .memo import OperatorMemo
from .memory import Liveness

UNKNOWN = 1 << 256
"""Stands for an amount that is not known. A sum or a maximum that has it stays at least this large."""


class _RuleDigest(NamedTuple):
    """What the measures need of an operator's rule."""

    name: str
    traits: frozenset[str] = frozenset()
    may_have_macs: bool = False
    is_function: bool = False
    """Whether its operands alone decide its results."""


class _Reach(NamedTuple):
    """How a block is reached."""

    runs: int
    held_bytes: int
    """The most that is live outside it while it runs."""
    caller: tuple[Block, int] | None = None
    """The block and the step from which that much is held."""


class Meter:
    """Measures one graph. A layer is an operator that runs with the model, and not one that makes a constant."""

    def __init__(self, graph: Graph, use_def: UseDef, facts: Facts, target: Target) -> None:
        self._graph, self._use_def, self._facts, self._target = graph, use_def, facts, target
        self._size, self._digest = cache(_size), cache(partial(_digest, target))
        self._layers: dict[Block, list[Operator]] = {block: [] for block in use_def.blocks}
        self._weights: dict[Value, int] = {}
        self._weight_bytes: dict[Operator, int] = {}
        self._macs: dict[Operator, int] = {}
        self._sizes: dict[Value, int] = {}
        self._variables: list[Value] = []
        self._kinds: list[tuple[str, str]] = []
        # The blocks that each call or control-flow operator runs.
        self._inner: dict[Operator, Sequence[Block]] = {}
        self._liveness: dict[Block, Liveness] = {}
        self._reaches: dict[Block, _Reach] = {}

    def measure(self) -> Figures:
        self._classify()
        entries = self._graph.public_functions() or [self._graph.declarations]
        order, is_recursive = self._callees_first()
        variable_bytes = sum(self._size(variable.type) for variable in self._variables)
        outside = _Reach(UNKNOWN, UNKNOWN) if is_recursive else _Reach(1, variable_bytes)
        self._reaches = dict.fromkeys(entries, outside)
        self._sizes.update((value, self._size(value.type)) for function in entries for value in function.inputs)
        macs, captured = self._totals(order)
        not_stored = self._not_stored()
        for block in reversed(order):
            if block in self._reaches:
                self._follow(block, not_stored, captured)
        peak, block, step = max(self._peaks(), key=lambda found: found[0])
        reached = list(filter(self._liveness.__contains__, self._use_def.blocks))
        summary = Summary(
            weight_bytes=_known(sum(self._weights.values())),
            macs=None if is_recursive else _known(sum(macs[function] for function in entries)),
            peak_bytes=_known(peak),
            operator_types=tuple((*kind, count) for kind, count in Counter(self._kinds).most_common()),
            layers=tuple(chain.from_iterable(map(self._layer_figures, reached))),
        )
        operators = list(chain.from_iterable(map(self._layers.__getitem__, reached)))
        inputs, outputs = [v for f in entries for v in f.inputs], [v for f in entries for v in f.outputs]
        return Figures(summary, operators, inputs, outputs, list(self._weights), self._live_at(block, step))

    def _classify(self) -> None:
        """Sorts the operators into constants and layers, and gives each weight to the first layer that reads it."""
        constants: set[Value] = set()
        unclaimed: dict[Value, int] = {}
        products: list[Operator] = []
        size_of, digest_of = self._size, self._digest
        for block, layers in self._layers.items():
            for operator in block.operators:
                name, traits, has_macs, is_function = digest_of(operator.name)
                operands, results, claimed = operator.operands, operator.results, 0
                if not operands and results and ("constant" in traits or _holds_constant(operator)):
                    constants.update(results)
                    if size := size_of(results[0].type):
                        self._weights[results[0]] = unclaimed[results[0]] = size
                    continue
                typed = (results if "moves-data" in traits else operands) or results
                self._kinds.append((name, typed[0].type.element if typed and typed[0].type else ""))
                for operand in operands:
                    if operand in unclaimed:
                        claimed += unclaimed.pop(operand)
                if is_function and operands and results and constants.issuperset(operands):
                    constants.update(results)
                    if not has_macs:
                        unclaimed[results[0]] = claimed
                        continue
                elif "declares-variable" in traits:
                    attributes = operator.attributes
                    self._variables.append(Value(str(attributes.get("name")), variable_type(attributes)))
                    continue
                else:
                    for result in results:
                        self._sizes[result] = size_of(result.type)
                layers.append(operator)
                if has_macs:
                    products.append(operator)
                if claimed:
                    self._weight_bytes[operator] = claimed
                if operator.regions:
                    self._inner[operator] = operator.regions
                elif not is_function and (callee := self._use_def.callee(operator)):
                    self._inner[operator] = [callee]
        self._macs.update(OperatorMemo(self._count_macs).results(products, self._facts))

    def _count_macs(self, operator: Operator, ask: Ask) -> int:
        target = self._target.reading(operator)
        for rule in (*target.signatures(operator.name, operator.attributes), target.description(operator.name)):
            if rule and rule.multiplications and "accumulates" in rule.traits:
                try:
                    count = rule.multiplications.number(BoundOperator(rule, operator, target, ask).scope)
                except (SilencedError, OperandError):
                    return UNKNOWN
                return UNKNOWN if count is None or count < 0 else int(count)
        return 0

    def _not_stored(self) -> set[Value]:
        layers = (op for ops in self._layers.values() for op in ops if op not in self._inner)
        found = OperatorMemo(self._find_not_stored).results(layers if self._target.not_stored else (), self._facts)
        return {operator.results[index] for operator, indices in found for index in indices}

    def _find_not_stored(self, operator: Operator, ask: Ask) -> list[int]:
        """Returns the indices of an operator's results that the target does not store."""
        indices = []
        for index, result in enumerate(operator.results):
            if result.type:
                tensor = Operand(result.name, result.type, partial(ask, len(operator.operands) + index))
                scope = Scope({**self._target.names, "tensor": tensor})
                indices += [index] * any(condition(scope) for condition in self._target.not_stored)
        return indices

    def _callees_first(self) -> tuple[list[Block], bool]:
        """Returns the blocks, each before those that run it, and whether recursion leaves them in no such order."""
        runs = {
            block: [inner for operator in filter(self._inner.__contains__, layers) for inner in self._inner[operator]]
            for block, layers in self._layers.items()
        }
        try:
            return list(TopologicalSorter(runs).static_order()), False
        except CycleError:
            return self._use_def.blocks[::-1], True

    def _totals(self, order: Sequence[Block]) -> tuple[Counter[Block], dict[Operator, Sequence[Value]]]:
        """Returns the MACs of one run of each block, and the outer tensors that each operator's regions read."""
        macs: Counter[Block] = Counter()
        captured: dict[Operator, Sequence[Value]] = {}
        free: dict[Block, list[Value]] = {}
        functions = set(self._graph.functions)
        for block in order:
            layers = self._layers[block]
            total = sum(filter(None, map(self._macs.get, layers)))
            for operator in filter(self._inner.__contains__, layers):
                captured[operator] = [value for region in operator.regions for value in free.get(region, ())]
                costliest = max(macs[inner] for inner in self._inner[operator])
                total += costliest * (UNKNOWN if "loops" in self._digest(operator.name).traits else 1)
            macs[block] = min(total, UNKNOWN)
            if block not in functions:
                read = {*block.outputs, *(v for op in layers for v in (*op.operands, *captured.get(op, ())))}
                free[block] = list(read.difference(block.inputs, *(op.results for op in block.operators)))
        return macs, captured

    def _follow(self, block: Block, not_stored: set[Value], captured: dict[Operator, Sequence[Value]]) -> None:
        """Finds the lifetimes in a block whose callers are all known, and notes how it reaches the blocks in it."""
        layers, reach, sizes = self._layers[block], self._reaches[block], self._sizes
        liveness = self._liveness[block] = Liveness(layers, block.inputs, block.outputs, sizes, not_stored, captured)
        for step, operator in enumerate(layers if self._inner else (), 1):
            if operator not in self._inner:
                continue
            held = reach.held_bytes + liveness.live_bytes[step] - sum(sizes[result] for result in operator.results)
            is_loop = "loops" in self._digest(operator.name).traits
            for inner in self._inner[operator]:
                before = self._reaches.get(inner, _Reach(0, -1))
                runs = min(before.runs + (UNKNOWN if is_loop else reach.runs), UNKNOWN)
                is_most = held > before.held_bytes and inner not in self._liveness
                self._reaches[inner] = _Reach(runs, held, (block, step)) if is_most else before._replace(runs=runs)
                # An input takes memory of its own, unless it is a constant or its caller holds it all the while.
                for operand, value in zip(reversed(operator.operands), reversed(inner.inputs), strict=False):
                    is_stored = operand in sizes and operand not in not_stored
                    if is_loop or (is_stored and (operator, operand) in liveness.handed_on):
                        sizes[value] = self._size(value.type)

    def _peaks(self) -> Iterator[tuple[int, Block, int]]:
        """Yields the most that is live in each block, with the first operator's step at which it is."""
        for block, liveness in self._liveness.items():
            most = max(liveness.live_bytes)
            step = liveness.live_bytes.index(most, 1) if most in liveness.live_bytes[1:] else 0
            yield self._reaches[block].held_bytes + most, block, step

    def _layer_figures(self, block: Block) -> Iterator[LayerFigures]:
        layers, (runs, held, _) = self._layers[block], self._reaches[block]

        # A model repeats its layers, and equal ones share a record.
        @cache
        def figures(spelled: str, weight_bytes: int, macs: int, live_bytes: int) -> LayerFigures:
            name = self._digest(spelled).name
            return LayerFigures(name, _known(weight_bytes), _known(macs * runs), _known(held + live_bytes))

        weights, macs = (map(each.get, layers, repeat(0)) for each in (self._weight_bytes, self._macs))
        return map(figures, map(attrgetter("name"), layers), weights, macs, self._liveness[block].live_bytes[1:])

    def _live_at(self, block: Block, step: int) -> list[Value]:
        live = self._liveness[block].live_at(step)
        while caller := self._reaches[block].caller:
            block, step = caller
            results = set(self._layers[block][step - 1].results)
            live += [value for value in self._liveness[block].live_at(step) if value not in results]
        return [value for value in (*live, *self._variables) if self._size(value.type)]


def _digest(target: Target, spelled: str) -> _RuleDigest:
    rule = target.description(spelled)
    if rule is None:
        return _RuleDigest(spelled)
    # Control flow and CUSTOM give lists, and a profile's signature for a CUSTOM operator may count its MACs.
    gives_list = any(output.is_list for output in rule.outputs)
    return _RuleDigest(rule.name, rule.traits, "accumulates" in rule.traits or gives_list, not gives_list)


def _known(amount: int) -> int | None:
    return amount if amount < UNKNOWN else None


def _size(type: Type | None) -> int:
    size = stored_bytes(type)
    return UNKNOWN if size is None else size


def _holds_constant(operator: Operator) -> bool:
    return any(isinstance(attribute, Constant) for attribute in operator.attributes.values())

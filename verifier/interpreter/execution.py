"""Runs a whole graph: its blocks, control flow, calls and variables."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from ..graph.model import CALL, Block, Graph, Operator, Value
from ..rulebook.binding import BoundOperator
from ..rulebook.opacity import later_rule, why_opaque
from ..rulebook.target import Target, later_rules
from .evaluation import Evaluated, blaming, evaluate, evaluate_foreign, stored
from .inputs import match_inputs
from .outcomes import DEFAULT_LIMITS, BrokenRequirement, LimitError, Limits, RunError
from .schedule import schedule
from .tensors import Array
from .variables import VariableStore

Observer = Callable[[Operator, Sequence[Array], Sequence[Array]], None]
"""A callback for each operator that has just run, with its operands and its results. It must not change the arrays."""
_Values = Mapping[Value, Array]
_CONTROL_FLOW = (CALL, "tf.If", "COND_IF", "WHILE_LOOP")
_ACCESSES = ("VARIABLE_READ", "VARIABLE_WRITE")
STATEFUL = frozenset({*_CONTROL_FLOW, *_ACCESSES, "VARIABLE"})
"""The operators that need more than their operands, and so have no kernel. They only hand arrays on."""


class Run(NamedTuple):
    outputs: list[Array]
    broken_requirements: list[BrokenRequirement]
    """In the order in which they broke. An operator that runs many times is listed once for each rule."""


def run_graph(
    graph: Graph,
    target: Target,
    inputs: Sequence[Any] | Mapping[str, Any],
    observe: Observer | None = None,
    limits: Limits = DEFAULT_LIMITS,
    function: Block | None = None,
) -> Run:
    """Runs a function of a graph, by default its entry, on inputs as `match_inputs` takes them. Raises RunError.

    The target gives the version whose operators the graph uses; the graph need not conform to it. The graph's file
    must still be open, since constants are read as they are needed. An unused constant is not run or observed.
    """
    function = function or graph.entry()
    if function is None:
        raise RunError("the graph has no function to run")
    execution = Execution(graph, target, observe, limits)
    try:
        outputs = execution.run_block(function, match_inputs(function, inputs))
    except RunError as error:
        error.broken_requirements = list(execution.broken.values())
        raise
    # A result may be a read-only view of a constant, or share memory with an input.
    return Run([np.array(output, order="C") for output in outputs], list(execution.broken.values()))


class _Frame(dict[Value, Array]):
    """The live values of a block that is running. Any other is looked up in the enclosing block."""

    def __init__(self, outer: _Values | None) -> None:
        self._outer = outer

    def __missing__(self, value: Value) -> Array:
        if self._outer is None:
            raise RunError(f"{value.name} is used but never defined")
        return self._outer[value]


class Execution:
    """The state of one run."""

    def __init__(self, graph: Graph, target: Target, observe: Observer | None, limits: Limits) -> None:
        self._observe, self._limits = observe, limits
        self._functions = {function.name: function for function in graph.functions}
        self._schedule, self._bind = cache(schedule), cache(partial(_bound, target))
        self._variables = VariableStore(graph, limits)
        self._iterations = self._depth = self._live_bytes = 0
        self.broken: dict[tuple[Operator, str | None], BrokenRequirement] = {}

    def run_block(self, block: Block, arguments: Sequence[Array], outer: _Values | None = None) -> list[Array]:
        if self._depth > self._limits.depth:
            raise LimitError(f"calls and regions nest deeper than the limit of {self._limits.depth}")
        values = _Frame(outer)
        values.update(zip(block.inputs, stored(arguments, block.inputs), strict=True))
        # The caller has counted the values that it passes in.
        counted: dict[Value, int] = {}
        self._depth += 1
        for operator, freed in self._schedule(block).items():
            self._run_operator(operator, values)
            for result in operator.results:
                counted[result] = values[result].nbytes
                self._live_bytes += counted[result]
            if self._live_bytes > self._limits.bytes:
                with blaming(operator, ()):
                    raise LimitError(f"the values in use pass the limit of {self._limits.bytes:,} bytes")
            for value in freed:
                del values[value]
                self._live_bytes -= counted.pop(value, 0)
        self._depth -= 1
        self._live_bytes -= sum(counted.values())
        return [values[output] for output in block.outputs]

    def _run_operator(self, operator: Operator, values: dict[Value, Array]) -> None:
        operands = [values[operand] for operand in operator.operands]
        results, broken = self._evaluate(operator, operands, values)
        for requirement in broken:
            self.broken.setdefault((operator, requirement.rule), requirement)
        values.update(zip(operator.results, results, strict=True))
        if self._observe:
            self._observe(operator, operands, results)

    def _evaluate(self, operator: Operator, operands: Sequence[Array], values: _Values) -> Evaluated:
        if operator.name not in STATEFUL:
            if bound := self._bind(operator):
                return evaluate(bound, operands, self._limits)
            return evaluate_foreign(operator, operands, self._limits)
        if operator.name in _ACCESSES:
            return self._variables.access(operator, operands)
        try:
            results = self._control_flow(operator, operands, values) if operator.name in _CONTROL_FLOW else []
            return stored(results, operator.results), []
        except RunError:
            # Other exceptions come from the observer, and must not be blamed on the operator.
            with blaming(operator, operands):
                raise

    def _control_flow(self, operator: Operator, operands: Sequence[Array], values: _Values) -> Sequence[Array]:
        if operator.name == CALL:
            return self._call(operator.attributes.get("callee"), operands)
        if operator.name == "tf.If":
            function = operator.attributes.get("then_branch" if _truth(operands[:1]) else "else_branch")
            return self._call(function, operands[1:])
        if len(operator.regions) != 2:
            raise RunError(f"it needs 2 graphs, but has {len(operator.regions)}")
        if operator.name == "COND_IF":
            branch = operator.regions[0 if _truth(operands[:1]) else 1]
            # A branch that declares no inputs reads the enclosing block's values instead.
            return self.run_block(branch, operands[1:] if branch.inputs else (), values)
        cond_graph, body_graph = operator.regions
        while _truth(self.run_block(cond_graph, operands, values)):
            self._count_iteration()
            operands = self.run_block(body_graph, operands, values)
        return operands

    def _call(self, name: object, operands: Sequence[Array]) -> Sequence[Array]:
        if str(name) not in self._functions:
            raise RunError(f"the file has no body for the function {name}")
        self._count_iteration()
        return self.run_block(self._functions[str(name)], operands)

    def _count_iteration(self) -> None:
        self._iterations += 1
        if self._iterations > self._limits.iterations:
            raise LimitError(f"the run passes the limit of {self._limits.iterations:,} loop iterations and calls")


def _bound(target: Target, operator: Operator) -> BoundOperator | None:
    """Binds an operator to its rule.

    An operator or an attribute that the target's version lacks has the meaning that a later version gives it.
    """
    if operator.is_foreign:
        return None
    rule = target.reading(operator).operator(operator.name)
    if rule is None:
        rule = next(later_rules(target.spec, operator.name), None)
    elif why_opaque(operator, rule):
        rule = later_rule(operator, rule) or rule
    return BoundOperator(rule, operator, target) if rule else None


def _truth(arrays: Sequence[Array]) -> bool:
    if len(arrays) != 1 or arrays[0].size != 1:
        raise RunError("its condition is not a single element")
    return bool(arrays[0].item())

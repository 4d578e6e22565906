"""Runs a whole graph: its blocks, control flow, calls and variables."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..graph.model import CALL, Block, Graph, Operator, Value
from ..rulebook.binding import BoundOperator
from ..rulebook.opacity import later_rule, why_opaque
from ..rulebook.target import Target, shipped_operator
from .evaluation import blaming, evaluate, evaluate_foreign, named_arguments, stored
from .inputs import match_inputs
from .outcomes import DEFAULT_LIMITS, BrokenRequirement, LimitError, Limits, RunError
from .schedule import Scheduler
from .step import Step
from .tensors import Array
from .variables import VariableStore

Observer = Callable[[Operator, Sequence[Array], Sequence[Array]], None]
"""A callback for each operator that has just run, with its operands and its results. It must not change the arrays."""
_Values = Mapping[Value, Array]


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
        execution.declare_variables()
        outputs = execution.run_block(function, match_inputs(function, inputs), {})
    except RunError as error:
        error.broken_requirements = list(execution.broken.values())
        raise
    # A result may be a read-only view of a constant, or share memory with an input.
    return Run([np.array(output, order="C") for output in outputs], list(execution.broken.values()))


class Execution:
    """The state of one run."""

    def __init__(self, graph: Graph, target: Target, observe: Observer | None, limits: Limits) -> None:
        self._graph, self._target, self._observe, self._limits = graph, target, observe, limits
        self._functions = {function.name: function for function in graph.functions}
        self._scheduler = Scheduler(limits.depth)
        self._bound: dict[Operator, BoundOperator | None] = {}
        self._variables = VariableStore(self._record)
        self._iterations = self._depth = self._live_bytes = 0
        self.broken: dict[tuple[Operator, str | None], BrokenRequirement] = {}

    def declare_variables(self) -> None:
        """Creates every variable before the run starts, wherever it is declared."""
        for block in self._graph.blocks():
            for operator in block.operators:
                if operator.name == "VARIABLE" and (bound := self._bind(operator)):
                    with blaming(operator, ()):
                        self._variables.declare(Step(operator, bound.rule, self._limits), named_arguments(bound, ()))

    def run_block(self, block: Block, arguments: Sequence[Array], outer: _Values) -> list[Array]:
        if self._depth > self._limits.depth:
            raise LimitError(f"calls and regions nest deeper than the limit of {self._limits.depth}")
        schedule = self._scheduler.schedule(block)
        for value in schedule.captured:
            if value not in outer:
                raise RunError(f"{value.name} is used but never defined")
        values = {value: outer[value] for value in schedule.captured}
        values.update(zip(block.inputs, stored(arguments, block.inputs), strict=True))
        # The caller has counted the values that it passes in.
        counted: dict[Value, int] = {}
        self._depth += 1
        for operator, freed in schedule.steps:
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
        bound = self._bind(operator)
        broken: list[BrokenRequirement] = []
        if operator.name in STATEFUL:
            results = self._run_stateful(operator, operands, values)
        elif bound:
            results, broken = evaluate(bound, operands, self._limits)
        else:
            results, broken = evaluate_foreign(operator, operands, self._limits)
        for requirement in broken:
            self._record(requirement)
        values.update(zip(operator.results, results, strict=True))
        if self._observe:
            self._observe(operator, operands, results)

    def _run_stateful(self, operator: Operator, operands: Sequence[Array], values: _Values) -> list[Array]:
        try:
            return stored(STATEFUL[operator.name](self, operator, operands, values), operator.results)
        except RunError:
            # Other exceptions come from the observer, and must not be blamed on the operator.
            with blaming(operator, operands):
                raise

    def _bind(self, operator: Operator) -> BoundOperator | None:
        """Binds an operator to its rule.

        An operator or an attribute that the target's version lacks has the meaning that a later version gives it.
        """
        if operator not in self._bound:
            rule = None if operator.is_foreign else self._target.reading(operator).operator(operator.name)
            if rule is None and not operator.is_foreign:
                later = (shipped_operator(spec, operator.name) for spec in self._target.spec.newer())
                rule = next(filter(None, later), None)
            elif rule and why_opaque(operator, rule):
                rule = later_rule(operator, rule) or rule
            self._bound[operator] = BoundOperator(rule, operator, self._target) if rule else None
        return self._bound[operator]

    def _record(self, requirement: BrokenRequirement) -> None:
        self.broken.setdefault((requirement.operator, requirement.rule), requirement)

    def _count_iteration(self) -> None:
        self._iterations += 1
        if self._iterations > self._limits.iterations:
            raise LimitError(f"the run passes the limit of {self._limits.iterations:,} loop iterations and calls")

    def _call(self, operator: Operator, operands: Sequence[Array], values: _Values) -> Sequence[Array]:
        return self._run_function(str(operator.attributes.get("callee")), operands)

    def _tf_if(self, operator: Operator, operands: Sequence[Array], values: _Values) -> Sequence[Array]:
        branch = "then_branch" if _truth(operands[:1]) else "else_branch"
        return self._run_function(str(operator.attributes.get(branch)), operands[1:])

    def _run_function(self, name: str, operands: Sequence[Array]) -> Sequence[Array]:
        if name not in self._functions:
            raise RunError(f"the file has no body for the function {name}")
        self._count_iteration()
        return self.run_block(self._functions[name], operands, {})

    def _cond_if(self, operator: Operator, operands: Sequence[Array], values: _Values) -> Sequence[Array]:
        then_graph, else_graph = _two_regions(operator)
        branch = then_graph if _truth(operands[:1]) else else_graph
        # A branch that declares no inputs reads the enclosing block's values instead.
        return self.run_block(branch, operands[1:] if branch.inputs else (), values)

    def _while_loop(self, operator: Operator, operands: Sequence[Array], values: _Values) -> Sequence[Array]:
        cond_graph, body_graph = _two_regions(operator)
        while _truth(self.run_block(cond_graph, operands, values)):
            self._count_iteration()
            operands = self.run_block(body_graph, operands, values)
        return operands

    def _variable(self, operator: Operator, operands: Sequence[Array], values: _Values) -> Sequence[Array]:
        return []

    def _variable_write(self, operator: Operator, operands: Sequence[Array], values: _Values) -> Sequence[Array]:
        if len(operands) != 1:
            raise RunError(f"it has {len(operands)} operands, not 1")
        self._variables.write(operator, operands[0])
        return []

    def _variable_read(self, operator: Operator, operands: Sequence[Array], values: _Values) -> Sequence[Array]:
        return [self._variables.read(operator)]


STATEFUL = {
    CALL: Execution._call,
    "tf.If": Execution._tf_if,
    "COND_IF": Execution._cond_if,
    "WHILE_LOOP": Execution._while_loop,
    "VARIABLE": Execution._variable,
    "VARIABLE_READ": Execution._variable_read,
    "VARIABLE_WRITE": Execution._variable_write,
}
"""The operators that need more than their operands, and so have no kernel."""


def _two_regions(operator: Operator) -> Sequence[Block]:
    if len(operator.regions) != 2:
        raise RunError(f"it needs 2 graphs, but has {len(operator.regions)}")
    return operator.regions


def _truth(arrays: Sequence[Array]) -> bool:
    if len(arrays) != 1 or arrays[0].size != 1:
        raise RunError("its condition is not a single element")
    return bool(arrays[0].item())

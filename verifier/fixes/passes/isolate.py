"""Gives a control-flow graph its own copy, or an input, for each value of an enclosing graph that it reads."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from ...graph.model import Block, Operator, Value
from ...rulebook.fix_rules import Safety
from ..context import FixContext
from ..plans import Pass, Plan, Proposal


def _propose(context: FixContext, safety: Safety) -> Iterator[Proposal]:
    owners = Counter(region for operator in context.operators() for region in operator.regions)
    # Only a flatbuffer can give one graph to two operators, which might have to pass it different values.
    if max(owners.values(), default=0) > 1:
        return
    for operator in (operator for function in context.checked.graph.functions for operator in function.operators):
        if operator.regions:
            message = f"gave the graphs of {operator.name} their own inputs and constants"
            plan = Plan(operator, message, "passes outer values in as inputs, and repeats constants inside")
            _isolate(context, plan, operator)
            if plan.redirected:
                yield plan


def _isolate(context: FixContext, plan: Plan, operator: Operator) -> Sequence[Value]:
    """Plans the change to one operator, after those nested in it, and returns the operands that it then has."""
    if (
        not context.has(operator, "branches", "loops")
        or context.obstacle(operator)
        or not _passes_every_input(context, operator)
    ):
        return operator.operands
    stand_ins, passed = {}, dict[Value, None]()
    for region in operator.regions:
        read = [value for inner in region.operators for value in _isolate(context, plan, inner)] + region.outputs
        defined = {*region.inputs, *(value for inner in region.operators for value in inner.results)}
        captured = [value for value in dict.fromkeys(read) if value not in defined]
        stand_ins[region] = _repeated_constants(context, plan, region, captured)
        passed.update(dict.fromkeys(value for value in captured if value not in stand_ins[region]))
    for region in operator.regions:
        plan.more_inputs[region] = [Value("", value.type, region.position) for value in passed]
        own = dict(zip(passed, plan.more_inputs[region], strict=True)) | stand_ins[region]
        uses: dict[Operator | Block, Sequence[Value]] = {region: region.outputs}
        uses |= {inner: plan.rewritten.get(inner, inner).operands for inner in region.operators}
        for user, values in uses.items():
            plan.redirected |= {(user, index): own[value] for index, value in enumerate(values) if value in own}
    if context.has(operator, "loops"):
        # The body hands each one on to the next iteration as it is.
        body = operator.regions[-1]
        plan.more_outputs[body] = plan.more_inputs[body]
        plan.more_results[operator] = [Value("", value.type) for value in passed]
    plan.rewritten[operator] = Operator(operator.name, [*operator.operands, *passed], (), operator.attributes)
    return plan.rewritten[operator].operands


def _passes_every_input(context: FixContext, operator: Operator) -> bool:
    """Says whether an operator's regions take all its operands. TOSA 0.80 lets a branch take none."""
    first = int(context.has(operator, "branches"))
    return all(len(region.inputs) == len(operator.operands) - first for region in operator.regions)


def _repeated_constants(context: FixContext, plan: Plan, region: Block, values: list[Value]) -> dict[Value, Value]:
    """Copies each captured constant to the start of a region, since many operands must be literal constants."""
    copies = {}
    for value in values:
        if region.operators and context.checked.facts.of(value, "is_literal"):
            constant, copies[value] = context.use_def.producers[value], Value("", value.type)
            copy = Operator(constant.name, [], [copies[value]], constant.attributes, constant.position)
            plan.inserted[copy] = region.operators[0]
            plan.retired.append(constant)
    return copies


REGIONS = Pass(_propose, "graph/not-isolated")

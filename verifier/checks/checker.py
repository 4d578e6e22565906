"""Runs every check over a graph."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from ..analysis.facts import Facts
from ..diagnostics.findings import Checked, Finding, finding, violation
from ..graph.constants import Constant
from ..graph.model import Block, Graph, Operator, Value
from ..graph.use_def import UseDef
from ..rulebook.specification import version_number
from ..rulebook.target import Target
from . import type_support, variables
from .constant_data import check_constant
from .device import check_device
from .operators import OperatorChecker
from .predicates import Outcome
from .structure import check_structure
from .tensors import TensorChecker


def check(graph: Graph, target: Target) -> Checked:
    checked = check_against(graph, target)
    if graph.declared_target:
        from .declared_target import breaches, narrower_target

        if declared := narrower_target(graph.declared_target, graph.version, target):
            checked.findings.extend(breaches(check_against(graph, declared), checked))
    return checked


def check_against(graph: Graph, target: Target) -> Checked:
    """Checks a graph against this target alone, whatever it declares of itself."""
    use_def = UseDef(graph)
    checked = Checked(graph, target, use_def, Facts(use_def, target), [], Counter(graph.undecided))
    findings = checked.findings
    findings += _check_version(graph, target)
    findings += check_device(graph, target)
    findings += check_structure(graph, use_def, target)
    tensors = TensorChecker(target)
    operators = OperatorChecker(target, checked.facts, tensors)
    for block in use_def.blocks:
        for value in block.inputs:
            _check_interface(checked, tensors, value, None)
        for operator, outcome in operators.check(block.operators):
            findings += [Finding(found, operator) for found in outcome.violations]
            if outcome.undecided:
                checked.undecided.update(outcome.undecided)
        for value in dict.fromkeys(block.outputs):
            _check_interface(checked, tensors, value, block)
    findings += _check_data(use_def, target)
    return checked


def _check_version(graph: Graph, target: Target) -> Iterator[Finding]:
    if graph.version and version_number(graph.version) > version_number(target.spec.version):
        subject = graph.functions[0] if graph.functions else graph.declarations
        yield finding("file/newer-version", subject, declared=graph.version, checked=target.spec.version)


def _check_interface(checked: Checked, tensors: TensorChecker, value: Value, outputs_of: Block | None) -> None:
    outcome, target, type = Outcome(), checked.target, value.type
    tensors.check([type], outcome, admitted=type is not None and type.element in target.spec.interface_elements)
    side = "output" if outputs_of else "input"
    if type and type.kind == "shape":
        outcome.violations.append(violation("graph/shape-interface", {"side": side, "type": type}))
    elif type and not outputs_of and type.element in target.spec.elements:
        found = type_support.unmet_need(
            "type", f"an input of {type.element}", target.spec.elements[type.element], target
        )
        # Where an operator reads it, that operator's rows decide.
        if found and not any(isinstance(user, Operator) for user in checked.use_def.users(value)):
            outcome.violations.append(found)
    checked.findings.extend(Finding(found, value, outputs_of) for found in outcome.violations)
    checked.undecided.update(outcome.undecided)


def _check_data(use_def: UseDef, target: Target) -> Iterator[Finding]:
    """Checks constants and variables, which differ even between operators that look alike."""
    by_name: dict[str, list[Operator]] = {}
    for block in use_def.blocks:
        for operator in block.operators:
            by_name.setdefault(operator.name, []).append(operator)
    variable_operators: list[tuple[str, Operator]] = []
    for name, operators in by_name.items():
        rule = target.operator(name)
        if rule is None:
            continue
        variable_operators += [(trait, op) for trait in variables.TRAITS if trait in rule.traits for op in operators]
        if all(attribute.kind != "constant" for attribute in rule.attributes):
            continue
        for operator in operators:
            holder = operator.results[0].type if operator.results else None
            for constant in operator.attributes.values():
                if isinstance(constant, Constant):
                    yield from (Finding(found, operator) for found in check_constant(constant, holder, target.spec))
    yield from variables.check_variables(variable_operators, use_def.blocks)

"""Runs every check over a graph."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Hashable, Iterable, Iterator

from ..analysis.facts import Facts, Recipe
from ..analysis.memo import OperatorMemo
from ..analysis.versions import older_version
from ..diagnostics.findings import Checked, Finding, Violation, finding, violation
from ..graph.constants import Constant
from ..graph.model import CALL, Block, Graph, Operator, Value
from ..graph.use_def import UseDef
from ..rulebook.signature import CUSTOM_NAME, VARIABLE_TRAITS
from ..rulebook.specification import version_names, version_number
from ..rulebook.target import Target
from . import type_support
from .constant_data import check_constant
from .custom_operators import check_custom_operators
from .declared_target import breaches, narrower_target
from .device import check_device
from .operators import OperatorChecker
from .predicates import Outcome
from .requirements import decide_on_constants
from .structure import check_structure
from .tensors import check_tensors
from .transposes import check_transposes
from .validity import with_validity
from .variables import check_variables
from .version_skew import older_target, with_skew


def check(graph: Graph, target: Target, *, reads_weights: bool = False) -> Checked:
    return Checker(target, reads_weights).check(graph)


class Checker:
    """Checks a graph and its revisions against one target, deciding each distinct operator once."""

    def __init__(self, target: Target, reads_weights: bool = False) -> None:
        """With `reads_weights`, it also looks for constants that are stored twice."""
        self._target = target
        self._reads_weights = reads_weights
        self._recipes: dict[Hashable, Recipe] = {}
        self._operators = OperatorMemo(OperatorChecker(target).decide)

    def check(self, graph: Graph) -> Checked:
        checked = self.check_against_target(graph)
        declared = graph.declared_target and narrower_target(graph.declared_target, graph.version, self._target)
        if declared:
            checked.findings.extend(breaches(Checker(declared).check_against_target(graph), checked))
        if checked.is_valid and checked.is_well_formed:
            checked.findings.extend(check_transposes(checked))
            if self._reads_weights:
                from .duplicates import check_duplicates

                checked.findings.extend(check_duplicates(checked))
        return checked

    def check_against_target(self, graph: Graph) -> Checked:
        """Checks a graph against the target alone, whatever it declares of itself."""
        if older := older_version(graph, self._target.spec.version):
            as_written = Checker(older_target(graph, older, self._target)).check_against_target(graph)
            return with_skew(as_written, self._target, self)
        checked = self._check_as_written(graph)
        if not checked.is_well_formed:
            return checked
        # Every dynamic size leaves a limit undecided, so a static graph is spared the search for one.
        is_dynamic = bool(checked.undecided) and checked.use_def.has_dynamic_size
        if not (passes_constants := _passes_constants(checked)) and not is_dynamic:
            return checked
        from .refinements import with_refinements

        return with_refinements(checked, self._check_as_written, inlines=passes_constants, infers=is_dynamic)

    def check_operators(self, graph: Graph, operators: Container[Operator] | None = None) -> Checked:
        """Checks the interface of each block, and these operators or else all, but nothing that spans operators."""
        target, use_def = self._target, UseDef(graph)
        facts = Facts(use_def, target, recipes=self._recipes)
        checked = Checked(graph, target, self, use_def, facts, [], Counter(graph.undecided))
        findings = checked.findings
        chosen = use_def.operators if operators is None else list(filter(operators.__contains__, use_def.operators))
        for block in use_def.blocks:
            for value in block.inputs:
                _check_interface(checked, value, None)
            for value in dict.fromkeys(block.outputs):
                _check_interface(checked, value, block)
        to_evaluate: dict[Operator, list[str]] = {}
        for operator, outcome in self._operators.results(chosen, checked.facts):
            if outcome.violations:
                findings += [Finding(found, operator) for found in outcome.violations]
            if outcome.undecided:
                checked.undecided.update(outcome.undecided)
            if outcome.left_to_interpreter is not None:
                to_evaluate[operator] = outcome.left_to_interpreter
        findings += _check_data(chosen, target)
        decide_on_constants(checked, to_evaluate)
        return checked

    def violations(self, operator: Operator, facts: Facts) -> list[Violation]:
        return self._operators.result(operator, facts).violations

    def _check_as_written(self, graph: Graph) -> Checked:
        checked, target = self.check_operators(graph), self._target
        structural = list(check_structure(graph, checked.use_def, target))
        checked.findings[:0] = [*_check_version(graph, target), *check_device(graph, target), *structural]
        checked.findings.extend(_check_variables(checked.use_def, target))
        return with_validity(checked, structural)


def _passes_constants(checked: Checked) -> bool:
    """Says whether a constant goes into a call or comes out of one."""
    use_def = checked.use_def
    calls = [(op, callee) for op in use_def.operators if op.name == CALL and (callee := use_def.callee(op))]
    values = (value for call, callee in calls for value in (*call.operands, *callee.outputs))
    return any(checked.facts.of(value, "is_constant") for value in values)


def _check_version(graph: Graph, target: Target) -> Iterator[Finding]:
    if graph.version and version_number(graph.version) > version_number(target.spec.version):
        subject = graph.functions[0] if graph.functions else graph.declarations
        rule_id = "file/newer-version" if graph.version in version_names() else "file/unknown-version"
        yield finding(rule_id, subject, declared=graph.version, checked=target.spec.version)


def _check_interface(checked: Checked, value: Value, outputs_of: Block | None) -> None:
    outcome, target, type = Outcome(), checked.target, value.type
    check_tensors([type], target, outcome, admitted=type is not None and type.element in target.spec.interface_elements)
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
    violations = (found for found in outcome.violations if not type_support.is_waived(found, target))
    checked.findings.extend(Finding(found, value, outputs_of) for found in violations)
    checked.undecided.update(outcome.undecided)


def _check_variables(use_def: UseDef, target: Target) -> Iterator[Finding]:
    rules = {name: target.operator(name) for name in {operator.name for operator in use_def.operators}}
    traits = {name: t for name, rule in rules.items() for t in VARIABLE_TRAITS if rule and t in rule.traits}
    if traits:
        operators = [(traits[operator.name], operator) for operator in use_def.operators if operator.name in traits]
        yield from check_variables(operators, use_def.blocks)


def _check_data(all_operators: Iterable[Operator], target: Target) -> Iterator[Finding]:
    """Checks what an operator's rule cannot: the data of its constants, and whether a custom one is listed."""
    by_name: dict[str, list[Operator]] = {}
    for operator in all_operators:
        by_name.setdefault(operator.name, []).append(operator)
    for name, operators in by_name.items():
        rule = target.operator(name)
        if rule is None:
            continue
        if any(attribute.name == CUSTOM_NAME for attribute in rule.attributes):
            yield from check_custom_operators(rule, operators, target)
        if all(attribute.kind != "constant" for attribute in rule.attributes):
            continue
        for operator in operators:
            holder = operator.results[0].type if operator.results else None
            for constant in operator.attributes.values():
                if isinstance(constant, Constant):
                    for found in check_constant(constant, holder, target.spec):
                        yield Finding(found, operator)

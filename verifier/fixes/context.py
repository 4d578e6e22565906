"""What the rules say about the operators of one checked graph, as far as fixes need to know."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Container, Hashable, Iterable, Sequence
from contextlib import suppress
from functools import cache, cached_property, lru_cache, partial
from typing import Any

from ..analysis.memo import OperatorMemo
from ..checks.type_support import cast_route, is_relaxed, supports
from ..diagnostics.findings import Checked, Finding, FindingKey, Violation
from ..graph import dtypes
from ..graph.constants import Constant
from ..graph.model import Block, Operator, Subject, Value
from ..graph.types import Type
from ..rulebook import needs
from ..rulebook.binding import Ask, BoundOperator
from ..rulebook.fix_rules import FixRule
from ..rulebook.language.expressions import OperandError, SilencedError
from ..rulebook.opacity import why_opaque
from ..rulebook.signature import Argument, OperatorRule, match_arguments
from ..rulebook.target import Target
from .builder import CAST, Builder, BuildError

NARROWER = {"f64": "f32", "i64": "i32"}
TYPE_RULES = ("type/", "target/forbidden-type")
OLDER_VERSION = "file/older-version"

Admits = Callable[[str], bool]
"""Says whether the user wants a rule's findings reported, and so fixed."""
Limits = Callable[[Checked], Sequence[Finding]]
"""Finds what the format to be written cannot hold of a graph."""


def no_limits(checked: Checked) -> Sequence[Finding]:
    return ()


def with_element(value: Value, element: str) -> Type:
    return _plain_type(element, value.type and value.type.shape)


# Equal types are then one object, which makes comparing them quick.
_plain_type = lru_cache(maxsize=4096)(Type)


def refuses(target: Target, element: str) -> bool:
    need = needs.NOTHING if is_relaxed(element, target) else target.spec.elements.get(element, needs.IMPOSSIBLE)
    return element in target.forbidden_elements or not needs.is_met(need, target.features)


def arguments_for(arguments: Sequence[Argument], count: int) -> list[Argument]:
    """Returns the rule's argument for each of `count` operands or results, or nothing if the count is wrong."""
    return [argument for argument, indices in match_arguments(arguments, count) or () for _ in indices]


class FixContext:
    """A checked graph, with what passes ask of it and of the rules. It lasts until the next fix is made."""

    def __init__(self, checked: Checked, admits: Admits | None = None, limits: Limits = no_limits) -> None:
        self.checked = checked
        self.target = checked.target
        self.use_def = checked.use_def
        self.builder = Builder(checked.target, checked.use_def, checked.facts)
        self.admits = admits or (lambda rule_id: True)
        self._limits = limits
        self.by_rule = _by_rule(checked.findings)
        # The findings that the user wants fixed.
        self.wanted_findings = [
            found for rule_id, group in self.by_rule.items() if self.admits(rule_id) for found in group
        ]
        self.wanted_by_rule = _by_rule(self.wanted_findings)
        # Taken now, before the fixes' own conditions ask.
        self.watched = checked.facts.watched()
        # For what several passes work out from the same graph.
        self.memo: dict[Hashable, Any] = {}
        self.invalid: dict[Subject, list[Finding]] = {}
        for finding in checked.invalid:
            self.invalid.setdefault(finding.subject, []).append(finding)
        self.has_row = cache(self._has_row)

    def for_graph(self, checked: Checked) -> FixContext:
        return FixContext(checked, self.admits, self._limits)

    def limits(self, checked: Checked) -> Sequence[Finding]:
        """Finds what the output's format cannot hold of a graph, on the assumption that it will be made valid."""
        return self._limits(checked._replace(invalid=()))

    @cached_property
    def beyond_limits(self) -> Sequence[Finding]:
        return self.limits(self.checked)

    def pass_over(self, keys: Container[FindingKey]) -> None:
        """Spares the passes that follow some findings, since another pass has a plan for them."""
        self.wanted_findings = [finding for finding in self.wanted_findings if finding.key not in keys]
        self.wanted_by_rule = _by_rule(self.wanted_findings)

    @cached_property
    def _broken(self) -> dict[Subject, set[str]]:
        broken: dict[Subject, set[str]] = {}
        for finding in self.checked.findings:
            broken.setdefault(finding.subject, set()).add(finding.violation.rule.id)
        return broken

    @cached_property
    def elements(self) -> set[str]:
        """The element types of the graph's inputs and results."""
        return {type.element for type in self.use_def.types_made}

    def operators(self) -> Sequence[Operator]:
        return self.use_def.operators

    def block_of(self, operator: Operator) -> Block:
        return self._blocks[operator]

    @cached_property
    def _blocks(self) -> dict[Operator, Block]:
        return {operator: block for block in self.use_def.blocks for operator in block.operators}

    def broken_rules(self, subject: Subject) -> set[str]:
        return self._broken.get(subject) or set()

    def violations(self, operator: Operator) -> list[Violation]:
        """Checks one operator, which need not be in the graph yet. Notes are left out."""
        found = self.checked.checker.violations(operator, self.checked.facts)
        return [violation for violation in found if violation.rule.severity != "note"]

    def obstacle(self, operator: Operator) -> str | None:
        """Says why no fix may fold, remove or go round an operator, if none may: it is opaque, or invalid."""
        if operator in self.invalid:
            return f"{self.invalid[operator][0].violation.rule.id} must be mended first"
        return self.why_opaque(operator)

    def why_opaque(self, operator: Operator) -> str | None:
        return why_opaque(operator, self.target.description(operator.name))

    def bind(self, operator: Operator) -> BoundOperator:
        rule = self.target.description(operator.name)
        if rule is None:
            raise BuildError(f"what {operator.name} does is not known")
        return BoundOperator(rule, operator, self.target, partial(self.checked.facts.ask, operator))

    def fixes(self, operator: Operator, broken: Iterable[str | None]) -> list[FixRule]:
        """Returns an operator's YAML fixes for these rules. None among them asks for those that need no finding."""
        rule = self.target.description(operator.name)
        wanted = rule and rule.fixable_rules.intersection(broken)
        return self.target.fixes(rule, wanted) if rule and wanted else []

    def multiplications(self, operator: Operator) -> int:
        """Returns how many multiplications an operator takes to run, as far as its rule and its sizes say."""
        return self._multiplications.result(operator, self.checked.facts)

    @cached_property
    def _multiplications(self) -> OperatorMemo[int]:
        def count(operator: Operator, ask: Ask) -> int:
            rule = self.target.description(operator.name)
            if rule and rule.multiplications:
                with suppress(SilencedError, OperandError):
                    return int(rule.multiplications(BoundOperator(rule, operator, self.target, ask).scope) or 0)
            return 0

        return OperatorMemo(count)

    def is_shape_arithmetic(self, operator: Operator) -> bool:
        values = operator.results or operator.operands
        is_of_shapes = bool(values) and all(value.type and value.type.kind == "shape" for value in values)
        return is_of_shapes and self.target.description(operator.name) is not None

    def rule(self, operator: Operator) -> OperatorRule | None:
        return self.target.operator(operator.name)

    def has(self, operator: Operator, *traits: str) -> bool:
        rule = self.target.operator(operator.name)
        return rule is not None and not rule.traits.isdisjoint(traits)

    def is_disposable(self, operator: Operator) -> bool:
        """Says whether an operator may go once nothing uses it."""
        rule = self.target.description(operator.name)
        # Without type rows, as for CUSTOM and control flow, a TOSA operator may do more than give its results.
        only_computes = rule and (rule.rows or operator.is_foreign or self.is_shape_arithmetic(operator))
        return bool(only_computes and operator.results) and not self.obstacle(operator)

    def failing(self, rule_id: str) -> list[Operator]:
        return list(dict.fromkeys(filter(None, (finding.operator for finding in self.by_rule.get(rule_id, ())))))

    def literal(self, value: Value) -> Constant | None:
        """Returns a value's constant if a constant operator makes the value, even if its numbers are elided."""
        producer = self.use_def.producers.get(value)
        if producer is None or producer.operands or not self.has(producer, "constant") or self.obstacle(producer):
            return None
        constant = producer.attributes.get(_constant_key(self.rule(producer)))
        return constant if isinstance(constant, Constant) and _is_computable(constant.type.element) else None

    def constant_operator(self, constant: Constant, result: Value, model: Operator) -> Operator:
        """Returns a constant operator in the place of `model`, with its other attributes if it is one too."""
        operator = self.builder.constant_operator(constant, result, model.position)
        if model.name == operator.name:
            operator.attributes = {**model.attributes, **operator.attributes}
        return operator

    def is_plain_cast(self, operator: Operator) -> bool:
        """Says whether an operator is a cast whose meaning no attribute or quantised type changes."""
        rule = self.rule(operator)
        if rule is None or "casts" not in rule.traits or len(operator.operands) != 1 or len(operator.results) != 1:
            return False
        source, result = operator.operands[0].type, operator.results[0].type
        if not source or not result or source.quantization or result.quantization:
            return False
        is_unsigned = any(value is True and "." not in name for name, value in operator.attributes.items())
        return not is_unsigned and not self.why_opaque(operator) and source.kind == result.kind == "tensor"

    def data_slots(self, operator: Operator) -> list[int]:
        """Returns the operands that have the result's type variable."""
        rule = self.rule(operator)
        if rule is None or len(rule.outputs) != 1:
            return []
        arguments = arguments_for(rule.inputs, len(operator.operands))
        return [index for index, argument in enumerate(arguments) if argument.element == rule.outputs[0].element]

    def _has_row(self, name: str, first_input: str = "", output: str = "") -> bool:
        """Says whether the target has the operator on these types, or will have once wide ones are narrowed in turn."""
        narrowed = NARROWER.get(first_input, first_input), NARROWER.get(output, output)
        is_moot = name == CAST and narrowed[0] == narrowed[1]
        return is_moot or supports(self.target, name, first_input, output) or supports(self.target, name, *narrowed)

    def route(self, source: str, result: str) -> tuple[str, ...] | None:
        return cast_route(source, result, partial(self.has_row, CAST))


def _by_rule(findings: Iterable[Finding]) -> dict[str, list[Finding]]:
    groups = defaultdict(list)
    for finding in findings:
        groups[finding.violation.rule.id].append(finding)
    return dict(groups)


@cache
def _constant_key(rule: OperatorRule) -> str:
    return next((each.spellings[0] for each in rule.attributes if each.kind == "constant"), "")


@cache
def _is_computable(element: str) -> bool:
    """Says whether float64 or int64, in which fixes compute, holds every value of an element type."""
    limits = dtypes.integer_range(element)
    return limits[1] < 1 << 63 if limits else element == "bool" or dtypes.is_float(element)

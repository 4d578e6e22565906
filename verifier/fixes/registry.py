"""Every pass, in the order of a round, with the findings that it is about. A pass is imported when it first runs."""

from __future__ import annotations

import importlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from ..diagnostics.findings import Checked, Finding
from ..graph.model import Value

NARROWER = {"f64": "f32", "i64": "i32"}
OLDER_VERSION = "file/older-version"
LATER_VERSIONS = ("file/newer-version", "file/unknown-version")
UPGRADE_IS_IGNORED = f"the graph must be upgraded first, and {OLDER_VERSION} is ignored or not selected"
NOT_CONSTANT = "operator/not-constant"
TYPE_RULES = ("type/", "target/forbidden-type")
WIDE_RULES = ("type/f64", "type/i64")
REFUSALS = ("operator/needs-", "type/needs-", "type/unsupported", "target/forbidden-")
"""How the ids start of the rules by which a target refuses a well-formed operator."""


class Pass(NamedTuple):
    function: str
    """As `module.name`. It gives stages, each of which proposes fixes for the graph as the last one left it."""
    rules: str | tuple[str, ...]
    """How the ids start of the rules whose findings it may remove."""
    concerns: Callable[[Finding, Checked], bool] = lambda finding, checked: True
    """Which of those findings."""
    is_unsafe: bool = False
    needs_finding: bool = True

    def is_about(self, finding: Finding, checked: Checked) -> bool:
        return finding.violation.rule.id.startswith(self.rules) and self.concerns(finding, checked)

    def is_about_any(self, findings: Mapping[str, Sequence[Finding]], checked: Checked) -> bool:
        """Takes findings as `by_rule` groups them."""
        groups = (group for rule_id, group in findings.items() if rule_id.startswith(self.rules))
        return any(self.concerns(finding, checked) for group in groups for finding in group)

    def load(self) -> Any:
        module, _, name = self.function.rpartition(".")
        return getattr(importlib.import_module(f".{module}", __package__), name)


def by_rule(findings: Iterable[Finding]) -> dict[str, list[Finding]]:
    groups = defaultdict(list)
    for finding in findings:
        groups[finding.violation.rule.id].append(finding)
    return groups


def _has_declared_fix(finding: Finding, checked: Checked) -> bool:
    rule = checked.target.description(finding.operator.name) if finding.operator else None
    return rule is not None and finding.violation.rule.id in rule.fixable_rules


def _is_of_wide_type(finding: Finding, checked: Checked) -> bool:
    return bool(wide_elements(finding))


def wide_elements(finding: Finding) -> set[str]:
    operator = finding.operator
    values = (*operator.operands, *operator.results) if operator else (finding.subject,)
    return {value.type.element for value in values if isinstance(value, Value) and value.type} & NARROWER.keys()


def _is_of_quantizing_cast(finding: Finding, checked: Checked) -> bool:
    return finding.operator is not None and finding.operator.name == "quant.qcast"


def _is_of_unused_foreign_operator(finding: Finding, checked: Checked) -> bool:
    operator = finding.operator
    return bool(operator and operator.is_foreign and checked.target.description(operator.name))


def _may_be_folded(finding: Finding, checked: Checked) -> bool:
    operator, rule_id = finding.operator, finding.violation.rule.id
    if operator is None or not operator.operands:
        return False
    if rule_id == NOT_CONSTANT:
        computed = (value for value in operator.operands if not checked.facts.of(value, "is_literal"))
        return any(checked.facts.of(value, "is_constant") for value in computed)
    # A fold is made where the wide values end.
    if rule_id in WIDE_RULES and any(value.type and value.type.element in NARROWER for value in operator.results):
        return False
    return all(checked.facts.of(value, "is_constant") for value in operator.results or operator.operands)


UPGRADE = Pass("passes.upgrade.upgrade", OLDER_VERSION)
ISOLATE = Pass("passes.isolate.isolate_regions", "graph/not-isolated")
_UNSIGNED_OR_QUANTIZED = ("quant/not-deployable", "type/unsigned")
_FOLDABLE = (NOT_CONSTANT, *REFUSALS, *WIDE_RULES)
_ANY = ""

PASSES = (
    UPGRADE,
    Pass("passes.static_shapes.infer_static_shapes", ("tensor/dynamic-size", "tensor/unranked")),
    Pass("passes.dead_code.remove_unused_foreign", _ANY, _is_of_unused_foreign_operator),
    Pass("passes.dead_code.remove_empty_constants", "tensor/size-below-one"),
    Pass("passes.declared.safe_fixes", _ANY, _has_declared_fix, needs_finding=False),
    # A cast of a wide constant is folded even where the target lets it stay.
    Pass("passes.narrow_safe.narrow_safely", TYPE_RULES, _is_of_wide_type, needs_finding=False),
    Pass("passes.quantize_constants.fold_exactly", _ANY, _is_of_quantizing_cast),
    Pass("passes.quantization.strip_safely", _UNSIGNED_OR_QUANTIZED),
    Pass("passes.folding.fold_exactly", _FOLDABLE, _may_be_folded),
    # After the folds, since a constant is repeated inside a region, while anything else becomes an input.
    ISOLATE,
    Pass("passes.narrow_components.narrow_within_range", TYPE_RULES, _is_of_wide_type),
    Pass("passes.version.declare_older_version", LATER_VERSIONS),
    Pass("passes.quantize_constants.fold_by_rounding", _ANY, _is_of_quantizing_cast, is_unsafe=True),
    Pass("passes.dead_code.remove_empty_inputs", "tensor/size-below-one", is_unsafe=True),
    Pass("passes.quantization.strip_unsafely", _UNSIGNED_OR_QUANTIZED, is_unsafe=True),
    Pass("passes.folding.fold_by_rounding", _FOLDABLE, _may_be_folded, is_unsafe=True),
    Pass("passes.declared.unsafe_fixes", _ANY, _has_declared_fix, is_unsafe=True, needs_finding=False),
    Pass("passes.narrow_components.narrow_unsafely", TYPE_RULES, _is_of_wide_type, is_unsafe=True),
)

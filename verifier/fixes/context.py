"""What the rules say about the operators of one checked graph, as far as fixes need to know."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeGuard

from ..diagnostics.findings import Checked
from ..graph import dtypes
from ..graph.constants import Constant
from ..graph.model import Operator, Value
from ..graph.types import Type
from ..rulebook import needs
from ..rulebook.signature import Argument, OperatorRule, match_arguments
from ..rulebook.target import Target

NARROWER = {"f64": "f32", "i64": "i32"}
_STEPPING_STONES = ("i32", "f32", "i8")


def element_of(value: Value) -> str:
    return value.type.element if value.type else ""


def with_element(value: Value, element: str) -> Type:
    return Type(element, value.type and value.type.shape)


def holds(wide: str, narrow: str) -> bool:
    """Whether every value of `narrow` is a value of `wide`."""
    wide_bits, narrow_bits = dtypes.float_bits(wide), dtypes.float_bits(narrow)
    if narrow_bits:
        is_ieee = wide in ("f64", "f32") or wide == narrow
        return is_ieee and wide_bits is not None and wide_bits >= narrow_bits
    values = (0, 1) if narrow == "bool" else dtypes.integer_range(narrow)
    room = (-2 << wide_bits[1], 2 << wide_bits[1]) if wide_bits else dtypes.integer_range(wide)
    return bool(values and room and room[0] <= values[0] and values[1] <= room[1])


def can_skip(source: str, middle: str, result: str) -> bool:
    """Whether a cast from `source` to `result` gives what one through `middle` does."""
    # A float saturates where an integer would wrap.
    wraps = dtypes.is_float(middle) and not dtypes.is_float(source) and dtypes.integer_width(result)
    return holds(middle, source) and (not wraps or holds(result, source))


def refuses(target: Target, element: str) -> bool:
    need = target.spec.elements.get(element, needs.IMPOSSIBLE)
    return element in target.forbidden_elements or not needs.is_met(need, target.features)


def arguments_for(arguments: Sequence[Argument], count: int) -> list[Argument]:
    """The argument that each of `count` values is given for; nothing where the count is wrong."""
    return [argument for argument, indices in match_arguments(arguments, count) or () for _ in indices]


class FixContext:
    def __init__(self, checked: Checked) -> None:
        self.checked = checked
        self.target = checked.target
        self.use_def = checked.use_def
        # What such an operator means is open to doubt, so it is left as it is.
        self.malformed = {
            finding.subject
            for finding in checked.findings
            if finding.violation.rule.id.startswith(("graph/", "constant/", "operator/input-", "operator/output-"))
            and finding.violation.rule.id != "graph/not-isolated"
        }
        self.malformed.update(filter(self._lacks_inputs, (finding.operator for finding in checked.findings)))
        self.ill_quantized = {
            finding.subject
            for finding in checked.findings
            if finding.violation.rule.id.startswith("quant/") and finding.violation.rule.id != "quant/not-deployable"
        }
        self._admitted: dict[tuple[str, ...], bool] = {}

    def _lacks_inputs(self, operator: Operator | None) -> TypeGuard[Operator]:
        """A list of inputs may be empty without the count being wrong."""
        rule = self.rule(operator) if operator and not operator.operands else None
        return bool(rule and rule.inputs and rule.rows)

    def rule(self, operator: Operator) -> OperatorRule | None:
        return self.target.operator(operator.name)

    def has(self, operator: Operator, *traits: str) -> bool:
        rule = self.rule(operator)
        return rule is not None and not rule.traits.isdisjoint(traits)

    def is_disposable(self, operator: Operator) -> bool:
        return self.has(operator, "constant", "casts", "moves-data") and operator not in self.malformed

    def failing(self, *rule_ids: str) -> list[Operator]:
        found = (finding.operator for finding in self.checked.findings if finding.violation.rule.id in rule_ids)
        return [operator for operator in dict.fromkeys(found) if operator and operator not in self.malformed]

    def literal(self, value: Value) -> Constant | None:
        """The constant that a constant operator gives as this value, whether or not its numbers are in the file."""
        producer = self.use_def.producers.get(value)
        if producer is None or producer in self.malformed or not self.has(producer, "constant"):
            return None
        constant = producer.attributes.get(self._constant_key(producer.name))
        return constant if isinstance(constant, Constant) and _is_computable(constant.type.element) else None

    def _constant_key(self, name: str) -> str:
        rule = self.target.operator(name)
        return next((a.spellings[0] for a in (rule.attributes if rule else ()) if a.kind == "constant"), "")

    def constant_operator(self, constant: Constant, result: Value, model: Operator) -> Operator:
        """One that stands where `model` does, and keeps its other attributes if it is a constant too."""
        name = "CONST_SHAPE" if result.type and result.type.kind == "shape" else "CONST"
        kept = model.attributes if model.name == name else {}
        return Operator(name, [], [result], {**kept, self._constant_key(name): constant}, model.position)

    def is_plain_cast(self, operator: Operator) -> bool:
        """One that no attribute or quantised type gives another meaning."""
        rule = self.rule(operator)
        if rule is None or "casts" not in rule.traits or len(operator.operands) != 1 or len(operator.results) != 1:
            return False
        source, result = operator.operands[0].type, operator.results[0].type
        if not source or not result or source.quantization or result.quantization:
            return False
        is_unsigned = any(value is True and "." not in name for name, value in operator.attributes.items())
        return not is_unsigned and source.kind == result.kind == "tensor"

    def data_slots(self, operator: Operator) -> list[int]:
        """The operands that have the result's type variable."""
        rule = self.rule(operator)
        if rule is None or len(rule.outputs) != 1:
            return []
        arguments = arguments_for(rule.inputs, len(operator.operands))
        return [index for index, argument in enumerate(arguments) if argument.element == rule.outputs[0].element]

    def admits(self, name: str, first_input: str = "", output: str = "") -> bool:
        """Whether the target has the operator on these types, or will have once wide ones are narrowed in turn."""
        key = name, first_input, output
        if key not in self._admitted:
            narrowed = NARROWER.get(first_input, first_input), NARROWER.get(output, output)
            is_moot = name == "CAST" and narrowed[0] == narrowed[1]
            self._admitted[key] = is_moot or self._has_row(*key) or self._has_row(name, *narrowed)
        return self._admitted[key]

    def _has_row(self, name: str, first_input: str, output: str) -> bool:
        rule, target = self.target.operator(name), self.target
        if rule is None or name in target.forbidden_operators or target.forbidden_elements & {first_input, output}:
            return False
        sides = (rule.inputs, first_input), (rule.outputs, output)
        elements = {str(arguments[0].element): element for arguments, element in sides if element}
        return needs.is_met(rule.need_of(elements), target.features)

    def route(self, source: str, result: str) -> tuple[str, ...] | None:
        """The types that legal casts lead through, `result` last, with the effect of one cast."""
        if source == result:
            return ()
        if self.admits("CAST", source, result):
            return (result,)
        for middle in _STEPPING_STONES:
            is_legal = self.admits("CAST", source, middle) and self.admits("CAST", middle, result)
            if is_legal and middle not in (source, result) and can_skip(source, middle, result):
                return middle, result
        return None


def _is_computable(element: str) -> bool:
    """Fixes compute in float64 and int64."""
    limits = dtypes.integer_range(element)
    return limits[1] < 1 << 63 if limits else element == "bool" or dtypes.is_float(element)

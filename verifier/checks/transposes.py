"""Finds transposes that cancel: one reorders a tensor, elementwise operators work on it, and another puts it back."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from ..diagnostics.findings import Checked, Finding, finding
from ..graph import dtypes, elements
from ..graph.connectivity import connected_parts
from ..graph.model import Operator, Value
from ..rulebook.language.functions.reshapes import static_product
from ..rulebook.opacity import why_opaque
from ..rulebook.signature import OperatorRule

CANCELLING = "operator/transposes-cancel"
Order = tuple[int, ...]


class Detour(NamedTuple):
    """Connected elementwise operators that work in another order of dimensions than the operators around them."""

    order: Order
    entries: list[Operator]
    """The transposes into that order."""
    inside: dict[Operator, list[Value]]
    """Each elementwise operator with its data inputs, which leaves out tables, shifts and zero points."""
    exits: list[Operator]
    """The transposes back."""
    escaping: set[Value]
    """The results of the entries and the inside that some other operator reads."""

    def saving(self) -> int:
        """Returns how many fewer elements are transposed if the inside works in the outer order."""
        entered, made = ({operator.results[0] for operator in part} for part in (self.entries, self.inside))
        joining = {value for values in self.inside.values() for value in values} - entered - made
        removed = [*(entered - self.escaping), *(operator.results[0] for operator in self.exits)]
        added = [*(made & self.escaping), *(each for each in joining if not only_reshapes(each, inverse(self.order)))]
        return sum(map(static_product, map(shape_of, removed))) - sum(map(static_product, map(shape_of, added)))


def check_transposes(checked: Checked) -> Iterator[Finding]:
    for detour in detours(checked):
        yield finding(CANCELLING, detour.exits[0])


def detours(checked: Checked) -> Iterator[Detour]:
    """Yields the detours of a valid graph that are worth removing."""
    use_def = checked.use_def
    named = {name: checked.target.operator(name) for name in {operator.name for operator in use_def.operators}}
    rules = {name: rule for name, rule in named.items() if rule and rule.traits & {"transposes", "elementwise"}}
    transposing = {name for name, rule in rules.items() if "transposes" in rule.traits}
    # Few transposes come after an operator of either kind, so most graphs are done with after this walk.
    pending, candidates = [operator for operator in use_def.operators if operator.name in transposing], set[Operator]()
    for operator in pending:
        for source in map(use_def.producers.get, operator.operands):
            if source and source.name in rules:
                pending += [source] if source not in candidates and source.name not in transposing else []
                candidates.update((operator, source))
    for block in use_def.blocks if candidates else ():
        operators = {operator: rules[operator.name] for operator in block.operators if operator in candidates}
        yield from (detour for detour in _detours_among(operators, checked) if detour.saving() > 0)


def _detours_among(operators: Mapping[Operator, OperatorRule], checked: Checked) -> Iterator[Detour]:
    """Follows each transpose's order forwards, and then collects the operators on the way to one that undoes it."""
    orders: dict[Value, Order] = {}
    inputs: dict[Operator, list[Value]] = {}
    exits: dict[Operator, Order] = {}
    for operator, rule in operators.items():
        if "transposes" in rule.traits:
            order = _permutation(operator, rule, checked)
            if order and orders.get(operator.operands[0]) == inverse(order):
                exits[operator], inputs[operator] = inverse(order), [operator.operands[0]]
            elif order:
                orders[operator.results[0]] = order
        elif not orders.keys().isdisjoint(operator.operands) and _can_move(operator, rule):
            pairs = zip(rule.inputs, operator.operands, strict=False)
            inputs[operator] = [value for argument, value in pairs if not isinstance(argument.shape, tuple)]
            if order := next(filter(None, map(orders.get, inputs[operator])), None):
                orders[operator.results[0]] = order
    links: dict[Operator, list[Operator]] = defaultdict(list)
    for operator in reversed(inputs if exits else {}):
        if operator in exits or operator in links:
            order = exits.get(operator) or orders[operator.results[0]]
            in_that_order = (value for value in inputs[operator] if orders.get(value) == order)
            for source in map(checked.use_def.producers.__getitem__, in_that_order):
                links[operator].append(source)
                links[source].append(operator)
    for members in connected_parts(filter(links.__contains__, operators), links.__getitem__):
        own_exits, others = [op for op in members if op in exits], [op for op in members if op not in exits]
        inside = {operator: inputs[operator] for operator in others if operator in inputs}
        readers = {*inside, *own_exits}
        escaping = {op.results[0] for op in others if not readers.issuperset(checked.use_def.users(op.results[0]))}
        yield Detour(exits[own_exits[0]], [op for op in others if op not in inside], inside, own_exits, escaping)


def _permutation(operator: Operator, rule: OperatorRule, checked: Checked) -> Order | None:
    """Reads a transpose's permutation, which is an attribute or, in TOSA 0.80, a second input."""
    if not _can_move(operator, rule):
        return None
    if rule.attributes:
        order: Any = operator.attributes[rule.attributes[0].spellings[0]]
    else:
        order = (constant := checked.facts.of(operator.operands[1], "constant")) and elements.expand(constant)
    # Its two tensors will stand in for each other, so each must state the sizes that the other does.
    return order if order and permuted(operator.operands[0], order) == shape_of(operator.results[0]) else None


def _can_move(operator: Operator, rule: OperatorRule) -> bool:
    """Says whether an operator's tensors are ranked, and neither it nor their types give a dimension a meaning."""
    for value in (*operator.operands, *operator.results):
        type = value.type
        if not type or type.shape is None or type.quantization or type.element != dtypes.unscaled(type.element):
            return False
    return not operator.attributes.get("per_channel") and not why_opaque(operator, rule)


def shape_of(value: Value) -> tuple[int | None, ...]:
    return (value.type and value.type.shape) or ()


def permuted(value: Value, order: Order) -> tuple[int | None, ...]:
    return tuple(map(shape_of(value).__getitem__, order))


def inverse(order: Order) -> Order:
    return tuple(sorted(range(len(order)), key=order.__getitem__))


def only_reshapes(value: Value, order: Order) -> bool:
    """Says whether a tensor is static, and a transpose of it would move only dimensions of 1."""
    moved = [d for d in order if shape_of(value)[d] != 1]
    return None not in shape_of(value) and moved == sorted(moved)

"""Gives an operator's output shapes by solving the equations that check them.

A check such as `output.shape == padded`, or `OH == span // step + 1`, is already in solved form. Its left side is
evaluated in a scope where each open size of an output is a `_Hole`, which shows which sizes the check is about, even
through a `let` or a loop. Its right side is evaluated in the ordinary scope, and fills those holes.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from types import SimpleNamespace
from typing import Any

from ..graph.model import Operator, Value
from ..graph.types import Shape, Type
from ..rulebook import needs
from ..rulebook.binding import Ask, BoundOperator
from ..rulebook.language.expressions import Expression, OperandError, Scope, SilencedError
from ..rulebook.language.operands import Operand
from ..rulebook.rules import Check
from ..rulebook.signature import Argument, OperatorRule
from ..rulebook.target import Target

_MAX_RANK = 64


class _Hole:
    """A size, a rank or a whole shape that is not known yet."""

    value: Any = None


class _OpenOutput(Operand):
    """An output whose shape is made of holes."""

    def __init__(self, operand: Operand, shape: Any) -> None:
        super().__init__(operand.name, operand.type, operand.ask)
        self._shape, self._rank = shape, len(shape) if isinstance(shape, tuple) else _Hole()

    @property
    def shape(self) -> Any:
        return self._shape

    @property
    def rank(self) -> Any:
        return self._rank

    def solution(self) -> Shape | None:
        shape, rank = _solved(self._shape), _solved(self._rank)
        if not isinstance(shape, tuple):
            return (None,) * rank if type(rank) is int and 0 <= rank <= _MAX_RANK else None
        # An empty shape value has the length 0. A tensor's size below 1 comes from a fault that has its own error.
        least = 0 if self.type.kind == "shape" else 1
        return tuple(size if type(size) is int and size >= least else None for size in shape)


def output_shapes(rule: OperatorRule, operator: Operator, target: Target, ask: Ask) -> tuple[Shape | None, ...]:
    """Returns what the operands and attributes imply for each result. Only the results' element types are read."""
    shapes: tuple[Shape | None, ...] = (None,) * len(operator.results)
    # What the first pass finds, such as a rank, may let the second find more.
    for _ in range(2):
        results = [Value("", _with_shape(v.type, shape)) for v, shape in zip(operator.results, shapes, strict=True)]
        opened = Operator(operator.name, operator.operands, results, operator.attributes, regions=operator.regions)
        before, shapes = shapes, _solve(BoundOperator(rule, opened, target, ask), target) or shapes
        if shapes == before or all(shape is not None and None not in shape for shape in shapes):
            break
    return shapes


def _with_shape(type: Type | None, shape: Shape | None) -> Type | None:
    return type and type._replace(shape=shape)


def _solve(bound: BoundOperator, target: Target) -> tuple[Shape | None, ...] | None:
    rule, scope = bound.rule, bound.scope
    if "outputs" not in scope:
        return None
    holes = Scope(scope, rule.definitions)
    arguments = {id(operand): argument for argument, operand in bound.arguments}
    outputs = [_open(arguments[id(operand)], operand, holes) for operand in scope["outputs"]]
    holes["outputs"] = tuple(outputs)
    for check, left, right in _equations(rule):
        if not needs.is_met(check.unless, target.features):
            try:
                for _ in _instances(check, scope, holes):
                    _fill(left(holes), right, scope)
            except (SilencedError, OperandError):
                # The check's left side computes with a hole, or the operator is at fault.
                continue
    return tuple(output.solution() for output in outputs)


def _open(argument: Argument, operand: Operand, holes: Scope) -> _OpenOutput:
    """Puts holes for what is unknown of one output into the scope."""

    def named(name: str | int) -> Any:
        if isinstance(name, str):
            holes[name] = _holes_in(holes.get(name))
        return holes[name] if isinstance(name, str) else name

    if isinstance(argument.shape, tuple):
        shape = tuple(map(named, argument.shape))
    else:
        shape = named(argument.shape) if argument.shape else _holes_in(operand.shape)
    output = _OpenOutput(operand, shape)
    if not argument.is_list:
        holes[argument.name] = output
    return output


def _holes_in(known: Any) -> Any:
    if isinstance(known, tuple):
        return tuple(map(_holes_in, known))
    return _Hole() if known is None else known


def _solved(item: Any) -> Any:
    if isinstance(item, tuple):
        return tuple(map(_solved, item))
    return item.value if isinstance(item, _Hole) else item


@cache
def _equations(rule: OperatorRule) -> list[tuple[Check, Expression, Expression]]:
    """Returns the equations that every valid use satisfies: those of whoever defines the operator, not a device's."""
    namespace = rule.definition.where("outputs").namespace
    return [
        (check, *sides)
        for check in rule.checks
        if check.rule.severity == "error" and check.require.origin.namespace == namespace
        for sides in check.require.equations()
    ]


def shape_equations(rule: OperatorRule) -> Iterator[tuple[Check, Expression, Expression]]:
    """Yields the equations that can give an output's shape, found by trying each on an operator with nothing known."""
    sizes = {name for output in rule.outputs for name in _shape_names(output)}
    sizes -= {name for argument in rule.inputs for name in _shape_names(argument)}
    holes = Scope(dict.fromkeys(set(rule.names).difference(rule.definitions)), rule.definitions)
    holes.update({name: _Hole() for name in sizes})
    holes.update({output.name: SimpleNamespace(shape=_Hole(), rank=_Hole()) for output in rule.outputs})
    for check, left, right in _equations(rule):
        with suppress(SilencedError, OperandError):
            instances = check.each.over(check.each.items(holes) or (), holes) if check.each else [None]
            if any(isinstance(left(holes), _Hole) for _ in instances):
                yield check, left, right


def _shape_names(argument: Argument) -> list[str]:
    sizes = argument.shape if isinstance(argument.shape, tuple) else [argument.shape]
    return [size for size in sizes if isinstance(size, str)]


def _instances(check: Check, scope: Scope, holes: Scope) -> Iterator[None]:
    """Yields once for each item that the check is made for, with its variables bound in both scopes."""
    scope.steps = holes.steps = 0
    if check.when and not check.when(scope):
        return
    if check.each is None:
        yield
        return
    items, open_items = check.each.items(scope), check.each.items(holes)
    if items is not None and open_items is not None and len(items) == len(open_items):
        for _ in zip(check.each.over(items, scope), check.each.over(open_items, holes), strict=True):
            yield


def _fill(left: Any, right: Expression, scope: Scope) -> None:
    items = left if isinstance(left, tuple) else (left,)
    if any(isinstance(item, _Hole) for item in items):
        _unify(left, right(scope))


def _unify(left: Any, right: Any) -> None:
    if isinstance(left, _Hole):
        left.value = right if left.value is None else left.value
    elif isinstance(left, tuple) and isinstance(right, tuple) and len(left) == len(right):
        for pair in zip(left, right, strict=True):
            _unify(*pair)

"""Compiles the rule language, a small subset of Python's expressions, to closures. Nothing is handed to `eval`."""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable, Generator, Mapping
from contextlib import closing
from functools import lru_cache
from typing import Any

from ...errors import UsageError
from ...words import nearest
from . import logic
from .functions import all_functions, find_function
from .names import Evaluate, Names, Origin, local_key
from .operands import NeighbourOperator

MAX_LENGTH = 2000
MAX_DEPTH = 40
MAX_STEPS = 500_000
"""The budget of a user's check on one operator. A subexpression costs 1 step, and 1 more for every 4 items it gives."""

_BINARY: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: logic.add,
    ast.Sub: operator.sub,
    ast.Mult: logic.multiply,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: logic.modulo,
    ast.LShift: logic.shift_left,
    ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_,
}
_COMPARISONS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Eq: logic.equal,
    ast.NotEq: lambda left, right: logic.negate(logic.equal(left, right)),
    ast.In: logic.contains,
    ast.NotIn: lambda item, items: logic.negate(logic.contains(item, items)),
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


class SilencedError(Exception):
    """An expression needs a name that is unbound, because an earlier error left it without a meaning."""


class Scope(dict[str, Any]):
    """The names that expressions see. Those of `definitions` are evaluated on first use."""

    __slots__ = ("definitions", "steps")

    def __init__(self, names: Mapping[str, Any], definitions: Mapping[str, Evaluate] | None = None) -> None:
        self.update(names)
        self.definitions = definitions or {}
        self.steps = 0

    def __missing__(self, name: str) -> Any:
        if name not in self.definitions:
            raise SilencedError(name)
        value = self[name] = self.definitions[name](self)
        return value


def parse(text: str, origin: Origin) -> ast.expr:
    if len(text) > MAX_LENGTH:
        raise UsageError(f"{origin}: an expression is limited to {MAX_LENGTH} characters")
    if text.isidentifier() and text not in ("True", "False"):
        return ast.Name(text)
    try:
        return _syntax_tree(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise UsageError(f"{origin}: cannot parse `{text}`: {getattr(error, 'msg', error)}") from None


@lru_cache(maxsize=4096)
def _syntax_tree(text: str) -> ast.expr:
    """Parses each text once, since a template's expressions recur in every operator that extends it."""
    return ast.parse(text, mode="eval").body


def iterate(names: tuple[str, ...], items: Any, scope: Scope) -> Generator[None, None, None]:
    """Binds a loop's variables to each item in turn, and afterwards restores any outer variables of the same names."""
    shadowed = list(map(scope.get, names))
    try:
        for item in items:
            if len(names) == 1:
                scope[names[0]] = item
            elif len(names) == 2:
                scope[names[0]], scope[names[1]] = item
            else:
                scope.update(zip(names, item, strict=True))
            yield
    finally:
        scope.update(zip(names, shadowed, strict=True))


def _metered(evaluate: Evaluate, origin: Origin) -> Evaluate:
    """Wraps a compiled expression so that it counts its steps against MAX_STEPS.

    An operation's time is bounded by the size of its operands, so counting the size of each result bounds the whole.
    """

    def counted(scope: Scope) -> Any:
        value = evaluate(scope)
        scope.steps += _steps_for(value) if isinstance(value, tuple | str) else 1
        if scope.steps > MAX_STEPS:
            raise UsageError(f"{origin}: a check is limited to {MAX_STEPS:,} steps")
        return value

    return counted


def _steps_for(value: tuple[Any, ...] | str) -> int:
    """Returns the steps that a value costs. A list that is nested several times is counted each time.

    The value's parts were counted when they were made, so this walk is itself within the budget.
    """
    steps = 1 + len(value) // 4
    if isinstance(value, tuple):
        steps += sum([_steps_for(item) for item in value if isinstance(item, tuple)])
    return steps


class Compiler:
    """Compiles a syntax tree to a closure. It has one method for each kind of node that the language allows."""

    def __init__(self, names: Names, origin: Origin) -> None:
        self._names = names
        self._origin = origin
        self._depth = 0
        # The shipped rules take time in proportion to the graph, and need not pay for the counting.
        self._is_metered = not origin.is_shipped

    def _error(self, message: str) -> UsageError:
        return UsageError(f"{self._origin}: {message}")

    def _refuse(self, node: ast.AST) -> UsageError:
        return self._error(f"`{ast.unparse(node)}` is not part of the rule language")

    def compile(self, node: ast.expr) -> Evaluate:
        method = getattr(self, f"_compile_{type(node).__name__.lower()}", None)
        if method is None:
            raise self._error(f"a {type(node).__name__} expression is not part of the rule language")
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise self._error(f"an expression is limited to {MAX_DEPTH} levels")
        evaluate: Evaluate = method(node)
        self._depth -= 1
        return _metered(evaluate, self._origin) if self._is_metered else evaluate

    def _compile_constant(self, node: ast.Constant) -> Evaluate:
        value = node.value
        if not isinstance(value, int | float | str):
            raise self._refuse(node)
        return lambda scope: value

    def _compile_name(self, node: ast.Name) -> Evaluate:
        name = node.id
        if name in ("true", "false"):
            return self._compile_constant(ast.Constant(name == "true"))
        evaluate = self._names.resolve(name, self._origin.namespace)
        if evaluate is None:
            raise self._error(f"unknown name `{name}`{nearest(name, self._names)}")
        return evaluate

    def _compile_tuple(self, node: ast.Tuple | ast.List) -> Evaluate:
        items = [self.compile(item) for item in node.elts]
        return lambda scope: tuple([item(scope) for item in items])

    _compile_list = _compile_tuple

    def _compile_attribute(self, node: ast.Attribute) -> Evaluate:
        owner, field, is_public = self.compile(node.value), node.attr, node.attr in self._names.fields

        def evaluate(scope: Scope) -> Any:
            if (value := owner(scope)) is None:
                return None
            if type(value) is NeighbourOperator:
                return value.field(field)
            if not is_public:
                raise AttributeError(f"only a neighbour has the field `{field}`")
            return getattr(value, field)

        return evaluate

    def _compile_subscript(self, node: ast.Subscript) -> Evaluate:
        return self._apply(operator.getitem, node.value, node.slice)

    def _compile_slice(self, node: ast.Slice) -> Evaluate:
        bounds = [bound and self.compile(bound) for bound in (node.lower, node.upper, node.step)]

        def evaluate(scope: Scope) -> slice | None:
            values = [bound and bound(scope) for bound in bounds]
            return slice(*values) if values.count(None) == bounds.count(None) else None

        return evaluate

    def _compile_unaryop(self, node: ast.UnaryOp) -> Evaluate:
        if not isinstance(node.op, ast.Not | ast.USub):
            raise self._refuse(node)
        operand = self.compile(node.operand)
        if isinstance(node.op, ast.Not):
            return lambda scope: logic.negate(operand(scope))
        return lambda scope: None if (value := operand(scope)) is None else -value

    def _compile_binop(self, node: ast.BinOp) -> Evaluate:
        if type(node.op) not in _BINARY:
            raise self._error(f"the operators are + - * // % << >> and &; {type(node.op).__name__} is not one")
        return self._apply(_BINARY[type(node.op)], node.left, node.right)

    def _apply(self, function: Callable[[Any, Any], Any], left: ast.expr, right: ast.expr) -> Evaluate:
        """Compiles an operation whose result is unknown where either side is."""
        first, second = self.compile(left), self.compile(right)

        def evaluate(scope: Scope) -> Any:
            one, other = first(scope), second(scope)
            return None if one is None or other is None else function(one, other)

        return evaluate

    def _compile_boolop(self, node: ast.BoolOp) -> Evaluate:
        deciding = isinstance(node.op, ast.Or)
        operands = [self.compile(value) for value in node.values]

        def evaluate(scope: Scope) -> logic.Truth:
            result: logic.Truth = not deciding
            for operand in operands:
                if (truth := operand(scope)) is None:
                    result = None
                elif bool(truth) is deciding:
                    return deciding
            return result

        return evaluate

    def _compile_compare(self, node: ast.Compare) -> Evaluate:
        if any(type(op) not in _COMPARISONS for op in node.ops):
            raise self._error("`is` is not part of the rule language; use == or known()")
        comparisons = [_COMPARISONS[type(op)] for op in node.ops]
        if len(comparisons) == 1:
            return self._apply(comparisons[0], node.left, node.comparators[0])
        operands = [self.compile(operand) for operand in (node.left, *node.comparators)]

        def evaluate(scope: Scope) -> logic.Truth:
            values = [operand(scope) for operand in operands]
            result: logic.Truth = True
            for compare, left, right in zip(comparisons, values, values[1:], strict=False):
                if left is None or right is None or (truth := compare(left, right)) is None:
                    result = None
                elif not truth:
                    return False
            return result

        return evaluate

    def _compile_ifexp(self, node: ast.IfExp) -> Evaluate:
        test, then, otherwise = self.compile(node.test), self.compile(node.body), self.compile(node.orelse)

        def evaluate(scope: Scope) -> Any:
            truth = test(scope)
            if truth is None:
                return None
            return then(scope) if truth else otherwise(scope)

        return evaluate

    def _compile_call(self, node: ast.Call) -> Evaluate:
        if not isinstance(node.func, ast.Name) or node.keywords:
            raise self._error("only the rule language's functions can be called, and without keywords")
        name = node.func.id
        if not (found := find_function(name)):
            raise self._error(f"unknown function `{name}`{nearest(name, all_functions())}")
        function, counts, takes_unknown = found
        if len(node.args) not in counts:
            raise self._error(f"`{name}` cannot take {len(node.args)} arguments")
        arguments = [self.compile(argument) for argument in node.args]
        if len(arguments) == 1:
            only = arguments[0]
            return lambda scope: None if (value := only(scope)) is None and not takes_unknown else function(value)

        def evaluate(scope: Scope) -> Any:
            values = [argument(scope) for argument in arguments]
            return None if not takes_unknown and None in values else function(*values)

        return evaluate

    def _compile_listcomp(self, node: ast.ListComp | ast.GeneratorExp) -> Evaluate:
        loop = node.generators[0]
        targets = loop.target.elts if isinstance(loop.target, ast.Tuple) else [loop.target]
        variables = tuple(target.id for target in targets if isinstance(target, ast.Name))
        if len(node.generators) > 1 or len(loop.ifs) > 1 or len(variables) < len(targets):
            raise self._error("a comprehension has one `for` over plain names, and at most one `if`")
        source, outer_names = self.compile(loop.iter), self._names
        self._names = outer_names.with_variables(variables)
        item, condition = self.compile(node.elt), self.compile(loop.ifs[0]) if loop.ifs else None
        self._names, keys = outer_names, tuple(map(local_key, variables))

        def evaluate(scope: Scope) -> tuple[Any, ...] | None:
            if (items := source(scope)) is None:
                return None
            kept, decided = [], True
            with closing(iterate(keys, items, scope)) as turns:
                for _ in turns:
                    if condition is None or (keep := condition(scope)):
                        kept.append(item(scope))
                    elif keep is None:
                        decided = False
            return tuple(kept) if decided else None

        return evaluate

    _compile_generatorexp = _compile_listcomp

"""Makes the small edits of an expression that its author could have made by mistake."""

from __future__ import annotations

import ast
import copy
from collections.abc import Iterator
from typing import NamedTuple

# For each ordering: the one that differs at the bound, its reverse, and the step to the other neighbouring bound.
_ORDERINGS: dict[type, tuple[ast.cmpop, ast.cmpop, int]] = {
    ast.Lt: (ast.LtE(), ast.Gt(), -1),
    ast.LtE: (ast.Lt(), ast.GtE(), 1),
    ast.Gt: (ast.GtE(), ast.Lt(), 1),
    ast.GtE: (ast.Gt(), ast.LtE(), -1),
}
_NEGATIONS: dict[type, ast.cmpop] = {ast.Eq: ast.NotEq(), ast.NotEq: ast.Eq(), ast.In: ast.NotIn(), ast.NotIn: ast.In()}
_DUALS = {"min": "max", "max": "min", "all": "any", "any": "all"}


class Mutant(NamedTuple):
    text: str
    edit: str
    """The part that changed, as `old -> new`."""


def mutants(text: str, role: str) -> list[Mutant]:
    """Returns the mutants of an expression. `role` is the key that it is written under, such as `when` or `limits`."""
    tree = _Unchain().visit(ast.parse(text, mode="eval").body)
    edits = list(_edits(tree))
    if role == "when":
        edits.append((ast.Constant(True), tree, ast.Constant(True)))
    if role == "limits":
        edits += [(new, tree, new) for new in (_plus(tree, 1), _plus(tree, -1), ast.Constant(0))]
    by_text = {ast.unparse(whole): f"{ast.unparse(old)} -> {ast.unparse(new)}" for whole, old, new in edits}
    return [Mutant(*item) for item in by_text.items()]


class _Unchain(ast.NodeTransformer):
    """Writes `a < b < c` as `a < b and b < c`, so that each bound is mutated by itself."""

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        links = zip([node.left, *node.comparators], node.ops, node.comparators, strict=False)
        return _joined(ast.And(), [ast.Compare(left, [op], [right]) for left, op, right in links])


def _edits(node: ast.AST) -> Iterator[tuple[ast.AST, ast.AST, ast.AST]]:
    """Yields `node` with one edit in it, with the edited part before and after."""
    yield from ((new, node, new) for new in _replacements(node))
    is_ordering = isinstance(node, ast.Compare) and type(node.ops[0]) in _ORDERINGS
    for field, value in ast.iter_fields(node):
        for index, child in enumerate(value if isinstance(value, list) else [value]):
            is_number = isinstance(child, ast.Constant)
            if not isinstance(child, ast.AST) or (is_number and is_ordering):
                continue
            for edited, old, new in _edits(child):
                parent = copy.copy(node)
                setattr(parent, field, [*value[:index], edited, *value[index + 1 :]] if value is not child else edited)
                # A number alone would not say where the edit is.
                yield (parent, node, parent) if is_number else (parent, old, new)


def _replacements(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.Constant(int(number)):
            yield from (ast.Constant(number + step) for step in (1, -1))
        case ast.Compare(left, [op], [right]):
            yield from _comparisons(left, op, right)
        case ast.BoolOp(op, operands):
            yield ast.BoolOp(ast.Or() if isinstance(op, ast.And) else ast.And(), operands)
            yield from (_joined(op, rest) for rest in _each_left_out(operands))
        case ast.BinOp(left, ast.Add() | ast.Sub() | ast.Mult(), right):
            yield from (left, right)
        case ast.BinOp(left, _, _) | ast.UnaryOp(_, left):
            yield left
        case ast.IfExp(_, then, otherwise):
            yield from (then, otherwise)
        case ast.List(items):
            yield from (ast.List(rest, ast.Load()) for rest in _each_left_out(items))
        case ast.Call(ast.Name(name), arguments) if name in _DUALS:
            yield ast.Call(ast.Name(_DUALS[name]), arguments, [])
        case ast.comprehension(target, items, [_]):
            yield ast.comprehension(target, items, [], 0)


def _comparisons(left: ast.expr, op: ast.cmpop, right: ast.expr) -> Iterator[ast.expr]:
    if type(op) in _ORDERINGS:
        at_bound, reverse, step = _ORDERINGS[type(op)]
        yield ast.Compare(left, [op], [_plus(right, step)])
        others = [at_bound, reverse]
    else:
        others = [_NEGATIONS[type(op)]]
    if isinstance(op, ast.Eq) and _may_be_number(left) and _may_be_number(right):
        others += [ast.GtE()] if _is_floor_of(right, left) else [ast.LtE(), ast.GtE()]
    yield from (ast.Compare(left, [other], [right]) for other in others)


def _may_be_number(node: ast.expr) -> bool:
    match node:
        case ast.List() | ast.ListComp() | ast.Constant(str()) | ast.Compare() | ast.Subscript(_, ast.Slice()):
            return False
        case ast.Attribute(_, name) | ast.Name(name):
            return name not in ("shape", "element") and not name.endswith("_t")
    return True


def _is_floor_of(bound: ast.expr, node: ast.expr) -> bool:
    """No length or remainder is below 0, so `<= 0` would be no edit."""
    match bound, node:
        case ast.Constant(0), ast.Call(ast.Name("len")) | ast.BinOp(_, ast.Mod()):
            return True
    return False


def _plus(node: ast.expr, step: int) -> ast.expr:
    if isinstance(node, ast.Constant) and isinstance(node.value, int):
        return ast.Constant(node.value + step)
    return ast.BinOp(node, ast.Add() if step > 0 else ast.Sub(), ast.Constant(1))


def _joined(op: ast.boolop, operands: list[ast.expr]) -> ast.expr:
    return ast.BoolOp(op, operands) if len(operands) > 1 else operands[0]


def _each_left_out(items: list[ast.expr]) -> list[list[ast.expr]]:
    return [items[:index] + items[index + 1 :] for index in range(len(items))]

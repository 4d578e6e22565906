"""Infers what kind of value an expression gives, so that a wrong field or a mistyped word shows when a rule loads."""

import ast
from collections.abc import Callable, Collection
from typing import NamedTuple

from ...graph.dtypes import width
from ...words import nearest
from .functions import FUNCTIONS
from .kinds import ELEMENT, FIELDS_OF, GRAPH, NEIGHBOUR, NUMBER, OPERATOR, TENSOR, TEXT, Kind, Vocabulary, common


class KindError(Exception):
    """An expression cannot mean what its author meant."""


class KindInference(NamedTuple):
    """Walks an expression that has compiled. Where a kind is not known, it objects to nothing."""

    kind_of_name: Callable[[str], Kind]
    fields: Collection[str]
    """Those of tensors, graphs and the rule's rows."""
    vocabulary: Vocabulary

    def of(self, node: ast.AST) -> Kind:
        """Returns the kind of an expression's value. Raises KindError."""
        if isinstance(node, ast.ListComp | ast.GeneratorExp):
            return self._comprehension(node)
        parts = [self.of(part) for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
        match node:
            case ast.Constant(value=str(word)):
                return TEXT._replace(written=(word,))
            case ast.Name(id=name):
                return self.kind_of_name(name)
            case ast.List() | ast.Tuple():
                return common(parts).listed()
            case ast.IfExp():
                return common(parts[1:])
            case ast.BinOp(op=ast.Add()) if parts[0].depth:
                return common(parts)
            case ast.Subscript(slice=index) if parts[0].depth:
                return parts[0].part().listed() if isinstance(index, ast.Slice) else parts[0].part()
            case ast.Attribute():
                return self._field(node, parts[0])
            case ast.Compare(ops=comparisons):
                for comparison, left, right in zip(comparisons, parts, parts[1:], strict=False):
                    self._compare(left, right.item() if isinstance(comparison, ast.In | ast.NotIn) else right)
            case ast.Call(func=ast.Name(id="count")):
                self._compare(parts[1].item(), parts[2])
            case ast.Call(func=ast.Name(id=name)):
                for parameter, argument in zip(FUNCTIONS[name].call.__code__.co_varnames, parts[1:], strict=False):
                    self._compare(ELEMENT if parameter == "element" else Kind(), argument)
        return Kind()

    def _comprehension(self, node: ast.ListComp | ast.GeneratorExp) -> Kind:
        (loop,) = node.generators
        item = self.of(loop.iter).item()
        targets = loop.target.elts if isinstance(loop.target, ast.Tuple) else [loop.target]
        own = dict.fromkeys(map(ast.unparse, targets), item if len(targets) == 1 else item.part())
        inner = self._replace(kind_of_name=lambda name: own[name] if name in own else self.kind_of_name(name))
        for condition in loop.ifs:
            inner.of(condition)
        return inner.of(node.elt).listed()

    def _field(self, node: ast.Attribute, owner: Kind) -> Kind:
        if not owner.noun and node.attr in self.fields:
            return Kind()
        fields = self.vocabulary.neighbour_fields() if owner in (NEIGHBOUR, Kind()) else FIELDS_OF.get(owner, {})
        if node.attr in fields:
            return fields[node.attr] if owner.noun else Kind()
        if owner == Kind():
            raise KindError(f"unknown field `{node.attr}`{nearest(node.attr, [*self.fields, *fields])}")
        what = f"`{ast.unparse(node.value)}` is {_described(owner)}"
        raise KindError(f"unknown field `{node.attr}`: {what}{nearest(node.attr, fields)}")

    def _compare(self, first: Kind, second: Kind) -> None:
        """Refuses a quoted word that the value on the other side can never be."""
        quoted, other = (first, second) if first.written else (second, first)
        if not quoted.written or not other.noun:
            return
        kind = OPERATOR if other.noun == NEIGHBOUR.noun else Kind(other.noun)
        if quoted.depth != other.depth or kind in (NUMBER, TENSOR, GRAPH):
            shown = "[" * quoted.depth + repr(quoted.written[0]) + "]" * quoted.depth
            raise KindError(f"{shown} is compared with {_described(other)}, and can never equal it")
        known = self.vocabulary.words(kind)
        for word in filter(None, quoted.written):
            is_foreign = kind == OPERATOR and "." in word and not word.startswith("tosa.")
            if known and word not in known and not is_foreign and not (kind == ELEMENT and width(word)):
                raise KindError(f"unknown {kind.noun} '{word}'{nearest(word, known)}")


def _described(kind: Kind) -> str:
    if kind.depth:
        return "a list"
    return f"a {kind.noun}" if kind in (NUMBER, TENSOR, GRAPH, NEIGHBOUR) else "a word"

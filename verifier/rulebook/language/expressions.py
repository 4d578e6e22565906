"""The expressions, loops and message templates of rule files."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from typing import Any

from ...errors import UsageError
from .compiler import Compiler, iterate, parse
from .compiler import Scope as Scope
from .compiler import SilencedError as SilencedError
from .kinds import Kind
from .names import Evaluate, Names, Origin, local_key

MAX_SHOWN = 400
_PLACEHOLDER = re.compile(r"\{([^{}]*)\}")


class OperandError(UsageError):
    """An expression met a value of the wrong kind: the rule is mistaken, or the operator has the wrong types."""


class Expression:
    """A compiled expression. Calling it gives a value, or None where something that it needs is not known."""

    __slots__ = ("_evaluate", "_kind", "_names", "origin", "text")

    def __init__(self, source: object, names: Names, origin: Origin) -> None:
        self.text = " ".join(str(source).split())
        self.origin = origin
        self._names = names
        self._evaluate: Evaluate | None = None
        self._kind: Kind | None = None
        # The specification's expressions are compiled on first use, as many are never used. A profile's is compiled
        # now, so that a mistake shows at once, and so that a later `let` does not change what its names mean.
        if not origin.is_shipped or origin.namespace:
            self.compiled()
        if not origin.is_shipped and not names.is_lenient:
            self.kind()

    def compiled(self) -> Evaluate:
        if self._evaluate is None:
            self._evaluate = Compiler(self._names, self.origin).compile(parse(self.text, self.origin))
        return self._evaluate

    def kind(self) -> Kind:
        """Infers the kind of the value. Raises UsageError for a field or a quoted word that cannot be right."""
        if self._kind is None:
            from .inference import KindError, KindInference

            self.compiled()
            # This ends the recursion where a `let` uses the name that it hides.
            self._kind = Kind()
            names, namespace = self._names, self.origin.namespace
            inference = KindInference(lambda name: names.kind(name, namespace), names.fields, names.vocabulary)
            try:
                self._kind = inference.of(parse(self.text, self.origin))
            except KindError as error:
                raise UsageError(f"{self.origin}: {error}") from None
        return self._kind

    def __call__(self, scope: Scope) -> Any:
        try:
            return (self._evaluate or self.compiled())(scope)
        except (ArithmeticError, IndexError, ValueError):
            return None
        except RecursionError:
            raise UsageError(f"{self.origin}: `{self.text}` rests on names or lists that nest too deeply") from None
        except (TypeError, AttributeError, KeyError) as error:
            raise OperandError(f"{self.origin}: cannot evaluate `{self.text}`: {error}") from None

    def equations(self) -> list[tuple[Expression, Expression]]:
        """Returns the two sides of each `a == b` that must hold for the expression to be true."""
        tree = parse(self.text, self.origin) if "==" in self.text else None
        terms = tree.values if isinstance(tree, ast.BoolOp) and isinstance(tree.op, ast.And) else [tree]
        return [
            (self._part(term.left), self._part(term.comparators[0]))
            for term in terms
            if isinstance(term, ast.Compare) and [type(op) for op in term.ops] == [ast.Eq]
        ]

    def _part(self, node: ast.expr) -> Expression:
        return Expression(ast.unparse(node), self._names, self.origin)

    def number(self, scope: Scope) -> Any:
        value = self(scope)
        if not isinstance(value, (int, float)) and value is not None:
            raise UsageError(f"{self.origin}: `{self.text}` gives {show(value)}, which is not a number")
        return value


class Loop:
    """A compiled loop of the form `a, b in items`, as in a check's `each`."""

    __slots__ = ("_keys", "_origin", "items", "names")

    def __init__(self, source: str, names: Names, origin: Origin) -> None:
        variables, found, items = source.partition(" in ")
        self.names = tuple(name.strip() for name in variables.split(","))
        if not found or not all(name.isidentifier() for name in self.names):
            raise UsageError(f"{origin}: expected `name in items`, found `{source}`")
        self.items = Expression(items, names, origin)
        self._keys = tuple(map(local_key, self.names))
        self._origin = origin

    def variable_kind(self) -> Kind:
        item = self.items.kind().item()
        return item if len(self.names) == 1 else item.part()

    def over(self, items: Any, scope: Scope) -> Iterator[None]:
        """Binds the variables to each item in turn."""
        try:
            yield from iterate(self._keys, items, scope)
        except (TypeError, ValueError) as error:
            raise UsageError(f"{self._origin}: cannot loop over `{self.items.text}`: {error}") from None


class Template:
    """Text with `{expression}` placeholders."""

    __slots__ = ("_names", "_origin", "_parts", "text")

    def __init__(self, text: str, names: Names, origin: Origin) -> None:
        self.text = " ".join(text.split())
        self._names, self._origin = names, origin
        # A user's template is compiled now, so that a mistake shows at once. A shipped one waits, as most are never
        # shown.
        self._parts = None if origin.is_shipped else self._compile()

    def _compile(self) -> list[str | Expression]:
        pieces = _PLACEHOLDER.split(self.text)
        return [Expression(piece, self._names, self._origin) if i % 2 else piece for i, piece in enumerate(pieces)]

    def __call__(self, scope: Scope) -> str:
        self._parts = self._parts or self._compile()
        text = "".join(part if isinstance(part, str) else _shown(part, scope) for part in self._parts)
        # An empty placeholder leaves its spaces behind.
        return text.replace("  ", " ").rstrip(" ")


def _shown(placeholder: Expression, scope: Scope) -> str:
    try:
        return show(placeholder(scope))
    except SilencedError:
        return "?"


def show(value: Any) -> str:
    """Formats a value for a message. The text is clipped, since a graph may use one very long name many times."""
    text = _text_of(value)
    return text if len(text) <= MAX_SHOWN else text[:MAX_SHOWN] + "..."


def _text_of(value: Any) -> str:
    if isinstance(value, tuple) and not hasattr(value, "_fields"):
        items = [*map(show, value[:16]), "..."] if len(value) > 16 else map(show, value)
        return f"[{', '.join(items)}]"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.9g}"
    return "?" if value is None else str(value)

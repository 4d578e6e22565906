"""Where an expression was written, and what the names in it stand for.

Each profile has a namespace of its own. Its `let` names hide the specification's from its own expressions alone, so
that no name in a user's file can change another file's verdict.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from operator import itemgetter
from typing import Any, NamedTuple

from .kinds import BUILT_IN, FIELDS, Kind, Vocabulary

Evaluate = Callable[[Any], Any]
"""Gives a value from a scope."""
KindSource = Kind | Callable[[], Kind]
"""A name's kind, or a function that infers it, since only users' expressions ask."""


class Origin(NamedTuple):
    """A line of a rule or profile file."""

    path: str = ""
    line: int = 0
    is_shipped: bool = False
    """Whether the file ships with the package. Its expressions are then trusted to end soon, and are not metered."""
    namespace: int = 0
    """0 for the specification, then one for each profile in the order given."""

    def at(self, line: int) -> "Origin":
        """Returns another line of the same file."""
        return Origin(self.path, line, self.is_shipped, self.namespace)

    def __str__(self) -> str:
        return f"{self.path}:{self.line}"


def scope_key(name: str, namespace: int) -> str:
    """Returns the key under which a scope keeps a `let` name's value."""
    return f"{name}@{namespace}" if namespace else name


def local_key(name: str) -> str:
    """Returns the scope's key for a loop variable. It differs from the name, so that it hides nothing from a `let`."""
    return f"{name}#"


class Names:
    """The names that an expression may use, each with the function that gets its value from a scope."""

    def __init__(self, bound: Iterable[str] = (), *, is_open: bool = False, is_lenient: bool = False) -> None:
        self._by_namespace: dict[str, dict[int, Evaluate]] = {}
        self._locals: dict[str, Evaluate] = {}
        # Whether an undefined name is looked up in the scope, where the engine may have put it.
        self._is_open = is_open
        # Whether an undefined name is an unknown value, as in a rule that was written for another version.
        self.is_lenient = is_lenient
        self.fields = set(FIELDS)
        self.vocabulary = Vocabulary()
        self._kinds: dict[Evaluate, KindSource] = {}
        for name in bound:
            self.define(name, 0, itemgetter(name), BUILT_IN.get(name, Kind()))

    def __iter__(self) -> Iterator[str]:
        return iter({**self._by_namespace, **self._locals})

    def define(self, name: str, namespace: int, evaluate: Evaluate, kind: KindSource) -> None:
        self._by_namespace.setdefault(name, {})[namespace] = evaluate
        self._kinds[evaluate] = kind

    def with_locals(self, meanings: dict[str, Evaluate], kind: KindSource = Kind) -> "Names":
        """Returns a copy with local names added. A local hides any other name of the same spelling."""
        self._kinds.update(dict.fromkeys(meanings.values(), kind))
        names = Names()
        vars(names).update(vars(self))
        names._locals = {**self._locals, **meanings}
        return names

    def with_variables(self, variables: Iterable[str], kind: KindSource = Kind) -> "Names":
        return self.with_locals({name: itemgetter(local_key(name)) for name in variables}, kind)

    def kind(self, name: str, namespace: int) -> Kind:
        evaluate = self.resolve(name, namespace)
        kind = self._kinds.get(evaluate, Kind) if evaluate else Kind
        return kind if isinstance(kind, Kind) else kind()

    def resolve(self, name: str, namespace: int) -> Evaluate | None:
        """Looks a name up in the given namespace, then in the nearest earlier one, and then in the first later one."""
        if name in self._locals:
            return self._locals[name]
        if meanings := self._by_namespace.get(name):
            return meanings[max((each for each in meanings if each <= namespace), default=min(meanings))]
        if self.is_lenient:
            return lambda scope: None
        return itemgetter(name) if self._is_open else None


ANY_NAME = Names(is_open=True)


@cache
def record_type(fields: tuple[str, ...]) -> type[tuple[Any, ...]]:
    """Returns a tuple class whose items can also be read as these fields."""
    return type("record", (tuple,), {field: property(itemgetter(index)) for index, field in enumerate(fields)})

"""Resolves the names of values within one function."""

from typing import NamedTuple

from ....graph.model import ReaderFinding, Subject, Value
from ....graph.types import Type
from .scanner import Scanner


class _EarlyUse(NamedTuple):
    """A use of a name that nothing has defined so far."""

    user: Subject
    values: list[Value]
    slot: int
    written: Type | None


def key(name: str) -> str:
    """Returns the key of a value's name. `%0` and `%0#0` name one value, and have one key."""
    return name.removesuffix("#0")


class ValueScope:
    def __init__(self, findings: list[ReaderFinding], scanner: Scanner) -> None:
        # In the order of definition, so that leaving a region drops the last ones.
        self.values: dict[str, Value] = {}
        # Results whose types were guessed. The type that a use writes replaces the guess.
        self.guessed: set[Value] = set()
        self._findings = findings
        self._scanner = scanner
        self._undefined: dict[str, Value] = {}
        self._early_uses: list[_EarlyUse] = []
        self._regions: list[tuple[int, int]] = []

    def define(self, value: Value, definer: Subject) -> None:
        if self.values.setdefault(key(value.name), value) is not value:
            self._findings.append(ReaderFinding("graph/defined-twice", definer, {"name": value.name}))

    def use(self, user: Subject, values: list[Value], name: str, written: Type | None) -> None:
        """Appends the value called `name` to `values`, with a placeholder until a later definition replaces it."""
        if value := self.values.get(key(name)):
            self._compare(user, value, written)
        else:
            value = self._undefined.setdefault(key(name), Value(name, None))
            self._early_uses.append(_EarlyUse(user, values, len(values), written))
        values.append(value)

    def enter_region(self) -> None:
        self._regions.append((len(self.values), len(self._early_uses)))

    def leave_region(self) -> None:
        outer_values, outer_uses = self._regions.pop()
        uses, self._early_uses[outer_uses:] = self._early_uses[outer_uses:], []
        for use in uses:
            if value := self.values.get(key(use.values[use.slot].name)):
                use.values[use.slot] = value
                self._findings.append(ReaderFinding("graph/use-before-definition", use.user, {"name": value.name}))
                self._compare(use.user, value, use.written)
            else:
                self._early_uses.append(use)
        while len(self.values) > outer_values:
            self.values.popitem()

    def _compare(self, user: Subject, value: Value, written: Type | None) -> None:
        if written is None:
            return
        if value in self.guessed:
            value.type = written
        elif written != value.type:
            if value.type and written._replace(encoding=value.type.encoding) == value.type:
                # TOSA knows no encodings, so no rule covers this mismatch, but MLIR refuses to parse it.
                raise self._scanner.error(f"expected {value.name} to be used with its own encoding", user.position)
            details = {"name": value.name, "used": written, "defined": value.type}
            self._findings.append(ReaderFinding("graph/type-mismatch", user, details))

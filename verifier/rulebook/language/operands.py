"""The tensors and graphs that expressions see, with their fields."""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal, NamedTuple

from ...graph import elements
from ...graph.constants import Constant
from ...graph.dtypes import Number, width
from ...graph.types import Shape, Type

Fact = Literal[
    "bound_producer", "bound_users", "computed_by", "constant", "entries", "exporter", "is_constant", "is_integer_list",
    "is_literal", "is_nonnegative", "producer", "range", "recipe", "sources", "users", "value",
]  # fmt: skip
"""A property of a value that takes the rest of the graph to work out."""


def _no_facts(fact: Fact) -> None:
    return None


class NeighbourOperator(str):
    """An operator that makes or reads a tensor. It equals the operator's name, and has its arguments as fields.

    The operator is bound only when a field is read, so a rule that compares names is still decided once for many.
    """

    def __new__(cls, name: str, bound: Callable[[], Any]) -> "NeighbourOperator":
        return super().__new__(cls, name)

    def __init__(self, name: str, bound: Callable[[], Any]) -> None:
        self.bound = bound

    def field(self, name: str) -> Any:
        if name == "name":
            return str(self)
        bound = self.bound() if self else None
        return bound and bound.scope.get(name)


class Operand:
    """An input, an output or a constant attribute. A field is None where it is not known."""

    __slots__ = ("ask", "name", "type")

    def __init__(self, name: str, type: Type, ask: Callable[[Fact], Any] = _no_facts) -> None:
        self.name = name
        self.type = type
        self.ask = ask

    def __str__(self) -> str:
        return str(self.type)

    @property
    def element(self) -> str:
        return self.type.element

    @property
    def storage(self) -> str:
        """The element type, with its sign where a quantised type gives it one."""
        return self.type.quantization.storage if self.type.quantization else self.type.element

    @property
    def is_quantized(self) -> bool:
        return self.type.quantization is not None

    @property
    def shape(self) -> Shape | None:
        return self.type.shape

    @property
    def rank(self) -> int | None:
        return None if self.type.shape is None else len(self.type.shape)

    @property
    def size(self) -> int | None:
        return self.type.size

    @property
    def bytes(self) -> int | None:
        """The tensor's size in bytes. An element narrower than a byte counts as one."""
        size, bits = self.type.size, width(self.type.element)
        return None if size is None or bits is None else size * -(-bits // 8)

    @property
    def is_constant(self) -> bool:
        """Whether constants alone decide the tensor. Its numbers may still be unknown, if elided or too costly."""
        return bool(self.ask("is_constant"))

    @property
    def computed_by(self) -> tuple[str, ...]:
        """The names of all the operators that go into a constant tensor; empty for any other."""
        return self.ask("computed_by") or ()

    @property
    def constant(self) -> Constant | None:
        constant: Constant | None = self.ask("constant")
        return constant if constant is not None and constant.is_readable else None

    @property
    def values(self) -> tuple[Number, ...] | None:
        constant = self.constant
        if constant is None and self.type.kind == "shape":
            entries: tuple[Number, ...] | None = self.ask("entries")
            return entries
        return elements.expand(constant) if constant else None

    @property
    def value(self) -> Number | None:
        """The only element."""
        values = self.values if self.size in (1, None) else None
        return values[0] if values and len(values) == 1 else None

    @property
    def is_nonnegative(self) -> bool:
        """Whether the tensor is certain to hold no negative number, whatever the graph's inputs."""
        return bool(self.ask("is_nonnegative"))

    @property
    def range(self) -> tuple[Number, Number] | None:
        """The least and the greatest number that it can hold, whatever the graph's inputs. NaN is not counted."""
        ends: tuple[Number, Number] | None = self.ask("range")
        return ends

    @property
    def low(self) -> Number | None:
        return ends[0] if (ends := self.range) else None

    @property
    def high(self) -> Number | None:
        return ends[1] if (ends := self.range) else None

    @property
    def exporter(self) -> str:
        """The tool that wrote the tensor's graph; empty where the file does not show it."""
        return self.ask("exporter") or ""

    @property
    def producer(self) -> NeighbourOperator:
        """The operator that makes it. For a graph's input, the name is empty."""
        return NeighbourOperator(self.ask("producer") or "", lambda: self.ask("bound_producer"))

    @property
    def sources(self) -> "tuple[Operand | None, ...]":
        """The inputs of the operator that makes it."""
        return self.ask("sources") or ()

    @property
    def users(self) -> tuple[NeighbourOperator, ...]:
        """The operators that read it, with an empty name for each time it is a graph's output."""
        names = enumerate(self.ask("users") or ())
        return tuple([NeighbourOperator(name, partial(self._bound_user, index)) for index, name in names])

    def _bound_user(self, index: int) -> Any:
        return self.ask("bound_users")[index]


class GraphOperand(NamedTuple):
    """A graph that a control-flow operator runs."""

    name: str
    inputs: tuple[Operand, ...]
    outputs: tuple[Operand, ...]

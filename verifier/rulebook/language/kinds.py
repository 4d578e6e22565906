"""The kinds of value that expressions give, and the fields that each kind has."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import NamedTuple


class Kind(NamedTuple):
    """What is known of a value before any graph is read. The default is nothing."""

    noun: str = ""
    """As a message names it. An enumerator has the name of its enumeration."""
    depth: int = 0
    """How many lists it is inside."""
    written: tuple[str, ...] = ()
    """The quoted words of the rule file that it may be."""

    def listed(self) -> "Kind":
        return Kind(self.noun, self.depth + 1, self.written)

    def item(self) -> "Kind":
        """Returns the kind of any item of a list."""
        return self._replace(depth=self.depth - 1) if self.depth else Kind()

    def part(self) -> "Kind":
        """Returns the kind of the item at one place in a list, whose other words may have other uses."""
        return self.item()._replace(written=())


NUMBER, TEXT, TENSOR, GRAPH = map(Kind, ("number", "text", "tensor", "graph"))
ELEMENT, FEATURE, OPERATOR, NEIGHBOUR = map(Kind, ("element type", "feature", "operator", "neighbour"))
BUILT_IN = {"op": OPERATOR, "features": FEATURE.listed(), "tensor": TENSOR}
BUILT_IN |= dict.fromkeys(("inputs", "outputs"), TENSOR.listed())
FIELDS_OF = {
    GRAPH: {"name": TEXT, "inputs": TENSOR.listed(), "outputs": TENSOR.listed()},
    TENSOR: {
        **dict.fromkeys(("rank", "size", "bytes", "value", "low", "high"), NUMBER),
        **dict.fromkeys(("is_quantized", "is_constant", "is_nonnegative"), NUMBER),
        **dict.fromkeys(("shape", "values", "range"), NUMBER.listed()),
        **dict.fromkeys(("name", "exporter"), TEXT),
        **dict.fromkeys(("element", "storage"), ELEMENT),
        "computed_by": OPERATOR.listed(),
        "producer": NEIGHBOUR,
        "users": NEIGHBOUR.listed(),
        "sources": TENSOR.listed(),
    },
}
FIELDS = frozenset[str]().union(*FIELDS_OF.values())


class Vocabulary(NamedTuple):
    """What a target's rules can name. Each part is worked out only if an expression needs it."""

    words: Callable[[Kind], Collection[str]] = lambda kind: ()
    """Gives all the words of a kind; none where any text will do."""
    neighbour_fields: Callable[[], Mapping[str, Kind]] = dict


def common(kinds: Iterable[Kind]) -> Kind:
    """Returns the kind of a value that is any one of several."""
    kinds = list(kinds)
    if len({kind[:2] for kind in kinds}) != 1:
        return Kind()
    return kinds[0]._replace(written=tuple(dict.fromkeys(word for kind in kinds for word in kind.written)))

"""What every file format provides."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import IO, TYPE_CHECKING, NamedTuple

from ..errors import NotAGraphError, UnreadableError
from ..graph.model import Graph, Operator, Subject
from ..graph.types import Type
from .io.content import Content

if TYPE_CHECKING:
    from ..graph.revision import Revision


class Edited(NamedTuple):
    """A file with revisions spliced into it."""

    content: Content
    diff: Callable[[str], str]
    """Gives the unified diff from the original, under a file name."""


class Misfit(NamedTuple):
    """Something that a format cannot hold."""

    rule: str
    """An id of rules/general/format.yaml, without its family."""
    details: Mapping[str, object] = {}
    """The placeholders of the rule's message."""


class Capacity:
    """What a format can hold of a valid graph. This base class holds everything."""

    has_calls = True
    """Where it has none, calls are inlined."""
    has_captures = True
    """Whether a region may read a value of an enclosing block."""
    has_old_versions = True
    has_several_graphs = True

    def of_type(self, type: Type) -> Misfit | None:
        return None

    def of_operator(self, operator: Operator) -> Misfit | None:
        """Checks an operator's name and attributes, but not its types."""
        return None

    def of_structure(self, graph: Graph) -> Iterator[tuple[Misfit, Subject]]:
        """Checks what no single type or operator shows."""
        return iter(())

    def of_revision(self, revision: "Revision") -> Iterator[tuple[Misfit, Subject]]:
        """Checks the changes that an edit is to make."""
        return iter(())


class Format(NamedTuple):
    """One format. Its writer and its editor are given only graphs that are within its limits."""

    name: str
    """As `--emit` takes it."""
    title: str
    """As a message names it."""
    read: Callable[[Content], list[Graph]]
    """Gives every graph in a file: at least one, and one for each module or partition."""
    write: Callable[[Sequence[Graph]], Iterator[bytes]] | None = None
    """Gives a new file in pieces of bounded size. Each graph has its version set and every attribute explicit."""
    edit: Callable[[Content, Sequence["Revision"], IO[bytes]], Edited] | None = None
    """Writes revisions of a file's graphs into it and keeps its other bytes. New text is kept in the stream given."""
    limits: Capacity = Capacity()
    edit_limits: Capacity | None = None
    """Where an edit has limits: those on the types that stay in the file. What it adds is held to `limits`."""
    unpack: Callable[[list[Graph]], list[Graph]] | None = None
    """For a container: gives the graphs to write in another format, still `read_only` unless they are all of it."""


class Document(NamedTuple):
    """A file that has been read."""

    format: Format
    graphs: list[Graph]

    @property
    def is_cut(self) -> bool:
        """Whether the graphs are only a part of the file, which can therefore not be edited to hold them."""
        return any(graph.uncut for graph in self.graphs)

    def tosa_graphs(self) -> list[Graph]:
        """Leaves out the graphs of a container that only carry findings. Raises UnreadableError if all do."""
        if held := [graph for graph in self.graphs if graph.functions or not self.format.unpack]:
            return held
        if delegates := self.graphs[-1].delegates:
            raise NotAGraphError(f"the program holds no TOSA: it delegates {delegates}")
        raise UnreadableError("the program holds no TOSA: its partitions are already compiled")

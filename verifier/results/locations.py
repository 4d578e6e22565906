"""The records of a place in a file."""

from typing import NamedTuple


class Excerpt(NamedTuple):
    """A line of a text file, clipped around the `length` characters from `start` that are at fault."""

    text: str
    start: int
    length: int


class Location(NamedTuple):
    line: int | None = None
    column: int | None = None
    graph_path: str = ""
    """Such as `main/op[3]/then_graph/op[0]`, or `main/input[1]`."""
    source: str | None = None
    """The line of the model's own source, where the file records it."""
    excerpt: Excerpt | None = None
    subject: str = ""
    """The operator or value, printed with its tensors' names and types."""
    signature: str = ""
    """`subject` without the names, which may change when a model is exported again."""
    member: str | None = None
    """The name of the graph, if the file holds several."""
    layer: str | None = None
    """The model's name for the layer, such as `body.1.0`, where the file records it."""

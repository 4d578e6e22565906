"""Values, operators and blocks.

A graph holds what its file says, right or wrong: a value may have no producer or two, and operators may form a cycle.
A `position` is an integer that only the graph's `Source` can interpret.
"""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from copy import copy as shallow_copy
from functools import cached_property
from typing import Any, Literal, NamedTuple, Protocol

from ..results.locations import Excerpt
from ..results.summaries import Summary
from .dtypes import Number, is_float
from .types import Quantization, Type

CALL = "func.call"
"""The one operator of another dialect that counts as structure. Its attribute `callee` names a function."""
UNREAD_OPERATOR = "unread operator"
"""The attribute that names a TOSA operator inside a region that the reader could not parse."""
UNREAD_WORD = "unread word"
"""The attribute that holds a word of another dialect's custom form which the reader does not know."""
_LONGEST_SHOWN_NAME = 400


class Scalar(NamedTuple):
    """A number whose file gives it a type, such as `3 : i8`."""

    value: Number
    element: str


Attributes = Mapping[str, object]
"""By the specification's names. Each value is hashable:

    bool, int, float, Scalar    a number
    tuple[int, ...]             an array
    str                         a string, a symbol, an element type, or an enumerator by its name in the specification
    Constant                    the `values` of a constant, or the `initial_value` of a variable
    anything else               what a reader could not make sense of; `str` of it is shown

A record's fields are flattened, as `quantization_info.input_zp`. What a file leaves out is absent: defaults come from
the rules. Operators with equal attributes should share one mapping, which is therefore never changed in place.
"""


class Value:
    __slots__ = ("name", "position", "type")

    def __init__(self, name: str, type: Type | None, position: int = -1) -> None:
        # As the file spells it: `%3#1`, or a tensor's name.
        self.name = name
        # None where the name is used and nothing declares it.
        self.type = type
        # Set on a block's inputs and on what a file declares apart from operators; results stand at their operator.
        self.position = position

    def __repr__(self) -> str:
        return f"{self.name[:_LONGEST_SHOWN_NAME]}: {self.type}" if self.name else str(self.type)


def element_of(value: Value) -> str:
    """Returns a value's element type, which is empty where it has no type."""
    return value.type.element if value.type else ""


def holds_floats(value: Value) -> bool:
    return is_float(element_of(value))


class Operator:
    __slots__ = ("attributes", "name", "operands", "position", "regions", "results")

    def __init__(
        self,
        name: str,
        operands: Sequence[Value],
        results: Sequence[Value],
        attributes: Attributes,
        position: int = -1,
        regions: Sequence["Block"] = (),
    ) -> None:
        # TOSA's operators are in capitals, with no prefix. One of another dialect has a dot: `tf.If`, `foo.`.
        self.name = name
        self.operands = operands
        self.results = results
        self.attributes = attributes
        self.position = position
        self.regions = regions

    @property
    def is_foreign(self) -> bool:
        return "." in self.name

    def __str__(self) -> str:
        operands, results = (", ".join(map(repr, values)) for values in (self.operands, self.results))
        return f"{self.name}({operands}) -> ({results})"


class Block:
    """A function's body, or a graph that a control-flow operator runs. Its terminator is `outputs`, not an operator."""

    def __init__(self, name: str, position: int = -1, is_private: bool = False) -> None:
        # Empty for a region that has no name.
        self.name = name
        self.position = position
        self.is_private = is_private
        self.inputs: list[Value] = []
        self.operators: list[Operator] = []
        self.outputs: list[Value] = []
        # Where the outputs are listed.
        self.exit_position = position
        # What the graph's callers call its inputs and outputs: one name each, or none where the file gives none.
        self.input_names: Sequence[str] = ()
        self.output_names: Sequence[str] = ()
        # From those names to second ones: a TFLite tensor's own, where its signature gives the first.
        self.input_aliases: Mapping[str, str] = {}
        self.output_aliases: Mapping[str, str] = {}
        # The scales and zero points that callers apply, which outlast a quantised type. One entry each, or none.
        self.input_quantizations: Sequence[Quantization | None] = ()
        self.output_quantizations: Sequence[Quantization | None] = ()

    def empty_copy(self) -> "Block":
        """Returns a block with the same names and positions, and no values or operators."""
        copy = shallow_copy(self)
        copy.inputs, copy.operators, copy.outputs = [], [], []
        return copy

    def remove_inputs(self, unwanted: Container[Value]) -> None:
        """Takes some inputs away, with their names and scales. It changes no list, since a copy may share those."""
        kept = [index for index, value in enumerate(self.inputs) if value not in unwanted]
        self.input_names = self.input_names and [self.input_names[index] for index in kept]
        self.input_quantizations = self.input_quantizations and [self.input_quantizations[index] for index in kept]
        self.inputs = [self.inputs[index] for index in kept]


def nested_blocks(roots: Sequence[Block]) -> Iterator[Block]:
    """Yields the roots and the blocks nested in them, each once and before its own. Operators may share a region."""
    pending = list(reversed(roots))
    seen: set[Block] = set()
    while pending:
        block = pending.pop()
        if block not in seen:
            seen.add(block)
            yield block
            pending += reversed([region for operator in block.operators for region in operator.regions])


def values_read(operator: Operator) -> Iterator[Value]:
    """Yields an operator's operands, and every value that its regions read."""
    yield from operator.operands
    for block in nested_blocks(operator.regions) if operator.regions else ():
        yield from (*block.outputs, *(value for inner in block.operators for value in inner.operands))


Subject = Operator | Value | Block


class ReaderFinding(NamedTuple):
    """A broken rule that only a reader can see, because the model has no way to hold it."""

    rule: str
    subject: Subject
    details: Mapping[str, object]
    """The placeholders of the rule's message."""


class TextLocation(NamedTuple):
    """A spot in a text file. Lines and columns count characters, from 1."""

    line: int
    column: int
    excerpt: Excerpt


class ModelOrigin(NamedTuple):
    """What a file records of the part of the model that made an operator."""

    frame: str | None = None
    """The line of the model's own source, as `path:line`."""
    node: str | None = None
    """The exporter's name for the node."""
    layer: str | None = None
    """The model's name for the layer, such as `body.1.0`."""

    @property
    def source(self) -> str | None:
        return self.frame or self.node


NO_ORIGIN = ModelOrigin()
Exporter = Literal["executorch", "torch-mlir", "tflite", "tensorflow"]


class Source(Protocol):
    """What a file can say about positions. It does its work when asked, since most graphs have no diagnostic."""

    def text_location(self, position: int) -> TextLocation | None:
        """Returns the line and column of a position, or None in a binary file."""

    def origin(self, subject: Subject) -> ModelOrigin:
        """Returns what the file records of where the model made this, which may be nothing."""

    def exporter(self, graph: "Graph") -> Exporter | None:
        """Returns the exporter of one of the file's graphs, if the file shows it."""


class DeclaredTarget(NamedTuple):
    """The target that a graph says it conforms to, in the words that the options take."""

    profiles: tuple[str, ...]
    extensions: tuple[str, ...]
    level: str | None


class Figures(NamedTuple):
    """The summary of a graph, with the operators and tensors that its figures come from."""

    summary: Summary
    operators: Sequence[Operator] = ()
    """The operator of each of the summary's layers. A compiled graph has none."""
    inputs: Sequence[Value] = ()
    outputs: Sequence[Value] = ()
    weights: Sequence[Value] = ()
    live: Sequence[Value] = ()
    """The tensors that are live at the peak."""


class ProgramEdges(NamedTuple):
    """How a partition is wired to the inputs and outputs of the program that holds it.

    Each entry is an index; or the operator on the CPU that gives the tensor; or None if something else gives it.
    """

    program: Block
    """Has the program's inputs and outputs, and no operators."""
    inputs: Sequence[int | str | None]
    """For each input of the partition, the program's input."""
    outputs: Sequence[int | str | None]
    """For each output of the program, the partition's output."""


class Graph:
    """One module: functions and variables that can refer to each other. A file may hold several."""

    def __init__(self, source: Source, version: str | None = None) -> None:
        self.source = source
        # The major and minor version that the file declares, as `1.0`.
        self.version = version
        # Its name among the graphs of a file that lists its members.
        self.member: str | None = None
        self.functions: list[Block] = []
        # Operators outside every function, such as variables.
        self.declarations = Block("module")
        self.reader_findings: list[ReaderFinding] = []
        # The rules that a reader could not decide, as for a part of the file that it cannot look into.
        self.undecided: list[str] = []
        # The target that it declares. It is checked against that too, whichever profile is named.
        self.declared_target: DeclaredTarget | None = None
        # The profile to check it against where the user names none.
        self.default_profile: str | None = None
        # The device that it has already been compiled for, as a profile's name, or `tosa` for a program of plain TOSA.
        self.compiled_for: str | None = None
        # Whether the file is a TFLite model, of which this is the converter's graph.
        self.is_converted = False
        # For a program with no partition for Arm's backends, what it delegates: `nothing`, or `only to ...`.
        self.delegates: str | None = None
        # Gives what a compiled graph or a program says of its own size, since it has no operators to measure.
        self.stated_figures: Callable[[], Figures] | None = None
        # Why no fix can be written for it, if none can.
        self.read_only: str | None = None
        # Why it can be edited in its file but not written anew: the reader passed over something that would be lost.
        self.unread: str | None = None
        self.edges: ProgramEdges | None = None
        # Where it is the part of a file that the user asked for, the graph that it was taken from.
        self.uncut: Graph | None = None
        self.is_ended_early = False
        # The shapes of the arrays that it has been run on, which are the likeliest for its open inputs.
        self.sample_shapes: Sequence[tuple[int, ...]] = ()
        # What has been worked out of the graph as its file wrote it. Its revisions share this.
        self.memo: dict[object, Any] = {}

    @cached_property
    def exporter(self) -> Exporter | None:
        """What wrote it, as far as the file shows. A reader that knows may set this."""
        return self.source.exporter(self)

    def public_functions(self) -> list[Block]:
        """Returns the functions that can be called from outside, `main` first. Where all are private, all count."""
        public = [function for function in self.functions if not function.is_private] or self.functions
        return sorted(public, key=lambda function: function.name != "main")

    def entry(self) -> Block | None:
        """Returns the function that stands for the graph: a public `main`, or else the first public one."""
        return next(iter(self.public_functions()), None)

    def blocks(self) -> Iterator[Block]:
        """Yields every block once, each before those nested in it."""
        return nested_blocks([self.declarations, *self.functions])


def counterpart(function: Block, ours: Graph, theirs: Graph) -> Block | None:
    """Returns the public function of their graph that has the same name, or their entry for our entry."""
    named = (each for each in theirs.public_functions() if each.name == function.name)
    return next(named, theirs.entry() if function is ours.entry() else None)

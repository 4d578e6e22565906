"""The records that the API returns. They are immutable, and hold no reference to the file that they describe."""

# Annotations are not postponed here, since NamedTuple would then compile the text of each one at start-up.
from collections import Counter
from operator import attrgetter
from typing import Literal, NamedTuple

from .words import plural

Severity = Literal["error", "warning", "note"]
Status = Literal["pass", "fail", "unreadable"]
FixKind = Literal["safe", "unsafe", "none"]
Withheld = Literal["errors", "format"]


def _rendered(result: "FileReport | FixResult | Requirements", format: str = "text") -> str:
    """Renders a result through the public API. The renderers import this module, so it cannot import them."""
    from . import render

    return render(result, format).removesuffix("\n")


def _for_notebook(result: "FileReport | FixResult") -> str:
    """Returns the HTML report without the parts that would apply to the notebook's whole page."""
    return _rendered(result, "html").partition("</title>")[2].replace("<main>", "").replace("</main>", "")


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


class Diagnostic(NamedTuple):
    rule: str
    severity: Severity
    op: str | None
    message: str
    help: str | None
    fix: FixKind
    location: Location
    cause: int
    """An index into its file's `causes`."""


class Neighbour(NamedTuple):
    """An operator that makes an input of the one at fault or reads its output, or the graph's own input or output."""

    name: str
    """The operator's name, or `input` or `output`."""
    type: str
    """The type of the tensor between the two."""


class Cause(NamedTuple):
    """One thing to mend, which may show in many diagnostics: an idiom in every layer, say, or a missing extension."""

    lead: Diagnostic
    """The diagnostic at which the cause starts, with a message and a help for the whole cause."""
    count: int  # type: ignore[assignment]
    label: str = ""
    """A few words to put beside the marked text."""
    notes: tuple[str, ...] = ()
    before: tuple[Neighbour, ...] = ()
    after: tuple[Neighbour, ...] = ()
    """The first few neighbours before and after the lead's operator."""
    occurrences: int = 1
    """How often the cause occurs in the graph. A connected component counts once."""
    places: tuple[Location, ...] = ()
    """Where each occurrence starts, the lead's first."""


class Fix(NamedTuple):
    """One change that was made to a graph."""

    kind: FixKind
    message: str
    location: Location
    """The place in the file as it was before the fix."""
    largest_absolute_change: float = 0.0
    largest_relative_change: float = 0.0
    became_infinite: int = 0
    became_zero: int = 0
    """How many values of constants the fix rounded to zero."""
    signature: str | None = None
    """A function's signature before and after, where it changed."""
    added_operators: int = 0
    added_multiplications: int = 0
    """How many multiplications the fix adds to a run of the graph, apart from those on constants."""
    group: int = 0
    """Fixes of one graph that have the same number are the same change to the same idiom."""
    added_weight_bytes: int = 0
    added_memory_bytes: int = 0
    """An estimate of how much more is live while the new operators run than while the old one did."""


class OutputChange(NamedTuple):
    """How far one output is from what it is compared with. Over several samples, each figure is the worst."""

    index: int  # type: ignore[assignment]
    output: str
    """In words, such as `output 0 (logits)`."""
    largest_absolute_change: float
    largest_relative_change: float
    is_within_tolerance: bool
    member: str | None = None
    excess: str | None = None
    """Describes the worst element that is beyond the tolerance, if one is."""
    largest_value: float = 0.0
    """The largest magnitude in the expected output, masked elements aside."""
    signal_to_noise: float = float("-inf")
    """In decibels."""
    cosine: float = 0.0
    top_class_agreement: float | None = None
    """The share of all rows, along the last axis, whose greatest element is in the same place."""
    steps: float | None = None
    """The largest change, for an integer or a quantised output."""
    passing_atol: float | None = None
    """An `atol` with which the output passes, if there is one."""

    @property
    def share(self) -> float:
        """The largest change over the largest value."""
        return self.largest_absolute_change / (self.largest_value or 1)


class LayerError(NamedTuple):
    """How far the result of one operator is from its counterpart in the other graph."""

    op: str
    error: float
    """An estimate of the distance between the two tensors, over the size of the larger."""
    is_jump: bool
    """Whether this is where the difference in an output is found to start."""
    location: Location


class GraphChange(NamedTuple):
    """One thing that is not the same in the checked graph as in the graph that it is compared with."""

    kind: Literal["interface", "operators", "size", "target"]
    what: str
    before: str | int | None
    after: str | int | None


class FixEffect(NamedTuple):
    """What the unsafe fixes of one cause do to the outputs, when no other unsafe fix is made."""

    message: str
    location: Location
    places: int
    share: float | None
    """The greatest `share` of any output; None where it was not measured."""
    is_acceptable: bool = True


class Comparison(NamedTuple):
    """One function's outputs, held against expected arrays, against its fixed form, or against another file."""

    kind: Literal["arrays", "fixes", "file"]
    member: str | None
    function: str
    samples: int
    outputs: tuple[OutputChange, ...]
    layers: tuple[LayerError, ...] = ()
    """In the order of the run, on the sample that differs most. For fixes, the places are in the original file."""
    file: str | None = None
    changes: tuple[GraphChange, ...] = ()
    fix_effects: tuple[FixEffect, ...] = ()
    """The greatest first."""


class RuleInfo(NamedTuple):
    id: str
    summary: str
    clause: str


class InterfaceTensor(NamedTuple):
    """An input or an output of a graph."""

    name: str
    type: str | None
    shape: tuple[int | None, ...] | None
    scale: float | tuple[float, ...] | None = None
    zero_point: int | tuple[int, ...] | None = None
    """These are None where the file does not say, and tuples where there is one for each channel."""


class LayerFigures(NamedTuple):
    """What one operator adds to a summary. A figure is None where it is unknown."""

    op: str
    weight_bytes: int | None
    """Of the constants that it is the first to read."""
    macs: int | None
    live_bytes: int | None
    """Of all the tensors that are live while it runs. For an operator on a program's CPU, of its result."""
    location: Location | None = None
    """Set for the ten layers that have the most of each figure."""


class Summary(NamedTuple):
    """The size and the interface of a graph. A figure is None where it is unknown."""

    weight_bytes: int | None
    macs: int | None
    peak_bytes: int | None
    """An estimate, except for a compiled partition, where it is the scratch that the compiler asks for."""
    planned_buffers: tuple[int, ...] | None = None
    """The bytes of each buffer that an ExecuTorch program plans; None for anything else."""
    operator_types: tuple[tuple[str, str, int], ...] = ()
    """Operators' names, each with an element type and how many work on it. Constants are left out."""
    inputs: tuple[InterfaceTensor, ...] = ()
    outputs: tuple[InterfaceTensor, ...] = ()
    layers: tuple[LayerFigures, ...] = ()
    """In the file's order, without the operators that only make constants."""
    is_compiled: bool = False
    budgets: tuple[tuple[str, int], ...] = ()
    """The name and the limit of each budget that is set. Only the summary of a whole file has them."""

    @property
    def planned_bytes(self) -> int | None:
        return None if self.planned_buffers is None else sum(self.planned_buffers)

    @property
    def operators(self) -> tuple[tuple[str, int], ...]:
        """Operators' names, each with how many there are, the commonest first."""
        counts: Counter[str] = Counter()
        for name, _, count in self.operator_types:
            counts[name] += count
        return tuple(counts.most_common())

    def ranking(self, figure: str, count: int) -> list[int]:
        """Returns the indices of the layers that have the most of one of their figures, the greatest first."""
        amounts = list(map(attrgetter(figure), self.layers))
        return sorted(filter(amounts.__getitem__, range(len(amounts))), key=amounts.__getitem__, reverse=True)[:count]


class Member(NamedTuple):
    """One of the graphs in a file that holds several: a module, or a program's partition."""

    name: str
    status: Status
    spec: str
    target: str
    summary: Summary | None = None


class Remedy(NamedTuple):
    """The `--fix` command that mends the most errors of a file."""

    errors: int
    """How many errors the command is known to mend. With `flags` it may mend more."""
    is_unsafe: bool
    flags: tuple[str, ...]
    """The further arguments that the command needs, such as `--input-shape` and its value."""
    format: str
    """The format that the command writes, as `--emit` names it."""
    can_be_in_place: bool
    safe_errors: int = 0
    """How many of those errors the safe fixes alone mend."""


class FileReport(NamedTuple):
    path: str
    status: Status
    spec: str | None = None
    target: str | None = None
    """In words, such as `TOSA 1.0, main, level 8K`."""
    diagnostics: tuple[Diagnostic, ...] = ()
    causes: tuple[Cause, ...] = ()
    undecided_rules: tuple[tuple[str, int], ...] = ()
    """The rules that a dynamic size or an unknown constant left open, each with how often."""
    rules: tuple[RuleInfo, ...] = ()
    """The rules that the diagnostics name."""
    ignored: int = 0
    baselined: int = 0
    """How many findings are not in `diagnostics`, because their rule is ignored or the baseline has them."""
    fixes: tuple[Fix, ...] = ()
    fix_notes: tuple[str, ...] = ()
    """Why something was not fixed."""
    diff: str | None = None
    """The fixes as a diff, if they were only shown. `diagnostics` are then those of the unchanged file."""
    members: tuple[Member, ...] = ()
    compared_outputs: int | None = None
    """If the graph was run, how many of its outputs were compared with an expected array."""
    output_changes: tuple[OutputChange, ...] = ()
    """The outputs of those `comparisons` that are of fixes."""
    exporter: str | None = None
    """The tool that wrote the file, if the file has errors and shows its exporter."""
    lacks_origins: bool = False
    """Whether a graph has errors, and records neither a line nor a layer of the model for any operator."""
    remedy: Remedy | None = None
    output: str | None = None
    """Where the fixed graph was to be written, unless that is the file itself."""
    withheld: Withheld | None = None
    """Why the fixed graph was not written: errors remain in a .tosa, or its format cannot hold it."""
    summary: Summary | None = None
    """Set where it was asked for. For several graphs, it has their sums and their greatest peak."""
    comparisons: tuple[Comparison, ...] = ()
    has_random_inputs: bool = False
    is_converted: bool = False
    """Whether the file is a TFLite model, so that the report is on the TOSA that Arm's converter makes of it."""

    def __bool__(self) -> bool:
        """Says whether the file passes. A plain tuple is always true, so `assert verify(path)` would never fail."""
        return self.passed

    def __str__(self) -> str:
        return _rendered(self)

    def _repr_html_(self) -> str:
        return _for_notebook(self)

    def __repr__(self) -> str:
        return f"<FileReport {self.path!r}: {self.status}, {plural(len(self.diagnostics), 'diagnostic')}>"

    @property
    def passed(self) -> bool:
        return self.status == "pass"

    @property
    def diagnosed_path(self) -> str:
        """The file that the diagnostics are located in: the one that was written, or else the one that was read."""
        return self.output if self.output and not self.withheld else self.path

    @property
    def are_fixes_written(self) -> bool:
        return self.diff is None and not self.withheld

    @property
    def undecided(self) -> int:
        return sum(count for _, count in self.undecided_rules)

    @property
    def exit_code(self) -> int:
        return 2 if self.withheld == "format" else ("pass", "fail", "unreadable").index(self.status)


class FixResult(NamedTuple):
    report: FileReport
    """The report on the fixed graph, with the fixes that were made."""
    content: bytes | None
    """The fixed graph; None where it was written to a file, the source could not be read, or it was refused."""

    def __bool__(self) -> bool:
        return self.report.passed

    def __str__(self) -> str:
        return _rendered(self)

    def _repr_html_(self) -> str:
        return _for_notebook(self)

    def __repr__(self) -> str:
        return f"<FixResult {self.report!r}, {plural(len(self.content), 'byte') if self.content else 'no content'}>"


Operators = tuple[tuple[str, int], ...]
"""Operators' names, each with how many there are. A graph's own inputs and outputs count as `graph`."""


class Part(NamedTuple):
    """One thing that the target must have."""

    kind: Literal["spec", "profile", "extension", "relaxation", "level", "custom"]
    """A relaxation, such as PLUS-F64, is in no TOSA version: a graph that needs one cannot be deployed yet."""
    name: str
    operators: Operators
    """The operators that fail without this part; empty if it is only the lowest choice, which none asks for."""


class Obstacle(NamedTuple):
    """A rule that the graph breaks under every target."""

    rule: str
    message: str
    """The message of the rule's first finding."""
    operators: Operators


class Requirements(NamedTuple):
    path: str
    spec: str
    flags: str | None
    """The options that choose the least target; None where no target accepts the graph."""
    parts: tuple[Part, ...] = ()
    obstacles: tuple[Obstacle, ...] = ()

    def __str__(self) -> str:
        return _rendered(self)

    def __repr__(self) -> str:
        return f"<Requirements {self.path!r}: {self.flags or 'no target accepts it'}>"

"""The records that the API returns. They are immutable, and hold no reference to the file that they describe."""

# Annotations are not postponed here, since NamedTuple would then compile the text of each one at start-up.
from typing import Any, Literal, NamedTuple

from ..words import plural
from .comparisons import Comparison, OutputChange
from .locations import Excerpt as Excerpt
from .locations import Location as Location
from .summaries import Summary

Severity = Literal["error", "warning", "note"]
Status = Literal["pass", "fail", "unreadable"]
FixKind = Literal["safe", "unsafe", "none"]
Withheld = Literal["errors", "format"]


def rendered(result: Any, format: str = "text") -> str:
    """Renders a result through the public API. The renderers import this module, so it cannot import them."""
    from .. import render

    return render(result, format).removesuffix("\n")


def _for_notebook(result: "FileReport | FixResult") -> str:
    """Returns the HTML report without the parts that would apply to the notebook's whole page."""
    return rendered(result, "html").partition("</title>")[2].replace("<main>", "").replace("</main>", "")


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


class RuleInfo(NamedTuple):
    id: str
    summary: str
    clause: str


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
    fix_flag: str = "--fix"
    """The option that writes this file's fixes: `--fix-output FILE` where it cannot be fixed in place."""

    def __bool__(self) -> bool:
        """Says whether the file passes. A plain tuple is always true, so `assert verify(path)` would never fail."""
        return self.passed

    def __str__(self) -> str:
        return rendered(self)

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
        return rendered(self)

    def _repr_html_(self) -> str:
        return _for_notebook(self)

    def __repr__(self) -> str:
        return f"<FixResult {self.report!r}, {plural(len(self.content), 'byte') if self.content else 'no content'}>"

"""Turns fixed graphs into the bytes of a file, and asserts that those read back as they should."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import IO, BinaryIO, NamedTuple, cast

from . import formats
from .analysis.versions import older_version
from .diagnostics.findings import Checked
from .errors import UnreadableError, UnwritableError
from .fixes.canonical import canonical
from .fixes.driver import Fixed
from .format_limits import FormatLimits
from .formats.interface import Edited, Format
from .formats.io.content import Content
from .formats.io.diff import operator_diff
from .graph.model import CALL, Graph, counterpart

_OUR_FAULT = "nothing was written, through a fault in tosa-verify: the result"


class Written(NamedTuple):
    edited: Edited
    checked: list[Checked]
    """The graphs of the new file, as they were read back."""


def write(content: Content, limits: FormatLimits, fixed: Sequence[Fixed], store: IO[bytes]) -> Written:
    """Edits a file or writes a new one, for graphs in which `limits` found nothing. Raises UnwritableError."""
    format = limits.format
    try:
        if limits.is_edit and format.edit:
            for each in fixed:
                version = each.checked.target.spec.version
                each.revision.spelled_version = older_version(each.original.graph, version) or version
            edited = format.edit(content, [each.revision for each in fixed], store)
            return Written(edited, _read_back(edited.content, format, fixed))
        for chunk in new_file(format, [each.checked for each in fixed]):
            # A SpooledTemporaryFile looks at its size only after a whole `writelines`.
            store.write(chunk)
    except OSError as error:
        raise UnwritableError(f"cannot write the fixed graph: {error.strerror or error}") from None
    new = Content(cast(BinaryIO, store))
    return _with_operator_diff(new, fixed, _read_back(new, format, fixed))


def unwritten(content: Content, fixed: Sequence[Fixed]) -> Written:
    """Returns the file as it is, with the fixed graphs. Their findings are located in that file."""
    return _with_operator_diff(content, fixed, [each.checked._replace(revision=each.revision) for each in fixed])


def new_file(format: Format, graphs: Sequence[Checked]) -> Iterator[bytes]:
    """Yields the bytes of a file that holds these graphs, which must be within the format's limits."""
    assert format.write
    return format.write([canonical(each, inline_calls=_needs_inlining(each, format)).graph for each in graphs])


def _needs_inlining(checked: Checked, format: Format) -> bool:
    return not format.limits.has_calls and any(operator.name == CALL for operator in checked.use_def.operators)


def _with_operator_diff(content: Content, fixed: Sequence[Fixed], checked: list[Checked]) -> Written:
    before = [each.original.graph.uncut or each.original.graph for each in fixed]
    # A new MLIR file numbers its values anew, which would hide what a cut takes away.
    after = [
        (each.checked if each.checked.graph.uncut else read).graph for each, read in zip(fixed, checked, strict=True)
    ]
    return Written(Edited(content, lambda name: operator_diff(name, before, after)), checked)


def _read_back(content: Content, format: Format, fixed: Sequence[Fixed]) -> list[Checked]:
    """Reads and checks a new file, and refuses it if it breaks a rule that the graphs written to it did not."""
    try:
        graphs = formats.read(content).graphs
    except UnreadableError as error:
        raise UnwritableError(f"{_OUR_FAULT} could not be read back: {error}") from None
    if len(graphs) != len(fixed):
        raise UnwritableError(f"{_OUR_FAULT} has {len(graphs)} graphs, not {len(fixed)}")
    for graph, each in zip(graphs, fixed, strict=True):
        _keep_scales(each.checked.graph, graph)
    found = [each.checked.checker.check(graph) for graph, each in zip(graphs, fixed, strict=True)]
    for read, each in zip(found, fixed, strict=True):
        # Inlining gives operators new neighbours, so their rules may find more. The report then shows it.
        if (new := _broken_rules(read) - _broken_rules(each.checked)) and not _needs_inlining(each.checked, format):
            raise UnwritableError(f"{_OUR_FAULT} would break {min(new)}")
    return found


def _keep_scales(written: Graph, read: Graph) -> None:
    """Keeps for the report the scales that a graph's callers must apply, which its new file may have no place for."""
    for function in written.public_functions():
        if twin := counterpart(function, written, read):
            twin.input_quantizations = function.input_quantizations
            twin.output_quantizations = function.output_quantizations


def _broken_rules(checked: Checked) -> set[str]:
    """Returns the rules of the errors, but for a device's rules on a file's layout, which only a reader can decide."""
    return {finding.violation.rule.id for finding in checked.errors if not finding.violation.rule.is_opt_in}

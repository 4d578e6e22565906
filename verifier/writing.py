"""Turns fixed graphs into the bytes of a file, and trusts those only once they have been read back and checked."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import IO, BinaryIO, NamedTuple, cast

from . import formats
from .diagnostics.findings import Checked
from .errors import UnreadableError, UnwritableError
from .fixes.canonical import canonical
from .fixes.driver import Fixed
from .formats.interface import Edited, Format
from .formats.io.content import Content
from .formats.io.diff import operator_diff
from .graph.model import CALL

_ONLY_READ = "this format is only read; write the fix with --fix-output FILE.tosa or FILE.mlir"


class Written(NamedTuple):
    edited: Edited
    checked: list[Checked]
    """The graphs of the new file, as they were read back."""


def write(content: Content, source: Format, format: Format, fixed: Sequence[Fixed], store: IO[bytes]) -> Written:
    """Edits the file where its format allows, and otherwise writes a new one. Raises UnwritableError."""
    for each in fixed:
        if each.fixes and each.original.graph.read_only:
            raise UnwritableError(each.original.graph.read_only)
    try:
        if format is source and format.edit:
            edited = format.edit(content, [each.revision for each in fixed], store)
            return Written(edited, _read_back(edited.content, fixed))
        for chunk in _chunks(format, [each.checked for each in fixed]):
            # A SpooledTemporaryFile looks at its size only after a whole `writelines`.
            store.write(chunk)
    except OSError as error:
        raise UnwritableError(f"cannot write the fixed graph: {error.strerror or error}") from None
    new = Content(cast(BinaryIO, store))
    return _with_operator_diff(new, fixed, _read_back(new, fixed))


def unwritten(content: Content, fixed: Sequence[Fixed]) -> Written:
    """Gives what a preview needs of a file whose format is only read. Its bytes stay the old ones."""
    return _with_operator_diff(content, fixed, [each.checked for each in fixed])


def _with_operator_diff(content: Content, fixed: Sequence[Fixed], checked: list[Checked]) -> Written:
    before, after = [each.original.graph for each in fixed], [each.graph for each in checked]
    return Written(Edited(content, lambda name: operator_diff(name, before, after)), checked)


def obstacle(source: Format, checked: Checked) -> str | None:
    """Says why a fixed graph could not be written, if it could not."""
    foreign = (op for op in checked.use_def.operators if op.is_foreign and op.name != CALL)
    try:
        if source.check_type:
            for type in sorted(checked.use_def.types_made, key=str):
                source.check_type(type)
        elif operator := next(foreign, None):
            return f"{operator.name} would stay, and only its own dialect can write it"
        else:
            # The first piece shows whether the writer takes the graph, and the weights are of no account here.
            next(_chunks(source if source.write else formats.named("mlir"), [checked]), None)
    except UnwritableError as error:
        return str(error)
    return None


def _chunks(format: Format, graphs: Sequence[Checked]) -> Iterator[bytes]:
    if format.write is None:
        raise UnwritableError(_ONLY_READ)
    return format.write(
        [
            canonical(checked, inline_calls=not format.has_calls, allows_old=format.has_old_versions)
            for checked in graphs
        ]
    )


def _read_back(content: Content, fixed: Sequence[Fixed]) -> list[Checked]:
    """Reads and checks a new file, and refuses it if it has an error that the graphs written to it did not."""
    try:
        graphs = formats.read(content).graphs
    except UnreadableError as error:
        raise UnwritableError(f"nothing was written: the result could not be read back: {error}") from None
    if len(graphs) != len(fixed):
        raise UnwritableError(f"nothing was written: the result has {len(graphs)} graphs, not {len(fixed)}")
    found = [each.checked.checker.check(graph) for graph, each in zip(graphs, fixed, strict=True)]
    for read, each in zip(found, fixed, strict=True):
        new = _broken_rules(read) - _broken_rules(each.checked)
        for rule_id in sorted(new and new - _uncovered_by_writing(each.checked)):
            raise UnwritableError(f"nothing was written: the result would break {rule_id}")
    return found


def _uncovered_by_writing(checked: Checked) -> set[str]:
    """Returns the operators' rules that show their faults only in a new file.

    There the constants that were passed to functions meet their readers, and no reader's finding holds up inference.
    """
    graph = canonical(checked, inline_calls=True, allows_old=True)
    graph.reader_findings = []
    rules = (finding.violation.rule for finding in checked.checker.check(graph).errors)
    return {rule.id for rule in rules if rule.operator or rule.id.startswith("operator/")}


def _broken_rules(checked: Checked) -> set[str]:
    return {finding.violation.rule.id for finding in checked.errors}

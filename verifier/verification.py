"""One file from bytes to report."""

from __future__ import annotations

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager

from . import formats
from .checks.findings import Finding
from .checks.run import Checked, check
from .checks.versions import version_of
from .errors import UnreadableError, UsageError
from .formats.content import Content
from .results import Cause, Diagnostic, FileReport, Location
from .rulebook.profiles import Selection


@contextmanager
def open_content(source: str | bytes) -> Iterator[Content]:
    """Of a path, or of a file's bytes."""
    if isinstance(source, bytes):
        yield Content(io.BytesIO(source))
        return
    try:
        with open(source, "rb", buffering=0) as file:
            # A pipe can be read only once, and the readers go back for constants.
            yield Content(file if os.path.isfile(source) else io.BytesIO(file.read()))
    except OSError as error:
        raise UnreadableError(error.strerror or str(error)) from None


def check_content(content: Content, selection: Selection) -> Checked:
    graph = formats.read(content)
    try:
        target = selection.target(version_of(graph, selection))
    except UsageError as error:
        raise UnreadableError(str(error)) from None
    return check(graph, target)


def verify_file(path: str, source: str | bytes, selection: Selection) -> FileReport:
    try:
        with open_content(source) as content:
            checked = check_content(content, selection)
            return report(path, checked, checked.findings)
    except UnreadableError as error:
        return unreadable(path, error)


def report(path: str, checked: Checked, findings: list[Finding]) -> FileReport:
    diagnostics: tuple[Diagnostic, ...] = ()
    causes: tuple[Cause, ...] = ()
    if findings:
        from .checks.causes import diagnose
        from .fixes.offers import offers

        diagnostics, causes = diagnose(checked, findings, offers(checked))
    return FileReport(
        path,
        status="fail" if any(diagnostic.severity == "error" for diagnostic in diagnostics) else "pass",
        spec=checked.target.spec.version,
        target=str(checked.target),
        diagnostics=diagnostics,
        causes=causes,
        undecided_rules=tuple(checked.undecided.most_common()),
    )


def unreadable(path: str, error: UnreadableError) -> FileReport:
    location = Location(error.line, error.column)
    diagnostic = Diagnostic("file/unreadable", "error", None, str(error), None, "none", location, 0)
    return FileReport(path, "unreadable", diagnostics=(diagnostic,), causes=(Cause(diagnostic, 1),))

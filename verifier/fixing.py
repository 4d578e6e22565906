"""One file from bytes to its fixed form and the report on it."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from .diagnostics.policy import Policy
from .errors import UnreadableError
from .repair import Repair, SaveError, repaired
from .results import FileReport
from .rulebook.profiles import TargetResolver
from .verification import check_content, open_content, report

Destination = str | Callable[[Iterable[bytes]], None]
"""A path, or something that takes the bytes."""


def fix_file(
    name: str, source: str | bytes, resolver: TargetResolver, policy: Policy, destination: Destination, *, unsafe: bool
) -> FileReport:
    """The report is on what remains. Raises UnreadableError."""
    # Beside the file there is room for its constants, which the system's scratch folder may keep in memory.
    is_file = isinstance(destination, str) and os.path.isfile(destination)
    folder = os.path.dirname(os.path.realpath(str(destination))) if is_file else None
    with (
        _saving(),
        open_content(source) as content,
        repaired(content, resolver, unsafe=unsafe, folder=folder, admits=policy.filter) as repair,
    ):
        remaining = _with_fixes(report(name, repair.checked, policy), repair)
        if not isinstance(destination, str):
            destination(repair.content.chunks())
        elif repair.fixes or destination != source:
            repair.save(destination)
        return remaining


def preview_fixes(
    name: str, source: str | bytes, resolver: TargetResolver, policy: Policy, *, unsafe: bool
) -> FileReport:
    """Nothing is written, so the report is on the file as it is. Raises UnreadableError."""
    with _saving(), open_content(source) as content:
        with repaired(content, resolver, unsafe=unsafe, admits=policy.filter) as repair:
            diff = repair.diff(name)
        checked = check_content(content, resolver) if repair.fixes else repair.checked
        return _with_fixes(report(name, checked, policy), repair)._replace(diff=diff)


def _with_fixes(plain: FileReport, repair: Repair) -> FileReport:
    return plain._replace(fixes=repair.fixes, fix_notes=repair.notes)


@contextmanager
def _saving() -> Iterator[None]:
    """A result that cannot be saved ends that file's run as one that cannot be read does."""
    try:
        yield
    except SaveError as error:
        raise UnreadableError(str(error)) from None

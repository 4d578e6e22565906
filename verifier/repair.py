"""One file from bytes to fixed bytes, which are read back and checked before anything is saved."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import IO, BinaryIO, cast

from . import formats
from .analysis.versions import version_of
from .checks.checker import Checked, check
from .errors import TosaVerifyError, UnreadableError, UsageError
from .fixes import summary
from .fixes.driver import Driver, error_kind
from .fixes.offers import NEEDS_TEXT
from .formats import editing
from .formats.io.content import Content
from .formats.io.diff import unified_diff
from .formats.io.splices import Spliced, UneditableError
from .results import Fix
from .rulebook.profiles import TargetResolver

_NEW_BYTES_IN_MEMORY = 1 << 23


class SaveError(TosaVerifyError):
    """A result could not be written. The file that it was to replace is whole."""


class Repair:
    """Usable until `repaired` exits, and while the original's content stays open."""

    def __init__(
        self,
        content: Content,
        checked: Checked,
        fixes: tuple[Fix, ...] = (),
        notes: tuple[str, ...] = (),
        spliced: Spliced | None = None,
    ) -> None:
        self.content = content
        self.checked = checked
        self.fixes = fixes
        # Fixes that were blocked or refused, each with the reason.
        self.notes = notes
        self._spliced = spliced

    def diff(self, name: str) -> str:
        spliced = self._spliced
        if spliced is None:
            return ""
        return unified_diff(name, spliced.original, Content(cast(BinaryIO, spliced)), spliced.changes)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Replaces the file at `path`, or the one that it links to, in one step."""
        try:
            if os.path.exists(path) and not os.path.isfile(path):
                # A device or a pipe is written to, never replaced.
                with open(path, "wb") as stream:
                    stream.writelines(self.content.chunks())
            else:
                _replace(os.path.realpath(path), self.content)
        except OSError as error:
            raise SaveError(f"cannot write {os.fspath(path)}: {error.strerror or error}") from None


def _replace(path: str, content: Content) -> None:
    temporary = os.path.join(os.path.dirname(path), f".tosa-verify-{os.urandom(8).hex()}.tmp")
    try:
        with open(temporary, "xb") as file:
            with suppress(FileNotFoundError):
                shutil.copymode(path, temporary)
            file.writelines(content.chunks())
            file.flush()
            os.fsync(file.fileno())
        os.replace(temporary, path)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(temporary)


@contextmanager
def repaired(
    content: Content,
    resolver: TargetResolver,
    *,
    unsafe: bool,
    folder: str | None = None,
    admits: Callable[[str], bool] | None = None,
) -> Iterator[Repair]:
    """Writes nothing but a nameless file in `folder`, and that only for large constants that it converts.

    Findings of the rules that `admits` refuses are left as they are.
    """
    graph = formats.read(content)
    try:
        target = resolver.target(version_of(graph, resolver))
    except UsageError as error:
        raise UnreadableError(str(error)) from None
    with tempfile.SpooledTemporaryFile(_NEW_BYTES_IN_MEMORY, dir=folder) as store:
        try:
            repair = _repair(content, check(graph, target), unsafe, store, admits)
        except OSError as error:
            raise SaveError(f"cannot write the fixed graph: {error.strerror or error}") from None
        yield repair


def _repair(
    content: Content, checked: Checked, unsafe: bool, store: IO[bytes], admits: Callable[[str], bool] | None
) -> Repair:
    if checked.graph.format == "flatbuffer":
        return Repair(content, checked, notes=(NEEDS_TEXT,))
    driver = Driver(checked, admits)
    driver.run("safe")
    if unsafe:
        driver.run("unsafe")
    notes = summary.notes(driver, checked)
    if not driver.applied:
        return Repair(content, checked, notes=notes)
    fixes = summary.fixes(driver, checked)
    try:
        spliced, fixed = editing.write(content, driver.revision, store)
        return Repair(fixed, _read_back(fixed, checked), fixes, notes, spliced)
    except UneditableError as error:
        return Repair(content, checked, notes=(*notes, f"nothing was fixed: {error}"))


def _read_back(content: Content, original: Checked) -> Checked:
    try:
        checked = check(formats.read(content), original.target)
    except UnreadableError as error:
        raise UneditableError(f"the result could not be read back: {error}") from None
    known, found = (Counter(map(error_kind, each.findings)) for each in (original, checked))
    for rule_id in filter(None, found - known):
        raise UneditableError(f"the result would break {rule_id}")
    return checked

"""Turns the paths on the command line into the files to check."""

import os
import sys
from collections.abc import Iterator, Sequence
from glob import glob
from typing import NamedTuple

from ..errors import UsageError
from ..formats import SUFFIXES
from ..formats.io import streams
from ..settings.patterns import Patterns
from .arguments import STANDARD_STREAM

NEEDS_CONVERTER = "a .tflite needs `pip install tosa-converter-for-tflite`"
# A program may be for another backend, and Vela may have compiled a TFLite model already.
_MODELS_WITHOUT_TOSA = (".pte", ".tflite")
_SKIPPED_FOLDERS = ("__pycache__", "node_modules", "site-packages")


class Input(NamedTuple):
    """One file to process."""

    name: str
    source: str | bytes
    """A path, or what standard input held."""
    may_be_foreign: bool = False
    """Whether the file is skipped if it holds no graph. Most JSON files and many ExecuTorch programs hold none."""

    @property
    def is_model(self) -> bool:
        """Whether the summary counts the file when it is skipped. JSON of another kind is not counted."""
        return not self.name.lower().endswith(".json")

    @property
    def lacks_converter(self) -> bool:
        """Whether it is a TFLite model that the user did not name, while the extra that reads it is missing."""
        if not (self.may_be_foreign and self.name.lower().endswith(".tflite")):
            return False
        from ..formats.tflite.converter import is_installed

        return not is_installed()

    @property
    def is_stream(self) -> bool:
        """Whether it is standard input or a pipe, which can be read once and cannot be fixed in place."""
        return isinstance(self.source, bytes) or streams.is_stream(self.source)


def find_inputs(
    paths: Sequence[str], excludes: Sequence[Patterns], *, force_exclude: bool, stdin_name: str | None
) -> list[Input]:
    """Returns the inputs in the order given, with each folder's files sorted, and no file twice."""
    found: dict[str, Input] = {}
    for path in dict.fromkeys(match for given in paths for match in _expanded(given)):
        if path == STANDARD_STREAM:
            found[path] = Input(stdin_name or path, _standard_input())
        elif force_exclude and _is_excluded(path, excludes):
            continue
        elif os.path.isdir(path):
            for file in _search(path, excludes):
                may_be_foreign = file.lower().endswith((".json", *_MODELS_WITHOUT_TOSA))
                found.setdefault(os.path.abspath(file), Input(file, file, may_be_foreign))
        else:
            # The pre-commit hook names every changed model, even one that cannot be checked.
            may_be_foreign = force_exclude and path.lower().endswith(_MODELS_WITHOUT_TOSA)
            found[os.path.abspath(path)] = Input(path, path, may_be_foreign)
    return list(found.values())


def _expanded(path: str) -> list[str]:
    """Expands `*`, `**` and `?`, which Windows' shells and the GitHub action do not. What matches nothing stays."""
    if not {"*", "?"} & set(path) or os.path.lexists(path):
        return [path]
    return sorted(glob(path.replace("[", "[[]"), recursive=True)) or [path]


def _standard_input() -> bytes:
    if sys.stdin is None:
        raise UsageError("standard input is closed")
    return sys.stdin.buffer.read()


def _is_excluded(path: str, excludes: Sequence[Patterns]) -> bool:
    return any(patterns.match(path) for patterns in excludes)


def _search(top: str, excludes: Sequence[Patterns]) -> Iterator[str]:
    unreadable: list[OSError] = []
    seen = {os.path.realpath(top)}
    # A folder that is named is searched even if it is excluded, as a file is.
    singly = (Patterns(folder, (pattern,)) for folder, patterns in excludes for pattern in patterns)
    excludes = [pattern for pattern in singly if not pattern.match(top)]

    def is_wanted(folder: str) -> bool:
        name, real = os.path.basename(folder), os.path.realpath(folder)
        if name.startswith(".") or name in _SKIPPED_FOLDERS or real in seen or _is_excluded(folder, excludes):
            return False
        seen.add(real)
        return True

    for folder, folders, names in os.walk(top, onerror=unreadable.append, followlinks=True):
        folders[:] = [name for name in sorted(folders) if is_wanted(os.path.join(folder, name))]
        for name in sorted(names):
            path = os.path.join(folder, name).removeprefix(os.curdir + os.sep)
            is_candidate = name.lower().endswith(SUFFIXES) and not name.startswith(".")
            # Opening a pipe would wait for ever. A broken link is kept, to be reported.
            if is_candidate and not _is_excluded(path, excludes) and not streams.is_stream(path):
                yield path
    # A folder that cannot be listed is yielded as a file, so that opening it reports the error.
    yield from (error.filename for error in unreadable)

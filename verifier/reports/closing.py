"""Ends a report: says how to record the model's source where a file lacks it, and gives one command to run."""

import os
import shlex
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from ..results import FileReport, Remedy
from ..words import plural
from .style import Invocation, Style, printable

_HOW_TO_RECORD_ORIGINS = {
    "executorch": "ExecuTorch records them if the compile spec calls dump_intermediate_artifacts_to(FOLDER) and "
    "dump_debug_info(TosaCompileSpec.DebugMode.TOSA)",
    "torch-mlir": "torch-mlir records them in module.operation.get_asm(enable_debug_info=True)",
    "tflite": "tosa-converter-for-tflite records them with --emit-debug-info",
    "tensorflow": "convert the .tflite with tosa-converter-for-tflite --emit-debug-info, which records them",
}
_CONDITIONS = {
    "--input-shape": ", at the sizes suggested above",
    "--extension": ", if the target has what --extension names",
}


class _Mendable(NamedTuple):
    path: str
    remedy: Remedy
    errors: int
    """How many the file has."""
    output: str | None
    was_withheld: bool


class Closing:
    """Gathers what the last lines need from the reports as they pass."""

    def __init__(self) -> None:
        self._errors = 0
        self._mendable: list[_Mendable] = []
        # For each exporter, the first file that has no origins.
        self._without_origins: dict[str, str] = {}

    def noted(self, report: FileReport) -> FileReport:
        errors = sum(found.severity == "error" for found in report.diagnostics) if report.status == "fail" else 0
        self._errors += errors
        if report.remedy:
            self._mendable.append(_Mendable(report.path, report.remedy, errors, report.output, bool(report.withheld)))
        # After fixes, the report is on our output, for which advice about the exporter would be wrong.
        if report.lacks_origins and report.exporter and not report.fixes:
            self._without_origins.setdefault(report.exporter, report.path)
        return report

    def notes(self) -> Iterator[str]:
        for exporter, path in self._without_origins.items():
            yield f"{path} names none of the model's lines or layers; {_HOW_TO_RECORD_ORIGINS[exporter]}"

    def suggestion(self, style: Style) -> tuple[str, str] | None:
        """Returns the words that lead to the command, and the command."""
        if not style.invocation or not self._mendable:
            return None
        files = _best_choice(self._mendable)
        command = _quoted(_command(files, style.invocation))
        # A command with a control character is left out, since its escaped form would name another file.
        return (f"{self._promise(files)}, run:", command) if command == printable(command) else None

    def _promise(self, files: Sequence[_Mendable]) -> str:
        mended, flags = _mended(files), files[0].remedy.flags if len(files) == 1 else ()
        conditions = "".join(words for flag, words in _CONDITIONS.items() if flag in flags)
        if not mended:
            return f"To fix what can be fixed{conditions}"
        if mended < self._errors:
            what = f"at least {mended} of the {self._errors} errors"
        else:
            what = {1: "the error", 2: "both errors"}.get(mended, f"all {mended} errors")
        return f"To fix {what}{conditions}" + (
            f", rewriting {plural(len(files), 'file')} in place" if len(files) > 1 else ""
        )


def _best_choice(mendable: Sequence[_Mendable]) -> Sequence[_Mendable]:
    """Returns the files for the one command. It writes one file elsewhere, or makes safe fixes to several in place."""
    together = [file for file in mendable if file.remedy.can_be_in_place and file.remedy.safe_errors]
    return max([*([file] for file in mendable), together], key=_mended)


def _mended(files: Sequence[_Mendable]) -> int:
    return files[0].remedy.errors if len(files) == 1 else sum(file.remedy.safe_errors for file in files)


def _command(files: Sequence[_Mendable], invocation: Invocation) -> list[str]:
    """Returns the command's words. It overwrites no input with an unsafe fix, since exports are seldom in Git."""
    paths = [_as_argument(file.path) for file in files]
    if len(files) > 1:
        return ["tosa-verify", *invocation.options, "--fix", *paths]
    (file,) = files
    unsafe = ["--unsafe-fixes"] if invocation.is_unsafe or file.remedy.is_unsafe else []
    return ["tosa-verify", *invocation.options, *file.remedy.flags, *unsafe, *_destination(file, invocation), *paths]


def _destination(file: _Mendable, invocation: Invocation) -> Sequence[str]:
    """Returns the user's own destination, or else a new name. Either is one that the command will write."""
    will_pass = file.remedy.errors == file.errors
    if file.output and (will_pass or not file.was_withheld):
        return invocation.destination
    # No .tosa is written while errors remain. Its JSON is, and holds all that a .tosa can.
    format = "json" if file.remedy.format == "tosa" and not will_pass else file.remedy.format
    return "--fix-output", _new_name(file.path, format)


def _new_name(path: str, format: str) -> str:
    """Returns a name in the working folder that no file has."""
    stem = os.path.splitext(os.path.basename(path))[0]
    names = (f"{stem}.fixed{number if number > 1 else ''}.{format}" for number in count(1))
    return _as_argument(next(name for name in names if not os.path.lexists(name)))


def _as_argument(path: str) -> str:
    return os.path.join(os.curdir, path) if path.startswith("-") else path


def _quoted(words: Sequence[str]) -> str:
    if os.name != "nt":
        return shlex.join(words)
    from subprocess import list2cmdline

    return list2cmdline(words)

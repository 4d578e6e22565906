"""A run over files: finds them, has them processed, and sends each report where it belongs."""

from __future__ import annotations

import os
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import TextIO

from .. import reports
from ..errors import UsageError
from ..reports import summary
from ..reports.style import Style, printable
from ..results import FileReport, Requirements
from ..settings.patterns import Patterns
from ..settings.resolve import Settings
from ..words import plural
from .arguments import STANDARD_STREAM
from .discovery import SUFFIXES, Input, find_inputs
from .schedule import file_results
from .terminal import wants_colour, with_progress, write
from .work import Request


class Batch:
    def __init__(self, arguments: Namespace, request: Request, settings: Settings) -> None:
        self._arguments, self._request, self._settings = arguments, request, settings
        self._exit_code = 0

    def execute(self) -> int:
        arguments = self._arguments
        inputs = self._inputs()
        stream = self._report_stream(inputs)
        colour = wants_colour(arguments.color, stream)
        style = Style(colour, arguments.show_all, arguments.show_undecided, arguments.quiet)
        baseline = arguments.write_baseline
        if arguments.requirements:
            from ..reports.requirements import render

            write(stream, render(self._answers(inputs), arguments.format, style))
        elif baseline:
            self._write_baseline(baseline, inputs, style)
        else:
            self._report(self._file_reports(inputs), stream, style)
        # Findings that were just accepted do not fail the run that accepts them.
        return 0 if self._exit_code == 1 and (arguments.exit_zero or baseline) else self._exit_code

    def _inputs(self) -> list[Input]:
        arguments, config = self._arguments, self._request.config
        excludes = [Patterns(os.getcwd(), tuple(arguments.exclude))] if arguments.exclude else []
        excludes += [config.exclude] if config else []
        force_exclude, stdin_name = arguments.force_exclude, arguments.stdin_filename
        inputs = find_inputs(arguments.paths, excludes, force_exclude=force_exclude, stdin_name=stdin_name)
        if arguments.fix_output and (len(inputs) > 1 or any(map(os.path.isdir, arguments.paths))):
            raise UsageError("--fix-output takes one file; to fix several, copy them and use --fix")
        if self._request.action == "fix" and STANDARD_STREAM in arguments.paths and len(inputs) > 1:
            raise UsageError("--fix takes standard input alone, or files alone")
        return inputs

    def _report_stream(self, inputs: Sequence[Input]) -> TextIO:
        """Standard error, where standard output carries a graph or a diff."""
        action, destination = self._request.action, self._request.fix_output
        if action == "diff":
            return sys.stdout if self._diff_is_in_report() else sys.stderr
        if action == "fix" and not destination and any(isinstance(item.source, bytes) for item in inputs):
            return sys.stderr
        return sys.stderr if destination == STANDARD_STREAM else sys.stdout

    def _diff_is_in_report(self) -> bool:
        return self._arguments.format == "json" and not self._arguments.output_file

    def _answers(self, inputs: Sequence[Input]) -> Iterator[FileReport | Requirements]:
        """Waits for the first, so that a run with no graph in it has printed nothing when it says so."""
        arguments = self._arguments
        found = with_progress(file_results(self._request, self._settings, inputs, arguments.jobs), len(inputs))
        answers = (self._counted(result) for result in found if result is not None)
        first = next(answers, None)
        if first is not None:
            return chain([first], answers)
        if arguments.force_exclude and not any(map(os.path.isdir, arguments.paths)):
            return answers
        raise UsageError(f"no TOSA graph ({', '.join(SUFFIXES[:3])}) was found in {', '.join(arguments.paths)}")

    def _counted(self, answer: FileReport | Requirements) -> FileReport | Requirements:
        code = answer.exit_code if isinstance(answer, FileReport) else int(answer.flags is None)
        self._exit_code = max(self._exit_code, code)
        return answer

    def _file_reports(self, inputs: Sequence[Input]) -> Iterator[FileReport]:
        return (answer for answer in self._answers(inputs) if isinstance(answer, FileReport))

    def _report(self, found: Iterable[FileReport], stream: TextIO, style: Style) -> None:
        format, path = self._arguments.format, self._arguments.output_file
        if self._request.action == "diff" and not self._diff_is_in_report():
            found = _printing_diffs(found)
        if not path or path == STANDARD_STREAM:
            write(stream, reports.render(found, format, style))
            return
        found = _printing_summaries(_sparing_graphs(found, path), stream, style)
        _write_file(path, reports.render(found, format, style._replace(colour=False)))

    def _write_baseline(self, path: str, inputs: Sequence[Input], style: Style) -> None:
        from ..settings.baseline import Baseline

        # What is known of other files stays, and a file of another kind is refused.
        baseline = Baseline(path).load() if os.path.isfile(path) and os.path.getsize(path) else Baseline(path)
        findings = 0
        for report in _printing_summaries(self._file_reports(inputs), sys.stdout, style):
            baseline.record(report)
            findings += len(report.diagnostics) if report.status != "unreadable" else 0
        _write_file(path, [baseline.text()])
        write(sys.stdout, [f"recorded {plural(findings, 'finding')} in {printable(path)}\n"])


def _write_file(path: str, pieces: Iterable[str]) -> None:
    from ..formats.io.save import replacing

    with suppress(OSError):
        os.makedirs(os.path.dirname(os.path.realpath(path)), exist_ok=True)
    with replacing(path) as save:
        save(piece.encode() for piece in pieces)


def _sparing_graphs(found: Iterable[FileReport], output_file: str) -> Iterator[FileReport]:
    """Only reading a JSON file shows whether it is a graph, or the report of an earlier run."""
    for report in found:
        if os.path.realpath(report.path) == os.path.realpath(output_file):
            raise UsageError(f"--output-file would replace the graph {output_file}")
        yield report


def _printing_summaries(found: Iterable[FileReport], stream: TextIO, style: Style) -> Iterator[FileReport]:
    statuses: Counter[str] = Counter()
    for report in found:
        statuses[report.status] += 1
        write(stream, summary.file_lines(report, style))
        yield report
    write(stream, summary.total_line(statuses, style))


def _printing_diffs(found: Iterable[FileReport]) -> Iterator[FileReport]:
    for report in found:
        write(sys.stdout, map(_printable_diff_line, (report.diff or "").split("\n")[:-1]))
        yield report


def _printable_diff_line(line: str) -> str:
    """Tabs and line ends stay, so that the diff still applies."""
    text = line.removesuffix("\r")
    return "\t".join(map(printable, text.split("\t"))) + line[len(text) :] + "\n"

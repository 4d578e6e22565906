"""Does what the arguments ask: finds the files, has each processed, and sends the reports where they belong."""

from __future__ import annotations

import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING, TextIO

from .. import __version__, reports
from ..errors import UsageError
from ..formats import SUFFIXES
from ..reports import summary, wording
from ..reports.style import Style, printable
from ..results import FileReport
from ..settings.baseline import Baseline
from ..settings.config import Config, find_config, load_config
from ..settings.options import Layer, target_options
from ..settings.patterns import Patterns
from ..settings.resolve import Settings
from ..words import plural
from .arguments import HELP, STANDARD_STREAM, Arguments, format_of, invocation_of, options_of, parse
from .discovery import NEEDS_CONVERTER, Input, find_inputs
from .terminal import complain, wants_colour, with_progress, write, write_lines
from .work import Action, FileResult, Request, file_results

if TYPE_CHECKING:
    from ..results.least_targets import Requirements

_KEPT_FILES = {"baseline": "the baseline", "compare": "the graph to compare with"}


def run(argv: Sequence[str]) -> int:
    """Runs one command line, and returns its exit code. Raises UsageError."""
    arguments = parse(argv)
    if arguments.help or arguments.version:
        write(sys.stdout, [HELP if arguments.help else f"tosa-verify {__version__}\n"])
        return 0
    config = _config(arguments)
    arguments.format = format_of(arguments, config)
    request = Request(
        options_of(arguments),
        config,
        _action(arguments),
        unsafe=arguments.unsafe_fixes,
        fix_output=arguments.fix_output,
        emit=arguments.emit,
        despite_errors=arguments.exit_zero,
        brief=arguments.format in ("text", "concise", "html") and not (arguments.show_all or arguments.write_baseline),
    )
    if arguments.test_rules:
        from . import rule_tests

        style = Style(wants_colour(arguments.color, sys.stdout), quiet=arguments.quiet)
        return rule_tests.run(arguments.test_rules, target_options(request.options), style)
    settings = Settings(request.options, request.config)
    if arguments.output_file or arguments.fix_output:
        _check_settings_are_kept(arguments, request, settings)
    _warn_of_idle_tolerance(request)
    if arguments.paths:
        return _Batch(arguments, request, settings).execute()
    from .reference import render

    style = Style(wants_colour(arguments.color, sys.stdout))
    write(sys.stdout, render(arguments, settings.resolvers, style))
    return 0


def _config(arguments: Arguments) -> Config | None:
    if arguments.isolated:
        return None
    return load_config(arguments.config) if arguments.config else find_config()


def _action(arguments: Arguments) -> Action:
    if arguments.diff:
        return "diff"
    if arguments.fix or arguments.fix_output or arguments.emit:
        return "fix"
    if arguments.unsafe_fixes:
        complain("warning", "--unsafe-fixes does nothing without --fix or --diff")
    return "requirements" if arguments.requirements else "check"


def _layers(request: Request) -> list[Layer]:
    config = request.config
    return [request.options, *([config.options, *(layer for _, layer in config.overrides)] if config else [])]


def _check_settings_are_kept(arguments: Arguments, request: Request, settings: Settings) -> None:
    """Refuses to write a graph or a report over a file that the options come from."""
    held = {request.config.path: "the configuration"} if request.config else {}
    for layer in _layers(request):
        held |= dict.fromkeys(layer.get("inputs", ()), "the inputs")
        held |= {layer[key]: what for key, what in _KEPT_FILES.items() if layer.get(key)}
    held |= {path: "rules" for resolver in settings.resolvers for path in resolver.paths()}
    outputs = {os.path.realpath(path) for path in (arguments.output_file, arguments.fix_output) if path}
    for path, what in held.items():
        if os.path.realpath(path) in outputs:
            raise UsageError(f"{path} holds {what}, and would be overwritten")


def _warn_of_idle_tolerance(request: Request) -> None:
    if request.options.keys() & {"rtol", "atol"} and not any(
        layer.keys() & {"inputs", "compare"} for layer in _layers(request)
    ):
        complain("warning", "--rtol and --atol do nothing without --inputs, --random-inputs or --compare")


class _Batch:
    """A run over files."""

    def __init__(self, arguments: Arguments, request: Request, settings: Settings) -> None:
        self._arguments, self._request, self._settings = arguments, request, settings
        self._exit_code = 0
        self._passed_over: dict[str, str] = {}
        excludes = [Patterns(os.getcwd(), tuple(arguments.exclude))] if arguments.exclude else []
        excludes += [request.config.exclude] if request.config else []
        self._inputs = find_inputs(
            arguments.paths, excludes, force_exclude=arguments.force_exclude, stdin_name=arguments.stdin_filename
        )
        if request.action == "fix":
            _check_destinations(arguments, self._inputs)

    def execute(self) -> int:
        arguments, stream = self._arguments, self._report_stream()
        colour = wants_colour(arguments.color, stream)
        style = Style(
            colour, arguments.show_all, arguments.show_undecided, arguments.quiet, passed_over=self._passed_over
        )
        # No command is suggested for a piped graph, since it has no path to name.
        if not any(item.is_stream for item in self._inputs):
            style = style._replace(invocation=invocation_of(arguments))
        if arguments.requirements:
            from ..reports import requirements

            write(stream, requirements.render(self._answers(), arguments.format, style))
        elif arguments.write_baseline:
            self._write_baseline(arguments.write_baseline, style)
        else:
            self._report(stream, style)
        # Findings that were just accepted do not fail the run that accepts them.
        return 0 if self._exit_code == 1 and (arguments.exit_zero or arguments.write_baseline) else self._exit_code

    def _report_stream(self) -> TextIO:
        """Returns standard output, or standard error if standard output carries a graph or a diff."""
        request = self._request
        prints_graph = request.action == "fix" and STANDARD_STREAM in map(request.destination, self._inputs)
        return sys.stderr if prints_graph or self._prints_diffs() else sys.stdout

    def _prints_diffs(self) -> bool:
        is_in_report = self._arguments.format == "json" and not self._arguments.output_file
        return self._request.action == "diff" and not is_in_report

    def _answers(self) -> Iterator[FileReport | Requirements]:
        """Returns each graph's result. It waits for the first, so that a run with no graph prints only its error."""
        arguments = self._arguments
        results = file_results(self._request, self._settings, self._inputs, arguments.jobs)
        answers = self._counted(with_progress(results, len(self._inputs)))
        first = next(answers, None)
        if first is not None:
            return chain([first], answers)
        if arguments.force_exclude and not any(map(os.path.isdir, arguments.paths)):
            return answers
        hint = f"; {NEEDS_CONVERTER}" if any(item.lacks_converter for item in self._inputs) else ""
        raise UsageError(f"no TOSA graph ({', '.join(SUFFIXES)}) was found in {', '.join(arguments.paths)}{hint}")

    def _counted(self, results: Iterable[FileResult]) -> Iterator[FileReport | Requirements]:
        for item, answer in zip(self._inputs, results, strict=True):
            if answer is not None:
                code = answer.exit_code if isinstance(answer, FileReport) else int(answer.flags is None)
                self._exit_code = max(self._exit_code, code)
                if isinstance(answer, FileReport) and answer.withheld:
                    complain("error", wording.withholding(answer))
                yield answer
            elif item.is_model:
                self._passed_over[item.name] = NEEDS_CONVERTER if item.lacks_converter else "no TOSA to check"

    def _file_reports(self) -> Iterator[FileReport]:
        found = (answer for answer in self._answers() if isinstance(answer, FileReport))
        return _printing_diffs(found) if self._prints_diffs() else found

    def _report(self, stream: TextIO, style: Style) -> None:
        format, path = self._arguments.format, self._arguments.output_file
        if path in (None, STANDARD_STREAM):
            write(stream, reports.render(self._file_reports(), format, style))
            return
        from .report_file import report_file

        with report_file("--output-file", path, self._inputs) as save:
            found = _printing_summaries(self._file_reports(), stream, style)
            save(reports.render(found, format, style._replace(colour=False)))

    def _write_baseline(self, path: str, style: Style) -> None:
        from .report_file import report_file

        baseline, findings = Baseline(path), 0
        with report_file("--write-baseline", path, self._inputs) as save:
            # Loading keeps the entries of files that are not checked now, and refuses a file that is no baseline.
            if os.path.isfile(path) and os.path.getsize(path):
                baseline.load()
            for report in _printing_summaries(self._file_reports(), sys.stdout, style):
                if report.status != "unreadable":
                    baseline.record(report)
                    findings += len(report.diagnostics)
            save([baseline.text()])
        write(sys.stdout, [f"recorded {plural(findings, 'finding')} in {printable(path)}\n"])


def _check_destinations(arguments: Arguments, inputs: Sequence[Input]) -> None:
    """Refuses a run in which several fixed graphs would go to one place, or a file would change its format."""
    has_streams = any(item.is_stream for item in inputs)
    if arguments.fix and arguments.emit and not arguments.fix_output and not has_streams:
        raise UsageError("--fix keeps a file's format; with --emit, use --fix-output PATH, or leave --fix out to print")
    if len(inputs) > 1 or any(map(os.path.isdir, arguments.paths)):
        if arguments.fix_output or arguments.emit:
            flag = "--fix-output" if arguments.fix_output else "--emit"
            raise UsageError(f"{flag} takes one file; to fix several, copy them and use --fix")
        if has_streams:
            raise UsageError("--fix takes a pipe or standard input alone, or files alone")


def _printing_summaries(found: Iterable[FileReport], stream: TextIO, style: Style) -> Iterator[FileReport]:
    statuses: Counter[str] = Counter()
    for report in found:
        statuses[report.status] += 1
        write(stream, summary.file_lines(report, style))
        yield report
    write(stream, summary.total_line(statuses, style))


def _printing_diffs(found: Iterable[FileReport]) -> Iterator[FileReport]:
    for report in found:
        write_lines(report.diff or "")
        yield report

"""Defines and parses the flags, and refuses those that cannot be used together.

The help is the one list of flags.
"""

from __future__ import annotations

import argparse
import os
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NoReturn

from ..errors import UsageError
from ..formats import WRITABLE
from ..formats.io.streams import is_standard_output
from ..reports import FORMATS
from ..reports.style import Invocation
from ..settings.config import Config
from ..settings.options import OPTION_KEYS, Layer, checked_layer
from ..words import nearest

Arguments = argparse.Namespace
"""A parsed command line. It has `paths`, and each flag under a name such as `fix_output`."""

STANDARD_STREAM = "-"
_SEE_HELP = "; see tosa-verify --help"

HELP = """\
usage: tosa-verify [options] PATH...

Checks TOSA graphs against a target, and fixes them. A PATH is a folder, - for
standard input, or a file: .tosa, .json, .mlir, .mlirbc, .pte, .vgf or .tflite.

  tosa-verify model.tosa                       check against the profile `main`
  tosa-verify --profile ethos-u55 exports/     check a folder against a device
  tosa-verify --fix-output m.tosa m.mlir       fix a graph, and write a .tosa

Target (* marks an option that can be repeated)
  --profile NAME|FILE *    the profile or device; the default is main
  --extension NAME *       add a TOSA extension, such as int16
  --level 8k|none          the limits on sizes; the default is the profile's
  --spec 0.80|1.0|1.1      the version of TOSA; the default is the file's
  --rules PATH *           add your own rules, from a YAML file or a folder
  --requirements           print the least target that accepts each graph
Shapes and parts of a graph
  --input-shape SHAPE *    give a dynamic input its size, as in x=1x224x224x3
  --entry NAME             take one function, module or partition of the file
  --outputs NAME *         end the graph at this tensor or layer
Size
  --summary                show inputs, outputs, weights, MACs and memory
  --budget NAME=SIZE *     limit memory, weights or macs, as in memory=256KiB
Running
  --inputs PATH *          run on these arrays: .npz, .npy or a folder
  --random-inputs          run on seeded random arrays
  --compare FILE           fail if the outputs differ from that graph's
  --rtol X                 the relative error that an output may have
  --atol X                 the absolute error that an output may have
Fixes
  --fix                    make the safe fixes in place
  --fix-output PATH        make them in a new .tosa, .json or .mlir file
  --emit tosa|json|mlir    write this format, to --fix-output or standard output
  --diff                   show the fixes, and write nothing
  --unsafe-fixes           add fixes that may change results or the interface
Verdict
  --select RULES *         report only these ids or families, as in type,level
  --ignore RULES *         leave out these ids or families
  --strict                 fail on warnings and undecided checks too
  --write-baseline FILE    record today's findings
  --baseline FILE          leave out the findings that this file records
  --no-baseline            do not use the configuration's baseline
  --exit-zero              exit with 0, and write a .tosa, despite errors
Report
  --format NAME            text (the default), concise, json, html, markdown,
                           github, sarif, gitlab or junit
  -o, --output-file FILE   write the report there, and print the verdicts
  --show-all               show every finding and fix, without grouping them
  --show-undecided         list the checks that could not be decided
  -q, --quiet              print nothing for a file with nothing to report
  --color WHEN             auto (the default), always or never
Files and configuration
  --config FILE            read this configuration, and search for no other
  --isolated               read no configuration
  --exclude PATTERN *      leave out matching paths when searching a folder
  --force-exclude          apply the exclusions to named files too
  --stdin-filename NAME    the name to give standard input
  -j, --jobs N             how many processes to use
Information
  --explain RULE|OPERATOR  describe a rule or an operator
  --list-rules             list every rule
  --list-profiles          list the shipped profiles
  --test-rules PATH *      test a profile or a rule file on its own examples
  -V, --version            print the version
  -h, --help               print this text

Exit code 0: no error. 1: a graph breaks a rule. 2: a bad file, option or rule.
"""


def _usages() -> Iterator[list[str]]:
    """Yields the words that come before each description in the help, such as `-j`, `--jobs` and `N`."""
    for line in HELP.splitlines():
        if line.startswith("  -"):
            yield line.strip().partition("  ")[0].replace(",", "").split()


FLAGS = {word: usage[place + 1 :] for usage in _usages() for place, word in enumerate(usage) if word.startswith("--")}
"""Each flag with the words that follow it: none for a switch, else the name of its value and perhaps a star."""
_COMMA_SEPARATED = ("--extension", "--select", "--ignore")
_NUMBERS: dict[str, Callable[[str], float]] = {"--rtol": float, "--atol": float, "--jobs": int}
_CHOICES = {"--emit": WRITABLE, "--format": FORMATS, "--color": ("auto", "always", "never")}
_REFERENCE = ("--explain", "--list-rules", "--list-profiles", "--test-rules")
# At most one flag of each group.
_EXCLUSIVE = (
    (*_REFERENCE, "--requirements", "--write-baseline", "--fix"),
    (*_REFERENCE, "--requirements", "--write-baseline", "--fix-output", "--diff"),
    (*_REFERENCE, "--requirements", "--write-baseline", "--emit", "--diff"),
    (*_REFERENCE, "--requirements", "--write-baseline", "--output-file"),
    ("--write-baseline", "--baseline", "--no-baseline"),
    (*_REFERENCE, "--requirements", "--summary"),
    (*_REFERENCE, "--requirements", "--inputs", "--random-inputs"),
    (*_REFERENCE, "--requirements", "--compare"),
    ("--config", "--isolated"),
)


# These decide what is found, so a suggested command repeats them.
_DECIDING = (
    *("--config", "--isolated", "--profile", "--extension", "--rules", "--level", "--spec", "--input-shape"),
    *("--entry", "--outputs", "--budget"),
    *("--select", "--ignore", "--strict", "--baseline", "--no-baseline", "--inputs", "--rtol", "--atol"),
    *("--random-inputs", "--compare"),
)


class _Parser(argparse.ArgumentParser):
    def __init__(self) -> None:
        # Without a width, argparse imports shutil to find the terminal's, although its own help is never shown.
        formatter = partial(argparse.HelpFormatter, width=80)
        super().__init__("tosa-verify", add_help=False, allow_abbrev=False, formatter_class=formatter)
        self.add_argument("paths", nargs="*")
        for usage in _usages():
            names = [word for word in usage if word.startswith("-")]
            if FLAGS[names[-1]]:
                self.add_argument(*names, action="extend" if "*" in usage else "store", type=partial(_value, names[-1]))
            else:
                self.add_argument(*names, action="store_true")

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}{_SEE_HELP}")


def parse(argv: Sequence[str]) -> Arguments:
    """Parses a command line. A flag that is not given is None, or False if it is a switch. Raises UsageError."""
    end = argv.index("--") if "--" in argv else len(argv)
    arguments, rest = _Parser().parse_known_args(argv[:end])
    for word in rest:
        if word.startswith("-") and word != STANDARD_STREAM:
            flag = word.partition("=")[0]
            raise UsageError(f"unknown option `{flag}`{nearest(flag, FLAGS) or _SEE_HELP}")
    # argparse takes only the first run of paths.
    arguments.paths = [*arguments.paths, *rest, *argv[end + 1 :]]
    if not arguments.help and not arguments.version:
        _check(arguments, {flag: getattr(arguments, _key(flag)) for flag in FLAGS})
    return arguments


def _key(flag: str) -> str:
    return flag.removeprefix("--").replace("-", "_")


def _value(flag: str, text: str) -> object:
    """Converts the text of a flag's value. A flag that can be repeated gives a list."""
    if flag in _COMMA_SEPARATED:
        return [name.strip() for name in text.split(",") if name.strip()]
    if "*" in FLAGS[flag]:
        return [text]
    if not text:
        raise UsageError(f"{flag} is empty")
    if (choices := _CHOICES.get(flag)) and text not in choices:
        raise UsageError(f"unknown {flag} `{text}`{nearest(text, choices) or '; it takes ' + ', '.join(choices)}")
    if flag in ("--output-file", "--fix-output") and is_standard_output(text):
        return STANDARD_STREAM
    try:
        return _NUMBERS[flag](text) if flag in _NUMBERS else text
    except ValueError:
        raise UsageError(f"{flag} takes a {'whole ' if flag == '--jobs' else ''}number, not `{text}`") from None


def _check(arguments: Arguments, values: dict[str, object]) -> None:
    for group in _EXCLUSIVE:
        if len(given := [flag for flag in group if values[flag]]) > 1:
            raise UsageError(f"{given[0]} and {given[1]} cannot be used together")
    if arguments.test_rules and arguments.format not in (None, "text", "concise"):
        raise UsageError(f"--test-rules prints text, not {arguments.format}")
    for flag in (*_REFERENCE, "--requirements"):
        if values[flag] and arguments.format not in (None, "text", "concise", "json"):
            raise UsageError(f"{flag} prints text or json, not {arguments.format}")
    if arguments.write_baseline and arguments.format not in (None, "text", "concise"):
        raise UsageError(f"--write-baseline prints summaries, not {arguments.format}")
    outputs = [os.path.realpath(path) for path in (arguments.output_file, arguments.fix_output) if path]
    if len(set(outputs)) < len(outputs):
        raise UsageError("--output-file and --fix-output name the same file")
    if arguments.jobs is not None and arguments.jobs < 1:
        raise UsageError("--jobs must be at least 1")
    reference = next((flag for flag in _REFERENCE if values[flag]), None)
    if reference and arguments.paths:
        raise UsageError(f"{reference} checks no file, but {arguments.paths[0]} is given")
    if not reference and not arguments.paths:
        raise UsageError(f"give a file, a folder, or - for standard input{_SEE_HELP}")


def format_of(arguments: Arguments, config: Config | None) -> str:
    """Returns the format to print in. The configuration's applies only to reports on files."""
    is_report = arguments.paths and not (arguments.requirements or arguments.write_baseline)
    if arguments.format or not (is_report and config and config.format):
        return arguments.format or "text"
    if config.format not in FORMATS:
        raise UsageError(f"{config.path}: unknown format `{config.format}`{nearest(config.format, FORMATS)}")
    return config.format


def invocation_of(arguments: Arguments) -> Invocation:
    return Invocation(
        _spelled(arguments, _DECIDING),
        _spelled(arguments, ("--emit", "--fix-output", "--exit-zero")),
        arguments.unsafe_fixes and bool(arguments.fix or arguments.fix_output or arguments.emit) and not arguments.diff,
    )


def _spelled(arguments: Arguments, flags: Sequence[str]) -> tuple[str, ...]:
    """Returns the words that give these flags the values that they have."""
    words = []
    for flag in flags:
        given = getattr(arguments, _key(flag))
        values = given if isinstance(given, list) else [given]
        for value in values:
            if value is True:
                words.append(flag)
            elif value is not None and value is not False:
                words += [f"{flag}={value}"] if str(value).startswith("-") else [flag, str(value)]
    return tuple(words)


def options_of(arguments: Arguments) -> Layer:
    # Where a switch is not given, the configuration decides.
    given = {key: value for key, value in vars(arguments).items() if key in OPTION_KEYS and value is not False}
    layer = checked_layer({**given, "extensions": arguments.extension}, OPTION_KEYS)
    return {**layer, "baseline": None} if arguments.no_baseline or arguments.write_baseline else layer

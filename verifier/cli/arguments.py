"""Defines and parses the flags, and refuses those that cannot be used together."""

from __future__ import annotations

import argparse
import os
from collections.abc import Sequence
from typing import Any, NamedTuple, NoReturn

from ..errors import UsageError
from ..formats import WRITABLE
from ..formats.io.streams import is_standard_output
from ..reports import FORMATS
from ..reports.style import Invocation
from ..settings.config import Config
from ..settings.options import OPTION_KEYS, Layer, checked_layer
from ..words import nearest

STANDARD_STREAM = "-"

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


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def _output(path: str) -> str:
    return STANDARD_STREAM if is_standard_output(path) else path


class _Flag(NamedTuple):
    """How one flag is parsed: argparse's keywords for it, its short form, and the values that it takes."""

    keywords: dict[str, Any]
    short: str | None = None
    choices: Sequence[str] = ()


_SWITCH = _Flag({"action": "store_true"})
_VALUE = _Flag({})
_REPEATED = _Flag({"action": "append"})
_NAMES = _Flag({"action": "extend", "type": _names})
FLAGS = {
    "--profile": _REPEATED,
    "--extension": _Flag({**_NAMES.keywords, "dest": "extensions"}),
    "--rules": _REPEATED,
    "--level": _VALUE,
    "--spec": _VALUE,
    "--input-shape": _REPEATED,
    "--entry": _VALUE,
    "--outputs": _REPEATED,
    "--requirements": _SWITCH,
    "--summary": _Flag({"action": "store_true", "default": None}),
    "--budget": _REPEATED,
    "--inputs": _REPEATED,
    "--random-inputs": _Flag({"action": "store_true", "default": None}),
    "--compare": _VALUE,
    "--rtol": _Flag({"type": float}),
    "--atol": _Flag({"type": float}),
    "--select": _NAMES,
    "--ignore": _NAMES,
    # When it is absent, the configuration decides.
    "--strict": _Flag({"action": "store_true", "default": None}),
    "--write-baseline": _VALUE,
    "--baseline": _VALUE,
    "--no-baseline": _SWITCH,
    "--fix": _SWITCH,
    "--diff": _SWITCH,
    "--unsafe-fixes": _SWITCH,
    "--fix-output": _Flag({"type": _output}),
    "--emit": _Flag({}, choices=WRITABLE),
    "--format": _Flag({}, choices=FORMATS),
    "--output-file": _Flag({"type": _output}, "-o"),
    "--show-all": _SWITCH,
    "--show-undecided": _SWITCH,
    "--quiet": _Flag(_SWITCH.keywords, "-q"),
    "--color": _Flag({"default": "auto"}, choices=("auto", "always", "never")),
    "--exit-zero": _SWITCH,
    "--config": _VALUE,
    "--isolated": _SWITCH,
    "--exclude": _REPEATED,
    "--force-exclude": _SWITCH,
    "--stdin-filename": _VALUE,
    "--jobs": _Flag({"type": int}, "-j"),
    "--explain": _VALUE,
    "--list-rules": _SWITCH,
    "--list-profiles": _SWITCH,
    "--test-rules": _REPEATED,
    "--version": _Flag(_SWITCH.keywords, "-V"),
    "--help": _Flag(_SWITCH.keywords, "-h"),
}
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
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; see tosa-verify --help")


def _parser() -> _Parser:
    parser = _Parser(
        prog="tosa-verify",
        usage="",
        add_help=False,
        allow_abbrev=False,
        # Without a width, argparse imports shutil to find the terminal's, although its own help is never shown.
        formatter_class=lambda prog: argparse.HelpFormatter(prog, width=80),
    )
    parser.add_argument("paths", nargs="*")
    for name, flag in FLAGS.items():
        parser.add_argument(*filter(None, (flag.short, name)), **flag.keywords)
    return parser


def parse(argv: Sequence[str]) -> argparse.Namespace:
    """Parses a command line. Raises UsageError."""
    end = argv.index("--") if "--" in argv else len(argv)
    arguments, rest = _parser().parse_known_args(argv[:end])
    for word in rest:
        if word.startswith("-") and word != STANDARD_STREAM:
            flag = word.partition("=")[0]
            raise UsageError(f"unknown option `{flag}`{nearest(flag, FLAGS) or '; see tosa-verify --help'}")
    # argparse takes only the first run of paths.
    arguments.paths = [*arguments.paths, *rest, *argv[end + 1 :]]
    if not arguments.help and not arguments.version:
        _check(arguments, {flag: getattr(arguments, flag[2:].replace("-", "_"), None) for flag in FLAGS})
    return arguments


def _check(arguments: argparse.Namespace, values: dict[str, object]) -> None:
    for flag, value in values.items():
        if value == "":
            raise UsageError(f"{flag} is empty")
        if (choices := FLAGS[flag].choices) and value not in (None, *choices):
            hint = nearest(str(value), choices) or f"; it takes {', '.join(choices)}"
            raise UsageError(f"unknown {flag} `{value}`{hint}")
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
        raise UsageError("give a file, a folder, or - for standard input; see tosa-verify --help")


def format_of(arguments: argparse.Namespace, config: Config | None) -> str:
    """Returns the format to print in. The configuration's applies only to reports on files."""
    is_report = arguments.paths and not (arguments.requirements or arguments.write_baseline)
    if arguments.format or not (is_report and config and config.format):
        return arguments.format or "text"
    if config.format not in FORMATS:
        raise UsageError(f"{config.path}: unknown format `{config.format}`{nearest(config.format, FORMATS)}")
    return config.format


def invocation_of(arguments: argparse.Namespace) -> Invocation:
    return Invocation(
        _spelled(arguments, _DECIDING),
        _spelled(arguments, ("--emit", "--fix-output", "--exit-zero")),
        arguments.unsafe_fixes and bool(arguments.fix or arguments.fix_output or arguments.emit) and not arguments.diff,
    )


def _spelled(arguments: argparse.Namespace, flags: Sequence[str]) -> tuple[str, ...]:
    """Returns the words that give these flags the values that they have."""
    words = []
    for flag in flags:
        given = getattr(arguments, FLAGS[flag].keywords.get("dest", flag[2:].replace("-", "_")))
        values = given if isinstance(given, list) else [given]
        for value in values:
            if value is True:
                words.append(flag)
            elif value is not None and value is not False:
                words += [f"{flag}={value}"] if str(value).startswith("-") else [flag, str(value)]
    return tuple(words)


def options_of(arguments: argparse.Namespace) -> Layer:
    layer = checked_layer({key: getattr(arguments, key, None) for key in OPTION_KEYS}, OPTION_KEYS)
    return {**layer, "baseline": None} if arguments.no_baseline or arguments.write_baseline else layer

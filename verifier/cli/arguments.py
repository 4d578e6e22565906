"""The flags, their help, and the combinations that make no sense."""

from __future__ import annotations

import argparse
import os
from collections.abc import Sequence
from typing import NoReturn

from ..errors import UsageError
from ..formats import WRITABLE
from ..reports import FORMATS
from ..settings.options import OPTION_KEYS, Layer, checked_layer
from ..words import nearest

STANDARD_STREAM = "-"

HELP = """\
usage: tosa-verify [options] PATH...    files, folders, or - for standard input

Checks TOSA graphs (.tosa, JSON, MLIR) against a target, and fixes what it can.

  tosa-verify model.tosa                         against the profile `main`
  tosa-verify --profile ethos-u55 exports/       every graph in a folder
  tosa-verify --fix --unsafe-fixes model.mlir    compute f64 in f32, and more

Target
  --profile NAME|FILE   --extension NAME   --rules PATH    each repeatable
  --level 8k|none       --spec 0.80|1.0|1.1
  --requirements        print the least target that accepts each graph
Findings
  --select RULES  --ignore RULES   ids or families, separated by commas
  --strict              warnings and undecided checks fail too
  --write-baseline FILE  --baseline FILE  --no-baseline   accept known findings
Fixes
  --fix                 make the fixes that change no result; --diff shows them
  --unsafe-fixes        also those that may change results or the interface
  --fix-output PATH     write the fixed graph there, and keep the original
  --emit tosa|json|mlir   its format, where the suffix of PATH does not say
Output
  --format text|concise|json|sarif|github|gitlab|junit|markdown
  --output-file FILE    write the report there, and print the summary
  --show-all  --show-undecided  --quiet  --color auto|always|never  --exit-zero
Files
  --config FILE  --isolated   another configuration, or none
  --exclude PATTERN  --force-exclude  --stdin-filename NAME  --jobs N
Reference
  --explain RULE  --list-rules  --list-profiles  --version  --help

Exit code 0: no error. 1: a graph breaks a rule. 2: bad file, options or rules.
"""

_SWITCHES = (
    *("--requirements", "--no-baseline", "--fix", "--unsafe-fixes", "--diff", "--show-all", "--show-undecided"),
    *("--exit-zero", "--isolated", "--force-exclude", "--list-rules", "--list-profiles"),
)
_VALUES = (
    *("--level", "--spec", "--write-baseline", "--baseline", "--fix-output", "--config", "--stdin-filename"),
    *("--explain", "--emit"),
)
_CHOICES = {"--format": FORMATS, "--color": ("auto", "always", "never")}
_REFERENCE = ("--explain", "--list-rules", "--list-profiles")
# At most one flag of each group.
_EXCLUSIVE = (
    (*_REFERENCE, "--requirements", "--write-baseline", "--fix"),
    (*_REFERENCE, "--requirements", "--write-baseline", "--fix-output", "--diff"),
    (*_REFERENCE, "--requirements", "--write-baseline", "--output-file"),
    ("--write-baseline", "--baseline", "--no-baseline"),
    ("--config", "--isolated"),
)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; see tosa-verify --help")


def _parser() -> tuple[_Parser, list[str]]:
    """With every flag that it knows."""
    parser = _Parser(
        prog="tosa-verify",
        usage="",
        add_help=False,
        allow_abbrev=False,
        # With no width, argparse imports shutil to find one, for a help that is never shown.
        formatter_class=lambda prog: argparse.HelpFormatter(prog, width=80),
    )
    add = parser.add_argument
    actions = [
        add("paths", nargs="*"),
        *(add(flag, action="store_true") for flag in _SWITCHES),
        *(add(flag) for flag in _VALUES),
        *(add(flag, default=choices[0]) for flag, choices in _CHOICES.items()),
        *(add(flag, action="append") for flag in ("--profile", "--rules", "--exclude")),
        *(add(flag, action="extend", type=_names) for flag in ("--select", "--ignore")),
        add("--extension", action="extend", type=_names, dest="extensions"),
        add("--strict", action="store_const", const=True),
        add("-o", "--output-file"),
        add("-j", "--jobs", type=int),
        add("-q", "--quiet", action="store_true"),
        add("-V", "--version", action="store_true"),
        add("-h", "--help", action="store_true"),
    ]
    return parser, [flag for action in actions for flag in action.option_strings if flag.startswith("--")]


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def parse(argv: Sequence[str]) -> argparse.Namespace:
    parser, flags = _parser()
    end = argv.index("--") if "--" in argv else len(argv)
    arguments, rest = parser.parse_known_args(argv[:end])
    for word in rest:
        if word.startswith("-") and word != STANDARD_STREAM:
            flag = word.partition("=")[0]
            raise UsageError(f"unknown option `{flag}`{nearest(flag, flags) or '; see tosa-verify --help'}")
    # argparse takes only the first run of paths.
    arguments.paths = [*arguments.paths, *rest, *argv[end + 1 :]]
    if not arguments.help and not arguments.version:
        _check(arguments, {flag: getattr(arguments, flag[2:].replace("-", "_"), None) for flag in flags})
    return arguments


def _check(arguments: argparse.Namespace, values: dict[str, object]) -> None:
    for flag, value in values.items():
        if value == "":
            raise UsageError(f"{flag} is empty")
        if flag in _CHOICES and value not in _CHOICES[flag]:
            hint = nearest(str(value), _CHOICES[flag]) or f"; it takes {', '.join(_CHOICES[flag])}"
            raise UsageError(f"unknown {flag} `{value}`{hint}")
    if arguments.emit not in (None, *WRITABLE):
        raise UsageError(f"unknown --emit `{arguments.emit}`; it takes {', '.join(WRITABLE)}")
    if arguments.emit and not arguments.fix_output and arguments.paths != [STANDARD_STREAM]:
        raise UsageError("--emit needs --fix-output PATH, or --fix-output - for standard output")
    for group in _EXCLUSIVE:
        if len(given := [flag for flag in group if values[flag]]) > 1:
            raise UsageError(f"{given[0]} and {given[1]} cannot be used together")
    for flag in (*_REFERENCE, "--requirements"):
        if values[flag] and arguments.format not in ("text", "concise", "json"):
            raise UsageError(f"{flag} prints text or json, not {arguments.format}")
    if arguments.write_baseline and arguments.format not in ("text", "concise"):
        raise UsageError(f"--write-baseline prints summaries, not {arguments.format}")
    if (arguments.output_file or "").lower().endswith((".tosa", ".mlir")):
        raise UsageError("--output-file is for the report; for a fixed graph, use --fix-output")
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


def options_of(arguments: argparse.Namespace) -> Layer:
    layer = checked_layer({key: getattr(arguments, key, None) for key in OPTION_KEYS}, OPTION_KEYS)
    return {**layer, "baseline": None} if arguments.no_baseline or arguments.write_baseline else layer

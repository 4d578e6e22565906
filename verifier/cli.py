"""The command line."""

from __future__ import annotations

import argparse
import gc
import importlib
import sys
from collections.abc import Sequence

from .errors import UsageError
from .rulebook.profiles import Selection, TargetOptions
from .verification import verify_file


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="tosa-verify", description="Check TOSA graphs against a target.")
    parser.add_argument("paths", nargs="+", metavar="PATH")
    parser.add_argument("--profile", action="append", default=[], metavar="NAME|FILE")
    parser.add_argument("--extension", action="append", default=[], metavar="NAME")
    parser.add_argument("--level", metavar="8k|none")
    parser.add_argument("--spec", metavar="VERSION")
    parser.add_argument("--rules", action="append", default=[], metavar="PATH")
    parser.add_argument("--format", choices=["text", "json"], default="text")
    return parser


def target_options(arguments: argparse.Namespace) -> TargetOptions:
    profiles, extensions, rules = tuple(arguments.profile), tuple(arguments.extension), tuple(arguments.rules)
    return TargetOptions(profiles, extensions, arguments.level, arguments.spec, rules)


def main(argv: Sequence[str] | None = None) -> int:
    # A graph is one large, long-lived structure; scanning it again and again makes the time grow faster than it does.
    gc.disable()
    arguments = _parser().parse_args(argv)
    try:
        selection = Selection(target_options(arguments))
        reports = [verify_file(path, path, selection) for path in arguments.paths]
    except UsageError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    sys.stdout.writelines(importlib.import_module(f".reports.{arguments.format}", __package__).render(reports))
    return max(report.exit_code for report in reports)

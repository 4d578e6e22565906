"""The command line."""

from __future__ import annotations

import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import suppress

from . import __version__
from .command.arguments import HELP, options_of, parse
from .command.run import Run
from .command.terminal import prepare_streams, wants_colour, write
from .command.work import Request, describe_fault
from .errors import UsageError
from .reports.style import Style, printable
from .settings.config import find_config, load_config
from .settings.resolve import Settings
from .verification import collector_paused

_INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    prepare_streams()
    try:
        with collector_paused():
            return _dispatch(parse(sys.argv[1:] if argv is None else argv))
    except KeyboardInterrupt:
        return _INTERRUPTED
    except Exception as error:
        _complain("error", str(error) if isinstance(error, UsageError) else describe_fault(error))
        return 2


def _complain(kind: str, message: str) -> None:
    with suppress(UsageError):
        write(sys.stderr, [f"{kind}: {printable(message)}\n"])


def _dispatch(arguments: Namespace) -> int:
    if arguments.help or arguments.version:
        write(sys.stdout, [HELP if arguments.help else f"tosa-verify {__version__}\n"])
        return 0
    request = _request(arguments)
    settings = Settings(request.options, request.config)
    if arguments.paths:
        return Run(arguments, request, settings).execute()
    from .command import reference

    if arguments.explain:
        style = Style(wants_colour(arguments.color, sys.stdout))
        write(sys.stdout, reference.explain(arguments.explain, settings.selections, arguments.format, style))
    elif arguments.list_rules:
        write(sys.stdout, reference.list_rules(settings.selections, arguments.format))
    else:
        write(sys.stdout, reference.list_profiles(arguments.format))
    return 0


def _request(arguments: Namespace) -> Request:
    config = None if arguments.isolated else load_config(arguments.config) if arguments.config else find_config()
    request = Request(options_of(arguments), config, unsafe=arguments.unsafe_fixes, fix_output=arguments.fix_output)
    if arguments.diff:
        return request._replace(action="diff")
    if arguments.fix or arguments.fix_output:
        return request._replace(action="fix")
    if arguments.unsafe_fixes:
        _complain("warning", "--unsafe-fixes does nothing without --fix or --diff")
    return request._replace(action="requirements") if arguments.requirements else request

"""From the arguments to what they ask for."""

from __future__ import annotations

import sys
from argparse import Namespace
from collections.abc import Sequence

from .. import __version__
from ..reports.style import Style
from ..settings.config import find_config, load_config
from ..settings.resolve import Settings
from .arguments import HELP, options_of, parse
from .batch import Batch
from .terminal import complain, wants_colour, write
from .work import Request


def dispatch(argv: Sequence[str]) -> int:
    arguments = parse(argv)
    if arguments.help or arguments.version:
        write(sys.stdout, [HELP if arguments.help else f"tosa-verify {__version__}\n"])
        return 0
    request = _request(arguments)
    settings = Settings(request.options, request.config)
    if arguments.paths:
        return Batch(arguments, request, settings).execute()
    from . import reference

    if arguments.explain:
        style = Style(wants_colour(arguments.color, sys.stdout))
        write(sys.stdout, reference.explain(arguments.explain, settings.resolvers, arguments.format, style))
    elif arguments.list_rules:
        write(sys.stdout, reference.list_rules(settings.resolvers, arguments.format))
    else:
        write(sys.stdout, reference.list_profiles(arguments.format))
    return 0


def _request(arguments: Namespace) -> Request:
    config = None if arguments.isolated else load_config(arguments.config) if arguments.config else find_config()
    request = Request(
        options_of(arguments),
        config,
        unsafe=arguments.unsafe_fixes,
        fix_output=arguments.fix_output,
        emit=arguments.emit,
    )
    if arguments.diff:
        return request._replace(action="diff")
    if arguments.fix or arguments.fix_output or arguments.emit:
        return request._replace(action="fix")
    if arguments.unsafe_fixes:
        complain("warning", "--unsafe-fixes does nothing without --fix or --diff")
    return request._replace(action="requirements") if arguments.requirements else request

"""What the tests share: checking a graph given as text, with options as the command line spells them."""

import argparse
import shlex
from functools import cache

from tosa_verify import pipeline, repairing
from tosa_verify.analysis.input_shapes import parse_input_shape
from tosa_verify.diagnostics.policy import Policy
from tosa_verify.rulebook.profiles import TargetOptions, TargetResolver

_FLAGS = argparse.ArgumentParser()
for _repeatable in ("--profile", "--extension", "--rules", "--budget", "--input-shape"):
    _FLAGS.add_argument(_repeatable, action="append", default=[])
_FLAGS.add_argument("--level")
_FLAGS.add_argument("--spec")
_FLAGS.add_argument("--emit")


@cache
def selection(flags=""):
    given = _FLAGS.parse_args(shlex.split(flags))
    profiles, extensions, rules = tuple(given.profile), tuple(given.extension), tuple(given.rules)
    return TargetResolver(TargetOptions(profiles, extensions, given.level, given.spec, rules, tuple(given.budget)))


def job(graph, flags=""):
    """Leaves out the note that every valid graph of TOSA 0.80 gets."""
    data = graph if isinstance(graph, bytes) else graph.encode()
    shapes = tuple(map(parse_input_shape, _FLAGS.parse_args(shlex.split(flags)).input_shape))
    return pipeline.Job("graph", data, selection(flags), Policy(ignore=["file/outdated"]), shapes)


def verify(graph, flags=""):
    if emit := _FLAGS.parse_args(shlex.split(flags)).emit:
        return repairing.fix_file(job(graph, flags), list, emit=emit, despite_errors=True)
    return pipeline.verify(job(graph, flags))


def rules_broken(graph, flags=""):
    return [diagnostic.rule for diagnostic in verify(graph, flags).diagnostics]

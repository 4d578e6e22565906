"""An example with the target that it is checked against, and the outcome of a test."""

from __future__ import annotations

import io
import json
import os
import shlex
import tempfile
from typing import Literal, NamedTuple

from .. import formats
from ..analysis.versions import version_of
from ..checks.checker import check
from ..diagnostics.findings import Checked
from ..errors import UsageError
from ..examples import Example
from ..formats.io.content import Content
from ..pipeline import Job
from ..rulebook.language.names import Origin
from ..rulebook.profiles import TargetOptions, TargetResolver

Status = Literal["pass", "fail", "untested"]
_REPEATED_FLAGS = {"--profile": "profiles", "--extension": "extensions", "--rules": "rules", "--budget": "budgets"}
_SINGLE_FLAGS = {"--level": "level", "--spec": "spec"}


class RuleTestResult(NamedTuple):
    """What testing one rule or one fix showed."""

    origin: Origin
    subject: str
    status: Status
    message: str
    graph: str = ""
    """The example on which the test failed."""


class ExampleFailedError(Exception):
    """An example showed a fault. The message says which."""


class Case(NamedTuple):
    data: bytes
    resolver: TargetResolver

    @property
    def job(self) -> Job:
        return Job("example", self.data, self.resolver)

    def checked(self) -> Checked:
        graph = formats.read(Content(io.BytesIO(self.data))).graphs[0]
        return check(graph, self.resolver.target(version_of(graph, self.resolver)))


class Cases:
    """Pairs examples with their targets. Examples with the same options share a target, which is slow to build."""

    def __init__(self, options: TargetOptions) -> None:
        self._options = options
        self.resolver = TargetResolver(options)
        self._resolvers = {("", "null"): self.resolver}

    def of(self, example: Example) -> Case:
        key = example.flags, json.dumps(example.profile)
        if key not in self._resolvers:
            self._resolvers[key] = self._resolver(example)
        return Case(example.graph.encode(), self._resolvers[key])

    def _resolver(self, example: Example) -> TargetResolver:
        options = _with_flags(self._options, example.flags)
        if not example.profile:
            return TargetResolver(options)
        with tempfile.TemporaryDirectory() as folder:
            path = os.path.join(folder, "example.yaml")
            with open(path, "w", encoding="utf-8") as file:
                json.dump({"format": 1, "extends": "main", **example.profile}, file)
            return TargetResolver(options._replace(profiles=(*options.profiles, path)))


def _with_flags(options: TargetOptions, flags: str) -> TargetOptions:
    fields, words = options._asdict(), iter(shlex.split(flags))
    for flag in words:
        value = next(words, None)
        if value and flag in _REPEATED_FLAGS:
            fields[_REPEATED_FLAGS[flag]] += (value,)
        elif value and flag in _SINGLE_FLAGS:
            fields[_SINGLE_FLAGS[flag]] = value
        else:
            raise UsageError(f"an example's flags are {', '.join(_REPEATED_FLAGS | _SINGLE_FLAGS)}, each with a value")
    return TargetOptions(**fields)

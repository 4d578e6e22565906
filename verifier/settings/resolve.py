"""Merges the configuration, its overrides and the caller's options into the settings for each file."""

from __future__ import annotations

from functools import reduce

from ..checks.run_options import RunOptions
from ..diagnostics.policy import UNREADABLE, Policy
from ..errors import UsageError, blaming
from ..graph.cutting import Cut
from ..pipeline import Job
from ..rulebook.profiles import TargetOptions, TargetResolver
from .baseline import Baseline
from .config import Config
from .options import Layer, overlaid, target_options


class Settings:
    """The options for every file of a run. All are checked at once, so that a mistake shows before any file is read."""

    def __init__(self, given: Layer, config: Config | None = None) -> None:
        self._given = given
        self._base = config.options if config else {}
        self._overrides = config.overrides if config else ()
        self._resolvers: dict[TargetOptions, TargetResolver] = {}
        configured = [self._base, *(overlaid(self._base, layer) for _, layer in self._overrides)] if config else []
        with blaming(config and config.path):
            for layer in configured:
                self._resolver(layer)
        self.resolver = self._resolver(overlaid(self._base, given))
        for layer in configured:
            self._resolver(overlaid(layer, given))
        with blaming(config and config.path):
            for layer in configured:
                self._check_selectors(layer)
        self._check_selectors(given)
        self._check_profiles_selectors()
        baseline = given.get("baseline", self._base.get("baseline"))
        self._baseline = Baseline(baseline).load() if baseline else None

    @property
    def resolvers(self) -> list[TargetResolver]:
        """Every target resolver, starting with the one for files that no override matches."""
        return list(dict.fromkeys([self.resolver, *self._resolvers.values()]))

    def job(self, name: str, source: str | bytes) -> Job:
        """Returns an input with the options that apply to its name."""
        matching = [layer for patterns, layer in self._overrides if patterns.match(name)]
        layer = reduce(overlaid, [*matching, self._given], self._base)
        known = self._baseline.known(name) if self._baseline else None
        policy = Policy(layer.get("select"), layer["ignore"], layer["severity"], layer.get("strict", False), known)
        return Job(
            name,
            source,
            self._resolver(layer),
            policy,
            input_shapes=layer.get("input_shape", ()),
            run=_run_options(layer),
            summary=layer.get("summary", False),
            cut=Cut(layer.get("entry"), layer.get("outputs", ())),
        )

    def _resolver(self, layer: Layer) -> TargetResolver:
        keys = {"profile": "profiles", "extensions": "extensions"}
        configured = tuple(field for key, field in keys.items() if key in layer and key not in self._given)
        options = target_options(layer)._replace(configured=configured)
        if options not in self._resolvers:
            self._resolvers[options] = TargetResolver(options)
        return self._resolvers[options]

    def _check_selectors(self, layer: Layer) -> None:
        lenient = (*layer.get("ignore", ()), *layer.get("severity", ()))
        if UNREADABLE in lenient:
            raise UsageError(f"`{UNREADABLE}` is always an error; to pass over a file, exclude it")
        for selector in (*layer.get("select", ()), *lenient):
            from .selectors import check_selector

            check_selector(selector, self.resolvers)

    def _check_profiles_selectors(self) -> None:
        for profile in (profile for resolver in self.resolvers for profile in resolver.users_profiles()):
            with blaming(profile.where("severity")):
                self._check_selectors({"severity": profile.table("severity")})


def _run_options(layer: Layer) -> RunOptions | None:
    if not any(map(layer.get, ("inputs", "random_inputs", "compare"))):
        return None
    return RunOptions(layer.get("inputs", ()), layer.get("rtol"), layer.get("atol"), layer.get("compare"))

"""Puts the configuration, its overrides and the caller's own options together."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import reduce

from ..errors import UsageError
from ..rulebook.profiles import Selection, TargetOptions
from .config import Config
from .options import Layer, overlaid, target_options
from .policy import UNREADABLE, Policy


class Settings:
    """Checks everything at once, so that a mistake shows before the first file is read, whichever files it is for."""

    def __init__(self, given: Layer, config: Config | None = None) -> None:
        self._given = given
        self._base = config.options if config else {}
        self._overrides = config.overrides if config else ()
        self._selections: dict[TargetOptions, Selection] = {}
        configured = [self._base, *(overlaid(self._base, layer) for _, layer in self._overrides)] if config else []
        with _blaming(config):
            for layer in configured:
                self._selection(layer)
        self.selection = self._selection(overlaid(self._base, given))
        for layer in configured:
            self._selection(overlaid(layer, given))
        with _blaming(config):
            for layer in configured:
                self._check_selectors(layer)
        self._check_selectors(given)
        self._baseline = None
        if path := given.get("baseline", self._base.get("baseline")):
            from .baseline import Baseline

            self._baseline = Baseline(path).load()

    @property
    def selections(self) -> list[Selection]:
        """The one for files that no override is for, then the others."""
        return list(dict.fromkeys([self.selection, *self._selections.values()]))

    def for_path(self, path: str) -> tuple[Selection, Policy]:
        matching = [layer for patterns, layer in self._overrides if patterns.match(path)]
        layer = reduce(overlaid, [*matching, self._given], self._base)
        known = self._baseline.known(path) if self._baseline else None
        policy = Policy(layer.get("select"), layer["ignore"], layer["severity"], layer.get("strict", False), known)
        return self._selection(layer), policy

    def _selection(self, layer: Layer) -> Selection:
        options = target_options(layer)
        if options not in self._selections:
            self._selections[options] = Selection(options)
        return self._selections[options]

    def _check_selectors(self, layer: Layer) -> None:
        lenient = (*layer.get("ignore", ()), *layer.get("severity", ()))
        if UNREADABLE in lenient:
            raise UsageError(f"`{UNREADABLE}` is always an error; to pass over a file, exclude it")
        for selector in (*layer.get("select", ()), *lenient):
            from .selectors import check_selector

            check_selector(selector, self.selections)


@contextmanager
def _blaming(config: Config | None) -> Iterator[None]:
    try:
        yield
    except UsageError as error:
        raise UsageError(f"{config and config.path}: {error}") from None

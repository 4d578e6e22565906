"""Maps a position to its line in the file, and through `loc(...)` to a line of the model's source."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator

from ....graph.model import NO_ORIGIN, Exporter, Graph, ModelOrigin, Subject, TextLocation
from ...io.exporters import exporter_in
from ...io.frames import model_frame, named
from ..nesting import resolve_origin
from .scanner import COMMENT_PATTERN, STRING_PATTERN, Scanner, unescape
from .skeleton import Skeleton

SHALLOW_LOCATION = re.compile(r'loc\((?:[#\w]+|callsite\([#\w ]+\)|"[^"\\\n]*"(?::\d+:\d+|\(#\w+\))?)\)', re.ASCII)
"""Matches the common forms of location, which can then be skipped without counting brackets."""

_LONGEST_TEXT = 1000
_MARKED = r"[%^]?[\w$.-]{1,200}|."
_ALIAS_USE = rf"{STRING_PATTERN}|{COMMENT_PATTERN}|(#[\w$-]+)(?![\w$.<-])"
_PART = rf"fused<[^<>]*>|(#[\w$.-]+)|({STRING_PATTERN})(?:\s*:\s*([0-9]{{1,10}}))?"


def skip_location(scanner: Scanner) -> tuple[int, int] | None:
    """Skips a `loc(...)` if one comes next, and returns its span."""
    start = scanner.position
    if shallow := SHALLOW_LOCATION.match(scanner.text, start):
        scanner.advance(shallow.end())
    elif scanner.accept_word("loc"):
        if not scanner.at("("):
            raise scanner.expected("'('")
        scanner.skip_brackets()
    else:
        return None
    return start, scanner.end


class MlirSource:
    def __init__(self, skeleton: Skeleton) -> None:
        self.skeleton = skeleton
        # The span of each `loc(...)`, keyed by its alias or by the position of its operator or argument.
        # Operators may share the span of the first of several equal locations.
        self.locations: dict[int | str, tuple[int, int]] = {}
        self._origins: dict[int | str, ModelOrigin] = {}

    def text_location(self, position: int) -> TextLocation | None:
        if position < 0:
            return None
        marked = re.compile(_MARKED, re.ASCII).match(self.skeleton.text, position)
        return self.skeleton.text_location(position, len(marked[0]) if marked else 0)

    def origin(self, subject: Subject) -> ModelOrigin:
        if subject.position not in self.locations:
            return NO_ORIGIN
        return resolve_origin(subject.position, self._parts, self._origins)

    def exporter(self, graph: Graph) -> Exporter | None:
        return exporter_in(self.skeleton.text)

    def check_aliases(self, attribute_aliases: Container[str]) -> None:
        """Raises UnreadableError where a location uses an undefined alias, as in a truncated file."""
        text, spans = self.skeleton.text, dict.fromkeys(self.locations.values())
        # One search over all the short locations usually shows that their aliases are defined.
        short = "".join([text[start:stop] for start, stop in spans if stop - start < _LONGEST_TEXT])
        are_defined = self.locations.keys() >= set(re.findall(r"#[\w$-]+", short, re.ASCII))
        for start, stop in spans:
            if stop - start >= _LONGEST_TEXT or not are_defined:
                for token in re.compile(_ALIAS_USE).finditer(text, start, stop):
                    if (alias := token[1]) and alias not in self.locations and alias not in attribute_aliases:
                        raise self.skeleton.error(f"the location alias {alias} is not defined", token.start())

    def _parts(self, key: int | str) -> Iterator[str | ModelOrigin]:
        """Yields a location's aliases, frames and names as written, which puts a callee before its caller."""
        for match in re.compile(_PART, re.ASCII).finditer(self.skeleton.text, *self.locations.get(key, (0, 0))):
            alias, string, line = match.groups()
            if alias:
                yield alias
            elif string:
                text = unescape(string[1:-1][:_LONGEST_TEXT])
                yield ModelOrigin(frame=model_frame([(text, int(line))])) if line else named(text)

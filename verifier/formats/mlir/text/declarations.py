"""Makes a module declare the version that its graph was changed to."""

from __future__ import annotations

import re
from itertools import pairwise

from ....graph.revision import Revision
from ...io.content import Content
from ...io.splices import Span, Splice
from ..attributes import TARGET, VERSION, version_text
from .layout import Layout, PartLayout, StatementLayout

# A text that declares no version, and has no older spelling, is read as this one.
_ASSUMED = "1.0"


def version_splices(
    content: Content, revision: Revision, layout: Layout, part: PartLayout, newline: str
) -> tuple[list[Splice], list[Splice]]:
    """Returns the splices that go before all others at the same offset, and those that go after them."""
    version, declared = revision.graph.version, revision.original.version
    if version is None or version == (declared or _ASSUMED):
        return [], []
    entry = f'{VERSION} = "{version_text(version)}"'
    module = layout.statements.get(revision.original.declarations.position)
    if module is None:
        return _new_module(content, part.statements, f"module attributes {{{entry}}} {{{newline}", newline)
    splices = []
    if written := module.attributes.get(VERSION):
        splices.append(Splice(*written.value, [f'"{version_text(version)}"'.encode()]))
    target = module.attributes.get(TARGET)
    if target and (field := re.search(rb'specification_version\s*=\s*"([^"]*)"', content.read(*target.value))):
        start, stop = (target.value.start + offset for offset in field.span(1))
        splices.append(Splice(start, stop, [version_text(version, in_target=True).encode()]))
    return splices or [_new_attribute(content, module, entry)], []


def _new_attribute(content: Content, module: StatementLayout, entry: str) -> Splice:
    if module.is_generic:
        start, stop, keyword = module.regions[0].closing, module.whole.stop, ""
        pattern = rb"\}[^)]*\)(\s*\{\s*(\}?))?"
    else:
        start, stop, keyword = module.name.stop, module.regions[0].opening.start, " attributes"
        pattern = rb'(?:\s*@(?:"(?:[^"\\]|\\.)*"|[\w$.]+))?(\s*attributes\s*\{\s*(\}?))?'
    match = re.match(pattern, content.read(start, stop))
    assert match
    if not match[1]:
        return Splice(start + match.end(), start + match.end(), [f"{keyword} {{{entry}}}".encode()])
    offset = start + match.start(2)
    return Splice(offset, offset, [entry.encode() + (b"" if match[2] else b", ")])


def _new_module(
    content: Content, statements: list[Span], opening: str, newline: str
) -> tuple[list[Splice], list[Splice]]:
    """Encloses a part's statements. Aliases and resources cannot stand in a module, so any among them move above it."""
    gaps = [Span(first.stop, second.start) for first, second in pairwise(statements)]
    moved = [gap for gap in gaps if re.search(rb"(?m)^\s*(?:[#!]|\{-#)", content.read(*gap))]
    start, stop = statements[0].start, statements[-1].stop
    before = Splice(start, start, [*moved, opening.encode()])
    # A gap's first line end is left alone, since the removal of the statement before it may take that.
    emptied = [Splice(gap.start + re.match(rb"[ \t]*\r?\n?", content.read(*gap)).end(), gap.stop) for gap in moved]  # type: ignore[union-attr]
    return [before, *emptied], [Splice(stop, stop, [f"{newline}}}".encode()])]

"""A revision of a graph to the bytes of its file, in either text format."""

from __future__ import annotations

import codecs
from typing import IO, BinaryIO, cast

from ..graph.revision import Revision
from .io.content import Content
from .io.splices import Splice, Spliced
from .mlir import editor
from .tosa.json import editor as json_editor
from .tosa.json.reader import JsonSource

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}


def write(content: Content, revision: Revision, store: IO[bytes]) -> tuple[Spliced, Content]:
    """The edited text in UTF-8, and the same in the file's own encoding."""
    source = revision.original.source
    if isinstance(source, JsonSource):
        spliced = Spliced(source.text.content, json_editor.splices(source, revision), store)
    else:
        spliced = Spliced(content, editor.splices(content, revision), store)
    edited = Content(cast(BinaryIO, spliced))
    if spliced.original is content:
        return spliced, edited
    assert isinstance(source, JsonSource)
    mark = next((mark for mark in _MARKS if content.read(0, len(mark)) == mark), b"")
    encoded = codecs.iterencode(codecs.iterdecode(edited.chunks(), "utf-8"), _MARKS.get(mark, source.encoding))
    return spliced, Content(cast(BinaryIO, Spliced(content, [Splice(len(mark), content.size, [iter(encoded)])], store)))

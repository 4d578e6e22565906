"""Edits to the trailer, where a blob may be shared by constants that no longer agree about it."""

from __future__ import annotations

import hashlib
import re
from collections import Counter
from collections.abc import Iterator

from ....graph.arrays import ComputedBlob
from ....graph.constants import Constant, Packed
from ...io.content import Content
from ...io.splices import Span, Splice
from .blobs import HexBlob
from .printing import hex_digits
from .scanner import STRING_PATTERN, unescape

_REFERENCE = re.compile(rf"dense_resource\s*<\s*(?:({STRING_PATTERN})|([^\s>]+))")
_ALIGNMENT_DIGITS = 8
_LONGEST_INDENT = 64


class Resources:
    def __init__(self, content: Content, text: str, spans: dict[str, Span], newline: bytes) -> None:
        self._content = content
        self._spans = spans
        self._newline = newline
        self._by_offset = {span.start: name for name, span in spans.items()}
        self._references = Counter(bare or unescape(quoted[1:-1]) for quoted, bare in _REFERENCE.findall(text))
        self._taken = {*spans, *self._references}
        self._derived: dict[str, dict[bytes, tuple[str, Packed]]] = {}
        self._last_number = 0

    def name_of(self, constant: object) -> str | None:
        """The resource that a constant's numbers are in, or are worked out from."""
        blob = constant.blob if isinstance(constant, Packed) else None
        source = blob.source if isinstance(blob, ComputedBlob) else blob
        return self._by_offset.get(source.offset) if isinstance(source, HexBlob) else None

    def release(self, constant: Constant) -> None:
        """Notes that a reference in the file goes. Every release comes before the first `store`."""
        if name := self.name_of(constant):
            self._references[name] -= 1

    def store(self, constant: Packed, source: str) -> str:
        """The name for new numbers. The first to come from a blob that nothing else reads take its place."""
        digest = hashlib.sha256()
        for digits in hex_digits(constant.blob):
            digest.update(digits)
        derived = self._derived.setdefault(source, {})
        if digest.digest() not in derived:
            name = source
            if derived or self._references[source] > 0:
                name = base = f"{source}_{constant.type.element}"
                while name in self._taken:
                    self._last_number += 1
                    name = f"{base}_{self._last_number}"
                self._taken.add(name)
            derived[digest.digest()] = name, constant
        return derived[digest.digest()][0]

    def splices(self) -> Iterator[Splice]:
        for source, derived in self._derived.items():
            start, stop = self._spans[source]
            line = self._content.read(max(0, start - len(source) - _LONGEST_INDENT), start).rpartition(b"\n")[2]
            indent = line[: len(line) - len(line.lstrip())]
            for name, constant in derived.values():
                alignment = (1 << (constant.stride // 8 - 1).bit_length()).to_bytes(4, "little").hex().encode()
                if name == source:
                    yield Splice(start - _ALIGNMENT_DIGITS, stop, [alignment, hex_digits(constant.blob)])
                else:
                    key = b"," + self._newline + indent + key_text(name) + b': "0x' + alignment
                    yield Splice(stop + 1, stop + 1, [key, hex_digits(constant.blob), b'"'])


def key_text(name: str) -> bytes:
    if re.fullmatch(r"[A-Za-z_][\w$.]*", name, re.ASCII):
        return name.encode()
    return b'"' + re.sub(rb'[^ -~]|["\\]', lambda match: b"\\%02X" % match[0][0], name.encode()) + b'"'

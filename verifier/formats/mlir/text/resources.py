"""Edits the resources at the end of a file. A shared one is copied if only some of its constants change."""

from __future__ import annotations

import hashlib
import re
from collections import Counter
from collections.abc import Iterator

from ....graph.constants import ComputedBlob, Constant, Packed
from ...io.content import Content
from ...io.splices import Splice
from ...tosa.names import UniqueNames
from .blobs import HexBlob
from .layout import PartLayout
from .scanner import STRING_PATTERN, unescape
from .spelling import key_text, packed_digits

_REFERENCE = re.compile(rf"dense_resource\s*<\s*(?:({STRING_PATTERN})|([^\s>]+))")
_ALIGNMENT_DIGITS = 8
_LONGEST_INDENT = 64


class Resources:
    """The resources of one part of a file."""

    def __init__(self, content: Content, part: PartLayout) -> None:
        text, spans = part.text, part.resources
        self._content = content
        self._spans = spans
        self.newline = "\r\n" if "\r\n" in text else "\n"
        self._by_offset = {span.start: name for name, span in spans.items()}
        self._references = Counter(bare or unescape(quoted[1:-1]) for quoted, bare in _REFERENCE.findall(text))
        self._unique = UniqueNames([*spans, *self._references])
        self._derived: dict[str, dict[bytes, tuple[str, Packed]]] = {}

    def _name_of(self, blob: object) -> str | None:
        return self._by_offset.get(blob.offset) if isinstance(blob, HexBlob) else None

    def count(self, constant: Constant, change: int) -> None:
        """Notes that a reference to a constant comes or goes. All are counted before the first `name_for`."""
        if isinstance(constant, Packed) and (name := self._name_of(constant.blob)):
            self._references[name] += change

    def name_for(self, constant: Constant) -> str | None:
        """Returns the resource to refer to, if the constant's numbers are in one or are worked out from one."""
        if not isinstance(constant, Packed):
            return None
        if isinstance(constant.blob, ComputedBlob):
            source = self._name_of(constant.blob.source)
            return source and self._store(constant, source)
        return self._name_of(constant.blob) if constant.blob.size == constant.bytes_needed else None

    def _store(self, constant: Packed, source: str) -> str:
        """Returns a resource's name for a constant computed from `source`, which it replaces if that is now unused."""
        digest = hashlib.sha256()
        for digits in packed_digits(constant):
            digest.update(digits)
        derived = self._derived.setdefault(source, {})
        if digest.digest() not in derived:
            name = source
            if derived or self._references[source] > 0:
                name = self._unique.take(f"{source}_{constant.type.element}")
            derived[digest.digest()] = name, constant
        return derived[digest.digest()][0]

    def splices(self) -> Iterator[Splice]:
        for source, derived in self._derived.items():
            start, stop = self._spans[source]
            line = self._content.read(max(0, start - len(source) - _LONGEST_INDENT), start).rpartition(b"\n")[2]
            indent = line[: len(line) - len(line.lstrip())]
            for name, constant in derived.values():
                alignment = (1 << ((constant.stride - 1) // 8).bit_length()).to_bytes(4, "little").hex().encode()
                if name == source:
                    yield Splice(start - _ALIGNMENT_DIGITS, stop, [alignment, packed_digits(constant)])
                else:
                    key = b"," + self.newline.encode() + indent + key_text(name).encode() + b': "0x' + alignment
                    yield Splice(stop + 1, stop + 1, [key, packed_digits(constant), b'"'])

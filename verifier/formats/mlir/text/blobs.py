"""Reads hexadecimal strings, and the `{-# ... #-}` trailer that holds them as named resources."""

from __future__ import annotations

import re
from binascii import Error, unhexlify

from ...io.limits import CHECKED_WEIGHT_BYTES
from .scanner import COMMENT_PATTERN, STRING_PATTERN, Scanner
from .skeleton import CUT, Skeleton

TRAILER = "{-#"
_TRAILER_OR_QUOTED = rf"\{TRAILER}|{STRING_PATTERN}?|{COMMENT_PATTERN}"
_ALIGNMENT_BYTES = 4
_NOT_HEX = "expected a string of '0x' and pairs of hexadecimal digits"


class HexBlob:
    """A blob of `size` bytes, whose hexadecimal digits start at `offset` in the file."""

    __slots__ = ("_position", "_skeleton", "offset", "size")

    def __init__(self, skeleton: Skeleton, position: int, offset: int, size: int) -> None:
        self._skeleton = skeleton
        self._position = position
        self.offset = offset
        self.size = size

    def read(self, start: int, stop: int) -> bytes:
        try:
            return unhexlify(
                self._skeleton.content.read(self.offset + 2 * start, self.offset + 2 * min(stop, self.size))
            )
        except Error:
            raise self._skeleton.error(_NOT_HEX, self._position) from None


def read_blob(scanner: Scanner, prefix_bytes: int = 0) -> HexBlob:
    """Reads a hexadecimal string. Past CHECKED_WEIGHT_BYTES, a long one's digits are checked only when decoded."""
    position, skeleton = scanner.position, scanner.skeleton
    start, stop = scanner.skip_string()
    written = scanner.text[start:stop]
    offset = skeleton.offset(start) + len("0x") + 2 * prefix_bytes
    size, odd = divmod(skeleton.offset(stop) - offset, 2)
    if odd or not written.startswith("0x") or written[2:].strip("0123456789ABCDEFabcdef" + CUT):
        raise scanner.error(_NOT_HEX, position)
    if size < 0:
        raise scanner.error(f"expected a resource to start with {prefix_bytes} bytes of alignment", position)
    whole = HexBlob(skeleton, position, offset - 2 * prefix_bytes, size + prefix_bytes)
    if CUT in written and offset < CHECKED_WEIGHT_BYTES:
        whole.read(0, (CHECKED_WEIGHT_BYTES - whole.offset) // 2)
    if prefix_bytes and (alignment := int.from_bytes(whole.read(0, prefix_bytes), "little")).bit_count() > 1:
        raise scanner.error(f"expected a resource's alignment to be a power of two, not {alignment}", position)
    return HexBlob(skeleton, position, offset, size)


def find_resources(skeleton: Skeleton, part: range) -> dict[str, HexBlob]:
    """Returns the resources of one part of a file. They are read first, since the trailer follows their uses."""
    resources: dict[str, HexBlob] = {}
    scanner, text = Scanner(skeleton, part.start), skeleton.text
    while (found := text.find(TRAILER, scanner.position, part.stop)) >= 0:
        # It may be inside a string or a comment, which then starts on the same line.
        line_start = max(scanner.position, text.rfind("\n", scanner.position, found))
        tokens = re.compile(_TRAILER_OR_QUOTED).finditer(text, line_start)
        token = next(token for token in tokens if token.end() > found)
        if token.start() == found:
            scanner.advance(found)
            resources |= _read_trailer(scanner)
        else:
            scanner.advance(token.end())
    return resources


def _read_trailer(scanner: Scanner) -> dict[str, HexBlob]:
    resources = {}
    scanner.expect(TRAILER)
    while not scanner.accept("#-}"):
        section = _key(scanner, "'dialect_resources' or '#-}'")
        for _ in scanner.items("{"):
            owner = _key(scanner, "the name of a dialect")
            for _ in scanner.items("{"):
                name = _key(scanner, "the name of a resource")
                if (section, owner) == ("dialect_resources", "builtin"):
                    resources[name] = read_blob(scanner, _ALIGNMENT_BYTES)
                elif not (scanner.accept_word("true") or scanner.accept_word("false")):
                    scanner.skip_string()
        scanner.accept(",")
    return resources


def _key(scanner: Scanner, description: str) -> str:
    key = scanner.name(description)
    scanner.expect(":")
    return key

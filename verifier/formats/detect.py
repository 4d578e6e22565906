"""Detects a file's format from its content."""

from __future__ import annotations

import json
import re

from ..errors import NotAGraphError, UnreadableError
from .io.content import Content

_HEAD_BYTES = 1 << 18
# flatc allows comments in JSON.
_LEADING_COMMENTS = re.compile(r"(?:\s+|//[^\n]*|/\*.*?(?:\*/|\Z))*", re.DOTALL)
_NOT_TOSA = "not a TOSA graph; export or convert the model to TOSA first"
VGF_MAGICS = (b"VGF1", b"\xc3\xd2\xe1\xf0")
"""The second is that of older files."""

# The offset of a signature, its bytes, and what it shows the file to be.
_SIGNATURES = (
    (4, b"BP08", "an ExecuTorch bundled program (.bpte); check the .pte file that it was made from"),
    (4, b"FT01", "the data of an ExecuTorch program (.ptd); check the .pte file that it belongs to"),
    (0, b"version https://git-lfs.", "a Git LFS pointer, not the file it stands for; run `git lfs pull`"),
    (0, b"\x1f\x8b", "compressed with gzip; decompress it first"),
    (0, b"\xfd7zXZ\0", "compressed with xz; decompress it first"),
    (0, b"\x28\xb5\x2f\xfd", "compressed with zstd; decompress it first"),
    (0, b"BZh", "compressed with bzip2; decompress it first"),
    (0, b"PK\x03\x04", "a zip archive (as are .pt, .pt2 and .npz files); unpack it, or export the model to TOSA"),
    (257, b"ustar\0", "a tar archive; unpack it first"),
    (257, b"ustar  \0", "a tar archive; unpack it first"),
    (0, b"\x93NUMPY", "a NumPy array (.npy), not a TOSA graph"),
)


def detect(content: Content) -> str:
    """Returns the name of a file's format. For any other file, raises an UnreadableError that says what it is."""
    head = content.read(0, _HEAD_BYTES)
    # The zero byte tells a flatbuffer from MLIR text that opens with the comment `//  TOSA`.
    if head[4:8] == b"TOSA" and b"\0" in head:
        return "tosa"
    if head[4:8] == b"TFL3" and b"\0" in head:
        return "tflite"
    if head.startswith(b"ML\xefR"):
        return "bytecode"
    if head[4:6] == b"ET" and head[6:8].isdigit():
        return "pte"
    if head.startswith(VGF_MAGICS):
        return "vgf"
    kind = _foreign_kind(head)
    if kind:
        raise UnreadableError(f"the file is {kind}")

    encoding = json.detect_encoding(head)
    text = head.decode(encoding, "replace")
    if not text.strip() and content.size == len(head):
        raise UnreadableError("the file is empty")
    opening = _LEADING_COMMENTS.sub("", text, count=1)
    if opening.startswith("{") and not opening.startswith("{-#"):
        return "json"
    if opening.startswith("["):
        raise NotAGraphError("the file is a JSON array or some other text, not a TOSA graph")
    if content.size < 256 and re.fullmatch(r'null|true|false|-?[0-9][0-9.eE+-]*|"[^"]*"', text.strip()):
        raise NotAGraphError("the file is a single JSON value, not a TOSA graph")
    if content.size < 8 and b"\0" in head:
        raise UnreadableError(f"the file is truncated: {content.size} bytes are too few for any graph")
    if any(character < " " and not character.isspace() for character in text[:256]):
        raise UnreadableError("the file is binary, and lacks the identifier of a TOSA flatbuffer")
    if not encoding.startswith("utf-8"):
        raise UnreadableError(f"the file is {encoding[:6].upper()} text, and MLIR is read as UTF-8; save it as UTF-8")
    return "mlir"


def _foreign_kind(head: bytes) -> str | None:
    # A protobuf has no signature, but an ONNX model opens with `ir_version` and then another of its fields.
    if len(head) > 2 and head[0] == 0x08 and head[1] < 0x20 and head[2] in b"\x12\x1a\x22\x28\x32\x3a\x42":
        return f"an ONNX model (.onnx), {_NOT_TOSA}"
    return next((kind for offset, signature, kind in _SIGNATURES if head.startswith(signature, offset)), None)

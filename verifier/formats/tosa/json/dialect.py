"""What flatc reads beyond strict JSON: bare words, single quotes, comments, trailing commas and `\\x` escapes."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from itertools import islice

# Each also matches when it is cut short by the end of the text, so that no search fails after a long scan.
_DOUBLE_QUOTED = r'"[^"\\]*(?:\\[\s\S]?[^"\\]*)*(?:"|\Z)'
_SINGLE_QUOTED = r"'[^'\\]*(?:\\[\s\S]?[^'\\]*)*(?:'|\Z)"
STRING = f"{_DOUBLE_QUOTED}|{_SINGLE_QUOTED}"
COMMENT = r"//[^\n]*|/\*[\s\S]*?(?:\*/|\Z)"
_WORD = r"[\w.+-]+"
_STRICT_WORD = r"true|false|null|-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?"

# A comma is a token where it may trail. One that opens a list stays, to be refused.
_TOKEN = rf"{STRING}|{COMMENT}|{_WORD}|[\[{{]\s*,|,(?=\s*[\]}}/])"
# What needs no change, matched in bulk. The bound keeps the matcher's own memory small.
_UNCHANGED = rf"""(?:[\s:\]}}]+|"[^"\\]*"|,(?!\s*[\]}}/])|[\[{{](?!\s*,)|(?:{_STRICT_WORD})(?![\w.+-])){{0,256}}"""
_STEP = rf"{_UNCHANGED}({_TOKEN}|)"
_GAP = rf"(?:\s+|{COMMENT})*"
_ESCAPE = r"""(?:\\x[0-9a-fA-F]{2})+|\\.|\""""


def left_open(text: bytes) -> bytes:
    """The opening of the string or comment that `text` ends in; empty if none. `text` ends in a bracket."""
    if not any(character in text for character in b"\\'/"):
        return b'"' * (text.count(b'"') % 2)
    for token in re.finditer(f"{STRING}|{COMMENT}".encode(), text):
        if token.end() == len(text):
            return token[0][: 2 if token[0].startswith(b"/") else 1]
    return b""


def to_strict(text: str) -> str:
    return "".join(_strict_pieces(text))


def _strict_pieces(text: str) -> Iterator[str]:
    """Joins as it goes, since a piece for each token would take many times the memory of the text."""
    translate, tokens, start = _Translator(), re.finditer(_STEP, text), 0
    while batch := list(islice(tokens, 4096)):
        pieces: list[str] = []
        for token in batch:
            pieces += (text[start : token.start(1)], translate(token))
            start = token.end()
        yield "".join(pieces)
    yield text[start:]


def original_offset(text: str, strict_offset: int) -> int:
    """Where in `text` an offset in `to_strict(text)` comes from."""
    translate, growth = _Translator(), 0
    for token in re.finditer(_STEP, text):
        if token.start(1) + growth >= strict_offset:
            break
        growth += len(translate(token)) - len(token[1])
        if token.end() + growth > strict_offset:
            return token.start(1) if len(translate(token)) != len(token[1]) else strict_offset - growth
    return strict_offset - growth


class _Translator:
    def __init__(self) -> None:
        self._is_strict = re.compile(_STRICT_WORD).fullmatch
        self._gap = re.compile(_GAP).match

    def __call__(self, match: re.Match[str]) -> str:
        token = match[1]
        first = token[:1]
        if first == '"':
            return token if "\\" not in token else _string(token)
        if first == "'":
            return _string(token)
        if first == "/":
            return " "
        if first == ",":
            gap = self._gap(match.string, match.end())
            return " " if gap and match.string.startswith(("]", "}"), gap.end()) else token
        return token if first in "[{" or self._is_strict(token) else f'"{token}"'


def _string(token: str) -> str:
    if len(token) < 2 or token[-1] != token[0]:
        return '"'
    return f'"{re.sub(_ESCAPE, _escape, token[1:-1])}"'


def _escape(match: re.Match[str]) -> str:
    escape = match[0]
    if escape.startswith("\\x") and len(escape) > 2:
        return json.dumps(bytes.fromhex(escape.replace("\\x", "")).decode("utf-8", "backslashreplace"))[1:-1]
    return {"\\'": "'", '"': '\\"'}.get(escape, escape)

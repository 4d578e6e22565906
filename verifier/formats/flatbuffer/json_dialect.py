"""What flatc reads beyond strict JSON: bare words, single quotes, comments, trailing commas and `\\x` escapes."""

from __future__ import annotations

import json
import re

# Each also matches when it is cut short by the end of the text, so that no search fails after a long scan.
_DOUBLE_QUOTED = r'"[^"\\]*(?:\\[\s\S]?[^"\\]*)*(?:"|\Z)'
_SINGLE_QUOTED = r"'[^'\\]*(?:\\[\s\S]?[^'\\]*)*(?:'|\Z)"
STRING = f"{_DOUBLE_QUOTED}|{_SINGLE_QUOTED}"
COMMENT = r"//[^\n]*|/\*[\s\S]*?(?:\*/|\Z)"
_WORD = r"[\w.+-]+"

# A comma is a token where it may trail. One that opens a list stays, to be refused.
_TOKEN = rf"{STRING}|{COMMENT}|{_WORD}|[\[{{]\s*,|,(?=\s*[\]}}/])"
_GAP = rf"(?:\s+|{COMMENT})*"
_STRICT_WORD = r"true|false|null|-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?"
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
    return re.sub(_TOKEN, _Translator(), text)


def original_offset(text: str, strict_offset: int) -> int:
    """Where in `text` an offset in `to_strict(text)` comes from."""
    translate, growth = _Translator(), 0
    for token in re.finditer(_TOKEN, text):
        if token.start() + growth >= strict_offset:
            break
        growth += len(translate(token)) - len(token[0])
        if token.end() + growth > strict_offset:
            return token.start() if len(translate(token)) != len(token[0]) else strict_offset - growth
    return strict_offset - growth


class _Translator:
    def __init__(self) -> None:
        self._is_strict = re.compile(_STRICT_WORD).fullmatch
        self._gap = re.compile(_GAP).match

    def __call__(self, match: re.Match[str]) -> str:
        token = match[0]
        first = token[0]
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

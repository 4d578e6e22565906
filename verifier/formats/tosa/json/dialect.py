"""What flatc reads beyond strict JSON: bare words, single quotes, comments, trailing commas and `\\x` escapes.

Python's matcher keeps a frame for each repetition of a group. So every repeated group here has a bound, and a loop
takes the rest: millions of comments or escapes would otherwise take many times the memory of their text.
"""

from __future__ import annotations

import io
import json
import re
from collections.abc import Iterator
from functools import cache
from typing import Any, AnyStr

_MOST = "{0,256}"
# A comment also matches where the text ends inside it, so that no search fails after a long scan.
_COMMENT = r"//[^\n]*|/\*[\s\S]*?(?:\*/|\Z)"
_PLAIN_STRING = r'"[^"\\]*"'
_GAP = rf"(?:\s+|{_COMMENT}){_MOST}"
_TOKEN = rf"""({_PLAIN_STRING}|[^\s,:\[\]{{}}/"']+|[^\s/]|)"""
_PLAIN = r"""[^\[\]{}"'/]"""
_FLAT_LIST = rf"\[{_PLAIN}*(?:{_PLAIN_STRING}{_PLAIN}*){_MOST}\]"
_STRICT_WORD = r"(?:true|false|null|-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?)(?![\w.+-])"
# One character, where its bytes are escaped.
_HEX_ESCAPES = r"\\x[0-9a-fA-F]{2}(?:\\x[89abAB][0-9a-fA-F]){0,3}"

# Each pattern for `scan` skips the text that it ignores, then captures one token. A captured quote opens a string.
TOKENS = rf"{_GAP}{_TOKEN}"
# A list of nothing but words and plain strings is passed over whole.
BRACKETS = rf"""(?:{_PLAIN}+|{_PLAIN_STRING}|{_FLAT_LIST}|{_COMMENT}){_MOST}([\[\]{{}}"']|)"""
BRACES = rf"""(?:[^{{}}"'/]+|{_PLAIN_STRING}|{_COMMENT}){_MOST}([{{}}"']|)"""
_STRINGS_AND_COMMENTS = rf"""(?:[^"'/]+|{_PLAIN_STRING}){_MOST}((?:{_COMMENT}){_GAP}|["']|)"""
# A comma that may be a trailing one is captured. One at the start of a list is kept, so that parsing fails.
_STRICT = rf"[\s:\]}}]+|{_PLAIN_STRING}|,(?!\s*[\]}}/])|[\[{{](?!\s*,)|{_STRICT_WORD}"
_NOT_STRICT = rf"""(?:{_STRICT}){_MOST}((?:{_COMMENT}){_GAP}|[\w.+-]+|[\[{{]\s*,|[,"']|)"""


@cache
def _compiled(pattern: str, kind: type) -> re.Pattern[Any]:
    return re.compile(pattern if kind is str else pattern.encode())


def scan(pattern: str, text: AnyStr, start: int = 0, stop: int | None = None) -> Iterator[tuple[int, int]]:
    """Gives the start and the stop of each token. A string that is never closed stops one past the end of the text."""
    match, stop = _compiled(pattern, type(text)).match, len(text) if stop is None else stop
    while start < stop and (found := match(text, start, stop)):
        first, last = found.span(1)
        if last - first == 1 and ord(found[1]) in b"\"'":
            last = _repeated(rf"(?:[^\x{ord(found[1]):x}\\]+|\\[\s\S]?){_MOST}", text, last) + 1
        if first < last:
            yield first, last
        start = last if last > start else start + 1


def _repeated(pattern: str, text: AnyStr, start: int) -> int:
    """Matches a pattern for as long as it advances, and returns where that ends."""
    match = _compiled(pattern, type(text)).match
    while (found := match(text, start)) and found.end() > start:
        start = found.end()
    return start


def left_open(text: bytes) -> bytes:
    """Returns the opening of the string or comment that `text` ends in, if any. `text` ends in a bracket."""
    if not any(character in text for character in b"\\'/"):
        return b'"' * (text.count(b'"') % 2)
    for start, stop in scan(_STRINGS_AND_COMMENTS, text):
        if stop > len(text):
            return text[start : start + 1]
        if stop == len(text):
            return re.findall(_COMMENT.encode(), text[start:])[-1][:2]  # type: ignore[no-any-return]
    return b""


def to_strict(text: str) -> str:
    strict, copied = io.StringIO(), 0
    for start, stop, translation in _translations(text):
        strict.writelines((text[copied:start], translation))
        copied = stop
    strict.write(text[copied:])
    return strict.getvalue()


def original_offset(text: str, strict_offset: int) -> int:
    """Returns where in `text` an offset in `to_strict(text)` comes from."""
    growth = 0
    for start, stop, translation in _translations(text):
        if start + growth >= strict_offset:
            break
        if start + growth + len(translation) > strict_offset:
            return start if len(translation) != stop - start else strict_offset - growth
        growth += len(translation) - (stop - start)
    return strict_offset - growth


def _translations(text: str) -> Iterator[tuple[int, int, str]]:
    """Gives each stretch that strict JSON spells otherwise, with that spelling."""
    is_strict = re.compile(_STRICT_WORD).match
    for start, stop in scan(_NOT_STRICT, text):
        first = text[start]
        if first in "\"'":
            yield start, stop, '"' if stop > len(text) else f'"{_strict_string(text, start + 1, stop - 1)}"'
        elif first == "/" or (first == "," and text.startswith(("]", "}"), _repeated(_GAP, text, stop))):
            yield start, stop, " "
        elif first not in ",[{" and not is_strict(text, start):
            yield start, stop, f'"{text[start:stop]}"'


def _strict_string(text: str, start: int, stop: int) -> str:
    if all(text.find(special, start, stop) < 0 for special in ("\\x", "\\'", '"')):
        return text[start:stop]
    stretches = re.compile(rf"(?:[^\\]+|{_HEX_ESCAPES}|\\[\s\S]){_MOST}").finditer(text, start, stop)
    return "".join(re.sub(rf"""{_HEX_ESCAPES}|\\.|\"""", _strict_escape, stretch[0]) for stretch in stretches)


def _strict_escape(match: re.Match[str]) -> str:
    escape = match[0]
    if escape.startswith("\\x") and len(escape) > 2:
        return json.dumps(bytes.fromhex(escape.replace("\\x", "")).decode("utf-8", "backslashreplace"))[1:-1]
    return {"\\'": "'", '"': '\\"'}.get(escape, escape)

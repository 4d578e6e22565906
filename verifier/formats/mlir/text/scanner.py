"""Splits MLIR text into words, strings, numbers and brackets, and skips white space and comments."""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterator

from ....errors import UnreadableError
from ...io.limits import MAX_BRACKET_DEPTH, MAX_NAME_LENGTH, MAX_REGION_DEPTH
from .skeleton import CUT, MASKED_ESCAPES, Skeleton

STRING_PATTERN = r'"[^"\n]*"'
COMMENT_PATTERN = r"//[^\r\n]*"
STRING = re.compile(STRING_PATTERN)
WORD = re.compile(r"[A-Za-z_][\w$.]*", re.ASCII)
SIGILLED = re.compile(r"[%#!^][\w$.-]*[\w$]", re.ASCII)
"""Matches the name of a value, an alias, a dialect's attribute or type, or a block's label."""

# A pattern takes memory for each repetition of a group, so a long run of comments is skipped in several steps.
_SPACE = re.compile(rf"\s+|(?:{COMMENT_PATTERN}\s*){{1,256}}", re.ASCII)
_SPACE_STARTS = frozenset(" \t\n\r\f\v/")
_BRACKET = rf'[-<>(){{}}\[\]"/](?:(?<=-)>|(?<=/)/[^\r\n]*|(?<="){STRING_PATTERN[1:]}|(?<![-/]))'
_ESCAPED = {"n": "\n", "t": "\t"} | {mask[1]: escape[1] for escape, mask in MASKED_ESCAPES.items()}
_PIECE = 1 << 12
_CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">"}


class Scanner:
    """A cursor over a skeleton's text. The next token starts at `position`, and the previous one ended at `end`."""

    def __init__(self, skeleton: Skeleton, start: int = 0) -> None:
        self.skeleton = skeleton
        self.text = skeleton.text
        self.position = self.end = self._depth = 0
        self.advance(start)

    def advance(self, end: int) -> None:
        """Ends a token at `end`, and skips to the next one."""
        text, self.end = self.text, end
        # Most tokens are at most one character apart, and a look at a character is quicker than a match.
        position = end + (text[end : end + 1] in (" ", "\n"))
        while text[position : position + 1] in _SPACE_STARTS and (space := _SPACE.match(text, position)):
            position = space.end()
        self.position = position

    def at(self, prefix: str | tuple[str, ...]) -> bool:
        return self.text.startswith(prefix, self.position)

    def at_end(self) -> bool:
        return self.position >= len(self.text)

    def accept(self, punctuation: str) -> bool:
        end = self.position + len(punctuation)
        if found := self.text[self.position : end] == punctuation:
            self.advance(end)
        return found

    def expect(self, punctuation: str) -> None:
        if not self.accept(punctuation):
            raise self.expected(f"'{punctuation}'")

    def peek_word(self) -> str:
        match = WORD.match(self.text, self.position)
        return match[0] if match else ""

    def accept_word(self, word: str) -> bool:
        return self.at(word) and self.peek_word() == word and self.accept(word)

    def take(self, pattern: re.Pattern[str], description: str) -> str:
        match = pattern.match(self.text, self.position)
        if not match:
            raise self.expected(description)
        token = self.bounded(match[0], self.position)
        self.advance(match.end())
        return token

    def bounded(self, name: str, position: int) -> str:
        if len(name) > MAX_NAME_LENGTH:
            raise self.error(f"a name or number is longer than the limit of {MAX_NAME_LENGTH} characters", position)
        return name

    def skip_string(self) -> tuple[int, int]:
        """Skips a string, and returns the span between its quotes."""
        match = STRING.match(self.text, self.position)
        if not match:
            raise self.error("expected '\"' to close this string") if self.at('"') else self.expected("a string")
        self.advance(match.end())
        return match.start() + 1, match.end() - 1

    def string(self) -> str | bytes:
        """Reads a string. Returns bytes where it is not UTF-8, so that a writer can reproduce it."""
        start, stop = self.skip_string()
        if self.text.find(CUT, start, stop) < 0:
            return _unescaped(self.text, start, stop)
        written = b"".join(self.skeleton.chunks(start, stop)).decode("latin-1")
        return _unescaped(written, 0, len(written))

    def name(self, description: str) -> str:
        """Reads a name, bare or quoted."""
        position = self.position
        return self.bounded(_as_text(self.string()), position) if self.at('"') else self.take(WORD, description)

    def sigilled_name(self, description: str) -> tuple[str, bool]:
        """Reads the name of an alias, or of a dialect's type or attribute, and says whether it is spelled opaquely.

        The opaque spelling `!tosa<shape<2>>` gives the name `!tosa.shape`, and the caller must read its last `>`.
        """
        name = self.take(SIGILLED, description)
        if name[1:] in ("tosa", "quant") and self.at("<") and not self.at('<"'):
            self.expect("<")
            return f"{name}.{self.take(WORD, description)}", True
        return name, False

    def alias_definition(self) -> str:
        """Reads `!name =` or `#name =`, and returns the name."""
        position, name = self.position, self.take(SIGILLED, "an alias")
        if "." in name:
            raise self.expected("an alias with no '.', which marks a dialect's name", position)
        self.expect("=")
        return name

    def symbol(self) -> str:
        """Reads `@name`. The nested `@outer::@name` gives `outer::name`, which matches no function of this module."""
        names: list[str] = []
        while not names or self.accept("::"):
            self.expect("@")
            names.append(self.name("a symbol's name"))
        return "::".join(names)

    def items(self, opener: str) -> Iterator[None]:
        """Reads the brackets and commas of a list, and yields before each item so that the caller can read it."""
        self.expect(opener)
        closer = _CLOSERS[opener]
        if self.accept(closer):
            return
        self._depth += 1
        try:
            if self._depth > MAX_BRACKET_DEPTH:
                raise self.error(f"brackets nest deeper than the limit of {MAX_BRACKET_DEPTH}")
            yield
            while self.accept(","):
                yield
        finally:
            self._depth -= 1
        if not self.accept(closer):
            raise self.expected(f"',' or '{closer}'")

    def skip_brackets(self) -> None:
        """Skips from an opening bracket to its match. An unmatched `<` or `>` inside is taken as a comparison."""
        closers: list[str] = []
        for match in re.compile(_BRACKET).finditer(self.text, self.position):
            if match.end() - match.start() > 1:
                # An arrow, a comment or a string, which may be too long to copy.
                continue
            token = match[0]
            if token in _CLOSERS:
                closers.append(_CLOSERS[token])
                if len(closers) > (limit := MAX_REGION_DEPTH + MAX_BRACKET_DEPTH):
                    raise self.error(f"brackets nest deeper than the limit of {limit}", match.start())
            elif token == '"':
                raise self.error("expected '\"' to close this string", match.start())
            elif token != ">" or closers[-1] == ">":
                while closers[-1] == ">" != token and len(closers) > 1:
                    closers.pop()
                if (closer := closers.pop()) != token:
                    raise self.expected(f"'{closer}'", match.start())
                if not closers:
                    self.advance(match.end())
                    return
        raise self.expected(f"'{closers[-1]}'", len(self.text))

    def since(self, start: int) -> str:
        """Returns the text read since `start`, on one line and of bounded length."""
        written = self.text[start : min(self.end, start + MAX_NAME_LENGTH)].replace(CUT, "...")
        for escape, mask in MASKED_ESCAPES.items():
            written = written.replace(mask, escape)
        return " ".join(written.encode("latin-1").decode(errors="replace").split())

    def expected(self, description: str, position: int | None = None) -> UnreadableError:
        position = self.position if position is None else position
        offset = self.skeleton.offset(position)
        ahead = self.skeleton.content.read(offset, offset + 24).decode(errors="replace")
        token = re.match(r"[-%#!^@]?[\w$.]+|.", ahead, re.DOTALL)
        return self.error(
            f"expected {description}, found {repr(token[0]) if token else 'the end of the file'}", position
        )

    def error(self, message: str, position: int | None = None) -> UnreadableError:
        return self.skeleton.error(message, self.position if position is None else position)


def unescape(written: str) -> str:
    """Returns the text of a string, from the skeleton's characters between its quotes."""
    return _as_text(_unescaped(written, 0, len(written)))


def _as_text(value: str | bytes) -> str:
    return value if isinstance(value, str) else value.decode(errors="backslashreplace")


def _unescaped(text: str, start: int, stop: int) -> str | bytes:
    if text.find("\\", start, stop) < 0 and (plain := text[start:stop]).isascii():
        return plain
    decoder, value = codecs.getincrementaldecoder("utf-8")(), ""
    try:
        # CPython grows a local string in place, so the value is not in memory twice.
        for piece in _unescaped_pieces(text, start, stop):
            value += decoder.decode(piece)
        decoder.decode(b"", final=True)
    except UnicodeDecodeError:
        return b"".join(_unescaped_pieces(text, start, stop))
    return value


def _unescaped_pieces(text: str, start: int, stop: int) -> Iterator[bytes]:
    """Yields a string's unescaped bytes in pieces, since `re.sub` holds all its matches in memory."""
    while start < stop:
        end = min(start + _PIECE, stop)
        if end < stop and (escape := text.find("\\", end - 2, end)) >= 0:
            end = escape
        yield re.sub(r"\\([0-9A-Fa-f]{2}|.)", _escaped_character, text[start:end]).encode("latin-1")
        start = end


def _escaped_character(match: re.Match[str]) -> str:
    code = match[1]
    return chr(int(code, 16)) if len(code) == 2 else _ESCAPED.get(code, code)

"""Builds HTML and SVG, in which every string is text unless it was built here."""

from __future__ import annotations

import re
from html import escape

from .style import printable

_MAX_CHARACTERS = 2000
_FLAG = re.compile(r"(?<!\S)--[a-z][a-z-]{1,20}(?![\w-])")


class Markup(str):
    """HTML that is safe to show as it is. It is ASCII, so it reads the same in any encoding."""


def element(selector: str, *children: str | None, **attributes: object) -> Markup:
    """Returns an element with its classes, given as `p.note`. In an attribute's name, `_` stands for `-`."""
    name, *classes = selector.split(".")
    attributes = {"class": " ".join(classes) or None, **attributes}
    given = (f' {key.replace("_", "-")}="{text(str(value))}"' for key, value in attributes.items() if value is not None)
    return Markup(f"<{name}{''.join(given)}>{joined(*children)}</{name}>")


def joined(*pieces: str | None) -> Markup:
    return Markup("".join(piece if isinstance(piece, Markup) else text(piece) for piece in pieces if piece))


def prose(words: str, most: int = _MAX_CHARACTERS) -> Markup:
    """Escapes a sentence, so that a line may break after a path's slash and never inside a flag."""
    return Markup(_FLAG.sub(r"<kbd>\g<0></kbd>", text(words, most).replace("/", "/<wbr/>")))


def text(words: str, most: int = _MAX_CHARACTERS) -> Markup:
    """Escapes text, and leaves out the middle of one that is too long."""
    if len(words) > most:
        words = f"{words[: most // 2]} … {words[-most // 2 :]}"
    return Markup(escape(printable(words)).encode("ascii", "xmlcharrefreplace").decode())

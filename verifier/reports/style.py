"""A report's options, and the escaping that keeps text from a graph from controlling a terminal or a CI runner."""

from collections.abc import Mapping
from typing import NamedTuple, TypeVar
from unicodedata import combining, east_asian_width

_Rank = TypeVar("_Rank", bound=tuple[int, ...])

_COLOURS = {"error": "1;31", "warning": "1;33", "note": "1;36", "pass": "1;32", "margin": "1;34", "bold": "1"}


class Invocation(NamedTuple):
    """The arguments of this run that a suggested command repeats."""

    options: tuple[str, ...]
    """The arguments that decide what is found."""
    destination: tuple[str, ...]
    """The arguments that say where the fixed graph goes, if it is not fixed in place."""
    is_unsafe: bool


class Style(NamedTuple):
    colour: bool = False
    show_all: bool = False
    """Whether each diagnostic has an entry, rather than each cause."""
    show_undecided: bool = False
    quiet: bool = False
    """Whether a file with nothing to report goes without its summary."""
    invocation: Invocation | None = None
    """The arguments for a suggested command; None if none is to be suggested."""
    passed_over: Mapping[str, str] = {}
    """Why each model that was found was not checked, by its path. It is complete once the last report is taken."""

    def paint(self, text: str, role: str) -> str:
        return f"\x1b[{_COLOURS[role]}m{text}\x1b[0m" if self.colour and text else text


def printable(text: str) -> str:
    """Returns text as one line, with control and formatting characters and undecodable bytes written as escapes."""
    if not text.isprintable():
        text = "".join(character if character.isprintable() else _escape(character) for character in text)
    # CI runners obey `##[command]` and `##vso[command]` anywhere in a line of their log.
    return text.replace("##[", "#\\x23[").replace("##vso[", "#\\x23vso[")


def _escape(character: str) -> str:
    is_undecoded_byte = "\udc80" <= character <= "\udcff"
    return f"\\x{ord(character) & 0xFF:02x}" if is_undecoded_byte else ascii(character)[1:-1]


def shown_path(path: str) -> str:
    """Escapes a path for the start of a line, where GitHub would take `::` for a command."""
    return printable(f"./{path}" if path.lstrip().startswith("::") else path)


def fitting(pieces: Mapping[_Rank, str], room: int) -> dict[_Rank, str]:
    """Returns the pieces that fit in so many bytes, in their order. The lowest keys get room first."""
    kept = set()
    for rank in sorted(pieces):
        if (size := len(pieces[rank].encode())) <= room:
            room -= size
            kept.add(rank)
    return {rank: piece for rank, piece in pieces.items() if rank in kept}


def width(text: str) -> int:
    """Returns how many columns of a terminal a text takes."""
    if text.isascii():
        return len(text)
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text if not combining(character))

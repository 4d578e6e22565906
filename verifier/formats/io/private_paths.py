"""Shortens the absolute paths in an operator's location, so that a new file does not show its author's folders."""

from __future__ import annotations

import re

from ...words import short_path
from .frames import framework_path

_ROOT = r"(?:file://|~)?//?(?=\w|\.)|[A-Za-z]:[/\\]|\\\\(?=[\w?])"
# A quoted path ends at its quote. Any other starts a word, and ends at a space unless a folder follows.
_PATH = (
    rf"""(?<=")(?:{_ROOT})[^"\n]*|(?<=')(?:{_ROOT})[^'\n]*|(?<![^\s(\[<=,;@])(?:{_ROOT})\S*(?: [^\s/\\]+[/\\]\S+)*"""
)


def shortened(path: str) -> str:
    """Returns an absolute path from its installed package or its framework on, or else only the file's name."""
    if not re.match(_ROOT, path):
        return path
    in_package = short_path(path)
    return in_package if in_package != path else framework_path(path) or re.split(r"[/\\]", path.rstrip("/\\"))[-1]


def with_short_paths(text: str) -> str:
    """Shortens each absolute path in a text."""
    # A stack trace quotes source code, in which `a /b` is a division.
    return re.sub(_PATH, lambda match: match[0] if re.fullmatch(r"/[^/.]*", match[0]) else shortened(match[0]), text)


def short_name(name: str) -> str:
    """Shortens the paths in a layer's name. ONNX's names, such as `/body/Conv`, have no suffix and stay."""
    is_onnx_name = name.startswith("/") and not re.search(r"\.[A-Za-z]", name.rpartition("/")[2])
    return name if is_onnx_name else with_short_paths(name)

"""Reads and spells ExecuTorch's target strings, such as TOSA-1.0+INT+int16+cf."""

import re
from typing import NamedTuple

from ..errors import UsageError
from .specification import versions_file


class TargetString(NamedTuple):
    """The parts of a target string, spelled as the command line's options are."""

    version: str
    profiles: tuple[str, ...]
    extensions: tuple[str, ...]
    level: str | None


def parse_target_string(text: str) -> TargetString | None:
    """Parses a value of --profile as a target string. Returns None if it is a profile's name or path."""
    head, *words = text.lower().split("+")
    if not head.startswith("tosa-") or text.lower().endswith((".yaml", ".yml")):
        return None
    profile_names = versions_file()["executorch"]["profiles"]
    profiles = tuple(profile_names[word] for word in words if word in profile_names)
    if not profiles:
        raise UsageError(f"`{text}` names no profile; add +INT or +FP")
    levels = [word for word in words if word in ("8k", "none")]
    extensions = tuple(word for word in words if word not in profile_names and word not in levels)
    return TargetString(_version(head.removeprefix("tosa-")), profiles, extensions, levels[0] if levels else None)


def spell_target_string(parts: TargetString) -> str:
    words = {profile: word.upper() for word, profile in versions_file()["executorch"]["profiles"].items()}
    profiles = (words[profile] for profile in parts.profiles)
    return "+".join([f"TOSA-{parts.version}", *profiles, *parts.extensions, *filter(None, [parts.level])])


def _version(text: str) -> str:
    """Returns a version as `major.minor`.

    ExecuTorch reads each part as a number and looks only at the first two, so 1.00.7 is 1.0.
    """
    numbers = re.fullmatch(r"0*([0-9]+)(?:\.0*([0-9]+)(?:\.[0-9]+)*)?", text)
    return f"{numbers[1]}.{numbers[2] or 0}" if numbers else text


def extensions_named(word: str) -> list[str]:
    """Returns the extensions that a word of a target string stands for, which may be several or none."""
    return str(versions_file()["executorch"]["extensions"].get(word, word)).split()

"""The profiles, extensions and level that a mutant is checked against."""

from __future__ import annotations

from functools import cache
from random import Random
from typing import NamedTuple

from tosa_verify.rulebook.profiles import TargetOptions, TargetResolver

_SHARED_EXTENSIONS = ("controlflow", "dynamic", "variable")
_EXTENSIONS = {
    "pro-int": ("doubleround", "inexactround", "int16", "int4"),
    "pro-fp": ("bf16", "fft", "fp8e4m3", "fp8e5m2"),
}


class Target(NamedTuple):
    profiles: tuple[str, ...]
    extensions: tuple[str, ...]
    level: str

    def __str__(self) -> str:
        flags = [*(f"--profile {name}" for name in self.profiles), *(f"--extension {name}" for name in self.extensions)]
        return " ".join([*flags, "--level", self.level])


def everything(level: str, profiles: tuple[str, ...] = tuple(_EXTENSIONS)) -> Target:
    extensions = [name for profile in profiles for name in _EXTENSIONS[profile]]
    return Target(profiles, (*extensions, *_SHARED_EXTENSIONS), level)


def random_target(random: Random) -> Target:
    """Returns a target that is mostly generous, so that a missing extension seldom masks the mutation."""
    level = "none" if random.random() < 0.15 else "8k"
    if random.random() < 0.7:
        return everything(level)
    target = everything(level, random.choice([("pro-int",), ("pro-fp",), ("pro-int", "pro-fp")]))
    return target._replace(extensions=tuple(name for name in target.extensions if random.random() < 0.5))


@cache
def selection(target: Target) -> TargetResolver:
    return TargetResolver(TargetOptions(target.profiles, target.extensions, target.level, "1.0"))

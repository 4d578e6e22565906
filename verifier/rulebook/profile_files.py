"""Finds profiles by name or path, with the profiles that they extend and the rule files that they name."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ..errors import UsageError
from ..words import nearest
from .documents import load, load_shipped, shipped
from .tables import Table

_MAX_PROFILE_FILES = 64
_SUFFIXES = (".yaml", ".yml")


class Profile(NamedTuple):
    name: str
    table: Table
    bases: tuple["Profile", ...]
    """The profiles that it extends."""
    devices: tuple[str, ...]
    """The device that it describes, or else the devices of its bases."""
    tables: Mapping[str, Table]
    """The files of all that it extends and then its own, by path."""
    rules: Sequence[Table] = ()
    """The entries of its own `rules`, with the files in place of their paths."""


class _UnknownProfileError(UsageError):
    pass


def offered(
    profiles: Sequence[Profile], own: Callable[[Profile], Iterable[str]], memo: dict[int, set[str]] | None = None
) -> set[str]:
    """Returns what profiles offer together, given what each offers by itself.

    Profiles add up, but what different devices offer counts only if they all do.
    """
    memo = {} if memo is None else memo
    by_device: dict[tuple[str, ...], set[str]] = {}
    for profile in profiles:
        if id(profile) not in memo:
            memo[id(profile)] = offered(profile.bases, own, memo).union(own(profile))
        by_device.setdefault(profile.devices, set()).update(memo[id(profile)])
    anywhere = by_device.pop((), set())
    return anywhere | set.intersection(*by_device.values()) if by_device else anywhere


def shipped_profiles() -> dict[str, Table]:
    names = sorted(name.removesuffix(".yaml") for name in os.listdir(shipped("profiles")) if name.endswith(".yaml"))
    return {name: load_shipped(shipped("profiles", f"{name}.yaml")) for name in names}


class ProfileLoader:
    """Loads each profile once, however many others extend it."""

    def __init__(self) -> None:
        # The profiles by path, each after the profiles that it extends.
        self.loaded: dict[str, Profile] = {}

    def load(self, name: str, namespace: int) -> Profile:
        return self._add(*_find(name, ""), _spelling(name), namespace, ())

    def _add(self, path: str, table: Table, wanted: str, namespace: int, chain: tuple[str, ...]) -> Profile:
        if path not in self.loaded:
            bases = tuple(self._base(name, table, namespace, (*chain, path)) for name in table.items_of("extends"))
            devices = table.items_of("device") or dict.fromkeys(device for base in bases for device in base.devices)
            name = table.get("name", os.path.splitext(os.path.basename(path))[0])
            table = table.in_namespace(namespace)
            tables = {file: each for base in bases for file, each in base.tables.items()} | {path: table}
            self.loaded[path] = Profile(name, table, bases, tuple(devices), tables, list(_rules_of(table)))
        # An alias of a device names one size of it.
        if "device" in table and wanted in table.get("aliases", ()):
            return self.loaded[path]._replace(name=wanted, devices=(wanted,))
        return self.loaded[path]

    def _base(self, name: str, child: Table, namespace: int, chain: tuple[str, ...]) -> Profile:
        try:
            path, table = _find(name, os.path.dirname(chain[-1]))
        except _UnknownProfileError as error:
            raise child.error("extends", str(error)) from None
        if path in chain or len(chain) + len(self.loaded) > _MAX_PROFILE_FILES:
            raise child.error("extends", f"extending `{name}` leads round in a circle, or through too many files")
        return self._add(path, table, _spelling(name), namespace, chain)


def is_path(profile: str) -> bool:
    """Says whether a profile is given by its path, rather than by its name."""
    return profile.endswith(_SUFFIXES) or os.path.basename(profile) != profile


def yaml_files(path: str) -> list[str]:
    """Returns the YAML files of a folder, or else the path itself."""
    if not os.path.isdir(path):
        return [path]
    return [os.path.join(path, name) for name in sorted(os.listdir(path)) if name.endswith(_SUFFIXES)]


def _spelling(name: str) -> str:
    return name.lower().replace("_", "-")


def _find(name: str, folder: str) -> tuple[str, Table]:
    """Returns the path and the contents of a profile, given its name, an alias, or its path from `folder`."""
    wanted = _spelling(name)
    path = shipped("profiles", f"{wanted}.yaml")
    if os.path.basename(wanted) == wanted and os.path.isfile(path):
        return path, load_shipped(path)
    if is_path(name):
        path = os.path.normpath(os.path.join(folder, name))
        return path, load(path, "profile")
    profiles = shipped_profiles()
    for known, profile in profiles.items():
        if wanted in profile.get("aliases", ()):
            return _find(known, folder)
    suggestion = nearest(name, profiles) or f"; the profiles are {', '.join(profiles)}"
    raise _UnknownProfileError(f"unknown profile `{name}`{suggestion}")


def _rules_of(profile: Table) -> Iterator[Table]:
    """Yields the entries of a profile's `rules`. An entry that is a path is replaced by the rule files there."""
    for entry in profile.items_of("rules"):
        if isinstance(entry, Table):
            yield entry
        else:
            yield from rule_files(path_from(profile, "rules", entry), profile.origin.namespace)


def rule_files(path: str, namespace: int) -> list[Table]:
    """Reads a rule file, or those of a folder."""
    if not (files := yaml_files(path)):
        raise UsageError(f"{path}: the folder holds no .yaml file")
    return [load(file, "operator").in_namespace(namespace) for file in files]


def deferred_rule(entry: Table) -> Table:
    """Reads the `file` of an entry in a profile's `rules`."""
    rule = load(path_from(entry, "file", entry["file"]), "operator")
    for key in sorted(rule.keys() & {"op", "matches"}):
        raise rule.error(key, f"a file with `{key}` is listed by its path alone, and not as at {entry.origin}")
    return rule.in_namespace(entry.origin.namespace)


def path_from(table: Table, key: str, relative: str) -> str:
    path = os.path.join(os.path.dirname(table.origin.path), relative)
    if not os.path.exists(path):
        raise table.error(key, f"there is no file or folder {path}")
    return path

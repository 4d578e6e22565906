"""The versions of TOSA: their profiles, extensions, levels and element types, and where their operators' files are."""

from __future__ import annotations

import os
from functools import cache, lru_cache

from ..errors import UsageError
from ..words import nearest
from .documents import load_shipped, shipped
from .language.names import Origin
from .needs import DEDUCED, IMPOSSIBLE, NOTHING, Features, Need, both, either, is_met, parse_need
from .tables import Table

_OVERLAID_KEYS = ("profiles", "extensions", "levels", "elements", "deduced", "ranges", "enums", "aliases")


@cache
def versions_file() -> Table:
    return load_shipped(shipped("rules", "versions.yaml"))


def version_names() -> list[str]:
    """Returns the versions, oldest first."""
    return list(versions_file()["versions"])


def versions_by_preference(first: str | None = None) -> list[str]:
    """Returns the versions in the order to try them: `first` if it is given, then the default, then the others."""
    return list(dict.fromkeys(filter(None, (first, versions_file()["default"], *version_names()))))


@lru_cache(maxsize=64)
def version_number(version: str) -> tuple[int, ...]:
    return tuple(int(part) for part in version.split(".") if part.isdecimal())


def relaxations() -> Table:
    """Returns the features that no TOSA version has, each with what it admits."""
    return versions_file().table("relaxations")


def canonical_version(text: str) -> str:
    versions = versions_file()["versions"]
    for name, version in versions.items():
        if text.lower() == name or text.lower() in version.get("also", ()):
            return str(name)
    raise UsageError(f"unknown TOSA version `{text}`; the versions are {', '.join(versions)}")


class Specification:
    def __init__(self, version: str) -> None:
        entry = versions_file()["versions"][version]
        base = specification(entry["builds_on"]) if "builds_on" in entry else None
        self.version = version
        self.title: str = entry["title"]
        # The folders that hold this version's rules. Each states what differs from the one before.
        self.lineage: tuple[str, ...] = (*base.lineage, version) if base else (version,)
        own = load_shipped(shipped("rules", version, "spec.yaml"))
        self._tables: dict[str, Table] = {
            key: base._tables[key].overlaid(own.table(key)) if base else own.table(key) for key in _OVERLAID_KEYS
        }
        self.lacks: frozenset[str] = frozenset(own.get("lacks", ()))
        self.waives: frozenset[str] = frozenset(own.get("waives", ()))
        self.interface_elements: frozenset[str] = frozenset(own.get("interface_elements", ()))
        self.tensor_limits = own.table("tensor_limits")
        self.profiles = self._tables["profiles"]
        self.extensions = self._tables["extensions"]
        self.levels = self._tables["levels"]
        self.aliases = self._tables["aliases"]
        self.ranges = {element: tuple(bounds) for element, bounds in self._tables["ranges"].items()}
        self.limit_names = frozenset[str]().union(*self.levels.values())
        self.features: Features = frozenset({*self.profiles, *self.extensions, *relaxations()})
        self.elements = self._needs("elements")
        self._deduced = {**self.elements, **self._needs("deduced")}

    def _needs(self, key: str) -> dict[str, Need]:
        table = self._tables[key]
        return {name: self.parse_need(text, table.where(name)) for name, text in table.items()}

    def parse_need(self, text: str | None, origin: Origin) -> Need:
        return parse_need(text or None, self.features | {DEDUCED}, origin)

    def enum(self, name: str) -> dict[str, Need] | None:
        """Returns each enumerator with what it needs."""
        table = self._tables["enums"].get(name)
        return table and {value: self.parse_need(text, table.where(value)) for value, text in table.items()}

    def deduce(self, need: Need, elements: list[str]) -> Need:
        """Returns `need` with DEDUCED spelled out for these element types."""
        deduced = NOTHING
        for element in elements:
            deduced = both(deduced, self._deduced.get(element, IMPOSSIBLE))
        options = [both((option - {DEDUCED},), deduced) if DEDUCED in option else (option,) for option in need]
        return either(option for spelled_out in options for option in spelled_out)

    def host_profiles(self, feature: str) -> Need:
        """Returns what a target must have for an extension to take effect."""
        if feature not in self.extensions:
            return NOTHING
        return self.parse_need(self.extensions[feature]["needs"], self.extensions.where(feature))

    def with_host_profiles(self, need: Need) -> Need:
        options: list[Features] = []
        for option in need:
            complete: Need = (option,)
            for feature in sorted(option):
                complete = both(complete, self.host_profiles(feature))
            options += complete
        return either(options)

    def effective(self, features: Features) -> Features:
        """Returns the given features that take effect: this version has them, and each extension has its profile."""
        return frozenset(name for name in features & self.features if is_met(self.host_profiles(name), features))

    def level(self, name: str) -> str:
        for level in self.levels:
            if level.lower() == name.lower():
                return level
        raise UsageError(f"unknown level `{name}`; the levels are {' and '.join(self.levels).lower()}")

    def operator_name(self, spelled: str) -> str:
        return str(self.aliases.get(spelled, spelled))

    def operator_names(self) -> list[str]:
        names = {name.upper() for folder in self.lineage for name in _file_names(folder, "operators")}
        return sorted(names - self.lacks)

    def layers(self, kind: str, name: str) -> list[Table]:
        """Returns the files of an operator or a template, one for each folder that has one."""
        if kind == "operators" and (name in self.lacks or not name.isupper()):
            return []
        folders = [folder for folder in self.lineage if name.lower() in _file_names(folder, kind)]
        return [load_shipped(shipped("rules", folder, kind, f"{name.lower()}.yaml")) for folder in folders]

    def template_layers(self, name: str, user: Table) -> list[Table]:
        """Returns the layers of a template that the file `user` extends. Raises UsageError if there are none."""
        if layers := self.layers("templates", name):
            return layers
        known = set[str]().union(*(_file_names(folder, "templates") for folder in self.lineage))
        raise user.error("extends", f"unknown template `{name}`{nearest(name, sorted(known))}")

    def newer(self) -> list[Specification]:
        names = version_names()
        return [specification(name) for name in names[names.index(self.version) + 1 :]]


@cache
def specification(version: str) -> Specification:
    return Specification(version)


def specifications() -> list[Specification]:
    """Returns every version, oldest first."""
    return list(map(specification, version_names()))


def every_operator_name() -> set[str]:
    """Returns the names of the operators of all the versions."""
    return {name for spec in specifications() for name in spec.operator_names()}


def foreign_layers(name: str) -> list[Table]:
    """Returns the file that describes an operator of another dialect, if there is one."""
    return [file for file in _foreign_files(name.partition(".")[0] + ".") if name in file.items_of("op")]


def foreign_names() -> list[str]:
    return sorted(name for file in _foreign_files("") for name in file.items_of("op"))


@lru_cache(maxsize=64)
def _foreign_files(prefix: str) -> list[Table]:
    """Loads the files of one dialect. Each file's name starts with the dialect's, and its `op` lists its operators."""
    names = sorted(name for name in _file_names("foreign", "") if name.startswith(prefix))
    return [load_shipped(shipped("rules", "foreign", f"{name}.yaml")) for name in names]


@cache
def _file_names(folder: str, kind: str) -> frozenset[str]:
    path = shipped("rules", folder, kind)
    names = os.listdir(path) if os.path.isdir(path) else []
    return frozenset(name.removesuffix(".yaml") for name in names if name.endswith(".yaml"))


def type_sets() -> Table:
    return load_shipped(shipped("rules", "type-sets.yaml")).table("sets")


@cache
def type_set(name: str) -> tuple[str, ...] | None:
    """Returns the element types of a named set; None for any other name."""
    if not name[:1].isupper() or name not in type_sets():
        return None
    return tuple(element for member in type_sets()[name]["members"] for element in type_set(member) or [member])

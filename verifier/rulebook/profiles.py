"""Finds profiles by name or path, and turns the options that choose a target into a Target."""

from __future__ import annotations

import os
from typing import NamedTuple

from ..errors import UsageError
from ..words import nearest
from .documents import Table, load, load_shipped, shipped
from .specification import Specification, canonical_version, relaxations, specification, version_names, versions_file
from .target import Target, extension_flag

DEFAULT_PROFILE = "main"
_EVERY_EXTENSION = "all"
_MAX_PROFILE_FILES = 64


class TargetOptions(NamedTuple):
    """A target as the command line gives it."""

    profiles: tuple[str, ...] = ()
    extensions: tuple[str, ...] = ()
    level: str | None = None
    spec: str | None = None
    rules: tuple[str, ...] = ()


def shipped_profiles() -> dict[str, Table]:
    names = sorted(name.removesuffix(".yaml") for name in os.listdir(shipped("profiles")) if name.endswith(".yaml"))
    return {name: load_shipped(shipped("profiles", f"{name}.yaml"), "profile") for name in names}


class TargetResolver:
    """Checked options. The target itself may depend on each file's version."""

    def __init__(self, options: TargetOptions) -> None:
        self._options = options
        self._by_default_profile: dict[str, TargetResolver] = {}
        options = _without_executorch_strings(options)
        self._profiles: dict[str, Table] = {}
        self._devices: dict[str, tuple[str, ...]] = {}
        given = options.profiles or (DEFAULT_PROFILE,)
        self._names = [self._add(name, "", None, (), namespace) for namespace, name in enumerate(given, 1)]
        self._given = [_find_profile(name, "")[0] for name in given]
        self._extensions = [_feature(name, "extension") for name in options.extensions]
        self._level = options.level
        self._rule_files = [file for profile in self._profiles.values() for file in _own_rule_files(profile)]
        self._rule_files += [file for path in options.rules for file in _rule_files(path, len(given) + 1)]
        self._targets: dict[str, Target] = {}
        self.version = canonical_version(options.spec) if options.spec else self._pinned_version()
        self._compile_for_some_version()
        if self.version:
            self.target(self.version)

    def _compile_for_some_version(self) -> None:
        """Shows a mistake in the options or in a user's file before any graph is read.

        Rules need fit only one version. Under the others they are compiled leniently, as graphs come to need them.
        """
        errors = []
        for version in dict.fromkeys(filter(None, (self.version, versions_file()["default"], *version_names()))):
            try:
                target = self._build(specification(version), is_lenient=False)
                target.compile_users_rules()
            except _UnavailableProfileError:
                continue
            except UsageError as error:
                errors.append(error)
            else:
                self._targets[version] = target
                return
        if errors:
            raise errors[0]

    def _add(self, name: str, folder: str, parent: Table | None, chain: tuple[str, ...], namespace: int) -> str:
        """Adds a profile after those that it extends, and returns the name that it goes by."""
        try:
            path, profile = _find_profile(name, folder)
        except _UnknownProfileError as error:
            raise parent.error("extends", str(error)) if parent else error from None
        if parent and (path in chain or len(chain) + len(self._profiles) > _MAX_PROFILE_FILES):
            raise parent.error("extends", f"extending `{name}` leads round in a circle, or through too many files")
        if path not in self._profiles:
            for base in profile.items_of("extends"):
                self._add(base, os.path.dirname(path), profile, (*chain, path), namespace)
            bases = [_find_profile(base, os.path.dirname(path))[0] for base in profile.items_of("extends")]
            inherited = [device for base in bases for device in self._devices[base]]
            self._devices[path] = tuple(profile.items_of("device") or inherited)
            self._profiles[path] = profile.in_namespace(namespace)
        return str(profile.get("name", os.path.splitext(os.path.basename(path))[0]))

    def _pinned_version(self) -> str | None:
        pins = {_version_of(profile, "spec") for profile in self._profiles.values() if "spec" in profile}
        if len(pins) > 1:
            raise UsageError(f"the profiles are for TOSA {' and '.join(sorted(pins))}; choose one with --spec")
        return pins.pop() if pins else None

    def with_default_profile(self, profile: str) -> TargetResolver:
        """Returns the resolver for a graph that names its own profile, which counts unless the options name one."""
        if self._options.profiles:
            return self
        if profile not in self._by_default_profile:
            self._by_default_profile[profile] = TargetResolver(self._options._replace(profiles=(profile,)))
        return self._by_default_profile[profile]

    def fallback_version(self) -> str:
        """For a graph that shows no version: the default, unless only another has the profiles."""
        default: str = versions_file()["default"]
        for version in (default, *version_names()):
            if not any("unavailable" in _under_version(profile, version) for profile in self._profiles.values()):
                return version
        return default

    def target(self, version: str) -> Target:
        if version not in self._targets:
            self._targets[version] = self._build(specification(version), is_lenient=True)
        return self._targets[version]

    def _build(self, spec: Specification, is_lenient: bool) -> Target:
        profiles = [_for_version(profile, spec.version) for profile in self._profiles.values()]
        features = {feature for profile in profiles for feature in _features(profile, spec)}
        added = [name for name in dict.fromkeys(self._extensions) if name not in features]
        stated_levels = [_level_of(profile, spec) for profile in profiles if "level" in profile]
        level = spec.level(self._level) if self._level else stated_levels[-1] if stated_levels else spec.level("8k")
        name = "+".join([*dict.fromkeys(self._names), *map(extension_flag, added)])
        devices = tuple(dict.fromkeys(device for path in self._given for device in self._devices[path]))
        requested = frozenset({*features, *added})
        return Target(spec, name, requested, level, profiles, self._rule_files, devices=devices, is_lenient=is_lenient)


class _UnknownProfileError(UsageError):
    pass


class _UnavailableProfileError(UsageError):
    pass


def _find_profile(name: str, folder: str) -> tuple[str, Table]:
    wanted = name.lower().replace("_", "-")
    path = shipped("profiles", f"{wanted}.yaml")
    if os.path.basename(wanted) == wanted and os.path.isfile(path):
        return path, load_shipped(path, "profile")
    if name.endswith((".yaml", ".yml")) or os.path.basename(name) != name:
        path = os.path.normpath(os.path.join(folder, name))
        return path, load(path, "profile")
    profiles = shipped_profiles()
    for known, profile in profiles.items():
        if wanted in profile.get("aliases", ()):
            return _find_profile(known, folder)
    suggestion = nearest(name, profiles) or f"; the profiles are {', '.join(profiles)}"
    raise _UnknownProfileError(f"unknown profile `{name}`{suggestion}")


def _version_of(profile: Table, key: str, text: str | None = None) -> str:
    try:
        return canonical_version(text or str(profile[key]))
    except UsageError as error:
        raise profile.error(key, str(error)) from None


def _level_of(profile: Table, spec: Specification) -> str:
    try:
        return spec.level(profile["level"])
    except UsageError as error:
        raise profile.error("level", str(error)) from None


def _under_version(profile: Table, version: str) -> Table:
    for name, difference in profile.table("versions").items():
        if _version_of(profile, "versions", name) == version:
            profile = profile.overlaid(difference)
    return profile


def _for_version(profile: Table, version: str) -> Table:
    profile = _under_version(profile, version)
    if "unavailable" in profile:
        raise _UnavailableProfileError(f"TOSA {version} {profile['unavailable']}")
    return profile


def _features(profile: Table, spec: Specification) -> set[str]:
    features = set()
    for key in ("profiles", "extensions"):
        for name in profile.items_of(key):
            try:
                features |= set(spec.extensions) if name == _EVERY_EXTENSION else {_feature(name, key[:-1], spec)}
            except UsageError as error:
                raise profile.error(key, str(error)) from None
    return features


def _feature(name: str, kind: str, likeliest: Specification | None = None) -> str:
    """The specification's name for a profile or extension of any version."""
    wanted = extension_flag(name)
    wanted = versions_file()["executorch"]["extensions"].get(wanted, wanted)
    known: dict[str, str] = {}
    for version in (likeliest.version if likeliest else versions_file()["default"], *version_names()):
        spec = specification(version)
        names = spec.profiles if kind == "profile" else [*spec.extensions, *relaxations()]
        known |= {extension_flag(feature): feature for feature in names}
        if wanted in known:
            return known[wanted]
    raise UsageError(f"unknown {kind} `{name}`{nearest(wanted, known)}")


def _without_executorch_strings(options: TargetOptions) -> TargetOptions:
    """Spells out each profile such as TOSA-1.0+INT+int16+cf."""
    profiles, extensions, level, spec = [], list(options.extensions), options.level, options.spec
    for name in options.profiles:
        head, *parts = name.lower().split("+")
        if not head.startswith("tosa-") or head.endswith((".yaml", ".yml")):
            profiles.append(name)
            continue
        spec = spec or head.removeprefix("tosa-")
        profile_names = versions_file()["executorch"]["profiles"]
        if not any(part in profile_names for part in parts):
            raise UsageError(f"`{name}` names no profile; add +INT or +FP")
        for part in parts:
            if part in profile_names:
                profiles.append(profile_names[part])
            elif part in ("8k", "none"):
                level = level or part
            else:
                extensions.append(part)
    return TargetOptions(tuple(profiles), tuple(extensions), level, spec, options.rules)


def _own_rule_files(profile: Table) -> list[Table]:
    folder = os.path.dirname(profile.origin.path)
    files: list[Table] = []
    for entry in profile.items_of("rules"):
        if isinstance(entry, Table):
            files.append(entry)
        elif os.path.exists(path := os.path.join(folder, entry)):
            files += _rule_files(path, profile.origin.namespace)
        else:
            raise profile.error("rules", f"there is no file or folder {path}")
    return files


def _rule_files(path: str, namespace: int) -> list[Table]:
    if not os.path.isdir(path):
        return [load(path, "operator").in_namespace(namespace)]
    names = sorted(name for name in os.listdir(path) if name.endswith((".yaml", ".yml")))
    if not names:
        raise UsageError(f"{path}: the folder holds no .yaml file")
    return [load(os.path.join(path, name), "operator").in_namespace(namespace) for name in names]

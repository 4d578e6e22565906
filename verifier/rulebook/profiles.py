"""Turns the options that choose a target into a Target."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from ..errors import UsageError, blaming
from ..results import Severity
from ..words import nearest
from .executorch import extensions_named, parse_target_string
from .profile_files import Profile, ProfileLoader, offered, path_from, rule_files
from .specification import (
    Specification,
    canonical_version,
    relaxations,
    specification,
    versions_by_preference,
    versions_file,
)
from .tables import Table
from .target import Target, extension_flag

DEFAULT_PROFILE = "main"
_DEFAULT_LEVEL = "8k"
_EVERY_EXTENSION = "all"


class TargetOptions(NamedTuple):
    """A target as the command line gives it."""

    profiles: tuple[str, ...] = ()
    extensions: tuple[str, ...] = ()
    level: str | None = None
    spec: str | None = None
    rules: tuple[str, ...] = ()
    budgets: tuple[str, ...] = ()
    """Each is `NAME=SIZE`, and the last of a name counts."""
    configured: tuple[str, ...] = ()
    """Which of the fields `profiles` and `extensions` come from a configuration, so that a flag would replace them."""
    default_profile: str = DEFAULT_PROFILE
    """The profile that counts where `profiles` is empty."""


class _UnavailableProfileError(UsageError):
    pass


class TargetResolver:
    """Validates the options, and builds their target for each version of TOSA that a file turns out to need."""

    def __init__(self, options: TargetOptions) -> None:
        self.options = options
        self._variants: dict[TargetOptions, TargetResolver] = {options: self}
        options = _without_target_strings(options)
        loader = ProfileLoader()
        self._given = [loader.load(name, namespace) for namespace, name in enumerate(options.profiles, 1)]
        self._tables = [profile.table for profile in loader.loaded.values()]
        self._devices = [profile for profile in self._given if profile.devices]
        self._extensions = dict(map(_flag_and_features, options.extensions))
        self._level = options.level
        # The files of --rules count as one more profile.
        files = [file for path in options.rules for file in rule_files(path, len(self._given) + 1)]
        self._added = Profile("", Table(), (), (), {}, files)
        self._rule_files = [rule for profile in (*loader.loaded.values(), self._added) for rule in profile.rules]
        self._targets: dict[str, Target] = {}
        self.version = self._pinned_version(options.spec and canonical_version(options.spec))
        self._compile_for_some_version()
        if self.version:
            self.target(self.version)

    def _compile_for_some_version(self) -> None:
        """Compiles the users' rules, so that a mistake in them raises UsageError before any graph is read.

        They have to compile under only one version. Under the others they are compiled leniently, on demand.
        """
        errors = []
        for version in versions_by_preference(self.version):
            try:
                target = self._build(specification(version), is_lenient=False)
                target.compile_users_rules()
            except _UnavailableProfileError:
                continue
            except UsageError as error:
                errors.append(error)
            else:
                # Shipped rules compile on demand, and strictly only under the version that their profile pins.
                if all(_version_of(profile, "spec") == version for profile in self._tables if "spec" in profile):
                    self._targets[version] = target
                return
        if errors:
            raise errors[0]

    def _pinned_version(self, asked: str | None) -> str | None:
        """Returns the devices' version, or else the one asked for, or else the other profiles'."""
        of_devices = {_version_of(table, "spec") for table in _last_to_state("spec", self._devices)}
        if len(of_devices) > 1:
            raise UsageError(f"the devices are for TOSA {' and '.join(sorted(of_devices))}; check against each in turn")
        if of_devices or asked:
            return of_devices.pop() if of_devices else asked
        pins = {_version_of(profile, "spec") for profile in self._tables if "spec" in profile}
        if len(pins) > 1:
            raise UsageError(f"the profiles are for TOSA {' and '.join(sorted(pins))}; choose one with --spec")
        return pins.pop() if pins else None

    def paths(self) -> set[str]:
        """Returns the profile and rule files that the options lead to."""
        named = (path_from(entry, "file", entry["file"]) for entry in self._rule_files if "file" in entry)
        return {*(table.origin.path for table in (*self._tables, *self._rule_files)), *named}

    def users_profiles(self) -> list[Table]:
        """Returns the profile files that are not shipped."""
        return [table for table in self._tables if not table.origin.is_shipped]

    def with_default_profile(self, profile: str) -> "TargetResolver":
        """Returns a resolver that uses a graph's own profile, unless the options name a profile."""
        return self if self.options.profiles else self.with_options(self.options._replace(default_profile=profile))

    def with_options(self, options: TargetOptions) -> "TargetResolver":
        """Returns the resolver for other options. It is cached for later files."""
        if options not in self._variants:
            self._variants[options] = TargetResolver(options)
        return self._variants[options]

    def fallback_version(self) -> str:
        """Returns the version for a graph that shows none: the default, or else the first that has the profiles."""
        versions = versions_by_preference()
        for version in versions:
            if not any("unavailable" in _under_version(profile, version) for profile in self._tables):
                return version
        return versions[0]

    def target(self, version: str) -> Target:
        if version not in self._targets:
            self._targets[version] = self._build(specification(version), is_lenient=True)
        return self._targets[version]

    def _build(self, spec: Specification, is_lenient: bool) -> Target:
        profiles = [_for_version(profile, spec.version) for profile in self._tables]
        features = {feature for profile in profiles for feature in _features(profile, spec)}
        added = {flag: own for flag, own in self._extensions.items() if not features.issuperset(own)}
        names = dict.fromkeys(profile.name for profile in self._given)
        possible = offered(self._devices, partial(_features_of_device, spec)) if self._devices else spec.features
        unavailable = spec.features - possible
        return Target(
            spec,
            "+".join([*names, *(flag for flag, own in added.items() if not unavailable.issuperset(own))]),
            frozenset(features.union(*added.values())),
            self._chosen_level(profiles, spec),
            profiles,
            self._rule_files,
            given=[*self._given, self._added],
            unavailable=unavailable,
            severities=[self._severities(profile) for profile in self._given],
            budgets=self.options.budgets,
            is_lenient=is_lenient,
        )

    def _severities(self, profile: Profile) -> dict[str, Severity]:
        """Returns the severities that a profile sets, over those of the profiles that it extends."""
        tables = [*profile.tables.values(), *([] if self.options.profiles else [versions_file()["without_profile"]])]
        return {selector: severity for table in tables for selector, severity in table.table("severity").items()}

    def _chosen_level(self, profiles: Sequence[Table], spec: Specification) -> str:
        """Returns the level of the options, or else of the last profile. No device's own level is exceeded."""
        stated = [_level_of(profile, spec) for profile in profiles if "level" in profile]
        of_devices = [_level_of(table, spec) for table in _last_to_state("level", self._devices, spec.version)]
        asked = [spec.level(self._level)] if self._level else []
        if self._devices:
            return min([*asked, *of_devices] or [spec.level(_DEFAULT_LEVEL)], key=list(spec.levels).index)
        return [spec.level(_DEFAULT_LEVEL), *stated, *asked][-1]


def _last_to_state(key: str, profiles: Sequence[Profile], version: str | None = None) -> Iterator[Table]:
    """Yields for each profile the file that decides a key: its own, or else the last of those that it extends."""
    for profile in profiles:
        tables = [_under_version(table, version) for table in profile.tables.values()]
        yield from [table for table in tables if key in table][-1:]


def _features_of_device(spec: Specification, profile: Profile) -> set[str]:
    """Returns the features that a profile has, or lists as optional."""
    return _features(_under_version(profile.table, spec.version), spec, "optional_extensions")


def _version_of(profile: Table, key: str, text: str | None = None) -> str:
    with blaming(profile.where(key)):
        return canonical_version(text or str(profile[key]))


def _level_of(profile: Table, spec: Specification) -> str:
    with blaming(profile.where("level")):
        return spec.level(profile["level"])


def _under_version(profile: Table, version: str | None) -> Table:
    for name, difference in profile.table("versions").items():
        if _version_of(profile, "versions", name) == version:
            profile = profile.overlaid(difference)
    return profile


def _for_version(profile: Table, version: str) -> Table:
    profile = _under_version(profile, version)
    if "unavailable" in profile:
        raise _UnavailableProfileError(f"TOSA {version} {profile['unavailable']}")
    return profile


def _features(profile: Table, spec: Specification, *other_keys: str) -> set[str]:
    features: set[str] = set()
    for key in ("profiles", "extensions", *other_keys):
        kind = "profile" if key == "profiles" else "extension"
        for name in profile.items_of(key):
            with blaming(profile.where(key)):
                features.update(spec.extensions if name == _EVERY_EXTENSION else features_named(name, kind, spec))
    return features


def features_named(name: str, kind: str, likeliest: Specification | None = None) -> list[str]:
    """Returns the features, of any version, that the name of a profile or an extension stands for."""
    return [_feature(flag, name, kind, likeliest) for flag in extensions_named(extension_flag(name))]


def _flag_and_features(extension: str) -> tuple[str, list[str]]:
    """Returns an extension's spelling in a target's name, and its features. `mxfp` stands for several, and stays."""
    features = features_named(extension, "extension")
    return extension_flag(features[0] if len(features) == 1 else extension), features


def _feature(flag: str, written: str, kind: str, likeliest: Specification | None) -> str:
    known: dict[str, str] = {}
    for version in versions_by_preference(likeliest.version if likeliest else None):
        spec = specification(version)
        names = spec.profiles if kind == "profile" else [*spec.extensions, *relaxations()]
        known |= {extension_flag(feature): feature for feature in names}
        if flag in known:
            return known[flag]
    raise UsageError(f"unknown {kind} `{written}`{nearest(flag, known)}")


def _without_target_strings(options: TargetOptions) -> TargetOptions:
    """Replaces each ExecuTorch target string among the profiles with the options that it stands for."""
    profiles: list[str] = []
    extensions, level, spec = list(options.extensions), options.level, options.spec
    for name in options.profiles or (options.default_profile,):
        if parts := parse_target_string(name):
            profiles += parts.profiles
            extensions += parts.extensions
            level, spec = level or parts.level, spec or parts.version
        else:
            profiles.append(name)
    return TargetOptions(tuple(profiles), tuple(extensions), level, spec, options.rules)

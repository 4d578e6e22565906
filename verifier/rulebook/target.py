"""Everything that one graph is checked against."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ..graph.dtypes import width
from ..graph.model import Attributes
from ..words import nearest
from . import catalog
from .documents import Table, shipped
from .layers import merge
from .needs import Features
from .rules import Check, Rule, compile_checks
from .signature import OperatorRule
from .specification import Specification, specification, type_set, version_names

# A family that came after format 1 is not among them, since a user's stored rules may have taken its name.
_RESERVED_FAMILIES = (
    *("attribute", "constant", "file", "graph", "level", "operator", "quant", "target", "tensor", "type", "variable"),
)


def extension_flag(feature: str) -> str:
    """A feature as the command line spells it."""
    return feature.lower().replace("_", "-").removeprefix("ext-")


def flags_for(features: Features, spec: Specification) -> str:
    """The options that ask for these features."""
    profiles = [f"--profile {spec.profiles[name]['flag']}" for name in spec.profiles if name in features]
    extensions = [f"--extension {extension_flag(name)}" for name in sorted(features.difference(spec.profiles))]
    return " ".join(profiles + extensions)


class Limit(NamedTuple):
    value: int
    owner: str
    """What sets it: a level, or a profile that tightens it."""


class Target:
    def __init__(
        self,
        spec: Specification,
        name: str,
        features: Features,
        level: str,
        profiles: Sequence[Table] = (),
        rule_files: Sequence[Table] = (),
    ) -> None:
        self.spec = spec
        self.name = name
        # An extension may have been asked for and yet lack its profile.
        self.requested = features
        self.features = spec.effective(features)
        self.level = level
        self.limits = {limit: Limit(value, f"level {level}") for limit, value in spec.levels[level].items()}
        self.forbidden_operators: set[str] = set()
        self.forbidden_elements: set[str] = set()
        self._own_tensor_checks: list[Table] = []
        self._additions: dict[str, list[Table]] = {}
        self._operators: dict[str, OperatorRule | None] = {}
        self._signatures: dict[str, list[tuple[Table, OperatorRule]]] = {}
        for profile in profiles:
            self._restrict(profile)
        self._add_rules(rule_files)
        # What every expression can see of the target.
        self.names = {"features": tuple(self.features), **{name: limit.value for name, limit in self.limits.items()}}
        self.tensor_checks = catalog.tensor_checks(spec, "tensor") + self._compile_own_tensor_checks()
        self.tensor_limits = catalog.tensor_limits(spec)

    def __str__(self) -> str:
        return f"TOSA {self.spec.version}, {self.name}, level {self.level}"

    def _restrict(self, profile: Table) -> None:
        limits = profile.table("limits")
        for limit, value in limits.items():
            if limit in self.limits:
                self.limits[limit] = min(self.limits[limit], Limit(value, self.name), key=lambda each: each.value)
            elif not any(limit in specification(version).limit_names for version in version_names()):
                raise limits.error(limit, f"unknown limit `{limit}`{nearest(limit, self.limits)}")
        forbid = profile.table("forbid")
        self.forbidden_operators.update(self._operator_names(forbid, "operators"))
        if "operators_except" in forbid:
            kept = self._operator_names(forbid, "operators_except")
            self.forbidden_operators.update(set(self.spec.operator_names()).difference(kept))
        for name in forbid.items_of("types"):
            if not type_set(name) and width(name) is None:
                raise forbid.error("types", f"unknown type `{name}`{nearest(name, self.spec.elements)}")
            self.forbidden_elements.update(type_set(name) or [name])
        self._own_tensor_checks += profile.get("tensor_checks", ())

    def _compile_own_tensor_checks(self) -> tuple[Check, ...]:
        for check in self._own_tensor_checks:
            _refuse_general_id(check)
        return compile_checks(self._own_tensor_checks, catalog.tensor_names(self.spec), self.spec.features)

    def _operator_names(self, table: Table, key: str) -> list[str]:
        names = [name.upper() for name in table.items_of(key)]
        for name in sorted(set(names).difference(self.spec.operator_names() if names else ())):
            known = {known for version in version_names() for known in specification(version).operator_names()}
            if name not in known:
                raise table.error(key, f"unknown operator `{name}`{nearest(name, known)}")
        return names

    def _add_rules(self, rule_files: Sequence[Table]) -> None:
        """Compiles the users' at once, so that a mistake shows whether or not a graph has the operator."""
        shipped_folder, known = shipped("profiles", ""), self.spec.operator_names() if rule_files else ()
        for file in rule_files:
            if "op" not in file:
                raise file.error(None, "a rule file needs `op`, the operator that it is about")
            for check in file.get("checks", ()):
                _refuse_general_id(check)
            defines_operator = ("outputs" in file or "extends" in file) and "matches" not in file
            names = [name.upper() for name in file.items_of("op")] if defines_operator else None
            for name in names or self._operator_names(file, "op"):
                if "matches" in file:
                    rule = OperatorRule(name, merge([file], self.spec), self.spec)
                    self._signatures.setdefault(name, []).append((file["matches"], rule))
                elif defines_operator or name in known:
                    self._additions.setdefault(name, []).append(file)
        for name, files in self._additions.items():
            if not all(file.place.startswith(shipped_folder) for file in files):
                self.operator(name)

    def operator(self, spelled: str) -> OperatorRule | None:
        if spelled not in self._operators:
            name = self.spec.operator_name(spelled)
            additions = self._additions.get(name)
            rule = _compile(self.spec, name, additions) if additions else shipped_operator(self.spec, name)
            self._operators[spelled] = rule
        return self._operators[spelled]

    def signatures(self, name: str, attributes: Attributes) -> list[OperatorRule]:
        """The users' rules that apply to an operator with these attributes, such as one CUSTOM operator's."""
        declared = self._signatures.get(name, ())
        return [rule for wanted, rule in declared if all(attributes.get(key) == wanted[key] for key in wanted)]

    def operator_rules(self) -> list[OperatorRule]:
        names = sorted({*self.spec.operator_names(), *self._additions})
        signatures = [rule for declared in self._signatures.values() for _, rule in declared]
        return [*filter(None, map(self.operator, names)), *signatures]

    def rules(self) -> dict[str, Rule]:
        """Every rule that can be broken under this target, by id. Loads every file."""
        checks = [*self.tensor_checks, *catalog.tensor_checks(self.spec, "quant")]
        checks += [check for operator in self.operator_rules() for check in operator.checks]
        return dict(sorted({**catalog.general_rules(), **{check.rule.id: check.rule for check in checks}}.items()))


def _compile(spec: Specification, name: str, additions: Sequence[Table]) -> OperatorRule | None:
    layers = [*spec.layers("operators", name), *additions]
    return OperatorRule(name, merge(layers, spec), spec) if layers else None


@lru_cache(maxsize=1024)
def shipped_operator(spec: Specification, name: str) -> OperatorRule | None:
    return _compile(spec, name, ())


def _refuse_general_id(check: Table) -> None:
    family = check.get("id", "").rpartition("/")[0]
    if family in _RESERVED_FAMILIES:
        raise check.error("id", f"the family `{family}/` is taken by the built-in rules; use your own")

"""The target that a graph is checked against: a version, features, limits, and the rules of its operators."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache, partial
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple, get_args

from ..graph.dtypes import width
from ..graph.model import Attributes, Operator
from ..results import Severity
from ..words import nearest
from . import catalog
from .definitions import compile_value, kind_of
from .graph_checks import GRAPH_NAMES, budget_limits
from .language.expressions import Expression
from .language.names import Names
from .layers import merge
from .needs import Features, is_met
from .profile_files import Profile, deferred_rule, offered
from .rules import Check, Rule, compile_checks
from .signature import CUSTOM_NAME, OperatorRule
from .specification import (
    Specification,
    every_operator_name,
    foreign_layers,
    foreign_names,
    specification,
    specifications,
    type_set,
    version_names,
)
from .tables import Table
from .vocabulary import vocabulary

if TYPE_CHECKING:
    from .fix_rules import FixRule

# These hold other operators' arguments, so a device has them whether or not `operators_except` lists them.
_CONSTANT_OPERATORS = ("CONST", "CONST_SHAPE")


def extension_flag(feature: str) -> str:
    """Returns a feature as the command line spells it."""
    return feature.lower().replace("_", "-").removeprefix("ext-")


def options_for(features: Features, spec: Specification) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Returns the values of --profile and of --extension that ask for these features."""
    profiles = tuple(spec.profiles[name]["flag"] for name in spec.profiles if name in features)
    return profiles, tuple(map(extension_flag, sorted(features.difference(spec.profiles))))


class Limit(NamedTuple):
    value: int
    owner: str
    """The level or the profile that sets the limit."""


class Target:
    def __init__(
        self,
        spec: Specification,
        name: str,
        features: Features,
        level: str,
        profiles: Sequence[Table] = (),
        rule_files: Sequence[Table] = (),
        *,
        given: Sequence[Profile] = (),
        unavailable: Features = frozenset(),
        severities: Sequence[Mapping[str, Severity]] = (),
        budgets: Sequence[str] = (),
        is_lenient: bool = False,
    ) -> None:
        """Builds a target. `is_lenient` is for a version that the users' rules were not written for.

        A lenient target compiles those rules on demand, and leaves a check undecided if it uses a name that is missing.
        """
        self._is_lenient = is_lenient
        self._profiles = profiles
        self.constants = [profile.table("constants") for profile in profiles]
        self.spec = spec
        self.name = name
        self._given = given
        self.devices = tuple(dict.fromkeys(device for profile in given for device in profile.devices))
        # For each profile that was named, the severities that it sets, by a rule's id or family.
        self.severities = severities
        # The features that a device lacks, and that no option can therefore add.
        self.unavailable = unavailable
        # Unlike `features`, this keeps an extension whose profile is missing.
        self.requested = features - unavailable
        self.features = spec.effective(self.requested)
        self.level = level
        self.limits = {limit: Limit(value, f"level {level}") for limit, value in spec.levels[level].items()}
        self.forbidden_operators: set[str] = set()
        self.forbidden_elements: set[str] = set()
        self._additions: dict[str, list[Table]] = {}
        self._deferred: dict[int, Table] = {}
        self._operators: dict[str, OperatorRule | None] = {}
        self._signature_files: dict[str, list[Table]] = {}
        self._signatures: dict[str, list[OperatorRule]] = {}
        self._fixes: dict[tuple[OperatorRule, frozenset[str | None] | None], list[FixRule]] = {}
        for profile in profiles:
            self._restrict(profile)
        self._add_rules(rule_files)
        self._vocabulary = vocabulary(spec, self._additions)
        # The names by which every expression can read the target.
        self.names = {"features": tuple(self.features), **{name: limit.value for name, limit in self.limits.items()}}
        own_tensor_checks = self._own_checks("tensor_checks", catalog.tensor_names(spec))
        self.tensor_checks = catalog.tensor_checks(spec, "tensor") + own_tensor_checks
        self.tensor_limits = catalog.tensor_limits(spec)
        self.budgets: Mapping[str, int] = {}
        # The checks on a whole graph that apply: those that need no budget, and those whose budget is set.
        self.graph_checks: list[Check] = []
        if budgets or any("budgets" in profile or "graph_checks" in profile for profile in profiles):
            checks = self._all_graph_checks()
            self.budgets = budget_limits(profiles, budgets, [check.rule.definition for check in checks])
            self.graph_checks = [each for each in checks if each.rule.definition.get("budget") in (None, *self.budgets)]

    def __str__(self) -> str:
        return f"TOSA {self.spec.version}, {self.name}, level {self.level}"

    def applies(self, rule: Rule) -> bool:
        """Says whether a rule is checked under this target."""
        return not rule.is_opt_in or any(rule.id in each for each in self.severities)

    def severity_of(self, rule: Rule) -> Severity:
        """Returns the strictest severity that the profiles give a rule. A profile that sets none keeps the rule's."""
        family = rule.id.partition("/")[0]
        chosen = (each.get(rule.id) or each.get(family) or rule.severity for each in self.severities)
        return min(chosen, key=get_args(Severity).index, default=rule.severity)

    def _restrict(self, profile: Table) -> None:
        limits = profile.table("limits")
        for limit, value in limits.items():
            if limit in self.limits:
                self.limits[limit] = min(self.limits[limit], Limit(value, self.name), key=lambda each: each.value)
            elif not any(limit in spec.limit_names for spec in specifications()):
                raise limits.error(limit, f"unknown limit `{limit}`{nearest(limit, self.limits)}")
        forbid = profile.table("forbid")
        self.forbidden_operators.update(self._operator_names(forbid, "operators"))
        if "operators_except" in forbid:
            kept = [*self._operator_names(forbid, "operators_except"), *_CONSTANT_OPERATORS]
            self.forbidden_operators.update(self._spec_operators.difference(kept))
        for name in forbid.items_of("types"):
            if not type_set(name) and width(name) is None:
                raise forbid.error("types", f"unknown type `{name}`{nearest(name, self.spec.elements)}")
            self.forbidden_elements.update(type_set(name) or [name])

    def _own_checks(self, key: str, bound: Iterable[str]) -> tuple[Check, ...]:
        """Compiles the checks that the profiles list under a key."""
        checks = [check for profile in self._profiles for check in profile.get(key, ())]
        _refuse_general_ids(checks)
        return compile_checks(checks, self._names(bound), self.spec.features)

    def _all_graph_checks(self) -> tuple[Check, ...]:
        return catalog.budget_checks() + self._own_checks("graph_checks", (*GRAPH_NAMES, *self.names))

    @cached_property
    def not_stored(self) -> list[Expression]:
        """The conditions on a `tensor` under which it takes no memory."""
        names = self._names(catalog.tensor_names(self.spec))
        return [
            Expression(condition, names, profile.where("not_stored"))
            for profile in self._profiles
            for condition in profile.items_of("not_stored")
        ]

    def _names(self, bound: Iterable[str] = ()) -> Names:
        """Returns the names in scope for a user's expressions: `bound`, and the profiles' constants."""
        names = Names(bound, is_lenient=self._is_lenient)
        names.vocabulary = self._vocabulary
        for constants in self.constants:
            for name in constants:
                value = compile_value(constants, name, names)
                names.define(name, constants.origin.namespace, value, partial(kind_of, value))
        return names

    @cached_property
    def _spec_operators(self) -> set[str]:
        return set(self.spec.operator_names())

    def _operator_names(self, table: Table, key: str) -> list[str]:
        names = list(map(_canonical_name, table.items_of(key)))
        for name in names:
            if "." not in name and name not in self._spec_operators and name not in (known := every_operator_name()):
                raise table.error(key, f"unknown operator `{name}`{nearest(name, known)}")
        return names

    def _add_rules(self, rule_files: Sequence[Table]) -> None:
        for file in rule_files:
            if "op" not in file:
                raise file.error(None, "a rule file needs `op`, the operator that it is about")
            defines_operator = ("outputs" in file or "extends" in file) and "matches" not in file
            names = list(map(_canonical_name, file.items_of("op"))) if defines_operator else None
            for name in names or self._operator_names(file, "op"):
                if "matches" in file:
                    self._signature_files.setdefault(name, []).append(file)
                elif defines_operator or name in self._spec_operators or "." in name:
                    self._additions.setdefault(name, []).append(file)

    def _read_if_deferred(self, rule: Table) -> Table:
        """Returns an entry of a profile's `rules`. If the entry names a `file`, that is read now, and once."""
        if "file" not in rule:
            return rule
        if id(rule) not in self._deferred:
            self._deferred[id(rule)] = deferred_rule(rule)
        return self._deferred[id(rule)]

    def compile_users_rules(self) -> None:
        """Compiles the users' rules and fixes, so that a mistake shows even if no graph has the operator."""
        rules = self._all_signatures()
        for name, files in self._additions.items():
            if not all(file.origin.is_shipped for file in files):
                rules += filter(None, [self.description(name)])
        for rule in rules:
            for fix in self.fixes(rule):
                if not fix.definition.origin.is_shipped:
                    self._refuse_unknown_rules(fix, rule)
        if any("not_stored" in profile and not profile.origin.is_shipped for profile in self._profiles):
            _ = self.not_stored

    def _refuse_unknown_rules(self, fix: "FixRule", rule: OperatorRule) -> None:
        """Refuses a fix that is `for` no rule. All the rules are loaded only for an id that is not found nearby."""
        checks = (check for each in chain([rule], self.in_every_version(rule.name)) for check in each.checks)
        unknown = {*fix.rules} - catalog.general_rules().keys()
        for rule_id in sorted(unknown and unknown.difference(check.rule.id for check in checks)):
            if rule_id not in self.rules():
                raise fix.definition.error("for", f"no rule is called `{rule_id}`{nearest(rule_id, self.rules())}")

    def reading(self, operator: Operator) -> "Target":
        """Returns the target whose rules describe an operator. It is another only in a graph that mixes versions."""
        return self

    def operator(self, spelled: str) -> OperatorRule | None:
        """Returns the rule of an operator of this version, or of a foreign operator that a relaxation admits."""
        rule = self._operators.get(spelled) or self._rule(spelled)
        if rule and "." in spelled and not ("needs" in rule.definition and is_met(rule.need, self.features)):
            return None
        return rule

    def description(self, spelled: str) -> OperatorRule | None:
        """Returns the rule that describes an operator, even if the operator is foreign or of a later version."""
        if own := self._operators.get(spelled) or self._rule(spelled):
            return own
        return next(later_rules(self.spec, spelled), None)

    def _rule(self, spelled: str) -> OperatorRule | None:
        if spelled not in self._operators:
            name = self.spec.operator_name(spelled)
            if additions := [self._read_if_deferred(rule) for rule in self._additions.get(name, ())]:
                self._operators[spelled] = self._compile(name, [*_shipped_layers(self.spec, name), *additions])
            else:
                self._operators[spelled] = shipped_operator(self.spec, name)
        return self._operators[spelled]

    def _compile(self, name: str, layers: list[Table]) -> OperatorRule:
        _refuse_general_ids(check for layer in layers if layer.origin.namespace for check in layer.get("checks", ()))
        return OperatorRule(name, merge(layers, self.spec, self._is_lenient), self.spec, self._names())

    def signatures(self, name: str, attributes: Attributes) -> list[OperatorRule]:
        """Returns the users' rules for an operator with these attributes, such as one CUSTOM operator's."""
        declared = self._signatures_of(name) if name in self._signature_files else ()
        return [rule for rule in declared if rule.definition["matches"].items() <= attributes.items()]

    def has_custom(self, name: str, attributes: Attributes, identity: Mapping[str, str]) -> bool:
        """Says whether the profiles list a CUSTOM operator or declare its signature. Each device must do so."""
        declared = {rule.definition.origin for rule in self.signatures(name, attributes)}

        def own(profile: Profile) -> list[str]:
            entries = profile.table.items_of("custom_operators")
            listed = ({CUSTOM_NAME: each} if isinstance(each, str) else each for each in entries)
            is_listed = any(each.items() <= identity.items() for each in listed)
            return [name] if is_listed or (declared and any(file.origin in declared for file in profile.rules)) else []

        return name in offered(self._given, own)

    def _signatures_of(self, name: str) -> list[OperatorRule]:
        """Compiles one operator's signatures. Those of another need not fit this version."""
        if name not in self._signatures:
            self._signatures[name] = [self._compile(name, [file]) for file in self._signature_files[name]]
        return self._signatures[name]

    def _all_signatures(self) -> list[OperatorRule]:
        return [rule for name in self._signature_files for rule in self._signatures_of(name)]

    def fixes(self, rule: OperatorRule, broken: frozenset[str | None] | None = None) -> "list[FixRule]":
        """Returns an operator's fixes in the order in which they are tried: all, or those for the `broken` rules.

        Among those rules, None stands for a fix that needs no finding.
        """
        if (rule, broken) not in self._fixes:
            from .fix_rules import compile_fix

            self._fixes[rule, broken] = [
                compile_fix(fix, ids, rule, self.in_every_version)
                for ids, fix in rule.declared_fixes()
                if broken is None or not broken.isdisjoint(ids or [None])
            ]
        return self._fixes[rule, broken]

    def in_every_version(self, name: str) -> Iterator[OperatorRule]:
        """Yields an operator's rule under this target, then under each other version that has it."""
        others = (
            shipped_operator(specification(other), name) for other in version_names() if other != self.spec.version
        )
        return filter(None, chain([self._rule(name)], others))

    def operator_rules(self) -> list[OperatorRule]:
        names = sorted({*self.spec.operator_names(), *self._additions})
        return [*filter(None, map(self.operator, names)), *self._all_signatures()]

    def described_operators(self) -> list[OperatorRule]:
        """Returns the rules of this version's operators, and those of other dialects' operators that have one."""
        foreign = sorted({*foreign_names(), *(name for name in self._additions if "." in name)})
        return list(dict.fromkeys([*self.operator_rules(), *filter(None, map(self.description, foreign))]))

    def rules(self) -> dict[str, Rule]:
        """Returns every rule that can be broken under this target, by id. Loads every file."""
        checks = [*self._all_graph_checks(), *self.tensor_checks, *catalog.tensor_checks(self.spec, "quant")]
        checks += [check for operator in self.operator_rules() for check in operator.checks]
        return dict(sorted({**catalog.general_rules(), **{check.rule.id: check.rule for check in checks}}.items()))


def _canonical_name(written: str) -> str:
    """Returns an operator's name in capitals. A foreign operator's name has a dot, and keeps its case."""
    return written if "." in written else written.upper()


def _shipped_layers(spec: Specification, name: str) -> list[Table]:
    return foreign_layers(name) if "." in name else spec.layers("operators", name)


@lru_cache(maxsize=1024)
def shipped_operator(spec: Specification, name: str) -> OperatorRule | None:
    layers = _shipped_layers(spec, name)
    return OperatorRule(name, merge(layers, spec), spec) if layers else None


def later_rules(spec: Specification, name: str) -> Iterator[OperatorRule]:
    """Yields an operator's rule in each later version that has it."""
    return filter(None, (shipped_operator(newer, name) for newer in spec.newer()))


def _refuse_general_ids(checks: Iterable[Table]) -> None:
    for check in checks:
        if catalog.is_general(check.get("id", "")):
            raise check.error("id", f"the id `{check['id']}` is taken by the built-in rules; use your own")

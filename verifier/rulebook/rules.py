"""Compiles rules and checks. A rule has an id and its messages; a check adds the condition that decides it."""

from collections.abc import Collection
from typing import NamedTuple

from ..results import Severity
from ..words import nearest
from .definitions import with_local_definitions
from .language import logic
from .language.expressions import Expression, Loop, Scope, Template
from .language.names import ANY_NAME, Names, Origin
from .needs import IMPOSSIBLE, Need, parse_need
from .tables import Table

_REQUIRE_CLAUSE = "REQUIRE"


class Rule(NamedTuple):
    id: str
    severity: Severity
    is_invalid: bool
    """Whether a graph that breaks the rule is invalid, rather than only unsupported on the target."""
    summary: str
    clause: str
    message: Template
    help: Template
    operator: str | None
    definition: Table
    """The rule's YAML, for the keys that few runs need, such as its examples."""

    @property
    def is_opt_in(self) -> bool:
        """Whether the rule holds only where a profile gives it a severity."""
        return bool(self.definition.get("opt_in"))

    def is_built_in(self, prefixes: str | tuple[str, ...] = "") -> bool:
        """Says whether the rule is shipped and its id starts with one of the prefixes. A user's may share a family."""
        return self.id.startswith(prefixes) and self.definition.where("id").is_shipped

    @property
    def breach(self) -> str:
        return "invalid" if self.is_invalid else "unsupported"

    def describe(self, scope: Scope) -> tuple[str, str | None]:
        return self.message(scope), self.help(scope) or None


def compile_rule(definition: Table, names: Names = ANY_NAME, operator: str | None = None) -> Rule:
    """Compiles a rule's message and help. Without `names`, a placeholder may be any name that the engine supplies."""
    name, message = definition["id"], definition["message"]
    if "/" not in name and operator is None:
        raise definition.error("id", f"`{name}` needs a family, as in `my-device/{name}`")
    clause = definition.get("clause", "")
    if clause == _REQUIRE_CLAUSE:
        message += ", so the result is unpredictable"
    return Rule(
        id=name if "/" in name or operator is None else f"{operator.lower()}/{name}",
        severity=definition.get("severity", "error"),
        is_invalid=definition.get("breach") == "invalid",
        summary=" ".join(definition.get("summary", message).split()),
        clause=f"{operator}: {clause}" if operator and clause else clause,
        message=Template(message, names, definition.where("message")),
        help=Template(definition.get("help", ""), names, definition.where("help")),
        operator=operator,
        definition=definition,
    )


class Verdict(NamedTuple):
    holds: logic.Truth
    message: str = ""
    help: str | None = None


_HOLDS, _UNDECIDED = Verdict(True), Verdict(None)
_ONCE = (None,)


class Check(NamedTuple):
    rule: Rule
    when: Expression | None
    each: Loop | None
    require: Expression
    unless: Need
    """A target with these features does without the check."""
    after: tuple[str, ...]
    """The checks that must hold for this one to make sense."""

    def decide(self, scope: Scope) -> Verdict:
        """Decides the check for one operator or tensor. Raises SilencedError where a name that it needs is unbound."""
        scope.steps = 0
        applies = self.when(scope) if self.when else True
        if applies is not None and not applies:
            return _HOLDS
        items = self.each.items(scope) if self.each else _ONCE
        if items is None:
            return _UNDECIDED
        verdict = _HOLDS
        for _ in self.each.over(items, scope) if self.each else items:
            if (holds := self.require(scope)) is None:
                verdict = _UNDECIDED
            elif not holds:
                return _UNDECIDED if applies is None else Verdict(False, *self.rule.describe(scope))
        return verdict


def compile_checks(
    definitions: list[Table], names: Names, features: Collection[str], operator: str | None = None
) -> tuple[Check, ...]:
    checks: list[Check] = []
    ids: dict[str, str] = {}
    origins: dict[str, Origin] = {}
    for definition in definitions:
        # A null stands for a key that is left out.
        definition = Table().overlaid(definition) if None in definition.values() else definition
        for earlier in definition.items_of("after"):
            if earlier not in ids and not names.is_lenient:
                raise definition.error("after", f"no check called `{earlier}` comes before this one")
        after = tuple(ids.get(earlier, earlier) for earlier in definition.items_of("after"))
        checks.append(_compile_check(definition, names, features, operator, after))
        rule_id = ids[definition["id"]] = checks[-1].rule.id
        # The same id from the same line is no clash, since two profiles may list one file.
        if origins.setdefault(rule_id, definition.where("id"))[:2] != definition.where("id")[:2]:
            raise definition.error("id", f"the id `{definition['id']}` is already used at {origins[rule_id]}")
    return tuple(checks)


def _compile_check(
    definition: Table, names: Names, features: Collection[str], operator: str | None, after: tuple[str, ...]
) -> Check:
    if "require" not in definition:
        raise definition.error(None, "a check needs `require`")
    each = Loop(definition["each"], names, definition.where("each")) if "each" in definition else None
    looping = names.with_variables(each.names, each.variable_kind) if each else names
    inner = with_local_definitions(definition.table("let"), looping)
    unless = definition.get("unless")
    known_features = None if names.is_lenient else features
    return Check(
        compile_rule(definition, inner, operator),
        when=Expression(definition["when"], names, definition.where("when")) if "when" in definition else None,
        each=each,
        require=Expression(definition["require"], inner, definition.where("require")),
        unless=parse_need(unless, known_features, definition.where("unless")) if unless else IMPOSSIBLE,
        after=after,
    )


Limits = tuple[tuple[str, Expression], ...]
"""Quantities, each with the name of the level's limit that bounds it."""


def compile_limits(table: Table, names: Names, limit_names: Collection[str]) -> Limits:
    for limit in table:
        if limit not in limit_names:
            raise table.error(limit, f"unknown limit `{limit}`{nearest(limit, limit_names)}")
    return tuple(
        (limit, Expression(text, names, table.where(limit))) for limit in table for text in table.items_of(limit)
    )

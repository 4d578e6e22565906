"""Describes a merged operator as plain data, for `--explain`, the manual and the record of a frozen version."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from ..rulebook import needs
from ..rulebook.documents import repository_path
from ..rulebook.language.names import Origin
from ..rulebook.rules import Check, Rule
from ..rulebook.signature import Argument, Attribute, OperatorRule
from ..rulebook.tables import Table
from ..rulebook.target import Target
from .equations import shape_equations

_NAME = re.compile(r"(?<![.'\w])\w+")
_BUILT_IN_NAMES = {
    "op": "the operator's name",
    "inputs": "all its inputs",
    "outputs": "all its outputs",
    "features": "the target's profiles and extensions",
}


class ArgumentView(NamedTuple):
    name: str
    type: str
    """A tensor's element type and shape, or an attribute's kind."""
    notes: list[str]


class RowView(NamedTuple):
    types: dict[str, list[str]]
    needs: str
    is_in_target: bool
    """Whether the target has what the row needs, apart from what its types need by themselves."""

    def choices_in_words(self) -> str:
        return "; ".join(f"{variable} = {', '.join(elements)}" for variable, elements in self.types.items()) or "any"


class CheckView(NamedTuple):
    id: str
    severity: str
    summary: str
    clause: str
    source: str
    conditions: dict[str, str]
    """Those of `after`, `unless`, `when`, `each` and `require` that it has."""
    let: dict[str, str]


class EquationView(NamedTuple):
    equation: str
    each: str | None
    check: str


class FixView(NamedTuple):
    rules: list[str]
    safety: str
    summary: str
    when: str | None
    source: str


class NameView(NamedTuple):
    name: str
    definition: str
    source: str | None = None
    """Set where an expression defines it."""


class OperatorView(NamedTuple):
    op: str
    summary: str
    spec: str
    files: list[str]
    matches: dict[str, Any]
    """For a user's signature, the attribute values that select it."""
    inputs: list[ArgumentView]
    attributes: list[ArgumentView]
    graphs: list[str]
    outputs: list[ArgumentView]
    needs: str
    is_forbidden: bool
    types: list[RowView]
    limits: dict[str, list[str]]
    checks: list[CheckView]
    equations: list[EquationView]
    fixes: list[FixView]
    names: list[NameView]


def operator_view(rule: OperatorRule, target: Target) -> OperatorView:
    definition = rule.definition
    limits: dict[str, list[str]] = {}
    for limit, quantity in rule.limits:
        limits.setdefault(limit, []).append(quantity.text)
    # The specification lists last what a file may leave out, whichever layer brings it here.
    attributes = sorted(rule.attributes, key=lambda each: each.is_optional or each.default is not None)
    return OperatorView(
        op=rule.name,
        summary=_text(definition.get("summary", "")),
        spec=rule.specification.version,
        files=list(dict.fromkeys(map(_file, definition["layers"]))),
        matches=dict(definition.table("matches")),
        inputs=list(map(_argument, rule.inputs)),
        attributes=list(map(_attribute, attributes)),
        graphs=list(rule.graphs),
        outputs=list(map(_argument, rule.outputs)),
        needs=needs.spell(rule.need),
        is_forbidden=rule.name in target.forbidden_operators,
        types=list(_rows(rule, target)),
        limits=limits,
        checks=list(map(_check, rule.checks)),
        equations=[
            EquationView(f"{left.text} == {right.text}", check.rule.definition.get("each"), check.rule.id)
            for check, left, right in shape_equations(rule)
        ],
        fixes=[_fix(ids, fix) for ids, fix in rule.declared_fixes()],
        names=[*_bound_names(rule), *_defined_names(definition.table("let")), *_target_names(target)],
    )


def used_definitions(definitions: dict[str, str], expressions: Iterable[str]) -> dict[str, str]:
    """Returns the definitions that the expressions rest on. A definition uses only those before it."""
    used = {name for text in expressions for name in _NAME.findall(text)}
    for name in reversed(definitions):
        if name in used:
            used.update(_NAME.findall(definitions[name]))
    return {name: text for name, text in definitions.items() if name in used}


def _file(origin: Origin) -> str:
    return repository_path(origin.path) if origin.is_shipped else origin.path


def file_and_line(origin: Origin) -> str:
    """Returns `file:line`, where a shipped file has its path in the repository."""
    return f"{_file(origin)}:{origin.line}"


def _text(written: object) -> str:
    """Returns an expression, a list of them or a mapping on one line, as YAML would write it."""
    if isinstance(written, dict):
        return "{" + ", ".join(f"{key}: {_text(value)}" for key, value in written.items()) + "}"
    if isinstance(written, list | tuple):
        return f"[{', '.join(map(_text, written))}]"
    return str(written).lower() if isinstance(written, bool) else " ".join(str(written).split())


def _argument(argument: Argument) -> ArgumentView:
    shape = _text(argument.shape) if isinstance(argument.shape, tuple) else ""
    lifted_by = needs.spell(argument.literal_unless or ())
    notes = {
        "list": argument.is_list,
        "optional": argument.is_optional,
        f"shape {argument.shape}": isinstance(argument.shape, str),
        f"rank at least {argument.min_rank}": argument.min_rank,
        f"values {_text(argument.value_names)}": argument.value_names,
        f"constant unless {lifted_by}" if lifted_by else "constant": argument.literal_unless is not None,
    }
    return ArgumentView(argument.name, f"{argument.element or 'tensor'}{shape}", [n for n in notes if notes[n]])


def _attribute(attribute: Attribute) -> ArgumentView:
    enumerators = [
        f"{name} (needs {needs.spell(need)})" if needs.spell(need) else name
        for name, need in (attribute.enumerators or {}).items()
    ]
    notes = {
        "optional": attribute.is_optional,
        f"of {attribute.element}": attribute.element,
        f"values {_text(attribute.value_names)}": attribute.value_names,
        " or ".join(enumerators): enumerators,
        f"default {_text(attribute.default) or 'empty'}": attribute.default is not None,
        f"spelled {' or '.join(attribute.spellings)}": attribute.spellings != (attribute.name,),
    }
    return ArgumentView(attribute.name, attribute.kind, [note for note in notes if notes[note]])


def _rows(rule: OperatorRule, target: Target) -> Iterator[RowView]:
    for row in rule.rows:
        need = needs.both(row.need, rule.need)
        yield RowView(
            {name: list(row.choices[name]) for name in rule.variables if name in row.choices},
            needs.spell(need).replace(needs.DEDUCED, "what its types need") or "nothing",
            needs.is_met(need, target.features | {needs.DEDUCED}),
        )


def _check(check: Check) -> CheckView:
    rule, written = check.rule, check.rule.definition
    conditions = {"after": ", ".join(check.after)} if check.after else {}
    conditions |= {key: _text(written[key]) for key in ("unless", "when", "each", "require") if key in written}
    clause, source = written.get("clause", ""), file_and_line(written.where("require"))
    return CheckView(rule.id, rule.severity, rule.summary, clause, source, conditions, own_definitions(rule))


def own_definitions(rule: Rule) -> dict[str, str]:
    """Returns the part of a check's `let` that its condition uses. The rest serves only its words."""
    let = {name: _text(value) for name, value in rule.definition.table("let").items()}
    return used_definitions(let, [_text(rule.definition.get("require", ""))])


def _fix(rule_ids: tuple[str, ...], fix: Table) -> FixView:
    when = _text(fix["when"]) if "when" in fix else None
    source = file_and_line(fix.where("build"))
    return FixView(list(rule_ids), fix.get("safety", "unsafe"), _text(fix.get("summary", "")), when, source)


def _bound_names(rule: OperatorRule) -> Iterator[NameView]:
    """Yields the names that the signature gives, each with every place that it comes from."""
    places: dict[str, list[str]] = {}
    for kind, arguments in (("an input", rule.inputs), ("an attribute", rule.attributes), ("an output", rule.outputs)):
        places |= {argument.name: [kind] for argument in arguments}
    places |= {name: ["a graph"] for name in rule.graphs}
    for argument in rule.arguments:
        for name, place in _parts(argument):
            places.setdefault(name, []).append(place)
    for variable in rule.variables:
        owners = [argument.name for argument in rule.arguments if argument.element == variable]
        places[variable] = [f"the element type of {', '.join(owners)}"]
    return (NameView(name, ", ".join(found)) for name, found in places.items())


def _parts(argument: Argument | Attribute) -> Iterator[tuple[str, str]]:
    """Yields the names that an argument gives to its items and sizes, each with an expression for it."""
    items = argument.name if isinstance(argument, Attribute) else f"{argument.name}.values"
    yield from ((name, f"{items}[{index}]") for index, name in enumerate(argument.value_names))
    if isinstance(argument, Attribute) or argument.shape is None:
        return
    if isinstance(argument.shape, str):
        yield argument.shape, f"{argument.name}.shape"
        return
    for index, size in enumerate(argument.shape):
        if isinstance(size, str):
            yield size, f"{argument.name}.shape[{index}]"


def _defined_names(let: Table) -> Iterator[NameView]:
    return (NameView(key.partition("@")[0], _text(value), file_and_line(let.where(key))) for key, value in let.items())


def _target_names(target: Target) -> Iterator[NameView]:
    for constants in target.constants:
        yield from _defined_names(constants)
    yield from (NameView(name, str(limit.value)) for name, limit in target.limits.items())
    yield from (NameView(*item) for item in _BUILT_IN_NAMES.items())

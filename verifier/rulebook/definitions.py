"""Compiles the names that `let` defines."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from operator import itemgetter
from typing import Any

from .documents import Table
from .language.expressions import Expression, Scope
from .language.names import Evaluate, Names, Origin, record_type


def compile_value(table: Table, key: str, names: Names) -> Evaluate:
    """Compiles an expression, a YAML list of them, or a mapping of rows, which gives a list of records."""
    return _compile(table[key], names, table.where(key))


def _compile(source: object, names: Names, origin: Origin) -> Evaluate:
    if isinstance(source, Table):
        return _records(source, names)
    if isinstance(source, list):
        items = [_compile(item, names, origin) for item in source]
        return lambda scope: tuple([item(scope) for item in items])
    return Expression(source, names, origin)


def _records(rows: Table, names: Names) -> Evaluate:
    """Each row's key is its `name`, and the fields follow in the first row's order."""
    fields = tuple(next(iter(rows.values()), ()))
    for name, row in rows.items():
        if set(row) != set(fields):
            raise rows.error(name, f"each row needs the fields of the first: {', '.join(fields)}")
    compiled = [(name, [compile_value(row, field, names) for field in fields]) for name, row in rows.items()]
    record = record_type(("name", *fields))
    names.fields.update(fields)
    return lambda scope: tuple([record((name, *[value(scope) for value in values])) for name, values in compiled])


def _with_fields(rows: Evaluate, fields: Sequence[str]) -> Evaluate:
    record = record_type(tuple(fields))

    def evaluate(scope: Scope) -> Any:
        items = rows(scope)
        return tuple([record(item) if type(item) is tuple else item for item in items]) if items else items

    return evaluate


def compile_definitions(let: Table, parameters: Table, names: Names, taken: Collection[str]) -> dict[str, Evaluate]:
    """Compiles an operator's `let`, by its keys in a scope, and adds its names to `names`.

    Where a template's parameter declares `fields`, plain lists that are given for it become records.
    """
    definitions = {}
    for key in let:
        name, namespace = key.partition("@")[0], let.where(key).namespace
        if name in taken:
            raise let.error(key, f"the name `{name}` is already taken")
        definitions[key] = compile_value(let, key, names)
        if fields := parameters.table(name).get("fields"):
            definitions[key] = _with_fields(definitions[key], fields)
            names.fields.update(fields)
        names.define(name, namespace, itemgetter(key))
    return definitions


def with_local_definitions(let: Table, names: Names) -> Names:
    """Adds the `let` of one check or fix. Its names are evaluated at each use, since they may rest on a loop's."""
    for name in let:
        names = names.with_locals({name: compile_value(let, name, names)})
    return names

"""Compiles the names that `let` defines."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from functools import partial
from operator import itemgetter
from typing import Any

from .language.expressions import Expression, Scope
from .language.kinds import Kind, common
from .language.names import Evaluate, Names, Origin, record_type, scope_key
from .tables import Table


class _Sequence:
    """A list or a record, whose items are evaluated one by one."""

    def __init__(self, kind: type[tuple[Any, ...]], items: Sequence[Evaluate]) -> None:
        self.kind, self.items = kind, items

    def __call__(self, scope: Scope) -> Any:
        return self.kind([item(scope) for item in self.items])


class _AsRecords:
    """Turns the plain lists that are given for a template's parameter into records with its `fields`."""

    def __init__(self, record: type[tuple[Any, ...]], rows: Evaluate) -> None:
        self.record, self.rows = record, rows

    def __call__(self, scope: Scope) -> Any:
        rows = self.rows(scope)
        if not isinstance(rows, tuple):
            return rows
        return tuple([self.record(row) if type(row) is tuple else row for row in rows])


def expressions_in(value: Evaluate) -> Iterator[Expression]:
    """Yields the expressions that a compiled value was written with."""
    if isinstance(value, Expression):
        yield value
    elif isinstance(value, _AsRecords):
        yield from expressions_in(value.rows)
    elif isinstance(value, _Sequence):
        for item in value.items:
            yield from expressions_in(item)


def kind_of(value: Evaluate) -> Kind:
    """Infers the kind of a compiled value. Nothing is known of rows."""
    if isinstance(value, _Sequence) and value.kind is tuple:
        return common(map(kind_of, value.items)).listed()
    return value.kind() if isinstance(value, Expression) else Kind()


def compile_value(table: Table, key: str, names: Names) -> Evaluate:
    """Compiles an expression, a YAML list of them, or a mapping of rows, which gives a list of records."""
    return _compile(table[key], names, table.where(key))


def _compile(source: object, names: Names, origin: Origin) -> Evaluate:
    if isinstance(source, Table):
        return _records(source, names)
    if isinstance(source, list):
        return _Sequence(tuple, [_compile(item, names, origin) for item in source])
    return Expression(source, names, origin)


def _records(rows: Table, names: Names, declared: Sequence[str] = ()) -> Evaluate:
    """Compiles a mapping of rows to records.

    Each row's key is its `name`. The other fields follow in the declared order, or else in the first row's.
    """
    fields = tuple(declared[1:] or next(iter(rows.values()), ()))
    record, records = record_type(("name", *fields)), []
    for name, row in rows.items():
        if set(row) != set(fields):
            raise rows.error(name, f"each row needs the fields {', '.join(fields)}")
        records.append(_Sequence(record, [literal(name), *(compile_value(row, field, names) for field in fields)]))
    names.fields.update(fields)
    return _Sequence(tuple, records)


def literal(value: str) -> Evaluate:
    return lambda scope: value


def _declared_fields(key: str, let: Table, parameters: Table) -> Sequence[str]:
    """Returns the `fields` of the parameter that a `let` defines. A namesake in another namespace has none."""
    name = key.partition("@")[0]
    is_parameter = key not in let or parameters.where(name).namespace == let.where(key).namespace
    return parameters.table(name).get("fields", ()) if is_parameter else ()


def compile_definitions(let: Table, parameters: Table, names: Names, taken: Collection[str]) -> dict[str, Evaluate]:
    """Compiles an operator's `let`, by its keys in a scope, and adds its names to `names`.

    Where a template's parameter declares `fields`, plain lists that are given for it become records.
    """
    definitions = {}
    for key in let:
        name, namespace = key.partition("@")[0], let.where(key).namespace
        if name in taken:
            raise let.error(key, f"the name `{name}` is already taken")
        fields = _declared_fields(key, let, parameters)
        if isinstance(let[key], Table):
            definitions[key] = _records(let[key], names, fields)
        elif fields:
            definitions[key] = _AsRecords(record_type(tuple(fields)), compile_value(let, key, names))
            names.fields.update(fields)
        else:
            definitions[key] = compile_value(let, key, names)
        names.define(name, namespace, itemgetter(key), partial(kind_of, definitions[key]))
    return definitions


def with_fields_spelled_out(check: Table, operator: Table) -> Table:
    """Rewrites `each: side, * in sides` with the records' fields, after their `name`, in place of the star."""
    first, star, source = (check.get("each") or "").partition(", * in ")
    if not star:
        return check
    let, namespace = operator.table("let"), check.where("each").namespace
    key = scope_key(source, namespace) if scope_key(source, namespace) in let else source
    fields = _declared_fields(key, let, operator.table("parameters"))[1:]
    if not fields and isinstance(let.get(key), Table):
        fields = list(next(iter(let[key].values()), ()))
    if not fields:
        raise check.error("each", f"`*` needs a `let` of rows or a parameter with `fields`, and `{source}` is neither")
    return check.with_value("each", f"{first}, {', '.join(fields)} in {source}")


def with_local_definitions(let: Table, names: Names, *, is_in_loop: bool = True) -> Names:
    """Adds the `let` of one check or fix. In a loop, its names are evaluated at each use, and otherwise once."""
    for name in let:
        value = compile_value(let, name, names)
        evaluate = value if is_in_loop else partial(_once, value, f"{name}#{id(value)}")
        names = names.with_locals({name: evaluate}, partial(kind_of, value))
    return names


def _once(value: Evaluate, key: str, scope: Scope) -> Any:
    return scope[key] if key in scope else scope.setdefault(key, value(scope))

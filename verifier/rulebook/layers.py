"""Builds one definition of an operator from its templates, its versions' files and users' files."""

from __future__ import annotations

from .documents import Table
from .specification import Specification

_OVERLAID_KEYS = ("inputs", "attributes", "outputs", "let", "limits", "example")


def merge(layers: list[Table], specification: Specification) -> Table:
    """Each layer states only what differs from those before it."""
    merged = Table()
    for layer in _with_templates(layers, specification, set()):
        before, merged = merged, merged.overlaid(layer)
        for key in _OVERLAID_KEYS:
            if isinstance(layer.get(key), Table) and isinstance(before.get(key, Table()), Table):
                merged[key] = before.table(key).overlaid(layer[key])
        merged["types"] = [*merged.get("types", ()), *layer.get("more_types", ())]
        merged["checks"] = _merge_checks(before.get("checks", []), layer)
    return merged


def _with_templates(layers: list[Table], specification: Specification, seen: set[str]) -> list[Table]:
    """A template, in all its versions, comes before every file that extends it."""
    templates: list[Table] = []
    for layer in layers:
        for name in layer.items_of("extends"):
            if name not in seen:
                seen.add(name)
                templates += _with_templates(specification.template_layers(name, layer), specification, seen)
    return [*templates, *layers]


def _merge_checks(inherited: list[Table], layer: Table) -> list[Table]:
    """An entry that `amends` a check changes the keys that it gives."""
    checks = {check["id"]: check for check in inherited}
    for name in layer.items_of("drop"):
        if checks.pop(name, None) is None:
            raise layer.error("drop", f"there is no check called `{name}` to drop")
    for check in layer.get("checks", ()):
        if "amends" in check:
            if check["amends"] not in checks:
                raise check.error("amends", f"there is no check called `{check['amends']}` to amend")
            checks[check["amends"]] = checks[check["amends"]].overlaid(check)
        elif check["id"] in checks:
            raise check.error("id", f"the id `{check['id']}` is already used at {checks[check['id']].place}")
        else:
            checks[check["id"]] = check
    return list(checks.values())
